//! Lines in which no word is a verb: what they may come to, and what is said if nothing.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Attempt, LONGEST_SUBJECT, Spoken};
use crate::base::error::{Error, error};
use crate::base::matching::nearest;
use crate::base::number::is_number;
use crate::base::text::{is_noun, join, list, plural, shorten};
use crate::dice::parse_given;
use crate::engine::command::{Param, bind};
use crate::engine::phrasing::names_in;
use crate::model::Kind;
use crate::referee::Call;
use crate::referee::phrasing::frame::bare;
use crate::referee::phrasing::sayings::Source;

impl Attempt {
    /// It is tried only after those that have a verb.
    fn last(call: Call) -> Self {
        let rank = (2 * LONGEST_SUBJECT, Reverse(0), Source::Common);
        Self { rank, is_faint: true, call, actor: None, lead_in: 0..0 }
    }
}

impl Spoken<'_> {
    /// A name or a kind alone is to be shown. With more, the one is to be changed and the other added.
    pub(super) fn verbless(&self) -> Option<Attempt> {
        let first = bare(self.words.first()?);
        let mut kinds = self
            .game
            .rules
            .kinds()
            .filter(|kind| self.game.active().plays_with(kind) || **kind == Kind::SIDE);
        let kind = kinds.find(|kind| is_noun(&first, kind.word()));
        let length = self.name_at(0);
        let line = match self.words.get(length.or(kind.map(|_| 1))?) {
            None => format!("show {}", self.text),
            Some(_) if length.is_none() && kind?.word() != first => return None,
            Some(_) if length.is_none() && self.game.made_by(kind?).is_some() => return None,
            Some(_) if length.is_none() => format!("add {}", self.text),
            Some(next)
                if let Some(loss) = next.text.strip_prefix('-').filter(|it| is_number(it)) =>
            {
                format!("lose {} {loss} {}", &self.text[..next.start], &self.text[next.end..])
            }
            Some(_) => format!("set {}", self.text),
        };
        let call = self.call(&line, None)?;
        bind(&call.form, &call.arguments, self.game).ok()?;
        Some(Attempt::last(call))
    }

    /// A question that no command answers is met with the things that it asks about, or else with
    /// what is owed.
    pub(super) fn look(&self) -> Option<Attempt> {
        let (things, kinds) = (names_in(self.text, self.game), self.game.kinds_in_play());
        let is_said = |kind: &&Kind| self.words.iter().any(|it| is_noun(&bare(it), kind.word()));
        let line = match (kinds.into_iter().find(is_said), &*bare(self.words.first()?)) {
            (_, "who" | "whose" | "which") => "due".into(),
            _ if !things.is_empty() => {
                format!("show {}", join(things.iter().map(|it| it.name.typed()), " "))
            }
            (Some(kind), _) => format!("show {}", plural(kind.word())),
            (None, "where") => "show".into(),
            (None, "is" | "are" | "has" | "have" | "when") => "due".into(),
            _ => return None,
        };
        Some(Attempt::last(self.call(&line, None)?))
    }

    /// A line that begins with a name lacks a verb after it, not a verb like that name.
    pub fn without_a_verb(&self, fault: Error) -> Error {
        let Some(length) = self.name_at(0) else { return fault };
        if let Some(Err(fault)) = self.frame.tail.strip_prefix('=').map(parse_given) {
            return fault;
        }
        let name = self.text[..self.words[length - 1].end].trim().trim_end_matches(',');
        let is_a_name =
            |at: usize| (0..=at).any(|it| self.name_at(it).is_some_and(|n| it + n > at));
        let next =
            (length..self.words.len()).find(|&at| !is_a_name(at) && bare(&self.words[at]) != "and");
        let next = next.map(|at| bare(&self.words[at])).unwrap_or_default();
        let in_play =
            self.verbs.all().filter(|(set, _)| set.is_none_or(|it| self.game.is_active(&it.name)));
        let kind = self.game.called(name.trim_matches('"')).map(|thing| &thing.kind);
        let is_for_it = |param: &Param| kind.is_some_and(|kind| param.names(kind));
        let verbs =
            in_play.filter(|(set, form)| set.is_some() && form.params.iter().any(is_for_it));
        let verbs = verbs.map(|(_, form)| &*form.verb).chain(["lose", "gain", "set"]).collect_vec();
        let hint = match nearest(next.trim_end_matches('s'), &verbs) {
            Some(verb) => format!("did you mean {verb}?"),
            None => format!(
                "its verbs are {}; `note {}` only records it",
                list(verbs, "and"),
                shorten(self.text.trim(), 60)
            ),
        };
        error!("{} is not a verb here, nor a field of {name}", shorten(&next, 40)).hint(hint)
    }
}
