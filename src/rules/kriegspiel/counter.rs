//! Counter-battery fire.

use super::shot::{Light, Shot, ready_guns};
use super::table::D6;
use super::{Mounting, Ordnance, SET, Table};
use crate::base::choice::Choice;
use crate::engine::prelude::*;
use crate::rules::common::Side;
use crate::rules::siege::{Battery, Condition, Gun, Job, role_of, side_in};

choice! {
    /// From the least harm to the most.
    pub enum Harm: "outcome" { Miss = "miss", Crew = "crew", Dismounted = "dismounted" }
}

arguments! {
    struct Counter {
        /// the guns, batteries or sides that fire
        firer: Vec<Id> [Gun | Battery | Side],
        /// the gun that they fire at
        target: Option<Id> [Gun] => target(),
        /// how the target is mounted
        mounting: Option<Mounting> => beside("target").marked_by(&["in"]).otherwise("as it is tracked"),
        /// in polygons
        range: Option<Decimal> => measure().otherwise("as last given"),
        /// the shot is skipped along the rampart
        ricochet: bool,
        /// the target has traverses
        traverses: bool => beside("target").marked_by(&["behind"]),
        /// whether it is dark
        light: Option<Light> => otherwise("as the clock has it"),
    }
}
results! { struct Harmed { outcome: Harm } }

pub fn command() -> Command {
    Command::new("counter", "guns at a gun", counter)
        .about(
            "A {counter.first} is followed by a second die. Beyond {counter.middle-range} it \
            dismounts on {counter.far}. Nearer, it dismounts a gun in an embrasure on \
            {counter.embrasure} and one en barbette on {counter.barbette}; failing that it hits \
            the crew on {counter.crew-middle}, or on {counter.crew-near} within \
            {counter.near-range}. A casemate, within {counter.casemate-range} only, needs \
            {counter.casemate} and then {counter.casemate-third}. Ricochet, in enfilade, has up \
            to {counter.ricochet-tries} tries, unless there are traverses.",
        )
        .examples(&["counter barbette range 5 = 6 5", "odds counter embrasure range 3 ricochet"])
        .until("Dismounted", "move")
}

fn counter(play: &mut Play, args: Counter) -> Result<Harmed> {
    let Table { counter: rule, jobs, .. } = play.game.table()?;
    let (firer, target) = firer_and_target(play, &args);
    let mut gun = play.game.get::<Ordnance>(target).unwrap_or_else(|| Tracked::stand_in("the gun"));
    let mounting = args.mounting.or(gun.mounting).ok_or_else(|| {
        error!("how is {} mounted?", gun.name)
            .hint("add embrasure, barbette or casemate; a tracked gun remembers")
    })?;
    gun.mounting = Some(mounting);
    gun.traverses |= args.traverses;
    let condition = play.game.also::<Gun, _>(&gun).condition;
    if condition != Condition::Ready {
        play.refuse(error!("{} is {condition} already", gun.name))?;
    }
    let firer = ready_guns(play, &firer, None)?;
    let shot = Shot::aim(play, firer, target, args.range, args.light)?;
    check_range(play, &shot, mounting)?;

    let tries = if args.ricochet && !gun.traverses { rule.ricochet_tries } else { 1 };
    if args.ricochet && gun.traverses {
        why!(play, "Traverses leave ricochet one try.");
    }
    let (worst, crew) =
        play.fold(&shot.firer.guns, (Harm::Miss, 0), |play, (worst, crew), _| {
            let mut harm = Harm::Miss;
            for _ in 0..tries {
                harm = one_try(play, &shot, mounting)?;
                if harm != Harm::Miss {
                    break;
                }
            }
            *crew += u32::from(harm == Harm::Crew);
            *worst = harm.max(*worst);
            Ok(())
        })?;
    gun.crew_hits = gun.crew_hits.saturating_add(crew);
    play.game.put(&gun);

    attempt!(
        play,
        "Fire from {} at {}{}.",
        shot.firer.told(&play.game),
        gun,
        shot.told_range(play)
    );
    shot.fired(play);
    match worst {
        Harm::Miss => lead!(play, "MISS."),
        Harm::Crew => lead!(play, "CREW HIT. Take a gunner from {}.", gun),
        Harm::Dismounted => {
            play.game.update(gun.id, |gun: &mut Gun| gun.put_out(Condition::Dismounted));
            Job::drop_at(gun.id, &mut play.game);
            lead!(play, "DISMOUNTED: {} is out of action.", gun);
            if gun.is_tracked() {
                tip!(play, "`remount {}` starts the clock.", gun.name.typed());
            } else {
                say!(play, "Remounting takes {} moves.", jobs.remount);
            }
        }
    }
    play.outcome.miss_if(worst == Harm::Miss).won_if(worst == Harm::Dismounted);
    Ok(Harmed { outcome: worst })
}

/// A lone gun is the target, unless the mounting given is known not to be its own.
fn firer_and_target(play: &mut Play, args: &Counter) -> (Vec<Id>, Option<Id>) {
    let could_be_target = |gun: &Tracked<Ordnance>| {
        args.target.is_none()
            && gun.mounting.zip(args.mounting).is_none_or(|(own, said)| own == said)
    };
    let only = args.firer.first().filter(|_| args.firer.len() == 1);
    let Some(gun) = play.game.get(only.copied()).filter(could_be_target) else {
        return (args.firer.clone(), args.target);
    };
    let game = &play.game;
    play.acts(role_of(gun.side, game).and_then(|role| side_in(role.other(), game)));
    (Vec::new(), Some(gun.id))
}

fn check_range(play: &mut Play, shot: &Shot, mounting: Mounting) -> Result<()> {
    let Table { counter: rule, rulings, .. } = play.game.table()?;
    if mounting == Mounting::Casemate {
        shot.check_reach(play, "fire at a casemate", rule.casemate_range)?;
    } else if shot.range > rule.middle_range {
        play.rests_on(SET, "counter-range");
        shot.check_reach(play, "counter-battery fire", rulings.counter_range)?;
    }
    shot.check_guns_reach(play)
}

fn one_try(play: &mut Play, shot: &Shot, mounting: Mounting) -> Result<Harm> {
    let rule = &play.game.table::<Table>()?.counter;
    if !play.test("to hit", shot.need(rule.first))? {
        return Ok(Harm::Miss);
    }
    let (dismount, crew) = match mounting {
        Mounting::Casemate => {
            let is_in = play.test("to confirm", rule.casemate)?
                && play.test("to enter the casemate", rule.casemate_third)?;
            return Ok(if is_in { Harm::Dismounted } else { Harm::Miss });
        }
        _ if shot.range > rule.middle_range => (rule.far, None),
        Mounting::Embrasure | Mounting::Barbette => (
            if mounting == Mounting::Embrasure { rule.embrasure } else { rule.barbette },
            Some(if shot.range <= rule.near_range { rule.crew_near } else { rule.crew_middle }),
        ),
    };
    why!(play, "The second die dismounts on {}.", dismount.0.to_string());
    play.read("to confirm", D6, Harm::ALL, |face| match face {
        _ if dismount.0.contains(face) => Harm::Dismounted,
        _ if crew.is_some_and(|crew| crew.0.contains(face)) => Harm::Crew,
        _ => Harm::Miss,
    })
}
