//! Odds as bars for the table, and as JSON.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::{Map, json};

use crate::base::grid::Grid;
use crate::base::text::{capital, count, grouped, join, list, percent, plural};
use crate::base::value::Value;
use crate::engine::odds::{Method, Odds, Remarked, Until};
use crate::view::answer::Answer;
use crate::view::report::{Bar, Block, Report, Tone};

/// Rows of bars that fit a screen beside the rest of an answer.
const MOST_BARS: usize = 18;
/// With more numbers than this to show, each gets a line and none a histogram.
const MOST_HISTOGRAMS: usize = 2;
/// The ends of a long histogram are gathered up where they fall below this.
const FRINGE: f64 = 0.0005;
/// Bars drawn from fewer tries than this would show more noise than odds.
const FEWEST_FOR_BARS: u32 = 200;

impl Method {
    fn is_rough(self) -> bool {
        matches!(self, Self::Sampled(..FEWEST_FOR_BARS))
    }

    /// Twice the standard error at its widest, which is at an even chance.
    fn margin(samples: u32) -> f64 {
        0.98 / f64::from(samples).sqrt()
    }

    /// The fields that are `exact` were not sampled with the rest.
    fn label(self, mut answer: Answer, exact: &[String]) -> Answer {
        let Self::Sampled(samples) = self else { return answer.with("method", "exact") };
        let margin = Self::margin(samples);
        let sampled = match exact {
            [] => "Sampled".into(),
            [one] => format!("{} is exact. The rest is sampled", capital(one)),
            _ => format!("{} are exact. The rest is sampled", capital(&list(exact, "and"))),
        };
        let label = format!(
            "{sampled} from {} tries{}: good to ±{:.1} points.",
            grouped(samples),
            if self.is_rough() { ", too few to draw" } else { "" },
            margin * 100.0
        );
        answer.report.push(Tone::Faint, label);
        answer.with("method", "sampled").with("samples", samples).with("margin", margin)
    }

    /// A sample proves nothing certain or impossible. What it never saw may yet be as likely as
    /// three in its number of tries.
    fn percent(self, chance: f64) -> String {
        let Self::Sampled(samples) = self else { return percent(chance) };
        let one_try = 1.0 / f64::from(samples);
        let unseen = (3000.0 * one_try).ceil() / 1000.0;
        let unseen = if unseen > 0.01 { (100.0 * unseen).ceil() / 100.0 } else { unseen };
        match chance {
            _ if unseen <= 0.001 => percent(chance.clamp(1e-9, 1.0 - 1e-9)),
            _ if chance < one_try / 2.0 => format!("<{}", percent(unseen)),
            _ if chance > 1.0 - one_try / 2.0 => format!(">{}", percent(1.0 - unseen)),
            _ => percent(chance),
        }
    }
}

impl Odds {
    pub fn answer(&self) -> Answer {
        let mut report = Report::default();
        let (mut certain, mut constant) = (Vec::new(), Vec::new());
        let is_spread = |chances: &BTreeMap<Value, f64>| {
            chances.len() > 1 && chances.keys().all(|value| value.number().is_some())
        };
        let spreads =
            || self.fields.iter().map(|(_, chances)| chances).filter(|chances| is_spread(chances));
        let has_words = self.fields.iter().any(|(_, chances)| {
            chances.len() > 1 && matches!(chances.keys().next(), Some(Value::Text(_)))
        });
        // Beside a list of outcomes, a long histogram would push what matters off the screen.
        let is_crowded = self.method.is_rough()
            || spreads().count() > MOST_HISTOGRAMS
            || (has_words && spreads().any(|chances| chances.len() > MOST_BARS));
        let mut summary = Grid::new(["", "mean", "4 times in 5"]);
        let (mut odds, mut means) = (Map::new(), Map::new());
        for (field, chances) in &self.fields {
            let (name, method) = (field.replace('_', " "), self.method_of(field));
            let mean = chances
                .iter()
                .map(|(value, chance)| Some(value.number()? * chance))
                .sum::<Option<f64>>();
            odds.insert(
                field.to_string(),
                chances.iter().map(|(value, p)| (value.to_string(), json!(p))).collect(),
            );
            means.extend(mean.map(|mean| (field.to_string(), json!(mean))));
            // A rule that stops early gives no number.
            let lacking = 1.0 - chances.values().sum::<f64>();
            let counting = match lacking > 1e-6 {
                true => format!(", counting 0 for the {} with none", method.percent(lacking)),
                false => String::new(),
            };
            match (chances.first_key_value(), mean) {
                (Some((value, 1.0)), _) => {
                    let fixed = if method == Method::Exact { &mut certain } else { &mut constant };
                    fixed.push(format!("{name}: {}", value.spoken()));
                }
                (Some((Value::Flag(_), _)), _) => {
                    let chance = chances.get(&Value::Flag(true)).copied().unwrap_or(0.0);
                    report
                        .push(Tone::Lead, format!("{} {}", capital(&name), method.percent(chance)));
                }
                (_, Some(mean)) if is_crowded => {
                    summary.row([name, rounded(mean), middle(chances) + &counting])
                }
                (_, Some(mean)) => {
                    report.push(
                        Tone::Lead,
                        format!("{}: mean {}{counting}", capital(&name), rounded(mean)),
                    );
                    report.blocks.push(Block::Bars(method.histogram(chances)));
                }
                (_, None) if method.is_rough() => {
                    let share = |bar: Bar| format!("{} {}", bar.label, bar.figure);
                    let shares = join(method.likeliest(chances).into_iter().map(share), ", ");
                    report.push(Tone::Lead, format!("{}: {shares}", capital(&name)));
                }
                (_, None) => {
                    report.push(Tone::Lead, capital(&name));
                    report.blocks.push(Block::Bars(method.likeliest(chances)));
                }
            }
        }
        report.table(summary);
        for (how_sure, fixed) in [("Certain", certain), ("In every try", constant)] {
            if !fixed.is_empty() {
                report.line(format!("{how_sure}, {}.", fixed.join(", ")));
            }
        }
        self.labelled(Answer::new(report)).with("odds", odds).with("means", means)
    }

    fn labelled(&self, answer: Answer) -> Answer {
        let fields = self.fields.iter().map(|(field, _)| field);
        let exact: Vec<_> = fields.filter(|field| self.exact.contains(field)).collect();
        let names: Vec<_> = exact.iter().map(|field| field.replace('_', " ")).collect();
        let answer = self.method.label(answer, &names);
        match exact.len() {
            0 => answer,
            all if all == self.fields.len() => answer.with("method", "exact"),
            _ => answer.with("exact", exact.iter().map(ToString::to_string).collect::<Vec<_>>()),
        }
    }
}

impl Method {
    fn bars(self, rows: Vec<(String, f64, String)>) -> Vec<Bar> {
        let longest = rows.iter().map(|(_, chance, _)| *chance).fold(f64::MIN_POSITIVE, f64::max);
        let bar = |(label, chance, note): (String, f64, String)| Bar {
            label,
            figure: self.percent(chance.min(1.0 - 1e-9)),
            length: chance / longest,
            note,
        };
        rows.into_iter().map(bar).collect()
    }

    fn likeliest(self, chances: &BTreeMap<Value, f64>) -> Vec<Bar> {
        let mut rows: Vec<_> =
            chances.iter().map(|(value, p)| (value.spoken(), *p, String::new())).collect();
        rows.sort_by_cached_key(|(label, chance, _)| {
            // Equal chances may differ in their last places.
            (Reverse((chance * 1e12).round() as u64), by_numbers(label))
        });
        let rest = rows.split_off(if rows.len() > MOST_BARS { MOST_BARS - 1 } else { rows.len() });
        if rows.iter().all(|(label, ..)| by_numbers(label)[0].0.is_empty()) {
            rows.sort_by_cached_key(|(label, ..)| by_numbers(label));
        }
        if !rest.is_empty() {
            let chance = rest.iter().map(|row| row.1).sum();
            rows.push((count(rest.len(), "other"), chance, String::new()));
        }
        self.bars(rows)
    }

    /// Numbers in order, in equal ranges if they are many, with the chance of each or more.
    fn histogram(self, chances: &BTreeMap<Value, f64>) -> Vec<Bar> {
        let values: Vec<(&Value, f64)> =
            chances.iter().map(|(value, chance)| (value, *chance)).collect();
        let number = |at: usize| values[at].0.number().unwrap_or(0.0);
        let fringe = |chances: &mut dyn Iterator<Item = f64>| {
            chances
                .scan(0.0, |sum, chance| Some(*sum + chance).inspect(|so_far| *sum = *so_far))
                .take_while(|&sum| sum < FRINGE)
                .count()
        };
        let first = fringe(&mut values.iter().map(|value| value.1)).min(values.len() - 1);
        let last = (values.len() - 1)
            .saturating_sub(fringe(&mut values.iter().rev().map(|value| value.1)))
            .max(first);
        let step = ((number(last) - number(first) + 1.0) / MOST_BARS as f64).ceil();
        let row_of = |at: &usize| match values.len() > MOST_BARS {
            true => ((number((*at).clamp(first, last)) - number(first)) / step) as usize,
            false => (*at).clamp(first, last),
        };
        let places: Vec<usize> = (0..values.len()).collect();
        // A rule that stops early may give no number at all, which is not at least anything.
        let mut at_least: f64 = chances.values().sum();
        let rows = places.chunk_by(|a, b| row_of(a) == row_of(b)).map(|row| {
            let (low, high) = (values[row[0]].0, values[row[row.len() - 1]].0);
            let chance: f64 = row.iter().map(|&at| values[at].1).sum();
            let note = match row[0] {
                0 => String::new(),
                _ => {
                    format!("at least {:>6}", self.percent(at_least.clamp(1e-9, 1.0 - 1e-9)))
                }
            };
            at_least -= chance;
            (if low == high { low.to_string() } else { format!("{low} to {high}") }, chance, note)
        });
        self.bars(rows.collect())
    }
}

impl<T> Remarked<T> {
    /// Each change gets a line, under the odds of the results.
    pub fn answer(&self, of_results: impl FnOnce(&T) -> Answer) -> Answer {
        let (mut answer, mut grid, mut all) =
            (of_results(&self.answer), Grid::default(), Map::new());
        for Odds { method, fields, .. } in self.changes.iter() {
            for (name, chances) in fields {
                all.insert(
                    name.to_string(),
                    chances.iter().map(|(it, p)| (it.to_string(), json!(p))).collect(),
                );
                grid.row([name.to_string(), briefly(chances, *method)]);
            }
        }
        if grid.rows.len() > MOST_BARS {
            let others = count(grid.rows.drain(MOST_BARS - 1..).count(), "other");
            grid.row([others.as_str(), "…"]);
        }
        if !grid.rows.is_empty() {
            answer.report.line("Afterwards");
        }
        answer.report.table(grid);
        self.remarks.iter().for_each(|remark| answer.report.push(Tone::Faint, remark));
        if answer.report.blocks.is_empty() {
            answer.report.line("It gives nothing, and changes no field.");
        }
        if self.changes.is_some() { answer.with("changes", all) } else { answer }
    }
}

/// "mean 3.2, mostly 2 to 5", or the likeliest few values.
fn briefly(chances: &BTreeMap<Value, f64>, method: Method) -> String {
    let mean =
        chances.iter().map(|(value, chance)| Some(value.number()? * chance)).sum::<Option<f64>>();
    let mut likeliest = Vec::from_iter(chances);
    likeliest.sort_by(|one, two| two.1.total_cmp(one.1));
    let share = |(value, chance): &(&Value, &f64)| {
        format!("{} {}", value.spoken(), method.percent(**chance))
    };
    match (&likeliest[..], mean, chances.get(&Value::Flag(true))) {
        (_, _, Some(chance)) => method.percent(*chance),
        ([(only, _)], ..) if method == Method::Exact => only.spoken(),
        ([_, _, _, ..], Some(mean), _) => {
            format!("mean {}, mostly {}", rounded(mean), middle(chances))
        }
        _ => {
            let more = (likeliest.len() > 4).then(|| "…".into());
            join(likeliest.iter().take(4).map(share).chain(more), ", ")
        }
    }
}

impl Until {
    /// `goal` says what success is ("Breached"), and `turn` what one repeat is called.
    pub fn answer(&self, goal: &str, turn: &str) -> Answer {
        let by_turn = self.by_turn();
        let last = by_turn.last().copied().unwrap_or(0.0);
        let from = by_turn.iter().position(|&chance| chance >= last * 0.001).unwrap_or(0);
        let to = by_turn.iter().position(|&chance| chance > last * 0.995).unwrap_or(from);
        let step = (to + 1 - from).div_ceil(if self.method.is_rough() { 2 } else { MOST_BARS });
        let shown: Vec<usize> = (from..to).step_by(step).chain([to]).collect();
        let by_month = self.turns.first().is_some_and(|turn| turn.month.is_some());
        let label = |at: usize| match self.turns[at].month {
            Some(month) => format!("{} ({})", month.name(), month.season()),
            None => count(at + 1, turn),
        };
        let within = if by_month { "by" } else { "within" };
        let figure = |at: usize| self.method.percent(by_turn[at]);
        let mean = self.mean().map_or(String::new(), |mean| format!(" Mean {mean:.1}."));

        let mut report = Report::default();
        if last == 0.0 {
            report.push(
                Tone::Lead,
                format!("{goal}: {}.", self.method.percent(self.unsettled().min(1e-9))),
            );
        } else if shown.len() <= 3 && (!by_month || self.method.is_rough()) {
            let chances = shown.iter().map(|&at| format!("{} {}", label(at), figure(at)));
            report.push(Tone::Lead, format!("{goal} {within} {}.{mean}", join(chances, ", ")));
        } else {
            report.push(Tone::Lead, format!("{goal} {within}"));
            let bar = |&at: &usize| Bar {
                label: label(at),
                figure: figure(at),
                length: by_turn[at],
                note: String::new(),
            };
            report.blocks.push(Block::Bars(shown.iter().map(bar).collect()));
            report.line(format!("{} {}.", mean.trim_matches([' ', '.']), plural(turn)));
        }
        if self.lost() > 0.0 && last > 0.0 {
            report.line(format!(
                "It ends the other way {} of the time.",
                self.method.percent(self.lost())
            ));
        }
        if self.unsettled() > 0.0 {
            let after = count(grouped(self.turns.len() as u64), turn);
            report.line(format!(
                "Still unsettled after {after}: {}.",
                self.method.percent(self.unsettled())
            ));
        }
        (self.method.label(Answer::new(report), &[]))
            .with("by_turn", by_turn)
            .with("mean", self.mean())
            .with("failed", self.lost())
            .with("unsettled", self.unsettled())
    }
}

/// A key that puts "6 men" before "40 men": each run of other letters, and the number after it.
fn by_numbers(label: &str) -> Vec<(String, i64)> {
    let mut key = Vec::new();
    let mut rest = label;
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let (words, from) = rest.split_at(start);
        rest = from.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = from[..from.len() - rest.len()].parse().unwrap_or(i64::MAX);
        key.push(match words {
            "-" | "−" if key.is_empty() => (String::new(), -number),
            "+" if key.is_empty() => (String::new(), number),
            _ => (words.into(), number),
        });
    }
    key.push((rest.into(), 0));
    key
}

/// The values from the tenth percentile to the ninetieth.
fn middle(chances: &BTreeMap<Value, f64>) -> String {
    let whole: f64 = chances.values().sum();
    // Chances that add up to 1 may fall short of it in their last places.
    let whole = if whole > 1.0 - 1e-9 { 1.0 } else { whole };
    let reaching = |share: f64| {
        let mut so_far = 0.0;
        let reached = chances.iter().find(|(_, chance)| {
            so_far += **chance;
            so_far >= share * whole
        });
        reached.map(|(value, _)| value.to_string()).unwrap_or_default()
    };
    let (low, high) = (reaching(0.1), reaching(0.9));
    if low == high { low } else { format!("{low} to {high}") }
}

pub fn rounded(mean: f64) -> String {
    let text = format!("{:.2}", if mean.abs() < 0.005 { 0.0 } else { mean });
    text.trim_end_matches('0').trim_end_matches('.').into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_few_tries_never_saw_is_not_called_rare() {
        let told = |samples| [0.0, 0.5, 1.0].map(|chance| Method::Sampled(samples).percent(chance));
        assert_eq!(told(42), ["<8%", "50%", ">92%"]);
        assert_eq!(told(1_000), ["<0.3%", "50%", ">99.7%"]);
        assert_eq!(told(50_000), ["<0.1%", "50%", ">99.9%"]);
    }
}
