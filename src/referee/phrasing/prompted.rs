//! Names that the game itself supplies: for a bare verb like `pursue`, and for `repair all`; and
//! the verb, for `roll for Vallon`.

use itertools::Itertools;

use super::frame::{Frame, TESTS, bare, is_any};
use crate::base::error::{Result, error};
use crate::base::limits;
use crate::base::speech::{MUTUAL, is_small};
use crate::base::text::{is_noun, join};
use crate::base::words::{Word, words};
use crate::engine::command::Stance;
use crate::engine::phrasing::{names_in, two_readings};
use crate::engine::source::Live;
use crate::engine::{Game, Weight};
use crate::journal::{Entry, Standing};
use crate::model::{Audience, Kind, Thing};
use crate::referee::run::{Order, Ran};
use crate::referee::{Action, Call, Referee};

/// How many entries back a prompt is still remembered, and how many of its things are tried.
const REACH: usize = 4;
const MOST_THINGS: usize = 12;
const ALL: [&str; 5] = ["all", "both", "every", "everyone", "everything"];

impl Referee {
    /// `repair all`, `post both sides`, `attrition British armies`: the command for each thing that
    /// its rule allows.
    pub(super) fn for_all(&self, call: &Call, game: &Game) -> Option<Result<Call>> {
        let param =
            call.form.params.iter().find(|param| param.takes_a_name() && param.after.is_none());
        let param = param.filter(|_| call.is_of_a_set && !call.form.takes_a_new_name())?;
        let (mut kind, mut side, mut is_all) = (None::<&Kind>, None, false);
        for word in words(&call.arguments).map(|word| word.map(|it| it.keyword()).ok()) {
            let word = word?;
            let named =
                game.rules.kinds().find(|it| param.accepts(it) && is_noun(&word, it.word()));
            match game.called(&word) {
                Some(thing) => side = Some(thing.is_side().then_some(thing.id)?),
                None if named.is_none()
                    && !is_small(&word)
                    && word != "sides"
                    && !ALL.contains(&&*word) =>
                {
                    return None;
                }
                None => kind = named.or(kind),
            }
            is_all |= ALL.contains(&&*word) || named.is_some_and(|it| it.word() != word);
        }
        let seen = self.game(if call.secret { Audience::Referee } else { Audience::Public });
        let is_meant = |thing: &&Thing| {
            is_all
                && param.accepts(&thing.kind)
                && kind.is_none_or(|it| *it == thing.kind)
                && side.is_none_or(|it| thing.side == Some(it))
        };
        let names =
            seen.things().filter(is_meant).take(limits::AT_ONCE).map(|thing| thing.name.typed());
        let for_names = |arguments| Call { arguments, ..call.clone() };
        let (allowed, idle): (Vec<_>, Vec<_>) = (names.filter_map(|name| {
            let call = for_names(name);
            let does_something =
                self.tried(&call).map(|it| !it.game.changes().is_empty() || !it.dice.is_empty())?;
            Some(if does_something { Ok(call.arguments) } else { Err(call.arguments) })
        }))
        .partition_result();
        // Only some regiments owe a morale test; but if no side need post again, both still may.
        let allowed = if allowed.is_empty() { idle } else { allowed };
        match join(allowed, ", ") {
            _ if !is_all => None,
            none if none.is_empty() => {
                Some(Err(error!("nothing is waiting for `{}`", call.form.verb)
                    .hint(format!("`due` lists what is owed; it goes: {}", call.form.usage()))))
            }
            names => Some(Ok(for_names(names))),
        }
    }

    /// `roll for Vallon`, `odds of Badger`: the one throw that the rules allow a thing to make.
    pub(super) fn only_throw(&self, frame: &Frame, game: &Game) -> Option<Result<Call>> {
        let is_idle = |word: &&Word| is_small(&bare(word)) || is_any(word, TESTS);
        let is_thrown = frame.words.iter().take_while(is_idle).any(|word| is_any(word, TESTS));
        if !is_thrown && !frame.asks_the_odds() {
            return None;
        }
        let name = join(frame.words.iter().skip_while(is_idle).map(bare), " ");
        let (thing, set) = (game.called(&name).filter(|it| !it.is_side())?, game.active());
        let throws = set.commands.iter().filter(|command| command.form.has_odds).filter_map(|it| {
            let call = frame.call(
                &format!("{} {}", it.form.verb, thing.name.typed()),
                &self.verbs,
                set,
            )?;
            let first = call.form.params.iter().find(|param| param.takes_a_name())?;
            let has_a_target = call.form.params.iter().any(|it| it.stance == Stance::Target);
            let is_its_own = first.names(&thing.kind) && !has_a_target;
            (is_its_own && self.allows(&call)).then_some(call)
        });
        match &throws.collect_vec()[..] {
            [] => None,
            [only] => Some(Ok(only.clone())),
            [one, other, ..] => Some(Err(two_readings([one.plainly(), other.plainly()]))),
        }
    }

    /// Whether a rule would carry out a call, as one command.
    pub(super) fn allows(&self, call: &Call) -> bool {
        !matches!(call.action, Action::Rule(_)) || self.tried(call).is_some()
    }

    fn tried<'a>(&'a self, call: &'a Call) -> Option<Ran<'a>> {
        let Action::Rule(rule) = &call.action else { return None };
        let order = Order { call, rule, screen: self.screen(call.secret) };
        let ran = order.run(&self.journal.state, &self.rules, &mut Live::for_sampling(0));
        ran.ok().filter(|ran| !ran.args.is_several())
    }

    /// If a rule lacks its names, it takes them from the latest event of which the rule allows any,
    /// so long as it allows just one choice of them.
    pub(super) fn as_prompted(&self, call: &Call, game: &Game) -> Option<Result<Call>> {
        let entries = self.journal.latest(Standing::Stands).flat_map(|it| self.journal.entry(it));
        let seen = entries.filter(|entry| call.secret || !entry.secret).take(REACH);
        let mut events = seen.filter(|it| {
            matches!(it.weight, Weight::Event | Weight::Major | Weight::Miss | Weight::Clock)
        });
        events.find_map(|event| self.after(&event, call, game)).filter(|_| call.is_of_a_set)
    }

    fn after(&self, event: &Entry, call: &Call, game: &Game) -> Option<Result<Call>> {
        names_in(&call.arguments, game)
            .iter()
            .all(|it| event.about.contains(&it.id) || it.is_side())
            .then_some(())?;
        let params = call.form.params.iter().filter(|it| it.takes_a_name() && it.after.is_none());
        let wanted = params.filter(|it| it.required || it.stance == Stance::Target).collect_vec();
        let things = event.about.iter().filter_map(|&id| game.thing(id));
        let things = things.filter(|thing| wanted.iter().any(|it| it.accepts(&thing.kind)));
        let names = things.take(MOST_THINGS).map(|thing| thing.name.typed()).collect_vec();

        let choices = (1..=wanted.len()).flat_map(|count| names.iter().permutations(count));
        let calls = choices.map(|names| Call {
            arguments: format!("{} {}", call.arguments, join(names, " ")).trim().into(),
            ..call.clone()
        });
        let mut allowed = calls.filter(|call| self.allows(call));
        let one = allowed.next()?;
        let Some(other) = allowed.next() else { return Some(Ok(one)) };
        // Another round of a battle has the same attacker.
        let earlier = event.command.as_ref().filter(|it| it.verb == call.form.verb);
        let first = earlier.and_then(|it| game.thing(it.args.ids().next()?));
        let is_as_before = |it: &&Call| {
            first.is_some_and(|first| it.arguments.starts_with(&first.name.typed()))
                && MUTUAL.contains(&&*call.form.verb)
        };
        let both = [one, other];
        let doubt = || two_readings(both.each_ref().map(Call::plainly));
        Some(both.iter().find(is_as_before).cloned().ok_or_else(doubt))
    }
}
