//! Where a rule has got to: its names, and what it has changed.

use crate::rulebook::program::{Call, DeckId, FieldId, RulingId, Thing, Value};

/// Somewhere in the campaign that holds a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Spot {
    Field(Thing, FieldId),
    /// The type that a thing began as, and the number that this gave it in one field.
    Start(Thing, FieldId),
    /// How many of each card have been drawn.
    Deck(DeckId),
    /// How many of those have since been discarded.
    Discards(DeckId),
    /// The things whose cards have been drawn.
    Drawn(DeckId),
    /// A thing's parts, by the field that lists them.
    Parts(Thing, FieldId),
    /// The things that this command has added.
    Added,
    /// Whether this command has removed a thing.
    Removed(Thing),
    /// For the odds: the debts that have come of the rule that is being followed.
    Debts,
    /// For the odds: earlier ones, which are still to be followed.
    EarlierDebts,
    /// For the odds: the rules that are to be done `afterwards`, in the same form.
    Afterwards,
    /// For the odds: what one of a thing's `owe … when` came to when it was last looked at.
    Noticed(Thing, usize),
    /// The miles by road between two things.
    Distance(Thing, Thing),
    /// The days, or the months, that this command has asked to pass.
    TimeToPass {
        is_months: bool,
    },
    Ruling(RulingId),
    /// Counted through all the games of a campaign, so that what is put off keeps its time.
    Turn,
    /// How many of those belong to earlier games.
    EarlierTurns,
    /// By its place among the phases.
    Phase,
    /// The phase that this command has asked to go to next.
    NextPhase,
    /// Outside a `by side` phase, the side that is to begin the next.
    Playing,
    /// The side that a rule has chosen to begin each of the sides' phases that come next in a row.
    First,
    /// The sides that have had their turn, if a rule has changed the order; otherwise none.
    Played,
    /// The things that have had their go in this phase. The last has it now.
    Acted,
    /// In a simultaneous phase, the things that were out before it began.
    Fallen,
    /// From 1 to 12.
    Month,
    Season,
}

/// What a step has read or changed. The odds remember how it came out for those values alone, so
/// every look at a position's changes must be told to the host as one of these.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Touch {
    Spot(Spot),
    /// Which things have come and gone.
    Roster,
    Everything,
}

#[derive(Debug, Default)]
pub struct Position {
    /// Those of each rule that is running, the innermost last.
    pub slots: Vec<Value>,
    /// In order of their spots.
    pub changes: Vec<(Spot, Value)>,
}

impl Position {
    pub fn begin(&mut self, inputs: &[Value], slots: usize) {
        self.slots.clear();
        self.slots.extend_from_slice(inputs);
        self.slots.resize(slots, Value::Unset);
    }

    /// Takes a called rule's results, and forgets the rest of it.
    pub fn come_back(&mut self, call: &Call, frame: usize, slots: usize) {
        for &(theirs, ours) in &call.results {
            self.slots[frame + ours] = self.slots[frame + slots + theirs].clone();
        }
        self.slots.truncate(frame + slots);
    }

    pub fn changed(&self, spot: Spot) -> Option<&Value> {
        self.find(spot).ok().map(|at| &self.changes[at].1)
    }

    /// With no value, it is as it was.
    pub fn change(&mut self, spot: Spot, value: Option<Value>) {
        match (self.find(spot), value) {
            (Ok(at), Some(value)) => self.changes[at].1 = value,
            (Ok(at), None) => drop(self.changes.remove(at)),
            (Err(at), Some(value)) => self.changes.insert(at, (spot, value)),
            (Err(_), None) => {}
        }
    }

    fn find(&self, spot: Spot) -> Result<usize, usize> {
        self.changes.binary_search_by_key(&spot, |(spot, _)| *spot)
    }
}
