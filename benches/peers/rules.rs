//! Rule commands and their odds in an open campaign of 200 units, timed through a pipe.
//!
//! A scene is a script that carries on from an example campaign. `200 * LINE` runs the line that
//! often, with its number for `#`. `? LINE` times the line, its `odds` and its `odds until`, and
//! leaves the campaign as it was.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::time::Instant;

use serde_json::Value;

use crate::process::{median, milliseconds_since, tableside};
use crate::{Result, judge};

const SCENES: [&str; 4] = ["st-philip", "vauban", "brands-hill", "flanders"];
const RULE_ROUNDS: usize = 51;
const ODDS_ROUNDS: usize = 3;
/// How a command says that it has no odds, or none for `until`.
const NO_ODDS: [&str; 2] = ["has no odds", "not something to keep trying"];

/// Each sort of answer, with the milliseconds that it may take.
const TARGETS: [(&str, f64); 3] = [("rule", 1.0), ("exact", 100.0), ("sampled", 1000.0)];

struct Timing {
    sort: String,
    line: String,
    time: f64,
}

pub fn run() -> Result {
    let mut timings = Vec::new();
    for scene in SCENES {
        println!("{scene}");
        timings.extend(play(scene)?);
    }
    for (sort, target) in TARGETS {
        let of_sort: Vec<&Timing> = timings.iter().filter(|timing| timing.sort == sort).collect();
        let Some(slowest) = of_sort.iter().max_by(|a, b| a.time.total_cmp(&b.time)) else {
            continue;
        };
        let middle = median(of_sort.iter().map(|timing| timing.time).collect());
        let within = of_sort.iter().filter(|timing| timing.time < target).count();
        println!("{sort}: {within} of {} within the target, median {middle:.2} ms", of_sort.len());
        let figure = format!("slowest {:.2} ms ({})", slowest.time, slowest.line);
        judge(&figure, &format!("under {target}"), slowest.time < target);
    }
    Ok(())
}

fn play(scene: &str) -> Result<Vec<Timing>> {
    let read = |folder: &str| {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        fs::read_to_string(folder.join(scene).with_extension("txt"))
    };
    let script = read("campaigns")? + &read("benches/peers/scenes")?;
    // In memory where there is such a folder, which leaves the sync out.
    let home = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir())?;
    let mut table = Table::open(home.path())?;
    let mut timings = Vec::new();
    for line in script.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(line) = line.strip_prefix("? ") {
            timings.push(table.time_rule(line)?);
            timings.extend(table.time_odds(&format!("odds {line}"))?);
            timings.extend(table.time_odds(&format!("odds until {line}"))?);
        } else if let Some((times, line)) = line.split_once(" * ") {
            for number in 1..=times.parse::<u32>()? {
                table.order(&line.replace('#', &number.to_string()))?;
            }
        } else {
            table.order(line)?;
        }
    }
    table.close()?;
    for Timing { sort, line, time } in &timings {
        println!("{time:>10.2} ms  {sort:<8} {line}");
    }
    Ok(timings)
}

/// One process with a campaign open, which answers each line with a line of JSON.
struct Table {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    journal: PathBuf,
}

impl Table {
    fn open(home: &Path) -> Result<Self> {
        let mut process =
            tableside(home, &["-c", "scene", "--json", "--keep-going", "--seed", "1"])
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()?;
        let (input, output) = process.stdin.take().zip(process.stdout.take()).ok_or("no pipes")?;
        let journal = home.join("campaigns/scene/journal.jsonl");
        Ok(Self { process, input, output: BufReader::new(output), journal })
    }

    fn close(mut self) -> Result {
        drop(self.input);
        Ok(self.process.wait().map(drop)?)
    }

    /// The answer, and the milliseconds until all of it had come.
    fn ask(&mut self, line: &str) -> Result<(Value, f64)> {
        let mut answer = String::new();
        let start = Instant::now();
        self.input.write_all(format!("{line}\n").as_bytes())?;
        self.output.read_line(&mut answer)?;
        let time = milliseconds_since(start);
        Ok((serde_json::from_str(&answer)?, time))
    }

    /// Times a line that must not be refused, since a refusal is quick.
    fn order(&mut self, line: &str) -> Result<f64> {
        match self.ask(line)? {
            (answer, time) if answer["ok"] == true => Ok(time),
            (answer, _) => Err(format!("{line}: {answer}").into()),
        }
    }

    fn time_rule(&mut self, line: &str) -> Result<Timing> {
        let mut times = Vec::new();
        for _ in 0..RULE_ROUNDS {
            let length = self.journal.metadata()?.len();
            times.push(self.order(line)?);
            if self.journal.metadata()?.len() > length {
                self.order("undo")?;
            }
        }
        Ok(Timing { sort: "rule".into(), line: line.into(), time: median(times) })
    }

    /// Nothing, if the command has no such odds.
    fn time_odds(&mut self, line: &str) -> Result<Option<Timing>> {
        let (answer, first) = self.ask(line)?;
        let odds = &answer["result"];
        let Some(method) = odds["method"].as_str() else {
            let refusal = answer["error"].as_str().unwrap_or_default();
            let has_none = NO_ODDS.iter().any(|words| refusal.contains(words));
            return if has_none { Ok(None) } else { Err(format!("{line}: {answer}").into()) };
        };
        let mut times = vec![first];
        for _ in 1..ODDS_ROUNDS {
            times.push(self.order(line)?);
        }
        let tries = odds.get("samples").map_or(String::new(), |tries| format!(", {tries} tries"));
        Ok(Some(Timing {
            sort: method.into(),
            line: format!("{line}{tries}"),
            time: median(times),
        }))
    }
}
