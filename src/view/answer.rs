//! What a command gives back, for people and for programs.

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::base::error::Result;
use crate::base::phrase::Phrase;
use crate::base::text::{escape_controls, harmless, shorten};
use crate::base::value::Values;
use crate::dice::Thrown;
use crate::view::report::{Report, Tone};

#[derive(Debug, Default)]
pub struct Answer {
    pub report: Report,
    pub result: Map<String, Value>,
    pub dice: Vec<Thrown>,
    /// The canonical line that it is the answer to.
    pub understood: Option<String>,
    /// It stands in for an answer that the screen may not have.
    pub is_withheld: bool,
    /// Its entry is not for all to read.
    pub is_secret: bool,
    /// What the terminal should do next.
    pub then: Option<Then>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Then {
    Clear,
    /// Clear, once the answer has been read.
    Wipe,
    Quit,
}

impl From<Then> for Answer {
    fn from(then: Then) -> Self {
        Self { then: Some(then), ..Self::default() }
    }
}

impl Answer {
    pub fn new(report: Report) -> Self {
        Self { report, ..Self::default() }
    }

    pub fn says(text: impl Into<Phrase>) -> Self {
        Self::new(Report::of(Tone::Plain, text))
    }

    pub fn with(mut self, field: &str, value: impl Serialize) -> Self {
        self.result.insert(field.into(), json!(value));
        self
    }

    pub fn with_all(self, values: &Values) -> Self {
        values.0.iter().fold(self, |answer, (field, value)| answer.with(field, value))
    }
}

/// An answer or a refusal as one line of JSON. `line` is its place in a script.
/// `understood` is for a refusal, if its line could be read.
pub fn to_json(answer: Result<Answer>, understood: Option<&str>, line: Option<usize>) -> String {
    let object = match answer {
        Ok(answer) => {
            let mut object = json!({ "ok": true, "text": answer.report.plain() });
            object["result"] = answer.result.into();
            object["dice"] = json!(answer.dice);
            object["understood"] = json!(answer.understood);
            object
        }
        Err(fault) => {
            let brief = |text: &str| harmless(&shorten(text, 1200));
            let hint = fault.hint.as_deref().map(brief);
            let mut object = json!({ "ok": false, "error": brief(&fault.message), "hint": hint });
            object["understood"] = json!(understood);
            object["suggestion"] = json!(fault.suggestion);
            if let Some(line) = line {
                object["line"] = line.into();
            }
            object
        }
    };
    escape_controls(object.to_string()) + "\n"
}
