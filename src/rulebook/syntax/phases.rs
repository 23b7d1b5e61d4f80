//! Reading a phase, the order of play, and what ends it.

use super::declarations::{ONE_WORD, Reader};
use super::outline::Line;
use super::parser::{Parsed, Parser};
use super::{Formula, Name, Phase, Rule};
use crate::rulebook::mistake::Mistake;
use crate::rulebook::program::Word;

/// Takes off the last line, if that is `at` and then a second word that passes a test.
fn last_block(lines: &[Line], test: fn(Option<&str>) -> bool) -> (&[Line], Option<&Line>) {
    match lines {
        [before @ .., last] if last.keyword() == Some("at") && test(last.name(1)) => {
            (before, Some(last))
        }
        _ => (lines, None),
    }
}

impl Reader<'_> {
    /// Its `at end` becomes a phase of its own, in which play never rests.
    pub fn phase(&mut self, line: &Line) -> Option<()> {
        let phase = self.read(line, |parser| parser.phase())?;
        let (own, ending) = last_block(&line.under, |second| second != Some("each"));
        let (own, go) = last_block(own, |second| second == Some("each"));
        let steps = self.steps(own);
        let at_each_go = go.map(|line| self.each_go(&phase, line));
        let ending = ending.map(|line| self.ending(&phase, line));
        self.tree.phases.extend([Phase { steps, at_each_go, ..phase }].into_iter().chain(ending));
        Some(())
    }

    /// Its steps become a rule that nobody can name. Gives that rule's place among the rules.
    fn each_go(&mut self, phase: &Phase, line: &Line) -> usize {
        let has_goes = phase.alternating.is_some() || phase.actors.is_some();
        self.read(line, |parser| parser.at_each_go(has_goes));
        self.wants_steps(line);
        let name = Name { key: format!("each go of {}", phase.name.key), place: line.place };
        let (inputs, hidden, steps) = (Vec::new(), Vec::new(), self.steps(&line.under));
        self.tree.rules.push(Rule { name, is_internal: true, inputs, hidden, steps });
        self.tree.rules.len() - 1
    }

    fn ending(&mut self, phase: &Phase, line: &Line) -> Phase {
        self.read(line, |parser| parser.at_end());
        self.wants_steps(line);
        Phase {
            name: Name { key: format!("end of {}", phase.name.key), place: line.place },
            word: Word::new(&format!("end of {}", phase.word)),
            by_side: phase.by_side,
            stands_alone: phase.stands_alone,
            is_once: phase.is_once,
            is_an_ending: true,
            provided: None,
            alternating: None,
            is_simultaneous: phase.is_simultaneous && phase.stands_alone,
            actors: None,
            at_each_go: None,
            steps: self.steps(&line.under),
        }
    }
}

impl Parser<'_> {
    fn phase(&mut self) -> Parsed<Phase> {
        self.at += 1;
        let name = self.name("a phase", "write `phase movement`")?;
        let (is_once, stands_alone) = (self.eat("once"), self.eat_all(&["in", "turn"]));
        let (by_side, mut alternating) = (stands_alone || self.eat_all(&["by", "side"]), None);
        if !by_side && self.eat("alternating") {
            let way_out = "say when a side can play, as in `alternating while count(every unit \
                           where side = playing and not acted) > 0`";
            self.expect("while", way_out)?;
            alternating = Some(self.formula()?);
        }
        let actors = (alternating.is_none() && self.eat_all(&["for", "each"]))
            .then(|| self.each())
            .transpose()?;
        let way_out = match self.word(0) {
            Some("by") => "write `by side`; or for a go each, `for each unit by initiative`",
            _ => ONE_WORD,
        };
        let (word, is_once) = (Word::new(name.place.of(self.text)), is_once || self.eat("once"));
        let provided = self.eat("if").then(|| self.formula()).transpose()?;
        let is_simultaneous = self.eat_all(&[",", "simultaneous"]) || self.eat("simultaneous");
        self.finish(way_out).map(|()| Phase {
            is_simultaneous,
            name,
            word,
            by_side,
            stands_alone,
            is_once,
            is_an_ending: false,
            provided,
            alternating,
            actors: actors.map(|(_, list)| list),
            at_each_go: None,
            steps: Vec::new(),
        })
    }

    fn at_each_go(&mut self, has_goes: bool) -> Parsed<()> {
        if !has_goes {
            let what = "only an `alternating` or a `for each` phase has goes";
            let way_out = "leave this line out; a `by side` phase takes its steps for each side";
            return Err(Mistake::new(self.here(), what, way_out));
        }
        let way_out = "write `at each go`, with its steps below";
        self.at += 2;
        self.expect("go", way_out)?;
        self.finish(way_out)
    }

    fn at_end(&mut self) -> Parsed<()> {
        let way_out = "write `at end`, with its steps below; steps for the start need no heading";
        self.at += 1;
        self.expect("end", way_out)?;
        self.finish(way_out)
    }

    pub fn victory(&mut self) -> Parsed<Formula> {
        let way_out = "write it like `victory when medals >= 5`";
        self.at += 1;
        self.expect("when", way_out)?;
        let test = self.formula()?;
        self.finish(way_out).map(|()| test)
    }

    pub fn order_of_play(&mut self) -> Parsed<Formula> {
        let way_out = "write it like `play in order of -initiative`, which puts the highest first";
        self.at += 1;
        ["in", "order", "of"].into_iter().try_for_each(|it| self.expect(it, way_out).map(drop))?;
        let order = self.formula()?;
        self.finish(way_out).map(|()| order)
    }
}
