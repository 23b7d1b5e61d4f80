//! At a terminal, what a line leaves out is asked for.

use crate::sandbox::{CAMPAIGN, Sandbox, assert_has, assert_lacks};
use crate::terminal::{CTRL_C, CTRL_D, Terminal};

const REGIMENTS: &[&str] = &["add regiment 50th men 48", "add regiment Prescott men 30"];

/// The dice of the journal's last entry.
fn last_dice(sandbox: &Sandbox) -> serde_json::Value {
    let journal = sandbox.journal_text();
    serde_json::from_str::<serde_json::Value>(journal.lines().last().unwrap()).unwrap()["dice"]
        .take()
}

#[test]
fn missing_dice_are_asked_for_until_they_fit() {
    let sandbox = Sandbox::after(REGIMENTS);
    let mut terminal = Terminal::open(&sandbox);
    terminal.enter("ladder 50th = 5");
    assert_has(&terminal.prompt, "3d6");
    assert_has(&terminal.enter("6 2 7"), "error");
    assert_has(&terminal.prompt, "3d6");
    assert_has(&terminal.enter("6 2 4"), "50th has 46 of 48");
}

#[test]
fn enter_rolls_the_throw_that_is_asked_for() {
    let sandbox = Sandbox::after(REGIMENTS);
    let mut terminal = Terminal::open(&sandbox);
    terminal.enter("ladder 50th = 5");
    assert_has(&terminal.prompt, "Enter rolls them");
    terminal.enter("");
    let dice = last_dice(&sandbox);
    assert_eq!([&dice[0]["by"], &dice[1]["by"]], ["hand", "tool"]);
    assert_eq!(dice[1]["faces"].as_array().unwrap().len(), 3);
}

#[test]
fn a_missing_range_is_asked_for() {
    let sandbox = Sandbox::after(&["rules kriegspiel"]);
    let mut terminal = Terminal::open(&sandbox);
    terminal.enter("fire = 5");
    assert_eq!(terminal.prompt, "Range: ");
    assert_has(&terminal.enter("4"), "HIT");
    assert_has(&sandbox.journal_text(), "fire range 4 = 5");
}

#[test]
fn a_missing_date_is_asked_for_and_kept() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox);
    terminal.enter("besiege Lille");
    assert_eq!(terminal.prompt, "Campaign date: ");
    assert_has(&terminal.enter("20 June 1702"), "LILLE IS BESIEGED");
    assert_has(&terminal.prompt, "20 Jun 1702");
}

#[test]
fn dice_hand_asks_for_every_throw_until_dice_auto() {
    let sandbox = Sandbox::after(&["dice hand"]);
    let mut terminal = Terminal::open(&sandbox);
    terminal.enter("2d6+3");
    assert_has(&terminal.prompt, "2d6");
    assert!(terminal.enter("4 5").starts_with("12"));
    terminal.enter("dice auto");
    terminal.enter("2d6+3");
    assert_eq!(last_dice(&sandbox)[0]["by"], "tool");
}

#[test]
fn a_firefight_takes_hits_a_bare_number_and_stop() {
    let sandbox = Sandbox::after(&[REGIMENTS, &["dice hand"]].concat());
    let mut terminal = Terminal::open(&sandbox);
    terminal.enter("firefight 50th Prescott");
    assert_has(&terminal.prompt, "50th fires");
    assert_has(&terminal.enter("2 hits"), "2 figures on Prescott");
    assert_has(&terminal.prompt, "d100");
    terminal.enter("72");
    assert_has(&terminal.prompt, "Prescott fires");
    let answer = terminal.enter("stop");
    assert_has(&answer, "STOPPED");
    assert_lacks(&answer, "2 figures on Prescott");
    let dice = last_dice(&sandbox);
    assert_eq!([&dice[0]["hits"], &dice[1]["faces"][0]], [2, 72]);
}

#[test]
fn ctrl_c_or_ctrl_d_at_a_question_abandons_only_the_command() {
    let sandbox = Sandbox::after(REGIMENTS);
    let before = sandbox.journal_text();
    let mut terminal = Terminal::open(&sandbox);
    for (line, key) in
        [("ladder 50th = 5", CTRL_C), ("ladder = 5", CTRL_D), ("besiege Lille", CTRL_C)]
    {
        terminal.enter(line);
        terminal.press(key);
        assert_has(&terminal.answer(), "abandoned");
    }
    terminal.leave();
    assert_eq!(sandbox.journal_text(), before);
}

#[test]
fn a_single_command_asks_too() {
    let sandbox = Sandbox::after(REGIMENTS);
    let mut terminal =
        Terminal::start(&sandbox, "true", &["-c", CAMPAIGN, "ladder 50th = 5"]).ready();
    terminal.press("6 2 4\r");
    terminal.assert_exits(0);
    assert_eq!(sandbox.result("show 50th")["men"], 46);
}

const KRIEGSPIEL: &[&str] = &[
    "rules kriegspiel",
    "add side French besieger",
    "add wall scarp",
    "add mine gallery side French",
    "add regiment Picardie side French men 32",
];

#[test]
fn another_games_verb_is_refused_and_one_key_puts_it_right() {
    let sandbox = Sandbox::after(KRIEGSPIEL);
    let before = sandbox.journal_text();
    let mut terminal = Terminal::open(&sandbox);
    for line in ["odds ladder", "countermine gallery", "ladder Picardie = 5 6 2 4"] {
        assert_has(&terminal.enter(line), "you are playing kriegspiel");
    }
    assert_eq!(sandbox.journal_text(), before);
    terminal.press("\t");
    terminal.until(&["charge:ladder Picardie = 5 6 2 4"]);
    assert_eq!(sandbox.journal_text(), before);
    terminal.enter("");
    assert_eq!(sandbox.result("show Picardie")["men"], 30);
}

#[test]
fn another_games_verb_is_refused_in_a_script_too() {
    let sandbox = Sandbox::after(KRIEGSPIEL);
    sandbox.play("ladder Picardie = 5 6 2 4").refused("charge:ladder Picardie = 5 6 2 4");
    sandbox.play("charge:ladder Picardie = 5 6 2 4").done();
    assert_eq!(sandbox.result("show Picardie")["men"], 30);
}
