//! A rule as a value: `dice = 2 + boost(unit)`.
//!
//! The call becomes an instruction of its own, just before the step that it is in. Under `and`, `or`
//! or `if(…)` it is passed over unless the formula would have come to it.

use super::faces::reads_the_face;
use super::functions::is_a_function;
use super::{Checked, Checker, Noted, Typed};
use crate::base::text::list;
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Action, Call, Expr, Gift, Op, RoutineId, Type};
use crate::rulebook::syntax::{self, Formula, Name, Node, Step};

impl Checker<'_> {
    /// The rule that a name before brackets stands for. The language's own functions come first.
    pub(super) fn inline_rule(&self, name: &Name) -> Option<RoutineId> {
        self.rule_called(&name.key).filter(|_| !is_a_function(&name.key))
    }

    pub(super) fn note_inline_calls(&mut self) {
        let tree = self.tree;
        let blocks =
            tree.rules.iter().map(|it| &it.steps).chain(tree.phases.iter().map(|it| &it.steps));
        for steps in blocks.chain(tree.kinds.iter().map(|kind| &kind.when_added)) {
            Step::each(steps, &mut |step| {
                let calls = step.functions.iter().filter(|name| self.inline_rule(name).is_some());
                self.inline_calls.extend(Vec::from_iter(calls.map(|name| name.place.start)));
            });
        }
    }

    pub(super) fn has_a_call(&self, formula: &Formula) -> bool {
        self.inline_calls.range(formula.place.start..formula.place.end).next().is_some()
    }

    /// The one thing that a formula's rule gives, if that is dice.
    pub(super) fn dice_given_by(&self, formula: &Formula) -> Option<&Type> {
        let Node::Function(name, _) = &formula.node else { return None };
        match &self.program[self.inline_rule(name)?].gives[..] {
            [Gift { holds: dice @ Type::Throw(..), .. }] => Some(dice),
            _ => None,
        }
    }

    /// `wanted` is the name after its dot, which it needs unless the rule gives just one thing.
    pub(super) fn inline_call(
        &mut self,
        name: &Name,
        parts: &[Formula],
        wanted: Option<&Name>,
        place: Place,
    ) -> Checked<Typed> {
        let rule = self.rule(name)?;
        let depends_on_a_face = self.scope.conditions.iter().any(reads_the_face);
        if !self.inline_calls.contains(&name.place.start)
            || self.scope.is_within_a_list()
            || depends_on_a_face
        {
            let way_out = "only a step can run one; give what it comes to a name, in a step above";
            return Err(self.mistake(
                place,
                format!("{} is a rule, and cannot be run here", name.key),
                way_out,
            ));
        }
        let gift = self.gift_wanted(rule, name, wanted)?;
        let slot = self.scope.hidden_slot("result", name.place.start);
        if !self.scope.hoisted.contains(&name.place) {
            let faces = std::mem::take(&mut self.scope.faces);
            let inputs = self.inputs(
                rule,
                &syntax::Call { rule: name.clone(), inputs: parts.into() },
                false,
            );
            self.scope.faces = faces;
            let call = Call { routine: rule, inputs: inputs?, results: vec![(gift.slot, slot)] };
            self.hoist(Action::Call(call), name.place);
        }
        let value = Expr::new(Op::Slot(slot), [], place);
        Ok(match gift.holds {
            Type::Throw(..) => Typed::new(Op::Unpacked, [value], place, gift.holds),
            holds => Typed { expr: value, holds },
        })
    }

    fn gift_wanted(
        &mut self,
        rule: RoutineId,
        name: &Name,
        wanted: Option<&Name>,
    ) -> Checked<Gift> {
        let (gives, rule_name) = (self.program[rule].gives.clone(), &name.key);
        let gift = match (wanted, &gives[..]) {
            (Some(wanted), _) => gives.iter().find(|gift| gift.name == wanted.key),
            (None, [only]) => Some(only),
            (None, _) => None,
        };
        let (what, way_out) = match gift {
            Some(Gift { holds: Type::Unknown, .. }) => return Err(Noted),
            Some(gift) if gift.is_always_set => return Ok(gift.clone()),
            Some(Gift { name, .. }) => (
                format!("{rule_name} may end without setting its {name}"),
                "give that a value at the top of the rule".into(),
            ),
            // A rule that runs itself has not been checked, so what it gives is not known.
            None if gives.is_empty() && has_a_gift(&self.tree.rules[rule.0].steps) => {
                return Err(Noted);
            }
            None if gives.is_empty() => {
                (format!("{rule_name} gives nothing"), "add a `give` line to it".into())
            }
            None => (
                format!("{rule_name} gives {}", list(gives.iter().map(|gift| &gift.name), "and")),
                format!(
                    "say which is wanted, as in {rule_name}(…).{first}; or for all of them, write \
                     `got = do {rule_name}(…)` and then got.{first}",
                    first = gives[0].name
                ),
            ),
        };
        Err(self.mistake(wanted.unwrap_or(name).place, what, way_out))
    }

    fn hoist(&mut self, action: Action, place: Place) {
        self.before_the_step(place, |checker| checker.scope.add(action, place));
    }

    /// Adds instructions that are passed over unless the formula would have come to this place. A
    /// formula may be checked twice, but they are added once.
    pub(super) fn before_the_step<T>(
        &mut self,
        place: Place,
        add: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (start, conditions) =
            (self.scope.code.len(), std::mem::take(&mut self.scope.conditions));
        let skip = |test: &Expr| self.scope.add(Action::Unless(test.clone(), 0), place);
        let skips = Vec::from_iter(conditions.iter().map(skip));
        // What the dice are `for` is said of the step's own.
        let purpose = self.scope.purpose.take();
        let added = add(self);
        (self.scope.purpose, self.scope.conditions) = (purpose, conditions);
        skips.into_iter().for_each(|skip| self.scope.land(skip));
        if self.scope.hoisted.contains(&place) {
            self.scope.code.truncate(start);
        } else {
            self.scope.hoisted.push(place);
        }
        added
    }

    /// A test on which a rule's being run depends is settled first, since the rule may change it.
    pub(super) fn settled_before(&mut self, test: Expr, later: &[Formula]) -> Expr {
        if !later.iter().any(|it| self.has_a_call(it))
            || self.scope.is_within_a_list()
            || reads_the_face(&test)
        {
            return test;
        }
        let (slot, place) = (self.scope.hidden_slot("test", later[0].place.start), test.place);
        if !self.scope.hoisted.contains(&place) {
            self.hoist(Action::Set { slot, value: test, shown: Some(Type::Flag) }, place);
        }
        Expr::new(Op::Slot(slot), [], place)
    }

    /// Checks a part of a formula that is worked out only if a test has come out one way.
    pub(super) fn provided<T>(
        &mut self,
        (written, test): (&Formula, &Checked<Expr>),
        holds: bool,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let known = self.scope.conditions.len();
        let test = test.iter().filter(|_| !self.inline_calls.is_empty()).cloned();
        let condition = |test| if holds { test } else { Expr::new(Op::Not, [test], written.place) };
        self.scope.conditions.extend(test.map(condition));
        let checked = self.assuming(written, holds, check);
        self.scope.conditions.truncate(known);
        checked
    }
}

fn has_a_gift(steps: &[Step]) -> bool {
    let mut has_one = false;
    Step::each(steps, &mut |step| has_one |= matches!(step.action, syntax::Action::Give(_)));
    has_one
}
