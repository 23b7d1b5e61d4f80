//! A step that only names the score of a throw, like `wounds = count(hits d6 >= need)`.
//!
//! It is run once from each position, rather than once for each score; and the positions forget what
//! they can before they are multiplied by the scores, rather than after.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Course, Sweep};
use crate::base::error::Result;
use crate::engine::odds::{self, effort};
use crate::rulebook::odds::wave::Wave;
use crate::rulebook::program::{Address, Slot};

/// All the positions that there is room for, if this unlikely, would not show in a sum of doubles.
const UNFELT: f64 = 1e-24;

impl<'a> Sweep<'a> {
    pub(super) fn scores(
        &mut self,
        course: &mut Course<'a>,
        at: Address,
        slot: Slot,
        wave: Wave,
    ) -> Result<()> {
        let slot = self.machine.frame + slot;
        let mut rests = IndexSet::<_, FxBuildHasher>::default();
        // Each is a place in `rests`, and a score.
        let (mut pairs, mut held) = (odds::Wave::default(), 0);
        for (position, chance) in wave {
            self.machine.position.clone_from(&position);
            self.next(course, at)?;
            let first = std::mem::take(&mut self.machine.position.slots[slot]).number().whole();
            let Some((scores, first)) = self.machine.host.path.only_throw().zip(first) else {
                self.branch(course, at, position, chance)?;
                continue;
            };
            self.forget(course, at + 1, chance);
            if chance < UNFELT {
                self.spend(position.size())?;
                continue;
            }
            let mut size = self.machine.position.size();
            let (rest, _) =
                rests.insert_full(std::mem::replace(&mut self.machine.position, position));
            // Of dice that were counted before, some may be known to count again.
            let certain = first - scores.0[0].0;
            for &(score, share) in &scores.0 {
                size += usize::from(pairs.add((rest, certain + score), chance * share));
            }
            (held, self.held) = (held + size, self.held + size);
            self.machine
                .host
                .budget
                .spend(effort::MERGE + scores.0.len() as u64 * effort::CARRY)?;
            self.spend(size)?;
        }
        for ((rest, score), chance) in pairs {
            self.machine.position.clone_from(&rests[rest]);
            self.machine.position.slots[slot] = score.into();
            self.go_on(course, at + 1, chance, true)?;
        }
        self.held -= held;
        Ok(())
    }
}
