//! Reading notation, with errors that point at the place.

use std::str::FromStr;

use super::{Condition, Die, Expr, Extreme, Keep, Op, Pool, Relation, Reroll, Roll, Rounding};
use crate::base::choice::Choice;
use crate::base::error::{Error, Result, error};
use crate::base::limits;
use crate::base::text::{fold, grouped, tidy};
use crate::dice::too_many_dice;

/// Whether a word begins as dice do, and as no verb or ordinary word does.
pub fn looks_like_dice(word: &str) -> bool {
    let word = fold(word);
    let mut rest = word.as_str();
    let mut marks = "(+-*/×x ";
    loop {
        // Only inside a bracket may a comma or a closing bracket come before the first die.
        let after = rest.trim_start_matches(|c: char| c.is_ascii_digit() || marks.contains(c));
        let mut functions = Extreme::WORDS.iter().chain(Rounding::WORDS);
        let call = functions.find_map(|name| after.strip_prefix(name)?.strip_prefix('('));
        let opened = rest[..rest.len() - after.len()].contains('(') && after.starts_with(')');
        rest = call.unwrap_or(after);
        if call.is_none() && !opened {
            break;
        }
        marks = "(+-*/×x ,)";
    }
    let Some(die) = rest.strip_prefix('d') else { return false };
    let ends = |rest: &str| !rest.starts_with(char::is_alphabetic) || rest.starts_with('k');
    die.starts_with(|c: char| c.is_ascii_digit() || "%{".contains(c))
        || ["f", "av"].iter().any(|name| die.strip_prefix(name).is_some_and(ends))
}

impl FromStr for Roll {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let text = tidy(typed);
        let letters = text.chars().map(|letter| match letter {
            '−' | '–' => '-',
            '÷' => '/',
            other => other.to_ascii_lowercase(),
        });
        let mut parser = Parser {
            letters: letters.collect(),
            typed: text.chars().collect(),
            at: 0,
            depth: 0,
            dice: 0,
            meant: None,
        };
        let times = parser.repeats()?;
        let expr = parser.test()?;
        parser.spaces();
        if parser.at < parser.letters.len() {
            return Err(parser.fault("this is not dice notation"));
        }
        if parser.dice.max(1).saturating_mul(times) > limits::DICE.into() {
            return Err(too_many_dice());
        }
        Ok(Self { times: times as u32, expr, meant: parser.meant, text })
    }
}

struct Parser {
    /// The text's letters as they are matched, and as they were typed.
    letters: Vec<char>,
    typed: Vec<char>,
    at: usize,
    depth: usize,
    dice: i64,
    meant: Option<String>,
}

impl Parser {
    /// An error that quotes the notation around the place, and marks it.
    fn fault(&self, what: &str) -> Error {
        let from = self.at.saturating_sub(24);
        let around: String = self.typed.iter().skip(from).take(32).collect();
        error!("{what}\n  {around}\n  {}^", " ".repeat(self.at - from))
            .hint("`help dice-notation` lists every form")
    }

    fn spaces(&mut self) {
        while self.eat(" ") {}
    }

    fn eat(&mut self, sign: &str) -> bool {
        let mut rest = self.letters[self.at..].iter();
        let found = sign.chars().all(|letter| rest.next() == Some(&letter));
        self.at += if found { sign.chars().count() } else { 0 };
        found
    }

    fn one_of<T: Copy>(&mut self, signs: &[(&str, T)]) -> Option<T> {
        signs.iter().find(|(sign, _)| self.eat(sign)).map(|(_, meaning)| *meaning)
    }

    fn number(&mut self) -> Result<Option<i64>> {
        let digits: String =
            self.letters[self.at..].iter().take_while(|c| c.is_ascii_digit()).collect();
        if digits.is_empty() {
            return Ok(None);
        }
        let number =
            digits.parse().map_err(|_| self.fault("this number does not fit in 64 bits"))?;
        self.at += digits.len();
        Ok(Some(number))
    }

    fn signed(&mut self) -> Result<i64> {
        let sign = self.one_of(&[("-", -1), ("+", 1)]).unwrap_or(1);
        Ok(sign * self.number()?.ok_or_else(|| self.fault("a number is missing here"))?)
    }

    /// The `6x` of `6x 3d6`. In `6x10` the x multiplies.
    fn repeats(&mut self) -> Result<i64> {
        if let Some(times) = self.number()?
            && self.eat("x")
            && looks_like_dice(&self.letters[self.at..].iter().collect::<String>())
        {
            return if times > 0 { Ok(times) } else { Err(self.fault("that rolls nothing")) };
        }
        self.at = 0;
        Ok(1)
    }

    fn relation(&mut self) -> Option<Relation> {
        use Relation::{AtLeast, AtMost, Equal, Less, More};
        self.one_of(&[
            ("<=", AtMost),
            ("≤", AtMost),
            (">=", AtLeast),
            ("≥", AtLeast),
            ("==", Equal),
            ("=", Equal),
            ("<", Less),
            (">", More),
        ])
    }

    fn test(&mut self) -> Result<Expr> {
        let left = self.sum()?;
        Ok(match self.relation() {
            Some(relation) => Expr::Chain(left.into(), vec![(Op::Test(relation), self.sum()?)]),
            None => left,
        })
    }

    fn sum(&mut self) -> Result<Expr> {
        self.chain(&[("+", Op::Add), ("-", Op::Subtract)], Self::product)
    }

    fn product(&mut self) -> Result<Expr> {
        let signs =
            [("*", Op::Multiply), ("×", Op::Multiply), ("x", Op::Multiply), ("/", Op::Divide)];
        self.chain(&signs, Self::operand)
    }

    fn chain(&mut self, signs: &[(&str, Op)], part: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let first = part(self)?;
        let mut rest = Vec::new();
        loop {
            self.spaces();
            match self.one_of(signs) {
                Some(op) => rest.push((op, part(self)?)),
                None if rest.is_empty() => return Ok(first),
                None => return Ok(Expr::Chain(first.into(), rest)),
            }
        }
    }

    fn operand(&mut self) -> Result<Expr> {
        self.spaces();
        let negative = self.one_of(&[("-", true), ("+", false)]) == Some(true);
        self.spaces();
        Ok(match self.atom()? {
            Expr::Number(number) if negative => Expr::Number(-number),
            atom if negative => Expr::Chain(Expr::Number(-1).into(), vec![(Op::Multiply, atom)]),
            atom => atom,
        })
    }

    fn atom(&mut self) -> Result<Expr> {
        let start = self.at;
        if let Some(inner) = self.bracketed()? {
            let has_dice = self.eat("d");
            return Ok(if has_dice {
                Expr::Counted(inner.into(), self.pool(0, start)?.into())
            } else {
                inner
            });
        }
        match (self.number()?, self.eat("d")) {
            (count, true) => Ok(Expr::Pool(self.pool(count.unwrap_or(1), start)?.into())),
            (Some(number), false) => Ok(Expr::Number(number)),
            (None, false) => Err(self.fault("dice or a number are missing here")),
        }
    }

    /// A bracket, with the function that it follows if there is one.
    fn bracketed(&mut self) -> Result<Option<Expr>> {
        let extreme = self.function::<Extreme>();
        let rounding = if extreme.is_none() { self.function::<Rounding>() } else { None };
        if extreme.is_none() && rounding.is_none() && !self.eat("(") {
            return Ok(None);
        }
        self.depth += 1;
        if self.depth > limits::BRACKETS {
            let limit = limits::BRACKETS;
            return Err(error!("brackets may go {limit} deep at most").hint("take some out"));
        }
        let first = self.test()?.into();
        let expr = match (extreme, rounding) {
            (Some(extreme), _) => {
                let mut others = Vec::new();
                while self.eat(",") {
                    others.push(self.test()?);
                }
                if others.is_empty() {
                    return Err(self
                        .fault(&format!("{extreme} needs a comma and a second value here"))
                        .hint(
                            "for the highest or lowest die of several, say `3d6kh1` or `3d6kl1`",
                        ));
                }
                Expr::Extreme(extreme, first, others)
            }
            (_, Some(rounding)) => Expr::Rounded(rounding, first),
            _ => Expr::Bracket(first),
        };
        self.depth -= 1;
        if self.eat(")") {
            Ok(Some(expr))
        } else {
            Err(self.fault("a closing bracket is missing here"))
        }
    }

    /// A function's name and its opening bracket.
    fn function<F: Choice>(&mut self) -> Option<F> {
        let start = self.at;
        F::ALL.iter().copied().find(|function| {
            let is_called = self.eat(function.word()) && self.eat("(");
            if !is_called {
                self.at = start;
            }
            is_called
        })
    }

    /// What has been read since `start`, as it was typed.
    fn typed_since(&self, start: usize) -> String {
        self.typed[start..self.at].iter().collect()
    }

    fn die(&mut self) -> Result<Die> {
        if self.eat("{") {
            let mut faces = Vec::new();
            loop {
                self.spaces();
                faces.push(self.signed()?);
                self.spaces();
                match self.one_of(&[(",", false), ("}", true)]) {
                    Some(true) => return Ok(Die::Listed(faces)),
                    Some(false) => {}
                    None => return Err(self.fault("a comma or } is missing here")),
                }
            }
        }
        let named = [("%", &Die::Plain(100)), ("f", &Die::Fudge), ("av", &Die::Average)];
        if let Some(die) = self.one_of(&named) {
            return Ok(die.clone());
        }
        let start = self.at;
        let fault = match self.number()? {
            Some(66) => return Ok(Die::Digits),
            Some(sides) if (1..=limits::SIDES.into()).contains(&sides) => {
                return Ok(Die::Plain(sides as u32));
            }
            Some(0) => "a die needs at least one side".into(),
            Some(_) => format!("a die has at most a million ({}) sides", grouped(limits::SIDES)),
            None => "the number of sides is missing here".to_owned(),
        };
        self.at = start;
        Err(self.fault(&fault))
    }

    /// What follows `!` or `r` with no space: `>=5`, or a bare face.
    fn condition(&mut self, otherwise: i64) -> Result<Condition> {
        Ok(match self.relation() {
            Some(relation) => Condition(relation, self.signed()?),
            None => Condition(Relation::Equal, self.number()?.unwrap_or(otherwise)),
        })
    }

    /// What follows the `d` of dice that began at `began`.
    fn pool(&mut self, count: i64, began: usize) -> Result<Pool> {
        self.dice = self.dice.saturating_add(count);
        if self.dice > limits::DICE.into() {
            return Err(too_many_dice());
        }
        let mut pool = Pool {
            count: count as u32,
            die: self.die()?,
            reroll: None,
            explode: None,
            compounds: false,
            floor: None,
            ceiling: None,
            keep: Vec::new(),
            counts: None,
        };
        let ends = pool.die.ends();
        while self.modifier(&mut pool, ends)? {}
        let dice = self.typed_since(began);
        self.spaces();
        let start = self.at;
        if let Some(relation) = self.relation() {
            self.spaces();
            pool.counts = Some(Condition(relation, self.signed()?));
        }
        let meant = check(&pool, &dice).map_err(|fault| {
            self.at = start.min(self.letters.len().saturating_sub(1));
            Error { hint: fault.hint, ..self.fault(&fault.message) }
        })?;
        self.meant = self.meant.take().or(meant);
        Ok(pool)
    }

    fn modifier(&mut self, pool: &mut Pool, (lowest, highest): (i64, i64)) -> Result<bool> {
        let keeps = [
            ("kh", Keep::Highest as fn(usize) -> Keep),
            ("kl", Keep::Lowest),
            ("k", Keep::Highest),
            ("dh", Keep::NotHighest),
            ("dl", Keep::NotLowest),
        ];
        let start = self.at;
        let repeated = if let Some(keep) = self.one_of(&keeps) {
            pool.keep
                .push(keep(usize::try_from(self.number()?.unwrap_or(1)).unwrap_or(usize::MAX)));
            false
        } else if self.eat("!") {
            pool.compounds = self.eat("!");
            pool.explode.replace(self.condition(highest)?).is_some()
        } else if let Some(once) = self.one_of(&[("ro", true), ("r", false)]) {
            pool.reroll.replace(Reroll { when: self.condition(lowest)?, once }).is_some()
        } else if self.eat("min") {
            pool.floor.replace(self.signed()?).is_some()
        } else if self.eat("max") {
            pool.ceiling.replace(self.signed()?).is_some()
        } else {
            return Ok(false);
        };
        if repeated {
            self.at = start;
            return Err(self.fault("these dice have one of those already"));
        }
        Ok(true)
    }
}

/// Refuses dice that could never finish, and comparisons that are probably slips.
/// For a count that every die meets, it gives the test that was probably meant.
fn check(pool: &Pool, typed: &str) -> Result<Option<String>> {
    let Pool { count, die, .. } = pool;
    let (lowest, highest) = die.ends();
    // A condition on a plain die turns at its own number, so a million faces need not be tried.
    let conditions = [pool.reroll.map(|reroll| reroll.when), pool.explode, pool.counts];
    let turns = conditions
        .into_iter()
        .flatten()
        .flat_map(|Condition(_, n)| [n.saturating_sub(1), n, n.saturating_add(1)]);
    let faces: Vec<i64> = match die {
        Die::Plain(_) => {
            turns.chain([lowest, highest]).map(|face| face.clamp(lowest, highest)).collect()
        }
        _ => die.faces().collect(),
    };
    let stays =
        |face: &&i64| pool.reroll.is_none_or(|reroll| reroll.once || !reroll.when.holds(**face));
    if !faces.iter().any(|face| stays(&face)) {
        return Err(error!("every face would be rerolled for ever").hint("leave one face out"));
    }
    if faces.iter().filter(stays).all(|&face| pool.explodes(face)) {
        return Err(error!("every face would explode for ever").hint("leave one face out"));
    }
    if pool.compounds && !faces.iter().any(|&face| pool.explodes(face)) {
        return Err(error!("what follows !! says which faces explode, and no {die} can meet it")
            .hint(format!(
                "to count the dice that reach a number, leave a space: `5{die}!! >=8`"
            )));
    }
    let Some(condition @ Condition(relation, number)) = pool.counts else { return Ok(None) };
    let test = format!("({typed}){}{number}", Op::Test(relation).sign());
    if *count == 1 && relation == Relation::Equal {
        return Err(error!("that looks like a thrown die")
            .hint(format!("for a thrown die say `{die} = {number}`; to test it, `{test}`")));
    }
    // A compounded die has no highest value.
    if pool.compounds {
        return Ok(None);
    }
    let meets = |&face: &i64| condition.holds(pool.clamp(face));
    if !faces.iter().any(meets) {
        return Err(error!("this counts dice, and no {die} can meet it")
            .hint(format!("to test the total, say `{test}`")));
    }
    Ok((*count != 1 && faces.iter().all(meets)).then_some(test))
}
