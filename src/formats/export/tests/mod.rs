//! What is written out can be read back, and holds users' text only as text.

mod chronicle;
mod handouts;

use std::fs;

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::tests::Table;

fn exported(table: &mut Table, file: &str) -> String {
    table.line(&format!("force export {file}"));
    let name = file.split(' ').next().unwrap();
    fs::read_to_string(table.home.path().join(name)).unwrap()
}

#[track_caller]
fn expect_in_order(page: &str, pieces: &[&str]) {
    pieces.iter().fold(page, |rest, piece| match rest.split_once(piece) {
        Some((_, rest)) => rest,
        None => panic!("no {piece:?} where it should be in\n{page}"),
    });
}

/// Exports the roster, imports it to an empty table, and expects that to export the same.
#[track_caller]
fn expect_round_trip(table: &mut Table) {
    let csv = exported(table, "roster.csv");
    let mut other = Table::scratch();
    let line = format!("import \"{}\"", table.home.path().join("roster.csv").display());
    other.referee.answer(&line).unwrap_or_else(|fault| panic!("{fault}\n{csv}"));
    let again = exported(&mut other, "roster.csv");
    // A side that a roster only mentions is added after its rows.
    let rows = |csv: &str| csv.lines().map(String::from).collect::<std::collections::BTreeSet<_>>();
    let (before, after) = (rows(&csv), rows(&again));
    assert!(before == after, "{:#?}", before.symmetric_difference(&after).collect::<Vec<_>>());
}

#[test]
fn a_date_bc_is_exported_with_its_era_and_imports_back() {
    let mut table = Table::new();
    table.play("date 2 August 216 BC\nadd town Capua besieged 1 May 216 BC\nnote Cannae");
    assert!(exported(&mut table, "story.md").contains("2 August 216 BC"));
    assert!(exported(&mut table, "all.json").contains("-0215-05-01"));
    assert!(exported(&mut table, "towns.csv").contains("1 May 216 BC"));
    expect_round_trip(&mut table);
}

#[test]
fn the_roster_of_each_example_imports_back() {
    for (example, turn) in [
        (
            "st-philip",
            "dig sap north range 36\nfire b1 grand\nforce breach curtain 2 guns\nlose 4th 3",
        ),
        ("vauban", "dig sap north range 9\ncounter royal d1\nbreach royal scarp"),
        ("brands-hill", "activate\nfirefight Prescott 50th\nlose 52nd 1 el"),
        ("flanders", "surrender Lille\nbattle Vendome Marlborough"),
    ] {
        let mut table = Table::scratch();
        table.line(&format!("new Played from {example}"));
        for _ in 0..6 {
            // As the dice fall, some of these orders come to be refused.
            let played = turn.lines().chain(["next"]).filter(|line| table.try_line(line).is_ok());
            assert!(played.count() > 0, "{example}");
            expect_round_trip(&mut table);
        }
    }
}

#[test]
fn awkward_names_and_numbers_import_back() {
    let mut table = Table::scratch();
    for name in
        ["=1+1", "@home", "'Tis", "**Bold**", "<b>Tag</b>", "A &amp; B", "Total", "# 1", "a;b|c,d"]
    {
        table.line(&format!("add regiment \"{name}\" side X"));
    }
    table.line("add parallel first range 1.125");
    expect_round_trip(&mut table);
}

#[test]
fn own_fields_and_the_sides_of_units_import_back() {
    let mut table = Table::scratch();
    table.play(
        "add regiment 50th\nforce set 50th nation Wales strength 4 range -2 mne 1.125 turns 3-4\n\
         add army North side Red\nadd unit Hessians army North\nset Hessians side Blue",
    );
    let csv = exported(&mut table, "roster.csv");
    assert!(csv.contains("Hessians,unit,") && csv.contains("nation (own)"), "{csv}");
    assert!(csv.lines().any(|row| row.starts_with("Hessians") && row.contains(",Blue,")));
    expect_round_trip(&mut table);
}

#[test]
fn a_name_that_a_spreadsheet_would_misread_is_guarded() {
    let mut table = Table::scratch();
    let guarded = ["3-4", "May 1", "1e5", "50%", "(3)", "TRUE", "2:30 pm"];
    for name in guarded.iter().chain(&["a;=2+2", "50th"]) {
        table.line(&format!("add regiment \"{name}\""));
    }
    let csv = exported(&mut table, "roster.csv");
    assert!(guarded.iter().all(|name| csv.contains(&format!("\n'{name},"))), "{csv}");
    assert!(csv.contains("\n\"a;=2+2\",") && csv.contains("\n50th,"), "{csv}");
    expect_round_trip(&mut table);
}

const MARKUP: &str = "<script>x</script> [a](b) *c* | `d`";

/// A campaign with markup in every place that takes a user's text.
fn marked_up() -> Table {
    let mut table = Table::new();
    table.play(&format!(
        "add regiment \"{MARKUP}\" side \"={MARKUP}\" men 48\nlose \"{MARKUP}\" 4\n\
         note # {MARKUP}\nnote 1. {MARKUP}\nroll 2d6 for {MARKUP}\nimport weather.csv as \"+{MARKUP}\"\nnext"
    ));
    table
}

#[test]
fn text_stays_text_in_html() {
    for file in ["page.html", "page.html charts"] {
        let page = exported(&mut marked_up(), file);
        assert!(!page.contains("<script") && page.contains("&#60;script&#62;x"), "{file}");
    }
}

#[test]
fn text_stays_text_in_markdown() {
    for file in ["page.md", "page.md charts"] {
        let page = exported(&mut marked_up(), file);
        let mut text = String::new();
        for event in Parser::new_ext(&page, Options::ENABLE_TABLES) {
            match event {
                Event::Text(piece) => text.push_str(&piece),
                Event::Html(tag) | Event::InlineHtml(tag) => assert!(!tag.contains("script")),
                Event::Code(_) | Event::Start(Tag::Link { .. } | Tag::Emphasis) => {
                    panic!("{event:?} in {page}")
                }
                _ => {}
            }
        }
        assert!(text.contains(MARKUP), "{page}");
    }
}

#[test]
fn no_cell_of_a_roster_is_a_formula() {
    let csv = exported(&mut marked_up(), "roster.csv");
    let rows = csv::Reader::from_reader(csv.as_bytes()).into_records().map(Result::unwrap);
    let cells: Vec<String> =
        rows.flat_map(|row| Vec::from_iter(row.iter().map(String::from))).collect();
    assert!(cells.contains(&format!("'={MARKUP}")));
    assert!(cells.iter().all(|cell| !cell.starts_with(['=', '+', '-', '@'])), "{csv}");
}

#[test]
fn a_file_is_replaced_only_by_force_and_a_journal_never() {
    let mut table = Table::new();
    table.play("note Dawn.\nexport page.md");
    assert!(table.try_line("export page.md").is_err());
    table.line("note Dusk.");
    assert!(exported(&mut table, "page.md").contains("Dusk."));

    let journal = table.referee.place.as_ref().unwrap().0.join("journal.jsonl");
    fs::copy(journal, table.home.path().join("copy.json")).unwrap();
    assert!(table.try_line("force export copy.json").err().unwrap().message.contains("a journal"));
}
