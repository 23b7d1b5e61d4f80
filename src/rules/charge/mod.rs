//! Sieges for *Charge!* Movement, musketry and melee belong to that book, and to the players.

mod breach;
mod clock;
mod due;
mod escalade;
mod fire;
mod foothold;
mod front;
mod guns;
mod jargon;
mod losses;
mod mines;
mod order;
mod post;
mod sappers;
mod table;
mod walls;
mod works;

use clock::Clock;
use foothold::Foothold;
use front::Posting;
use table::Table;
use walls::Damage;

use super::common::Regiment;
use super::siege::{self, MoveEnds, Sappers, SiegeGame};
use crate::engine::prelude::*;

const SET: &str = "charge";

const MINE_LENGTH: &str =
    "A mine has no length in the article; it is ready after a turn's digging, unless told more.";
const UNKNOWN_RANGE: &str =
    "Guns whose place has not been given are taken to be near enough to fire at walls.";
const GUN_RANGE: &str = "Until its range to a target is given, a besieging gun fires at its distance \
    from the covered way, or failing that at a range given for another target.";
const MINED_GUNS: &str = "Guns on a mined wall are put out like any others, and may be repaired.";
const UNTRACKED_GROUPS: &str =
    "A side with no tracked sappers has as many groups as its role allows.";
const MINED_WORKS: &str = "A mine under a siege work destroys it as a gun would (of a sap, one \
    turn's digging), and all that stands on it.";
const COUNTERMINE_JOB: &str =
    "A countermine is the turn's job of one of the enemy's sapper groups.";
const LADDERS_A_MOVE: &str = "Each of a regiment's ladders goes up once a turn, or once a move.";

const SIEGE_GAME: SiegeGame = SiegeGame {
    distance: |inches| format!("{inches}\""),
    step: "turn",
    battering: |wall, game| game.also::<Damage, _>(wall).battering(game),
    details: |_, _| Phrase::default(),
};

pub fn rules() -> RuleSet {
    let credit = "a siege supplement to Peter Young and James Lawford's Charge!, after Christopher \
        Duffy's Fire and Stone (MagWeb; our copy does not name its author)";
    SIEGE_GAME
        .played_by(RuleSet::new(SET, "sieges for Charge!", credit))
        .table::<Table>(include_str!("../../../tables/charge.toml"))
        .part::<Damage>()
        .part::<losses::Unclaimed>()
        .part::<Sappers>()
        .part::<Regiment>()
        .part::<Posting>()
        .part::<Foothold>()
        .single::<Clock>()
        .troops::<Regiment>()
        .commands([
            breach::command(),
            escalade::ladder_command(),
            escalade::command(),
            foothold::reinforce_command(),
            fire::command(),
            siege::hold_fire_command(),
            guns::repair_command(),
            works::dig_command(),
            siege::halt_command(),
            mines::countermine_command(),
            mines::explode_command(),
            sappers::command(),
            sappers::survive_command(),
            post::command(),
            order::small_arms_command(),
            clock::action_command(),
            guns::spike_command(),
            works::wreck_command(),
        ])
        .commands(siege::endings())
        .commands([clock::next_command()])
        .topics(&[
            (
                "turn",
                "Strictly in order: gun repairs; the besieger's works, then the defender's; the \
                besieger posts troops, anywhere in his works, then the defender; the defender's \
                mines, then the besieger's; the defender's guns, then the besieger's; the \
                defender's small arms, then the besieger's, one class lower; a call for an action. \
                What is done out of this order draws a warning. \
                Each gun fires once a turn, and {turn.per-month} turns make a month.",
            ),
            (
                "fortress",
                "One front is on the table: a covered way, a ravelin, and the curtain between two \
                bastions. Movement, musketry and melee are by the book; record what they cost with \
                `lose`.",
            ),
            (
                "sortie",
                "A sortie is an action that starts just beyond the defender's foremost works: \
                `action sortie`. Its men may `spike` guns and `wreck` works.",
            ),
        ])
        .assumptions(&[
            MINE_LENGTH,
            UNKNOWN_RANGE,
            GUN_RANGE,
            MINED_GUNS,
            UNTRACKED_GROUPS,
            MINED_WORKS,
            COUNTERMINE_JOB,
            LADDERS_A_MOVE,
            siege::HELD_FIRE,
        ])
        .jargon(jargon::jargon())
        .clock(clock::reading)
        .agenda(due::agenda)
        .on(clock::siege_begins)
        .on(front::vacate)
        .on(guns::check_room)
        .on(walls::repaired)
        .on(walls::terms_answered)
        .on(|play, _: &MoveEnds| {
            escalade::lower_ladders(&mut play.game);
            Ok(())
        })
}
