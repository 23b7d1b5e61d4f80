//! Charts as they are really written, from the file to the answer.

use std::fs;

use super::Table;
use crate::base::text::tidy;

/// Saves a file, and plays lines in which `FILE` stands for it. Each answer must have its text.
#[track_caller]
fn play(name: &str, file: impl AsRef<[u8]>, exchanges: &[(&str, &str)]) -> Table {
    let mut table = Table::new();
    let path = table.home.path().join(name);
    fs::write(&path, file).unwrap();
    for (line, expected) in exchanges {
        let shown = shown(&mut table, &line.replace("FILE", &format!("\"{}\"", path.display())));
        assert!(shown.contains(expected), "`{line}` gave: {shown}");
    }
    table
}

fn shown(table: &mut Table, line: &str) -> String {
    let answer = table.referee.answer(line);
    tidy(&table.show(&answer))
}

#[test]
fn plain_throws_nothing_and_survives_editing() {
    let exchanges = [
        ("import FILE", "Its results throw 2d6 at 1-3; with `plain`"),
        ("roll t = 4", "Roll a d6 for the colonel"),
        ("force import FILE plain", "as its header says; 2 rows. `roll t`"),
        ("roll t = 1", "2d6 men desert"),
        ("edit t", "Wrote"),
        ("roll t = 1", "2d6 men desert"),
    ];
    play("t.csv", "d6,x\n1-3,2d6 men desert\n4-6,Roll a d6 for the colonel", &exchanges);
}

#[test]
fn a_row_that_begins_with_a_code_is_no_header() {
    let exchanges = [("import FILE", "t: d4, as its header"), ("roll t 1:1 = 4", "D2")];
    play("t.csv", "1:1,d4,2:1\nA1,1-2,EX\nD1,3,D2\nD2,4,DE", &exchanges);
}

#[test]
fn only_a_usual_throw_is_guessed() {
    for rows in [
        "Roll,x\n-5 to 3,a\n4-16,b",
        "Roll,x\n1-3,a\n4-7,b",
        "Roll,x\n0 or less,b\n1-6,a\n7+,c",
        "Roll,x\n3 or less,a\n4-9,b\n10+,c",
        "Modified roll,x\n1-3,a\n4-12,b",
        "Level,x\n1-3,a\n4-20,b",
        "Turn,x\n1,a\n2,b\n3,b\n4,b",
        "No.,x\n1,a\n2,b\n3,b\n4,b",
    ] {
        let exchanges = [
            ("force import FILE", "`import FILE dice d10`"),
            ("import FILE dice d4", "t: d4, as you say"),
            ("roll t = 1", "A"),
        ];
        play("t.csv", rows, &exchanges);
    }
    play("t.csv", "Roll,x\n2 or less,a\n3-11,b\n12+,c", &[("import FILE", "2d6, from the span")]);
    play("t.csv", "Combat (d10)\nRoll,x\n-5 to 3,a\n4-16,b", &[("import FILE", "t: d10, as its")]);
}

#[test]
fn a_file_that_is_no_chart_is_not_told_to_force() {
    for file in [
        "Item,Cost\nRope,5\nTent,40\nMule,75",
        "1,Rope\n40,Tent\n100,Mule",
        "Dear Sir,\nthank you",
        "|a|b|\n|-|-|\n|c|d|\n\n|Item|Cost|\n|-|-|\n|Rope|1|\n|Mule|20|",
        "Item,Cost,Weight\nRope,5,2\nTent,40,20",
    ] {
        let mut table = play("t.txt", file, &[]);
        let line = format!("import \"{}\"", table.home.path().join("t.txt").display());
        let shown = shown(&mut table, &line);
        assert!(shown.starts_with("error") && !shown.contains("force"), "{shown}");
    }
}

#[test]
fn a_folded_list_is_one_list() {
    for page in [
        "# Colonels (d6)\n\n| | | | |\n|-|-|-|-|\n|1|Rash|4|Idle|\n|2|Timid|5|Steady|\n|3|Ill|6|Old|",
        "# Colonels\n\n|1|Rash|3|Ill|5|Steady|\n|-|-|-|-|-|-|\n|2|Timid|4|Idle|6|Old|",
        "# Colonels\n\n|1|Rash|2|Ill|\n|-|-|-|-|\n|3|Timid|4|Idle|\n|5|Steady|6|Old|",
        "# Colonels\n\n|d6|Trait|||\n|-|-|-|-|\n|1|Rash|5|Steady|\n|2|Ill|6|Old|\n|3-4|Idle|||",
        "# Staff (d6)\n## Colonels\n\n|#|Trait|#|Trait|\n|-|-|-|-|\n|1-2|Rash|5|Steady|\n|3-4|Ill|6|Old|",
    ] {
        let mut table = play("t.md", page, &[("import FILE", ": d6,")]);
        assert_eq!(table.line("roll Colonels = 5").result["outcome"], "Steady", "{page}");
    }
}

#[test]
fn weights_and_percentages_are_shares_of_a_die() {
    for file in [
        "Weight,Weather\n3,Dry\n0,Snow\n1,Wet",
        "Weather,Frequency\nDry,49.5\nWet,16.5",
        "%,Weather\n75,Dry\n25,Wet\n100,Total",
        "Name,Chance\nDry,75%\nWet,25%",
        "Weather;Probability\nDry;0,75\nWet;0,25",
        "Dry,75%\nWet,25%",
        "Weather,Dry,Wet\nWeight,3,1",
    ] {
        play("t.csv", file, &[("import FILE", "by its weights"), ("odds roll t", "Dry 75%")]);
    }
    play("t.csv", "Weight,x\n33,a\n33,b", &[("import FILE", ""), ("odds roll t", "a 50%")]);
    play("t.csv", "Weight,x\n,a\n2,b\n1,c", &[("import FILE", "row 2 has no weight")]);
    play("t.csv", "%,x\n50,a\n45,b", &[("import FILE", "come to 95, not 100")]);
    play("t.csv", "%,x\n01-50,a\n51-00,b", &[("import FILE", "d100, from the span")]);
    let seasons = [("import FILE", ""), ("odds roll t winter", "Wet 60%")];
    play("t.csv", "Weather,Summer %,Winter %\nDry,80,40\nWet,20,60", &seasons);
}

#[test]
fn what_foundry_means_is_kept_or_said_to_be_lost() {
    let tables = r#"[
        {"name": "Convoy", "formula": "1d6x", "replacement": false, "results": [
            {"range": [1, 3], "name": "Ambush", "description": "<p>Lose a wagon</p>"},
            {"range": [3, 4], "name": "Rain"},
            {"range": [5, 6], "name": "Spies", "documentUuid": "RollTable.x"},
            {"range": [7, 99], "text": "Loot", "documentCollection": "RollTable"}]},
        {"name": "Loot", "formula": "1d2", "results": [{"range": [1, 2], "text": "Brandy"}]},
        {"name": "Luck", "formula": "1d4 + @luck", "results": [{"range": [1, 4], "text": "No"}]}]"#;
    for said in [
        "Foundry's 1d6x is written 1d6!6 here",
        "Rows overlap at 3",
        "here it can come up again",
        "Convoy draws on Spies, which is not a chart here",
        "Not taken: Luck: we have no dice like Foundry's 1d4 + @luck",
    ] {
        play("t.json", tables, &[("import FILE", said)]);
    }
    let exchanges = [
        ("import FILE dice d4", "Luck: d4, as you say"),
        ("roll convoy = 3", "Ambush; Rain Lose a wagon"),
        ("roll convoy = 5", "Spies"),
        ("edit convoy", "Wrote"),
        ("roll convoy = 1", "Ambush Lose a wagon"),
        ("roll convoy = 6 2 1", "Then Loot: Brandy"),
    ];
    play("t.json", tables, &exchanges);
    let circle = r#"{"name": "Again", "results": [{"text": "Again", "collection": "RollTable"}]}"#;
    play("t.json", circle, &[("import FILE", "in a circle"), ("roll again = 1", "Again")]);
}

#[test]
fn a_code_page_is_never_guessed_and_can_be_named() {
    let exchanges = [
        ("import FILE", "line 2 reads: £ódŸ,640"),
        ("import FILE encoding 1250", "Added 1: Łódź."),
        ("import FILE encoding klingon", "no encoding called klingon"),
    ];
    play("t.csv", b"name,men\r\n\xa3\xf3d\x9f,640", &exchanges);
    play(
        "t.csv",
        b"name,men\nK\x9anigsegg,640",
        &[("import FILE encoding mac", "Added 1: Königsegg.")],
    );
}

#[test]
fn a_row_that_no_throw_gives_is_left_out_and_named() {
    let exchanges = [("import FILE", "Left out, as no throw gives it: Frozen.")];
    play("t.csv", "Roll,River\n1-4,Low\n5-6,High\n--,Frozen", &exchanges);
}

#[test]
fn columns_that_are_one_result_are_shown_together() {
    let exchanges = [
        ("import FILE", "columns Wound and Effect, shown together"),
        ("roll t = 4 2", "Wound: Ball in the arm · Effect: Misses 2 games"),
        ("roll t wound = 4", "Ball in the arm Column Wound."),
    ];
    let wounds = "d6,Wound,Effect\n1-3,Graze,Fights on\n4-6,Ball in the arm,Misses d3 games";
    play("t.csv", wounds, &exchanges);
}

#[test]
fn a_d66_is_read_as_digits() {
    let exchanges = [
        ("import FILE", ""),
        ("roll t +1 = 3 6", "Powder 36 +1 is 41."),
        ("roll t -7 = 52", "Powder 52 -7 is 41."),
        ("roll t -1 = 11", "Nothing 6 is off the chart"),
        ("roll t = 27", "has no 7"),
        ("2d66 = 23 4 5", "68"),
        ("2d6 = 23", "has no 23"),
    ];
    play("t.csv", "D66,Find\n11-36,Nothing\n41-66,Powder", &exchanges);
}

#[test]
fn a_repeated_heading_takes_its_parent() {
    let table = "\n\nd4|x\n-|-\n1-4|Wet\n\n";
    let page =
        format!("# Year\n## Spring\n### Sky{table}## Autumn\n### Sky{table}### Roads{table}");
    let names = "Spring Sky: d4, as its header says; 1 row. Autumn Sky: d4, as its header says; 1 row. Roads: d4";
    play("t.md", page, &[("import FILE", names)]);
    for header in ["d4,Foot,,Horse,\n,Near,Far,Near,Far", ",Foot,,Horse,\nd4,Near,Far,Near,Far"] {
        let exchanges = [
            ("import FILE", "Foot Near, Foot Far, Horse Near and Horse Far"),
            ("roll t horse near = 1", "Rout"),
        ];
        play("t.csv", format!("{header}\n1-4,Hit,Miss,Rout,Miss"), &exchanges);
    }
}

#[test]
fn an_edited_chart_keeps_its_name_whatever_that_is() {
    for name in ["Hit/Miss", "Charge", "Brands Hill", "Why?", "50%2F", "~Fog", "Aux"] {
        let import = format!("import FILE as \"{name}\"");
        let mut table = play("t.csv", "d4,x\n1-4,Old", &[(&import, "Imported")]);
        let listed = table.line("chart").result;
        let written = table.line(&format!("edit \"{name}\"")).result;
        let file = written["file"].as_str().unwrap();
        fs::write(file, fs::read_to_string(file).unwrap().replace("Old", "New")).unwrap();
        assert_eq!(table.line("chart").result, listed);
        assert_eq!(shown(&mut table, &format!("roll \"{name}\" = 1")), "New");
        table.play("edit charge rules\nrulings");
    }
}

#[test]
fn odds_put_numbers_in_order() {
    let exchanges = [("import FILE", ""), ("odds roll t", "Outcome 6 men 17%")];
    play("t.csv", "d6,x\n1-3,40 men\n4,6 men\n5-6,100 men", &exchanges);
    let exchanges = [("import FILE", ""), ("odds roll t", "Outcome Lose 6 50%")];
    play("t.csv", "d6,x\n1-3,Lose 40\n4-6,Lose 6", &exchanges);
}
