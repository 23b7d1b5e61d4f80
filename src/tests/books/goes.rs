//! Phases in which each thing has a go, and things that go out when a phase is over.

use super::{Table, fenced};
use crate::tests::frozen::thawed_from;

const DOGFIGHT: &str = "kind ship\n  skill: 1\n  speed: 1\n  hull: 2\n  \
    out when hull = 0\n\
    phase moving for each ship by skill then -speed\n\
    phase combat for each ship by -skill, simultaneous\n\
    rule fire\n  firer, target: ship\n  refuse \"It is {acting}'s go.\" if firer <> acting\n  \
    target.hull -= 2\n  next\n\
    rule first\n  ship: ship\n  acting = ship";

fn dogfight() -> Table {
    let mut table = Table::with_rules(DOGFIGHT);
    table.play(
        "add ship Ace skill 5 side Red\nadd ship Slow side Blue\nadd ship Fast speed 3 side Blue",
    );
    table
}

fn goes(table: &mut Table, times: usize) -> Vec<String> {
    let go = |_| {
        let result = table.line("next").result;
        let [phase, acting] = ["phase", "acting"].map(|key| result[key].as_str().unwrap_or("none"));
        format!("{phase} {acting}")
    };
    (0..times).map(go).collect()
}

#[test]
fn each_thing_has_its_go_in_order() {
    let mut table = dogfight();
    assert_eq!(
        goes(&mut table, 6),
        ["moving Slow", "moving Ace", "combat Ace", "combat Slow", "combat Fast", "moving Fast"]
    );
    assert_eq!(table.line("next").result["playing"], "Blue");
}

#[test]
fn what_is_destroyed_fires_back_and_is_out_when_the_phase_is_over() {
    let mut table = dogfight();
    goes(&mut table, 3);
    assert!(table.refusal("fire Slow Ace").contains("It is Ace's go"));
    assert_eq!(table.line("odds fire Ace Slow").result["changes"]["Slow out"]["true"], 1.0);
    let told = table.line("fire Ace Slow").report.plain();
    assert!(told.contains("Slow is OUT, once this phase is over"), "{told}");
    table.line("fire Slow Ace");
    assert_eq!(goes(&mut table, 2), ["moving Fast", "combat Fast"]);
    assert!(table.refusal("fire Fast Ace").contains("Ace is out"));
}

#[test]
fn a_strength_can_be_kept_from_the_start_of_a_phase_that_the_sides_have_in_turn() {
    let mut table = Table::with_rules(
        "kind unit
  men: 3
  fighting: men at start of melee
  out when men = 0
\
         phase moving
phase melee in turn, simultaneous
\
         rule fight
  attacker, target: unit
  target.men -= attacker.fighting",
    );
    table.play(
        "add unit Able side Red
add unit Baker men 9 side Blue
lose Able 1 men
next",
    );
    table.play(
        "fight Baker Able
next
fight Able Baker",
    );
    assert_eq!(table.line("show Baker").result["men"], 7);
    table.play(
        "next
next",
    );
    assert_eq!(table.line("show Baker").result["fighting"], 7);
    assert!(table.refusal("fight Able Baker").contains("Able is out"));
}

#[test]
fn a_thing_that_is_given_the_go_takes_no_others_away() {
    let mut table = dogfight();
    table.line("first Ace");
    assert_eq!(goes(&mut table, 3), ["moving Fast", "moving Slow", "combat Ace"]);
}

#[test]
fn the_go_passes_on_from_a_thing_that_is_removed() {
    let mut table = dogfight();
    table.play("next\nremove Slow");
    assert_eq!(goes(&mut table, 2), ["moving Ace", "combat Ace"]);
}

#[test]
fn a_hidden_thing_has_no_go() {
    let mut table = dogfight();
    table.line("secret add ship Ghost skill 2 side Red");
    assert_eq!(goes(&mut table, 3), goes(&mut dogfight(), 3));
}

/// Never edit that journal: every later release must open it, and play on.
#[test]
fn goes_and_choices_as_first_stored_are_read() {
    let mut table = thawed_from("tests/format-1-goes", &["journal.jsonl"]);
    table.line("fix 3 add ship Ace skill 6 side Red");
    assert_eq!(table.line("show Ace").result["hull"], 1);
    assert_eq!(goes(&mut table, 1), ["moving Ace"]);
    assert!(table.refusal("ram Wreck").contains("Wreck is out"));
}

#[test]
fn a_phase_that_the_sides_have_in_turn_ends_for_each_of_them() {
    let mut table = Table::with_rules(
        "extend side\n  ended: 0\nkind unit\n  men: 5\n  out when men = 0\n\
         phase firing in turn, simultaneous\n  at end\n    playing.ended += 1\n\
         phase rallying by side\nrule fire\n  firer, target: unit\n  target.men = 0",
    );
    table.play("add sides Red, Blue\nadd unit Able side Red\nadd unit Baker side Blue");
    table.play("fire Able Baker\nnext");
    assert_eq!(table.line("show Red").result["ended"], 1);
    assert_eq!(table.line("show Blue").result["ended"], 0);
    table.line("fire Baker Able");
    let reached = table.line("next").result;
    assert_eq!([&reached["phase"], &reached["playing"]], ["rallying", "Red"]);
    assert_eq!(table.line("show Blue").result["ended"], 1);
}

#[test]
fn a_step_that_cannot_see_what_it_reads_does_not_check_clean() {
    let cases = [
        (
            "kind unit\n  men: 20\n  owe test when men <= 10 and men falls\nrule test\n  unit: unit\n  say \"Steady\"",
            "only a number can fall",
        ),
        (
            "kind unit\n  army: imperial, native\nrule major\n  army: side\n  n = count(every unit where side = army)\n  give n",
            "could be the rule's own army",
        ),
        (
            "kind unit\n  men: 1\n  out when men = 0\nrule strike\n  losers: several unit\n  \
             left = losers\n  repeat 2 times\n    hit = first of left\n    hit.men -= 1",
            "named before the loop",
        ),
        ("phase one\nphase two\n  say \"{playing}\"", "no side is playing"),
        ("kind unit\nphase one for each unit\n  at end\n    say \"{acting}\"", "nobody has a go"),
        (
            "kind unit\n  health: 12\n  life: health\n  when added\n    health = 14",
            "before `when added`",
        ),
    ];
    for (rules, fault) in cases {
        let mut table = Table::scratch();
        let line = format!("check {}", table.save("book.md", &fenced(rules)));
        let answer = table.try_line(&line);
        assert!(table.show(&answer).contains(fault), "{}", table.show(&answer));
    }
}

#[test]
fn a_question_may_be_put_to_a_side_in_brackets() {
    let mut table = Table::with_rules(
        "rule slow\n  slowed = ask (first of every side) \"Slow him?\"\n  give slowed",
    );
    table.line("add side Red");
    assert_eq!(table.line("slow = yes").result["slowed"], true);
}

/// The turn, the phase and whoever has the go, after each of some `next`s.
fn clock_after(table: &mut Table, times: usize) -> Vec<String> {
    let said = |value: &serde_json::Value| value.as_str().map(|word| format!(" {word}"));
    let reach = |_| {
        let result = table.line("next").result;
        let rest = ["phase", "playing", "acting"].iter().filter_map(|key| said(result.get(*key)?));
        format!("{}{}", result["turn"], String::from_iter(rest))
    };
    (0..times).map(reach).collect()
}

#[test]
fn phases_are_played_again_within_a_turn() {
    let mut table = Table::with_rules(
        "extend game\n  round: 0\nphase moving in turn\nphase firing\n  at end\n    \
         game.round += 1\n    next phase moving if mod(game.round, 2) = 1",
    );
    table.line("add sides Red, Blue");
    let expected =
        ["1 moving Blue", "1 firing", "1 moving Red", "1 moving Blue", "1 firing", "2 moving Red"];
    assert_eq!(clock_after(&mut table, 6), expected);
}

#[test]
fn a_side_that_goes_back_a_phase_keeps_its_turn() {
    let mut table = Table::with_rules(
        "extend side\n  ends: 0\nphase moving by side\nphase firing by side\n  at end\n    \
         playing.ends += 1\nrule press\n  offer cheer\nrule cheer\n  say \"Hurrah\"\n\
         rule again-fire\n  next phase firing\nrule surge\n  next phase moving",
    );
    table.play("add sides Red, Blue\nnext\nnext\nnext\nsurge");
    assert_eq!(table.line("show Blue").result["ends"], 1);
    assert_eq!(clock_after(&mut table, 1), ["1 firing Blue"]);
    table.play("press\nagain-fire");
    assert_eq!(table.line("due").result["commands"], serde_json::json!([]));
    assert_eq!(clock_after(&mut table, 1), ["2 moving Red"]);
}

#[test]
fn phases_that_go_round_for_ever_are_refused() {
    let mut table = Table::with_rules("phase one\nphase two\n  next phase two");
    assert!(table.refusal("next").contains("1,000"));
}

#[test]
fn things_have_their_goes_within_each_sides_turn() {
    let mut table = Table::with_rules(
        "kind model\n  speed: 1\nphase moving by side\nphase combat by side for each model by -speed",
    );
    table.play("add model Orc side Red\nadd model Elf side Blue speed 5");
    let expected = [
        "1 combat Red Elf",
        "1 combat Red Orc",
        "1 moving Blue",
        "1 combat Blue Elf",
        "1 combat Blue Orc",
        "2 moving Red",
    ];
    assert_eq!(clock_after(&mut table, 6), expected);
}
