//! The grammar.
//!
//! ```text
//! line       = prefix* [opener] commands ["?"] ["=" dice]
//!            | prefix* commands "or" commands                  (only for odds)
//!            | prefix* second-thought                          (corrections.rs)
//! prefix     = "secret" | "force" | "odds" ["until"] | "needs"
//! opener     = "can" | "how long to" | "what are the odds of" …  (they ask, and change nothing)
//! commands   = statement (";" statement)*                      (all with one verb)
//! statement  = [SET ":"] verb clause (separator later)*
//!            | things ["has"] verb clause (separator later)*   (the subject is the actor)
//!            | notation ["for" TEXT]                           (which is `roll`)
//!            | "roll" "for" NAME                               (the throw that it owes)
//!            | "add" addition                                  (additions.rs)
//!            | "order" NAME step ("then" step)*                (orders.rs)
//!            | ("fix" | "insert") NUMBER [line]                (corrections.rs)
//! verb       = VERB | SYNONYM | ("roll" | "tries to" | …) VERB | VERB ("check" | "test")
//! later      = things [verb] clause                            (`Royal loses 4, Talaru 2`)
//! clause     = (argument | separator | "each")* [said-dice]
//! argument   = [MARKER | LABEL] things
//!            | [MARKER] (CHOICE | ["no" | "not"] FLAG ["yes" | "no"])
//!            | [MARKER] (NUMBER [NOUN | UNIT] | NOUN ["of"] NUMBER [UNIT])
//!            | [MARKER | LABEL] value
//!            | LABEL "=" value
//! things     = thing (separator thing)*
//! thing      = [KIND] NAME | NAME KIND | NAME "to" NAME
//!            | "all" | ("all" | "both" | "the") [SIDE] KIND | SIDE KIND
//! value      = DATE | DICE | FILE | TITLE | CAUSE | TEXT
//! said-dice  = ("rolls" | "on a" | …) dice
//! separator  = "," | "and"
//! ```
//!
//! The words in capitals come from the verb's signature and from the game. A verb is one that is in
//! play, in any tense after a subject, or a synonym that a set in play declares for it. Only
//! punctuation and the words in [`IDLE`](super::english::IDLE) may go unused, and a line that can
//! be read in two ways is refused.

use std::rc::Rc;

use itertools::Itertools;

use super::binder::{Binder, Bound};
use super::english::{is_grammar, is_past};
use super::failure::{Attempt, Failure, Unknown, keep_furthest};
use super::filling::Owing;
use super::lexer::{Shape, Words, tokens};
use super::names::{Named, Namer, check_how_many};
use super::verbs::{Verb, Verbs};
use super::{Context, additions, corrections, orders};
use crate::base::error::{Result, error};
use crate::base::matching;
use crate::base::name::quoted;
use crate::base::number::is_number;
use crate::base::text::{keyword, shorten};
use crate::dice::notation::looks_like_dice;
use crate::dice::{Given, parse_given};
use crate::engine::command::{Args, Invocation, Mode, Signature, Stance, Takes};
use crate::engine::jargon::Voice;
use crate::engine::{Game, Play};
use crate::model::{Audience, Thing};

pub const PREFIXES: [&str; 4] = ["secret", "force", "odds", "needs"];
const ASKING_THE_ODDS: [&str; 13] = [
    "can",
    "could",
    "what are the odds of",
    "what are the odds that",
    "what are the odds if",
    "what are the chances if",
    "how likely is it that",
    "what are the odds",
    "what are the chances of",
    "what are the chances that",
    "what is the chance of",
    "chances of",
    "chance of",
];
const ASKING_HOW_LONG: [&str; 4] =
    ["how long to", "how long will it take to", "how long does it take to", "how long until"];

pub struct Parsed {
    pub invocation: Invocation,
    pub is_inferred: bool,
    pub names_a_secret: bool,
}

/// What stands before a line's verb or its subject.
#[derive(Clone, Copy, Default)]
pub struct Prefixes {
    pub secret: bool,
    pub force: bool,
    pub mode: Mode,
    /// The mode was asked for in a sentence, so `until` gives way where it has no meaning.
    pub is_asked: bool,
    /// The place after them.
    pub end: usize,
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

impl Prefixes {
    pub fn of(words: Words, context: &dyn Context) -> Self {
        let mut prefixes = Self::default();
        // A book that had a rule called `needs` keeps it.
        let is_a_rule =
            || context.game(false).sets_in_play().iter().any(|set| set.command("needs").is_some());
        loop {
            let at = prefixes.end;
            let is_playing = prefixes.mode == Mode::Play;
            match words.key(at) {
                _ if words.shape(at) != Some(Shape::Word) => break,
                "secret" if !prefixes.secret => prefixes.secret = true,
                "force" if !prefixes.force => prefixes.force = true,
                "odds" if is_playing => prefixes.mode = Mode::Odds,
                "until" if prefixes.mode == Mode::Odds => prefixes.mode = Mode::Until,
                "of" | "for" | "that" if at > 0 && words.key(at - 1) == "odds" => {}
                "needs" if is_playing && !is_a_rule() => prefixes.mode = Mode::Needs,
                "please" | "now" | "also" => {}
                _ => break,
            }
            prefixes.end += 1;
        }
        let openers = [(&ASKING_THE_ODDS[..], Mode::Odds), (&ASKING_HOW_LONG[..], Mode::Until)];
        let asked = openers
            .iter()
            .find_map(|(said, mode)| Some((words.after_any(prefixes.end, said)?, *mode)));
        match asked.filter(|_| prefixes.mode == Mode::Play) {
            Some((end, mode)) => Self { mode, end, is_asked: true, ..prefixes },
            None => prefixes,
        }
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

/// One statement, as it has been read.
struct Statement<'a> {
    verb: Verb<'a>,
    bound: Bound,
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
        let dice = own.map_or_else(|| parse_given(text), |own| own.parse(text));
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

    /// A line may begin with its verb or its subject. If both will do, it has two readings.
    fn statement(&self, words: Words, is_question: bool) -> Attempt<Statement<'a>> {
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
                        .and_then(|subject| self.may_be_a_statement(words, &verb, subject));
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
        let is_a_result = is_past(&token.key) && verb.end == words.len() && verb.synonym.is_none();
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

/// For `Anna hits north`, which says how a throw came out.
fn not_a_deed(words: Words, verb: &Verb) -> Box<Failure> {
    let token = &words[verb.end - 1];
    let error = error!("`{}` is for the dice to say", token.text).hint(format!(
        "say what is done, with `{}`; or end with ? for the odds",
        verb.signature.verb
    ));
    Box::new(Failure { unknown: Some(Unknown::Verb), ..*Failure::in_word(token, error) })
}

/// The command that a line begins with, if it begins with a verb.
pub fn first_verb(line: &str, context: &dyn Context) -> Option<Rc<Signature>> {
    let tokens = tokens(line);
    let words = Words { line, tokens: &tokens };
    let words = words.from(Prefixes::of(words, context).end);
    let mut game = context.game(false);
    let (guest, renamed) = split_set(words, &game).ok()?;
    game.guest = guest;
    let verbs = Verbs::new(&game, context.common());
    let verb = renamed.as_ref().map_or(words.key(0), |tokens| &tokens[0].key);
    let verb = if looks_like_dice(words.typed(0, words.len())) { "roll" } else { verb };
    verbs.called(verb).map(|(signature, _)| signature.clone())
}

/// A process's arguments as a line, with the quotes that the shell took off its names put back.
pub fn line_of_arguments(arguments: &[String], context: &dyn Context) -> String {
    let whole = arguments.join(" ");
    let Some(signature) = first_verb(&whole, context) else { return whole };
    let ends_in_text = signature
        .params
        .iter()
        .any(|param| matches!(param.takes, Takes::Text { .. } | Takes::Command));
    let (mut has_verb, mut is_in_dice) = (false, false);
    let requoted = arguments.iter().enumerate().map(|(at, word)| {
        is_in_dice |= word.starts_with('=');
        let is_text = signature.is_verbatim && signature.params.len() == 1
            || ends_in_text && at + 1 == arguments.len();
        let is_a_name =
            has_verb && !is_in_dice && !is_text && !looks_like_dice(word) && !word.contains('"');
        has_verb |= first_verb(&arguments[..=at].join(" "), context).is_some();
        if is_a_name && word.contains(' ') { quoted(word) } else { word.clone() }
    });
    if arguments.iter().any(|word| word.contains(' ')) {
        requoted.collect_vec().join(" ")
    } else {
        whole
    }
}
