//! Playing one command at an earlier point in the story.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::base::calendar::Time;
use crate::base::error::{Error, Result, error};
use crate::base::text::fold;
use crate::dice::{Given, Kept, Random, RealDice};
use crate::engine::Rules;
use crate::engine::source::{Live, Prompt};
use crate::journal::Entry;
use crate::model::{Audience, Changes, Id, Kind, Name, Recalled, Record, State, Thing};
use crate::referee::replies::DicePrompt;
use crate::referee::run::Order;
use crate::referee::{Action, Call, Replies};

/// A command as it was understood, and all that makes it come out as it did.
pub struct Replay {
    pub call: Call,
    /// The things that words within its arguments mean.
    pub names: BTreeMap<String, Id>,
    /// A thing that it makes takes the id of one of these, if it has its kind and name.
    pub ids: Vec<(Kind, Name, Id)>,
    /// A thing that it makes under another name is still one of these, if it is of its kind.
    pub renamable: Vec<Rc<Thing>>,
    pub is_secret: bool,
}

pub struct Dice<'a> {
    pub kept: Option<Kept>,
    pub given: Vec<Given>,
    pub random: Random,
    /// Whether any others are rolled, rather than asked for.
    pub rolls: bool,
    pub replies: Option<&'a mut Replies>,
}

impl Dice<'_> {
    /// For when no other die is to be had.
    pub fn only(kept: Kept) -> Self {
        let random = Random::for_sampling(0);
        Self { kept: Some(kept), given: Vec::new(), random, rolls: false, replies: None }
    }
}

pub struct Played {
    pub entry: Entry,
    pub changes: Changes,
    /// The first throw for which its kept dice were not enough.
    pub lacked: Option<String>,
}

impl Played {
    pub fn dice(&self) -> Kept {
        Kept::of(&self.entry.dice, self.entry.is_stopped())
    }
}

pub enum Failure {
    Refused(Error),
    /// It says nothing of the command: dice were wanted, and not given.
    NoDice(Error),
}

impl From<Error> for Failure {
    fn from(fault: Error) -> Self {
        Self::Refused(fault)
    }
}

/// Where and for whom a command is played.
pub struct Setting<'a> {
    pub state: &'a mut State,
    pub rules: &'a Rules,
    pub at: Time,
    pub screen: Audience,
}

impl Replay {
    pub fn new(call: Call) -> Self {
        let (names, ids, renamable) = Default::default();
        Self { call, names, ids, renamable, is_secret: false }
    }

    /// What it makes and who may read it are known only once it has run, so it may run twice.
    pub fn play(mut self, setting: &mut Setting, dice: Dice) -> Result<Played, Failure> {
        let first = self.play_once(setting, dice)?;
        let is_exposed = self.is_secret && !first.entry.secret;
        let renamed = self.renamed(&first.changes, setting.state);
        if !is_exposed && renamed.is_empty() {
            return Ok(first);
        }
        self.call.secret |= is_exposed;
        self.ids.splice(..0, renamed);
        let dice = Dice { rolls: true, ..Dice::only(first.dice()) };
        Ok(Played { lacked: first.lacked, ..self.play_once(setting, dice)? })
    }

    /// Pairs the things that have been given new ids with those that were not made again.
    fn renamed(&self, changes: &Changes, state: &State) -> Vec<(Kind, Name, Id)> {
        let is_unmade = |id| !changes.contains_key(&id) && state.thing(id).is_none();
        let mut unmade = Vec::from_iter(self.renamable.iter().filter(|it| is_unmade(it.id)));
        let is_fresh = |id| state.thing(id).is_none() && self.ids.iter().all(|known| known.2 != id);
        let things = changes.values().flatten().filter_map(Record::thing);
        let pair = |fresh: &Rc<Thing>| {
            let old = unmade.remove(unmade.iter().position(|old| old.kind == fresh.kind)?);
            Some((fresh.kind.clone(), fresh.name.clone(), old.id))
        };
        things.filter(|thing| is_fresh(thing.id)).filter_map(pair).collect()
    }

    fn play_once(&self, setting: &mut Setting, dice: Dice) -> Result<Played, Failure> {
        let names = self.names.iter().map(|(word, &id)| (fold(word), id)).collect();
        setting.state.recalled = Recalled { names, ids: self.ids.clone() };
        let played = self.run(setting, dice);
        setting.state.recalled = Recalled::default();
        played
    }

    fn run(&self, setting: &Setting, dice: Dice) -> Result<Played, Failure> {
        let (call, screen) = (&self.call, setting.screen);
        let leaves_no_entry = || {
            error!("`{}` adds nothing to the story", call.signature.verb)
                .hint("give a command that does; `strike N` takes an entry out")
        };
        let Action::Rule(rule) = &call.action else { return Err(leaves_no_entry().into()) };
        let order = Order { call, rule, screen, is_private: false };
        let mut prompt =
            dice.replies.map(|replies| DicePrompt { replies, screen, shown: Vec::new() });
        let mut live = Live {
            dice: RealDice::new(dice.random, dice.given, dice.rolls),
            prompt: prompt.as_mut().map(|prompt| prompt as &mut dyn Prompt),
        };
        live.dice.kept = dice.kept;
        let ran = match order.run(setting.state, setting.rules, &mut live) {
            Err(fault) if live.dice.has_run_out => return Err(Failure::NoDice(fault)),
            ran => ran?,
        };
        let (mut entry, changes) =
            ran.into_entry(&order, setting.at)?.ok_or_else(leaves_no_entry)?;
        (entry.hand_edits, entry.texts) = Default::default();
        Ok(Played { entry, changes, lacked: live.dice.kept.and_then(|kept| kept.lacked) })
    }
}
