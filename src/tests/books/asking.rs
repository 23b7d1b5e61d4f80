//! A book's throws, asked for one by one.

use super::{Table, sample, with_recipe};
use crate::base::text::capital;
use crate::referee::{Reply, Request};
use crate::view::answer::Answer;

/// The answer to a line, which must come out the same when its dice are used again.
pub(super) fn asked(table: &mut Table, line: &str, replies: &[&str]) -> (Answer, Vec<String>) {
    let (mut replies, mut questions) = (replies.iter(), Vec::new());
    table.line("dice hand");
    let mut request = Request::of(&table.referee.read(line).unwrap(), line).attended();
    let answer = loop {
        match table.referee.reply(&request) {
            Reply::Done(answer) => break answer,
            Reply::NeedsDice(question, wanted) => {
                questions.push(format!("{}, {}", capital(&wanted.label), wanted.dice));
                request
                    .answer(&question, replies.next().unwrap_or_else(|| panic!("{questions:?}")));
            }
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(replies.len(), 0);
    table.line("undo");
    let again = table.line(&format!("{line} = same"));
    assert_eq!((&again.result, &again.dice), (&answer.result, &answer.dice));
    (answer, questions)
}

#[test]
fn a_count_will_do_for_a_bucket_and_a_slip_is_asked_again() {
    let mut table = Table::scratch();
    table.import_book(&sample("buckets"));
    let replies = ["61 hits", "31 hits", "32", "9", "13 wounds", "1 2 3 4 5 6", "6 1 1 1 1 1 1"];
    let (answer, questions) = asked(&mut table, "shoot swarm raiders", &replies);
    assert_eq!([&answer.result["hits"], &answer.result["lost"]], [40, 11]);
    assert_eq!(questions[1], "Throw, 60d6 for 4-6, or `N hits`");
    assert_eq!(questions[3], "Sixes, how many show 6, from 0 to 31");
    assert_eq!(questions[4], "Wounds, 40d6 for 5-6, or `N wounds`");

    let (rolled, _) = asked(&mut table, "shoot swarm raiders", &["30 hits", "", "", ""]);
    assert!((31..=60).contains(&rolled.result["hits"].as_u64().unwrap()));
}

#[test]
fn words_cards_and_things_are_asked_for_by_name() {
    let mut table = Table::scratch();
    table.import_book(&sample("blocks"));
    table.play("add band \"Old Guard\" blocks 3\nadd band Hussars horse");
    let (answer, questions) =
        asked(&mut table, "strike-at Old Guard Hussars", &["pike", "horse flag", "hor"]);
    assert_eq!([&answer.result["hits"], &answer.result["flags"]], [2, 1]);
    assert_eq!(questions, [3, 3, 1].map(|dice| format!("Throw, {dice} battle for horse")));

    let (answer, questions) = asked(&mut table, "activate", &["red"]);
    assert_eq!((&answer.result["left"], &*questions[0]), (&5.into(), "Bag, blue, red or dusk"));
    assert_eq!(asked(&mut table, "muddle", &["old guard"]).0.result["blocks"], 3);
    asked(&mut table, "strike-at Hussars Old Guard", &[""]);
}

#[test]
fn a_face_may_be_called_hit() {
    let mut table = Table::with_rules(
        "die shot: hit, miss\nrule go\n  first = d6\n  hits = count(2 shot = hit)\n  last = d6\n  give first, hits, last",
    );
    for (dice, hits) in [("3 hit hit 4", 2), ("3 miss hit 4", 1), ("3 1 hits 4", 1)] {
        let result = table.line(&format!("go = {dice}")).result;
        assert_eq!([&result["first"], &result["hits"], &result["last"]], [3, hits, 4], "{dice}");
    }
}

#[test]
fn a_throw_says_what_it_is_for_and_a_loop_is_one_handful() {
    let mut table = Table::with_rules(
        "rule volley\n  throw = 6d6 for \"Axes to hit\"\n  hits = count(throw >= 3)\n  sixes = count(throw = 6)\n  \
         lost = 0\n  repeat hits times\n    lost += count(d6 < 5) for \"Saves\"\n  give lost",
    );
    let (answer, questions) = asked(&mut table, "volley", &["4 hits", "1 5 2 6"]);
    assert_eq!(questions, ["Axes to hit, 6d6 for 3-6, or `N hits`", "Saves, 4d6 for 1-4"]);
    assert_eq!(answer.result["lost"], 2);
    assert_eq!(asked(&mut table, "volley", &["3 hits", "1", "5 2"]).0.result["lost"], 2);
    asked(&mut table, "volley", &["3 hits", ""]);
}

#[test]
fn saves_are_one_handful_though_each_is_for_whoever_is_left() {
    let mut table = Table::with_rules(
        "kind man\n  dead: no\n  out when dead\nrule wound\n  repeat 3 times\n    man = first of every man\n    \
         if man <> none\n      man.dead = d6 < 4 for \"Saves\"",
    );
    table.play("add man Abel\nadd man Cain");
    assert_eq!(asked(&mut table, "wound", &["1 2 6"]).1.len(), 1);
}

#[test]
fn rerolls_are_asked_for_after_faces_and_not_after_a_count() {
    let mut table = with_recipe("impact 2");
    let (_, questions) = asked(&mut table, "charge knights levy", &["6 5 4 4 2 1", "6 3"]);
    assert_eq!(questions[1], "Hits rerolled, 2d6 for 4-6");
    assert_eq!(asked(&mut table, "charge knights levy", &["5 hits"]).0.result["hits"], 5);
}

const SYMBOLS: &str = "die battle: red, swords, flag\nrule attack\n  armed: yes\n  throw = 3 battle\n  \
    hits = count(throw = red)\n  hits += count(throw = swords) if armed\n  give hits\n\
    rule twice\n  first = do attack()\n  give first.hits";

#[test]
fn a_throw_needs_all_the_faces_that_will_be_counted() {
    let mut table = Table::with_rules(SYMBOLS);
    assert!(table.line("needs attack").report.plain().contains("red or swords"));
    assert!(!table.line("needs attack no armed").report.plain().contains("swords"));
}

#[test]
fn like_faces_may_be_given_with_their_number() {
    let mut table = Table::with_rules(SYMBOLS);
    assert_eq!(table.line("twice = 2 red 1 flag").result["hits"], 2);
    assert!(table.refusal("attack = 2 red 2 flag").contains("too many dice"));
}

#[test]
fn dice_that_cannot_pass_are_not_asked_for() {
    let mut table = Table::with_rules(
        "rule shoot\n  hits = count(2d6 >= 4)\n  saves = count(hits d6 >= 7)\n  give hits, saves",
    );
    for line in ["shoot = 4 5", "shoot = 4 5 6 6"] {
        assert_eq!(table.line(line).result["saves"], 0);
    }
}

#[test]
fn dice_that_may_be_for_the_next_throw_are_not_spent_on_one_that_cannot_pass() {
    let mut table = Table::with_rules(
        "rule protect\n  saves = count(2d6 >= 7)\n  wards = count((2 - saves) d6 >= 4)\n  give wards",
    );
    for line in ["protect = 6 6", "protect = 6 6 roll"] {
        assert!(table.refusal(line).contains("put `0 saves`"), "{line}");
    }
    for line in ["protect = 2 wards", "protect = 0 saves 6 6", "protect = 1 1 6 6"] {
        assert_eq!(table.line(line).result["wards"], 2);
    }
}

#[test]
fn a_count_of_its_faces_is_not_given_as_the_score_of_a_total() {
    let mut table = Table::with_rules(
        "rule command\n  throw = 2d6\n  passed = throw <= 8\n  bonus = count(throw = 1) = 2\n  give passed, bonus",
    );
    let told = table.line("needs command").report.plain();
    assert!(told.contains("2d6") && !told.contains("for 1"), "{told}");
}
