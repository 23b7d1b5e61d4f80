//! A book's rule at the table: real dice, the campaign, and the story.

use std::rc::Rc;

use super::campaign::Reader;
use super::records::Debt;
use super::{later, owed};
use crate::base::error::{Error, Result, error};
use crate::base::phrase::Phrase;
use crate::base::text::tidy;
use crate::dice::notation::Roll;
use crate::dice::{Ask, Named, Need, RealDice};
use crate::engine::Play;
use crate::engine::odds::effort;
use crate::model::{Audience, Id, Readers};
use crate::rulebook::odds::Sampler;
use crate::rulebook::program::{Duty, FaceSet, Faces, KindId, Shape, Thing, Type, Value};
use crate::rulebook::run::{Campaign, CutShort, Event, Host, NewThing, Policy, Spot, Veil, Wanted};

pub struct Playing<'a, 'p, 'g, 'd> {
    pub reader: Reader<'a>,
    pub play: &'p mut Play<'g, 'd>,
    /// The dice are only a sample's, and nothing is told or kept.
    pub is_trial: bool,
    /// The first refusal that such a sample has overruled.
    overruled: Option<String>,
    pub debts: Vec<(Debt, Duty)>,
    /// The debts from earlier commands that are to be taken back.
    pub cancelled: Vec<Debt>,
    /// The things that are to be made public.
    pub revealed: Vec<Id>,
    /// The side that a step has declared the winner; or no side, for a draw.
    pub victor: Option<Option<Thing>>,
    /// The rule that was typed has said something in the open.
    pub has_spoken: bool,
    /// So has any rule that it runs; or its results have been told.
    pub has_told_anything: bool,
    /// What the answer must add about how the charts were read.
    pub notes: Vec<Phrase>,
    /// The changes that have stopped at a bound, each field's added together.
    pub cut_short: Vec<CutShort>,
    /// `why` has all that it can hold.
    pub(super) is_explained: bool,
    /// Lines told so far.
    pub(super) told: usize,
    /// If the rule's inputs are a secret: the side that shares it, if any does.
    pub secret_of: Option<Option<Id>>,
    /// What is being worked out is not to be told.
    pub(super) is_hushed: bool,
    /// Who could read the story when the rule began, and whether it was hidden.
    open: (Readers, bool),
    /// The hidden thing that is being dealt with.
    concerned: Option<Id>,
    veil: Veil,
}

impl<'a, 'p, 'g, 'd> Playing<'a, 'p, 'g, 'd> {
    pub fn new(reader: Reader<'a>, play: &'p mut Play<'g, 'd>) -> Self {
        Self {
            open: (play.story.scope.clone(), play.story.is_hidden),
            reader,
            play,
            is_trial: false,
            overruled: None,
            debts: Vec::new(),
            cancelled: Vec::new(),
            revealed: Vec::new(),
            victor: None,
            has_spoken: false,
            has_told_anything: false,
            notes: Vec::new(),
            cut_short: Vec::new(),
            is_explained: false,
            told: 0,
            secret_of: None,
            is_hushed: false,
            concerned: None,
            veil: Veil::Open,
        }
    }

    pub fn is_in_secret(&self) -> bool {
        self.concerned.is_some() || self.veil != Veil::Open
    }

    /// Whether a refusal now would tell the screen of something hidden.
    pub fn must_keep_quiet(&self) -> bool {
        self.concerned.is_some() || !(self.play.is_private || self.is_in_sight(self.veil))
    }

    pub fn is_in_sight(&self, veil: Veil) -> bool {
        self.reader.readers(veil).include(self.play.game.audience())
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

    fn spoken(&mut self, value: &Value, holds: &Type) -> String {
        let program = &self.reader.book.program;
        program.spoken(value, holds, &mut |thing| self.name(thing))
    }

    /// A question would list any hidden things that are among its choices, so it is hidden too.
    fn keeping_back<'v, T>(
        &mut self,
        choices: impl Iterator<Item = &'v Value>,
        ask: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mut things = choices.filter_map(Value::thing);
        let is_hidden = self.play.story.is_hidden || things.any(|thing| self.is_hidden(thing));
        let was_hidden = std::mem::replace(&mut self.play.story.is_hidden, is_hidden);
        let answer = ask(self);
        self.play.story.is_hidden = was_hidden;
        answer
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

    /// Narrows the story to those who may know of both the thing concerned and the step's values.
    fn narrow_story(&mut self) {
        let concerned = self.concerned.map_or(Readers::EVERYONE, |id| self.play.game.readers(id));
        let is_hidden = self.open.1 || self.concerned.is_some() || !self.is_in_sight(self.veil);
        let scope = self.open.0.and(&concerned).and(&self.reader.readers(self.veil));
        (self.play.story.scope, self.play.story.is_hidden) = (scope, is_hidden);
    }

    /// The one side that knows of what is being done in secret.
    fn confidant(&self, inputs: &[Value]) -> Option<Id> {
        let actor = || self.reader.record(inputs.first()?.thing()?, &self.play.game)?.party();
        match (self.play.story.scope.is_everyone(), self.play.story.scope.sides()) {
            (true, _) => self.secret_of.unwrap_or_else(actor),
            (false, [side]) => Some(*side),
            _ => None,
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
        let mut things = self.seeing_all(|this| this.reader.things(kind, &this.play.game));
        // Each row of a roster takes its steps as if the rows had been typed in order.
        if self.reader.book.program[kind].when_added.is_some() {
            let is_waiting = |id: Id| self.play.waiting.contains(&id);
            things.retain(|thing| !self.reader.id(*thing).is_some_and(is_waiting));
        }
        Ok(things)
    }

    fn name(&mut self, thing: Thing) -> String {
        match self.concerned.is_some() {
            true => self.seeing_all(|this| this.reader.name(thing, &this.play.game)),
            false => self.reader.name(thing, &self.play.game),
        }
    }

    fn add(&mut self, new: &NewThing) -> Result<Thing> {
        let whole = new.whole.map(|whole| self.reader.id(whole));
        if self.is_trial || whole == Some(None) {
            return Ok(self.reader.made(new));
        }
        let (game, whole) = (&mut self.play.game, whole.flatten());
        let id = game.make_blank(self.reader.book.kinds[new.kind.0].clone(), &new.name)?;
        whole.into_iter().for_each(|whole| game.update_thing(id, |part| part.set_whole(whole)));
        if whole.or(self.concerned).is_some_and(|other| !game.readers(other).is_everyone()) {
            game.conceal(id);
        }
        Ok(self.reader.tracked(id))
    }

    fn knows(&mut self, thing: Thing, veil: Veil) -> bool {
        self.play.is_in_earnest || self.reader.is_known_to(self.play.game.audience(), thing, veil)
    }

    fn is_public(&mut self, thing: Thing) -> bool {
        self.reader.is_public(thing, &self.play.game)
    }

    fn policy(&mut self) -> Option<&mut Policy> {
        Some(&mut self.reader.policy)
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
                let showing = faces.dice.spoken(need);
                self.real(|dice, ask| dice.recount((name, &showing), sure, &in_doubt, ask))?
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

    fn would_ask_for(&mut self, count: &str) -> bool {
        self.real(|dice, _| Ok(dice.would_ask_for(count))).unwrap_or(false)
    }

    fn choose(
        &mut self,
        side: Option<Thing>,
        text: &str,
        options: &[Value],
        holds: &Type,
    ) -> Result<usize> {
        let words = Vec::from_iter(options.iter().map(|option| self.spoken(option, holds)));
        let thrower = self.play.story.thrower;
        self.play.thrown_by(side.and_then(|side| self.reader.id(side)).or(thrower));
        let chosen = self.keeping_back(options.iter(), |this| {
            this.real(|dice, ask| dice.decision(&tidy(text), &words, ask))
        });
        self.play.thrown_by(thrower);
        chosen
    }

    fn has_no_dice_for(&mut self, label: &str, count: &str) -> Result<bool> {
        Ok(!self.is_trial && self.real(|dice, _| dice.has_none_for(label, count))?)
    }

    /// Real dice go unseen only when they are counted.
    fn successes(&mut self, _: u32, _: f64) -> Result<u32> {
        Err(error!("a count cannot stand for those dice").hint("give their faces"))
    }

    fn pick(&mut self, label: &str, bag: &[(Value, u32)]) -> Result<usize> {
        let words = bag.iter().map(|(value, some)| (self.spoken(value, &Type::Mixed), *some));
        let named = Named { label, count: 1, die: "", words: &Vec::from_iter(words) };
        self.keeping_back(bag.iter().map(|(value, _)| value), |this| Ok(this.named(&named)?[0]))
    }

    fn refuse(&mut self, refusal: Error) -> Result<()> {
        if !self.is_trial && !self.play.force {
            self.real(|dice, _| {
                dice.note_refusal();
                Ok(())
            })?;
        }
        if self.is_trial && self.play.force {
            self.overruled.get_or_insert(refusal.message);
            return Ok(());
        }
        self.play.refuse(refusal)
    }

    fn listens(&self) -> bool {
        !self.is_trial
    }

    fn tell(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Concerning(thing) => {
                self.concerned = thing.and_then(|thing| self.reader.id(thing));
                self.narrow_story();
            }
            Event::Owed { duty, .. } if self.is_trial && duty != Duty::Offered => {
                self.debts.resize(1, (Debt::default(), duty));
            }
            _ if self.is_trial => {}
            Event::Veiled(veil) => {
                self.veil = veil;
                self.narrow_story();
            }
            Event::Owed { rule, inputs, delay, duty } => {
                self.count_line()?;
                let mut debt = owed::debt(&self.reader, rule, &inputs, delay, &self.play.game)?;
                debt.secret |= self.is_in_secret() || self.secret_of.is_some();
                debt.side =
                    self.confidant(&inputs).filter(|_| duty == Duty::Automatic && debt.secret);
                self.debts.push((debt, duty));
            }
            // Nothing is owed by none.
            Event::Cancelled { inputs, .. } if inputs.contains(&Value::None) => {}
            Event::Cancelled { rule, inputs } => {
                self.count_line()?;
                let cancelled = owed::debt(&self.reader, rule, &inputs, None, &self.play.game)?;
                self.debts.retain(|(debt, _)| !debt.is_cancelled_by(&cancelled));
                self.cancelled.push(cancelled);
            }
            Event::Revealed(thing) => self.revealed.extend(self.reader.id(thing)),
            Event::Victory(side) => self.victor = Some(side),
            Event::Letter { side, text, delay } => {
                self.count_line()?;
                let side = self.reader.id(side);
                side.map(|side| later::send(self.reader.book, side, text, delay, self.play))
                    .transpose()?;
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

    fn overruled(&self) -> Option<String> {
        self.overruled.clone()
    }
}
