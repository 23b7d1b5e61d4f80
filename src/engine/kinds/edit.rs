//! Writing typed fields into a thing.

use super::Edit;
use crate::base::error::Result;
use crate::base::text::fold;
use crate::engine::{Game, Play};
use crate::model::{Field, FieldValue, Id};

/// A field, and its value as typed.
pub type Assignment = (Field, String);

/// Writes fields into a thing, and lets each of its parts draw the consequences.
pub fn assign(play: &mut Play, id: Id, assignments: &[Assignment], is_new: bool) -> Result<()> {
    let Some(kind) = play.game.thing(id).map(|thing| thing.kind.clone()) else { return Ok(()) };
    let field_sets = play.game.rules.field_sets(&kind);
    if is_new {
        field_sets.iter().try_for_each(|fields| fields.start(id, &mut play.game))?;
    }
    write_fields(&mut play.game, id, assignments, is_new)?;
    play.game.draw_fog_over(id, is_new);
    let declared = assignments.iter().filter(|(field, _)| !field.is_own());
    let edit = Edit { is_new, fields: declared.map(|(field, _)| field.key.clone()).collect() };
    field_sets.iter().try_for_each(|fields| fields.settle(id, &edit, play))
}

/// The writing alone, for things that must all be there before any draws its consequences.
pub fn write_fields(
    game: &mut Game,
    id: Id,
    assignments: &[Assignment],
    is_new: bool,
) -> Result<()> {
    let field_sets =
        game.named_thing(id).map_or(&[][..], |thing| game.rules.field_sets(&thing.kind));
    for (field, text) in assignments {
        if field.is_side() {
            let side = FieldValue::read(text, field, game)?;
            game.update_thing(id, |thing| thing.side = side);
        } else if field.is_own() {
            // In a roster, None may be a unit's armour.
            let is_emptied = !is_new && fold(text) == "none";
            game.set_own(id, field, (!is_emptied).then_some(text));
        } else if let Some(fields) = field_sets.iter().find(|it| it.fields().contains(field)) {
            fields.set(id, field, text, game)?;
        }
    }
    Ok(())
}
