//! Men lost where no regiment was named, who are owed until the referee takes them from one.

use serde::{Deserialize, Serialize};

use super::{Clock, front};
use crate::engine::prelude::*;
use crate::rules::common::{Regiment, Role};
use crate::rules::siege::{Parallel, role_of};

fields! {
    pub struct Unclaimed: Parallel {
        /// men lost in it who have yet to be taken from a regiment
        men_owed: Option<u32>,
    }
}

impl Behaviour for Tracked<Unclaimed> {}

/// Those owed by each side, apart from any that a tracked parallel keeps count of.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct MenOwed {
    besieger: u32,
    defender: u32,
}

impl MenOwed {
    fn by(&mut self, role: Role) -> &mut u32 {
        if role == Role::Besieger { &mut self.besieger } else { &mut self.defender }
    }
}

/// Takes men from the regiment that was hit, or that holds the parallel that was. Failing
/// that, they are owed by the side in this role.
pub fn inflict(play: &mut Play, target: Option<Id>, role: Role, lost: u32) -> Result<()> {
    if lost == 0 {
        return Ok(());
    }
    let holder = play.game.get::<Parallel>(target).and_then(|parallel| parallel.regiment);
    if let Some(mut regiment) = play.game.get(holder.or(target)) {
        return front::wound(play, &mut regiment, lost);
    }
    if let Some(mut parallel) = play.game.get::<Unclaimed>(target) {
        parallel.men_owed = Some(lost.saturating_add(parallel.men_owed.unwrap_or(0)));
        play.game.put(&parallel);
    } else if has_men(role, &play.game) {
        Clock::note(play, |clock| {
            let owed = clock.men_owed.by(role);
            *owed = owed.saturating_add(lost);
        });
    } else {
        return Ok(());
    }
    tip!(play, "Take them from the regiment that stood there: `lose REGIMENT {lost}`.");
    Ok(())
}

fn has_men(role: Role, game: &Game) -> bool {
    game.all::<Regiment>()
        .any(|regiment| regiment.men > Some(0) && role_of(regiment.side, game) == Some(role))
}

/// Counts the men that the referee has just taken from a regiment against those owed.
pub fn pay(play: &mut Play, regiment: &Tracked<Regiment>) {
    let had = play.game.before().get::<Regiment>(regiment.id).and_then(|before| before.men);
    let mut lost = had.zip(regiment.men).map_or(0, |(had, has)| had.saturating_sub(has));
    let taken = lost;
    let mut pay = |owed: u32| {
        let paid = owed.min(lost);
        lost -= paid;
        owed - paid
    };
    let can_pay = |parallel: &Tracked<Unclaimed>| {
        parallel.side.zip(regiment.side).is_none_or(|(side, own)| side == own)
    };
    for mut parallel in play.game.select(can_pay) {
        parallel.men_owed = parallel.men_owed.map(&mut pay).filter(|&left| left > 0);
        play.game.put(&parallel);
    }
    if let Some(role) = role_of(regiment.side, &play.game)
        && let owed @ 1.. = *play.game.single::<Clock>().men_owed.by(role)
    {
        Clock::note(play, |clock| *clock.men_owed.by(role) = pay(owed));
    }
    if lost < taken {
        tip!(
            play,
            "That counts for {} whose loss was owed; `due` has any others.",
            count(taken - lost, "man")
        );
    }
}

pub fn owed(game: &Game) -> Vec<Owed> {
    let MenOwed { besieger, defender } = game.single::<Clock>().men_owed;
    let in_parallels = game
        .all::<Unclaimed>()
        .filter_map(|parallel| Some((parallel.men_owed?, phrase!("in {}", parallel))));
    let elsewhere = [(besieger, "by the besieger".into()), (defender, "by the defender".into())];
    let line = |(men, whose): (u32, Phrase)| {
        let told =
            phrase!("{} lost {}{}", count(men, "man"), whose, advice!(": `lose REGIMENT {men}`"));
        Owed::new(told, [Invocation::bare(super::SET, "lose").with("number", men)])
    };
    in_parallels.chain(elsewhere).filter(|(men, _)| *men > 0).map(line).collect()
}
