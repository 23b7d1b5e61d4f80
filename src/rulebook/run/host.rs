//! All that a rule can reach: the campaign, dice, and someone to tell.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{LookedUp, Spot, TotalOf, Touch, Veil};
use crate::base::error::{Error, Result};
use crate::dice::notation::Roll;
use crate::dice::{Aim, Series};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{
    DeckId, Dice, Duty, FaceSet, Faces, FieldId, KindId, Number, Period,
};
use crate::rulebook::program::{RoutineId, RulingId, Thing, Type, Value};

/// What the odds do where a rule leaves something to the players.
#[derive(Clone, Default)]
pub struct Policy {
    /// A player who is asked says no.
    pub declines: bool,
    /// If they go on to pay what is owed: the rules that they have paid.
    pub followed: Option<IndexSet<RoutineId, FxBuildHasher>>,
}

/// The campaign as it stood when the command began.
pub trait Campaign {
    /// Nothing, if it has never been given a value.
    fn read(&mut self, spot: Spot) -> Result<Option<Value>>;

    /// In the order added.
    fn things(&mut self, kind: KindId) -> Result<Vec<Thing>>;

    fn name(&mut self, thing: Thing) -> String;

    /// A thing with nothing yet in it. The same addition gives the same thing, however it is reached.
    fn add(&mut self, new: &NewThing) -> Result<Thing>;

    /// Whether a hidden value of a thing may be read.
    fn knows(&mut self, _thing: Thing, _veil: Veil) -> bool {
        true
    }

    /// Whether every player knows of it.
    fn is_public(&mut self, _thing: Thing) -> bool {
        true
    }

    /// How the odds are to play, if it can be told that.
    fn policy(&mut self) -> Option<&mut Policy> {
        None
    }

    /// Whether it is kept from whoever gave the command.
    fn is_hidden(&mut self, _thing: Thing) -> bool {
        false
    }

    /// Whether a hidden thing may be looked at even so. If not, only a phase's `each` reaches it.
    fn peeks(&mut self) -> bool {
        false
    }
}

pub trait Host {
    fn campaign(&mut self) -> &mut dyn Campaign;

    /// Whether the dice that it gives are those of one real game, and so can stand for good.
    fn is_real(&self) -> bool {
        false
    }

    /// Whether it throws no dice and is told nothing, so that a formula may be remembered.
    fn only_looks(&self) -> bool {
        false
    }

    /// For one that only looks.
    fn recall(&self, _: &TotalOf) -> Option<Value> {
        None
    }

    fn remember(&self, _: &TotalOf, _total: &Value) {}

    /// Notation in a chart's cell.
    fn roll(&mut self, label: &str, roll: &Rc<Roll>) -> Result<i64>;

    /// Dice of which only the total matters; or the face of one die of words.
    fn total(&mut self, wanted: &Wanted) -> Result<i64>;

    fn throw(&mut self, wanted: &Wanted) -> Result<Faces>;

    /// How many of some real dice, which the referee has counted and not shown, meet a need.
    fn counted(&mut self, _name: &str, faces: &mut Faces, need: FaceSet) -> Result<u32> {
        faces.count(need, &mut |dice, chance| self.successes(dice, chance))
    }

    /// Whether the referee would have to be asked for a further count of some dice.
    fn would_ask_for(&mut self, _count: &str) -> bool {
        false
    }

    /// Which of several options a player takes, for a host that listens.
    fn choose(
        &mut self,
        _side: Option<Thing>,
        _text: &str,
        _: &[Value],
        _: &Type,
    ) -> Result<usize> {
        Ok(0)
    }

    /// Whether a throw would have to be asked for, which is needless if no face can pass.
    fn has_no_dice_for(&mut self, _label: &str, _count: &str) -> Result<bool> {
        Ok(false)
    }

    /// How many of so many unseen dice succeed, when each has this chance.
    fn successes(&mut self, dice: u32, chance: f64) -> Result<u32>;

    /// One of some values, each of which is in the bag so many times.
    fn pick(&mut self, label: &str, bag: &[(Value, u32)]) -> Result<usize>;

    /// Fails, unless the referee has overruled it.
    fn refuse(&mut self, refusal: Error) -> Result<()> {
        Err(refusal)
    }

    fn touch(&mut self, _touch: Touch) {}

    /// Whether events are worth putting together.
    fn listens(&self) -> bool {
        false
    }

    fn tell(&mut self, _event: Event) -> Result<()> {
        Ok(())
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct NewThing {
    pub kind: KindId,
    pub name: String,
    pub whole: Option<Thing>,
    /// How many the command has added before it.
    pub serial: usize,
}

/// Dice that a rule is about to throw.
pub struct Wanted<'a> {
    pub label: &'a str,
    pub dice: &'a Rc<Dice>,
    pub count: u32,
    /// The names of the counts that may stand for their faces.
    pub counts: &'a [String],
    /// The faces that count, if that is known already.
    pub need: Option<FaceSet>,
}

pub enum Event<'a> {
    /// With whether the rule that was typed says it, and not one that it runs.
    Said(Vec<Said<'a>>, bool),
    /// A step has come to a value, perhaps for a field of a thing.
    Worked(Place, &'a Value, &'a Type, Option<Thing>),
    LookedUp(LookedUp<'a>),
    RestedOn(RulingId),
    Shuffled(DeckId),
    CutShort(CutShort),
    /// What is known of the throw that comes next; or nothing, once it is over.
    Aiming(Option<Aim>),
    /// The throw that comes next is one of several alike; or it is over.
    Repeating(Option<Series>),
    /// What is worked out next is only looked ahead to, and is not to be told; or that is over.
    Hushed(bool),
    /// Who may know of what follows.
    Veiled(Veil),
    Letter {
        side: Thing,
        text: String,
        delay: Option<Delay>,
    },
    /// What follows is done to this hidden thing, or with none is in the open again.
    Concerning(Option<Thing>),
    /// It is told even to a host that does not listen.
    Owed {
        rule: RoutineId,
        inputs: Vec<Value>,
        delay: Option<Delay>,
        duty: Duty,
    },
    Cancelled {
        rule: RoutineId,
        inputs: Vec<Value>,
    },
    /// A field that is a dash has been added to, or taken from.
    StillNone(Thing, FieldId),
    Revealed(Thing),
    /// With no side, it is a draw.
    Victory(Option<Thing>),
}

#[derive(Clone, Copy)]
pub struct Delay {
    pub length: usize,
    pub period: Period,
    /// The turn that it is counted from; or for a phase, the first turn whose phase will do.
    pub turn: usize,
    /// The side whose phase it must be.
    pub side: Option<Thing>,
}

impl Delay {
    pub fn until(phase: usize) -> Self {
        Self { length: 0, period: Period::Phase(phase), turn: 0, side: None }
    }
}

/// A change to a field has stopped at one of its bounds.
pub struct CutShort {
    pub thing: Thing,
    pub field: FieldId,
    pub end: Number,
    /// How much further it would have gone, up or down.
    pub excess: Number,
}

pub enum Said<'a> {
    Words(&'a str),
    Value(Value, &'a Type),
}
