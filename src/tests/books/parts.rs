//! Things that are made of parts, and odds that go on through what is owed.

use serde_json::json;

use super::{Table, fenced, with_recipe};
use crate::tests::project;

const SQUADS: &str = "part weapon of squad";

const PIKES: &str = "
## Models
| Model | Wounds | Weapons |
|---|---|---|
| Sergeant | 2 | Halberd |
| Pikeman | 1 | Pike |
| Captain | 3 | Halberd |
## Weapons
| Weapon | Reach |
|---|---|
| Pike | 3 |
| Halberd | 2 |
| Musket | 24 |
```rules
kind unit
  size = sum(models.count)
  start: size
part model of unit from Models
part weapon of model from Weapons
```";

fn import(table: &mut Table, path: &str) -> String {
    table.referee.answer(&format!("import {path}")).unwrap().report.plain()
}

#[test]
fn parts_follow_their_whole() {
    let mut table = with_recipe(SQUADS);
    table.play("add squad Able section side Red\nrename Able Alpha\nset Alp side Blue 2 rifles");
    let rifles = table.line("show Alpha Rifle").result;
    assert_eq!([&rifles["side"], &rifles["count"]], [&json!("Blue"), &json!(2)]);
    assert!(table.refusal("add weapon Spare rifle").contains("a part of some squad"));
    assert_eq!(table.line("show").result["things"].as_array().unwrap().len(), 3);
    table.play("remove Alpha");
    assert_eq!(table.line("show weapons").result["things"], json!([]));
}

#[test]
fn a_correction_plays_parts_again_with_their_dice() {
    let mut table = with_recipe(SQUADS);
    table.play(
        "add squad Able section\nadd squad Baker section\nshoot Able Baker with grenades = 5 6",
    );
    table.play("fix 3 add squad Baker section 4 privates");
    assert_eq!(table.line("show Baker").result["models"], json!({"corporal": 1, "private": 2}));
}

#[test]
fn a_roster_with_parts_goes_out_and_comes_back() {
    let [mut first, mut second] = [with_recipe(SQUADS), with_recipe(SQUADS)];
    first.play("add squad Able section side Red 3 privates\nadd weapon Lucky rifle squad Able");
    let file = first.line("export roster.csv").result["file"].to_string();
    import(&mut second, &file);
    for line in ["show Able", "show weapons"] {
        assert_eq!(first.line(line).result, second.line(line).result);
    }
}

#[test]
fn an_army_list_arrives_with_its_models_and_weapons() {
    let mut table = Table::scratch();
    table.import_book(PIKES);
    import(&mut table, &format!("\"{}\"", project("tests/files/vanguard.ros").display()));
    let unit = table.line("show Alder Foot").result;
    assert_eq!(unit["models"], json!({"sergeant": 1, "pikeman": 19}));
    assert_eq!(unit["start"], 20);

    let pasted = "Host (90 Points)\nSouthmark\n\nBlock (90 Points)\n  • 9x Pikeman\n     ◦ 7x Pike\n     ◦ 2x Musket\n     ◦ 1x Drum\n";
    let path = table.save("list.txt", pasted);
    let receipt = import(&mut table, &path);
    assert!(
        receipt.contains("no place for them: Drum.") && !receipt.contains("Musket"),
        "{receipt}"
    );
    let gunners = table.line("show Block Pikeman-2").result;
    assert_eq!([&gunners["count"], &gunners["weapons"]], [&json!(2), &json!({"musket": 1})]);
}

#[test]
fn odds_follow_what_is_owed_and_two_commands_stand_side_by_side() {
    let mut table = Table::scratch();
    table.import_book(&fenced(
        "kind unit\n  hits: 0\n  fled: no\n  out when fled\n  owe test when hits > 0\nrule test\n  \
         unit: unit\n  unit.fled = d6 <= 2\nrule fire\n  target: unit\n  cover: no\n  \
         target.hits += d6 >= 4 + cover",
    ));
    table.play("add unit Levy");
    let compared = table.line("odds fire Levy or fire Levy cover");
    for (at, chance) in [1.0 / 6.0, 1.0 / 9.0].into_iter().enumerate() {
        let out = &compared.result["compared"][at]["changes"]["Levy out"]["true"];
        assert!((out.as_f64().unwrap() - chance).abs() < 1e-9, "{out}");
    }
    assert!(compared.report.plain().contains("17%"), "{}", compared.report.plain());
}

#[test]
fn a_loop_cannot_add_things_without_end() {
    let mut table = Table::with_rules(
        "kind ant\nrule swarm\n  repeat 600 times\n    add ant called \"Ant {d1000000}\"\n    add ant called \"Ant {d1000000}\"",
    );
    assert!(table.refusal("swarm").contains("more than 1,000 things"));
}

const FIGHTERS: &str = "## Figures\n| Type | Health |\n|-|-|\n| Thief | 10 |\n| Ghoul | 1 |\n\n\
    ## Injuries\n| Injury | Slows |\n|-|-|\n| Leg | 2 |\n| Arm | 0 |\n\n```rules\n\
    die wound: leg, arm\nkind figure from Figures\n  foes: list of figure\n  injuries: list of Injuries\n  \
    worst: row of Injuries or none\n  pace = 6 - injuries[leg]\n  slowed = sum(injuries.slows)\n  \
    pressed = count(foes)\n  out when health = 0\n\
    rule engage\n  attacker, target: figure\n  target.foes += attacker\n\
    rule push\n  attacker, target: figure\n  attacker.foes -= target if d6 >= 4\n\
    rule maim\n  figure: figure\n  figure.injuries[1 wound] += 1\n```";

fn fighters() -> Table {
    let mut table = Table::scratch();
    table.import_book(FIGHTERS);
    table.play("add figure Pip thief\nadd figure Bones ghoul\nadd figure Rags ghoul");
    table
}

#[test]
fn a_list_of_things_has_each_once_and_leaves_out_those_that_are_out_hidden_or_gone() {
    let mut table = fighters();
    table.play("engage Bones Pip\nengage Rags Pip\nengage Bones Pip");
    assert_eq!(table.line("show Pip").result["foes"], json!(["Bones", "Rags"]));
    let odds = table.line("odds push Pip Bones").result;
    assert_eq!(odds["changes"]["Pip foes"], json!({"Bones, Rags": 0.5, "Rags": 0.5}));
    table.play("secret add figure Shade thief\nsecret engage Shade Pip\nlose Rags 1");
    assert_eq!(table.line("show Pip").result["pressed"], 1);
    assert_eq!(table.line("secret show Pip").result["pressed"], 2);
    assert_eq!(table.line("show Pip").result["foes"], json!(["Bones"]));
    table.play("remove Bones\ngain Rags 1");
    assert_eq!(table.line("show Pip").result["foes"], json!(["Rags"]));
}

#[test]
fn a_list_of_rows_comes_before_its_chart_and_has_its_columns() {
    let mut table = fighters();
    let sheet =
        |table: &mut Table| ["pace", "slowed"].map(|it| table.line("show Pip").result[it].clone());
    assert_eq!(sheet(&mut table), [6, 0]);
    table.line("maim Pip = leg");
    assert_eq!(sheet(&mut table), [5, 2]);
    assert_eq!(table.line("show Pip").result["worst"], "none");
    assert_eq!(table.line("set Pip worst arm").result["worst"], "Arm");
}

#[test]
fn a_type_is_not_taken_for_a_fresh_one_where_a_tracked_one_may_be_meant() {
    let mut table = fighters();
    assert!(table.refusal("push ghoul Pip").contains("may mean Bones"));
    table.play("odds push ghoul Pip\nlose Bones 1\nlose Rags 1");
    assert!(table.line("push ghoul Pip").report.plain().contains("not tracked"));
    assert!(table.refusal("engage ghoul Pip").contains("only a type"));
}

#[test]
fn lists_of_things_are_added_and_taken_away_and_an_input_may_list_none() {
    let mut table = Table::with_rules(
        "kind unit\n  men: 1\nrule muster\n  leader: unit\n  friends: several unit or none\n  \
         range: measure in cm\n  all-told = count(friends + leader + friends)\n  \
         others = count(every unit - friends - leader)\n  give all-told, others, range",
    );
    table.play("add units Able, Baker, Charlie and Dog");
    let mut counts = |line| {
        ["all_told", "others"].map({
            let result = table.line(line).result;
            move |field| result[field].clone()
        })
    };
    assert_eq!(counts("muster Able at 25cm"), [1, 3]);
    assert_eq!(counts("muster Able friends Baker and Dog range 12 centimetres"), [3, 1]);
    assert!(table.try_line("muster Able at 12\"").is_err());
}

#[test]
fn parts_may_come_one_by_one_and_a_name_in_the_singular_is_one_of_them() {
    let mut table = Table::scratch();
    table.import_book(
        "## Units\n| Type | Teams |\n|-|-|\n| Troop | 3 Tank |\n\n## Teams\n| Team | Armour |\n|-|-|\n| Tank | 5 |\n\n\
         ```rules\nkind unit from Units\n  running = count(teams)\npart team of unit from Teams, one by one\n\
         rule hit\n  unit: unit\n  team: team\n  team.count = 0\n```",
    );
    table.play("add unit Able\nhit Able Tank");
    assert_eq!(table.line("show Able").result["running"], 2);
    table.play("hit Able tanks");
    assert_eq!(table.line("show Able").result["running"], 0);
}

#[test]
fn a_list_that_may_be_left_out_is_filled_only_after_its_name() {
    let mut table = Table::with_rules(
        "kind man\n  might: 2\nrule duel\n  ours, theirs: several man\n  \
         supports, extra: several man or none\n  say \"{ours}; {theirs}; {supports}; {extra}\"",
    );
    table.play("add men Al, Bo, Cy and Ed");
    let mut told = |line| table.line(line).report.plain();
    assert!(told("duel Al Bo against Cy supports Ed").starts_with("Al and Bo; Cy; Ed; none"));
    assert!(told("duel Al Bo against Cy Ed").starts_with("Al and Bo; Cy and Ed; none; none"));
}

#[test]
fn a_column_may_list_the_rows_of_a_chart_and_the_first_of_them_may_be_none() {
    let mut table = Table::scratch();
    table.import_book(
        "## Men\n| Type | Gear |\n|-|-|\n| Elf | blade, bow |\n| Orc | blade |\n\n\
         ## Wargear\n| Item | Range |\n|-|-|\n| Blade | 0 |\n| Bow | 24 |\n\n```rules\n\
         kind man from Men\n  gear: list of Wargear\nrule aim\n  man: man\n  \
         bow = first of man.gear where range > 0\n  refuse \"No bow.\" if bow = none\n  give bow.range\n```",
    );
    assert_eq!(table.line("aim elf").result["range"], 24);
    assert!(table.refusal("aim orc").contains("No bow"));
}

#[test]
fn a_hero_is_taken_out_of_his_unit_by_hand() {
    let mut table = Table::scratch();
    table.import_book(
        "## Profiles\n\n| Type | Might |\n|---|---|\n| Hero | 2 |\n\n```rules\nkind unit\n  \
         size = count(models)\npart model of unit or none from Profiles\n```",
    );
    table.play("add unit Spears\nadd model Karl hero\nset Karl unit Spears");
    assert_eq!(table.line("show Spears").result["size"], 1);
    table.line("set Karl unit none");
    assert_eq!(table.line("show Spears").result["size"], 0);
    assert_eq!(table.line("show Karl").result["might"], 2);
}

#[test]
fn a_list_of_parts_has_the_plural_that_the_book_writes() {
    for list in ["heroes", "heros"] {
        let mut table = Table::scratch();
        table.import_book(&format!(
            "## Ranks\n\n| Type | Might |\n|---|---|\n| Captain | 2 |\n\n```rules\nkind unit\n  \
             led = count({list})\npart hero of unit from Ranks\n```"
        ));
        table.play("add unit Spears\nadd hero Karl unit Spears");
        assert_eq!(table.line("show Spears").result["led"], 1);
    }
}
