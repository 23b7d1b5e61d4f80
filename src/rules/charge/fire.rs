//! Guns firing at works, guns and men, in either direction.

use itertools::Itertools;

use super::order::{self, Step};
use super::table::D6;
use super::{GUN_RANGE, Table, clock, losses, works};
use crate::base::choice::Choice;
use crate::dice::Need;
use crate::engine::prelude::*;
use crate::model::Thing;
use crate::rules::common::{Combatant, Regiment, Role, Side};
use crate::rules::siege::{Battery, Condition, Firer, Gun, Parallel, Sap, Stage, Work, role_of};

choice! {
    pub enum Mark: "mark" {
        Sap = "sap", Battery = "battery", Gun = "gun", Parallel = "parallel", Troops = "troops",
    }
}

impl Mark {
    fn of(target: &Thing) -> Self {
        Self::from_word(target.kind.word()).unwrap_or(Self::Troops)
    }

    fn is_position(self) -> bool {
        matches!(self, Self::Sap | Self::Battery | Self::Parallel)
    }

    fn has_men(self) -> bool {
        matches!(self, Self::Parallel | Self::Troops)
    }
}

arguments! {
    struct Fire {
        /// the guns, batteries or sides that fire
        firer: Vec<Id> [Gun | Battery | Side] => target_without(&["target", "mark"]),
        /// what they fire at
        target: Option<Id> [Gun | Battery | Sap | Parallel | Regiment] => target(),
        /// whose guns they are, if that is not known
        role: Option<Role> => seldom(),
        /// what sort of thing an untracked target is
        mark: Option<Mark> => marked_by(&["at", "on", "against"]).seldom(),
        /// in inches
        range: Option<Decimal> => measure().otherwise("as last given"),
        /// the target is in the open
        exposed: bool => beside("target"),
        /// how many fire
        guns: Option<u32> => otherwise("all that are named, or one").seldom(),
    }
}
results! { struct Fired { hits: u32, lost: u32 } }

const WRITTEN: &str =
    "FIRER|besieger|defender TARGET|sap|battery|gun|parallel|troops [range N] [exposed] [N guns]";

pub fn command() -> Command {
    Command::new("fire", "guns at works, guns or men", fire)
        .about(
            "One d6 a gun. The defender destroys a turn's sap, a battery or a gun on \
            {fire.works}, and a parallel on {fire.parallel}; troops need {fire.troops}, and must \
            be exposed. The besieger hits guns or troops, never a position, on {fire.near} within \
            {fire.near-range}\" and on {fire.far} beyond. A hit on troops or a parallel costs \
            {fire.men-dice}d6 men. `exposed` doubles the faces that hit. With tracked things, name \
            the firer and the target, and give a range only once. Each gun throws at its own \
            range, in the order named.",
        )
        .examples(&[
            "fire defender sap 2 guns = 5 2",
            "fire besieger troops range 10 = 6 3",
            "add gun g1",
            "add sap north range 20",
            "fire g1 north",
        ])
        .until("A hit", "turn")
}

fn fire(play: &mut Play, mut args: Fire) -> Result<Fired> {
    let rule = &play.game.table::<Table>()?.fire;
    // In `fire besieger g1`, the only name is the target's.
    if let ([only], None, None) = (&args.firer[..], args.target, args.mark)
        && play.game.get::<Side>(*only).is_none()
    {
        if args.role.is_none() && play.game.get::<Gun>(*only).is_some() {
            return Err(error!("does that gun fire, or is it the target?")
                .hint("name both, or say `fire at GUN`"));
        }
        args.target = args.firer.pop();
    }
    let target = args.target;
    let mark = (play.game.thing(target).map(Mark::of).or(args.mark))
        .ok_or_else(|| error!("fire at what?").hint(format!("it goes: fire {WRITTEN}")))?;
    let firer = Firer::gather(play, &args.firer, args.guns)?;
    let role = role(play, &args, &firer, mark)?;
    clock::check_siege_turn(play)?;
    check_target(play, &firer, target)?;
    let needs = needs(play, &args, &firer, role, mark)?;

    firer.fires_for(play, role);
    let hits = throw(play, &firer, &needs)?;
    let men_dice = if mark.has_men() { hits * u32::from(rule.men_dice) } else { 0 };
    let lost = play.sum("men lost to the hits", men_dice, D6)?;
    firer.has_fired(play, target, args.range);

    let at = play.game.thing(target).map_or_else(|| phrase!("the {mark}"), Phrase::of);
    match firer.is_named() && play.is_secret() {
        // So worded, it still reads well to a side that cannot see the guns.
        true => attempt!(play, "Fire from {} at {}.", firer.told(&play.game), at),
        false => attempt!(play, "The {role} fires {} at {}.", firer.told(&play.game), at),
    }
    let (struck, men) = (count(hits, "hit").to_uppercase(), count(lost, "man"));
    match mark {
        _ if hits == 0 => lead!(play, "MISS, needing {}.", list(needs.iter().dedup(), "and")),
        Mark::Troops => lead!(play, "{struck}. {men} lost."),
        Mark::Parallel => lead!(play, "{struck}. The parallel is destroyed, with {men}."),
        Mark::Sap => {
            let turns = target.map_or(hits, |sap| works::turns_undone(sap, hits, &play.game));
            lead!(play, "{struck}. Take up {} of the sap.", count(turns, "turn"));
        }
        Mark::Battery => {
            lead!(play, "{struck}. The battery is destroyed, and its guns are exposed.");
        }
        Mark::Gun if target.is_some() => lead!(play, "{struck}. {} is dismounted.", at),
        Mark::Gun => lead!(play, "{struck}. Each dismounts a gun."),
    }
    if let Some(target) = target.filter(|_| hits > 0) {
        play.game.update(target, |gun: &mut Gun| gun.put_out(Condition::Dismounted));
        works::destroy(play, target, hits);
    } else if hits > 0 && mark.is_position() {
        say!(play, "Sappers at work there must throw to `survive`.");
    }
    losses::inflict(play, target, role.other(), lost)?;
    if firer.is_named() || target.is_some() {
        order::take(play, Step::guns(role));
    }
    play.outcome.miss_if(hits == 0).won_if(hits > 0);
    Ok(Fired { hits, lost })
}

/// Neighbours that need the same score throw together.
fn throw(play: &mut Play, firer: &Firer, needs: &[Need]) -> Result<u32> {
    let runs = needs.iter().dedup_with_count().collect_vec();
    if let [(_, &need)] = runs[..] {
        return play.hits("to hit", firer.count(), need);
    }
    let (hits, _) = play.fold(runs, (0, 0), |play, (hits, thrown), (guns, &need)| {
        let names = list(firer.guns[*thrown..][..guns].iter().map(|gun| &gun.name), "and");
        *hits += play.hits(format_args!("{names} to hit"), guns as u32, need)?;
        *thrown += guns;
        Ok(())
    })?;
    Ok(hits)
}

/// What each gun's die needs.
fn needs(play: &mut Play, args: &Fire, firer: &Firer, role: Role, mark: Mark) -> Result<Vec<Need>> {
    let rule = &play.game.table::<Table>()?.fire;
    let is_exposed =
        args.exposed || play.game.get::<Gun>(args.target).is_some_and(|gun| gun.exposed);
    let for_all = |need| vec![Need::from(need); firer.guns.len()];
    let needs = match (role, mark) {
        (Role::Defender, Mark::Parallel) => for_all(rule.parallel),
        (Role::Defender, Mark::Troops) => {
            if !is_exposed {
                let refusal =
                    error!("the defender's guns can aim at troops only when they are exposed");
                play.refuse(refusal.hint("add `exposed`"))?;
            }
            for_all(rule.troops)
        }
        (Role::Defender, _) => for_all(rule.works),
        (Role::Besieger, _) => {
            if mark.is_position() {
                play.refuse(error!("the besieger's guns destroy guns and men, never a position"))?;
            }
            let at = |range| if range <= rule.near_range { rule.near } else { rule.far };
            ranges(play, args, firer)?.into_iter().map(|range| at(range).into()).collect()
        }
    };
    if !is_exposed {
        return Ok(needs);
    }
    let times = rule.exposed_multiplier;
    why!(play, "Exposed: {times} times the faces of {}.", list(needs.iter().dedup(), "and"));
    Ok(needs.into_iter().map(|need| need.widened(times.into())).collect())
}

/// How far each of the besieger's guns is from the target.
fn ranges(play: &mut Play, args: &Fire, firer: &Firer) -> Result<Vec<Decimal>> {
    let game = &play.game;
    let near = game.table::<Table>()?.fire.near_range;
    let ranges = firer.ranges(|gun| {
        (args.range.or_else(|| firer.range(gun, args.target, game)))
            .or_else(|| gun.known_ranges(game).next())
    })?;
    let is_new_target =
        |gun: &Tracked<Gun>| !gun.ranges.contains_key(&args.target.unwrap_or(Id::NONE));
    if args.range.is_none() && firer.guns.iter().any(is_new_target) {
        play.assumes(GUN_RANGE);
    }
    let inches = ranges.iter().dedup().map(|range| format!("{range}\""));
    why!(play, "The range is {}; up to {near}\" is near.", list(inches, "and"));
    Ok(ranges)
}

/// Whose guns they are. A side that has had to be told its role remembers it.
fn role(play: &mut Play, args: &Fire, firer: &Firer, mark: Mark) -> Result<Role> {
    let game = &play.game;
    let known = role_of(firer.side, game);
    let looks_defending = || firer.tracked().any(|gun| gun.wall.is_some()) || mark.is_position();
    let role = (args.role.or(known))
        .or_else(|| role_of(game.thing(args.target)?.side, game).map(Role::other))
        .or_else(|| looks_defending().then_some(Role::Defender))
        .ok_or_else(|| {
            error!("whose guns are they?")
                .hint("add `besieger` or `defender`; a side remembers which it is")
        })?;
    if known.is_none() {
        play.game.update(firer.side, |side: &mut Combatant| side.role = Some(role));
    }
    Ok(role)
}

fn check_target(play: &mut Play, firer: &Firer, target: Option<Id>) -> Result<()> {
    let game = &play.game;
    let Some(target) = game.thing(target) else { return Ok(()) };
    let is_gone = game.is_out(target.id)
        || Work::stage(target.id, game) == Some(Stage::Destroyed)
        || target.part::<Gun>().is_some_and(|gun| gun.condition == Condition::Scrapped);
    if is_gone {
        play.refuse(error!("{} is destroyed already", target.name))
    } else if firer.side.is_some() && firer.side == target.side {
        play.refuse(error!("{} is on the same side", target.name).hint("the firer comes first"))
    } else {
        Ok(())
    }
}
