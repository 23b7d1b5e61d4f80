//! The prompt, while pages are being served.

use serde_json::json;

use crate::phone::Phone;
use crate::sandbox::{Sandbox, assert_has, assert_lacks};
use crate::terminal::{CTRL_C, Terminal};

fn serving() -> (Sandbox, Terminal) {
    let sandbox = Sandbox::after(&["rules brands-hill", "add regiment 50th side British"]);
    let arguments = ["-c", "Flanders", "serve", "on", "127.0.0.1", "port", "0"];
    let terminal = Terminal::start(&sandbox, "true", &arguments).ready();
    (sandbox, terminal)
}

fn phone_in(printed: &str) -> Phone {
    let url = printed.lines().find(|line| line.starts_with("http://")).unwrap();
    Phone::at(&json!({ "result": { "url": url } }))
}

#[test]
fn news_comes_above_a_half_typed_line_even_after_a_question_is_abandoned() {
    let (_sandbox, mut terminal) = serving();
    assert_has(&terminal.greeting, "▀");
    let joining = phone_in(&terminal.greeting);
    terminal.enter("seat British");
    terminal.press(CTRL_C);
    terminal.answer();
    terminal.press("note half");
    terminal.until(&["half"]);
    joining.tap(json!({ "join": { "side": "@side//British", "name": "Ann" } }));
    terminal.until(&["Ann asks to join as British"]);
    terminal.enter(" a line");
    assert_has(&terminal.enter("journal 1"), "half a line");
}

#[test]
fn a_sides_address_is_shown_only_after_a_question_and_then_wiped() {
    let (_sandbox, mut terminal) = serving();
    assert_lacks(&terminal.enter("seat British"), "http");
    terminal.press("y\r");
    let shown = terminal.until(&["Enter wipes the screen."]);
    assert_eq!(phone_in(&shown.replace('\r', "")).page().status, 200);
    terminal.press("\r");
    terminal.until(&["\x1b[3J"]);
    terminal.next_prompt();
    terminal.enter("screen private");
    assert_has(&terminal.enter("seat British"), "http");
}
