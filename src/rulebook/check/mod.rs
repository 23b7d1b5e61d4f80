//! Checking a whole book before any of it runs, and making a program of it.
//!
//! A mistake is noted and the check goes on, so that the author hears of them all at once. What
//! follows from a mistake has the type `Unknown`, and draws no second complaint.

mod additions;
mod asking;
mod blocks;
mod calls;
mod changes;
mod charts;
mod chosen;
mod comparisons;
mod dashes;
mod decks;
mod dots;
mod each_die;
mod emptiness;
mod faces;
mod fitting;
mod forms;
mod formulas;
mod functions;
mod guards;
mod hidden_tests;
mod inline;
mod inputs;
mod keywords;
mod kinds;
mod ladders;
mod lists;
mod look_ups;
mod map;
mod names;
mod parts;
mod phases;
mod pools;
mod questions;
mod routines;
mod rulings;
mod scope;
mod scoring;
mod secrets;
mod settling;
mod sheets;
mod steps;
mod sums;
mod texts;
mod throws;
mod timing;
mod triggers;

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use kinds::{Borrowed, Holds, Lender, WAS_OUT};

use self::kinds::Progress;
use self::scope::Scope;
use super::limits;
use super::mistake::{Mistake, Place, all_at_once, suggest};
use super::program::{Deck, Dice, Expr, KindId, Op, Program, Type, Word};
use super::read::{Page, plain_text};
use super::syntax::{self, Name, Tree};
use crate::base::error::{Result, error};

/// A mistake has been noted, and this part of the book is given up.
struct Noted;

type Checked<T> = Result<T, Noted>;

/// A formula that has passed.
#[derive(Clone)]
struct Typed {
    expr: Expr,
    holds: Type,
}

struct Checker<'a> {
    text: &'a str,
    tree: &'a Tree,
    lender: Lender<'a>,
    program: Program,
    /// Of each field.
    progress: Vec<Progress<'a>>,
    dice: Vec<(&'a str, Rc<Dice>)>,
    pooled_die: OnceCell<Rc<Dice>>,
    /// Where each rule that is run from within a formula is named.
    inline_calls: BTreeSet<usize>,
    /// The kinds of part of which one may stand for several.
    brought_in_numbers: BTreeSet<KindId>,
    /// Those that need no quotes, by the name that a formula has for each.
    words: OnceCell<FxHashMap<String, Word>>,
    scope: Scope,
    mistakes: Vec<Mistake>,
    /// Of formulas being checked, one within another.
    depth: usize,
    work: u64,
}

/// Reads and checks a book. `file` is what its errors call it.
pub fn check(file: &str, text: &str, lender: Lender) -> Result<Program> {
    if text.len() > limits::BYTES {
        return Err(error!("{file} is too long: a book may have {} KiB", limits::BYTES / 1024)
            .hint("take out pictures, or make two books of it"));
    }
    let text = plain_text(text);
    let mut page = Page::read(&text);
    let mut mistakes = std::mem::take(&mut page.mistakes);
    if page.blocks.is_empty() && mistakes.is_empty() {
        return Err(error!("{file} has no rules")
            .hint("put them between a line of ```rules and a line of ```"));
    }
    let tree = syntax::parse(&text, &page.blocks, &mut mistakes);
    let mut checker = Checker {
        text: &text,
        tree: &tree,
        lender,
        program: Program { file: file.into(), page, ..Program::default() },
        progress: Vec::new(),
        dice: Vec::new(),
        pooled_die: OnceCell::new(),
        inline_calls: BTreeSet::new(),
        brought_in_numbers: BTreeSet::new(),
        words: OnceCell::new(),
        scope: Scope::default(),
        mistakes,
        depth: 0,
        work: 0,
    };
    checker.book();
    let Checker { program, mistakes, .. } = checker;
    if !mistakes.is_empty() {
        return Err(all_at_once(mistakes, file, &text));
    }
    Ok(Program { text, ..program })
}

impl<'a> Checker<'a> {
    fn book(&mut self) {
        let tree = self.tree;
        self.named_once("rule", tree.rules.iter().map(|rule| &rule.name));
        self.named_once("phase", tree.phases.iter().map(|phase| &phase.name));
        self.named_once("ruling", tree.rulings.iter().map(|ruling| &ruling.name));
        self.named_once("die or deck", tree.dice.iter().chain(&tree.decks).map(|bag| &bag.name));
        let deck = |bag: &syntax::Bag| Deck {
            name: bag.name.key.clone(),
            cards: bag.words.clone(),
            things: None,
            rows_of: None,
            has_discards: false,
        };
        self.program.decks = tree.decks.iter().map(deck).collect();
        self.dice = tree.dice.iter().map(|die| (&*die.name.key, throws::die(die).into())).collect();
        self.decks_of_rows();
        self.declare_kinds();
        self.rulings();
        self.foresee_phases();
        self.fields();
        self.hide_fields();
        self.record_sheets();
        self.paces();
        self.decks_of_things();
        self.routines();
        self.debts();
        if self.mistakes.is_empty() && self.scope.mistakes.is_empty() {
            let _ = self.settle_dashes();
            self.hide_rules();
            self.warn_of_short_sums();
            self.warn_of_stale_lists();
            self.check_rules_left_for_later();
            self.check_cancellations();
            settling::add_settled_rules(&mut self.program);
        }
        self.mistakes.append(&mut self.scope.mistakes);
    }

    fn named_once(&mut self, what: &str, names: impl Iterator<Item = &'a Name>) {
        let mut first = FxHashMap::default();
        for name in names {
            let earlier = *first.entry(&name.key).or_insert(name.place);
            if earlier != name.place {
                let line = earlier.line(self.text);
                let what = format!("line {line} has a {what} called {} already", name.key);
                self.mistake(name.place, what, "take one out, or give it another name");
            }
        }
    }

    fn mistake(
        &mut self,
        place: Place,
        what: impl Into<String>,
        way_out: impl Into<String>,
    ) -> Noted {
        self.scope.mistakes.push(Mistake::new(place, what, way_out));
        Noted
    }

    /// Says that there is no such thing, unless it may be in a line that could not be read.
    fn unknown<N: AsRef<str>>(
        &mut self,
        name: &Name,
        what: String,
        among: impl IntoIterator<Item = N>,
        otherwise: &str,
    ) -> Noted {
        let among: Vec<N> = among.into_iter().collect();
        if self.tree.doubtful.contains(&name.key)
            || self.spend(name.place, among.len() * 20).is_err()
        {
            return Noted;
        }
        let way_out = suggest(&name.key, among).unwrap_or_else(|| otherwise.into());
        self.mistake(name.place, what, way_out)
    }

    /// Counts work, so that no book can keep the check itself going for long.
    fn spend(&mut self, place: Place, work: usize) -> Checked<()> {
        let was_within = self.work <= limits::CHECKING;
        self.work += work as u64;
        if was_within && self.work > limits::CHECKING {
            let way_out = "use fewer look-ups in very large charts, or make two books of it";
            self.mistakes.push(Mistake::new(place, "this book is too intricate to check", way_out));
        }
        if self.work > limits::CHECKING { Err(Noted) } else { Ok(()) }
    }

    fn written(&self, place: Place) -> &'a str {
        place.of(self.text)
    }

    /// Checks something in a scope of its own.
    fn within<T>(&mut self, scope: Scope, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let checked = check(self);
        let mut inner = std::mem::replace(&mut self.scope, outer);
        self.mistakes.append(&mut inner.mistakes);
        checked
    }
}

impl Typed {
    /// The item that a list is at.
    fn item(holds: Type, place: Place) -> Self {
        Self::new(Op::Item(0), [], place, holds)
    }

    fn new(op: Op, parts: impl Into<Vec<Expr>>, place: Place, holds: Type) -> Self {
        Self { expr: Expr::new(op, parts, place), holds }
    }
}

/// Checks every one, so that a mistake in the first does not hide one in the second.
fn all<T>(each: impl Iterator<Item = Checked<T>>) -> Checked<Vec<T>> {
    each.collect::<Vec<_>>().into_iter().collect()
}
