//! Reading what a book declares: kinds, rules, phases, rulings, dice and decks.

use super::outline::{DECLARATIONS, Line, outline};
use super::parser::{Parsed, Parser};
use super::tokens::Sort;
use super::{Bag, Call, Field, Form, Formula, Hidden, Kind, March, Name, Rule, Tree, Trigger};
use crate::base::matching::nearest;
use crate::base::text::is_noun;
use crate::rulebook::limits;
use crate::rulebook::mistake::{Mistake, Place};
use crate::rulebook::program::{Duty, Onset, Secrecy};

pub const ONE_WORD: &str = "a name is one word, or words joined by hyphens, as in close-combat";

/// Reads every line that it can, so that all the mistakes are found at once.
pub fn parse(text: &str, blocks: &[Vec<Place>], mistakes: &mut Vec<Mistake>) -> Tree {
    let lines = outline(text, blocks, mistakes);
    if let Some(line) = lines.get(limits::DECLARATIONS) {
        let way_out = format!("a book may have {} kinds, rules and the like", limits::DECLARATIONS);
        mistakes.push(Mistake::new(line.place, "this book declares too much", way_out));
        return Tree::default();
    }
    let declared = |keyword| {
        let lines = lines.iter().filter(|line| line.keyword() == Some(keyword));
        lines.filter_map(|line| line.name(1).map(String::from)).collect()
    };
    let mut reader = Reader {
        text,
        dice: declared("die"),
        parts: declared("part"),
        tree: Tree::default(),
        functions: Vec::new(),
        mistakes,
    };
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
    parts: Vec<String>,
    pub tree: Tree,
    /// Those of the line that was read last.
    pub functions: Vec<Name>,
    pub mistakes: &'a mut Vec<Mistake>,
}

impl Reader<'_> {
    pub fn read<T>(
        &mut self,
        line: &Line,
        how: impl FnOnce(&mut Parser) -> Parsed<T>,
    ) -> Option<T> {
        let mut parser = Parser::new(self.text, &self.dice, &line.tokens);
        let read = how(&mut parser);
        self.functions = parser.functions;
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
            word @ ("kind" | "part" | "extend") => self.kind(line, word)?,
            "rule" => self.rule(line)?,
            "phase" => self.phase(line)?,
            "ruling" => {
                let ruling = self.read(line, |parser| {
                    parser.at += 1;
                    parser.fields("a ruling")
                })?;
                self.tree.rulings.extend(ruling);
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

    /// `sort` is the word that declares it.
    fn kind(&mut self, line: &Line, sort: &str) -> Option<()> {
        let mut kind =
            self.read_heading(line, |parser| Ok((parser.kind(sort)?, parser.finish(ONE_WORD))))?;
        for line in &line.under {
            match line.keyword() {
                Some("when") => {
                    self.read(line, |parser| parser.when_added());
                    kind.when_added.extend(self.steps(&line.under));
                    self.wants_steps(line);
                    continue;
                }
                Some("owe" | "offer" | "do") => {
                    kind.debts.extend(self.read(line, |parser| parser.trigger()));
                }
                Some("out") => {
                    let out = self.read(line, |parser| parser.out());
                    out.into_iter().for_each(|(name, test)| kind.goes_out(name, test));
                }
                Some("show") if !line.has_colon() => {
                    kind.shown.extend(self.read_all(line, |parser| parser.shown()));
                }
                Some("victory") => {
                    kind.victories.extend(self.read(line, |parser| parser.victory()))
                }
                Some("play") if !line.has_colon() => {
                    kind.orders.extend(self.read(line, |parser| parser.order_of_play()));
                }
                Some("march") if !line.has_colon() => {
                    kind.marches.extend(self.read(line, |parser| parser.march()));
                }
                Some("hide") if !line.has_colon() => {
                    kind.hidden.extend(self.read_all(line, |parser| parser.hidden()));
                }
                Some("internal") if !line.has_colon() => {
                    kind.internal.extend(self.read_all(line, |parser| parser.internal()));
                }
                None if self.brings_a_number_of_parts(line) => {
                    kind.fields.extend(self.read(line, |parser| parser.parts_brought()));
                }
                _ => kind.fields.extend(self.read_all(line, |parser| parser.fields("a field"))),
            }
            self.wants_nothing(line);
        }
        self.tree.kinds.push(kind);
        Some(())
    }

    /// `weapons: 2 pistols`, which would be no formula.
    fn brings_a_number_of_parts(&self, line: &Line) -> bool {
        let is_parts = |name| self.parts.iter().any(|part| is_noun(name, part));
        let begins_with_a_number =
            line.tokens.get(2).is_some_and(|it| matches!(it.sort, Sort::Number(_)));
        line.has_colon() && line.name(0).is_some_and(is_parts) && begins_with_a_number
    }

    fn read_all<T>(
        &mut self,
        line: &Line,
        how: impl FnOnce(&mut Parser) -> Parsed<Vec<T>>,
    ) -> Vec<T> {
        self.read(line, how).unwrap_or_default()
    }

    fn rule(&mut self, line: &Line) -> Option<()> {
        let (name, is_internal) = self.read_heading(line, |parser| {
            parser.at += 1;
            let name = parser.name("a rule", "write `rule shoot`")?;
            let inputs = "put each input on a line of its own below, like `firer: unit`";
            let heading = (name, parser.eat_all(&[",", "internal"]));
            Ok((
                heading,
                parser.finish(if parser.word(0) == Some("(") { inputs } else { ONE_WORD }),
            ))
        })?;
        let (mut inputs, mut rest) = (Vec::new(), &line.under[..]);
        let (mut steps, mut hidden) = (Vec::new(), Vec::new());
        while let [line, after @ ..] = rest {
            if matches!(line.keyword(), Some("give" | "goal")) {
                steps.extend(self.steps(&rest[..1]));
            } else if line.has_colon() && line.under.is_empty() {
                inputs.extend(self.read_all(line, |parser| parser.fields("an input")));
            } else if line.keyword() == Some("hide") && line.under.is_empty() {
                hidden.extend(self.read_all(line, |parser| parser.hidden()));
            } else {
                break;
            }
            rest = after;
        }
        // Anywhere else, `dice` can only be the name of another input.
        if is_internal && inputs.iter().all(|input: &Field| input.name.key != "dice") {
            let is_dice = |form: &Form| matches!(form, Form::Default(it) if it.as_name().is_some_and(|it| it.key == "dice"));
            inputs
                .iter_mut()
                .filter(|it| is_dice(&it.form))
                .for_each(|it| it.form = Form::Dice(None));
        }
        steps.extend(self.steps(rest));
        self.tree.rules.push(Rule { name, is_internal, inputs, hidden, steps });
        Some(())
    }
}

impl Kind {
    /// Several `out when` lines are so many ways to go out.
    fn goes_out(&mut self, name: Name, test: Formula) {
        match self.fields.iter_mut().find(|field| field.name.key == name.key) {
            Some(Field { form: Form::Out(earlier), .. }) => earlier.push(test),
            _ => self.fields.push(Field {
                name,
                place: test.place,
                form: Form::Out(vec![test]),
                takes_those_out: false,
            }),
        }
    }
}

impl Parser<'_> {
    fn no_declaration(&self, line: &Line) -> Mistake {
        let first = self.word(0).unwrap_or_default();
        let way_out = match (nearest(first, DECLARATIONS), line.keyword()) {
            (Some(near), Some(_)) => format!("did you mean `{near}`?"),
            (Some(near), None) if near == first => format!("write `{near} NAME`, with no colon"),
            _ => "indent it under its `kind` or `rule`; only kind, part, extend, rule, phase, \
                  ruling, die and deck start at the margin"
                .into(),
        };
        Mistake::new(line.place, "this line belongs to no kind or rule", way_out)
    }

    /// Its first line alone.
    fn kind(&mut self, sort: &str) -> Parsed<Kind> {
        let is_part = sort == "part";
        let example =
            if is_part { "part weapon of unit from Weapons" } else { "kind unit from Troops" };
        let way_out = format!("write `{example}`");
        self.at += 1;
        let name = self.name("a kind", if is_part { &way_out } else { "write `kind unit`" })?;
        let after = |parser: &mut Self, word: &str, what: &str| {
            parser.expect(word, &way_out).and_then(|()| parser.name(what, &way_out))
        };
        let whole = is_part.then(|| after(self, "of", "a kind")).transpose()?;
        let (may_be_alone, is_extension) =
            (is_part && self.eat_all(&["or", "none"]), sort == "extend");
        let has_chart = is_part || !is_extension && self.word(0) == Some("from");
        let chart = has_chart.then(|| after(self, "from", "a chart")).transpose()?;
        let (fields, debts, shown, hidden, when_added, marches) = Default::default();
        Ok(Kind {
            name,
            is_extension,
            whole,
            chart,
            fields,
            debts,
            shown,
            hidden,
            when_added,
            marches,
            may_be_alone,
            internal: Vec::new(),
            orders: Vec::new(),
            victories: Vec::new(),
            is_internal: sort == "kind" && self.eat_all(&[",", "internal"]),
            is_one_by_one: is_part && self.eat_all(&[",", "one", "by", "one"]),
        })
    }

    /// Its first line alone.
    fn when_added(&mut self) -> Parsed<()> {
        let way_out = "write `when added`, with its steps below; or `do RULE when TEST`";
        self.at += 1;
        self.expect("added", way_out)?;
        self.finish(way_out)
    }

    fn march(&mut self) -> Parsed<March> {
        let way_out = "write it like `march 12 miles a day`, or `march pace miles a day, sighted \
                       within 10 miles`";
        self.at += 1;
        let (pace, mut sighted) = (self.sum()?, None);
        ["miles", "a", "day"]
            .into_iter()
            .try_for_each(|word| self.expect(word, way_out).map(drop))?;
        if self.eat_all(&[",", "sighted", "within"]) {
            sighted = Some(self.sum()?);
            self.expect("miles", way_out)?;
        }
        self.finish(way_out).map(|()| March { pace, sighted })
    }

    fn shown(&mut self) -> Parsed<Vec<(Name, Option<Formula>)>> {
        let way_out = "name its fields, as in `show formation, shaken, hits of stamina`";
        let mut shown = Vec::new();
        while self.eat(if shown.is_empty() { "show" } else { "," }) {
            let field = self.name("a field", way_out)?;
            shown.push((field, self.eat("of").then(|| self.sum()).transpose()?));
        }
        self.finish(way_out).map(|()| shown)
    }

    fn internal(&mut self) -> Parsed<Vec<Name>> {
        let way_out = "name its fields, as in `internal incoming, tally`";
        self.at += 1;
        let names = self.names("a field", way_out)?;
        self.finish(way_out).map(|()| names)
    }

    fn hidden(&mut self) -> Parsed<Vec<Hidden>> {
        let way_out = "write `hide orders from enemy` for its own side to know, or `hide orders \
                       from players` for the referee alone";
        self.at += 1;
        let names = self.names("a field", way_out)?;
        self.expect("from", way_out)?;
        self.eat("the");
        let secrecy = match self.word(0) {
            Some("enemy" | "enemies") => Secrecy::Side,
            Some("players") => Secrecy::Referee,
            _ => return Err(self.wanted("`enemy` or `players`", way_out)),
        };
        self.at += 1;
        let test = self.eat("while").then(|| self.formula()).transpose()?;
        let hidden = |name| Hidden { name, secrecy, test: test.clone() };
        self.finish(way_out).map(|()| names.into_iter().map(hidden).collect())
    }

    fn trigger(&mut self) -> Parsed<Trigger> {
        let way_out = "in a kind, write it like `owe morale when hits >= 4`, or `do` in place of \
                       `owe` to have it run by itself";
        let duty = match self.word(0) {
            Some("offer") => Some(Duty::Offered),
            Some("do") => Some(Duty::Automatic),
            _ => None,
        };
        self.at += 1;
        let rule = self.name("a rule", way_out)?;
        let has_inputs = !self.eat_all(&["(", "this", ")"]) && self.word(0) == Some("(");
        let inputs = if has_inputs { self.listed(")")? } else { Vec::new() };
        let duty = duty.unwrap_or_else(|| self.owing());
        let phase = self.in_phase()?;
        self.expect("when", way_out)?;
        let watched = self.formula()?;
        let rises = self.eat("rises") || self.eat("rise");
        let moves = rises || self.eat("falls") || self.eat("fall");
        let amount = (moves && self.eat("by"))
            .then(|| self.name("the amount", "write it like `when hull falls by lost`"))
            .transpose()?;
        let onset = if moves {
            Onset::Moves { rises, counts_points: self.eat_all(&[",", "for", "each", "point"]) }
        } else {
            Onset::Holds
        };
        self.finish(way_out).map(|()| Trigger {
            call: Call { rule, inputs },
            duty,
            phase,
            watched,
            onset,
            amount,
        })
    }

    fn out(&mut self) -> Parsed<(Name, Formula)> {
        let way_out = "write it like `out when hits >= 4`";
        let name = self.name("", "")?;
        self.expect("when", way_out)?;
        let test = self.formula()?;
        self.finish(way_out).map(|()| (name, test))
    }

    fn bag(&mut self, sort: &str) -> Parsed<Bag> {
        let way_out = "write it like `deck bag: 6 blue, 5 red` or `die battle: foot, foot, flag`";
        self.at += 1;
        let name = self.name(&format!("a {sort}"), way_out)?;
        if sort == "deck" && self.eat("of") {
            let things = Some(self.formula()?);
            let words = if self.eat(",") { self.words(true)? } else { Vec::new() };
            self.finish("write it like `deck cards of every leader, 2 event`")?;
            return Ok(Bag { name, words, things, copies: None });
        }
        self.expect(":", way_out)?;
        if sort == "deck" && self.word(1) == Some("per") {
            let way_out = "write it like `deck pack: copies per Cards`";
            let column = self.name("a column", way_out)?;
            self.at += 1;
            let copies = Some((column, self.name("a chart", way_out)?));
            return self.finish(way_out).map(|()| Bag {
                name,
                words: Vec::new(),
                things: None,
                copies,
            });
        }
        Ok(Bag { name, words: self.words(true)?, things: None, copies: None })
    }
}
