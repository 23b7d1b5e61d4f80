//! Lines that a writer would expect to do one thing, and that must not quietly do another.

use serde_json::json;

use super::{Table, fenced};

const DAMAGE: &str =
    "## Damage\n\n| d6 | Points |\n|---|---|\n| 1-3 | 0 |\n| 4-5 | 1 |\n| 6 | 2 |\n\n";
const UNITS: &str = "## Units\n\n| Type | Nerve |\n|---|---|\n| Men | 7 |\n| Bones | - |\n\n";
const SYSTEMS: &str =
    "## Systems\n\n| System | Power |\n|---|---|\n| Launcher | 1 |\n| Beam | 2 |\n\n";

fn with(charts: &str, rules: &str) -> Table {
    let mut table = Table::scratch();
    table.import_book(&format!("{charts}{}", fenced(rules)));
    table
}

/// What `check` says of a book, whether or not it passes.
fn checked(charts: &str, rules: &str) -> String {
    let mut table = Table::scratch();
    let path = table.save("club.md", &format!("{charts}{}", fenced(rules)));
    let answer = table.referee.answer(&format!("check {path}"));
    table.show(&answer)
}

#[test]
fn a_chart_within_a_sum_is_read_for_each_die() {
    for dice in ["throw", "dice d6", "3d6"] {
        let first = if dice == "throw" { "throw = dice d6" } else { "bonus = 0" };
        let rules = format!(
            "rule beams\n  dice: 3\n  {first}\n  points = sum(Damage[{dice}])\n  give points"
        );
        let mut table = with(DAMAGE, &rules);
        assert_eq!(table.line("beams = 2 2 2").result["points"], 0, "{dice}");
        assert_eq!(table.line("beams = 6 6 4").result["points"], 5, "{dice}");
        let most = table.line("odds beams").result["odds"]["points"]["6"].clone();
        assert!((most.as_f64().unwrap() - 1.0 / 216.0).abs() < 1e-12, "{dice}");
    }
}

#[test]
fn the_check_warns_of_a_total_where_a_chart_has_one_die() {
    let rules = |key| format!("rule beams\n  throw = 3d6\n  points = Damage[{key}]\n  give points");
    assert!(checked(DAMAGE, &rules("throw")).contains("by the total of several"));
    assert!(!checked(DAMAGE, &rules("total(throw)")).contains("by the total of several"));
}

#[test]
fn the_part_of_a_type_is_not_guessed_among_several() {
    let mut table = with(
        SYSTEMS,
        "kind ship\n  systems: 2 launchers\npart system of ship from Systems, one by one\n  used: no\n\
         rule missile\n  ship: ship\n  ship.systems[launcher].used = yes",
    );
    table.play("add ship Hood");
    assert!(table.refusal("missile Hood").contains("more than one"));
}

#[test]
fn steps_may_be_taken_at_each_go() {
    let mut table = Table::with_rules(
        "extend side\n  marker: 0\nkind unit\n  goes: 0\nphase setup\n\
         phase play alternating while playing.marker < 2\n  at each go\n    playing.marker += 1\n\
         phase rally for each unit\n  at each go\n    acting.goes += 1\n  at end\n    \
         reset marker of every side",
    );
    table.play("add unit Able side Red\nadd unit Baker side Blue");
    for (side, marker) in [("Red", 1), ("Blue", 1), ("Red", 2), ("Blue", 2)] {
        assert_eq!(table.line("next").result["playing"], side);
        assert_eq!(table.line(&format!("show {side}")).result["marker"], marker);
    }
    assert_eq!(table.line("next").result["acting"], "Able");
    assert_eq!(table.line("show Baker").result["goes"], 0);
    table.play("next\nnext");
    let goes = ["Able", "Baker"].map(|it| table.line(&format!("show {it}")).result["goes"].clone());
    assert_eq!(goes, [1, 1]);
}

#[test]
fn a_step_that_is_taken_once_cannot_be_about_whoever_has_the_go() {
    let rules = "extend side\n  marker: 0\nphase setup\n\
        phase play alternating while playing.marker < 2\n  playing.marker += 1";
    assert!(checked("", rules).contains("put it under `at each go`"));
    assert!(checked("", "phase play\n  at each go\n    say \"Go.\"").contains("has goes"));
}

#[test]
fn a_column_may_be_given_bounds() {
    let mut table = with(
        UNITS,
        "kind unit from Units\n  nerve: nerve from 2 to 8\nrule drill\n  unit: unit\n  unit.nerve += 5",
    );
    assert_eq!(table.line("add unit Levy men").result["nerve"], 7);
    table.play("drill Levy");
    assert_eq!(table.line("show Levy").result["nerve"], 8);
    assert!(table.refusal("set Levy nerve 1").contains("from 2 to 8"));
}

#[test]
fn a_dash_that_a_change_leaves_alone_is_told() {
    let mut table = with(
        UNITS,
        "kind unit from Units\nrule drill\n  unit: unit\n  unit.nerve -= 1 if d6 >= 1\n\
         rule test\n  unit: unit\n  wavers = 2d6 >= unit.nerve\n  give wavers",
    );
    table.play("add unit Host bones");
    assert!(table.line("drill Host").report.plain().contains("Host: nerve is none, and stays so."));
}

#[test]
fn the_check_warns_of_a_score_that_comes_after_its_modifier() {
    let rules = |score| {
        format!(
            "kind unit from Units\n  bonus: 0\nrule test\n  unit: unit\n  wavers = 2d6 >= {score}\n  give wavers"
        )
    };
    assert!(checked(UNITS, &rules("unit.bonus + unit.nerve")).contains("counts as 0"));
    assert!(!checked(UNITS, &rules("unit.nerve + unit.bonus")).contains("counts as 0"));
}

#[test]
fn a_test_for_some_words_shows_that_a_value_is_one_of_them() {
    for test in ["action = blitz", "action in (blitz, foul)"] {
        let mut table = Table::with_rules(&format!(
            "kind team\n  used: list of blitz, foul\nrule act\n  team: team\n  \
             action: move, blitz, foul\n  team.used += action if {test}"
        ));
        table.play("add team Orcs\nact Orcs move\nact Orcs blitz");
        assert_eq!(table.line("show Orcs").result["used"], "blitz");
    }
}

#[test]
fn a_rule_may_be_told_how_far_a_number_has_moved() {
    let mut table = Table::with_rules(
        "kind ship\n  hull: 9\n  shock: 0\n  do shake(this, lost) when hull falls by lost\n\
         rule shake, internal\n  ship: ship\n  lost: number\n  ship.shock += lost * lost\n\
         rule shoot\n  ship: ship\n  ship.hull -= d2",
    );
    table.play("add ship Hood");
    let odds = table.line("odds shoot Hood").result;
    assert_eq!(odds["changes"]["Hood shock"], json!({"1": 0.5, "4": 0.5}));
    table.play("lose Hood 3 hull");
    assert_eq!(table.line("show Hood").result["shock"], 9);
}

#[test]
fn what_follows_roll_and_answers_nothing_is_told() {
    let mut table = Table::with_rules(
        "rule patch\n  sent = ask \"How many?\" from 0 to 3\n  mended = d6 >= 7 - sent\n  give mended",
    );
    assert!(
        table.line("patch = roll 3 6 6").report.plain().contains("No question came up for `6 6`")
    );
    assert!(!table.line("patch = roll 3").report.plain().contains("No question"));
}

#[test]
fn a_number_of_phases_is_not_a_number_of_goes() {
    let mut table = Table::with_rules(
        "kind unit\n  men: 1\nphase moving for each unit\nphase firing alternating while yes\nphase rest",
    );
    table.play("add unit Able side Red\nadd unit Baker side Blue");
    assert!(table.line("odds next 2 phases").report.plain().contains("the next phase alone"));
    assert_eq!(table.line("next 2 phases").result["phase"], "rest");
}

#[test]
fn a_list_of_things_cannot_be_overwritten_as_a_field_of_the_things_own() {
    let mut table = Table::with_rules(
        "kind unit\n  foes: list of unit, mutual\nrule charge\n  one, other: unit\n  one.foes += other",
    );
    table.play("add unit Able\nadd unit Baker\ncharge Able Baker");
    assert!(!table.refusal("set Able foes none").contains("own-foes"));
    assert!(table.try_line("set Able own-foes none").is_err());
    assert_eq!(table.line("show Able").result["foes"], json!(["Baker"]));
}

#[test]
fn an_answer_may_have_and_in_it() {
    let mut table = Table::with_rules(
        "rule goals\n  won = count(ask \"Which?\" from some of (\"take and hold\", \"take\", \"hold\", \"hit and run\"))\n  give won",
    );
    assert_eq!(table.line("goals = \"take and hold\" none").result["won"], 1);
    assert_eq!(table.line("goals = take and hold none").result["won"], 2);
    assert_eq!(table.line("goals = hit-and-run none").result["won"], 1);
}

#[test]
fn the_check_warns_of_a_sum_that_ignores_the_counts_of_parts() {
    let rules = |parts| {
        format!(
            "kind ship\n  systems: {parts}\n  draw = sum(systems.power)\npart system of ship from Systems"
        )
    };
    assert!(checked(SYSTEMS, &rules("2 beams")).contains("whatever its count"));
    assert!(!checked(SYSTEMS, &rules("beam, launcher")).contains("whatever its count"));
}

#[test]
fn the_check_warns_of_a_sum_that_loses_those_just_put_out() {
    let rules = |list| {
        format!(
            "kind unit\n  hits: 0\n  out when hits >= 3\nrule fight\n  theirs: several unit\n  \
             each unit in theirs\n    unit.hits += 3\n  dealt = sum({list}.hits)\n  give dealt"
        )
    };
    assert!(checked("", &rules("theirs")).contains("leaves out any"));
    assert!(!checked("", &rules("(all of theirs)")).contains("leaves out any"));
    let mut table = Table::with_rules(&rules("(all of theirs)"));
    table.play("add unit Levy");
    assert_eq!(table.line("fight Levy").result["dealt"], 3);
}

#[test]
fn each_side_plays_once_when_play_begins_in_their_only_phase() {
    let mut table =
        Table::with_rules("extend side\n  rank: 0\n  play in order of rank\nphase actions by side");
    table.play("add side Red rank 2\nadd side Blue rank 1\nadd side Green rank 3");
    for (turn, side) in
        [(1, "Red"), (1, "Green"), (2, "Blue"), (2, "Red"), (2, "Green"), (3, "Blue")]
    {
        let clock = table.line("next").result;
        assert_eq!(json!([clock["turn"], clock["playing"]]), json!([turn, side]));
    }
}

#[test]
fn a_rule_that_waits_for_the_present_phase_waits_for_the_next_turn() {
    let mut table = Table::with_rules(
        "kind unit\n  disabled: no\nphase recovery\nphase fire\nrule hit\n  unit: unit\n  \
         unit.disabled = yes\n  do recover(unit) in phase recovery\nrule recover, internal\n  \
         unit: unit\n  unit.disabled = no",
    );
    table.play("add unit Tank\nhit Tank\nnext");
    assert_eq!(table.line("show Tank").result["disabled"], true);
    table.play("next");
    assert_eq!(table.line("show Tank").result["disabled"], false);
}

#[test]
fn nothing_can_wait_for_a_phase_that_play_never_rests_in() {
    let rules = "phase fire\nphase tidying\n  next\nrule hit\n  do mend() in phase tidying\nrule mend\n  say \"Mended.\"";
    assert!(checked("", rules).contains("never rests in this phase"));
}

#[test]
fn a_draw_may_be_one_way_of_an_if() {
    let mut table = Table::with_rules(
        "extend side\n  score: 0\nrule finish\n  one, other: side\n  \
         victory if(one.score > other.score, one, other.score > one.score, other, none)",
    );
    table.play("add side Red\nadd side Blue");
    assert!(table.line("finish Red Blue").report.plain().to_lowercase().contains("draw"));
    table.play("set Blue score 1");
    assert!(table.line("finish Red Blue").report.plain().contains("VICTORY goes to Blue"));
}

#[test]
fn the_check_warns_of_a_number_of_dice_that_has_lost_its_brackets() {
    let rules = |dice| format!("rule fight\n  stands: 3\n  hits = count({dice} >= 4)\n  give hits");
    assert!(checked("", &rules("stands + 2 d6")).contains("not the number of dice"));
    for meant in ["(stands + 2) d6", "stands d6 + 2", "stands + 2d6"] {
        assert!(!checked("", &rules(meant)).contains("not the number of dice"), "{meant}");
    }
}

const INITIATIVE: &str = "extend side\n  left: 1\nphase initiative\n  reset left of every side\n\
    phase movement alternating while playing.left > 0\n  at each go\n    playing.left -= 1\n\
    phase firing in turn\nphase melee by side\nphase rest\nphase rally by side\n\
    rule seize\n  army: side\n  playing = army";

#[test]
fn the_side_that_is_first_is_so_in_all_the_sides_phases_that_come_in_a_row() {
    let mut table = Table::with_rules(INITIATIVE);
    table.play("add side Red\nadd side Blue\nseize Blue");
    let sides = Vec::from_iter((0..11).map(|_| table.line("next").result.get("playing").cloned()));
    let expected =
        json!(["Blue", "Red", "Blue", "Red", "Blue", "Red", null, "Red", "Blue", null, "Red"]);
    assert_eq!(json!(sides), expected);
}

/// Never edit that journal: every later release must open it, and play on.
#[test]
fn the_side_that_is_first_as_first_stored_is_so_in_the_next_phase() {
    let mut table =
        crate::tests::frozen::thawed_from("tests/format-1-first-side", &["journal.jsonl"]);
    assert_eq!(table.line("next 1 phase").result["playing"], "Blue");
}

#[test]
fn any_command_may_answer_what_it_sets_off() {
    for line in ["lose Ajax 3 hull = Bellona", "set Ajax hull 0 = roll Bellona"] {
        let mut table = Table::with_rules(
            "kind ship\n  hull: 3\n  do explode when hull = 0\nrule explode\n  wreck: ship\n  \
             beside = ask \"Who?\" from every ship\n  beside.hull -= 1",
        );
        table.play("add ship Ajax\nadd ship Bellona");
        table.play(line);
        assert_eq!(table.line("show Bellona").result["hull"], 2, "{line}");
    }
}

#[test]
fn what_never_waits_cannot_be_cancelled() {
    let rules = |how| {
        format!(
            "kind ship\n  hull: 3\n  {how} explode when hull = 0\nrule explode\n  wreck: ship\n\
             rule capture\n  prize: ship\n  cancel explode(prize)"
        )
    };
    assert!(checked("", &rules("do")).contains("this does nothing"));
    assert!(!checked("", &rules("owe")).contains("this does nothing"));
}

#[test]
fn a_chart_is_not_taken_for_a_list_of_its_rows() {
    let rules = "kind ship\n  systems: list of Systems\n  draw = Systems[beam]";
    assert!(checked(SYSTEMS, rules).contains("both a chart and a list"));
}

#[test]
fn the_check_warns_of_a_value_that_is_run_into_its_keyword() {
    let cards =
        "## Cards\n\n| Model | Specials |\n|---|---|\n| Atlas | Heat1 |\n| Locust | Heat 2 |\n\n";
    for read in ["heat in firer.specials", "firer.specials[heat]"] {
        let rules =
            format!("kind unit from Cards\nrule look\n  firer: unit\n  hot = {read}\n  give hot");
        assert!(checked(cards, &rules).contains("Heat1 is another keyword"), "{read}");
    }
}

#[test]
fn no_score_is_given_where_one_face_overrules_it() {
    let needs = |steps| {
        let rules = format!("rule shoot\n  need: number\n  throw = d6\n  {steps}\n  give hit");
        Table::with_rules(&rules).line("needs shoot 7").report.plain()
    };
    assert!(needs("hit = throw >= need").contains("for nothing"));
    for steps in
        ["hit = throw = 6 or throw >= need", "hit = throw >= need\n  hit = yes if throw = 6"]
    {
        assert!(!needs(steps).contains("for nothing"), "{steps}");
    }
}

const NERVES: &str = "kind unit\n  men: 3\nrule scare\n  unit: unit\n  owe test(unit) once in phase morale\n\
    rule test\n  unit: unit\nphase move\nphase morale\n";

#[test]
fn once_is_once_though_one_of_the_debts_has_waited() {
    let mut table = Table::with_rules(&format!("{NERVES}  each unit\n    owe test(unit) once"));
    table.play("add unit Levy\nscare Levy\nnext");
    assert_eq!(table.line("due").result["owed"], json!(["test Levy"]));
}

#[test]
fn a_debt_that_is_missed_in_its_phase_may_be_paid_late() {
    let mut table = Table::with_rules(&format!("{NERVES}phase combat"));
    table.play("add unit Levy\nscare Levy\nnext");
    assert!(table.line("next").report.plain().contains("Still owed: test Levy."));
    table.play("test Levy\nnext\nnext");
    assert_eq!(table.line("due").result["owed"], json!([]));
}

#[test]
fn a_named_throw_has_its_score_though_a_later_step_modifies_it() {
    for test in ["throw + bonus >= 7", "7 <= throw + bonus", "throw - 1 + bonus > 5"] {
        let rules =
            format!("rule act\n  bonus: 2\n  throw = 2d6\n  passed = {test}\n  give passed");
        let needs = Table::with_rules(&rules).line("needs act").report.plain();
        assert!(needs.contains("2d6 for 5 or more"), "{test}: {needs}");
    }
}

#[test]
fn it_is_the_outer_item_once_the_inner_has_a_name() {
    let mut table = Table::with_rules(
        "kind gun\n  crew: 1\nrule mates\n  \
         n = count(every gun where it = first of (every gun as other where other.crew = it.crew))\n  give n",
    );
    table.play("add gun Anna crew 1\nadd gun Bess crew 2\nadd gun Cleo crew 2");
    assert_eq!(table.line("mates").result["n"], 2);
}

#[test]
fn a_word_is_compared_with_a_ladder_from_either_side() {
    let mut table = Table::with_rules(
        "kind model\n  state: up, down, dead\nrule wound\n  model: model\n  \
         result = if(d6 > 3, dead, down)\n  worse = result > model.state\n  give worse",
    );
    table.line("add model Pug state down");
    assert_eq!(table.line("wound Pug = 6").result["worse"], true);
    assert_eq!(table.line("wound Pug = 1").result["worse"], false);
}

#[test]
fn inputs_with_the_same_choices_are_filled_in_order_or_not_at_all() {
    let mut table = Table::with_rules(
        "rule plan\n  one, two, three: straight, loop, dive\n  give one, two, three",
    );
    let planned = table.line("plan dive straight dive").result;
    assert_eq!([&planned["one"], &planned["two"], &planned["three"]], ["dive", "straight", "dive"]);
    assert_eq!(table.line("plan two loop").result["two"], "loop");
    assert!(table.refusal("plan loop dive").contains("two ways"));
}

#[test]
fn a_throw_picks_from_a_chart_though_a_list_has_its_name() {
    let mut table = Table::scratch();
    table.import_book(
        "## Spells\n\n| Spell | d6 |\n|---|---|\n| Fire | 1-3 |\n| Ice | 4-6 |\n\n```rules\n\
         kind wizard\n  spells: list of Spells\n  when added\n    spells += Spells[d6]\n\
         rule freeze\n  wizard: wizard\n  can = ice in wizard.spells\n  give can\n```",
    );
    table.line("add wizard Ig = 5");
    assert_eq!(table.line("freeze Ig").result["can"], true);
}

#[test]
fn a_count_is_not_called_by_the_name_of_a_value_that_it_is_not() {
    for (step, wounds) in [
        ("wounds = 4 - count(4d6 >= 4)", 3),
        ("wounds = 3 * count(4d6 >= 4)", 3),
        ("wounds = 4\n  wounds -= count(4d6 >= 4)", 3),
    ] {
        let mut table = Table::with_rules(&format!("rule shoot\n  {step}\n  give wounds"));
        assert!(table.try_line("shoot = 1 wounds").is_err(), "{step}");
        assert!(table.line("needs shoot").report.plain().contains("`N successes`"), "{step}");
        assert_eq!(table.line("shoot = 1 success").result["wounds"], wounds, "{step}");
    }
}
