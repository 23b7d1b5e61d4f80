//! Workbooks and army lists. LibreOffice saved the sample workbook in each of its formats.

use std::fs;
use std::io::{Cursor, Write};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{brief, import, shown};
use crate::base::limits;
use crate::base::text::join;
use crate::formats::import::{self, Contents};
use crate::tests::{Table, project};

const WORKBOOKS: [&str; 3] = ["campaign.xlsx", "campaign.xls", "campaign.ods"];

fn sample(file: &str) -> Vec<u8> {
    fs::read(project("tests/files").join(file)).unwrap()
}

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let deflated = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    for (name, text) in parts {
        zip.start_file(*name, deflated.compression_level(Some(1))).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A workbook of one sheet, whose cells are given by place.
fn xlsx(cells: &[(&str, &str)], merged: &[&str]) -> Vec<u8> {
    let cell = |(place, text): &(&str, &str)| match text.strip_prefix('=') {
        Some(formula) => format!("<c r='{place}'><f>{formula}</f><v/></c>"),
        None => format!("<c r='{place}' t='inlineStr'><is><t>{text}</t></is></c>"),
    };
    let sheet = format!(
        "<worksheet><sheetData><row>{}</row></sheetData><mergeCells>{}</mergeCells></worksheet>",
        join(cells.iter().map(cell), ""),
        join(merged.iter().map(|area| format!("<mergeCell ref='{area}'/>")), ""),
    );
    let link = |kind: &str, target: &str| {
        const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!(
            "<Relationships><Relationship Id='a' Type='{KINDS}/{kind}' Target='{target}'/></Relationships>"
        )
    };
    zipped(&[
        ("_rels/.rels", &link("officeDocument", "xl/workbook.xml")),
        (
            "xl/workbook.xml",
            "<workbook xmlns:r='r'><sheets><sheet name='Sheet1' r:id='a'/></sheets></workbook>",
        ),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "worksheets/a.xml")),
        ("xl/worksheets/a.xml", &sheet),
    ])
}

fn ods(rows: &str) -> Vec<u8> {
    let table = format!("<table name='Sheet1'>{rows}</table>");
    zipped(&[("content.xml", &format!("<document><spreadsheet>{table}</spreadsheet></document>"))])
}

/// The lines of a file's first table, or why it has none.
fn lines(bytes: &[u8]) -> Vec<String> {
    match Contents::unpack(bytes, None).map(|contents| contents.unwrap().tables.remove(0)) {
        Ok(import::Table::Sheet(sheet)) => {
            sheet.lines.iter().map(|it| format!("{}: {}", it.number, it.cells.join(","))).collect()
        }
        Ok(import::Table::Foundry(_)) => unreachable!(),
        Err(fault) => vec![fault.message],
    }
}

#[test]
fn a_workbook_reads_alike_in_every_format() {
    for file in WORKBOOKS {
        let roster = [
            "1: Army of the Rhine, 1743,,,,",
            "4: Regiment,Side,Companies,Men,Raised",
            "5: First line,,,,",
            "6: Auvergne,French,12,600,1901-03-04",
            "7: Grêle,French,10,500,",
            "8: Second line,,,,",
            "9: Royal Scots,British,9,450,",
            "10: Total,,,1550,",
        ];
        assert_eq!(lines(&sample(file)), roster, "{file}");
        let Contents { tables, remarks, .. } =
            Contents::unpack(&sample(file), None).unwrap().unwrap();
        let chart = |(table, title): (&import::Table, Option<String>)| {
            let chart = table.chart(None).map_or_else(|fault| fault.message, |it| brief(&it));
            format!("{}: {chart}", title.unwrap())
        };
        let charts =
            Vec::from_iter(tables.iter().zip(import::names::titles(&tables)).skip(1).map(chart));
        let meant = [
            "Stragglers: d6 | 1-4 None; 5-6 A few",
            "Fire: d6 | Foot Short: 1-3 Miss; 4-5 Hit; 6 Hit | Foot Long: 1-3 Miss; 4-5 Graze; 6 Hit \
             | Horse Short: 1-3 Miss; 4-5 Graze; 6 Hit | Horse Long: 1-3 Miss; 4-5 Miss; 6 Graze",
            "Weather: d100 | 1-70 Fair; 71-100 Rain",
            "Combat: d6 | 1:02: 1-3 AR; 4-6 DR | 3:01: 1-3 DR; 4-6 DE",
            "Spoilt: row 2: 2026-01-03 is a date, which a spreadsheet has made of a range",
        ];
        assert_eq!(charts, meant, "{file}");
        assert_eq!(import::omissions(&remarks), ["Left out, as a hidden sheet: Lists."]);
    }
}

#[test]
fn one_undo_takes_a_workbook_back() {
    let mut table = Table::scratch();
    import(&mut table, "import", sample("campaign.xlsx")).unwrap();
    assert!(shown(&mut table, "show Grêle").contains("side French · men 500"));
    assert!(shown(&mut table, "roll Combat column 7:2 = 4").contains("DE"));
    assert!(table.try_line("show \"First line\"").is_err());
    table.try_line("undo").unwrap(); // The roll.
    table.try_line("undo").unwrap();
    assert!(table.try_line("show Grêle").is_err() && table.try_line("chart Combat").is_err());
}

#[test]
fn one_sheet_can_be_asked_for_though_it_is_hidden() {
    for file in WORKBOOKS {
        let only = |sheet| Contents::unpack(&sample(file), Some(sheet)).map(Option::unwrap);
        assert_eq!(only("lists").unwrap().tables.len(), 1);
        assert_eq!(only("Navy").err().unwrap().message, "no sheet is called Navy");
    }
}

#[test]
fn an_army_list_has_a_row_for_each_unit() {
    let list = String::from_utf8(sample("vanguard.ros")).unwrap();
    let rows = [
        "0: Name,Faction,Models,pts (own),Entry (own),Category (own),Strength (own),Attacks (own),\
         Save (own)",
        "1: Alder Foot,Northmark,20,110,Pikemen,Core,3,1,5+",
        "2: Gunners,Free Towns,4,60",
        "3: Captain,Free Towns,1,65",
    ];
    assert_eq!(lines(&zipped(&[("Vanguard.ros", &list)])), rows);
    let mut table = Table::scratch();
    import(&mut table, "import", &list).unwrap();
    assert!(shown(&mut table, "show Alder").contains("side Northmark · men 20"));
}

#[test]
fn a_formula_that_was_never_worked_out_is_no_blank() {
    let file = xlsx(&[("A1", "name"), ("B1", "men"), ("A2", "Buffs"), ("B2", "=8*60")], &[]);
    assert_eq!(lines(&file)[1], "2: Buffs,=8*60");
}

#[test]
fn a_row_with_merged_cells_is_not_taken_for_a_header() {
    let cells =
        [("A1", "Buffs"), ("B1", "Red"), ("C1", "Lost"), ("A2", "Blues"), ("C2", "a"), ("D2", "b")];
    assert_eq!(
        lines(&xlsx(&cells, &["B1:B2", "C1:D1"])),
        ["1: Buffs,Red,Lost,Lost", "2: Blues,Red,a,b"]
    );
}

#[test]
fn far_corners_and_empty_repeats_cost_nothing() {
    let cells = [("A1", "a"), ("XFD1048576", "z")];
    assert_eq!(lines(&xlsx(&cells, &["A1:XFC1048575"])), ["1: a", "1048576: ,z"]);
    let empty = "<table-row number-rows-repeated='1048574'>\
        <table-cell number-columns-repeated='16384'/></table-row>";
    let last = "<table-row><table-cell><p>a<s/>b</p></table-cell></table-row>";
    assert_eq!(lines(&ods(&format!("{empty}{last}"))), ["1048575: a b"]);
}

#[test]
fn a_file_that_unpacks_past_a_limit_is_refused() {
    let repeated = |rows: u32, columns: u32, text: &str| {
        ods(&format!(
            "<table-row number-rows-repeated='{rows}'><table-cell \
             number-columns-repeated='{columns}'><p>{text}</p></table-cell></table-row>"
        ))
    };
    let padding = " ".repeat(limits::UNPACKED_BYTES as usize + 1);
    for (file, limit) in [
        (repeated(u32::MAX, 1, "x"), "10,000 rows"),
        (repeated(1, u32::MAX, "x"), "256 columns"),
        (repeated(1000, 1, &"x".repeat(20_000)), "16 MiB of text"),
        (zipped(&[("list.ros", &padding)]), "32 MiB"),
    ] {
        assert!(lines(&file)[0].ends_with(limit), "{limit}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(1743),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_workbook_is_read_or_refused_whole(
        file in prop::sample::select(&WORKBOOKS[..]),
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..8),
    ) {
        let mut bytes = sample(file);
        for (place, byte) in damage {
            *place.get_mut(&mut bytes) = byte;
        }
        let mut table = Table::scratch();
        if import(&mut table, "import", &bytes).is_err() {
            prop_assert_eq!(table.records(), []);
        }
    }
}
