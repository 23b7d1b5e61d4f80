//! What time at sea does to a ship, and what a port does for her.

use super::clock::{self, Check};
use super::ship::Fate;
use super::supply::{self, Region};
use super::{Fleet, Ship, Table};
use crate::base::calendar::Month;
use crate::engine::prelude::*;
use crate::model::Calendar;

pub fn risks_scurvy(ship: &Tracked<Ship>, month: Month, game: &Game) -> Result<bool> {
    let calendar = game.single::<Calendar>();
    let has_sailed = ship.sailed.is_some_and(|sailed| calendar.month_of(sailed) <= month);
    if !has_sailed || !ship.is_afloat() {
        return Ok(false);
    }
    let months = ship.months_at_sea(calendar.middle_of(month)?).unwrap_or(0);
    let region = ship.region_in(game);
    let is_sickly =
        region != Region::Temperate && supply::is_sickly(ship.side, region, month, game)?;
    Ok(is_sickly || months >= game.table::<Table>()?.sea.fresh_months)
}

/// The season's check for wear falls in its last month.
pub fn risks_wear(ship: &Tracked<Ship>, month: Month, game: &Game) -> bool {
    ship.is_seaworthy()
        && ship.region_in(game) != Region::Temperate
        && month.plus(1).of_season() == 0
}

pub fn check_scurvy(play: &mut Play, ship: &mut Tracked<Ship>) -> Result<bool> {
    let table = play.game.table::<Table>()?;
    play.thrown_by(ship.side);
    let disrupted = play.test(format_args!("scurvy in {}", ship.name), table.sea.scurvy)?;
    if disrupted && ship.is_tracked() {
        ship.disrupt(table);
        play.game.put(ship);
    }
    Ok(disrupted)
}

choice! {
    pub enum Wear: "outcome" { Sound = "sound", Disabled = "disabled", Lost = "lost" }
}

pub fn check_wear(play: &mut Play, ship: &mut Tracked<Ship>) -> Result<Wear> {
    let sea = &play.game.table::<Table>()?.sea;
    play.thrown_by(ship.side);
    if !play.test(format_args!("wear in {}", ship.name), sea.wear)? {
        return Ok(Wear::Sound);
    }
    let is_lost = play.test(format_args!("loss of the disabled {}", ship.name), sea.wear_lost)?;
    ship.fate = if is_lost { Fate::Lost } else { Fate::Disabled };
    play.game.put(ship);
    Ok(if is_lost { Wear::Lost } else { Wear::Disabled })
}

arguments! {
    struct AtSea {
        /// the ship that is checked
        ship: Option<Tracked<Ship>> => marked_by(&["for"]),
    }
    struct InPort {
        /// the ships, or whole fleets
        ships: Vec<Id> [Ship | Fleet] => called("ship").required(),
    }
}
results! {
    struct Scurvy { disrupted: bool }
    struct Worn { outcome: Wear }
}

pub fn commands() -> [Command; 4] {
    [
        Command::new("scurvy", "a month too long at sea", scurvy)
            .about(
                "Monthly, after {sea.fresh-months} months at sea, and for temperate ships in the \
                tropics' bad seasons: {sea.scurvy} on d100 disrupts her, halving attack and \
                defence (once, rounding up). She bears one disruption for each \
                {sea.defence-per-disruption} of defence, and the next ends her. `next` makes \
                these checks.",
            )
            .examples(&["scurvy = 32"])
            .until("Disrupted", "month"),
        Command::new("wear", "a season in the tropics", wear)
            .about(
                "Each season in the tropics: {sea.wear} on d100 disables her until she has a \
                `refit`, and then {sea.wear-lost} on a second loses her. `next` makes this check \
                at the end of each season.",
            )
            .examples(&["wear = 2 100"])
            .until("Disabled or lost", "season"),
        Command::new("resupply", "fresh food and water", resupply)
            .about(
                "A port, a merchant flotilla or a prize resupplies a ship: her time at sea starts \
                again, and her disruptions are cured.",
            )
            .examples(&["add frigate Kent", "resupply Kent"]),
        Command::new("refit", "repair in a dockyard", refit)
            .about(
                "A dockyard repairs a ship: her attack, defence and speed are made whole, she is \
                no longer disabled, and she is resupplied.",
            )
            .examples(&["add frigate Kent", "lose Kent 2 defence", "refit Kent"]),
    ]
}

/// The ship named, with this check marked as made so that `next` does not make it again.
fn checked_ship(play: &mut Play, AtSea { ship }: AtSea, check: Check) -> Result<Tracked<Ship>> {
    let Some(ship) = ship else { return Ok(Tracked::stand_in("the ship")) };
    ship.check_afloat(play)?;
    if let Some(now) = play.game.date().map(|date| date.month()) {
        let month = if check == Check::Wear { now.plus(2 - now.of_season()) } else { now };
        if clock::mark_done(&mut play.game, month, ship.id, check).is_none() {
            play.refuse_repeat(
                error!("{} has had that check already", ship.name).hint("move the date on"),
            )?;
        }
    }
    Ok(ship)
}

fn scurvy(play: &mut Play, args: AtSea) -> Result<Scurvy> {
    let mut ship = checked_ship(play, args, Check::Scurvy)?;
    let disrupted = check_scurvy(play, &mut ship)?;
    attempt!(play, "A check for scurvy in {}.", ship);
    if !disrupted {
        lead!(play, "NOT DISRUPTED.");
    } else if !ship.is_afloat() {
        lead!(play, "DISRUPTED once too often: {} is lost.", ship);
    } else if ship.is_tracked() {
        lead!(play, "DISRUPTED. {} has attack {}, defence {}.", ship, ship.attack, ship.defence);
    } else {
        lead!(play, "DISRUPTED. Halve her attack and defence, if they are not halved already.");
    }
    play.outcome.miss_if(!disrupted).won_if(disrupted);
    Ok(Scurvy { disrupted })
}

fn wear(play: &mut Play, args: AtSea) -> Result<Worn> {
    let mut ship = checked_ship(play, args, Check::Wear)?;
    let outcome = check_wear(play, &mut ship)?;
    attempt!(play, "A check for worm in {}.", ship);
    match outcome {
        Wear::Sound => lead!(play, "SOUND."),
        Wear::Disabled => lead!(play, "DISABLED. She must go to a dockyard."),
        Wear::Lost => lead!(play, "LOST. She is past repair."),
    }
    play.outcome.miss_if(outcome == Wear::Sound).won_if(outcome != Wear::Sound);
    Ok(Worn { outcome })
}

/// Resupplies each ship named, and each ship of a fleet named, and gives them back.
fn resupply_all(play: &mut Play, InPort { ships }: InPort) -> Result<Vec<Tracked<Ship>>> {
    let game = &play.game;
    let of = |id| game.get::<Fleet>(id).map_or(Vec::from_iter(game.get(id)), |it| it.ships(game));
    let mut ships = Vec::from_iter(ships.into_iter().flat_map(of));
    if ships.is_empty() {
        return Err(error!("that fleet has no ships").hint("`set SHIP fleet NAME` gives it one"));
    }
    for ship in &mut ships {
        ship.check_afloat(play)?;
        let sailed = ship.sailed.and(play.game.date());
        ship.resupply(sailed);
        play.game.put(ship);
    }
    Ok(ships)
}

fn resupply(play: &mut Play, args: InPort) -> Result<()> {
    let ships = resupply_all(play, args)?;
    lead!(play, "Resupplied: {}.", Phrase::list(&ships, "and"));
    Ok(())
}

fn refit(play: &mut Play, args: InPort) -> Result<()> {
    let ships = resupply_all(play, args)?;
    ships.iter().for_each(|ship| play.game.update(ship.id, Ship::repair));
    lead!(play, "Repaired and resupplied: {}.", Phrase::list(&ships, "and"));
    Ok(())
}
