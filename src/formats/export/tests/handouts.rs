//! Each side's page has its own news, once.

use std::fs;

use super::expect_in_order;
use crate::tests::Table;

/// The pages of the Allies and the French.
fn handouts(table: &mut Table, line: &str) -> [String; 2] {
    let files = table.line(line).result["files"].clone();
    [0, 1].map(|side| fs::read_to_string(files[side].as_str().unwrap()).unwrap())
}

fn campaign(lines: &str) -> Table {
    let mut table = Table::scratch();
    table.play("rules strategic\ndate 1 June 1708\nadd side Allies\nadd side French");
    table.play(lines);
    table
}

#[test]
fn news_is_told_once() {
    let mut table = campaign("note A wet spring");
    assert!(handouts(&mut table, "handouts june").iter().all(|it| it.contains("A wet spring")));
    table.play("advance 1 week\nnote A dry summer");
    let [page, _] = handouts(&mut table, "handouts july");
    expect_in_order(&page, &["8 June 1708", "since 1 June 1708", "What is new", "A dry summer"]);
    assert!(!page.contains("A wet spring"));

    assert!(table.try_line("handouts july").is_err());
    assert_eq!(handouts(&mut table, "force handouts july")[0], page);
    expect_in_order(&handouts(&mut table, "handouts august")[0], &["What is new", "Nothing."]);
}

#[test]
fn undoing_handouts_makes_their_news_new_again() {
    let mut table = campaign("note A wet spring\nhandouts june\nundo");
    assert!(handouts(&mut table, "handouts again")[0].contains("A wet spring"));
}

#[test]
fn a_letter_is_for_its_side_alone_once_it_has_come() {
    let mut table = campaign("dispatch 2 weeks Allies Hold Brussels\ntell French A spy is caught");
    let [allies, french] = handouts(&mut table, "handouts june");
    assert!(!allies.contains("Hold Brussels") && !allies.contains("A spy"));
    expect_in_order(&french, &["Letters received", "A spy is caught", "What is new"]);
    table.play("advance 2 weeks");
    let [allies, french] = handouts(&mut table, "handouts july");
    expect_in_order(&allies, &["Letters received", "Hold Brussels", "What is new"]);
    assert!(!french.contains("Hold Brussels") && !french.contains("A spy"));
}

#[test]
fn an_old_secret_is_news_when_it_is_revealed() {
    let mut table = campaign("secret note The mayor is bribed\nhandouts june\nreveal 5");
    assert!(handouts(&mut table, "handouts july")[1].contains("The mayor is bribed"));
}

#[test]
fn a_correction_reaches_only_those_who_were_misinformed() {
    let mut table = campaign(
        "tell French The ford is dry\nnote A comet\nhandouts june\n\
         secret fix 5 tell French The ford is deep\nstrike 6",
    );
    let [allies, french] = handouts(&mut table, "handouts july");
    let told = ["Letters", "is deep", "Corrections", "Disregard: For French: The ford is dry"];
    expect_in_order(&french, &told);
    expect_in_order(&allies, &["Disregard: A comet", "Erratum, 6 March 2026"]);
    assert!(!allies.contains("ford"));
    assert!(!handouts(&mut table, "handouts august")[1].contains("ford"));
}

const BLIND: &str = "road Ghent Lille 50 miles\nset Lille side French\n\
    add army Eugene side Allies infantry 9 place Ghent\n\
    add army Villars side French infantry 2 place Lille\nfog on\nhandouts before";

#[test]
fn the_enemy_is_a_ghost_where_he_was_last_seen() {
    let mut table = campaign(BLIND);
    table.play("sighting Allies Villars at Ghent about 30000\nadvance 3 days");
    let [allies, french] = handouts(&mut table, "handouts june");
    expect_in_order(&allies, &["class=\"ghost\"", ">Villars<", ">1 Jun 1708<", "</svg></div>"]);
    expect_in_order(&allies, &["The enemy", "Villars", "30,000 men, seen at Ghent", "3 days ago"]);
    assert!(!allies.contains("2 infantry") && !french.contains("Eugene"));
}

#[test]
fn both_sides_know_who_won_in_the_fog_but_not_each_others_strength() {
    let mut table = campaign(BLIND);
    table.play(
        "march Eugene to Lille\nsecret advance 2 weeks\n\
         battle Eugene Villars = 2 hits 1 hit\nsecret break-off",
    );
    let [allies, french] = handouts(&mut table, "handouts june");
    let result = ["The battle of Lille", "Eugene defeats Villars."];
    expect_in_order(&allies, &[&result[..], &["22,500 men", "at least 2,500 men"]].concat());
    expect_in_order(&french, &[&result[..], &["about 25,000 men", "at least 1,250 men"]].concat());
    assert!(!french.contains("22,500"));
}

#[test]
fn a_battle_in_the_fog_tells_only_its_own_side_what_an_army_has_left() {
    let held = "set Eugene place Lille cavalry 4\nreserve Eugene 3 cavalry";
    for ending in ["secret break-off", "march Eugene to Ghent", "next = roll"] {
        let mut table = campaign(&format!("{BLIND}\n{held}"));
        table.play(&format!("battle Eugene Villars = 1 hit 0 hits 2 hits\n{ending}"));
        let [allies, french] = handouts(&mut table, "handouts june");
        for own in ["Eugene has 11 units fresh", "8 infantry, 4 cavalry, 3 of them in reserve"] {
            assert!(allies.contains(own), "{ending}: {own}");
        }
        for hidden in ["11 units", ">11<", "8 infantry", "cavalry", "reserve"] {
            assert!(!french.contains(hidden), "{ending}: {hidden}");
        }
        assert!(french.contains("Eugene lost 2,500") && !allies.contains("Villars has 1"));
    }
}

#[test]
fn what_hidden_armies_do_to_a_town_is_public_on_its_own_date() {
    let opening = "set Lille fort 1\nset Villars place Ghent\nset Eugene place Lille\n\
        advance 2 days\nbesiege Lille with Eugene\nadvance 3 days";
    for (deed, told) in [
        ("battle Eugene Lille = 0 hits 1 hit 0 hits", "Lille has fallen"),
        ("secret capitulate Lille", "Lille has fallen"),
        ("force march Eugene to Ghent", "The siege of Lille is LIFTED."),
        ("secret set Lille side Allies", "Lille is now held by Allies."),
    ] {
        let mut table = campaign(&format!("{BLIND}\n{opening}\n{deed}\nadvance 4 days"));
        let journal = table.line("journal all").report.plain();
        let (_, since) = journal.split_once("FOG OF WAR").unwrap();
        expect_in_order(since, &["LILLE IS BESIEGED", "6 June 1708", told, "10 June 1708"]);
        assert!(!since.contains("Eugene") && !since.contains("(secret)"), "{since}");
    }
}

#[test]
fn one_side_may_have_its_handout_without_the_others_losing_their_news() {
    let mut table = campaign("note A wet spring");
    let files = table.line("handouts early for French").result["files"].clone();
    assert_eq!(fs::read_dir(table.home.path().join("early")).unwrap().count(), 2);
    let file = files[0].as_str().unwrap();
    assert!(file.ends_with("French.html") && fs::read_to_string(file).unwrap().contains("A wet"));
    let [allies, french] = handouts(&mut table, "handouts june");
    assert!(allies.contains("A wet spring") && !french.contains("A wet spring"));
}

#[test]
fn an_enemy_wiped_out_in_the_fog_keeps_its_name_and_leaves_no_ghost() {
    let lines = "set Eugene place Lille\nbattle Eugene Villars = 4 hits 0 hits\nsecret break-off";
    let [page, _] = handouts(&mut campaign(&format!("{BLIND}\n{lines}")), "handouts june");
    expect_in_order(&page, &["Eugene defeats Villars.", "at least 5,000 men", ">none<"]);
    assert!(!page.contains("class=\"ghost\""));
}

#[test]
fn a_battle_on_the_table_is_hidden_only_from_a_third_side() {
    for (third, is_open) in [("note None", true), ("add side Dutch", false)] {
        let mut table = campaign(&format!("{third}\n{BLIND}\nset Eugene place Lille"));
        table.line("secret tabletop Eugene Villars");
        assert_eq!(table.line("lose V1 3 el").result.get("secret").is_none(), is_open);
        table.line("secret end-battle accept");
        let files = table.line("handouts june").result["files"].clone();
        let pages = files.as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        let has_it = pages.map(|page| fs::read_to_string(page).unwrap().contains("V1"));
        assert_eq!(Vec::from_iter(has_it), [true, true, false][..3 - usize::from(is_open)]);
    }
}

#[test]
fn the_end_of_a_siege_is_news_though_its_beginning_is_not() {
    let mut table = campaign(
        "add town Mons side French fort 6\nadd army Eugene side Allies infantry 10 magazine\n\
         besiege Mons with Eugene\nhandouts june\nnext = 6",
    );
    let [page, _] = handouts(&mut table, "handouts july");
    expect_in_order(&page, &["The siege of Mons", "Mons surrenders to Eugene."]);
    assert!(!page.contains("IS BESIEGED"));
}
