//! Siege turns and actions.

use serde::{Deserialize, Serialize};

use super::losses::MenOwed;
use super::order::Step;
use super::{SET, Table, due, escalade, foothold, works};
use crate::base::calendar::Date;
use crate::engine::clock::{run_on, steps};
use crate::engine::prelude::*;
use crate::model::Calendar;
use crate::rules::common::{Role, SiegeBegins};
use crate::rules::siege::{Gun, Job, Siege, side_in};

single!(Clock = 10 "charge-clock");

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Clock {
    /// Siege turns finished.
    pub turns: u32,
    /// The move of the action being fought.
    pub action: Option<u32>,
    pub small_arms_done: bool,
    /// Set only in older journals. A wall now keeps this, since it may be a secret one.
    pub terms_owed: bool,
    /// Saving throws owed by sappers who are not tracked.
    pub saves_owed: u32,
    /// Where this month of turns began, and how many of them are finished.
    pub month_began: Calendar,
    pub turns_in_month: u32,
    /// The date that the last turn left. If it has been changed since, a new month starts from it.
    pub left_at: Option<Date>,
    /// How far this turn has come.
    pub step: Step,
    pub men_owed: MenOwed,
}

impl Clock {
    /// Keeps count of a rule's by-product.
    pub fn note(play: &mut Play, change: impl FnOnce(&mut Self)) {
        let mut clock = play.game.single();
        change(&mut clock);
        play.game.put_single(clock);
    }
}

pub fn reading(game: &Game) -> Option<String> {
    let clock = game.single::<Clock>();
    let action = clock.action.map_or(String::new(), |number| format!(", action move {number}"));
    Some(format!("turn {}{action}", clock.turns.saturating_add(1)))
}

/// A campaign's siege comes to the table, and begins a month of turns.
pub fn siege_begins(play: &mut Play, _: &SiegeBegins) -> Result<()> {
    let clock = Clock { left_at: None, ..play.game.single() };
    play.game.put_single(clock);
    Siege::resume(&mut play.game);
    play.game.pick(SET);
    Ok(())
}

pub fn is_action(game: &Game) -> bool {
    game.single::<Clock>().action.is_some()
}

pub fn check_siege_turn(play: &mut Play) -> Result<()> {
    if let Some(end) = due::end(&play.game)? {
        return play.refuse_repeat(error!("{end}"));
    } else if !is_action(&play.game) {
        return Ok(());
    }
    play.refuse_repeat(
        error!("in an action the siege stands still, and fire is by the book")
            .hint("`action end` ends it"),
    )
}

arguments! {
    struct Action {
        /// the defenders come out
        sortie: bool,
        /// it stops before its last move
        end: bool,
    }
}

pub fn action_command() -> Command {
    Command::new("action", "call an action or a sortie", action)
        .turning_point()
        .done_by(&[])
        .about(
            "After any turn either side may call an action of {turn.action-moves} moves, fought \
            by the book. It stops the siege clock, and ends after its last move wherever the \
            troops stand. `next` counts the moves.",
        )
        .examples(&["action sortie", "next", "action end"])
}

fn action(play: &mut Play, Action { sortie, end }: Action) -> Result<()> {
    let moves = play.game.table::<Table>()?.turn.action_moves;
    let clock = play.game.single::<Clock>();
    match (end, clock.action) {
        (true, None) => return Err(error!("no action is being fought").hint("`action` calls one")),
        (false, Some(_)) => {
            return Err(error!("an action is being fought already")
                .hint("`next` moves it on; `action end` ends it"));
        }
        (true, _) => lead!(play, "The action is over. `next` begins the next siege turn."),
        (false, _) if sortie => {
            play.acts(side_in(Role::Defender, &play.game));
            lead!(play, "SORTIE: move 1 of {moves}.");
            say!(play, "It starts just beyond the defender's foremost works.");
        }
        (false, _) => lead!(play, "ACTION: move 1 of {moves}."),
    }
    play.game.put_single(Clock { action: (!end).then_some(1), ..clock });
    escalade::lower_ladders(&mut play.game);
    if !end {
        foothold::start_afresh(&mut play.game);
    }
    Ok(())
}

arguments! {
    struct Next {
        /// the most to run on
        turns: Option<u32> => otherwise("1"),
        /// the same, in an action
        moves: Option<u32> => rare(),
    }
}
results! { struct Reached { steps: u32, turn: u32 } }

pub fn next_command() -> Command {
    Command::new("next", "the next turn, or move", next)
        .about(
            "Ends the turn and begins the next: works are finished, saps creep on, the date \
            moves, and repairs fall due. In an action it counts a move instead. With a number it \
            runs on, until something needs the referee.",
        )
        .examples(&["next", "next 5"])
}

fn next(play: &mut Play, Next { turns, moves }: Next) -> Result<Reached> {
    if moves.is_some() && (turns.is_some() || !is_action(&play.game)) {
        return Err(error!("only an action has moves, and it has no turns")
            .hint("`next` alone goes on by one of either, and `action` begins an action"));
    }
    let most = steps(turns, "turns")?.or(steps(moves, "moves")?).unwrap_or(1);
    let steps = if is_action(&play.game) {
        run_on(play, most, "move", next_move)?
    } else {
        run_on(play, most, "turn", |play| next_turn(play).map(|()| false))?
    };
    Ok(Reached { steps, turn: play.game.single::<Clock>().turns.saturating_add(1) })
}

/// Whether the action has ended.
fn next_move(play: &mut Play) -> Result<bool> {
    let moves = u32::from(play.game.table::<Table>()?.turn.action_moves.get());
    let mut clock = play.game.single::<Clock>();
    clock.action = clock.action.filter(|&number| number < moves).map(|number| number + 1);
    play.game.put_single(clock);
    play.game.update_all(|gun: &mut Gun| gun.tampered = false);
    escalade::lower_ladders(&mut play.game);
    play.each(foothold::end_move)?;
    match clock.action {
        Some(number) => lead!(play, "MOVE {number} of {moves}."),
        None => {
            lead!(play, "THE ACTION ENDS, wherever the troops stand.");
            tip!(play, "`next` begins the next siege turn.");
        }
    }
    Ok(clock.action.is_none())
}

fn next_turn(play: &mut Play) -> Result<()> {
    let mut clock = play.game.single::<Clock>();
    clock.turns = clock.turns.saturating_add(1);
    (clock.step, clock.small_arms_done) = Default::default();
    move_the_date(play, &mut clock)?;
    play.game.put_single(clock);
    let date = play.game.date().map_or(String::new(), |date| format!(", {}", date.spoken()));
    lead!(play, "TURN {}{date}.", clock.turns.saturating_add(1));

    play.game.update_all(Gun::new_turn);
    escalade::lower_ladders(&mut play.game);
    foothold::start_afresh(&mut play.game);
    play.game.update_all(|job: &mut Job| job.worked = !job.halted);
    play.each(|play, job: Tracked<Job>| if job.halted { Ok(()) } else { works::work(play, job) })?;
    due::remind(play)
}

fn move_the_date(play: &mut Play, clock: &mut Clock) -> Result<()> {
    let per_month = u32::from(play.game.table::<Table>()?.turn.per_month.get());
    let calendar = play.game.single::<Calendar>();
    if calendar.date != clock.left_at {
        (clock.month_began, clock.turns_in_month) = (calendar, 0);
    }
    clock.turns_in_month = clock.turns_in_month.saturating_add(1);
    let is_month_over = clock.turns_in_month >= per_month;
    if let Some(began) = clock.month_began.date {
        let month_on = clock.month_began.plus_months(1)?;
        let days = month_on.today()?.days_since(began) * u64::from(clock.turns_in_month)
            / u64::from(per_month);
        let now = if is_month_over { month_on } else { clock.month_began.plus_days(days)? };
        // A house rule that lengthens the month must not turn the date back.
        let now = if now.date < calendar.date { calendar } else { now };
        play.game.put_single(now);
        clock.left_at = now.date;
    }
    if is_month_over {
        (clock.month_began, clock.turns_in_month) = (play.game.single(), 0);
        alert!(play, "A campaign month has passed.");
    }
    Ok(())
}
