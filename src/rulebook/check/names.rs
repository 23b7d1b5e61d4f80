//! What a bare name means.

use rustc_hash::FxHashMap;

use super::formulas::word_at;
use super::{Checked, Checker, Noted, Typed};
use crate::base::calendar::{MONTHS, Season};
use crate::base::choice::Choice;
use crate::base::matching::nearest;
use crate::rulebook::mistake::Place;
use crate::rulebook::program::{Clock, Expr, FieldId, KindId, Op, RulingId, Thing, Type, Value};
use crate::rulebook::program::{Word, Words, name_of};
use crate::rulebook::syntax::{Form, Name};

/// What any formula can read, unless the book has a better use for the name.
const GIVEN: [&str; 9] =
    ["yes", "no", "none", "turn", "phase", "playing", "month", "season", "game"];

/// Whether a formula that was meant for one would pass the check with the other.
fn could_be_confused(one: &Type, other: &Type) -> bool {
    match (one, other) {
        // A side may be compared with its name.
        (Type::Thing(KindId::SIDE), Type::Word(_)) => true,
        _ => !matches!(one.or(other), Type::Mixed | Type::Unknown),
    }
}

impl Checker<'_> {
    pub(super) fn name(&mut self, name: &Name, words: Option<&Words>) -> Checked<Typed> {
        let expected = words.and_then(|words| {
            let spelt = || words.iter().find(|word| name_of(word.text()) == name.key);
            words.get(&Word::new(&name.key)).or_else(spelt)
        });
        self.spend(name.place, words.map_or(0, |words| words.iter().len()))?;
        if let Some(word) = expected {
            // A name of the rule's that holds no word cannot be what is meant.
            let holds = self.scope.local(&name.key).map(|(_, local)| &local.holds);
            if matches!(holds, Some(Type::Word(_))) {
                return Err(self.word_or_name(name));
            }
            if !self.is_word_field(&name.key) {
                return Ok(word_at(word, words, name.place));
            }
        }
        if let Some(value) = self.value_called(name)? {
            return Ok(value);
        }
        let is_a_word =
            || self.book_words().contains_key(&name.key) && self.owner_of(&name.key).is_none();
        if let Some(chart) = self.chart_called(&name.key).filter(|_| !is_a_word()) {
            return Ok(self.rows(chart, name.place));
        }
        if self.dice.iter().any(|(die, _)| *die == name.key) {
            return self.throw(None, name, name.place);
        }
        let is_set_later = self.scope.slot_of(&name.key).is_some();
        match self.book_words().get(&name.key) {
            Some(word) if !is_set_later && self.owner_of(&name.key).is_none() => {
                Ok(word_at(word, words, name.place))
            }
            _ => Err(self.no_such_name(name, words)),
        }
    }

    pub(super) fn word_or_name(&mut self, name: &Name) -> Noted {
        let written = self.written(name.place);
        self.mistake(
            name.place,
            format!("{written} could be the rule's own {}, or the word", name.key),
            format!("write \"{written}\" in quotes for the word, or give the other a new name"),
        )
    }

    /// Whether a bare name is a word, or a field that may yet turn out to hold one.
    pub(super) fn holds_a_word(&self, name: &str) -> bool {
        match self.scope.local(name) {
            Some((_, local)) => matches!(local.holds, Type::Word(_)),
            None => self.is_value(name),
        }
    }

    pub(super) fn holds_a_thing(&self, name: &str) -> bool {
        self.scope.local(name).is_some_and(|(_, local)| matches!(local.holds, Type::Thing(_)))
    }

    /// Whether a bare name is a field, here, that holds a word.
    fn is_word_field(&self, name: &str) -> bool {
        let listed = self.scope.items.iter().filter_map(|(item, _)| match item {
            Type::Thing(kind) => Some(*kind),
            _ => None,
        });
        let mut fields =
            listed.chain(self.scope.this).filter_map(|kind| self.program.field_of(kind, name));
        fields.any(|field| matches!(self.program[field].holds, Type::Word(_)))
    }

    fn has_field(&self, holds: &Type, name: &str) -> bool {
        match holds {
            Type::Thing(kind) => {
                name == "out"
                    || self.program.field_of(*kind, name).is_some()
                    || self.way_to(*kind, name).is_some()
            }
            Type::Word(words) => {
                words.rows_of.is_some_and(|chart| self.program[chart].columns.named(name).is_some())
            }
            _ => false,
        }
    }

    /// Whether a bare name is something other than a word.
    pub(super) fn is_value(&self, name: &str) -> bool {
        let is_listed = |(item, names): &(Type, Vec<String>)| {
            self.has_field(item, name) || names.iter().any(|it| it == name)
        };
        self.scope.slot_of(name).is_some()
            || self.scope.items.iter().any(is_listed)
            || self
                .scope
                .this
                .is_some_and(|it| name == "this" || self.has_field(&Type::Thing(it), name))
            || self.ruling_called(name).is_some()
            || GIVEN.contains(&name)
            || name == "acting" && self.program.acting_kind.is_some()
    }

    /// Whether a bare name is a list or a number for each row, and so not the chart of that name.
    pub(super) fn is_list(&self, name: &str) -> bool {
        let listed = self.scope.items.iter().filter_map(|(item, _)| match item {
            Type::Thing(kind) => Some(*kind),
            _ => None,
        });
        let is_per_row = |field: FieldId| match self.progress[field.0] {
            _ if self.program[field].holds.is_a_list() => true,
            super::kinds::Progress::Waiting(field) => {
                matches!(field.form, Form::PerRow { .. } | Form::List(_))
            }
            _ => false,
        };
        let field =
            |kind| self.program.field_of(kind, name).or_else(|| self.way_to(kind, name)?.pop());
        let mut fields = listed.chain(self.scope.this).filter_map(field);
        self.scope.local(name).is_some_and(|(_, local)| local.holds.is_a_list())
            || fields.any(is_per_row)
    }

    /// Until a field that is worked out has been checked, it is not known whether it is a list.
    pub(super) fn finish_worked_fields(&mut self, name: &Name) -> Checked<()> {
        let listed = self.scope.items.iter().filter_map(|(item, _)| match item {
            Type::Thing(kind) => Some(*kind),
            _ => None,
        });
        let fields =
            listed.chain(self.scope.this).filter_map(|it| self.program.field_of(it, &name.key));
        let is_waiting = |field: &FieldId| matches!(self.progress[field.0], super::kinds::Progress::Waiting(field) if matches!(field.form, Form::Worked(_)));
        let waiting = Vec::from_iter(fields.filter(is_waiting));
        waiting.into_iter().try_for_each(|field| self.finished(field, name.place).map(drop))
    }

    pub(super) fn ruling_called(&self, name: &str) -> Option<RulingId> {
        self.program.rulings.iter().position(|ruling| ruling.name == name).map(RulingId)
    }

    fn value_called(&mut self, name: &Name) -> Checked<Option<Typed>> {
        let (key, place) = (name.key.as_str(), name.place);
        let item = |out, holds: &Type| Typed::new(self.scope.item(out), [], place, holds.clone());
        let items = || self.scope.items.iter().rev().enumerate();
        if let Some((out, (holds, _))) = items().find(|(_, (holds, _))| self.has_field(holds, key))
        {
            let field = self.part(item(out, holds), name, place)?;
            let rival = self.scope.local(key).map(|(_, local)| &local.holds);
            if rival.is_some_and(|rival| could_be_confused(rival, &field.holds)) {
                let what =
                    format!("{key} could be the rule's own {key}, or that of each in the list");
                return Err(self.mistake(
                    place,
                    what,
                    format!("give the rule's {key} another name"),
                ));
            }
            return Ok(Some(field));
        }
        if self.scope.local(key).is_some() {
            return self.local(key, place).map(Some);
        }
        if let Some((out, (holds, _))) = items().find(|(_, (_, names))| names.contains(&name.key)) {
            return Ok(Some(item(out, holds)));
        }
        if let Some(kind) = self.scope.this {
            let op = self.scope.this_slot.map_or(Op::This, Op::Slot);
            let this = Typed::new(op, [], place, Type::Thing(kind));
            if self.has_field(&this.holds, key) {
                return self.part(this, name, place).map(Some);
            } else if key == "this" {
                return Ok(Some(this));
            }
        }
        if let Some(ruling) = self.ruling_called(key) {
            let holds = self.program[ruling].holds.clone();
            return Ok(Some(Typed::new(Op::Ruling(ruling), [], place, holds)));
        }
        Ok(self.given(key, place))
    }

    fn given(&self, name: &str, place: Place) -> Option<Typed> {
        let words = |words: &[&str]| Type::Word(words.iter().map(|word| Word::new(word)).collect());
        let (op, holds) = match name {
            "yes" | "no" => (Op::Constant((name == "yes").into()), Type::Flag),
            "none" => (Op::Constant(Value::None), Type::None),
            "game" => (Op::Constant(Value::Thing(Thing::GAME)), Type::Thing(KindId::GAME)),
            "turn" => (Op::Clock(Clock::Turn), Type::Whole),
            "playing" => (Op::Clock(Clock::Playing), Type::Thing(KindId::SIDE)),
            "acting" => (Op::Clock(Clock::Acting), Type::Thing(self.program.acting_kind?)),
            "month" => (Op::Clock(Clock::Month), words(&MONTHS)),
            "season" => (Op::Clock(Clock::Season), words(Season::WORDS)),
            "phase" if !self.tree.phases.is_empty() => {
                let phases = self.tree.phases.iter().map(|phase| phase.word.clone());
                (Op::Clock(Clock::Phase), Type::Word(phases.collect()))
            }
            _ => return None,
        };
        Some(Typed::new(op, [], place, holds))
    }

    /// A name of the rule's, which must be set by now whichever way the rule has come.
    pub(super) fn local(&mut self, name: &str, place: Place) -> Checked<Typed> {
        let (slot, local) = self.scope.local(name).ok_or(Noted)?;
        let (holds, is_sure) = (local.holds.clone(), local.is_sure);
        if holds == Type::Unknown || !is_sure && self.tree.doubtful.contains(name) {
            return Err(Noted);
        }
        if !is_sure && !self.scope.path.is_closed {
            let first = match holds {
                Type::Flag => "no",
                Type::Word(_) | Type::Thing(_) => "none",
                _ => "0",
            };
            let (bare, at) =
                name.split_once('.').map_or((name, "before the `if` or the loop"), |(_, part)| {
                    (part, "at the top of the rule that gives it")
                });
            let way_out = format!("give it a value {at}, as in `{bare} = {first}`");
            self.mistake(place, format!("{name} may not have been set by now"), way_out);
        }
        self.scope.read_dice(slot, |reads| reads.is_totalled = true);
        let expr = Expr::new(Op::Slot(slot), [], place);
        Ok(match holds {
            Type::Several(kind) => Typed {
                expr: self.in_play(expr, kind)?,
                holds: Type::List(Type::Thing(kind).into()),
            },
            _ => Typed { expr, holds },
        })
    }

    pub(super) fn book_words(&self) -> &FxHashMap<String, Word> {
        self.words.get_or_init(|| {
            let (tree, mut words) = (self.tree, FxHashMap::default());
            let mut add = |word: &Word| {
                words.entry(name_of(word.text())).or_insert(word.clone());
            };
            let fields = tree.kinds.iter().flat_map(|kind| &kind.fields).chain(&tree.rulings);
            for field in fields.chain(tree.rules.iter().flat_map(|rule| &rule.inputs)) {
                if let Form::Choice(choices) | Form::List(choices) = &field.form {
                    choices.iter().for_each(&mut add);
                }
            }
            let bags = tree.dice.iter().chain(&tree.decks).flat_map(|bag| &bag.words);
            bags.for_each(|(word, _)| add(word));
            for cell in self.program.page.charts.iter().flat_map(|chart| chart.cells()) {
                if cell.is_word() {
                    cell.word.parts().for_each(|part| add(&part));
                }
            }
            words
        })
    }

    /// A name of the rule's that is a thing with this field.
    fn owner_of(&self, field: &str) -> Option<&str> {
        let has = |name: &&str| {
            self.scope.local(name).is_some_and(|(_, it)| self.has_field(&it.holds, field))
        };
        self.scope.names().find(has)
    }

    pub(super) fn value_names(&self) -> Vec<String> {
        let listed = self.scope.items.iter().map(|(item, _)| item.clone());
        let fields =
            listed.chain(self.scope.this.map(Type::Thing)).flat_map(|it| self.part_names(&it));
        let rulings = self.program.rulings.iter().map(|ruling| ruling.name.clone());
        self.scope.names().map(String::from).chain(fields).chain(rulings).collect()
    }

    fn no_such_name(&mut self, name: &Name, words: Option<&Words>) -> Noted {
        let (key, written) = (name.key.as_str(), self.written(name.place));
        if self.tree.doubtful.contains(key) || self.lacks_its_chart(self.scope.this) {
            return Noted;
        }
        let mut known = self.value_names();
        known.retain(|known| known != key);
        known.extend(words.into_iter().flat_map(Words::iter).map(Word::to_string));
        if self.spend(name.place, known.len() * 20).is_err() {
            return Noted;
        }
        let owner = self
            .owner_of(key)
            .or(self.has_field(&Type::Thing(KindId::GAME), key).then_some("game"));
        let halves = key.split_once('-').filter(|(left, _)| self.is_value(left));
        let way_out = match (owner, words) {
            _ if let Some((item, _)) = self.scope.items.last()
                && let Some(hint) = self.name_for_type(key, item) =>
            {
                hint
            }
            (Some(owner), _) => format!("say whose it is, as in {owner}.{key}"),
            _ if self.scope.slot_of(key).is_some() => {
                let way_out = match self.book_words().contains_key(key) {
                    true => format!("for the book's own word, write \"{written}\" in quotes"),
                    false => format!("give it a value on a line above, as in `{key} = 0`"),
                };
                return self.mistake(
                    name.place,
                    format!("{written} has not been set yet"),
                    way_out,
                );
            }
            _ if let Some((left, right)) = halves => {
                format!("to subtract, put a space on each side: {left} - {right}")
            }
            _ if let Some(near) = meant(key, known.iter().map(|it| &**it).chain(GIVEN)) => {
                format!("did you mean {near}?")
            }
            (_, Some(words)) if !words.is_open => self.choices(&Word::new(written), words),
            _ if let ("this", Some((_, names))) = (key, self.scope.items.last())
                && let Some(item) = names.first() =>
            {
                format!("each in the list goes by `{item}`")
            }
            _ if ["true", "false"].contains(&key) => "write yes or no".into(),
            _ if self.deck_called(key).is_some() => format!("write `draw {key}` or count({key})"),
            _ if self.tree.rules.iter().any(|rule| rule.name.key == key) => {
                format!("to run that rule, write a step like `result = do {key}(…)`")
            }
            _ if self.program.kinds.iter().any(|kind| kind.name == key) => {
                format!("for all of them write `every {key}`; for one, add an input `{key}: {key}`")
            }
            _ if self.scope.this.is_some() => format!("add a field for it, as in `{key}: 0`"),
            _ => format!(
                "put a word in quotes: \"{written}\"; for something that the referee types, add \
                 an input like `{key}: number` or `{key}: no`"
            ),
        };
        self.mistake(name.place, format!("nothing here is called {written}"), way_out)
    }
}

/// The name that a word is a slip for, or the first word of: the heading `Speed (kts)` is `speed-kts`.
pub fn meant<'a>(word: &str, among: impl Iterator<Item = &'a str> + Clone) -> Option<String> {
    let longer = among.clone().find(|name| name.split('-').next() == Some(word));
    longer.map(String::from).or_else(|| nearest(word, among))
}
