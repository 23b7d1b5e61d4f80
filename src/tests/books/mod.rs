//! Rulebooks, through the referee: those that ship, those of the manual, and a referee's own.

mod asking;
mod campaigns;
mod choices;
mod editing;
mod goes;
mod hidden;
mod hostile;
mod meaning;
mod noticing;
mod odds;
mod parts;
mod possessions;
mod readings;
mod secrets;
mod steps;
mod triggers;
mod typing;
mod values;

use std::fs;

use serde_json::json;

use super::{Table, expect_file, project};
use crate::base::files;
use crate::referee::Place;
use crate::rulebook::SHIPPED;

impl Table {
    /// Saves a book in the data folder, and gives its path in quotes.
    fn save(&self, name: &str, text: &str) -> String {
        let path = self.home.path().join(name);
        fs::write(&path, text).unwrap();
        format!("\"{}\"", path.display())
    }

    fn import_book(&mut self, text: &str) {
        let path = self.save("club.md", text);
        self.referee.answer(&format!("force import {path}")).unwrap_or_else(|it| panic!("{it}"));
    }

    fn with_rules(rules: &str) -> Self {
        let mut table = Self::scratch();
        table.import_book(&fenced(rules));
        table
    }

    /// The refusal, with its hint.
    #[track_caller]
    fn refusal(&mut self, line: &str) -> String {
        let fault = self.try_line(line).err().unwrap_or_else(|| panic!("`{line}` was done"));
        format!("{fault} {}", fault.hint.clone().unwrap_or_default())
    }
}

fn fenced(rules: &str) -> String {
    format!("```rules\n{rules}\n```\n")
}

fn sample(name: &str) -> String {
    fs::read_to_string(project(&format!("tests/cases/inputs/books/{name}.md"))).unwrap()
}

/// The whole books that docs/rulebooks.md prints.
fn recipes() -> Vec<String> {
    books_in("docs/rulebooks.md")
}

/// A table with the one of those that has some words in it.
fn with_recipe(words: &str) -> Table {
    let mut table = Table::scratch();
    table.import_book(recipes().iter().find(|recipe| recipe.contains(words)).unwrap());
    table
}

fn books_in(page: &str) -> Vec<String> {
    let page = fs::read_to_string(project(page)).unwrap().replace("\r\n", "\n");
    page.split("````markdown\n").skip(1).map(|it| it.split("````").next().unwrap().into()).collect()
}

#[test]
fn every_shipped_book_and_every_recipe_passes_its_examples() {
    let mut table = Table::scratch();
    for (name, _) in SHIPPED {
        assert_ne!(table.line(&format!("check {name}")).result["examples"], 0, "{name}");
    }
    let recipes = recipes();
    assert_eq!(
        recipes[0],
        fs::read_to_string(project("tests/files/postcard.md")).unwrap().replace("\r\n", "\n")
    );
    assert_eq!(books_in("README.md"), recipes[..1]);
    for recipe in &recipes[1..] {
        let path = table.save("recipe.md", recipe);
        assert_eq!(table.line(&format!("check {path}")).result["examples"], 1, "{recipe}");
    }
}

#[test]
fn badly_written_books_are_told_what_to_write_instead() {
    let books = files::in_folder(&project("tests/books/badly"));
    for path in books.iter().filter(|path| files::extension(path) == "md") {
        let mut table = Table::scratch();
        let answer = table.try_line(&format!("check {}", path.display()));
        let (shown, fault) = (table.show(&answer), answer.err().unwrap());
        assert_eq!(shown.matches('^').count(), fault.message.matches('^').count(), "{shown}");
        expect_file(&path.with_extension("txt"), &shown);
    }
}

#[test]
fn a_book_is_read_however_it_was_saved() {
    let tidy = sample("postcard");
    let untidy = [
        format!("\u{feff}{}", tidy.replace('\n', "\r\n")),
        tidy.replace("\n  ", "\n\t").replace(" = ", "\u{a0}=\u{a0}").replace("-2", "−2"),
        tidy.to_uppercase().replace("TROOPS", "Tróops").replace("FROM Tróops", "from troops"),
        tidy.replace("## Troops", "##Troops")
            .replace("```rules", "~~~ Rules")
            .replace("score\n```", "score  # all\n~~~"),
        tidy.replace("## Troops\n\n", "Table 1: Troops\n---\n")
            .replace("| Heavy       |", "**Heavy** |"),
    ];
    for text in untidy {
        let mut table = Table::scratch();
        table.import_book(&text);
        assert_eq!(table.line("shoot heavy skirmishers cover = 5").result["score"], 4, "{text}");
    }
}

#[test]
fn a_book_in_tables_counts_when_saved_and_a_mistake_stops_only_its_own_commands() {
    let mut table = Table::new();
    table.import_book(&sample("postcard"));
    table.play(
        "add unit Guards heavy\nadd unit Rebels\nadd regiment 50th men 48\nshoot Guards Rebels = 1",
    );
    let path = table.line("edit club").result["file"].as_str().unwrap().to_owned();

    fs::write(&path, sample("postcard").replace("firer.bonus", "firer.bonsu")).unwrap();
    for line in ["shoot Guards Rebels = 1", "add unit Horse heavy", "set Guards hits 1", "next"] {
        assert!(table.refusal(line).contains("did you mean bonus?"), "{line}");
    }
    table.play("show\nnote All is well\nlose 50th 2\n2d6\nrecap\nexport roster.csv");

    fs::write(&path, sample("postcard").replace("d6 + firer.bonus", "d6 + 3 * firer.bonus"))
        .unwrap();
    assert_eq!(table.line("shoot Guards Rebels = 1").result["score"], 7);
    assert_eq!(table.line("show Rebels").result["hits"], 10);
}

#[test]
fn changing_a_book_loses_nothing() {
    let first = "kind unit\n  men: 10\n  state: steady, shaken\nkind gun\n  shot: 3";
    let mut table = Table::with_rules(first);
    table.play("add unit Buffs men 8 shaken\nadd gun Meg shot 2");
    table.import_book(&fenced(
        "kind unit\n  men: 20\n  start: men\n  state: 1\nrule hit\n  unit: unit\n  unit.men -= 1",
    ));
    table.play("hit Buffs\nhit Buffs\nshow");
    let shown = table.line("show Buffs").result;
    assert_eq!([&shown["men"], &shown["start"], &shown["state"]], [6, 8, 1]);
    table.import_book(&fenced(first));
    assert_eq!(table.line("show Buffs").result["state"], "shaken");
    assert_eq!(table.line("show Meg").result["shot"], 2);
}

#[test]
fn a_roster_of_a_books_things_goes_out_and_comes_back() {
    let [mut first, mut second] = [Table::scratch(), Table::scratch()];
    [&mut first, &mut second].into_iter().for_each(|table| table.import_book(&sample("walkers")));
    first.play("add officer Vane aim -2\nadd walker Titan side Red pilot Vane 1 head frame 4");
    let file = first.line("export roster.csv").result["file"].as_str().unwrap().to_owned();
    second.referee.answer(&format!("import \"{file}\"")).unwrap();
    assert_eq!(
        second.line("show Titan").result["armour"],
        json!({"head": 1, "body": 8, "legs": 5})
    );
    for line in ["show Titan", "show Vane"] {
        assert_eq!(first.line(line).result, second.line(line).result);
    }
}

#[test]
fn a_books_text_stays_text() {
    let mut table = Table::scratch();
    let text =
        "# \\<script>A\u{1b}[2J\n\n\\<img src=x>\n\n| \\<b> | C |\n|---|---|\n| \\<i> | 1 |\n\n";
    table
        .import_book(&format!("{text}{}", fenced("rule go\n  say \"<script>\u{1b}[31m\u{202e}\"")));
    for line in ["go", "help go", "help club", "journal", "chart club:script"] {
        let answer = table.try_line(line);
        assert!(answer.is_ok() && !table.show(&answer).contains(['\u{1b}', '\u{202e}']), "{line}");
    }
    for line in ["export sheet.html charts", "export story.html"] {
        let page = fs::read_to_string(table.line(line).result["file"].as_str().unwrap()).unwrap();
        assert!(
            page.contains("script")
                && !["<script", "<img", "<i>"].iter().any(|it| page.contains(it))
        );
    }
}

#[test]
fn an_example_can_only_play_the_game() {
    let mut table = Table::scratch();
    let target = table.home.path().join("out.md");
    for line in [
        &format!("export \"{}\"", target.display()),
        "new Other",
        "import x.csv",
        "edit muskets everywhere",
    ] {
        let path = table
            .save("club.md", &format!("{}```example\n> {line}\n```", fenced("rule go\n  x = 1")));
        assert!(
            table.refusal(&format!("check {path}")).contains("an example cannot use"),
            "{line}"
        );
    }
    assert_eq!(files::in_folder(table.home.path()).len(), 1);
}

/// Never edit that journal: every later release must open it, and play on.
#[test]
fn a_campaign_as_the_first_release_of_books_stored_it_plays_on() {
    let mut table = Table::scratch();
    let place = Place(table.home.path().join("frozen"));
    fs::create_dir_all(&place.0).unwrap();
    fs::copy(project("tests/books/frozen.jsonl"), place.journal()).unwrap();
    table.referee.open(place).unwrap();
    let shown = table.line("show Titan").result;
    let expected =
        [("armour", json!({"head": 0, "legs": 5})), ("fuel", json!(2.5)), ("pilot", json!("Vane"))];
    expected.iter().for_each(|(field, value)| assert_eq!(shown[*field], *value));
    assert_eq!(table.line("show game").result["weather"], "rain");
    let due = table.line("due").result;
    assert_eq!(
        [&due["owed"], &due["coming"]],
        [&json!(["mend Titan"]), &json!(["mend Golem, in turn 3"])]
    );
    assert_eq!(table.line("odds pull").result["odds"]["chit"], json!({"blue": 1.0}));
    assert_eq!(table.line("next").result["playing"], "Blue");
}
