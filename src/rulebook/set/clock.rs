//! `next`, and where a book's clock stands.

use super::campaign::{Looking, Reader};
use super::playing::Playing;
use super::rule::{carry_out, conclude};
use super::{Book, later, map, owed};
use crate::base::text::join;
use crate::engine::Victories;
use crate::engine::clock::{run_on, steps};
use crate::engine::prelude::*;
use crate::engine::story::{Line, Role};
use crate::model::Single;
use crate::rulebook::program::{Clock, Phase, Thing, Value, Word};
use crate::rulebook::run::{Host, Machine};

pub struct Reading {
    pub turn: usize,
    phase: Option<Word>,
    playing: Option<Thing>,
    acting: Option<Thing>,
    /// The side that a rule has chosen to begin the next `by side` phases.
    first: Option<Thing>,
}

impl Reading {
    pub fn of<H: Host>(machine: &mut Machine<H>) -> Result<Self> {
        let phase =
            if let Value::Word(phase) = machine.clock(Clock::Phase)? { Some(phase) } else { None };
        let (turn, side) =
            (machine.clock(Clock::Turn)?.index(), machine.clock(Clock::Playing)?.thing());
        let acting = machine.clock(Clock::Acting)?.thing();
        let is_playing = acting.is_some() || machine.is_by_side()?;
        let (playing, first) = if is_playing { (side, None) } else { (None, side) };
        Ok(Self { turn, phase, playing, acting, first })
    }

    /// "turn 2, shooting, Red".
    pub fn phrase(&self, reader: &Reader, game: &Game) -> Phrase {
        let phase = self.phase.as_ref().map(|phase| Phrase::from(phase.text()));
        let playing = self.acting.or(self.playing).map(|whose| reader.phrase(whose, game));
        let first = self.first.map(|side| phrase!("{} first", reader.phrase(side, game)));
        Phrase::join([Some(phrase!("turn {}", self.turn)), phase, playing, first], ", ")
    }
}

/// For the prompt. A book with no phases has nothing to show until its first `next`.
pub fn reading(book: &Book, game: &Game) -> Option<String> {
    let mut machine = Looking::machine(book, game);
    let reading = Reading::of(&mut machine).ok().filter(|it| it.phase.is_some() || it.turn > 1)?;
    Some(reading.phrase(&machine.host.reader, game).to_string())
}

pub fn order(book: &Book) -> String {
    let runs = book.program.phases.chunk_by(Phase::runs_into).map(|run| {
        let told = |it: &Phase| format!("{}{}", it.word, if it.is_once { " (turn 1)" } else { "" });
        let phases = join(run.iter().filter(|phase| !phase.is_an_ending).map(told), ", ");
        match &run[0] {
            first if first.by_side => format!("each side's {phases}"),
            first if first.alternating.is_some() => format!("{phases}, the sides alternating"),
            first if first.actors.is_some() => format!("{phases}, with a go for each"),
            _ => phases,
        }
    });
    let runs = runs.filter(|phases| !phases.is_empty());
    if book.program.phases.is_empty() {
        String::new()
    } else {
        format!("The turn: {}.", join(runs, "; "))
    }
}

pub fn next(book: &Book, play: &mut Play, phases: Option<u32>) -> Result<Values> {
    let is_news = |line: &Line| line.role == Role::Plain && line.readers.is_everyone();
    // The next phase must not hide what this one has told, or end what it has offered.
    let has_news = |play: &Play| {
        play.story.lines.iter().any(is_news) || owed::has_a_new_offer(book, &play.game)
    };
    let (mut results, mut work) = (Values::default(), 0);
    let most = steps(phases, "phases")?.unwrap_or(1);
    let taken = run_on(play, most, "phase", |play| {
        let days_left = map::days_left(book, &play.game);
        days_left.map(|until| map::go_on_to(book, until, play)).transpose()?;
        let mut machine = Machine::new(&book.program, Playing::new(Reader::new(book), play));
        machine.work = work;
        if days_left.is_none() {
            carry_out(&mut machine, book.program.next(), &[phases.is_some().into()])?;
        }
        let reading = Reading::of(&mut machine)?;
        conclude(&mut machine, true)?;
        work = machine.work;
        let Playing { reader, play, .. } = machine.host;
        lead!(play, "{}.", reading.phrase(&reader, &play.game).capital());
        let phase = reading.phase.map(|phase| ("phase".into(), phase.to_string().into()));
        let named = [("playing", reading.playing), ("acting", reading.acting)].into_iter();
        let playing =
            named.filter_map(|(key, it)| Some((key.into(), reader.name(it?, &play.game).into())));
        results = Values::default().with("turn", reading.turn);
        results.0.extend(phase.into_iter().chain(playing));
        later::catch_up(book, play)?;
        owed::announce_fallen_due(book, play);
        Ok(has_news(play))
    })?;
    if play.story.lines.iter().any(is_news) {
        play.outcome.weight = Weight::Event;
    }
    if taken < most && has_news(play) {
        tip!(play, "Stopped after {}, for this news.", count(taken, "phase"));
    }
    play.outcome.major_if(play.game.changes().contains_key(&Victories::ID));
    Ok(results)
}
