//! A book that has passed its check: what it declares, and its rules ready to run.

mod code;
mod dice;
mod formula;
pub mod keywords;
mod parts;
mod trigger;
mod types;
mod value;
mod word;

use std::ops::{Index, IndexMut};

use indexmap::IndexSet;

pub use crate::base::fraction::{Number, Rounding, is_fraction};
pub use code::*;
pub use dice::{Dice, FaceSet, Faces, Member, Shape, Uncounted};
pub use formula::*;
pub use parts::Part;
pub use trigger::{Onset, Trigger};
pub use types::{Handful, Type, Words};
pub use value::{Thing, Value};
pub use word::{Word, name_of};

use super::mistake::{Mistake, Place};
use super::read::{Chart, Page};
use crate::base::error::Error;

#[derive(Debug, Default)]
pub struct Program {
    /// What errors call the book.
    pub file: String,
    pub text: String,
    pub page: Page,
    pub kinds: Vec<Kind>,
    pub fields: Vec<Field>,
    /// The rules in the order written, the phases, the one that `next` runs, and then any others.
    pub routines: Vec<Routine>,
    pub rule_count: usize,
    /// Some field is hidden.
    pub has_secrets: bool,
    /// How many miles off the things on the map are sighted.
    pub sighting: Option<Expr>,
    pub phases: Vec<Phase>,
    pub rulings: Vec<Ruling>,
    pub decks: Vec<Deck>,
    /// The charts that some rule or kind reads.
    pub charts_read: Vec<ChartId>,
    /// The tests in which a throw must not be above a number of a chart. It fails against a dash.
    pub tests_under: Vec<Place>,
    /// A number for each side. The lowest plays first.
    pub order_of_play: Option<Expr>,
    /// Some phase is simultaneous.
    pub spares: bool,
    /// The fields that keep what another had at the start of a phase.
    pub snapshots: Vec<Snapshot>,
    /// The kind whose things have a go each, in some phase.
    pub acting_kind: Option<KindId>,
    /// A side wins when one of these becomes true of it.
    pub victories: Vec<Expr>,
    /// What can be run, but is surely not what was meant.
    pub warnings: Vec<Mistake>,
}

macro_rules! ids {
    ($($id:ident of $item:ty: $($list:ident).+;)*) => {$(
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub usize);

        impl Index<$id> for Program {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$($list).+[id.0]
            }
        }

        impl IndexMut<$id> for Program {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$($list).+[id.0]
            }
        }
    )*};
}

ids! {
    KindId of Kind: kinds;
    FieldId of Field: fields;
    RoutineId of Routine: routines;
    RulingId of Ruling: rulings;
    DeckId of Deck: decks;
    ChartId of Chart: page.charts;
}

impl KindId {
    pub const SIDE: Self = Self(0);
    pub const GAME: Self = Self(1);
}

#[derive(Debug, Default)]
pub struct Kind {
    pub name: String,
    /// It is the book's own, and not one that it borrows or extends.
    pub is_own: bool,
    /// Its things are only for the book's own working, so what becomes of them is not told.
    pub is_internal: bool,
    pub fields: Vec<FieldId>,
    /// Its chart, and the field that says which row a thing is.
    pub types: Option<(ChartId, FieldId)>,
    pub out: Option<FieldId>,
    /// Some formula goes through `all` of them.
    pub is_listed_when_out: bool,
    /// `owe RULE when FORMULA`.
    pub debts: Vec<Trigger>,
    pub part: Option<Part>,
    /// The steps that a new one takes, after its parts have taken theirs.
    pub when_added: Option<RoutineId>,
    /// Some step removes them.
    pub is_removed: bool,
    /// The fields of its line, if the book lists them; each with what it is a share of.
    pub shown: Vec<(FieldId, Option<Expr>)>,
    pub march: Option<March>,
}

/// What puts a kind on the map.
#[derive(Debug)]
pub struct March {
    /// Miles a day.
    pub pace: Expr,
    /// Its field for the town where it is, or the last that it reached.
    pub place: FieldId,
    /// Its field for the town that it is marching to.
    pub bound: FieldId,
}

/// Who may know of a hidden value, beside the referee.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Secrecy {
    Side,
    Referee,
}

#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub kind: KindId,
    pub holds: Type,
    pub origin: Origin,
    pub bounds: Bounds,
    pub secrecy: Option<Secrecy>,
    /// It is hidden only for as long as this holds.
    pub hidden_while: Option<Expr>,
    /// It is hidden, but something public is worked out from it.
    pub shows_through: bool,
    /// It lists things of its own kind, each of which lists it too.
    pub is_mutual: bool,
    /// No answer tells of its changes.
    pub is_internal: bool,
    pub place: Place,
}

/// Where a field's value comes from, until it is given one.
#[derive(Debug)]
pub enum Origin {
    /// Worked out once, when the thing is added.
    Start(Expr),
    /// The cell in the row of the thing's type.
    Column { column: usize, reading: Reading, has_dice: bool },
    /// Worked out whenever it is read.
    Worked(Expr),
    /// The thing's parts of one kind, out or not; and the list of those that a new one brings.
    Parts { kind: KindId, brings: Option<Expr> },
    /// The thing that it is a part of.
    Whole,
    /// It is not the book's.
    Borrowed {
        can_be_set: bool,
        /// Its own set works it out from other fields.
        is_derived: bool,
    },
}

#[derive(Debug, Clone, Default)]
pub enum Bounds {
    #[default]
    Open,
    NotNegative,
    /// Either may be the lower.
    Between(Box<[Expr; 2]>),
}

/// A rule, or the steps of a phase.
#[derive(Debug, Clone, Default)]
pub struct Routine {
    pub name: String,
    /// Only other rules run it.
    pub is_internal: bool,
    /// Each is in the slot of its own number.
    pub inputs: Vec<Input>,
    pub gives: Vec<Gift>,
    /// The slot that says whether its `goal` is reached.
    pub goal: Option<Slot>,
    pub code: Vec<Instruction>,
    pub slots: usize,
    /// What is typed for it is a secret, and so its entry is.
    pub secrecy: Option<Secrecy>,
    /// The names of cards and dice that are drawn or thrown to go into something hidden.
    pub hidden_cards: Vec<Slot>,
    /// The inputs that go into something hidden.
    pub hidden_inputs: Vec<Slot>,
    /// The same rule, followed by whatever it leaves owed that needs no choice.
    pub settled: Option<RoutineId>,
    pub place: Place,
}

#[derive(Debug, Clone)]
pub struct Input {
    pub name: String,
    pub holds: Type,
    /// It has no default.
    pub is_needed: bool,
    /// Its default, if that is always the same.
    pub start: Option<Value>,
    pub modifiers: Option<Modifiers>,
    /// It is `some of` a list.
    pub is_selection: bool,
    /// The input that it is a part of, if the book says.
    pub whole: Option<Slot>,
    pub takes_those_out: bool,
    /// It is `row of` a chart.
    pub is_row: bool,
    /// The words for what it is measured in, with commas between.
    pub unit: Option<&'static str>,
}

/// `any of CHART`.
#[derive(Debug, Clone)]
pub struct Modifiers {
    pub chart: ChartId,
    /// What each row is worth.
    pub values: Vec<Number>,
    pub multiply: bool,
    /// The input that they are typed after.
    pub after: Option<Slot>,
}

/// A name after `give`.
#[derive(Debug, Clone)]
pub struct Gift {
    pub name: String,
    pub slot: Slot,
    pub holds: Type,
    pub is_always_set: bool,
}

#[derive(Debug)]
pub struct Phase {
    pub word: Word,
    pub by_side: bool,
    /// It is by side, but every side has it before any goes on to the next.
    pub stands_alone: bool,
    /// It is passed over after the first turn.
    pub is_once: bool,
    /// It has the `at end` steps of the phase before it, and always goes on to the next.
    pub is_an_ending: bool,
    /// The sides take turns within it, for as long as this holds for any.
    pub alternating: Option<Expr>,
    /// What goes out in it stays in play until it is over.
    pub is_simultaneous: bool,
    /// The things that have a go each, in order.
    pub actors: Option<Expr>,
    pub routine: RoutineId,
}

/// `NAME: FIELD at start of PHASE`.
#[derive(Debug)]
pub struct Snapshot {
    pub field: FieldId,
    pub of: FieldId,
    /// By its place among the phases. With none, it is every phase.
    pub phase: Option<usize>,
}

#[derive(Debug)]
pub struct Ruling {
    pub name: String,
    pub holds: Type,
    pub start: Value,
    pub bounds: Option<[Number; 2]>,
    pub place: Place,
}

#[derive(Debug)]
pub struct Deck {
    pub name: String,
    pub cards: Vec<(Word, u32)>,
    /// The things that have a card each, and their kind.
    pub things: Option<(Expr, KindId)>,
    /// Its cards are rows of this chart.
    pub rows_of: Option<ChartId>,
    /// Some step discards to it, so a card that is drawn stays out until then.
    pub has_discards: bool,
}

impl Program {
    /// Those that can be typed.
    pub fn commands(&self) -> impl Iterator<Item = RoutineId> {
        self.rules().filter(|&rule| !self[rule].is_internal)
    }

    pub fn rules(&self) -> impl Iterator<Item = RoutineId> + use<> {
        (0..self.rule_count).map(RoutineId)
    }

    /// What `next` runs.
    pub fn next(&self) -> RoutineId {
        RoutineId(self.rule_count + self.phases.len())
    }

    pub fn field_of(&self, kind: KindId, name: &str) -> Option<FieldId> {
        self[kind].fields.iter().copied().find(|&field| self[field].name == name)
    }

    /// A routine, and all that it can run.
    pub fn reached_from(&self, routine: RoutineId) -> Vec<RoutineId> {
        let mut reached = IndexSet::from([routine]);
        for at in 0.. {
            let Some(&routine) = reached.get_index(at) else { break };
            reached.extend(self[routine].code.iter().filter_map(|it| match &it.action {
                Action::Call(call) => Some(call.routine),
                _ => None,
            }));
        }
        reached.into_iter().collect()
    }

    /// The fields that a formula reads, and those that they are worked out from.
    pub fn fields_behind(&self, formula: &Expr) -> IndexSet<FieldId> {
        let (mut fields, mut waiting) = (IndexSet::new(), vec![formula]);
        while let Some(formula) = waiting.pop() {
            waiting.extend(&formula.parts);
            if let Op::Field(field) = formula.op
                && fields.insert(field)
            {
                waiting.extend(self[field].worked());
            }
        }
        fields
    }

    /// Every instruction of the book.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.routines.iter().flat_map(|routine| &routine.code).map(|it| &it.action)
    }

    /// Every instruction that a routine can run.
    pub fn actions_from(&self, routine: RoutineId) -> impl Iterator<Item = &Action> {
        self.reached_from(routine).into_iter().flat_map(|it| &self[it].code).map(|it| &it.action)
    }

    /// Whether the odds can take it that a rule is played once it is owed. One that may be refused,
    /// or that moves the clock, is the referee's to decide on.
    pub fn can_be_followed(&self, rule: RoutineId) -> bool {
        !self.actions_from(rule).any(|action| {
            matches!(action, Action::Refuse(_) | Action::Advance | Action::PassTime { .. })
        })
    }

    /// Whether a thing is out when this field is down to nothing.
    pub fn counts_down_to_out(&self, field: FieldId) -> bool {
        fn has(test: &Expr, field: FieldId) -> bool {
            match (&test.op, &test.parts[..]) {
                (Op::Or, parts) => parts.iter().any(|part| has(part, field)),
                (
                    Op::Compare(Relation::Equal | Relation::AtMost | Relation::Less),
                    [left, right],
                ) => {
                    matches!(left.op, Op::Field(it) if it == field) && right.as_constant().is_some()
                }
                _ => false,
            }
        }
        let out = self[self[field].kind].out.map(|out| &self[out].origin);
        matches!(out, Some(Origin::Worked(test)) if has(test, field))
    }

    /// A refusal that names the book's line.
    pub fn fault(&self, place: Place, fault: Error) -> Error {
        fault.at(format_args!("{}, line {}", self.file, place.line(&self.text)))
    }
}

impl Input {
    /// Whether it names those who act or are acted upon, and not some that are only there too.
    pub fn is_a_party(&self) -> bool {
        let is_an_extra = matches!(self.holds, Type::Several(_)) && !self.is_needed;
        self.names().is_some() && !is_an_extra
    }

    /// Whether a debt lapses when all that it names are out.
    pub fn is_missed(&self) -> bool {
        (self.is_a_party() || self.is_selection) && !self.takes_those_out
    }

    pub fn is_text(&self) -> bool {
        matches!(&self.holds, Type::Word(words) if words.is_text)
    }

    /// The kind of thing that it is given, if it is given any.
    pub fn names(&self) -> Option<KindId> {
        if let Type::Thing(kind) | Type::Several(kind) = self.holds { Some(kind) } else { None }
    }
}

impl Field {
    pub fn worked(&self) -> Option<&Expr> {
        if let Origin::Worked(formula) = &self.origin { Some(formula) } else { None }
    }

    /// Whether reading it may throw dice.
    pub fn throws(&self) -> bool {
        matches!(self.origin, Origin::Column { has_dice: true, .. })
    }

    pub fn can_be_set(&self) -> bool {
        !matches!(
            self.origin,
            Origin::Worked(_) | Origin::Parts { .. } | Origin::Borrowed { can_be_set: false, .. }
        )
    }
}

impl Phase {
    /// Whether one `next` is the end of it.
    pub fn is_plain(&self) -> bool {
        !self.by_side && self.alternating.is_none() && self.actors.is_none()
    }

    /// Whether a side that has had this phase goes straight on to the one that follows it.
    pub fn runs_into(&self, next: &Self) -> bool {
        let is_in_a_run = [self, next].iter().all(|phase| phase.by_side && !phase.stands_alone);
        is_in_a_run || next.by_side && next.is_an_ending
    }
}

impl Deck {
    /// Those of its cards that are not things.
    pub fn words(&self) -> Words {
        let mut words: Words = self.cards.iter().map(|(card, _)| card.clone()).collect();
        words.rows_of = self.rows_of;
        words
    }
}
