//! Telling what a rule has done to each thing.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::playing::Playing;
use super::rule::Live;
use super::summary::{self, Item};
use crate::engine::prelude::*;
use crate::rulebook::program::{Action, FieldId, KindId, Op, Origin, Part, Program};
use crate::rulebook::program::{Target, Thing, Type, Value};
use crate::rulebook::run::{Spot, Veil};

/// What has become of one thing.
pub struct Fate {
    thing: Thing,
    kind: KindId,
    /// Each changed field, in words, by who may know of it.
    news: IndexMap<Veil, Vec<Item>>,
    turn: Option<Turn>,
}

enum Turn {
    Added,
    /// With whether it fights on until the phase is over.
    GoneOut(bool),
    Removed,
}

/// That of each thing that has changed, and of each that has such a part.
pub fn of(machine: &mut Live) -> Result<Vec<Fate>> {
    let (program, mut changed) = (machine.program, IndexMap::<_, Vec<_>>::new());
    for (spot, _) in &machine.position.changes {
        match *spot {
            Spot::Field(thing, field) => {
                changed.entry((thing, program[field].kind)).or_default().push(field)
            }
            Spot::Parts(whole, list) => _ = changed.entry((whole, program[list].kind)).or_default(),
            Spot::Removed(thing) => {
                let record = machine.host.seeing_all(|it| {
                    it.reader.book.kind_of(it.reader.record(thing, &it.play.game)?)
                });
                record.into_iter().for_each(|kind| _ = changed.entry((thing, kind)).or_default());
            }
            _ => {}
        }
    }
    for (thing, kind) in changed.keys().copied().chain(machine.added()).collect_vec() {
        for thing in [(thing, kind)].into_iter().chain(machine.wholes_of(thing, kind)?) {
            changed.entry(thing).or_default();
        }
    }
    let routine = if machine.is_in_phase { routine_flags(program) } else { FxHashSet::default() };
    let is_told = |id: FieldId| !routine.contains(&id) && !program[id].is_internal;
    let mut fates = Vec::new();
    for ((thing, kind), fields) in
        changed.into_iter().filter(|((_, it), _)| !program[*it].is_internal)
    {
        // What comes or goes with its whole needs no line of its own.
        let wholes = machine.wholes_of(thing, kind)?;
        if wholes.iter().all(|&(whole, _)| !machine.is_new(whole) && !machine.is_removed(whole)) {
            fates.push(fate(machine, (thing, kind), &fields, is_told)?);
        }
    }
    Ok(fates)
}

/// A phase sets flags afresh for every unit in every turn, which is not worth telling. But it is
/// news when dice decide one, when a test turns one from how it starts, or when only a phase does.
fn routine_flags(program: &Program) -> FxHashSet<FieldId> {
    let (mut flags, mut news) = (FxHashSet::default(), FxHashSet::default());
    for code in program.reached_from(program.next()).into_iter().map(|it| &program[it].code) {
        // Where the steps end that are under a test, and those that dice may have decided.
        let (mut tested, mut thrown) = (0, 0);
        for (at, step) in code.iter().enumerate() {
            match &step.action {
                Action::Unless(test, end) => {
                    let is_thrown = test.throws || test.any(&mut |op| matches!(op, Op::Faces(_)));
                    (tested, thrown) =
                        (tested.max(*end), if is_thrown { thrown.max(*end) } else { thrown });
                }
                Action::Take { done, .. } if picks_some(program, &code[at - 1].action) => {
                    tested = tested.max(*done);
                }
                Action::Change(change) if let Target::Field(_, field) = change.target => {
                    flags.extend((program[field].holds == Type::Flag).then_some(field));
                    let is_reset = matches!(&program[field].origin, Origin::Start(start)
                        if start.as_constant().is_some() && start.as_constant() == change.value.as_constant());
                    let is_a_verdict =
                        change.value.as_constant().is_none() && !is_played(program, field);
                    let is_decided = change.value.throws || at < thrown || at < tested && !is_reset;
                    news.extend((is_decided || is_a_verdict).then_some(field));
                }
                _ => {}
            }
        }
    }
    &flags - &news
}

/// Whether a command changes a field, so that a phase may be only putting it back.
fn is_played(program: &Program, field: FieldId) -> bool {
    program.commands().flat_map(|rule| &program[rule].code).any(|step| {
        matches!(&step.action, Action::Change(it) if matches!(it.target, Target::Field(_, of) if of == field))
    })
}

/// Whether a step makes a list of the things that pass a test, other than for their side.
fn picks_some(program: &Program, listing: &Action) -> bool {
    let Action::Set { value: list, .. } = listing else { return false };
    let is_a_test = |field: FieldId| {
        program[field].name != "side" && program[program[field].kind].out != Some(field)
    };
    matches!(list.op, Op::Where)
        && list.parts[1].any(&mut |op| matches!(op, Op::Field(field) if is_a_test(*field)))
}

fn fate(
    machine: &mut Live,
    (thing, kind): (Thing, KindId),
    fields: &[FieldId],
    is_told: impl Fn(FieldId) -> bool,
) -> Result<Fate> {
    let program = machine.program;
    let mut fate = Fate { thing, kind, news: IndexMap::new(), turn: None };
    match (machine.is_new(thing), machine.is_removed(thing)) {
        (true, true) => return Ok(fate),
        (true, false) => return Ok(Fate { turn: Some(Turn::Added), ..fate }),
        (false, true) => return Ok(Fate { turn: Some(Turn::Removed), ..fate }),
        (false, false) => {}
    }
    // A formula that cannot be worked out must not undo a rule that did not read it.
    let is_out = |machine: &mut Live| {
        let out = program[kind].out.map(|out| machine.field(thing, out));
        out.is_some_and(|out| out.is_ok_and(|out| out.is_yes()))
    };
    if is_out(machine) && !machine.as_before(is_out) {
        fate.turn = Some(Turn::GoneOut(machine.is_spared(thing)?));
    }
    let is_used_up = |part: Part| fate.turn.is_some() && fields == [part.count];
    let fields = if program[kind].part.is_some_and(is_used_up) { &[] } else { fields };
    let conditions = summary::conditions(program, kind).filter(|_| kind > KindId::GAME);
    let is_retyped = program[kind].types.is_some_and(|(_, field)| fields.contains(&field));
    let is_a_column = |field: &FieldId| matches!(program[*field].origin, Origin::Column { .. });
    let columns = program[kind].fields.iter().copied().filter(|it| is_retyped && is_a_column(it));
    let fields = fields.iter().copied().chain(columns).chain(conditions).unique();
    let unveiled = unveiled(machine, thing, kind);
    for (field, now) in unveiled.iter().filter(|(field, _)| is_told(*field)) {
        let gauge = summary::gauge(machine, thing, *field, Veil::Open);
        let told = machine.host.seeing_all(|it| {
            summary::change(&it.reader, *field, &Value::Unset, now, &it.play.game)
        });
        fate.news.entry(Veil::Open).or_default().push((told, gauge));
    }
    let is_unveiled = |field: FieldId| unveiled.iter().any(|(own, _)| *own == field);
    for field in fields.filter(|&field| is_told(field) && !is_unveiled(field)) {
        let glimpsed = machine.glimpse(|machine| {
            let now = machine.field(thing, field)?;
            Ok((machine.as_before(|it| it.field(thing, field)).unwrap_or_default(), now))
        });
        let Some(((before, now), veil)) = glimpsed.filter(|((before, now), _)| before != now)
        else {
            continue;
        };
        let gauge = summary::gauge(machine, thing, field, veil);
        let told = machine
            .host
            .seeing_all(|it| summary::change(&it.reader, field, &before, &now, &it.play.game));
        fate.news.entry(veil).or_default().push((told, gauge));
    }
    machine.with_its_veil(|machine| machine.fill(thing, kind)).map(|_| fate)
}

/// The fields that were hidden until this command, with what they now hold. All are told, since to
/// tell only those that have changed would say something of what they were.
fn unveiled(machine: &mut Live, thing: Thing, kind: KindId) -> Vec<(FieldId, Value)> {
    let program = machine.program;
    let hidden = program[kind].fields.iter().filter(|&&field| program[field].secrecy.is_some());
    let if_unveiled = |&field: &FieldId| {
        let (now, veil) = machine.glimpse(|machine| machine.field(thing, field))?;
        let before = machine.glimpse(|machine| machine.as_before(|it| it.field(thing, field)));
        let was_hidden = before.is_none_or(|(_, veil)| veil != Veil::Open);
        (veil == Veil::Open && was_hidden).then_some((field, now))
    };
    hidden.filter_map(if_unveiled).collect()
}

impl Fate {
    pub fn is_of(&self, thing: Thing) -> bool {
        self.thing == thing
    }

    /// A change that anyone can see is told to everyone, though the rule's inputs are a secret.
    pub fn tell(self, host: &mut Playing) -> Result<()> {
        let Self { thing, kind, news, turn } = self;
        let (reader, kind) = (&host.reader, &host.reader.book.program[kind]);
        let (id, is_discreet) = (reader.id(thing), host.secret_of.is_some());
        let openly = |play: &mut Play, tell: &dyn Fn(&mut Play)| match id {
            Some(id) if is_discreet && !play.game.has_named_a_secret() => play.openly(id, tell),
            _ => tell(play),
        };
        let tell = |play: &mut Play| {
            let name = reader.phrase(thing, &play.game).capital();
            for (veil, items) in news {
                let line = phrase!(
                    "{}: {}",
                    name,
                    Phrase::join(summary::with_one_bar(items), ", ").with_stop()
                );
                let say = |play: &mut Play| say!(play, "{}", line);
                if veil == Veil::Open {
                    openly(play, &say);
                } else {
                    play.only_for(reader.readers(veil), |play| {
                        say(play);
                        Ok(())
                    })?;
                }
            }
            match turn {
                Some(Turn::Added) => {
                    openly(play, &|play| say!(play, "Added {} {}.", kind.name, name))
                }
                Some(Turn::Removed) => {
                    openly(play, &|play| say!(play, "Removed {} {}.", kind.name, name))
                }
                Some(Turn::GoneOut(is_spared)) => {
                    let when = if is_spared { ", once this phase is over" } else { "" };
                    if kind.part.is_some() {
                        openly(play, &|play| say!(play, "{} is OUT{when}.", name));
                    } else {
                        openly(play, &|play| alert!(play, "{} is OUT{when}.", name));
                        play.outcome.major_if(id.is_some());
                    }
                }
                None => {}
            }
            Ok(())
        };
        host.play.concerning(id.unwrap_or(Id::NONE), tell).map(drop)
    }
}
