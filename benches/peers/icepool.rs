//! Odds beside icepool's, as whole processes. Both must give the same chance.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::process::{python_peers, race, tableside, time, workshop};
use crate::{Result, judge};

const ROUNDS: usize = 5;
const AGREEMENT: f64 = 1e-9;

struct Question {
    /// In `questions/`, or else among the tests' books. Bare dice have none.
    book: &'static str,
    things: &'static [&'static str],
    line: &'static str,
    /// The result whose chance is compared, and its value.
    chance: [&'static str; 2],
    /// A program in `questions/`, and its arguments.
    peer: &'static str,
    /// How many times faster it is to be.
    target: f64,
}

const ANY: Question =
    Question { book: "", things: &[], line: "", chance: ["won", "true"], peer: "", target: 2.0 };

const QUESTIONS: [Question; 17] = [
    Question {
        line: "roll 100d6",
        chance: ["total", "350"],
        peer: "notation 100d6",
        target: 30.0,
        ..ANY
    },
    Question {
        line: "roll 100d10kh50",
        chance: ["total", "400"],
        peer: "notation 100d10kh50",
        ..ANY
    },
    Question {
        book: "buckets",
        things: &["squad Tide swarm", "squad Mob raiders"],
        line: "shoot Tide Mob",
        chance: ["lost", "10"],
        peer: "buckets",
        ..ANY
    },
    Question {
        book: "conquest",
        things: &["host Red armies 30", "host Blue armies 30"],
        line: "assault Red Blue",
        chance: ["taken", "true"],
        peer: "conquest",
        ..ANY
    },
    Question {
        book: "mixed-arms",
        things: &[
            "force Red inf 3 art 1 tanks 2 fighters 1",
            "force Blue inf 5 art 1 tanks 1 fighters 1",
        ],
        line: "battle Red Blue",
        peer: "mixed-arms 3 1 2 1 5 1 1 1",
        ..ANY
    },
    Question {
        book: "mixed-arms",
        things: &[
            "force Red inf 12 art 4 tanks 5 fighters 4",
            "force Blue inf 16 art 2 tanks 2 fighters 4",
        ],
        line: "battle Red Blue",
        peer: "mixed-arms 12 4 5 4 16 2 2 4",
        target: 30.0,
        ..ANY
    },
    Question {
        book: "face-to-face",
        line: "face burst 3 skill 12 reply 2 nerve 10",
        chance: ["neither", "true"],
        peer: "face-to-face 3 12 2 10",
        ..ANY
    },
    Question {
        book: "opposed",
        line: "face burst 5 skill 12 reply 3 nerve 10",
        chance: ["neither", "true"],
        peer: "face-to-face 5 12 3 10",
        ..ANY
    },
    Question {
        book: "paired-dice",
        line: "attrition ours 4 theirs 3",
        peer: "paired-dice 4 3",
        ..ANY
    },
    Question { book: "opposed", line: "attrition ours 8 theirs 7", peer: "paired-dice 8 7", ..ANY },
    Question {
        book: "many-wounds",
        line: "volley guns 10 models 10",
        chance: ["wiped", "true"],
        peer: "many-wounds",
        ..ANY
    },
    Question { book: "tokens", line: "volley", chance: ["killed", "true"], peer: "tokens", ..ANY },
    Question {
        book: "fleets",
        things: &[
            "fleet Red fighters 6 escorts 2 cruisers 2 capitals 3",
            "fleet Blue fighters 4 escorts 3 cruisers 4 capitals 2",
        ],
        line: "action Red Blue",
        peer: "fleets",
        ..ANY
    },
    Question {
        book: "boosts",
        line: "onslaught",
        chance: ["wrecked", "true"],
        peer: "boosts",
        ..ANY
    },
    Question { book: "cards", line: "flurry", chance: ["slain", "true"], peer: "cards", ..ANY },
    Question { book: "duel", line: "duel", peer: "duel", ..ANY },
    Question {
        book: "leaders",
        things: &["host Horde units 10 leaders 4", "host Keep units 5 leaders 2"],
        line: "storm Horde Keep",
        chance: ["taken", "true"],
        peer: "leaders",
        ..ANY
    },
];

pub fn run() -> Result {
    QUESTIONS.iter().try_for_each(compare)
}

fn compare(question: &Question) -> Result {
    let Question { book, line, chance: [result, value], peer, target, .. } = *question;
    let home = tempfile::tempdir_in(workshop())?;
    let command = |line: &str| tableside(home.path(), &["-c", "odds", "--json", line]);
    if !book.is_empty() {
        time(&mut command(&format!("import \"{}\"", path_of(book).display())))?;
    }
    for thing in question.things {
        time(&mut command(&format!("add {thing}")))?;
    }
    let (mut ours, mut theirs) = (command(&format!("odds {line}")), icepool(peer)?);

    let odds = &printed(&mut ours)?["result"];
    let chances = [odds["odds"][result][value].as_f64(), printed(&mut theirs)?.as_f64()];
    let [Some(chance), Some(their_chance)] = chances else {
        return Err(format!("{peer}: no chance was given").into());
    };
    let margin = odds["margin"].as_f64().filter(|_| odds["method"] != "exact");
    if (chance - their_chance).abs() > margin.map_or(AGREEMENT, |margin| 2.0 * margin) {
        return Err(format!("{peer}: we give {chance}, and icepool {their_chance}").into());
    }

    let [ours, theirs] = race(ROUNDS, [&mut ours, &mut theirs])?;
    let method = if margin.is_some() { "SAMPLED" } else { "exact" };
    println!("{book} {line}: both {chance:.6}, {method}; {ours:.1} ms, icepool {theirs:.0} ms");
    let is_met = margin.is_none() && theirs >= target * ours;
    judge(&format!("{:.1} times faster", theirs / ours), &target.to_string(), is_met);
    Ok(())
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn path_of(book: &str) -> PathBuf {
    let own = in_project(&format!("benches/peers/questions/{book}.md"));
    if own.exists() { own } else { in_project(&format!("tests/cases/inputs/books/{book}.md")) }
}

fn icepool(peer: &str) -> Result<Command> {
    let (program, arguments) = peer.split_once(' ').unwrap_or((peer, ""));
    let mut command = Command::new(python_peers()?.join("python"));
    command.arg(in_project(&format!("benches/peers/questions/{program}.py")));
    command.args(arguments.split_whitespace());
    Ok(command)
}

fn printed(command: &mut Command) -> Result<Value> {
    let output = command.output()?;
    let fault = |_| format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)).into();
    serde_json::from_slice(&output.stdout).map_err(fault)
}
