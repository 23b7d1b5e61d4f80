//! What a game needs between its battles: lands, injuries and advances.

use serde_json::json;

use super::{Table, fenced};

const CHARTS: &str = "## Lands\n\n| Land | d6 | Income |\n|---|---|---|\n| Slag | 1-4 | 15 |\n\
    | Mine | 5-6 | 50 |\n\n## Injuries\n\n| d6 | Stat |\n|---|---|\n| 1-2 | Move |\n\
    | 3-4 | Strength |\n| 5-6 | - |\n\n## Tests\n\n| d6 | Foot melee | Horse melee | any |\n\
    |---|---|---|---|\n| 1-6 | retires | flees | holds |\n\n";

const KINDS: &str = "kind holding from Lands\nkind unit\n  move: 4\n  strength: 3\n  level: 0\n  \
    arm: foot, horse\n  marks: list of lame, blind, deaf\n";

fn book(rules: &str) -> String {
    format!("{CHARTS}{}", fenced(&format!("{KINDS}{rules}")))
}

fn with(rules: &str) -> Table {
    let mut table = Table::scratch();
    table.import_book(&book(rules));
    table.line("add unit Able");
    table
}

fn mistake_in(rules: &str) -> String {
    let mut table = Table::scratch();
    let path = table.save("club.md", &book(rules));
    table.refusal(&format!("check {path}"))
}

#[test]
fn a_column_of_throws_picks_a_named_row() {
    let mut table =
        with("rule found\n  new = add holding with land = Lands[d6]\n  give new.income");
    assert_eq!(table.line("found = 5").result["income"], 50);
    assert_eq!(table.line("found = 4").result["income"], 15);
    let rich = table.line("odds found").result["odds"]["income"]["50"].as_f64().unwrap();
    assert!((rich - 1.0 / 3.0).abs() < 1e-9);
}

#[test]
fn a_word_chooses_the_field_that_a_step_changes() {
    let hurt = "rule hurt\n  unit: unit\n  stat = Injuries[d6]\n  unit[stat] -= d2";
    let mut table = with(&format!("{hurt} if stat <> none"));
    for line in ["hurt Able = 3 2", "hurt Able = 1 1", "hurt Able = 6"] {
        table.line(line);
    }
    let able = table.line("show Able").result;
    assert_eq!((&able["move"], &able["strength"]), (&3.into(), &1.into()));
    assert!(mistake_in(hurt).contains("stat can be none"));
}

#[test]
fn a_debt_comes_for_each_point_of_a_rise() {
    let mut table = with(
        "  owe improve when level rises, for each point\nrule improve\n  unit: unit\n  \
         stat = ask \"Which?\" from (\"move\", \"strength\" if unit.strength < 4)\n  unit[stat] += 1",
    );
    table.line("set Able level 2");
    assert_eq!(table.line("due").result["commands"].as_array().unwrap().len(), 2);
    table.line("improve Able = strength");
    // Only one answer is left, so nobody is asked.
    table.line("improve Able");
    assert_eq!(table.line("show Able").result["move"], 5);
}

#[test]
fn a_text_with_values_in_it_names_a_heading() {
    let mut table = with(
        "rule test\n  unit: unit\n  result = Tests[d6, \"{unit.arm} melee\"]\n  \
         word = \"{no such}\"\n  give result, word",
    );
    table.line("set Able arm horse");
    let result = table.line("test Able = 1").result;
    assert_eq!((&result["result"], &result["word"]), (&"flees".into(), &"{no such}".into()));
}

#[test]
fn several_keywords_come_and_go_at_once() {
    let mut table = with(
        "rule maim\n  unit: unit\n  unit.marks += (lame, blind, deaf)\n  unit.marks -= (lame, deaf)\n  \
         give unit.marks",
    );
    assert_eq!(table.line("maim Able").result["marks"], "blind");
}

#[test]
fn a_thing_that_is_called_after_its_kind_is_not_dropped_from_a_list() {
    let mut table = with("rule muster\n  units: several unit\n  n = count(units)\n  give n");
    table.line("add unit \"Unit\"");
    assert_eq!(table.line("muster Unit Able").result["n"], 2);
    assert_eq!(table.line("muster Able Unit").result["n"], 2);
}

#[test]
fn the_clock_stops_for_an_offer_and_tells_of_a_flag_that_some_have_earned() {
    let mut table = with(
        "  tired: no\nphase march\nphase rally\n  offer rest(first of every unit)\nphase night\n  \
         each unit where move < 5\n    unit.tired = yes\nrule rest\n  unit: unit\n  unit.tired = no",
    );
    assert_eq!(table.line("next 3 phases").result["phase"], "rally");
    assert!(table.line("next").report.plain().contains("Able: tired"));
}

#[test]
fn the_score_that_is_needed_is_the_one_that_gets_something() {
    for step in ["moves = if(throw > 8, 0, 2)", "moves = not throw > 8", "moves = throw <= 8"] {
        let mut table = with(&format!("rule command\n  throw = 2d6\n  {step}\n  give moves"));
        assert!(table.line("needs command").report.plain().contains("8 or less"), "{step}");
    }
}

#[test]
fn a_phase_with_a_test_is_passed_over_with_its_ending() {
    let mut table = with(
        "phase day\nphase night by side if turn = 2 and playing.name = \"Blue\"\n  game.nights += 1\n  \
         at end\n    game.nights += 10\nextend game\n  nights: 0",
    );
    for line in ["add side Red", "add side Blue"] {
        table.line(line);
    }
    assert_eq!(table.line("next").result["turn"], 2);
    assert_eq!(table.line("next").result["playing"], "Blue");
    table.line("next 3 phases");
    assert_eq!(table.line("show game").result["nights"], 11);
}

#[test]
fn a_player_picks_several_and_ends_with_none() {
    let mut table = with(
        "rule blast\n  caught = ask \"Who is under it?\" from some of every unit\n  \
         caught.move = 0\n  n = count(caught) + d2\n  give n",
    );
    for line in ["add unit Baker", "add unit Dog"] {
        table.line(line);
    }
    assert_eq!(table.line("blast = Dog Able none 1").result["n"], 3);
    assert_eq!(table.line("show Baker").result["move"], 4);
    assert_eq!(table.line("blast = none 2").result["n"], 2);
    assert_eq!(table.line("odds blast").result["odds"]["n"]["5"], 0.5);
}

#[test]
fn a_number_for_each_row_is_multiplied_by_a_column() {
    let mut table =
        with("rule work\n  held: number per Lands\n  cash = sum(held.income)\n  give cash");
    assert_eq!(table.line("work 2 slag 1 mine").result["cash"], 80);
}

#[test]
fn what_follows_from_a_new_type_or_a_new_thing_is_told() {
    let mut table = with(
        "  when added\n    game.recruits += 1\nextend game\n  recruits: 0\n\
         rule dig\n  holding: holding\n  holding.land = mine",
    );
    assert!(table.line("add unit Baker").report.plain().contains("recruits 2 (was 1)"));
    table.line("add holding Heap");
    assert!(table.line("dig Heap").report.plain().contains("income 50 (was 15)"));
}

#[test]
fn keywords_go_to_each_in_a_list_and_may_have_tests() {
    let mut table = with(
        "rule maim\n  units: several unit\n  units.marks += (lame if turn = 1, deaf if turn = 2)",
    );
    table.line("add unit Baker");
    table.line("maim Able Baker");
    assert_eq!(table.line("show Baker").result["marks"], "lame");
}

#[test]
fn a_flag_that_only_a_phase_works_out_is_told_and_an_offer_waits_for_its_phase() {
    let mut table = with(
        "  slow: no\nphase march\nphase rest\n  each unit\n    unit.slow = unit.move < 5\nphase trade\nphase end\n\
         rule win\n  unit: unit\n  offer shop(unit) in phase trade\nrule shop\n  unit: unit\n  unit.move += 1",
    );
    table.line("win Able");
    assert!(table.line("next").report.plain().contains("Able: slow"));
    assert!(table.line("next 2 phases").report.plain().contains("If wanted: shop Able"));
    table.line("next");
    assert!(!table.line("due").report.plain().contains("shop"));
}

#[test]
fn the_rows_of_a_roster_take_their_steps_as_if_typed_in_order() {
    let mut table = Table::with_rules(
        "kind unit\n  cost: 5\n  running: 0\n  when added\n    running = sum((every unit).cost)",
    );
    let roster = table.save("roster.csv", "Name,Cost\nAble,1\nBaker,2\nCharlie,4\n");
    table.referee.answer(&format!("import {roster}")).unwrap();
    for (unit, running) in [("Able", 1), ("Baker", 3), ("Charlie", 7)] {
        assert_eq!(table.line(&format!("show {unit}")).result["running"], running);
    }
}

#[test]
fn the_steps_for_a_new_thing_may_cancel_a_debt_and_declare_a_winner() {
    let mut table = Table::with_rules(
        "kind keep\n  when added\n    cancel build(side)\n    victory side\n\
         rule build\n  army: side\nrule plan\n  army: side\n  owe build(army)",
    );
    table.play("add side Red\nplan Red");
    assert!(table.line("add keep Tower side Red").report.plain().contains("VICTORY goes to Red"));
    assert_eq!(table.line("due").result["owed"], json!([]));
}
