//! Men who have gained the wall, and those who follow them up.

use super::{SET, Table, clock, front};
use crate::engine::prelude::*;
use crate::rules::common::Regiment;

fields! {
    pub struct Foothold: "foothold" {
        /// whose men they are
        regiment: Option<Id> [Regiment],
        /// men on the wall
        men: u32,
    }
    bookkeeping {
        /// Men have joined it this move.
        joined: bool,
        /// `next` has brought up its men for the move just fought.
        brought_up: bool,
    }
}

impl Behaviour for Tracked<Foothold> {
    fn summary(&self, _: &Game) -> Result<Phrase> {
        Ok(match self.men {
            0 => "wiped out".into(),
            men => phrase!("{} on the wall", count(men, "man")),
        })
    }

    /// Men lost on the wall are lost to their regiment.
    fn settle(&mut self, edit: &Edit, play: &mut Play) -> Result<()> {
        let had = play.game.before().get::<Foothold>(self.id).map_or(0, |before| before.men);
        match play.game.get(self.regiment).filter(|_| edit.has("men")) {
            Some(mut regiment) => front::wound(play, &mut regiment, had.saturating_sub(self.men)),
            None => Ok(()),
        }
    }
}

/// Tracks the men of one ladder, who have just gained the wall.
pub fn gain(play: &mut Play, regiment: &Tracked<Regiment>) -> Result<()> {
    let men = u32::from(play.game.table::<Table>()?.ladder.men).min(below(regiment, &play.game));
    let foothold = Foothold { regiment: Some(regiment.id), men, ..Foothold::default() };
    let foothold = play.game.make(&format!("foothold-{}", regiment.name), regiment.side, foothold);
    if clock::is_action(&play.game) {
        tip!(play, "It is {}; `next` adds to it each move.", foothold);
    } else {
        tip!(
            play,
            "After each melee turn that it survives: `reinforce {}`.",
            foothold.name.typed()
        );
    }
    Ok(())
}

/// The regiment's men who are not yet on the wall.
fn below(regiment: &Tracked<Regiment>, game: &Game) -> u32 {
    let up = game.all::<Foothold>().filter(|foothold| foothold.regiment == Some(regiment.id));
    regiment
        .men
        .map_or(u32::MAX, |men| up.fold(men, |left, foothold| left.saturating_sub(foothold.men)))
}

/// A regiment cannot have more men on the wall than it has.
pub fn thin(regiment: &Tracked<Regiment>, game: &mut Game) {
    let mut left = regiment.men.unwrap_or(u32::MAX);
    for mut foothold in game.select::<Foothold>(|foothold| foothold.regiment == Some(regiment.id)) {
        foothold.men = foothold.men.min(left);
        left -= foothold.men;
        game.put(&foothold);
    }
}

/// More men come up to a foothold that has survived a turn of melee. Gives how many.
fn join(play: &mut Play, foothold: &mut Tracked<Foothold>) -> Result<u32> {
    let most = u32::from(play.game.table::<Table>()?.rulings.foothold_men);
    let regiment = play.game.get(foothold.regiment);
    let joining = regiment.map_or(most, |regiment| below(&regiment, &play.game).min(most));
    play.rests_on(SET, "foothold-men");
    (foothold.men, foothold.joined) = (foothold.men.saturating_add(joining), true);
    play.game.put(foothold);
    if joining > 0 {
        let men = count(foothold.men, "man");
        alert!(play, "Put {joining} more on the wall: {} has {men}.", foothold);
    }
    Ok(joining)
}

/// The end of a move of an action. Men come up, unless the referee has sent them already.
pub fn end_move(play: &mut Play, mut foothold: Tracked<Foothold>) -> Result<()> {
    let is_due = foothold.men > 0 && !foothold.joined;
    if is_due {
        join(play, &mut foothold)?;
    }
    (foothold.joined, foothold.brought_up) = (false, is_due);
    play.game.put(&foothold);
    Ok(())
}

/// A new turn or action, in which no men have come up yet.
pub fn start_afresh(game: &mut Game) {
    game.update_all(|held: &mut Foothold| (held.joined, held.brought_up) = (false, false));
}

arguments! {
    struct Reinforce {
        /// the foothold, or its regiment
        foothold: Id [Foothold | Regiment],
    }
}
results! { struct Reinforced { joined: u32, men: u32 } }

pub fn reinforce_command() -> Command {
    Command::new("reinforce", "more men reach a foothold", reinforce)
        .about(
            "After each turn of melee that a foothold survives, {rulings.foothold-men} more \
            attackers join it, while the regiment has men. In an action, `next` does this by \
            itself. `lose` takes men from a foothold.",
        )
        .examples(&["add regiment 50th men 48", "ladder 50th = 3 5 2", "reinforce foothold-50th"])
}

fn reinforce(play: &mut Play, Reinforce { foothold: named }: Reinforce) -> Result<Reinforced> {
    let is_meant = |held: &Tracked<Foothold>| {
        held.id == named || (held.regiment == Some(named) && held.men > 0)
    };
    let mut foothold = match &play.game.select(is_meant)[..] {
        [] => return Err(error!("that regiment has no foothold").hint("`ladder` may win one")),
        [only] => only.clone(),
        several => {
            let names = list(several.iter().map(|held| &held.name), "or");
            return Err(error!("that regiment has {} footholds", several.len())
                .hint(format!("name {names}")));
        }
    };
    if foothold.men == 0 {
        play.refuse(error!("{} has been wiped out", foothold.name))?;
    } else if foothold.brought_up || (foothold.joined && clock::is_action(&play.game)) {
        let refusal = error!("{} has had its men for this turn of melee", foothold.name);
        play.refuse(refusal.hint("in an action, each `next` brings them up"))?;
    }
    let joined = join(play, &mut foothold)?;
    if joined == 0 {
        lead!(play, "No men are left to join {}.", foothold);
    }
    Ok(Reinforced { joined, men: foothold.men })
}
