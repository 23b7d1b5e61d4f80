//! Reading what follows `ask`.

use super::formulas::JOINING;
use super::parser::{Parsed, Parser};
use super::tokens::Sort;
use super::{Formula, Node, Question};

impl Parser<'_> {
    /// Whether a text comes next, perhaps after a side. If not, `ask` is a name of the book's own.
    pub fn has_a_question(&self) -> bool {
        let is_a_side = |word: &str| !JOINING.contains(&word) && word != "for";
        let mut ahead = self.length_of_a_bracket();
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

    /// How many tokens it has, if one comes next.
    fn length_of_a_bracket(&self) -> usize {
        let mut depth = 0usize;
        let mut ahead = 0;
        while self.peek(ahead).is_some() && (depth > 0 || ahead == 0) {
            match self.word(ahead) {
                Some("(") => depth += 1,
                _ if depth == 0 => break,
                Some(")") => depth -= 1,
                _ => {}
            }
            ahead += 1;
        }
        ahead + usize::from(ahead > 0 && self.word(ahead) == Some("."))
    }

    pub fn question(&mut self) -> Parsed<Question> {
        let side = (self.peek(0) != Some(&Sort::Quoted)).then(|| self.value()).transpose()?;
        let text = self.pieces("ask \"Reroll?\"")?;
        let has_options = self.eat("from");
        let is_for_several = has_options && self.eat_all(&["some", "of"]);
        let mut options = has_options.then(|| self.list_or_range()).transpose()?;
        Ok(Question {
            side,
            text,
            or_none: options.as_mut().is_some_and(take_off_or_none),
            is_for_several,
            options,
        })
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
