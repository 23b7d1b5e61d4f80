//! `owe RULE when FORMULA`, `do RULE when FORMULA` and `victory when FORMULA`.

use super::scope::Scope;
use super::{Checked, Checker, Typed};
use crate::rulebook::program::{Duty, Expr, KindId, Onset, Op, Trigger, Type};
use crate::rulebook::syntax;

impl Checker<'_> {
    pub(super) fn debts(&mut self) {
        for kind in &self.tree.kinds {
            let Some(id) = self.kind_called(&kind.name.key) else { continue };
            for written in &kind.debts {
                let trigger = self.within(Scope::of_kind(id, ""), |it| it.trigger(id, written));
                self.program[id].debts.extend(trigger);
            }
            for written in &kind.victories {
                let test = self.within(Scope::of_kind(id, ""), |it| it.victory(id, written));
                self.program.victories.extend(test);
            }
        }
    }

    fn victory(&mut self, kind: KindId, test: &syntax::Formula) -> Checked<Expr> {
        if kind != KindId::SIDE {
            return Err(self.mistake(
                test.place,
                "only a side can win",
                "put it under `extend side`",
            ));
        }
        let test = self.test(test)?;
        self.without_dice(&test).map(|()| test)
    }

    fn trigger(&mut self, kind: KindId, written: &syntax::Trigger) -> Checked<Trigger> {
        let syntax::Trigger { call, duty, phase, watched, onset, amount } = written;
        let phase = phase.as_ref().map(|phase| self.phase_awaited(phase)).transpose()?;
        let rule = match call.inputs[..] {
            [] => self.owed_by(kind, &call.rule),
            _ => self.rule(&call.rule),
        };
        let Typed { expr: watched, holds } = match onset {
            Onset::Holds => Typed { expr: self.test(watched)?, holds: Type::Flag },
            Onset::Moves { counts_points: true, .. } => {
                Typed { expr: self.whole(watched, "a number of points")?, holds: Type::Whole }
            }
            Onset::Moves { .. } => self.number(watched)?,
        };
        if *onset != Onset::Holds && matches!(watched.op, Op::And | Op::Or) {
            let what = "only a number can fall or rise, and this is a test";
            let way_out = "watch the number alone, with `do`, and put the test in that rule";
            return Err(self.mistake(watched.place, what, way_out));
        }
        self.without_dice(&watched)?;
        let rule = rule?;
        let is_by_this = call.inputs.is_empty() && !self.program[rule].inputs.is_empty();
        let is_done_at_once = *duty == Duty::Automatic && phase.is_none();
        let takes_those_out =
            self.program[rule].inputs.first().is_some_and(|it| it.takes_those_out);
        if *onset == Onset::Holds && is_by_this && !is_done_at_once && !takes_those_out {
            self.warn_if_owed_when_out(kind, &watched);
        }
        let inputs = match amount {
            Some(name) => {
                self.of_each(&holds, Some(&name.key), |it| it.inputs(rule, call, true))?
            }
            None => self.inputs(rule, call, true)?,
        };
        if *duty == Duty::Automatic {
            self.check_that_none_is_missing(rule, call, inputs.len().max(is_by_this.into()));
        }
        inputs.iter().try_for_each(|input| self.without_dice(input))?;
        Ok(Trigger { rule, duty: *duty, phase, inputs, watched, onset: *onset })
    }
}
