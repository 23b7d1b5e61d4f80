//! A command's arguments as they would be typed.
//!
//! This is here, and not in `language`, because a rulebook's story tells what is owed.

use itertools::Itertools;

use super::{Arg, Args, Param, Signature, Takes, Tie, WordRole};
use crate::base::name::{is_one_word, quoted};
use crate::base::phrase::{Phrase, phrase};
use crate::base::text::singular;
use crate::engine::Game;
use crate::model::Kind;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// As a referee would type it: `fire b1 north range 6`.
    Plain,
    /// Proof against a name that is also a keyword: `fire firer="b1" target="north" range=6`.
    Explicit,
}

impl Signature {
    /// One step's arguments, without the verb.
    pub fn written(&self, step: &Args, style: Style, game: &Game) -> Phrase {
        if self.takes_steps() {
            return game.order_written(self, step, style);
        }
        self.written_without(None, step, style, game)
    }

    /// The same, leaving out the parameter with some key.
    pub fn written_without(
        &self,
        left_out: Option<&str>,
        step: &Args,
        style: Style,
        game: &Game,
    ) -> Phrase {
        let mut params = self.params_for(step, game).unwrap_or_else(|_| self.params.clone());
        params.retain(|param| Some(&*param.key) != left_out);
        let writer = Writer { params: &params, step, style, game };
        let mut pieces = Vec::new();
        let written = step.0.iter().filter(|(key, _)| Some(&**key) != left_out);
        for (key, args) in &written.chunk_by(|(key, _)| key) {
            let args = args.map(|(_, arg)| arg).collect_vec();
            // A field that `force` makes is not yet among the parameters.
            let unlisted = Param { role: WordRole::Field, ..Param::new(key.clone(), Takes::Value) };
            let unlisted = Param { noun: unlisted.label_word().into(), ..unlisted };
            let param = params.iter().find(|param| param.key == *key).unwrap_or(&unlisted);
            pieces.push(writer.param(param, &args));
        }
        Phrase::join(pieces, " ")
    }
}

struct Writer<'a> {
    params: &'a [Param],
    step: &'a Args,
    style: Style,
    game: &'a Game<'a>,
}

impl Writer<'_> {
    fn param(&self, param: &Param, args: &[&Arg]) -> Phrase {
        let values = args.iter().map(|arg| self.value(param, arg));
        match &param.takes {
            Takes::Name(_) if self.style == Style::Plain => Phrase::join(
                [self.before_names(param, args).into(), Phrase::list(values, "and")],
                " ",
            ),
            _ => Phrase::join(values.map(|value| self.one(param, value)), " "),
        }
    }

    fn one(&self, param: &Param, value: Phrase) -> Phrase {
        let marker = param.markers.first().filter(|_| param.is_marked());
        let is_explicit = self.style == Style::Explicit;
        match &param.takes {
            Takes::Text { follows } if is_explicit && !follows.is_empty() => phrase!(": {}", value),
            Takes::Text { .. } | Takes::Cause | Takes::Date | Takes::Dice | Takes::Entries
                if param.role != WordRole::Field =>
            {
                Phrase::join([Phrase::of(&marker), value], " ")
            }
            Takes::Kind | Takes::Chart => value,
            // What `add` makes has no other place than after its kind.
            Takes::Label
                if self.params[0].takes == Takes::Kind && param.role != WordRole::Field =>
            {
                value
            }
            _ if is_explicit => phrase!("{}={}", param.label_word(), value),
            _ => {
                let pieces = [Phrase::of(&marker), self.group(param), self.plainly(param, value)];
                Phrase::join(pieces, " ")
            }
        }
    }

    fn plainly(&self, param: &Param, value: Phrase) -> Phrase {
        let (noun, text) = (&param.noun, value.to_string());
        match &param.takes {
            Takes::Flag => Phrase::of(noun),
            Takes::YesNo if text == "yes" => Phrase::of(noun),
            Takes::Tally if text == "1" => Phrase::of(noun),
            Takes::Adjustment if !text.starts_with(['+', '-']) => phrase!("+{text}"),
            Takes::Number(numbers) if numbers.has_no_noun => value,
            Takes::Number(numbers)
                if !numbers.noun_first && text == "1" && param.group.is_none() =>
            {
                phrase!("1 {}", singular(noun))
            }
            Takes::Number(numbers) if !numbers.noun_first => phrase!("{text} {noun}"),
            Takes::Tally => phrase!("{text} {noun}"),
            Takes::Number(_) | Takes::YesNo => phrase!("{noun} {text}"),
            _ if param.role == WordRole::Field => phrase!("{noun} {}", value),
            _ => value,
        }
    }

    /// The group's name, where another has the same rows and no owner tells them apart.
    fn group(&self, param: &Param) -> Phrase {
        let is_twin = |other: &Param| other.noun == param.noun && other.key != param.key;
        let is_needed = !matches!(param.tie, Tie::After(_)) && self.params.iter().any(is_twin);
        Phrase::of(&param.group.as_ref().filter(|_| is_needed))
    }

    /// Nothing, unless the names would otherwise be taken for an earlier parameter.
    fn before_names(&self, param: &Param, args: &[&Arg]) -> String {
        if param.role == WordRole::Field {
            return param.noun.to_string();
        }
        let kind = args.first().and_then(|arg| self.game.named_thing(arg.id()?));
        let would_take = |earlier: &Param| {
            let has_room = earlier.many || !self.step.has(&earlier.key);
            has_room
                && !earlier.is_marked()
                && kind.is_some_and(|thing| earlier.accepts(&thing.kind))
        };
        let mut earlier = self.params.iter().take_while(|other| other.key != param.key);
        match param.markers.first() {
            _ if !param.is_marked() && !earlier.any(would_take) => String::new(),
            Some(marker) => marker.to_string(),
            None => param.label_word(),
        }
    }

    fn value(&self, param: &Param, arg: &Arg) -> Phrase {
        let is_explicit = self.style == Style::Explicit;
        let text = match arg {
            Arg::Number(number) => return Phrase::of(number),
            Arg::Thing { id } => {
                let Some(thing) = self.game.named_thing(*id) else { return "?".into() };
                return match thing.name.as_str() {
                    name if name.contains('"') || is_one_word(name) && !is_explicit => {
                        Phrase::of(thing)
                    }
                    _ => phrase!("\"{}\"", thing),
                };
            }
            Arg::Text(text) => text,
        };
        match &param.takes {
            Takes::Flag => "yes".into(),
            Takes::Kind => Kind::from(text.to_string()).word().into(),
            Takes::Name(names) if names.stand_ins.contains(text) => Phrase::of(text),
            _ if text == "none" && param.role == WordRole::Field => Phrase::of(text),
            Takes::Name(_)
            | Takes::Choice(_)
            | Takes::Chart
            | Takes::Word
            | Takes::Label
            | Takes::Title
            | Takes::Value
                if is_explicit || !is_one_word(text) =>
            {
                quoted(text).into()
            }
            _ => Phrase::of(text),
        }
    }
}
