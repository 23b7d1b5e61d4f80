//! Where the campaign stood, in one screen.

use crate::answer::Answer;
use crate::campaign::{Behaviour, Tracked, Viewer};
use crate::chronicle::{Passage, Reader};
use crate::error::Result;
use crate::grammar::Command;
use crate::journal::{Standing, Weight};
use crate::referee::Referee;
use crate::report::{Block, Report, Tone};
use crate::rules::{Agenda, Side};
use crate::text::{capital, join, shorten, tidy};

/// How far back the recap looks, in entries.
const REACH: usize = 400;
/// Lines that each part may take.
const LINES: usize = 4;
const WIDTH: usize = 70;

pub const RECAP: Command = Command {
    about: "Shown on opening a campaign: its date, when it was last played, the last things \
        that mattered, each side's strength, what is owed and coming, and the latest note.",
    gives: "`campaign`, `date`, `last_played`, `entries`, `owed`, `coming`",
    examples: &["recap"],
    ..Command::desk("recap", "where the campaign stands", |referee, request| {
        recap(referee, request.call.viewer())
    })
};

pub fn recap(referee: &Referee, viewer: Viewer) -> Result<Answer> {
    let game = referee.game(viewer);
    let reader = Reader::new(&game);
    let recent: Vec<Passage> =
        reader.latest(&referee.journal, Standing::Stands).take(REACH).collect::<Result<_>>()?;
    let last_played = referee.journal.entry(referee.journal.len()).ok().map(|entry| entry.at);

    let date = game.date().map(|date| format!("{}, {}", date.spoken(), date.season()));
    let title = [Some(referee.name()), date, (game.active().rules().clock)(&game)];
    let mut report = Report::of(Tone::Lead, join(title.into_iter().flatten(), " · "));
    let played = last_played.map_or("Nothing played yet".into(), |at| {
        format!("Last played {}", at.ago((referee.now)()))
    });
    report.push(Tone::Faint, format!("{played}, with the {} rules.", game.active()));

    let of_weight = |weight| recent.iter().filter(move |passage| passage.weight == weight);
    let mut mattered: Vec<&Passage> = of_weight(Weight::Major).take(LINES / 2).collect();
    mattered.extend(of_weight(Weight::Event).take(LINES - mattered.len()));
    mattered.sort_by_key(|passage| passage.number);
    let note = of_weight(Weight::Note).next();
    // A crash can leave an entry on disk that was never shown, so the last one always is.
    let last = recent.first().filter(|last| {
        mattered.iter().copied().chain(note).all(|shown| shown.number != last.number)
    });

    // A mistake in a table file must not keep the referee from his journal.
    let agenda = Agenda::of(game.active(), &game)
        .unwrap_or_else(|fault| Agenda { owed: vec![fault.message], ..Agenda::default() });
    let sides = game.all::<Side>().filter(|side| game.sees(*side));
    let strength = |side: &Tracked<Side>| {
        format!("{}  {}", capital(side.name.as_str()), side.glance(&game).unwrap_or_default())
    };
    let texts =
        |passages: &[&Passage]| passages.iter().map(|passage| passage.text.clone()).collect();
    part(&mut report, "Lately", texts(&mattered), "journal");
    part(&mut report, "Last", texts(last.as_slice()), "journal");
    part(&mut report, "Sides", sides.map(strength).collect(), "show");
    part(&mut report, "Owed", agenda.owed.clone(), "due");
    part(&mut report, "Coming", agenda.coming.clone(), "due");
    part(&mut report, "Note", texts(note.as_slice()), "journal");

    let mut entries: Vec<&Passage> = mattered.into_iter().chain(note).chain(last).collect();
    entries.sort_by_key(|passage| passage.number);
    Ok(Answer::new(report)
        .with("campaign", referee.name())
        .with("date", game.date())
        .with("last_played", last_played)
        .with("entries", entries)
        .with("owed", agenda.owed)
        .with("coming", agenda.coming))
}

fn part(report: &mut Report, label: &str, mut lines: Vec<String>, rest_in: &str) {
    if lines.len() > LINES {
        let more = lines.split_off(LINES - 1).len();
        lines.push(format!("and {more} more: `{rest_in}`"));
    }
    let room = if lines.len() == 1 { 2 * WIDTH - 10 } else { WIDTH };
    if !lines.is_empty() {
        let text = join(lines.iter().map(|line| shorten(&tidy(line), room).into_owned()), "\n");
        report.blocks.push(Block::Item(Tone::Plain, format!("{label:8}"), text));
    }
}
