//! Ships firing.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt::Display;

use super::ship::Fate;
use super::{Fleet, SET, Ship, Table, scouting};
use crate::engine::prelude::*;

arguments! {
    struct Broadside {
        /// the ships that fire
        ships: Vec<Tracked<Ship>> => called("ship").target_without(&["target"]),
        /// the ship that they fire at
        target: Option<Tracked<Ship>> => target().marked_by(&["into"]),
        /// the dice that they throw
        attack: Option<u32> => measure().otherwise("their own"),
        /// an untracked target's
        defence: Option<u32> => measure(),
    }
}

choice! {
    pub enum Effect: "outcome" {
        Miss = "miss", Damaged = "damaged", Sunk = "sunk", Overwhelmed = "overwhelmed",
        Exploded = "exploded",
    }
}

impl Effect {
    /// What becomes of a ship that does not survive it.
    fn fate(self) -> Option<Fate> {
        match self {
            Self::Miss | Self::Damaged => None,
            Self::Sunk => Some(Fate::Sunk),
            Self::Overwhelmed => Some(Fate::Overwhelmed),
            Self::Exploded => Some(Fate::Exploded),
        }
    }
}

results! { struct Struck { hits: u32, outcome: Effect } }

pub fn command() -> Command {
    Command::new("broadside", "ships fire", broadside)
        .about(
            "The attack value in d6, all at one target, which is named last; several ships may \
            fire as one. Each {sea.hit} removes a point of defence, and has one more die: \
            {sea.explode} blows her up. At exactly 0 she sinks; below, she is overwhelmed. Each \
            hit from half her defence on costs {sea.penalty} attack and speed, until she has a \
            `refit`.",
        )
        .examples(&[
            "broadside attack 4 defence 1 = 4 6 5 4 4",
            "add frigate Kent",
            "add frigate Aigle",
            "odds until broadside Kent Aigle",
        ])
        .one_target("all of a ship's guns fire at one target: choose hers")
        .until("Sunk", "broadside")
}

fn broadside(play: &mut Play, args: Broadside) -> Result<Struck> {
    let table = play.game.table::<Table>()?;
    let mut firers = args.ships.clone();
    // A lone ship beside `defence N` is the one that fires.
    let last = || firers.pop_if(|_| args.ships.len() > 1 || args.defence.is_none());
    let named = args.target.clone().or_else(last);
    let mut target = named.unwrap_or_else(|| Tracked::stand_in("the target"));
    if args.defence.is_some() || target.full_defence == 0 {
        target.defence = args.defence.ok_or_else(|| Error::missing("defence"))?;
        target.full_defence = target.full_defence.max(target.defence);
    }
    check_can_fire(play, &firers, &target)?;
    let attack = match args.attack {
        Some(attack) => attack,
        None if firers.iter().all(|ship| ship.full_attack == 0) => {
            return Err(Error::missing("attack"));
        }
        None => firers.iter().map(|ship| ship.attack).fold(0, u32::saturating_add),
    };

    let side = firers.first().and_then(|ship| ship.side);
    play.acts(side);
    play.thrown_by(side);
    scouting::share_fight(play, args.ships.iter().chain(&args.target).map(|ship| ship.id));
    let Damage { hits, outcome, crippling } = fire(play, "broadside", attack, &mut target)?;

    let from = if firers.is_empty() { "" } else { " from " };
    attempt!(play, "A broadside{from}{} at {}.", Phrase::list(&firers, "and"), target);
    let struck = count(hits, "hit");
    let Ship { defence, full_defence, .. } = *target;
    match outcome {
        Effect::Miss => lead!(play, "MISS."),
        Effect::Damaged => {
            play.rests_on(SET, "ship-penalty");
            lead!(play, "DAMAGED. {struck}: {} has defence {defence} of {full_defence}.", target);
        }
        Effect::Sunk => {
            lead!(play, "SUNK. {struck}: {} goes down, but most of her crew live.", target)
        }
        Effect::Overwhelmed => {
            lead!(play, "OVERWHELMED. {struck}: {} goes down, and few live.", target)
        }
        Effect::Exploded => lead!(play, "EXPLODED. {struck}: {} blows up.", target),
    }
    if crippling > 0 {
        say!(play, "She loses {} attack and speed.", crippling * usize::from(table.sea.penalty));
    }
    let is_down = outcome.fate().is_some();
    let again = Broadside { defence: args.defence.and(Some(defence)), ..args };
    play.outcome.miss_if(hits == 0).major_if(is_down).won_if(is_down).repeat_with(&again);
    Ok(Struck { hits, outcome })
}

/// What one attack has done to a ship.
pub struct Damage {
    pub hits: u32,
    pub outcome: Effect,
    /// The hits that cost her attack and speed too.
    pub crippling: usize,
}

pub fn fire(
    play: &mut Play,
    label: impl Display,
    attack: u32,
    target: &mut Tracked<Ship>,
) -> Result<Damage> {
    let table = play.game.table::<Table>()?;
    let hits = play.hits(label, attack, table.sea.hit)?;
    let explodes = play.hits("magazine, for each hit", hits, table.sea.explode)? > 0;
    let outcome = match hits.cmp(&target.defence) {
        _ if explodes => Effect::Exploded,
        _ if hits == 0 => Effect::Miss,
        Ordering::Less => Effect::Damaged,
        Ordering::Equal => Effect::Sunk,
        Ordering::Greater => Effect::Overwhelmed,
    };
    let mut crippling = 0;
    match outcome.fate() {
        // She keeps her guns on record, for the reply of a simultaneous exchange.
        Some(fate) => (target.fate, target.defence) = (fate, 0),
        None => crippling = (0..hits).filter(|_| target.take_hit(table)).count(),
    }
    play.game.put(target);
    Ok(Damage { hits, outcome, crippling })
}

fn check_can_fire(play: &mut Play, firers: &[Tracked<Ship>], target: &Tracked<Ship>) -> Result<()> {
    target.check_afloat(play)?;
    for ship in firers {
        ship.check_afloat(play)?;
        if ship.id == target.id || (ship.side.is_some() && ship.side == target.side) {
            play.refuse(error!("{} and {} are on the same side", ship.name, target.name))?;
        }
    }
    let fleets = BTreeSet::from_iter(firers.iter().chain([target]).filter_map(|ship| ship.fleet));
    let fleets = Vec::from_iter(fleets.into_iter().filter_map(|id| play.game.get::<Fleet>(id)));
    fleets.iter().try_for_each(|fleet| fleet.check_in_reach(play))
}
