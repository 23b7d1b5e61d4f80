//! What one rule set says of one kind of thing.

use std::any::{Any, TypeId};
use std::cell::OnceCell;
use std::marker::PhantomData;

use crate::base::error::Result;
use crate::base::phrase::Phrase;
use crate::base::text::Text;
use crate::base::value::{Value, Values};
use crate::engine::{Game, Play};
use crate::model::{Field, Id, Kind, Part, Thing, Tracked};

/// What the referee has just typed into a thing.
pub struct Edit {
    pub is_new: bool,
    pub fields: Vec<Text>,
}

impl Edit {
    pub fn has(&self, field: &str) -> bool {
        self.fields.iter().any(|own| own == field)
    }
}

/// Something that is counted over a campaign, and drawn in its chronicle.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scale {
    /// Lower ones come first.
    pub rank: u8,
    pub title: Text,
    /// What it counts, if it adds up to a side's strength. Otherwise it is a percentage.
    pub noun: Option<Text>,
}

impl Scale {
    pub const MEN: Self = Self::count(0, "Men", "man");

    pub const fn count(rank: u8, title: &'static str, noun: &'static str) -> Self {
        Self { rank, title: Text::Borrowed(title), noun: Some(Text::Borrowed(noun)) }
    }

    pub const fn percent(rank: u8, title: &'static str) -> Self {
        Self { rank, title: Text::Borrowed(title), noun: None }
    }
}

pub type Measure = (Scale, u64);

/// What a value that is worked out holds.
#[derive(Debug, Clone, Copy)]
pub enum Derived {
    Whole,
    Flag,
    Text,
}

/// How one [`Part`] of a thing behaves. Implement it for `Tracked<ThePart>`.
pub trait Behaviour {
    /// The field that `lose` takes from, unless it is told another.
    const LOSES: Option<&'static str> = None;
    /// Fields that count what has been suffered, so that to lose is not to have fewer.
    const TALLIES: &'static [&'static str] = &[];

    /// Fields that record what a rule has done, which no sentence may claim instead.
    const VERDICTS: &'static [&'static str] = &[];

    /// The keys of what [`derived`](Self::derived) works out from other fields, for rulebooks.
    const DERIVED: &'static [(&'static str, Derived)] = &[];

    /// Whether every game has it, whichever sets are in play.
    const IS_UNIVERSAL: bool = false;

    /// Whether `show` lists such things unasked.
    const IS_LISTED: bool = true;
    /// A part with a lower one comes earlier in the summary.
    const SUMMARY_RANK: i8 = 0;

    /// Its state in a few words, for the roster.
    fn summary(&self, _game: &Game) -> Result<Phrase> {
        Ok(Phrase::default())
    }

    /// Gives a new thing its starting values, before any field is typed or any part is settled.
    fn start(&mut self, _game: &Game) -> Result<()> {
        Ok(())
    }

    /// Fills in defaults, checks the rules and draws consequences after `add` or `set`.
    fn settle(&mut self, _edit: &Edit, _play: &mut Play) -> Result<()> {
        Ok(())
    }

    /// Values that are worked out, not stored. They take the place of fields of the same name.
    fn derived(&self, _game: &Game) -> Result<Values> {
        Ok(Values::default())
    }

    /// The heading that it stands under in the roster, if not its kind.
    fn group(&self) -> Option<&str> {
        None
    }

    /// What has become of it, if it is out of the game: "DESTROYED".
    fn fate(&self, _game: &Game) -> Option<&'static str> {
        None
    }

    fn measures(&self, _game: &Game) -> Result<Vec<Measure>> {
        Ok(Vec::new())
    }

    /// Whether the part is worth showing while its set is not active. Unless this says, it is if
    /// any of its fields has been changed.
    fn is_in_use(&self, _game: &Game) -> Option<bool> {
        None
    }
}

/// The same for fields that are known only at run time, and for a part once its type is forgotten.
pub trait FieldSet: Any {
    fn kind(&self) -> Kind;
    fn fields(&self) -> &[Field];
    fn get(&self, thing: &Thing, field: &Field, game: &Game) -> Option<Value>;
    fn set(&self, id: Id, field: &Field, text: &str, game: &mut Game) -> Result<()>;
    fn settle(&self, id: Id, edit: &Edit, play: &mut Play) -> Result<()>;
    fn summary(&self, thing: &Thing, game: &Game) -> Result<Phrase>;
    fn derived(&self, thing: &Thing, game: &Game) -> Result<Values>;
    fn group(&self, _: &Thing) -> Option<String> {
        None
    }
    fn fate(&self, _: &Thing, _: &Game) -> Option<&'static str> {
        None
    }
    fn measures(&self, _: &Thing, _: &Game) -> Result<Vec<Measure>> {
        Ok(Vec::new())
    }
    fn is_in_use(&self, thing: &Thing, game: &Game) -> bool;
    fn loses(&self) -> Option<&str>;

    fn start(&self, _id: Id, _game: &mut Game) -> Result<()> {
        Ok(())
    }

    fn derived_fields(&self) -> &'static [(&'static str, Derived)] {
        &[]
    }

    /// Whether it stores a field under this key, even if that cannot be typed.
    fn keeps(&self, key: &str) -> bool {
        self.fields().iter().any(|field| field.key == key)
    }

    /// Whether a rulebook works out a field of this name, which then hides any other so called.
    fn works_out(&self, _key: &str) -> bool {
        false
    }

    fn is_a_tally(&self, _field: &Field) -> bool {
        false
    }

    fn is_a_verdict(&self, _field: &Field) -> bool {
        false
    }

    fn is_universal(&self) -> bool {
        false
    }

    fn is_listed(&self) -> bool {
        true
    }

    fn summary_rank(&self) -> i8 {
        0
    }

    /// The field that a bare word is for, if it could be for several.
    fn type_field(&self) -> Option<&Field> {
        None
    }

    /// Fails if its fields cannot be known, as those of a rulebook with a mistake cannot.
    fn check_usable(&self) -> Result<()> {
        Ok(())
    }

    /// The type of the part, if several sets may share it.
    fn shared_as(&self) -> Option<TypeId> {
        None
    }
}

impl dyn FieldSet {
    pub fn is_same(&self, other: &Self) -> bool {
        std::ptr::addr_eq(self, other)
            || self.shared_as().is_some_and(|part| other.shared_as() == Some(part))
    }
}

#[derive(Default)]
pub struct Typed<T> {
    fields: OnceCell<Vec<Field>>,
    part: PhantomData<T>,
}

impl<T: Part> FieldSet for Typed<T>
where
    Tracked<T>: Behaviour,
{
    fn kind(&self) -> Kind {
        T::KIND
    }

    fn fields(&self) -> &[Field] {
        self.fields.get_or_init(T::fields)
    }

    fn get(&self, thing: &Thing, field: &Field, game: &Game) -> Option<Value> {
        thing.part::<T>()?.get(field, game)
    }

    fn set(&self, id: Id, field: &Field, text: &str, game: &mut Game) -> Result<()> {
        let Some(mut part) = game.get::<T>(id) else { return Ok(()) };
        part.set(field, text, game)?;
        game.put(&part);
        Ok(())
    }

    fn start(&self, id: Id, game: &mut Game) -> Result<()> {
        let Some(before) = game.get::<T>(id) else { return Ok(()) };
        let mut part = before.clone();
        part.start(game)?;
        if part != before {
            game.put(&part);
        }
        Ok(())
    }

    fn settle(&self, id: Id, edit: &Edit, play: &mut Play) -> Result<()> {
        let Some(before) = play.game.get::<T>(id) else { return Ok(()) };
        let mut part = before.clone();
        part.settle(edit, play)?;
        // If it has not changed its copy, what it set off may have changed the thing itself.
        if part != before {
            play.game.put(&part);
        }
        Ok(())
    }

    fn summary(&self, thing: &Thing, game: &Game) -> Result<Phrase> {
        thing.part::<T>().map_or(Ok(Phrase::default()), |part| part.summary(game))
    }

    fn derived(&self, thing: &Thing, game: &Game) -> Result<Values> {
        thing.part::<T>().map_or(Ok(Values::default()), |part| part.derived(game))
    }

    fn group(&self, thing: &Thing) -> Option<String> {
        thing.part::<T>()?.group().map(Into::into)
    }

    fn fate(&self, thing: &Thing, game: &Game) -> Option<&'static str> {
        thing.part::<T>()?.fate(game)
    }

    fn measures(&self, thing: &Thing, game: &Game) -> Result<Vec<Measure>> {
        thing.part::<T>().map_or(Ok(Vec::new()), |part| part.measures(game))
    }

    fn is_in_use(&self, thing: &Thing, game: &Game) -> bool {
        // By its values, not by its bytes: a link to something hidden is no sign of use.
        let is_changed = |part: &T| {
            self.fields().iter().any(|field| part.get(field, game) != T::default().get(field, game))
        };
        thing
            .part::<T>()
            .is_some_and(|part| part.is_in_use(game).unwrap_or_else(|| is_changed(&part)))
    }

    fn loses(&self) -> Option<&str> {
        <Tracked<T>>::LOSES
    }

    fn derived_fields(&self) -> &'static [(&'static str, Derived)] {
        <Tracked<T>>::DERIVED
    }

    fn is_a_tally(&self, field: &Field) -> bool {
        <Tracked<T>>::TALLIES.contains(&&*field.key)
    }

    fn is_a_verdict(&self, field: &Field) -> bool {
        <Tracked<T>>::VERDICTS.contains(&&*field.key)
    }

    fn is_universal(&self) -> bool {
        <Tracked<T>>::IS_UNIVERSAL
    }

    fn is_listed(&self) -> bool {
        <Tracked<T>>::IS_LISTED
    }

    fn summary_rank(&self) -> i8 {
        <Tracked<T>>::SUMMARY_RANK
    }

    fn shared_as(&self) -> Option<TypeId> {
        Some(TypeId::of::<T>())
    }
}
