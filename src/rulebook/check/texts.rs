//! Quoted words with values in them: `"{unit.arm} melee"`.

use itertools::Itertools;

use super::formulas::word_at;
use super::{Checker, Typed};
use crate::rulebook::limits;
use crate::rulebook::mistake::{Mistake, Place};
use crate::rulebook::program::{Op, Piece, Type, Word, Words};
use crate::rulebook::syntax;

impl Checker<'_> {
    /// A word may have braces of its own, so those that name no value are left as they are.
    pub(super) fn text_with_values(
        &mut self,
        pieces: &[syntax::Piece],
        written: &Word,
        expected: Option<&Words>,
        place: Place,
    ) -> Typed {
        if expected.is_some_and(|words| words.get(written).is_some()) {
            return word_at(written, expected, place);
        }
        let known = self.scope.mistakes.len();
        let checked = self.label(pieces, false);
        let fault = self.scope.mistakes.drain(known..).next();
        match checked {
            Ok(pieces) if fault.is_none() => {
                let parts = Piece::formulas(&pieces).cloned().collect_vec();
                let holds = Type::Word(every_reading(&pieces).unwrap_or_else(Words::any));
                Typed::new(Op::Text(pieces.into()), parts, place, holds)
            }
            _ => {
                fault.into_iter().for_each(|fault| self.warn_of_braces(&fault, place));
                word_at(written, expected, place)
            }
        }
    }

    fn warn_of_braces(&mut self, fault: &Mistake, place: Place) {
        if self.program.warnings.iter().all(|warning| warning.place != place) {
            let warning = Mistake::new(place, "these braces stay as they are", &fault.what);
            self.program.warnings.push(warning);
        }
    }
}

/// All that a text can come to, if its values are words from short lists.
fn every_reading(pieces: &[Piece]) -> Option<Words> {
    let ways = pieces.iter().map(|piece| match piece {
        Piece::Words(words) => Some(vec![words.to_string()]),
        Piece::Value(_, Type::Word(words)) if !words.is_open && !words.is_list => {
            Some(words.iter().map(Word::to_string).collect())
        }
        Piece::Value(..) => None,
    });
    let ways: Vec<Vec<String>> = ways.collect::<Option<_>>()?;
    let count = ways.iter().try_fold(1usize, |count, way| count.checked_mul(way.len()))?;
    let readings = ways.into_iter().multi_cartesian_product();
    (count <= limits::WORDS).then(|| readings.map(|it| Word::new(&it.concat())).collect())
}
