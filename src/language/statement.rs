//! Finding the verb of one statement, and its subject if it has one.

use std::rc::Rc;

use itertools::Itertools;

use super::binder::Bound;
use super::english::is_grammar;
use super::failure::{Attempt, Failure, Unknown, keep_furthest};
use super::filling::Owing;
use super::lexer::{Shape, Words};
use super::names::{Named, Namer, check_how_many};
use super::verbs::{Verb, Verbs};
use crate::base::error::error;
use crate::base::matching;
use crate::base::number::is_number;
use crate::base::text::shorten;
use crate::dice::notation::looks_like_dice;
use crate::engine::command::{Args, Invocation, Mode, Stance};
use crate::engine::jargon::Voice;
use crate::model::Thing;

use super::parser::Parser;
use super::prefixes::{NEED_TO, PREFIXES, Prefixes};

/// One statement, as it has been read.
pub struct Statement<'a> {
    pub verb: Verb<'a>,
    pub bound: Bound,
}

impl<'a> Parser<'a> {
    /// A line may begin with its verb or its subject. If both will do, it has two readings.
    pub(super) fn statement(&self, words: Words, is_question: bool) -> Attempt<Statement<'a>> {
        let verbs = self.verbs();
        let jargons = verbs.jargons(None);
        let namer = Namer::new(self.game, &jargons);
        let is_asked = is_question || self.prefixes.mode != Mode::Play;
        let (mut readings, mut failure) = (Vec::new(), None);

        let start = words.after_idle(0);
        let mut first = verbs.at(words, start, Voice::Command);
        if first.is_empty() && is_asked {
            first = verbs.at(words, start, Voice::Sentence);
        }
        if first.is_empty()
            && (words.len() == 1 || self.game.called(words.key(start)).is_none())
            && looks_like_dice(words.typed(start, words.len() - start.min(words.len())))
        {
            first.extend(verbs.called("roll").map(|roll| vec![Verb::unsaid(roll, start)]));
        }
        let is_canonical =
            first.iter().flatten().any(|verb| verb.synonym.is_none() && verb.end > start);
        let sentence = self.subject(words, &namer, &verbs, is_canonical);
        let unread = sentence.as_ref().err().cloned();
        let sentence = sentence.ok().flatten().map(|(subject, tiers)| (Some(subject), tiers));
        for (subject, tiers) in [(None, first)].into_iter().chain(sentence) {
            for tier in tiers {
                let before = readings.len();
                for verb in tier {
                    if verb.voice() == Voice::Question && !is_asked {
                        keep_furthest(&mut failure, not_a_deed(words, &verb));
                        continue;
                    }
                    let doubt = subject
                        .as_ref()
                        .and_then(|subject| self.may_be_a_statement(words, &verb, subject))
                        .or_else(|| subject.as_ref().and_then(|_| may_be_of_turns(words, &verb)));
                    if let Some(doubt) = doubt.filter(|_| !is_asked) {
                        keep_furthest(&mut failure, doubt);
                        continue;
                    }
                    match self.bind(words, &verb, subject.as_ref()) {
                        Ok(all) => readings.extend(
                            all.into_iter().map(|bound| Statement { verb: verb.clone(), bound }),
                        ),
                        Err(fault) => keep_furthest(&mut failure, fault),
                    }
                }
                if readings.len() > before {
                    break;
                }
            }
        }
        // A question is not about a reading that has no odds, if there is one that has.
        if is_asked && readings.iter().any(|reading| reading.verb.signature.has_odds) {
            readings
                .retain(|reading| reading.verb.signature.has_odds || !reading.verb.signature.acts);
        }
        if readings.is_empty() && namer.has_met_a_secret() {
            self.has_met_a_secret.set(true);
        }
        readings.dedup_by(|one, other| {
            Rc::ptr_eq(one.verb.signature, other.verb.signature)
                && one.bound.steps == other.bound.steps
                && one.bound.dice == other.bound.dice
        });
        match (readings.len(), self.owed_throw(words, &namer)) {
            (_, Some(owed)) => owed,
            (0, None) => {
                Err(failure.or(unread).unwrap_or_else(|| self.no_verb(words, start, &verbs)))
            }
            (1, _) => Ok(readings.remove(0)),
            _ => Err(self.two_readings(&readings)),
        }
    }

    /// Refuses to throw dice for a sentence that may only say how things stand: `Levy has rallied`,
    /// or `50th casualties 2`.
    fn may_be_a_statement(
        &self,
        words: Words,
        verb: &Verb,
        subject: &Named,
    ) -> Option<Box<Failure>> {
        let (token, thing) = (&words[verb.end - 1], subject.things[0]);
        let has_dice = self.words.iter().any(|token| token.shape == Shape::Equals);
        let is_a_result = verb.end == words.len() && verb.may_be_a_result(&token.key);
        let is_a_field = || {
            let fields = self.game.fields_in_play(&thing.kind, Some(thing));
            words.numeral(verb.end).is_some()
                && fields.iter().any(|field| field.word() == token.key)
        };
        if has_dice || !verb.signature.has_odds || !(is_a_result || is_a_field()) {
            return None;
        }
        let error = error!("that can be read in two ways: as a throw, or as how things stand")
            .hint(format!("begin with `{}` to throw for it, or with `set`", verb.signature.verb));
        Some(Failure::at(words.line.len(), error))
    }

    /// The names that a sentence begins with, and what its verb may be.
    fn subject<'n>(
        &self,
        words: Words,
        namer: &Namer<'n>,
        verbs: &Verbs<'a>,
        begins_with_a_verb: bool,
    ) -> Attempt<Option<(Named<'n>, Vec<Vec<Verb<'a>>>)>> {
        let (mut subject, mut at): (Option<Named>, usize) = (None, 0);
        while at < words.len() {
            let count = subject.as_ref().map_or(0, |subject| subject.things.len());
            check_how_many(count).map_err(|error| Failure::at(words[at].start, error))?;
            let ways = self.subject_members(words, at, namer, begins_with_a_verb)?;
            let with = |named: &Named<'n>| match &subject {
                Some(earlier) => Named {
                    things: [&earlier.things[..], &named.things].concat(),
                    is_inferred: earlier.is_inferred || named.is_inferred,
                    is_a_class: false,
                    ..named.clone()
                },
                None => named.clone(),
            };
            for named in &ways {
                let is_a_pair = with(named).things.len() == 2 && words.key(named.end) == "both";
                let verb = words.after_idle(named.end + usize::from(is_a_pair));
                let asks_its_need = self.prefixes.is_asked && self.prefixes.mode == Mode::Needs;
                let verb =
                    words.after_phrase(verb, NEED_TO).filter(|_| asks_its_need).unwrap_or(verb);
                let tiers = verbs.at(words, verb, Voice::Sentence);
                if !tiers.is_empty() {
                    return Ok(Some((with(named), tiers)));
                }
            }
            let Some(named) = ways.first() else { break };
            (subject, at) = (Some(with(named)), named.end);
            let separators =
                words.from(at).iter().take(2).take_while(|token| token.is_separator()).count();
            let is_alike = |thing: &Thing| thing.kind == named.things[0].kind;
            if separators == 0 && namer.exact(words, at, &is_alike).is_none() {
                break;
            }
            at += separators;
        }
        match subject {
            Some(_) if !begins_with_a_verb => Err(self.no_verb(words, words.after_idle(at), verbs)),
            _ => Ok(None),
        }
    }

    /// What the next words of a subject may name, the longest first.
    fn subject_members<'n>(
        &self,
        words: Words,
        at: usize,
        namer: &Namer<'n>,
        is_exact: bool,
    ) -> Attempt<Vec<Named<'n>>> {
        let any = &|_: &Thing| true;
        let mut ways = Vec::from_iter(namer.exact(words, at, any));
        let at = words.after_idle(at);
        ways.extend(
            [
                namer.run(words, at, any),
                namer.with_kind(words, at, any),
                namer.exact(words, at, any),
            ]
            .into_iter()
            .flatten(),
        );
        if let Some(class) = namer.class(words, at).filter(|class| !class.members.is_empty()) {
            let is_one = class.members.len() == 1 || !class.is_singular;
            let named = Named {
                things: class.members,
                start: at,
                end: class.end,
                is_inferred: true,
                is_a_class: true,
            };
            ways.extend(is_one.then_some(named));
        }
        if ways.is_empty() && !is_exact {
            ways.extend(
                namer.begun(words, at, any).map_err(|error| Failure::in_word(&words[at], error))?,
            );
        }
        ways.sort_by_key(|named| (std::cmp::Reverse(named.end), named.is_inferred));
        Ok(ways)
    }

    /// `roll for Vallon`.
    fn owed_throw(&self, words: Words, namer: &Namer) -> Option<Attempt<Statement<'a>>> {
        let at = words.after_idle(words.after_any(0, &["roll for", "throw for"])?);
        let named = namer.exact(words, at, &|_| true).filter(|named| named.end == words.len())?;
        let (thing, verbs) = (named.things[0], self.verbs());
        let owing = Owing::new(self.game, self.context, self.is_secret());
        let throws =
            owing.commands().iter().filter(|owed| owed.args.ids().next() == Some(thing.id));
        let throws = throws.filter_map(|owed| {
            let set = self.game.rules.set(&owed.set)?;
            let signature =
                verbs.exactly(&owed.set, &owed.verb).filter(|signature| signature.has_odds)?;
            let wants_a_target = signature
                .params
                .iter()
                .any(|param| param.stance == Stance::Target && !owed.args.has(&param.key));
            (!wants_a_target)
                .then(|| (Verb::unsaid((signature, set), words.len()), owed.args.clone()))
        });
        Some(match throws.collect_vec() {
            mut throws if throws.len() == 1 => {
                let (verb, args) = throws.remove(0);
                let bound = Bound {
                    steps: vec![args],
                    dice: None,
                    end: words.len(),
                    has_text: false,
                    is_as_owed: true,
                    is_inferred: true,
                };
                Ok(Statement { verb, bound })
            }
            throws => {
                let owes = if throws.is_empty() { "no throw" } else { "more than one throw" };
                let error = error!("{} owes {owes}", thing.name)
                    .hint("name the rule; `due` lists what is owed");
                Err(Failure::at(words.line.len(), error))
            }
        })
    }

    /// Shows both, each in a form that has only one.
    fn two_readings(&self, readings: &[Statement]) -> Box<Failure> {
        let invocations = readings.iter().take(2).map(|Statement { verb, bound }| {
            let args = Args::of_steps(bound.steps.clone());
            let invocation =
                Invocation::new(verb.set.name.clone(), verb.signature.verb.clone(), args);
            let Prefixes { secret, force, mode, .. } = self.prefixes;
            Invocation { dice: bound.dice.clone(), secret, force, mode, ..invocation }
        });
        let failure = Failure::at(self.words.line.len(), error!("that can be read in two ways"));
        Box::new(Failure { readings: invocations.collect(), ..*failure })
    }

    /// For a word that stands where the verb should.
    fn no_verb(&self, words: Words, at: usize, verbs: &Verbs) -> Box<Failure> {
        let Some(token) = words.get(at) else {
            let error = error!("that has no verb").hint("`help` lists the commands");
            return Box::new(Failure {
                unknown: Some(Unknown::Verb),
                ..*Failure::at(words.line.len(), error)
            });
        };
        let said = shorten(&token.text, 40);
        let elsewhere = self.game.rules.sets().find_map(|set| {
            let is_said = |verb: &str| super::verbs::after_verb(words, at, verb, at > 0).is_some();
            Some((
                set,
                &set.commands
                    .iter()
                    .find(|command| is_said(&command.signature.verb))?
                    .signature
                    .verb,
            ))
        });
        let own = || verbs.all().map(|(signature, _)| signature.verb.as_ref()).chain(PREFIXES);
        let begun = || {
            own().find(|verb| token.key.len() > 1 && verb.starts_with(&token.key)).map(Into::into)
        };
        let mut failure = match elsewhere {
            Some((set, verb)) if self.game.guest.is_none() => {
                let error = error!(
                    "`{verb}` is a rule of {}, and you are playing {}",
                    set.name,
                    self.game.active().name
                );
                Failure::in_word(
                    token,
                    error.hint(format!("`{}:{verb}` uses it for one line", set.name)),
                )
            }
            _ if at == words.after_idle(0)
                && token.is_capitalised()
                && !is_grammar(&token.key)
                && !verbs.at(words, at + 1, Voice::Sentence).is_empty() =>
            {
                let names = self.game.things().map(|thing| &thing.name);
                let near = matching::nearest(&token.text, names);
                let error = error!("no tracked thing called {said}")
                    .hint("`show` lists what is tracked, and `add KIND NAME` tracks more");
                Failure::in_word(token, error)
                    .meaning(near.map(|name| crate::base::name::quote(&name)))
            }
            _ if verbs.begins_a_saying(&token.key) => Failure::in_word(
                token,
                error!("no command is said with {said} in that way")
                    .hint("`help` lists the commands"),
            ),
            _ if is_number(&token.text) => Failure::in_word(
                token,
                error!("no command called {said}")
                    .hint("thrown dice follow their command, after ="),
            ),
            _ => {
                let of_set =
                    self.game.guest.map_or(String::new(), |set| format!(" in {}", set.name));
                let near = matching::nearest(&token.key, own())
                    .or_else(begun)
                    .filter(|_| !is_grammar(&token.key));
                let name = || {
                    matching::nearest(&token.text, self.game.things().map(|thing| &thing.name))
                        .filter(|_| at == 0 && words.len() > 1)
                };
                let error =
                    error!("no command called {said}{of_set}").hint("`help` lists the commands");
                Failure::in_word(token, error)
                    .meaning(near.or_else(|| name().map(|name| crate::base::name::quote(&name))))
            }
        };
        failure.unknown =
            Some(if elsewhere.is_some() { Unknown::Elsewhere } else { Unknown::Verb });
        failure
    }
}

/// A book may have a field called `move`, but `Anhalt loses a move` is what is said of a turn.
fn may_be_of_turns(words: Words, verb: &Verb) -> Option<Box<Failure>> {
    let noun =
        words.last().filter(|last| ["move", "moves", "turn", "turns"].contains(&&*last.key))?;
    let is_counted = words.len() <= verb.end + 2;
    let error =
        error!("that can be read in two ways: as turns, or as a field called {}", noun.text)
            .hint(format!("begin with `{}` for the field, or with `note`", verb.signature.verb));
    let failure = Failure::at(words.line.len(), error);
    (is_counted && ["lose", "gain"].contains(&&*verb.signature.verb)).then_some(failure)
}

/// For `Anna hits north`, which says how a throw came out.
fn not_a_deed(words: Words, verb: &Verb) -> Box<Failure> {
    let token = &words[verb.end - 1];
    let error = error!("`{}` is for the dice to say", token.text).hint(format!(
        "say what is done, with `{}`; or end with ? for the odds",
        verb.signature.verb
    ));
    Box::new(Failure { unknown: Some(Unknown::Verb), ..*Failure::in_word(token, error) })
}
