//! Lines from standard input, and answers into a pipe.

use std::io;

use crate::sandbox::{CAMPAIGN, Run, Sandbox};

const FAULTY: &str = "note first\n\n# a comment\nladdre\nnote last\n";

#[test]
fn a_script_stops_at_its_first_refusal_and_names_the_line() {
    for line_end in ["\n", "\r\n", "\r"] {
        let sandbox = Sandbox::new();
        sandbox.script(&["-c", CAMPAIGN], FAULTY.replace('\n', line_end)).refused("line 4:");
        assert_eq!(sandbox.story(), ["first"]);
    }
}

#[test]
fn keep_going_runs_the_rest_and_still_fails() {
    let sandbox = Sandbox::new();
    let run = sandbox.script(&["-c", CAMPAIGN, "--keep-going", "--json"], FAULTY);
    assert_eq!(run.status, Some(1));
    let answers = run.json_lines();
    assert_eq!(answers.iter().map(|answer| &answer["ok"]).collect::<Vec<_>>(), [true, false, true]);
    assert_eq!(answers[1]["line"], 4);
    assert_eq!(sandbox.story(), ["first", "last"]);
}

#[test]
fn a_second_thought_after_a_refused_line_changes_no_earlier_one() {
    let lines = "roll d6 = 2\nsorry, that was purple\nsorry, that was a 3\nroll d6 = 1\nroll d6 = 9\nsorry, that was a 6\n";
    let answers = Sandbox::new().script(&["--keep-going", "--json"], lines).json_lines();
    let accepted = Vec::from_iter(answers.iter().map(|answer| &answer["ok"]));
    assert_eq!(accepted, [true, false, true, true, false, false]);
    assert_eq!(answers[5]["hint"], "type that line again, or else `fix 3 = 6`");
}

#[test]
fn a_colon_may_bring_in_a_note() {
    let sandbox = Sandbox::new();
    sandbox.script(&["-c", CAMPAIGN], "note: The powder is out\n");
    assert_eq!(sandbox.story(), ["The powder is out"]);
}

#[test]
fn quit_ends_a_script() {
    let sandbox = Sandbox::after(&["note first", "quit", "note never"]);
    assert_eq!(sandbox.story(), ["first"]);
}

#[test]
fn a_script_is_never_asked_for_dice() {
    Sandbox::new().script(&[], "ladder = 5\n6 2 4\n").refused("line 1: too few dice");
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

#[test]
fn a_script_reads_alike_however_it_was_saved() {
    let text = "note Lérida\r\nnote fell";
    let marked = format!("\u{feff}{text}");
    for bytes in [
        marked.clone().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
    ] {
        let sandbox = Sandbox::new();
        sandbox.script(&["-c", CAMPAIGN], &bytes).done();
        assert_eq!(sandbox.story(), ["Lérida", "fell"], "{bytes:?}");
    }
}

#[test]
fn a_script_in_any_other_encoding_is_told_to_be_saved_as_utf8() {
    for bytes in [
        b"note L\xe9rida".to_vec(),
        utf16("note fell", u16::to_le_bytes),
        utf16("note fell", u16::to_be_bytes),
    ] {
        Sandbox::new().script(&[], bytes).refused("save the script as UTF-8");
    }
}

#[test]
fn a_script_that_is_not_text_does_not_pass_for_an_empty_one() {
    let bytes = utf16("\u{feff}note a\0b", u16::to_le_bytes);
    Sandbox::new().script(&[], bytes).refused("not text");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let sandbox = Sandbox::new();
    for arguments in [&[][..], &["--json"], &["help"], &["--man"], &["--help"]] {
        let mut command = sandbox.command(arguments);
        command.stdout(io::pipe().unwrap().1);
        let run = Run::of(command, "help\n".repeat(200));
        assert!(matches!(run.status, Some(0 | 1)) && run.err.is_empty(), "{run:#?}");
    }
}
