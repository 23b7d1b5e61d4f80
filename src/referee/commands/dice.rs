//! Plain dice, and who throws them.

use std::rc::Rc;

use super::prelude::*;
use crate::base::text::{capital, join};
use crate::dice::notation::Roll;
use crate::engine::charts;
use crate::engine::odds::effort;
use crate::model::{DiceMode, Settings};

/// Repeats beyond this many are listed without their dice.
const REPEATS_SHOWN: usize = 12;

pub fn commands() -> Commands {
    vec![
        Command::new("roll", "roll dice, or on a chart", roll)
            .about(
                "Rolls dice notation (`help dice-notation`), with or without the word `roll`; or \
                throws on one of your own charts (`help charts`), with named modifiers or +N. A \
                `column` is picked by its name, a number that it holds or odds like 14:5; `shift` \
                moves it right.",
            )
            .gives("`total`; for repeats `totals` too; for a chart `outcome`, and any `column`")
            .examples(&[
                "roll 2d6+3",
                "d%",
                "4d6kh3 = 1 5 3 6",
                "6x 3d6",
                "2d6 for morale",
                "odds 4d10<=3",
            ])
            .until("Not 0", "throw")
            .more(MoreParams::new("MODIFIER…", &["chart"], chart_params))
            .without_steps()
            .shows_its_dice()
            .into(),
        Command::new("dice", "who throws: you or the tool", dice)
            .about(
                "With `hand`, every throw is asked for by name; with `auto`, the tool rolls unless \
                dice follow =. After = come faces in the order the rule asks, or `2 hits` or \
                `total 17` for a whole throw. A last word `roll` has the rest rolled, and `same` \
                reuses the dice just undone.",
            )
            .examples(&["dice hand", "ladder = 5 2 hits", "ladder = 5 roll", "dice auto"])
            .has_odds(false)
            .into(),
    ]
}

arguments! {
    struct Throw {
        /// dice notation
        dice: Option<String> => taking(Takes::Dice),
        /// one of your own charts
        chart: Option<String> => taking(Takes::Chart).marked_by(&["on"]),
        asked: More,
        /// what it is thrown for
        label: Option<String> => text().after("for"),
    }
    struct Thrower {
        /// who throws
        dice: Option<DiceMode> => otherwise("it says who does"),
    }
}

results! {
    #[derive(Default)]
    struct Rolled {
        total: i64,
        totals: Option<Vec<i64>>,
        outcome: Option<String>,
        column: Option<String>,
        then: Option<String>,
    }
    struct Mode { dice: DiceMode }
}

fn chart_params(args: &Args, game: &Game) -> Result<Vec<Param>> {
    charts::params(game, args.all("chart").find_map(|arg| arg.text()).unwrap_or_default())
}

fn roll(play: &mut Play, Throw { dice, chart, asked, label }: Throw) -> Result<Rolled> {
    match (dice, chart) {
        (Some(dice), None) => {
            let roll = play.once("roll", |play| {
                play.free_text(label.as_deref().unwrap_or_default());
                play.game.note_effort(dice.len() as u64 * effort::READING);
                dice.parse::<Roll>().map(Rc::new)
            })?;
            roll_notation(play, &roll, label.as_deref())
        }
        (None, Some(chart)) => {
            let charts::Thrown { total, outcome, column, then } =
                charts::roll(play, &chart, &asked.0, label)?;
            Ok(Rolled { total, outcome: Some(outcome), column, then, totals: None })
        }
        _ => Err(error!("roll what?")
            .hint("give either dice, like 2d6+1, or a chart that `chart` lists")),
    }
}

fn roll_notation(play: &mut Play, roll: &Roll, label: Option<&str>) -> Result<Rolled> {
    let rolled = play.roll(label.unwrap_or("roll"), roll)?;
    let name = label.map_or(String::new(), |label| format!("{}: ", capital(label)));
    play.outcome.won_if(rolled.total != 0);
    let totals = match &rolled.repeats[..] {
        [] => None,
        [(total, working)] => {
            lead!(play, "{name}{total}  ({roll}: {working})");
            None
        }
        repeats => {
            let totals: Vec<i64> = repeats.iter().map(|(total, _)| *total).collect();
            attempt!(play, "{roll}:");
            lead!(play, "{name}{}  ({} in all)", join(&totals, ", "), rolled.total);
            if repeats.len() <= REPEATS_SHOWN {
                say!(play, "{}", join(repeats.iter().map(|(_, working)| working), " · "));
            }
            Some(totals)
        }
    };
    Ok(Rolled { total: rolled.total, totals, ..Rolled::default() })
}

fn dice(play: &mut Play, args: Thrower) -> Result<Mode> {
    let settings = play.game.single::<Settings>();
    let dice = args.dice.unwrap_or(settings.dice);
    play.game.put_single(Settings { dice, ..settings });
    match dice {
        DiceMode::Hand => lead!(play, "Dice are thrown by hand: every throw is asked for."),
        DiceMode::Auto => lead!(play, "The tool rolls, unless dice follow =."),
    }
    (play.outcome.weight, play.outcome.only_shows) = (Weight::Clerical, args.dice.is_none());
    Ok(Mode { dice })
}
