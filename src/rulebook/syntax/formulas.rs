//! Reading a formula. No word is reserved: one is a keyword only where a name could not stand.

use super::parser::{Parsed, Parser};
use super::tokens::Sort;
use super::{Formula, Listed, Name, Node};
use crate::rulebook::limits;
use crate::rulebook::mistake::{Mistake, Place};
use crate::rulebook::program::{Arithmetic, Relation, Word};

/// Words that can follow a whole value.
pub const JOINING: [&str; 10] =
    ["and", "or", "in", "if", "where", "by", "times", "to", "from", "not"];
const RELATIONS: [(&str, Relation); 6] = [
    ("=", Relation::Equal),
    ("<>", Relation::Unequal),
    ("<", Relation::Less),
    ("<=", Relation::AtMost),
    (">", Relation::More),
    (">=", Relation::AtLeast),
];

type Join = fn(Box<[Formula; 2]>) -> Node;

impl Parser<'_> {
    pub fn formula(&mut self) -> Parsed<Formula> {
        let start = self.here();
        if self.eat_all(&["one", "of"]) {
            let list = self.nested(Self::formula)?;
            let weight = self.eat_all(&["weighted", "by"]).then(|| self.either()).transpose()?;
            return self.made(start, Node::OneOf(list.into(), weight.map(Box::new)));
        }
        if self.eat_all(&["first", "of"]) {
            let list = self.nested(Self::formula)?;
            return self.made(start, Node::FirstOf(list.into()));
        }
        if self.eat_all(&["best", "of"]) {
            let Node::By(parts) = self.nested(Self::formula)?.node else {
                return Err(self.wanted("`by`", "write it like `best of every side by d6`"));
            };
            return self.made(start, Node::BestOf(parts));
        }
        let list = self.either()?;
        self.narrowed(list)
    }

    pub fn list_or_range(&mut self) -> Parsed<Formula> {
        let first = self.formula()?;
        if !self.eat("to") {
            return Ok(first);
        }
        let (start, last) = (first.place, self.sum()?);
        let range = self.made(start, Node::Range([first, last].into()))?;
        self.narrowed(range)
    }

    /// Any `where` and `by` after a list.
    pub fn narrowed(&mut self, mut list: Formula) -> Parsed<Formula> {
        loop {
            let start = list.place;
            if self.word(2).is_some_and(|word| ["where", "by"].contains(&word)) && self.eat("as") {
                let name =
                    self.name("each in the list", "write it like `every side as army where …`")?;
                list = self.made(start, Node::As(list.into(), name))?;
            } else if self.eat("where") {
                let test = self.either()?;
                list = self.made(start, Node::Where([list, test].into()))?;
            } else if self.eat("by") {
                let mut keys = vec![self.either()?];
                while self.eat("then") {
                    self.eat("by");
                    keys.push(self.either()?);
                }
                // Sorting leaves ties as they were, so the key that matters most comes last.
                for key in keys.into_iter().rev() {
                    list = self.made(start, Node::By([list, key].into()))?;
                }
            } else {
                return Ok(list);
            }
        }
    }

    pub fn made(&mut self, start: Place, node: Node) -> Parsed<Formula> {
        self.operators += 1;
        if self.operators > limits::OPERATORS {
            let way_out = "work it out in several steps, giving each a name";
            return Err(Mistake::new(self.since(start), "this formula is too long", way_out));
        }
        Ok(Formula { node, place: self.since(start) })
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.brackets += 1;
        if self.brackets > limits::NESTING {
            let what = format!("brackets may go {} deep at most", limits::NESTING);
            return Err(Mistake::new(self.here(), what, "work it out in several steps"));
        }
        let inner = read(self);
        self.brackets -= 1;
        inner
    }

    fn chain(
        &mut self,
        mut left: Formula,
        joins: &[(&str, Join)],
        part: fn(&mut Self) -> Parsed<Formula>,
    ) -> Parsed<Formula> {
        while let Some((_, join)) = joins.iter().find(|(word, _)| self.eat(word)) {
            let (start, right) = (left.place, part(self)?);
            left = self.made(start, join([left, right].into()))?;
        }
        Ok(left)
    }

    fn either(&mut self) -> Parsed<Formula> {
        let first = self.both()?;
        self.chain(first, &[("or", Node::Or)], Self::both)
    }

    fn both(&mut self) -> Parsed<Formula> {
        let first = self.test()?;
        self.chain(first, &[("and", Node::And)], Self::test)
    }

    fn test(&mut self) -> Parsed<Formula> {
        let start = self.here();
        if self.eat("not") {
            let test = self.nested(Self::test)?;
            return self.made(start, Node::Not(test.into()));
        }
        let left = self.sum()?;
        let is_denied = self.eat_all(&["not", "in"]);
        if is_denied || self.eat("in") {
            let among = self.among()?;
            let test = self.made(start, Node::In(left.into(), among))?;
            return if is_denied { self.made(start, Node::Not(test.into())) } else { Ok(test) };
        }
        let Some(relation) = self.relation() else { return Ok(left) };
        let right = self.sum()?;
        if self.relation().is_some() {
            let way_out = "join two tests with `and`: 3 <= range and range <= 6";
            return Err(Mistake::new(self.since(start), "this makes two tests at once", way_out));
        }
        self.made(start, Node::Compare(relation, [left, right].into()))
    }

    fn relation(&mut self) -> Option<Relation> {
        RELATIONS.iter().find(|(sign, _)| self.eat(sign)).map(|(_, relation)| *relation)
    }

    fn among(&mut self) -> Parsed<Vec<Formula>> {
        let start = (self.at, self.operators);
        if self.word(0) == Some("(") {
            let listed = self.listed(")")?;
            if self.word(0) != Some(".") {
                return Ok(listed);
            }
        }
        (self.at, self.operators) = start;
        Ok(vec![self.sum()?])
    }

    /// Formulas with commas between, from an opening bracket to its closing one.
    pub fn listed(&mut self, close: &str) -> Parsed<Vec<Formula>> {
        self.with_commas(close, Self::list_or_range)
    }

    fn with_commas<T>(&mut self, close: &str, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let open = self.here();
        self.at += 1;
        let mut items = Vec::new();
        while !self.eat(close) {
            if self.is_done() {
                let way_out = format!("put {close} where it ends");
                return Err(Mistake::new(open, "this bracket is never closed", way_out));
            }
            if !items.is_empty() && !self.eat(",") {
                let way_out =
                    "join the words of a name with hyphens; put a sign between two values";
                return Err(self.wanted(&format!("a comma or `{close}`"), way_out));
            }
            items.push(self.nested(item)?);
        }
        Ok(items)
    }

    pub fn sum(&mut self) -> Parsed<Formula> {
        let add: Join = |parts| Node::Arithmetic(Arithmetic::Add, parts);
        let subtract: Join = |parts| Node::Arithmetic(Arithmetic::Subtract, parts);
        let first = self.product()?;
        self.chain(first, &[("+", add), ("-", subtract)], Self::product)
    }

    fn product(&mut self) -> Parsed<Formula> {
        let multiply: Join = |parts| Node::Arithmetic(Arithmetic::Multiply, parts);
        let divide: Join = |parts| Node::Arithmetic(Arithmetic::Divide, parts);
        let first = self.signed()?;
        self.chain(first, &[("*", multiply), ("/", divide)], Self::signed)
    }

    fn signed(&mut self) -> Parsed<Formula> {
        let start = self.here();
        if self.eat("-") {
            let size = self.nested(Self::signed)?;
            return self.made(start, Node::Negative(size.into()));
        }
        self.eat("+");
        let value = self.value()?;
        match self.peek(0) {
            Some(Sort::Dice(die)) if die.starts_with('d') => self.thrown(value, die),
            Some(Sort::Name(die)) if self.dice.contains(die) => self.thrown(value, die),
            _ => Ok(value),
        }
    }

    fn thrown(&mut self, count: Formula, die: &str) -> Parsed<Formula> {
        let die = Name { key: die.into(), place: self.here() };
        self.at += 1;
        self.made(count.place, Node::Dice { count: Some(count.into()), die })
    }

    /// A value, with any fields and rows that are read from it.
    pub fn value(&mut self) -> Parsed<Formula> {
        let mut value = self.atom()?;
        loop {
            let start = value.place;
            let node = match self.word(0) {
                Some(".") if self.peek(1).is_some() => {
                    self.at += 1;
                    Node::Field(value.into(), self.name("a field", "write it like target.hits")?)
                }
                Some("[") => Node::Index(value.into(), self.listed("]")?),
                _ => return Ok(value),
            };
            value = self.made(start, node)?;
        }
    }

    fn atom(&mut self) -> Parsed<Formula> {
        let start = self.here();
        let node = match self.peek(0) {
            Some(Sort::Name(_)) => return self.named(),
            Some(Sort::Sign("(")) => return self.bracket(),
            Some(Sort::Number(number)) => Node::Number(*number),
            Some(Sort::Quoted) => return Ok(self.quoted()),
            Some(Sort::Dice(die)) => {
                Node::Dice { count: None, die: Name { key: die.clone(), place: start } }
            }
            _ => {
                let before = self.at.checked_sub(2).map(|at| &self.tokens[at..self.at]);
                let is_score = matches!(before, Some([number, plus])
                    if plus.sort == Sort::Sign("+") && number.place.end == plus.place.start);
                let way_out = match is_score {
                    true => "4+ is for charts; in a formula write `d6 >= 4`",
                    false => "put a number, dice or a name here",
                };
                return Err(self.wanted("a value", way_out));
            }
        };
        self.at += 1;
        Ok(Formula { node, place: start })
    }

    /// Of the next token, which is quoted.
    pub fn between_quotes(&self) -> Place {
        let place = self.here();
        let width = |quote: Option<char>| quote.map_or(0, char::len_utf8);
        let mut letters = place.of(self.text).chars();
        (place.start + width(letters.next())..place.end - width(letters.last())).into()
    }

    fn bracket(&mut self) -> Parsed<Formula> {
        let start = self.here();
        let mut items = self.with_commas(")", |parser| {
            let item = parser.list_or_range()?;
            Ok(Listed { item, test: parser.eat("if").then(|| parser.formula()).transpose()? })
        })?;
        let place = self.since(start);
        match &items[..] {
            [] => Err(Mistake::new(place, "these brackets are empty", "put a value in them")),
            [Listed { test: None, .. }] => Ok(Formula { place, ..items.remove(0).item }),
            _ => self.made(start, Node::List(items)),
        }
    }

    /// Braces that hold no formula are only letters.
    fn quoted(&mut self) -> Formula {
        let (place, at) = (self.here(), self.at);
        let word = Word::new(self.between_quotes().of(self.text));
        let pieces = self.pieces("").ok().filter(|pieces| pieces.len() > 1);
        self.at = at + 1;
        match pieces {
            Some(pieces) => Formula { node: Node::Text(pieces, word), place },
            None => Formula { node: Node::Quoted(word), place },
        }
    }

    fn named(&mut self) -> Parsed<Formula> {
        if matches!(self.word(0), Some("one" | "first" | "best")) && self.word(1) == Some("of") {
            return self.formula();
        }
        let name = self.name("a value", "")?;
        let start = name.place;
        let leads = matches!(self.peek(0), Some(Sort::Name(next)) if !JOINING.contains(&&**next));
        let node = match name.key.as_str() {
            "ask" if self.has_a_question() => Node::Ask(self.nested(Self::question)?.into()),
            _ if self.word(0) == Some("(") => {
                self.functions.push(name.clone());
                Node::Function(name, self.listed(")")?)
            }
            "every" if leads => Node::Every { kind: self.name("a kind", "")?, with_out: false },
            "all" if self.peek(1).is_some() && self.eat("of") => {
                Node::AllOf(self.nested(Self::value)?.into())
            }
            "all" if leads => Node::Every { kind: self.name("a kind", "")?, with_out: true },
            "draw" if leads => Node::Draw(self.name("a deck", "")?),
            _ => return Ok(Formula { node: Node::Name(name.key), place: start }),
        };
        self.made(start, node)
    }
}
