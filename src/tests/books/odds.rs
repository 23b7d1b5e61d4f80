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
