//! Orders from a player's file, reports, and what a correction makes of both.

use std::fs;

use serde_json::json;

use super::Table;
use crate::base::error::Result;
use crate::view::answer::Answer;

/// Each road takes a week.
pub const THREE_SIDES: &str = "rules strategic
    date 1 May 1758
    add sides Red, Green and Blue
    road Ayr Bute 50 miles
    road Bute Cork 50 miles
    road Cork Deal 50 miles
    set Ayr Bute side Red
    set Cork Deal side Blue
    add army Rex side Red infantry 10 place Ayr
    add army Wolfe side Red infantry 4 place Ayr
    add army Gus side Green infantry 4 place Ayr
    add army Boz side Blue infantry 8 place Deal
    ally Red Green";

fn table(more: &str) -> Table {
    let mut table = Table::scratch();
    table.play(THREE_SIDES);
    table.play(more);
    table
}

impl Table {
    /// Gives a line in which `FILE` stands for a file with some text.
    pub(super) fn with_file(&mut self, line: &str, text: &str) -> Result<Answer> {
        let path = self.home.path().join("orders.txt");
        fs::write(&path, text).unwrap();
        let answer = self.referee.answer(&line.replace("FILE", &format!("\"{}\"", path.display())));
        fs::remove_file(path).unwrap();
        answer
    }

    pub(super) fn report(&mut self, side: &str) -> String {
        self.line(&format!("report {side}")).report.plain()
    }
}

#[test]
fn a_players_file_is_one_entry_that_a_correction_plays_again() {
    let mut table = table("");
    let file = "\u{feff}# For May\r\n\r\n- Rex: march to Bute on 3 May,\r\n  then entrench.\r\norder Wolfe wait 2 days then\nmarch to Bute\n";
    let entries = table.referee.journal.len();
    table.with_file("check FILE for Red", file).unwrap();
    assert_eq!(table.referee.journal.len(), entries);
    table.with_file("import FILE for Red", file).unwrap();
    assert_eq!(table.referee.journal.len(), entries + 1);
    let book = table.line("orders").result;
    assert_eq!(
        (&book["without"], &book["awaited"]),
        (&json!(["Gus", "Boz"]), &json!(["Green", "Blue"]))
    );

    table.line("advance 9 days");
    assert_eq!(table.line("show Rex").result["entrenched"], true);
    assert_eq!(table.line("show Wolfe").result["place"], "Bute");
    table.line("fix 4 road Ayr Bute 100 miles");
    assert_eq!(table.line("show Rex").result["entrenched"], false);
    assert_eq!(table.line("show Rex").result["arrives"], "1758-05-17");
}

#[test]
fn a_file_with_one_bad_line_gives_no_orders() {
    for fog in ["fog off", "fog on"] {
        let mut table = table("screen private");
        let _ = table.try_line(fog);
        let before = table.records();
        for line in [
            "Boz: march to Cork",
            "Gus: march to Bute",
            "Wolfe: march to Bute; order Boz march to Cork",
            "Wolfe: march to Butte",
            "Wolfe: march 1 mile to Deal",
            "Wolfe: transfer 2 infantry from Gus",
            "Wolfe: dispatch from Blue to Green We surrender",
            "Wolfe: march to Bute on 1 April",
            "force order Wolfe besiege Deal",
            "set Wolfe infantry 40",
            "Rex: entrench",
            "Yours sincerely",
        ] {
            let file = format!("Rex: march to Bute\n\n{line}\n");
            let fault = table.with_file("import FILE for Red", &file).unwrap_err();
            assert!(fault.message.contains("line 3,"), "{line}: {fault}");
            assert_eq!(table.records(), before, "{line}");
        }
        assert!(table.with_file("import FILE for Red", "# Nothing\n").is_err());
    }
}

#[test]
fn a_file_that_is_imported_in_the_fog_puts_nothing_on_a_shared_screen() {
    let mut table = table("fog on");
    for file in ["Rex: march to Bute then besiege Deal", "Rex: march to Bute"] {
        for line in ["check FILE for Red", "import FILE for Red"] {
            let answer = table.with_file(line, file);
            let shown = table.show(&answer);
            assert!(!shown.contains("Rex") && !shown.contains("Bute"), "{shown}");
        }
    }
    assert_eq!(table.line("orders for Red").result["without"], json!(["Wolfe"]));
}

#[test]
fn a_report_has_what_is_new_to_its_side_alone() {
    let mut table = table("fog on\nscreen private\norder Rex march to Cork\norder Boz entrench");
    table.play("dispatch Rex to Gus Follow me\nadvance 8 days");
    let [red, green, blue] = ["Red", "Green", "Blue"].map(|side| table.report(side));
    assert!(red.contains("march to Cork, arriving 15 May 1758") && !red.contains("Boz"), "{red}");
    assert!(green.contains("from Rex reaches Gus") && !green.contains("Cork"), "{green}");
    assert!(blue.contains("Boz entrenches") && !blue.contains("Rex"), "{blue}");

    table.line("advance 1 week");
    let blue = table.report("Blue");
    assert!(blue.contains("Rex is seen at Cork on 15 May") && !blue.contains("entrenches"));
    table.line("undo");
    let files = table.line("handouts may").result["reports"].clone();
    let written = fs::read_to_string(files[2].as_str().unwrap()).unwrap();
    assert_eq!(
        written.split_whitespace().collect::<Vec<_>>(),
        blue.split_whitespace().collect::<Vec<_>>()
    );
}

#[test]
fn a_correction_is_reported_as_the_facts_that_changed() {
    let mut table = table("fog on\nscreen private\norder Rex march to Bute\nnext = 1 1 1");
    table.play("report Red\nreport Blue");
    table.line("fix 4 road Ayr Bute 100 miles");
    let [red, blue] = ["Red", "Blue"].map(|side| table.report(side));
    let corrections = red.split("Corrections").nth(1).unwrap().split("News").next().unwrap();
    assert!(corrections.contains("8 May") && corrections.contains("15 May"), "{red}");
    assert!(!corrections.contains("attrition") && !blue.contains("attrition"), "{red}{blue}");
}

#[test]
fn a_besieger_on_the_map_does_not_leap_to_a_second_siege_that_is_off_it() {
    let mut table = Table::scratch();
    table.play("rules strategic\ndate 1 May 1708\nroad Ath Mons 20 miles\nadd army Eugene infantry 5 at Ath");
    table.line("Eugene besieges Ath");
    let refusal = table.try_line("Eugene besieges the citadel").unwrap_err();
    assert!(refusal.message.contains("not on the map"));
}
