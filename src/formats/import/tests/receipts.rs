//! Everything in a file is used, named as left out, or refused.

use serde_json::json;

use super::{charts, import};
use crate::tests::Table;

const MAP: &str = "rules strategic\ndate 1 May 1758\nroad Ayr Bute 50 miles\nset Ayr side Red";

/// The answer to an import, or its refusal with its hint.
fn told(table: &mut Table, rest: &str, file: &str) -> String {
    let path = table.home.path().join("sheet.csv");
    std::fs::write(&path, file).unwrap();
    let answer = table.referee.answer(&rest.replace("FILE", &format!("\"{}\"", path.display())));
    answer.map_or_else(
        |fault| format!("{fault} {}", fault.hint.clone().unwrap_or_default()),
        |answer| answer.report.plain(),
    )
}

#[track_caller]
fn expect(set_up: &str, line: &str, file: &str, parts: &[&str]) -> Table {
    let mut table = Table::scratch();
    table.play(set_up);
    let told = told(&mut table, line, file);
    parts.iter().for_each(|part| assert!(told.contains(part), "no {part:?} in {told}"));
    table
}

#[test]
fn titles_sums_and_unread_columns_are_named() {
    let roads = "Our map\nFrom,To,Distance,Toll\nAyr,Bute,12,3\nTotal,,12,3";
    expect(
        MAP,
        "import FILE",
        roads,
        &["1 road", "taken for miles", "no place for: Toll", "Our map and Total 12 3"],
    );
    let roster = "Spring muster\nName,Men\nBuffs,480\nTotal,480";
    expect("", "import FILE", roster, &["roster of 1 regiment", "Spring muster and Total 480"]);
    expect(
        "",
        "import FILE",
        "Club chart\nd6,x\n1-3,a\n4-6,b\n* not at night",
        &["2 rows", "Club chart and * not at night"],
    );
}

#[test]
fn check_gives_the_same_receipt_and_changes_nothing() {
    let mut table = Table::scratch();
    let file = "Name,Men,Colonel\nBuffs,480,Howard\nTotal,480,";
    let checked = told(&mut table, "check FILE", file);
    assert_eq!(table.referee.journal.len(), 0);
    assert_eq!(
        checked,
        format!(
            "Nothing is changed. `import` would answer: {}",
            told(&mut table, "import FILE", file)
        )
    );
}

#[test]
fn a_sheets_headings_say_what_it_is() {
    for file in [
        "Army,Side,Place,Infantry\nRex,Red,Ayr,14",
        "Name,Side,Place,Infantry,General\nRex,Red,Ayr,14,Ney",
    ] {
        let mut table = expect(&format!("{MAP}\nfog on"), "import FILE", file, &["in secret"]);
        assert!(table.line("secret why").report.plain().contains("a roster of 1 army"));
        assert!(!table.line("show").report.plain().contains("Rex"));
        assert_eq!(table.line("secret show Rex").result["infantry"], 14);
    }
    let mut table = expect(MAP, "import FILE", "Ship,Attack,Defence\nKent,4,5", &["1 ship"]);
    assert_eq!(table.line("show Kent").result["defence"], 5);
    expect(MAP, "import FILE", "Army,Type,Men\nRed,Hussars,400", &["1 regiment"]);
}

#[test]
fn a_sheet_that_could_be_two_things_is_refused_until_it_is_told() {
    let file = "Name,Arm,Place,Infantry\nRex,infantry,Ayr,14";
    expect(MAP, "import FILE", file, &["regiments or armies", "`as armies`"]);
    expect(MAP, "import FILE as regiments", file, &["1 regiment"]);
    expect(MAP, "import FILE as armies", "Commander,Cavalry\nRex,3", &["1 army"]);
    expect(MAP, "import FILE as Fred", "Name,Men\nBuffs,480", &["no kind is called that"]);
    expect("rules charge", "import FILE as guns", "d6,x\n1-3,a\n4-6,b", &["guns: d6"]);
}

#[test]
fn a_refusal_speaks_of_what_the_file_seems_to_be() {
    for (file, seems) in [
        (
            "Invoice,Customer,Amount,Paid\n1041,Smith,12.50,yes\n1042,Jones,8.00,no",
            "a table headed Invoice, Customer",
        ),
        ("Dear Tom\nSee you on Friday", "2 lines of plain text"),
        ("<html><body><p>Rules</p></body></html>", "a web page"),
        ("%PDF-1.7", "a PDF"),
        ("From,To,Toll\nAyr,Bute,3", "a list of roads"),
        ("From,To,Miles", "it has no roads"),
    ] {
        expect("", "import FILE", file, &[seems]);
    }
}

#[test]
fn an_own_field_never_hides_a_real_one() {
    expect(MAP, "import FILE", "Town,Fort\nAyr,yes", &["says yes or no"]);
    let mut table = expect("", "import FILE", "Name,Morale\nBuffs,Veteran", &[]);
    assert_eq!(table.line("show Buffs").result["morale"], "Veteran");
    table.play("rules brands-hill\nset Buffs morale yes\nset Buffs own-morale Raw");
    let fields = table.line("show Buffs").result;
    assert_eq!((&fields["morale"], &fields["own_morale"]), (&json!(true), &json!("Raw")));
}

#[test]
fn arms_and_strengths_mean_what_they_say() {
    let file = "Name,Type\nA,cav\nB,Horse\nC,Horse Artillery\nD,Light Dragoons\nE,Pandours";
    let mut table = expect("", "import FILE", file, &["No arm can be told from Pandours"]);
    let arms = ["A", "B", "C", "D"]
        .map(|name| table.line(&format!("show \"{name}\"")).result["arm"].clone());
    assert_eq!(arms, ["cavalry", "cavalry", "artillery", "cavalry"]);
    let mut table = expect("", "import FILE", "Name,Arm,Strength\nGreys,Horse,6", &[]);
    assert_eq!(table.line("show Greys").result["arm"], "cavalry");
    assert_eq!(table.line("show Greys").result["men"], 6);
    for file in ["Name,Strength,Toughness\nOgre,6,5", "Name,Move,Strength,Save\nOgre,6,6,4+"] {
        let mut table = expect("", "import FILE", file, &["not taken for the men"]);
        assert_eq!(table.line("show Ogre").result["strength"], 6);
    }
}

#[test]
fn a_cell_that_a_spreadsheet_has_spoilt_is_refused_with_its_row() {
    for (file, fault) in [
        ("Name,Men,Pay\nBuffs,480,#REF!", "row 2: #REF!"),
        ("d6,x\n1-3,a\n4-6,#N/A", "row 3: #N/A"),
        ("d6,x\n1-3,01-Feb\n4-6,b", "row 2: 01-Feb is a date"),
        ("Name,Damage\nBuffs,2\nGreys,03-Jan", "row 3: 03-Jan is a date"),
        ("Name,Men\n\"Buffs,480\n\"Greys\",300", "row 2: a double quote is out of place"),
        (&format!("Name{}x\nBuffs", ",".repeat(300)), "256 columns"),
    ] {
        expect("", "import FILE", file, &[fault]);
    }
    expect("", "import FILE", "d6,Arrives\n1-3,3 June\n4-6,17 June 1775", &["Imported 1 chart"]);
    let mut table = Table::scratch();
    assert!(
        import(&mut table, "import", format!("Name,Men{}\nBuffs,480", ",".repeat(1000))).is_ok()
    );
}

#[test]
fn a_csv_cell_has_no_markup() {
    assert_eq!(
        charts("d4,x\n1-2,*/*\n3-4,<none> &amp; ~~a~~"),
        ["d4 | 1-2 */*; 3-4 <none> &amp; ~~a~~"]
    );
}

#[test]
fn a_chart_pasted_with_spaces_is_read_where_its_columns_are_plain() {
    for (text, read) in [
        (
            "d6 Sky\n1-2 Clear, dry\n3-5 2 days of rain\nand mud\n6 Storm",
            "d6 | 1-2 Clear, dry; 3-5 2 days of rain and mud; 6 Storm",
        ),
        ("d4 1:1 2:1\n1-2 AE NE\n3-4 NE DE", "d4 | 1:1: 1-2 AE; 3-4 NE | 2:1: 1-2 NE; 3-4 DE"),
        (
            "d4   Near     Far\n1-3  1 hit    Miss\n4    2 hits   1 hit",
            "d4 | Near: 1-3 1 hit; 4 2 hits | Far: 1-3 Miss; 4 1 hit",
        ),
        (
            "d4 Random Event\n1-2 Light rain\n3-4 Thick mist",
            "row 1: spaces alone do not show where its columns part",
        ),
    ] {
        assert_eq!(charts(text), [read]);
    }
}

#[test]
fn hidden_and_struck_rows_are_left_out_and_a_format_keeps_its_plus() {
    let row = |marks: &str, name: &str, style: &str| {
        format!(
            "<table-row {marks}><table-cell {style}><p>{name}</p></table-cell>\
            <table-cell value-type='float' value='4'><p>4+</p></table-cell></table-row>"
        )
    };
    let file = format!(
        "<?xml version='1.0'?><document><style name='x'><text-properties text-line-through-style='solid'/></style>\
        <spreadsheet><table><table-row><table-cell><p>Name</p></table-cell><table-cell><p>Save</p></table-cell>\
        </table-row>{}{}{}</table></spreadsheet></document>",
        row("", "Buffs", ""),
        row("visibility='collapse'", "Ambushers", ""),
        row("", "Greys", "style-name='x'"),
    );
    let mut table = expect(
        "",
        "import FILE",
        &file,
        &["Added 1", "a hidden row: Ambushers 4+", "struck out: Greys 4+"],
    );
    assert_eq!(table.line("show Buffs").result["save"], "4+");
    assert!(!table.line("journal").report.plain().contains("Ambushers"));
}
