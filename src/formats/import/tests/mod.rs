//! Every form of file that `import` promises to read, and every fault that it promises to name.

mod json;
mod pages;
mod receipts;
mod roads;
mod rosters;
mod workbooks;

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::names::titles;
use super::{Contents, Found};
use crate::base::error::Result;
use crate::base::text::{is_control, join};
use crate::engine::charts::{Chart, Column};
use crate::tests::{Table, project};
use crate::view::answer::Answer;

fn tables(text: &str, extension: &str) -> Result<Vec<super::Table>> {
    Ok(Contents::of_text(text, extension)?.tables)
}

/// A chart on one line: `d6 | Short: 1-3 Miss; 4-6 Hit | Long: …`.
fn brief(found: &Found) -> String {
    let column = |Column { name, rows }: &Column| {
        let rows = join(rows.iter().map(|row| format!("{} {}", row.range, row.text)), "; ");
        if name.is_empty() { rows } else { format!("{name}: {rows}") }
    };
    format!("{} | {}", found.chart.dice, join(found.chart.columns.iter().map(column), " | "))
}

/// Each table of a file as a chart, or what is wrong with it.
fn charts(text: &str) -> Vec<String> {
    let told = |table: &super::Table| match table.chart(None) {
        Ok(found) if found.flaws.is_empty() => brief(&found),
        Ok(Found { flaws, unit, .. }) => {
            join(flaws.iter().map(|flaw| format!("{unit} {}: {}", flaw.line, flaw.what)), "; ")
        }
        Err(fault) => fault.message,
    };
    match tables(text, "txt") {
        Ok(tables) => tables.iter().map(told).collect(),
        Err(fault) => vec![fault.message],
    }
}

#[track_caller]
fn expect(cases: &[(&str, &str)]) {
    let read: Vec<_> = cases.iter().map(|(text, _)| charts(text).join(" // ")).collect();
    let wrong: Vec<_> = cases.iter().zip(read).filter(|((_, meant), read)| meant != read).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn import(table: &mut Table, verb: &str, bytes: impl AsRef<[u8]>) -> Result<Answer> {
    let path = table.home.path().join("sheet.csv");
    fs::write(&path, bytes).unwrap();
    table.referee.answer(&format!("{verb} \"{}\"", path.display()))
}

fn shown(table: &mut Table, line: &str) -> String {
    let answer = table.try_line(line);
    table.show(&answer)
}

#[test]
fn one_chart_reads_alike_however_it_was_saved() {
    let forms = [
        "d6,Result\n1-3,Miss\n4-6,Hit",
        "1-3,Miss\n4-6,Hit\n",
        "d6\tResult\n1–3\tMiss\n4 to 6\tHit",
        "```csv\nd6,Result\n1-3,Miss\n4-6,Hit\n```\n",
        "d6|Result\n1-3|Miss\n4-6|Hit",
        "sep=;\nd6;Result\n=\"1-3\";Miss\n'4-6;Hit",
        "Club chart,,\n3/6/2026,,\n,,\n,Roll (d6),Result\n,1-3,Miss\n,,\n,4-6,Hit\n,* in fog,",
        "d6, Result\n \"1, 2, 3\", Miss\n\"4,5,6\" , \"Hit\"",
        "Shooting\nd6 Result\n1 - 3 Miss\n4 to 6 Hit",
        "Result,d6\nMiss,1-3\nHit,4-6",
        "d6,Result\n4-6,Hit\n1-3,Miss",
        "From,To,Result\n1.0,3.0,Miss\n4.0,6.0,Hit",
        "1,3,Miss\n4,6,Hit",
        "d6,1-3,4-6\nResult,Miss,Hit",
        "1-3,4-6\nMiss,Hit",
        "d6,Result,d6,Result\n1-3,Miss,4-6,Hit",
        "d6,Result\n1-3,Miss\nd6,Result\n4-6,Hit",
        "No.,d6,Result,Chance,Notes\n1,1-3,Miss,50%,\n2,4-6,Hit,50%,see p. 4",
        "Roll d6 + morale,Result\n1-3,\u{1b}[1mMiss\u{1b}[0m\n4-6,Hit",
        "| d6 | Result |\n|---|---|\n| 1-3 | *Miss* |\n| 4-6 | [Hit](hit.md) |",
        "| 1-3 | 4-6 |\n|---|---|\n| Miss | Hit |",
        r#"{"formula":"d6","results":[{"range":[1,3],"text":"Miss"},{"range":[4,6],"name":"Hit"}]}"#,
        r#"{"results":[{"range":["1",3.0],"text":"Miss"},{"weight":3,"description":"<p>Hit</p>"}]}"#,
    ];
    expect(&forms.map(|form| (form, "d6 | 1-3 Miss; 4-6 Hit")));
}

#[test]
fn the_dice_come_from_the_header_or_else_the_span() {
    expect(&[
        ("2-6,a\n7-12,b", "2d6 | 2-6 a; 7-12 b"),
        ("3-10,a\n11-18,b", "3d6 | 3-10 a; 11-18 b"),
        ("01-95,a\n96-00,b", "d100 | 1-95 a; 96-100 b"),
        ("01-95,a\n96+,b", "d100 | 1-95 a; 96+ b"),
        ("0-4,a\n5-9,b", "d10 | 1-4 a; 5-9 b; 10 a"),
        ("11-36,a\n41-66,b", "d66 | 11-36 a; 41-66 b"),
        ("2d6,x\n3 or less,a\n4-9,b\n≥ 10,c", "2d6 | 3 or less a; 4-9 b; 10+ c"),
        ("Roll 2d6 + 1,x\n3-7,a\n8-13,b", "2d6 + 1 | 3-7 a; 8-13 b"),
        ("d6-4,x\n-3 - -1,a\n0-2,b", "d6-4 | -3 to -1 a; 0-2 b"),
        ("d4,Effect (1d10 turns)\n1-4,a", "d4 | 1-4 a"),
        ("Min,Max,x\n,2,a\n3,5,b\n6,,c", "d6 | 2 or less a; 3-5 b; 6 c"),
    ]);
}

#[test]
fn columns_may_be_of_results_or_of_ranges() {
    expect(&[
        ("d4,Near,Far\n1-3,a,\n4,b,c", "d4 | Near: 1-3 a; 4 b | Far: 1-3 -; 4 c"),
        ("Raw,Old,x\n1-3,-,a\n4,1-4,b", "d4 | Raw: 1-3 a; 4 b | Old: 1-4 b"),
        ("d4,Low,High\n1-2,1,2\n3-4,3,4", "d4 | Low: 1-2 1; 3-4 3 | High: 1-2 2; 3-4 4"),
        ("Score,d4\n0,1-2\n5,3-4", "d4 | 1-2 0; 3-4 5"),
        // More columns headed by numbers than there are rows, yet not on its side.
        (
            "Guns,1,2,3\n1-2,a,b,c\n3-4,d,e,f",
            "d4 | 1: 1-2 a; 3-4 d | 2: 1-2 b; 3-4 e | 3: 1-2 c; 3-4 f",
        ),
    ]);
}

#[test]
fn tables_that_share_a_sheet_are_parted_and_named() {
    for sheet in [
        "Rain\nd4,Result\n1-4,Wet\n\nWind\nd6,Result\n1-2,Calm\n3-6,Gale",
        "d4,Rain,,d6,Wind\n1-4,Wet,,1-2,Calm\n,,,3-6,Gale",
        "**Table 1: Rain**\n\nd4|x\n-|-\n1-4|Wet\n\n# Wind\n\nd6|x\n-|-\n1-2|Calm\n3-6|Gale",
    ] {
        assert_eq!(charts(sheet), ["d4 | 1-4 Wet", "d6 | 1-2 Calm; 3-6 Gale"], "{sheet}");
        let titles = titles(&tables(sheet, "txt").unwrap()).into_iter().flatten();
        assert_eq!(join(titles, " "), "Rain Wind");
    }
}

#[test]
fn a_fault_is_named_with_its_row() {
    expect(&[
        ("d6,x\n1-3,a\n\n5-6,b", "row 4: no row has 4"),
        ("d6,x\n1-3,\"a\nand more\"\n3-6,b", "row 3: 3 is in two rows"),
        ("d6,x\n2-3,a\n4-5,b", "row 2: no row has 1; row 3: no row has 6"),
        ("d6,x,y\n1-3,a,b\n5-6,c,d", "row 3: no row has 4"),
        ("Raw,Old,x\n1-3,1-2,a\n4-6,4-6,b", "row 3: no row has 3, under Old"),
        ("d6,1-2,4,5-6\nx,a,b,c", "column 3: no row has 3"),
        ("d6,x\n1-3,a\nfour,b\n5-6,c", "row 3: four is not a range"),
        ("1-e,a\n4-5,b\n6,c", "row 1: 1-e is not a range"),
        ("d6,x\n1-3,a\n,b\n4-6,c", "row 3: b has no range"),
        ("d6,x,y\n1-3,a,b\n,c,d\n4-6,e,f", "row 3: c has no range"),
        ("d6,x\n1-3,a\n4-6,", "row 3: 4-6 has no result"),
        ("d6,x\n1-3,Miss, badly\n4-6,Hit", "row 2: badly is under no heading"),
        ("d6,x\n1-3,\"Miss\n4-6,Hit", "row 2: a double quote is never closed"),
    ]);
}

#[test]
fn a_range_turned_into_a_date_is_refused() {
    for date in
        ["03-Jan", "Jan-03", "3 janv.", "01. Mrz", "1/3/2026", "2026-01-03", "01.03.", "46025"]
    {
        let refusal = format!("row 2: {date} is a date, which a spreadsheet has made of a range");
        assert_eq!(charts(&format!("d6;x\n{date};Miss\n4;Graze\n5+;Hit")), [refusal]);
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    const NOISE: &str = "\u{1b}]0;title\u{7}\u{9b}2J\u{202e}&#27;[2J&#7;";
    for file in [
        format!("d4,a{NOISE},b\n1-4,c{NOISE},d"),
        format!("d4,a\n1{NOISE},b\n2-3,c\n4,d"),
        format!("# a{NOISE}\n\nd4|b\n-|-\n1-4|c{NOISE}"),
        format!("name,side,x{NOISE}\na{NOISE},b{NOISE},c"),
        r#"{"name":"a\u001b[2J\u0007","results":[{"range":[1,4],"text":"b\u001b]0;\u009b"}]}"#
            .into(),
    ] {
        let mut table = Table::scratch();
        let answer = import(&mut table, "import", &file);
        let lines = ["chart sheet", "roll sheet a", "roll a", "show", "journal"];
        let screen = table.show(&answer) + &lines.map(|line| shown(&mut table, line)).concat();
        assert!(!screen.contains(|letter| letter != '\n' && is_control(letter)), "{screen:?}");
    }
}

/// One of the sample files, with pieces of syntax and stray bytes spliced into it.
fn mangled_file() -> impl Strategy<Value = Vec<u8>> {
    const FILES: [&str; 6] =
        ["weather.csv", "musketry.csv", "roster.csv", "events.md", "plunder.json", "morale.toml"];
    const PIECES: [&str; 18] = [
        ",",
        ";",
        "\n",
        "\"",
        "|",
        "-",
        "00",
        "+",
        "é",
        "[[",
        "@a[",
        "<",
        "d6",
        "d0",
        "\nd6,x\n",
        "9223372036854775807",
        "-9223372036854775808",
        " or ",
    ];
    let piece = prop_oneof![
        4 => prop::sample::select(&PIECES[..]).prop_map(|piece| piece.as_bytes().to_vec()),
        1 => prop::collection::vec(any::<u8>(), 0..4),
    ];
    let splices = prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, piece), 0..6);
    (prop::sample::select(&FILES[..]), splices).prop_map(|(file, splices)| {
        let mut bytes = fs::read(project("tests/files").join(file)).unwrap();
        for (place, length, piece) in splices {
            let at = place.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + length), piece);
        }
        bytes
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1756),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_file_is_refused_whole_or_gives_charts_that_print(
        bytes in prop_oneof![9 => mangled_file(), 1 => prop::collection::vec(any::<u8>(), 0..200)],
    ) {
        let mut table = Table::scratch();
        if import(&mut table, "force import", &bytes).is_err() {
            prop_assert_eq!(table.records(), []);
        }
        let text = crate::base::encoding::decode(&bytes).unwrap_or_default();
        let tables = tables(&text, "txt").unwrap_or_default();
        let found = tables.iter().flat_map(|table| table.chart(None)).map(|found| found.chart);
        for chart in found.chain(Chart::from_toml(&text, Path::new("chart.toml"))) {
            prop_assert!(!chart.grid().rows.is_empty());
            for rows in chart.columns.iter().map(|column| &column.rows) {
                prop_assert!(rows.windows(2).all(|two| two[0].range.high < two[1].range.low));
            }
            let again = Chart::from_toml(&chart.to_toml(), Path::new("chart.toml"));
            prop_assert!(again.is_ok(), "{:?}\n{}", again, chart.to_toml());
        }
    }
}
