//! Markdown, as a page of charts and as a rulebook.

use std::fs;

use super::{charts, import, shown};
use crate::base::text::tidy;
use crate::tests::Table;

const FIRE: &str = "## Fire\n\n| d6 | Result |\n|-|-|\n| 1-3 | Miss |\n";
const RULES: &str = "\n```rules\nrule look\n  at: measure\n  say \"{Fire[1, at]}\"\n```\n";

fn answer(table: &mut Table, page: &str) -> String {
    let answer = import(table, "import", page);
    tidy(&table.show(&answer))
}

#[test]
fn a_row_with_more_cells_than_its_header_is_refused() {
    for row in ["| 4-6 | Hit | pinned |", "4-6 | Hit | pinned", "| 4-6 | Hit || pinned"] {
        let refusal = "row 6 has more cells than the header: pinned";
        assert_eq!(charts(&format!("{FIRE}{row}\n")), [refusal]);
    }
    for row in ["| 4-6 | Hit | | |", "| 4-6 | Hit | <!-- fine -->", "4-6 | Hit  \r"] {
        assert_eq!(charts(&format!("{FIRE}{row}\n")), ["d6 | 1-3 Miss; 4-6 Hit"], "{row}");
    }
    assert_eq!(charts(&format!("{FIRE}| 4-6 | a \\| b |")), ["d6 | 1-3 Miss; 4-6 a | b"]);
    assert_eq!(charts("|d4|a|b|\n|-|-|-|\n|1-3|x\n|4|y|z"), ["d4 | a: 1-3 x; 4 y | b: 1-3 -; 4 z"]);
}

#[test]
fn what_a_page_holds_and_is_not_taken_is_named() {
    let page = format!(
        "{FIRE}| ~~4-5~~ | Graze |\n| 4-6 | ~~Kill~~ Hit |\nAdd one in fog\n\n\
        ## Wind\n\n<table><tr><td>1-6</td><td>Calm</td></tr></table>\n\n\
        ## Rain\n\n| d6 | Result |\n| 1-6 | Wet |\n\n\
        ## Snow\n\n```\n| d6 | Result |\n|-|-|\n| 1-6 | Deep |\n```\n\n\
        ## Hail\n\n| d6 | Result |\n|-|-|\n| 1-6 | Hard | cold |\n"
    );
    let answer = answer(&mut Table::scratch(), &page);
    for named in [
        "Imported 1 chart",
        "struck out: row 6 (4-5 Graze) and Kill in row 7",
        "no row of it: Add one in fog",
        "written in HTML: a table under Wind",
        "does not fit: a table under Rain",
        "block of code: a table under Snow",
        "more cells than the header: a table under Hail (row 31)",
    ] {
        assert!(answer.contains(named), "{named} in {answer}");
    }
    assert!(charts("<table><tr><td>1-6</td></tr></table>")[0].contains("written in HTML"));
}

#[test]
fn a_heading_means_the_same_in_a_chart_and_in_a_rulebook() {
    for (headings, value) in [
        ("0-6 yds | 7-12 yds", "6.5"),
        ("under 6 m | 6 m or more", "6"),
        ("-2/-1 | 0/+1", "1"),
        ("1 to 1 | 2 to 1", "2.5"),
        ("½ | 1½", "2"),
    ] {
        let page =
            format!("## Fire\n\n| d6 | {headings} |\n|-|-|-|\n| 1-6 | Near | ~~No~~ Far |\n");
        for (file, line) in [(page.clone(), "roll Fire column"), (page + RULES, "look")] {
            let mut table = Table::scratch();
            import(&mut table, "import", file).unwrap();
            let answer = shown(&mut table, &format!("{line} {value}"));
            assert!(answer.starts_with("Far"), "{line} {value} among {headings}: {answer}");
        }
    }
}

#[test]
fn headings_with_units_must_fit_together_only_if_they_are_read_by_number() {
    let page = "## Fire\n\n| d6 | 0-6 yds | 6-12 yds |\n|-|-|-|\n| 1-6 | Near | Far |\n";
    assert!(answer(&mut Table::scratch(), &format!("{page}{RULES}")).contains("overlap"));
    let by_name =
        RULES.replace("say \"{Fire[1, at]}\"", "far = Fire[at, \"6-12 yds\"]\n  say \"{far}\"");
    import(&mut Table::scratch(), "import", format!("{page}{by_name}")).unwrap();
}

#[test]
fn a_slip_keeps_a_new_rulebook_out_but_one_in_a_campaign_plays_on() {
    for (row, slip) in
        [("| 1-6 | Hit | pinned |", "more cells"), ("| 1-6 | ~~Hit~~ |", "struck out")]
    {
        let book = format!("## Fire\n\n| d6 | 1 |\n|-|-|\n{row}\n{RULES}");
        let mut table = Table::scratch();
        let refusal = answer(&mut table, &book);
        assert!(refusal.contains("line 5") && refusal.contains(slip), "{refusal}");
        let folder = table.home.path().join("tables");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("old.md"), book).unwrap();
        let answer = shown(&mut table, "old:look 1");
        assert!(answer.contains("Hit"), "{answer}");
    }
}
