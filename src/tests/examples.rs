//! The command table, held to what it says.

use super::Table;
use crate::model::Audience;
use crate::referee::Verbs;
use crate::referee::commands::{EXAMPLES, help_topics};
use crate::rules::built_in;
use crate::view::report::Screen;

#[test]
fn every_example_runs_and_every_throw_has_odds() {
    for (set, command) in Table::scratch().referee.commands() {
        assert!(!command.examples.is_empty() && !command.about.is_empty(), "{}", command.verb);
        let mut table = Table::scratch();
        if let Some(set) = set {
            table.line(&format!("rules {}", set.name));
        }
        for example in &command.examples {
            let head = example.split(" = ").next().unwrap();
            let odds = table.try_line(&format!("odds {head}"));
            if !table.line(example).dice.is_empty()
                && !["why", "fix", "insert"].contains(&&*command.verb)
            {
                let odds = odds.unwrap_or_else(|fault| panic!("odds {head}: {fault}"));
                assert!(!odds.result["odds"].as_object().unwrap().is_empty(), "{example}");
            }
        }
    }
}

#[test]
fn all_help_is_filled_in_and_fits_a_screen() {
    let mut table = Table::scratch();
    let (verbs, rules) = (Verbs::default(), table.referee.game(Audience::Public).rules);
    let kinds = Vec::from_iter(rules.kinds().map(ToString::to_string));
    let sets = Vec::from_iter(rules.sets().map(|set| set.name.to_string()));
    let of_sets = verbs
        .all(rules)
        .filter_map(|(set, signature)| Some(format!("{}:{}", set?.name, signature.verb)));
    for topic in
        Vec::from_iter(help_topics(&verbs, rules).into_iter().chain(of_sets).chain([String::new()]))
    {
        let answer = table.try_line(&format!("help {topic}"));
        let text = table.show(&answer);
        assert!(answer.is_ok() && !text.trim().is_empty(), "{topic}: {text}");
        assert!(!text.contains('{') || topic == "dice-notation", "{topic}: {text}");
        let is_a_list = kinds.contains(&topic) || sets.contains(&topic);
        assert!(text.lines().count() < 24 || is_a_list, "{topic}: {text}");
    }
}

#[test]
fn tables_fit_narrow_and_usual_screens() {
    for example in EXAMPLES {
        let mut table = Table::scratch();
        table.play(example.script);
        let charts = built_in().into_iter().flat_map(|set| {
            set.charts().into_iter().map(move |name| format!("chart {}:{name}", set.name))
        });
        for line in ["show", "due", "recap", "journal", "rulings", "odds 3d6", "help"]
            .map(String::from)
            .into_iter()
            .chain(charts)
        {
            let report = table.line(&line).report;
            for width in [40, 80] {
                let text = Screen { width: Some(width), colour: false }.render(&report);
                assert!(
                    text.lines().all(|line| line.chars().count() <= width),
                    "{line} at {width}:\n{text}"
                );
            }
        }
    }
}

#[test]
fn a_commented_copy_of_a_table_changes_nothing() {
    let mut table = Table::new();
    for set in built_in().into_iter().map(|set| set.name) {
        table.line(&format!("edit {set}"));
        table.referee.refresh().unwrap();
        assert_eq!(
            table.referee.game(Audience::Public).rules.table_of(&set).unwrap().house_rules,
            []
        );
    }
}

#[test]
fn a_journal_damaged_while_open_can_be_recovered_from_the_prompt() {
    let mut table = Table::new();
    table.play("add wall curtain\nnote one\nnote two");
    let path = table.referee.journal.path().unwrap().to_owned();
    let written = std::fs::read_to_string(&path).unwrap();
    std::fs::write(&path, written.replace("note one", "?")).unwrap();
    assert!(table.try_line("show").unwrap_err().message.contains("line 2"));
    assert_eq!(table.line("recover Test").result["lost"][0], 2);
    assert_eq!(table.line("show curtain").result["damage"], 0);
}
