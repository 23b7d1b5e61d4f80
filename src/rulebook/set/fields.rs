//! The fields that a book keeps in things of one kind, for `add`, `set`, `show` and rosters.

use std::cell::OnceCell;
use std::rc::Rc;

use super::campaign::{Looking, Reader};
use super::playing::Playing;
use super::summary::{state_fields, summary};
use super::values::{typed, typed_dice, typed_number};
use super::{Book, is_the_books, rule, starts};
use crate::base::matching::nearest;
use crate::base::name::quote;
use crate::base::number::is_number;
use crate::base::text::{Text, capital, fold, is_noun, keyword, plural, tidy};
use crate::base::value;
use crate::engine::kinds::FieldSet;
use crate::engine::prelude::*;
use crate::model::{self, Field, FieldValue, Input, Kind};
use crate::rulebook::program::{self, Bounds, FieldId, KindId, Number, Origin, Reading};
use crate::rulebook::program::{Thing, Type, Value, Word, Words};
use crate::rulebook::run::{Campaign, Machine};

/// After the counts of the built-in sets.
const RANK: u8 = 9;

pub struct KindFields {
    book: Rc<Book>,
    kind: KindId,
    /// Those that can be typed, and which of the program's each is.
    typed: OnceCell<(Vec<Field>, Vec<FieldId>)>,
    state: OnceCell<Vec<FieldId>>,
}

/// A column that lists words, or has phrases, can be given any others.
fn is_free_text(field: &program::Field) -> bool {
    let is_single = |word: &Word| !word.text().contains([',', ' ']);
    matches!((&field.origin, &field.holds), (Origin::Column { .. }, Type::Word(words)) if !words.iter().all(is_single))
}

fn keys<'a>(words: impl Iterator<Item = &'a Word>) -> Vec<Text> {
    words.map(|word| word.key().to_owned().into()).collect()
}

impl KindFields {
    pub fn new(book: &Rc<Book>, kind: KindId) -> Self {
        Self { book: book.clone(), kind, typed: OnceCell::new(), state: OnceCell::new() }
    }

    fn own(&self) -> impl Iterator<Item = FieldId> {
        let program = &self.book.program;
        program[self.kind].fields.iter().copied().filter(|&field| is_the_books(&program[field]))
    }

    fn key(&self, id: FieldId) -> Text {
        self.book.key(&self.book.program[id]).into()
    }

    fn is_type(&self, id: FieldId) -> bool {
        self.book.program[self.kind].types.is_some_and(|(_, it)| it == id)
    }

    fn describe(&self, id: FieldId) -> Field {
        let (program, field) = (&self.book.program, &self.book.program[id]);
        let chart = program[self.kind].types.map_or("", |(chart, _)| &program[chart].title);
        let help = match (&field.origin, field.place.of(&program.text).split_once(':')) {
            _ if self.is_type(id) => format!("its row of {chart}"),
            (Origin::Column { .. }, _) => format!("as in {chart}, unless it is set"),
            (_, Some(_)) if matches!(field.holds, Type::Word(_)) => "one of".into(),
            (_, Some((_, form))) if field.holds == Type::Flag => {
                format!("yes or no; at first {}", tidy(form))
            }
            (_, form) => tidy(form.unwrap_or_default().1),
        };
        let (input, kinds) = match &field.holds {
            Type::Flag => (Input::Flag, Vec::new()),
            Type::Word(words) if words.iter().any(|it| it.key().contains(',')) => {
                (Input::Text, Vec::new())
            }
            Type::Word(words) => (Input::Choice(keys(words.iter())), Vec::new()),
            Type::Thing(kind) => (Input::Link, vec![self.book.kinds[kind.0].clone()]),
            Type::PerRow(chart, _) => {
                (Input::Rows(keys(Vec::from_iter(program[*chart].rows.words()).iter())), Vec::new())
            }
            _ => {
                let is_from_nought = |ends: &[program::Expr; 2]| {
                    ends.iter().any(|it| it.as_constant() == Some(&0i64.into()))
                };
                let may_be_negative = match &field.bounds {
                    Bounds::Between(ends) => !is_from_nought(ends),
                    bounds => matches!(bounds, Bounds::Open),
                };
                (Input::Number { may_be_negative }, Vec::new())
            }
        };
        Field {
            key: self.key(id),
            help: help.into(),
            input,
            kinds,
            takes_fractions: field.holds == Type::Measure,
        }
    }

    fn typed(&self) -> &(Vec<Field>, Vec<FieldId>) {
        let can_be_set = |id: &FieldId| self.book.program[*id].can_be_set();
        self.typed
            .get_or_init(|| self.own().filter(can_be_set).map(|id| (self.describe(id), id)).unzip())
    }

    fn id_of(&self, key: &str) -> Option<FieldId> {
        let (fields, ids) = self.typed();
        fields.iter().position(|field| field.key == key).map(|at| ids[at])
    }

    fn look<'a>(&'a self, id: Id, game: &'a Game) -> (Machine<'a, Looking<'a>>, Thing) {
        let mut machine = Looking::machine(&self.book, game);
        let thing = machine.host.reader.of_kind(id, self.kind);
        (machine, thing)
    }

    fn shown(
        &self,
        machine: &mut Machine<Looking>,
        thing: Thing,
        id: FieldId,
    ) -> Option<value::Value> {
        let value = machine.field(thing, id).ok()?;
        machine.host.reader.shown(&value, &self.book.program[id].holds, machine.host.game)
    }

    /// What the referee has typed for a field that is not a link.
    fn read(&self, id: Id, of: FieldId, text: &str, game: &Game) -> Result<Value> {
        let (program, field) = (&self.book.program, &self.book.program[of]);
        let is_nothing = ["none", "-", "–"].contains(&fold(text).as_str());
        match (&field.holds, &field.origin) {
            (Type::PerRow(chart, each), _) => {
                let (mut machine, thing) = self.look(id, game);
                let mut numbers = machine.field(thing, of)?.items().to_vec();
                let rows = keys(Vec::from_iter(program[*chart].rows.words()).iter());
                for (row, number) in row_numbers(&rows, text)? {
                    numbers[row] = typed_number(&number, each, &rows[row])?.into();
                }
                Ok(numbers.into_iter().collect())
            }
            (Type::Word(words), _) if is_free_text(field) && !is_nothing => {
                free_text(text, words, &field.name)
            }
            (_, Origin::Column { reading: Reading::Scores | Reading::Words, .. }) if is_nothing => {
                Ok(Value::None)
            }
            _ if field.throws()
                && let Some(dice) = typed_dice(text) =>
            {
                Ok(dice)
            }
            (holds, _) => typed(text, holds, &field.name),
        }
    }

    /// The field that counts down to its being out.
    fn strength(&self) -> Option<FieldId> {
        let program = &self.book.program;
        self.own().find(|&id| {
            let starts_above_nought = match &program[id].origin {
                Origin::Start(start) => start.as_constant().is_none_or(Value::is_yes),
                origin => matches!(origin, Origin::Column { .. }),
            };
            program[id].holds == Type::Whole
                && starts_above_nought
                && program.counts_down_to_out(id)
        })
    }
}

/// The rows that a cell gives numbers to, either way round: `2 foot, 1 tanks` or `foot 2 tanks 1`.
fn row_numbers(rows: &[Text], cell: &str) -> Result<Vec<(usize, String)>> {
    let unread = || {
        error!("{cell} is not a number for each row").hint(format!(
            "say it like `2 {}`; the rows are {}",
            rows[0],
            list(rows, "and")
        ))
    };
    let words = Vec::from_iter(cell.split_whitespace().map(|word| word.trim_end_matches(',')));
    let runs = Vec::from_iter(words.chunk_by(|one, next| !is_number(one) && !is_number(next)));
    let pair = |pair: &[&[&str]]| {
        let ([&[number], row] | [row, &[number]]) = *pair else { return None };
        let (number, row) = if is_number(number) {
            (number, row.join(" "))
        } else {
            (row.first()?.to_owned(), number.into())
        };
        let row = rows.iter().position(|own| is_noun(&keyword(&row), &keyword(own)))?;
        is_number(number).then(|| (row, number.to_owned()))
    };
    let pairs: Option<Vec<_>> = runs.chunks(2).map(pair).collect();
    pairs.filter(|pairs| !pairs.is_empty()).ok_or_else(unread)
}

/// Any words will do, but not one that is a slip for a word of the column.
fn free_text(text: &str, words: &Words, what: &str) -> Result<Value> {
    let (typed, known) = (Word::new(text), words.with_parts());
    if let Some(word) = words.get(&typed) {
        return Ok(word.clone().into());
    }
    for part in typed.parts().filter(|part| !known.can_be(part)) {
        if let Some(near) = nearest(part.text(), known.iter().map(Word::text)) {
            return Err(error!("{what} cannot be {part}").hint(format!("did you mean {near}?")));
        }
    }
    Ok(typed.into())
}

impl FieldSet for KindFields {
    fn kind(&self) -> Kind {
        self.book.kinds[self.kind.0].clone()
    }

    fn fields(&self) -> &[Field] {
        &self.typed().0
    }

    fn type_field(&self) -> Option<&Field> {
        let (fields, ids) = self.typed();
        ids.iter().position(|id| self.is_type(*id)).map(|at| &fields[at])
    }

    fn get(&self, thing: &model::Thing, field: &Field, game: &Game) -> Option<value::Value> {
        let (mut machine, thing) = self.look(thing.id, game);
        self.shown(&mut machine, thing, self.id_of(&field.key)?)
    }

    fn set(&self, id: Id, field: &Field, text: &str, game: &mut Game) -> Result<()> {
        let Some(of) = self.id_of(&field.key) else { return Ok(()) };
        let (mut reader, written) = (Reader::new(&self.book), &self.book.program[of]);
        let value = match written.holds {
            Type::Thing(_) => Option::<Id>::read(text, field, game)?
                .map_or(Value::None, |it| Value::Thing(reader.tracked(it))),
            _ => self.read(id, of, text, game)?,
        };
        game.update_thing(id, |thing| {
            let key = self.book.key(written);
            let stored = reader.to_stored(&value, &written.holds, thing.own.get(&key));
            Rc::make_mut(&mut thing.own).insert(key, stored);
        });
        Ok(())
    }

    fn settle(&self, id: Id, edit: &Edit, play: &mut Play) -> Result<()> {
        let program = &self.book.program;
        let is_own = program[self.kind].is_own || play.game.is_active(&self.book.name);
        let mut reader = Reader::new(&self.book);
        let thing = reader.of_kind(id, self.kind);
        let mut machine = Machine::new(program, Playing::new(reader, play));
        // Another game's thing must not be made to throw dice for a book that is not being played.
        if edit.is_new && is_own {
            machine.fill(thing, self.kind)?;
        }
        if let Some((chart, field)) = program[self.kind].types
            && edit.is_new
            && !edit.fields.contains(&self.key(field))
            && let name = Word::new(&machine.host.name(thing))
            && let Some(1..) = program[chart].rows.position(&name)
        {
            let (row, field) = (quote(name.text()), &program[field].name);
            tip!(machine.host.play, "For the row of that name: `set {row} {field} {row}`.");
        }
        for field in edit.fields.iter().filter_map(|key| self.id_of(key)) {
            let (value, [least, most]) =
                (machine.field(thing, field)?, machine.ends_of(thing, field)?);
            let mut numbers =
                std::iter::once(&value).chain(value.items()).filter_map(|it| match it {
                    Value::Number(number) => Some(*number),
                    _ => None,
                });
            if let Some(number) = numbers.find(|number| !(least..=most).contains(number)) {
                let way_out = match most == Number::ENDLESS {
                    true => format!("it cannot go below {least}"),
                    false => format!("it goes from {least} to {most}"),
                };
                machine
                    .host
                    .play
                    .refuse(error!("{} cannot be {number}", program[field].name).hint(way_out))?;
            }
        }
        rule::store(&mut machine)?;
        starts::keep(&self.book, self.kind, id, &mut play.game);
        Ok(())
    }

    fn summary(&self, thing: &model::Thing, game: &Game) -> Result<Phrase> {
        let (mut machine, thing) = self.look(thing.id, game);
        Ok(summary(
            &mut machine,
            thing,
            self.state.get_or_init(|| state_fields(&self.book.program, self.kind)),
        ))
    }

    fn derived(&self, thing: &model::Thing, game: &Game) -> Result<Values> {
        let (program, (mut machine, thing)) = (&self.book.program, self.look(thing.id, game));
        let worked = self.own().filter(|id| !program[*id].can_be_set());
        let mut values = Values(
            worked
                .filter_map(|id| Some((self.key(id), self.shown(&mut machine, thing, id)?)))
                .collect(),
        );
        if values.get("out").is_none() && self.kind != KindId::GAME {
            values = values.with("out", machine.is_out(thing, self.kind).unwrap_or(false));
        }
        Ok(values)
    }

    fn group(&self, _: &model::Thing) -> Option<String> {
        None
    }

    fn fate(&self, thing: &model::Thing, game: &Game) -> Option<&'static str> {
        self.book.program[self.kind].out.filter(|out| is_the_books(&self.book.program[*out]))?;
        let (mut machine, thing) = self.look(thing.id, game);
        machine.is_out(thing, self.kind).ok()?.then_some("OUT")
    }

    fn measures(&self, thing: &model::Thing, game: &Game) -> Result<Vec<Measure>> {
        let (program, kind) = (&self.book.program, &self.book.program[self.kind]);
        if !kind.is_own {
            return Ok(Vec::new());
        }
        let (mut machine, thing) = self.look(thing.id, game);
        let (noun, amount) = match self.strength() {
            Some(field) => {
                // There are ten figures, but ten hull points.
                let name = &program[field].name;
                let is_plural = name.ends_with('s') || name == "men";
                let noun = if is_plural { name.clone() } else { format!("{name} point") };
                (noun, machine.field(thing, field).map_or(0, |it| it.index()))
            }
            None => (kind.name.clone(), 1),
        };
        let title = capital(&plural(&noun)).into();
        let scale = Scale { rank: RANK, title, noun: Some(noun.clone().into()) };
        let amount =
            if machine.is_out(thing, self.kind).unwrap_or(false) { 0 } else { amount as u64 };
        Ok(vec![(if noun == "men" { Scale::MEN } else { scale }, amount)])
    }

    fn is_in_use(&self, thing: &model::Thing, _: &Game) -> bool {
        self.own().any(|id| thing.own.contains_key(&self.book.key(&self.book.program[id])))
    }

    fn is_a_tally(&self, field: &Field) -> bool {
        let starts_at_nought = |id: FieldId| match &self.book.program[id].origin {
            Origin::Start(start) => start.as_constant().is_some_and(|value| !value.is_yes()),
            _ => false,
        };
        self.fields().contains(field) && self.id_of(&field.key).is_some_and(starts_at_nought)
    }

    fn loses(&self) -> Option<&str> {
        self.strength().map(|field| &*self.book.program[field].name)
    }
}
