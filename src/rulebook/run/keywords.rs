//! Reading and changing a list of keywords.

use super::{Host, Machine};
use crate::base::error::Result;
use crate::rulebook::limits;
use crate::rulebook::program::keywords;
use crate::rulebook::program::{Arithmetic, Expr, Number, Op, Value, Word};
use crate::rulebook::read::Content;

impl<H: Host> Machine<'_, H> {
    /// The list that a formula begins with, and the keyword after that.
    fn list_and_keyword(&mut self, parts: &[Expr]) -> Result<(Word, Word)> {
        let (list, keyword) = (self.value(&parts[0])?.word(), self.value(&parts[1])?.word());
        self.spend(list.key().len() / 4)?;
        Ok((list, keyword))
    }

    /// A keyword with no value comes to 1, and one that is not there to 0 or to no score.
    pub(super) fn keyword_value(&mut self, formula: &Expr, is_score: bool) -> Result<Value> {
        let (list, word) = self.list_and_keyword(&formula.parts)?;
        Ok(match keywords::find(&list, &word).map(|keyword| keyword.value) {
            None if is_score => Value::None,
            None => Number::ZERO.into(),
            Some(None) => Number::ONE.into(),
            Some(Some(Content::Dice(roll))) if formula.throws => {
                self.host.roll(self.label.as_deref().unwrap_or(word.text()), &roll)?.into()
            }
            Some(Some(value)) => value.number().map(Value::from).ok_or_else(|| {
                let what = format!("the {word} in {list} is dice, and the book expects a number");
                self.fault(
                    formula.place,
                    what,
                    "`set` it to a number, or put such dice in the chart",
                )
            })?,
        })
    }

    pub(super) fn keywords(&mut self, list: &Expr) -> Result<Value> {
        let list = self.value(list)?.word();
        self.spend(list.key().len())?;
        Ok(keywords::in_list(&list).map(|keyword| keyword.word.into()).collect())
    }

    /// The list with some keywords, or without them; or with a new value for one.
    pub(super) fn changed_keywords(&mut self, formula: &Expr) -> Result<Value> {
        let (list, word) = self.list_and_keyword(&formula.parts)?;
        let list = match formula.parts.get(2) {
            Some(value) => keywords::with_value(&list, &word, self.whole(value)?.into()),
            None => {
                self.spend(word.key().len() * list.key().len() / 16)?;
                let by = if let Op::Without = formula.op {
                    Arithmetic::Subtract
                } else {
                    Arithmetic::Add
                };
                keywords::in_list(&word)
                    .fold(list, |list, keyword| keywords::changed(&list, by, keyword))
            }
        };
        if list.text().len() > limits::LETTERS {
            let what = format!("that list would have more than {} letters", limits::LETTERS);
            return Err(self.fault(formula.place, what, "use fewer keywords"));
        }
        Ok(list.into())
    }
}
