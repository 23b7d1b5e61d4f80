//! Orders that are given by taps.

use serde_json::{Value, json};

use super::attributes;
use crate::referee::club::Seat;
use crate::tests::Table;
use crate::tests::orders::THREE_SIDES;

fn blind() -> Table {
    let mut table = Table::scratch();
    table.play(&format!("{THREE_SIDES}\nset Cork fort 4\nfog on\nserve on localhost"));
    table
}

fn order(fields: &[(&str, &str)]) -> Value {
    json!({ "set": "strategic", "verb": "order", "fields": fields })
}

#[test]
fn a_player_taps_his_army_and_then_the_map() {
    let mut table = blind();
    let (red, blue) = (table.seat("Red"), table.seat("Blue"));
    let [rex, cork] = ["Rex", "Cork"].map(|name| table.handle(name));
    let board = table.board(red);
    assert!(attributes(&board, "data-force").contains(&rex) && !board.contains("Boz"));
    assert!(attributes(&board, "data-place").contains(&cork));
    assert!(table.panel(red, json!({ "marked": rex })).contains("Choose the first step"));
    assert!(!table.panel(red, json!({ "marked": cork })).contains("<form"));

    let form = table.panel(red, json!({ "form": order(&[("army", &rex), ("tapped", &cork)]) }));
    assert!(form.contains("march to Cork, via Bute, arriving 15 May 1758"), "{form}");
    let fields = [
        ("army", &*rex),
        ("step1", "march"),
        ("step1.place", "Cork"),
        ("step1:on", "3 May"),
        ("step4", "besiege"),
        ("step4.town", &cork),
    ];
    assert!(table.board(Seat::Referee).contains("Red has sent no orders"));
    table.tap(red, json!({ "play": { "draft": order(&fields), "dice": null } }));
    table.line("accept 1");
    assert!(table.board(red).contains("17 May 1758:</span> besiege Cork"));
    assert!(!table.board(blue).contains("besiege") && !table.board(Seat::Screen).contains("Rex"));
    let umpires = table.board(Seat::Referee);
    assert!(umpires.contains("Blue has sent no orders") && !umpires.contains("Red has sent no"));

    table.line("advance 16 days");
    assert!(table.board(blue).contains("Cork (Blue), besieged"));
}

#[test]
fn a_side_orders_only_its_own_and_makes_up_no_figures() {
    let mut table = blind();
    table.play("fog off\ntrust Red");
    let red = table.seat("Red");
    let [rex, gus, boz, bute] = ["Rex", "Gus", "Boz", "Bute"].map(|name| table.handle(name));
    let before = table.records();
    for fields in [
        &[("army", &*boz), ("tapped", &bute)][..],
        &[("army", &gus), ("tapped", &bute)],
        &[("army", &rex), ("tapped", &boz)],
        &[("army", &rex), ("step1", "next")],
        &[("army", &rex), ("step1", "march"), ("step1.place", "Deal"), ("step1.miles", "1")],
        &[("army", &rex), ("step1", "entrench"), ("step1.army", &boz)],
        &[("army", &rex), ("step1", "entrench"), ("step1:on", "soon")],
        &[("army", &rex)],
    ] {
        let receipt =
            table.try_tap(red, json!({ "play": { "draft": order(fields), "dice": null } }));
        assert!(!receipt.is_done && table.records() == before, "{fields:?}");
    }
}
