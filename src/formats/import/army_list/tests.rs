//! Lists of our own making, in the shapes that real ones have.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::base::error::Result;
use crate::formats::import::{self, Contents, notes, omissions};
use crate::tests::Table;

const APP: &str = "Border Host (1,300 Points)\n\nNorthmark\nStrike Force (2.000 Points)\n\n\
    CHARACTERS\n\nMarshal (100 Points)\n  • Warlord\n  • 2x Pistol\n\nBATTLELINE\n\n\
    Pike Block (1 200 Points)\n  • 1x Sergeant\n     ◦ 1x Halberd\n  • 9x Pikeman\n     ◦ 9x Pike\n";
const FORGE: &str = "++ Border Host - Northmark (v3.4) [GF 500pts] [3 Units] ++\n\n\
    Marshal [1] Q3+ D4+ | 100pts | Hero, Tough(3)\nSabre (A3)\n| Joined to:\n\
    2x Pikemen [10] Q4+ D5+ | 200pts |\n10x Pike (A1)\n";

fn read(text: &str) -> Result<Contents> {
    Contents::of_text(text, "txt")
}

fn rows(text: &str) -> Vec<Vec<String>> {
    let import::Table::Sheet(sheet) = read(text).unwrap().tables.remove(0) else { unreachable!() };
    sheet.lines.into_iter().skip(1).map(|line| line.cells).collect()
}

/// `Pikes 10, Guns ?`
fn men(text: &str) -> String {
    let told = |row: &Vec<String>| {
        format!("{} {}", row[0], row.get(2).filter(|men| !men.is_empty()).map_or("?", |men| men))
    };
    rows(text).iter().map(told).join(", ")
}

fn receipt(text: &str) -> String {
    let remarks = read(text).unwrap().remarks;
    notes(&remarks).cloned().chain(omissions(&remarks)).join("\n")
}

fn imported(text: &str) -> Table {
    let mut table = Table::scratch();
    let path = table.home.path().join("list.txt");
    std::fs::write(&path, text).unwrap();
    table.referee.answer(&format!("import \"{}\"", path.display())).unwrap();
    table
}

/// A `.ros` from an outline, with a line for each selection and a space for each level:
/// `model 9 Pikeman; Unit=Pikeman; pts=90; is=Core`. A profile's Save is its own name.
fn ros(outline: &str) -> String {
    let mut xml = String::new();
    let mut open = 0;
    for line in outline.lines() {
        let depth = line.len() - line.trim_start().len();
        xml += &"</selections></selection>".repeat(open - depth);
        open = depth + 1;
        let mut parts = line.trim().split("; ");
        let (level, number, name) = parts.next().unwrap().splitn(3, ' ').collect_tuple().unwrap();
        xml += &format!("<selection type='{level}' number='{number}' name='{name}'>");
        xml.extend(parts.map(|part| element(part.split_once('=').unwrap())));
        xml += "<selections>";
    }
    xml += &"</selections></selection>".repeat(open);
    format!(
        "<roster><forces><force catalogueName='Northmark'><selections>{xml}</selections></force>\
         </forces></roster>"
    )
}

fn element((key, value): (&str, &str)) -> String {
    let first = match key {
        "pts" => return format!("<costs><cost name='pts' value='{value}'/></costs>"),
        "is" => return format!("<categories><category name='{value}'/></categories>"),
        "Weapon" | "Gun" | "Shooters" => "Range",
        _ => "Move",
    };
    let stats = [(first, "6"), ("Hits", "1"), ("Save", value)]
        .map(|(name, value)| format!("<characteristic name='{name}'>{value}</characteristic>"));
    format!(
        "<profiles><profile name='{value}' typeName='{key}'><characteristics>{}\
         </characteristics></profile></profiles>",
        stats.concat()
    )
}

#[track_caller]
fn expect(cases: &[(&str, &str)], read: impl Fn(&str) -> String) {
    let read = cases.iter().map(|(text, meant)| (text, meant, read(text)));
    let wrong = read.filter(|(_, meant, read)| *meant != read).collect_vec();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_pack_counts_for_the_men_in_its_name() {
    let cases = [
        ("unit 1 Levy\n model 2 10 Spearmen", "Levy 20"),
        ("unit 1 Spearmen\n upgrade 3 10 Spearmen\n upgrade 1 2 Banners", "Spearmen 30"),
        ("unit 1 Spearmen; Unit=Spearmen\n unit 1 6 Spearmen", "Spearmen 6"),
        ("unit 1 Levy\n model 1 1 Corporal and 9 Riflemen", "Levy 10"),
        ("unit 1 Levy\n upgrade 1 5 models\n  model 5 Archer", "Levy 5"),
        ("unit 1 Battery\n model 2 6 Pounder Guns", "Battery 2"),
        ("model 1 Ogre; Unit=Ogre\n upgrade 1 2 Ogre Clubs; Weapon=Ogre Club", "Ogre 1"),
        ("unit 1 Scouts\n model 1 222 Armoured Car", "Scouts ?"),
        ("unit 1 Levy\n model 1 10 Spearmen\n upgrade 1 Reinforced", "Levy ?"),
    ];
    expect(&cases, |outline| men(&ros(outline)));
}

#[test]
fn troopers_count_whatever_they_are_called() {
    let cases = [
        ("unit 1 A\n model 1 Corporal; Unit=Corporal\n upgrade 9 Private; Unit=Private", "A 10"),
        ("unit 1 A\n model 1 Corporal; Foot=Corporal\n upgrade 9 Private; Foot=Private", "A 10"),
        ("unit 1 A\n upgrade 9 Private; Foot=Private\n upgrade 9 Rifle; Gun=Rifle", "A 9"),
        ("unit 1 A; Unit=Private\n upgrade 4 Private w/ Rifle\n upgrade 4 Rifle", "A 4"),
        ("unit 1 A\n model 1 Corporal\n unit 9 Private; Unit=Private", "A 10"),
        ("upgrade 3 Ogres; Unit=Ogre", "Ogres 3"),
        ("unit 1 A\n model 5 Knight; Unit=Knight\n upgrade 5 Warhorse; Unit=Warhorse", "A 5"),
        ("unit 1 A\n upgrade 5 Light Horse; Unit=Light Horse", "A 5"),
        ("unit 1 A\n model 5 Knight; Unit=Knight\n upgrade 5 Wolf; Unit=Wolf", "A ?"),
        ("unit 1 A\n model 20 Pikeman\n upgrade 1 Champion; Unit=Champion", "A ?"),
        ("unit 1 A; Unit=Private\n model 1 Corporal; Unit=Corporal", "A ?"),
        ("unit 1 Giant; Unit=Giant; is=Monster", "Giant 1"),
        ("unit 1 Battalion; Unit=Battalion", "Battalion ?"),
    ];
    expect(&cases, |outline| men(&ros(outline)));
}

#[test]
fn a_model_inside_a_model_is_not_counted_twice() {
    let cases = [
        ("model 1 Squad\n model 1 Corporal\n model 9 Private", "Squad 10"),
        ("model 1 Pikemen; Unit=Pikeman\n model 10 Pikeman", "Pikemen 10"),
        ("unit 1 A\n model 5 Knight; Unit=Knight\n  model 5 Horse; Unit=Horse", "A 5"),
        ("model 1 Lord; Hero=Lord\n upgrade 1 Wolf; Hero=Wolf", "Lord 1"),
        ("model 1 Lord; Unit=Lord\n model 2 Page; Unit=Page", "Lord 3"),
        ("model 1 Tank; Unit=Tank\n model 1 2x Drone; Unit=Drone", "Tank 3"),
        ("model 1 Tank; Unit=Tank\n model 2 Cannon; Weapon=Cannon", "Tank 1"),
        ("unit 1 Lord; Unit=Lord; is=Hero\n model 1 Lord", "Lord 1"),
        ("model 1 Lord; Unit=Lord\n model 1 Griffon; Unit=Griffon", "Lord ?"),
    ];
    expect(&cases, |outline| men(&ros(outline)));
}

#[test]
fn a_unit_inside_another_has_its_own_row() {
    let cases = [
        ("unit 1 Platoon\n unit 1 A\n  model 5 Man\n unit 1 B\n  model 6 Man", "A 5, B 6"),
        ("unit 1 A\n model 5 Man\n model 1 Wagon; is=Transport", "A 5, Wagon 1"),
        (
            "upgrade 1 Lord\n model 1 Lord; Hero=Lord\n upgrade 1 Warband\n  \
             upgrade 1 Archers; Warrior=Archer\n   model 6 Warrior",
            "Lord 1, Archers 6",
        ),
    ];
    expect(&cases, |outline| men(&ros(outline)));
}

#[test]
fn a_unit_has_the_profile_of_most_of_its_men() {
    let cases = [
        ("model 1 Scout; Gun=Rifle; Operative=Ranger", "Ranger"),
        ("unit 1 A; Unit=Corporal; Unit=Private\n model 1 Corporal\n model 4 Rifleman", "Private"),
        ("unit 1 A\n model 2 B; Unit=B\n model 2 C w/ Axe; Unit=C\n model 1 C; Unit=C", "C"),
        ("unit 1 Archers; Shooters=Archers", "Archers"),
        ("model 1 Tank; Wound Track=Tank; Vehicle=Landship", "Landship"),
        ("model 1 Scout; Weapon=Rifle", "1"),
        ("model 1 Lord; Unit=Lord\n model 2 Page; Unit=Page", "Lord"),
        ("model 1 Ogre; Global=Ogre Global; Offence=Ogre Offence", "Ogre Offence"),
    ];
    expect(&cases, |outline| rows(&ros(outline))[0].last().unwrap().clone());
}

#[test]
fn a_characteristic_is_never_a_real_field() {
    for heading in ["Side", "Name", "Models", "Strength", "Army", "Kind", "Type", "Faction", "pts"]
    {
        let list = ros("model 2 Landship; Vehicle=Landship; pts=5").replace("Hits", heading);
        assert_eq!(rows(&list)[0][3..], ["5", "6", "1", "Landship"], "{heading}");
        let shown = imported(&list).line("show Landship").result;
        assert_eq!((&shown["side"], &shown["men"]), (&json!("Northmark"), &json!(2)), "{heading}");
    }
}

#[test]
fn the_receipt_accounts_for_the_points_and_the_men() {
    let list =
        ros("unit 1 Pikes; pts=100\n upgrade 1 Drum\nupgrade 1 Tower; pts=60\nupgrade 1 Size");
    let with_total = |total| list.replace("<forces>", &(element(("pts", total)) + "<forces>"));
    assert_eq!(
        receipt(&with_total("160")),
        "Read as a BattleScribe army list. Its units cost 100 pts, and what is left out 60 pts, \
         which agrees with its total of 160 pts.\n\
         The men cannot be told from the list, and are not set, for Pikes.\n\
         Left out, as equipment, rules or keywords: Drum.\n\
         Left out, as priced but no unit: Tower (60 pts).\n\
         Left out, as no unit: Size."
    );
    assert!(receipt(&with_total("170")).contains("does not agree with its total of 170 pts"));
    assert!(receipt(&list).contains("it states no total"));
}

#[test]
fn json_is_read_as_the_same_tree() {
    let stats = json!([
        {"name": "Move", "$text": 6}, {"name": "Hits", "value": "1"}, {"name": "Save", "$text": "Pikeman"}
    ]);
    let pikemen = json!({
        "name": "10 Pikemen", "type": "model", "number": 2, "costs": [{"name": "pts", "value": 90.5}],
        "profiles": [{"name": "Pikeman", "typeName": "Foot", "characteristics": stats}],
    });
    let unit = json!({"name": "Pikes", "type": "unit", "selections": [pikemen]});
    let force = json!({"catalogueName": "Northmark", "selections": [unit]});
    let file = json!({"roster": {"forces": [{"forces": [force]}]}}).to_string();
    assert_eq!(
        rows(&file),
        rows(&ros("unit 1 Pikes\n model 2 10 Pikemen; Foot=Pikeman; pts=90.5"))
    );
    assert!(receipt(&file).starts_with("Read as a New Recruit army list."));
}

#[test]
fn pasted_lists_are_read() {
    let marshal = ["Marshal", "Northmark", "1", "100", "CHARACTERS"];
    assert_eq!(rows(APP), [marshal, ["Pike Block", "Northmark", "10", "1200", "BATTLELINE"]]);
    assert!(receipt(APP).contains("which agrees with its total of 1300 pts"));
    assert_eq!(
        rows(&format!("```\r\n{}```", APP.replace("  ", "").replace('\n', "\r\n"))),
        rows(APP)
    );

    assert_eq!(men(FORGE), "Marshal 1, Pikemen 10, Pikemen 10");
    assert_eq!(rows(FORGE)[0], ["Marshal", "Northmark", "1", "100", "3+", "4+", "Hero, Tough(3)"]);
    assert!(receipt(FORGE).contains("which agrees with its total of 500 pts"));
    assert_eq!(imported(FORGE).line("show \"Pikemen 2\"").result["men"], 10);
}

#[test]
fn bullets_are_men_or_equipment() {
    let cases = [
        ("• 1x Sergeant\n• 9x Pikeman", "A 10"),
        ("- 1x Sergeant\n- 5x Pikeman\n- 3x Archer", "A 9"),
        ("• 1x Sabre", "A 1"),
        ("• Attached as: Guard\n  • 3x Knight\n    • 3x Lance\n      3x Sword", "A 3"),
        ("• 1x Hull\n  2x Gun\nB (9 pts)\n• 2x Ogre\n  • 2x Club", "A 1, B 2"),
        ("• 1x Sabre\n2x B (9 pts): Club", "A 1, B 2"),
        ("• 1x Hull\n• 3x Gun", "A ?"),
        ("• 1x Sergeant\n• 4x Archer", "A 5"),
        ("• 1x Sabre\n4x B (9 pts)\nEnhancement: Flag\n• 3x C\n  3 with Bow\n• 1x D", "A 1, B 4"),
        ("• 2x Ogre\n  • 2x Club\nStormship (9 pts)\n• 2x Storm gun", "A 2, Stormship 1"),
        ("• 1x Sergeant\n• 9x Pikeman\n• 9x Pike", "A ?"),
        ("• 1x Sergeant\n• 9x Pikeman\n• 10x Pike", "A ?"),
        ("• 9x Pikeman\n  ◦ 9x Pike\n• 1x Banner", "A ?"),
        ("• Veterans", "A ?"),
    ];
    expect(&cases, |bullets| men(&format!("A (9 points)\n{bullets}")));
}

#[test]
fn other_text_is_no_army_list() {
    for text in [
        "",
        "1-3,Gain a prize (10 points)\n4-6,Lose one (5 points)",
        "Name,Men\nPikes (200 points),10",
        "Loot (10 points)\n- 2x gold\n\n| d6 | Loot |\n|-|-|\n| 1-6 | Gold |",
        r#"{"name": "roster", "results": ["forces"]}"#,
    ] {
        assert!(super::read(text).is_none(), "{text}");
    }
}

#[test]
fn a_bad_list_is_refused() {
    let deep = (0..40).map(|depth| " ".repeat(depth) + "model 1 A").join("\n");
    for (text, fault) in [
        (ros("model two Scout"), "Scout: two is not a count"),
        (ros("model 1 Scout; pts=NaN"), "Scout: NaN is not a cost"),
        (ros("upgrade 1 Size"), "has no units"),
        (ros(&deep), "32 levels"),
        (r#"{"roster": {"forces": ["#.into(), "the army list is damaged"),
        (format!(r#"{{"roster": {{"forces": [{}"#, "0,".repeat(500_000)), "500,000 values"),
        (FORGE.replace("[10]", "[ten]"), "line 6 seems to be a unit"),
        (FORGE.replace("2x", "4000000000x"), "10,000 rows"),
        (APP.replace("1 200 Points", "lots"), "line 14 seems to be a unit"),
    ] {
        let message = read(&text).err().unwrap().message;
        assert!(message.contains(fault), "{message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1743),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_damage_to_a_pasted_list_panics(
        list in prop::sample::select(&[APP, FORGE][..]),
        damage in prop::collection::vec(
            (any::<prop::sample::Index>(), prop::sample::select(&['\n', ' ', '(', ')', '[', '|', '•', 'é', '9', 'x'][..])),
            1..8,
        ),
    ) {
        let mut letters = list.chars().collect_vec();
        for (place, letter) in damage {
            *place.get_mut(&mut letters) = letter;
        }
        super::read(&String::from_iter(letters));
    }
}
