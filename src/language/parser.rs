//! The grammar.
//!
//! ```text
//! line       = prefix* [opener] commands ["?"] ["=" dice]
//!            | prefix* commands "or" commands                  (only for odds)
//!            | prefix* second-thought                          (corrections.rs)
//! prefix     = "secret" | "force" | "odds" ["until"] | "needs"
//! opener     = "can" | "how long to" | "what does" | …            (they ask, and change nothing)
//! commands   = statement (";" statement)*                      (all with one verb)
//! statement  = [SET ":"] verb clause (separator later)*
//!            | things ["has"] verb clause (separator later)*   (the subject is the actor)
//!            | notation ["for" TEXT]                           (which is `roll`)
//!            | "roll" "for" NAME                               (the throw that it owes)
//!            | "add" addition                                  (additions.rs)
//!            | "order" NAME step ("then" step)*                (orders.rs)
//!            | ("fix" | "insert") NUMBER [line]                (corrections.rs)
//! verb       = VERB | SYNONYM | ("roll" | "tries to" | "keeps" | …) VERB
//!            | ["takes"] VERB ("check" | "test" | …)
//! later      = things [verb] clause                            (`Royal loses 4, Talaru 2`)
//!            | NUMBER FIELD                                    (`loses 1 cavalry and 2 infantry`)
//! clause     = (argument | separator | "each")* [said-dice]
//! argument   = [MARKER | LABEL] things
//!            | ["who is"] [MARKER] (CHOICE | ["no" | "not"] FLAG ["yes" | "no"])
//!            | [MARKER] (NUMBER [NOUN | UNIT] | NOUN ["of"] NUMBER [UNIT])
//!            | [MARKER | LABEL] value
//!            | LABEL "=" value
//! things     = thing (separator thing)*
//! thing      = [KIND] NAME | NAME KIND | NAME "to" NAME
//!            | "all" | ("all" | "both" | "the") [SIDE] KIND | SIDE KIND
//! value      = DATE | DICE | FILE | TITLE | CAUSE | TEXT
//! said-dice  = ("rolls" | "on a" | …) dice | "," NUMBER "hits" [dice]
//! separator  = "," | "and"
//! ```
//!
//! The words in capitals come from the verb's signature and from the game. A verb is one that is in
//! play, in any tense after a subject, or a synonym that a set in play declares for it. Only
//! punctuation and the words in [`IDLE`](super::english::IDLE) may go unused, and a line that can
//! be read in two ways is refused.

use std::rc::Rc;

use super::binder::{Binder, Bound};
use super::failure::{Attempt, Failure};
use super::filling::Owing;
use super::lexer::{Shape, Words, tokens};
use super::names::{Named, Namer, check_how_many};
use super::prefixes::Prefixes;
use super::statement::Statement;
use super::verbs::{Verb, Verbs};
use super::{Context, additions, corrections, orders};
use crate::base::error::{Result, error};
use crate::base::text::keyword;
use crate::dice::{Given, Vocabulary, parse_given};
use crate::engine::command::{Args, Invocation, Mode, Signature, Stance, Takes};
use crate::engine::jargon::Voice;
use crate::engine::{Game, Play};
use crate::model::{Audience, Thing};

pub struct Parsed {
    pub invocation: Invocation,
    pub is_inferred: bool,
    pub names_a_secret: bool,
}

pub fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || line.starts_with('#')
}

pub fn parse(line: &str, context: &dyn Context) -> Attempt<Parsed> {
    let tokens = tokens(line);
    parse_words(Words { line, tokens: &tokens }, context, Prefixes::default())
}

/// `outer` has the prefixes of the correction that these words are part of.
pub fn parse_words(words: Words, context: &dyn Context, outer: Prefixes) -> Attempt<Parsed> {
    let prefixes = Prefixes::of(words, context);
    let words = words.from(prefixes.end);
    let mut game = context.game(prefixes.secret || outer.secret);
    let (guest, renamed) = split_set(words, &game)?;
    game.guest = guest;
    let words = renamed.as_ref().map_or(words, |tokens| Words { tokens, ..words });
    let parser =
        Parser { words, context, game: &game, prefixes, outer, has_met_a_secret: false.into() };
    let parsed = parser
        .line()
        .or_else(|failure| parser.comparison().unwrap_or(Err(failure)))
        .or_else(|failure| corrections::second_thought(&parser).unwrap_or(Err(failure)));
    let names_a_secret = parser.has_met_a_secret.get();
    match parsed {
        Ok(mut parsed) => {
            let invocation = &mut parsed.invocation;
            (invocation.secret, invocation.force) =
                (invocation.secret || prefixes.secret, prefixes.force);
            Ok(Parsed { names_a_secret: parsed.names_a_secret || names_a_secret, ..parsed })
        }
        // What a hidden thing can and cannot be given would say what it is.
        Err(failure) if names_a_secret => Err(Box::new(Failure {
            names_a_secret,
            ..*Failure::at(0, Play::secret_refusal(failure.error))
        })),
        Err(failure) => Err(failure),
    }
}

type Tokens = Vec<super::lexer::Token>;

/// The set that `SET:VERB` names, and the words with only the verb in its place.
pub fn split_set<'g>(
    words: Words,
    game: &Game<'g>,
) -> Attempt<(Option<&'g Rc<crate::engine::RuleSet>>, Option<Tokens>)> {
    let first =
        words.first().filter(|first| first.is_word() && game.answering_to(&first.text).is_none());
    let Some((first, (set, verb))) =
        first.and_then(|first| Some((first, first.text.split_once(':')?)))
    else {
        return Ok((None, None));
    };
    let set = game.rules.find_set(set).map_err(|error| Failure::in_word(first, error))?;
    let mut tokens = words.to_vec();
    (tokens[0].key, tokens[0].text) = (keyword(verb), verb.into());
    Ok((Some(set), Some(tokens)))
}

pub struct Parser<'a> {
    /// From the verb or the subject on, with any dice.
    pub words: Words<'a>,
    pub context: &'a dyn Context,
    pub game: &'a Game<'a>,
    pub prefixes: Prefixes,
    pub outer: Prefixes,
    pub has_met_a_secret: std::cell::Cell<bool>,
}

impl<'a> Parser<'a> {
    pub fn is_secret(&self) -> bool {
        self.prefixes.secret || self.outer.secret
    }

    pub fn verbs(&self) -> Verbs<'a> {
        Verbs::new(self.game, self.context.common())
    }

    /// The words before the dice, less any stop at their end; and whether that is a question mark.
    pub fn head(&self) -> (Words<'a>, bool) {
        let words = self.words;
        let head = words.until(
            words.iter().position(|token| token.shape == Shape::Equals).unwrap_or(words.len()),
        );
        let is_a_stop = |shape| matches!(shape, Shape::Stop | Shape::Question);
        let length =
            head.iter().rposition(|token| !is_a_stop(token.shape)).map_or(0, |last| last + 1);
        (head.until(length), head[length..].iter().any(|token| token.shape == Shape::Question))
    }

    /// What follows `=`, in the words of the command that will use it.
    pub fn dice(&self, signature: Option<&Signature>) -> Attempt<Option<Vec<Given>>> {
        let Some(equals) = self.words.iter().find(|token| token.shape == Shape::Equals) else {
            return Ok(None);
        };
        let text = &self.words.line[equals.end..];
        let own = signature.and_then(|signature| signature.dice_words.as_ref());
        // Any command may set off a rulebook's steps, which have words of their own.
        let of_a_book = || self.game.offered::<Vocabulary>().find_map(|it| it.parse(text).ok());
        let dice = match own {
            Some(own) => own.parse(text),
            None => parse_given(text).or_else(|fault| of_a_book().ok_or(fault)),
        };
        dice.map(Some).map_err(|error| Failure::at(equals.end, error))
    }

    pub fn line(&self) -> Attempt<Parsed> {
        let (head, is_question) = self.head();
        if head.is_empty() {
            return Err(Failure::at(
                0,
                error!("a command must follow").hint("like `odds 2d6`; `help` lists them"),
            ));
        }
        if let Some(correction) = corrections::correction(self, is_question) {
            return correction;
        }
        let Statement { verb, mut bound } = self.statement(head, is_question)?;
        let mut rest = head.from(bound.end + 1);
        while !rest.is_empty() {
            let next = self.later_statement(rest, &verb, is_question)?;
            rest = rest.from(next.end + 1);
            bound.steps.extend(next.steps);
            (bound.dice, bound.is_inferred) = (next.dice, bound.is_inferred || next.is_inferred);
            check_how_many(bound.steps.len())
                .map_err(|error| Failure::at(self.words.line.len(), error))?;
        }
        let end = self.words.line.len();
        let is_question = is_question && !bound.has_text && verb.voice() != Voice::Enquiry;
        let has_dice = self.words.iter().any(|token| token.shape == Shape::Equals);
        let is_question = is_question && !(has_dice && verb.voice() == Voice::ThrowsName);
        if is_question && verb.voice() == Voice::ThrowsName && self.prefixes.mode == Mode::Play {
            let error = error!("that can be read in two ways: as the throw, or as its odds")
                .hint("leave out the ? to throw, or begin with `odds`");
            return Err(Failure::at(end, error));
        }
        let mode =
            self.mode(verb.signature, is_question).map_err(|error| Failure::at(end, error))?;
        let dice = match bound.dice {
            _ if bound.has_text && verb.signature.is_verbatim => None,
            Some(_) if self.dice(Some(verb.signature))?.is_some() => {
                return Err(Failure::at(
                    end,
                    error!("the dice are given twice").hint("give them once, after ="),
                ));
            }
            Some(said) => Some(said),
            None => self.dice(Some(&self.thrower(verb.signature)))?,
        };
        let args = Args::of_steps(bound.steps);
        let invocation = Invocation {
            dice,
            mode,
            ..Invocation::new(verb.set.name.clone(), verb.signature.verb.clone(), args)
        };
        let is_inferred = bound.is_inferred || self.prefixes.is_asked || mode != self.prefixes.mode;
        Ok(Parsed { invocation, is_inferred, names_a_secret: false })
    }

    /// What follows a `;`.
    fn later_statement(&self, words: Words, first: &Verb, is_question: bool) -> Attempt<Bound> {
        let Statement { verb, bound } = self.statement(words, is_question)?;
        if !Rc::ptr_eq(verb.signature, first.signature) || !verb.signature.has_steps {
            let error = error!("a line has one verb").hint("give each command a line of its own");
            return Err(Failure::at(words[0].start, error));
        }
        Ok(bound)
    }

    /// The command whose dice follow `=`, which for `again` is the last one.
    fn thrower(&self, signature: &Rc<Signature>) -> Rc<Signature> {
        let last =
            signature.repeats.then(|| self.context.recent(self.is_secret()).next()).flatten();
        let last =
            last.and_then(|last| self.verbs().exactly(&last.invocation.set, &last.invocation.verb));
        last.unwrap_or(signature).clone()
    }

    /// A question never changes anything.
    fn mode(&self, signature: &Signature, is_question: bool) -> Result<Mode> {
        let Prefixes { mode, is_asked, .. } = self.prefixes;
        match mode {
            Mode::Until if is_asked && signature.goal.is_none() => Ok(Mode::Odds),
            Mode::Play if is_question && signature.acts && signature.has_odds => Ok(Mode::Odds),
            Mode::Play if is_question && signature.acts => {
                Err(error!("a question changes nothing, and `{}` has no odds", signature.verb)
                    .hint("leave out the ? to do it"))
            }
            mode => Ok(mode),
        }
    }

    pub fn bind(
        &self,
        words: Words,
        verb: &Verb<'a>,
        subject: Option<&Named>,
    ) -> Attempt<Vec<Bound>> {
        let jargons = self.verbs().jargons(Some(verb));
        let viewed = self.viewed(words, verb);
        let game = viewed.as_ref().unwrap_or(self.game);
        let (namer, owing) =
            (Namer::new(game, &jargons), Owing::new(game, self.context, self.is_secret()));
        let is_forced = self.prefixes.force || self.outer.force;
        let (whole, words) = (words.len(), words.until(words.len() - verb.tail));
        let binder =
            Binder { words, verb, namer: &namer, jargons: &jargons, owing: &owing, is_forced };
        let is_an_addition =
            verb.signature.params.first().is_some_and(|param| param.takes == Takes::Kind);
        let bound = match subject {
            None if is_an_addition => additions::addition(&binder).map(|bound| vec![bound]),
            None if verb.signature.takes_steps() => {
                orders::order(self, words, verb, &namer).map(|bound| vec![bound])
            }
            _ => binder.bind(verb.end, subject, Args::default()),
        };
        let is_hidden = |thing: &&Thing| self.game.thing(thing.id).is_none() && !thing.is_side();
        if namer.has_met_a_secret()
            || subject.is_some_and(|subject| subject.things.iter().any(is_hidden))
        {
            self.has_met_a_secret.set(true);
        }
        let with_its_tail = |bound: Bound| Bound {
            end: if bound.end == words.len() { whole } else { bound.end },
            ..bound
        };
        Ok(bound?.into_iter().map(with_its_tail).collect())
    }

    /// The game as one side knows it, if the line ends in `for SIDE`. Its names are read there.
    fn viewed(&self, words: Words, verb: &Verb) -> Option<Game<'a>> {
        let params = &verb.signature.params;
        let viewpoint = params.iter().find(|param| param.stance == Stance::Viewpoint)?;
        let marker = words.iter().rposition(|token| {
            viewpoint.markers.first().is_some_and(|marker| token.key == *marker)
        })?;
        let namer = Namer::new(self.game, &[]);
        let at = words.after_idle(marker + 1);
        let side = namer
            .exact(words, at, &Thing::is_side)
            .or_else(|| namer.begun(words, at, &Thing::is_side).ok()?)?;
        let mut game = self.game.clone();
        game.replace_audience(Audience::Side(side.things[0].id));
        Some(game)
    }
}
