//! Second thoughts about what has just been typed, as the `fix` that they come to:
//! `sorry, that was a 6`, `Navarre lost 4 not 6`.

use itertools::Itertools;

use super::frame::bare;
use crate::base::error::{Error, Result, error};
use crate::base::number::is_number;
use crate::base::speech::is_small;
use crate::base::text::{join, places_of};
use crate::base::words::{Word, words};
use crate::dice::Thrown;
use crate::engine::phrasing::names_in;
use crate::engine::{Game, Weight};
use crate::journal::{Entry, Standing};
use crate::model::{Audience, Thing};
use crate::referee::call::split_dice;
use crate::referee::{Call, Referee, strip_prefixes};

/// How many entries back a thing that is named is looked for.
const REACH: usize = 10;
const APOLOGIES: &str = "oops sorry correction wrong";
/// These, too, may begin second thoughts.
const HESITATIONS: &str = "no wait actually";
const DICE: &str = "die dice roll throw rolled threw hit hits";
/// One of these comes between what was typed and what is right.
const PAST: &str = "was were should meant make";
/// With all those, and small words, what may be said besides the numbers or a name.
const OTHERS: &str = "i be really not target last";
/// After an apology, one of these says that a line about a thing is no new event.
const SECOND_THOUGHTS: &str = "only should meant lost gained";
const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];

/// Which numbers were wrong, and what they are to be.
struct Slip {
    wrong: Option<String>,
    /// Its place among the dice.
    place: Option<Place>,
    right: Vec<String>,
}

#[derive(Clone, Copy)]
enum Place {
    FromFirst(usize),
    Last,
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|own| own == word)
}

impl Referee {
    pub(super) fn amendment(&self, line: &str, game: &Game) -> Option<Result<Call>> {
        let (text, None) = split_dice(strip_prefixes(line).1) else { return None };
        let said: Vec<String> = words(text).map_ok(|word| bare(&word)).try_collect().ok()?;
        let has = |words| said.iter().any(|word| is_among(word, words));
        let is_sorry = has("actually")
            || [APOLOGIES, HESITATIONS]
                .iter()
                .any(|it| said.first().is_some_and(|first| is_among(first, it)));
        let named = names_in(text, game);
        let is_regret = |word: &String| {
            [APOLOGIES, HESITATIONS, DICE, PAST, OTHERS].iter().any(|it| is_among(word, it))
                || ORDINALS.contains(&&**word)
                || is_number(word)
                || is_small(word)
                || named.iter().any(|thing| is_among(word, thing.name.key()))
        };
        let says_no_more = said.iter().all(is_regret);
        let ends_in_not = said.iter().rev().take(3).any(|word| word == "not");

        let (entry, line) = match (&named[..], Slip::of(&said)) {
            ([.., right, wrong], None) if is_sorry && ends_in_not => {
                let entry = self.last_about(&[wrong], game)?;
                let line = with_another_name(&entry, right, |it| it.id == wrong.id, game);
                (entry, line)
            }
            ([right], None) if says_no_more && is_sorry && has(PAST) => {
                let entry = self.last_about(&[], game)?;
                let line = with_another_name(
                    &entry,
                    right,
                    |it| (&it.kind, it.side) == (&right.kind, right.side) && it.id != right.id,
                    game,
                );
                (entry, line)
            }
            ([], Some(_)) if says_no_more && is_sorry && has("hit hits") && !ends_in_not => {
                let dice = said.iter().skip_while(|word| !is_number(word));
                (self.last_about(&[], game)?, Some(format!("= {}", join(dice, " "))))
            }
            (named, Some(slip))
                if ends_in_not
                    || says_no_more && named.is_empty() && (is_sorry || has(PAST))
                    || is_sorry && (has(SECOND_THOUGHTS) || says_no_more && has(DICE)) =>
            {
                let entry =
                    self.last_about(named, game).filter(|_| says_no_more || !named.is_empty())?;
                let line = slip.put_right(&entry);
                (entry, line)
            }
            _ => return None,
        };
        let (number, secret) = (entry.number, if entry.secret { "secret " } else { "" });
        let unclear = || {
            let ways = format!(
                "`fix {number} = DICE` gives it other dice, and `fix {number} COMMAND` other words"
            );
            error!("what was wrong with entry {number}, `{}`?", head(&entry)).hint(ways)
        };
        let line = line.map(|line| format!("{secret}fix {number} {line}")).ok_or_else(unclear);
        Some(line.and_then(|line| Call::parse(&line, &self.verbs, game.active())))
    }

    /// The latest command that was about all of some things.
    fn last_about(&self, things: &[&Thing], game: &Game) -> Option<Entry> {
        let numbers = self.journal.latest(Standing::Stands);
        let entries = numbers.filter(|&it| !self.journal.is_correction(it));
        let entries = entries.flat_map(|number| self.journal.entry(number));
        let is_seen = |entry: &Entry| !entry.secret || game.audience() == Audience::Referee;
        let mut entries = entries.filter(|it| is_seen(it) && it.weight != Weight::Note).take(REACH);
        entries.find(|entry| things.iter().all(|it| entry.about.contains(&it.id)))
    }
}

fn head(entry: &Entry) -> &str {
    split_dice(&entry.line).0.trim()
}

/// Its line with a thing in the place of the one that is wrong.
fn with_another_name(
    entry: &Entry,
    right: &Thing,
    is_wrong: impl Fn(&&Thing) -> bool,
    game: &Game,
) -> Option<String> {
    let wrong = names_in(head(entry), game).into_iter().filter(is_wrong).exactly_one().ok()?;
    let mut line = head(entry).replace(&format!("\"{}\"", wrong.name), wrong.name.as_str());
    let place = places_of(&wrong.name.as_str().to_ascii_lowercase(), &line.to_ascii_lowercase())
        .exactly_one()
        .ok()?;
    line.replace_range(place, &right.name.typed());
    Some(line)
}

/// An apology that cannot be followed is told how to say it. A guess might do the thing twice.
pub fn unclear_apology(line: &str) -> Option<Error> {
    let first = bare(&words(strip_prefixes(line).1).next()?.ok()?);
    is_among(&first, APOLOGIES).then(|| {
        error!("it is not clear what to put right").hint(
            "`undo` takes back the last line; or `journal` shows the numbers, for `fix N COMMAND`",
        )
    })
}

impl Slip {
    /// From `4 not 6`, `the 6 was a 4`, `the second die was a 4`, or just `4`.
    fn of(said: &[String]) -> Option<Self> {
        let numbers =
            |words: &[String]| words.iter().filter(|it| is_number(it)).cloned().collect_vec();
        let not = said.iter().position(|word| word == "not");
        let past = said.iter().position(|word| is_among(word, PAST));
        let (wrong, right) = match (not, past) {
            (Some(at), _) => (numbers(&said[at..]), numbers(&said[..at])),
            (None, Some(at)) => (numbers(&said[..at]), numbers(&said[at..])),
            (None, None) => (Vec::new(), numbers(said)),
        };
        let wrong =
            wrong.into_iter().at_most_one().ok().filter(|it| it.is_some() || not.is_none())?;
        let is_die = |(_, next): &(&String, &String)| is_among(next, DICE);
        let mut before_dice = said.iter().tuple_windows().filter(is_die);
        let place =
            before_dice.find_map(|(word, _)| match ORDINALS.iter().position(|it| it == word) {
                Some(at) => Some(Place::FromFirst(at)),
                None => (word == "last").then_some(Place::Last),
            });
        (!right.is_empty()).then_some(Self { wrong, place, right })
    }

    /// What is to follow `fix N`, if there is just one place for the right numbers.
    fn put_right(&self, entry: &Entry) -> Option<String> {
        let dice = entry.dice.iter().filter(|throw| entry.secret || !throw.secret);
        let dice = format!("= {}", join(dice.map(Thrown::typed), " "));
        let found = |text: &str| {
            let mut numbers = words(text).flatten().filter(|word| is_number(&word.text));
            let numbers = match self.place {
                Some(Place::FromFirst(at)) => Vec::from_iter(numbers.nth(at)),
                Some(Place::Last) => Vec::from_iter(numbers.last()),
                None => numbers.collect(),
            };
            let is_wrong = |word: &Word| self.wrong.as_ref().is_none_or(|it| word.text == *it);
            numbers.into_iter().filter(is_wrong).collect_vec()
        };
        // Unless the wrong number is given, it is the dice that are meant, if there were any.
        let may_be_typed = self.place.is_none() && (self.wrong.is_some() || entry.dice.is_empty());
        let texts = [Some(&*dice), may_be_typed.then_some(head(entry))].into_iter().flatten();
        let texts = texts.map(|text| (text, found(text))).filter(|(_, found)| !found.is_empty());
        let (text, found) = texts.exactly_one().ok().filter(|it| it.1.len() == self.right.len())?;
        let mut line = text.to_owned();
        for (word, right) in found.iter().zip(&self.right).rev() {
            line.replace_range(word.start..word.end, right);
        }
        Some(line)
    }
}
