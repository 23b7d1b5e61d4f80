//! Files as format 1 wrote them, which every later release must open whole.

use std::collections::BTreeSet;
use std::fs;

use super::{Table, project};
use crate::model::{Audience, Kind, Record, Schema};
use crate::referee::Place;

fn thawed() -> Table {
    let files = ["journal.jsonl", "tables/charge.toml", "tables/morale.toml", "tables/rout.toml"];
    thawed_from("tests/format-1", &files)
}

pub fn thawed_from(folder: &str, files: &[&str]) -> Table {
    let mut table = Table::scratch();
    let place = Place(table.home.path().join("frozen"));
    fs::create_dir_all(place.tables()).unwrap();
    for file in files {
        fs::copy(project(folder).join(file), place.0.join(file)).unwrap();
    }
    table.referee.open(place).unwrap();
    assert_eq!(table.referee.notices(), [""; 0]);
    table
}

/// Whether all that was written is still there. Later releases may add more.
fn is_within(written: &serde_json::Value, read: &serde_json::Value) -> bool {
    match (written, read) {
        (serde_json::Value::Object(fields), _) => {
            fields.iter().all(|(key, value)| is_within(value, &read[key]))
        }
        (serde_json::Value::Array(items), _) => {
            items.iter().enumerate().all(|(at, item)| is_within(item, &read[at]))
        }
        _ => written == read,
    }
}

#[test]
fn every_field_of_every_entry_is_read() {
    let table = thawed();
    let written = fs::read_to_string(project("tests/format-1/journal.jsonl")).unwrap();
    assert_eq!(table.referee.journal.len() as usize, written.lines().count());
    for (line, entry) in written.lines().zip(table.referee.journal.entries()) {
        let mut written: serde_json::Value = serde_json::from_str(line).unwrap();
        written.as_object_mut().unwrap().remove("crc");
        assert!(is_within(&written, &serde_json::to_value(entry.unwrap()).unwrap()), "{line}");
    }
}

#[test]
fn it_holds_every_kind_of_record_that_format_1_has() {
    let table = thawed();
    let records = table.records();
    let rules = table.referee.game(Audience::Public).rules;
    let kinds: BTreeSet<Kind> =
        records.iter().filter_map(|record| Some(record.thing()?.kind.clone())).collect();
    assert_eq!(kinds.len(), 20);
    assert!(kinds.iter().all(|kind| rules.kinds().any(|known| known == kind)));
    assert_eq!(records.iter().filter(|record| matches!(record, Record::Single(..))).count(), 8);
}

#[test]
fn play_goes_on_from_it_and_it_undoes_to_nothing() {
    let mut table = thawed();
    assert_eq!(table.line("show curtain").result["damage"], 9);
    assert_eq!(table.line("show 50th").result["men"], 46);
    assert_eq!(table.line("date").result["date"], "1702-08-21");
    assert_eq!(table.line("charge:breach damage 39 = 1").result["damage"], 40);
    assert_eq!(table.line("charge:ladder = 4 4 2 5 1").result["outcome"], "foothold");
    assert_eq!(table.line("roll weather = 00").result["outcome"], "Storm");
    let rolled = table.line("roll morale column raw shaken = 2 2 1 3").result;
    assert_eq!([&rolled["outcome"], &rolled["then"]], ["Routs", "3 men desert"]);
    assert!(!table.line("journal all").report.plain().contains("Zanzibar"));
    while table.try_line("undo").is_ok() {}
    assert_eq!(table.records(), []);
}

#[test]
fn a_blind_campaign_opens_in_the_middle_of_its_marches() {
    let mut table = thawed_from("tests/format-1-roads", &["journal.jsonl"]);
    for entry in table.referee.journal.entries().map(Result::unwrap) {
        let read = Schema::write_all(&table.referee.journal.changes(&entry).unwrap());
        let [written, read] = [&entry.changes, &read].map(|it| serde_json::to_value(it).unwrap());
        assert!(is_within(&written, &read), "{written}");
    }
    assert_eq!(table.line("show Red for French").result["seen"], "1780-05-08");
    assert_eq!(table.line("show Blue for French").result["place"], "Savoy");
    assert_eq!(table.line("secret next until event").result["date"], "1780-05-10");
    assert_eq!(table.line("show Rear for British").result["place"], "Brill");
    assert_eq!(table.line("show Red for British").result["arrives"], "1780-05-16");
    table.line("fog off");
    assert_eq!(table.line("show armies").result["things"].as_array().unwrap().len(), 3);
}

#[test]
fn a_battle_left_on_the_table_comes_back_and_old_letters_are_not_sent_again() {
    let mut table = thawed_from("tests/format-1-tabletop", &["journal.jsonl"]);
    assert_eq!(table.line("end-battle accept").result["defender_shattered"], 1);
    let page = |table: &mut Table, line| {
        fs::read_to_string(table.line(line).result["files"][0].as_str().unwrap()).unwrap()
    };
    let july = page(&mut table, "handouts july");
    assert!(july.contains("Eugene defeats Boufflers.") && !july.contains("Hold the bridge"));
    table.line("rewind 7");
    assert!(page(&mut table, "handouts june").contains("Letters received"));
}

#[test]
fn arguments_that_were_stored_as_typed_are_played_again_by_a_correction() {
    let mut table = thawed_from("tests/format-1-raw-arguments", &["journal.jsonl"]);
    table.line("fix 3 add regiments Royal Buffs French 50 men");
    let royal = table.line("show Royal").result;
    assert_eq!([&royal["men"], &royal["start"]], [42, 50]);
    table.line("fix 8 set Buffs men 20");
    assert_eq!(table.line("show Buffs").result["men"], 17);
}

#[test]
fn typed_arguments_earlier_rules_and_a_victory_are_read_back() {
    let mut table = thawed_from("tests/format-1-typed-arguments", &["journal.jsonl"]);
    for entry in table.referee.journal.entries().map(Result::unwrap) {
        let read = Schema::write_all(&table.referee.journal.changes(&entry).unwrap());
        let [written, read] = [&entry.changes, &read].map(|all| serde_json::to_value(all).unwrap());
        assert!(is_within(&written, &read), "{written}");
    }
    // Only a campaign that remembers its earlier games has their verbs.
    table.play("odds ladder\nodds response musketry");
    assert!(table.try_line("cover fieldwork").is_err());
    assert_eq!(table.line("force strike 7").result["struck"], serde_json::json!([7]));
    assert_eq!(table.line("show Royal").result["men"], 46);
    while table.try_line("undo").is_ok() {}
    assert_eq!(table.records(), []);
}

#[test]
fn skipped_months_are_made_up_by_where_the_armies_stood() {
    let mut table = thawed_from("tests/format-1-skipped-months", &["journal.jsonl"]);
    for entry in table.referee.journal.entries().map(Result::unwrap) {
        let read = Schema::write_all(&table.referee.journal.changes(&entry).unwrap());
        let [written, read] = [&entry.changes, &read].map(|all| serde_json::to_value(all).unwrap());
        assert!(is_within(&written, &read), "{written}");
    }
    // Rex spent February far from its fortress: 6 in 10 are shattered, and regroup as 3.
    assert!(table.line("catch-up").report.plain().contains("Scouts lost"));
    assert_eq!(table.line("show Rex").result["infantry"], 7);
}

#[test]
fn hits_owed_a_carried_outwork_and_a_reinforced_foothold_are_read_back() {
    let mut table = thawed_from("tests/format-1-siege-marks", &["journal.jsonl"]);
    assert!(table.try_line("reinforce Webb").is_err());
    table.line("rules kriegspiel");
    assert_eq!(table.line("show Hessians").result["hits_owed"], 1);
    assert_eq!(table.line("show party").result["hits_owed"], 1);
    assert_eq!(table.line("show Demilune").result["carried"], true);
}

#[test]
fn orders_an_alliance_and_a_courier_go_on_from_where_they_were() {
    let mut table = thawed_from("tests/format-1-orders", &["journal.jsonl"]);
    for entry in table.referee.journal.entries().map(Result::unwrap) {
        let read = Schema::write_all(&table.referee.journal.changes(&entry).unwrap());
        let [written, read] = [&entry.changes, &read].map(|all| serde_json::to_value(all).unwrap());
        assert!(is_within(&written, &read), "{written}");
    }
    table.line("screen private");
    assert!(table.try_line("battle Wolfe Gus").unwrap_err().message.contains("allies"));
    table.play("resume Boz\nadvance 2 days");
    assert!(table.line("report Red").report.plain().contains("Turn back"));
    table.line("advance 4 days");
    assert_eq!(table.line("show Cork").result["besieger"], "Rex");
}

#[test]
fn a_line_keeps_the_day_that_it_tells_of() {
    let mut table = thawed_from("tests/format-1-dated-lines", &["journal.jsonl"]);
    let report = table.report("Blue");
    assert!(report.contains("11 May 1757: Bath has fallen to Red"), "{report}");
}

#[test]
fn a_check_that_was_made_ahead_of_next_and_a_list_of_things_are_read_back() {
    let mut table = thawed_from("tests/format-1-checks", &["journal.jsonl"]);
    assert_eq!(table.line("show Pip").result["foes"], serde_json::json!(["Bones"]));
    let due = table.line("strategic:due").report.plain();
    assert!(due.contains("attrition of Wolfe") && !due.contains("attrition of Rex"), "{due}");
}
