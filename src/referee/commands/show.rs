//! The roster, and one record of it.

use super::prelude::*;
use super::secrets::split_viewpoint;
use crate::base::limits;
use crate::base::text::{Text, fold, is_noun, join, keyword};
use crate::base::value::Value;
use crate::base::words::words;
use crate::engine::phrasing;
use crate::model::Thing;
use crate::view::roster::{sections, stands_alone};

pub fn commands() -> Commands {
    vec![
        Command::look("show", "the roster, or one record", show)
            .about(
                "Alone, the state of the game, side by side. With a name, all its fields. `for \
                SIDE` shows what that side knows.",
            )
            .written("[NAME…|SIDE|KIND|SIDE KIND] [for SIDE]")
            .checked(check)
            .reworded(phrasing::without_idle_words)
            .gives("the record's fields; for a list, `things`")
            .examples(&[
                "add regiment 50th side british men 48",
                "show",
                "show 50th",
                "show regiments for british",
            ]),
    ]
}

arguments! {
    struct Show { what: Option<String> => rest().suggests(Suggests::NamesAndKinds) }
}

fn check(args: &Args, game: &Game) -> Result<()> {
    let what = Show::from_args(args, game)?.what.unwrap_or_default();
    match unquoted(split_viewpoint(&what, game)?.0) {
        word if word.is_empty() || is_a_kind(word, game) => Ok(()),
        word if selection(word, game).is_some() => Ok(()),
        word => game.look_up(word, &[]).map(drop),
    }
}

fn is_a_kind(word: &str, game: &Game) -> bool {
    let mut kinds = game.rules.kinds().chain(game.things().map(|thing| &thing.kind));
    kinds.any(|kind| is_noun(&keyword(word), kind.word()))
}

fn show(view: &View, _: &RuleSet, Show { what }: Show) -> Result<Answer> {
    let (word, side) = split_viewpoint(what.as_deref().unwrap_or_default(), &view.game)?;
    let for_side = side.map(|side| view.for_side(Some(side)));
    let (word, game) = (unquoted(word), &for_side.as_ref().unwrap_or(view).game);
    if word.is_empty() {
        return listing(game, |thing| stands_alone(thing, game) && game.is_listed(thing));
    }
    let is_of = |kind: &str, thing: &Thing| is_noun(&keyword(kind), thing.kind.word());
    if game.called(word).is_none() && is_a_kind(word, game) {
        return listing(game, |thing| is_of(word, thing));
    }
    match selection(word, game).filter(|_| game.look_up(word, &[]).is_err()).as_deref() {
        Some(&[only]) if word.starts_with(only.name.as_str()) => record(game, only),
        Some(things) => listing(game, |thing| things.iter().any(|it| it.id == thing.id)),
        None => record(game, game.find(word, &[])?),
    }
}

/// The things that some words pick out: `g1 g2`, `French guns`, `brigade first`, `dismounted`.
fn selection<'a>(text: &str, game: &'a Game) -> Option<Vec<&'a Thing>> {
    let said =
        Vec::from_iter(words(text).flatten().take(limits::AT_ONCE).map(|word| fold(&word.text)));
    let is_true_of = |word: &String, thing: &Thing| {
        let is_said = |(key, value): &(Text, Value)| {
            said.len() > 1 && is_noun(word, key) && *value != Value::Flag(false)
                || [value.spoken(), value.to_string()].iter().any(|it| fold(it) == *word)
        };
        is_noun(word, thing.kind.word())
            || game.values(thing).is_ok_and(|it| it.0.iter().any(is_said))
    };
    let named: Option<Vec<&Thing>> = said.iter().map(|word| game.called(word)).collect();
    let is_side = |word: &String| game.called(word).is_some_and(Thing::is_side);
    match &said[..] {
        [] => None,
        _ if named.is_some() && !said.iter().any(is_side) => named,
        _ => {
            let found = Vec::from_iter(
                game.things().filter(|it| said.iter().all(|word| is_true_of(word, it))),
            );
            let is_a_class = said.iter().all(|word| is_side(word) || is_a_kind(word, game));
            (is_a_class || !found.is_empty()).then_some(found)
        }
    }
}

fn record(game: &Game, thing: &Thing) -> Result<Answer> {
    let secret = if thing.is_secret() { ", secret" } else { "" };
    let title = format!("{} ({}{secret})  {}", thing.name, thing.kind, game.summary(thing)?);
    let mut report = Report::of(Tone::Lead, title);
    // Its name and kind are in the title.
    let fields = game.values_in_play(thing)?.0.into_iter().skip(2);
    let fields = fields.filter(|(_, value)| *value != Value::Flag(false));
    report.line(join(
        fields.map(|(key, value)| format!("{} {}", key.replace('_', "-"), value.spoken())),
        " · ",
    ));
    // A part that a rule makes, like a job, shows in the summary instead.
    let is_part = |other: &Thing| match thing.is_side() {
        true => other.side == Some(thing.id) && stands_alone(other, game),
        false => other.owner() == Some(thing.id) && game.made_by(&other.kind).is_none(),
    };
    sections(game, is_part)?.iter().for_each(|parts| report.table(parts.grid(Phrase::to_string)));
    Ok(Answer::new(report).with_all(&game.values(thing)?))
}

fn listing(game: &Game, is_wanted: impl Fn(&Thing) -> bool) -> Result<Answer> {
    let mut report = Report::default();
    for section in sections(game, &is_wanted)? {
        if !section.title.is_empty() {
            report.heading(format!("{}  {}", section.title, section.summary).trim_end());
        }
        report.table(section.grid(Phrase::to_string));
    }
    if report.blocks.is_empty() {
        report.line("Nothing to show. `add KIND NAME` tracks something.");
    }
    let things = game.things().filter(|thing| is_wanted(thing)).map(|thing| game.values(thing));
    Ok(Answer::new(report).with("things", things.collect::<Result<Vec<_>>>()?))
}
