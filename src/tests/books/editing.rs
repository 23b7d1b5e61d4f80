//! Editing a book in the middle of a campaign.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use super::Table;
use crate::tests::frozen::thawed_from;

/// A game of `muskets` whose book is in `tables/`. Entry 4 fells four of the Royals.
struct Club {
    table: Table,
    file: PathBuf,
}

impl Club {
    fn new() -> Self {
        let mut table = Table::new();
        table.play("rules muskets\nadd unit Buffs line side Red\nadd unit Royals line side Blue");
        let file = table.line("edit muskets").result["file"].as_str().unwrap().into();
        table.line("fire Buffs Royals range 8 = 1 2 3 4 5 5 6 6");
        assert_eq!(table.referee.notices(), [""; 0]);
        Self { table, file }
    }

    fn edit(&self, old: &str, new: &str) {
        let text = fs::read_to_string(&self.file).unwrap();
        assert!(text.contains(old));
        // A file of another length is seen to have changed, however coarse the disk's clock.
        fs::write(&self.file, text.replace(old, new) + "\n").unwrap();
    }

    fn notices_of(&mut self, line: &str) -> String {
        self.table.line(line);
        self.table.referee.notices().join("\n")
    }

    fn restart(&mut self) {
        let place = self.table.referee.place.clone().unwrap();
        self.table.referee = self.table.referee.scratch_copy();
        self.table.referee.open(place).unwrap();
    }

    fn field(&mut self, thing: &str, field: &str) -> serde_json::Value {
        self.table.line(&format!("show {thing}")).result[field].clone()
    }
}

#[test]
fn each_entry_is_played_again_under_the_book_of_its_own_time() {
    let mut club = Club::new();
    club.edit("| 5-10   | 5+ ", "| 5-10   | 2+ ");
    club.table.line("force fire Buffs Royals range 8 = 1 1 1 1 1 2 2 2");
    club.edit("rule fire", "rule volley");
    club.restart();
    club.table.line("fix 4 = 1 2 3 4 4 4 6 6");
    assert_eq!(club.field("Royals", "figures"), 24 - 2 - 3);
    club.table.line("insert 4 fire Royals Buffs range 8 = 2 2 2 2 2 2 2 5");
    assert_eq!(club.field("Buffs", "figures"), 23);
    fs::remove_file(&club.file).unwrap();
    club.table.line("fix 5 = 2 2 2 2 2 2 2 2");
    assert_eq!(club.field("Royals", "figures"), 24 - 2 - 8);
}

#[test]
fn and_under_the_chart_of_its_own_time() {
    let mut club = Club::new();
    club.table.line("import weather.csv");
    club.file = club.table.line("edit weather").result["file"].as_str().unwrap().into();
    let outcome = club.table.line("roll weather = 00").result["outcome"].clone();
    club.edit(outcome.as_str().unwrap(), "Frogs");
    assert!(club.notices_of("note wet").contains("chart weather has changed"));
    assert!(!club.table.said("fix 6 = 00").contains("Frogs"));
    assert_eq!(club.table.line("roll weather = 00").result["outcome"], "Frogs");
}

#[test]
fn an_edit_is_announced_once_and_moves_no_strength() {
    let mut club = Club::new();
    club.edit(
        "| Line       | foot  | 24      | 6\"   | 5+",
        "| Line       | foot  | 30      | 6\"   | 4+",
    );
    let notice = club.notices_of("show");
    assert_eq!(
        notice,
        "Book muskets has changed.\nOn the table\n  Buffs: dash 4, not 5.\n  Royals: dash 4, not 5."
    );
    assert_eq!(club.notices_of("add unit Greys line"), "");
    let figures = ["Buffs", "Royals", "Greys"].map(|unit| club.field(unit, "figures"));
    assert_eq!(figures, [24, 20, 30]);
    club.table.line("set Buffs type grenadiers");
    assert_eq!(club.field("Buffs", "figures"), 18);
}

#[test]
fn an_edit_that_would_bring_back_a_unit_waits() {
    let mut club = Club::new();
    club.table.line("set Royals state routed");
    club.edit("figures = 0 or state = routed", "figures = 0");
    for _ in 0..2 {
        assert!(club.notices_of("note waiting").contains("would bring back Royals"));
        assert_eq!(club.field("Royals", "out"), true);
        club.restart();
    }
    assert!(club.table.said("edit muskets accept").contains("Royals: no longer out."));
    club.restart();
    assert_eq!(
        (club.notices_of("show"), club.field("Royals", "out")),
        (String::new(), json!(false))
    );
    club.table.line("undo");
    assert_eq!(club.field("Royals", "out"), true);
    club.table.line("redo");
    assert_eq!(club.field("Royals", "out"), false);
    assert!(club.table.said("journal").contains("The edit to muskets is accepted."));
    club.table.line("fix 4 = 1 1 1 1 1 1 1 6");
    assert_eq!(club.field("Royals", "figures"), 23);
}

#[test]
fn an_edit_that_would_move_the_clock_waits_though_it_had_a_mistake_between() {
    let mut club = Club::new();
    club.table.line("next");
    club.edit("phase firing by side", "phase shooting by sid");
    assert!(club.notices_of("note broken").contains("has a mistake"));
    club.edit("by sid\n", "by side\n");
    assert!(club.notices_of("show").contains("from turn 1, firing, Red to turn 1, moving, Red"));
    assert_eq!(club.table.line("next").result["phase"], "fighting");
}

#[test]
fn what_a_waiting_edit_would_do_to_a_secret_is_not_told() {
    let mut club = Club::new();
    club.table.line("secret add unit Ambush line side Red routed");
    club.edit("figures = 0 or state = routed", "figures = 0");
    let notice = club.notices_of("show");
    assert!(notice.contains("is not in force") && !notice.contains("Ambush"), "{notice}");
}

#[test]
fn a_book_that_is_replaced_says_what_that_changes() {
    let book = "kind unit\n  men: 0\n  out when men = 0";
    let mut table = Table::with_rules(book);
    table.line("add unit Buffs");
    let path = table.save("club.md", &super::fenced(&book.replace("= 0", "= 9")));
    let told = table.referee.answer(&format!("force import {path}")).unwrap().report.plain();
    assert!(told.contains("Buffs: no longer out."), "{told}");
}

#[test]
fn an_inserted_thing_comes_where_it_would_have() {
    let mut table = Table::scratch();
    table.play("rules muskets\nadd unit Bb line side Blue\nadd unit Ee line side Red\nnext 3");
    table.play("insert 3 add unit Dd line side Green\ninsert 5 add unit Cc line");
    table.play("insert 2 add unit Aa line side Red\nadd unit Ff line");
    let things = table.line("show units").result["things"].clone();
    let names = Vec::from_iter(things.as_array().unwrap().iter().map(|unit| &unit["name"]));
    assert_eq!(names, ["Aa", "Bb", "Cc", "Dd", "Ee", "Ff"]);
    assert!(table.said("due").contains("moving, Blue"));
    assert_eq!(table.line("next 3").result["playing"], "Green");
}

/// Never edit that journal.
#[test]
fn texts_starts_an_order_and_a_changed_turn_are_read_back() {
    let mut table = thawed_from("tests/format-1-edited-book", &["journal.jsonl", "tables/raid.md"]);
    table.line("fix 6 = 2");
    assert_eq!(table.line("show Bb").result["men"], 8);
    let things = table.line("show units").result["things"].clone();
    assert_eq!([&things[0]["name"], &things[0]["men"]], [&json!("Aa"), &json!(10)]);
    assert_eq!(table.line("next").result["playing"], "Red");
    assert!(table.refusal("strike 7").contains("acceptance"));
}
