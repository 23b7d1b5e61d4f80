//! A book's things on the map, and the days that its steps let pass.

use std::rc::Rc;

use super::Book;
use super::campaign::Looking;
use super::records::{Clocks, update_clock};
use crate::engine::Stops;
use crate::engine::geography::Forces;
use crate::engine::prelude::*;
use crate::model::geography::{self, Location};
use crate::model::{self, Calendar, Kind};
use crate::rulebook::program::{Expr, FieldId, KindId, March, Number, Thing, Type, Value};

pub struct BookForces {
    book: Rc<Book>,
    kinds: Vec<Kind>,
}

impl BookForces {
    /// Nothing, if no kind of the book marches.
    pub fn of(book: &Rc<Book>) -> Option<Self> {
        let marching = book.program.kinds.iter().zip(&book.kinds).filter(|it| it.0.march.is_some());
        let kinds = Vec::from_iter(marching.map(|(_, kind)| kind.clone()));
        (!kinds.is_empty()).then(|| Self { book: book.clone(), kinds })
    }

    /// Less than nothing is nothing.
    fn miles(&self, formula: &Expr, force: Option<Id>, game: &Game) -> Result<Decimal> {
        let mut machine = Looking::knowing_all(&self.book, game);
        let thing = force.map_or(Thing::GAME, |id| machine.host.reader.tracked(id));
        match machine.about(thing, formula)? {
            Value::Number(miles) => format!("{:.6}", miles.max(Number::ZERO).to_f64()).parse(),
            _ => Ok(Decimal::ZERO),
        }
    }
}

impl Forces for BookForces {
    fn kinds(&self) -> &[Kind] {
        &self.kinds
    }

    fn pace(&self, force: &model::Thing, game: &Game) -> Result<Decimal> {
        let march =
            self.book.kind_of(force).and_then(|kind| self.book.program[kind].march.as_ref());
        march.map_or(Ok(Decimal::ZERO), |march| self.miles(&march.pace, Some(force.id), game))
    }

    /// Its field `men`, if it has one that is not hidden.
    fn strength(&self, force: &model::Thing, game: &Game) -> Result<u32> {
        let program = &self.book.program;
        let is_a_count =
            |men: &FieldId| program[*men].holds == Type::Whole && program[*men].secrecy.is_none();
        let men = self.book.kind_of(force).and_then(|kind| program.field_of(kind, "men"));
        let Some(men) = men.filter(is_a_count) else { return Ok(0) };
        let mut machine = Looking::knowing_all(&self.book, game);
        let force = machine.host.reader.tracked(force.id);
        Ok(machine.field(force, men)?.index().try_into().unwrap_or(u32::MAX))
    }

    fn scouting_miles(&self, game: &Game) -> Result<Decimal> {
        self.book
            .program
            .sighting
            .as_ref()
            .map_or(Ok(Decimal::ZERO), |it| self.miles(it, None, game))
    }

    fn is_lost(&self, force: &model::Thing, game: &Game) -> bool {
        game.is_out(force.id)
    }
}

impl Book {
    pub(super) fn kind_of(&self, thing: &model::Thing) -> Option<KindId> {
        self.kinds.iter().position(|kind| *kind == thing.kind).map(KindId)
    }
}

/// The town in a force's `place` or `bound`; or nothing, if the field is another.
pub fn town(
    march: &March,
    field: FieldId,
    force: &model::Thing,
    game: &Game,
) -> Option<Option<Id>> {
    let station = || game.station(force.id);
    if field == march.bound {
        return Some(station().marching().and_then(geography::March::bound));
    }
    (field == march.place).then(|| match station().place {
        Some(Location::Town(town)) => Some(town),
        _ => None,
    })
}

pub fn distance(ends: [Option<Id>; 2], game: &Game) -> Value {
    let [from, to] = ends.map(|end| game.position(end?));
    let miles = from.zip(to).and_then(|(from, to)| game.network().miles_between(from, to));
    miles.and_then(|miles| Number::read(&miles.to_string())).map_or(Value::None, Value::from)
}

/// Moves the date on, from where it was to be if it has stopped short.
pub fn pass_time(book: &Book, months: usize, days: usize, play: &mut Play) -> Result<()> {
    let from = days_left(book, &play.game).unwrap_or_else(|| play.game.single());
    let to = from.plus_months(months as u32)?;
    go_on_to(book, if days > 0 { to.plus_days(days as u64)? } else { to }, play)
}

/// The calendar that the book's last `advance` has yet to reach.
pub fn days_left(book: &Book, game: &Game) -> Option<Calendar> {
    let (stopped, until) = game.single::<Clocks>().0.get(&book.name)?.days_left?;
    let is_on_the_way = game.date().is_some_and(|today| (stopped..until).contains(&today));
    is_on_the_way.then(|| game.single::<Calendar>().turned_to(until))
}

pub fn go_on_to(book: &Book, to: Calendar, play: &mut Play) -> Result<()> {
    let stopped = play.pass_time(to, Stops::ForDecisions)?;
    play.game.put_single(stopped.unwrap_or(to));
    let (today, until) = (play.game.today()?, to.today()?);
    say!(play, "It is {}.", today.spoken());
    if stopped.is_some() {
        alert!(play, "The days have stopped short of {}, and `next` goes on.", until.spoken());
    }
    let days_left = stopped.map(|_| (today, until));
    if play.game.single::<Clocks>().0.get(&book.name).and_then(|it| it.days_left) != days_left {
        update_clock(book, &mut play.game, |clock| clock.days_left = days_left);
    }
    Ok(())
}
