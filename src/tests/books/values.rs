//! Rules that are run from within formulas, and the dice that they take and give.

use super::{Table, fenced};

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
        ("rule go\n  n = count(every unit where hurt(it) > 0)", "cannot be run here"),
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
