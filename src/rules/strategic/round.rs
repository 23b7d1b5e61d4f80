//! One round of a battle.

use super::field::{Field, Hits};
use super::force::{Force, Member};
use super::unit::Condition;
use super::{
    ALLIES, Army, Battle, HIT_ORDER, SET, Service, TABLE_REGIMENTS, Table, Town, Unit, WITHIN, map,
    scouting, siege,
};
use crate::base::text::grouped;
use crate::engine::prelude::*;
use crate::engine::story::Role;
use crate::rules::common::{Fall, Regiment};

arguments! {
    struct Round {
        /// the army that attacks
        attacker: Id [Army],
        /// the army or town that it attacks
        defender: Id [Army | Town] => target().marked_by(&["with"]),
        /// the ground is rough
        rough: bool,
        /// the better of the two
        better: Option<Id> [Army | Town] => called("army").after("better").bystander().otherwise("as their quality says").seldom(),
        /// units that are to be hit first
        picks: Vec<Id> [Unit | Regiment] => called("unit").bystander().seldom(),
    }
}

choice! {
    pub enum Victor: "outcome" {
        Open = "open", Attacker = "attacker", Defender = "defender", BothSpent = "both-spent",
    }
}

impl Victor {
    /// From whether the attacker and the defender still stand.
    pub fn of(stands: [bool; 2]) -> Self {
        match stands {
            [true, true] => Self::Open,
            [true, false] => Self::Attacker,
            [false, true] => Self::Defender,
            [false, false] => Self::BothSpent,
        }
    }
}

results! {
    struct Fought {
        outcome: Victor,
        attacker_hits: u32,
        attacker_shattered: u32,
        attacker_destroyed: u32,
        defender_hits: u32,
        defender_shattered: u32,
        defender_destroyed: u32,
    }
}

pub fn command() -> Command {
    Command::new("battle", "one round of a battle", battle).turning_point()
        .about(
            "One round; you decide after each whether to go on, `commit` reserves, `break-off` or \
            `pursue`. In the first, a fort, an entrenched army or a higher tech level has one \
            free fire. Then both fire at once, as in `attack`. A brigade's hit shatters a brigade \
            or {rulings.regiments-per-hit} regiments; a regiment's, one unit. Fresh units are hit \
            first, unless you name others, and a hit destroys a shattered one. Against a town it \
            is an assault, which the armies within help to meet; an army within a fortress can be \
            attacked in no other way. An ally's army that stands there fights too. Dice: the free fire, the \
            attacker's, the defender's; each by brigades and then regiments, from the highest \
            value down.",
        )
        .examples(&[
            "add army Eugene infantry 4",
            "add army Villars infantry 3 cavalry 1",
            "odds until battle Eugene Villars",
            "battle Eugene Villars",
            "break-off",
        ])
        .one_against_one("an ally's army joins in unasked; `merge` those of one side, and `detach` them afterwards")
        .until("The attacker wins", "round")
}

fn battle(play: &mut Play, mut args: Round) -> Result<Fought> {
    let mut forces = play.once("forces", |play| {
        let forces = opponents(play, args.attacker, args.defender)?;
        check_named(&args, &forces, &play.game)?;
        check_can_fight(play, &forces).map(|()| forces)
    })?;
    let mut battle = Battle::between(&forces, play);
    if battle.is_on_the_table() {
        play.refuse(error!("{} is on the table", battle.name).hint("`end-battle` brings it back"))?;
    }
    battle.rough |= args.rough;
    battle.better = args.better.or(battle.better);
    let field = Field::of(play, &battle, &forces)?;
    let [attacker, defender] = &mut forces;
    attempt!(play, "{} attacks {}.", attacker, defender);
    play.assumes(HIT_ORDER);
    if attacker.has_figures || defender.has_figures {
        play.assumes(TABLE_REGIMENTS);
    }
    for force in [&*attacker, &*defender] {
        tell_who_joins(play, force);
    }

    let mut free_hits = 0;
    if let Some(reason) = field.free_fire {
        let free = field.defender.fire(play, defender, "free fire")?;
        free_hits = land(play, free, attacker, &mut args.picks)?;
        say!(play, "{} has free fire ({reason}): {}.", defender, count(free_hits, "hit"));
    }
    let attack = field.attacker.fire(play, attacker, "fire")?;
    let defence = field.defender.fire(play, defender, "fire")?;
    let hits = [
        land(play, attack, defender, &mut args.picks)?,
        land(play, defence, attacker, &mut args.picks)? + free_hits,
    ];
    let fought = Fought::of(&forces, hits);
    if play.wants_only_results() {
        return Ok(fought);
    }
    // All rounds after the first are alike, and counting them would keep equal battles apart.
    battle.rounds = if play.is_for_odds() { 1 } else { battle.rounds.saturating_add(1) };
    for force in &forces {
        force.save(&mut play.game);
        battle.count_losses(force, play.game.table()?);
    }
    play.game.put(&battle);
    end_round(play, battle, &forces, &fought)?;
    Ok(fought)
}

pub fn tell_who_joins(play: &mut Play, force: &Force) {
    let is_a_town = play.game.get::<Town>(force.id).is_some();
    for &army in &force.armies {
        if is_a_town {
            play.assumes(WITHIN);
            say!(play, "{} fights with the garrison of {}.", play.game.thing(army), force);
        } else {
            play.assumes(ALLIES);
            say!(play, "{} fights beside {}.", play.game.thing(army), force);
        }
    }
}

pub fn opponents(play: &mut Play, first: Id, second: Id) -> Result<[Force; 2]> {
    let force = |id, foe| Force::in_battle(id, Some(foe), &play.game);
    let (first, second) = (force(first, second)?, force(second, first)?);
    if first.id == second.id {
        return Err(error!("{} cannot fight itself", first.name).hint("name two armies"));
    } else if first.side.is_some() && first.side == second.side {
        play.refuse(error!("{} and {} are on the same side", first.name, second.name))?;
    } else if play.game.are_allies(first.side, second.side) {
        siege::refuse_between_allies(play, first.side, second.side)?;
    }
    // What would come of a battle may be asked before the armies meet.
    if let Some(refusal) = map::apart(first.id, second.id, &play.game) {
        play.refuse_repeat(refusal)?;
    }
    check_in_the_open(play, &first, &second)?;
    Ok([first, second])
}

/// An army that has sallied out of its fortress stays out until that battle ends.
fn check_in_the_open(play: &mut Play, attacker: &Force, defender: &Force) -> Result<()> {
    let game = &play.game;
    let fortress = game.get::<Army>(defender.id).and_then(|army| army.fortress(game));
    let Some(fortress) = fortress else { return Ok(()) };
    if game
        .all::<Battle>()
        .any(|battle| battle.involves(attacker.id) && battle.involves(defender.id))
    {
        return Ok(());
    }
    let hint = format!(
        "`battle {} {}` is the assault, and `set {} outside` brings it into the open",
        attacker.name.typed(),
        fortress.name.typed(),
        defender.name.typed()
    );
    play.refuse(error!("{} is within the fortress of {}", defender.name, fortress.name).hint(hint))
}

/// The better army and the units to be hit first must be in the battle. A pick that has been
/// destroyed lapses, so that `again` goes on.
fn check_named(args: &Round, forces: &[Force; 2], game: &Game) -> Result<()> {
    let is_in_it = |id: Id| forces.iter().any(|force| force.includes(id));
    if let Some(better) = game.thing(args.better).filter(|better| !is_in_it(better.id)) {
        return Err(error!("{} is not in this battle", better.name).hint("name one that is"));
    }
    for pick in args.picks.iter().filter_map(|&id| game.thing(id)) {
        let member = forces.iter().flat_map(|force| &force.members).find(|unit| unit.id == pick.id);
        let army = pick.owner().or_else(|| game.get::<Service>(pick.id)?.army);
        let has_lapsed = army.is_some_and(is_in_it)
            && (game.is_out(pick.id)
                || game.get::<Unit>(pick.id).is_some_and(|unit| !unit.is_alive()));
        if !member.map_or(has_lapsed, |member| !member.reserve) {
            return Err(error!("{} is not in line in this battle, and cannot be hit", pick.name)
                .hint("leave it out; if it is in reserve, `commit` it first"));
        }
    }
    Ok(())
}

pub fn check_can_fight(play: &mut Play, [attacker, defender]: &[Force; 2]) -> Result<()> {
    if defender.members.is_empty() {
        let name = defender.name.typed();
        Err(error!("{} has no units", defender.name)
            .hint(format!("give it some, like `set {name} infantry 2`; a town may have `fort 6`")))
    } else if attacker.count(Member::is_engaged) == 0 {
        let refusal = error!("{} has nothing fresh in line to attack with", attacker.name);
        play.refuse(refusal.hint("`commit` its reserve"))
    } else if play.game.get::<Army>(attacker.id).is_some_and(|army| army.encamped) {
        play.refuse(error!("{} is encamped, and cannot attack", attacker.name))
    } else {
        Ok(())
    }
}

/// Lands hits on a force, and says how many there were.
fn land(play: &mut Play, hits: Hits, on: &mut Force, picks: &mut Vec<Id>) -> Result<u32> {
    let per_hit = play.game.table::<Table>()?.rulings.regiments_per_hit.get();
    if on.count(|member| member.r#type.is_regiment()) > 0 {
        play.rests_on(SET, "regiments-per-hit");
    }
    let searches = (hits.by_brigades + hits.by_regiments) as usize * (1 + picks.len());
    play.game.note_passing(on.members.len() * (4 + searches / 3));
    (0..hits.by_brigades).for_each(|_| on.take_hit(per_hit.into(), picks));
    (0..hits.by_regiments).for_each(|_| on.take_hit(1, picks));
    Ok(hits.by_brigades + hits.by_regiments)
}

impl Fought {
    fn of([attacker, defender]: &[Force; 2], hits: [u32; 2]) -> Self {
        Self {
            outcome: Victor::of([attacker, defender].map(|it| it.count(Member::is_engaged) > 0)),
            attacker_hits: hits[0],
            attacker_shattered: attacker.newly(Condition::Shattered),
            attacker_destroyed: attacker.newly(Condition::Destroyed),
            defender_hits: hits[1],
            defender_shattered: defender.newly(Condition::Shattered),
            defender_destroyed: defender.newly(Condition::Destroyed),
        }
    }
}

/// Each side sees what the other loses, but not how much a hidden enemy has left.
fn tell_losses(play: &mut Play, forces: &[Force; 2], hits: [u32; 2]) -> Result<()> {
    if play.is_for_odds() {
        return Ok(());
    }
    let table = play.game.table::<Table>()?;
    let readers = forces.each_ref().map(|force| scouting::own_readers(force, &play.game));
    let is_open = readers.iter().all(|readers| readers.is_everyone());
    let columns = if is_open { 6 } else { 5 };
    let header = ["", "hits", "shattered", "destroyed", "casualties", "fresh"];
    play.story.tell(Role::Header, header.iter().take(columns).map(Phrase::of).collect());
    for (force, hits) in forces.iter().zip(hits) {
        let [shattered, destroyed] =
            [Condition::Shattered, Condition::Destroyed].map(|state| force.newly(state));
        let figures = [hits, shattered, destroyed, force.casualties(table), force.fresh()];
        let cells = [Phrase::of(force)].into_iter().chain(figures.map(|n| grouped(n).into()));
        play.story.tell(Role::Row, cells.take(columns).collect());
    }
    for (force, readers) in forces.iter().zip(readers).filter(|_| !is_open) {
        play.only_for(readers, |play| {
            say!(play, "{} has {} fresh.", force, count(force.fresh(), "unit"));
            Ok(())
        })?;
    }
    Ok(())
}

fn end_round(
    play: &mut Play,
    battle: Tracked<Battle>,
    forces: &[Force; 2],
    &Fought { outcome, attacker_hits, defender_hits, .. }: &Fought,
) -> Result<()> {
    let ([attacker, defender], round) = (forces, battle.rounds);
    let attacker_stands = matches!(outcome, Victor::Open | Victor::Attacker);
    let spent = match outcome {
        Victor::Open => None,
        Victor::Attacker => Some(Phrase::of(defender)),
        Victor::Defender => Some(Phrase::of(attacker)),
        Victor::BothSpent => Some("Each side".into()),
    };
    match &spent {
        Some(spent) => lead!(play, "ROUND {round}. {} has nothing fresh in line.", spent),
        None => lead!(play, "ROUND {round}. Both still stand."),
    }
    tell_losses(play, forces, [attacker_hits, defender_hits])?;
    forces.iter().try_for_each(|force| siege::lift_if_spent(play, force))?;
    match play.game.get::<Town>(defender.id) {
        Some(town) if attacker_stands && defender.fresh() == 0 => {
            siege::fall(play, &town, Some(attacker.id), Fall::Stormed)?;
            battle.close(play)?;
        }
        _ if spent.is_some() => tip!(play, "Now `pursue`, `commit` a reserve, or `break-off`."),
        _ => tip!(play, "Now go on with `again`, `commit` a reserve, or `break-off`."),
    }
    play.outcome
        .major_if(spent.is_some())
        .won_if(outcome == Victor::Attacker)
        .lost_if(!attacker_stands);
    Ok(())
}
