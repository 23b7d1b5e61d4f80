//! What may follow a chart's name: its column, a shift, and modifiers.

use super::Chart;
use super::shelf::find;
use crate::base::error::{Result, error};
use crate::base::text::fold;
use crate::engine::Game;
use crate::engine::command::{Args, Numbers, Param, Takes, WordRole};

/// The most words that the name of a chart may run to without quotes.
pub const LONGEST_NAME: usize = 12;

const COLUMN: &str = "chart.column";
const SHIFT: &str = "chart.shift";
const WAY: &str = "chart.way";
const PLUS: &str = "chart.plus";
/// Comes before the name of a modifier.
const MODIFIER: &str = "chart.modifier.";

pub fn params(game: &Game, name: &str) -> Result<Vec<Param>> {
    // Finding a hidden chart would open the game to whoever asks.
    let (_, chart) = find(&game.clone(), name)?;
    let field =
        |key, takes, noun| Param { role: WordRole::Field, ..Param::new(key, takes).called(noun) };
    let headings = chart.columns.iter().filter(|column| !column.name.is_empty());
    let headings = Takes::Choice(headings.map(|column| column.name.clone().into()).collect());
    let columns = Numbers { noun_first: true, as_written: true, ..Numbers::default() };
    let mut params = vec![
        field(COLUMN, headings, "column")
            .help("its name, a number that it holds, or odds like 14:5"),
        field(SHIFT, Takes::Number(columns), "shift").help("how many columns to the right"),
        Param::new(WAY, Takes::Choice(vec!["left".into(), "right".into()])).called("way").rare(),
    ];
    params.extend(chart.modifiers.iter().map(|(name, by)| {
        let flag = Param::new(format!("{MODIFIER}{name}"), Takes::Flag).called(name.clone());
        flag.help(format!("{by:+}")).usual()
    }));
    params.push(Param::new(PLUS, Takes::Adjustment).called("modifier").help("added to the throw"));
    Ok(params)
}

/// What those parameters have been given.
pub struct Asked {
    pub column: Option<String>,
    /// How many columns to the right.
    pub shift: i64,
    pub modifier: i64,
}

impl Asked {
    pub fn of(chart: &Chart, args: &Args) -> Result<Self> {
        let text = |key| args.all(key).find_map(|arg| arg.text());
        let shift = match (text(SHIFT).map(str::parse::<i32>), text(WAY)) {
            (None, None) => 0,
            (Some(Ok(by)), way) => i64::from(by) * if way == Some("left") { -1 } else { 1 },
            _ => {
                let hint = "say `shift 2`, or `shift -1` for left";
                return Err(error!("`shift` needs a number of columns").hint(hint));
            }
        };
        let mut modifier: i64 = 0;
        for (key, arg) in &args.0 {
            let typed = arg.text().unwrap_or_default();
            let by = match key.strip_prefix(MODIFIER) {
                Some(name) => Some(worth(chart, name)?),
                None if key == PLUS => typed.parse().ok(),
                None => continue,
            };
            modifier = by.and_then(|by| modifier.checked_add(by)).ok_or_else(|| {
                error!("{typed} is not a modifier that fits in 64 bits").hint("say +2 or -1")
            })?;
        }
        Ok(Self { column: text(COLUMN).map(Into::into), shift, modifier })
    }
}

fn worth(chart: &Chart, modifier: &str) -> Result<i64> {
    let found = chart.modifiers.iter().find(|(name, _)| fold(name) == fold(modifier));
    let hint = || format!("the chart is {}", chart.throw_and_modifiers());
    found.map(|(_, by)| *by).ok_or_else(|| error!("no modifier called {modifier}").hint(hint()))
}
