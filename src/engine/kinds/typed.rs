//! Reading `side british men 48` as the fields of a kind of thing.

use super::Assignment;
use crate::base::calendar::Date;
use crate::base::error::{Result, error};
use crate::base::matching::{self, Match};
use crate::base::number::is_number;
use crate::base::text::{Text, fold, is_noun, join, keyword, list, shorten, yes_or_no};
use crate::base::words::{Word, words};
use crate::dice::notation::looks_like_dice;
use crate::engine::Game;
use crate::model::{Field, Input, Kind, Thing};

/// In words: `the 2nd of August 216 BC`.
const LONGEST_DATE: usize = 6;
const LONGEST_NAME: usize = 5;

/// The field that a word names exactly, by its own name or by a set's other word for it.
pub fn field_called(kind: &Kind, word: &str, game: &Game) -> Option<Field> {
    Reader::new(kind, game).called(word).cloned()
}

/// The same, or by its beginning, among all the fields of one thing.
pub fn find_field(thing: &Thing, word: &str, game: &Game) -> Result<Field> {
    check_usable(&thing.kind, game)?;
    Reader::of(thing, game).find(word).cloned()
}

/// A kind, or a type of one: `add frigate Kent` is `add ship Kent type frigate`.
pub fn find_kind(word: &str, game: &Game) -> Result<(Kind, Option<Assignment>)> {
    let word = keyword(word);
    let mut kinds = Vec::from_iter(game.rules.kinds());
    kinds.sort_by_key(|kind| !game.active().plays_with(kind));
    let named = |kind: &Kind| is_noun(&word, kind.word()).then(|| (kind.clone(), None));
    let typed = |kind: &Kind| {
        let field = field_called(kind, "type", game)?;
        let is_offered = field.choices().iter().any(|choice| *choice == word);
        is_offered.then(|| (kind.clone(), Some((field, word.clone()))))
    };
    // A rulebook's type of battery is meant before the siege games' kind.
    let of_book =
        || kinds.iter().copied().filter(|it| game.active().is_book && game.active().plays_with(it));
    let found = (of_book().find_map(named).or_else(|| of_book().find_map(typed)))
        .or_else(|| kinds.iter().copied().find_map(named))
        .or_else(|| game.rules.kinds().find_map(typed));
    found.map(Ok).unwrap_or_else(|| {
        let hint = || format!("it can be {}", list(game.kinds_in_play(), "or"));
        let found = match matching::find(&word, kinds.iter().map(|&kind| (kind.word(), kind))) {
            Match::Near(near) if game.kinds_in_play().iter().all(|it| it.word() != near) => {
                Match::Nothing
            }
            found => found,
        };
        let kind = found.or_error("kind", &word).map_err(|fault| fault.or_hint(hint()))?;
        Ok((kind.clone(), None))
    })
}

pub fn parse_fields(kind: &Kind, text: &str, game: &Game) -> Result<Vec<Assignment>> {
    parse(Reader::new(kind, game), text)
}

/// The same for a thing that is there. With `may_make`, a word that is no field makes one.
pub fn parse_fields_of(
    thing: &Thing,
    text: &str,
    may_make: bool,
    game: &Game,
) -> Result<Vec<Assignment>> {
    parse(Reader { may_make, ..Reader::of(thing, game) }, text)
}

pub fn check_usable(kind: &Kind, game: &Game) -> Result<()> {
    game.rules.field_sets(kind).iter().try_for_each(|fields| fields.check_usable())
}

fn parse(mut reader: Reader, text: &str) -> Result<Vec<Assignment>> {
    check_usable(reader.kind, reader.game)?;
    let all: Vec<Word> = words(text).collect::<Result<_>>()?;
    let mut rest = &all[..];
    let mut assignments: Vec<Assignment> = Vec::new();
    while !rest.is_empty() {
        reader.expect(rest)?;
        let (field, value, used) = reader.next(rest)?;
        if assignments.iter().any(|(other, _)| other == field) {
            return Err(error!("{} is given twice", field.word()).hint("give it once"));
        }
        assignments.push((field.clone(), value));
        rest = &rest[used..];
    }
    Ok(assignments)
}

/// Each row and its number, either way round, that words begin with; and the words taken so far.
fn pairs<'a>(
    rows: &'a [Text],
    words: &'a [Word],
) -> impl Iterator<Item = (usize, &'a Word, usize)> {
    let row_at = move |at: usize| {
        (1..=words.len().saturating_sub(at).min(LONGEST_NAME)).rev().find_map(|length| {
            let text = keyword(&join(words[at..at + length].iter().map(|word| &word.text), " "));
            Some((rows.iter().position(|row| is_noun(&text, row))?, at + length))
        })
    };
    let number_at = move |at: usize| {
        words.get(at).filter(|word| is_number(word.text.trim_start_matches(['-', '−'])))
    };
    let pair = move |at: usize| match number_at(at) {
        Some(number) => row_at(at + 1).map(|(row, end)| (row, number, end)),
        None => row_at(at).and_then(|(row, end)| Some((row, number_at(end)?, end + 1))),
    };
    std::iter::successors(pair(0), move |&(.., end)| pair(end))
}

/// The rows that a text gives numbers to.
pub fn row_numbers(rows: &[Text], text: &str) -> Result<Vec<(usize, String)>> {
    let all: Vec<Word> = words(text).collect::<Result<_>>()?;
    if pairs(rows, &all).last().is_none_or(|(.., end)| end < all.len()) {
        return Err(error!("{text} is not a number for each row").hint(format!(
            "say it like `2 {}`; the rows are {}",
            rows[0],
            list(rows, "and")
        )));
    }
    Ok(pairs(rows, &all).map(|(row, number, _)| (row, number.text.clone())).collect())
}

/// Refuses a value that is not of the sort that its field takes, without writing any.
pub fn check_values(given: &[Assignment], game: &Game) -> Result<()> {
    for (field, value) in given.iter().filter(|(_, value)| fold(value) != "none") {
        let word = field.word();
        match &field.input {
            // A rulebook's number may also be dice, or `3+`.
            Input::Number { .. }
                if value.contains(char::is_alphabetic) && !looks_like_dice(value) =>
            {
                return Err(error!("{} is not a number", shorten(value, 40))
                    .hint(format!("write it in figures: `{word} 12`")));
            }
            Input::Choice(words) => drop(matching::choose(&word, value, words)?),
            Input::Link if field.kinds != [Kind::SIDE] => drop(game.look_up(value, &field.kinds)?),
            // A side may be a new one, but not under a name that is taken.
            Input::Link if game.called(value).is_some() => drop(game.look_up(value, &field.kinds)?),
            _ => {}
        }
    }
    Ok(())
}

struct Reader<'a> {
    kind: &'a Kind,
    fields: Vec<Field>,
    may_make: bool,
    game: &'a Game<'a>,
}

impl<'a> Reader<'a> {
    fn new(kind: &'a Kind, game: &'a Game<'a>) -> Self {
        Self { kind, fields: game.fields(kind), may_make: false, game }
    }

    /// Its own fields come first, since a roster's Morale may be other than ours.
    fn of(thing: &'a Thing, game: &'a Game<'a>) -> Self {
        let mut reader = Self::new(&thing.kind, game);
        reader.fields.splice(..0, game.own_fields(thing));
        reader
    }

    /// Where `words` begin with no field, looks to those of others of the kind, or makes one.
    fn expect(&mut self, words: &[Word]) -> Result<()> {
        if self.field_at(words).is_some() || self.taking(&words[0]).is_some() {
            return Ok(());
        }
        for field in self.game.own_fields_of_kind(self.kind) {
            if self.fields.iter().all(|other| other.key != field.key) {
                self.fields.push(field);
            }
        }
        let first = &words[0].text;
        if self.may_make
            && !is_number(first)
            && self.field_at(words).is_none()
            && self.find(first).is_err()
        {
            self.fields.push(Field::own(first)?);
        }
        Ok(())
    }

    fn called(&self, word: &str) -> Option<&Field> {
        let word = keyword(word);
        let exactly =
            |word: &str| self.fields.iter().find(|field| is_noun(word, &keyword(&field.key)));
        let synonyms = self.game.sets().flat_map(|set| &set.synonyms);
        let mut meanings = synonyms.filter(|(other, _)| is_noun(&word, other));
        exactly(&word).or_else(|| meanings.find_map(|(_, field)| exactly(field)))
    }

    fn find(&self, word: &str) -> Result<&Field> {
        let mut in_play = self.game.fields_in_play(self.kind);
        in_play.extend(self.fields.iter().filter(|field| field.is_own()).cloned());
        let begun =
            || match matching::find(&keyword(word), self.fields.iter().map(|it| (it.word(), it))) {
                Match::Near(near) if in_play.iter().all(|it| it.word() != near) => Match::Nothing,
                found => found,
            };
        let found = self.called(word).map_or_else(begun, Match::One);
        found.or_error(&format!("{} field", self.kind), word).map_err(|fault| {
            let fields = list(in_play.iter().map(Field::word), "and");
            let hint = fault.hint.clone().unwrap_or_else(|| format!("it has {fields};"));
            fault.hint(format!("{hint} `force set` makes a new field"))
        })
    }

    /// The field that `words` begin with, which may take two of them: `light regiments`.
    fn field_at(&self, words: &[Word]) -> Option<(&Field, usize)> {
        (1..=words.len().min(2)).rev().find_map(|length| {
            Some((self.called(&join(words[..length].iter().map(Word::keyword), "-"))?, length))
        })
    }

    /// The field and the value that `words` begin with, and how many of them they take.
    fn next(&self, words: &[Word]) -> Result<(&Field, String, usize)> {
        let first = &words[0];
        if let Some(bare) = self.rows_at(words).or_else(|| self.type_at(words)) {
            return Ok(bare);
        }
        if is_number(&first.keyword()) {
            let counted =
                self.field_at(&words[1..]).filter(|(it, _)| it.is_number() || it.is_own());
            let (field, length) = counted.ok_or_else(|| {
                let fields = self.game.fields_in_play(self.kind);
                let numbers = fields.iter().filter(|field| field.is_number()).map(Field::word);
                error!("{} what?", first.text).hint(match list(numbers, "or") {
                    none if none.is_empty() => {
                        "it has no field that is a number; `force set` makes one".into()
                    }
                    numbers => format!("a number goes with its field: {numbers}"),
                })
            })?;
            return Ok((field, first.text.clone(), 1 + length));
        }
        let (field, length) = match self.field_at(words) {
            Some(field) => field,
            None if let Some(field) = self.taking(first) => {
                return Ok((field, first.text.clone(), 1));
            }
            None => (self.find(&first.text)?, 1),
        };
        let after = &words[length..];
        let value = |count: usize| join(after.iter().take(count).map(|word| &word.text), " ");
        let count = match &field.input {
            Input::Flag
                if yes_or_no(&value(1)).is_none()
                    || self.is_counting(after)
                    || self.is_measuring(after) =>
            {
                return Ok((field, "yes".into(), length));
            }
            _ if after.is_empty() => {
                return Err(
                    error!("{} needs a value", field.word()).hint(format!("it is {}", field.help))
                );
            }
            Input::Date => {
                let is_free = |word: &&Word| self.called(&word.keyword()).is_none();
                let most = after.iter().take(LONGEST_DATE).take_while(is_free).count().max(1);
                // The longest reading, so that no era is left behind.
                (1..=most).rev().find(|&count| value(count).parse::<Date>().is_ok()).unwrap_or(most)
            }
            Input::Choice(words) if words.contains(&keyword(&value(2)).into()) => {
                after.len().min(2)
            }
            Input::Rows(rows) => pairs(rows, after).last().map_or(1, |(.., end)| end),
            Input::Link => (2..=after.len().min(LONGEST_NAME))
                .rev()
                .find(|&count| self.game.answering_to(&value(count)).is_some())
                .unwrap_or(1),
            Input::Own if !after[0].quoted && !after[0].text.contains(char::is_numeric) => {
                1 + (1..after.len()).take_while(|&at| self.field_at(&after[at..]).is_none()).count()
            }
            _ => 1,
        };
        Ok((field, value(count), length + count))
    }

    /// `2 foot 1 tanks`, where just one field has such rows.
    fn rows_at(&self, words: &[Word]) -> Option<(&Field, String, usize)> {
        let mut fits = self.fields.iter().filter_map(|field| {
            let Input::Rows(rows) = &field.input else { return None };
            let free =
                pairs(rows, words).take_while(|(row, ..)| self.called(&rows[*row]).is_none());
            let (.., end) = free.last()?;
            Some((field, join(words[..end].iter().map(|word| &word.text), " "), end))
        });
        fits.next().filter(|_| fits.next().is_none())
    }

    /// A type by its bare name, which may be several words, or a column's heading as well.
    fn type_at(&self, words: &[Word]) -> Option<(&Field, String, usize)> {
        let field = self.game.rules.field_sets(self.kind).iter().find_map(|it| it.type_field())?;
        let has_value = self.field_at(words).is_some_and(|(field, length)| {
            words.get(length).is_some_and(|next| match &field.input {
                Input::Choice(choices) => choices.contains(&keyword(&next.text).into()),
                _ => is_number(&next.text),
            })
        });
        (1..=words.len().min(LONGEST_NAME)).rev().filter(|_| !has_value).find_map(|length| {
            let text = keyword(&join(words[..length].iter().map(|word| &word.text), " "));
            let is_type = !is_number(&text) && field.choices().iter().any(|it| is_noun(&text, it));
            is_type.then_some((field, text, length))
        })
    }

    /// Whether a 1 after a flag is really the start of `1 cavalry`.
    fn is_counting(&self, words: &[Word]) -> bool {
        let has_value = words.get(2).is_some_and(|word| is_number(&word.text));
        is_number(&words[0].text)
            && !has_value
            && self.field_at(&words[1..]).is_some_and(|(field, _)| field.is_number())
    }

    /// Whether an x or a y after a flag is really the start of `x 12`.
    fn is_measuring(&self, words: &[Word]) -> bool {
        self.field_at(words).is_some_and(|(field, _)| field.is_number())
            && words.get(1).is_some_and(|word| is_number(&word.text))
            && !self.is_counting(&words[1..])
    }

    /// The one field that a word could be a value of: `dismounted`, or a side's name.
    fn taking(&self, word: &Word) -> Option<&Field> {
        let linked = self.game.answering_to(&word.text);
        let mut fits = self.fields.iter().filter(|field| match &field.input {
            Input::Choice(words) => words.contains(&word.keyword().into()),
            Input::Link => linked.is_some_and(|linked| field.kinds.contains(&linked.kind)),
            _ => false,
        });
        fits.next().filter(|_| fits.next().is_none())
    }
}
