//! Bounds: whose half it is, and the reckoning at the end of each half.

use serde::{Deserialize, Serialize};

use super::casualties::{self, MORALE_CHART};
use super::{FIRST_SIDE, SET, Sheet, Table};
use crate::engine::charts;
use crate::engine::prelude::*;
use crate::rules::common::{BattleBegins, Combatant, Regiment, Side};

single!(Clock = 11 "brands-hill-clock");

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Clock {
    /// Half-bounds finished.
    halves: u32,
    /// The side that takes the first half of each bound, if the referee has said.
    #[serde(skip_serializing_if = "Option::is_none")]
    first: Option<Id>,
}

impl Clock {
    fn bound(self) -> u32 {
        self.halves / 2 + 1
    }

    fn half(self) -> usize {
        self.halves as usize % 2
    }
}

pub fn battle_begins(play: &mut Play, _: &BattleBegins) -> Result<()> {
    play.game.pick(SET);
    play.game.put_single(Clock::default());
    Ok(())
}

/// Two sides with regiments take the halves: the one named by `first`, and then the others in the
/// order they were added.
pub fn moving_side(game: &Game) -> Option<Tracked<Side>> {
    let mut sides =
        game.select::<Side>(|side| game.all::<Regiment>().any(|own| own.side == Some(side.id)));
    // The sides of a siege in the same campaign give way to any others.
    sides.sort_by_key(|side| game.also::<Combatant, _>(side).role.is_some());
    let clock = game.single::<Clock>();
    sides.sort_by_key(|side| Some(side.id) != clock.first);
    (sides.len() >= 2).then(|| sides.swap_remove(clock.half()))
}

/// "bound 2, British".
pub fn reading(game: &Game) -> Phrase {
    let clock = game.single::<Clock>();
    let half = ["first half", "second half"][clock.half()];
    let whose = moving_side(game).as_ref().map_or(half.into(), Phrase::of);
    phrase!("bound {}, {}", clock.bound(), whose)
}

arguments! {
    struct First {
        /// the side that takes the first half of each bound
        side: Tracked<Side>,
    }
}

pub fn first_command() -> Command {
    Command::new("first", "which side moves first", first)
        .for_the_referee()
        .about(
            "Says which side takes the first half of each bound. Until then it is the side that \
            was added first. It may be changed in the first half of any bound.",
        )
        .examples(&["add side American", "add side British", "first British"])
}

fn first(play: &mut Play, First { side }: First) -> Result<()> {
    let clock = play.game.single::<Clock>();
    let has_the_second_half = moving_side(&play.game).is_some_and(|moving| moving.id == side.id);
    if clock.half() == 1 && has_the_second_half {
        let refusal = error!("{} would lose its half of bound {}", side.name, clock.bound());
        play.refuse(refusal.hint("`next` ends the bound"))?;
    }
    play.game.put_single(Clock { first: Some(side.id), ..clock });
    play.assumes(FIRST_SIDE);
    lead!(play, "The first half of each bound goes to {}.", side);
    Ok(())
}

results! { struct Reckoning { bound: u32, levels: u32, destroyed: usize } }

pub fn command() -> Command {
    Command::new("next", "end the half-bound", next)
        .about(
            "Ends the half-bound: every regiment with figures makes its casualty throw, in the \
            order of the roster's adding, one d100 each. `first` says which side moves first.",
        )
        .gives("`bound`, `levels` (lost by all), `destroyed` (a count)")
        .examples(&["add regiment 50th casualties 2", "next = 30"])
}

fn next(play: &mut Play, (): ()) -> Result<Reckoning> {
    row!(play, header ["", "figures", "lost", "levels"]);
    let losses = Vec::from_iter(play.each(reckon)?.into_iter().flatten());
    let levels = losses.iter().fold(0, |sum, loss| loss.levels.saturating_add(sum));
    let destroyed = losses.iter().filter(|loss| loss.is_fatal).count();

    let mut clock = play.game.single::<Clock>();
    clock.halves = clock.halves.saturating_add(1);
    play.game.put_single(clock);
    let clear = if losses.is_empty() { "" } else { " Clear all casualty figures." };
    lead!(play, "{}.{clear}", reading(&play.game).loud());
    if let Some(tests) = morale_owed(&play.game) {
        alert!(play, "Still owed: {}", tests.told);
    }
    play.outcome.weight = if losses.is_empty() { Weight::Clock } else { Weight::Event };
    play.outcome.major_if(destroyed > 0);
    Ok(Reckoning { bound: clock.bound(), levels, destroyed })
}

struct Loss {
    levels: u32,
    is_fatal: bool,
}

/// A regiment's chance to respond lapses, and if it has figures it makes its casualty throw.
fn reckon(play: &mut Play, mut regiment: Tracked<Sheet>) -> Result<Option<Loss>> {
    regiment.provoked = None;
    play.game.put(&regiment);
    let figures = regiment.casualties;
    if figures == 0 || play.game.is_out(regiment.id) {
        return Ok(None);
    }
    let levels = casualties::throw(play, &mut regiment)?;
    row!(play, [regiment, figures, levels, regiment.levels(play.game.table::<Table>()?)]);
    regiment.destroy_if_spent(play)?;
    Ok(Some(Loss { levels, is_fatal: regiment.el == 0 }))
}

/// One line for the regiments still standing that pass a test, each of which owes a command.
fn those(
    game: &Game,
    what: &str,
    verb: &'static str,
    test: impl Fn(&Sheet) -> bool,
) -> Option<Owed> {
    let regiments = game.select::<Sheet>(|regiment| test(regiment) && !game.is_out(regiment.id));
    let commands =
        regiments.iter().map(|regiment| Invocation::bare(SET, verb).with("regiment", regiment.id));
    let told = phrase!("{what} {}", Phrase::list(&regiments, "and"));
    (!regiments.is_empty()).then(|| Owed::new(told, commands))
}

fn morale_owed(game: &Game) -> Option<Owed> {
    let owed = those(game, "a morale test for", "morale", |regiment| regiment.morale)?;
    let has_chart = charts::exists(game, MORALE_CHART);
    let how = if has_chart { "throws on your chart" } else { "marks it taken" };
    Some(Owed { told: phrase!("{}{}", owed.told, advice!(" (`morale NAME` {how})")), ..owed })
}

pub fn agenda(game: &Game, agenda: &mut Agenda) -> Result<()> {
    agenda.owed.extend(morale_owed(game));
    agenda.owed.extend(those(game, "a response, if you wish, from", "response", |regiment| {
        regiment.provoked.is_some()
    }));
    agenda.owed.extend(those(game, "a casualty throw, at `next`, for", "casualties", |regiment| {
        regiment.casualties > 0
    }));
    agenda.order = "The half-bound: `activate` and move; the enemy's `react` and `response`; fire \
            and melee; `next`."
        .into();
    Ok(())
}
