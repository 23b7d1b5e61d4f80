//! Lines about a book's things, which must do what they say or be refused.

use serde_json::json;

use super::{Table, fenced};

impl Table {
    fn screen(&mut self, line: &str) -> String {
        let answer = self.try_line(line);
        self.show(&answer)
    }
}

fn with_tanks(rules: &str) -> Table {
    let mut table = Table::scratch();
    let chart = "## Tanks\n\n| Type | Armour |\n|---|---|\n| Sherman | 6 |\n| Panzer IV | 7 |\n\n";
    table.import_book(&format!("{chart}{}", fenced(rules)));
    table
}

#[test]
fn a_field_that_is_worked_out_hides_any_other_of_its_name() {
    for (declaration, kind) in [("kind", "unit"), ("extend", "regiment")] {
        let mut table = Table::with_rules(&format!(
            "{declaration} {kind}\n  size: 9\n  dead: 0\n  men = size - dead"
        ));
        table.line(&format!("add {kind} Able side Red"));
        for line in ["Able loses 2", "gain Able 2", "set Able men 3", "force set Able men 3"] {
            assert!(table.refusal(line).contains("dead"), "{kind}: {line}");
        }
        assert!(table.refusal("Red loses 1").contains("like Able"));
        assert_eq!(table.line("Able takes 2 dead").result["men"], 7);
    }
}

#[test]
fn a_result_that_was_never_given_is_not_at_least_anything() {
    let mut table =
        Table::with_rules("rule shoot\n  stop if d6 < 4\n  hits = count(2d6 >= 4)\n  give hits");
    let screen = table.screen("odds shoot");
    let at_least = screen.lines().filter_map(|line| line.split_once("at least"));
    let percents = at_least.map(|(_, it)| it.trim().trim_end_matches('%').parse::<f64>().unwrap());
    let errors = percents.zip([37.5, 12.5]).map(|(shown, right)| (shown - right).abs() <= 0.5);
    assert_eq!(Vec::from_iter(errors), [true, true], "{screen}");
}

#[test]
fn what_is_typed_for_a_new_thing_stands() {
    let mut table = Table::with_rules(
        "kind unit\n  skill: 0\n  pay: 0\n  when added\n    skill = d6\n    pay = 2 * skill",
    );
    let typed = table.line("add unit Lord skill 9");
    assert_eq!([&typed.result["skill"], &typed.result["pay"]], [9, 18]);
    assert_eq!(table.line("add unit Squire = 4").result["pay"], 8);
}

#[test]
fn a_list_that_is_always_empty_draws_a_warning() {
    let lists = [
        ("every point where taken", true),
        ("every point where men <= 0 and men > -1", true),
        ("every point where out", true),
        ("every point where taken or men = 1", false),
        ("every point where not taken", false),
        ("all point where taken", false),
    ];
    let mut table = Table::scratch();
    for (list, is_empty) in lists {
        let rules = format!(
            "kind point\n  taken: no\n  men: 2\n  out when taken or men <= 0\n\
             rule tally\n  lost = count({list})\n  each p in {list}\n    say \"{{p}}\"\n  give lost"
        );
        let path = table.save("club.md", &fenced(&rules));
        let screen = table.screen(&format!("check {path}"));
        assert!(screen.contains("no mistakes"), "{screen}");
        assert_eq!(screen.matches("always empty").count(), 2 * usize::from(is_empty), "{list}");
    }
}

#[test]
fn neither_a_sentence_nor_a_suggestion_makes_a_field() {
    let mut table = Table::with_rules("kind unit\n  shaken: no");
    table.play("add unit Welsh\nadd unit Knights");
    for line in ["Welsh is attacked by Knights", "Welsh charges Knights", "Welsh has luck 3"] {
        let refusal = table.try_line(&format!("force {line}")).err().unwrap();
        assert!(refusal.suggestion.as_ref().is_none_or(|it| !it.contains("set")), "{line}");
    }
    assert_eq!(table.line("force set Welsh luck 3").result["luck"], 3);
}

#[test]
fn a_row_that_is_left_out_is_named() {
    let mut table = with_tanks("rule plate\n  model: row of Tanks\n  mm = model.armour\n  give mm");
    assert!(table.screen("plate").contains("No model was given, so it is Sherman."));
    assert!(!table.screen("plate sherman").contains("No model"));
}

#[test]
fn a_type_may_be_in_quotes() {
    let mut table = with_tanks("kind tank from Tanks");
    table.line("add side German");
    let otto = table.line("add tank Otto \"Panzer IV\" German").result;
    assert_eq!(json!([otto["armour"], otto["side"]]), json!([7, "German"]));
}

#[test]
fn named_counts_may_come_in_any_order() {
    let mut table = Table::with_rules(
        "rule brawl\n  ours = 4d6\n  theirs = 4d6\n  killed = count(ours >= 5)\n  \
         shocks = count(ours = 6)\n  lost = count(theirs >= 5)\n  shaken = count(theirs = 6)\n  \
         give killed, shocks, lost, shaken",
    );
    let counts = ["3 killed", "1 shocks", "2 lost", "0 shaken"];
    for order in itertools::Itertools::permutations(counts.into_iter(), 4) {
        let result = table.line(&format!("brawl = {}", order.join(" "))).result;
        let given = ["killed", "shocks", "lost", "shaken"].map(|name| result[name].clone());
        assert_eq!(given, [3, 1, 2, 0], "{order:?}");
    }
}

#[test]
fn a_books_strike_is_its_own_unless_an_entry_follows() {
    let mut table = Table::with_rules(
        "kind unit\n  hits: 0\nrule strike\n  unit: unit\n  unit.hits += 1\n\
         rule fix\n  unit: unit\n  unit.hits = 0",
    );
    table.play("add unit 50th\nstrike 50th\nstrike 50th\n50th strikes\nstrike 3-4");
    assert_eq!(table.line("show 50th").result["hits"], 1);
    table.play("fix 5 fix 50th\nstrike 50th\nfix 50th");
    assert_eq!(table.line("show 50th").result["hits"], 0);
}

#[test]
fn a_field_is_not_taken_for_another_of_which_it_is_the_plural() {
    let mut table =
        Table::with_rules("kind unit\n  arm: foot, horse\n  arms: list of pike, swords");
    table.line("add unit Able arms pike");
    assert_eq!(table.line("show Able").result["arms"], "pike");
}

#[test]
fn a_thing_that_lacks_the_word_before_it_is_told_that_word() {
    let mut table = Table::with_rules("kind car\nrule explode\n  near: several car or none");
    table.play("add car Viper\nadd car Hog");
    assert!(table.refusal("explode Viper Hog").contains("near Viper"));
}
