//! Matching a line's words to a rule's inputs.
//!
//! Each word is first taken for what it is. Then numbers are paired with the nouns beside them, and
//! the line is read from left to right, since a modifier belongs to the thing that it follows.

mod tokens;

use itertools::Itertools;

use self::tokens::{Sense, Token, keywords};
use super::Book;
use super::inputs::row_key;
use super::values::typed_number;
use crate::base::error::{Error, Result, error};
use crate::base::speech::MUTUAL;
use crate::base::text::{Text, keyword, list, shorten};
use crate::engine::command::{Arg, Args};
use crate::model::Draft;
use crate::rulebook::program::{Input, RoutineId, Slot, Type, Word};

struct Binder<'a> {
    book: &'a Book,
    inputs: &'a [Input],
    draft: &'a Draft<'a>,
    /// Every word of the rule's own, by its key.
    keywords: Vec<(String, Sense)>,
    args: Args,
    /// The input that was named last, and has yet to be given anything else.
    focus: Option<Slot>,
    /// The input that the last thing went to, and whether more may join it.
    latest: Option<(Slot, bool)>,
}

pub fn bind(book: &Book, rule: RoutineId, text: &str, draft: &Draft) -> Result<Args> {
    let inputs = &book.program[rule].inputs;
    let (args, focus, latest) = Default::default();
    let mut binder =
        Binder { book, inputs, draft, keywords: keywords(book, inputs), args, focus, latest };
    if !MUTUAL.contains(&&*keyword(&book.program[rule].name)) {
        binder.check_actor_is_first(text)?;
    }
    let tokens = binder.tokens(text)?;
    let tokens = binder.paired(tokens);
    let (mut lone, mut rest) = (Vec::new(), &tokens[..]);
    while let [token, after @ ..] = rest {
        rest = &after[binder.take(token, after, &mut lone)?..];
    }
    binder.lone_numbers(&lone)?;
    binder.check_needed().map(|()| binder.args)
}

impl Binder<'_> {
    fn is_given(&self, slot: Slot) -> bool {
        self.args.has(&self.inputs[slot].name)
    }

    fn give(&mut self, slot: Slot, arg: Arg) -> Result<()> {
        let (input, key) = (&self.inputs[slot], Text::from(self.inputs[slot].name.clone()));
        let is_again = matches!(arg, Arg::Thing { .. }) && self.args.all(&key).contains(&arg);
        if is_again || self.is_given(slot) && !matches!(input.holds, Type::Several(_)) {
            return Err(error!(
                "{} is given twice",
                if is_again { "the same thing" } else { &input.name }
            ));
        }
        self.args.0.push((key, arg));
        Ok(())
    }

    /// Takes a token, and says how many of those after it go with it.
    fn take(&mut self, token: &Token, after: &[Token], lone: &mut Vec<String>) -> Result<usize> {
        let text = |text: &str| Arg::Text(text.to_owned().into());
        let flag = |token: &Token| {
            token.senses.iter().find_map(|sense| match sense {
                Sense::Input(slot) if self.inputs[*slot].holds == Type::Flag => Some(*slot),
                _ => None,
            })
        };
        if token.number.is_none() && self.thing(token, after)? {
            return Ok(0);
        }
        if let (true, Some(slot)) =
            (token.senses.contains(&Sense::Denial), after.first().and_then(flag))
        {
            return self.give(slot, text("no")).map(|()| 1);
        }
        let Some(sense) = self.likeliest(token) else {
            return Err(match token.senses[0] {
                Sense::Input(_) | Sense::Row(..) => error!("{} needs a number", token.text),
                Sense::Modifier(..) => error!("whose is {}?", token.text)
                    .hint("put it after the one that it belongs to"),
                Sense::Choice(slot, _) => error!("{} is given twice", self.inputs[slot].name),
                _ => misplaced(&token.text),
            });
        };
        match (sense.clone(), &token.number) {
            (Sense::Input(slot), Some(number)) => self.number(slot, number)?,
            (Sense::Input(slot), None) if self.inputs[slot].holds == Type::Flag => {
                let is_alone = after.get(1).and_then(flag).is_none();
                let said = after.first().map(|it| Word::new(&it.text));
                let said = said.filter(|it| it.key() == "yes" || it.key() == "no" && is_alone);
                self.give(slot, text(said.as_ref().map_or("yes", Word::key)))?;
                return Ok(usize::from(said.is_some()));
            }
            (Sense::Input(slot), None) => self.focus = Some(slot),
            (Sense::Choice(slot, word), _) => self.give(slot, text(word.text()))?,
            (Sense::Modifier(slot, row) | Sense::Row(slot, row), number) => {
                self.args.0.push((
                    row_key(&self.inputs[slot], row.key()),
                    text(number.as_deref().unwrap_or("1")),
                ));
            }
            (Sense::Number, _) => match self.adding().filter(|_| token.is_signed()) {
                Some(slot) => {
                    self.args.0.push((row_key(&self.inputs[slot], ""), text(&token.text)))
                }
                None => lone.push(token.text.clone()),
            },
            _ => self.latest = self.latest.map(|(slot, _)| (slot, false)),
        }
        Ok(0)
    }

    /// Of what a token can be, other than a thing, that which fits here best.
    fn likeliest<'t>(&self, token: &'t Token) -> Option<&'t Sense> {
        let rank = |sense: &Sense| match (sense, &token.number) {
            (Sense::Choice(slot, _), None)
                if self.focus == Some(*slot) && !self.is_given(*slot) =>
            {
                Some(0)
            }
            (Sense::Input(slot), number) if self.takes_a_number(*slot) == number.is_some() => {
                Some(if self.inputs[*slot].holds == Type::Flag || number.is_some() { 1 } else { 8 })
            }
            (Sense::Row(slot, _), Some(_)) | (Sense::Modifier(slot, _), _) => {
                Some(2 + self.distance(*slot)?)
            }
            (Sense::Choice(slot, _), None) if !self.is_given(*slot) && !token.is_number() => {
                Some(6)
            }
            (Sense::Number | Sense::Onward, None) => Some(9),
            _ => None,
        };
        let ranked = token.senses.iter().filter_map(|sense| Some((rank(sense)?, sense)));
        ranked.min_by_key(|(rank, _)| *rank).map(|(_, sense)| sense)
    }

    /// How far an input of modifiers is from being the one meant here; nothing if it cannot be.
    fn distance(&self, slot: Slot) -> Option<u8> {
        match self.inputs[slot].modifiers.as_ref().and_then(|modifiers| modifiers.after) {
            _ if self.focus == Some(slot) => Some(0),
            Some(after) => self.latest.filter(|(latest, _)| *latest == after).map(|_| 1),
            None => Some(2),
        }
    }

    /// The input that a `+1` typed here goes to.
    fn adding(&self) -> Option<Slot> {
        let adds =
            |slot: &Slot| self.inputs[*slot].modifiers.as_ref().is_some_and(|it| !it.multiply);
        let ranked =
            (0..self.inputs.len()).filter(adds).filter_map(|it| Some((self.distance(it)?, it)));
        ranked.min().map(|(_, slot)| slot)
    }

    /// Takes a token as a thing, if it can be one and there is room for it.
    fn thing(&mut self, token: &Token, after: &[Token]) -> Result<bool> {
        let Some((arg, kind)) = token.senses.iter().find_map(|sense| match sense {
            Sense::Thing(id, kind) => Some((Arg::Thing { id: *id }, *kind)),
            Sense::Fresh(word, kind) => Some((Arg::Text(word.to_string().into()), *kind)),
            _ => None,
        }) else {
            return Ok(false);
        };
        let slots = (0..self.inputs.len()).filter(|slot| self.inputs[*slot].names() == Some(kind));
        let empty = slots.filter(|slot| !self.is_given(*slot)).collect_vec();
        let to_come = after.iter().filter(|token| token.is_surely(kind)).count();
        let is_several = |slot: Slot| self.inputs[slot].holds == Type::Several(kind);
        let open =
            self.latest.filter(|(slot, is_open)| *is_open && is_several(*slot)).map(|it| it.0);
        // A word like Hill is the unit only if the other words leave a unit wanting.
        let joins = open.is_some()
            && matches!(arg, Arg::Thing { .. })
            && !self.args.0.iter().any(|it| it.1 == arg);
        if !token.is_surely(kind) && empty.len() <= to_come && !joins {
            return Ok(false);
        }
        // With no `against` to say so, it goes on to the next input only where nothing else could be meant.
        let is_marked =
            after.iter().any(|it| it.senses.iter().any(|it| matches!(it, Sense::Onward)));
        let must_go_on = |open: Slot| {
            let needed = empty.iter().filter(|slot| self.inputs[**slot].is_needed).collect_vec();
            let is_plain = self.args.all(&self.inputs[open].name).count() == 1
                || !needed.iter().any(|it| is_several(**it));
            !is_marked && needed.len() > to_come && is_plain
        };
        let focus = self.focus.take().filter(|slot| self.inputs[*slot].names() == Some(kind));
        let slot = focus.or(open.filter(|open| !must_go_on(*open))).or(empty.first().copied());
        let slot = slot.ok_or_else(|| {
            error!("{} is one {} too many", token.text, self.book.program[kind].name)
        })?;
        self.latest = Some((slot, true));
        self.give(slot, arg).map(|()| true)
    }

    fn number(&mut self, slot: Slot, text: &str) -> Result<()> {
        let input = &self.inputs[slot];
        let number = typed_number(text, &input.holds, &input.name)?;
        self.give(slot, Arg::Text(number.exactly().into()))
    }

    /// A number stands alone where only one reading is possible.
    fn lone_numbers(&mut self, lone: &[String]) -> Result<()> {
        for text in lone {
            let is_free = |slot: &Slot| !self.is_given(*slot);
            let mut slots = (0..self.inputs.len())
                .filter(is_free)
                .filter(|it| self.takes_a_number(*it))
                .collect_vec();
            if lone.len() == 1 && slots.iter().any(|slot| self.inputs[*slot].is_needed) {
                slots.retain(|slot| self.inputs[*slot].is_needed);
            }
            if text.ends_with(['"', '”', '″']) && slots.len() > 1 {
                slots.retain(|slot| self.inputs[*slot].holds == Type::Measure);
            }
            let choice = self.senses(text).into_iter().find_map(|sense| match sense {
                Sense::Choice(slot, word) if is_free(&slot) => Some((slot, word)),
                _ => None,
            });
            match (&slots[..], choice) {
                ([slot], _) => self.number(*slot, text)?,
                ([], Some((slot, word))) => self.give(slot, Arg::Text(word.to_string().into()))?,
                ([], None) if self.inputs.iter().any(|input| input.modifiers.is_some()) => {
                    let way_out = "a +1 follows the one that it belongs to, and cannot join modifiers \
                                   that multiply; thrown dice go after =";
                    return Err(misplaced(text).hint(way_out));
                }
                ([], None) => return Err(misplaced(text).hint("thrown dice go after =")),
                (slots, _) => {
                    let ways =
                        slots.iter().map(|slot| format!("`{} {text}`", self.inputs[*slot].name));
                    return Err(error!("{text} could be several things")
                        .hint(format!("say {}; thrown dice go after =", list(ways, "or"))));
                }
            }
        }
        Ok(())
    }

    fn check_needed(&self) -> Result<()> {
        let Some(input) = self.inputs.iter().find(|it| it.is_needed && !self.args.has(&it.name))
        else {
            return Ok(());
        };
        let missing = error!("{} is missing", input.name.to_uppercase());
        Err(match input.names() {
            None => Error::missing(&input.name),
            Some(_)
                if self.latest.is_some_and(|(slot, _)| {
                    matches!(self.inputs[slot].holds, Type::Several(_))
                }) =>
            {
                missing.hint("put `against` before the first of them")
            }
            Some(_) => missing,
        })
    }
}

fn misplaced(word: &str) -> Error {
    error!("{} has no meaning here", shorten(word, 40))
}
