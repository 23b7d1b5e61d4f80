//! Putting a choice to a player.

use itertools::Itertools;

use super::{Host, Machine};
use crate::base::error::Result;
use crate::rulebook::limits;
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Expr, Question, Type, Value};

/// Yes, the highest number or the first in a list; or else no, the lowest number or none.
fn supposed(options: &[Value], holds: &Type, declines: bool) -> usize {
    let found = match (holds.is_number(), declines) {
        (true, false) => options.iter().position_max_by_key(|option| option.number()),
        (true, true) => options.iter().position_min_by_key(|option| option.number()),
        (false, _) => options.iter().position(|option| declines && *option == Value::None),
    };
    found.unwrap_or(0)
}

impl<H: Host> Machine<'_, H> {
    pub(super) fn answer(&mut self, question: &Question, parts: &[Expr]) -> Result<Value> {
        let mut options = Vec::from_iter(self.value(&parts[0])?.items().iter().unique().cloned());
        self.spend(options.len())?;
        options.retain(|option| !self.is_hidden(option));
        let chosen = match options.len() {
            _ if question.is_for_several => {
                return self.several_answers(question, &parts[1], options);
            }
            0 => {
                let what = format!("{} has nothing to choose from", self.written(parts[0].place));
                let way_out = "have the rule test for that first, or end the line with `or none`";
                return Err(self.fault(parts[0].place, what, way_out));
            }
            _ if self.host.listens() => {
                let (side, text) = (self.value(&parts[1])?.thing(), self.text(&question.text)?);
                self.host.choose(side, &text, &options, &question.holds)?
            }
            // The odds cannot know a player's mind.
            _ => supposed(&options, &question.holds, self.declines()),
        };
        Ok(options.swap_remove(chosen))
    }

    /// The odds take it that he picks them all, or else none.
    fn several_answers(
        &mut self,
        question: &Question,
        side: &Expr,
        mut left: Vec<Value>,
    ) -> Result<Value> {
        if !self.host.listens() {
            return Ok(left.into_iter().filter(|_| !self.declines()).collect());
        }
        let (side, first) = (self.value(side)?.thing(), self.text(&question.text)?);
        let (again, mut picked) = (format!("{first} Another?"), Vec::new());
        left.push(Value::None);
        while left.len() > 1 {
            self.spend(left.len())?;
            let text = if picked.is_empty() { &first } else { &again };
            match left.remove(self.host.choose(side, text, &left, &question.holds)?) {
                Value::None => break,
                answer => picked.push(answer),
            }
        }
        Ok(picked.into_iter().collect())
    }

    fn declines(&mut self) -> bool {
        self.host.campaign().policy().is_some_and(|policy| policy.declines)
    }

    pub(super) fn range(&mut self, ends: &[Expr], place: Place) -> Result<Value> {
        let numbers = self.whole(&ends[0])?..=self.whole(&ends[1])?;
        if numbers.clone().nth(limits::WORDS).is_some() {
            let what = format!("a range cannot have more than {} numbers", limits::WORDS);
            return Err(self.fault(
                place,
                what,
                "for a player's choice, make it an input of a rule",
            ));
        }
        Ok(numbers.map(Value::from).collect())
    }
}
