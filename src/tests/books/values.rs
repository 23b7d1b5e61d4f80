//! Rules that are run from within formulas, and the dice that they take and give.

use super::{Table, fenced};
use crate::tests::frozen::thawed_from;

const RULES: &str = "kind unit\n  men: 1\n\
    rule hurt, internal\n  unit: unit\n  lost = min(unit.men, d3)\n  unit.men -= lost\n  give lost\n\
    rule test\n  need: number\n  throw = d6\n  passed = throw >= need\n  give passed, throw\n\
    rule charge\n  unit: unit\n  lost = 10 + if(unit.men > 0, hurt(unit), 5)\n  give lost\n\
    rule nerve\n  steady: no\n  held = steady or test(4).passed\n  give held\n\
    rule grind\n  unit: unit\n  rounds = 0\n  repeat until hurt(unit) = 0\n    rounds += 1\n  give rounds";

#[test]
fn a_rule_is_run_only_if_the_formula_comes_to_it() {
    let mut table = Table::with_rules(RULES);
    table.line("add unit Able");
    assert_eq!(table.line("charge Able = 3").result["lost"], 11);
    assert_eq!(table.line("charge Able").result["lost"], 15);
    assert!(table.line("nerve steady").dice.is_empty());
    assert_eq!(table.line("nerve = 3").result["held"], false);
    let held = table.line("odds nerve").result["odds"]["held"]["true"].as_f64().unwrap();
    assert!((held - 0.5).abs() < 1e-9);
    table.line("set Able men 3");
    assert_eq!(table.line("grind Able = 2 1 1").result["rounds"], 2);
}

#[test]
fn dice_keep_their_faces_from_one_rule_to_another() {
    let mut table = Table::with_rules(
        "rule quality, internal\n  throw: dice\n  grade: number\n  throw = reroll(throw <= grade)\n  \
         give throw\nrule fight\n  throw = quality(3d6, 1)\n  hits = count(throw >= 4)\n  \
         best = highest(throw)\n  give hits, best",
    );
    let result = table.line("fight = 1 4 2 6").result;
    assert_eq!((&result["hits"], &result["best"]), (&2.into(), &6.into()));
    let all = table.line("odds fight").result["odds"]["hits"]["3"].as_f64().unwrap();
    assert!((all - (7.0f64 / 12.0).powi(3)).abs() < 1e-9);
}

#[test]
fn a_rule_that_cannot_be_run_where_it_stands_is_a_mistake() {
    for (more, mistake) in [
        ("phase go for each unit where hurt(it) > 0", "cannot be run here"),
        ("extend side\n  luck = hurt(first of every unit)", "cannot be run here"),
        ("rule go\n  n = test(3)", "as in test(…).passed"),
        ("rule go\n  n = 1 + go()\n  give n", "go runs itself"),
        ("rule go\n  say \"{go()}\"\n  give turn", "go runs itself"),
    ] {
        let mut table = Table::scratch();
        let path = table.save("club.md", &fenced(&format!("{RULES}\n{more}")));
        let refusal = table.refusal(&format!("check {path}"));
        assert!(refusal.contains(mistake), "{refusal}");
    }
}

#[test]
fn a_rule_picks_sorts_and_scores_the_things_of_a_list() {
    let mut table = Table::with_rules(&format!(
        "{RULES}\nrule rank, internal\n  face, skill: number\n  score = if(face <= skill, face, 0)\n  give score\n\
         rule sift\n  wanted: yes\n  n = if(wanted, count(every unit where test(men).passed), 9)\n  give n\n\
         rule sort\n  last = first of every unit by -rank(men, 4)\n  give last\n\
         rule roll-off\n  winner = best of every unit by rank(d6, men)\n  give winner"
    ));
    for line in ["add unit Able men 2", "add unit Baker men 4", "add unit Dog men 5"] {
        table.line(line);
    }
    assert_eq!(table.line("sift = 2 3 6").result["n"], 2);
    assert!(table.line("sift no wanted").dice.is_empty());
    assert_eq!(table.line("sort").result["last"], "Baker");
    let won = table.line("roll-off = 3 4 4 5 1");
    assert_eq!((&won.result["winner"], &*won.dice[3].label), (&"Dog".into(), "Baker"));
    let all = table.line("odds sift").result["odds"]["n"]["3"].as_f64().unwrap();
    assert!((all - 5.0 * 3.0 * 2.0 / 216.0).abs() < 1e-9);
}

#[test]
fn a_hidden_input_veils_only_the_steps_that_read_it() {
    let mut table = Table::with_rules(
        "kind unit\n  skill: 3\n  hide skill from enemy\nrule aim, internal\n  skill: number\n  \
         arm = ask \"With what?\" from (\"rifle\", \"pistol\")\n  say \"He draws a {arm}.\"\n  \
         say \"His skill is {skill}.\"\nrule shoot\n  unit: unit\n  do aim(unit.skill)",
    );
    table.line("add unit Able side Red");
    let told = table.line("shoot Able = pistol").report.plain();
    assert!(told.contains("draws a pistol") && !told.contains("skill"), "{told}");
}

#[test]
fn a_rule_that_is_done_afterwards_leaves_the_other_steps_as_they_were() {
    let mut table = Table::with_rules(
        "kind unit\n  men: 5\nrule cut, internal\n  unit: unit\n  lost: number\n  unit.men -= lost\n\
         rule fight\n  one, two: unit\n  do cut(two, one.men - 2) afterwards\n  \
         do cut(one, two.men - 2) afterwards",
    );
    for line in ["add unit Able", "add unit Baker", "fight Able Baker"] {
        table.line(line);
    }
    assert_eq!(table.line("show Able").result["men"], 2);
    assert_eq!(table.line("show Baker").result["men"], 2);
}

#[test]
fn a_blow_that_is_done_afterwards_lands_though_its_striker_has_fallen() {
    let mut table = Table::with_rules(
        "kind unit\n  men: 1\n  out when men = 0\nrule cut, internal\n  striker, target: unit\n  \
         target.men -= ask \"Strike?\"\nrule duel\n  one, two: unit\n  \
         do cut(one, two) afterwards if d6 >= 4\n  do cut(two, one) afterwards if d6 >= 4",
    );
    for line in ["add unit Able", "add unit Baker"] {
        table.line(line);
    }
    let changes = &table.line("odds duel Able Baker").result["changes"];
    assert_eq!([&changes["Able out"]["true"], &changes["Baker out"]["true"]], [0.5, 0.5]);
    table.line("duel Able Baker = 4 4 yes yes");
    assert_eq!(table.line("show Able").result["men"], 0);
}

#[test]
fn a_hidden_thing_in_a_loop_hides_only_its_own_pass() {
    let rules = "kind unit\n  wild, masked: no\n  hide wild from enemy while masked\nrule stir\n  \
        each unit where wild\n    (every unit).wild = no\n    say \"{unit} rushes.\"";
    let told = ["", "wild"].map(|secret| {
        let mut table = Table::with_rules(rules);
        table.line(&format!("add unit Ghost masked {secret}"));
        for line in ["add unit Monk wild", "add unit Clerk", "add unit Friar wild"] {
            table.line(line);
        }
        table.line("stir").report.plain()
    });
    assert!(told.iter().all(|it| it.contains("Friar rushes") && !it.contains("Clerk")), "{told:?}");
    assert!(!told[1].contains("Ghost"), "{}", told[1]);
}

#[test]
fn dice_with_numbers_among_their_words_have_a_total() {
    let mut table = Table::with_rules(
        "die burst: 1, 2, 3, jam\nrule fire\n  shots = total(3 burst)\n  give shots",
    );
    assert_eq!(table.line("fire = 3 jam 2").result["shots"], 5);
    let none = table.line("odds fire").result["odds"]["shots"]["0"].as_f64().unwrap();
    assert!((none - 1.0 / 64.0).abs() < 1e-9);
}

#[test]
fn a_count_that_is_taken_away_goes_by_what_it_is_for() {
    let mut table = Table::with_rules(
        "rule fire\n  hits = count(4d6 >= 4)\n  hits -= count(hits d6 >= 5) for \"Saves\"\n  give hits",
    );
    assert_eq!(table.line("fire = 3 hits 2 saves").result["hits"], 1);
}

/// Never edit that journal: every later release must open it, and play on.
#[test]
fn dice_that_a_field_has_kept_are_read_by_a_later_command() {
    let mut table = thawed_from("tests/format-1-kept-dice", &["journal.jsonl"]);
    assert_eq!(table.line("resolve Able").result["hits"], 2);
    table.line("declare Able = 1 2 6");
    assert_eq!(table.line("resolve Able").result["hits"], 1);
}

#[test]
fn a_new_thing_s_bounds_are_told_and_an_internal_kind_is_not() {
    let mut table = Table::with_rules(
        "kind shot, internal\n  mods: 0\nrule declare\n  new = add shot with mods = -3\n  give new.mods",
    );
    let told = table.line("declare").report.plain();
    assert!(told.contains("mods stops at 0") && !told.contains("Added"), "{told}");
}

#[test]
fn a_victory_is_told_though_something_hidden_has_won_it() {
    let mut table = Table::with_rules(
        "kind unit\n  men: 1\nextend side\n  host = count(every unit where side = this)\nphase one\n\
         phase two\n  victory first of every side by -host",
    );
    for line in ["add unit A side Red", "add unit B side Blue", "secret add unit Ambush side Blue"]
    {
        table.line(line);
    }
    let told = table.line("next").report.plain();
    assert!(told.contains("VICTORY goes to Blue") && !told.contains("Ambush"), "{told}");
}

#[test]
fn no_score_is_given_for_a_throw_that_has_several() {
    for steps in [
        "throw = d6\n  hit = if(turn > 1, throw >= 7, throw = 6 and d6 >= 4)",
        "throw = d6\n  hit = if(throw <= 1, \"flesh\", \"down\")",
        "throw = 3d6\n  crits = count(throw = 6)\n  hit = if(crits > 0, 3, count(throw > 3))\n  best = highest(throw)",
    ] {
        let mut table = Table::with_rules(&format!("rule shoot\n  {steps}\n  give hit"));
        let told = table.line("needs shoot").report.plain();
        assert!(!told.contains(" for "), "{told}");
    }
}

#[test]
fn dice_that_have_led_to_a_refusal_do_not_come_up_again() {
    let mut table = Table::with_rules("rule go\n  refuse \"Wavering.\" if d2 = 1\n  say \"Off.\"");
    let refusals = (0..60).filter(|_| table.try_line("go").is_err()).count();
    assert!((15..=45).contains(&refusals), "{refusals}");
}

#[test]
fn a_list_that_only_steps_change_cannot_be_set() {
    let mut table = Table::with_rules("kind unit\n  faces: list of numbers\n  foes: list of unit");
    table.line("add unit Able");
    for line in ["set Able faces 6", "set Able foes Able", "add unit Baker faces 3"] {
        assert!(table.try_line(line).is_err(), "{line}");
    }
}

#[test]
fn of_two_scores_for_one_keyword_the_better_is_kept() {
    let mut table = Table::scratch();
    let chart =
        "## Items\n\n| Item | Grants |\n|---|---|\n| Cloak | ward 5+ |\n| Ring | ward 3+ |\n\n";
    let rules = "kind unit\n  rules: list of ward\nrule equip\n  unit: unit\n  item: row of Items\n  \
        unit.rules += item.grants\n  give unit.rules";
    table.import_book(&format!("{chart}{}", fenced(rules)));
    table.line("add unit Able");
    for (item, kept) in [("cloak", "ward 5+"), ("ring", "ward 3+"), ("cloak", "ward 3+")] {
        assert_eq!(table.line(&format!("equip Able {item}")).result["rules"], kept);
    }
}
