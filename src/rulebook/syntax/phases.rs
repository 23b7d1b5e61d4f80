//! Reading a phase, the order of play, and what ends it.

use super::declarations::{ONE_WORD, Reader};
use super::outline::Line;
use super::parser::{Parsed, Parser};
use super::{Formula, Name, Phase};
use crate::rulebook::program::Word;

impl Reader<'_> {
    /// Its `at end` becomes a phase of its own, in which play never rests.
    pub fn phase(&mut self, line: &Line) -> Option<()> {
        let phase = self.read(line, |parser| parser.phase())?;
        let (own, ending) = match &line.under[..] {
            [own @ .., last] if last.keyword() == Some("at") => (own, Some(last)),
            own => (own, None),
        };
        let steps = self.steps(own);
        let ending = ending.map(|line| self.ending(&phase, line));
        self.tree.phases.extend([Phase { steps, ..phase }].into_iter().chain(ending));
        Some(())
    }

    fn ending(&mut self, phase: &Phase, line: &Line) -> Phase {
        self.read(line, |parser| parser.at_end());
        self.wants_steps(line);
        Phase {
            name: Name { key: format!("end of {}", phase.name.key), place: line.place },
            word: Word::new(&format!("end of {}", phase.word)),
            by_side: phase.by_side && !phase.stands_alone,
            stands_alone: false,
            is_once: phase.is_once,
            is_an_ending: true,
            provided: None,
            alternating: None,
            is_simultaneous: false,
            actors: None,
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
        let is_plain = !by_side && alternating.is_none();
        let actors =
            (is_plain && self.eat_all(&["for", "each"])).then(|| self.each()).transpose()?;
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
            steps: Vec::new(),
        })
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
