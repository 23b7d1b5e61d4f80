//! What armies, fleets and towns are to the map.

use super::force::Force;
use super::unit::UnitType;
use super::{
    ALLIES, Army, Battle, FALLING_BACK, FORTRESS, Fleet, MEETING, SCOUTING, SET, Service, Ship,
    Table, Town, Unit, WITHIN, history, scouting,
};
use crate::base::text::fold;
use crate::engine::Changed;
use crate::engine::geography::{Arrived, Forces, Matter};
use crate::engine::prelude::*;
use crate::model::geography::{Location, Position, Station};
use crate::model::{Kind, Thing};

pub struct Armies;

impl Forces for Armies {
    fn kinds(&self) -> &[Kind] {
        const { &[Army::KIND] }
    }

    fn pace(&self, _: &Thing, game: &Game) -> Result<Decimal> {
        Ok(super::route::Pace::of(game)?.daily)
    }

    fn strength(&self, thing: &Thing, game: &Game) -> Result<u32> {
        Ok(match thing.part::<Fleet>() {
            Some(fleet) => fleet.sailors(game),
            None if let Some(ship) = thing.part::<Ship>() => ship.crew,
            None => Force::of(thing.id, game)?.men(),
        })
    }

    fn judge(&self, men: u32, game: &Game) -> Result<u32> {
        scouting::judge(men, game)
    }

    fn scouting_miles(&self, game: &Game) -> Result<Decimal> {
        Ok(game.table_or_printed::<Table>()?.scouting.miles.into())
    }

    fn behind(&self, thing: &Thing, game: &Game) -> Vec<Id> {
        behind(thing, game)
    }

    fn station(&self, army: &Thing) -> Station {
        let station =
            |army: Tracked<Army>| Station { place: army.place.clone(), march: army.orders.clone() };
        army.part().map(station).unwrap_or_default()
    }

    /// An army that has moved takes on the ground that it has come to.
    fn put_station(&self, army: Id, Station { place, march }: Station, game: &mut Game) {
        let Some(mut army) = game.get::<Army>(army) else { return };
        let was = army.position(game);
        (army.place, army.orders) = (place, march);
        let road = army.orders.as_ref().and_then(|march| march.journey.legs.first().copied());
        match (army.position(game), road) {
            (Some(now), _) if was.is_some_and(|was| was.is_with(now)) => {}
            (Some(Position::At(town)), _) => army.enter(town, game),
            (Some(Position::Between { .. }), Some(road)) => {
                (army.terrain, army.outside) = (road.terrain, false)
            }
            _ => {}
        }
        game.put(&army);
    }

    fn is_lost(&self, army: &Thing, game: &Game) -> bool {
        history::is_extinct(army, game)
    }

    fn is_fortress(&self, town: &Thing, game: &Game) -> bool {
        is_fortress(town.id, game)
    }

    fn is_besieged(&self, town: &Thing) -> bool {
        town.part::<Town>().is_some_and(|town| town.besieged.is_some())
    }

    fn detour(&self, game: &Game) -> Result<Decimal> {
        Ok(game.table::<Table>()?.march.detour)
    }

    fn is_sheltered(&self, army: &Thing, game: &Game) -> bool {
        army.part::<Army>().is_some_and(|army| army.fortress(game).is_some())
    }

    fn is_engaged(&self, army: &Thing, game: &Game) -> bool {
        let Some(army) = army.part::<Army>() else { return false };
        let is_shut_in =
            |town: Tracked<Town>| town.besieged.is_some() && army.is_within(&town, game);
        Battle::is_fought_by(army.id, game) || army.town(game).is_some_and(is_shut_in)
    }

    fn choices(&self, [one, other]: [&Thing; 2], game: &Game) -> (String, Vec<Invocation>) {
        let (Some(one), Some(other)) = (one.part::<Army>(), other.part::<Army>()) else {
            return Default::default();
        };
        let battles = [(&one, &other), (&other, &one)].map(|(attacker, defender)| {
            fight(attacker.id, defender.fortress(game).map_or(defender.id, |town| town.id))
        });
        (decision(&one, &other, game), battles.into())
    }

    fn choices_at(&self, army: &Thing, town: &Thing, game: &Game) -> Option<String> {
        let is_open = Force::of(town.id, game).is_ok_and(|garrison| garrison.members.is_empty());
        let verb = if is_open { "occupy" } else { "besiege" };
        let is_undecided = !self.is_besieged(town);
        is_undecided.then(|| format!("`{verb} {} with {}`", town.name.typed(), army.name.typed()))
    }

    fn assumption(&self, matter: Matter) -> Option<&'static str> {
        Some(match matter {
            Matter::Meeting => MEETING,
            Matter::Fortress => FORTRESS,
            Matter::Scouting => SCOUTING,
            Matter::Alliance => ALLIES,
            Matter::FallingBack => FALLING_BACK,
        })
    }
}

pub fn fight(attacker: Id, defender: Id) -> Invocation {
    Invocation::bare(SET, "battle").with("attacker", attacker).with("defender", defender)
}

/// What the referee may do about two enemies in one spot.
fn decision(one: &Tracked<Army>, other: &Tracked<Army>, game: &Game) -> String {
    let sheltered = [(one, other), (other, one)].into_iter().find_map(|(outside, within)| {
        Some((outside.name.typed(), within.name.typed(), within.fortress(game)?))
    });
    let Some((outside, within, fortress)) = sheltered else {
        let (one, other) = (one.name.typed(), other.name.typed());
        return format!("`battle {one} {other}`, attacker first, or `march` one away");
    };
    let town = fortress.name.typed();
    let siege = match fortress.besieged {
        None => format!("`besiege {town} with {outside}`, "),
        Some(_) => String::new(),
    };
    format!(
        "{siege}`battle {outside} {town}` to assault it, `battle {within} {outside}` to sally \
        out, or `march` one away"
    )
}

pub fn arrived(play: &mut Play, &Arrived { force }: &Arrived) -> Result<()> {
    if let Some(army) = play.game.get::<Army>(force).filter(|army| army.outside) {
        play.assumes(WITHIN);
        let way_in = advice!(": `set {} outside no` lets it in.", army.name.typed());
        say!(play, "{} halts outside the siege lines{}", army, way_in);
    }
    Ok(())
}

/// A garrison belongs to its town, and so to no army. Figures that are on show stay so.
fn behind(thing: &Thing, game: &Game) -> Vec<Id> {
    let linked = match thing.part::<Battle>() {
        Some(battle) => vec![battle.attacker, battle.defender],
        None if let Some(ship) = thing.part::<Ship>() => vec![Some(thing.id), ship.fleet],
        None if let Some(regiment) = thing.part::<Service>() => {
            vec![regiment.army.filter(|_| thing.is_secret() || !regiment.is_figures)]
        }
        None => vec![Some(thing.id), thing.owner()],
    };
    let linked = linked.into_iter().filter_map(|id| game.thing(id));
    linked
        .filter(|it| it.is::<Army>() || it.is::<Fleet>() || it.is::<Ship>())
        .map(|it| it.id)
        .collect()
}

pub fn is_fortress(town: Id, game: &Game) -> bool {
    game.glance_at_owned::<Unit>(town)
        .any(|(_, unit)| unit.r#type == UnitType::Fort && unit.is_alive())
}

/// The refusal of what two armies, or an army and a town, can do only in one place. With no roads
/// there is none, and it is for the referee to say.
pub fn apart(one: Id, other: Id, game: &Game) -> Option<Error> {
    let (here, there) = (game.position(one)?, game.position(other)?);
    if here.is_with(there) || game.network().is_empty() {
        return None;
    }
    let (one, other) = (game.thing(one)?, game.thing(other)?);
    let (here, there) = (here.told(game), there.told(game));
    let refusal = match [one, other].map(Thing::is::<Town>) {
        [false, false] => error!("{} is {here}, and {} is {there}", one.name, other.name),
        [false, true] => error!("{} is {here}, not {there}", one.name),
        [true, _] => error!("{} is {there}, not {here}", other.name),
    };
    Some(refusal.hint("`march` there first"))
}

/// Refuses two armies, or an army and a town, that are known not to be in one place, even off the map.
pub fn check_together(play: &mut Play, one: Id, other: Id) -> Result<()> {
    let game = &play.game;
    let place = |id| match game.get::<Army>(id) {
        Some(army) => Some(fold(&army.place.as_ref()?.told(game)?.to_string())),
        None => Some(game.thing(id)?.name.key().to_owned()),
    };
    let are_on_the_map =
        game.position(one).and(game.position(other)).is_some() && !game.network().is_empty();
    if let Some(refusal) = apart(one, other, game) {
        return play.refuse(refusal);
    } else if !are_on_the_map
        && place(one).zip(place(other)).is_some_and(|(here, there)| here != there)
    {
        let [one, other] = [one, other].map(|id| Phrase::of(&game.thing(id)));
        return play.refuse(error!("{one} and {other} are not in one place"));
    }
    Ok(())
}

/// Armies stay with a town that is renamed.
pub fn follow_changes(play: &mut Play, _: &Changed) -> Result<()> {
    for town in play.game.changed::<Town>() {
        let place = match play.game.thing(town.id) {
            Some(now) if now.name == town.name => continue,
            Some(_) => Some(Location::Town(town.id)),
            // A hidden town's name must not be left behind.
            None if !play.game.readers(town.id).is_everyone() => None,
            None => Some(Location::Named(town.name.to_string())),
        };
        for army in town.armies(&play.game) {
            play.game.update(army, |army: &mut Army| army.place.clone_from(&place));
        }
    }
    Ok(())
}
