//! Put a word that is not idle anywhere in an accepted line: the line is refused, or it changes.

use super::readings::{FILES, each_saying};
use crate::language::{invocation_in, lexer};
use crate::tests::properties::share_of;

/// Words that no signature has a place for, from a denial to a plain noun.
const STRAYS: [&str; 16] = [
    "not",
    "never",
    "if",
    "again",
    "more",
    "half",
    "twice",
    "unless",
    "secretly",
    "their",
    "without",
    "maybe",
    "backwards",
    "zebra",
    "Zebra",
    "7",
];

#[test]
fn no_word_is_passed_over() {
    let (mut faults, mut tried) = (Vec::new(), 0);
    for file in FILES {
        each_saying(file, |table, saying, _| {
            let Ok(invocation) = invocation_in(saying, &table.referee) else { return };
            let places =
                lexer::tokens(saying).into_iter().map(|token| token.start).chain([saying.len()]);
            // Each place has a different few of them, which keeps the test quick.
            for at in places {
                for stray in
                    STRAYS.iter().cycle().skip(tried % STRAYS.len()).take(share_of(8) as usize)
                {
                    let line = format!("{} {stray} {}", &saying[..at], &saying[at..]);
                    tried += 1;
                    if invocation_in(&line, &table.referee).as_ref() == Ok(&invocation) {
                        faults.push(format!("{file}: {line}"));
                    }
                }
            }
        });
    }
    assert!(faults.is_empty() && tried > 3000, "of {tried}:\n{}", faults.join("\n"));
}
