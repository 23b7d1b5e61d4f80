//! A kind's fields as the parameters of `add` and `set`, and their arguments as assignments.

use itertools::Itertools;

use super::Assignment;
use crate::base::error::{Result, error};
use crate::base::text::{Text, list};
use crate::engine::Game;
use crate::engine::command::{Arg, Args, Names, Numbers, Param, Takes, WordRole};
use crate::model::{Field, Input, Kind, Thing};

/// Sets the key of a field's argument apart from those of the command itself.
const FIELD: &str = "field.";
/// Comes between the key of a field and one of its rows.
const ROW: char = ':';

/// A set offers this so that a thing can be added with its members: `add fleet Home 2 frigates`.
/// The member has a type, and a link to the whole.
pub struct Members {
    pub whole: Kind,
    pub member: Kind,
}

/// A rulebook offers this for each kind that is a part of another.
pub struct Components {
    pub whole: Kind,
    pub part: Kind,
    /// The keys of the part's fields for its whole, and for how many it stands for.
    pub link: String,
    pub count: String,
}

impl Field {
    /// One parameter, or one for each of its rows.
    pub fn params(&self) -> Vec<Param> {
        let number = Numbers {
            noun_first: true,
            fractions: self.takes_fractions,
            as_written: true,
            ..Numbers::default()
        };
        let (takes, markers): (Takes, &[&str]) = match &self.input {
            Input::Rows(rows) => {
                return rows.iter().map(|row| self.row_param(row, number)).collect();
            }
            Input::Number { .. } => (Takes::Number(number), &["with"]),
            Input::Flag => (Takes::YesNo, &["with"]),
            Input::Choice(words) => (Takes::Choice(words.clone()), &[]),
            Input::Text => (Takes::Label, &[]),
            Input::Date => (Takes::Date, &[]),
            Input::Own => (Takes::Value, &[]),
            Input::Link => {
                let is_a_side = self.kinds == [Kind::SIDE];
                let names =
                    Names { kinds: self.kinds.clone(), or_new: is_a_side, stand_ins: vec![] };
                (
                    Takes::Name(names),
                    if is_a_side { &["for", "on", "to"] } else { &["in", "into", "on", "to"] },
                )
            }
        };
        let param = self
            .param(format!("{FIELD}{}", self.key), takes)
            .called(self.word())
            .marked_by(markers);
        // A town has a side, and one that it was taken from.
        vec![if self.is_side() { param.usual() } else { param }]
    }

    fn param(&self, key: String, takes: Takes) -> Param {
        Param {
            role: WordRole::Field,
            ..Param::new(key, takes).bystander().help(self.help.clone())
        }
    }

    fn row_param(&self, row: &Text, number: Numbers) -> Param {
        let takes = Takes::Number(Numbers { noun_first: false, ..number });
        let param = self.param(format!("{FIELD}{}{ROW}{row}", self.key), takes);
        Param { group: Some(self.word().into()), ..param.called(row.clone()).marked_by(&["with"]) }
    }
}

impl Game<'_> {
    /// Fails if a kind's fields cannot be known, as those of a rulebook with a mistake cannot.
    pub fn check_usable(&self, kind: &Kind) -> Result<()> {
        self.rules.field_sets(kind).iter().try_for_each(|fields| fields.check_usable())
    }

    /// What can be typed into a thing, or into a new one. A thing's own fields come before those
    /// of a set that is not being played, since a roster's Morale may be other than ours.
    pub fn typed_fields(&self, kind: &Kind, thing: Option<&Thing>) -> Vec<Field> {
        let own = thing.map(|thing| self.own_fields(thing)).unwrap_or_default();
        let all = own.into_iter().chain(self.fields_in_play(kind, thing));
        all.chain(self.own_fields_of_kind(kind)).unique_by(|field| field.key.clone()).collect()
    }

    /// The field that an argument's key means. It may be another game's, or one that is being made.
    pub fn field_keyed(&self, kind: &Kind, thing: Option<&Thing>, key: &str) -> Result<Field> {
        if self.is_worked_out(kind, key) {
            let others = self.typed_fields(kind, thing);
            return Err(error!(
                "a {kind}'s {} is worked out, and cannot be set",
                key.replace('_', "-")
            )
            .hint(format!("what can be set is {}", list(others.iter().map(Field::word), "or"))));
        }
        let own = thing.map(|thing| self.own_fields(thing)).unwrap_or_default();
        let in_play = own.into_iter().chain(self.fields_in_play(kind, thing));
        let found = in_play.chain(self.fields(kind)).find(|field| field.key == key);
        found.map_or_else(|| Field::own(key), Ok)
    }

    /// The fields among a command's arguments, each with its value as a cell would have it.
    pub fn assignments(
        &self,
        kind: &Kind,
        thing: Option<&Thing>,
        args: &Args,
    ) -> Result<Vec<Assignment>> {
        let given = args.0.iter().filter_map(|(key, arg)| Some((key.strip_prefix(FIELD)?, arg)));
        let assignment = |(key, arg): (&str, &Arg)| {
            let value = match arg {
                Arg::Thing { id } => {
                    let linked =
                        self.named_thing(*id).ok_or_else(|| error!("its {key} is not there"))?;
                    linked.name.to_string()
                }
                Arg::Number(number) => number.to_string(),
                Arg::Text(text) => text.to_string(),
            };
            Ok(match key.split_once(ROW) {
                Some((key, row)) => (self.field_keyed(kind, thing, key)?, format!("{value} {row}")),
                None => (self.field_keyed(kind, thing, key)?, value),
            })
        };
        given.map(assignment).collect()
    }
}
