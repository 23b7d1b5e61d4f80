//! The campaign, as a book's rules read it.

use std::rc::Rc;

use indexmap::IndexSet;
use itertools::{Either, Itertools};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::records::{Clocks, deck_key, discards_key, pile, the_game, things_drawn};
use super::values::unwrapped;
use super::{Book, map, rulings, starts};
use crate::base::error::{Result, error};
use crate::base::phrase::Phrase;
use crate::base::text::capital;
use crate::dice::notation::Roll;
use crate::engine::Game;
use crate::model::{self, Audience, Id, Readers};
use crate::rulebook::program::{Expr, Faces, FieldId, KindId, Origin, Thing, Type, Value, Word};
use crate::rulebook::run::{
    Campaign, Host, Machine, NewThing, Policy, Spot, TotalOf, Veil, Wanted,
};

/// Showing a thing must stay quick, however many things there are.
const LOOKING_WORK: u64 = 200_000;

/// Gives the campaign's things the numbers by which a rule knows them.
#[derive(Clone)]
pub struct Reader<'a> {
    pub book: &'a Book,
    things: IndexSet<Known, FxBuildHasher>,
    /// What no record holds: all about a type that stands in, and parts that have just been typed.
    pub supposed: FxHashMap<Spot, Value>,
    pub policy: Policy,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Known {
    Tracked(Id),
    /// A type that stands for a fresh one, numbered so that two are not the same.
    Fresh(usize, Word),
    /// A step has added it, but the campaign is not to have it.
    Made(NewThing),
}

impl<'a> Reader<'a> {
    pub fn new(book: &'a Book) -> Self {
        Self {
            book,
            things: IndexSet::default(),
            supposed: FxHashMap::default(),
            policy: Policy::default(),
        }
    }

    pub fn tracked(&mut self, id: Id) -> Thing {
        Thing(self.things.insert_full(Known::Tracked(id)).0)
    }

    /// The same for a thing of a kind, of which `game` has a number of its own.
    pub fn of_kind(&mut self, id: Id, kind: KindId) -> Thing {
        if kind == KindId::GAME { Thing::GAME } else { self.tracked(id) }
    }

    pub fn fresh(&mut self, word: Word) -> Thing {
        Thing(self.things.insert_full(Known::Fresh(self.things.len(), word)).0)
    }

    pub fn made(&mut self, new: &NewThing) -> Thing {
        Thing(self.things.insert_full(Known::Made(new.clone())).0)
    }

    /// Takes up the things that a copy of it has come to know.
    pub fn adopt(&mut self, copy: Reader) {
        self.things = copy.things;
    }

    pub fn readers(&self, veil: Veil) -> Readers {
        match veil {
            Veil::Open => Readers::EVERYONE,
            Veil::Side(side) => Readers::only(self.id(side)),
            Veil::Referee => Readers::REFEREE,
        }
    }

    /// What is not in the campaign is nobody's secret.
    pub fn is_known_to(&self, audience: Audience, thing: Thing, veil: Veil) -> bool {
        self.readers(veil).include(audience) || thing != Thing::GAME && self.id(thing).is_none()
    }

    pub fn is_public(&self, thing: Thing, game: &Game) -> bool {
        self.id(thing).is_none_or(|id| game.readers(id).is_everyone())
    }

    pub fn id(&self, thing: Thing) -> Option<Id> {
        if let Known::Tracked(id) = self.things.get_index(thing.0)? { Some(*id) } else { None }
    }

    pub fn record<'g>(&self, thing: Thing, game: &'g Game) -> Option<&'g model::Thing> {
        game.thing(if thing == Thing::GAME { the_game(game) } else { self.id(thing) })
    }

    pub fn phrase(&self, thing: Thing, game: &Game) -> Phrase {
        match (self.things.get_index(thing.0), self.record(thing, game)) {
            (Some(Known::Fresh(_, word)), _) => capital(word.text()).into(),
            (Some(Known::Made(new)), _) => new.name.as_str().into(),
            (_, Some(record)) => Phrase::of(record),
            (Some(Known::Tracked(id)), None) => Phrase::thing(*id, "something unseen"),
            (None, None) => "game".into(),
        }
    }

    pub fn name(&self, thing: Thing, game: &Game) -> String {
        self.phrase(thing, game).to_string()
    }

    pub fn things(&mut self, kind: KindId, game: &Game) -> Vec<Thing> {
        if kind == KindId::GAME {
            return vec![Thing::GAME];
        }
        game.of_kind(&self.book.kinds[kind.0]).map(|thing| self.tracked(thing.id)).collect()
    }

    pub fn read(&mut self, spot: Spot, game: &Game) -> Result<Option<Value>> {
        let (book, program) = (self.book, &self.book.program);
        let clock = || game.single::<Clocks>().0.remove(&book.name).unwrap_or_default();
        Ok(match spot {
            _ if let Some(value) = self.supposed.get(&spot) => Some(value.clone()),
            Spot::Parts(whole, list) => Some(self.parts(whole, list, game)),
            Spot::Drawn(deck) => {
                let drawn = things_drawn(book, &program[deck], game).into_iter();
                let mut drawn = Vec::from_iter(drawn.map(|id| Value::Thing(self.tracked(id))));
                drawn.sort_by_key(Value::thing);
                Some(Value::List(drawn.into()))
            }
            Spot::Distance(from, to) => Some(map::distance([from, to].map(|it| self.id(it)), game)),
            Spot::Added | Spot::Removed(_) | Spot::TimeToPass { .. } | Spot::NextPhase => None,
            Spot::Debts | Spot::EarlierDebts | Spot::Afterwards | Spot::Noticed(..) => None,
            Spot::Field(thing, field) => self.field(thing, field, game),
            Spot::Start(thing, field) => {
                self.record(thing, game).and_then(|record| starts::read(book, record, field))
            }
            Spot::Deck(deck) | Spot::Discards(deck) => {
                let key = if spot == Spot::Deck(deck) { deck_key } else { discards_key };
                let counts = pile(&key(book, &program[deck]), &program[deck], game);
                Some(counts.into_iter().map(Into::into).collect())
            }
            Spot::Ruling(ruling) => Some(rulings::in_force(book, ruling, game)?),
            Spot::Turn => Some(clock().turn.max(1).into()),
            Spot::EarlierTurns => Some(clock().earlier_turns.into()),
            Spot::Phase => {
                let now = Word::new(&clock().phase);
                Some(program.phases.iter().position(|phase| phase.word == now).unwrap_or(0).into())
            }
            Spot::Playing | Spot::First => {
                let side =
                    game.thing(if spot == Spot::First { clock().first } else { clock().playing });
                Some(side.map_or(Value::None, |it| Value::Thing(self.tracked(it.id))))
            }
            Spot::Played => Some(clock().played.map_or(Value::None, |sides| {
                sides.into_iter().map(|side| Value::Thing(self.tracked(side))).collect()
            })),
            Spot::Acted => {
                Some(clock().acted.into_iter().map(|id| self.link(Some(id), game)).collect())
            }
            Spot::Fallen => {
                let fallen = clock().fallen.into_iter().map(|id| self.tracked(id));
                Some(fallen.sorted().map(Value::Thing).collect())
            }
            Spot::Month => Some(i64::from(game.today()?.month().number()).into()),
            Spot::Season => Some(Word::new(&game.today()?.season().to_string()).into()),
        })
    }

    fn parts(&mut self, whole: Thing, list: FieldId, game: &Game) -> Value {
        let book = self.book;
        let Origin::Parts { kind, .. } = book.program[list].origin else { return Value::None };
        let parts = self.id(whole).into_iter().flat_map(|whole| game.parts_of(whole));
        let parts = parts.filter(|part| part.kind == book.kinds[kind.0]);
        parts.map(|part| Value::Thing(self.tracked(part.id))).collect()
    }

    fn field(&mut self, thing: Thing, id: FieldId, game: &Game) -> Option<Value> {
        let (book, field) = (self.book, &self.book.program[id]);
        if let Some(Known::Fresh(_, word)) = self.things.get_index(thing.0) {
            let is_type = book.program[field.kind].types.is_some_and(|(_, it)| it == id);
            let Type::Word(types) = &field.holds else { return None };
            return types.get(word).filter(|_| is_type).cloned().map(Value::from);
        }
        let record = self.record(thing, game)?;
        let town =
            book.program[field.kind].march.as_ref().and_then(|it| map::town(it, id, record, game));
        match &field.origin {
            _ if let Some(town) = town => Some(self.link(town, game)),
            Origin::Whole => Some(self.link(record.owner(), game)),
            Origin::Parts { .. } => None,
            Origin::Borrowed { .. } => {
                Some(self.borrowed(record, field, game).unwrap_or(Value::None))
            }
            origin => {
                let start =
                    if let Origin::Start(start) = origin { start.as_constant() } else { None };
                let stored = unwrapped(record.own.get(&book.key(field))?);
                let value =
                    self.of_stored(stored, &field.holds, start.map_or(&[], Value::items), game);
                value.filter(|it| field.throws() || !matches!(it, Value::Roll(_)))
            }
        }
    }

    fn link(&mut self, id: Option<Id>, game: &Game) -> Value {
        game.thing(id).map_or(Value::None, |thing| Value::Thing(self.tracked(thing.id)))
    }
}

/// The totals that any machine has worked out from one draft.
type Totals = FxHashMap<TotalKey, Value>;
type TotalKey = (*const Expr, Vec<Either<Id, Value>>);

/// For reading fields and the clock, which needs no dice and tells nothing.
pub struct Looking<'a> {
    pub reader: Reader<'a>,
    pub game: &'a Game<'a>,
    /// Whose hidden values can be read.
    pub audience: Audience,
}

impl<'a> Looking<'a> {
    pub fn new(reader: Reader<'a>, game: &'a Game<'a>) -> Self {
        let audience = if game.knows_hidden_values { Audience::Referee } else { game.audience() };
        Self { reader, game, audience }
    }

    /// Each machine numbers things in its own way, so their ids are used.
    fn shared_key(&self, (formula, given): &TotalOf) -> Option<TotalKey> {
        let shared = |value: &Value| match value {
            Value::Thing(thing) => self.reader.id(*thing).map(Either::Left),
            Value::List(_) => None,
            plain => Some(Either::Right(plain.clone())),
        };
        let given = given.iter().map(shared).collect::<Option<_>>()?;
        self.reader.supposed.is_empty().then_some((*formula, given))
    }

    /// The same as the next, for what the rules themselves must know.
    pub fn knowing_all(book: &'a Book, game: &'a Game<'a>) -> Machine<'a, Self> {
        let mut machine = Self::machine(book, game);
        machine.host.audience = Audience::Referee;
        machine
    }

    pub fn machine(book: &'a Book, game: &'a Game<'a>) -> Machine<'a, Self> {
        let mut machine = Machine::new(&book.program, Self::new(Reader::new(book), game));
        machine.most_work = LOOKING_WORK;
        machine
    }
}

impl Campaign for Looking<'_> {
    fn read(&mut self, spot: Spot) -> Result<Option<Value>> {
        self.reader.read(spot, self.game)
    }

    fn things(&mut self, kind: KindId) -> Result<Vec<Thing>> {
        Ok(self.reader.things(kind, self.game))
    }

    fn name(&mut self, thing: Thing) -> String {
        self.reader.name(thing, self.game)
    }

    fn add(&mut self, new: &NewThing) -> Result<Thing> {
        Ok(self.reader.made(new))
    }

    fn knows(&mut self, thing: Thing, veil: Veil) -> bool {
        self.reader.is_known_to(self.audience, thing, veil)
    }

    fn is_public(&mut self, thing: Thing) -> bool {
        self.reader.is_public(thing, self.game)
    }

    fn policy(&mut self) -> Option<&mut Policy> {
        Some(&mut self.reader.policy)
    }
}

fn no_dice<T>() -> Result<T> {
    Err(error!("that cannot be worked out without dice"))
}

impl Host for Looking<'_> {
    fn campaign(&mut self) -> &mut dyn Campaign {
        self
    }

    fn only_looks(&self) -> bool {
        true
    }

    fn recall(&self, of: &TotalOf) -> Option<Value> {
        let key = self.shared_key(of)?;
        self.game.with_memo(|totals: &mut Totals| totals.get(&key).cloned())
    }

    fn remember(&self, of: &TotalOf, total: &Value) {
        if let Some(key) = self.shared_key(of) {
            self.game.with_memo(|totals: &mut Totals| totals.insert(key, total.clone()));
        }
    }

    fn roll(&mut self, _: &str, _: &Rc<Roll>) -> Result<i64> {
        no_dice()
    }

    fn total(&mut self, _: &Wanted) -> Result<i64> {
        no_dice()
    }

    fn throw(&mut self, _: &Wanted) -> Result<Faces> {
        no_dice()
    }

    fn successes(&mut self, _: u32, _: f64) -> Result<u32> {
        no_dice()
    }

    fn pick(&mut self, _: &str, _: &[(Value, u32)]) -> Result<usize> {
        no_dice()
    }
}
