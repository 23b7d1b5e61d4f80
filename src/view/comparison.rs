//! The odds of two commands, side by side.

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use super::answer::Answer;
use super::odds::rounded;
use super::report::{Report, Tone};
use crate::base::grid::Grid;
use crate::base::text::percent;

/// More rows than this would push the first off the screen.
const MOST_ROWS: usize = 24;
/// The tries of `odds until` that have a row each.
const TRIES: usize = 3;

/// Each command's line, with the result of its own odds.
pub fn side_by_side(mut answers: Vec<(String, Value)>) -> Answer {
    let mut rows = IndexMap::<String, Vec<String>>::new();
    for (column, (_, result)) in answers.iter().enumerate() {
        for (name, figure) in figures(result) {
            rows.entry(name).or_insert_with(|| vec!["-".into(); answers.len()])[column] = figure;
        }
    }
    let mut report = Report::of(Tone::Lead, "Side by side");
    let lines = answers.iter().map(|(line, _)| line.clone());
    let mut grid = Grid::new([String::new()].into_iter().chain(lines));
    let has_more = rows.len() > MOST_ROWS;
    for (name, figures) in rows.into_iter().take(MOST_ROWS) {
        grid.row([name].into_iter().chain(figures));
    }
    report.table(grid);
    if has_more {
        report.push(Tone::Faint, "There is more: ask for the odds of each alone.");
    }
    for (line, result) in &mut answers {
        if result["method"] == "sampled" {
            report.push(Tone::Faint, format!("The odds of `{line}` are sampled."));
        }
        result["line"] = json!(line);
    }
    Answer::new(report)
        .with("compared", Vec::from_iter(answers.into_iter().map(|(_, result)| result)))
}

fn figures(result: &Value) -> Vec<(String, String)> {
    let fields =
        ["odds", "changes"].into_iter().filter_map(|key| result[key].as_object()).flatten();
    let fields =
        fields.filter_map(|(name, chances)| Some((name.replace('_', " "), chances.as_object()?)));
    let mut figures = Vec::from_iter(fields.flat_map(|(name, chances)| of_field(name, chances)));
    let by_turn = result["by_turn"].as_array().into_iter().flatten().filter_map(Value::as_f64);
    figures
        .extend((1..=TRIES).zip(by_turn).map(|(turn, it)| (format!("within {turn}"), percent(it))));
    figures.extend(result["mean"].as_f64().map(|mean| ("mean".into(), rounded(mean))));
    figures
}

/// A number's mean, a flag's chance, or the chance of each word.
fn of_field(name: String, chances: &Map<String, Value>) -> Vec<(String, String)> {
    let chances = || chances.iter().map(|(value, it)| (value.as_str(), it.as_f64().unwrap_or(0.0)));
    let mean =
        chances().map(|(value, it)| Some(value.parse::<f64>().ok()? * it)).sum::<Option<f64>>();
    if let Some(mean) = mean {
        return vec![(name, format!("mean {}", rounded(mean)))];
    } else if chances().all(|(value, _)| value.parse::<bool>().is_ok()) {
        let yes = chances().find(|(value, _)| *value == "true").map_or(0.0, |(_, chance)| chance);
        return vec![(name, percent(yes))];
    }
    chances().map(|(value, chance)| (format!("{name} {value}"), percent(chance))).collect()
}
