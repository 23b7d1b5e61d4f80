//! Rosters as people head them, and the fields that their things come to have.

use serde_json::{Value, json};

use super::{import, shown};
use crate::tests::Table;

fn imported(sheet: &str) -> Table {
    let mut table = Table::scratch();
    import(&mut table, "import", sheet).unwrap_or_else(|fault| panic!("{fault}: {sheet}"));
    table
}

/// Holds a thing to some of its fields. Null is one that it lacks.
#[track_caller]
fn expect(table: &mut Table, name: &str, fields: Value) {
    let shown = table.try_line(&format!("show \"{name}\"")).unwrap().result;
    for (key, value) in fields.as_object().unwrap() {
        assert_eq!(shown.get(key).unwrap_or(&Value::Null), value, "{key} of {shown:?}");
    }
}

#[test]
fn a_roster_is_read_in_any_order_and_case() {
    let mut table = Table::scratch();
    let roster = "Order of battle;;;\nMEN;Regiment;Side;Colonel\n640,0;50th;X;Abercrombie\n\
                  1 200;Königsegg;Austrian;\n1840;Total;;";
    let answer = import(&mut table, "import", roster);
    assert!(table.show(&answer).contains("Kept as fields of their own: Colonel."));
    assert!(shown(&mut table, "show 50th").contains("side X · men 640"));
    assert!(shown(&mut table, "show konigsegg").contains("side Austrian · men 1200"));
    assert!(table.try_line("show Total").is_err());

    import(&mut table, "import", "unit,strength\n23rd,40\n24th,4.8E+01").unwrap();
    assert!(shown(&mut table, "show 24th").contains("men 48"));
    import(&mut table, "import", "name,kind,wall\ng1,gun,curtain\ncurtain,wall,").unwrap();
    assert!(shown(&mut table, "show g1").contains("wall curtain"));
}

#[test]
fn a_side_is_not_taken_for_another_that_begins_like_it() {
    let mut table = Table::scratch();
    import(&mut table, "import", "name,side\nArco,French Allies\nNavarre,French").unwrap();
    assert!(shown(&mut table, "show Navarre").contains("side French ·"));
}

#[test]
fn a_column_of_names_beside_throws_is_a_chart() {
    for chart in ["d4,Name\n1-4,Ligonier", "Range,Name\n1-2,Ligonier\n3-4,Saxe"] {
        let mut table = Table::scratch();
        import(&mut table, "import", chart).unwrap();
        assert!(shown(&mut table, "roll sheet = 1").contains("Ligonier"), "{chart}");
    }
}

#[test]
fn a_bad_roster_is_refused_whole() {
    for (rows, fault) in [
        ("name,men\n50th,48\n23rd,forty", "row 3: forty is not a number"),
        ("name,men\n50th,48\n23rd,1.200", "row 3: 1.200 could be a fraction or thousands"),
        ("name,men\n50th,48\n,40", "row 3: a name cannot be empty"),
        ("name,men\n50th,48\nKing's Own, 1st,40", "row 3: 40 is under no heading"),
        ("name,mne,side\n50th,48,British", "row 1: no field is called mne"),
        ("name,men,Men\n50th,48,40", "row 1: two columns are headed men"),
    ] {
        let mut table = Table::scratch();
        let message = import(&mut table, "import", rows).err().unwrap().message;
        assert!(message.ends_with(fault), "{message}");
        assert_eq!(table.records(), []);
    }
}

#[test]
fn a_heading_finds_its_field_or_makes_one() {
    for (sheet, fields) in [
        ("Unit,Nation,Models\nA,Red,9", json!({"side": "Red", "men": 9})),
        ("Name,Country,Figures\nA,Red,9", json!({"side": "Red", "men": 9, "casualties": 0})),
        ("Name,Men,Cost\nA,９,１２．５", json!({"men": 9, "cost": 12.5})),
        ("Name,Cost\nA,1.125\nB,2.5", json!({"cost": 1.125})),
        ("Name,Men,Bonus\nA,9,-0.5", json!({"bonus": -0.5})),
        ("Name,Army\nA,Red", json!({"side": "Red", "army": null})),
        ("Name,Kind,Army\nA,,North\nNorth,army,", json!({"side": null, "army": "North"})),
        ("Name,Faction,Army\nA,Red,North", json!({"side": "Red", "army": "North"})),
        ("Name,Nation,Side\nA,Hanover,Allies", json!({"side": "Allies", "nation": "Hanover"})),
        ("Name,Strength,Models\nA,4,9", json!({"men": 9, "strength": 4})),
        ("Name,Type\nA,Light Cavalry", json!({"type": "Light Cavalry", "arm": "cavalry"})),
        ("Name,Morale,State\nA,7,Ohio", json!({"morale": 7, "state": "Ohio"})),
        (
            "Name,Hit Points,Size,Range\nA,\"2,5\",-1,24",
            json!({"hit_points": 2.5, "size": -1, "range": 24}),
        ),
        (
            "Name,Save,Fight,Code\nA,4+,3/5,007",
            json!({"save": "4+", "fight": "3/5", "code": "007"}),
        ),
        ("Name,Attacks,Save\nA,1,3+\nB,2,4+", json!({"attacks": 1, "save": "3+"})),
        ("#,Name,Attacks\n1,A,2\n2,B,2\n3,C,1", json!({"number": 1, "attacks": 2})),
        ("Name,Men,Dice,Dice\nA,9,3,4", json!({"dice": 3, "dice_2": 4})),
        ("Name,Men (OWN)\nA,many", json!({"own_men": "many"})),
    ] {
        expect(&mut imported(sheet), "A", fields);
    }
    let mut table = Table::scratch();
    table.line("rules brands-hill");
    import(&mut table, "import", "Name,Figures\nA,2").unwrap();
    expect(&mut table, "A", json!({"casualties": 2, "men": null}));
}

#[test]
fn repeated_names_are_numbered_and_missing_ones_made() {
    let mut table = imported("name,men\nLine,1\nLine,2\nLine 2,3\nline,4");
    for (name, men) in [("Line", 1), ("Line 3", 2), ("Line 2", 3), ("Line 4", 4)] {
        expect(&mut table, name, json!({"men": men}));
    }
    expect(&mut imported("Type,Figures\nHussars,9\nHussars,8"), "Hussars 2", json!({"men": 8}));
    expect(&mut imported("Type,Cost\nOgres,90\nOrcs,45"), "Orcs", json!({"cost": 45}));
    expect(&mut imported("Regiment,Men\n50,48"), "Regiment 50", json!({"men": 48}));
    expect(&mut imported("Name,Side\nHesse,Hesse"), "Hesse 2", json!({"side": "Hesse"}));
}

#[test]
fn only_force_adds_the_same_roster_twice() {
    let mut table = imported("name,side\nLine,Red");
    assert!(import(&mut table, "import", "name,side\nLine,Red").is_err());
    import(&mut table, "import", "name,side\nLine,Blue").unwrap();
    import(&mut table, "force import", "name,side\nLine,Red").unwrap();
    expect(&mut table, "Line 2", json!({"side": "Blue"}));
    expect(&mut table, "Line 3", json!({"side": "Red"}));
}

#[test]
fn an_own_field_is_set_lost_and_emptied() {
    let mut table = imported("Name,Men,Hit Points,Morale,Colonel\nA,9,3,7,Webb\nB,9,,,");
    table.play("lose A 5 hit-points\nset B colonel Lord Orkney men 8\nset A morale 8 colonel none");
    expect(&mut table, "A", json!({"hit_points": 0, "morale": 8, "colonel": null}));
    expect(&mut table, "B", json!({"colonel": "Lord Orkney", "men": 8}));
    assert!(table.try_line("set B pins 2").err().unwrap().hint.unwrap().contains("force set"));
    assert!(table.try_line("set B colonl Webb").err().unwrap().hint.unwrap().contains("colonel?"));
    assert!(table.try_line("force set B name C").is_err());
    table.play("force set B pins 2\nset A 4 pins");
    expect(&mut table, "A", json!({"pins": 4}));
}

fn import_book(table: &mut Table, book: &str) {
    let path = table.home.path().join("book.md");
    std::fs::write(&path, book).unwrap();
    table.referee.answer(&format!("import \"{}\"", path.display())).unwrap();
}

#[test]
fn a_rulebook_reads_the_columns_that_it_declares() {
    const BOOK: &str = "```rules\nextend regiment\n  hit-points: number\n  save: number\n  elite: no\n\n\
        rule weigh\n  it: regiment\n  worth = it.hit-points + it.save\n  worth += 10 if it.elite\n  give worth\n```";
    const ROSTER: &str = "Name,Men,Hit Points,Save,Elite\nA,9,3,4+,Yes";
    let (mut before, mut after) = (imported(ROSTER), Table::scratch());
    import_book(&mut before, BOOK);
    import_book(&mut after, BOOK);
    import(&mut after, "import", ROSTER).unwrap();
    for mut table in [before, after] {
        assert_eq!(table.line("weigh A").result["worth"], 17);
    }
}

#[test]
fn rows_take_the_kind_and_the_types_of_the_active_rulebook() {
    const BOOK: &str = "## Troops\n\n| Sort | Bonus |\n|-|-|\n| Foot | 1 |\n| Horse | 2 |\n\n\
        ```rules\nkind band from Troops\n  hits: 0 to 9\n```";
    let mut table = Table::scratch();
    import_book(&mut table, BOOK);
    import(&mut table, "import", "Name,Type,Hits\nA,Horse,3\nHorse,,").unwrap();
    expect(&mut table, "A", json!({"kind": "band", "bonus": 2, "hits": 3}));
    expect(&mut table, "Horse", json!({"bonus": 2}));
}
