//! What a book's rules say, as written.

use rustc_hash::FxHashSet;

use crate::rulebook::mistake::Place;
use crate::rulebook::program::{
    Arithmetic, Duty, Number, Onset, Period, Relation, Secrecy, Skip, Word,
};

/// A name, folded so that it can be compared.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name {
    pub key: String,
    pub place: Place,
}

#[derive(Debug, Default)]
pub struct Tree {
    pub kinds: Vec<Kind>,
    pub rules: Vec<Rule>,
    pub phases: Vec<Phase>,
    pub rulings: Vec<Field>,
    pub dice: Vec<Bag>,
    pub decks: Vec<Bag>,
    /// Every name in a line that could not be read. Any of them may have been declared there, so
    /// none is worth a second complaint.
    pub doubtful: FxHashSet<String>,
}

#[derive(Debug)]
pub struct Kind {
    pub name: Name,
    pub is_extension: bool,
    pub is_internal: bool,
    /// The kind that it is a part of.
    pub whole: Option<Name>,
    pub chart: Option<Name>,
    pub fields: Vec<Field>,
    /// `owe RULE when FORMULA`.
    pub debts: Vec<Trigger>,
    /// The fields after `show`, each with what it is a share of.
    pub shown: Vec<(Name, Option<Formula>)>,
    pub hidden: Vec<Hidden>,
    /// The fields after `internal`.
    pub internal: Vec<Name>,
    pub when_added: Vec<Step>,
    pub marches: Vec<March>,
    /// `play in order of FORMULA`.
    pub orders: Vec<Formula>,
    /// `victory when FORMULA`.
    pub victories: Vec<Formula>,
    /// Four such parts are four things.
    pub is_one_by_one: bool,
    /// Such a part may have no whole.
    pub may_be_alone: bool,
}

/// `owe RULE(INPUTS) when FORMULA`, perhaps with `falls` or `rises`.
#[derive(Debug)]
pub struct Trigger {
    pub call: Call,
    pub duty: Duty,
    pub phase: Option<Name>,
    pub watched: Formula,
    pub onset: Onset,
    /// What the inputs call the amount that it has moved by.
    pub amount: Option<Name>,
}

/// `hide NAME from enemy while TEST`.
#[derive(Debug)]
pub struct Hidden {
    pub name: Name,
    pub secrecy: Secrecy,
    pub test: Option<Formula>,
}

/// `march PACE miles a day, sighted within MILES miles`.
#[derive(Debug)]
pub struct March {
    pub pace: Formula,
    pub sighted: Option<Formula>,
}

/// A field, an input or a ruling.
#[derive(Debug)]
pub struct Field {
    pub name: Name,
    pub form: Form,
    /// `even if out`.
    pub takes_those_out: bool,
    pub place: Place,
}

#[derive(Debug, Clone)]
pub enum Form {
    /// `weapon of firer`.
    PartOf {
        kind: Name,
        whole: Name,
    },
    Number,
    /// With the words for its unit, if it names one.
    Measure(Option<&'static str>),
    /// A default; or, if it is the name of one, a kind.
    Default(Formula),
    Bounded {
        start: Option<Formula>,
        ends: [Formula; 2],
    },
    /// `number per CHART`, `COLUMN per CHART`.
    PerRow {
        start: Name,
        chart: Name,
    },
    Choice(Vec<Word>),
    Row(Name),
    RowOrNone(Name),
    Several {
        kind: Name,
        may_be_none: bool,
    },
    /// `some of LIST`.
    Some(Formula),
    /// `list of WORDS`, or of the rows of a chart.
    List(Vec<Word>),
    Modifiers {
        chart: Name,
        after: Option<Name>,
    },
    /// Dice that a rule is handed, with the name of their die if that has words.
    Dice(Option<Name>),
    /// `FIELD at start of PHASE`.
    Snapshot {
        field: Name,
        /// With none, it is every phase.
        phase: Option<Name>,
    },
    /// `NAME = FORMULA`, in a kind.
    Worked(Formula),
    /// The test of each `out when`.
    Out(Vec<Formula>),
}

#[derive(Debug)]
pub struct Rule {
    pub name: Name,
    pub is_internal: bool,
    pub inputs: Vec<Field>,
    pub hidden: Vec<Hidden>,
    pub steps: Vec<Step>,
}

#[derive(Debug)]
pub struct Phase {
    pub name: Name,
    pub word: Word,
    pub by_side: bool,
    /// `in turn`.
    pub stands_alone: bool,
    pub is_once: bool,
    pub is_an_ending: bool,
    /// It is passed over unless this holds.
    pub provided: Option<Formula>,
    /// The test of `alternating while`.
    pub alternating: Option<Formula>,
    pub is_simultaneous: bool,
    /// The things that have a go each.
    pub actors: Option<Formula>,
    /// The rule that has the steps of `at each go`, by its place among the rules.
    pub at_each_go: Option<usize>,
    pub steps: Vec<Step>,
}

/// A die with words for faces, or a deck.
#[derive(Debug)]
pub struct Bag {
    pub name: Name,
    pub words: Vec<(Word, u32)>,
    /// The things that each have a card.
    pub things: Option<Formula>,
    /// The column that says how many cards each row of a chart has, and that chart.
    pub copies: Option<(Name, Name)>,
}

#[derive(Debug)]
pub struct Step {
    pub action: Action,
    pub place: Place,
    /// What its dice are `for`.
    pub label: Option<Vec<Piece>>,
    /// The functions in its own formulas, any of which may be a rule.
    pub functions: Vec<Name>,
}

#[derive(Debug)]
pub enum Action {
    Set {
        target: Formula,
        change: Option<Arithmetic>,
        value: Formula,
    },
    /// Each test with its steps, and then the steps of `else`.
    If(Vec<(Formula, Vec<Step>)>, Vec<Step>),
    Repeat(Formula, Vec<Step>),
    Until(Formula, Vec<Step>),
    /// `repeat`, with its `until` below.
    AgainUntil(Vec<Step>, Formula),
    Each {
        name: Name,
        list: Formula,
        /// `sharing AMOUNT as NAME`.
        sharing: Option<(Formula, Name)>,
        steps: Vec<Step>,
    },
    Refuse(Vec<Piece>),
    Say(Vec<Piece>),
    Do {
        result: Option<Name>,
        call: Call,
    },
    /// `owe`, `offer`, or `do RULE in 2 turns`.
    Owe {
        call: Call,
        delay: Option<Delay>,
        duty: Duty,
    },
    Cancel(Call),
    Victory(Formula),
    Tell {
        to: Formula,
        pieces: Vec<Piece>,
        delay: Option<Delay>,
    },
    Add {
        result: Option<Name>,
        addition: Addition,
    },
    Remove(Formula),
    Reveal(Formula),
    /// Moves the date on by so many times a unit of days, or of months.
    Advance {
        length: Formula,
        is_months: bool,
        unit: i64,
    },
    Shuffle(Name),
    Discard(Formula, Name),
    Next(Option<Skip>),
    NextPhase(Name),
    Stop,
    /// Each result's name, with what it is: `hits`, `shot.hits` or `target.men`.
    Give(Vec<(Name, Formula)>),
    Goal(Formula),
}

#[derive(Debug, Clone)]
pub enum Delay {
    For(Formula, Period),
    /// `in phase NAME`, and perhaps `of SIDE`.
    Until(Name, Option<Formula>),
}

/// `add KIND called "NAME" with FIELD = VALUE`.
#[derive(Debug)]
pub struct Addition {
    pub kind: Name,
    pub name: Option<Vec<Piece>>,
    pub given: Vec<(Name, Formula)>,
}

#[derive(Debug)]
pub struct Call {
    pub rule: Name,
    pub inputs: Vec<Formula>,
}

/// Of a text like `"{target} loses {lost}"`.
#[derive(Debug, Clone)]
pub enum Piece {
    Words(String),
    Value(Formula),
}

/// `ask SIDE "TEXT" from OPTIONS`.
#[derive(Debug, Clone)]
pub struct Question {
    pub side: Option<Formula>,
    pub text: Vec<Piece>,
    /// A list. With none, the answer is yes or no.
    pub options: Option<Formula>,
    pub or_none: bool,
    /// `from some of LIST`.
    pub is_for_several: bool,
}

#[derive(Debug, Clone)]
pub struct Formula {
    pub node: Node,
    pub place: Place,
}

#[derive(Debug, Clone)]
pub enum Node {
    Number(Number),
    Quoted(Word),
    Name(String),
    /// Notation, with any number of dice that it begins with; or the name of a die of words.
    Dice {
        count: Option<Box<Formula>>,
        die: Name,
    },
    Field(Box<Formula>, Name),
    Index(Box<Formula>, Vec<Formula>),
    Function(Name, Vec<Formula>),
    Negative(Box<Formula>),
    Arithmetic(Arithmetic, Box<[Formula; 2]>),
    Compare(Relation, Box<[Formula; 2]>),
    /// `X in (A, B)`, or with one on the right, `X in LIST`.
    In(Box<Formula>, Vec<Formula>),
    Not(Box<Formula>),
    And(Box<[Formula; 2]>),
    Or(Box<[Formula; 2]>),
    Every {
        kind: Name,
        with_out: bool,
    },
    Where(Box<[Formula; 2]>),
    By(Box<[Formula; 2]>),
    /// A list, and what its item is called in the `where` and `by` that follow.
    As(Box<Formula>, Name),
    /// A list, and how many chances each of its items has.
    OneOf(Box<Formula>, Option<Box<Formula>>),
    FirstOf(Box<Formula>),
    /// A list, and a score for each in it.
    BestOf(Box<[Formula; 2]>),
    /// `(A, B if TEST, C)`.
    List(Vec<Listed>),
    /// Quoted words with values in braces; and the same as they are written.
    Text(Vec<Piece>, Word),
    /// `1 to 6`.
    Range(Box<[Formula; 2]>),
    /// A list, with those that are out.
    AllOf(Box<Formula>),
    /// What a field starts as.
    StartOf(Box<Formula>),
    Ask(Box<Question>),
    /// A list, or one thing in place of a list.
    AsList(Box<Formula>),
    Draw(Name),
}

/// One item of a list that is written out.
#[derive(Debug, Clone)]
pub struct Listed {
    pub item: Formula,
    pub test: Option<Formula>,
}

/// The item of a loop that a book has not written out. No book can write a name with a space in it.
const EACH_ONE: &str = "each one";

impl Action {
    pub fn for_each_one(list: Formula, steps: Vec<Step>) -> Self {
        let name = Name { key: EACH_ONE.into(), place: list.place };
        Self::Each { name, list, sharing: None, steps }
    }
}

impl Formula {
    /// A field of the item of [`Action::for_each_one`].
    pub fn of_each_one(field: Name) -> Self {
        let one = Self { node: Node::Name(EACH_ONE.into()), place: field.place };
        Self { place: field.place, node: Node::Field(one.into(), field) }
    }

    pub fn as_name(&self) -> Option<Name> {
        match &self.node {
            Node::Name(key) => Some(Name { key: key.clone(), place: self.place }),
            _ => None,
        }
    }
}

impl Step {
    pub fn new(action: Action, place: Place, label: Option<Vec<Piece>>) -> Self {
        Self { action, place, label, functions: Vec::new() }
    }

    /// Visits steps and all that are under them, from the top down.
    pub fn each<'a>(steps: &'a [Self], visit: &mut impl FnMut(&'a Self)) {
        for step in steps {
            visit(step);
            match &step.action {
                Action::If(branches, otherwise) => {
                    branches.iter().for_each(|(_, steps)| Self::each(steps, visit));
                    Self::each(otherwise, visit);
                }
                Action::Repeat(_, steps)
                | Action::Until(_, steps)
                | Action::AgainUntil(steps, _)
                | Action::Each { steps, .. } => Self::each(steps, visit),
                _ => {}
            }
        }
    }
}
