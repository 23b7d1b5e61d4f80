//! The chronicle reads as a history.

use super::{expect_in_order, exported};
use crate::tests::Table;

const ARMIES: &str = "rules strategic\ndate 1 June 1708\nadd town Ghent side French\n\
    add army Eugene side Allies infantry 4 place Ghent\n\
    add army Villars side French infantry 2 place Ghent outside";

fn after(lines: &str) -> Table {
    let mut table = Table::scratch();
    table.play(ARMIES);
    table.play(lines);
    table
}

#[test]
fn a_battle_has_its_result_and_losses_first_and_its_rounds_folded() {
    let mut table = after("battle Eugene Villars = 2 hits 0 hits\nbreak-off");
    // Two shattered brigades of 2,500 regroup as one.
    let expected = [
        "### The battle of Ghent",
        "**Eugene defeated Villars.**",
        "| Eugene | 10,000 men | none | 10,000 men |",
        "| Villars | 5,000 men | 2,500 men | 2,500 men |",
        "<details><summary>How it went: 2 entries",
        "| hits |",
        "was broken off",
        "</details>",
    ];
    expect_in_order(&exported(&mut table, "story.md"), &expected);
}

#[test]
fn a_battle_on_the_table_is_one_section_and_leaves_no_chart() {
    let lines = "next = roll\ntabletop Eugene Villars\nvolley E1 V1 = roll\nnext = roll\nend-battle Villars 0";
    let page = exported(&mut after(lines), "story.md");
    assert_eq!(page.matches("### The battle").count(), 1, "{page}");
    expect_in_order(&page, &["How it went", "E1", "the table was cleared", "</details>"]);
    assert!(!page.contains("Efficiency"), "{page}");
}

#[test]
fn a_siege_runs_from_its_first_day_to_its_last() {
    let lines = "add town Mons side French fort 6\nset Eugene place Mons\n\
        besiege Mons with Eugene\nadvance 1 month\nsurrender Mons = 6";
    let expected = [
        "### The siege of Mons",
        "1 June 1708 to 1 July 1708",
        "**Mons surrendered to Eugene.**",
        "**Mons passed from French to Allies.**",
    ];
    expect_in_order(&exported(&mut after(lines), "story.md"), &expected);
}

#[test]
fn a_corrected_battle_is_told_as_corrected_with_an_erratum_outside_it() {
    let mut table = after("battle Eugene Villars = 0 hits 0 hits\nfix 6 = 2 hits 0 hits");
    let page = exported(&mut table, "story.md");
    let expected =
        ["**Eugene defeated Villars.**", "</details>", "> Erratum, 6 March 2026: entry 6"];
    expect_in_order(&page, &expected);
}

#[test]
fn a_town_changing_hands_is_an_event() {
    let page = exported(&mut after("set Ghent side Allies"), "story.md");
    assert!(page.contains("**Ghent passed from French to Allies.**"), "{page}");
    assert!(!page.contains("referee sets"), "{page}");
}

#[test]
fn a_dead_army_stays_in_the_order_of_battle_as_lost() {
    let mut table = after("battle Eugene Villars = 4 hits 0 hits\nbreak-off");
    let page = exported(&mut table, "story.md");
    let (_, orders) = page.split_once("## Orders of battle").unwrap();
    assert!(
        orders.contains("| Eugene | 4 infantry") && orders.contains("| Villars | LOST |"),
        "{orders}"
    );
}

#[test]
fn what_the_fog_hides_is_not_told_as_lost_or_as_whole() {
    let lines = "add town Mons side French fort 6\nset Eugene place Mons\n\
        besiege Mons with Eugene\nfog on\nadvance 3 days";
    let page = exported(&mut after(lines), "story.md for French");
    expect_in_order(
        &page,
        &["since 1 June 1708", "| Eugene | 10,000 men | not known | not known |"],
    );
    assert!(page.contains("| Men | French |") && !page.contains("| Men | Allies |"), "{page}");
}

#[test]
fn a_chart_is_spaced_by_date() {
    let mut table = Table::scratch();
    table.play(
        "date 1 June 1756\nadd regiment 50th side British men 40\nlose 50th 10\n\
         advance 10 days\nlose 50th 10\nadvance 89 days",
    );
    // The second loss is on day 10 of 100, and the chart is 400 wide.
    let page = exported(&mut table, "story.html");
    assert!(page.contains(" 40.0,37.5 40.0,75.0 400.0,75.0\""), "{page}");
}

fn chronicle_of(lines: &str) -> String {
    let mut table = Table::scratch();
    table.play(lines);
    exported(&mut table, "story.md")
}

#[test]
fn held_fire_is_part_of_the_siege() {
    let page = chronicle_of("add wall curtain\nadd gun d1\nadd gun d2\nhold-fire d1 d2");
    expect_in_order(&page, &["### The siege", "d1 and d2 held their fire.", "</details>"]);
}

const BRANDS_HILL: &str = "rules brands-hill\nadd regiment 50th side British\n\
    add regiment Prescott side American";

#[test]
fn a_regiment_that_withdraws_is_not_lost() {
    let page = chronicle_of(&format!("{BRANDS_HILL}\nlose 50th 3 el\nwithdraw 50th"));
    let expected = [
        "British 1 of 1 and American 1 of 1. Withdrawn: 50th.**",
        "| 7 levels |",
        "50th WITHDREW from the battle.",
    ];
    expect_in_order(&page, &expected);
}

#[test]
fn the_battle_tells_who_moved_first() {
    let page = chronicle_of(&format!("{BRANDS_HILL}\nfirst American"));
    expect_in_order(&page, &["### The battle", "The first half of each bound went to American."]);
}

#[test]
fn a_capitulation_ends_its_siege_as_a_surrender_does() {
    let siege = "add town Mons side French fort 6\nset Eugene place Mons\nbesiege Mons with Eugene";
    let mut table = after(&format!("{siege}\ncapitulate Mons"));
    let expected = [
        "### The siege of Mons",
        "**Mons surrendered to Eugene.**",
        "CAPITULATED",
        "**Mons passed from French to Allies.**",
    ];
    expect_in_order(&exported(&mut table, "story.md"), &expected);
}

#[test]
fn each_victory_ends_a_battle() {
    let battle = "volley 50th Prescott = 1 hit\nvictory British";
    let page = chronicle_of(&format!("{BRANDS_HILL}\n{battle}\n{battle}"));
    let section = ["### The battle", "**Victory went to British. Regiments still", "</details>"];
    expect_in_order(&page, &section.repeat(2));
}

#[test]
fn a_victory_ends_only_the_fights_of_its_side() {
    let battle = "add side Dutch\nbattle Eugene Villars = 0 hits 0 hits";
    let page = exported(&mut after(&format!("{battle}\nvictory Allies")), "story.md");
    expect_in_order(&page, &["### The battle of Ghent", "**Victory went to Allies."]);
    let page = exported(&mut after(&format!("{battle}\nvictory Dutch")), "story.md");
    expect_in_order(&page, &["**It was undecided", "</details>", "**VICTORY went to Dutch.**"]);
}

#[test]
fn a_victory_is_a_major_event_where_there_is_no_battle() {
    for opening in ["rules none", "rules skirmish", "add wall curtain\nend-siege fallen"] {
        let page = chronicle_of(&format!("{opening}\nadd side Red\nvictory Red"));
        expect_in_order(&page, &["**VICTORY went to Red.**"]);
    }
}

#[test]
fn a_secret_victory_is_not_in_the_public_chronicle() {
    let lines =
        "volley 50th Prescott = 1 hit\nsecret victory British\nvolley Prescott 50th = 1 hit";
    let page = chronicle_of(&format!("{BRANDS_HILL}\n{lines}"));
    assert!(!page.to_lowercase().contains("victory"), "{page}");
}

#[test]
fn it_gives_the_referee_no_instructions() {
    let page = chronicle_of(&format!("{BRANDS_HILL}\nlose 50th 10 el\nset Prescott men 0"));
    let (story, orders) = page.split_once("## Orders of battle").unwrap();
    assert!(story.contains("50th lost") && orders.contains("| 50th | LOST |"), "{page}");
    assert!(!story.contains("Take ") && !story.contains("referee sets"), "{page}");
}

#[test]
fn a_sortie_and_an_escalade_are_turning_points_of_a_siege() {
    let siege = "rules charge\nadd wall curtain\nadd regiment Royal side French men 48";
    let page = chronicle_of(&format!("{siege}\naction sortie\nforce ladder Royal = roll"));
    let (before_the_fold, _) = page.split_once("How it went").unwrap();
    let told = before_the_fold.to_lowercase();
    assert!(told.contains("sortie") && told.contains("ladder"), "{page}");
}
