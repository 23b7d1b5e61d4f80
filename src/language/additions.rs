//! The line of `add`, where the names are new and so cannot be looked up.
//!
//! ```text
//! addition = ["a" | NUMBER] fields KIND ["called"] [segment (separator segment)*]
//! segment  = names fields
//! ```
//!
//! After a plural kind, commas and `and` part the names if there are any, and otherwise each word
//! is one. Fields before the kind are every name's, and those of a segment are its own names'.

use itertools::Itertools;

use super::binder::{Binder, Bound, MOST_WORDS};
use super::failure::{Attempt, Failure, Unknown};
use super::lexer::{Shape, Words};
use super::names::{LONGEST_KIND, check_how_many, numbered_run};
use super::new_names::{Extent, NewNames};
use super::terms::{Sense, Terms};
use crate::base::error::error;
use crate::base::matching;
use crate::base::text::{is_noun, keyword, list, plural};
use crate::engine::Game;
use crate::engine::command::{Arg, Args};
use crate::engine::jargon::sayings;
use crate::model::{Kind, Thing};

const KIND: &str = "kind";
const NAME: &str = "name";
/// The most words that may stand before the kind.
const MOST_BEFORE: usize = 8;

/// The words that say what is added.
struct Sort<'a> {
    kind: &'a Kind,
    /// A type or a flag that they imply: the `frigate` of `add frigate Kent`.
    implied: Option<String>,
    is_plural: bool,
    is_synonym: bool,
    start: usize,
    end: usize,
}

struct Segment {
    names: Vec<String>,
    /// Where its fields begin and end.
    fields: (usize, usize),
}

pub fn addition(binder: &Binder) -> Attempt<Bound> {
    let end = binder
        .words
        .iter()
        .position(|token| token.shape == Shape::Semicolon)
        .unwrap_or(binder.words.len());
    let words = binder.words.until(end);
    let fail = |error| Failure::at(words.last().map_or(0, |last| last.end), error);
    if end > MOST_WORDS {
        return Err(fail(
            error!("that is more than {MOST_WORDS} words").hint("split it into several lines"),
        ));
    }
    let (count, at) = count_at(words, binder.verb.end)?;
    let sort = find_sort(binder, words, at)?;
    // In `add mine Zanzibar side French`, what is wrong is the mine.
    if sort.start > at && sort.kind == &Kind::SIDE && words.key(sort.start) == "side" {
        return Err(no_kind(words, at, binder.namer.game));
    }
    let mut shared = Args(vec![(KIND.into(), sort.kind.stored_as().into())]);
    let terms = binder.terms(&shared).map_err(fail)?;
    imply(&mut shared, &sort, &terms);
    let shared = fields(binder, (at, sort.start), shared)?;
    let new_names = NewNames { words, terms: &terms, namer: binder.namer };
    let segments = segments(&new_names, &sort, count, binder)?;
    let mut groups = Vec::new();
    for Segment { names, fields: (start, end) } in segments {
        let says_each = names.len() > 1 && start < end && words.key(end - 1) == "each";
        groups
            .push((names, fields(binder, (start, end - usize::from(says_each)), shared.clone())?));
    }
    check_are_alike(&groups).map_err(fail)?;
    let is_given_a_side = |fields: &Args| fields.0.iter().any(|(key, _)| key.ends_with(".side"));
    for (names, _) in
        groups.iter().filter(|(_, fields)| *sort.kind != Kind::SIDE && !is_given_a_side(fields))
    {
        names.iter().try_for_each(|name| new_names.check_ends_in_no_side(name)).map_err(fail)?;
    }
    let with_name = |name: &String, fields: &Args| {
        let mut step = fields.clone();
        step.0.insert(1, (NAME.into(), name.as_str().into()));
        step
    };
    let steps = groups
        .iter()
        .flat_map(|(names, fields)| names.iter().map(|name| with_name(name, fields)))
        .collect_vec();
    check_how_many(steps.len()).map_err(fail)?;
    let is_inferred = sort.is_synonym || count.is_some() || binder.verb.synonym.is_some();
    Ok(Bound { steps, dice: None, end, has_text: false, is_as_owed: false, is_inferred })
}

/// How many are to be added, if the line says; and the place after that.
fn count_at(words: Words, at: usize) -> Attempt<(Option<usize>, usize)> {
    let after = words.after_idle(at);
    let is_one = (at..after).any(|at| ["a", "an"].contains(&words.key(at)));
    let Some(numeral) = words.numeral(after).filter(|numeral| numeral.unit.is_none() && !is_one)
    else {
        return Ok((is_one.then_some(1), after));
    };
    let count = numeral.text.parse::<usize>().ok().filter(|count| *count > 0);
    let count = count.ok_or_else(|| Failure::spare(&words[after]))?;
    check_how_many(count).map_err(|error| Failure::in_word(&words[after], error))?;
    Ok((Some(count), after + 1))
}

/// The first kind in the line. A type just before its own kind is only a field: `siege guns`.
fn find_sort<'a>(binder: &Binder<'a>, words: Words, from: usize) -> Attempt<Sort<'a>> {
    let game = binder.namer.game;
    let kinds = game.kinds_in_play();
    let at_place = |at: usize| sort_at(binder, &kinds, words, at);
    let is_a_side = |at: usize| {
        binder.namer.exact(words, at, &Thing::is_side).is_some() && at_place(at + 1).is_some()
    };
    let first =
        (from..words.len().min(from + MOST_BEFORE)).filter(|&at| !is_a_side(at)).find_map(at_place);
    let Some(first) = first else { return Err(no_kind(words, from, game)) };
    match at_place(first.end) {
        Some(next)
            if first.implied.is_some()
                && next.implied.is_none()
                && next.kind == first.kind
                && !words[first.end].is_capitalised() =>
        {
            Ok(Sort { is_plural: next.is_plural, end: next.end, ..first })
        }
        _ => Ok(first),
    }
}

fn sort_at<'a>(
    binder: &Binder<'a>,
    kinds: &[&'a Kind],
    words: Words,
    at: usize,
) -> Option<Sort<'a>> {
    let most = words.from(at).iter().take(LONGEST_KIND).take_while(|token| token.is_word()).count();
    (1..=most).rev().find_map(|length| {
        let said = keyword(words.typed(at, length));
        let sort = |kind: &'a Kind, word: &str, implied: Option<&str>, is_synonym| {
            let is_plural = said != keyword(word) && said == plural(&keyword(word));
            let implied = implied.filter(|word| !word.is_empty()).map(Into::into);
            is_noun(&said, &keyword(word)).then_some(Sort {
                kind,
                implied,
                is_plural,
                is_synonym,
                start: at,
                end: at + length,
            })
        };
        let own = |&kind: &&'a Kind| sort(kind, kind.word(), None, false);
        let of_type = |&kind: &&'a Kind| {
            let types = binder.namer.game.type_field(kind)?;
            types.choices().iter().find_map(|word| sort(kind, word, Some(word), false))
        };
        let synonym = || {
            binder.jargons.iter().flat_map(|jargon| &jargon.kinds).find_map(
                |&(row, meant, implied)| {
                    let kind = kinds.iter().find(|kind| kind.word() == meant)?;
                    sayings(row).find_map(|word| sort(kind, word, Some(implied), true))
                },
            )
        };
        // A rulebook's type of battery is meant before another game's kind.
        let active = binder.namer.game.active();
        let of_book = || kinds.iter().filter(|kind| active.is_book && active.plays_with(kind));
        (of_book().find_map(own).or_else(|| of_book().find_map(of_type)))
            .or_else(|| kinds.iter().find_map(own))
            .or_else(|| kinds.iter().find_map(of_type))
            .or_else(synonym)
    })
}

fn no_kind(words: Words, at: usize, game: &Game) -> Box<Failure> {
    let kinds = game.usual_kinds();
    let hint = format!("it can be {}", list(&kinds, "or"));
    let Some(token) = words.get(at) else {
        return Failure::at(words.line.len(), error!("KIND is missing").hint(hint));
    };
    let near = matching::nearest(&token.key, kinds.iter().map(|kind| kind.word()));
    let failure = Failure::in_word(token, error!("no kind called {}", token.text).hint(hint));
    Box::new(Failure { unknown: Some(Unknown::Elsewhere), ..*failure.meaning(near) })
}

fn imply(args: &mut Args, sort: &Sort, terms: &Terms) {
    let implied = sort.implied.iter().flat_map(|word| terms.own_terms(word));
    let given = implied.filter_map(|term| {
        let param = &terms.params[term.param];
        let arg = match term.sense {
            Sense::Choice(word) => Arg::Text(word),
            Sense::Noun if param.numbers().is_none() => "yes".into(),
            _ => return None,
        };
        Some((param, arg))
    });
    if let Some((param, arg)) =
        given.min_by_key(|(param, _)| param.bare != crate::engine::command::Bare::Usual)
    {
        args.push(param.key.clone(), arg);
    }
}

/// Reads the words between two places as fields, beside those that are given already.
fn fields(binder: &Binder, (start, end): (usize, usize), mut given: Args) -> Attempt<Args> {
    given.push(NAME, "".into());
    let part = Binder { words: binder.words.until(end), ..*binder };
    let mut readings = part.bind(start, None, given)?;
    if readings.len() > 1 {
        let said = binder.words.typed(start, end - start);
        let error = error!("that can be read in two ways: {said}")
            .hint("put each field's name before its value");
        return Err(Failure::at(binder.words.line.len(), error));
    }
    let mut fields = readings.remove(0).steps.remove(0);
    fields.0.retain(|(key, _)| key != NAME);
    Ok(fields)
}

fn segments(
    new_names: &NewNames,
    sort: &Sort,
    count: Option<usize>,
    binder: &Binder,
) -> Attempt<Vec<Segment>> {
    let words = new_names.words;
    let is_called = ["called", "named"].contains(&words.key(sort.end));
    let at = first_name(new_names, sort.end + usize::from(is_called));
    let is_only_a_field =
        new_names.is_keyword(at) || new_names.is_side(at) || !new_names.may_begin(at);
    if let Some(count) = count.filter(|_| is_only_a_field && !is_called) {
        let names = (1..).map(|number| {
            format!("{}{number}", sort.implied.as_deref().unwrap_or(sort.kind.word()))
        });
        let names =
            names.filter(|name| binder.namer.game.called(name).is_none()).take(count).collect();
        return Ok(vec![Segment { names, fields: (sort.end, words.len()) }]);
    }
    let is_an_article = super::english::is_idle(words.key(at));
    if !new_names.may_begin(at) && !is_an_article {
        return Err(match words.get(at) {
            Some(token) if words.numeral(at).is_some() => Failure::in_word(
                token,
                error!("a name cannot be a bare number: {}", token.text)
                    .hint("add letters, like 50th or g1"),
            ),
            Some(token) => Failure::spare(token)
                .or_hint("a name comes after the kind; put it in quotes if it is this"),
            None => Failure::at(
                words.line.len(),
                error!("NAME is missing").hint(format!("say `add {} NAME`", sort.kind)),
            ),
        });
    }
    let segments = if sort.is_plural {
        let parted = plural_segments(new_names, at, Extent::Words, binder);
        match parted {
            Ok(segments)
                if segments.len() > 1
                    || segments[0].names.len() > 1 && numbered_run(words, at).is_none() =>
            {
                segments
            }
            Err(failure) if words.from(at).iter().any(|token| token.is_separator()) => {
                return Err(failure);
            }
            _ => plural_segments(new_names, at, Extent::OneWord, binder)?,
        }
    } else {
        // The word `sappers` is both singular and plural.
        let is_either = words.key(sort.end - 1).ends_with('s');
        let parted = plural_segments(new_names, at, Extent::Words, binder).ok();
        match parted.filter(|segments| is_either && segments[0].names.len() > 1) {
            Some(segments) => segments,
            None => {
                let (name, end) = new_names.at(at, Extent::Words)?;
                vec![Segment { names: vec![name], fields: (end, words.len()) }]
            }
        }
    };
    let named = segments.iter().map(|segment| segment.names.len()).sum::<usize>();
    let said = words.typed(sort.start, sort.end - sort.start);
    let error = match count {
        Some(count) if count != named => {
            error!("that is {named}, and not {count}").hint("name them all, or none")
        }
        None if sort.is_plural && named == 1 => error!("{said} are several, and that names one")
            .hint(format!("put `and` between the names, or say `add {}`", sort.kind)),
        _ => return Ok(segments),
    };
    Err(Failure::at(words.line.len(), error))
}

/// An article is a name only where nothing else could be.
fn first_name(new_names: &NewNames, at: usize) -> usize {
    let after = new_names.words.after_idle(at);
    let is_a_name = new_names.may_begin(after) && !new_names.is_side(after);
    let is_a_field = new_names.is_keyword(after) && !new_names.words[after].is_capitalised();
    if new_names.words.get(at).is_some_and(|first| first.text != "A") && is_a_name && !is_a_field {
        after
    } else {
        at
    }
}

fn plural_segments(
    new_names: &NewNames,
    mut at: usize,
    extent: Extent,
    binder: &Binder,
) -> Attempt<Vec<Segment>> {
    let words = new_names.words;
    let mut segments = Vec::new();
    loop {
        let (names, start) = names(new_names, at, extent, binder)?;
        // The next segment begins with a word that can be nothing to this one.
        let begins_another = |&next: &usize| {
            let is_parted = words[next - 1].is_separator() && new_names.may_begin(next);
            is_parted
                && !new_names.is_side(next)
                && (!new_names.is_keyword(next) || words[next].is_capitalised())
        };
        let next = (start + 1..words.len()).find(begins_another);
        let end = next.map_or(words.len(), |next| {
            (start..next).rfind(|&at| !words[at].is_separator()).map_or(start, |last| last + 1)
        });
        segments.push(Segment { names, fields: (start, end) });
        match next {
            Some(next) if new_names.is_keyword(next) => {
                return Err(new_names.two_readings(next, next));
            }
            Some(next) => at = next,
            None => return Ok(segments),
        }
    }
}

/// A list of names, and the place after it.
fn names(
    new_names: &NewNames,
    mut at: usize,
    extent: Extent,
    binder: &Binder,
) -> Attempt<(Vec<String>, usize)> {
    let words = new_names.words;
    let (mut names, mut is_closed) = (Vec::new(), false);
    loop {
        let (more, end) = match numbered_run(words, at) {
            Some(run) => run,
            None => new_names.at(at, extent).map(|(name, end)| (vec![name], end))?,
        };
        names.extend(more);
        let separators =
            words.from(end).iter().take(2).take_while(|token| token.is_separator()).count();
        let (next, has_and) =
            (end + separators, (end..end + separators).any(|at| words.key(at) == "and"));
        let next = first_name(new_names, next);
        if !new_names.may_begin(next) || new_names.is_side(next) {
            return Ok((names, end));
        }
        let is_a_kind = binder
            .jargons
            .iter()
            .flat_map(|jargon| &jargon.kinds)
            .any(|row| sayings(row.0).contains(&words.key(next)));
        let stands_alone = words.get(next + 1).is_none_or(|after| after.is_separator());
        let is_a_name = match (separators, new_names.is_keyword(next)) {
            (0, false) => extent == Extent::OneWord || words[next].shape == Shape::Quoted,
            (0, true) if words[next].is_capitalised() || is_a_kind && extent == Extent::OneWord => {
                return Err(new_names.two_readings(next, next));
            }
            (0, true) => false,
            (_, false) => true,
            _ if has_and => true,
            _ if is_closed || !stands_alone => false,
            _ if words.from(next).iter().any(|token| token.key == "and") => true,
            _ => return Err(new_names.two_readings(next, next)),
        };
        if !is_a_name {
            return Ok((names, end));
        }
        (at, is_closed) = (next, is_closed || has_and);
    }
}

/// In `Royal 48, Talaru 40 French` the side may be meant for both.
fn check_are_alike(groups: &[(Vec<String>, Args)]) -> crate::base::error::Result<()> {
    let Some(((_, last), earlier)) = groups.split_last() else { return Ok(()) };
    let says_less = |(_, fields): &&(Vec<String>, Args)| {
        fields.0.len() < last.0.len() && fields.0.iter().all(|(key, _)| last.has(key))
    };
    match earlier.iter().find(says_less) {
        Some((names, _)) => Err(error!(
            "that can be read in two ways: its last words may be meant for {} too",
            names[0]
        )
        .hint("put what they share before the kind, or give each a line of its own")),
        None => Ok(()),
    }
}
