//! Telling the referee what a throw needs, and what is added to it, before it is thrown.

use super::{Event, Host, Machine, Veil};
use crate::base::error::Result;
use crate::base::text::{join, shorten, tidy};
use crate::dice::Aim;
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{
    Arithmetic, Dice, Expr, Number, Op, Relation, Rounding, Shape, Value,
};

/// One part of a sum.
struct Term<'a> {
    sign: Arithmetic,
    formula: &'a Expr,
}

/// A sum that has one throw of numbered dice added in it, and no other dice.
struct ThrownSum<'a> {
    throw: &'a Expr,
    dice: &'a Dice,
    others: Vec<Term<'a>>,
    place: Place,
}

fn terms(mut sum: &Expr) -> Vec<Term<'_>> {
    let mut terms = Vec::new();
    while let Op::Arithmetic(sign @ (Arithmetic::Add | Arithmetic::Subtract)) = sum.op {
        terms.push(Term { sign, formula: &sum.parts[1] });
        sum = &sum.parts[0];
    }
    terms.push(Term { sign: Arithmetic::Add, formula: sum });
    terms.reverse();
    terms
}

impl<'a> ThrownSum<'a> {
    fn of(sum: &'a Expr) -> Option<Self> {
        let (thrown, others): (Vec<_>, _) =
            terms(sum).into_iter().partition(|term| term.formula.throws);
        let [Term { sign: Arithmetic::Add, formula: throw }] = thrown[..] else { return None };
        let Op::Throw(dice, _) = &throw.op else { return None };
        let is_plain = matches!(dice.shape, Shape::Numbered(_)) && !throw.parts[0].throws;
        is_plain.then_some(Self { throw, dice, others, place: sum.place })
    }

    /// The totals for which `total RELATION score` holds.
    fn need(&self, relation: Relation, score: Number) -> Option<String> {
        let is_one_die = self.throw.parts[0].as_constant() == Some(&Value::from(1i64));
        let faces = self.dice.faces().filter(|_| is_one_die && self.dice.are_simple());
        let ends = faces.and_then(|faces| Some((faces.first()?.value, faces.last()?.value)));
        let whole = score.rounded(Rounding::Down, 0)?.whole()?;
        let floor = whole.saturating_sub((Number::from(whole) > score).into());
        let ceiling = whole.saturating_add((Number::from(whole) < score).into());
        let (least, most) = match relation {
            Relation::AtLeast => (ceiling, i64::MAX),
            Relation::More => (floor.saturating_add(1), i64::MAX),
            Relation::AtMost => (i64::MIN, floor),
            Relation::Less => (i64::MIN, ceiling.saturating_sub(1)),
            Relation::Equal => (ceiling, floor),
            Relation::Unequal => return None,
        };
        let (lowest, highest) = ends.unwrap_or((i64::MIN, i64::MAX));
        Some(match (least.max(lowest), most.min(highest)) {
            (least, most) if least > most => NOTHING.into(),
            (least, i64::MAX) => format!("{least} or more"),
            (i64::MIN, most) => format!("{most} or less"),
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("{least}-{most}"),
        })
    }
}

/// What a throw needs when no score will do.
const NOTHING: &str = "nothing";

impl<H: Host> Machine<'_, H> {
    /// Works out a sum or a comparison, if there is anything to say before its throw.
    #[inline(never)]
    pub(super) fn aimed_value(&mut self, formula: &Expr) -> Result<Option<Value>> {
        match formula.op {
            Op::Compare(relation) => self.aimed_test(relation, formula),
            _ => ThrownSum::of(formula).map(|sum| self.aimed_sum(&sum)).transpose(),
        }
    }

    /// Works out a comparison in which one side is such a sum, and the other has no dice.
    fn aimed_test(&mut self, relation: Relation, test: &Expr) -> Result<Option<Value>> {
        let (sum, score, relation) = match &test.parts[..] {
            [sum, score] if !score.throws => (sum, score, relation),
            [score, sum] if !score.throws => (sum, score, relation.turned()),
            _ => return Ok(None),
        };
        let Some(sum) = ThrownSum::of(sum) else { return Ok(None) };
        let (added, modifiers) = self.modifiers(&sum)?;
        let (score, parts) = self.score(score)?;
        let need = match score.number().minus(added) {
            Some(score) if !score.is_endless() => sum.need(relation, score),
            _ if self.compare(relation, &0i64.into(), &score, test.place) => None,
            _ => Some(NOTHING.into()).filter(|_| !added.is_endless()),
        };
        let modifiers = join(parts.into_iter().chain(modifiers), "; ");
        let total = self.aimed(&sum, added, Aim { need, modifiers })?;
        Ok(Some(self.compare(relation, &total, &score, test.place).into()))
    }

    /// Works out a throw that a later step will compare with a score. A hidden score is not told.
    pub(super) fn aimed_ahead(
        &mut self,
        throw: &Expr,
        relation: Relation,
        score: &Expr,
    ) -> Result<Value> {
        let Some(sum) = ThrownSum::of(throw) else { return self.value(throw) };
        let looked_ahead = self.hushed(|machine| Ok(machine.glimpse(|it| it.score(score))))?;
        let Some(((score, parts), Veil::Open)) = looked_ahead else { return self.aimed_sum(&sum) };
        let (added, modifiers) = self.modifiers(&sum)?;
        let score = score.number().minus(added).filter(|score| !score.is_endless());
        let need = score.and_then(|score| sum.need(relation, score));
        self.aimed(
            &sum,
            added,
            Aim { need, modifiers: join(parts.into_iter().chain(modifiers), "; ") },
        )
    }

    /// Works out such a sum where nothing is known of what it needs.
    fn aimed_sum(&mut self, sum: &ThrownSum) -> Result<Value> {
        let (added, modifiers) = self.modifiers(sum)?;
        self.aimed(sum, added, Aim { need: None, modifiers: modifiers.unwrap_or_default() })
    }

    fn aimed(&mut self, sum: &ThrownSum, added: Number, aim: Aim) -> Result<Value> {
        let thrown = self.aiming(aim, |this| this.number(sum.throw))?;
        Ok(self.arithmetic(Arithmetic::Add, thrown, added, sum.place)?.into())
    }

    pub(super) fn aiming<T>(
        &mut self,
        aim: Aim,
        throw: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.host.tell(Event::Aiming(Some(aim)))?;
        let thrown = throw(self)?;
        self.host.tell(Event::Aiming(None))?;
        Ok(thrown)
    }

    /// The values that the test of a count holds, and the modifiers among them.
    pub(super) fn hold_aiming(
        &mut self,
        parts: &[Expr],
        test: &Expr,
    ) -> Result<(Vec<Value>, Option<Aim>)> {
        if !self.host.listens() || parts.iter().any(|part| part.throws) {
            return Ok((self.hold(parts)?, None));
        }
        let is_the_face = |term: &Term| matches!(term.formula.op, Op::Face);
        let sums = test.parts.iter().map(terms);
        let added = sums.filter(|sum| sum.iter().any(is_the_face)).flatten().collect::<Vec<_>>();
        let (mut held, mut told) = (Vec::new(), Vec::new());
        for (at, formula) in parts.iter().enumerate() {
            let is_this = |term: &&Term| matches!(term.formula.op, Op::Held(own) if own == at);
            let (value, parts) = match added.iter().find(is_this) {
                Some(&Term { sign, .. }) => {
                    let value = self.value(formula)?;
                    let worth =
                        self.arithmetic(sign, Number::ZERO, value.number(), formula.place)?;
                    (value, self.told(formula, worth, true).map(|told| told + " to each die"))
                }
                None => self.score(formula)?,
            };
            held.push(value);
            told.extend(parts);
        }
        Ok((held, Some(Aim { need: None, modifiers: told.join("; ") })))
    }

    /// What is added to a throw, and that in words: "firer.bonus +1 to the throw".
    fn modifiers(&mut self, sum: &ThrownSum) -> Result<(Number, Option<String>)> {
        let (added, told) = self.add_up(&sum.others, true, sum.place)?;
        Ok((added, (!told.is_empty()).then(|| format!("{} to the throw", told.join(", ")))))
    }

    /// A score that is needed; and its parts in words, if it has several: "need 5, cover +1".
    fn score(&mut self, score: &Expr) -> Result<(Value, Option<String>)> {
        let terms = terms(score);
        if terms.len() == 1 {
            return Ok((self.value(score)?, None));
        }
        let (total, told) = self.add_up(&terms, false, score.place)?;
        Ok((total.into(), (told.len() > 1).then(|| told.join(", "))))
    }

    /// The total of some terms, and those of them that are not 0 in words.
    fn add_up(
        &mut self,
        terms: &[Term],
        are_all_signed: bool,
        place: Place,
    ) -> Result<(Number, Vec<String>)> {
        let (mut total, mut told) = (Number::ZERO, Vec::new());
        for Term { sign, formula } in terms {
            let number = self.number(formula)?;
            let worth = self.arithmetic(*sign, Number::ZERO, number, place)?;
            total = self.arithmetic(*sign, total, number, place)?;
            told.extend(self.told(formula, worth, are_all_signed || !told.is_empty()));
        }
        Ok((total, told))
    }

    /// "cover +1", unless it is worth nothing.
    fn told(&self, formula: &Expr, worth: Number, is_signed: bool) -> Option<String> {
        let sign = if is_signed && worth > Number::ZERO && !worth.is_endless() { "+" } else { "" };
        let written = tidy(self.written(formula.place));
        let name = if formula.as_constant().is_some() { "" } else { &written };
        let told = format!("{} {sign}{worth}", shorten(name, 40));
        (worth != Number::ZERO).then(|| told.trim_start().to_owned())
    }
}
