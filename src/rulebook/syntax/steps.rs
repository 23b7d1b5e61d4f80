//! Reading the steps of a rule or a phase.

use super::declarations::Reader;
use super::outline::Line;
use super::parser::{Parsed, Parser};
use super::tokens::{Sort, tokens};
use super::{Action, Call, Formula, Node, Piece, Step};
use crate::base::matching::nearest;
use crate::rulebook::mistake::{Mistake, Place};
use crate::rulebook::program::{Arithmetic, Period};

const KEYWORDS: [&str; 13] = [
    "if", "else", "repeat", "each", "refuse", "say", "do", "owe", "shuffle", "next", "stop",
    "give", "goal",
];
const TWO_VALUES: &str = "put a sign between two values, and join the words of a name with hyphens";

impl Reader<'_> {
    pub fn steps(&mut self, lines: &[Line]) -> Vec<Step> {
        let mut steps: Vec<Step> = Vec::new();
        // Whether the line above was an `if` or `else if`, so that `else` may follow.
        let mut is_open = false;
        for line in lines {
            let keyword = line.keyword().unwrap_or_default();
            let is_block = ["if", "else", "repeat", "each"].contains(&keyword);
            let under = if is_block { self.steps(&line.under) } else { Vec::new() };
            let action = match (keyword, steps.last_mut().map(|step| &mut step.action)) {
                ("else", Some(Action::If(branches, otherwise))) if is_open => {
                    match self.read(line, |parser| parser.otherwise()) {
                        Some(Some(test)) => branches.push((test, under)),
                        Some(None) => (*otherwise, is_open) = (under, false),
                        None => {}
                    }
                    self.wants_steps(line);
                    continue;
                }
                ("else", _) if is_open => continue,
                ("else", _) => self.read(line, |parser| Err(parser.stray_else())),
                _ if is_block => self.read(line, |parser| parser.block(keyword, under)),
                _ => self.read(line, |parser| parser.step(keyword)),
            };
            is_open = keyword == "if";
            let is_read = action.is_some();
            steps.extend(action.map(|action| Step { action, place: line.place }));
            match (is_read, is_block) {
                (true, true) => self.wants_steps(line),
                (true, false) => self.wants_nothing(line),
                (false, _) => self.doubt(&line.under),
            }
        }
        steps
    }

    fn wants_steps(&mut self, line: &Line) {
        if line.under.is_empty() && !self.has_mistake_in(line) {
            let way_out = "put its steps on the lines below, indented further than it is";
            self.mistakes.push(Mistake::new(line.place, "this has no steps under it", way_out));
        }
    }
}

impl Parser<'_> {
    fn stray_else(&self) -> Mistake {
        let way_out =
            "put it level with an `if` that has a line of its own, after that one's steps";
        Mistake::new(self.here(), "this `else` has no `if`", way_out)
    }

    /// The test of `else if`, or nothing for `else`.
    fn otherwise(&mut self) -> Parsed<Option<Formula>> {
        self.at += 1;
        let test = self.eat("if").then(|| self.formula()).transpose()?;
        self.finish("put the steps on the lines below, indented").map(|()| test)
    }

    fn block(&mut self, keyword: &str, steps: Vec<Step>) -> Parsed<Action> {
        self.at += 1;
        let action = match keyword {
            "if" => Action::If(vec![(self.formula()?, steps)], Vec::new()),
            "repeat" if self.eat("until") => Action::Until(self.formula()?, steps),
            "repeat" => {
                let times = self.formula()?;
                if !self.eat("time") {
                    self.expect("times", "write `repeat 3 times` or `repeat until TEST`")?;
                }
                Action::Repeat(times, steps)
            }
            _ => {
                let name = self.name("a kind", "write `each unit` or `each unit in attackers`")?;
                let every = Node::Every { kind: name.clone(), with_out: false };
                let list = match self.eat("in") {
                    true => self.formula()?,
                    false => self.narrowed(Formula { node: every, place: name.place })?,
                };
                Action::Each { name, list, steps }
            }
        };
        self.finish("put the steps on the lines below, indented").map(|()| action)
    }

    /// A step of one line, with any closing `if`.
    fn step(&mut self, keyword: &str) -> Parsed<Action> {
        let start = self.here();
        self.at += usize::from(KEYWORDS.contains(&keyword));
        let action = match keyword {
            "refuse" => {
                Action::Refuse(self.pieces("refuse \"It is out of range.\" if range > 12")?)
            }
            "say" => Action::Say(self.pieces("say \"{target} loses {lost}.\"")?),
            "do" => Action::Do { result: None, call: self.call()? },
            "owe" => Action::Owe { call: self.call()?, delay: self.delay()? },
            "shuffle" => Action::Shuffle(self.name("a deck", "write `shuffle bag`")?),
            "next" => Action::Next,
            "stop" => Action::Stop,
            "give" => return self.gives(),
            "goal" => {
                let goal = self.formula()?;
                return self.finish(TWO_VALUES).map(|()| Action::Goal(goal));
            }
            _ => self.setting()?,
        };
        let step = Step { action, place: self.since(start) };
        let action = match self.eat("if") {
            true => Action::If(vec![(self.formula()?, vec![step])], Vec::new()),
            false => step.action,
        };
        self.finish(TWO_VALUES).map(|()| action)
    }

    fn gives(&mut self) -> Parsed<Action> {
        let way_out = "give names only, with commas between; first name a value: `lost = d6 - 1`";
        let mut names = vec![self.name("a value", way_out)?];
        while self.eat(",") {
            names.push(self.name("a value", way_out)?);
        }
        self.finish(way_out).map(|()| Action::Give(names))
    }

    fn setting(&mut self) -> Parsed<Action> {
        let target = self.value().map_err(|_| self.no_step())?;
        let change = match self.word(0) {
            Some("=") => None,
            Some("+=") => Some(Arithmetic::Add),
            Some("-=") => Some(Arithmetic::Subtract),
            _ => return Err(self.no_step()),
        };
        self.at += 1;
        if let (Some(result), None, Some("do"), Some(Sort::Name(_))) =
            (target.as_name(), change, self.word(0), self.peek(1))
        {
            self.at += 1;
            return Ok(Action::Do { result: Some(result), call: self.call()? });
        }
        Ok(Action::Set { target, change, value: self.formula()? })
    }

    /// A line that is no step at all.
    fn no_step(&mut self) -> Mistake {
        let sign = self.word(0);
        let has_equals = self.tokens.iter().any(|token| token.sort == Sort::Sign("="));
        let has_apostrophe =
            self.tokens.iter().any(|it| ["'", "’"].contains(&it.place.of(self.text)));
        self.at = 0;
        let first = self.word(0).unwrap_or_default();
        let way_out = match (first, sign, nearest(first, KEYWORDS)) {
            _ if has_apostrophe => format!("a field goes after a dot, as in {first}.hits"),
            ("else", ..) => "leave out the colon".into(),
            (_, Some(":"), _) => {
                "inputs come first, before any step; to name a value, use =".into()
            }
            (_, Some("+" | "-" | "*" | "/"), _) => {
                "to change something, write `hits += 1`, `hits -= 1` or `hits = hits * 2`".into()
            }
            ("for" | "every", ..) => "write `each unit` or `each unit in attackers`".into(),
            ("while" | "until" | "loop", ..) => "write `repeat until TEST`".into(),
            ("otherwise", ..) => "write `else`".into(),
            ("elif" | "elseif", ..) => "write `else if`".into(),
            ("end" | "endif" | "done", ..) => "leave it out: a block ends with its indent".into(),
            ("print" | "show" | "tell", ..) => "write `say \"…\"`".into(),
            ("return", ..) => "write `give NAME` for a result, or `stop` to end the rule".into(),
            ("roll" | "throw", ..) => "give the throw a name: `score = 2d6`".into(),
            ("let" | "set", ..) => format!("leave out `{first}`: write NAME = VALUE"),
            ("out", ..) => "`out when` belongs under a `kind`".into(),
            (_, _, Some(near)) if !has_equals => format!("did you mean `{near}`?"),
            _ if has_equals => {
                "a name is one word, or words joined by hyphens: hits-taken = 2".into()
            }
            _ if self.word(1) == Some("(") => format!("to run a rule, write `do {first}(…)`"),
            _ => "a step is NAME = VALUE, or begins with if, repeat, each, refuse, say, do, owe \
                  or give; a remark begins with #"
                .to_owned(),
        };
        self.at = self.tokens.len();
        Mistake::new(self.since(self.tokens[0].place), "this is not a step", way_out)
    }

    fn call(&mut self) -> Parsed<Call> {
        let way_out = "write it like morale(target)";
        let rule = self.name("a rule", way_out)?;
        let inputs = match self.word(0) {
            Some("(") => self.listed(")")?,
            Some("if" | "in") | None if !matches!(self.peek(0), Some(Sort::Number(_))) => {
                Vec::new()
            }
            Some("when") => return Err(self.wanted("`(`", way_out)),
            _ => return Err(self.wanted("`(`", "put its inputs in brackets: morale(target)")),
        };
        Ok(Call { rule, inputs })
    }

    fn delay(&mut self) -> Parsed<Option<(Formula, Period)>> {
        if !self.eat("in") {
            return Ok(None);
        }
        let length = self.sum()?;
        let period = match self.word(0) {
            Some("turn" | "turns") => Period::Turns,
            Some("day" | "days") => Period::Days,
            _ => return Err(self.wanted("`turns` or `days`", "write it like `in 2 turns`")),
        };
        self.at += 1;
        Ok(Some((length, period)))
    }

    fn pieces(&mut self, example: &str) -> Parsed<Vec<Piece>> {
        if self.peek(0) != Some(&Sort::Quoted) {
            return Err(self.wanted("a text in quotes", &format!("write it like: {example}")));
        }
        let Place { mut start, end } = self.between_quotes();
        self.at += 1;
        let mut pieces = Vec::new();
        while let Some(open) = self.text[start..end].find('{').map(|at| start + at) {
            let close = self.text[open..end].find('}').map(|at| open + at).ok_or_else(|| {
                Mistake::new((open..end).into(), "this { is never closed", "put } after the name")
            })?;
            let tokens = tokens(self.text, (open + 1..close).into())?;
            if tokens.is_empty() {
                let place = (open..close + 1).into();
                return Err(Mistake::new(place, "these braces are empty", "put a name in them"));
            }
            let mut inner = Parser::new(self.text, self.dice, &tokens);
            pieces.push(Piece::Words(self.text[start..open].into()));
            pieces.push(Piece::Value(inner.formula()?));
            inner.finish(TWO_VALUES)?;
            start = close + 1;
        }
        pieces.push(Piece::Words(self.text[start..end].into()));
        Ok(pieces)
    }
}
