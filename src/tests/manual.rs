//! The pages of the manual that are made from the command table and from `tables/`.

use super::{Table, expect_file, project};
use crate::base::grid::Grid;
use crate::base::text::{Text, capital, join};
use crate::engine::command::Signature;
use crate::engine::{Game, RuleSet};
use crate::model::{Audience, Field};
use crate::referee::commands::{self, TOPICS, field_grid, param_grid};
use crate::view::rulings;

const MADE: &str = "<!-- Made from the source by `BLESS=1 cargo test`. -->";

fn markdown(header: &[&str], table: &Grid) -> String {
    let row = |cells: &Vec<String>| {
        format!("| {} |", join(cells.iter().map(|cell| cell.replace('|', "\\|")), " | "))
    };
    format!(
        "| {} |\n|{}\n{}",
        header.join(" | "),
        "---|".repeat(header.len()),
        join(table.rows.iter().map(row), "\n")
    )
}

fn entry(command: &Signature, set: &RuleSet, game: &Game) -> String {
    let gives = if command.gives.is_empty() {
        String::new()
    } else {
        format!("\n\nResult: {}.", command.gives)
    };
    let until = command.goal.as_ref().map_or(String::new(), |_| " It takes `odds until`.".into());
    let about = game.fill(set, &command.about).unwrap();
    let arguments = Some(param_grid(command)).filter(|grid| !grid.rows.is_empty());
    let arguments = arguments
        .map_or(String::new(), |grid| format!("\n\n{}", markdown(&["Argument", "Meaning"], &grid)));
    format!(
        "### {}\n\n`{}`\n\n{about}{gives}{until}{arguments}\n\n```\n{}\n```",
        command.verb,
        command.usage(),
        command.examples.join("\n")
    )
}

#[test]
fn the_command_reference_is_current() {
    let table = Table::scratch();
    let game = table.referee.game(Audience::Public);
    let mut page = vec![
        format!("# Commands\n\n{MADE}"),
        "`[secret] [force] [odds [until] | needs] [SET:]VERB ARGUMENT… [= DICE]`".into(),
        "[Typing](typing.md) explains the language. Results are fields of the `--json` answer."
            .into(),
    ];
    for (name, text) in TOPICS {
        page.push(if text.contains('\n') {
            format!("### {name}\n\n```\n{text}\n```")
        } else {
            format!("### {name}\n\n{text}")
        });
    }
    page.push("## Of no rule set".into());
    page.extend(
        commands::all().iter().map(|command| entry(&command.signature, game.active(), &game)),
    );
    for set in game.rules.sets() {
        page.push(format!("## {}", set.name));
        page.extend(set.commands.iter().map(|command| entry(&command.signature, set, &game)));
    }
    page.push("## Kinds and their fields".into());
    for kind in game.rules.kinds().filter(|kind| !game.fields(kind).iter().all(Field::is_side)) {
        page.push(format!(
            "### Kind: {kind}\n\n{}",
            markdown(&["Field", "Meaning"], &field_grid(&game.fields(kind)))
        ));
    }
    expect_file(&project("docs/commands.md"), &(page.join("\n\n") + "\n"));
}

#[test]
fn the_rules_page_is_current() {
    let table = Table::scratch();
    let game = table.referee.game(Audience::Public);
    let mut page = vec![
        format!("# The rules\n\n{MADE}"),
        "The rules are their authors'; the wording is ours. A **ruling** decides what an \
        article leaves in doubt, and `rule KEY VALUE` changes it. An **assumption** fills in \
        what an article does not say at all. `why` names those that a result rested on."
            .into(),
    ];
    for rules in game.rules.sets() {
        let set = &rules.name;
        page.push(format!("## {set}: {}\n\nFrom {}.", rules.title, rules.credit));
        page.push(format!(
            "Each look-up is in the [reference](commands.md#{set}), and each number in \
                [tables/{set}.toml](../tables/{set}.toml)."
        ));
        let topic = |(name, text): &(Text, Text)| {
            format!("**{}.** {}", capital(name), game.fill(rules, text).unwrap())
        };
        page.extend(rules.topics.iter().map(topic));
        page.push(markdown(
            &["Ruling", "Default", "Why there is doubt"],
            &rulings::rulings_grid(&rulings::in_force(rules, game.rules).unwrap()),
        ));
        page.push(format!(
            "Our assumptions:\n\n{}",
            join(rules.assumptions.iter().map(|line| format!("- {line}")), "\n")
        ));
    }
    expect_file(&project("docs/rules.md"), &(page.join("\n\n") + "\n"));
}
