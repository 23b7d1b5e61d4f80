//! The roster, and one record of it.

use itertools::Itertools;

use super::prelude::*;
use crate::base::text::{Text, join, keyword};
use crate::base::value::Value;
use crate::engine::kinds::Side;
use crate::model::{Input, Thing};
use crate::view::roster::{sections, stands_alone};

pub fn commands() -> Commands {
    vec![
        Command::look("show", "the roster, or one record", show)
            .about(
                "Alone, the state of the game, side by side. With a name, all its fields. `for \
                SIDE` shows what that side knows.",
            )
            .more(MoreParams::new("KIND", &[], filters))
            .gives("the record's fields; for a list, `things`")
            .examples(&[
                "add regiment 50th side british men 48",
                "show",
                "show 50th",
                "show regiments for british",
            ]),
    ]
}

/// The keys of the kind, and of the flag or the choice, that a list is narrowed to.
const KIND: &str = "only.kind";
const STATE: &str = "only.state";

arguments! {
    struct Show {
        /// things to show, or a side whose things are listed
        name: Vec<Id> => object(),
        only: More,
        /// the side whose knowledge it is
        side: Option<Id> [Side] => after("for").viewpoint(),
    }
}

/// Every kind that there is, and every flag and choice of those in play.
fn filters(_: &Args, game: &Game) -> Result<Vec<Param>> {
    let kinds = game.rules.kinds().chain(game.things().map(|thing| &thing.kind)).unique();
    let kinds = kinds.map(|kind| Text::from(kind.word().to_owned())).unique().collect();
    let fields = game.kinds_in_play().into_iter().flat_map(|kind| game.fields_in_play(kind, None));
    let states = fields.flat_map(|field| match field.input {
        Input::Flag => vec![field.word().into()],
        _ => field.choices().to_vec(),
    });
    let states = states.filter(|state| state.len() > 3).unique().collect();
    Ok(vec![
        Param::new(KIND, Takes::Choice(kinds))
            .called("kind")
            .help("only things of this kind")
            .usual(),
        Param::new(STATE, Takes::Choice(states))
            .called("state")
            .help("only things that are so")
            .rare(),
    ])
}

fn show(view: &View, _: &RuleSet, Show { name, only, side }: Show) -> Result<Answer> {
    let game = &view.for_side(side).game;
    let said = |key| only.0.all(key).find_map(|arg| arg.text());
    let (kind, state) = (said(KIND), said(STATE));
    let named = name.iter().filter_map(|&id| game.thing(id)).collect_vec();
    let is_narrowed = kind.is_some() || state.is_some();
    match named[..] {
        [] if !is_narrowed => {
            return listing(game, |thing| stands_alone(thing, game) && game.is_listed(thing));
        }
        [one] if state.is_none() && kind.is_none_or(|kind| kind == one.kind.word()) => {
            return record(game, one);
        }
        _ => {}
    }
    let is_named = |thing: &Thing| {
        let belongs = |id: Id| is_narrowed && [thing.side, thing.owner()].contains(&Some(id));
        named.is_empty() || named.iter().any(|other| other.id == thing.id || belongs(other.id))
    };
    let is_of_kind = |thing: &Thing| kind.is_none_or(|kind| kind == thing.kind.word());
    listing(game, |thing| {
        is_named(thing) && is_of_kind(thing) && state.is_none_or(|state| is_so(thing, state, game))
    })
}

fn is_so(thing: &Thing, state: &str, game: &Game) -> bool {
    let says_so = |(key, value): &(Text, Value)| match value {
        Value::Flag(is_set) => *is_set && keyword(key) == state,
        Value::Text(word) => !["name", "kind", "side"].contains(&&**key) && keyword(word) == state,
        _ => false,
    };
    game.values(thing).is_ok_and(|values| values.0.iter().any(says_so))
}

fn record(game: &Game, thing: &Thing) -> Result<Answer> {
    let secret = if thing.is_secret() { ", secret" } else { "" };
    let title = phrase!("{} ({}{secret})  {}", thing, thing.kind, game.summary(thing)?);
    let mut report = Report::of(Tone::Lead, title);
    // Its name and kind are in the title.
    let fields = game.values_shown(thing)?.0.into_iter().skip(2);
    // A side's men are a total, which is 0 in a game that counts none.
    let is_worth_saying = |(key, value): &(Text, Value)| {
        *value != Value::Flag(false)
            && !(thing.is_side() && key == "men" && *value == Value::Whole(0))
    };
    let fields = fields.filter(is_worth_saying);
    let fields = fields.map(|(key, value)| format!("{} {}", key.replace('_', "-"), value.spoken()));
    let fields = join(fields, " · ");
    if !fields.is_empty() {
        report.line(fields);
    }
    let components = game.components(thing.id);
    // A part that a rule makes, like a job, shows in the summary instead.
    let is_part = |other: &Thing| match thing.is_side() {
        true => other.side == Some(thing.id) && stands_alone(other, game),
        false if other.is_component() => components.contains(&other.id),
        false => other.owner() == Some(thing.id) && game.made_by(&other.kind).is_none(),
    };
    sections(game, is_part)?.iter().for_each(|parts| report.table(parts.grid()));
    Ok(Answer::new(report).with_all(&game.values(thing)?))
}

fn listing(game: &Game, is_wanted: impl Fn(&Thing) -> bool) -> Result<Answer> {
    let mut report = Report::default();
    for section in sections(game, &is_wanted)? {
        if !section.title.is_empty() {
            report.heading(format!("{}  {}", section.title, section.summary).trim_end());
        }
        report.table(section.grid());
    }
    if report.blocks.is_empty() {
        report.line("Nothing to show. `add KIND NAME` tracks something.");
    }
    let things = game.things().filter(|thing| is_wanted(thing)).map(|thing| game.values(thing));
    Ok(Answer::new(report).with("things", things.collect::<Result<Vec<_>>>()?))
}
