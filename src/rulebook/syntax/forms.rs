//! Reading a field, an input or a ruling: its name, and what follows the colon.

use super::declarations::ONE_WORD;
use super::parser::{Parsed, Parser};
use super::tokens::Sort;
use super::{Field, Form, Name, Node};
use crate::base::text::list;
use crate::rulebook::limits;
use crate::rulebook::mistake::Mistake;
use crate::rulebook::program::Word;

/// As a book writes each, and as it may be typed.
const UNITS: [(&str, &str); 8] = [
    ("inches", "inch"),
    ("cm", "cm, centimetre, centimeter"),
    ("hexes", "hex"),
    ("squares", "square"),
    ("paces", "pace"),
    ("yards", "yard, yd"),
    ("metres", "metre, meter"),
    ("miles", "mile"),
];

impl Parser<'_> {
    /// Several names may share one form: `firer, target: unit`.
    pub fn fields(&mut self, what: &str) -> Parsed<Vec<Field>> {
        let way_out = "write it like `hits: 0 to 15` or `cover: no`";
        let (names, takes_those_out) =
            (self.names(what, way_out)?, self.eat_last(&[",", "even", "if", "out"]));
        let form = if what == "a field" && names.len() == 1 && self.eat("=") {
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
        let field = |name: Name| Field {
            place: self.since(name.place),
            name,
            form: form.clone(),
            takes_those_out,
        };
        Ok(names.into_iter().map(field).collect())
    }

    pub fn parts_brought(&mut self) -> Parsed<Field> {
        let way_out = "write it like `weapons: 2 pistols, rifle`";
        let name = self.name("a field", way_out)?;
        self.expect(":", way_out)?;
        let form = Form::Choice(self.choices()?);
        Ok(Field { place: self.since(name.place), name, form, takes_those_out: false })
    }

    fn form(&mut self) -> Parsed<Form> {
        let chart = |parser: &mut Self| parser.name("a chart", "name the heading above its table");
        let is_alone = self.peek(1).is_none();
        if is_alone && self.eat("number") {
            Ok(Form::Number)
        } else if is_alone && self.eat("measure") {
            Ok(Form::Measure(None))
        } else if self.eat_all(&["measure", "in"]) {
            self.unit().map(|unit| Form::Measure(Some(unit)))
        } else if self.eat_all(&["row", "of"]) {
            let chart = chart(self)?;
            Ok(if self.eat_all(&["or", "none"]) {
                Form::RowOrNone(chart)
            } else {
                Form::Row(chart)
            })
        } else if self.eat_all(&["any", "of"]) {
            let chart = chart(self)?;
            let after = self.eat("after").then(|| self.name("an input", "write `after attacker`"));
            Ok(Form::Modifiers { chart, after: after.transpose()? })
        } else if self.eat_all(&["list", "of"]) {
            self.choices().map(Form::List)
        } else if self.has_comma() {
            self.choices().map(Form::Choice)
        } else if self.eat_all(&["some", "of"]) {
            self.formula().map(Form::Some)
        } else if !is_alone && self.eat("several") {
            let kind = self.name("a kind", "write `several unit`")?;
            Ok(Form::Several { kind, may_be_none: self.eat_all(&["or", "none"]) })
        } else if self.dice.iter().any(|die| self.word(0) == Some(die)) && self.eat_last(&["dice"])
        {
            self.name("a die", "").map(|die| Form::Dice(Some(die)))
        } else if self.word(1) == Some("of") && self.peek(3).is_none() && !self.begins_a_pick() {
            let way_out = "write it like `gun: weapon of firer`";
            let kind = self.name("a kind", way_out)?;
            self.at += 1;
            Ok(Form::PartOf { kind, whole: self.name("an input", way_out)? })
        } else if self.word(1) == Some("at") {
            self.snapshot()
        } else if self.word(1) == Some("per") {
            let start = self.name("a column", "write `number per CHART` or `COLUMN per CHART`")?;
            self.at += 1;
            Ok(Form::PerRow { start, chart: chart(self)? })
        } else {
            self.default_or_bounds()
        }
    }

    fn begins_a_pick(&self) -> bool {
        matches!(self.word(0), Some("one" | "first" | "best" | "all"))
    }

    fn snapshot(&mut self) -> Parsed<Form> {
        let way_out = "write it like `fighting: men at start of combat`";
        let field = self.name("a field", way_out)?;
        ["at", "start", "of"].into_iter().try_for_each(|word| self.expect(word, way_out))?;
        let is_every = self.eat_all(&["each", "phase"]) || self.eat_all(&["any", "phase"]);
        Ok(Form::Snapshot {
            field,
            phase: (!is_every).then(|| self.name("a phase", way_out)).transpose()?,
        })
    }

    fn unit(&mut self) -> Parsed<&'static str> {
        let found = UNITS.into_iter().find(|(written, _)| self.eat(written));
        let way_out = format!("it can be {}", list(UNITS.map(|(written, _)| written), "or"));
        found.map(|(_, sayings)| sayings).ok_or_else(|| self.wanted("a unit", &way_out))
    }

    fn choices(&mut self) -> Parsed<Vec<Word>> {
        Ok(self.words(false)?.into_iter().map(|(word, _)| word).collect())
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

    /// Words with commas between, to the end of the line; each with how often it is there.
    pub fn words(&mut self, may_repeat: bool) -> Parsed<Vec<(Word, u32)>> {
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
