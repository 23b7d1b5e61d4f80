//! Reading the steps of a rule or a phase.

use super::declarations::Reader;
use super::formulas::JOINING;
use super::outline::Line;
use super::parser::{Parsed, Parser};
use super::tokens::{Sort, tokens};
use super::{Action, Addition, Call, Delay, Formula, Name, Node, Piece, Step};
use crate::base::matching::nearest;
use crate::rulebook::mistake::{Mistake, Place};
use crate::rulebook::program::{Arithmetic, Duty, Period, Skip};

const KEYWORDS: [&str; 23] = [
    "if", "else", "repeat", "each", "refuse", "say", "do", "owe", "shuffle", "next", "stop",
    "give", "goal", "add", "remove", "tell", "advance", "offer", "victory", "reset", "discard",
    "cancel", "reveal",
];
const TWO_VALUES: &str = "put a sign between two values, and join the words of a name with hyphens";

impl Reader<'_> {
    pub fn steps(&mut self, lines: &[Line]) -> Vec<Step> {
        let mut steps: Vec<Step> = Vec::new();
        // Whether the line above was an `if` or `else if`, so that `else` may follow.
        let mut is_open = false;
        let mut lines = lines.iter().peekable();
        while let Some(line) = lines.next() {
            let keyword = line.keyword().unwrap_or_default();
            let is_block = ["if", "else", "repeat", "each"].contains(&keyword);
            let under = if is_block { self.steps(&line.under) } else { Vec::new() };
            self.functions.clear();
            let step = match (keyword, steps.last_mut()) {
                ("else", Some(Step { action: Action::If(branches, otherwise), functions, .. }))
                    if is_open =>
                {
                    match self.read(line, |parser| parser.otherwise()) {
                        Some(Some(test)) => branches.push((test, under)),
                        Some(None) => (*otherwise, is_open) = (under, false),
                        None => {}
                    }
                    functions.append(&mut self.functions);
                    self.wants_steps(line);
                    continue;
                }
                ("else", _) if is_open => continue,
                ("else", _) => self.read(line, |parser| Err(parser.stray_else())),
                ("repeat", _)
                    if line.tokens.len() == 1
                        && let Some(last) = lines.next_if(|it| it.keyword() == Some("until")) =>
                {
                    self.wants_nothing(last);
                    self.read(last, |parser| parser.closing_until(under))
                }
                _ if is_block => self.read(line, |parser| parser.block(keyword, under)),
                _ => self.read(line, |parser| parser.step(keyword)),
            };
            is_open = keyword == "if";
            let is_read = step.is_some();
            // A goal is worked out only for the odds, and so may run no rule.
            let functions =
                if keyword == "goal" { Vec::new() } else { std::mem::take(&mut self.functions) };
            steps.extend(step.map(|step| Step { place: line.place, functions, ..step }));
            match (is_read, is_block) {
                (true, true) => self.wants_steps(line),
                (true, false) => self.wants_nothing(line),
                (false, _) => self.doubt(&line.under),
            }
        }
        steps
    }

    pub fn wants_steps(&mut self, line: &Line) {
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

    fn block(&mut self, keyword: &str, steps: Vec<Step>) -> Parsed<Step> {
        let start = self.here();
        self.at += 1;
        let action = match keyword {
            "if" => Action::If(vec![(self.formula()?, steps)], Vec::new()),
            "repeat" if self.eat("until") => Action::Until(self.formula()?, steps),
            "repeat" if self.is_done() => {
                let way_out =
                    "write `repeat 3 times`; or put `until TEST` level with it, after its steps";
                return Err(self.wanted("a number", way_out));
            }
            "repeat" => {
                let times = self.formula()?;
                if !self.eat("time") {
                    self.expect("times", "write `repeat 3 times` or `repeat until TEST`")?;
                }
                Action::Repeat(times, steps)
            }
            _ => {
                let (name, list) = self.each()?;
                Action::Each { name, list, sharing: self.sharing()?, steps }
            }
        };
        let step = Step::new(action, self.since(start), self.label()?);
        self.finish("put the steps on the lines below, indented").map(|()| step)
    }

    /// What follows `each`: a name, and the list that it goes through.
    pub fn each(&mut self) -> Parsed<(Name, Formula)> {
        let name = self.name("a kind", "write `each unit` or `each unit in attackers`")?;
        let every = Node::Every { kind: name.clone(), with_out: false };
        let list = match self.eat("in") {
            true => self.list_or_range()?,
            false => self.narrowed(Formula { node: every, place: name.place })?,
        };
        Ok((name, list))
    }

    fn sharing(&mut self) -> Parsed<Option<(Formula, Name)>> {
        if !self.eat("sharing") {
            return Ok(None);
        }
        let (amount, way_out) = (self.sum()?, "write it like `sharing hits as share`");
        self.expect("as", way_out)?;
        Ok(Some((amount, self.name("a share", way_out)?)))
    }

    fn closing_until(&mut self, steps: Vec<Step>) -> Parsed<Step> {
        let place = self.here();
        self.at += 1;
        let action = Action::AgainUntil(steps, self.formula()?);
        self.finish(TWO_VALUES).map(|()| Step::new(action, place, None))
    }

    /// A step of one line, with any `for` and any closing `if`.
    fn step(&mut self, keyword: &str) -> Parsed<Step> {
        let start = self.here();
        self.at += usize::from(KEYWORDS.contains(&keyword));
        let action = self.action(keyword)?;
        let mut step = Step::new(action, self.since(start), self.label()?);
        if !matches!(keyword, "give" | "goal") && self.eat("if") {
            // `why` shows the step with its test.
            let (test, place) = (self.formula()?, self.since(start));
            step.place = place;
            let label = self.label()?;
            step = Step::new(Action::If(vec![(test, vec![step])], Vec::new()), place, label);
        }
        self.finish(TWO_VALUES).map(|()| step)
    }

    fn action(&mut self, keyword: &str) -> Parsed<Action> {
        Ok(match keyword {
            "refuse" => {
                Action::Refuse(self.pieces("refuse \"It is out of range.\" if range > 12")?)
            }
            "say" => Action::Say(self.pieces("say \"{target} loses {lost}.\"")?),
            "tell" => self.telling()?,
            "do" => match (self.call()?, self.delay()?) {
                (call, delay @ Some(_)) => Action::Owe { call, delay, duty: Duty::Automatic },
                (call, None) if self.eat("afterwards") => {
                    Action::Owe { call, delay: None, duty: Duty::Automatic }
                }
                (call, None) => Action::Do { result: None, call },
            },
            "owe" => Action::Owe { call: self.call()?, duty: self.owing(), delay: self.delay()? },
            "offer" => Action::Owe {
                call: self.offered()?,
                duty: Duty::Offered,
                delay: self.until_a_phase()?,
            },
            "cancel" => Action::Cancel(self.call()?),
            "victory" => Action::Victory(self.formula()?),
            "add" => Action::Add { result: None, addition: self.addition()? },
            "reset" => self.reset()?,
            "remove" => Action::Remove(self.formula()?),
            "reveal" => Action::Reveal(self.formula()?),
            "advance" => self.advance()?,
            "discard" => self.discard()?,
            "shuffle" => Action::Shuffle(self.name("a deck", "write `shuffle bag`")?),
            "next" if self.eat("turn") => Action::Next(Some(Skip::Turn)),
            "next" if self.eat("game") => Action::Next(Some(Skip::Game)),
            "next" if self.eat("side") => Action::Next(Some(Skip::Side)),
            "next" if self.eat("phase") => Action::NextPhase(
                self.name("a phase", "write `next phase firing`, or `next` alone")?,
            ),
            "next" => Action::Next(None),
            "stop" => Action::Stop,
            "give" => self.gives()?,
            "goal" => Action::Goal(self.formula()?),
            _ => self.setting()?,
        })
    }

    fn advance(&mut self) -> Parsed<Action> {
        let length = self.sum()?;
        let (unit, is_months) = match self.word(0).map(|word| word.trim_end_matches('s')) {
            Some("day") => (1, false),
            Some("week") => (7, false),
            Some("month") => (1, true),
            Some("season") => (3, true),
            Some("year") => (12, true),
            _ => {
                let way_out = "write it like `advance 3 days`, or weeks, months, seasons or years";
                return Err(self.wanted("a span of time", way_out));
            }
        };
        self.at += 1;
        Ok(Action::Advance { length, is_months, unit })
    }

    fn discard(&mut self) -> Parsed<Action> {
        let (card, way_out) = (self.formula()?, "write it like `discard card to pack`");
        self.expect("to", way_out)?;
        Ok(Action::Discard(card, self.name("a deck", way_out)?))
    }

    /// `reset fired, moved of every unit` is a loop that sets each field.
    fn reset(&mut self) -> Parsed<Action> {
        let way_out = "write it like `reset fired, moved of every unit`";
        let fields = self.names("a field", way_out)?;
        self.expect("of", way_out)?;
        let things = self.formula()?;
        let list = Formula { place: things.place, node: Node::AsList(things.into()) };
        let step = |field: Name| {
            let (place, target) = (field.place, Formula::of_each_one(field));
            let value = Formula { node: Node::StartOf(target.clone().into()), place };
            Step::new(Action::Set { target, change: None, value }, place, None)
        };
        Ok(Action::for_each_one(list, fields.into_iter().map(step).collect()))
    }

    fn label(&mut self) -> Parsed<Option<Vec<Piece>>> {
        self.eat("for").then(|| self.pieces("throw = 5d6 for \"{weapon} to hit\"")).transpose()
    }

    fn telling(&mut self) -> Parsed<Action> {
        let example = "tell target.side \"{scout} is seen.\"";
        if self.peek(0) == Some(&Sort::Quoted) && self.peek(1) != Some(&Sort::Quoted) {
            let way_out = format!("write `say` to tell everyone; or for one side: {example}");
            return Err(self.wanted("a side", &way_out));
        }
        Ok(Action::Tell { to: self.value()?, pieces: self.pieces(example)?, delay: self.delay()? })
    }

    fn addition(&mut self) -> Parsed<Addition> {
        let way_out = "write it like `add unit with type = heavy, side = playing`; to add to a \
                       number, write `hits += 1`";
        let kind = self.name("a kind", way_out)?;
        let name = self.eat("called").then(|| self.pieces("add unit called \"{name}\""));
        let (name, mut given) = (name.transpose()?, Vec::new());
        while self.eat(if given.is_empty() { "with" } else { "," }) {
            let field = self.name("a field", way_out)?;
            self.expect("=", way_out)?;
            given.push((field, self.formula()?));
        }
        Ok(Addition { kind, name, given })
    }

    fn offered(&mut self) -> Parsed<Call> {
        let call = self.call()?;
        if self.word(0) == Some("once") {
            let way_out = "`cancel` any earlier offer first";
            return Err(Mistake::new(self.here(), "only `owe` can have `once`", way_out));
        }
        Ok(call)
    }

    pub fn owing(&mut self) -> Duty {
        if self.eat("once") { Duty::OwedOnce } else { Duty::Owed }
    }

    fn gives(&mut self) -> Parsed<Action> {
        let way_out =
            "give names or fields, with commas between; first name a value: `lost = d6 - 1`";
        let mut gifts = Vec::new();
        while gifts.is_empty() || self.eat(",") {
            let mut name = self.name("a value", way_out)?;
            let mut value = Formula { node: Node::Name(name.key.clone()), place: name.place };
            while self.eat(".") {
                name = self.name("a field", way_out)?;
                let place = self.since(value.place);
                value = self.made(place, Node::Field(value.into(), name.clone()))?;
            }
            gifts.push((name, value));
        }
        self.finish(way_out).map(|()| Action::Give(gifts))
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
        // `add` may be a name of the rule's, as in `add and near` or `add battle` for so many dice.
        let names_a_kind = matches!(self.peek(1), Some(Sort::Name(word))
            if !JOINING.contains(&word.as_str()) && word != "for" && !self.dice.contains(word));
        if let (Some(result), None, Some("add"), true) =
            (target.as_name(), change, self.word(0), names_a_kind)
        {
            self.at += 1;
            return Ok(Action::Add { result: Some(result), addition: self.addition()? });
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
            ("win" | "winner", ..) => "write `victory SIDE`".into(),
            ("at", ..) => {
                "`at each go` and then `at end` come last in a phase, with steps below each".into()
            }
            ("may", ..) => "write `offer RULE(…)`".into(),
            ("end", ..) if self.word(1) == Some("game") => "write `victory SIDE`".into(),
            ("end" | "endif" | "done", ..) => "leave it out: a block ends with its indent".into(),
            ("print" | "show", ..) => "write `say \"…\"`".into(),
            ("return", ..) => "write `give NAME` for a result, or `stop` to end the rule".into(),
            ("roll" | "throw", ..) => "give the throw a name: `score = 2d6`".into(),
            ("let" | "set", ..) => format!("leave out `{first}`: write NAME = VALUE"),
            ("out", ..) => "`out when` belongs under a `kind`".into(),
            (_, _, Some(near)) if !has_equals => format!("did you mean `{near}`?"),
            _ if has_equals => {
                "a name is one word, or words joined by hyphens: hits-taken = 2".into()
            }
            _ if self.word(1) == Some("(") => format!("to run a rule, write `do {first}(…)`"),
            _ => "a step is NAME = VALUE, or begins with if, repeat, each, refuse, say, do, owe, \
                  tell, add, remove or give; a remark begins with #"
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
            Some("if" | "in" | "for" | "once") | None
                if !matches!(self.peek(0), Some(Sort::Number(_))) =>
            {
                Vec::new()
            }
            Some("when") => return Err(self.wanted("`(`", way_out)),
            _ => return Err(self.wanted("`(`", "put its inputs in brackets: morale(target)")),
        };
        Ok(Call { rule, inputs })
    }

    fn delay(&mut self) -> Parsed<Option<Delay>> {
        if let Some(delay) = self.until_a_phase()? {
            return Ok(Some(delay));
        }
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
        Ok(Some(Delay::For(length, period)))
    }

    fn until_a_phase(&mut self) -> Parsed<Option<Delay>> {
        let Some(phase) = self.in_phase()? else { return Ok(None) };
        let side = self.eat("of").then(|| self.value()).transpose()?;
        Ok(Some(Delay::Until(phase, side)))
    }

    pub fn in_phase(&mut self) -> Parsed<Option<Name>> {
        let way_out = "write it like `in phase morale`";
        self.eat_all(&["in", "phase"]).then(|| self.name("a phase", way_out)).transpose()
    }

    pub fn pieces(&mut self, example: &str) -> Parsed<Vec<Piece>> {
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
            self.functions.append(&mut inner.functions);
            start = close + 1;
        }
        pieces.push(Piece::Words(self.text[start..end].into()));
        Ok(pieces)
    }
}
