//! Steps that have others under them, and `stop`.

use super::{Checked, Checker};
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Action, Arithmetic, Expr, Op, Rounding, Slot, Type};
use crate::rulebook::syntax::{Action as Written, Formula, Name, Node, Step};

/// Where a block stands.
#[derive(Clone, Copy)]
struct Site<'a> {
    rule: &'a str,
    /// How many loops it is in.
    depth: usize,
    place: Place,
}

impl Site<'_> {
    /// Whatever stands in for a formula with a mistake will never be run.
    fn or_nothing(self, checked: Checked<Expr>) -> Expr {
        checked.unwrap_or(Expr::constant(false, self.place))
    }
}

impl Checker<'_> {
    pub(super) fn block(&mut self, step: &Step, rule: &str, depth: usize) {
        let site = Site { rule, depth, place: step.place };
        match &step.action {
            Written::If(branches, otherwise) => self.branches(branches, otherwise, site),
            Written::Repeat(times, steps) => self.repeat(times, steps, site),
            Written::Until(test, steps) => self.until(test, steps, site),
            Written::AgainUntil(steps, test) => self.again_until(steps, test, site),
            Written::Each { name, list, sharing, steps } => {
                self.each(name, list, sharing.as_ref(), steps, site)
            }
            Written::Stop => self.stop(site.place),
            _ => {}
        }
    }

    fn branches(&mut self, branches: &[(Formula, Vec<Step>)], otherwise: &[Step], site: Site) {
        let (mut ends, mut paths) = (Vec::new(), Vec::new());
        for (at, (test, steps)) in branches.iter().enumerate() {
            self.scope.label = site.rule.into();
            let skip = Action::Unless(site.or_nothing(self.test(test)), 0);
            let (skip, before) = (self.scope.add(skip, test.place), self.scope.path.clone());
            self.assume(test, true);
            self.steps(steps, site.rule, site.depth);
            if at + 1 < branches.len() || !otherwise.is_empty() {
                ends.push(self.scope.add(Action::Jump(0), site.place));
            }
            self.scope.land(skip);
            paths.push(std::mem::replace(&mut self.scope.path, before));
            self.assume(test, false);
            // What is refused goes no further, unless it is forced.
            if let ([Step { action: Written::Refuse(_), .. }], Some(refused)) =
                (&steps[..], paths.last_mut())
            {
                refused.guards.clone_from(&self.scope.path.guards);
            }
        }
        self.steps(otherwise, site.rule, site.depth);
        ends.into_iter().for_each(|end| self.scope.land(end));
        // In the order written, which is the order in which words are offered.
        paths.push(std::mem::take(&mut self.scope.path));
        let joined = paths.into_iter().reduce(|mut all, path| {
            all.join(&path);
            all
        });
        self.scope.path = joined.unwrap_or_default();
    }

    /// Gives the slot that counts a loop's passes, or has the items that are left.
    fn begin_loop(&mut self, value: Expr, site: Site) -> Slot {
        let slot = self.scope.hidden_slot("loop", site.depth);
        self.scope.add(Action::Set { slot, value, shown: None }, site.place);
        self.scope.enter_loop(site.place);
        slot
    }

    fn repeat(&mut self, times: &Formula, steps: &[Step], site: Site) {
        let times = site.or_nothing(self.whole(times, "a number of times"));
        let is_sure = times.as_constant().is_some_and(|times| times.index() > 0);
        let slot = self.begin_loop(times, site);
        let top = self.scope.add(Action::CountDown(slot, 0), site.place);
        self.body(steps, top, site, is_sure);
        self.scope.land(top);
    }

    fn until(&mut self, test: &Formula, steps: &[Step], site: Site) {
        let slot = self.begin_loop(Expr::constant(0i64, site.place), site);
        let (top, done) = (self.scope.code.len(), self.leave_if(test, site));
        self.scope.add(Action::Pass(slot), site.place);
        let guards = self.scope.path.guards.clone();
        self.assume(test, false);
        self.body(steps, top, site, false);
        self.scope.land(done);
        self.scope.path.guards.retain(|guard| guards.contains(guard));
    }

    fn again_until(&mut self, steps: &[Step], test: &Formula, site: Site) {
        let slot = self.begin_loop(Expr::constant(0i64, site.place), site);
        let (top, before) =
            (self.scope.add(Action::Pass(slot), site.place), self.scope.path.clone());
        self.steps(steps, site.rule, site.depth + 1);
        self.scope.label = site.rule.into();
        let done = self.leave_if(test, site);
        self.scope.add(Action::Again(top), site.place);
        self.scope.land(done);
        let after = self.scope.path.clone();
        self.scope.leave_loop(site.place, before);
        self.scope.path = after;
        self.assume(test, true);
    }

    /// Adds the way out of a loop, which is still to be landed.
    fn leave_if(&mut self, test: &Formula, site: Site) -> usize {
        let goes_on = Expr::new(Op::Not, [site.or_nothing(self.test(test))], site.place);
        self.scope.add(Action::Unless(goes_on, 0), site.place)
    }

    fn each(
        &mut self,
        name: &Name,
        list: &Formula,
        sharing: Option<&(Formula, Name)>,
        steps: &[Step],
        site: Site,
    ) {
        let item = self.scope.hidden_slot("item", site.depth);
        let test = if let Node::Where(parts) = &list.node { Some(&parts[1]) } else { None };
        let (list, holds) = match self.list(list, Some(&name.key)) {
            Ok((list, holds)) => (Ok(for_each(list)), holds),
            Err(noted) => (Err(noted), Type::Unknown),
        };
        let left = sharing.map(|(amount, _)| {
            let (slot, amount) =
                (self.scope.hidden_slot("left", site.depth), self.whole(amount, "what is shared"));
            self.scope
                .add(Action::Set { slot, value: site.or_nothing(amount), shown: None }, site.place);
            slot
        });
        self.scope.path.put(item, None);
        let mut list = site.or_nothing(list);
        let hidden_test = (test.is_some() && sharing.is_none())
            .then(|| self.take_off_hidden_test(&mut list, site.depth))
            .flatten();
        let list = self.begin_loop(list, site);
        let top = self.scope.add(Action::Take { list, item, done: 0 }, site.place);
        let skip =
            hidden_test.map(|it| self.scope.add(Action::Unless(it.of(item, list), 0), site.place));
        let outer_names = self.scope.each.len();
        self.scope.each.push((name.key.clone(), item));
        self.scope.path.set(item, holds);
        if let Some((left, (_, share))) = left.zip(sharing) {
            self.take_share(share, left, list);
        }
        let guards = self.scope.path.guards.clone();
        test.into_iter().for_each(|test| self.assume_of(&name.key, test));
        self.body(steps, top, site, false);
        skip.into_iter().for_each(|skip| self.scope.land_on_the_last(skip));
        self.scope.land(top);
        self.scope.path.guards.retain(|guard| guards.contains(guard));
        self.scope.each.truncate(outer_names);
        self.scope.path.put(item, None);
    }

    /// Each takes its part of what is `left`, rounded up, with the others that are `waiting`.
    fn take_share(&mut self, name: &Name, left: Slot, waiting: Slot) {
        let (slot, place) = (self.scope.hidden_slot("share", left), name.place);
        let formula = |op, parts: Vec<Expr>| Expr::new(op, parts, place);
        let sum = |sign, one, two| formula(Op::Arithmetic(sign), vec![one, two]);
        let read = |slot| formula(Op::Slot(slot), vec![]);
        let takers = sum(
            Arithmetic::Add,
            formula(Op::Length, vec![read(waiting)]),
            Expr::constant(1i64, place),
        );
        let part = sum(Arithmetic::Divide, read(left), takers);
        let value = formula(Op::Round(Rounding::Up), vec![part, Expr::constant(0i64, place)]);
        self.scope.add(Action::Set { slot, value, shown: Some(Type::Whole) }, place);
        let value = sum(Arithmetic::Subtract, read(left), read(slot));
        self.scope.add(Action::Set { slot: left, value, shown: None }, place);
        self.scope.each.push((name.key.clone(), slot));
        self.scope.path.set(slot, Type::Whole);
    }

    fn stop(&mut self, place: Place) {
        let (jump, mut path) = (self.scope.add(Action::Jump(0), place), self.scope.path.clone());
        self.scope.stops.push(jump);
        self.scope.stopped.iter().for_each(|earlier| path.join(earlier));
        self.scope.stopped = Some(path);
        self.scope.path.is_closed = true;
    }

    /// The steps of a loop whose top is in place. `is_sure` if it makes at least one pass.
    fn body(&mut self, steps: &[Step], top: usize, site: Site, is_sure: bool) {
        let before = self.scope.path.clone();
        self.steps(steps, site.rule, site.depth + 1);
        self.scope.add(Action::Again(top), site.place);
        let after = is_sure.then(|| self.scope.path.clone());
        self.scope.leave_loop(site.place, before);
        if let Some(after) = after {
            self.scope.path = after;
        }
    }
}

fn for_each(mut list: Expr) -> Expr {
    let mut source = &mut list;
    while let Op::Where | Op::By = source.op {
        source = &mut source.parts[0];
    }
    if let Op::All(kind) = source.op {
        source.op = Op::Each(kind);
    }
    list
}
