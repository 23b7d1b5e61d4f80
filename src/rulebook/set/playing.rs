//! A book's rule at the table: real dice, the campaign, and the story.

use std::rc::Rc;

use super::campaign::Reader;
use super::owed;
use super::records::Debt;
use crate::base::error::{Error, Result, error};
use crate::base::phrase::Phrase;
use crate::dice::notation::Roll;
use crate::dice::{Ask, Named, Need, RealDice};
use crate::engine::Play;
use crate::engine::odds::effort;
use crate::model::{Audience, Readers};
use crate::rulebook::odds::Sampler;
use crate::rulebook::program::{FaceSet, Faces, KindId, Shape, Thing, Type, Value};
use crate::rulebook::run::{Campaign, CutShort, Event, Host, Spot, Wanted};

pub struct Playing<'a, 'p, 'g, 'd> {
    pub reader: Reader<'a>,
    pub play: &'p mut Play<'g, 'd>,
    /// The dice are only a sample's, and nothing is told or kept.
    pub is_trial: bool,
    pub debts: Vec<Debt>,
    pub has_spoken: bool,
    /// What the answer must add about how the charts were read.
    pub notes: Vec<Phrase>,
    /// The changes that have stopped at a bound, each field's added together.
    pub cut_short: Vec<CutShort>,
    /// `why` has all that it can hold.
    pub(super) is_explained: bool,
    /// Lines told so far.
    pub(super) told: usize,
    /// While a hidden thing is being dealt with: who could read the story, and whether it was hidden.
    open: Option<(Readers, bool)>,
}

impl<'a, 'p, 'g, 'd> Playing<'a, 'p, 'g, 'd> {
    pub fn new(reader: Reader<'a>, play: &'p mut Play<'g, 'd>) -> Self {
        Self {
            reader,
            play,
            is_trial: false,
            debts: Vec::new(),
            has_spoken: false,
            notes: Vec::new(),
            cut_short: Vec::new(),
            is_explained: false,
            told: 0,
            open: None,
        }
    }

    pub fn is_in_secret(&self) -> bool {
        self.open.is_some()
    }

    /// Whether this command has added it.
    pub fn is_new(&self, thing: Thing) -> bool {
        self.play.game.added().any(|added| Some(added.id) == self.reader.id(thing))
    }

    /// The machine keeps hidden things from the rule, so they are here to be read.
    pub(super) fn seeing_all<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let audience = self.play.game.replace_audience(Audience::Referee);
        let read = read(self);
        self.play.game.replace_audience(audience);
        read
    }

    fn real<T>(&mut self, cast: impl FnOnce(&mut RealDice, Ask) -> Result<T>) -> Result<T> {
        self.play.with_real_dice(cast)
    }

    /// The faces of dice with words.
    fn words(&mut self, wanted: &Wanted) -> Result<Vec<i64>> {
        let (sides, name) = sides(wanted);
        let named = Named { label: wanted.label, count: wanted.count, die: name, words: &sides };
        Ok(self.named(&named)?.into_iter().map(|at| at as i64).collect())
    }

    /// Every word is spelt out for the throw, and each die is looked for among them.
    fn named(&mut self, named: &Named) -> Result<Vec<usize>> {
        let (words, dice) = (named.words.len() as u64, u64::from(named.count));
        self.play.game.note_effort(words * (effort::WORD + dice) + dice * effort::WORD);
        self.real(|dice, ask| dice.named(named, ask))
    }

    /// A count that the referee gives in place of faces, with its name.
    fn count_in_place(&mut self, wanted: &Wanted) -> Result<Option<(String, u32)>> {
        if wanted.counts.is_empty() || self.is_trial {
            return Ok(None);
        }
        let (label, count, counts) = (wanted.label, wanted.count, wanted.counts);
        match &wanted.dice.shape {
            Shape::Numbered(bare) => {
                let meets = |need: FaceSet, face: u32| {
                    wanted.dice.those(|it| it.value == i64::from(face)) & need != 0
                };
                let need =
                    wanted.need.filter(|_| bare.die().ends() == (1, bare.die().sides().into()));
                let need = need.filter(|_| bare.die().sides() <= Need::MOST_SIDES);
                let need =
                    need.map(|need| Need::when(bare.die().sides(), |face| meets(need, face)));
                self.real(|dice, ask| {
                    dice.count_of_numbers(label, (count, bare.die()), need, counts, ask)
                })
            }
            Shape::Worded(..) => {
                let (sides, die) = sides(wanted);
                let named = Named { label, count, die, words: &sides };
                self.real(|dice, ask| dice.count_of_words(&named, counts, ask))
            }
        }
    }

    fn concern(&mut self, thing: Option<Thing>) {
        let story = &mut self.play.story;
        match (thing.and_then(|thing| self.reader.id(thing)), self.open.take()) {
            (Some(id), _) => {
                self.open = Some((story.scope.clone(), story.is_hidden));
                (story.scope, story.is_hidden) =
                    (story.scope.and(&self.play.game.readers(id)), true);
            }
            (None, Some(open)) => (story.scope, story.is_hidden) = open,
            (None, None) => {}
        }
    }
}

/// The words of a die, and its name.
fn sides<'a>(wanted: &Wanted<'a>) -> (Vec<(String, u32)>, &'a str) {
    match &wanted.dice.shape {
        Shape::Worded(name, words) => {
            (words.iter().map(|(it, sides)| (it.to_string(), *sides)).collect(), name)
        }
        Shape::Numbered(_) => Default::default(),
    }
}

impl Campaign for Playing<'_, '_, '_, '_> {
    fn read(&mut self, spot: Spot) -> Result<Option<Value>> {
        self.seeing_all(|this| this.reader.read(spot, &this.play.game))
    }

    fn things(&mut self, kind: KindId) -> Result<Vec<Thing>> {
        Ok(self.seeing_all(|this| this.reader.things(kind, &this.play.game)))
    }

    fn name(&mut self, thing: Thing) -> String {
        match self.is_in_secret() {
            true => self.seeing_all(|this| this.reader.name(thing, &this.play.game)),
            false => self.reader.name(thing, &self.play.game),
        }
    }

    fn is_hidden(&mut self, thing: Thing) -> bool {
        let game = &self.play.game;
        self.reader.id(thing).is_some_and(|id| !game.readers(id).include(game.audience()))
    }

    fn peeks(&mut self) -> bool {
        self.play.game.peeks()
    }
}

impl Host for Playing<'_, '_, '_, '_> {
    fn campaign(&mut self) -> &mut dyn Campaign {
        self
    }

    fn is_real(&self) -> bool {
        !self.is_trial
    }

    fn roll(&mut self, label: &str, roll: &Rc<Roll>) -> Result<i64> {
        Ok(self.play.roll(label, roll)?.total)
    }

    fn total(&mut self, wanted: &Wanted) -> Result<i64> {
        self.play.game.note_effort(effort::THROW);
        match &wanted.dice.shape {
            Shape::Numbered(bare) => {
                Ok(self.play.roll(wanted.label, &bare.roll(wanted.count)?)?.total)
            }
            Shape::Worded(..) => Ok(self.words(wanted)?[0]),
        }
    }

    fn throw(&mut self, wanted: &Wanted) -> Result<Faces> {
        self.play.game.note_effort(effort::THROW);
        let dice = wanted.dice.clone();
        if let Some(told) = self.count_in_place(wanted)? {
            let mut faces = Faces::unseen(dice, wanted.count, 0);
            faces.told = Some(told);
            return Ok(faces);
        }
        let faces = match &dice.shape {
            _ if wanted.count == 0 => Vec::new(),
            Shape::Numbered(bare) => {
                self.real(|dice, ask| bare.faces_of(wanted.label, wanted.count, dice, ask))?
            }
            Shape::Worded(..) => self.words(wanted)?,
        };
        Ok(Faces::seen(dice, faces))
    }

    fn counted(&mut self, name: &str, faces: &mut Faces, need: FaceSet) -> Result<u32> {
        let possible = faces.possible(need).ok_or_else(|| {
            error!("the counts so far do not settle the {name}").hint("give the faces instead")
        })?;
        let count = match faces.told.take_if(|(of, _)| of.is_empty() || of == name) {
            Some((_, count)) => count,
            None => {
                let (sure, in_doubt) = (*possible.start(), faces.in_doubt(need));
                self.real(|dice, ask| dice.recount(name, sure, &in_doubt, ask))?
            }
        };
        if !possible.contains(&count) {
            let (least, most) = possible.into_inner();
            let range =
                if least == most { least.to_string() } else { format!("{least} to {most}") };
            return Err(error!("that throw cannot give {count} {name}")
                .hint(format!("it can give {range}")));
        }
        faces.learn(need, count).map(|()| count)
    }

    /// Real dice go unseen only when they are counted.
    fn successes(&mut self, _: u32, _: f64) -> Result<u32> {
        Err(error!("a count cannot stand for those dice").hint("give their faces"))
    }

    fn pick(&mut self, label: &str, bag: &[(Value, u32)]) -> Result<usize> {
        let program = &self.reader.book.program;
        let word = |(value, some): &(Value, u32)| {
            (program.spoken(value, &Type::Mixed, &mut |thing| self.name(thing)), *some)
        };
        let words: Vec<_> = bag.iter().map(word).collect();
        let named = Named { label, count: 1, die: "", words: &words };
        Ok(self.named(&named)?[0])
    }

    fn refuse(&mut self, refusal: Error) -> Result<()> {
        match self.is_trial && self.play.force {
            true => Ok(()),
            false => self.play.refuse(refusal),
        }
    }

    fn listens(&self) -> bool {
        !self.is_trial
    }

    fn tell(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Concerning(thing) => self.concern(thing),
            Event::Owed { .. } if self.is_trial => self.debts.resize(1, Debt::default()),
            _ if self.is_trial => {}
            Event::Owed { rule, inputs, delay, turn } => {
                self.count_line()?;
                let debt = owed::debt(&self.reader, rule, &inputs, delay, turn, &self.play.game)?;
                let secret = debt.secret || self.is_in_secret();
                self.debts.push(Debt { secret, ..debt });
            }
            told => self.narrate(told)?,
        }
        Ok(())
    }
}

impl Sampler for Playing<'_, '_, '_, '_> {
    fn force(&mut self, force: bool) {
        self.play.force = force;
    }

    fn take_effort(&mut self) -> u64 {
        self.play.take_effort()
    }

    fn owes(&self) -> bool {
        !self.debts.is_empty()
    }
}
