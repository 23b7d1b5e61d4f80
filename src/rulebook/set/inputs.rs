//! A rule's inputs, between the journal's arguments and the machine's values.
//!
//! A thing is kept by its id and anything else as text. A modifier, or one row of a number for each,
//! goes under the key `INPUT:ROW`; a plain modifier has no row.

use itertools::Itertools;

use super::Book;
use super::campaign::Reader;
use super::rule::Live;
use super::values::{typed, typed_number};
use crate::base::text::{Text, capital, join};
use crate::engine::command::{Arg, Args};
use crate::engine::prelude::*;
use crate::rulebook::program::{
    ChartId, Input, KindId, Number, RoutineId, Thing, Type, Value, Word,
};
use crate::rulebook::run::{Campaign, Host, Machine};

/// The most that one factor may be multiplied in.
const MOST_FACTORS: usize = 20;

#[derive(Default)]
pub struct Inputs {
    pub values: Vec<Value>,
    pub named: Vec<(Thing, KindId)>,
    /// Those of them that may be out.
    excused: Vec<Thing>,
}

pub fn row_key(input: &Input, row: &str) -> Text {
    format!("{}:{row}", input.name).into()
}

/// Whether an argument's key is that of an input, or of one of its rows.
pub fn is_for(input: &Input, key: &str) -> bool {
    key.strip_prefix(&input.name).is_some_and(|rest| rest.is_empty() || rest.starts_with(':'))
}

/// The rows given for an input, each with its number as typed.
fn rows<'a>(input: &'a Input, args: &'a Args) -> impl Iterator<Item = (&'a str, &'a str)> {
    args.0.iter().filter_map(|(key, arg)| match arg {
        Arg::Text(number) => Some((key.strip_prefix(&input.name)?.strip_prefix(':')?, &**number)),
        _ => None,
    })
}

fn row_of(book: &Book, chart: ChartId, row: &str) -> Result<usize> {
    let chart = &book.program[chart];
    chart.rows.position(&Word::new(row)).ok_or_else(|| error!("{} has no row {row}", chart.title))
}

/// What one typed modifier is worth.
fn worth(book: &Book, input: &Input, (row, number): (&str, &str)) -> Result<Number> {
    let too_large = || error!("{number} {row} is too many").hint("give fewer");
    let Some(modifiers) = input.modifiers.as_ref().filter(|_| !row.is_empty()) else {
        return typed_number(number, &input.holds, "a modifier");
    };
    let each = modifiers.values[row_of(book, modifiers.chart, row)?];
    let times = typed_number(number, &Type::Whole, row)?;
    let worth = match Value::from(times).index() {
        _ if !modifiers.multiply => each.times(times),
        times @ ..=MOST_FACTORS => (0..times).try_fold(Number::ONE, |all, _| all.times(each)),
        _ => None,
    };
    worth.ok_or_else(too_large)
}

impl Inputs {
    pub fn of(reader: &mut Reader, rule: RoutineId, args: &Args) -> Result<Self> {
        let mut inputs = Self::default();
        for input in &reader.book.program[rule].inputs {
            let value = inputs.value(reader, input, args)?;
            if input.is_needed && value == Value::Unset {
                return Err(Error::missing(&input.name));
            }
            inputs.values.push(value);
            // The last that is named is what `odds until` waits for, and a weapon is no target.
            if input.is_selection {
                inputs.named.rotate_right(args.all(&input.name).count());
            }
        }
        Ok(inputs)
    }

    pub fn value(&mut self, reader: &mut Reader, input: &Input, args: &Args) -> Result<Value> {
        let book = reader.book;
        match (&input.holds, &input.modifiers, args.all(&input.name).next()) {
            (Type::Thing(kind) | Type::Several(kind), _, Some(_)) => {
                let first = self.named.len();
                self.named.extend(args.all(&input.name).map(|arg| match arg {
                    Arg::Thing { id } => (reader.of_kind(*id, *kind), *kind),
                    Arg::Text(word) => (reader.fresh(Word::new(word)), *kind),
                    Arg::Number(word) => (reader.fresh(Word::new(&word.to_string())), *kind),
                }));
                if input.takes_those_out {
                    self.excused.extend(self.named[first..].iter().map(|(thing, _)| *thing));
                }
                let mut things = self.named[first..].iter().map(|(thing, _)| Value::Thing(*thing));
                Ok(if let Type::Several(_) = input.holds {
                    things.collect()
                } else {
                    things.next().unwrap_or_default()
                })
            }
            (_, Some(modifiers), _) => {
                let both = if modifiers.multiply { Number::times } else { Number::plus };
                let mut all = i64::from(modifiers.multiply).into();
                for typed in rows(input, args) {
                    all = both(all, worth(book, input, typed)?)
                        .ok_or_else(|| error!("those modifiers come to too much"))?;
                }
                Ok(all.into())
            }
            (Type::PerRow(chart, each), ..) if rows(input, args).next().is_some() => {
                let mut numbers = match &input.start {
                    Some(start) => start.items().to_vec(),
                    None => vec![Number::ZERO.into(); book.program[*chart].rows.len()],
                };
                for (row, number) in rows(input, args) {
                    numbers[row_of(book, *chart, row)?] = typed(number, each, row)?;
                }
                Ok(numbers.into_iter().collect())
            }
            (Type::Whole | Type::Measure, _, Some(Arg::Text(text))) if text == "none" => {
                Ok(Value::None)
            }
            (holds, _, Some(Arg::Text(text))) => typed(text, holds, &input.name),
            _ => Ok(Value::Unset),
        }
    }

    pub fn check_in_play<H: Host>(&self, machine: &mut Machine<H>) -> Result<()> {
        if let Some(twice) = self.named.iter().map(|(thing, _)| *thing).duplicates().next() {
            let refusal = error!("{} is named twice", machine.host.campaign().name(twice));
            machine.host.refuse(refusal.hint("name another in one place"))?;
        }
        for &(thing, kind) in &self.named {
            if !self.excused.contains(&thing) && machine.has_left_play(thing, kind)? {
                let refusal = error!("{} is out", machine.host.campaign().name(thing));
                machine.host.refuse(refusal)?;
            }
        }
        Ok(())
    }

    /// A type may stand for a fresh one. But where the rule will change something that is tracked,
    /// one of that type on the table may well have been meant.
    pub fn check_stand_ins(&self, machine: &mut Live) -> Result<()> {
        let (fresh, tracked): (Vec<_>, Vec<_>) = self
            .named
            .iter()
            .copied()
            .partition(|(thing, _)| machine.host.reader.id(*thing).is_none());
        for (stand_in, kind) in
            fresh.into_iter().filter(|(it, _)| !tracked.is_empty() && *it != Thing::GAME)
        {
            let name = machine.host.name(stand_in);
            if let Some(alike) = first_of_its_type(machine, stand_in, kind)? {
                let alike = machine.host.name(alike);
                let refusal = error!("{name} may mean {alike}, or a fresh one that is not tracked");
                machine.host.refuse(refusal.hint("give the name of the one that is meant"))?;
            }
            tip!(machine.host.play, "{name} stands for a fresh one, which is not tracked.");
        }
        Ok(())
    }

    /// "Shoot: Guards against Rebels", which is no more than the target could see.
    pub fn attempt(&self, reader: &Reader, rule: RoutineId, game: &Game) -> Phrase {
        let routine = &reader.book.program[rule];
        let inputs = routine.inputs.iter().zip(&self.values);
        let things = inputs.filter(|(input, value)| input.is_a_party() && **value != Value::Unset);
        let is_a_part = |kind: KindId| reader.book.program[kind].part.is_some();
        let (parts, wholes): (Vec<_>, _) =
            things.partition(|(it, _)| it.names().is_some_and(is_a_part));
        let told = |things: Vec<(&Input, &Value)>, between| {
            Phrase::join(
                things.into_iter().map(|(it, value)| reader.told(value, &it.holds, game)),
                between,
            )
        };
        let things = Phrase::join([told(wholes, " against "), told(parts, " and ")], ", with ");
        Phrase::join([capital(&routine.name).into(), things], ": ")
    }

    /// A line of `why` for each input that has modifiers, and one for the rest.
    pub fn working(
        &self,
        reader: &Reader,
        rule: RoutineId,
        args: &Args,
        game: &Game,
    ) -> Vec<Phrase> {
        let (mut given, mut lines) = (Vec::new(), Vec::new());
        for (input, value) in reader.book.program[rule].inputs.iter().zip(&self.values) {
            let total = reader.told(value, &input.holds, game);
            if let Some(modifiers) =
                input.modifiers.as_ref().filter(|_| rows(input, args).next().is_some())
            {
                let each = rows(input, args).map(|(row, number)| {
                    let worth = worth(reader.book, input, (row, number)).unwrap_or(Number::ZERO);
                    let sign = if modifiers.multiply {
                        "×"
                    } else if worth < Number::ZERO {
                        ""
                    } else {
                        "+"
                    };
                    let times = if number == "1" || row.is_empty() { "" } else { number };
                    format!("{times} {row} {sign}{worth}").trim().to_owned()
                });
                lines.push(phrase!("{}: {}  → {}", input.name, join(each, ", "), total));
            } else if !input.is_a_party() && input.modifiers.is_none() && *value != Value::Unset {
                given.push(phrase!("{} {}", input.name, total));
            }
        }
        let given = (!given.is_empty()).then(|| phrase!("Given: {}.", Phrase::join(given, ", ")));
        given.into_iter().chain(lines).collect()
    }
}

/// Of those that are in play, and that everybody can see.
fn first_of_its_type(machine: &mut Live, like: Thing, kind: KindId) -> Result<Option<Thing>> {
    let types = machine.program[kind].types.map(|(_, field)| field);
    let Some(types) = types.filter(|field| machine.program[*field].secrecy.is_none()) else {
        return Ok(None);
    };
    let wanted = machine.field(like, types)?;
    for thing in machine.host.things(kind)? {
        if !machine.host.is_hidden(thing)
            && machine.field(thing, types)? == wanted
            && !machine.is_out(thing, kind)?
        {
            return Ok(Some(thing));
        }
    }
    Ok(None)
}

/// What `owe` has given a rule.
pub fn to_args(reader: &Reader, rule: RoutineId, values: &[Value], game: &Game) -> Args {
    let (program, mut args) = (&reader.book.program, Args::default());
    let arg = |value: &Value, holds: &Type| match (value, holds) {
        (Value::Thing(thing), _) if let Some(id) = reader.id(*thing) => Arg::Thing { id },
        (Value::Number(number), Type::Whole | Type::Measure) => Arg::Text(number.exactly().into()),
        _ => Arg::Text(reader.told(value, holds, game).to_string().into()),
    };
    for (input, value) in program[rule].inputs.iter().zip(values) {
        let key = || Text::from(input.name.clone());
        match &input.holds {
            Type::Thing(_) if *value == Value::None => {}
            Type::Several(_) => {
                args.0.extend(value.items().iter().map(|it| (key(), arg(it, &input.holds))))
            }
            Type::PerRow(chart, each) => {
                let rows = program[*chart].rows.words().zip(value.items());
                args.0.extend(rows.map(|(row, it)| (row_key(input, row.key()), arg(it, each))));
            }
            holds if input.modifiers.is_some() => {
                args.0.push((row_key(input, ""), arg(value, holds)))
            }
            holds => args.0.push((key(), arg(value, holds))),
        }
    }
    args
}
