//! One way to take a line: some words as its verb, with what stands before them and after.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;

use super::{Attempt, LONGEST_NAME, LONGEST_SUBJECT, Spoken};
use crate::base::matching::Match;
use crate::base::speech::{MUTUAL, is_form_of, is_small};
use crate::base::text::{is_noun, join};
use crate::base::words::Word;
use crate::engine::command::{Form, Param, Stance, Takes};
use crate::engine::phrasing::names_in;
use crate::model::{Field, Input, Thing};
use crate::referee::phrasing::frame::{Mood, TESTS, bare, is_any};
use crate::referee::phrasing::sayings::{Saying, Source};
use crate::referee::{Action, Call, Mode};

/// Where a saying stands in a line.
struct Clause<'a> {
    saying: &'a Saying<'a>,
    verb: Range<usize>,
    object: Option<usize>,
    form: &'a Form,
}

impl Spoken<'_> {
    pub(super) fn attempt(&self, at: usize, saying: &Saying) -> Option<Attempt> {
        let (verb, end) = self.verb_at(at, saying)?;
        let object = match saying.object {
            Some(noun) => Some((end..self.words.len()).find(|&it| self.is_a(it, noun))?),
            None => None,
        };
        // With a die, `g5 is repaired` is the throw and not its outcome.
        let is_told = saying.source == Source::Jargon && saying.verb == "set";
        let bare_call =
            self.call(&verb, saying.set).filter(|_| !is_told || self.frame.tail.is_empty())?;
        let clause = Clause { saying, verb: at..end, object, form: &bare_call.form };
        let prefix = self.prefix(saying, &bare_call)?;
        // A regiment may be called Charge, and a town Battle Creek.
        let is_a_name =
            self.name_at(at).is_some() && (at > 0 || saying.verb != bare(&self.words[0]));
        let place = if is_a_name { at + LONGEST_SUBJECT } else { at };
        let rank = (place, Reverse(end - at + usize::from(object.is_some())), saying.source);
        if saying.source == Source::Narration {
            let call = self.narration(&clause)?;
            return Some(Attempt { rank, is_faint: true, call, actor: None, lead_in: at..at });
        }

        let (subject, lead_in) = self.subject(at);
        let is_faint = is_small(saying.words) && object.is_none();
        let fits = match subject.is_empty() {
            true => !is_faint,
            false => {
                matches!(bare_call.action, Action::Rule(_)) && self.may_follow(subject, &clause)
            }
        };
        let after = self.after(&clause, !subject.is_empty()).filter(|_| fits)?;
        let has_an_agent = self.words.iter().any(|word| bare(word) == "by");
        let of_actor = |word| self.as_the_actors(word, clause.form).filter(|_| !has_an_agent);
        let subject = subject.iter().map(|it| of_actor(it).unwrap_or(self.typed(it, saying)));
        let subject = join(subject, " ");
        let [actor, other] = [&subject, &after].map(|it| names_in(it, self.game).first().copied());
        let are_alike = actor.zip(other).is_some_and(|(one, other)| one.kind == other.kind);
        let is_passive = at > 0
            && is_any(&self.words[at - 1], "is get")
            && bare(&self.words[at]).ends_with("ed");
        // In `Stark is charged`, it is not Stark who charges.
        let has_a_target = clause.form.params.iter().any(|it| it.stance == Stance::Target);
        if is_passive
            && !has_an_agent
            && has_a_target
            && actor.is_some_and(|it| acts(it, clause.form))
        {
            return None;
        }
        let parts =
            actor.filter(|_| !is_passive).and_then(|whole| self.acting_parts(whole, clause.form));
        let actor = actor.filter(|_| parts.is_none());
        let subject = parts.unwrap_or(subject);
        // `Stark supported by Nixon`.
        let agent = (end + 1..self.words.len()).find(|&at| !is_small(&bare(&self.words[at])));
        let ends_in_agent =
            agent.is_some_and(|at| self.name_at(at).is_some_and(|it| at + it == self.words.len()));
        let (subject, after) = match after.strip_prefix("by ") {
            Some(agent) if saying.has_an_object() && ends_in_agent => (agent, &*subject),
            _ => (&*subject, &*after),
        };
        let arguments = saying.arguments(subject, after, clause.form, are_alike)?;
        let call = self.call(&format!("{prefix}{verb} {arguments}"), saying.set)?;
        let actor = actor.filter(|_| !has_an_agent).map(|thing| thing.id);
        Some(Attempt { rank, is_faint, call, actor, lead_in })
    }

    /// In `exposed g1 fires at f1`, it is not f1 that is exposed. Such a word gives way to the
    /// actor's own, like `attacker-supported`, or else to none. Nor is the new mine of `the miners
    /// dig a mine` called miners.
    fn as_the_actors<'a>(&self, said: &Word, form: &'a Form) -> Option<&'a str> {
        let word = Some(bare(said)).filter(|word| self.game.answering_to(word).is_none())?;
        let is_kind = |meaning| self.game.rules.kinds().any(|kind| kind.word() == meaning);
        let mut jargon = self.game.active().jargon.iter();
        if form.takes_a_new_name() && jargon.any(|it| is_noun(&word, it.0) && is_kind(it.1)) {
            return Some("");
        }
        form.params.iter().find(|it| it.stance == Stance::Target && it.has_keyword(&word))?;
        let mut keywords = form.params.iter().flat_map(Param::keywords);
        Some(keywords.find(|own| own.ends_with(&format!("-{word}"))).map_or("", |own| own))
    }

    /// A wall fires with its guns, and a fleet has scurvy in its ships.
    fn acting_parts(&self, whole: &Thing, form: &Form) -> Option<String> {
        let is_part = |part: &&Thing| {
            let is_link = |field: &Field| {
                field.kinds.contains(&whole.kind)
                    && self
                        .game
                        .field_value(part, field)
                        .is_some_and(|it| it.spoken() == whole.name.as_str())
            };
            acts(part, form)
                && !self.game.is_out(part.id)
                && self.game.fields(&part.kind).iter().any(is_link)
        };
        let is_itself = whole.is_side()
            || form.ignores.contains(&whole.kind)
            || form.params.iter().any(|it| it.accepts(&whole.kind));
        let parts = (!is_itself).then(|| self.game.things().filter(is_part))?;
        Some(join(parts.map(|part| part.name.typed()), ", ")).filter(|names| !names.is_empty())
    }

    /// What goes before the verb, if it may be used at all. A question changes nothing: of a rule, it
    /// asks the odds.
    fn prefix(
        &self,
        saying: &Saying,
        Call { form, action, mode, .. }: &Call,
    ) -> Option<&'static str> {
        if self.frame.mood != Mood::Question || saying.asks() {
            return (!saying.is_an_outcome || *mode != Mode::Play).then_some("");
        }
        let asks_how_long = self.words.iter().any(|word| bare(word) == "long");
        match action {
            Action::Look(_) => Some(""),
            _ if !form.has_odds || self.frame.asks_a_fact() => None,
            _ if asks_how_long && form.goal.is_some() => Some("odds until "),
            _ => Some("odds "),
        }
    }

    /// The words that say who acts; and those that only lead up to the verb, like `tries to`, or the
    /// first of `check Victory for scurvy`.
    fn subject(&self, verb: usize) -> (&[Word], Range<usize>) {
        let end =
            self.words[..verb].iter().rposition(|it| !self.is_idle(it)).map_or(0, |it| it + 1);
        // `all pass morale`.
        let end = end.max(usize::from(verb > 0 && bare(&self.words[0]) == "all"));
        let is_lead_in = |word: &&Word| {
            self.is_idle(word) && (!is_small(&bare(word)) || self.frame.mood == Mood::Question)
        };
        let start = self.words[..end].iter().take_while(is_lead_in).count();
        (&self.words[start..end], if start > 0 { 0..start } else { end..verb })
    }

    /// What follows the verb, less any words that would be misread.
    fn after(&self, clause: &Clause, has_a_subject: bool) -> Option<String> {
        let Clause { saying, verb, object, form } = clause;
        if form.ends_in_prose() && object.is_none() {
            return Some(self.text[self.words[verb.end - 1].end..].to_owned());
        }
        // In `fire the mine`, the object says which.
        let is_taken = self.game.rules.kinds().any(|kind| {
            Some(kind.word()) == saying.object && form.params.iter().any(|it| it.names(kind))
        });
        let is_kept = |&at: &usize| match bare(&self.words[at]).as_str() {
            // Nobody means to call a new sap `a`; and `A fights with B` says whom A fights.
            "a" | "an" | "the" if form.takes_a_new_name() => !self.is_idle(&self.words[at]),
            "with" => at != verb.end || !has_a_subject,
            _ if self.asks(&self.words[at]) => false,
            _ if Some(at) == *object => self.name_at(at).is_some() || is_taken,
            _ => !self.is_needless(at, saying, form),
        };
        let kept = (verb.end..self.words.len()).filter(is_kept);
        let after = join(kept.map(|at| self.typed(&self.words[at], saying)), " ");
        if !form.takes_a_new_name() {
            return Some(after);
        }
        // Neither `the sap is stopped` nor `resume the sap` is of a new one.
        let is_a_noun = verb.start > 0 && bare(&self.words[verb.start - 1]) == "the";
        match self.spoken_of().as_deref() {
            _ if is_a_noun => None,
            Some([only]) => Some(format!("{after} {}", only.name.typed())),
            Some([_, _, ..]) => None,
            _ => object.is_none_or(|at| !is_taken || self.name_at(at).is_some()).then_some(after),
        }
    }

    /// In `attack Gates with Cornwallis` there is no doubt who acts, as there is after `battle`.
    fn typed(&self, word: &Word, saying: &Saying) -> &str {
        match &self.text[word.start..word.end] {
            "with" if MUTUAL.contains(&saying.verb) && !MUTUAL.contains(&saying.words) => "by",
            typed => typed,
        }
    }

    /// What the rules have no say in, like `Stark retreats`, is only written down.
    fn narration(&self, Clause { verb, object, .. }: &Clause) -> Option<Call> {
        let mut at = 0;
        while at < verb.start {
            let word = &self.words[at];
            let is_proper = word.text.starts_with(char::is_uppercase);
            at += self.name_at(at).or((is_proper || self.is_role(word)).then_some(1))?;
        }
        // What else a line says may be for the rules.
        let fields =
            self.game.kinds_in_play().into_iter().flat_map(|kind| self.game.fields_in_play(kind));
        let flags = fields.filter(|it| it.input == Input::Flag).map(|it| it.word()).collect_vec();
        let mut rest = self.words[verb.end..].iter().map(bare);
        let is_all = !rest.any(|word| word == "and" || flags.contains(&word));
        let is_told = (verb.start > 0 || object.is_some()) && is_all && self.frame.tail.is_empty();
        self.call(&format!("note {}", self.text), None)
            .filter(|it| is_told && it.mode == Mode::Play)
    }

    /// The things that a line may mean if it ends like `the sap`.
    fn spoken_of(&self) -> Option<Vec<&Thing>> {
        let [.., the, last] = self.words else { return None };
        let kind = self.game.rules.kinds().find(|kind| kind.word() == bare(last))?;
        (bare(the) == "the").then(|| self.game.of_kind(kind).collect())
    }

    /// Whether a word is a noun, or begins the name of a thing of that kind.
    fn is_a(&self, at: usize, noun: &str) -> bool {
        let name = self.name_at(at).map(|length| &self.words[at..at + length]);
        let thing = name.and_then(|name| self.game.called(&join(name.iter().map(bare), " ")));
        is_noun(&bare(&self.words[at]), noun) || thing.is_some_and(|it| it.kind.word() == noun)
    }

    /// Whether a word only says the verb again (`fires a volley`), or is a small word that would be
    /// taken for the beginning of another (`for`, of `foraging`).
    fn is_needless(&self, at: usize, saying: &Saying, form: &Form) -> bool {
        let word = bare(&self.words[at]);
        let is_in_a_name = (at.saturating_sub(LONGEST_NAME)..=at)
            .any(|start| self.name_at(start).is_some_and(|it| start + it > at));
        if form.ends_in_text() || is_in_a_name || form.params.iter().any(|it| it.has_keyword(&word))
        {
            return false;
        }
        let is_begun = |param: &Param| match &param.takes {
            Takes::Name { kinds, .. } => {
                !kinds.is_empty() && matches!(self.game.search(&word, kinds), Match::One(_))
            }
            Takes::Choice(_) | Takes::Flag => {
                param.keywords().iter().any(|own| own.starts_with(&word))
            }
            _ => false,
        };
        let is_repeated = [saying.words, saying.verb].iter().any(|verb| is_form_of(&word, verb))
            || is_any(&self.words[at], TESTS);
        match is_small(&word) {
            true => ["a", "for", "the"].contains(&&*word) && form.params.iter().any(is_begun),
            false => {
                is_repeated
                    && !self.words[at].text.starts_with(char::is_uppercase)
                    && !form.takes_a_new_name()
            }
        }
    }

    /// Whether a verb can come after these words. A word that means nothing must not become free
    /// text, or the name of something new.
    fn may_follow(&self, subject: &[Word], Clause { form, saying, .. }: &Clause) -> bool {
        let has_a_name = (0..subject.len())
            .any(|at| self.name_at(at).is_some_and(|it| at + it == subject.len()));
        match form.ends_in_text() {
            true => {
                form.params.first().is_some_and(Param::takes_a_name)
                    || has_a_name && saying.source == Source::Jargon
            }
            false => {
                // `Lille to Dunkirk is 48 miles` leaves no doubt that they are names.
                let is_new =
                    |it: &Word| saying.object.is_some() && it.text.starts_with(char::is_uppercase);
                let is_known = |it: &Word| {
                    self.is_role(it) || self.game.called(&it.text).is_some() || is_new(it)
                };
                has_a_name || !form.takes_a_new_name() || subject.iter().all(is_known)
            }
        }
    }

    /// If the words here say a verb: that verb, with any set that they name, and where they end.
    fn verb_at(&self, at: usize, saying: &Saying) -> Option<(String, usize)> {
        let mut typed = bare(&self.words[at]);
        let mut verb = saying.verb.to_owned();
        if let Some((set, own)) = typed.split_once(':') {
            let is_its_set = saying.set.is_none_or(|it| it.name.starts_with(set));
            (verb, typed) = is_its_set.then(|| (format!("{set}:{verb}"), own.into()))?;
        }
        for end in (at + 1..).take(saying.words.split('-').count()) {
            let mut pairs = typed.split('-').zip_longest(saying.words.split('-'));
            if pairs.all(|pair| pair.both().is_some_and(|(word, own)| is_form_of(word, own))) {
                return Some((verb, end));
            }
            typed = format!("{typed}-{}", bare(self.words.get(end)?));
        }
        None
    }
}

/// Whether a thing is of a kind that does what a command says.
fn acts(thing: &Thing, form: &Form) -> bool {
    form.params
        .iter()
        .any(|it| it.names(&thing.kind) && it.stance == Stance::Acts && it.after.is_none())
}
