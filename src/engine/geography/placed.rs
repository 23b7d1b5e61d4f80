//! The `place` of a force whose set has no field of its own for that.

use crate::base::value::Value;
use crate::engine::kinds::FieldSet;
use crate::engine::prelude::*;
use crate::model::geography::{Location, Place, Station};
use crate::model::{Field, FieldValue, Input, Kind, Thing};

pub struct Placed {
    kind: Kind,
    fields: [Field; 1],
}

impl Placed {
    pub fn new(kind: Kind) -> Self {
        let place = Field {
            key: "place".into(),
            help: "where it is, or the last town that it reached".into(),
            input: Input::Text,
            kinds: vec![Place::KIND],
            takes_fractions: false,
        };
        Self { kind, fields: [place] }
    }
}

impl FieldSet for Placed {
    fn kind(&self) -> Kind {
        self.kind.clone()
    }

    fn fields(&self) -> &[Field] {
        &self.fields
    }

    fn get(&self, thing: &Thing, field: &Field, game: &Game) -> Option<Value> {
        field.shown(thing.annex::<Station>()?.place.value(game)?, game)
    }

    fn set(&self, id: Id, field: &Field, text: &str, game: &mut Game) -> Result<()> {
        let place = FieldValue::read(text, field, game)?;
        game.put_annex(id, Station { place, march: None });
        Ok(())
    }

    fn settle(&self, id: Id, edit: &Edit, play: &mut Play) -> Result<()> {
        if !edit.has("place") {
            return Ok(());
        }
        let side = play.game.thing(id).and_then(|force| force.side);
        match (play.game.station(id).place, side) {
            (Some(Location::Town(town)), Some(side)) => play.game.make_known(town, side),
            (Some(Location::Named(name)), _) if !play.game.network().is_empty() => {
                tip!(play, "No town is called {name}, so it is off the map.");
            }
            _ => {}
        }
        play.look_around(id)
    }

    fn summary(&self, thing: &Thing, game: &Game) -> Result<Phrase> {
        game.whereabouts(thing.id)
    }

    fn derived(&self, thing: &Thing, game: &Game) -> Result<Values> {
        game.values_of_march(thing.id, thing.annex().and_then(Station::marching))
    }

    fn derived_fields(&self) -> &'static [(&'static str, Derived)] {
        &[("bound", Derived::Text), ("arrives", Derived::Text)]
    }

    fn is_in_use(&self, thing: &Thing, _: &Game) -> bool {
        thing.annex::<Station>().is_some()
    }

    fn loses(&self) -> Option<&str> {
        None
    }

    fn summary_rank(&self) -> i8 {
        1
    }
}
