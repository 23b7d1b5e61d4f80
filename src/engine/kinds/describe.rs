//! A thing's fields and its state, gathered from every set that keeps something in it.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;

use super::{FieldSet, Measure, Scale};
use crate::base::error::Result;
use crate::base::phrase::Phrase;
use crate::base::value::{Value, Values};
use crate::engine::{Game, RuleSet};
use crate::model::{Field, FieldValue, Id, Input, Kind, Thing};

impl Field {
    /// Every thing but a side has one, outside its parts.
    pub fn side() -> Self {
        Self {
            key: "side".into(),
            help: "whose it is".into(),
            input: Input::Link,
            kinds: vec![Kind::SIDE],
            takes_fractions: false,
        }
    }

    pub fn is_side(&self) -> bool {
        self.key == "side"
    }
}

impl<'a> Game<'a> {
    /// The active set's come first where their names may be another's too, so that its own win.
    pub(super) fn field_sets(&self, kind: &Kind) -> Vec<&'a dyn FieldSet> {
        let mut all = Vec::from_iter(self.rules.field_sets(kind).iter().map(Rc::as_ref));
        all.sort_by_key(|fields| !self.outranks_others(*fields));
        all
    }

    /// Parts are written to fit together. Fields made at run time are not.
    fn outranks_others(&self, fields: &dyn FieldSet) -> bool {
        fields.shared_as().is_none()
            && self.active().field_sets.iter().any(|own| own.is_same(fields))
    }

    /// Those of the active set and of no set. If the active set has none for the kind, those of
    /// the first that has. Beyond these, any that `thing` has put to use.
    pub(super) fn field_sets_shown(
        &self,
        kind: &Kind,
        thing: Option<&Thing>,
    ) -> Vec<&'a dyn FieldSet> {
        let is_shown = self.shows_fields(kind, thing);
        self.rules.field_sets(kind).iter().map(Rc::as_ref).filter(|it| is_shown(*it)).collect()
    }

    fn shows_fields(&self, kind: &Kind, thing: Option<&Thing>) -> impl Fn(&dyn FieldSet) -> bool {
        let plain = self.rules.plain();
        let leading = self.sets().find(|set| set.plays_with(kind) && !plain.plays_with(kind));
        let own = [leading.unwrap_or(self.active()), plain].map(|set| &set.field_sets);
        move |fields| {
            own.iter().copied().flatten().any(|own| own.is_same(fields))
                || thing.is_some_and(|thing| fields.is_in_use(thing, self))
        }
    }

    /// Every field that can be typed for a kind, its side first.
    pub fn fields(&self, kind: &Kind) -> Vec<Field> {
        with_side(kind, self.field_sets(kind))
    }

    /// Those of every game and of the sets in play, and any that `thing` has put to use.
    fn field_sets_in_play(&self, kind: &Kind, thing: Option<&Thing>) -> Vec<&'a dyn FieldSet> {
        let sets = self.sets_in_play();
        let has_it = |set: &RuleSet, fields: &dyn FieldSet| {
            set.field_sets.iter().any(|own| own.is_same(fields))
                || fields.shared_as().is_some() && set.borrowed_kinds.contains(kind)
        };
        let mut all = self.field_sets(kind);
        all.retain(|fields| {
            fields.is_universal()
                || has_it(self.rules.plain(), *fields)
                || sets.iter().any(|set| has_it(set, *fields))
                || thing.is_some_and(|thing| fields.is_in_use(thing, self))
        });
        // A thing of another game is not left without its fields.
        if all.is_empty() && thing.is_some() { self.field_sets(kind) } else { all }
    }

    pub fn fields_in_play(&self, kind: &Kind, thing: Option<&Thing>) -> Vec<Field> {
        let mut fields = with_side(kind, self.field_sets_in_play(kind, thing));
        fields.retain(|field| !self.is_worked_out(kind, &field.key));
        fields
    }

    /// Whether the rulebook that a kind is played under works out a field of this name.
    pub fn is_worked_out(&self, kind: &Kind, key: &str) -> bool {
        self.rules.field_sets(kind).iter().any(|fields| fields.works_out(key))
            && self.field_sets_shown(kind, None).iter().any(|fields| fields.works_out(key))
    }

    /// Those worth mentioning in help and hints.
    pub fn usual_fields(&self, kind: &Kind) -> Vec<Field> {
        with_side(kind, self.field_sets_shown(kind, None))
    }

    /// The kinds of every game and of the sets in play, the active set's first.
    pub fn kinds_in_play(&self) -> Vec<&'a Kind> {
        let sets = self.sets_in_play();
        let rank = |kind: &Kind| sets.iter().position(|set| set.plays_with(kind));
        let kinds =
            self.rules.kinds().filter(|kind| !self.field_sets_in_play(kind, None).is_empty());
        kinds.sorted_by_key(|kind| rank(kind).unwrap_or(usize::MAX)).collect()
    }

    /// The field that says which type of its kind a thing is.
    pub fn type_field(&self, kind: &Kind) -> Option<Field> {
        let of_a_book = self.field_sets(kind).into_iter().find_map(FieldSet::type_field).cloned();
        of_a_book.or_else(|| {
            self.fields_in_play(kind, None).into_iter().find(|field| field.key == "type")
        })
    }

    /// Whether a field counts what has been suffered, like casualties or damage.
    pub fn is_a_tally(&self, kind: &Kind, field: &Field) -> bool {
        self.rules.field_sets(kind).iter().any(|fields| fields.is_a_tally(field))
    }

    /// Whether a field records what a rule has done, like the fall of a town.
    pub fn is_a_verdict(&self, kind: &Kind, field: &Field) -> bool {
        self.rules.field_sets(kind).iter().any(|fields| fields.is_a_verdict(field))
    }

    /// The kinds that are worth suggesting for `add`: those of the active set and of no set.
    pub fn usual_kinds(&self) -> Vec<&'a Kind> {
        let sets = [self.active(), self.rules.plain()];
        let is_in_play = |kind: &&Kind| sets.iter().any(|set| set.plays_with(kind));
        self.rules.kinds().filter(is_in_play).filter(|kind| self.made_by(kind).is_none()).collect()
    }

    /// A field as it is stored.
    pub fn field_value(&self, thing: &Thing, field: &Field) -> Option<Value> {
        if field.is_side() {
            return thing.side.value(self);
        } else if field.is_own() {
            return self.own_value(thing, &field.key);
        }
        let mut all = self.rules.field_sets(&thing.kind).iter();
        all.find(|fields| fields.fields().contains(field))?.get(thing, field, self)
    }

    /// Everything that `show NAME` gives a program.
    pub fn values(&self, thing: &Thing) -> Result<Values> {
        let in_play = self.field_sets_in_play(&thing.kind, Some(thing));
        let all = self.rules.field_sets(&thing.kind).iter().map(Rc::as_ref);
        self.values_in(
            thing,
            all.filter(|fields| in_play.iter().any(|own| own.is_same(*fields))).collect(),
        )
    }

    /// The same with the fields of every game, in play or not.
    pub fn all_values(&self, thing: &Thing) -> Result<Values> {
        self.values_in(thing, self.rules.field_sets(&thing.kind).iter().map(Rc::as_ref).collect())
    }

    /// Those of them that it shows a referee.
    pub fn values_shown(&self, thing: &Thing) -> Result<Values> {
        self.values_in(thing, self.field_sets_shown(&thing.kind, Some(thing)))
    }

    fn values_in(&self, thing: &Thing, mut field_sets: Vec<&dyn FieldSet>) -> Result<Values> {
        let mut values = Values::default()
            .with("name", thing.name.to_string())
            .with("kind", thing.kind.to_string());
        values.0.extend(thing.side.value(self).map(|side| ("side".into(), side)));
        // Of two fields of one name, the later stands.
        field_sets.sort_by_key(|fields| self.outranks_others(*fields));
        for fields in &field_sets {
            let stored = fields.fields().iter();
            let stored =
                stored.filter_map(|it| Some((it.key.clone(), fields.get(thing, it, self)?)));
            values.overlay(Values(stored.collect()));
        }
        for fields in &field_sets {
            values.overlay(fields.derived(thing, self)?);
        }
        values.overlay(self.own_values(thing));
        Ok(values)
    }

    /// Its state in a few words.
    pub fn summary(&self, thing: &Thing) -> Result<Phrase> {
        let mut in_play = self.field_sets_shown(&thing.kind, Some(thing));
        in_play.sort_by_key(|fields| fields.summary_rank());
        let parts = in_play.iter().map(|fields| fields.summary(thing, self));
        let fate = self.fate(thing).map(Phrase::from);
        Ok(Phrase::join(parts.collect::<Result<Vec<_>>>()?.into_iter().chain(fate), ", "))
    }

    pub fn fate(&self, thing: &Thing) -> Option<&'static str> {
        self.rules.field_sets(&thing.kind).iter().find_map(|fields| fields.fate(thing, self))
    }

    /// Whether any set has put it out of the game.
    pub fn is_out(&self, id: Id) -> bool {
        self.thing(id).is_some_and(|thing| self.fate(thing).is_some())
    }

    /// The heading that it stands under in the roster, if not its kind.
    pub fn group(&self, thing: &Thing) -> Option<String> {
        self.rules.field_sets(&thing.kind).iter().find_map(|fields| fields.group(thing))
    }

    pub fn is_listed(&self, thing: &Thing) -> bool {
        self.rules.field_sets(&thing.kind).iter().all(|fields| fields.is_listed())
    }

    /// The field that `lose` takes from, unless it is told another.
    pub fn usual_loss(&self, kind: &Kind) -> &'a str {
        self.field_sets(kind).into_iter().find_map(FieldSet::loses).unwrap_or("men")
    }

    /// Men are counted whatever is being played; all else only by the sets in play.
    pub fn measures(&self, thing: &Thing) -> Result<Vec<Measure>> {
        let (is_shown, mut all) = (self.shows_fields(&thing.kind, Some(thing)), Vec::new());
        for fields in self.rules.field_sets(&thing.kind) {
            let measures = fields.measures(thing, self)?.into_iter();
            all.extend(measures.filter(|(scale, _)| *scale == Scale::MEN || is_shown(&**fields)));
        }
        Ok(all)
    }

    /// What a side can put in the field.
    pub fn strength(&self, side: Id) -> Result<BTreeMap<Scale, u64>> {
        let mut strength = BTreeMap::<Scale, u64>::new();
        for thing in self.things().filter(|it| it.side == Some(side) && !it.is_component()) {
            if self.fate(thing).is_some() {
                continue;
            }
            for (scale, amount) in self.measures(thing)? {
                if scale.noun.is_some() {
                    let sum = strength.entry(scale).or_default();
                    *sum = sum.saturating_add(amount);
                }
            }
        }
        Ok(strength)
    }
}

fn with_side(kind: &Kind, field_sets: Vec<&dyn FieldSet>) -> Vec<Field> {
    let fields = field_sets.into_iter().flat_map(FieldSet::fields).cloned();
    (*kind != Kind::SIDE).then(Field::side).into_iter().chain(fields).collect()
}
