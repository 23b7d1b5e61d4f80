//! Counting the pairs of two throws, from the highest dice down.
//!
//! Eight dice against seven can be listed in a million ways. But once the top pair is counted and
//! taken away, all that matters is how many dice are left, and how high they may be.

use std::cmp::Ordering;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Sweep;
use super::layout::column_of;
use super::rows::{Cell, Wave};
use crate::base::error::{Error, Result};
use crate::engine::odds::effort;
use crate::rulebook::odds::script::Pairing;
use crate::rulebook::program::{Address, Faces, Value};
use crate::rulebook::run::Host;

/// For some dice, each way to take out the highest.
pub type Tops = FxHashMap<Cell, Rc<[Top]>>;

pub struct Top {
    face: i64,
    rest: Cell,
    chance: f64,
}

/// For each state of the dice, the chance of each tally so far. A tally has a digit for each test.
type Tallies<K> = IndexMap<K, Vec<f64>, FxBuildHasher>;

/// The tests of a pairing, with what each adds to a tally.
struct Tests<'p> {
    pairing: &'p Pairing,
    held: Vec<Vec<Value>>,
    /// That of the digits.
    base: usize,
    known: FxHashMap<[i64; 2], usize>,
}

impl Sweep<'_> {
    /// Adds the outcomes of the present branch, in which the two throws have been made.
    pub(super) fn add_pairs(
        &mut self,
        pairing: &Pairing,
        at: Address,
        outcomes: &mut Wave,
    ) -> Result<()> {
        // The rule might never have come to these formulas. Samples will show whether it does.
        let (throws, held) = self.throw_for(pairing).map_err(|_| Error::too_much_work())?;
        let path = std::mem::take(&mut self.machine.host.walk.path);
        let pairs = self.dice_in(throws[0])?.min(self.dice_in(throws[1])?);
        let mut tests = Tests { pairing, held, base: pairs + 1, known: FxHashMap::default() };
        let mut tallies = Tallies::from_iter([(throws, vec![1.0])]);
        for _ in 0..pairs {
            tallies = self.next_pair(tallies, &mut tests)?;
        }
        let mut all = Vec::new();
        tallies.values().for_each(|chances| add_shifted(&mut all, chances, 0, path.chance()));
        for (mut tally, chance) in all.into_iter().enumerate().filter(|(_, it)| *it > 0.0) {
            let mut outcome = vec![at as Cell + 1];
            for count in &pairing.counts {
                let passing = self.layout.cell(&(tally % tests.base).into());
                outcome.extend([column_of(count.slot) as Cell, passing]);
                tally /= tests.base;
            }
            outcomes.add(&outcome, chance);
        }
        self.machine.host.walk.path = path;
        Ok(())
    }

    fn throw_for(&mut self, pairing: &Pairing) -> Result<([Cell; 2], Vec<Vec<Value>>)> {
        let mut throws = [0; 2];
        for (cell, throw) in throws.iter_mut().zip(&pairing.throws) {
            let faces = self.machine.faces_of(throw)?;
            *cell = self.layout.cell(&Value::Faces(faces.into()));
        }
        let held = pairing.counts.iter().map(|count| self.machine.hold(&count.held));
        Ok((throws, held.collect::<Result<_>>()?))
    }

    /// One side's die is taken and then the other's, so that their ways do not multiply.
    fn next_pair(
        &mut self,
        tallies: Tallies<[Cell; 2]>,
        tests: &mut Tests,
    ) -> Result<Tallies<[Cell; 2]>> {
        let (mut halfway, mut after) = (Tallies::default(), Tallies::default());
        for ([ours, theirs], chances) in tallies {
            for top in self.tops(ours)?.iter() {
                let sums = halfway.entry((top.face, top.rest, theirs)).or_default();
                self.add_tallies(sums, &chances, 0, top.chance)?;
            }
        }
        for ((face, ours, theirs), chances) in halfway {
            for top in self.tops(theirs)?.iter() {
                let passing = self.passing([face, top.face], tests)?;
                let sums = after.entry([ours, top.rest]).or_default();
                self.add_tallies(sums, &chances, passing, top.chance)?;
            }
        }
        Ok(after)
    }

    fn add_tallies(
        &mut self,
        sums: &mut Vec<f64>,
        from: &[f64],
        by: usize,
        chance: f64,
    ) -> Result<()> {
        let new_room = (from.len() + by).saturating_sub(sums.len()) as u64;
        let effort = effort::ROW + from.len() as u64 + new_room * effort::SCORE / 2;
        self.machine.host.walk.budget.spend(effort)?;
        add_shifted(sums, from, by, chance);
        Ok(())
    }

    /// What a pair adds to a tally.
    fn passing(&mut self, faces @ [ours, theirs]: [i64; 2], tests: &mut Tests) -> Result<usize> {
        if let Some(known) = tests.known.get(&faces) {
            return Ok(*known);
        }
        let mut passing = 0;
        for (count, held) in tests.pairing.counts.iter().zip(&tests.held).rev() {
            let faces = if count.is_turned { [theirs, ours] } else { faces };
            let passes = self.machine.pair_passes(faces, &count.test, held);
            passing =
                passing * tests.base + usize::from(passes.map_err(|_| Error::too_much_work())?);
        }
        tests.known.insert(faces, passing);
        Ok(passing)
    }

    fn dice_in(&mut self, mut dice: Cell) -> Result<usize> {
        let mut count = 0;
        while let Some(top) = self.tops(dice)?.first() {
            (dice, count) = (top.rest, count + 1);
        }
        Ok(count)
    }

    fn tops(&mut self, dice: Cell) -> Result<Rc<[Top]>> {
        if let Some(tops) = self.tops.get(&dice) {
            return Ok(tops.clone());
        }
        let (Value::Faces(faces), mut tops) = (self.layout.value(dice), Vec::new()) else {
            return Ok(Rc::new([]));
        };
        loop {
            let (host, mut rest) = (&mut self.machine.host, Faces::clone(&faces));
            host.walk.budget.spend(effort::RUN + faces.sorting() as u64 * effort::PART)?;
            let face =
                rest.take_end(Ordering::Greater, &mut |dice, chance| host.successes(dice, chance))?;
            let (rest, chance) =
                (self.layout.cell(&Value::Faces(rest.into())), host.walk.path.chance());
            tops.extend(face.map(|face| Top { face, rest, chance }));
            if !host.walk.path.advance() {
                return Ok(self.tops.entry(dice).or_insert(tops.into()).clone());
            }
        }
    }
}

fn add_shifted(sums: &mut Vec<f64>, from: &[f64], by: usize, factor: f64) {
    sums.resize(sums.len().max(from.len() + by), 0.0);
    sums[by..].iter_mut().zip(from).for_each(|(sum, chance)| *sum += chance * factor);
}
