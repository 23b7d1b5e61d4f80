//! Loops: so many passes, or as many as it takes.

use super::rows::{Cell, Rows, Wave};
use super::{Course, Extent, Route, Sweep};
use crate::base::error::Result;
use crate::dice::Budget;
use crate::engine::odds::{self, Chain, Go, Repeated};
use crate::rulebook::limits::PASSES;
use crate::rulebook::program::{Address, Number, Slot};

/// Where a loop is dropped: later than `odds until` stops, since a rule may have many loops.
const TAIL: f64 = odds::TAIL / 10.0;

/// The ways out of a loop that one pass can take, by number, with their chances.
type Exits = Vec<(usize, f64)>;

/// What is known of one `repeat until`.
#[derive(Default)]
pub struct Loop {
    chain: Chain<Exits>,
    found: Found,
}

#[derive(Default)]
struct Found {
    /// Those at its top.
    positions: Rows,
    /// Each is an address, and then a position.
    exits: Rows,
}

struct Passes<'s, 'a> {
    sweep: &'s mut Sweep<'a>,
    route: Route<'a>,
    top: Address,
    bottom: Address,
    found: &'s mut Found,
}

impl Repeated for Passes<'_, '_> {
    type Ends = Exits;

    fn go_from(&mut self, position: usize) -> Result<Go<Exits>> {
        let Self { sweep, top, found: Found { positions, exits }, .. } = self;
        let course = sweep.course(self.route.clone(), Extent::Pass(*top), true);
        let (from, before) = (positions.get(position).to_vec(), positions.size() + exits.size());
        let mut go = Go { ends: Vec::new(), open: Vec::new() };
        sweep.run_from(&from, course, *top..self.bottom, |_, next, position, chance| {
            if next == *top {
                go.open.push((positions.number(position), chance));
            } else {
                go.ends.push((exits.number(&[&[next as Cell], position].concat()), chance));
            }
        })?;
        sweep.held += positions.size() + exits.size() - before + 4 * go.open.len();
        Ok(go)
    }

    fn budget(&mut self) -> &mut Budget {
        &mut self.sweep.machine.host.walk.budget
    }
}

impl<'a> Sweep<'a> {
    /// A pass is worked out once from each position, in whichever pass the loop comes to it.
    pub(super) fn repeat_until(
        &mut self,
        course: &mut Course<'a>,
        top: Address,
        wave: &Wave,
    ) -> Result<()> {
        let route = course.route.clone();
        let Some((bottom, place)) = route.plan.0[top].until else { return Ok(()) };
        let key = route.step_memo(top);
        let Loop { mut chain, mut found } = self.loops.remove(&key).unwrap_or_default();
        let before = found.positions.size();
        chain.start(wave.iter().map(|(it, chance)| (found.positions.number(it), chance)).collect());
        self.held += found.positions.size() - before;

        let (tail, mut left) = (TAIL * chain.open_chance(), odds::Wave::default());
        let mut passes = Passes { sweep: self, route, top, bottom, found: &mut found };
        // The last go is only the test.
        for _ in 0..=PASSES {
            if chain.open_chance() <= tail {
                break;
            }
            chain.advance(&mut passes, |exits, reached| {
                for (exit, chance) in exits {
                    left.add(*exit, reached * chance);
                }
            })?;
        }
        if chain.open_chance() > tail.max(TAIL) {
            return Err(self.machine.too_many_passes(place));
        }
        for (exit, chance) in left {
            let exit = found.exits.get(exit);
            self.begin_row(&exit[1..]);
            self.arrive(course, exit[0] as Address, chance);
        }
        self.loops.insert(key, Loop { chain, found });
        self.pay()
    }

    /// Those with fewer passes to go wait for the others, and merge with them then.
    pub(super) fn count_down(
        &mut self,
        course: &mut Course<'a>,
        at: Address,
        left: Slot,
        wave: &Wave,
    ) -> Result<()> {
        let most = wave.iter().map(|(it, _)| self.layout.slot(it, left).number()).max();
        let mut going = self.spare.pop().unwrap_or_default();
        for (position, chance) in wave.iter() {
            let left = self.layout.slot(position, left).number();
            if Some(left) == most || left < Number::ONE {
                going.add(position, chance);
            } else {
                self.begin_row(position);
                self.arrive(course, at, chance);
            }
        }
        self.unpaid += going.len() as u64 * odds::effort::ROW;
        self.recall(course, course.route.step_memo(at), at, &going, Self::work_out_step)?;
        self.put_by(going);
        Ok(())
    }
}
