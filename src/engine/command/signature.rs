//! How a command is typed and explained. Usage, help, completion and the reference follow from it.

use std::rc::Rc;

use itertools::Itertools;

use super::{Arg, Args, Param, Stance, Suggests, Takes};
use crate::base::error::{Error, Result};
use crate::base::text::{Text, join};
use crate::dice::Vocabulary;
use crate::dice::notation::Roll;
use crate::engine::Game;
use crate::engine::odds::OwnOdds;

#[derive(Clone, Default)]
pub struct Signature {
    pub verb: Text,
    /// A few words, for lists.
    pub summary: Text,
    /// The rule in a few lines. `{section.key}` stands for that value in the set's table.
    pub about: Text,
    pub params: Vec<Param>,
    pub more: Option<MoreParams>,
    /// Its result fields, for the reference.
    pub gives: Text,
    /// Lines that run, in order, on an empty table. Tests hold them to that.
    pub examples: Vec<Text>,
    pub has_odds: bool,
    /// What `odds until` waits for ("Breached"), and what it calls one try ("turn").
    pub goal: Option<(Text, Text)>,
    /// A chart of the set to show under the odds.
    pub chart: Option<Text>,
    pub reach: Reach,
    pub as_step: AsStep,
    /// It changes the game, so a question never runs it.
    pub acts: bool,
    /// One line may run it for several things in turn.
    pub has_steps: bool,
    /// Given several things at once, its one result is their number, under this name.
    pub tally: Option<Text>,
    /// Why it cannot be done to several one after another, if it cannot, and what to do instead.
    pub if_outnumbered: Option<(&'static str, &'static str)>,
    /// What to do instead, if one thing cannot do it twice in a line.
    pub if_repeated: Option<&'static str>,
    /// Its verb says how the throw came out, so that `alpha survives` is no call to throw.
    pub is_an_outcome: bool,
    /// Its text is kept as typed, `=` and all.
    pub is_verbatim: bool,
    /// Its text may be secret without its being told so, and is kept out of the history.
    pub is_confidential: bool,
    /// A siege's chronicle tells of it among the turning points, however it comes out.
    pub is_a_turning_point: bool,
    /// Its answer shows its dice, which need not be added to it.
    pub shows_its_dice: bool,
    /// It works even when the open campaign cannot be read.
    pub is_always_available: bool,
    /// It is newer than the rulebook language, so a book's rule of the same name comes first.
    pub yields_to_books: bool,
    /// The number of an earlier entry comes first.
    pub is_a_correction: bool,
    /// It runs an earlier command again, and takes that one's dice.
    pub repeats: bool,
    /// Why it cannot be used at all, like a rule of a book that has a mistake.
    pub fault: Option<Error>,
    pub own_odds: Option<Rc<dyn OwnOdds>>,
    /// Any words of its own that may follow `=`.
    pub dice_words: Option<Vocabulary>,
}

/// How far from the referee's own keyboard a command can be given.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// It touches files, other campaigns, the terminal or serving.
    Prompt,
    /// The referee may give it from his page too.
    Referee,
    /// A player may send it in, for a thing of his own.
    #[default]
    Players,
}

/// What a command is to an order, if a force can do it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum AsStep {
    /// It waits until the force has come to a stand.
    #[default]
    Deed,
    /// It begins or ends a march, and so does not wait for one.
    Move,
    Never,
}

/// Parameters that depend on the game, or on what the line begins with: a kind's fields, a chart's
/// modifiers. Their keys have a dot in them.
#[derive(Clone, Copy)]
pub struct MoreParams {
    /// What usage calls them.
    pub noun: &'static str,
    /// The keys of the parameters that they depend on, one of which must then come first.
    pub follow: &'static [&'static str],
    pub required: bool,
    pub list: fn(&Args, &Game) -> Result<Vec<Param>>,
    /// Makes one more out of any word, if the line begins with `force`.
    pub if_forced: Option<fn(&str) -> Result<Param>>,
}

impl MoreParams {
    pub const fn new(
        noun: &'static str,
        follow: &'static [&'static str],
        list: fn(&Args, &Game) -> Result<Vec<Param>>,
    ) -> Self {
        Self { noun, follow, required: false, list, if_forced: None }
    }
}

impl Signature {
    /// Its own parameters, with those that follow from the arguments so far.
    pub fn params_for(&self, args: &Args, game: &Game) -> Result<Vec<Param>> {
        let mut params = self.params.clone();
        let Some(more) = self.more else { return Ok(params) };
        if more.follow.is_empty() || more.follow.iter().any(|key| args.has(key)) {
            let place = self.place_of_more();
            params.splice(place..place, (more.list)(args, game)?);
        }
        Ok(params)
    }

    /// Whatever runs to the end of the line stays last.
    fn place_of_more(&self) -> usize {
        let ends_the_line =
            |param: &Param| matches!(param.takes, Takes::Text { .. } | Takes::Cause);
        let follows_names = self.more.is_some_and(|more| !more.follow.is_empty());
        let is_text_last = self.params.last().is_some_and(ends_the_line);
        match self.params.iter().position(ends_the_line) {
            Some(_) if is_text_last && !follows_names => 0,
            Some(place) => place,
            None => self.params.len(),
        }
    }

    /// What follows the verb: `[WALL] [N guns]`.
    pub fn takes(&self) -> String {
        let usage = |param: &Param| match &param.group {
            Some(group) => format!("[{}…]", group.to_uppercase()),
            None if param.required => param.bare_usage(),
            None => format!("[{}]", param.bare_usage()),
        };
        let mut pieces = self.params.iter().map(usage).collect_vec();
        if let Some(MoreParams { noun, required, .. }) = self.more {
            let more = if required { noun.into() } else { format!("[{noun}]") };
            pieces.insert(self.place_of_more(), more);
        }
        join(pieces.into_iter().dedup_by(|one, next| one == next && one.ends_with("…]")), " ")
    }

    pub fn usage(&self) -> String {
        format!("{} {}", self.verb, self.takes()).trim_end().into()
    }

    pub fn param(&self, key: &str) -> Option<&Param> {
        self.params.iter().find(|param| param.key == key)
    }

    /// The first parameter that some step cannot do without, and has not been given.
    pub fn missing(&self, args: &Args) -> Option<&Param> {
        let steps = args.steps();
        let is_missing = |param: &&Param| steps.iter().any(|step| !step.has(&param.key));
        self.params.iter().filter(|param| param.required).find(is_missing)
    }

    /// Whether stored arguments are of the sorts that it takes. Release 0.1.0 kept some as they
    /// were typed.
    pub fn admits(&self, args: &Args, game: &Game) -> bool {
        let admits = |(key, arg): &(Text, Arg)| match (self.param(key), arg) {
            (None, _) => key.contains(['.', ':']),
            (Some(Param { takes: Takes::Dice, .. }), Arg::Text(dice)) => {
                dice.parse::<Roll>().is_ok()
            }
            (Some(Param { takes: Takes::Kind, .. }), Arg::Text(word)) => {
                game.rules.kinds().any(|kind| kind.stored_as() == word)
            }
            _ => true,
        };
        args.steps().iter().all(|step| step.0.iter().all(admits))
    }

    /// Tells a game what the arguments name, since naming a hidden thing makes a line secret. What
    /// is named in a side's view is no secret from that view.
    pub fn note_named(&self, args: &Args, game: &Game) {
        if args.named(self).all(|(stance, _)| stance != Stance::Viewpoint) {
            args.named(self).for_each(|(_, id)| game.note_argument(id));
        }
    }

    pub fn has_a_target(&self) -> bool {
        self.params.iter().any(|param| param.stance == Stance::Target)
    }

    pub fn names_a_file(&self) -> bool {
        self.params.iter().any(|param| param.suggests == Suggests::Files)
    }

    pub fn takes_steps(&self) -> bool {
        self.params.iter().any(|param| param.takes == Takes::Steps)
    }

    pub fn takes_a_command(&self) -> bool {
        self.params.iter().any(|param| param.takes == Takes::Command)
    }
}
