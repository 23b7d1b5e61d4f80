//! Where the campaign stood, in one screen.

use super::prelude::*;
use crate::base::text::{capital, fold, join, places_of, shorten, tidy};
use crate::engine::tables::HandEdits;
use crate::model::{Kind, Rulings, Single, Thing};
use crate::view::Passage;
use crate::view::report::Block;

/// How far back the recap looks, in entries.
const REACH: usize = 400;
/// Lines that each part may take.
const LINES: usize = 4;
const WIDTH: usize = 70;

pub fn commands() -> Commands {
    vec![
        Command::look("recap", "where the campaign stands", |view, _, ()| recap(view))
            .about(
                "Shown on opening a campaign: its date, when it was last played, the last things \
                that mattered, changes to the house rules, each side's strength, what is owed and \
                coming, and the latest note.",
            )
            .gives("`campaign`, `date`, `last_played`, `entries`, `owed`, `coming`, `house_rules`")
            .examples(&["recap"]),
    ]
}

pub fn recap(view: &View) -> Result<Answer> {
    let (game, active) = (&view.game, view.game.active());
    let recent: Vec<Passage> = view.latest().take(REACH).collect::<Result<_>>()?;
    let last_played = recent.first().map(|passage| passage.at);

    let date = game.date().map(|date| format!("{}, {}", date.spoken(), date.season()));
    let title = [Some(view.name.clone()), date, game.clock(active)];
    let mut report = Report::of(Tone::Lead, join(title.into_iter().flatten(), " · "));
    let played = last_played
        .map_or("Nothing played yet".into(), |at| format!("Last played {}", at.ago(view.now)));
    report.push(Tone::Faint, format!("{played}, with the {} rules.", active.name));

    let of_weight = |weight| recent.iter().filter(move |passage| passage.weight == weight);
    let mut mattered: Vec<&Passage> = of_weight(Weight::Major).take(LINES / 2).collect();
    mattered
        .extend(of_weight(Weight::Event).filter(|it| it.is_play()).take(LINES - mattered.len()));
    mattered.sort_by_key(|passage| passage.number);
    let note = of_weight(Weight::Note).next();
    // A crash can leave an entry on disk that was never shown, so the last one always is.
    let last = recent.first().filter(|last| {
        mattered.iter().copied().chain(note).all(|shown| shown.number != last.number)
    });

    // A mistake in a table file must not keep the referee from his journal.
    let agenda = game.agenda(active).unwrap_or_else(|fault| Agenda {
        owed: vec![Owed::new(fault.message, [])],
        ..Agenda::default()
    });
    let [owed, coming] = [agenda.owed.into_iter().map(|owed| owed.told).collect(), agenda.coming]
        .map(|lines| Vec::from_iter(lines.iter().map(Phrase::to_string)));
    let strength = |side: &Thing| {
        format!("{}  {}", capital(side.name.as_str()), game.summary(side).unwrap_or_default())
    };
    let texts =
        |passages: &[&Passage]| passages.iter().map(|passage| passage.text.clone()).collect();
    let house_rules = house_rule_changes(view, &recent);
    let unshown = last.filter(|last| !house_rules.contains(&last.text));
    for (label, lines, rest_in) in [
        ("Lately", texts(&mattered), "journal"),
        ("Last", texts(unshown.as_slice()), "journal"),
        ("Rules", house_rules.clone(), "rulings"),
        ("Sides", game.of_kind(&Kind::SIDE).map(strength).collect(), "show"),
        ("Owed", owed.clone(), "due"),
        ("Coming", coming.clone(), "due"),
        ("Note", texts(note.as_slice()), "journal"),
    ] {
        report.blocks.extend(part(label, lines, rest_in, game));
    }

    let mut entries: Vec<&Passage> = mattered.into_iter().chain(note).chain(last).collect();
    entries.sort_by_key(|passage| passage.number);
    Ok(Answer::new(report)
        .with("campaign", &view.name)
        .with("date", game.date())
        .with("last_played", last_played)
        .with("entries", entries)
        .with("owed", owed)
        .with("coming", coming)
        .with("house_rules", house_rules))
}

/// What `rule` and edits in `tables/` have changed lately, latest first.
fn house_rule_changes(view: &View, recent: &[Passage]) -> Vec<String> {
    let reach = if recent.len() < REACH { 0 } else { recent[REACH - 1].number };
    let mut changes: Vec<(u32, String)> = Vec::new();
    let mut tell = |number, when: &str, before: &HandEdits, now: &HandEdits| {
        let phrases = now.changes_from(before).into_iter();
        changes.extend(phrases.map(|phrase| (number, format!("{when}: {phrase}."))));
    };
    let recorded = view.hand_edits();
    for ((_, before), (number, now)) in recorded.iter().zip(recorded.iter().skip(1)) {
        if *number >= reach {
            tell(*number, &format!("House rules changed before entry {number}"), before, now);
        }
    }
    match (recorded.last(), Some(view.game.rules.hand_edits()).filter(|now| !now.has_mistake)) {
        (Some((_, before)), Some(now)) => tell(u32::MAX, "House rules changed", before, now),
        // Nothing says what they were, so they may or may not have changed.
        (None, Some(now)) => tell(u32::MAX, "House rules in force", &HandEdits::default(), now),
        (_, None) => {
            changes.push((u32::MAX, "A file of house rules has a mistake: `rulings`.".into()))
        }
    }
    let rulings = recent.iter().filter(|passage| view.wrote(passage, Rulings::ID));
    // A command comes after the edits that its entry found.
    changes.splice(..0, rulings.map(|passage| (passage.number, passage.text.clone())));
    changes.sort_by_key(|(number, _)| std::cmp::Reverse(*number));
    changes.into_iter().map(|(_, text)| text).collect()
}

fn part(label: &str, mut lines: Vec<String>, rest_in: &str, game: &Game) -> Option<Block> {
    if lines.len() > LINES {
        let more = lines.split_off(LINES - 1).len();
        lines.push(format!("and {more} more: `{rest_in}`"));
    }
    let room = if lines.len() == 1 { 2 * WIDTH - 10 } else { WIDTH };
    let text = join(lines.iter().map(|line| abridge(&tidy(line), room, game)), "\n");
    (!lines.is_empty()).then(|| Block::Item(Tone::Plain, format!("{label:8}"), text))
}

/// Cuts a line to about `room` letters, between words and never within a name, since half of
/// a name may be the whole of another.
fn abridge(line: &str, room: usize, game: &Game) -> String {
    let Some((limit, _)) = line.char_indices().nth(room) else { return line.into() };
    let folded = fold(line);
    let names: Vec<_> =
        game.things().flat_map(|thing| places_of(thing.name.key(), &folded)).collect();
    let is_clear = |cut: &usize| {
        let at = fold(&line[..*cut]).len();
        names.iter().all(|name| !name.contains(&at))
    };
    let cuts = || line.match_indices(' ').map(|(at, _)| at);
    match cuts().rev().filter(|&cut| cut + 1 < limit).find(is_clear) {
        Some(cut) => format!("{} …", &line[..cut]),
        // There is room for the longest name, if the line begins with one.
        None => shorten(line, 2 * WIDTH).into_owned(),
    }
}
