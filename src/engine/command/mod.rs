//! Commands. One table of them drives parsing, help, completion and the reference.

mod args;
mod arguments;
mod bind;
mod param;
mod results;
mod several;

use std::rc::Rc;

pub use args::{Arg, Args};
pub(crate) use arguments::arguments;
pub use arguments::{Argument, Arguments, NameOrNew};
pub use bind::{bind, bind_exactly, bind_unchecked};
pub use param::{Param, Stance, Suggests, Takes};
pub(crate) use results::results;
pub use results::{ResultField, Results};
pub use several::for_each_step;

use super::odds::OwnOdds;
use super::{Game, Play};
use crate::base::error::Result;
use crate::base::text::{Text, join};
use crate::base::value::Values;
use crate::dice::Vocabulary;
use crate::model::{Draft, Kind};

pub type Binder = Rc<dyn Fn(&str, &Draft) -> Result<Args>>;
pub type Rule = Rc<dyn Fn(&mut Play, &Args) -> Result<Values>>;

/// Refuses arguments whose words, which the rule reads for itself, will not do as they stand.
pub type Check = fn(&Args, &Game) -> Result<()>;
/// Writes a line's arguments plainly: once, or once for each of several things. If it gives none,
/// they are reworded like any other command's.
pub type Reword = fn(&str, &Game) -> Result<Vec<String>>;

/// A verb, and what it does. A set's commands are rules; the referee has other sorts as well.
#[derive(Clone)]
pub struct Command<Action = Rule> {
    pub form: Rc<Form>,
    pub action: Action,
}

/// How a command is typed and explained.
#[derive(Clone, Default)]
pub struct Form {
    pub verb: Text,
    /// A few words, for lists.
    pub summary: Text,
    /// The rule in a few lines. `{section.key}` stands for that value in the set's table.
    pub about: Text,
    pub params: Vec<Param>,
    /// Its result fields, for the reference.
    pub gives: Text,
    /// Lines that run, in order, on an empty table. Tests hold them to that.
    pub examples: Vec<Text>,
    pub has_odds: bool,
    /// What `odds until` waits for ("Breached"), and what it calls one try ("turn").
    pub goal: Option<(Text, Text)>,
    /// A chart of the set to show under the odds.
    pub chart: Option<Text>,
    /// What follows its verb, where the parameters alone would not show it.
    pub written: Option<Text>,
    pub check: Option<Check>,
    /// The check in its place after `force`, if that lets other words through.
    pub check_if_forced: Option<Check>,
    pub reword: Option<Reword>,
    /// Kinds of thing that are natural to mention with it, though it has no use for them.
    pub ignores: Vec<Kind>,
    /// Given several things at once, its one result is their number, under this name.
    pub tally: Option<Text>,
    /// What to do instead of naming several against one, if that is not one after another.
    pub if_outnumbered: Option<Text>,
    /// Its text is kept as typed, `=` and all.
    pub is_verbatim: bool,
    /// Its text may be secret without its being told so, and is kept out of the history.
    pub is_confidential: bool,
    /// Its answer shows its dice, which need not be added to it.
    pub shows_its_dice: bool,
    /// It works even when the open campaign cannot be read.
    pub is_always_available: bool,
    /// Reads its line, where matching words to its parameters would not do.
    pub binder: Option<Binder>,
    pub own_odds: Option<Rc<dyn OwnOdds>>,
    /// Any words of its own that may follow `=`.
    pub dice_words: Option<Vocabulary>,
}

impl Command {
    /// Its parameters and its result fields follow from the rule's own types.
    pub fn new<A: Arguments, R: Results>(
        verb: &'static str,
        summary: &'static str,
        rule: fn(&mut Play, A) -> Result<R>,
    ) -> Self {
        let rule: Rule = Rc::new(move |play, args| {
            let arguments = A::from_args(args, &play.game)?;
            rule(play, arguments).map(R::into_values)
        });
        let gives = R::describe();
        Self::taking::<A>(verb, summary, rule)
            .with(|form| (form.has_odds, form.gives) = (!gives.is_empty(), gives.into()))
    }
}

impl<Action> Command<Action> {
    pub fn taking<A: Arguments>(verb: &'static str, summary: &'static str, action: Action) -> Self {
        let (verb, summary, params) = (verb.into(), summary.into(), A::params());
        Self { form: Form { verb, summary, params, ..Form::default() }.into(), action }
    }

    fn with(mut self, change: impl FnOnce(&mut Form)) -> Self {
        change(Rc::make_mut(&mut self.form));
        self
    }

    pub fn about(self, about: &'static str) -> Self {
        self.with(|form| form.about = about.into())
    }

    pub fn examples(self, examples: &[&'static str]) -> Self {
        self.with(|form| form.examples = examples.iter().map(|&line| line.into()).collect())
    }

    /// Describes its results, where their type does not say enough.
    pub fn gives(self, gives: &'static str) -> Self {
        self.with(|form| form.gives = gives.into())
    }

    pub fn has_odds(self, has_odds: bool) -> Self {
        self.with(|form| form.has_odds = has_odds)
    }

    pub fn until(self, goal: &'static str, each_try: &'static str) -> Self {
        self.with(|form| form.goal = Some((goal.into(), each_try.into())))
    }

    pub fn chart(self, chart: &'static str) -> Self {
        self.with(|form| form.chart = Some(chart.into()))
    }

    pub fn written(self, written: &'static str) -> Self {
        self.with(|form| form.written = Some(written.into()))
    }

    pub fn checked(self, check: Check) -> Self {
        self.with(|form| form.check = Some(check))
    }

    pub fn checked_if_forced(self, check: Check) -> Self {
        self.with(|form| form.check_if_forced = Some(check))
    }

    pub fn ignoring(self, kinds: &[Kind]) -> Self {
        self.with(|form| form.ignores = kinds.into())
    }

    pub fn reworded(self, reword: Reword) -> Self {
        self.with(|form| form.reword = Some(reword))
    }

    pub fn tally(self, name: &'static str) -> Self {
        self.with(|form| form.tally = Some(name.into()))
    }

    pub fn one_against_one(self, instead: &'static str) -> Self {
        self.with(|form| form.if_outnumbered = Some(instead.into()))
    }

    pub fn verbatim(self) -> Self {
        self.with(|form| form.is_verbatim = true)
    }

    pub fn confidential(self) -> Self {
        self.with(|form| form.is_confidential = true)
    }

    pub fn always_available(self) -> Self {
        self.with(|form| form.is_always_available = true)
    }

    pub fn shows_its_dice(self) -> Self {
        self.with(|form| form.shows_its_dice = true)
    }
}

impl Form {
    /// What follows the verb: `[WALL] [N guns]`.
    pub fn takes(&self) -> String {
        let from_params = || join(self.params.iter().map(Param::usage), " ");
        self.written.as_deref().map_or_else(from_params, Into::into)
    }

    pub fn usage(&self) -> String {
        format!("{} {}", self.verb, self.takes()).trim_end().into()
    }

    pub fn takes_a_new_name(&self) -> bool {
        self.params.iter().any(|param| matches!(param.takes, Takes::Name { or_new: true, .. }))
    }

    /// Whether one of its words is a field of the thing that it names.
    pub fn takes_a_field(&self) -> bool {
        self.params.iter().any(|param| param.suggests == Suggests::FieldsOfThing)
    }

    pub fn takes_two_lists(&self) -> bool {
        self.params.iter().filter(|param| param.many).count() > 1
    }

    /// Whether its rule can make sense of the words that it reads for itself.
    pub fn passes(&self, args: &Args, game: &Game) -> bool {
        // A later step may name what an earlier one adds.
        self.check_args(&args.steps()[0], game).is_ok()
    }

    /// Tells a game what the arguments name, since naming a hidden thing makes a line secret.
    pub fn note_named(&self, args: &Args, game: &Game) {
        let named = args.named(self).filter(|(stance, _)| *stance != Stance::Viewpoint);
        named.for_each(|(_, id)| game.note_argument(id));
    }

    /// The check sees the hidden things that are named, as the command will. It has a copy of the
    /// game, since this reading of the line may not be the one that is taken.
    fn check_args(&self, args: &Args, game: &Game) -> Result<()> {
        let Some(check) = self.check else { return Ok(()) };
        let game = game.clone();
        self.note_named(args, &game);
        check(args, &game)
    }

    pub fn ends_in_text(&self) -> bool {
        self.params.last().is_some_and(|last| matches!(last.takes, Takes::Text))
    }

    pub fn names_a_file(&self) -> bool {
        self.params.iter().any(|param| param.suggests == Suggests::Files)
    }

    /// Whether the rest of its line is taken whole, rather than word by word.
    pub fn ends_in_prose(&self) -> bool {
        self.params.last().is_some_and(|last| {
            matches!(last.takes, Takes::Text)
                && !matches!(last.suggests, Suggests::FieldsOfKind | Suggests::FieldsOfThing)
        })
    }
}
