//! Breaching a wall by gunfire.

use super::shot::{Light, Shot, ready_guns};
use super::{GunType, INTERRUPTION, Masonry, Mounting, Ordnance, SET, Table, UNTYPED_GUNS};
use crate::engine::prelude::*;
use crate::rules::common::Side;
use crate::rules::siege::{Battery, Condition, Firer, Gun, Job, Wall};

arguments! {
    struct Breach {
        /// the guns, batteries or sides that fire
        firer: Vec<Id> [Gun | Battery | Side],
        /// the wall that is battered
        wall: Option<Tracked<Wall>> => target(),
        /// in polygons
        range: Option<Decimal> => measure().otherwise("as last given"),
        /// how many fire
        guns: Option<u32> => otherwise("all that are named, or one"),
        /// what an untracked wall has taken so far
        hits: Option<u32> => measure().untracked().otherwise("0"),
        /// an untracked wall's, in feet
        thickness: Option<Decimal> => measure().untracked(),
        /// whether it is dark
        light: Option<Light> => otherwise("as the clock has it"),
    }
}
results! { struct Battered { hits: u32, breached: bool } }

pub fn command() -> Command {
    Command::new("breach", "batter a wall", breach)
        .about(
            "Direct fire at {breach.range} or less, one d6 a gun, read in order. Beyond \
            {breach.near-range}, {breach.far-begin} begins the breach and then {breach.far-count} \
            counts; nearer, {breach.near-begin} and then {breach.near-count}. \
            {rulings.breach-hits} hits breach {breach.feet} feet, and other walls in proportion. \
            Masonry of {breach.heavy-feet} feet needs {breach.heavy-pounder}-pounders. `hits` is \
            what an untracked wall has taken.",
        )
        .examples(&[
            "breach range 5 3 guns = 6 5 2",
            "odds until breach range 3 4 guns thickness 10",
        ])
        .until("Breached", "move")
}

fn breach(play: &mut Play, args: Breach) -> Result<Battered> {
    let table @ Table { breach: rule, .. } = play.game.table()?;
    let mut wall = Wall::to_batter(play, args.wall.as_ref(), "hits", args.hits)?;
    let mut masonry = play.game.also::<Masonry, _>(&wall);
    masonry.thickness = args.thickness.or(masonry.thickness);
    // Untracked guns leave their range with the wall, so that it too is asked for only once.
    if args.firer.is_empty() {
        masonry.range = args.range.or(masonry.range);
    }
    let range = if args.firer.is_empty() { masonry.range } else { args.range };
    let mut firer = ready_guns(play, &args.firer, args.guns)?;
    // A battery's mortars keep quiet while its guns batter.
    let keeps_quiet = |gun: &Tracked<Gun>| {
        let r#type = play.game.also::<Ordnance, _>(gun).r#type;
        r#type.is_some_and(GunType::throws_shells) && !args.firer.contains(&gun.id)
    };
    if !play.force && args.guns.is_none() && !firer.guns.iter().all(keeps_quiet) {
        firer.guns.retain(|gun| !keeps_quiet(gun));
    }
    let shot = Shot::aim(play, firer, Some(wall.id), range, args.light)?;
    shot.check_reach(play, "breaching fire", rule.range)?;
    check_guns(play, &shot.firer, masonry.thickness.unwrap_or(rule.feet.get().into()))?;

    let needed = table.hits_to_breach(masonry.thickness);
    let before = args.hits.unwrap_or(masonry.hits);
    let scored = score(play, &shot, before > 0)?;
    let hits = before.saturating_add(scored).min(needed);
    // A house rule may have lowered the hits needed below what the wall has already taken.
    masonry.hits = hits.max(masonry.hits);
    let opens = hits == needed && !wall.breached;
    wall.breached |= opens;
    play.game.put(&masonry);

    play.rests_on(SET, "breach-hits");
    why!(play, "{before} hits before; this wall needs {needed}.");
    attempt!(play, "Fire from {} scores {}.", shot.firer.told(&play.game), count(scored, "hit"));
    lead!(play, "{}{} {}", wall.loud(), wall.verdict(), wall.gauge(hits, needed));
    if opens {
        alert!(play, "Open a breach one polygon wide.");
        open(play, wall.id)?;
    }
    if let Some(mut repair) = Job::at(wall.id, &play.game).filter(|_| scored > 0) {
        play.assumes(INTERRUPTION);
        repair.left = repair.length;
        play.game.put(&repair);
        alert!(play, "Its repair is interrupted, and starts over.");
    }
    shot.fired(play);
    play.outcome.miss_if(scored == 0).won_if(wall.breached).major_if(opens);
    if !wall.is_tracked() {
        play.outcome.repeat_with(&Breach { hits: Some(hits), ..args });
    }
    Ok(Battered { hits, breached: wall.breached })
}

/// Dice are read one by one only until the breach is begun; after that their order is nothing.
fn score(play: &mut Play, shot: &Shot, is_begun: bool) -> Result<u32> {
    let rule = &play.game.table::<Table>()?.breach;
    let (begin, go_on) = match shot.range <= rule.near_range {
        true => (rule.near_begin, rule.near_count),
        false => (rule.far_begin, rule.far_count),
    };
    let (mut first, mut guns) = (0, shot.firer.count());
    while !is_begun && first == 0 && guns > 0 {
        first = play.hits("to begin the breach", 1, shot.need(begin))?;
        guns -= 1;
    }
    Ok(first + play.hits("to deepen the breach", guns, shot.need(go_on))?)
}

fn check_guns(play: &mut Play, firer: &Firer, feet: Decimal) -> Result<()> {
    let rule = &play.game.table::<Table>()?.breach;
    for gun in firer.tracked() {
        let Ordnance { r#type, pounder, .. } = *play.game.also::<Ordnance, _>(gun);
        let (name, heavy) = (&gun.name, rule.heavy_pounder);
        let is_heavy = match pounder {
            Some(pounds) => pounds >= heavy,
            None => matches!(r#type, None | Some(GunType::Siege)),
        };
        if r#type.is_some_and(GunType::throws_shells) {
            play.refuse(error!("only direct fire breaches a wall, and {name} throws shells"))?;
        } else if feet >= rule.heavy_feet && !is_heavy {
            play.refuse(error!(
                "{feet} feet of masonry needs {heavy}-pounders, and {name} is lighter"
            ))?;
        } else if r#type.is_none() && pounder.is_none() {
            play.assumes(UNTYPED_GUNS);
        }
    }
    Ok(())
}

/// A breach ends any work on its wall, and dismounts the guns in its casemates, hidden or not.
pub fn open(play: &mut Play, wall: Id) -> Result<()> {
    play.game.update(wall, |wall: &mut Wall| wall.breached = true);
    Job::drop_at(wall, &mut play.game);
    play.each(|play, mut gun: Tracked<Gun>| {
        let is_within = gun.wall == Some(wall)
            && play.game.also::<Ordnance, _>(&gun).mounting == Some(Mounting::Casemate);
        if is_within && gun.condition == Condition::Ready {
            gun.put_out(Condition::Dismounted);
            play.game.put(&gun);
            say!(play, "{} is dismounted in its casemate.", gun);
        }
        Ok(())
    })?;
    Ok(())
}
