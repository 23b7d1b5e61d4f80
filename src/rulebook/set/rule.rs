//! Running a rule as a command: what it is given, and its answer.

use itertools::Itertools;

use super::campaign::Reader;
use super::inputs::Inputs;
use super::paying::Payment;
use super::playing::Playing;
use super::{Book, clock, fates, map, owed, parts, storing};
use crate::base::text::capital;
use crate::engine::command::Args;
use crate::engine::prelude::*;
use crate::engine::story::Role;
use crate::rulebook::program::{Gift, Routine, RoutineId, Secrecy, Type, Value};
use crate::rulebook::run::{Machine, Spot, Veil};

pub type Live<'a, 'p, 'g, 'd> = Machine<'a, Playing<'a, 'p, 'g, 'd>>;

pub fn run(book: &Book, rule: RoutineId, play: &mut Play, args: &Args) -> Result<Values> {
    let routine = &book.program[rule];
    let (mut reader, payment) = (Reader::new(book), Payment::of(book, rule, args, &play.game)?);
    let args = &payment.args;
    let inputs = Inputs::of(&mut reader, rule, args)?;
    let reader = parts::with_stand_ins_made(reader, &inputs.named, &play.game)?;
    let secret_of = routine.secrecy.map(|secrecy| {
        let mut things = inputs.values.iter().filter_map(Value::thing);
        let side = things.find_map(|thing| reader.record(thing, &play.game)?.party());
        side.filter(|_| secrecy == Secrecy::Side)
    });
    secret_of.into_iter().for_each(|side| play.keep_for(side));
    for (_, text) in routine
        .inputs
        .iter()
        .zip(&inputs.values)
        .filter(|(input, text)| input.is_text() && matches!(text, Value::Word(_)))
    {
        play.free_text(&reader.told(text, &Type::Mixed, &play.game).to_string());
    }
    if let [(only, _)] = inputs.named[..] {
        play.thrown_by(reader.record(only, &play.game).and_then(|thing| thing.party()));
    }
    attempt!(play, "{}.", inputs.attempt(&reader, rule, &play.game));
    for line in inputs.working(&reader, rule, args, &play.game) {
        why!(play, "{}", line);
    }
    payment.make(&mut play.game);
    if let Some(debt) = &payment.as_owed {
        tip!(play, "As owed: {}.", debt);
    }
    if let Some(debt) = &payment.passed_over {
        tip!(play, "Still owed: {}.", debt);
    }
    for (input, given) in routine.inputs.iter().zip(&inputs.values) {
        if let (true, Value::Unset, Some(row)) = (input.is_row, given, &input.start) {
            let row = reader.told(row, &input.holds, &play.game);
            tip!(play, "No {} was given, so it is {}.", input.name, row);
        }
    }
    let mut machine = Machine::new(&book.program, Playing::new(reader, play));
    machine.host.secret_of = secret_of;
    inputs.check_in_play(&mut machine)?;
    inputs.check_stand_ins(&mut machine)?;
    carry_out(&mut machine, rule, &inputs.values)?;

    let results = give(&mut machine, routine)?;
    let has_news = !machine.host.debts.is_empty()
        || !machine.host.cancelled.is_empty()
        || machine.host.victor.is_some()
        || !machine.position.changes.is_empty();
    conclude(&mut machine, false)?;
    lead_with_first_line(machine.host.play, book, &routine.name, has_news);
    Ok(results)
}

/// A rule that has said nothing is answered with its results, each for those who may know it.
fn give(machine: &mut Live, routine: &Routine) -> Result<Values> {
    let gifts = routine.gives.iter().map(|gift| {
        (machine.veil_of_slot(gift.slot), (gift, machine.position.slots[gift.slot].clone()))
    });
    let gifts = gifts.filter(|(_, (_, value))| *value != Value::Unset).collect_vec();
    let host = &mut machine.host;
    let shown =
        gifts.iter().filter(|(veil, _)| host.is_in_sight(*veil)).map(|(_, (gift, value))| {
            let shown = host.reader.shown(value, &gift.holds, &host.play.game);
            (gift.name.replace('-', "_").into(), shown.unwrap_or("none".into()))
        });
    let (results, is_silent) = (Values(shown.collect()), !host.has_spoken);
    for veil in gifts.iter().map(|(veil, _)| *veil).unique().filter(|_| is_silent) {
        let gifts = gifts.iter().filter(|(of, _)| *of == veil).map(|(_, gift)| gift).collect_vec();
        let lead = told(&gifts, &host.reader, &host.play.game);
        host.play.only_for(host.reader.readers(veil), |play| {
            lead!(play, "{}.", lead.loud());
            Ok(())
        })?;
        host.has_told_anything |= veil == Veil::Open;
    }
    Ok(results)
}

fn told(gifts: &[&(&Gift, Value)], reader: &Reader, game: &Game) -> Phrase {
    let each = gifts.iter().map(|(gift, value)| {
        let told = reader.told(value, &gift.holds, game);
        match gift.holds {
            Type::Word(_) if gifts.len() == 1 => told,
            Type::Whole | Type::Measure => phrase!("{} {}", gift.name, told),
            _ => phrase!("{}: {}", gift.name, told),
        }
    });
    Phrase::join(each, ", ")
}

pub fn carry_out(machine: &mut Live, routine: RoutineId, inputs: &[Value]) -> Result<()> {
    discreetly(machine, |machine| machine.run(routine, inputs))
}

/// Keeps back the reason for a refusal, if it would give something away.
pub fn discreetly(machine: &mut Live, work: impl FnOnce(&mut Live) -> Result<()>) -> Result<()> {
    let done = work(machine);
    done.map_err(
        |fault| if machine.host.must_keep_quiet() { Play::secret_refusal(fault) } else { fault },
    )
}

fn lead_with_first_line(play: &mut Play, book: &Book, rule: &str, has_news: bool) {
    let lines = &mut play.story.lines;
    if lines.iter().any(|line| line.role == Role::Lead) {
        return;
    }
    match lines.iter_mut().find(|line| line.role == Role::Plain && line.readers.is_everyone()) {
        Some(line) => line.role = Role::Lead,
        // Whether anything hidden has changed is a secret too.
        None if book.program.has_secrets || book.puts_anything_off || book.has_letters() => {
            lead!(play, "{}: done.", capital(rule))
        }
        None if has_news => lead!(play, "{}: done.", capital(rule)),
        None => lead!(play, "{}: nothing changes.", capital(rule)),
    }
}

pub fn reveal(host: &mut Playing) {
    for id in std::mem::take(&mut host.revealed) {
        if host.play.game.readers(id).is_everyone() {
            continue;
        }
        host.seeing_all(|host| host.play.game.reveal(id));
        host.play.openly(id, |play| alert!(play, "Revealed: {}.", play.game.thing(id)));
        host.play.outcome.weight = Weight::Major;
    }
}

/// Writes what a run has changed into the campaign, and tells of it.
pub fn conclude(machine: &mut Live, is_clock: bool) -> Result<()> {
    let changed = |spot| machine.position.changed(spot);
    let has_moved = [Spot::Turn, Spot::Phase, Spot::Playing, Spot::Acted]
        .into_iter()
        .any(|it| changed(it).is_some());
    let fates = fates::of(machine)?;
    let clock = has_moved.then(|| clock::Reading::of(machine)).transpose()?;
    storing::store(machine)?;
    if machine.has_jumped && !has_moved {
        owed::withdraw_offers(machine.host.reader.book, machine.host.play);
    }

    let Playing { play, notes, .. } = &mut machine.host;
    notes.drain(..).for_each(|note| say!(play, "{}", note));
    reveal(&mut machine.host);
    fates.into_iter().try_for_each(|fate| fate.tell(&mut machine.host))?;
    storing::remove(machine);
    let Playing { reader, play, cut_short, has_told_anything, .. } = &mut machine.host;
    // What the rule has said of an amount would otherwise be taken for what happened.
    for cut in cut_short.drain(..).filter(|_| *has_told_anything) {
        if reader.id(cut.thing).is_some_and(|id| play.game.changes().get(&id) == Some(&None)) {
            continue;
        }
        let tell = |play: &mut Play| {
            say!(play, "{}", reader.cut_short(&cut, &play.game));
            Ok(())
        };
        play.concerning(reader.id(cut.thing).unwrap_or(Id::NONE), tell)?;
    }
    if let Some(clock) = clock.filter(|_| !is_clock) {
        say!(play, "{}.", clock.phrase(reader, &play.game).capital());
    }
    follow_up(machine)
}

/// Does what steps have asked for beyond their changes: a victory, debts, and time that is to pass.
pub fn follow_up(machine: &mut Live) -> Result<()> {
    let time = [true, false].map(|is_months| {
        machine.position.changed(Spot::TimeToPass { is_months }).map_or(0, Value::index)
    });
    let Playing { reader, play, debts, cancelled, victor, .. } = &mut machine.host;
    if let Some(side) = victor.take() {
        let told = match side.and_then(|side| play.game.get(reader.id(side)?)) {
            Some(side) => play.record_victory(&side)?,
            None => play.record_draw(),
        };
        play.proclaim(|play| alert!(play, "{}", told));
    }
    owed::cancel(reader.book, &std::mem::take(cancelled), play)?;
    owed::add(reader.book, std::mem::take(debts), play)?;
    match time {
        [0, 0] => Ok(()),
        [months, days] => map::pass_time(reader.book, months, days, play),
    }
}
