//! Rewording the arguments of any command that takes them word by word.

use std::ops::Range;

use itertools::Itertools;

use super::jargon::{Needs, Terms};
use super::search::{LEFT_OUT, Reading, SUPPLIED, Way, ways, wordings};
use super::tokens::{
    Names, Token, tokens, with_long_names, with_sides_for_roles, without_kinds_of_names,
    without_the_cause,
};
use crate::base::error::{Cause, Error, Result, error};
use crate::base::matching::{Match, nearest};
use crate::base::speech::{BEFORE_ACTOR, BEFORE_TARGET, DENIALS, MUTUAL, is_small};
use crate::base::text::{fold, is_noun, join, list, shorten};
use crate::base::value::Value;
use crate::dice::notation::looks_like_dice;
use crate::engine::Game;
use crate::engine::command::{Arg, Args, Form, Param, Stance, Takes, bind_exactly};
use crate::model::{Kind, Thing};

/// What reading a line as several commands costs, where no `and` or comma says so.
const UNMARKED_LIST: u32 = 1;
/// More than that, so that guns of one side fire together rather than at each other.
const FELLOWS_OPPOSED: u32 = 4;
const SEPARATE_CLAUSES: u32 = 2;

/// The arguments of one command, or of several with the same verb.
pub fn arguments(form: &Form, text: &str, game: &Game) -> Result<Args> {
    let mut terms = Terms::new(game).with_form(form);
    let may_be_new = form.takes_a_new_name();
    let names = if may_be_new { Names::Whole } else { Names::Begun };
    if form.takes_a_field()
        && let Some(thing) = tokens(text, &terms, names, game)?.iter().find_map(|token| token.thing)
    {
        let fields = game.own_fields(thing).into_iter().chain(game.fields(&thing.kind));
        terms = terms.with_words(fields.map(|field| field.word()));
    }
    let tokens = without_kinds_of_names(tokens(text, &terms, names, game)?, &terms);
    let tokens = with_sides_for_roles(tokens, &terms, false, game);
    let tokens = if form.takes_a_field() { without_the_cause(tokens, &terms) } else { tokens };
    let reader = Reader { form, terms, may_be_new, game };
    let tokens = reader.with_the_part_aimed_at(tokens)?;
    let reading = reader.line(&tokens).map_err(|fault| reader.with_a_guess(fault, &tokens))?;
    Ok(Args::of_steps(reading.steps.into_iter().map(|(_, args)| args)))
}

/// Whether a command must be told one sort of thing, as `reserve` must.
fn is_a_type(param: &Param) -> bool {
    param.required && matches!(param.takes, Takes::Choice(_))
}

struct Reader<'a> {
    form: &'a Form,
    terms: Terms<'a>,
    /// The command takes a name that is not yet tracked.
    may_be_new: bool,
    game: &'a Game<'a>,
}

impl<'a> Reader<'a> {
    /// The kind that a word is, if the command can be given a thing of that kind.
    fn kind_taken(&self, token: &Token) -> Option<&Kind> {
        let kind = self.game.rules.kinds().find(|kind| is_noun(&token.word, kind.word()))?;
        self.form.params.iter().any(|param| param.names(kind)).then_some(kind)
    }

    /// `at the gun in Royal` and `at Royal's guns` are not aimed at the battery, nor is a loss to
    /// `Navarre's foothold` just the regiment's.
    fn with_the_part_aimed_at(&'a self, mut tokens: Vec<Token<'a>>) -> Result<Vec<Token<'a>>> {
        let is_a_change = self.form.takes_a_field();
        let places = (0..tokens.len())
            .skip_while(|&at| !is_a_change && !tokens[at].is_one_of(&BEFORE_TARGET));
        let Some((first, last)) = places.filter(|&at| !tokens[at].is_small()).next_tuple() else {
            return Ok(tokens);
        };
        let (word, whole) = match (&tokens[first], &tokens[last]) {
            (word @ Token { thing: None, .. }, Token { thing: Some(whole), .. })
            | (Token { thing: Some(whole), .. }, word @ Token { thing: None, .. }) => {
                (word, *whole)
            }
            _ => return Ok(tokens),
        };
        let target = self.form.params.iter().find(|it| it.stance == Stance::Target);
        let kind = self.game.rules.kinds().find(|kind| is_noun(&word.word, kind.word()));
        let kind = kind.filter(|&kind| is_a_change || target.is_some_and(|it| it.names(kind)));
        let Some(kind) = kind.filter(|_| !whole.is_side()) else { return Ok(tokens) };
        let parts = self.game.of_kind(kind).filter(|part| !self.game.is_out(part.id));
        match parts.filter(|part| self.has(part, whole.name.as_str())).collect_vec()[..] {
            [] => {}
            [part] => drop(tokens.splice(first..=last, [Token::naming(part)])),
            ref parts => {
                let names = list(parts.iter().map(|part| &part.name), "or");
                let doubt = error!("which {kind} of {}?", whole.name).hint(format!("name {names}"));
                return Err(doubt.cause(Cause::TwoReadings));
            }
        }
        Ok(tokens)
    }

    /// If a line would do without its stray words, the hint is that line. It is not carried out,
    /// since they may have mattered.
    fn with_a_guess(&self, fault: Error, tokens: &[Token]) -> Error {
        let is_stray = |token: &Token| match token.thing {
            Some(thing) => !self.form.params.iter().any(|param| param.accepts(&thing.kind)),
            None => !token.is_number() && !self.terms.knows(&token.word),
        };
        let is_slip = |token: &Token| {
            token.thing.is_none()
                && (token.is_one_of(&DENIALS)
                    || matches!(
                        self.game.search(token.bare(), &[]),
                        Match::Near(_) | Match::Several(_)
                    )
                    || nearest(&token.word, self.terms.all()).is_some())
        };
        let (stray, kept): (Vec<Token>, Vec<Token>) = tokens.iter().cloned().partition(is_stray);
        if fault.cause != Cause::Refused || stray.is_empty() || stray.iter().any(is_slip) {
            return fault;
        }
        let Ok(reading) = self.line(&kept) else { return fault };
        // A stray word may be the name of something that has yet to be added.
        let names =
            self.form.params.iter().filter(|it| it.takes_a_name() && it.after.is_none()).count();
        let room = reading.steps[0].1.ids().count() < names.min(2);
        let is_maimed = reading.steps[0].1.0.is_empty()
            || room && tokens[0].thing.is_some() && is_stray(&tokens[0]);
        if is_maimed || room && stray.len() == 1 && stray[0].thing.is_none() {
            return fault;
        }
        let stray = shorten(&join(stray.iter().map(Token::bare), " "), 40).into_owned();
        let line = reading.written(&self.form.verb);
        error!("{stray} has no meaning here")
            .hint(format!("did you mean `{}`?", shorten(line.trim(), 120)))
    }

    fn line(&self, tokens: &[Token]) -> Result<Reading<Args>> {
        // Elsewhere, two amounts are most often for the one command: `30 miles and 5000 men`.
        let are_apart = self.form.takes_a_field() || self.form.params.iter().any(is_a_type);
        if let Some(reading) = are_apart.then(|| self.amounts(tokens)).flatten() {
            return Ok(reading);
        }
        // `Anna at left and Bertha at right`; `Navarre 10 Piemont 6`.
        let is_listed = |at: usize| tokens[at].is_listed && !self.continues_a_list(tokens, at);
        let is_like_first = |at: usize| {
            let things = tokens[0].thing.zip(tokens[at].thing);
            let follows_a_clause = tokens[at - 1].thing.is_none() && !tokens[at - 1].is_small();
            follows_a_clause
                && at + 1 < tokens.len()
                && things.is_some_and(|(one, it)| one.kind == it.kind)
        };
        let split = [&is_listed as &dyn Fn(usize) -> bool, &is_like_first].map(|begins_a_clause| {
            let starts = (1..tokens.len()).filter(|&at| begins_a_clause(at));
            let ends = [0].into_iter().chain(starts).chain([tokens.len()]).collect_vec();
            (ends.len() > 2)
                .then(|| self.clauses(ends.windows(2).map(|it| &tokens[it[0]..it[1]])))?
        });
        let split = split.into_iter().flatten().map(Ok);
        Reading::cheapest([self.clause(tokens)].into_iter().chain(split), &self.form.verb)
    }

    /// Several fields of one thing: `Gates 2 infantry and 1 cavalry`.
    fn amounts(&self, tokens: &[Token]) -> Option<Reading<Args>> {
        let (name, rest) = tokens.split_first().filter(|(name, _)| name.thing.is_some())?;
        let rest = rest.iter().filter(|token| !token.is_small()).cloned().collect_vec();
        let amounts = rest.chunk_by(|_, next| !next.is_number()).collect_vec();
        let is_amount = |it: &&[Token]| {
            it.len() > 1 && it[0].is_number() && it.iter().all(|it| it.thing.is_none())
        };
        let each = amounts
            .iter()
            .map(|amount| self.single(&[std::slice::from_ref(name), amount].concat()));
        (amounts.len() > 1 && amounts.iter().all(is_amount)).then(|| Reading::all(each).ok())?
    }

    /// They must be alike, or `fire Anna at left and right` would have nobody fire at `right`.
    fn clauses<'t>(&self, clauses: impl Iterator<Item = &'t [Token<'t>]>) -> Option<Reading<Args>> {
        let all = Reading::all(clauses.map(|clause| self.clause(clause))).ok()?;
        let names = |args: &Args| {
            let params =
                self.form.params.iter().filter(|it| it.takes_a_name() && it.after.is_none());
            params.map(|param| args.has(&param.key)).collect_vec()
        };
        let shape = all.steps.iter().map(|(_, args)| names(args)).all_equal_value().ok()?;
        shape.contains(&true).then(|| all.dearer(SEPARATE_CLAUSES))
    }

    /// One command, or one for each of a list of names.
    fn clause(&self, tokens: &[Token]) -> Result<Reading<Args>> {
        let lists = self.lists(tokens);
        let is_opposed = |args: &Args, list: &Range<usize>| {
            let ids = tokens[list.clone()]
                .iter()
                .filter_map(|it| it.thing.filter(|it| it.side.is_some()));
            let key_of =
                |thing: &Thing| args.0.iter().find(|it| it.1 == Arg::Thing { id: thing.id });
            !ids.filter_map(key_of).map(|(key, _)| key).all_equal()
        };
        let single = self.single(tokens).map(|reading| {
            let is_odd =
                !self.may_be_new && lists.iter().any(|it| is_opposed(&reading.steps[0].1, it));
            reading.dearer(if is_odd { FELLOWS_OPPOSED } else { 0 })
        });
        // With no sides to go by, the last of `fire g1 g2 g3` may be the target.
        let shorter = lists.iter().filter(|list| {
            let last = &tokens[list.end - 1];
            list.len() > 2 && !last.is_listed && last.thing.is_some_and(|it| it.side.is_none())
        });
        let shorter = shorter.map(|list| list.start..list.end - 1);
        let several =
            lists.iter().cloned().chain(shorter).filter_map(|list| self.each(tokens, list));
        let several = several.chain(self.in_pairs(tokens, &lists));
        Reading::cheapest([single].into_iter().chain(several.map(Ok)), &self.form.verb)
    }

    /// `d1 and d2 at f1 and f2`: the first at the first, and so on.
    fn in_pairs(&self, tokens: &[Token], lists: &[Range<usize>]) -> Option<Reading<Args>> {
        let [actors, targets] = lists else { return None };
        let pair = |(actor, target): (usize, usize)| {
            let is_listed = |at: &usize| actors.contains(at) || targets.contains(at);
            let kept =
                (0..tokens.len()).filter(|at| [actor, target].contains(at) || !is_listed(at));
            self.single(&kept.map(|at| tokens[at].clone()).collect_vec())
        };
        let pairs = actors.clone().zip(targets.clone()).map(pair);
        let all = (actors.len() == targets.len()).then(|| Reading::all(pairs).ok())??;
        Some(all.dearer(SEPARATE_CLAUSES))
    }

    fn is_new_name(&self, token: &Token) -> bool {
        self.may_be_new
            && token.thing.is_none()
            && !token.is_number()
            && !self.terms.knows(&token.word)
    }

    fn continues_a_list(&self, tokens: &[Token], at: usize) -> bool {
        let (before, token) = (&tokens[at - 1], &tokens[at]);
        // `dig saps north south`.
        let follows_a_plural = || {
            let head = tokens[..at].iter().rfind(|token| !self.is_new_name(token));
            head.is_some_and(|it| {
                self.terms.term(&it.word).is_some_and(|(term, _)| term != it.word)
            })
        };
        let are_new = self.is_new_name(before) && self.is_new_name(token);
        // Where nothing is acted upon, a list may be of both sides: `repair a1 f1`.
        let are_alike = before.thing.zip(token.thing).is_some_and(|(one, it)| one.kind == it.kind)
            && self.form.params.iter().filter(|param| param.takes_a_name()).count() == 1;
        before.is_fellow_of(token)
            || are_alike
            || (are_new && (token.is_listed || follows_a_plural()))
    }

    fn lists(&self, tokens: &[Token]) -> Vec<Range<usize>> {
        let starts = (0..tokens.len()).filter(|&at| at == 0 || !self.continues_a_list(tokens, at));
        let runs = starts.chain([tokens.len()]).tuple_windows().map(|(start, end)| start..end);
        runs.filter(|run| run.len() > 1).collect()
    }

    /// The command once for each name of a list, or once for them all if they act together.
    fn each(&self, tokens: &[Token], list: Range<usize>) -> Option<Reading<Args>> {
        let with_only =
            |at: usize| [&tokens[..list.start], &tokens[at..=at], &tokens[list.end..]].concat();
        let mut all = Reading::all(list.clone().map(|at| self.single(&with_only(at)))).ok()?;
        let (first, second) = (&all.steps[0].1, &all.steps[1].1);
        let (key, _) = first.0.iter().find(|&given| !second.0.contains(given))?;
        let param = self.form.params.iter().find(|param| param.key == *key)?;
        if param.together {
            let (texts, steps): (Vec<_>, Vec<_>) = all.steps.into_iter().unzip();
            let args = Args(steps.into_iter().flat_map(|args| args.0).unique().collect());
            all.steps =
                vec![(format!("{}`, with `{}", texts[0], texts[1..].join("` and `")), args)];
        }
        let is_marked = tokens[list.end - 1].is_listed && !param.many;
        Some(all.dearer(if is_marked { 0 } else { UNMARKED_LIST }))
    }

    fn single(&self, tokens: &[Token]) -> Result<Reading<Args>> {
        let all = self.orders(tokens).into_iter().flat_map(|it| self.with_long_values(it));
        let wordings = all.flat_map(|tokens| {
            let tokens = self.with_numbers_by_nouns(tokens);
            wordings(&(0..tokens.len()).map(|at| self.ways(&tokens, at)).collect_vec())
        });
        Reading::of(wordings, &self.form.verb, |text| {
            let mut args = bind_exactly(self.form, text, self.game)?;
            args.0.sort_by_key(|(key, _)| self.form.params.iter().position(|it| it.key == *key));
            Ok(args)
        })
    }

    /// `2 field guns` is `field 2 guns`.
    fn with_numbers_by_nouns<'t>(&self, mut tokens: Vec<Token<'t>>) -> Vec<Token<'t>> {
        for at in 0..tokens.len().saturating_sub(2) {
            let is_noun = |at: usize| self.terms.needs_a_number(&tokens[at].word);
            let is_spoken_for = at > 0 && is_noun(at - 1)
                || tokens.get(at + 3).is_some_and(Token::is_number)
                    && !tokens[at + 2].word.ends_with('s');
            let is_apart = !is_noun(at + 1)
                && !tokens[at + 1].is_small()
                && is_noun(at + 2)
                && !tokens[at + 2].is_small();
            if tokens[at].is_number() && is_apart && !is_spoken_for {
                tokens.swap(at, at + 1);
            }
        }
        tokens
    }

    /// The actor comes before the target, so `at b1 with f1` is turned round. So is `melee 50th
    /// with Stark`; but that may also be who is fought with, so it is tried both ways.
    fn orders<'t>(&self, tokens: &[Token<'t>]) -> Vec<Vec<Token<'t>>> {
        let is_name = |token: &Token| token.thing.is_some();
        // `4 men from Navarre`.
        if let Some(at) = tokens.iter().position(is_name).filter(|_| self.form.takes_a_field()) {
            return vec![[&tokens[at..=at], &tokens[..at], &tokens[at + 1..]].concat()];
        }
        // `Keith has the better general`; `with 33rd in support`.
        let mut said = (0..tokens.len()).rev().filter(|&at| {
            !tokens[at].is_small()
                && (is_name(&tokens[at]) || !self.terms.is_idle(&tokens[at].word))
        });
        if let Some((mark, name)) = said.next_tuple()
            && self.terms.needs_a_value(&tokens[mark].word)
            && is_name(&tokens[name])
            && (tokens[name].is_listed || name > 0 && tokens[name - 1].is_one_of(&BEFORE_ACTOR))
        {
            return vec![[&tokens[..name], &tokens[mark..=mark], &tokens[name..=name]].concat()];
        }
        let found = (1..tokens.len()).find_map(|at| {
            let is_mark =
                tokens[at].is_one_of(&BEFORE_ACTOR) && self.terms.term(&tokens[at].word).is_none();
            let is_article = |token: &&Token| token.is_one_of(&["the"]);
            let start = at + 1 + tokens[at + 1..].iter().take_while(is_article).count();
            let names =
                tokens[start..].iter().take_while(|it| it.is_fellow_of(&tokens[start])).count();
            (is_mark && names > 0 && tokens[..at].iter().any(is_name))
                .then_some((at, start + names))
        });
        let Some((start, end)) = found else { return vec![tokens.into()] };
        let turned =
            [&tokens[start..end], &[Token::plain("against")], &tokens[..start], &tokens[end..]]
                .concat();
        let mut before = tokens[..start].iter().take_while(|token| !is_name(token));
        let has_target = before.any(|token| token.is_one_of(&BEFORE_TARGET));
        let has_both = tokens[..start].iter().filter(|token| is_name(token)).count() > 1;
        match tokens[start].word.as_str() {
            _ if has_both => vec![tokens.into()],
            "with" if !has_target && MUTUAL.contains(&&*self.form.verb) => {
                vec![turned, tokens.into()]
            }
            _ => vec![turned],
        }
    }

    /// A new name of several words, each with its capital: `to New York`. Where two are wanted,
    /// they may also be those two.
    fn with_long_values<'t>(&self, tokens: Vec<Token<'t>>) -> Vec<Vec<Token<'t>>> {
        let is_new = |it: &&Param| matches!(it.takes, Takes::Name { or_new: true, .. });
        let joined = with_long_names(tokens.clone(), &self.terms);
        match self.form.params.iter().filter(is_new).count() {
            0 if self.form.params.iter().all(|it| it.after.is_none()) => vec![tokens],
            0 | 1 => vec![joined],
            _ => vec![joined, tokens],
        }
    }

    fn ways(&self, tokens: &[Token], at: usize) -> Vec<Way> {
        let (token, mut ways) = (&tokens[at], ways(tokens, at, &self.terms));
        let before = at.checked_sub(1).map(|at| &tokens[at]);
        let is_kind = self.game.rules.kinds().any(|kind| is_noun(&token.word, kind.word()));
        let follows_a_term = before
            .and_then(|it| self.terms.term(&it.word))
            .is_some_and(|it| it.1 == Needs::Nothing);
        match token.thing {
            Some(thing) => {
                // `Eugene besieges Lille` is `besiege Lille with Eugene`.
                let mut unmarked = self.form.params.iter().filter(|it| it.after.is_none());
                let is_spare = !unmarked.any(|it| it.accepts(&thing.kind)) && !thing.is_side();
                let is_for_it = |it: &&Param| {
                    let is_a_place = matches!(it.takes, Takes::Word) && it.has_keyword("to");
                    it.accepts(&thing.kind) || is_spare && is_a_place
                };
                let marked = self.form.params.iter().filter(is_for_it);
                let mut marks = marked.filter_map(|param| param.after.as_deref());
                let mark = marks.find(|&mark| is_small(mark) || mark == "under");
                ways.extend(mark.map(|mark| Way::new(format!("{mark} {}", token.text), SUPPLIED)));
                // `the British sortie`, where the rule needs no telling whose.
                let names_nothing = !self.form.params.iter().any(Param::takes_a_name);
                // `38th charges Gardner, 38th supported by 52nd`.
                let is_repeated = tokens[..at].iter().any(|it| it.text == token.text)
                    && tokens.get(at + 1).is_some_and(|it| self.terms.needs_a_value(&it.word));
                if self.form.ignores.contains(&thing.kind)
                    || (thing.is_side() && names_nothing)
                    || is_repeated
                {
                    ways.push(Way::new("", SUPPLIED));
                }
            }
            // It is all that parts one list from the next.
            None if token.is_one_of(&BEFORE_TARGET) && self.form.takes_two_lists() => {
                ways.push(Way::new("against", 0));
            }
            // `the French guns`.
            None if (is_kind
                || self.terms.needs_a_number(&token.word) && token.word.ends_with('s'))
                && before.is_some_and(|it| {
                    it.thing.is_some() || follows_a_term && token.word.ends_with('s')
                }) =>
            {
                ways.push(Way::new("", LEFT_OUT));
            }
            // In `dig battery forward`, a word that is idle elsewhere is the name.
            None if self.may_be_new
                && follows_a_term
                && !token.is_small()
                && self.terms.is_idle(&token.word) =>
            {
                ways.push(Way::new(&token.text, 0));
            }
            // So is one that is jargon, if it has a capital: `dig sap Zigzag`.
            None if self.may_be_new
                && follows_a_term
                && token.is_capitalised()
                && self.terms.term(&token.word).is_none() =>
            {
                ways = vec![Way::new(&token.text, 0)];
            }
            // `loses 2d6`.
            None if looks_like_dice(&token.text) && self.terms.term("roll").is_some() => {
                ways = vec![Way::new(format!("roll {}", token.text), 0)];
            }
            None => {}
        }
        // `blow the mine`, when there is only one; `Lacy sacks the town`, which he is in.
        if let Some(kind) = self.kind_taken(token).filter(|it| it.word() == token.word)
            && token.thing.is_none()
            && !self.may_be_new
            && !before.is_some_and(|it| it.is_one_of(&["a", "an"]))
            && self.terms.term(&token.word).is_none()
        {
            let all = self.game.of_kind(kind).filter(|it| !self.game.is_out(it.id)).collect_vec();
            let meant = all.iter().max_set_by_key(|it| {
                let named = tokens.iter().filter_map(|token| token.thing);
                let links = named.filter(|other| self.has(it, other.name.as_str())).count();
                (self.is_of(it.name.as_str(), tokens), links)
            });
            // Two are enough to show that it is in doubt.
            ways = Vec::from_iter(meant.iter().take(2).map(|it| Way::new(it.name.typed(), 0)));
            ways.extend(all.is_empty().then(|| Way::new("", SUPPLIED)));
        }
        // `the French 50th`, `Gates from Camden`.
        if !self.terms.knows(&token.word) && self.is_of(token.bare(), tokens) {
            ways.push(Way::new("", SUPPLIED + LEFT_OUT));
        }
        ways
    }

    /// Whether a word only says what is so of some thing in the line.
    fn is_of(&self, word: &str, tokens: &[Token]) -> bool {
        tokens.iter().filter_map(|token| token.thing).any(|thing| self.has(thing, word))
    }

    /// Whether a word is the value of one of a thing's fields.
    fn has(&self, thing: &Thing, word: &str) -> bool {
        let said = fold(word);
        let is_said = |(key, value): &(_, Value)| {
            key != "name" && matches!(value, Value::Text(text) if fold(text) == said)
        };
        self.game.values(thing).is_ok_and(|values| values.0.iter().any(is_said))
    }
}
