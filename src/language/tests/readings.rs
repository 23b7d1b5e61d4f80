//! The files in `tests/readings/`, whose expected readings are written out and never blessed.
//!
//! A line that begins `> ` sets the scene. Any other has a saying, `→`, and then the command that it
//! means; or `refused`, perhaps with `:` and a word of the refusal; or `try` and its suggestion.

use std::fs;

use crate::engine::command::Invocation;
use crate::language::read;
use crate::tests::{Table, project};

pub const FILES: [&str; 6] =
    ["charge", "kriegspiel", "brands-hill", "strategic", "rulebooks", "any-game"];

/// Goes through a file, giving each saying and what is expected of it with its scene.
pub fn each_saying(file: &str, mut visit: impl FnMut(&Table, &str, &str)) {
    let text = fs::read_to_string(project(&format!("tests/readings/{file}.txt"))).unwrap();
    let mut table = Table::scratch();
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match (line.strip_prefix("> "), line.split_once(" → ")) {
            (Some("new table"), _) => table = Table::scratch(),
            (Some(scene), _) => {
                table.line(scene);
                table.referee.refresh().unwrap();
            }
            (None, Some((saying, expected))) => visit(&table, saying.trim_end(), expected),
            (None, None) => panic!("{file}: `{line}` has no →"),
        }
    }
}

fn fault_in(table: &Table, saying: &str, expected: &str) -> Option<String> {
    let invocation = |line: &str| read(line, &table.referee).map(|reading| reading.invocation);
    let is_meant = |got: &Invocation, line: &str| invocation(line).as_ref() == Ok(got);
    match (
        read(saying, &table.referee),
        expected.strip_prefix("refused"),
        expected.strip_prefix("try "),
    ) {
        (Ok(reading), None, None) if is_meant(&reading.invocation, expected) => {
            let reads_back = is_meant(&reading.invocation, &reading.canonical);
            (!reads_back).then(|| format!("`{}` does not read back", reading.canonical))
        }
        (Ok(reading), ..) => Some(format!(
            "read as `{}`; expected is {:?}",
            reading.canonical,
            invocation(expected).err().map(|fault| fault.message)
        )),
        (Err(fault), Some(word), _) => {
            let told = format!("{} ({})", fault.message, fault.hint.as_deref().unwrap_or_default());
            (fault.hint.is_none() || !told.contains(word.trim_start_matches(": "))).then_some(told)
        }
        (Err(fault), _, Some(line)) if fault.suggestion.as_deref() == Some(line) => None,
        (Err(fault), ..) => Some(format!("refused: {}; try {:?}", fault.message, fault.suggestion)),
    }
}

#[test]
fn every_saying_is_read_as_it_is_meant() {
    let mut faults = Vec::new();
    for file in FILES {
        each_saying(file, |table, saying, expected| {
            faults.extend(
                fault_in(table, saying, expected).map(|fault| format!("{file}: {saying}: {fault}")),
            );
        });
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert_eq!(fs::read_dir(project("tests/readings")).unwrap().count(), FILES.len());
}

#[test]
fn every_synonym_is_of_something_that_its_set_has() {
    let table = Table::scratch();
    let game = table.referee.game(crate::model::Audience::Public);
    for set in game.rules.sets() {
        for synonym in &set.jargon.verbs {
            let own = set.command(&synonym.verb).map(|command| &command.signature);
            let common =
                table.referee.verbs.called(&synonym.verb).map(|command| &command.signature);
            let signature =
                own.or(common).unwrap_or_else(|| panic!("{}: {}", set.name, synonym.verb));
            let terms =
                crate::language::terms::Terms::new(&signature.verb, signature.params.clone(), &[]);
            for word in synonym.implies {
                assert!(
                    !terms.own_terms(word).is_empty(),
                    "{}: {} has no {word}",
                    set.name,
                    synonym.verb
                );
            }
        }
    }
}
