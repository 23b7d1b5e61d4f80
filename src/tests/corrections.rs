//! Corrections across files that have changed, entries of the first release, and secrets.

use std::fs;

use serde_json::json;

use super::Table;
use super::frozen::thawed_from;
use crate::view::answer::to_json;

fn played(script: &str) -> Table {
    let mut table = Table::new();
    table.play(script);
    table
}

#[test]
fn a_corrected_journal_opens_as_it_was_left() {
    let mut table = thawed_from("tests/format-1-corrected", &["journal.jsonl"]);
    let mut numbers = |line| {
        let entries = table.line(line).result["entries"].take();
        json!(Vec::from_iter(entries.as_array().unwrap().iter().map(|it| &it["entry"])))
    };
    assert_eq!(numbers("journal all"), json!([1, 2, 3, 10, 4, 5, 8, 9, 10]));
    assert_eq!(numbers("journal undone"), json!([3, 5, 5, 6, 13]));
    assert_eq!(table.line("show curtain").result["damage"], 15);
    table.line("fix 10 breach curtain 1 gun = 1");
    assert_eq!(table.line("show curtain").result["damage"], 10);
    while table.try_line("undo").is_ok() {}
    assert_eq!(table.records(), []);
}

#[test]
fn a_corrected_entry_of_the_first_release_can_be_corrected_again() {
    let mut table = thawed_from("tests/format-1-corrected/legacy", &["journal.jsonl"]);
    let before = table.records();
    assert_eq!(table.line("secret strike 14").result["struck"], json!([14]));
    table.line("undo");
    assert_eq!(table.records(), before);
}

fn first_release() -> Table {
    let tables = ["tables/charge.toml", "tables/morale.toml", "tables/rout.toml"];
    thawed_from("tests/format-1", &[&["journal.jsonl"][..], &tables].concat())
}

#[test]
fn an_entry_of_the_first_release_can_be_corrected() {
    let mut table = first_release();
    let answer = table.line("fix 6 add regiment 50th side British men 60 brigade first hill");
    assert_eq!(answer.result["struck"], json!([]));
    assert_eq!(table.line("show 50th").result["men"], 58);
    assert_eq!(table.line("show curtain").result["damage"], 9);
}

#[test]
fn any_entry_of_the_first_release_can_be_struck_and_the_rest_left_in_order() {
    let mut table = first_release();
    let (before, entries) = (table.records(), table.referee.journal.len());
    let mut struck = 0;
    for number in (1..=entries).step_by(3) {
        if table.try_line(&format!("secret force strike {number}")).is_ok() {
            let journal = &table.referee.journal;
            let told = journal.state_after(journal.places().len()).unwrap();
            assert_eq!(told.records(), table.records(), "without {number}");
            table.line("undo");
            struck += 1;
        }
        assert_eq!(table.records(), before);
    }
    assert!(struck > entries / 4);
}

/// The first release's siege turn did not fix the day on which months turn, as today's does. So
/// once entry 20 comes out differently, it is today's turn, and three later dates move.
#[test]
fn an_entry_of_the_first_release_stays_as_written_unless_it_is_told_as_changed() {
    let told = |table: &Table| {
        let story = table.referee.journal.story().map(Result::unwrap);
        Vec::from_iter(story.filter(|it| it.corrects.is_empty()).map(|it| (it.number, it.text)))
    };
    let mut table = first_release();
    // Each stands as the next is made, so entry 20 is played again and again.
    for (line, changed) in [
        ("insert 12 add gun spare2", json!([])),
        ("strike 19", json!([19])),
        ("force strike 10", json!([10, 16, 20, 31, 32, 35])),
        ("strike 14", json!([14, 15, 20])),
        ("force strike 26", json!([26, 31, 34])),
        ("fix 33 = 2", json!([33])),
    ] {
        let before = told(&table);
        assert_eq!(table.line(&format!("secret {line}")).result["changed"], changed, "{line}");
        let after = told(&table);
        for entry in before.iter().filter(|it| !changed.as_array().unwrap().contains(&json!(it.0)))
        {
            assert!(after.contains(entry), "after `{line}`: {entry:?}");
        }
    }
}

#[test]
fn the_table_is_told_of_dates_as_they_are_spoken_and_of_chits() {
    let mut table =
        played("date 1 June 1708\nadd army Eugene infantry 9\nbesiege Lille with Eugene");
    let answer = table.line("fix 1 date 5 June 1708").report.plain();
    assert!(answer.contains("Lille: besieged 5 June 1708, not 1 June 1708."), "{answer}");

    let mut table = played("rules chits\npull = blue\npull = red");
    let answer = table.line("fix 2 = red").report.plain();
    assert!(answer.contains("bag: put back 1 blue; take out 1 red."), "{answer}");
}

/// A roster is imported after a side that it names, and is then rewritten or deleted.
fn after_an_import(text: Option<&str>) -> Table {
    let mut table = played("add regiment 50th side british men 48");
    let file = table.home.path().join("roster.csv");
    fs::write(&file, "name,side,men\n23rd,british,40\n").unwrap();
    table.referee.answer(&format!("import \"{}\"", file.display())).unwrap();
    table.line("lose 23rd 4");
    text.map_or_else(|| fs::remove_file(&file), |text| fs::write(&file, text)).unwrap();
    table
}

#[test]
fn an_import_brings_what_it_brought_whatever_has_become_of_its_file() {
    let texts = [Some("name,side,men\n23rd,british,40\n"), Some("name,men\n99th,7\n"), None];
    for text in texts {
        for line in ["strike 1", "insert 2 set british role defender", "insert 1 add side british"]
        {
            let mut table = after_an_import(text);
            table.line(line);
            let shown = table.line("show 23rd").result;
            assert_eq!([&shown["men"], &shown["side"]], [&json!(36), &json!("british")], "{line}");
            assert!(table.try_line("show 99th").is_err());
        }
    }
    let refusal = after_an_import(None).try_line("insert 2 add gun 23rd").unwrap_err();
    assert!(refusal.message.starts_with("entries 2 and 3 "), "{refusal}");
}

#[test]
fn an_entry_is_played_again_under_the_house_rules_of_its_own_time() {
    let mut table = Table::new();
    let tables = table.referee.place.as_ref().unwrap().tables();
    fs::create_dir_all(&tables).unwrap();
    fs::write(tables.join("charge.toml"), "[breach]\npoints = 20\n").unwrap();
    table.play("add wall w\nbreach w 1 gun = 4\nbreach w 1 gun = 5");
    fs::write(tables.join("charge.toml"), "[breach]\npoints = 100\n").unwrap();
    table.play("breach w 1 gun = 1\nrule breach.points 50\nbreach w 1 gun = 1\nfix 2 = 1");
    let story = table.line("journal all").report.plain();
    assert!(["1/20", "6/20", "7/100", "8/50"].iter().all(|it| story.contains(it)), "{story}");
}

/// The secrets come last, so that the other entries have the same numbers without them.
fn public_answers(secrets: &str, lines: &[&str]) -> Vec<String> {
    let mut table = played("add wall w side british\nadd regiment 50th men 48\nlose 50th 4");
    table.play("breach w 2 guns = 4 5\nlose 50th 1");
    table.play(secrets);
    let answer = |line: &&str| to_json(table.try_line(line), None, None);
    lines.iter().map(answer).collect()
}

#[test]
fn a_public_correction_says_the_same_whatever_is_hidden() {
    let secrets = "secret add mine Zanzibar side french wall w\ndig Zanzibar\nsecret note Quixote";
    for correction in ["fix 4 = 1 1", "strike 1", "force strike 1", "fix 3 lose 50th 9"] {
        let lines = [correction, "show", "journal undone"];
        assert_eq!(public_answers(secrets, &lines), public_answers("", &lines));
    }
}

#[test]
fn what_a_public_correction_does_to_hidden_entries_waits_in_secret_due() {
    let mut table = played("add wall w\nsecret add mine Zanzibar wall w\ndig Zanzibar");
    assert_eq!(table.line("strike 1").result["changed"], json!([1]));
    assert!(table.line("secret due").report.plain().contains("entries 2 and 3"));
    assert!(!table.line("journal all").report.plain().contains("entries"));
    table.line("undo");
    assert!(table.try_line("secret strike 1").unwrap_err().message.contains("entries 2 and 3"));
}

#[test]
fn a_corrected_secret_stays_one() {
    let mut table = played("add regiment 50th men 48\nsecret add gun Wyvern\ntell french Xanadu");
    table.play("secret note Quixote\nset Wyvern dismounted\nforce repair Wyvern = 1");
    for line in [
        "fix 2 add gun Wyvern pounder 24",
        "fix 3 tell french Xanadu has fallen",
        "fix 4 note Quixote rides",
        "fix 6 = 6",
        "insert 1 note Wyvern is coming",
        "insert 1 tell french Xanadu",
        "strike 1 because of Wyvern",
        "strike 4",
        "fix 4",
    ] {
        assert_eq!(table.line(line).result["secret"], true, "{line}");
        assert!(!table.referee.may_be_recalled(line), "{line}");
    }
    for line in ["journal all", "journal undone", "recap", "why", "show", "undo 9", "redo all"] {
        let answer = to_json(table.try_line(line), None, None);
        let told = ["Wyvern", "Xanadu", "Quixote", "Erratum"].map(|word| answer.contains(word));
        assert_eq!(told, [false; 4], "{line}: {answer}");
    }
    assert!(table.line("journal for french").report.plain().contains("Xanadu has fallen"));
}

#[test]
fn an_entry_keeps_its_audience_though_what_it_names_is_now_revealed_sooner() {
    let mut table = played("secret add regiment Ghosts men 30\nlose Ghosts 7\nreveal Ghosts");
    table.line("secret force insert 2 reveal Ghosts");
    assert!(!table.line("journal all").report.plain().contains("loses 7"));
    assert!(table.line("secret journal").report.plain().contains("loses 7"));
}

#[test]
fn secret_why_has_the_answer_to_a_correction_that_was_made_in_secret() {
    let mut table = played("secret add regiment Ghosts men 30\nlose Ghosts 7\nfix 2 lose Ghosts 9");
    assert!(table.line("secret why").report.plain().contains("Ghosts: men 21, not 23."));
    for line in ["why", "why 3", "journal all"] {
        assert!(!to_json(table.try_line(line), None, None).contains("Ghosts"), "{line}");
    }
}

const BOOK: &str = "# Blows\n```rules\nkind post\n  dents: 0\nrule knock\n  target: post\n  \
    target.dents += d6\n```\n";

#[test]
fn an_entry_is_played_again_by_the_book_of_its_own_time() {
    let mut table = Table::new();
    let file = table.home.path().join("blows.md");
    let import = format!("force import \"{}\"", file.display());
    fs::write(&file, BOOK).unwrap();
    table.referee.answer(&import).unwrap();
    table.play("add post p\nknock p = 2\nknock p = 3");
    fs::write(&file, BOOK.replace("d6", "10 * d6")).unwrap();
    table.referee.answer(&import).unwrap();
    table.play("knock p = 4\nfix 3 = 1");
    assert_eq!(table.line("show p").result["dents"], 1 + 3 + 40);
}

#[test]
fn a_book_that_has_been_edited_since_does_not_rewrite_the_past() {
    let mut table = Table::new();
    let tables = table.referee.place.as_ref().unwrap().tables();
    fs::create_dir_all(&tables).unwrap();
    fs::write(tables.join("blows.md"), BOOK).unwrap();
    table.play("rules blows\nadd post p\nknock p = 2\nknock p = 3");
    fs::write(tables.join("blows.md"), BOOK.replace("d6", "10 * d6")).unwrap();
    table.line("strike 3");
    assert_eq!(table.line("show p").result["dents"], 3);
}
