//! Reading what a book declares: kinds, rules, phases, rulings, dice and decks.

use super::outline::{DECLARATIONS, Line, outline};
use super::parser::{Parsed, Parser};
use super::tokens::Sort;
use super::{Bag, Field, Form, Formula, Kind, Name, Node, Phase, Rule, Tree};
use crate::base::matching::nearest;
use crate::rulebook::limits;
use crate::rulebook::mistake::{Mistake, Place};
use crate::rulebook::program::Word;

const ONE_WORD: &str = "a name is one word, or words joined by hyphens, as in close-combat";

/// Reads every line that it can, so that all the mistakes are found at once.
pub fn parse(text: &str, blocks: &[Vec<Place>], mistakes: &mut Vec<Mistake>) -> Tree {
    let lines = outline(text, blocks, mistakes);
    if let Some(line) = lines.get(limits::DECLARATIONS) {
        let way_out = format!("a book may have {} kinds, rules and the like", limits::DECLARATIONS);
        mistakes.push(Mistake::new(line.place, "this book declares too much", way_out));
        return Tree::default();
    }
    let dice = lines.iter().filter(|line| line.keyword() == Some("die"));
    let dice = dice.filter_map(|line| match &line.tokens.get(1)?.sort {
        Sort::Name(name) => Some(name.clone()),
        _ => None,
    });
    let mut reader = Reader { text, dice: dice.collect(), tree: Tree::default(), mistakes };
    for line in &lines {
        if reader.declaration(line).is_none() {
            reader.doubt(&line.under);
        }
    }
    reader.tree
}

pub struct Reader<'a> {
    text: &'a str,
    dice: Vec<String>,
    tree: Tree,
    pub mistakes: &'a mut Vec<Mistake>,
}

impl Reader<'_> {
    pub fn read<T>(
        &mut self,
        line: &Line,
        how: impl FnOnce(&mut Parser) -> Parsed<T>,
    ) -> Option<T> {
        let read = how(&mut Parser::new(self.text, &self.dice, &line.tokens));
        read.map_err(|mistake| {
            self.mistakes.push(mistake);
            self.doubt_names(line);
        })
        .ok()
    }

    /// The same, but a mistake at the end of the line does not stop those under it being read.
    fn read_heading<T>(
        &mut self,
        line: &Line,
        how: impl FnOnce(&mut Parser) -> Parsed<(T, Parsed<()>)>,
    ) -> Option<T> {
        let (heading, end) = self.read(line, how)?;
        self.read(line, |_| end);
        Some(heading)
    }

    fn doubt_names(&mut self, line: &Line) {
        let mut run = String::new();
        for token in &line.tokens {
            let Sort::Name(name) = &token.sort else {
                run.clear();
                continue;
            };
            // `fire power` was very likely meant for `fire-power`.
            self.tree.doubtful.extend([name.clone(), format!("{run}-{name}")]);
            run.clone_from(name);
        }
    }

    /// Notes that these lines go unread.
    pub fn doubt(&mut self, lines: &[Line]) {
        for line in lines {
            self.doubt_names(line);
            self.doubt(&line.under);
        }
    }

    pub fn has_mistake_in(&self, line: &Line) -> bool {
        let within = line.place.start..=line.place.end;
        self.mistakes.last().is_some_and(|mistake| within.contains(&mistake.place.start))
    }

    pub fn wants_nothing(&mut self, line: &Line) {
        if let Some(first) = line.under.first() {
            self.mistakes.push(Mistake::new(
                first.place,
                "this line is indented further than the one above",
                "bring it level; steps go further in only under a line that begins with if, else, \
                 repeat or each",
            ));
            self.doubt(&line.under);
        }
    }

    fn declaration(&mut self, line: &Line) -> Option<()> {
        match line.keyword().unwrap_or_default() {
            word @ ("kind" | "extend") => self.kind(line, word == "extend")?,
            "rule" => self.rule(line)?,
            "phase" => {
                let (name, by_side) = self.read(line, |parser| parser.phase())?;
                let word = Word::new(name.place.of(self.text));
                let steps = self.steps(&line.under);
                self.tree.phases.push(Phase { name, word, by_side, steps });
            }
            "ruling" => {
                let ruling = self.read(line, |parser| {
                    parser.at += 1;
                    parser.field("a ruling")
                })?;
                self.tree.rulings.push(ruling);
                self.wants_nothing(line);
            }
            word @ ("die" | "deck") => {
                let bag = self.read(line, |parser| parser.bag(word))?;
                if word == "die" { &mut self.tree.dice } else { &mut self.tree.decks }.push(bag);
                self.wants_nothing(line);
            }
            _ => self.read(line, |parser| Err(parser.no_declaration(line)))?,
        }
        Some(())
    }

    fn kind(&mut self, line: &Line, is_extension: bool) -> Option<()> {
        let (name, chart) = self.read_heading(line, |parser| {
            parser.at += 1;
            let name = parser.name("a kind", "write `kind unit`")?;
            let has_chart = !is_extension && parser.eat("from");
            let chart = has_chart.then(|| parser.name("a chart", "write `kind unit from Troops`"));
            let chart = chart.transpose()?;
            Ok(((name, chart), parser.finish(ONE_WORD)))
        })?;
        let mut kind = Kind { name, is_extension, chart, fields: Vec::new(), debts: Vec::new() };
        for line in &line.under {
            match line.keyword() {
                Some("owe") => kind.debts.extend(self.read(line, |parser| parser.debt())),
                Some("out") => {
                    let out = self.read(line, |parser| parser.out());
                    out.into_iter().for_each(|(name, test)| kind.goes_out(name, test));
                }
                _ => kind.fields.extend(self.read(line, |parser| parser.field("a field"))),
            }
            self.wants_nothing(line);
        }
        self.tree.kinds.push(kind);
        Some(())
    }

    fn rule(&mut self, line: &Line) -> Option<()> {
        let name = self.read_heading(line, |parser| {
            parser.at += 1;
            let name = parser.name("a rule", "write `rule shoot`")?;
            let inputs = "put each input on a line of its own below, like `firer: unit`";
            Ok((name, parser.finish(if parser.word(0) == Some("(") { inputs } else { ONE_WORD })))
        })?;
        let (mut inputs, mut rest) = (Vec::new(), &line.under[..]);
        let mut steps = Vec::new();
        while let [line, after @ ..] = rest {
            let colon = line.tokens.iter().position(|it| !matches!(it.sort, Sort::Name(_)));
            let has_colon = colon.is_some_and(|at| line.tokens[at].sort == Sort::Sign(":"));
            if matches!(line.keyword(), Some("give" | "goal")) {
                steps.extend(self.steps(&rest[..1]));
            } else if has_colon && line.under.is_empty() {
                inputs.extend(self.read(line, |parser| parser.field("an input")));
            } else {
                break;
            }
            rest = after;
        }
        steps.extend(self.steps(rest));
        self.tree.rules.push(Rule { name, inputs, steps });
        Some(())
    }
}

impl Kind {
    /// Several `out when` lines are so many ways to go out.
    fn goes_out(&mut self, name: Name, test: Formula) {
        match self.fields.iter_mut().find(|field| field.name.key == name.key) {
            Some(Field { form: Form::Out(earlier), .. }) => earlier.push(test),
            _ => self.fields.push(Field { name, place: test.place, form: Form::Out(vec![test]) }),
        }
    }
}

impl Parser<'_> {
    fn no_declaration(&self, line: &Line) -> Mistake {
        let first = self.word(0).unwrap_or_default();
        let way_out = match (nearest(first, DECLARATIONS), line.keyword()) {
            (Some(near), Some(_)) => format!("did you mean `{near}`?"),
            (Some(near), None) if near == first => format!("write `{near} NAME`, with no colon"),
            _ => "indent it under its `kind` or `rule`; only kind, extend, rule, phase, ruling, \
                  die and deck start at the margin"
                .into(),
        };
        Mistake::new(line.place, "this line belongs to no kind or rule", way_out)
    }

    fn phase(&mut self) -> Parsed<(Name, bool)> {
        self.at += 1;
        let name = self.name("a phase", "write `phase movement`")?;
        let by_side = self.eat_all(&["by", "side"]);
        self.finish(ONE_WORD).map(|()| (name, by_side))
    }

    fn debt(&mut self) -> Parsed<(Name, Formula)> {
        let way_out = "in a kind, write it like `owe morale when hits >= 4`";
        self.at += 1;
        let rule = self.name("a rule", way_out)?;
        self.eat_all(&["(", "this", ")"]);
        self.expect("when", way_out)?;
        let test = self.formula()?;
        self.finish(way_out).map(|()| (rule, test))
    }

    fn out(&mut self) -> Parsed<(Name, Formula)> {
        let way_out = "write it like `out when hits >= 4`";
        let name = self.name("", "")?;
        self.expect("when", way_out)?;
        let test = self.formula()?;
        self.finish(way_out).map(|()| (name, test))
    }

    fn field(&mut self, what: &str) -> Parsed<Field> {
        let way_out = "write it like `hits: 0 to 15` or `cover: no`";
        let name = self.name(what, way_out)?;
        let form = if what == "a field" && self.eat("=") {
            Form::Worked(self.formula()?)
        } else {
            let has_space =
                matches!(self.peek(0), Some(Sort::Name(_))) && self.word(1) == Some(":");
            self.expect(":", if has_space { ONE_WORD } else { way_out })?;
            self.form()?
        };
        let forms = "after the colon comes a number, `0 to 6`, `no`, words with commas between, \
                     a kind, `row of CHART` or `any of CHART`";
        self.finish(forms)?;
        Ok(Field { place: self.since(name.place), name, form })
    }

    fn form(&mut self) -> Parsed<Form> {
        let chart = |parser: &mut Self| parser.name("a chart", "name the heading above its table");
        let is_alone = self.peek(1).is_none();
        if is_alone && self.eat("number") {
            Ok(Form::Number)
        } else if is_alone && self.eat("measure") {
            Ok(Form::Measure)
        } else if self.eat_all(&["row", "of"]) {
            chart(self).map(Form::Row)
        } else if self.eat_all(&["any", "of"]) {
            let chart = chart(self)?;
            let after = self.eat("after").then(|| self.name("an input", "write `after attacker`"));
            Ok(Form::Modifiers { chart, after: after.transpose()? })
        } else if self.has_comma() {
            let words = self.words(false)?;
            Ok(Form::Choice(words.into_iter().map(|(word, _)| word).collect()))
        } else if !is_alone && self.eat("several") {
            self.name("a kind", "write `several unit`").map(Form::Several)
        } else if self.word(1) == Some("per") {
            let start = self.name("a column", "write `number per CHART` or `COLUMN per CHART`")?;
            self.at += 1;
            Ok(Form::PerRow { start, chart: chart(self)? })
        } else {
            self.default_or_bounds()
        }
    }

    fn default_or_bounds(&mut self) -> Parsed<Form> {
        let first = self.formula()?;
        if let Node::Or(_) = first.node
            && self.tokens.iter().any(|token| token.sort == Sort::Name("no".into()))
        {
            let way_out = "write `no` alone for a flag that starts as no";
            return Err(Mistake::new(first.place, "this is not how a flag is written", way_out));
        }
        // `0-15` is surely not meant for minus fifteen.
        let written = first.place.of(self.text);
        if let Some((low, high)) = written.split_once(['-', '–'])
            && [low, high].iter().all(|end| end.trim().parse::<u32>().is_ok())
        {
            let way_out = format!("write `{} to {}`", low.trim(), high.trim());
            return Err(Mistake::new(first.place, "this would be a subtraction", way_out));
        }
        let (start, low) = match self.eat("from") {
            true => (Some(first), self.sum()?),
            false if self.word(0) == Some("to") => (None, first),
            false => return Ok(Form::Default(first)),
        };
        self.expect("to", "write it like `3 from 0 to 6`")?;
        Ok(Form::Bounded { start, ends: [low, self.sum()?] })
    }

    /// Whether the rest of the line has a comma outside any brackets.
    fn has_comma(&self) -> bool {
        let mut depth = 0;
        self.tokens[self.at..].iter().any(|token| {
            depth += i32::from(matches!(token.sort, Sort::Sign("(" | "[")));
            depth -= i32::from(matches!(token.sort, Sort::Sign(")" | "]")));
            depth == 0 && token.sort == Sort::Sign(",")
        })
    }

    fn bag(&mut self, sort: &str) -> Parsed<Bag> {
        let way_out = "write it like `deck bag: 6 blue, 5 red` or `die battle: foot, foot, flag`";
        self.at += 1;
        let name = self.name(&format!("a {sort}"), way_out)?;
        self.expect(":", way_out)?;
        Ok(Bag { name, words: self.words(true)? })
    }

    /// Words with commas between, to the end of the line; each with how often it is there.
    fn words(&mut self, may_repeat: bool) -> Parsed<Vec<(Word, u32)>> {
        let mut words: Vec<(Word, u32)> = Vec::new();
        loop {
            let (start, (word, times)) = (self.here(), self.counted_word(may_repeat)?);
            match words.iter_mut().find(|(earlier, _)| *earlier == word) {
                Some((_, earlier)) if may_repeat => *earlier += times,
                Some(_) => {
                    let what = format!("{word} is there twice");
                    return Err(Mistake::new(self.since(start), what, "take one out"));
                }
                None => words.push((word, times)),
            }
            if words.iter().map(|(_, times)| *times as usize).sum::<usize>() > limits::WORDS {
                let way_out = format!("there may be {} in all", limits::WORDS);
                return Err(Mistake::new(self.since(start), "these are too many", way_out));
            }
            if !self.eat(",") || self.is_done() {
                return Ok(words);
            }
        }
    }

    fn counted_word(&mut self, may_repeat: bool) -> Parsed<(Word, u32)> {
        let mut times = 1;
        if let (Some(Sort::Number(number)), Some(next), true) =
            (self.peek(0), self.peek(1), may_repeat)
            && *next != Sort::Sign(",")
            && self.here().end < self.tokens[self.at + 1].place.start
        {
            let whole = number.whole().and_then(|whole| u16::try_from(whole).ok());
            let wanted = || self.wanted("a whole number from 1 to 500", "write it like `6 blue`");
            times = whole.filter(|&times| times > 0).ok_or_else(wanted)?.into();
            self.at += 1;
        }
        let start = self.here();
        let place = match self.peek(0) {
            None | Some(Sort::Sign(",")) => {
                return Err(self.wanted("a word", "put one word between each comma and the next"));
            }
            Some(Sort::Quoted) => Some(self.between_quotes()),
            Some(_) => None,
        };
        self.at += 1;
        while place.is_none() && !self.is_done() && self.word(0) != Some(",") {
            self.at += 1;
        }
        if self.word(0) != Some(",") {
            self.finish("put a comma between words")?;
        }
        Ok((Word::new(place.unwrap_or(self.since(start)).of(self.text)), times))
    }
}
