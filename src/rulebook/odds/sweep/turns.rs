//! The turns of a book's rule, for `odds until`.

use super::Sweep;
use super::rows::{Cell, Rows};
use crate::base::error::Result;
use crate::dice::Budget;
use crate::engine::Progress;
use crate::engine::odds::{Go, Repeated, Turn, Until, Wave, effort};
use crate::rulebook::program::Value;

struct Turns<'s, 'a> {
    sweep: &'s mut Sweep<'a>,
    starts: Rows,
    ends: Rows,
    /// How each end stands, and the start that it leaves for the next turn.
    standings: Vec<(Progress, usize)>,
}

impl Sweep<'_> {
    pub fn until(&mut self) -> Result<Until> {
        self.machine.seeks_goal = true;
        let (mut starts, ends) = (Rows::default(), Rows::default());
        starts.number(&self.start(&[]));
        Until::exactly(&mut Turns { sweep: self, starts, ends, standings: Vec::new() })
    }
}

impl Turns<'_, '_> {
    fn standing(&mut self, end: &[Cell]) -> Result<(Progress, usize)> {
        let number = self.ends.number(end);
        if number == self.standings.len() {
            let Sweep { question, layout, machine, .. } = self.sweep;
            let rule = &question.program[question.rule];
            machine.position.slots.resize(rule.slots, Value::Unset);
            if let Some(goal) = rule.goal {
                machine.position.slots[goal] = layout.slot(end, goal);
            }
            layout.read_changes(end, &mut machine.position.changes);
            let progress = question.progress(machine)?;
            machine.host.touched.clear();
            let next = self.sweep.start(end);
            self.standings.push((progress, self.starts.number(&next)));
            self.sweep.held += 2 * (12 + end.len());
            self.sweep.unpaid += effort::RUN + effort::PART * end.len() as u64;
        }
        self.sweep.unpaid += effort::ROW;
        self.sweep.pay()?;
        Ok(self.standings[number])
    }
}

impl Repeated for Turns<'_, '_> {
    type Ends = Turn;

    fn go_from(&mut self, position: usize) -> Result<Go<Turn>> {
        let (mut settled, mut open) = (Turn::default(), Wave::default());
        let ends = self.sweep.rule(self.starts.get(position))?;
        for (end, chance) in ends.iter() {
            let (progress, next) = self.standing(end)?;
            settled.count(progress, chance);
            if progress == Progress::Open {
                open.add(next, chance);
            }
        }
        self.sweep.held += 4 * ends.len();
        self.sweep.put_by(ends);
        // What a rule refuses twice in one turn must not stop the next turn's go.
        self.sweep.machine.host.force = true;
        Ok(Go { ends: settled, open: open.into_iter().collect() })
    }

    fn budget(&mut self) -> &mut Budget {
        &mut self.sweep.machine.host.walk.budget
    }
}
