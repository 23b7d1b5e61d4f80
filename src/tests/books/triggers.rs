//! `owe … when`, and steps that move the clock.

use serde_json::json;

use super::Table;
use crate::tests::frozen::thawed_from;

const COURAGE: &str = "kind unit\n  models: 6\n  tests: 0\n  owe courage when models falls\n\
    rule courage\n  unit: unit\n  unit.tests += 1\n\
    rule shoot\n  target: unit\n  target.models -= 1 if d6 >= 5";

#[test]
fn a_debt_is_owed_each_time_that_a_number_falls() {
    let mut table = Table::with_rules(COURAGE);
    table.play("add unit Levy models 5\ngain Levy 1 models\nshoot Levy = 1");
    assert_eq!(table.line("due").result["owed"], json!([]));
    table.play("shoot Levy = 6\nlose Levy 2 models");
    assert_eq!(table.line("due").result["owed"], json!(["courage Levy", "courage Levy"]));
}

#[test]
fn a_debt_is_owed_each_time_that_a_number_rises() {
    let mut table = Table::with_rules(&COURAGE.replace("falls", "rises"));
    table.play("add unit Levy\nlose Levy 2 models\ngain Levy 1 models");
    assert_eq!(table.line("due").result["owed"], json!(["courage Levy"]));
}

#[test]
fn the_odds_follow_a_fall() {
    let mut table = Table::with_rules(COURAGE);
    table.line("add unit Levy");
    let tested = table.line("odds shoot Levy").result["changes"]["Levy tests"]["1"].as_f64();
    assert!((tested.unwrap() - 1.0 / 3.0).abs() < 1e-9);
}

#[test]
fn a_kind_may_owe_a_rule_with_inputs() {
    let mut table = Table::with_rules(
        "extend side\n  morale: 9\nkind unit\n  cost: 2\n  dead: no\n  out when dead\n  \
         owe setback(side, cost) when dead\nrule setback\n  army: side\n  drop: number\n  \
         army.morale -= drop\nrule plague\n  each unit\n    unit.dead = yes",
    );
    table.play("add unit Able side Red\nadd unit Baker side Red");
    assert_eq!(table.line("odds plague").result["changes"]["Red morale"], json!({"5": 1.0}));
    table.play("plague\nsetback Red\nsetback Red");
    assert_eq!(table.line("show Red").result["morale"], 5);
    assert_eq!(table.line("due").result["owed"], json!([]));
}

#[test]
fn a_rule_may_end_a_sides_phases_or_the_whole_turn() {
    let mut table = Table::with_rules(
        "extend game\n  shots: 0\nphase moving by side\nphase firing by side\n  game.shots += 1\n\
         phase tidying\nrule falter\n  next side\nrule dusk\n  next turn\n\
         rule clock\n  shots = game.shots\n  give turn, phase, playing, shots",
    );
    table.play("add side Red\nadd side Blue");
    let steps = [
        ("falter", 1, "moving", "Blue"),
        ("dusk", 2, "moving", "Red"),
        ("dusk", 3, "moving", "Red"),
        ("falter\nfalter", 3, "tidying", "none"),
        ("falter", 4, "moving", "Red"),
    ];
    for (lines, turn, phase, playing) in steps {
        table.play(lines);
        let clock = table.line("clock").result;
        assert_eq!(
            json!([clock["turn"], clock["phase"], clock["playing"], clock["shots"]]),
            json!([turn, phase, playing, 0])
        );
    }
}

const NERVE: &str = "kind unit\n  hits: 0\n  tests: 0\n  owe nerve once when hits rises\n\
    phase firing\nphase resting\nrule nerve\n  unit: unit\n  unit.tests += 1\n\
    rule shoot\n  target: unit\n  target.hits += 1\n\
    rule scare\n  target: unit\n  repeat 3 times\n    owe nerve(target) once\n\
    rule charge\n  unit: unit\n  offer pursue(unit, 4)\n\
    rule pursue\n  unit: unit\n  inches: number\n  unit.tests += 10\n  give inches";

#[test]
fn what_is_owed_once_is_not_owed_again_until_it_is_paid() {
    let mut table = Table::with_rules(NERVE);
    table.play("add unit Levy");
    assert_eq!(table.line("odds scare Levy").result["changes"]["Levy tests"], json!({"1": 1.0}));
    table.play("shoot Levy\nshoot Levy\nscare Levy");
    assert_eq!(table.line("due").result["owed"], json!(["nerve Levy"]));
    table.play("nerve Levy\nshoot Levy");
    assert_eq!(table.line("due").result["owed"], json!(["nerve Levy"]));
}

#[test]
fn an_offer_is_not_taken_by_the_odds_and_lapses_with_the_phase() {
    let mut table = Table::with_rules(NERVE);
    table.play("add unit Levy\ncharge Levy");
    assert!(!table.line("odds charge Levy").report.plain().contains("tests"));
    assert_eq!(table.line("due").result["owed"], json!(["pursue Levy inches 4, if wanted"]));
    assert_eq!(table.line("pursue Levy").result["inches"], 4);
    table.play("charge Levy");
    assert!(!table.line("next").report.plain().contains("owed"));
    assert_eq!(table.line("due").result["owed"], json!([]));
}

/// Never edit that journal: every later release must open it, and play on.
#[test]
fn an_offer_as_first_stored_can_still_be_taken() {
    let mut table = thawed_from("tests/format-1-offers", &["journal.jsonl"]);
    assert_eq!(table.line("due").result["owed"], json!(["pursue Levy inches 4, if wanted"]));
    assert_eq!(table.line("pursue Levy").result["inches"], 4);
}

/// Never edit that journal: every later release must open it, and play on.
#[test]
fn a_debt_as_first_stored_waits_for_its_phase() {
    let mut table = thawed_from("tests/format-1-phase-debts", &["journal.jsonl"]);
    table.play("morale Levy = 1");
    assert_eq!(table.line("due").result["owed"], json!([]));
    assert!(table.line("next 2 phases").report.plain().contains("Owed: morale Levy."));
    assert_eq!(table.line("morale Levy = 2").result["holds"], true);
    assert_eq!(table.line("due").result["owed"], json!([]));
}

#[test]
fn a_step_may_declare_the_winner() {
    let mut table = Table::with_rules(
        "kind unit\n  men: 3\nrule seize\n  unit: unit\n  victory unit if d6 >= 4\n  give unit.men",
    );
    table.play("add unit Levy side Red");
    assert!(!table.line("seize Levy = 3").report.plain().contains("VICTORY"));
    let won = table.line("seize Levy = 4");
    assert!(won.report.plain().contains("VICTORY goes to Red"));
    assert_eq!(won.result["men"], 3);
}

#[test]
fn sides_play_in_the_order_of_a_formula_and_none_loses_its_turn_when_that_changes() {
    let mut table = Table::with_rules(
        "extend side\n  initiative: 0\n  play in order of -initiative\n\
         phase rolling\nphase wizards in turn\nphase soldiers in turn",
    );
    table
        .play("add side Red initiative 1\nadd side Blue initiative 3\nadd side Green initiative 2");
    let next = |table: &mut Table| {
        let clock = table.line("next").result;
        format!("{} {}", clock["phase"], clock.get("playing").unwrap_or(&json!("")))
            .replace('"', "")
    };
    assert_eq!([next(&mut table), next(&mut table)], ["wizards Blue", "wizards Green"]);
    table.line("set Red initiative 9");
    let rest = [(); 5].map(|()| next(&mut table));
    assert_eq!(
        rest,
        ["wizards Red", "soldiers Red", "soldiers Blue", "soldiers Green", "rolling "]
    );
}

#[test]
fn a_phase_may_come_once_and_have_steps_at_its_end() {
    let mut table = Table::with_rules(
        "extend game\n  deployed: 0\nkind unit\n  fired: no\n  hits: 0\n  marks: list of pinned\n\
         phase deploying once\n  at end\n    game.deployed += 1\n\
         phase firing by side\n  at end\n    reset fired, hits, marks of every unit where side = playing",
    );
    table.play(
        "add unit Able side Red fired hits 2 marks pinned\nadd unit Baker side Blue fired\nnext",
    );
    assert_eq!(table.line("next").result["playing"], "Blue");
    let able = table.line("show Able").result;
    assert_eq!(
        [&able["fired"], &able["hits"], &able["marks"]],
        [&json!(false), &json!(0), &json!("none")]
    );
    assert_eq!(table.line("show Baker").result["fired"], true);
    let clock = table.line("next").result;
    assert_eq!([&clock["turn"], &clock["phase"]], [&json!(2), &json!("firing")]);
    assert_eq!(table.line("show game").result["deployed"], 1);
    assert!(table.line("due").report.plain().contains("deploying (turn 1); each side's firing."));
}

#[test]
fn a_side_wins_in_a_phase_or_when_a_test_comes_true() {
    let mut table = Table::with_rules(
        "extend side\n  medals: 0\n  victory when medals >= 2\n\
         phase one by side\n  at end\n    victory playing if playing.medals = 1\nphase two by side",
    );
    table.play("add sides Red and Blue\ngain Red 1 medals");
    assert!(table.line("next 3 phases").report.plain().contains("VICTORY goes to Red"));
    assert!(table.line("gain Blue 2 medals").report.plain().contains("VICTORY goes to Blue"));
    assert!(!table.line("gain Blue 1 medals").report.plain().contains("VICTORY"));
}

#[test]
fn what_a_phase_adds_is_public_though_its_answer_is_secret_and_a_run_of_phases_says_that_it_stopped()
 {
    let mut table =
        Table::with_rules("kind marker\nphase one\nphase two\n  add marker\nphase three");
    assert!(table.line("secret next 2 phases").report.plain().contains("Stopped after 1 phase"));
    assert!(table.line("show").report.plain().contains("Marker"));
}

#[test]
fn the_odds_follow_a_debt_that_comes_while_its_like_is_still_owed() {
    let mut table = Table::with_rules(
        "kind unit\n  men: 4\n  tests: 0\n  owe nerve when men falls, for each point\nrule hit\n  unit: unit\n  \
         unit.men -= 2\nrule nerve\n  unit: unit\n  unit.tests += 1\n  unit.men -= 1 if unit.tests = 1",
    );
    table.play("add unit Levy");
    assert_eq!(table.line("odds hit Levy").result["changes"]["Levy tests"], json!({"3": 1.0}));
}

const MAGAZINES: &str = "extend side\n  sunk: 0\n  victory when sunk = 0 and turn = 9\n\
    kind ship\n  hull: 2\n  out when hull = 0\n  do explode when hull = 0\n\
    rule explode, internal\n  wreck: ship\n  wreck.side.sunk += 1\n  each ship\n    \
    ship.hull -= 1 if d6 >= 4\n\
    rule shoot\n  target: ship\n  target.hull -= d3 - 1";

#[test]
fn a_rule_runs_by_itself_whichever_command_sets_it_off() {
    for line in ["shoot Ajax = 3 1", "lose Ajax 2 hull = 1", "set Ajax hull 0 = 1"] {
        let mut table = Table::with_rules(MAGAZINES);
        table.play("add ship Ajax side Red\nadd ship Bellona side Red");
        table.play(line);
        assert_eq!(table.line("show Red").result["sunk"], 1, "{line}");
        assert_eq!(table.line("due").result["owed"], json!([]));
        table.play("undo");
        assert_eq!(table.line("show Red").result["sunk"], 0);
    }
}

#[test]
fn one_such_rule_sets_off_the_next_in_play_and_in_the_odds() {
    let mut table = Table::with_rules(MAGAZINES);
    table.play("add ship Ajax side Red\nadd ship Bellona hull 1 side Red");
    let sunk = &table.line("odds shoot Ajax").result["changes"]["Red sunk"];
    for (ships, chance) in [("0", 2.0 / 3.0), ("1", 1.0 / 6.0), ("2", 1.0 / 6.0)] {
        assert!((sunk[ships].as_f64().unwrap() - chance).abs() < 1e-9, "{sunk}");
    }
    table.play("shoot Ajax = 3 4");
    assert_eq!(table.line("show Red").result["sunk"], 2);
    table.play("fix 4 = 3 1");
    assert_eq!(table.line("show Red").result["sunk"], 1);
}

#[test]
fn what_such_a_rule_puts_back_is_noticed_too() {
    let mut table = Table::with_rules(
        "extend game\n  rallies: 0\nkind unit\n  pins: 0\n  do shrug when pins > 0\n  \
         do cheer when pins falls\nrule shrug\n  unit: unit\n  unit.pins = 0\n\
         rule cheer\n  game.rallies += 1",
    );
    table.play("add unit Levy\ngain Levy 1 pins\ngain Levy 1 pins");
    assert_eq!(table.line("show game").result["rallies"], 2);
}

#[test]
fn several_phases_at_once_set_off_as_much_as_one_at_a_time() {
    let rules = "kind unit\n  food: 5\n  hunger: 0\n  internal food, hunger\n  \
        do starve when food falls\nrule starve, internal\n  unit: unit\n  unit.hunger += 1\n\
        phase day\nphase night\n  (every unit).food = 5 - turn\nrule ask-after\n  unit: unit\n  \
        give unit.hunger";
    for lines in ["next\nnext\nnext\nnext\nnext", "next 5 phases"] {
        let mut table = Table::with_rules(rules);
        table.play("add unit Levy");
        table.play(lines);
        assert_eq!(table.line("ask-after Levy").result["hunger"], 3, "{lines}");
    }
}

#[test]
fn rules_that_set_each_other_off_for_ever_are_refused() {
    let mut table = Table::with_rules(
        "kind unit\n  heat: 0\n  do flare when heat rises\nrule flare\n  unit: unit\n  \
         unit.heat += 1",
    );
    table.play("add unit Mech");
    let refusal = table.try_line("flare Mech").err().unwrap();
    assert!(refusal.message.contains("fall due at once"), "{refusal}");
    assert_eq!(table.line("show Mech").result["heat"], 0);
}

#[test]
fn what_a_hidden_value_sets_off_is_hidden() {
    let mut table = Table::with_rules(
        "kind unit\n  nerve: 2\n  hide nerve from enemy\n  do waver when nerve = 0\n\
         rule waver, internal\n  unit: unit\n  say \"{unit} wavers.\"\n\
         rule scare\n  unit: unit\n  unit.nerve -= 2",
    );
    table.play("add unit Levy side Red");
    assert!(!table.line("scare Levy").report.plain().contains("wavers"));
    assert!(!table.line("journal all").report.plain().contains("wavers"));
    assert!(table.line("secret journal all").report.plain().contains("Levy wavers."));
}

#[test]
fn a_new_game_begins_at_the_first_turn_and_keeps_what_is_put_off() {
    let mut table = Table::with_rules(
        "extend game\n  battles: 0\n  healed: no\nphase muster once\n  game.battles += 1\n\
         phase fight\nrule wound\n  do heal() in 3 turns\nrule heal\n  game.healed = yes\n\
         rule pack-up\n  next game",
    );
    table.play("next\nnext\nwound");
    assert!(table.line("pack-up").report.plain().contains("Turn 1, muster"));
    assert_eq!(table.line("show game").result["battles"], 1);
    assert!(table.line("due").report.plain().contains("heal, in turn 3"));
    table.play("next\nnext");
    assert_eq!(table.line("show game").result["healed"], false);
    assert_eq!(table.line("next").result["turn"], 3);
    assert_eq!(table.line("show game").result["healed"], true);
}

/// Never edit that journal: every later release must open it, and play on.
#[test]
fn a_second_game_as_first_stored_goes_on_from_its_own_turn() {
    let mut table = thawed_from("tests/format-1-games", &["journal.jsonl"]);
    assert!(table.line("due").report.plain().contains("heal, in turn 3"));
    assert_eq!(table.line("next 2 phases").result["turn"], 2);
}

#[test]
fn what_is_set_off_goes_before_what_is_left_for_afterwards() {
    let mut table = Table::with_rules(
        "extend game\n  dead: 0\nkind unit\n  men: 1\n  rider: unit\n  out when men = 0\n  \
         do wreck when men = 0\nrule wreck, internal\n  unit: unit\n  \
         unit.rider.men -= count(2d6 >= 4) if unit.rider <> none\nrule kill\n  unit: unit\n  \
         unit.men = 0\n  do tally() afterwards\nrule tally, internal\n  \
         game.dead = count(all unit where out)",
    );
    table.play("add unit Foot\nadd unit Tank rider Foot");
    let both = table.line("odds kill Tank").result["changes"]["game dead"]["2"].as_f64();
    assert!((both.unwrap() - 0.75).abs() < 1e-9);
    table.play("kill Tank = 6 1");
    assert_eq!(table.line("show game").result["dead"], 2);
}

#[test]
fn what_a_secret_command_leaves_for_afterwards_is_as_secret() {
    let mut table = Table::with_rules(
        "kind unit\n  men: 9\nrule blow\n  firer, target: unit\n  target.men -= 1\n  \
         do hurt(target) afterwards\nrule hurt, internal\n  target: unit\n  target.men -= 2",
    );
    table.play("add unit Levy side Blue\nsecret add unit Sniper side Red\nsecret blow Sniper Levy");
    assert_eq!(table.line("show Levy").result["men"], 6);
    assert!(!table.line("journal all").report.plain().contains("was 8"));
    assert!(table.line("secret journal all").report.plain().contains("was 8"));
}

/// Never edit that journal: every later release must open it, and play on.
#[test]
fn a_rule_as_first_stored_waits_for_one_sides_phase() {
    let mut table = thawed_from("tests/format-1-side-debts", &["journal.jsonl"]);
    assert_eq!(table.line("due").result["coming"], json!(["lift Orcs (in magic, Red)"]));
    table.play("next\nnext\nnext");
    assert_eq!(table.line("show Orcs").result["cursed"], true);
    assert_eq!(table.line("next").result["playing"], "Red");
    assert_eq!(table.line("show Orcs").result["cursed"], false);
}

#[test]
fn a_debt_that_has_lapsed_does_not_come_back() {
    let mut table = Table::with_rules(
        "kind fighter\n  hurt: no\n  out when hurt\nrule scare\n  fighter: fighter\n  \
         owe nerve(fighter)\nrule nerve\n  fighter: fighter\n  say \"tests\"\n\
         rule heal\n  reset hurt of all fighter",
    );
    table.line("add fighter Al");
    for healing in ["set Al hurt no", "heal"] {
        table.play(&format!("scare Al\nset Al hurt\n{healing}"));
        assert_eq!(table.line("due").result["owed"], json!([]), "{healing}");
    }
}
