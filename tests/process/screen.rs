//! What a terminal shows: the greeting, the prompt, colour, and how much fits.

use std::fs;

use unicode_width::UnicodeWidthStr;

use crate::sandbox::{Sandbox, assert_has, assert_lacks};
use crate::terminal::Terminal;

#[test]
fn the_first_start_suggests_three_things_that_work_and_saves_them() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox);
    let greeting = terminal.greeting.clone();
    let rows = greeting.split_once("Three things to try:\n").unwrap().1.lines();
    let tries: Vec<&str> = rows.filter_map(|row| Some(row.trim().split_once("  ")?.0)).collect();
    assert_eq!(tries.len(), 3, "{greeting}");
    for line in &tries {
        assert_lacks(&terminal.enter(line), "error");
    }
    let journal = fs::read_to_string(sandbox.path("campaigns/My campaign/journal.jsonl")).unwrap();
    assert_has(&journal, tries[1]);
}

#[test]
fn the_prompt_shows_campaign_date_and_turn() {
    let sandbox = Sandbox::after(&["date 3 June 1756"]);
    let mut terminal = Terminal::open(&sandbox);
    terminal.enter("next");
    assert_eq!(terminal.prompt, "Flanders · 4 Jun 1756 · turn 2 > ");
}

#[test]
fn a_restart_resumes_the_last_campaign_with_a_recap() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox);
    terminal.enter("new Minorca");
    terminal.enter("note The ravelin fell");
    terminal.leave();
    let terminal = Terminal::open(&sandbox);
    assert_has(&terminal.greeting, "The ravelin fell");
    assert_has(&terminal.prompt, "Minorca");
}

#[test]
fn a_damaged_campaign_can_be_recovered_from_the_prompt() {
    let sandbox = Sandbox::after(&["note first", "note second"]);
    fs::write(sandbox.journal(), sandbox.journal_text().replace("first", "frost")).unwrap();
    let mut terminal = Terminal::open(&sandbox);
    assert_has(&terminal.greeting, "damaged");
    assert_has(&terminal.prompt, "scratch table");
    assert_has(&terminal.enter("recover Flanders"), "Recovered 1 entry");
    assert_has(&terminal.prompt, "Flanders recovered");
}

/// All that is printed for an answer, an error and `clear`.
fn printed_after(setup: &str) -> String {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::start(&sandbox, setup, &[]);
    terminal.until(&["> "]);
    terminal.press("ladder\rladdre\rclear\radd wall curtain\r");
    terminal.until(&["Added"]);
    terminal.everything()
}

fn has_colour(printed: &str) -> bool {
    let mut escapes = printed.split("\x1b[").skip(1);
    escapes.any(|escape| escape.chars().find(char::is_ascii_alphabetic) == Some('m'))
}

#[test]
fn colour_follows_no_color_and_the_terminal() {
    assert!(has_colour(&printed_after("true")));
    assert!(!has_colour(&printed_after("export NO_COLOR=1")));
    assert_lacks(&printed_after("export TERM=dumb"), "\x1b");
}

#[test]
fn clear_wipes_the_scrollback_with_or_without_colour() {
    for setup in ["true", "export NO_COLOR=1"] {
        assert_has(&printed_after(setup), "\x1b[3J");
    }
}

#[track_caller]
fn assert_fits(text: &str, columns: usize) {
    assert_lacks(text, "error:");
    assert!(!text.is_empty() && text.lines().all(|line| line.width() <= columns), "{text}");
}

#[test]
fn help_fits_one_screen_with_the_prompt() {
    let sandbox = Sandbox::new();
    let help = Terminal::open(&sandbox).enter("help");
    assert_fits(&help, 80);
    assert!(help.lines().count() < 24, "{help}");
}

#[test]
fn tables_fit_forty_columns_and_eighty() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new Minorca from st-philip"]).done();
    for columns in [40, 80] {
        let mut terminal = Terminal::start(&sandbox, &format!("stty cols {columns}"), &[]).ready();
        assert_fits(&terminal.greeting, columns);
        for line in [
            "help",
            "help breach",
            "show",
            "journal",
            "rulings",
            "campaigns",
            "chart",
            "chart response",
            "chart surrender",
            "chart units",
            "chart guns",
            "odds 3d6",
            "odds until strategic:surrender from june",
        ] {
            assert_fits(&terminal.enter(line), columns);
        }
    }
}

#[test]
fn a_terminal_that_reports_no_size_is_taken_for_eighty_columns() {
    let sandbox = Sandbox::new();
    let usual = Terminal::open(&sandbox).enter("chart response");
    let mut terminal = Terminal::start(&sandbox, "stty rows 0 cols 0", &[]).ready();
    assert_eq!(terminal.enter("chart response"), usual);
}

#[test]
fn a_narrow_roster_puts_each_group_above_its_rows() {
    let sandbox = Sandbox::after(&[
        "add wall curtain",
        "add wall bastion",
        "add regiment 50th men 48",
        "add regiment \"Royal Regiment of Fusiliers\" men 40",
    ]);
    let shown = Terminal::start(&sandbox, "stty cols 40", &[]).ready().enter("show");
    let expected = [
        "wall",
        "  curtain  0/30 ░░░░░░░░░░░░░░░░░░░░",
        "  bastion  0/30 ░░░░░░░░░░░░░░░░░░░░",
        "regiment",
        "  50th  48 of 48 men",
        "  Royal Regiment of Fusiliers",
        "    40 of 40 men",
    ];
    assert_eq!(shown.lines().collect::<Vec<_>>(), expected);
}
