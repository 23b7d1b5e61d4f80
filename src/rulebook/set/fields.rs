//! The fields that a book keeps in things of one kind, for `add`, `set`, `show` and rosters.

use std::cell::OnceCell;
use std::rc::Rc;

use itertools::Itertools;

use super::campaign::{Looking, Reader};
use super::cells::{free_text, is_free_text, row_numbers};
use super::playing::Playing;
use super::summary::{Shown, line_of, summary};
use super::values::{typed, typed_dice, typed_number};
use super::{Book, fates, is_the_books, parts, rule, starts, storing};
use crate::base::name::quote;
use crate::base::text::{Text, capital, fold, plural, tidy};
use crate::base::value;
use crate::engine::kinds::FieldSet;
use crate::engine::prelude::*;
use crate::model::{self, Audience, Field, FieldValue, Input, Kind, Readers};
use crate::rulebook::program::{self, Bounds, FieldId, KindId, Number, Origin, Reading};
use crate::rulebook::program::{Secrecy, Thing, Type, Value, Word};
use crate::rulebook::run::{Campaign, Machine};

/// After the counts of the built-in sets.
const RANK: u8 = 9;

pub struct KindFields {
    book: Rc<Book>,
    kind: KindId,
    /// Those that can be typed, and which of the program's each is.
    typed: OnceCell<(Vec<Field>, Vec<FieldId>)>,
    state: OnceCell<Vec<(FieldId, Shown)>>,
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

    fn lists_parts(&self, id: FieldId) -> bool {
        matches!(self.book.program[id].origin, Origin::Parts { .. })
    }

    /// Only a step changes a list of things or of numbers.
    fn is_typed_as_it_is(&self, id: FieldId) -> bool {
        let field = &self.book.program[id];
        field.can_be_set() && !matches!(field.holds, Type::List(_))
    }

    fn describe(&self, id: FieldId) -> Field {
        let (program, field) = (&self.book.program, &self.book.program[id]);
        let chart = program[self.kind].types.map_or("", |(chart, _)| &program[chart].title);
        let help = match (&field.origin, field.place.of(&program.text).split_once(':')) {
            _ if self.is_type(id) => format!("its row of {chart}"),
            (Origin::Whole, _) => "what it is a part of".into(),
            (Origin::Parts { .. }, _) => "how many of a type it has in all".into(),
            _ if program[self.kind].part.is_some_and(|part| part.count == id) => {
                "how many it stands for".into()
            }
            (_, Some((_, form))) if matches!(&field.holds, Type::Word(it) if it.is_text || it.is_list) => {
                tidy(form)
            }
            (Origin::Column { .. }, _) => format!("as in {chart}, unless it is set"),
            (_, Some(_)) if matches!(field.holds, Type::Word(_)) => "one of".into(),
            (_, Some((_, form))) if field.holds == Type::Flag => {
                format!("yes or no; at first {}", tidy(form))
            }
            (_, form) => tidy(form.unwrap_or_default().1),
        };
        let (input, kinds) = match &field.holds {
            Type::Flag => (Input::Flag, Vec::new()),
            _ if let Origin::Parts { kind, .. } = field.origin => {
                let rows =
                    program[kind].types.iter().flat_map(|(chart, _)| program[*chart].rows.words());
                (Input::Rows(keys(Vec::from_iter(rows).iter())), Vec::new())
            }
            Type::Word(words)
                if words.is_text
                    || words.is_list
                    || words.iter().any(|it| it.key().contains(',')) =>
            {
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
        let can_be_set = |id: &FieldId| self.is_typed_as_it_is(*id) || self.lists_parts(*id);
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
        if self.lists_parts(id) {
            let counted = parts::counted(machine, thing, id).ok()?.into_iter();
            let rows =
                counted.map(|(row, [left, _])| (row.key().replace('-', "_").into(), left.into()));
            return Some(value::Value::Rows(Values(rows.collect())));
        }
        let value = machine.as_listed(thing, id).ok()?;
        machine.host.reader.shown(&value, &self.book.program[id].holds, machine.host.game)
    }

    /// What the referee has typed for a field that is not a link.
    fn read(&self, id: Id, of: FieldId, text: &str, game: &Game) -> Result<Value> {
        let (program, field) = (&self.book.program, &self.book.program[of]);
        let is_nothing = ["none", "-", "–"].contains(&fold(text).as_str());
        match (&field.holds, &field.origin) {
            (Type::PerRow(chart, each), _) => {
                let (mut machine, thing) = self.look(id, game);
                machine.host.audience = Audience::Referee;
                let mut numbers = machine.field(thing, of)?.items().to_vec();
                let rows = keys(Vec::from_iter(program[*chart].rows.words()).iter());
                for (row, number) in row_numbers(&rows, text)? {
                    numbers[row] = typed_number(&number, each, &rows[row])?.into();
                }
                Ok(numbers.into_iter().collect())
            }
            (Type::Word(words), _) if (words.is_list || words.is_text) && is_nothing => {
                Ok(Value::None)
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

    /// A part is of its whole's side, and a whole's parts are of its own.
    fn follow_whole(&self, id: Id, edit: &Edit, game: &mut Game) -> Result<()> {
        let (program, whole) = (&self.book.program, game.named_thing(id).and_then(|it| it.owner()));
        match (program[self.kind].part, whole) {
            (Some(_), Some(whole)) => parts::join(id, whole, game),
            (Some(part), None) if edit.is_new && !part.may_be_alone => {
                let (name, whole) = (&program[self.kind].name, &program[part.link].name);
                return Err(error!("a {name} is a part of some {whole}")
                    .hint(format!("say which: end with `{whole} NAME`")));
            }
            _ if edit.has("side") && program.parts_of(self.kind).next().is_some() => {
                parts::give_side(id, game.named_thing(id).and_then(|it| it.side), game);
            }
            _ => {}
        }
        Ok(())
    }

    /// A line that has a hidden value in it is for those who may know that value.
    fn keep_secret(&self, id: Id, edit: &Edit, typed: &[FieldId], play: &mut Play) {
        let Some(secrecy) = typed.iter().filter_map(|it| self.book.program[*it].secrecy).max()
        else {
            return;
        };
        let side = play.game.named_thing(id).and_then(model::Thing::party);
        let own = Readers::only(side.filter(|_| secrecy == Secrecy::Side));
        play.story.kept_for = Some(own.and(&play.story.kept_for.take().unwrap_or_default()));
        if edit.is_new && !play.is_secret() {
            play.story.in_the_open.push(id);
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
                && program[id].secrecy.is_none()
                && starts_above_nought
                && program.counts_down_to_out(id)
        })
    }
}

impl FieldSet for KindFields {
    fn kind(&self) -> Kind {
        self.book.kinds[self.kind.0].clone()
    }

    fn fields(&self) -> &[Field] {
        &self.typed().0
    }

    fn keeps(&self, key: &str) -> bool {
        let is_a_list =
            |id: &FieldId| self.book.program[*id].can_be_set() && !self.is_typed_as_it_is(*id);
        self.id_of(key).is_some() || self.own().filter(is_a_list).any(|id| self.key(id) == key)
    }

    fn type_field(&self) -> Option<&Field> {
        let (fields, ids) = self.typed();
        ids.iter().position(|id| self.is_type(*id)).map(|at| &fields[at])
    }

    fn get(&self, thing: &model::Thing, field: &Field, game: &Game) -> Option<value::Value> {
        let (mut machine, thing) = self.look(thing.id, game);
        self.shown(&mut machine, thing, self.id_of(&field.key).filter(|id| !self.lists_parts(*id))?)
    }

    fn set(&self, id: Id, field: &Field, text: &str, game: &mut Game) -> Result<()> {
        let Some(of) = self.id_of(&field.key) else { return Ok(()) };
        let (mut reader, written) = (Reader::new(&self.book), &self.book.program[of]);
        let value = match written.holds {
            _ if self.lists_parts(of) => return parts::note_typed(&self.book, id, of, text, game),
            _ if matches!(written.origin, Origin::Whole) => {
                let part = self.book.program[self.kind].part;
                match Option::<Id>::read(text, field, game)? {
                    Some(whole) => parts::join(id, whole, game),
                    None if part.is_some_and(|part| part.may_be_alone) => {
                        game.update_thing(id, |part| part.set_whole(None))
                    }
                    None => {
                        return Err(
                            error!("a part cannot be a part of none").hint("`remove` it instead")
                        );
                    }
                }
                return Ok(());
            }
            Type::Thing(_) => Option::<Id>::read(text, field, game)?
                .map_or(Value::None, |it| Value::Thing(reader.tracked(it))),
            _ => self.read(id, of, text, game)?,
        };
        game.update_thing(id, |thing| reader.put(thing, written, &value));
        Ok(())
    }

    fn settle(&self, id: Id, edit: &Edit, play: &mut Play) -> Result<()> {
        let program = &self.book.program;
        let is_own = program[self.kind].is_own || play.game.is_active(&self.book.name);
        let mut reader = Reader::new(&self.book);
        let thing = reader.of_kind(id, self.kind);
        let typed = Vec::from_iter(edit.fields.iter().filter_map(|key| self.id_of(key)).unique());
        let (lists, typed): (Vec<_>, Vec<_>) =
            typed.into_iter().partition(|it| self.lists_parts(*it));
        lists.iter().for_each(|&list| parts::take_typed(&mut reader, id, list, &mut play.game));
        self.follow_whole(id, edit, &mut play.game)?;
        self.keep_secret(id, edit, &typed, play);
        let mut machine = Machine::new(program, Playing::new(reader, play));
        // Another game's thing must not be made to throw dice for a book that is not being played.
        if edit.is_new && is_own {
            let side = program.field_of(self.kind, "side").filter(|_| edit.has("side"));
            machine.typed = typed.iter().copied().chain(side).map(|it| (thing, it)).collect();
            if program.has_secrets || program.has_a_making(self.kind) {
                rule::discreetly(&mut machine, |machine| machine.begin(thing, self.kind))?;
            }
            machine.fill(thing, self.kind)?;
        } else {
            lists.iter().try_for_each(|&list| machine.retype_parts(thing, list))?;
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
        for field in typed {
            let (value, [least, most]) = machine.openly(|it| {
                Ok::<_, Error>((it.field(thing, field)?, it.ends_of(thing, field)?))
            })?;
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
        let has_taken_steps = edit.is_new && is_own && program[self.kind].when_added.is_some();
        let mut others = if has_taken_steps { fates::of(&mut machine)? } else { Vec::new() };
        others.retain(|fate| !fate.is_of(thing));
        storing::store(&mut machine)?;
        rule::reveal(&mut machine.host);
        others.into_iter().try_for_each(|fate| fate.tell(&mut machine.host))?;
        storing::remove(&mut machine);
        rule::follow_up(&mut machine)?;
        starts::keep(&self.book, self.kind, id, &mut play.game);
        Ok(())
    }

    fn summary(&self, thing: &model::Thing, game: &Game) -> Result<Phrase> {
        let (mut machine, thing) = self.look(thing.id, game);
        if game.is_on_record {
            machine.host.audience = Audience::Public;
        }
        Ok(summary(
            &mut machine,
            thing,
            self.state.get_or_init(|| line_of(&self.book.program, self.kind)),
        ))
    }

    fn derived(&self, thing: &model::Thing, game: &Game) -> Result<Values> {
        let (mut machine, thing) = self.look(thing.id, game);
        let worked = self.own().filter(|id| !self.is_typed_as_it_is(*id));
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
        machine.has_left_play(thing, self.kind).ok()?.then_some("OUT")
    }

    fn measures(&self, thing: &model::Thing, game: &Game) -> Result<Vec<Measure>> {
        let (program, kind) = (&self.book.program, &self.book.program[self.kind]);
        if !kind.is_own || kind.part.is_some() {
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

    fn works_out(&self, key: &str) -> bool {
        let is_worked = |id: &FieldId| {
            let field = &self.book.program[*id];
            matches!(
                (&field.origin, &field.holds),
                (Origin::Worked(_), _) | (Origin::Start(_), Type::List(_))
            )
        };
        self.own().filter(is_worked).any(|id| self.key(id) == key)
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
