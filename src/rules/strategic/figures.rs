//! A battle that is fought out on the table: armies become regiments, and the regiments' losses
//! become the armies'.

use super::force::{Force, Member};
use super::unit::UnitType;
use super::{Army, Battle, FIGURES, SET, Service, Table, round, scouting, siege};
use crate::base::limits;
use crate::base::text::{fold, grouped};
use crate::engine::kinds::assign;
use crate::engine::prelude::*;
use crate::rules::common::{Arm, BattleBegins, Mauled, Mauling, Regiment};

const ARMS: [(Arm, &str); 2] = [(Arm::Infantry, "foot"), (Arm::Cavalry, "horse")];

/// The arm that a unit fights as on the table, if it goes there.
fn arm_of(member: &Member) -> Option<Arm> {
    let arm = if member.r#type.is_horse() { Arm::Cavalry } else { Arm::Infantry };
    let stays_behind = matches!(member.r#type, UnitType::Fort | UnitType::Engineers);
    (member.is_engaged() && !stays_behind).then_some(arm)
}

/// `whole` times `part` over `out_of`, to the nearest.
fn share(whole: u32, part: u32, out_of: u32) -> u32 {
    let (product, out_of) = (u64::from(whole) * u64::from(part), u64::from(out_of.max(1)));
    u32::try_from((product + out_of / 2) / out_of).unwrap_or(u32::MAX)
}

/// Makes the regiments of two armies, at most `most` for the larger.
pub fn set_out(play: &mut Play, [attacker, defender]: [Id; 2], most: Option<u32>) -> Result<()> {
    let rule = &play.game.table::<Table>()?.tabletop;
    let (per_brigade, most) = (rule.regiments.get().into(), most.unwrap_or(rule.most.get().into()));
    if !(1..=limits::UNITS).contains(&(most as usize)) {
        return Err(error!("an army cannot go to the table as {}", count(most, "regiment"))
            .hint(format!("say 1 to {}", grouped(limits::UNITS as u64))));
    } else if let Some(other) = on_the_table(&play.game) {
        return Err(error!("{} is on the table", other.name).hint("`end-battle` clears it"));
    }
    let forces = round::opponents(play, attacker, defender)?;
    round::check_can_fight(play, &forces)?;
    let unscaled = forces.each_ref().map(|force| {
        let size = |member: &Member| if member.r#type.is_brigade() { per_brigade } else { 1 };
        let of_arm = |arm| force.members.iter().filter(move |it| arm_of(it) == Some(arm));
        ARMS.map(|(arm, _)| of_arm(arm).map(size).sum::<u32>())
    });
    let larger = unscaled.iter().map(|[foot, horse]| foot + horse).max().unwrap_or(0);
    let scaled = |full: u32| share(full, most.min(larger), larger).max(full.min(1));

    let mut battle = Battle::between(&forces, play);
    lead!(play, "{} and {} go to the table.", forces[0], forces[1]);
    forces.iter().for_each(|force| round::tell_who_joins(play, force));
    row!(play, header ["", "foot", "horse"]);
    for ((force, [foot, horse]), initials) in forces.iter().zip(unscaled).zip(initials(&forces)) {
        if foot + horse == 0 {
            return Err(error!("{} has nothing in line to put on the table", force.name)
                .hint("`commit` its reserve; or `pursue` it"));
        }
        let horse = scaled(horse);
        let foot = scaled(foot).min(most.saturating_sub(horse).max(1));
        let made = raise(play, force, &initials, [foot, horse], per_brigade)?;
        row!(play, [force, span(&made[0]), span(&made[1])]);
        battle.figures.extend(made.iter().flatten().map(|regiment| regiment.id));
    }
    play.game.put(&battle);
    scouting::share_figures(play, &battle);
    play.assumes(FIGURES);
    play.announce(&BattleBegins)?;
    let scale = if most < larger { ", scaled down" } else { "" };
    say!(play, "By our assumption: {} to a brigade{scale}.", count(per_brigade, "regiment"));
    tip!(play, "The {} rules are now active, until `end-battle`.", play.game.active().name);
    Ok(())
}

/// What each army's regiments are called before their numbers, as short as tells them apart.
fn initials(forces: &[Force; 2]) -> [String; 2] {
    let letters = |force: &Force, length: usize| -> String {
        force.name.as_str().chars().filter(|it| it.is_alphabetic()).take(length).collect()
    };
    let mut tries = (1..=3).map(|length| forces.each_ref().map(|force| letters(force, length)));
    let differ = |[a, b]: &[String; 2]| !a.is_empty() && !b.is_empty() && fold(a) != fold(b);
    tries.find(differ).unwrap_or(["A", "D"].map(String::from))
}

/// Makes so many regiments of foot and of horse, in brigades.
fn raise(
    play: &mut Play,
    force: &Force,
    initials: &str,
    numbers: [u32; 2],
    per_brigade: u32,
) -> Result<[Vec<Tracked<Regiment>>; 2]> {
    let (mut made, mut number) = ([Vec::new(), Vec::new()], 0);
    for (((arm, word), wanted), made) in ARMS.into_iter().zip(numbers).zip(&mut made) {
        for place in 0..wanted {
            number += 1;
            let brigade = Some(format!("{initials} {word} {}", place / per_brigade + 1));
            let fields = Regiment { arm, brigade, ..Regiment::default() };
            let regiment = play.game.make(&format!("{initials}{number}"), force.side, fields);
            play.game.update(regiment.id, |service: &mut Service| {
                (service.army, service.is_figures) = (Some(force.id), true);
            });
            assign(play, regiment.id, &[], true)?;
            made.push(regiment);
        }
    }
    Ok(made)
}

/// "M1 to M8".
fn span(regiments: &[Tracked<Regiment>]) -> Phrase {
    match regiments {
        [] => "none".into(),
        [only] => Phrase::of(only),
        [first, .., last] => phrase!("{} to {}", first, last),
    }
}

pub fn on_the_table(game: &Game) -> Option<Tracked<Battle>> {
    game.all::<Battle>().find(|battle| battle.is_on_the_table())
}

/// An army that is on the table, and what has become of its foot and its horse.
struct Return {
    force: Force,
    arms: [Mauled; 2],
}

impl Return {
    fn of(battle: &Battle, game: &Game) -> Result<Vec<Self>> {
        let armies = [battle.attacker, battle.defender].into_iter().filter_map(|id| game.thing(id));
        let of_army = |army: Id| {
            let mut arms = [Mauled::default(), Mauled::default()];
            let figures = battle.figures.iter().filter_map(|&id| game.get::<Service>(id));
            for regiment in figures.filter(|regiment| regiment.army == Some(army)) {
                let Some(Mauling(mauled)) = game.offered().next() else { break };
                let Mauled { lost, out_of, is_unsettled } = mauled(regiment.id, game)?;
                let is_horse = game.also::<Regiment, _>(&regiment).arm == Arm::Cavalry;
                let arm = &mut arms[usize::from(is_horse)];
                (arm.lost, arm.out_of) = (arm.lost + lost, arm.out_of + out_of);
                arm.is_unsettled |= is_unsettled;
            }
            Ok(Self { force: battle.force(army, game)?, arms })
        };
        armies.map(|army| of_army(army.id)).collect()
    }

    fn fought(&self) -> [u32; 2] {
        ARMS.map(|(arm, _)| self.force.count(|member| arm_of(member) == Some(arm)))
    }

    /// The units of foot and of horse to be shattered.
    fn proposed(&self, table: &Table) -> [u32; 2] {
        let fought = self.fought();
        [0, 1].map(|arm| {
            let Mauled { lost, out_of, .. } = self.arms[arm];
            let at_risk = table.tabletop.losses.times(fought[arm] * 100).round_up();
            share(at_risk, lost, out_of.saturating_mul(100)).min(fought[arm])
        })
    }

    /// The referee's own figure, divided between the arms as the proposal is, or else as they are.
    fn divided(&self, total: u32, table: &Table) -> Result<[u32; 2]> {
        let (fought @ [foot, horse], proposed) = (self.fought(), self.proposed(table));
        if total > foot + horse {
            let had = count(foot + horse, "unit");
            return Err(error!("{} had only {had} on the table", self.force.name)
                .hint("to destroy more, `pursue` it afterwards"));
        }
        let like = if proposed == [0, 0] { fought } else { proposed };
        let of_horse = share(total, like[1], like[0] + like[1]);
        let of_horse = of_horse.clamp(total.saturating_sub(foot), horse);
        Ok([total - of_horse, of_horse])
    }

    /// "45% of its foot, 10% of its horse".
    fn describe(&self) -> String {
        let arms = self.arms.iter().zip(ARMS).filter(|(arm, _)| arm.out_of > 0);
        let lost = |(arm, (_, word)): (&Mauled, (Arm, &str))| {
            format!("{}% of its {word}", share(100, arm.lost, arm.out_of))
        };
        list(arms.map(lost), "and")
    }
}

/// Shatters what was lost, as proposed or as the referee has ruled for an army, and clears the
/// table. Gives the armies as that leaves them.
pub fn bring_back(
    play: &mut Play,
    battle: &mut Tracked<Battle>,
    ruled: &[(Id, u32)],
) -> Result<Vec<Force>> {
    let table = play.game.table::<Table>()?;
    let mut forces = Vec::new();
    for army in Return::of(battle, &play.game)? {
        let losses = match ruled.iter().find(|(id, _)| *id == army.force.id) {
            Some(&(_, total)) => army.divided(total, table)?,
            None => army.proposed(table),
        };
        let mut force = army.force;
        for ((arm, _), lost) in ARMS.into_iter().zip(losses) {
            let members = force.members.iter_mut().filter(|member| arm_of(member) == Some(arm));
            members.take(lost as usize).for_each(Member::hit);
        }
        force.save(&mut play.game);
        battle.count_losses(&force, table);
        match losses[0] + losses[1] {
            0 => say!(play, "{} comes back from the table whole.", force),
            lost => say!(play, "{} comes back from the table with {lost} shattered.", force),
        }
        siege::lift_if_spent(play, &force)?;
        forces.push(force);
    }
    std::mem::take(&mut battle.figures).into_iter().for_each(|id| play.game.remove(id));
    battle.rounds = battle.rounds.saturating_add(1);
    play.game.put(battle);
    play.assumes(FIGURES);
    Ok(forces)
}

arguments! {
    struct EndBattle {
        /// the proposal stands
        accept: bool,
        /// an army whose losses you give
        first: Option<Id> [Army] => called("army").bystander(),
        /// how many of its brigades are shattered
        first_lost: Option<u32> => called("brigades").following("first"),
        /// the other army
        second: Option<Id> [Army] => called("army").bystander(),
        /// how many of its brigades are shattered
        second_lost: Option<u32> => called("brigades").following("second"),
    }
}
results! { struct Returned { accepted: bool, attacker_shattered: u32, defender_shattered: u32 } }

pub fn command() -> Command {
    Command::new("end-battle", "end a battle on the table", end_battle)
        .for_the_referee()
        .about(
            "Alone, it proposes each army's losses, and changes nothing: the share of its foot \
            and of its horse that was lost on the table, times {tabletop.losses}, is shattered. \
            `accept` them, or give your own number for either army. The regiments then leave the \
            table, and both armies regroup, unless one has nothing fresh and may be pursued. \
            The month's end accepts the proposal too.",
        )
        .has_odds(false)
        .without_steps()
        .examples(&[
            "add army Eugene side allies infantry 4",
            "add army Villars side french infantry 4",
            "tabletop Eugene Villars",
            "lose V1 10 el",
            "end-battle",
            "end-battle Villars 2",
        ])
}

/// What `end-battle` alone would say.
pub fn propose_losses(play: &mut Play) -> Result<()> {
    settle(play, None).map(drop)
}

fn end_battle(play: &mut Play, args: EndBattle) -> Result<Returned> {
    settle(play, args.ruled()?)
}

fn settle(play: &mut Play, ruled: Option<Vec<(Id, u32)>>) -> Result<Returned> {
    let mut battle = on_the_table(&play.game).ok_or_else(|| {
        error!("no battle is on the table")
            .hint("`tabletop ARMY ARMY` takes one there; `break-off` ends any other")
    })?;
    let armies = Return::of(&battle, &play.game)?;
    if armies.iter().flat_map(|army| &army.arms).any(|arm| arm.is_unsettled) {
        play.refuse(error!("some regiments have yet to throw for their losses").hint("`next`"))?;
    }
    let Some(ruled) = ruled else { return propose(play, &battle, &armies) };
    if let Some(other) =
        play.game.thing(ruled.iter().map(|it| it.0).find(|&id| !battle.involves(id)))
    {
        return Err(error!("{} is not in {}", other.name, battle.name).hint("name one that is"));
    }
    play.acts(play.game.thing(battle.attacker).and_then(|army| army.side));
    scouting::share_battle(play, &battle);
    let forces = bring_back(play, &mut battle, &ruled)?;
    play.game.return_to(SET);
    lead!(play, "THE BATTLE IS OVER, and the table is cleared.");
    let shattered = |force: &Force| force.newly(super::unit::Condition::Shattered);
    let returned = Returned::of(&battle, true, forces.iter().map(|it| (it.id, shattered(it))));
    match forces.iter().find(|force| force.count(Member::is_engaged) == 0) {
        Some(spent) => {
            say!(play, "{} has nothing fresh in line.", spent);
            tip!(play, "Now `pursue`, `commit` a reserve, or `break-off`.");
        }
        None => battle.close(play)?,
    }
    Ok(returned)
}

fn propose(play: &mut Play, battle: &Battle, armies: &[Return]) -> Result<Returned> {
    let table = play.game.table::<Table>()?;
    let total = |army: &Return| army.proposed(table).iter().sum::<u32>();
    lead!(play, "PROPOSED, by our assumption. Nothing has changed yet.");
    row!(play, header ["", "lost on the table", "brigades shattered"]);
    for army in armies {
        let fought = army.fought().iter().sum::<u32>();
        row!(play, [army.force, army.describe(), format!("{} of {fought}", total(army))]);
    }
    let removed = battle.figures.iter().filter(|&&id| play.game.thing(id).is_none()).count();
    if removed > 0 {
        say!(play, "This leaves out {} that you removed.", count(removed, "regiment"));
    }
    let own = armies.iter().map(|army| phrase!("{} {}", army.force.name.typed(), total(army)));
    tip!(play, "`end-battle accept`, or change them: `end-battle {}`.", Phrase::join(own, " "));
    play.outcome.only_shows = true;
    Ok(Returned::of(battle, false, armies.iter().map(|army| (army.force.id, total(army)))))
}

impl Returned {
    fn of(
        battle: &Battle,
        accepted: bool,
        losses: impl Iterator<Item = (Id, u32)> + Clone,
    ) -> Self {
        let of = |army| losses.clone().find(|&(id, _)| Some(id) == army).map_or(0, |it| it.1);
        let (attacker_shattered, defender_shattered) = (of(battle.attacker), of(battle.defender));
        Self { accepted, attacker_shattered, defender_shattered }
    }
}

impl EndBattle {
    /// The losses that the referee has given, or `None` if he only wants the proposal.
    fn ruled(&self) -> Result<Option<Vec<(Id, u32)>>> {
        let mut ruled = Vec::new();
        for pair in [(self.first, self.first_lost), (self.second, self.second_lost)] {
            match pair {
                (None, None) => {}
                (Some(army), Some(lost)) if self.first != self.second => ruled.push((army, lost)),
                _ => {
                    return Err(error!("cannot tell whose losses those are")
                        .hint("say `accept`, or `ARMY N`"));
                }
            }
        }
        Ok((self.accept || !ruled.is_empty()).then_some(ruled))
    }
}
