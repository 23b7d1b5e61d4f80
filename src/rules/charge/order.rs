//! The order of a siege turn. What is done out of it draws a warning, and stands.

use super::{Clock, SET};
use crate::base::text::join;
use crate::engine::prelude::*;
use crate::rules::common::Role;
use crate::rules::siege::{Gun, role_of};

choice! {
    /// From first to last.
    pub enum Step: "step" {
        Repairs = "repairs", Works = "works", Posting = "posting",
        DefenderMines = "defender-mines", BesiegerMines = "besieger-mines",
        DefenderGuns = "defender-guns", BesiegerGuns = "besieger-guns", SmallArms = "small-arms",
    }
}

impl Step {
    pub fn mines(role: Role) -> Self {
        if role == Role::Defender { Self::DefenderMines } else { Self::BesiegerMines }
    }

    pub fn guns(role: Role) -> Self {
        if role == Role::Defender { Self::DefenderGuns } else { Self::BesiegerGuns }
    }

    fn spoken(self) -> &'static str {
        match self {
            Self::Repairs => "repairs",
            Self::Works => "works",
            Self::Posting => "postings",
            Self::DefenderMines => "the defender's mines",
            Self::BesiegerMines => "the besieger's mines",
            Self::DefenderGuns => "the defender's guns",
            Self::BesiegerGuns => "the besieger's guns",
            Self::SmallArms => "small arms",
        }
    }
}

/// Notes how far the turn has come, and warns if it had passed this step. What is done in an action
/// or under another game's clock is no part of the turn.
pub fn take(play: &mut Play, step: Step) {
    let clock = play.game.single::<Clock>();
    if play.is_for_odds() || clock.action.is_some() || !play.game.is_active(SET) {
        return;
    }
    let reached = if clock.small_arms_done { Step::SmallArms } else { clock.step };
    if step < reached {
        alert!(play, "Out of order: {} come before {}.", step.spoken(), reached.spoken());
    }
    // Until the firing starts, a referee sets the table out in whatever order suits him.
    if step <= reached.max(Step::Posting) {
        return;
    }
    // The order is only for warnings, which must not tell of a secret move.
    if !play.is_secret() {
        Clock::note(play, |clock| clock.step = step);
    }
    let is_defending = |gun: &Tracked<Gun>| {
        role_of(gun.side, &play.game).map_or(gun.wall.is_some(), |role| role == Role::Defender)
    };
    let waiting = Vec::from_iter(yet_to_fire(&play.game).filter(is_defending));
    if step == Step::BesiegerGuns && !waiting.is_empty() {
        let typed = join(waiting.iter().map(|gun| gun.name.typed()), " ");
        let guns = Phrase::list(waiting, "and");
        tip!(
            play,
            "The defender's guns come first. If he holds the fire of {}: `hold-fire {typed}`.",
            guns
        );
    }
}

pub fn yet_to_fire(game: &Game) -> impl Iterator<Item = Tracked<Gun>> {
    game.all::<Gun>().filter(|gun| gun.is_yet_to_fire())
}

pub fn small_arms_command() -> Command {
    Command::new("small-arms", "this turn's musketry is done", small_arms)
        .done_by(&[])
        .about(
            "Marks this turn's small arms as dealt with: the defender's first, then the \
            besieger's, one class lower than usual. The fire itself is by the book; record it with \
            `lose`. A turn may end without this.",
        )
        .examples(&["small-arms"])
}

fn small_arms(play: &mut Play, (): ()) -> Result<()> {
    let clock = Clock { small_arms_done: true, ..play.game.single() };
    play.game.put_single(clock);
    lead!(play, "Small arms: the defender's, then the besieger's, one class lower.");
    play.outcome.weight = Weight::Clerical;
    Ok(())
}
