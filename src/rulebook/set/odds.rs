//! A book's odds, as the engine gives those of any rule.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;

use super::campaign::{Looking, Reader};
use super::inputs::Inputs;
use super::paying::Payment;
use super::playing::Playing;
use super::{Book, parts};
use crate::base::error::{Cause, Result, error};
use crate::base::text::list;
use crate::base::value;
use crate::engine::odds::{self, OwnOdds, Question, Remarked, effort};
use crate::engine::source::Live;
use crate::engine::{Game, Play};
use crate::rulebook::odds::{self as book_odds, Caveats, Chances, Tally};
use crate::rulebook::program::{Action, Gift, Op, RoutineId, Type, Value};
use crate::rulebook::run::Machine;

const NO_GOAL: &str = "To wait for something else, give the rule a `goal` line.";
const AGREES: &str = "A player who is asked is taken to say yes, or to take the highest number or \
                      the first on offer. End the line with `= no` to have him refuse all that he can.";
const DECLINES: &str =
    "A player who is asked is taken to say no, or to take the lowest number or none.";
const ONE_PHASE: &str = "These are the odds of the next phase alone.";
const OWES: &str = "It may leave a rule owed, which these odds do not settle.";

pub struct Weigher {
    pub book: Rc<Book>,
    pub rule: RoutineId,
}

/// The odds of one go, and the gifts that are exact even if it has been sampled.
struct Weighed<'a> {
    tally: Tally,
    exact: Vec<usize>,
    inputs: Inputs,
    reader: Reader<'a>,
}

impl Weigher {
    /// Weighs the rule with what it leaves owed; or alone, if that cannot be worked out.
    fn following_debts<T>(&self, weigh: impl Fn(RoutineId) -> Result<T>) -> Result<T> {
        match self.book.program[self.rule].settled.map(&weigh) {
            Some(Err(fault)) if fault.cause != Cause::Abandoned => weigh(self.rule),
            settled => settled.unwrap_or_else(|| weigh(self.rule)),
        }
    }

    /// It is `next` with a number, which passes over any goes that are left.
    fn goes_by_phases(&self, question: &Question) -> bool {
        self.rule == self.book.program.next() && question.args.all("phases").next().is_some()
    }

    /// What the rule is given, and the campaign as the exact odds read it. `rule` is its own
    /// routine, or the one that goes on to pay its debts.
    fn prepare<'a>(
        &'a self,
        question: &'a Question,
        rule: RoutineId,
    ) -> Result<(Inputs, Looking<'a>)> {
        let mut reader = Reader::new(&self.book);
        let payment = Payment::of(&self.book, self.rule, question.args, &question.game)?;
        let mut inputs = Inputs::of(&mut reader, self.rule, &payment.args)?;
        inputs.values.extend(self.goes_by_phases(question).then_some(true.into()));
        let mut reader = parts::with_stand_ins_made(reader, &inputs.named, &question.game)?;
        reader.policy.declines = question.declines;
        reader.policy.followed = (rule != self.rule).then(Default::default);
        let mut machine = Machine::new(&self.book.program, Looking::new(reader, &question.game));
        if !question.force {
            inputs.check_in_play(&mut machine)?;
        }
        Ok((inputs, machine.host))
    }

    fn asked<'a>(
        &'a self,
        rule: RoutineId,
        inputs: &'a Inputs,
        force: bool,
    ) -> book_odds::Question<'a> {
        let (program, Inputs { values, named, .. }) = (&self.book.program, inputs);
        book_odds::Question { program, rule, inputs: values, named, force }
    }

    fn once<'a>(&'a self, question: &'a Question, rule: RoutineId) -> Result<Weighed<'a>> {
        let (inputs, mut looking) = self.prepare(question, rule)?;
        let asked = self.asked(rule, &inputs, question.force);
        if let Some(tally) = effort::within(effort::EXACT, |it| asked.exactly(&mut looking, it))? {
            return Ok(Weighed { tally, exact: Vec::new(), inputs, reader: looking.reader });
        }
        // Following a debt may need samples, where the rule's own results do not.
        let alone = self.asked(self.rule, &inputs, question.force);
        let spare = if rule == self.rule { 0 } else { effort::EXACT / 2 };
        let easy = match effort::within(spare, |it| alone.exactly(&mut looking, it))? {
            Some(tally) => tally.gifts.into_iter().map(Some).collect(),
            None => alone.easy_gifts(&mut looking)?,
        };
        let exact = easy.iter().positions(Option::is_some).collect();
        let (mut tally, reader) = with_sampler(question, looking.reader, |dice| {
            asked.sampled(dice).map(|(tally, dice)| (tally, dice.reader))
        })?;
        for (sampled, easy) in tally.gifts.iter_mut().zip(easy) {
            if let Some(exact) = easy {
                *sampled = exact;
            }
        }
        Ok(Weighed { tally, exact, inputs, reader })
    }

    /// A remark, if the rule or a debt that has been followed has a question in it.
    fn asks(&self, reader: &Reader) -> Option<String> {
        let rules = reader.policy.followed.iter().flatten().copied().chain([self.rule]);
        let mut formulas =
            rules.flat_map(|it| reader.book.program.actions_from(it)).flat_map(Action::formulas);
        let asks = formulas.any(|formula| formula.any(&mut |op| matches!(op, Op::Ask(_))));
        asks.then(|| if reader.policy.declines { DECLINES } else { AGREES }.into())
    }

    fn repeated(&self, question: &Question, rule: RoutineId) -> Result<Remarked<odds::Until>> {
        let (inputs, mut looking) = self.prepare(question, rule)?;
        let (asked, rule) =
            (self.asked(rule, &inputs, question.force), &self.book.program[self.rule]);
        if !asked.has_goal() {
            return Err(error!("`{}` has nothing to wait for", rule.name).hint(
                "leave out `until`; or give the rule a `goal`, or its target an `out when`",
            ));
        }
        let exact = effort::within(effort::EXACT, |it| asked.exactly_until(&mut looking, it))?;
        let ((until, Caveats { owes, overruled }), reader) = match exact {
            Some(exact) => (exact, looking.reader),
            None => with_sampler(question, looking.reader, |dice| {
                asked.sampled_until(dice).map(|(found, dice)| (found, dice.reader))
            })?,
        };
        let is_aimless = rule.goal.is_none() && until.turns.iter().all(|turn| turn.won == 0.0);
        let remarks = [
            overruled.map(|refusal| format!("Later tries overrule this: {refusal}")),
            followed(&reader),
            self.asks(&reader),
            is_aimless.then(|| NO_GOAL.into()),
            owes.then(|| OWES.into()),
        ];
        Ok(Remarked {
            answer: until,
            changes: None,
            remarks: remarks.into_iter().flatten().collect(),
        })
    }
}

/// Lends dice for trying a rule many times.
fn with_sampler<'a, T>(
    question: &Question,
    reader: Reader<'a>,
    sample: impl FnOnce(Playing<'a, '_, '_, '_>) -> Result<T>,
) -> Result<T> {
    let mut dice = Live::for_sampling(question.seed);
    let mut play = Play::new(question.game.clone(), question.set, question.force, &mut dice);
    let mut playing = Playing::new(reader, &mut play);
    playing.is_trial = true;
    sample(playing)
}

fn followed(reader: &Reader) -> Option<String> {
    let rules = reader.policy.followed.as_ref().filter(|rules| !rules.is_empty())?;
    let names = rules.iter().sorted().map(|rule| format!("`{}`", reader.book.program[*rule].name));
    Some(format!("This includes any {} that is then owed.", list(names, "or")))
}

fn shown(
    chances: &Chances,
    holds: &Type,
    reader: &Reader,
    game: &Game,
) -> BTreeMap<value::Value, f64> {
    let mut shown = BTreeMap::new();
    for (value, chance) in chances {
        let value = match reader.shown(value, holds, game) {
            Some(list @ (value::Value::List(_) | value::Value::Rows(_))) => list.spoken().into(),
            value => value.unwrap_or("none".into()),
        };
        *shown.entry(value).or_default() += chance;
    }
    shown
}

impl OwnOdds for Weigher {
    fn odds(&self, question: &Question) -> Result<Remarked<odds::Odds>> {
        let Weighed { tally: found, exact, inputs, reader } =
            self.following_debts(|rule| self.once(question, rule))?;
        let (program, game, method) = (&self.book.program, &question.game, found.method);
        let (gives, key) =
            (&program[self.rule].gives, |gift: &Gift| gift.name.replace('-', "_").into());
        let gifts = gives.iter().zip(&found.gifts).filter(|(_, it)| !it.is_empty());
        let gifts = gifts.map(|(gift, it)| (key(gift), shown(it, &gift.holds, &reader, game)));
        let exact = exact.into_iter().map(|gift| key(&gives[gift])).collect();

        let mut changes = Vec::new();
        for (&(thing, field), chances) in &found.fields {
            let (name, field) = (reader.name(thing, game), &program[field]);
            if field.is_internal {
                continue;
            }
            let Type::PerRow(chart, each) = &field.holds else {
                changes.push((
                    format!("{name} {}", field.name).into(),
                    shown(chances, &field.holds, &reader, game),
                ));
                continue;
            };
            for (at, row) in program[*chart].rows.words().enumerate() {
                let mut of_row = Chances::default();
                chances.iter().for_each(|(rows, it)| {
                    *of_row.entry(rows.items()[at].clone()).or_default() += it
                });
                if of_row.len() > 1 || chances.len() == 1 {
                    changes.push((
                        format!("{name} {} {}", field.name, row.key()).into(),
                        shown(&of_row, each, &reader, game),
                    ));
                }
            }
        }
        let outs = inputs.named.iter().zip(&found.outs).filter(|(_, out)| **out > 0.0);
        for (&(thing, _), &out) in outs.unique_by(|(named, _)| named.0) {
            let chances = [(Value::from(true), out), (false.into(), 1.0 - out)];
            let chances =
                chances.into_iter().filter(|(it, chance)| it.is_yes() || *chance > 1e-11).collect();
            changes.push((
                format!("{} out", reader.name(thing, game)).into(),
                shown(&chances, &Type::Flag, &reader, game),
            ));
        }
        Ok(Remarked {
            answer: odds::Odds { exact, ..odds::Odds::of(method, gifts.collect()) },
            changes: Some(odds::Odds::of(method, changes)),
            remarks: [followed(&reader), self.asks(&reader), found.owes.then(|| OWES.into())]
                .into_iter()
                .chain([self.goes_by_phases(question).then(|| ONE_PHASE.into())])
                .flatten()
                .collect(),
        })
    }

    fn until(&self, question: &Question) -> Result<Remarked<odds::Until>> {
        // A goal is judged within the rule, before anything that it owes.
        match self.book.program[self.rule].goal {
            Some(_) => self.repeated(question, self.rule),
            None => self.following_debts(|rule| self.repeated(question, rule)),
        }
    }
}
