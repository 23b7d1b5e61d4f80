//! The cases in `tests/cases/`, whose answers were worked out apart from the code.
//!
//! A case is one line of JSON, with the fields of [`Case`]. Its commands are played in a new
//! campaign. All but the last must be done, and the last is held to whatever the case expects.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::sandbox::{CAMPAIGN, Run, Sandbox, assert_has};

/// Makes a test of each file: `brands_hill` runs `brands-hill.jsonl`.
macro_rules! files {
    ($($name:ident,)*) => {
        const FILES: &[&str] = &[$(stringify!($name)),*];
        $(#[test]
        fn $name() {
            run_file(&file_name(stringify!($name)));
        })*
    };
}

files! {
    battles,
    brands_hill,
    campaign,
    charge,
    charts,
    corrections,
    headline,
    kriegspiel,
    mended,
    notation,
    odds,
    orders,
    phrasing,
    roads,
    rulebooks,
    secrets,
    sheets,
    strategic,
    views,
}

/// How near a number must be. A mean is worked out to fewer places, and a sum gathers rounding.
const WITHIN: f64 = 1e-9;
const SUM_WITHIN: f64 = 1e-6;
const MEAN_WITHIN: f64 = 1e-3;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    /// The commands, which find their files in `tests/cases/inputs/`.
    lines: Vec<String>,
    /// Whether each command gets a process of its own.
    restart: bool,
    /// Fields that the result must have.
    result: Map<String, Value>,
    /// Chances by field and value. The answer's must be exact, and add up to 1.
    odds: BTreeMap<String, BTreeMap<String, f64>>,
    /// The first cumulative chances of `odds until`, which must be exact.
    by_turn: Vec<f64>,
    /// Its mean number of turns.
    mean: Option<f64>,
    /// Whether the last command must fail, with each of `mentions` in its error or hint.
    refused: bool,
    mentions: Vec<String>,
    /// Text that must be somewhere in the answer.
    has: Vec<String>,
    /// Text that must be nowhere in it.
    lacks: Vec<String>,
}

/// The error says how an answer differs from its case.
type Checked<T = ()> = Result<T, String>;

impl Case {
    fn check(&self) -> Checked {
        let answer = self.play()?;
        match (self.refused, is_done(&answer)) {
            (false, true) => self.check_result(&answer["result"]).and(self.check_text(&answer)),
            (false, false) => Err(format!("refused: {}", answer["error"])),
            (true, false) => self.check_refusal(&answer),
            (true, true) => Err(format!("got {}, want a refusal", answer["text"])),
        }
    }

    /// The answer to the last command.
    fn play(&self) -> Checked<Value> {
        let sandbox = Sandbox::new();
        let mut answers = Vec::new();
        for script in self.lines.chunks(if self.restart { 1 } else { self.lines.len() }) {
            let mut command = sandbox.command(&["--json", "--campaign", CAMPAIGN]);
            command.current_dir(folder().join("inputs"));
            let run = Run::of(command, script.join("\n") + "\n");
            answers.extend(run.json_lines());
            let status = i32::from(!answers.last().is_some_and(is_done));
            if run.status != Some(status) {
                return Err(format!(
                    "exit status: got {:?}, want {status}: {}",
                    run.status, run.err
                ));
            }
        }
        let mut earlier = self.lines.iter().zip(&answers).take(self.lines.len() - 1);
        if let Some((line, answer)) = earlier.find(|(_, answer)| !is_done(answer)) {
            return Err(format!("`{line}` was refused: {}", answer["error"]));
        }
        equal("answers", &json!(answers.len()), &json!(self.lines.len()))?;
        Ok(answers.pop().unwrap())
    }

    fn check_result(&self, result: &Value) -> Checked {
        for (field, want) in &self.result {
            equal(field, &result[field], want)?;
        }
        if !self.odds.is_empty() || !self.by_turn.is_empty() {
            equal("method", &result["method"], &json!("exact"))?;
        }
        for (field, chances) in &self.odds {
            let got = result["odds"][field].as_object().ok_or(format!("no odds of {field}"))?;
            for (value, &want) in chances {
                let what = format!("chance that {field} is {value}");
                near(what, got.get(value).unwrap_or(&json!(0)), want, WITHIN)?;
            }
            let sum: Option<f64> = got.values().map(Value::as_f64).sum();
            near(format!("sum of the chances of {field}"), &json!(sum), 1.0, SUM_WITHIN)?;
        }
        for (turn, &want) in self.by_turn.iter().enumerate() {
            near(format!("by_turn[{turn}]"), &result["by_turn"][turn], want, WITHIN)?;
        }
        self.mean.map_or(Ok(()), |want| near("mean", &result["mean"], want, MEAN_WITHIN))
    }

    fn check_text(&self, answer: &Value) -> Checked {
        let whole = answer.to_string();
        let holds = |text: &&String| {
            let quoted = json!(text).to_string();
            whole.contains(&quoted[1..quoted.len() - 1])
        };
        match (self.has.iter().find(|text| !holds(text)), self.lacks.iter().find(holds)) {
            (Some(text), _) => Err(format!("no {text:?} in {whole}")),
            (_, Some(text)) => Err(format!("{text:?} in {whole}")),
            (None, None) => Ok(()),
        }
    }

    fn check_refusal(&self, answer: &Value) -> Checked {
        let error = answer["error"].as_str().ok_or(format!("no error in {answer}"))?;
        let message = format!("{error} {}", answer["hint"].as_str().unwrap_or("")).to_lowercase();
        match self.mentions.iter().find(|word| !message.contains(&word.to_lowercase())) {
            Some(word) => Err(format!("no {word:?} in {message:?}")),
            None => Ok(()),
        }
    }
}

fn is_done(answer: &Value) -> bool {
    answer["ok"] == true
}

fn equal(what: &str, got: &Value, want: &Value) -> Checked {
    match want.as_f64() {
        Some(want) => near(what, got, want, WITHIN),
        None if got == want => Ok(()),
        None => Err(format!("{what}: got {got}, want {want}")),
    }
}

fn near(what: impl Display, got: &Value, want: f64, within: f64) -> Checked {
    let is_near = got.as_f64().is_some_and(|got| (got - want).abs() <= within);
    if is_near { Ok(()) } else { Err(format!("{what}: got {got}, want {want}")) }
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")
}

fn file_name(test: &str) -> String {
    format!("{}.jsonl", test.replace('_', "-"))
}

/// Runs every case in the file, and reports all that fail.
fn run_file(name: &str) {
    let text = fs::read_to_string(folder().join(name)).unwrap();
    let failure = |(line, number): (&str, usize)| {
        let place = format!("tests/cases/{name}:{number}");
        let case: Case =
            serde_json::from_str(line).unwrap_or_else(|fault| panic!("{place}: {fault}"));
        let fault = case.check().err()?;
        Some(format!("{place}: {}\n    {fault}\n", case.lines.join("; ")))
    };
    let failures: String = text.lines().zip(1..).filter_map(failure).collect();
    assert!(failures.is_empty(), "\n{failures}");
}

#[test]
fn every_file_of_cases_is_run() {
    for entry in fs::read_dir(folder()).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let is_listed = FILES.iter().any(|test| file_name(test) == name);
        assert!(is_listed || !name.ends_with(".jsonl"), "add {name} to `files!` in {}", file!());
    }
}

#[test]
fn a_wrong_answer_fails_its_case() {
    let wrong = [
        (json!({"lines": ["d6 = 4"], "result": {"total": 5}}), "total: got 4, want 5"),
        (json!({"lines": ["d6 = 4"], "result": {"total": "4"}}), r#"total: got 4, want "4""#),
        (json!({"lines": ["d6 = 7", "d6"]}), "`d6 = 7` was refused"),
        (json!({"lines": ["d6 = 7", "d6"], "restart": true}), "`d6 = 7` was refused"),
        (json!({"lines": ["d6 = 7"]}), "refused"),
        (json!({"lines": ["d6"], "refused": true}), "want a refusal"),
        (json!({"lines": ["d6 = 7"], "refused": true, "mentions": ["sap"]}), r#"no "sap" in"#),
        (json!({"lines": ["odds d4"], "odds": {"total": {"1": 0.2}}}), "got 0.25, want 0.2"),
        (json!({"lines": ["odds until d2-1"], "by_turn": [0.5, 0.5]}), "got 0.75, want 0.5"),
        (json!({"lines": ["odds until d2-1"], "mean": 3}), "want 3"),
        (json!({"lines": ["d6"], "has": ["sap"]}), r#"no "sap" in"#),
        (json!({"lines": ["d6 for sap"], "lacks": ["Sap"]}), r#""Sap" in"#),
    ];
    for (case, fault) in wrong {
        assert_has(&Case::deserialize(&case).unwrap().check().unwrap_err(), fault);
    }
}
