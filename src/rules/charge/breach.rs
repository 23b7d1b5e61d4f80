//! Battering a wall.

use super::order::{self, Step};
use super::table::D6;
use super::{Damage, Table, UNKNOWN_RANGE, clock, walls};
use crate::engine::prelude::*;
use crate::rules::common::{Role, Side};
use crate::rules::siege::{Battery, Firer, Gun, Stage, Wall};

arguments! {
    struct Breach {
        /// the guns, batteries or sides that fire
        firer: Vec<Id> [Gun | Battery | Side],
        /// the wall that is battered
        wall: Option<Tracked<Wall>> => target(),
        /// how many fire
        guns: Option<u32> => otherwise("all that are named, or one"),
        /// what an untracked wall has taken so far
        damage: Option<u32> => measure().untracked().otherwise("0"),
    }
}
results! { struct Battered { damage: u32, breached: bool } }

pub fn command() -> Command {
    Command::new("breach", "batter a wall", breach)
        .about(
            "Each gun does {breach.dice}d6 of damage, with no roll to hit. It adds up for each \
            section of wall, and {breach.points} opens a {breach.width}\" breach. Only guns at the \
            edge of the covered way or in a ravelin's gorge (range 0) may fire at walls, and not \
            from a battery that is destroyed or unfinished. `damage` is what an untracked wall has \
            taken so far.",
        )
        .examples(&[
            "breach 2 guns damage 14 = 4 5",
            "add wall curtain",
            "breach curtain 2 guns",
            "odds until breach curtain 2 guns",
        ])
        .until("Breached", "turn")
}

fn breach(play: &mut Play, args: Breach) -> Result<Battered> {
    let rule = &play.game.table::<Table>()?.breach;
    let points = rule.points.get().into();
    let mut wall = Wall::to_batter(play, args.wall.as_ref(), "damage", args.damage)?;
    let firer = Firer::gather(play, &args.firer, args.guns)?;
    clock::check_siege_turn(play)?;
    check_batteries_stand(play, &firer)?;
    check_guns_are_forward(play, &firer)?;

    firer.fires_for(play, Role::Besieger);
    let done = play.sum("damage", firer.count() * u32::from(rule.dice), D6)?;
    let before = args.damage.unwrap_or(Damage::of(&wall, &play.game));
    let damage = before.saturating_add(done).min(points);
    let opens = damage == points && !wall.breached;
    Damage::raise(&wall, damage, &mut play.game);
    if opens {
        walls::open(play, &mut wall)?;
    }
    firer.has_fired(play, Some(wall.id), None);

    attempt!(play, "Fire from {} does {done} damage.", firer.told(&play.game));
    lead!(play, "{}{} {}", wall.loud(), wall.verdict(), wall.gauge(damage, points));
    why!(play, "{before} before and {done} now; {points} makes a breach.");
    if !firer.is_named() && play.game.all::<Gun>().next().is_some() {
        tip!(play, "No tracked gun was named, so none was checked or marked as fired.");
    }
    if wall.is_tracked() || firer.is_named() {
        order::take(play, Step::BesiegerGuns);
    }
    if !wall.is_tracked() {
        play.outcome.repeat_with(&Breach { damage: Some(damage), ..args });
    }
    play.outcome.won_if(wall.breached).major_if(opens);
    Ok(Battered { damage, breached: wall.breached })
}

fn check_batteries_stand(play: &mut Play, firer: &Firer) -> Result<()> {
    for battery in firer.batteries(&play.game) {
        let is =
            |state| error!("walls are battered from a battery, and {} is {state}", battery.name);
        match battery.stage {
            Stage::Built => {}
            Stage::Begun => play.refuse_repeat(is("not finished").hint("`due` lists the jobs"))?,
            Stage::Destroyed => {
                let hint = format!("`dig {}` rebuilds it", battery.name.typed());
                play.refuse(is("destroyed").hint(hint))?;
            }
        }
    }
    Ok(())
}

fn check_guns_are_forward(play: &mut Play, firer: &Firer) -> Result<()> {
    let rule = "only guns at the edge of the covered way or in a ravelin's gorge may fire at walls";
    let near = play.game.table::<Table>()?.fire.near_range;
    for gun in firer.tracked() {
        // A gun that is far from everything it has fired at is not at the covered way.
        let far_off = gun.known_ranges(&play.game).min().filter(|&nearest| nearest > near);
        match gun.standing(&play.game).or(far_off) {
            None => play.assumes(UNKNOWN_RANGE),
            Some(Decimal::ZERO) => {}
            Some(range) => {
                let battery = play.game.thing(gun.battery).filter(|_| gun.range.is_none());
                let place = battery.map_or(&gun.name, |battery| &battery.name);
                let refusal = error!("{} is {range}\" back, and {rule}", gun.name)
                    .hint(format!("if it has moved up, `set {} range 0`", place.typed()));
                return play.refuse(refusal);
            }
        }
    }
    Ok(())
}
