//! What a player is asked in the middle of a rule.

use super::Table;
use super::asking::asked;
use crate::tests::frozen::thawed_from;

const SECOND_CHANCE: &str = "kind unit\n  luck: 1\nrule test\n  unit: unit\n  throw = d6\n  \
    if throw < 4 and unit.luck > 0 and ask \"Reroll the {throw}?\"\n    unit.luck -= 1\n    \
    throw = d6\n  passed = throw >= 4\n  give passed";

#[test]
fn a_player_is_asked_when_he_has_seen_the_die_and_his_answer_is_never_rolled() {
    let mut table = Table::with_rules(SECOND_CHANCE);
    table.line("add unit Levy");
    let odds = table.line("odds test Levy");
    assert!((odds.result["odds"]["passed"]["true"].as_f64().unwrap() - 0.75).abs() < 1e-9);
    assert!(odds.report.plain().contains("taken to say yes"));
    assert!(table.refusal("test Levy = 2").contains("Reroll the 2?"));
    assert!(table.refusal("test Levy = 2 5").contains("no answer"));
    assert_eq!(table.line("test Levy = 2 no").result["passed"], false);
    table.line("test Levy = roll no");
    let (answer, questions) = asked(&mut table, "test Levy", &["2", "", "roll", "y", "6"]);
    assert_eq!(questions[1..4], ["Reroll the 2?, yes or no"; 3]);
    assert_eq!(answer.result["passed"], true);
    assert_eq!(table.line("show Levy").result["luck"], 0);
}

#[test]
fn a_correction_keeps_an_answer_and_makes_none_up() {
    let mut table = Table::with_rules(SECOND_CHANCE);
    table.play("add unit Levy\ngain Levy 1 luck\ntest Levy = 2 yes 6\nfix 3 gain Levy 4 luck");
    assert_eq!(table.line("show Levy").result["luck"], 4);
    table.play("set Levy luck 0\ntest Levy = 1");
    assert!(table.try_line("strike 6").is_err());
}

/// Never edit that journal: every later release must open it, and play on.
#[test]
fn an_answer_as_first_stored_is_kept_by_a_correction() {
    let mut table = thawed_from("tests/format-1-decisions", &["journal.jsonl"]);
    table.line("fix 3 gain Levy 4 luck");
    assert_eq!(table.line("show Levy").result["luck"], 4);
}

const CHOICES: &str = r#"kind unit
  might: 3
  hits: 0
rule smite
  unit: unit
  throw = 2d6
  kept = ask "Which die?" from throw
  spent = ask unit "How much might?" from 0 to min(unit.might, 6 - kept)
  unit.might -= spent
  victim = ask "Whom?" from every unit where side <> unit.side or none
  victim.hits += kept + spent if victim <> none
  after = ask "And then?" from ("follow up", "stay")
  give kept, spent, victim, after"#;

fn with_choices() -> Table {
    let mut table = Table::with_rules(CHOICES);
    table.play("add unit Hero side Red\nadd unit Old Guard side Blue\nadd unit Orcs side Blue");
    table
}

#[test]
fn a_player_chooses_a_die_a_number_a_thing_or_a_word() {
    let mut table = with_choices();
    let replies = ["2 4", "6", "2", "-1", "4", "3", "Hero", "old guard", "follow"];
    let (answer, questions) = asked(&mut table, "smite Hero", &replies);
    assert_eq!(
        Vec::from_iter(itertools::Itertools::dedup(questions.iter().skip(1))),
        [
            "Which die?, 4 or 2",
            "How much might?, 0 to 3",
            "Whom?, Old Guard, Orcs or none",
            "And then?, follow up or stay"
        ]
    );
    assert_eq!(answer.result["after"], "follow up");
    assert_eq!(table.line("show Old Guard").result["hits"], 5);
    assert!(table.line("why").report.plain().contains("How much might? 3"));
}

#[test]
fn answers_go_among_the_dice_and_a_choice_of_one_is_not_asked() {
    let mut table = with_choices();
    table.line("smite Hero = 1 5 5 1 Old Guard stay");
    assert_eq!(table.line("show Old Guard").result["hits"], 6);
    assert_eq!(table.line("smite Hero = 6 6 none follow up").result["victim"], "none");
    assert!(table.refusal("smite Hero = 1 5 3").contains("3 is no answer to: Which die?"));
    assert!(table.refusal("smite Hero = 6 6 O stay").contains("o is no answer to: Whom?"));
    assert!(table.refusal("smite Hero = 6 6 Orcs").contains("a player must choose: And then?"));
}

#[test]
fn answers_follow_roll_only_where_a_rule_has_questions() {
    let mut table = Table::with_rules(
        "rule bid\n  score = d1 + ask \"How much?\" from 1 to 3\n  give score\n\
         rule plain\n  score = d1\n  give score",
    );
    assert_eq!(table.line("bid = roll 2").result["score"], 3);
    assert!(table.refusal("plain = roll 2").contains("must be the last word"));
}

#[test]
fn the_odds_take_the_highest_number_and_the_first_of_a_list() {
    let odds = with_choices().line("odds smite Hero").result["odds"].clone();
    assert!((odds["kept"]["6"].as_f64().unwrap() - 11.0 / 36.0).abs() < 1e-9);
    assert!((odds["spent"]["3"].as_f64().unwrap() - 9.0 / 36.0).abs() < 1e-9);
    assert!((odds["after"]["follow up"].as_f64().unwrap() - 1.0).abs() < 1e-9);
}

#[test]
fn a_correction_does_not_keep_an_answer_that_is_no_longer_offered() {
    let mut table = with_choices();
    table.play("gain Hero 1 might\nsmite Hero = 1 1 4 Orcs stay");
    assert!(table.try_line("strike 5").is_err());
    table.line("fix 5 gain Hero 2 might");
    assert_eq!(table.line("show Hero").result["might"], 1);
}

#[test]
fn a_choice_that_is_to_be_hidden_is_not_made_in_the_open() {
    let mut table = Table::with_rules(
        "kind ship\n  dial: 0\n  hide dial from enemy\nrule plan\n  ship: ship\n  \
         speed = ask \"How fast?\" from 1 to 3\n  ship.dial = speed\n\
         rule turn-to\n  ship: ship\n  ship.dial = ask \"How fast?\" from 1 to 3",
    );
    table.line("add ship Wing side Red");
    for line in ["plan Wing = 2", "turn-to Wing = 3"] {
        assert!(table.refusal(line).contains("secret"));
        table.line(&format!("secret {line}"));
    }
    assert_eq!(table.line("secret show Wing").result["dial"], 3);
}

#[test]
fn dice_that_have_been_seen_can_be_rerolled_or_taken_one_by_one() {
    let mut table = Table::with_rules(
        "die attack: hit, hit, focus, blank\nrule fire\n  throw = 3 attack\n  \
         throw = reroll(throw = blank, 1) if ask \"Use the lock?\"\n  hits = count(throw = hit)\n  \
         give hits\nrule score\n  sum = 0\n  each face in 3d6\n    sum += face * face\n  give sum",
    );
    assert_eq!(table.line("fire = hit blank blank yes hit").result["hits"], 2);
    assert_eq!(table.line("fire = hit blank blank no").result["hits"], 1);
    let all_hit = table.line("odds fire").result["odds"]["hits"]["3"].as_f64().unwrap();
    assert!((all_hit - (1.0 / 8.0 + 3.0 / 16.0 / 2.0)).abs() < 1e-9);
    assert_eq!(table.line("score = 1 2 3").result["sum"], 14);
}

#[test]
fn the_odds_can_take_it_that_a_player_declines() {
    let odds = with_choices().line("odds smite Hero = no");
    assert!((odds.result["odds"]["spent"]["0"].as_f64().unwrap() - 1.0).abs() < 1e-9);
    assert!((odds.result["odds"]["victim"]["none"].as_f64().unwrap() - 1.0).abs() < 1e-9);
    assert!(with_choices().refusal("odds smite Hero = 4").contains("takes no dice"));
}

#[test]
fn dice_can_be_changed_to_another_face() {
    let mut table = Table::with_rules(
        "die attack: hit, focus, blank\nrule fire\n  throw = 3 attack\n  \
         spent = ask \"How many?\" from 0 to min(2, count(throw = focus))\n  \
         throw = change(throw = focus, hit, spent)\n  hits = count(throw = hit)\n  give hits\n\
         rule fudge\n  best = highest(change(2d6 = 1, 7))",
    );
    assert_eq!(table.line("fire = focus focus focus 2").result["hits"], 2);
    assert_eq!(table.line("fire = focus hit focus 1").result["hits"], 2);
    let all_hit = table.line("odds fire").result["odds"]["hits"]["3"].as_f64().unwrap();
    assert!((all_hit - 7.0 / 27.0).abs() < 1e-9);
    assert!(table.refusal("fudge = 1 2").contains("these dice have no 7"));
}

#[test]
fn a_player_picks_the_dice_to_reroll_and_needs_can_be_given_his_answer() {
    let mut table = Table::with_rules(
        "rule push\n  dice = 2 + ask \"Boost?\"\n  throw = dice d6\n  \
         throw = reroll(throw where it < 4 and ask \"Reroll this {it}?\")\n  \
         hits = count(throw >= 4)\n  give hits",
    );
    assert_eq!(table.line("push = yes 5 2 1 no yes 6").result["hits"], 2);
    assert!(table.line("needs push = yes").report.plain().contains("3d6 for 4-6"));
    assert!(table.line("needs push = no").report.plain().contains("2d6 for 4-6"));
}
