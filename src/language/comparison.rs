//! `odds A or B`.

use super::failure::Attempt;
use super::parser::{Parsed, Parser};
use crate::engine::command::Mode;

impl Parser<'_> {
    /// Nothing, unless the line asks for odds and is a whole command up to its last `or`.
    pub fn comparison(&self) -> Option<Attempt<Parsed>> {
        let is_for_odds = matches!(self.prefixes.mode, Mode::Odds | Mode::Until);
        let at = self.words.iter().rposition(|token| token.key == "or").filter(|_| is_for_odds)?;
        let read = |words| {
            let parser = Parser { words, has_met_a_secret: false.into(), ..*self };
            let parsed = parser.line();
            self.has_met_a_secret.update(|has| has || parser.has_met_a_secret.get());
            parsed
        };
        let mut first = read(self.words.until(at)).ok()?;
        Some(read(self.words.from(at + 1)).map(|second| {
            first.is_inferred |= second.is_inferred;
            first.invocation.inner = Some(second.invocation.into());
            first
        }))
    }
}
