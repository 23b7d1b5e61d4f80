//! Steps and declarations that each need only a few lines to show.

use super::Table;

const ASSAULT: &str = "kind unit\n  men: 4\n  out when men = 0\n\
    rule declare\n  attackers: several unit\n  target: unit\n  owe assault(attackers, target)\n\
    rule assault\n  attackers: several unit\n  target: unit\n  lost = count(attackers)\n  give lost\n\
    rule shake\n  unit: unit\n  owe test(unit)\n  do calm(unit) if unit.men > 3\n\
    rule calm\n  unit: unit\n  cancel test(unit)\n\
    rule test\n  unit: unit\n  unit.men -= 1";

fn assault() -> Table {
    let mut table = Table::with_rules(ASSAULT);
    table.play("add unit Able\nadd unit Baker men 3\nadd unit Foe men 2");
    table
}

#[test]
fn a_debt_of_several_things_stands_while_any_of_them_does() {
    let mut table = assault();
    table.play("declare Able Baker against Foe\nlose Baker 3 men");
    assert!(table.line("due").report.plain().contains("assault Able at Foe"));
    assert_eq!(table.line("assault Able against Foe").result["lost"], 1);
    assert!(!table.line("due").report.plain().contains("assault"));
    table.play("declare Able against Foe\nlose Able 4 men");
    assert!(!table.line("due").report.plain().contains("assault"));
}

#[test]
fn a_debt_can_be_cancelled_in_play_and_in_the_odds() {
    let mut table = assault();
    assert!(!table.line("odds shake Able").report.plain().contains("Able men"));
    assert!(table.line("odds shake Baker").report.plain().contains("Baker men"));
    table.play("shake Able\nshake Baker\nshake Foe");
    assert!(table.line("calm Baker").report.plain().contains("No longer owed: test Baker"));
    let due = table.line("due").report.plain();
    assert!(due.contains("test Foe") && !due.contains("Able") && !due.contains("Baker"), "{due}");
}

#[test]
fn what_is_internal_is_neither_typed_nor_told() {
    let mut table = Table::with_rules(
        "kind unit\n  hits, tally: 0\n  internal tally\nrule fire\n  unit: unit\n  do harm(unit)\n  \
         give unit.hits\nrule harm, internal\n  unit: unit\n  unit.hits += 1\n  unit.tally += 1\n  \
         say \"Ouch.\"",
    );
    table.line("add unit Able");
    for line in ["fire Able", "odds fire Able", "show", "help"] {
        let told = table.line(line).report.plain();
        assert!(!told.contains("tally") && !told.contains("harm"), "{told}");
    }
    assert!(table.try_line("harm Able").is_err());
    assert_eq!(table.line("show Able").result["tally"], 1);
    assert!(table.line("fire Able").report.plain().starts_with("HITS 2."));
}

#[test]
fn a_loop_may_have_its_test_below() {
    let mut table = Table::with_rules(
        "rule duel\n  repeat\n    lead = d6 - d6\n  until lead <> 0\n  won = lead > 0\n  give won",
    );
    assert_eq!(table.line("duel = 3 3 5 2").result["won"], true);
    let won = table.line("odds duel").result["odds"]["won"]["true"].as_f64().unwrap();
    assert!((won - 0.5).abs() < 1e-9);
}

#[test]
fn a_named_throw_is_asked_for_with_the_one_score_that_it_is_held_against() {
    let mut table = Table::with_rules(
        "kind unit\n  nerve: 7\n  fear: 2\n  hide fear from players\n\
         rule order\n  unit: unit\n  throw = 2d6 + 1\n  blunder = throw = 13\n  passed = throw <= unit.nerve\n\
         rule grade\n  throw = 2d6\n  good = throw >= 7\n  best = throw >= 10\n\
         rule scare\n  unit: unit\n  throw = 2d6\n  fled = throw <= unit.fear",
    );
    table.line("add unit Able");
    assert!(table.line("needs order Able").report.plain().contains("2d6 for 6 or less"));
    assert!(!table.line("needs grade").report.plain().contains(" for "));
    assert!(!table.refusal("scare Able = 1").contains("or less"));
}

#[test]
fn a_field_that_reveals_a_hidden_one_is_public_and_its_odds_are_not() {
    let mut table = Table::with_rules(
        "kind ship\n  down: 0\n  hide down from players\n  cards = reveal(down)\n  \
         out when cards >= 3\nrule hurt\n  ship: ship\n  ship.down += 2",
    );
    table.play("add ship Wing side Red\nhurt Wing");
    assert_eq!(table.line("show Wing").result["cards"], 2);
    assert!(table.refusal("odds hurt Wing").contains("secret"));
}

#[test]
fn a_game_can_be_drawn() {
    let mut table = Table::with_rules("rule finish\n  victory none");
    assert!(table.line("finish").report.plain().contains("DRAW"));
}

#[test]
fn a_column_may_be_declared_as_the_rows_of_another_chart() {
    let charts = "## Ships\n| Pilot | Hull |\n|---|---|\n| Ace | Heavy |\n\n\
        ## Hulls\n| Hull | Boxes |\n|---|---|\n| Light | 3 |\n| Heavy | 6 |\n";
    let rules = "kind ship from Ships\n  hull: row of Hulls\n  boxes = hull.boxes";
    let mut table = Table::scratch();
    table.import_book(&format!("{charts}\n{}", super::fenced(rules)));
    table.play("add ship One\nadd ship Two hull light");
    assert_eq!(table.line("show One").result["boxes"], 6);
    assert_eq!(table.line("show Two").result["boxes"], 3);
}
