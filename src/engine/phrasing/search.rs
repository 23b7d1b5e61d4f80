//! The ways in which a line might be written plainly, and the choice among them.

use itertools::Itertools;

use super::jargon::{Needs, Terms};
use super::tokens::Token;
use crate::base::error::{Cause, Error, Result, error};
use crate::base::text::{join, list, shorten};

/// How many wordings of a line are tried. Those beyond need more rewording than any of these.
const MOST_WORDINGS: usize = 128;

/// What a way costs, if it is not simply what a word means.
pub const LEFT_OUT: u32 = 1;
pub const SUPPLIED: u32 = 2;
const LITERAL: u32 = 3;

/// One way to write one token.
#[derive(Clone)]
pub struct Way {
    text: String,
    cost: u32,
    /// It is left out for saying again one of these, which the line must then have.
    repeats: Vec<String>,
}

impl Way {
    pub fn new(text: impl Into<String>, cost: u32) -> Self {
        Self { text: text.into(), cost, repeats: Vec::new() }
    }
}

/// The ways to write one of some tokens, in any command.
pub fn ways(tokens: &[Token], at: usize, terms: &Terms) -> Vec<Way> {
    let token = &tokens[at];
    if token.word.is_empty() || token.is_number() {
        return vec![Way::new(&token.text, 0)];
    }
    let next = tokens[at + 1..].iter().find(|next| !next.is_small());
    // `from 36` is not the `from` of `from WORK`.
    let is_before_a_number = token.is_small() && next.is_some_and(Token::is_number);
    let term = terms.term(&token.word).filter(|it| !(is_before_a_number && it.1 == Needs::Value));
    let has_number = at > 0 && tokens[at - 1].is_number();
    // A small word stands for a term only in front of that term's value: `at 12`, `in Camden`.
    let fits = |&(_, needs): &(&str, Needs)| match needs {
        _ if !token.is_small() => true,
        Needs::Number => {
            (has_number && token.is_one_of(&["in", "back"])) || next.is_some_and(Token::is_number)
        }
        _ => next.is_some_and(|next| {
            next.thing.is_some() || !(next.is_number() || terms.is_of_the_game(&next.word))
        }),
    };
    let meanings =
        terms.meanings(&token.word).into_iter().filter(fits).map(|it| it.0).collect_vec();
    let is_its_own = term.is_some() || token.thing.is_some();

    let mut ways = Vec::new();
    if token.thing.is_none() && !token.is_small() {
        let said = meanings.iter().copied().chain(term.map(|it| it.0)).filter(|it| !it.is_empty());
        let repeats = said.map(Into::into).collect_vec();
        let cost = if is_its_own { SUPPLIED } else { 0 };
        ways.extend((!repeats.is_empty()).then(|| Way { repeats, ..Way::new("", cost) }));
    }
    let is_a_value =
        at > 0 && terms.term(&tokens[at - 1].word).is_some_and(|it| it.1 == Needs::Value);
    match term {
        Some((term, _)) if token.thing.is_none() => {
            ways.extend(
                [term].into_iter().chain(terms.kindred(&token.word)).map(|it| Way::new(it, 0)),
            );
        }
        _ if token.is_small() => {}
        _ if is_its_own || is_a_value || meanings.is_empty() => ways.push(Way::new(&token.text, 0)),
        _ => ways.push(Way::new(&token.text, LITERAL)),
    }
    // What a number counts is never idle: 5,000 men are not 5,000 brigades.
    let counts =
        has_number && !(at > 1 && terms.knows(&tokens[at - 2].word) && !tokens[at - 2].is_small());
    for meaning in
        meanings.into_iter().filter(|it| !(it.is_empty() && (counts || token.thing.is_some())))
    {
        ways.push(match meaning {
            "" if is_its_own => Way::new("", LITERAL),
            _ if is_its_own => Way::new(meaning, SUPPLIED),
            "" => Way::new("", LEFT_OUT),
            _ => Way::new(meaning, is_a_value.into()),
        });
    }
    ways.extend(token.is_small().then(|| Way::new("", LEFT_OUT)));
    ways.extend(token.is_one_of(&["a", "an", "another"]).then(|| Way::new("1", LITERAL)));
    ways
}

/// The lines that can be made with one way of each token, the cheapest first.
pub fn wordings(ways: &[Vec<Way>]) -> Vec<(u32, String)> {
    let mut lines: Vec<(u32, Vec<&Way>)> = vec![(0, Vec::new())];
    for ways in ways {
        let longer = lines.iter().cartesian_product(ways);
        let longer =
            longer.map(|((cost, line), way)| (cost + way.cost, [line, &[way][..]].concat()));
        lines = longer.sorted_by_key(|(cost, _)| *cost).take(MOST_WORDINGS).collect();
    }
    let says_all = |line: &[&Way]| {
        let is_said = |word: &String| line.iter().any(|way| way.text == *word);
        line.iter().all(|way| way.repeats.is_empty() || way.repeats.iter().any(is_said))
    };
    let text =
        |line: &[&Way]| join(line.iter().map(|way| &way.text).filter(|it| !it.is_empty()), " ");
    let lines = lines.into_iter().filter(|(_, line)| says_all(line));
    lines.map(|(cost, line)| (cost, text(&line))).unique_by(|(_, text)| text.clone()).collect()
}

/// A line as it has been understood: one plain wording or several, each with what it comes to.
#[derive(Clone)]
pub struct Reading<T> {
    pub cost: u32,
    pub steps: Vec<(String, T)>,
}

impl<T: PartialEq> Reading<T> {
    /// The one that `judge` accepts for the least cost. `before` is what precedes it in a line.
    pub fn of(
        wordings: impl IntoIterator<Item = (u32, String)>,
        before: &str,
        judge: impl Fn(&str) -> Result<T>,
    ) -> Result<Self> {
        let mut best = u32::MAX;
        let tried =
            wordings.into_iter().sorted_by_key(|(cost, _)| *cost).map_while(|(cost, text)| {
                let read = (cost <= best).then(|| judge(&text))?;
                best = if read.is_ok() { cost } else { best };
                Some(read.map(|meaning| Self { cost, steps: vec![(text, meaning)] }))
            });
        Self::cheapest(tried, before)
    }

    /// If there is none, the refusal is the first. One that is itself in doubt leaves them all so.
    pub fn cheapest(all: impl IntoIterator<Item = Result<Self>>, before: &str) -> Result<Self> {
        let (readings, faults): (Vec<Self>, Vec<Error>) = all.into_iter().partition_result();
        if let Some(doubt) = faults.iter().find(|fault| fault.cause == Cause::TwoReadings) {
            return Err(doubt.clone());
        }
        let mut best = readings.into_iter().min_set_by_key(|reading| reading.cost).into_iter();
        let Some(first) = best.next() else {
            return Err(faults
                .into_iter()
                .next()
                .unwrap_or_else(|| error!("that is not complete")));
        };
        match best.find(|other| !other.meanings().eq(first.meanings())) {
            Some(other) => Err(two_readings([first, other].map(|it| it.written(before)))),
            None => Ok(first),
        }
    }

    /// One after another.
    pub fn all(parts: impl IntoIterator<Item = Result<Self>>) -> Result<Self> {
        parts.into_iter().try_fold(Self { cost: 0, steps: Vec::new() }, |mut all, part| {
            let Self { cost, steps } = part?;
            all.cost = all.cost.max(cost);
            all.steps.extend(steps);
            Ok(all)
        })
    }

    pub fn dearer(self, by: u32) -> Self {
        Self { cost: self.cost + by, ..self }
    }

    fn meanings(&self) -> impl Iterator<Item = &T> {
        self.steps.iter().map(|(_, meaning)| meaning)
    }

    pub fn written(&self, before: &str) -> String {
        join(self.steps.iter().map(|(text, _)| format!("{before} {text}")), "` then `")
    }
}

pub fn two_readings(lines: [String; 2]) -> Error {
    let lines = lines.iter().map(|line| format!("`{}`", shorten(line.trim(), 120)));
    error!("that could be {}", list(lines, "or"))
        .hint("type the one that you mean")
        .cause(Cause::TwoReadings)
}
