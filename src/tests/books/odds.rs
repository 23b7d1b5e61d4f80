//! What a referee is told when only part of a rule can be worked out exactly.

use super::Table;

#[test]
fn a_hard_result_does_not_spoil_an_easy_one() {
    // These dice have too many faces to be told apart.
    let mut table = Table::with_rules(
        "rule fire\n  hit = 2d6 >= 8\n  spot = 0\n  if hit\n    spot = highest(2d1000)\n  \
         stands = d6 + hit >= 4\n  give hit, spot, stands",
    );
    let answer = table.try_line("odds fire");
    assert!(table.show(&answer).contains("Hit and stands are exact. The rest is sampled from"));
    let result = answer.unwrap().result;
    assert_eq!(result["method"], "sampled");
    assert_eq!(result["exact"], serde_json::json!(["hit", "stands"]));
    let chance = |name: &str| result["odds"][name]["true"].as_f64().unwrap();
    assert!((chance("hit") - 15.0 / 36.0).abs() < 1e-12);
    assert!((chance("stands") - (0.5 + 15.0 / 36.0 / 6.0)).abs() < 1e-12);
}

#[test]
fn sampled_tries_say_what_they_overrule() {
    let mut table = Table::with_rules(
        "deck pack: 8 1, 8 2, 8 3, 8 4, 8 5, 8 6, 8 7, 8 8, 8 9, 8 10\n\
         kind unit\n  men: 3\n  done: no\n  out when men = 0\n\
         rule shoot\n  firer, target: unit\n  refuse \"{firer} has finished.\" if firer.done\n  \
         firer.done = yes\n  shuffle pack if count(pack) = 0\n  target.men -= draw pack >= 8",
    );
    table.line("add units Able, Baker");
    let told = table.line("odds until shoot Able Baker").report.plain();
    assert!(
        told.contains("Sampled") && told.contains("overrule this: Able has finished"),
        "{told}"
    );
}

#[test]
fn the_odds_follow_a_phase_that_goes_back() {
    let mut table = Table::with_rules(
        "extend game\n  rounds: 0\nphase moving\nphase firing\n  game.rounds += 1\n  \
         next phase firing if game.rounds < 3 and d6 >= 5",
    );
    let changes = &table.line("odds next").result["changes"]["game rounds"];
    for (rounds, ninths) in [("1", 6.0), ("2", 2.0), ("3", 1.0)] {
        assert!((changes[rounds].as_f64().unwrap() - ninths / 9.0).abs() < 1e-12, "{changes}");
    }
}
