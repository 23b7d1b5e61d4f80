//! Reading what follows `ask`.

use super::formulas::JOINING;
use super::parser::{Parsed, Parser};
use super::tokens::Sort;
use super::{Formula, Node, Options, Question};

impl Parser<'_> {
    /// Whether a text comes next, perhaps after a side. If not, `ask` is a name of the book's own.
    pub fn has_a_question(&self) -> bool {
        let is_a_side = |word: &str| !JOINING.contains(&word) && word != "for";
        let mut ahead = 0;
        while let Some(Sort::Name(word)) = self.peek(ahead)
            && is_a_side(word)
        {
            ahead += 1;
            if self.word(ahead) != Some(".") {
                break;
            }
            ahead += 1;
        }
        self.peek(ahead) == Some(&Sort::Quoted)
    }

    pub fn question(&mut self) -> Parsed<Question> {
        let side = (self.peek(0) != Some(&Sort::Quoted)).then(|| self.value()).transpose()?;
        let text = self.pieces("ask \"Reroll?\"")?;
        let options = if self.eat("from") { self.options()? } else { Options::YesOrNo };
        Ok(Question { side, text, options })
    }

    fn options(&mut self) -> Parsed<Options> {
        let start = (self.at, self.operators);
        let mut first = self.among()?;
        if first.len() > 1 {
            return Ok(Options::Listed(first));
        }
        if let Some(least) = first.pop().filter(|_| self.eat("to")) {
            return Ok(Options::Range([least, self.sum()?]));
        }
        (self.at, self.operators) = start;
        let mut list = self.formula()?;
        Ok(Options::List { or_none: take_off_or_none(&mut list), list })
    }
}

/// In `every unit where ready or none`, the last two words are no part of the test.
fn take_off_or_none(list: &mut Formula) -> bool {
    match &mut list.node {
        Node::Or(parts) if parts[1].as_name().is_some_and(|name| name.key == "none") => {
            *list = parts[0].clone();
            true
        }
        Node::Where(parts) | Node::By(parts) => take_off_or_none(&mut parts[1]),
        _ => false,
    }
}
