//! Reading what is typed for a field that holds several numbers, or several words.

use crate::base::error::{Result, error};
use crate::base::matching::nearest;
use crate::base::number::is_number;
use crate::base::text::{Text, is_noun, keyword, list};
use crate::rulebook::program::{self, Origin, Type, Value, Word, Words, keywords};

/// A column that lists words, or has phrases, can be given any others.
pub fn is_free_text(field: &program::Field) -> bool {
    let is_single = |word: &Word| !word.text().contains([',', ' ']);
    let is_a_column = matches!(field.origin, Origin::Column { .. });
    matches!(&field.holds, Type::Word(words) if words.is_list || is_a_column && !words.iter().all(is_single))
}

/// The rows that a cell gives numbers to, either way round: `2 foot, 1 tanks` or `foot 2 tanks 1`.
pub fn row_numbers(rows: &[Text], cell: &str) -> Result<Vec<(usize, String)>> {
    let unread = || {
        error!("{cell} is not a number for each row").hint(format!(
            "say it like `2 {}`; the rows are {}",
            rows[0],
            list(rows, "and")
        ))
    };
    let words = Vec::from_iter(cell.split_whitespace().map(|word| word.trim_end_matches(',')));
    let runs = Vec::from_iter(words.chunk_by(|one, next| !is_number(one) && !is_number(next)));
    let pair = |pair: &[&[&str]]| {
        let ([&[number], row] | [row, &[number]]) = *pair else { return None };
        let (number, row) = if is_number(number) {
            (number, row.join(" "))
        } else {
            (row.first()?.to_owned(), number.into())
        };
        let row = rows.iter().position(|own| is_noun(&keyword(&row), &keyword(own)))?;
        is_number(number).then(|| (row, number.to_owned()))
    };
    let pairs: Option<Vec<_>> = runs.chunks(2).map(pair).collect();
    pairs.filter(|pairs| !pairs.is_empty()).ok_or_else(unread)
}

/// Any words will do, but not one that is a slip for a word of the column.
pub fn free_text(text: &str, words: &Words, what: &str) -> Result<Value> {
    let (typed, known) = (Word::new(text), words.with_parts());
    if let Some(word) = words.get(&typed) {
        return Ok(word.clone().into());
    }
    let known = known.and(&words.keywords().map(|keyword| keyword.word).collect());
    let strangers = keywords::in_list(&typed).filter(|it| !known.can_be(&it.entry));
    for part in strangers.map(|keyword| keyword.word).filter(|word| !known.can_be(word)) {
        if let Some(near) = nearest(part.text(), known.iter().map(Word::text)) {
            return Err(error!("{what} cannot be {part}").hint(format!("did you mean {near}?")));
        }
    }
    Ok(typed.into())
}
