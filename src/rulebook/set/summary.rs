//! A thing's state in a few words.

use itertools::Itertools;

use super::campaign::{Looking, Reader};
use super::{is_the_books, parts};
use crate::engine::prelude::*;
use crate::rulebook::program::{
    Action, Bounds, Field, FieldId, KindId, Number, Op, Origin, Program,
};
use crate::rulebook::program::{Target, Thing, Type, Value};
use crate::rulebook::run::{Host, Machine, Veil};

/// How many worked-out fields may lie between a condition and what play changes.
const CONDITIONS_DEEP: usize = 3;

/// A field in words; and, if it is a part of some whole, its name and both numbers.
pub type Item = (Phrase, Option<Gauge>);

pub struct Gauge {
    name: String,
    part: u32,
    whole: u32,
    /// It decides whether the thing is out.
    is_vital: bool,
    /// A tally that is not vital has no bar, since a full one would look like health.
    has_bar: bool,
}

/// Whether `out when` reads a field.
pub fn is_vital(program: &Program, field: FieldId) -> bool {
    let out = program[program[field].kind].out.map(|out| &program[out].origin);
    matches!(out, Some(Origin::Worked(test)) if test.any(&mut |op| matches!(op, Op::Field(it) if *it == field)))
}

fn is_changed(program: &Program, field: FieldId) -> bool {
    let mut code = program.routines.iter().flat_map(|routine| &routine.code);
    code.any(|step| match &step.action {
        Action::Change(change) => matches!(change.target, Target::Field(_, of) if of == field),
        _ => false,
    })
}

/// Whether a column is something that play uses up: rules change it, it decides whether the thing
/// is out, or it is the bound of another field.
pub fn is_strength(program: &Program, field: FieldId) -> bool {
    let mut reads = |op: &Op| matches!(op, Op::Field(read) if *read == field);
    let mut others = program[program[field].kind].fields.iter();
    let mut is_a_bound = || {
        others.any(|&other| match &program[other].bounds {
            Bounds::Between(ends) => ends.iter().any(|end| end.any(&mut reads)),
            _ => false,
        })
    };
    matches!(program[field].origin, Origin::Column { .. })
        && (is_vital(program, field) || is_changed(program, field) || is_a_bound())
}

/// The field that is given another's first value, as by `start: figures`, and never changes.
fn start_of(program: &Program, field: FieldId) -> Option<FieldId> {
    let is_its_start = |&other: &FieldId| match &program[other].origin {
        Origin::Start(start) => {
            matches!(start.op, Op::Field(read) if read == field)
                && matches!(start.parts[0].op, Op::This)
                && !is_changed(program, other)
        }
        _ => false,
    };
    program[program[field].kind].fields.iter().copied().find(is_its_start)
}

/// The flags that are worked out from what play changes, like `shaken`.
pub fn conditions(program: &Program, kind: KindId) -> impl Iterator<Item = FieldId> {
    let is_a_condition = move |&id: &FieldId| {
        let Field { origin, holds, .. } = &program[id];
        let is_worked = matches!(origin, Origin::Worked(_)) && *holds == Type::Flag;
        is_worked && Some(id) != program[kind].out && can_change(program, id, CONDITIONS_DEEP)
    };
    program[kind].fields.iter().copied().filter(is_a_condition)
}

fn can_change(program: &Program, id: FieldId, depth: usize) -> bool {
    match &program[id].origin {
        Origin::Worked(formula) => {
            depth > 0
                && formula.any(
                    &mut |op| matches!(op, Op::Field(it) if can_change(program, *it, depth - 1)),
                )
        }
        Origin::Start(_) => program[program[id].kind].types.is_none_or(|(_, types)| types != id),
        Origin::Column { .. } => is_changed(program, id),
        origin => matches!(origin, Origin::Parts { .. }),
    }
}

/// When a field is in a thing's line.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    /// The book lists it after `show`.
    Listed,
    /// It says how the thing stands.
    AsState,
    /// It says what the thing is, and is news only if it has been changed.
    IfChanged,
}

pub fn line_of(program: &Program, kind: KindId) -> Vec<(FieldId, Shown)> {
    if !program[kind].shown.is_empty() {
        let listed = program[kind].shown.iter().map(|(field, _)| (*field, Shown::Listed));
        // Those who may know a hidden field have nowhere else to see them all.
        let is_always_hidden = |it: &Field| it.secrecy.is_some() && it.hidden_while.is_none();
        let fields = program[kind].fields.iter();
        let hidden =
            fields.filter(|&&it| is_always_hidden(&program[it]) && !program[it].is_internal);
        return listed
            .chain(hidden.map(|field| (*field, Shown::AsState)))
            .unique_by(|it| it.0)
            .collect();
    }
    let conditions = Vec::from_iter(conditions(program, kind));
    let is_state = |id: FieldId| {
        let field = &program[id];
        let is_typed_in = matches!(field.origin, Origin::Start(_))
            && matches!(field.holds, Type::Flag | Type::Thing(_));
        let is_type = program[kind].types.is_some_and(|(_, it)| it == id);
        kind <= KindId::GAME
            || is_type
            || is_typed_in
            || matches!(field.origin, Origin::Parts { .. })
            || conditions.contains(&id)
            || is_vital(program, id)
            || is_changed(program, id)
            || program[kind].types.is_none()
    };
    let is_its_own = |&id: &FieldId| {
        is_the_books(&program[id])
            && !program[id].is_internal
            && Some(id) != program[kind].out
            && !matches!(program[id].origin, Origin::Whole)
    };
    let fields = program[kind].fields.iter().copied().filter(is_its_own);
    fields.map(|id| (id, if is_state(id) { Shown::AsState } else { Shown::IfChanged })).collect()
}

/// `veil` is that of the line that it is for, which its length must not give more away than.
pub fn gauge<H: Host>(
    machine: &mut Machine<H>,
    thing: Thing,
    id: FieldId,
    veil: Veil,
) -> Option<Gauge> {
    let (gauge, own) = machine.glimpse(|machine| Ok(any_gauge(machine, thing, id)))?;
    gauge.filter(|_| own == Veil::Open || own == veil)
}

fn any_gauge<H: Host>(machine: &mut Machine<H>, thing: Thing, id: FieldId) -> Option<Gauge> {
    let (program, field) = (machine.program, &machine.program[id]);
    let listed =
        program[field.kind].shown.iter().find(|(of, _)| *of == id).and_then(|it| it.1.as_ref());
    let whole = match (&field.bounds, &field.origin) {
        _ if field.holds != Type::Whole => None,
        _ if let Some(whole) = listed => Some(machine.about(thing, whole).ok()?.number()),
        (Bounds::Between(_), ..) => {
            machine.ends_of(thing, id).ok().filter(|it| it[0] >= Number::ZERO).map(|it| it[1])
        }
        // What counts down from its chart is a part of what it was.
        (_, Origin::Column { .. }) if is_vital(program, id) => {
            let start = match start_of(program, id) {
                Some(start) => machine.field(thing, start),
                None => machine.of_its_type(thing, id),
            };
            Some(start.ok()?.number())
        }
        _ => None,
    };
    let [part, whole] =
        [machine.field(thing, id).ok()?.number(), whole?].map(|it| u32::try_from(it.whole()?).ok());
    let (part, whole) = part.zip(whole).filter(|(part, whole)| part <= whole && *whole > 0)?;
    let is_vital = listed.is_some() || is_vital(program, id);
    let is_a_tally = matches!(&field.origin, Origin::Start(it) if it.as_constant().is_some_and(|start| !start.is_yes()));
    Some(Gauge {
        name: field.name.clone(),
        part,
        whole,
        is_vital,
        has_bar: is_vital || !is_a_tally,
    })
}

/// The gauge that matters most is drawn, at the end of the line.
pub fn with_one_bar(items: Vec<Item>) -> Vec<Phrase> {
    let gauges =
        items.iter().enumerate().filter_map(|(at, (_, gauge))| Some((at, gauge.as_ref()?)));
    let drawn = gauges
        .filter(|(_, gauge)| gauge.has_bar)
        .min_by_key(|(_, gauge)| !gauge.is_vital)
        .map(|(at, _)| at);
    let (mut words, mut bar) = (Vec::new(), None);
    for (at, item) in items.into_iter().enumerate() {
        match item {
            (_, Some(Gauge { name, part, whole, .. })) if Some(at) == drawn => {
                bar = Some(phrase!("{name} {}", Phrase::gauge(part, whole)));
            }
            (_, Some(Gauge { name, part, whole, .. })) => {
                words.push(phrase!("{name} {part}/{whole}"))
            }
            (phrase, None) => words.push(phrase),
        }
    }
    words.into_iter().chain(bar).collect()
}

/// A field as it now is; of a number for each row, only the rows that differ from `before`.
pub fn change(reader: &Reader, id: FieldId, before: &Value, now: &Value, game: &Game) -> Phrase {
    let (program, field) = (&reader.book.program, &reader.book.program[id]);
    let (name, told) = (&field.name, reader.told(now, &field.holds, game));
    match (&field.holds, before) {
        (Type::Flag, _) if now.is_yes() => phrase!("{name}"),
        (Type::Flag, _) => phrase!("not {name}"),
        (Type::Word(words), _)
            if field.kind != KindId::GAME
                && *now != Value::None
                && !words.is_text
                && !words.is_list =>
        {
            told
        }
        (Type::PerRow(chart, _), Value::List(before)) => {
            let rows = program[*chart].rows.words().zip(before.iter().zip(now.items()));
            let rows = rows.filter(|(_, (before, now))| before != now);
            phrase!(
                "{name} {}",
                Phrase::join(
                    rows.map(|(row, (_, it))| format!("{} {}", row.key(), it.number())),
                    ", "
                )
            )
        }
        (Type::PerRow(..), _) => {
            let total =
                now.items().iter().try_fold(Number::ZERO, |total, it| total.plus(it.number()));
            phrase!("{name} {}", total.unwrap_or(Number::ENDLESS).to_string())
        }
        (_, Value::Number(before)) => phrase!("{name} {} (was {before})", told),
        _ => phrase!("{name} {}", told),
    }
}

/// What is as it was at the start goes unsaid, unless it decides whether the thing is out. So does
/// whatever is hidden from the reader.
pub fn summary(
    machine: &mut Machine<Looking>,
    thing: Thing,
    fields: &[(FieldId, Shown)],
) -> Phrase {
    let (program, mut items) = (machine.program, Vec::new());
    for &(id, shown) in fields {
        if matches!(program[id].origin, Origin::Parts { .. }) {
            items.extend(parts::folded(machine, thing, id).ok().map(|parts| (parts, None)));
        } else if let Some((now, veil)) = machine.glimpse(|machine| machine.as_listed(thing, id))
            && is_worth_telling(machine, thing, (id, shown), &now)
        {
            let told = change(&machine.host.reader, id, &Value::Unset, &now, machine.host.game);
            let is_bare = shown == Shown::IfChanged
                && matches!(program[id].origin, Origin::Column { .. })
                && told.to_string() == now.word().text();
            let told = if is_bare { phrase!("{} {}", program[id].name, told) } else { told };
            items.push((told, gauge(machine, thing, id, veil)));
        }
    }
    let told = Phrase::join(with_one_bar(items), ", ");
    let is_out = fields
        .first()
        .is_some_and(|(it, _)| machine.is_out(thing, program[*it].kind).unwrap_or(false));
    if is_out { told.for_paper() } else { told }
}

fn is_worth_telling(
    machine: &mut Machine<Looking>,
    thing: Thing,
    (id, shown): (FieldId, Shown),
    now: &Value,
) -> bool {
    let (program, field) = (machine.program, &machine.program[id]);
    let start = if let Origin::Start(start) = &field.origin { start.as_constant() } else { None };
    let is_type = program[field.kind].types.is_some_and(|(_, it)| it == id);
    let is_a_count = program[field.kind].part.is_some_and(|part| part.count == id);
    match (shown, &field.holds) {
        (Shown::Listed, Type::Flag) => now.is_yes(),
        (_, Type::List(_)) => !now.items().is_empty(),
        (Shown::Listed, _) => {
            *now != Value::None
                && (now.is_yes()
                    || start != Some(now)
                    || !field.holds.is_number()
                    || is_vital(program, id)
                    || program[field.kind].shown.iter().any(|(it, of)| *it == id && of.is_some()))
        }
        (Shown::IfChanged, _) if matches!(field.origin, Origin::Column { .. }) => {
            machine.of_its_type(thing, id).is_ok_and(|start| start != *now)
        }
        (Shown::IfChanged, _) => start.is_some_and(|start| start != now),
        _ if is_a_count => now.index() > 1,
        (_, Type::Flag) => now.is_yes() != start.is_some_and(Value::is_yes),
        (_, Type::Word(_)) => is_type || field.kind == KindId::GAME || Some(now) != start,
        (_, Type::Whole | Type::Measure) if is_vital(program, id) => true,
        (_, Type::Whole | Type::Measure) if matches!(field.bounds, Bounds::Between(_)) => {
            Some(now) != start
        }
        (_, Type::Whole | Type::Measure) => now.is_yes(),
        _ => *now != Value::None,
    }
}
