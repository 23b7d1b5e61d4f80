//! Typing at the prompt: completion, hints, history, pasting and the control keys.

use std::fs;

use crate::sandbox::{Sandbox, assert_has, assert_lacks};
use crate::terminal::{CTRL_C, Terminal, UP};

#[test]
fn tab_completes_verbs_choices_and_names() {
    let sandbox = Sandbox::after(&["add wall curtain", "add regiment \"Légion Noire\" men 48"]);
    let mut terminal = Terminal::open(&sandbox);
    for (keys, line) in [
        ("breac\tcur\t", "breach curtain"),
        ("odds unt\tsurr\t", "odds until surrender"),
        ("response musk\t", "response musketry"),
        ("ladder leg\t", "ladder \"Légion Noire\""),
    ] {
        assert_has(&terminal.drawn_for(keys), line);
    }
    assert_has(&terminal.enter("breac\tcur\t1 gun = 4"), "CURTAIN 4/30");
}

#[test]
fn tab_completes_a_file_name_into_one_that_is_read() {
    let sandbox = Sandbox::after(&[]);
    fs::create_dir(sandbox.path("old lists")).unwrap();
    let mut terminal = Terminal::open(&sandbox);
    for (file, keys, unit) in [
        ("the roster.csv", "th\t", "Buffs"),
        ("army(1).csv", "ar\t", "Greys"),
        ("King's.csv", "ki\t", "Blues"),
        ("men=48.csv", "me\t", "Royals"),
        ("old lists/Anne's [2].csv", "ol\t\t", "Guides"),
        ("the second.csv", "\"the s\t", "Rifles"),
        ("the third.csv", "th\tt\t", "Jaegers"),
    ] {
        fs::write(sandbox.path(file), format!("name,men\n{unit},48\n")).unwrap();
        assert_has(&terminal.enter(&format!("import {keys}")), &format!("Added 1: {unit}"));
    }
}

#[test]
fn no_key_brings_back_a_line_that_was_erased() {
    let sandbox = Sandbox::after(&[]);
    let mut terminal = Terminal::open(&sandbox);
    // Ctrl-U erases; Ctrl-Y, Ctrl-_ and Ctrl-X Ctrl-U would restore.
    for keys in ["\x19", "\x1f", "\x18\x15"] {
        terminal.enter(&format!("secret note postern\x15{keys}note kept"));
    }
    terminal.enter("clear");
    assert_lacks(&terminal.drawn_for("\x19\x1by"), "postern");
    assert_eq!(sandbox.story(), ["kept"; 3]);
    assert_lacks(&sandbox.journal_text(), "postern");
}

#[test]
fn tab_offers_secret_names_only_after_secret() {
    let sandbox = Sandbox::after(&[
        "add regiment Grenadiers",
        "add regiment Greys",
        "secret add regiment Greenjackets",
    ]);
    let mut terminal = Terminal::open(&sandbox);
    assert_has(&terminal.drawn_for("show Gre\t"), "Grenadiers");
    terminal.drawn_for("show Green\t");
    terminal.drawn_for("ladder \t");
    assert_lacks(&terminal.everything(), "jackets");
    assert_has(&terminal.drawn_for("secret show Green\t"), "Greenjackets");
}

#[test]
fn a_dim_hint_shows_what_the_verb_takes() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox);
    terminal.press("besiege");
    assert_has(&terminal.until(&["ARMY]"]), "\x1b[2m TOWN [with ARMY]");
}

#[test]
fn history_survives_a_restart_without_its_secrets() {
    let sandbox = Sandbox::after(&["add side french"]);
    let mut terminal = Terminal::open(&sandbox);
    for line in [
        "note in the open",
        "secret add regiment Ambush",
        "lose Ambush 1",
        "tell french the password",
        "secert note a slip",
    ] {
        terminal.enter(line);
    }
    assert_has(&terminal.drawn_for(UP), "note in the open");
    for line in
        ["scrt nte the postern", "screen private", "lose Amb 1", "show Amb", "note in the open"]
    {
        terminal.enter(line);
    }
    terminal.leave();

    assert_has(&Terminal::open(&sandbox).drawn_for(UP), "note in the open");
    let history = fs::read_to_string(sandbox.path("history.txt")).unwrap();
    ["Amb", "password", "slip", "postern"].iter().for_each(|secret| assert_lacks(&history, secret));
}

#[test]
fn a_spoilt_history_file_does_not_matter() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("history.txt"), b"#V2\n\xff\xfe\n").unwrap();
    let mut terminal = Terminal::open(&sandbox);
    terminal.enter("note afresh");
    terminal.leave();
    assert_has(&Terminal::open(&sandbox).drawn_for(UP), "note afresh");
}

#[test]
fn every_line_of_a_bracketed_paste_arrives() {
    let sandbox = Sandbox::after(&[]);
    let mut terminal = Terminal::open(&sandbox);
    terminal.enter("\x1b[200~note one\r\n# aside\rnote two\nnote three\x1b[201~");
    assert_eq!(sandbox.story(), ["one", "two", "three"]);
}

#[test]
fn every_line_typed_ahead_arrives_dice_included() {
    let sandbox = Sandbox::after(&["add wall curtain"]);
    let mut terminal = Terminal::open(&sandbox);
    let notes: Vec<String> = (1..=30).map(|number| format!("line {number}")).collect();
    notes.iter().for_each(|note| terminal.press(&format!("note {note}\r")));
    terminal.press("breach curtain 2 guns = 4\r5\rquit\r");
    terminal.assert_exits(0);
    assert_eq!(sandbox.story()[1..=30], notes);
    assert_eq!(sandbox.result("show curtain")["damage"], 9);
}

#[test]
fn ctrl_c_drops_a_half_typed_line_and_ctrl_d_leaves() {
    let sandbox = Sandbox::after(&[]);
    let mut terminal = Terminal::open(&sandbox);
    terminal.drawn_for("note dropped");
    terminal.enter("note kept");
    terminal.leave();
    assert_eq!(sandbox.story(), ["kept"]);
}

#[test]
fn ctrl_c_abandons_long_odds_and_not_the_evening() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox);
    terminal.press("odds roll 10000d1000kh5000\r");
    terminal.line_taken();
    terminal.press_until(CTRL_C, "abandoned");
    terminal.next_prompt();
    // A spare Ctrl-C may still be on its way, to swallow whatever is typed with it.
    terminal.press_until("add wall curtain\r", "Added wall");
}

#[test]
fn ctrl_c_stops_an_import_and_leaves_nothing_of_it() {
    let sandbox = Sandbox::after(&["add wall curtain"]);
    let (before, cells) = (sandbox.journal_text(), ",x".repeat(100));
    let roster = format!("name{cells}\n") + &format!("Line{cells}\n").repeat(10_000);
    fs::write(sandbox.path("long.csv"), roster).unwrap();
    let mut terminal = Terminal::open(&sandbox);
    terminal.press(&format!("import \"{}\"\r", sandbox.path("long.csv").display()));
    terminal.line_taken();
    terminal.press_until(CTRL_C, "abandoned");
    assert_eq!(sandbox.journal_text(), before);
}
