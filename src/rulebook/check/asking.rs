//! What can be said of a rule's throws before they are made, for asking a referee for real dice.

use std::ops::Range;

use crate::rulebook::program::{
    Action, Address, Arithmetic, CountAhead, Expr, Instruction, Op, Piece, Relation, Repeats, Slot,
    Value,
};

/// How far ahead a throw's score is looked for.
const STEPS_IN_SIGHT: usize = 200;

/// Notes the counts that will be made of each throw, and the throws that a loop will repeat.
pub fn look_ahead(code: &mut [Instruction]) {
    for at in 0..code.len() {
        let (step, later) = code[at..].split_at_mut(1);
        match &mut step[0].action {
            Action::Keep { slot, aims, .. } => *aims = counts_of(*slot, later, at + 1),
            Action::Set { slot, value, .. } if value.throws => {
                step[0].score = score_of(*slot, later)
            }
            Action::Again(top) => {
                let body = *top..at;
                note_repeats(code, body);
            }
            _ => {}
        }
    }
}

fn reads_any(formula: &Expr, slots: &[Slot]) -> bool {
    formula.any(&mut |op| matches!(op, Op::Slot(slot) | Op::Faces(slot) if slots.contains(slot)))
}

/// The one score that a named throw is held against, if that is known before it is thrown.
fn score_of(throw: Slot, later: &[Instruction]) -> Option<(Relation, Expr)> {
    let (mut found, mut written, mut has_changes) = (None, vec![throw], false);
    // The names that hold how the test came out.
    let mut verdicts = Vec::new();
    for Instruction { action, .. } in later.iter().take(STEPS_IN_SIGHT) {
        // A step like `hit = yes if throw = 6` overrules the score.
        if action.written().iter().any(|slot| verdicts.contains(slot)) {
            return None;
        }
        let mut formulas = Vec::from_iter(action.formulas().into_iter().map(|it| (it, false)));
        while let Some((formula, is_a_failure)) = formulas.pop() {
            if has_several_scores(throw, formula) || has_an_exception(throw, formula) {
                return None;
            }
            let parts = formula.parts.iter().enumerate();
            formulas.extend(parts.map(|(at, it)| (it, is_a_failure != is_denied(formula, at))));
            let Some((relation, score)) = held_against(throw, formula) else { continue };
            let relation = if is_a_failure { relation.opposite() } else { relation };
            let is_known = !score.throws && !reads_any(&score, &written) && !has_changes;
            if !is_known || found.replace((relation, score)).is_some() {
                return None;
            }
            if matches!(action, Action::Set { value, .. } if std::ptr::eq(value, formula)) {
                verdicts.extend(action.written());
            }
        }
        if action.written().contains(&throw) {
            return None;
        }
        written.extend(action.written());
        has_changes |= matches!(
            action,
            Action::Change(_) | Action::Call(_) | Action::Add(_) | Action::Remove(..)
        );
    }
    found
}

/// Whether an `if(…)` tests a throw in one of its ways, or takes a word according to it.
fn has_several_scores(throw: Slot, formula: &Expr) -> bool {
    fn is_tested(throw: Slot, formula: &Expr) -> bool {
        held_against(throw, formula).is_some()
            || formula.parts.iter().any(|it| is_tested(throw, it))
    }
    let (Op::If, [test, ways @ ..]) = (&formula.op, &formula.parts[..]) else { return false };
    let is_a_word = |way: &Expr| matches!(way.as_constant(), Some(Value::Word(_)));
    ways.iter().any(|way| is_tested(throw, way) || is_a_word(way) && is_tested(throw, test))
}

/// `throw = 6 or throw >= need`, in which the score is not the whole story.
fn has_an_exception(throw: Slot, formula: &Expr) -> bool {
    fn tests(formula: &Expr) -> Vec<&Expr> {
        match formula.op {
            Op::And | Op::Or | Op::Not => formula.parts.iter().flat_map(tests).collect(),
            _ => vec![formula],
        }
    }
    let of_the_throw = tests(formula).into_iter().filter(|test| reads_any(test, &[throw]));
    let (scores, others): (Vec<_>, Vec<_>) =
        of_the_throw.partition(|test| held_against(throw, test).is_some());
    !scores.is_empty() && !others.is_empty()
}

/// Whether a part of a formula is a test that must fail for it to come to anything.
fn is_denied(formula: &Expr, part: usize) -> bool {
    let is_nothing =
        |it: &Expr| it.as_constant().is_some_and(|it| [0i64.into(), false.into()].contains(it));
    match formula.op {
        Op::Not => true,
        Op::If => part == 0 && is_nothing(&formula.parts[1]),
        _ => false,
    }
}

/// A test for one total, like a blunder on 12, is no score.
fn held_against(throw: Slot, test: &Expr) -> Option<(Relation, Expr)> {
    match (&test.op, &test.parts[..]) {
        (Op::Compare(Relation::Equal | Relation::Unequal), _) => None,
        (Op::Compare(relation), [left, right]) => {
            let turned = || Some((relation.turned(), for_bare_dice(throw, right, left)?));
            for_bare_dice(throw, left, right).map(|score| (*relation, score)).or_else(turned)
        }
        _ => None,
    }
}

/// What is left of a score once the modifiers of `throw + A - B` have been moved over to it.
fn for_bare_dice(throw: Slot, modified: &Expr, score: &Expr) -> Option<Expr> {
    let (sign, dice, modifier) = match (&modified.op, &modified.parts[..]) {
        (Op::Slot(slot), _) if *slot == throw => return Some(score.clone()),
        (Op::Arithmetic(Arithmetic::Add), [dice, more]) => (Arithmetic::Subtract, dice, more),
        (Op::Arithmetic(Arithmetic::Subtract), [dice, less]) => (Arithmetic::Add, dice, less),
        _ => return None,
    };
    let score = for_bare_dice(throw, dice, score)?;
    Some(Expr::new(Op::Arithmetic(sign), [score, modifier.clone()], modified.place))
}

/// The counts of a throw that the next steps will make, of what is known already. The steps that
/// are `later` begin at the address `from`.
fn counts_of(throw: Slot, later: &[Instruction], from: Address) -> Vec<CountAhead> {
    let (mut known, mut written) = (Vec::<CountAhead>::new(), vec![throw]);
    // Each test that the step is under, how it must come out, and where its steps end.
    let mut tests: Vec<(&Expr, bool, Address)> = Vec::new();
    let (mut is_in_sight, mut has_others) = (true, false);
    for (at, Instruction { action, .. }) in (from..).zip(later) {
        tests.retain(|(.., end)| at < *end);
        let is_known = |held: &Expr| !held.throws && !reads_any(held, &written);
        for count in counts_in(action, throw) {
            if is_in_sight && count.parts[2..].iter().all(is_known) {
                let provided = tests.iter().map(|&(test, holds, _)| (test.clone(), holds));
                let (count, provided) = (count.clone(), provided.collect());
                known.push(CountAhead { count, provided, has_others: false });
            } else {
                // To tell only some of the faces that it counts would mislead.
                known.retain(|other| name_of(&other.count) != name_of(count));
            }
        }
        has_others |= (action.formulas().iter())
            .any(|it| is_counted_sometimes(it, throw, false) || is_tested_whole(it, throw));
        match (action, tests.last_mut()) {
            // What they need is the same after some have been thrown again.
            (Action::Keep { slot, throw: again, .. }, _)
                if *slot == throw && is_a_reroll_of(throw, again) => {}
            _ if action.written() == [throw] => break,
            (Action::Set { .. } | Action::Keep { .. }, _) => written.extend(action.written()),
            (Action::Unless(test, end), _) if is_known(test) => tests.push((test, true, *end)),
            (Action::Jump(to), Some((_, holds @ true, end))) if *end == at + 1 && *to > at => {
                (*holds, *end) = (false, *to);
            }
            _ => is_in_sight = false,
        }
    }
    known.into_iter().map(|count| CountAhead { has_others, ..count }).collect()
}

/// Whether a formula holds a throw's total against a score, which no count of its faces would tell.
fn is_tested_whole(formula: &Expr, throw: Slot) -> bool {
    held_against(throw, formula).is_some()
        || formula.parts.iter().any(|part| is_tested_whole(part, throw))
}

/// Whether a formula counts a throw in a way of an `if(…)`.
fn is_counted_sometimes(formula: &Expr, throw: Slot, is_in_a_way: bool) -> bool {
    let mut parts = formula.parts.iter().enumerate();
    is_in_a_way && matches!(formula.op, Op::Faces(slot) if slot == throw)
        || parts.any(|(at, part)| {
            is_counted_sometimes(part, throw, is_in_a_way || at > 0 && matches!(formula.op, Op::If))
        })
}

/// Those that a step is sure to make of a throw.
fn counts_in(action: &Action, throw: Slot) -> Vec<&Expr> {
    let (mut formulas, mut counts) = (action.formulas(), Vec::new());
    while let Some(formula) = formulas.pop() {
        match formula.op {
            Op::Count(_) if matches!(formula.parts[0].op, Op::Faces(slot) if slot == throw) => {
                counts.push(formula);
            }
            Op::Arithmetic(_) | Op::Compare(_) | Op::Extreme(_) => {
                formulas.extend(formula.parts.iter().rev());
            }
            _ => {}
        }
    }
    counts
}

fn is_a_reroll_of(throw: Slot, dice: &Expr) -> bool {
    matches!(dice.op, Op::RerollKept(_) | Op::RerollListed(_))
        && matches!(dice.parts[0].op, Op::Faces(slot) if slot == throw)
}

fn name_of(count: &Expr) -> Option<&str> {
    if let Op::Count(name) = &count.op { Some(name) } else { None }
}

/// The dice of a formula, if it is sure to throw just those.
fn only_throw(formula: &Expr) -> Option<&Expr> {
    let mut throwing = formula.parts.iter().enumerate().filter(|(_, part)| part.throws);
    match (throwing.next(), throwing.next(), &formula.op) {
        _ if formula.remakes_dice() => None,
        (None, _, Op::Draw(_) | Op::OneOf(_))
        | (_, _, Op::Reroll | Op::Ask(_))
        | (_, Some(_), _) => None,
        (None, ..) => formula.throws.then_some(formula),
        (_, _, Op::Throw(..) | Op::Draw(_) | Op::OneOf(_)) => None,
        (Some((1.., _)), _, Op::If | Op::And | Op::Or) => None,
        (Some((1.., _)), _, op) if op.goes_through_a_list() => None,
        (Some((_, part)), ..) => only_throw(part),
    }
}

/// `body` begins at the top of a loop.
fn note_repeats(code: &mut [Instruction], body: Range<usize>) {
    let (passes, is_each) = match code[body.start].action {
        Action::CountDown(passes, _) => (passes, false),
        Action::Take { list, .. } => (list, true),
        _ => return,
    };
    let steps = &code[body.clone()];
    let written = Vec::from_iter(steps.iter().flat_map(|step| step.action.written()));
    let changes_things = steps.iter().any(|step| {
        matches!(
            step.action,
            Action::Change(_) | Action::Call(_) | Action::Add(_) | Action::Remove(..)
        )
    });
    let varies = |formula: &Expr| {
        reads_any(formula, &written)
            || changes_things && !is_each && formula.any(&mut |op| matches!(op, Op::Field(_)))
    };
    // Steps before this address are under an `if`, or in a loop of their own.
    let mut skipped_to = body.start + 1;
    for (at, step) in code.iter_mut().enumerate().take(body.end).skip(body.start + 1) {
        let Instruction { action, label, repeats, .. } = step;
        let throwing = Vec::from_iter(action.formulas().into_iter().filter(|it| it.throws));
        if let ([formula], true) = (&throwing[..], at >= skipped_to)
            && let Some(dice) = only_throw(formula)
            && !reads_any(dice, &written)
            && !(matches!(dice.op, Op::Throw(..)) && varies(dice))
            && !label
                .iter()
                .flat_map(|label| Piece::formulas(label))
                .any(|it| reads_any(it, &written))
            && !matches!(action, Action::Keep { .. })
        {
            let may_vary = needs_of(formula).into_iter().any(varies);
            // Throws for different things are alike only if they need the same.
            *repeats = (!(is_each && may_vary)).then_some(Repeats { passes, may_vary });
        }
        skipped_to = action
            .jumps_to()
            .filter(|&to| to <= body.end && (is_each || !tests_for_none(action)))
            .map_or(skipped_to, |to| to.max(skipped_to));
    }
}

/// `if victim <> none` seldom fails until the loop has nothing left to do, like an early `stop`.
fn tests_for_none(action: &Action) -> bool {
    let Action::Unless(Expr { op: Op::Compare(Relation::Unequal), parts, .. }, _) = action else {
        return false;
    };
    parts.iter().any(|part| part.as_constant() == Some(&Value::None))
}

/// What a formula's throw is compared with, and what is added to it for that.
fn needs_of(formula: &Expr) -> Vec<&Expr> {
    match formula.op {
        Op::Compare(_) | Op::Count(_) if formula.throws => vec![formula],
        _ => formula.parts.iter().filter(|part| part.throws).flat_map(needs_of).collect(),
    }
}
