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
use crate::dice::Budget;
use crate::engine::odds::{self, Method, OwnOdds, Question, Remarked, effort};
use crate::engine::source::Live;
use crate::engine::{Game, Play};
use crate::rulebook::odds::{self as book_odds, Chances};
use crate::rulebook::program::{RoutineId, Type, Value};
use crate::rulebook::run::{Campaign, Machine};

const NO_GOAL: &str = "To wait for something else, give the rule a `goal` line.";
const OWES: &str = "It may leave a rule owed, which these odds do not settle.";

pub struct Weigher {
    pub book: Rc<Book>,
    pub rule: RoutineId,
}

impl Weigher {
    /// Weighs the rule with what it leaves owed; or alone, if that cannot be worked out.
    fn following_debts<T>(&self, weigh: impl Fn(RoutineId) -> Result<T>) -> Result<T> {
        match self.book.program[self.rule].settled.map(&weigh) {
            Some(Err(fault)) if fault.cause != Cause::Abandoned => weigh(self.rule),
            settled => settled.unwrap_or_else(|| weigh(self.rule)),
        }
    }

    /// Answers exactly if it can, and otherwise by sampling.
    fn answer<'a, T>(
        &'a self,
        question: &'a Question,
        rule: RoutineId,
        exactly: impl FnOnce(&book_odds::Question, &mut dyn Campaign, Budget) -> Result<T>,
        sampled: impl for<'p, 'g, 'd> FnOnce(
            &book_odds::Question,
            Playing<'a, 'p, 'g, 'd>,
        ) -> Result<(T, Playing<'a, 'p, 'g, 'd>)>,
    ) -> Result<(T, Inputs, Reader<'a>)> {
        let (program, force) = (&self.book.program, question.force);
        let mut reader = Reader::new(&self.book);
        let payment = Payment::of(&self.book, self.rule, question.args, &question.game)?;
        let inputs = Inputs::of(&mut reader, self.rule, &payment.args)?;
        let mut reader = parts::with_stand_ins_made(reader, &inputs.named, &question.game)?;
        reader.followed = (rule != self.rule).then(Default::default);
        let mut looking = Looking::new(reader, &question.game);
        if !force {
            let mut machine = Machine::new(program, looking);
            inputs.check_in_play(&mut machine)?;
            looking = machine.host;
        }
        let asked = book_odds::Question {
            program,
            rule,
            inputs: &inputs.values,
            named: &inputs.named,
            force,
        };
        match exactly(&asked, &mut looking, Budget::of(effort::EXACT)) {
            Err(fault) if fault.cause == Cause::TooMuchWork => {
                let mut dice = Live::for_sampling(question.seed);
                let mut play = Play::new(question.game.clone(), question.set, force, &mut dice);
                let mut playing = Playing::new(looking.reader, &mut play);
                playing.is_trial = true;
                let (answer, playing) = sampled(&asked, playing)?;
                Ok((answer, inputs, playing.reader))
            }
            exact => Ok((exact?, inputs, looking.reader)),
        }
    }
}

fn followed(reader: &Reader) -> Option<String> {
    let rules = reader.followed.as_ref().filter(|rules| !rules.is_empty())?;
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
        let weigh = |rule| {
            self.answer(
                question,
                rule,
                |it, on, budget| it.exactly(on, budget),
                |it, dice| it.sampled(dice),
            )
        };
        let (found, inputs, reader) = self.following_debts(weigh)?;
        // Following a debt may need samples, where the rule's own results do not.
        let is_blurred =
            found.samples.is_some() && reader.followed.is_some() && !found.gifts.is_empty();
        let alone = is_blurred.then(|| weigh(self.rule)).transpose()?;
        let (own, own_reader) = alone.as_ref().map_or((&found, &reader), |it| (&it.0, &it.2));
        let (program, game) = (&self.book.program, &question.game);
        let method = found.samples.map_or(Method::Exact, Method::Sampled);
        let gifts =
            program[self.rule].gives.iter().zip(&own.gifts).filter(|(_, it)| !it.is_empty());
        let gifts = gifts.map(|(gift, it)| {
            (gift.name.replace('-', "_").into(), shown(it, &gift.holds, own_reader, game))
        });

        let mut changes = Vec::new();
        for (&(thing, field), chances) in &found.fields {
            let (name, field) = (reader.name(thing, game), &program[field]);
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
            answer: odds::Odds::of(
                own.samples.map_or(Method::Exact, Method::Sampled),
                gifts.collect(),
            ),
            changes: Some(odds::Odds::of(method, changes)),
            remarks: followed(&reader).into_iter().chain(found.owes.then(|| OWES.into())).collect(),
        })
    }

    fn until(&self, question: &Question) -> Result<Remarked<odds::Until>> {
        let exactly = |it: &book_odds::Question, on: &mut dyn Campaign, budget| match it.has_goal()
        {
            true => it.exactly_until(on, budget),
            false => Err(error!("`{}` has nothing to wait for", it.program[it.rule].name)
                .hint("leave out `until`; or give the rule a `goal`, or its target an `out when`")),
        };
        let weigh = |rule| self.answer(question, rule, exactly, |it, dice| it.sampled_until(dice));
        // A goal is judged within the rule, before anything that it owes.
        let has_goal = self.book.program[self.rule].goal.is_some();
        let (found, _, reader) =
            if has_goal { weigh(self.rule) } else { self.following_debts(weigh) }?;
        let turn =
            |turn: &book_odds::Turn| odds::Turn { won: turn.won, lost: turn.lost, month: None };
        let method = found.samples.map_or(Method::Exact, Method::Sampled);
        let overruled =
            found.overruled.map(|refusal| format!("Later tries overrule this: {refusal}"));
        let is_aimless = self.book.program[self.rule].goal.is_none()
            && found.turns.iter().all(|turn| turn.won == 0.0);
        Ok(Remarked {
            answer: odds::Until {
                method,
                turns: found.turns.iter().map(turn).collect(),
                has_tail: found.has_tail,
            },
            changes: None,
            remarks: [
                overruled,
                followed(&reader),
                is_aimless.then(|| NO_GOAL.into()),
                found.owes.then(|| OWES.into()),
            ]
            .into_iter()
            .flatten()
            .collect(),
        })
    }
}
