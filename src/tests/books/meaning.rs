//! A book that checks clean does what it says.

use serde_json::{Value, json};

use super::{Table, fenced};
use crate::model::Audience;

impl Table {
    fn owed(&mut self) -> Value {
        self.line("due").result["owed"].clone()
    }

    pub(super) fn said(&mut self, line: &str) -> String {
        self.line(line).report.plain()
    }

    fn mistakes(&mut self, book: &str) -> String {
        let path = self.save("trial.md", book);
        self.refusal(&format!("check {path}"))
    }

    fn playing_after(&mut self, lines: &str) -> Vec<String> {
        let clock = |line| {
            let result = self.line(line).result;
            format!(
                "{} {}",
                result["turn"],
                result.get("playing").and_then(Value::as_str).unwrap_or("-")
            )
        };
        lines.split(' ').map(clock).collect()
    }
}

const DEBTS: &str = "kind unit
  hits: 0
  owe wound when hits >= 3
rule melee
  unit: unit
  owe test(unit, melee)
rule volley
  unit: unit
  owe test(unit, shooting)
rule test
  unit: unit
  cause: shooting, melee
  give cause
rule thrice
  unit: unit
  repeat 3 times
    owe wound(unit)
rule wound
  unit: unit
rule burn
  unit: unit
  owe scorch(unit, 2)
rule scorch
  unit: unit
  heat: number
  give heat
rule muster
  units: several unit";

#[test]
fn a_debt_gives_what_is_left_out_and_only_a_matching_command_pays_it() {
    let mut table = Table::with_rules(DEBTS);
    table.play("add unit Karl\nmelee Karl\ntest Karl shooting");
    assert_eq!(table.owed(), json!(["test Karl melee"]));
    assert_eq!(table.line("odds test Karl").result["odds"]["cause"], json!({"melee": 1.0}));
    assert_eq!(table.line("test Karl").result["cause"], "melee");
    assert_eq!(table.line("test Karl").result["cause"], "shooting");

    table.play("melee Karl\nvolley Karl");
    assert!(table.refusal("test Karl").contains("`test Karl melee` or `test Karl shooting`"));
    table.line("test Karl shooting");
    assert_eq!(table.line("test Karl").result["cause"], "melee");

    table.play("burn Karl\nscorch Karl heat 1");
    assert_eq!(table.line("scorch Karl").result["heat"], 2);
    assert_eq!(table.owed(), json!([]));
}

#[test]
fn three_debts_are_three() {
    let mut table = Table::with_rules(DEBTS);
    table.line("add unit Karl");
    assert!(table.said("thrice Karl").contains("Owed: wound Karl (3 times)."));
    table.play("set Karl hits 3\nwound Karl\nwound Karl");
    assert_eq!(table.owed(), json!(["wound Karl", "wound Karl"]));
    assert!(table.said("next").contains("Still owed: wound Karl (2 times)."));
    table.play("wound Karl\nwound Karl");
    assert!(!table.said("next").contains("owed"));
}

#[test]
fn a_rule_for_several_things_pays_for_each() {
    let mut table = Table::with_rules(&DEBTS.replace("owe wound when", "owe muster when"));
    table.play("add unit Karl hits 3\nadd unit Otto hits 3\nadd unit Max hits 3\nmuster Karl Max");
    assert_eq!(table.owed(), json!(["muster Otto"]));
}

#[test]
fn a_small_unit_of_muskets_is_measured_against_its_own_start() {
    let mut table = Table::scratch();
    table
        .play("rules muskets\nadd unit Picardie line side French\nadd unit Royal line side French");
    assert!(table.said("add unit Milice militia 20 figures side Dutch").contains("20/20"));
    assert!(table.said("lose Milice 9").contains("11/20"));
    assert!(table.refusal("melee Picardie Picardie").contains("Picardie is named twice"));

    let melee = table.said("melee Picardie Milice = 2 felled 0 fallen");
    assert_eq!(melee.matches("Owed: rally Milice.").count(), 1, "{melee}");
    assert_eq!(table.owed(), json!(["rally Milice"]));
    assert!(table.said("next").contains("Still owed: rally Milice."));

    assert!(table.said("lose Milice 30").contains("Milice loses 9 figures (not 30)"));
    assert!(table.refusal("remove Milice").contains("counts it among the losses"));
    assert_eq!(table.line("show Dutch").result["gone"], 1);
    table.play("remove Royal\nforce remove Milice");
}

#[test]
fn a_built_in_field_is_read_as_it_is_shown_and_can_be_added_to() {
    let rules = "extend army\n  xp: 0\nrule recruit\n  army: army\n  had = army.infantry\n  \
        army.infantry += 2\n  army.cavalry += 1\n  give had\n\
        rule late\n  army: army\n  army.infantry -= 1\n  left = army.fresh\n  give left";
    let mut table = Table::with_rules(rules);
    table.play("add army Ney infantry 6\nadd army Soult\nrecruit Soult");
    assert_eq!(table.line("recruit Ney").result["had"], 6);
    let ney = table.line("show Ney").result;
    assert_eq!([&ney["infantry"], &ney["cavalry"]], [8, 1]);
    assert_eq!(table.line("show Soult").result["infantry"], 2);
    assert!(table.refusal("late Ney").contains("read it before it changes them"));
    let set = fenced("rule rest\n  army: army\n  army.fresh += 1");
    assert!(table.mistakes(&set).contains("army.fresh cannot be changed"));
}

#[test]
fn every_field_that_show_prints_can_be_read() {
    let mut read = 0;
    for folder in ["tests/format-1", "tests/format-1-roads"] {
        let mut table = crate::tests::frozen::thawed_from(folder, &["journal.jsonl"]);
        let game = table.referee.game(Audience::Referee);
        let shown =
            game.things().map(|thing| (thing.kind.clone(), game.all_values(thing).unwrap()));
        let lines = shown.flat_map(|(kind, values)| {
            let fields = values.0.into_iter().map(|(key, _)| key.replace('_', "-"));
            fields.filter(|field| field != "kind").map(move |field| (kind.to_string(), field))
        });
        let lines = std::collections::BTreeSet::from_iter(lines);
        let rule = |(at, (kind, field))| {
            format!("rule r{at}\n  thing: {kind}\n  say \"{{thing.{field}}}\"\n")
        };
        read += lines.len();
        table.import_book(&fenced(&lines.into_iter().enumerate().map(rule).collect::<String>()));
    }
    assert!(read > 100, "{read}");
}

const INITIATIVE: &str = "phase initiative
phase move by side
phase fire by side
rule seize
  first: side
  playing = first";

#[test]
fn a_rule_can_say_who_plays_first_and_no_side_loses_its_turn() {
    let mut table = Table::with_rules(INITIATIVE);
    table.play("add side Red\nadd side Blue\nadd side Green");
    assert!(table.said("seize Blue").contains("Turn 1, initiative, Blue first."));
    let turns = table.playing_after("next next next next next next next next");
    assert_eq!(turns, ["1 Blue", "1 Blue", "1 Green", "1 Green", "1 Red", "1 Red", "2 -", "2 Red"]);

    table.play("next\nnext");
    assert!(table.said("seize Green").contains("Turn 2, move, Green."));
    assert_eq!(table.playing_after("next next next next"), ["2 Green", "2 Blue", "2 Blue", "3 -"]);
}

#[test]
fn a_step_that_would_not_move_the_clock_is_a_mistake() {
    let mut table = Table::scratch();
    for step in ["turn += 1", "turn = 3", "phase = \"fire\"", "playing = first"] {
        let book = fenced(&format!("phase move\nphase fire\nrule skip\n  first: side\n  {step}"));
        assert!(table.mistakes(&book).contains("this would not change"), "{step}");
    }
    table.import_book(&fenced("rule helm\n  turn = d6\n  give turn"));
}

const TROOPS: &str = "## Troops

| Type    | Save | Ward | Skill | Bonus | Cover |
|---------|------|------|-------|-------|-------|
| Knight  | 3    | -    | 4     | 1     | +1    |
| Peasant | -    | -    | -     | -     | -     |

```rules
kind unit from Troops
rule hit
  target: unit
  saved = d6 >= target.save
  need = Troops[target.type, ward] - 1
  warded = count(2 d6 >= need)
  skilled = d6 <= target.skill
  struck = d6 + target.bonus >= target.cover + 4
  give saved, warded, skilled, struck
```
";

#[test]
fn no_throw_reaches_a_dash_and_as_a_modifier_it_is_nothing() {
    let mut table = Table::scratch();
    table.import_book(TROOPS);
    let odds = table.line("odds hit peasant").result["odds"].clone();
    assert_eq!([&odds["saved"], &odds["skilled"]], [&json!({"false": 1.0}); 2]);
    assert_eq!(odds["warded"], json!({"0": 1.0}));
    assert!((odds["struck"]["true"].as_f64().unwrap() - 0.5).abs() < 1e-9);
    let peasant = table.line("hit peasant = 6 6 6 1 4").result;
    assert_eq!([&peasant["saved"], &peasant["skilled"], &peasant["struck"]], [false, false, true]);
    let knight = table.line("hit knight = 3 6 6 4 3").result;
    assert_eq!([&knight["saved"], &knight["skilled"], &knight["struck"]], [true, true, false]);
    let doubtful = TROOPS.replace("d6 >= target.save", "d6 < target.save");
    assert!(table.mistakes(&doubtful).contains("always or never"));
}

#[test]
fn a_change_that_a_bound_cuts_short_says_so() {
    let rules = "extend side\n  gold: 455\n  fame: 0 to 5\n\
        rule fine\n  side: side\n  side.gold -= 900\n  side.fame += 7\n  say \"{side} loses 900 gold.\"";
    let mut table = Table::with_rules(rules);
    table.play("add side Red\nadd side Blue");
    let fined = table.said("fine Red");
    assert!(fined.contains("Red: gold stops at 0, so 445 of that is not taken."), "{fined}");
    assert!(fined.contains("Red: fame stops at 5, so 2 of that is not added."), "{fined}");
    assert!(table.said("lose Blue 900 gold").contains("Blue loses 455 gold (not 900)"));
}

#[test]
fn needs_gives_the_score_and_its_modifiers() {
    let rule =
        |(name, test)| format!("rule {name}\n  aim: 2\n  cover: yes\n  hit = {test}\n  give hit\n");
    let tests = [
        ("one", "d6 + aim >= 5 + cover", "1d6 for 4-6 (5, cover +1; aim +2 to the throw)"),
        ("two", "2d6 - aim <= 7", "2d6 for 9 or less (aim -2 to the throw)"),
        ("three", "7.5 < 2d6", "2d6 for 8 or more"),
        ("four", "d6 > 6", "1d6 for nothing"),
        ("five", "count(2 d6 >= aim + cover)", "2d6 for 3-6 (aim 2, cover +1)"),
        ("six", "count(2 d6 - aim >= 3)", "2d6 for 5-6 (aim -2 to each die)"),
        ("seven", "2d6 - aim", "2d6 (aim -2 to the throw)"),
    ];
    let rules = tests.map(|(name, test, _)| rule((format!("try-{name}"), test)));
    let mut table = Table::with_rules(&rules.concat());
    for (name, _, needs) in tests {
        assert_eq!(
            table.said(&format!("needs try-{name}")).lines().next(),
            Some(&*format!("Hit: {needs}."))
        );
    }
    assert_eq!(table.line("try-one = 4").result["hit"], true);
    assert_eq!(table.line("try-two = 5 5").result["hit"], false);
}

#[test]
fn a_cap_that_would_make_a_score_of_a_dash_is_pointed_out() {
    let book = |guard: &str| {
        format!(
            "## Units\n| Type | Aim |\n|-|-|\n| Bow | 5+ |\n| Spear | - |\n\n```rules\nkind unit from Units\n\
             rule shoot\n  firer: unit\n{guard}  need = firer.aim + 1\n  need = 6 if need > 6\n  \
             hit = d6 >= need\n  give hit\n```"
        )
    };
    let mut table = Table::scratch();
    let by_min = book("").replace("6 if need > 6", "min(6, max(2, need))");
    for (book, is_warned) in
        [(book(""), true), (by_min, true), (book("  stop if firer.aim = none\n"), false)]
    {
        let line = format!("check {}", table.save("club.md", &book));
        let told = table.referee.answer(&line).unwrap().report.plain();
        assert_eq!(told.contains("makes a score of a dash"), is_warned, "{told}");
    }
}

#[test]
fn a_mean_says_when_some_cases_have_no_number() {
    let mut table = Table::with_rules("rule aim\n  stop if d6 < 4\n  score = 10\n  give score");
    assert!(
        table.line("odds aim").report.plain().contains("mean 5, counting 0 for the 50% with none")
    );
}

#[test]
fn an_input_that_hides_the_thing_in_a_list_is_pointed_out() {
    let book = "```rules\nkind unit\n  mark: no\nrule tally\n  unit: unit\n  \
        all-told = count(every unit where unit.mark)\n  give all-told\n```";
    let mut table = Table::scratch();
    let line = format!("check {}", table.save("club.md", book));
    assert!(table.referee.answer(&line).unwrap().report.plain().contains("the same for all"));
}

#[test]
fn a_list_that_is_worked_out_comes_before_a_chart_of_its_name_whichever_is_checked_first() {
    let mut table = Table::scratch();
    table.import_book(
        "## Troops\n| Type | Stamina |\n|-|-|\n| Foot | 6 |\n\n```rules\n\
         extend side\n  big = count(every chief where led > 1)\n\
         kind chief\n  troops = every unit where leader = this\n  led = count(troops)\n\
         kind unit from Troops\n  leader: chief\n```",
    );
    table.play("add chief Al\nadd units Able, Baker and Dog leader Al");
    assert_eq!(table.line("show Al").result["led"], 3);
}
