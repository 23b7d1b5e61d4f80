//! Running a rule as a command: what it is given, what it leaves in the campaign, and its answer.

use std::rc::Rc;

use itertools::Itertools;

use super::borrowing::built_in_fields;
use super::campaign::Reader;
use super::inputs::Inputs;
use super::paying::Payment;
use super::playing::Playing;
use super::records::{Clocks, Decks, game_to_write};
use super::{Book, clock, owed, starts, summary};
use crate::base::text::capital;
use crate::engine::command::Args;
use crate::engine::kinds::assign;
use crate::engine::prelude::*;
use crate::engine::story::Role;
use crate::rulebook::program::{Clock, FieldId, KindId, Origin, RoutineId, Thing, Type, Value};
use crate::rulebook::run::{Campaign, Machine, Spot};

pub type Live<'a, 'p, 'g, 'd> = Machine<'a, Playing<'a, 'p, 'g, 'd>>;

/// What has become of one thing.
struct Fate {
    thing: Thing,
    /// Each changed field, in words.
    news: Vec<Phrase>,
    has_gone_out: bool,
    /// Only flags have changed, as they do for every unit in every turn.
    is_routine: bool,
}

pub fn run(book: &Book, rule: RoutineId, play: &mut Play, args: &Args) -> Result<Values> {
    let routine = &book.program[rule];
    let (mut reader, payment) = (Reader::new(book), Payment::of(book, rule, args, &play.game)?);
    let args = &payment.args;
    let inputs = Inputs::of(&mut reader, rule, args)?;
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
    let mut machine = Machine::new(&book.program, Playing::new(reader, play));
    inputs.check_in_play(&mut machine)?;
    carry_out(&mut machine, rule, &inputs.values)?;

    let (Playing { reader, play, has_spoken, .. }, slots) =
        (&mut machine.host, &machine.position.slots);
    let gifts = routine.gives.iter().map(|gift| (gift, &slots[gift.slot]));
    let gifts = gifts.filter(|(_, value)| **value != Value::Unset).collect_vec();
    let shown = gifts.iter().map(|(gift, value)| {
        let shown = reader.shown(value, &gift.holds, &play.game).unwrap_or("none".into());
        (gift.name.replace('-', "_").into(), shown)
    });
    let results = Values(shown.collect());
    let lead = gifts.iter().map(|(gift, value)| {
        let told = reader.told(value, &gift.holds, &play.game);
        match gift.holds {
            Type::Word(_) if gifts.len() == 1 => told,
            Type::Whole | Type::Measure => phrase!("{} {}", gift.name, told),
            _ => phrase!("{}: {}", gift.name, told),
        }
    });
    let lead = Phrase::join(lead.collect_vec(), ", ");
    if !*has_spoken && !lead.is_empty() {
        lead!(play, "{}.", lead.loud());
        *has_spoken = true;
    }
    conclude(&mut machine, false)?;
    lead_with_first_line(machine.host.play, &routine.name);
    Ok(results)
}

pub fn carry_out(machine: &mut Live, routine: RoutineId, inputs: &[Value]) -> Result<()> {
    machine.run(routine, inputs).map_err(|fault| match machine.host.is_in_secret() {
        true => Play::secret_refusal(fault),
        false => fault,
    })
}

fn lead_with_first_line(play: &mut Play, rule: &str) {
    let lines = &mut play.story.lines;
    if lines.iter().any(|line| line.role == Role::Lead) {
        return;
    }
    match lines.iter_mut().find(|line| line.role == Role::Plain && line.readers.is_everyone()) {
        Some(line) => line.role = Role::Lead,
        None => lead!(play, "{}: nothing changes.", capital(rule)),
    }
}

/// Writes what a run has changed into the campaign, and tells of it.
pub fn conclude(machine: &mut Live, is_clock: bool) -> Result<()> {
    let changes = machine.position.changes.clone();
    let fields = changes.iter().filter_map(|(spot, _)| match spot {
        Spot::Field(thing, field) => Some((*thing, *field)),
        _ => None,
    });
    let mut fates = Vec::new();
    for (thing, fields) in &fields.chunk_by(|(thing, _)| *thing) {
        fates.push(fate(machine, thing, &fields.map(|(_, field)| field).collect_vec())?);
    }
    let has_moved =
        changes.iter().any(|(it, _)| matches!(it, Spot::Turn | Spot::Phase | Spot::Playing));
    let clock = has_moved.then(|| clock::Reading::of(machine)).transpose()?;
    store(machine)?;

    let Playing { reader, play, notes, debts, cut_short, has_spoken, .. } = &mut machine.host;
    notes.drain(..).for_each(|note| say!(play, "{}", note));
    for Fate { thing, news, has_gone_out, is_routine } in fates {
        let tell = |play: &mut Play| {
            let name = reader.phrase(thing, &play.game).capital();
            if !(news.is_empty() || is_routine && is_clock) {
                say!(play, "{}: {}", name, Phrase::join(&news, ", ").with_stop());
            }
            if has_gone_out {
                alert!(play, "{} is OUT.", name);
                play.outcome.major_if(reader.id(thing).is_some());
            }
            Ok(())
        };
        play.concerning(reader.id(thing).unwrap_or(Id::NONE), tell)?;
    }
    // What the rule has said of an amount would otherwise be taken for what happened.
    for cut in cut_short.drain(..).filter(|_| *has_spoken) {
        let tell = |play: &mut Play| {
            say!(play, "{}", reader.cut_short(&cut, &play.game));
            Ok(())
        };
        play.concerning(reader.id(cut.thing).unwrap_or(Id::NONE), tell)?;
    }
    if let Some(clock) = clock.filter(|_| !is_clock) {
        say!(play, "{}.", clock.phrase(reader, &play.game).capital());
    }
    owed::add(reader.book, std::mem::take(debts), play)
}

fn fate(machine: &mut Live, thing: Thing, fields: &[FieldId]) -> Result<Fate> {
    let (program, kind) = (machine.program, machine.program[fields[0]].kind);
    // A formula that cannot be worked out must not undo a rule that did not read it.
    let is_out = |machine: &mut Live| machine.is_out(thing, kind).unwrap_or(false);
    let has_gone_out = is_out(machine) && !machine.as_before(is_out);
    let mut news = Vec::new();
    for &field in fields {
        let (before, now) =
            (machine.as_before(|it| it.field(thing, field)), machine.field(thing, field)?);
        let (before, gauge) = (before.unwrap_or_default(), summary::gauge(machine, thing, field));
        let told = machine
            .host
            .seeing_all(|it| summary::change(&it.reader, field, &before, &now, &it.play.game));
        news.extend((before != now).then_some((told, gauge)));
    }
    machine.fill(thing, kind)?;
    let is_routine = fields.iter().all(|&field| program[field].holds == Type::Flag);
    Ok(Fate { thing, news: summary::with_one_bar(news), has_gone_out, is_routine })
}

/// Writes the machine's changes, and the defaults that it has taken.
pub fn store(machine: &mut Live) -> Result<()> {
    let defaults = machine.defaults().map(|(spot, value)| (spot, value.clone())).collect_vec();
    let changes = machine.position.changes.clone();
    let is_changed =
        |thing| changes.iter().any(|(it, _)| matches!(it, Spot::Field(of, _) if *of == thing));
    for (spot, value) in defaults {
        if let Spot::Field(thing, field) = spot
            && (is_changed(thing) || machine.host.is_new(thing) || is_thrown(machine, field))
        {
            write_field(&mut machine.host, thing, field, &value, false)?;
        }
    }
    for (spot, value) in &changes {
        match *spot {
            Spot::Field(thing, field) => write_field(&mut machine.host, thing, field, value, true)?,
            Spot::Deck(deck) => {
                let (book, game) = (machine.host.reader.book, &mut machine.host.play.game);
                let (deck, mut decks) = (&book.program[deck], game.single::<Decks>());
                let drawn =
                    deck.cards.iter().zip(value.items()).filter(|(_, drawn)| drawn.is_yes());
                let drawn = drawn.map(|((card, _), drawn)| (card.key().to_owned(), drawn.index()));
                decks.0.insert(format!("{}:{}", book.name, deck.name), drawn.collect());
                game.put_single(decks);
            }
            Spot::Turn | Spot::Phase | Spot::Playing | Spot::Played => write_clock(machine)?,
            Spot::Start(..) | Spot::Ruling(_) | Spot::Month | Spot::Season => {}
        }
    }
    let Playing { reader, play, .. } = &mut machine.host;
    for (spot, _) in &changes {
        if let Spot::Field(thing, field) = *spot
            && let Some(id) = reader.id(thing)
        {
            starts::keep(reader.book, reader.book.program[field].kind, id, &mut play.game);
        }
    }
    Ok(())
}

fn is_thrown(machine: &Live, field: FieldId) -> bool {
    matches!(&machine.program[field].origin, Origin::Start(start) if start.throws)
}

fn write_clock(machine: &mut Live) -> Result<()> {
    let (turn, phase) = (machine.clock(Clock::Turn)?.index(), machine.clock(Clock::Phase)?);
    let playing = machine.stored(Spot::Playing)?.thing().and_then(|it| machine.host.reader.id(it));
    let phase = if let Value::Word(phase) = phase { phase.to_string() } else { String::new() };
    let played = match machine.stored(Spot::Played)? {
        Value::List(sides) => {
            Some(sides.iter().filter_map(|side| machine.host.reader.id(side.thing()?)).collect())
        }
        _ => None,
    };
    let (book, game) = (machine.host.reader.book, &mut machine.host.play.game);
    let mut clocks: Clocks = game.single();
    clocks.0.insert(book.name.clone(), super::records::Clock { turn, phase, playing, played });
    game.put_single(clocks);
    Ok(())
}

/// A default never `replaces` what is stored, which may be of a sort that the book will have again.
fn write_field(
    host: &mut Playing,
    thing: Thing,
    field: FieldId,
    value: &Value,
    replaces: bool,
) -> Result<()> {
    let (book, field) = (host.reader.book, &host.reader.book.program[field]);
    let id = match host.reader.id(thing) {
        None if thing == Thing::GAME => game_to_write(&mut host.play.game),
        None => return Ok(()),
        Some(id) => id,
    };
    let reader = &host.reader;
    match (&field.origin, &field.holds) {
        (Origin::Borrowed { .. }, Type::Thing(KindId::SIDE)) if field.name == "side" => {
            host.play
                .game
                .update_thing(id, |thing| thing.side = value.thing().and_then(|it| reader.id(it)));
        }
        (Origin::Borrowed { .. }, holds) => {
            let text = book.program.spoken(value, holds, &mut |thing| host.name(thing));
            let mut theirs = built_in_fields(&book.kinds[field.kind.0], host.play.game.rules);
            let assignment = theirs.find(|it| it.word() == field.name).map(|it| (it.clone(), text));
            host.play.concerning(id, |play| assign(play, id, assignment.as_slice(), false))?;
        }
        (_, holds) => host.play.game.update_thing(id, |thing| {
            let key = book.key(field);
            if replaces || !thing.own.contains_key(&key) {
                let stored = reader.to_stored(value, holds, thing.own.get(&key));
                Rc::make_mut(&mut thing.own).insert(key, stored);
            }
        }),
    }
    Ok(())
}
