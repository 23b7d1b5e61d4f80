//! What a rule works with: a draft of the campaign, dice, and a story to tell.
//!
//! A rule is a function from a [`Play`] and its arguments to its results. Rolling, dice thrown by
//! hand and the odds all run that one function, with different dice.

use std::collections::{BTreeMap, BTreeSet};

use super::odds::Shortcuts;
use super::rule_set::Handler;
use super::source::DiceSource;
use super::story::{Disclosure, Role, Story, narrate};
use super::time::Days;
use super::{Game, Outcome, RuleSet};
use crate::base::calendar::Date;
use crate::base::error::{Error, Result, error};
use crate::base::grid::Grid;
use crate::base::phrase::{Phrase, phrase};
use crate::base::text::Text;
use crate::model::{Audience, Changes, Id, Link, Part, Readers, Tracked};

pub struct Play<'a, 'dice> {
    pub game: Game<'a>,
    pub story: Story,
    pub outcome: Outcome,
    /// The rule set that the command was given to.
    pub set: &'a RuleSet,
    pub force: bool,
    /// The line was typed at a screen that only the referee sees.
    pub is_private: bool,
    /// It is no preview or trial, so the rule acts on hidden values, whoever is at the screen.
    pub is_in_earnest: bool,
    /// The command is a step that the clock has begun, so it is too late for a warning.
    pub is_under_way: bool,
    /// For each rule set that has looked at this command's changes so far, those that it saw.
    pub heeded: BTreeMap<String, Changes>,
    /// The rows of a roster that are on the table, but have yet to be filled in.
    pub waiting: BTreeSet<Id>,
    pub(super) dice: &'dice mut dyn DiceSource,
    pub(super) is_for_odds: bool,
    pub(super) shortcuts: Shortcuts,
    pub(super) days: Days,
}

/// Announced after any command that has changed the date, whichever clock moved it.
pub struct DateMoved {
    pub from: Option<Date>,
}

/// Announced after any command that has changed the campaign.
pub struct Changed;

impl<'a, 'dice> Play<'a, 'dice> {
    pub fn new(
        mut game: Game<'a>,
        set: &'a RuleSet,
        force: bool,
        dice: &'dice mut dyn DiceSource,
    ) -> Self {
        let (story, outcome, shortcuts, days) = Default::default();
        game.is_on_record = true;
        Self {
            game,
            story,
            outcome,
            set,
            force,
            dice,
            is_private: false,
            is_in_earnest: false,
            is_under_way: false,
            heeded: BTreeMap::new(),
            waiting: BTreeSet::new(),
            is_for_odds: false,
            shortcuts,
            days,
        }
    }

    /// The odds are being worked out: nobody reads the story, and nothing is kept.
    pub fn is_for_odds(&self) -> bool {
        self.is_for_odds
    }

    /// What is being done is kept from the public, so it must leave no mark that `due` would show.
    pub fn is_secret(&self) -> bool {
        self.game.is_in_secret()
    }

    /// The members of a group that a line has named, like the guns of a battery. Only those that
    /// the screen knows of are meant, so that a masked gun never volunteers.
    pub fn members<T: Part>(&mut self, test: impl Fn(&Tracked<T>) -> bool) -> Vec<Tracked<T>> {
        let audience = self.game.replace_audience(Audience::Referee);
        let mut members = self.game.select(test);
        self.game.replace_audience(audience);
        let is_known =
            |member: &Tracked<T>| self.game.readers(member.id).include(self.game.audience());
        if !self.is_private {
            members.retain(is_known);
        } else if !members.iter().all(is_known) {
            self.story.is_as_if_secret = true;
            members.iter().for_each(|member| self.game.note_argument(member.id));
        }
        members
    }

    /// Whether the command was given to the set of this name.
    pub fn is_under(&self, set: &str) -> bool {
        self.set.name == set
    }

    /// Refuses what breaks a rule of the game, unless the referee has forced it.
    pub fn refuse(&mut self, refusal: Error) -> Result<()> {
        if self.force {
            narrate!(self, Forced, vec![phrase!("Forced, though {}.", refusal.message)]);
            return Ok(());
        }
        let way_out = refusal.hint.as_ref().map_or(String::new(), |hint| format!("{hint}; or "));
        Err(refusal.hint(format!("{way_out}put `force` first to overrule")))
    }

    /// Refuses a second go in one turn. The odds of the next go may still be asked.
    pub fn refuse_repeat(&mut self, refusal: Error) -> Result<()> {
        if self.is_for_odds { Ok(()) } else { self.refuse(refusal) }
    }

    /// Notes, for `why`, that the result rests on a key in the `[rulings]` of a set's table.
    pub fn rests_on(&mut self, set: impl Into<Text>, ruling: impl Into<Text>) {
        let ruling = (set.into(), ruling.into());
        if !(self.is_for_odds || self.story.is_hidden || self.story.rulings.contains(&ruling)) {
            self.story.rulings.push(ruling);
        }
    }

    /// Notes, for `why`, that the result rests on one of a rule set's listed assumptions.
    pub fn assumes(&mut self, assumption: &str) {
        if self.is_for_odds {
            return;
        }
        let story = &mut self.story;
        let assumed = (assumption.to_owned(), story.scope.clone());
        if !story.assumed.contains(&assumed) {
            story.assumed.push(assumed);
            story.tell(Role::Why, vec![phrase!("Our assumption, not the author's: {assumption}")]);
        }
    }

    /// Tells a whole table.
    pub fn show(&mut self, grid: &Grid) {
        let cells = |row: &[String]| row.iter().map(Phrase::of).collect();
        narrate!(self, Header, cells(&grid.header));
        grid.rows.iter().for_each(|row| narrate!(self, Row, cells(row)));
    }

    /// Says which side is acting, where that is not the side of the first thing named.
    pub fn acts(&mut self, side: Option<Id>) {
        self.story.actor = side.or(self.story.actor);
    }

    /// Makes the entry secret, for these sides alone, though its answer is shown.
    pub fn keep_for(&mut self, sides: impl IntoIterator<Item = Id>) {
        self.story.kept_for = Some(Readers::only(sides));
    }

    /// Lets some sides read what is being told of some hidden things, which stay hidden.
    pub fn disclose(&mut self, things: Vec<Id>, sides: Vec<Id>) {
        let scope = self.story.scope.clone();
        self.story.disclosures.push(Disclosure { things, sides, scope });
    }

    /// Declares words of the referee's own, which may name things that he has hidden.
    pub fn free_text(&mut self, text: &str) {
        if !self.is_for_odds {
            self.story.has_free_text |= !text.is_empty();
            self.story.in_free_text.extend(self.game.named_in(text).iter().map(|thing| thing.id));
        }
    }

    /// Tells the other rule sets of something that has happened.
    pub fn announce<E: 'static>(&mut self, event: &E) -> Result<()> {
        let handlers = self.game.rules.sets().flat_map(RuleSet::offered::<Handler<E>>);
        handlers.into_iter().try_for_each(|handler| handler(self, event))
    }

    /// What time does to every thing of a kind, the hidden ones too. It gives what came of those
    /// that are in sight. See [`concerning`](Self::concerning).
    pub fn each<T: Part, R>(
        &mut self,
        step: impl FnMut(&mut Self, Tracked<T>) -> Result<R>,
    ) -> Result<Vec<R>> {
        self.each_of(self.game.ids_of(&T::KIND), step)
    }

    /// The same for those that are [linked](crate::model::Draft::linked_to) to something.
    pub fn each_linked_to<T: Part, R>(
        &mut self,
        link: impl Into<Link>,
        step: impl FnMut(&mut Self, Tracked<T>) -> Result<R>,
    ) -> Result<Vec<R>> {
        self.each_of(self.game.ids_linked_to::<T>(link), step)
    }

    /// The same for those that are listed.
    pub fn each_of<T: Part, R>(
        &mut self,
        ids: Vec<Id>,
        mut step: impl FnMut(&mut Self, Tracked<T>) -> Result<R>,
    ) -> Result<Vec<R>> {
        let mut seen = Vec::new();
        for id in ids {
            let step = |play: &mut Self| play.game.get(id).map(|it| step(play, it)).transpose();
            seen.extend(self.concerning(id, step)?.flatten());
        }
        Ok(seen)
    }

    /// Does something to a thing that may be hidden. If it is, this happens in secret: it is told
    /// only to those who know of the thing, stops no clock, and gives `None`.
    pub fn concerning<R>(
        &mut self,
        id: Id,
        step: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<Option<R>> {
        self.only_for(self.game.readers(id), step)
    }

    /// The same, for any readers.
    pub fn only_for<R>(
        &mut self,
        readers: Readers,
        step: impl FnOnce(&mut Self) -> Result<R>,
    ) -> Result<Option<R>> {
        if readers.is_everyone() {
            return step(self).map(Some);
        }
        let is_in_sight = readers.include(self.game.audience());
        let earlier = self.game.inserted().len();
        let Story { alerts, is_hidden, thrower, actor, .. } = self.story;
        let (scope, outcome) = (self.story.scope.clone(), self.outcome.clone());
        (self.story.scope, self.story.is_hidden) = (scope.and(&readers), is_hidden || !is_in_sight);
        let audience = self.game.replace_audience(Audience::Referee);

        let done = step(self);

        self.game.replace_audience(audience);
        let made = self.game.inserted()[earlier..].to_vec();
        made.into_iter().for_each(|id| self.game.conceal(id));
        (self.story.scope, self.story.is_hidden) = (scope, is_hidden);
        if is_in_sight {
            return done.map(Some);
        }
        (self.story.alerts, self.story.thrower, self.story.actor) = (alerts, thrower, actor);
        self.outcome = outcome;
        done.map(|_| None).map_err(Self::secret_refusal)
    }

    /// Tells what has become of a thing. If the thing is public then so is that, whatever secret
    /// has brought it about.
    pub fn openly(&mut self, id: Id, tell: impl FnOnce(&mut Self)) {
        if !self.game.readers(id).is_everyone() {
            return tell(self);
        }
        self.address(Readers::EVERYONE, tell);
    }

    /// Tells of something that nobody at the table could miss, whatever secrets have led to it.
    pub fn proclaim(&mut self, tell: impl FnOnce(&mut Self)) {
        let earlier = self.story.told;
        self.address(Readers::EVERYONE, tell);
        self.story.proclaimed.extend(earlier + 1..=self.story.told);
    }

    /// Tells some readers what has befallen them, though they may not know whose doing it is.
    pub fn address(&mut self, readers: Readers, tell: impl FnOnce(&mut Self)) {
        let is_public = readers.is_everyone();
        let scope = std::mem::replace(&mut self.story.scope, readers);
        let earlier = self.story.told;
        tell(self);
        let story = &mut self.story;
        let numbers = if is_public { &mut story.public_results } else { &mut story.addressed };
        numbers.extend(earlier + 1..=story.told);
        story.scope = scope;
    }

    /// Does the referee's bookkeeping, or finds something out as he would, whoever is at the
    /// screen. What it gives must reach only those who may know it.
    pub fn as_referee<R: Default>(
        &mut self,
        step: impl FnOnce(&mut Game) -> Result<R>,
    ) -> Result<R> {
        let mut found = R::default();
        self.only_for(Readers::REFEREE, |play| step(&mut play.game).map(|it| found = it))?;
        Ok(found)
    }

    /// In place of a refusal that would give something away.
    pub fn secret_refusal(fault: Error) -> Error {
        if fault.cause != crate::base::error::Cause::Refused {
            return fault;
        }
        error!("refused, and the reason touches a secret")
            .hint("put `secret` first, to do it in secret or see why not")
    }
}
