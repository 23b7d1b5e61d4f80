//! Casualty throws and morale tests.

use super::{Sheet, Table, check_on_the_field};
use crate::engine::charts;
use crate::engine::command::{Args, More, MoreParams, Param, Results};
use crate::engine::prelude::*;

/// The name of the referee's own chart that stands for the test the article leaves out.
pub const MORALE_CHART: &str = "morale";

choice! {
    enum Verdict: "verdict" { Passed = "passed", Failed = "failed" }
}

arguments! {
    struct Casualties {
        /// the regiment that throws
        regiment: Option<Tracked<Sheet>> => marked_by(&["for"]),
        /// its casualty figures
        figures: Option<u32> => otherwise("those on the regiment"),
    }
    struct Morale {
        /// the regiment that is tested
        regiment: Tracked<Sheet> => marked_by(&["for"]),
        /// how the test went by your own rule
        verdict: Option<Verdict>,
        chart: More,
    }
}
results! { struct Lost { levels: u32 } }

pub fn command() -> Command {
    Command::new("casualties", "turn figures into levels", casualties)
        .about(
            "At the end of each half-bound, a regiment with figures throws d100 plus \
            {casualties.per-figure} for each, and loses levels ({casualties.levels}). Its figures \
            are then cleared. `next` makes all these throws at once.",
        )
        .examples(&["casualties 3 figures = 55"])
}

fn casualties(play: &mut Play, args: Casualties) -> Result<Lost> {
    let marked = args.regiment.as_ref().map(|regiment| regiment.casualties);
    let mut regiment = args.regiment.unwrap_or_else(|| Tracked::stand_in("the regiment"));
    check_on_the_field(play, &regiment)?;
    let figures = args.figures.or(marked).ok_or_else(|| Error::missing("figures"))?;
    if figures == 0 {
        play.refuse(error!("{} has no casualty figures, so it makes no throw", regiment.name))?;
    }
    attempt!(play, "{} counts {}.", regiment.capital(), count(figures, "casualty figure"));
    regiment.casualties = figures;
    let levels = throw(play, &mut regiment)?;

    let left = regiment.is_tracked().then(|| phrase!(" {} has {}.", regiment, regiment.el));
    lead!(play, "{} LOST.{} Clear its figures.", count(levels, "level").to_uppercase(), left);
    if regiment.is_tracked() {
        regiment.destroy_if_spent(play)?;
        play.outcome.major_if(regiment.el == 0);
    }
    Ok(Lost { levels })
}

/// Turns a regiment's figures into levels lost, and clears them.
pub fn throw(play: &mut Play, regiment: &mut Tracked<Sheet>) -> Result<u32> {
    let rule = &play.game.table::<Table>()?.casualties;
    let bonus = regiment.casualties.saturating_mul(rule.per_figure.into());
    play.thrown_by(regiment.side);
    why!(play, "{} adds {bonus} for {}.", regiment, count(regiment.casualties, "figure"));
    let label = format_args!("casualties of {}, plus {bonus}", regiment.name);
    let levels = play.band(label, &rule.levels, bonus)?.into();
    (regiment.el, regiment.casualties) = (regiment.el.saturating_sub(levels), 0);
    play.game.put(regiment);
    Ok(levels)
}

pub fn morale_command() -> Command {
    Command::new("morale", "take the morale test owed", morale)
        .about(
            "A regiment that is hit owes a morale test, which the article does not give, and we \
            invent none. This marks it as taken. If the campaign has a chart of its own named \
            morale, it throws on that.",
        )
        .gives("with a chart, `total` and `outcome`")
        .has_odds(true)
        .more(MoreParams::new("MODIFIER…", &[], chart_params))
        .examples(&["add regiment 50th morale", "morale 50th"])
}

/// The modifiers and columns of the campaign's own morale chart, if it has one.
fn chart_params(_: &Args, game: &Game) -> Result<Vec<Param>> {
    if !charts::exists(game, MORALE_CHART) {
        return Ok(Vec::new());
    }
    charts::params(game, MORALE_CHART)
}

fn morale(play: &mut Play, Morale { mut regiment, verdict, chart }: Morale) -> Result<Values> {
    if std::mem::take(&mut regiment.morale) {
        play.game.put(&regiment);
    }
    play.thrown_by(regiment.side);
    if verdict.is_none() && charts::exists(&play.game, MORALE_CHART) {
        return Ok(charts::roll(play, MORALE_CHART, &chart.0, Some(regiment))?.into_values());
    }
    let verdict = verdict.map(|verdict| format!(": {verdict}"));
    lead!(play, "{} has taken its morale test, by your own rule{}.", regiment, verdict);
    play.outcome.weight = Weight::Clerical;
    Ok(Values::default())
}
