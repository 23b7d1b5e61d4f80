//! Scaling the wall with ladders.

use std::cmp::Ordering;

use super::table::{D6, LadderFall, LadderTie};
use super::{LADDERS_A_MOVE, Posting, SET, Table, foothold, front};
use crate::base::limits;
use crate::dice::{Contest, too_many_dice};
use crate::engine::prelude::*;
use crate::rules::common::{Combatant, Regiment, Role, check_exists};
use crate::rules::siege::side_in;

choice! {
    pub enum Climb: "outcome" {
        Tipped = "tipped", Foothold = "foothold", Repulsed = "repulsed", Standoff = "standoff",
    }
}

/// One ladder against the wall, and the men it costs. The defender tries to tip it before
/// the top man fights.
fn climb(play: &mut Play, attacker: Option<Id>) -> Result<(Climb, u32)> {
    let Table { ladder, rulings, .. } = play.game.table()?;
    let men = ladder.men.into();
    let defender = play.once("defender", |play| Ok(side_in(Role::Defender, &play.game)))?;
    play.thrown_by(defender);
    if play.test("tip", ladder.tip)? {
        play.rests_on(SET, "ladder-fall");
        let lost = match rulings.ladder_fall {
            LadderFall::Each => play.hits("falls from the tipped ladder", men, ladder.fall)?,
            LadderFall::All => play.hits("one fall for the tipped ladder", 1, ladder.fall)? * men,
        };
        return Ok((Climb::Tipped, lost));
    }
    let fight = play.contest(&Contest {
        sides: D6,
        throwers: [(&"top man", 1), (&"defender", ladder.defender_multiplier.into())],
        sides_of: [attacker, defender],
        reroll_ties: rulings.ladder_tie == LadderTie::Reroll,
    })?;
    why!(play, "The defender's die counts {} times; the higher wins.", ladder.defender_multiplier);
    if fight.is_eq() || rulings.ladder_tie == LadderTie::Reroll {
        play.rests_on(SET, "ladder-tie");
    }
    Ok(match fight {
        Ordering::Greater => (Climb::Foothold, 0),
        Ordering::Equal => (Climb::Standoff, 0),
        Ordering::Less => (Climb::Repulsed, 1),
    })
}

arguments! {
    struct Ladder {
        /// the regiment that raises it
        regiment: Option<Tracked<Regiment>> => marked_by(&["for"]),
    }
}
results! { struct Climbed { outcome: Climb, lost: u32 } }

pub fn ladder_command() -> Command {
    Command::new("ladder", "one scaling ladder", ladder).turning_point()
        .about(
            "{ladder.men} men climb. On {ladder.tip} the ladder is tipped, and each is out on \
            {ladder.fall}. Otherwise the top man throws against the defender's die times \
            {ladder.defender-multiplier}: higher, and all are on the wall; lower, and he is lost. \
            A tracked regiment raises {ladder.per-regiment} ladders a turn, or a move of an action.",
        )
        .examples(&[
            "ladder = 3 5 2",
            "add regiment 50th men 48",
            "ladder 50th = 5 6 2 4",
            "odds ladder",
        ])
        .until("A foothold", "ladder")
}

fn ladder(play: &mut Play, args: Ladder) -> Result<Climbed> {
    let men = play.game.table::<Table>()?.ladder.men;
    let mut regiment = args.regiment.unwrap_or_else(|| Tracked::stand_in("the besiegers"));
    check_exists(play, &regiment)?;
    raise(play, &regiment, 1)?;

    let (outcome, lost) = climb(play, regiment.side)?;
    let lost = lost.min(regiment.men.unwrap_or(lost));
    attempt!(play, "A ladder goes up for {}.", regiment);
    match outcome {
        Climb::Tipped if lost == 0 => lead!(play, "TIPPED. No one is hurt."),
        Climb::Tipped => lead!(play, "TIPPED. {} OUT.", count(lost, "man").to_uppercase()),
        Climb::Foothold => lead!(play, "FOOTHOLD. {} on the wall.", count(men, "man")),
        Climb::Repulsed => lead!(play, "REPULSED. The top man is lost."),
        Climb::Standoff => lead!(play, "STANDOFF. No one falls, and no one is over."),
    }
    let is_up = outcome == Climb::Foothold;
    record(play, &mut regiment, is_up.into(), lost)?;
    play.outcome.miss_if(lost == 0 && !is_up).won_if(is_up);
    Ok(Climbed { outcome, lost })
}

arguments! {
    struct Escalade {
        /// the regiments that go up
        regiment: Vec<Id> [Regiment],
        /// how many untracked ones do
        regiments: Option<u32>,
    }
}
results! { struct Scaled { footholds: u32, lost: u32 } }

pub fn command() -> Command {
    Command::new("escalade", "regiments go up the ladders", escalade)
        .turning_point()
        .about(
            "{ladder.per-regiment} ladders for each regiment, one after another, each as in \
            `ladder`.",
        )
        .examples(&["escalade 1 regiment = 3 2 5 2 6 2", "odds escalade 4 regiments"])
        .until("A foothold", "escalade")
}

fn escalade(play: &mut Play, Escalade { regiment: named, regiments }: Escalade) -> Result<Scaled> {
    let ladders = play.game.table::<Table>()?.ladder.per_regiment;
    let regiments = regiments.unwrap_or(1).max(named.len() as u32);
    if regiments > limits::DICE {
        return Err(too_many_dice());
    }
    let (footholds, lost) =
        play.fold(0..regiments as usize, (0, 0), |play, (footholds, lost), at| {
            let tracked = play.game.get::<Regiment>(named.get(at).copied());
            tracked.iter().try_for_each(|regiment| front::check_fit(play, regiment))?;
            let mut regiment = tracked.unwrap_or_else(|| Tracked::stand_in("ladders"));
            let (won, fallen) = send_up(play, &regiment, ladders)?;
            // What becomes of it bears on the results only if it goes up again.
            if !play.wants_only_results() || named.iter().skip(at + 1).any(|&id| id == regiment.id)
            {
                record(play, &mut regiment, won, fallen)?;
            }
            (*footholds, *lost) = (*footholds + won, *lost + fallen);
            Ok(())
        })?;
    if named.is_empty() {
        attempt!(play, "An escalade by {}.", count(regiments, "regiment"));
    } else {
        let names = named.iter().map(|&id| play.game.thing(id));
        attempt!(play, "An escalade by {}.", Phrase::list(names, "and"));
    }
    lead!(play, "{}, {} lost.", count(footholds, "foothold").to_uppercase(), count(lost, "man"));
    play.outcome.won_if(footholds > 0);
    Ok(Scaled { footholds, lost })
}

/// One regiment's ladders, one after another. Gives the footholds won and the men lost.
fn send_up(play: &mut Play, regiment: &Tracked<Regiment>, ladders: u8) -> Result<(u32, u32)> {
    raise(play, regiment, ladders)?;
    let start = (0, 0, Vec::new());
    let (won, fallen, told) = play.fold(0..ladders, start, |play, (won, fallen, told), _| {
        let (climb, out) = climb(play, regiment.side)?;
        *won += u32::from(climb == Climb::Foothold);
        *fallen = (*fallen + out).min(regiment.men.unwrap_or(u32::MAX));
        // The order is only for the telling, and would keep equal cases apart.
        told.extend((!play.is_for_odds()).then_some(climb));
        Ok(())
    })?;
    say!(play, "{}: {}.", regiment.capital(), Phrase::join(told, ", "));
    Ok((won, fallen))
}

/// Counts ladders against those that a tracked regiment has. The defender has none.
fn raise(play: &mut Play, regiment: &Tracked<Regiment>, ladders: u8) -> Result<()> {
    let name = &regiment.name;
    let role = play.game.get::<Combatant>(regiment.side).and_then(|side| side.role);
    if role == Some(Role::Defender) {
        play.refuse(error!("{name} is of the garrison, and the besieger climbs"))?;
    }
    // The odds are those of the next go, whenever that may be.
    if !regiment.is_tracked() || play.is_for_odds() {
        return Ok(());
    }
    let most = u32::from(play.game.table::<Table>()?.ladder.per_regiment);
    play.assumes(LADDERS_A_MOVE);
    let mut posting = play.game.also::<Posting, _>(regiment);
    let raised = posting.ladders;
    posting.ladders = raised.saturating_add(ladders.into());
    if posting.ladders > most {
        let most = count(most, "ladder");
        let next = if play.game.is_active(SET) { "next" } else { "charge:next" };
        play.refuse(
            error!("a regiment has {most}, and {name} has raised {raised} already")
                .hint(format!("after `{next}` they may go up again")),
        )?;
    }
    play.game.put(&posting);
    Ok(())
}

/// A new turn or move, in which every ladder may go up again.
pub fn lower_ladders(game: &mut Game) {
    game.update_all(|regiment: &mut Posting| regiment.ladders = 0);
}

/// Takes a tracked regiment's losses, and tracks the footholds that it has won.
fn record(play: &mut Play, regiment: &mut Tracked<Regiment>, won: u32, lost: u32) -> Result<()> {
    if !regiment.is_tracked() {
        return Ok(());
    }
    front::wound(play, regiment, lost)?;
    (0..won).try_for_each(|_| foothold::gain(play, regiment))
}
