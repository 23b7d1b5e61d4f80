//! Every word that may stand for a verb.

use std::rc::Rc;

use super::frame::is_asking;
use crate::base::text::join;
use crate::engine::command::Form;
use crate::engine::{Game, RuleSet};
use crate::referee::Verbs;

/// Other ways to say the verbs of no set, in the form of [`RuleSet::verb_jargon`].
const COMMON: &[(&str, &str)] = &[
    ("create make track raise new place put", "add"),
    ("is has have now put place move mount change correct mark make assign", "set"),
    ("stand go bring stay remain become belong give+side hand+side join", "set"),
    ("down-to reduced-to", "set … remaining"),
    ("clear reset", "set … none"),
    ("capture seize recapture", "set OBJECT side ACTOR"),
    ("is-captured-by is-taken-by fall-to go-over-to change-sides-to", "set ACTOR side OBJECT"),
    ("is-called is-named is-renamed is-now-called", "rename"),
    ("take+out", "set … no"),
    ("wipe-out annihilate", "set … wiped-out"),
    (
        "take+casualty take+loss suffer+casualty suffer+loss lose+casualty take+losses suffer+losses",
        "lose",
    ),
    ("suffer drop kill remove subtract deduct", "lose"),
    ("get receive reinforce recover regain add give", "gain"),
    ("delete disband", "remove"),
    ("status list look display roster score losses who+winning how-is", "show"),
    ("what+know what+see", "show for"),
    ("how-do-i how-to", "help"),
    ("show+date show+season what+season what+date what+day what+month", "date"),
    ("advance-to skip-to wait-until wait-till jump-to go-to", "advance to"),
    ("show+turn show+time what+turn what+time show+due show+owed what's-next what-next", "due"),
    ("turn time what+move what+bound what+phase what+due what+owed what+left", "due"),
    ("show+journal show+log", "journal"),
    ("show+rulings list+rulings", "rulings"),
    ("show+chart list+chart", "chart"),
    ("throw", "roll"),
    ("same ditto repeat", "again"),
    ("commands show+commands list+commands", "help"),
    ("save+game save+campaign", "save"),
    ("export+chronicle export+journal export+roster", "export"),
    ("set-date set-the-date today today-is it-is start-date", "date"),
    (
        "end+turn new-turn advance+turn next-turn next-move next-bound next-phase end+move end+phase",
        "next",
    ),
    ("turn-pass move-pass month-pass", "next"),
    ("wait skip", "advance"),
    ("day-pass", "advance … days"),
    ("week-pass", "advance … weeks"),
    ("undo+last", "undo"),
    ("oops scratch-that strike-that cancel-that undo-that take-that-back", "undo 1"),
    ("log diary history", "journal"),
    ("stop cease", "set … no"),
    ("use play", "rules"),
    ("win concede miss plan intend decide promise end+game game+over", "note"),
    ("does-not do-not did-not will-not doesn't don't didn't won't", "note"),
];

/// Where a saying comes from. The earlier is the likelier.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// A verb of no set, or of the active one.
    Verb,
    Jargon,
    Common,
    /// Jargon for what no rule covers, and is only noted.
    Narration,
    /// Each with its set's place in the order in which they are offered a verb.
    OtherVerb(usize),
    OtherJargon(usize),
}

pub struct Saying<'a> {
    /// Its words, with hyphens between them.
    pub words: &'a str,
    /// A word that must come somewhere after them; or the name of a thing of that kind.
    pub object: Option<&'a str>,
    pub verb: &'a str,
    /// The arguments that it stands for besides. `…` is where all else that was said goes; or `ACTOR`
    /// is what was said before the verb, and `OBJECT` what was said after it.
    pub supplies: &'a str,
    /// It tells how a command came out (`beats`, `sinks`), and so is only for asking its odds.
    pub is_an_outcome: bool,
    pub set: Option<&'a Rc<RuleSet>>,
    pub source: Source,
}

impl<'a> Saying<'a> {
    fn new(said: &'a str, meaning: &'a str, set: Option<&'a Rc<RuleSet>>, source: Source) -> Self {
        let (words, object) = said.split_once('+').map_or((said, None), |it| (it.0, Some(it.1)));
        let outcome_of = meaning.strip_prefix("odds ");
        let (meaning, is_an_outcome) = (outcome_of.unwrap_or(meaning), outcome_of.is_some());
        let (verb, supplies) = meaning.split_once(' ').unwrap_or((meaning, ""));
        let source = if verb == "note" && said != verb { Source::Narration } else { source };
        Self { words, object, verb, supplies, is_an_outcome, set, source }
    }

    /// Its verb's arguments, from what was said before it and after. Those two may name things that
    /// `are_alike`, of one kind.
    pub fn arguments(
        &self,
        subject: &str,
        after: &str,
        form: &Form,
        are_alike: bool,
    ) -> Option<String> {
        let supplies = self.supplies;
        if let Some((first, last)) = supplies.split_once('…') {
            // `Dora dismounts s3` must not come to `set Dora s3 dismounted`.
            let is_lumped = are_alike && self.verb == "set";
            return (!is_lumped).then(|| format!("{first} {subject} {after} {last}"));
        }
        match ["ACTOR", "OBJECT"].map(|hole| supplies.contains(hole)) {
            [false, false] if form.takes_two_lists() && !subject.is_empty() => {
                Some(format!("{subject} against {after}"))
            }
            [false, false] => Some(format!("{supplies} {subject} {after}")),
            [true, _] if subject.is_empty() => None,
            [_, has_object] if has_object == after.trim().is_empty() && self.object.is_none() => {
                None
            }
            _ => {
                let fill = |word| match word {
                    "ACTOR" => subject,
                    "OBJECT" => after,
                    word => word,
                };
                Some(join(supplies.split(' ').map(fill), " "))
            }
        }
    }

    /// Whether it tells who is acted upon from who acts.
    pub fn has_an_object(&self) -> bool {
        self.supplies.contains("OBJECT")
    }

    /// Whether it is itself a way of asking, like `how far`.
    pub fn asks(&self) -> bool {
        self.words.split('-').next().is_some_and(is_asking)
    }

    /// Every verb; and the jargon of the set being played, or of all until one has been picked.
    pub fn all(verbs: &'a Verbs, game: &Game) -> Vec<Self> {
        let verb = |verb: &'a str, set, source| Self::new(verb, verb, set, source);
        let mut all =
            Vec::from_iter(verbs.own.iter().map(|it| verb(&it.form.verb, None, Source::Verb)));
        for &(sayings, meaning) in COMMON {
            all.extend(sayings.split(' ').map(|it| Self::new(it, meaning, None, Source::Common)));
        }
        let is_picked = game.has_picked_rules();
        for (place, set) in verbs.sets.iter().enumerate() {
            let is_active = game.is_active(&set.name);
            let (of_verb, of_jargon) = match is_active {
                true => (Source::Verb, Source::Jargon),
                false => (Source::OtherVerb(place), Source::OtherJargon(place)),
            };
            let own = set.commands.iter().map(|command| &*command.form.verb);
            let own = own.filter(|own| is_active || game.active().command(own).is_none());
            all.extend(own.map(|own| verb(own, Some(set), of_verb)));
            let jargon = set.verb_jargon.iter().filter(|_| is_active || !is_picked);
            all.extend(
                jargon.map(|(said, meaning)| Self::new(said, meaning, Some(set), of_jargon)),
            );
        }
        all
    }
}
