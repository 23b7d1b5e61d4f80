//! Who besieges whom, worked out where the referee has not said.

use super::{Parallel, Sap, Wall};
use crate::base::choice::Choice;
use crate::engine::prelude::*;
use crate::rules::common::{Combatant, Role};

/// The role that a side was given, or that its name or what it owns implies.
fn evident_role(side: &Tracked<Combatant>, game: &Game) -> Option<Role> {
    let implied = || {
        let works = [
            (Wall::KIND, Role::Defender),
            (Sap::KIND, Role::Besieger),
            (Parallel::KIND, Role::Besieger),
        ];
        let first = |(kind, role)| {
            Some((game.of_kind(&kind).find(|work| work.side == Some(side.id))?.id, role))
        };
        works.into_iter().filter_map(first).min_by_key(|&(id, _)| id).map(|(_, role)| role)
    };
    side.role.or_else(|| Role::from_word(side.name.key().trim_end_matches('s'))).or_else(implied)
}

pub fn role_of(side: Option<Id>, game: &Game) -> Option<Role> {
    let opposite = || game.all().find_map(|other| evident_role(&other, game)).map(Role::other);
    evident_role(&game.get(side)?, game).or_else(opposite)
}

pub fn side_in(role: Role, game: &Game) -> Option<Id> {
    let sides = || game.all::<Combatant>();
    let inferred = || sides().find(|side| role_of(Some(side.id), game) == Some(role));
    sides().find(|side| side.role == Some(role)).or_else(inferred).map(|side| side.id)
}
