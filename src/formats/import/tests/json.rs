//! Foundry's roll tables, and JSON that is something else.

use serde_json::{Value, json};

use super::{charts, import, shown};
use crate::base::text::tidy;
use crate::tests::Table;

fn roll_table(name: &str, id: &str, mut result: Value) -> Value {
    result["range"] = json!([1, 2]);
    json!({"_id": id, "name": name, "formula": "1d2", "results": [result]})
}

#[test]
fn a_result_finds_its_table_by_id_whatever_it_calls_it() {
    for mut result in [
        json!({"documentCollection": "mod.campaign", "documentId": "b"}),
        json!({"collection": "RollTable", "resultId": "b"}),
        json!({"documentUuid": "Compendium.mod.campaign.RollTable.b"}),
    ] {
        result["text"] = "Look up".into();
        let pack = json!([
            roll_table("Events", "e", result),
            roll_table("Sky", "a", json!({"text": "Sun"})),
            roll_table("Sky", "b", json!({"text": "Rain"})),
        ]);
        let mut table = Table::scratch();
        import(&mut table, "import", pack.to_string()).unwrap();
        assert!(shown(&mut table, "roll Events = 1 1").contains("Then Sky 3: Rain"));
    }
}

#[test]
fn what_will_not_work_as_in_foundry_is_named() {
    let pack = json!([
        {"name": "Events", "formula": "1d4", "description": "<p>Throw at dawn</p>", "results": [
            {"range": [1, 1], "text": "Fog", "drawn": true},
            {"range": [2, 2], "text": "Wolf", "documentCollection": "mod.beasts", "documentId": "w"},
            {"range": [3, 3], "text": "[[/r 2d6r1&lt;3]] desert"},
            {"range": [4, 4], "text": "<s>Many</s> [[/r 1d6]]{Some} fall"},
        ]},
        {"name": "Wolves", "type": "npc", "prototypeToken": {}},
    ]);
    let mut table = Table::scratch();
    let answer = import(&mut table, "import", pack.to_string());
    let answer = tidy(&table.show(&answer));
    for named in [
        "Marked as drawn in Foundry, but able to come up here: Fog.",
        "does not hold them: Wolf.",
        "no dice like them: 2d6r1<3.",
        "description: Throw at dawn.",
        "struck out: Many.",
        "no roll table: Wolves.",
    ] {
        assert!(answer.contains(named), "{named} in {answer}");
    }
    assert!(shown(&mut table, "roll Events = 3").starts_with("(roll 2d6r1<3) desert"));
    assert!(shown(&mut table, "roll Events = 4 5").starts_with("Some (5) fall"));
}

#[test]
fn a_refusal_speaks_of_what_the_json_seems_to_be() {
    for (json, seems) in [
        (r#"{"type": "FeatureCollection", "features": []}"#, "GeoJSON"),
        (r#"[{"type": "Feature"}]"#, "GeoJSON"),
        (r#"{"catalogue": {"name": "Orcs"}}"#, "a catalogue for BattleScribe or New Recruit"),
        (r#"{"name": "Orc", "prototypeToken": {}, "items": []}"#, "a Foundry actor"),
        (r#"{"name": "Axe", "img": "axe.png", "system": {}}"#, "a Foundry item"),
        (r#"{"formula": "1d6", "results": 3}"#, "Foundry roll table cannot be read"),
        (r#"{"count": 1, "results": [{"name": "Orc"}]}"#, "JSON of no kind"),
        ("[[1, 2],\n[3, 4]]", "JSON of no kind"),
        ("[]", "JSON of no kind"),
        (r#"[{"name": "Orc""#, "JSON is damaged"),
    ] {
        let refusal = charts(json).concat();
        assert!(refusal.contains(seems), "{json}: {refusal}");
        assert_eq!(refusal.contains("Foundry"), seems.contains("Foundry"), "{refusal}");
    }
    assert_eq!(charts("[Club chart],\nd4,Result\n1-4,Miss"), ["d4 | 1-4 Miss"]);
}
