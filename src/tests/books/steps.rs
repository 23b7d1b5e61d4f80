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

#[test]
fn dice_with_words_are_pooled_and_each_is_rerolled_as_its_own_sort() {
    let mut table = Table::with_rules(
        "die red: hit, hit, hit, blank\ndie white: hit, surge, blank, blank\n\
         rule fire\n  heavy: no\n  throw = 1 red + 1 white\n  throw += if(heavy, 2 red, 0 white)\n  \
         throw = reroll(throw = blank, 1) if ask \"Aim, with {throw}?\"\n  \
         throw = change(throw = surge, hit)\n  hits = count(throw = hit)\n  give hits",
    );
    assert!(table.refusal("fire = blank surge").contains("Aim, with blank and surge?"));
    assert!(table.refusal("fire = blank blank yes surge").contains("hit or blank"));
    assert_eq!(table.line("fire = hit blank yes surge").result["hits"], 2);
    assert_eq!(table.line("fire heavy = blank surge 2 hit no").result["hits"], 3);
    let both = table.line("odds fire").result["odds"]["hits"]["2"].as_f64().unwrap();
    assert!((both - (0.75 * 0.5 + 0.25 * 0.5 * 0.75 + 0.75 * 0.5 * 0.5)).abs() < 1e-9);
}

#[test]
fn a_roll_off_is_thrown_again_by_those_that_tie() {
    let mut table =
        Table::with_rules("rule toss\n  winner = best of every side by d6\n  give winner");
    table.play("add side Red\nadd side Blue\nadd side Green");
    assert!(table.refusal("toss = 5 2 5 1").contains("Green"));
    assert_eq!(table.line("toss = 5 2 5 1 3").result["winner"], "Green");
}

#[test]
fn a_list_shares_an_amount_and_has_a_field_of_each_changed() {
    let mut table = Table::with_rules(
        "kind unit\n  hits: 0\n  seen: no\nrule shell\n  targets: several unit\n  targets.seen = yes\n  \
         each unit in targets sharing 8 as share\n    unit.hits += share\n\
         rule sums\n  sum = 0\n  each n in 1 to 3\n    each m in (10, 20)\n      sum += n * m\n  give sum",
    );
    table.play("add unit Able\nadd unit Baker\nadd unit Charlie\nshell Able Baker Charlie");
    let shown = ["Able", "Baker", "Charlie"].map(|it| table.line(&format!("show {it}")).result);
    assert_eq!(shown.each_ref().map(|it| it["hits"].as_i64().unwrap()), [3, 3, 2]);
    assert!(shown.iter().all(|it| it["seen"] == true));
    assert_eq!(table.line("sums").result["sum"], 180);
}

#[test]
fn keywords_are_summed_over_a_list_and_added_from_another() {
    let charts = "## Kit\n| Item | Grants |\n|---|---|\n| Scope | precise 1, long |\n| Sight | precise 2 |\n";
    let rules = "kind unit\n  traits: list of precise, long\n  items: Kit\npart item of unit from Kit\n\
        rule equip\n  unit: unit\n  each item in unit.items\n    unit.traits += item.grants\n  \
        all = sum(unit.items.grants[precise])\n  unit.traits -= \"precise 1\"\n  give all, unit.traits";
    let mut table = Table::scratch();
    table.import_book(&format!("{charts}\n{}", super::fenced(rules)));
    table.line("add unit Able");
    let result = table.line("equip Able").result;
    assert_eq!((&result["all"], &result["traits"]), (&3.into(), &"precise 2, long".into()));
}

#[test]
fn a_dash_is_none_in_a_column_that_is_tested_for_that() {
    let charts = "## Units\n| Type | Courage |\n|---|---|\n| Trooper | 1 |\n| Lord | - |\n";
    let rules = "kind unit from Units\n  pins: 1\n  nerve = courage\n  cowed = nerve <> none and pins >= nerve";
    let mut table = Table::scratch();
    table.import_book(&format!("{charts}\n{}", super::fenced(rules)));
    table.play("add unit One trooper\nadd unit Two lord");
    assert_eq!(
        ["One", "Two"].map(|it| table.line(&format!("show {it}")).result["cowed"].clone()),
        [true, false]
    );
}

#[test]
fn a_list_whose_item_is_hidden_by_an_inner_field_is_warned_of() {
    let rules = "kind hill\n  holder: side\nrule finish\n  \
        victory first of every side by -count(every hill where holder = side)";
    let mut table = Table::scratch();
    let path = table.save("club.md", &super::fenced(rules));
    assert!(table.line(&format!("check {path}")).report.plain().contains("the same for all"));
}

#[test]
fn a_phase_tells_of_a_flag_that_dice_or_a_test_decide_and_not_of_one_that_it_resets() {
    let mut table = Table::with_rules(
        "kind ship\n  done: yes\n  burning: no\n  speed: 0\n  hide speed from enemy\n  show done\n\
         phase one\nphase two\n  each ship\n    ship.done = no\n    ship.speed = 0\n    \
         ship.burning = yes if d6 = 6",
    );
    table.play("add ship Able side Red\nadd ship Baker side Red\nset Able speed 2");
    assert!(table.line("secret show").report.plain().contains("speed 2"));
    let told = table.line("next = 1 6").report.plain();
    assert!(told.contains("Baker: burning") && !told.contains("Able"), "{told}");
}

#[test]
fn a_field_may_be_hidden_only_until_its_thing_is_seen() {
    let mut table = Table::with_rules(
        "kind unit\n  elan: 6\n  concealed: yes\n  hide elan from enemy while concealed\n\
         rule spot\n  unit: unit\n  unit.concealed = no\nrule hit\n  unit: unit\n  unit.elan -= 1",
    );
    table.line("add unit Guard side Red");
    assert!(!table.line("hit Guard").report.plain().contains("elan"));
    assert!(table.line("show Guard").result.get("elan").is_none());
    table.line("spot Guard");
    assert!(table.line("hit Guard").report.plain().contains("elan 4 (was 5)"));
    assert!(table.line("show for Red").report.plain().contains("elan 4"));
    assert!(table.line("journal").report.plain().contains("elan 4"));
    assert!(!table.line("journal").report.plain().contains("was 6"));
}

#[test]
fn a_choice_of_words_is_a_ladder() {
    let mut table = Table::with_rules(
        "kind unit\n  order: steady, disrupted, fragmented, broken\n  out when order = broken\n\
         rule test\n  unit: unit\n  unit.order += d3 - 1\n  bad = unit.order >= fragmented\n  give bad\n\
         rule rally\n  unit: unit\n  unit.order -= 5",
    );
    table.line("add unit Able");
    assert_eq!(
        [2, 2].map(|die| table.line(&format!("test Able = {die}")).result["bad"].clone()),
        [false, true]
    );
    let out = table.line("odds test Able").result["changes"]["Able out"]["true"].as_f64().unwrap();
    assert!((out - 2.0 / 3.0).abs() < 1e-9);
    table.line("rally Able");
    assert_eq!(table.line("show Able").result["order"], "steady");
}

#[test]
fn a_part_may_stand_alone_and_join_or_leave_a_whole() {
    let charts = "## Models\n| Rank | Might |\n|---|---|\n| Trooper | 1 |\n| Hero | 3 |\n";
    let rules = "kind unit\n  models: 2 trooper, hero\n  fled: no\n  out when fled\n\
        part model of unit or none from Models, one by one\n\
        rule leave\n  model: model\n  model.unit = none\nrule muster\n  all = sum((every model).might)\n  give all";
    let mut table = Table::scratch();
    table.import_book(&format!("{charts}\n{}", super::fenced(rules)));
    table.play(
        "add unit Able side Red\nadd model Conan hero side Red\nleave Able Hero\nset Able fled",
    );
    assert_eq!(table.line("muster").result["all"], 6);
    let roster = table.line("show").report.plain();
    assert!(
        roster.contains("Conan")
            && roster.contains("Able Hero")
            && !roster.contains("Able Trooper"),
        "{roster}"
    );
}

#[test]
fn a_step_reveals_a_hidden_thing() {
    let mut table = Table::with_rules(
        "kind stand\n  near: no\nrule search\n  each stand where near\n    reveal stand if d6 >= 1\n\
         rule fire\n  stand: stand\n  reveal stand",
    );
    table.play("secret add stand Ivan near\nsecret add stand Olga\nsecret add stand Yuri");
    for (line, name) in [("search", "Ivan"), ("fire Olga", "Olga")] {
        let told = table.line(line).report.plain();
        assert!(told.contains(&format!("Revealed: {name}")) && !told.contains("Yuri"), "{told}");
        assert!(table.line("journal").report.plain().contains(name));
    }
    let roster = table.line("show").report.plain();
    assert!(roster.contains("Ivan") && roster.contains("Olga") && !roster.contains("Yuri"));
}

#[test]
fn a_phase_in_which_nobody_can_play_is_passed_over() {
    let can_play = |gear| {
        format!(
            "alternating while count(every car where side = playing and gear >= {gear} and not done) > 0"
        )
    };
    let mut table = Table::with_rules(&format!(
        "kind car\n  gear: 1\n  done: no\nphase low {}\n  reset done of every car\nphase high {}",
        can_play(1),
        can_play(2)
    ));
    table.play("next\nnext\nadd car Viper side Red\nset Viper done");
    let (before, after) = (table.line("next").result, table.line("set Viper done"));
    assert_eq!(before["phase"], "low", "{}", after.report.plain());
    assert_eq!(table.line("next").result["turn"], before["turn"].as_i64().unwrap() + 1);
}

#[test]
fn a_mutual_list_is_kept_at_both_ends() {
    let mut table = Table::with_rules(
        "kind model\n  foes: list of model, mutual\nrule engage\n  model, foe: model\n  \
         model.foes += foe\nrule flee\n  model: model\n  reset foes of model",
    );
    table
        .play("add model Hans\nadd model Grok\nadd model Snag\nengage Hans Grok\nengage Snag Hans");
    assert_eq!(table.line("show Hans").result["foes"], serde_json::json!(["Grok", "Snag"]));
    table.line("flee Hans");
    assert_eq!(table.line("show Grok").result["foes"], serde_json::json!([]));
}

#[test]
fn an_input_may_take_a_thing_that_is_out_and_its_debt_then_stands() {
    let mut table = Table::with_rules(
        "kind model\n  dead: no\n  out when dead\n  owe mend when dead\n\
         rule mend\n  model: model, even if out\n  model.dead = no if d6 >= 4\n\
         rule tally\n  models: several model, even if out\n  all = count(models)\n  give all",
    );
    table.play("add model Hans\nadd model Grok\nset Hans dead");
    assert_eq!(table.line("tally Hans Grok").result["all"], 2);
    assert!(table.line("due").report.plain().contains("mend Hans"));
    table.line("mend Hans = 5");
    assert_eq!(table.line("show Hans").result["dead"], false);
}

#[test]
fn the_item_of_an_outer_list_can_be_given_a_name() {
    let mut table = Table::with_rules(
        "kind unit\n  men: 1\nrule control\n  \
         holder = best of every side as army by sum((every unit where side = army).men)\n  give holder",
    );
    table.play("add unit Able side Red\nadd unit Baker men 2 side Blue");
    assert_eq!(table.line("control").result["holder"], "Blue");
}
