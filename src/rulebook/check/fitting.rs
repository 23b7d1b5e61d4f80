//! Whether a value is of the sort that is needed where it stands.

use super::{Checked, Checker, Noted, Typed};
use crate::base::matching::nearest;
use crate::base::text::plural;
use crate::rulebook::mistake::{Place, some_of};
use crate::rulebook::program::{Clock, Expr, Handful, Number, Op, Type, Word, Words, name_of};
use crate::rulebook::read::{Cell, Content};
use crate::rulebook::syntax::{Formula, Node};

impl Checker<'_> {
    /// "a word", "a list of units".
    pub(super) fn described(&self, holds: &Type) -> String {
        match holds {
            Type::Whole | Type::Measure => "a number".into(),
            Type::Flag => "yes or no".into(),
            Type::Word(_) => "a word".into(),
            Type::Thing(kind) => {
                let name = &self.program[*kind].name;
                let is_vowel = name.starts_with(['a', 'e', 'i', 'o']);
                format!("{} {name}", if is_vowel { "an" } else { "a" })
            }
            Type::Card(..) => "a card".into(),
            Type::None => "none".into(),
            Type::PerRow(chart, _) => {
                format!("a number for each row of {}", self.program[*chart].title)
            }
            Type::List(_) | Type::Several(_) => match holds.item() {
                Some(Type::Thing(kind)) => {
                    format!("a list of {}", plural(&self.program[kind].name))
                }
                _ => "a list".into(),
            },
            Type::Throw(_, None) => "dice".into(),
            Type::Throw(..) => "dice with words for faces".into(),
            Type::Result => "all that a rule gave".into(),
            Type::Mixed | Type::Unknown => "one sort of value here and another there".into(),
        }
    }

    /// Dice are their total, or the word on the one die.
    pub(super) fn as_one_value(&mut self, holds: Type, place: Place) -> Checked<Type> {
        let written = self.written(place);
        match holds {
            Type::Throw(_, None) => Ok(Type::Whole),
            Type::Throw(Handful::One, Some(words)) => Ok(Type::Word(words)),
            Type::Throw(_, Some(words)) => {
                let face = words.iter().next().map_or("", |word| word.text());
                let way_out = format!("count a face: count({written} = {face})");
                Err(self.mistake(place, "dice with words for faces have no total", way_out))
            }
            Type::Result => {
                let (what, prefix) = (
                    format!("{written} is all that a rule gave"),
                    format!("{}.", written.to_lowercase()),
                );
                let part = self.scope.slots.iter().find(|name| name.starts_with(&prefix));
                let way_out = part.map_or("that rule needs a `give` line first".into(), |part| {
                    format!("name the part that is wanted, as in {part}")
                });
                Err(self.mistake(place, what, way_out))
            }
            Type::Unknown => Err(Noted),
            other => Ok(other),
        }
    }

    /// Any value but dice.
    pub(super) fn plain(&mut self, formula: &Formula, words: Option<&Words>) -> Checked<Typed> {
        let Typed { expr, holds } = self.formula(formula, words)?;
        Ok(Typed { expr, holds: self.as_one_value(holds, formula.place)? })
    }

    pub(super) fn number(&mut self, formula: &Formula) -> Checked<Typed> {
        let typed = self.plain(formula, None)?;
        self.as_number(typed)
    }

    /// It is then [`Type::Whole`] or [`Type::Measure`].
    pub(super) fn as_number(&mut self, Typed { expr, holds }: Typed) -> Checked<Typed> {
        let place = expr.place;
        match &holds {
            Type::Measure => Ok(Typed { expr, holds }),
            Type::Whole | Type::Flag | Type::None => Ok(Typed { expr, holds: Type::Whole }),
            _ if matches!(expr.op, Op::Clock(Clock::Month)) => {
                Ok(Typed::new(Op::Clock(Clock::MonthNumber), [], place, Type::Whole))
            }
            Type::Word(words) if let Some(holds) = self.guarded(words, place).as_numbers() => {
                Ok(Typed::new(Op::AsNumber, [expr], place, holds))
            }
            _ => Err(self.misfit(place, &holds, &Type::Whole)),
        }
    }

    pub(super) fn whole(&mut self, formula: &Formula, what: &str) -> Checked<Expr> {
        match self.number(formula)? {
            Typed { holds: Type::Measure, .. } => Err(self.unrounded(formula.place, what)),
            typed => Ok(typed.expr),
        }
    }

    pub(super) fn unrounded(&mut self, place: Place, what: &str) -> Noted {
        let written = self.written(place);
        let bare = written.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
        let written = bare.filter(|it| !it.contains('(')).unwrap_or(written);
        self.mistake(
            place,
            format!("this may have a fraction, and {what} must be whole"),
            format!("say which way it rounds: rounddown({written}), roundup(…) or round(…)"),
        )
    }

    /// As in a spreadsheet, a number is yes unless it is 0.
    pub(super) fn test(&mut self, formula: &Formula) -> Checked<Expr> {
        let Typed { expr, holds } = self.formula(formula, None)?;
        let written = self.written(formula.place);
        let way_out = match holds {
            Type::Whole | Type::Measure if expr.as_constant().is_some() => {
                format!(
                    "say what it is compared with, as in `score = {written}` or `score in (5, 6)`"
                )
            }
            Type::Flag | Type::Whole | Type::Measure => return Ok(expr),
            Type::Unknown => return Err(Noted),
            Type::Throw(_, None) => format!("say what it needs, as in `{written} >= 4`"),
            Type::Thing(_) => format!("write `{written} <> none`, or test one of its fields"),
            Type::Word(_) if expr.as_constant().is_some() => {
                format!("say what is compared with it, as in `state = {written}`")
            }
            Type::List(_) | Type::Several(_) => format!("write `count({written}) > 0`"),
            _ => format!("compare it with something: `{written} = …`"),
        };
        let what = format!("{written} is {}, and a test must be yes or no", self.described(&holds));
        Err(self.mistake(formula.place, what, way_out))
    }

    /// A list, and what it is a list of. Its `where` may call each item by `item`.
    pub(super) fn list(&mut self, formula: &Formula, item: Option<&str>) -> Checked<(Expr, Type)> {
        if let Some(name) = formula.as_name() {
            self.finish_worked_fields(&name)?;
        }
        let typed = match &formula.node {
            Node::Where(_) | Node::By(_) => self.narrowed(formula, item)?,
            _ if self.are_dice(formula) => self.each_face(formula)?,
            Node::Name(name)
                if !self.is_list(name)
                    && let Some(chart) = self.chart_called(name) =>
            {
                self.rows(chart, formula.place)
            }
            _ => self.formula(formula, None).map(|list| self.as_keywords(list))?,
        };
        match typed.holds.item() {
            Some(item) => Ok((typed.expr, item)),
            None => Err(self.misfit(formula.place, &typed.holds, &Type::List(Type::Mixed.into()))),
        }
    }

    /// A value for a field or an input, which `what` names.
    pub(super) fn fitting(
        &mut self,
        formula: &Formula,
        needed: &Type,
        what: &str,
    ) -> Checked<Expr> {
        let words = match needed {
            Type::Unknown => return Err(Noted),
            Type::Whole => return self.whole(formula, what),
            Type::Measure => return Ok(self.number(formula)?.expr),
            Type::Word(words) => Some(words),
            _ => None,
        };
        let Typed { expr, holds } = self.plain(formula, words)?;
        match (needed, &holds) {
            (Type::Word(allowed), Type::Word(_) | Type::None) => {
                let words =
                    if let Type::Word(words) = holds { words } else { Words::only(Word::none()) };
                let words = self.guarded(&words, formula.place);
                if allowed.is_list
                    && !words.is_open
                    && words.keywords().all(|it| {
                        !matches!(it.value, Some(Content::Dice(_)))
                            && allowed.keywords().any(|own| own.word == it.word)
                    })
                {
                    return Ok(expr);
                }
                let Some(stranger) = words.iter().find(|word| !allowed.can_be(word)) else {
                    return if words.is_open && !allowed.is_open {
                        Err(self.mistake(
                            formula.place,
                            format!("{what} cannot be just any word"),
                            self.choices(&Word::none(), allowed),
                        ))
                    } else {
                        Ok(expr)
                    };
                };
                let way_out = self.choices(stranger, allowed);
                Err(self.mistake(formula.place, format!("{what} cannot be {stranger}"), way_out))
            }
            (Type::Several(kind), Type::Thing(same)) if kind == same => {
                Ok(Expr::new(Op::List, [expr], formula.place))
            }
            (Type::Several(_), Type::None) => Ok(Expr::new(Op::List, [], formula.place)),
            (Type::Several(kind), _) if holds.item() == Some(Type::Thing(*kind)) => Ok(expr),
            (Type::PerRow(chart, each), Type::PerRow(same, given))
                if chart == same && each.or(given) == **each =>
            {
                Ok(expr)
            }
            (Type::Thing(_), Type::None) => Ok(expr),
            (Type::Thing(kind), Type::Card(same, _)) if kind == same => {
                Ok(Expr::new(Op::AsThing, [expr], formula.place))
            }
            _ if *needed == holds => Ok(expr),
            _ => Err(self.misfit(formula.place, &holds, needed)),
        }
    }

    /// What to write in place of a word that is not among these.
    pub(super) fn choices(&self, stranger: &Word, words: &Words) -> String {
        // A cell that lists several is there beside each of them.
        let is_a_list =
            |word: &&Word| word.key().contains(',') && word.parts().all(|it| words.can_be(&it));
        let texts: Vec<&str> = words.iter().filter(|it| !is_a_list(it)).map(Word::text).collect();
        let near = nearest(stranger.text(), &texts).map(|near| format!("did you mean {near}? "));
        format!("{}it can be {}", near.unwrap_or_default(), some_of(&texts, "or"))
            .replace("? it", "? It")
    }

    pub(super) fn misfit(&mut self, place: Place, holds: &Type, needed: &Type) -> Noted {
        let written = self.written(place);
        let way_out = match (holds, needed) {
            (Type::Unknown, _) => return Noted,
            (Type::Word(words), Type::Whole) if words.iter().len() > 1 => {
                let is_odd =
                    |word: &&Word| !word.is_none() && Cell::new(word.text(), place).is_word();
                let odd = words.iter().find(is_odd).map_or("a word", Word::text);
                let mending = match Number::read_exactly(odd) {
                    Some(_) => {
                        "if that is a fraction, write it as a decimal or a sign like ½; if it is two numbers, give each a column"
                    }
                    None => "mend that if it was meant for a number",
                };
                format!("it can be \"{odd}\"; {mending}, or test it with = or `in`")
            }
            (Type::Word(_), Type::Whole) => {
                "write a number; or to read a field, THING.FIELD".into()
            }
            (Type::Thing(_), Type::Word(_))
                if self.book_words().contains_key(&name_of(written)) =>
            {
                format!("for the book's own word, write \"{written}\" in quotes")
            }
            (Type::Thing(kind), Type::Whole | Type::Flag | Type::Word(_)) => {
                let fields = self.program[*kind].fields.iter().map(|&field| &self.program[field]);
                let field = fields.rev().find(|field| field.holds == *needed);
                format!(
                    "name one of its fields, as in {written}.{}",
                    field.map_or("side", |it| &it.name)
                )
            }
            (Type::PerRow(..), Type::Whole) => format!("write {written}[ROW] or sum({written})"),
            (Type::List(item), Type::Whole) if item.is_number() => {
                format!("write sum({written}), max({written}) or min({written})")
            }
            (Type::List(_) | Type::Several(_), Type::Whole) => format!("write count({written})"),
            (Type::List(_) | Type::Several(_), Type::Thing(_)) => {
                format!("take them in turn, under `each unit in {written}`")
            }
            (Type::Mixed, _) => "give it the same sort of value on every path".into(),
            (_, Type::Flag) => "write yes, no or a test".into(),
            (_, Type::Word(words)) => self.choices(&Word::new(written), words),
            (_, Type::List(_)) => "a list is `every KIND`, a `several` input, or a chart".into(),
            _ => format!("put {} here", self.described(needed)),
        };
        let (is, needed) = (self.described(holds), self.described(needed));
        self.mistake(place, format!("{written} is {is}, and {needed} is needed"), way_out)
    }
}
