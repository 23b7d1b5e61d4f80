//! The pages without a server or a browser: what a seat is shown, and what comes of its taps.

mod forms;
mod moves;
mod orders;

use std::sync::atomic::{AtomicU32, Ordering};

use itertools::Itertools;
use serde_json::{Value, json};

use super::draft::handle;
use super::pages;
use super::taps::{self, Receipt};
use crate::model::Audience;
use crate::referee::club::{Pass, Seat};
use crate::referee::commands::EXAMPLES;
use crate::tests::Table;

/// The values of one attribute, wherever a page has it.
fn attributes(html: &str, name: &str) -> Vec<String> {
    let value = |rest: &str| {
        html_escape::decode_html_entities(rest.split('"').next().unwrap()).into_owned()
    };
    html.split(&format!(" {name}=\"")).skip(1).map(value).collect()
}

/// The record sheet of each thing on a seat's board, and each form that the first of a kind opens.
pub fn every_panel(table: &Table, seat: Seat) -> String {
    let things = attributes(&table.board(seat), "data-thing");
    let firsts = things.iter().unique_by(|handle| handle.rsplit_once('/').unwrap().0).collect_vec();
    let mut all = table.panel(seat, json!("rules"));
    for thing in &things {
        let sheet = table.panel(seat, json!({ "thing": thing }));
        for form in attributes(&sheet, "data-open").iter().filter(|_| firsts.contains(&thing)) {
            all += &table.panel(seat, serde_json::from_str(form).unwrap());
        }
        all += &sheet;
    }
    // What an order is expected to come to is worked out by playing it.
    let board = table.board(seat);
    let [forces, towns] = ["data-force", "data-place"].map(|name| attributes(&board, name));
    for (force, town) in forces.first().into_iter().cartesian_product(towns.iter().unique().take(8))
    {
        let fields = [("army", force), ("tapped", town)];
        let order = json!({ "set": "strategic", "verb": "order", "fields": fields });
        all += &table.panel(seat, json!({ "form": order }));
    }
    all
}

impl Table {
    fn serving(example: &str) -> Self {
        let mut table = Self::scratch();
        table.play(EXAMPLES.iter().find(|own| own.name == example).unwrap().script);
        table.line("serve on localhost");
        table
    }

    /// A side's seat, with a page open on it.
    fn seat(&mut self, side: &str) -> Seat {
        self.line(&format!("seat {side}"));
        Seat::Side(self.referee.game(Audience::Referee).called(side).unwrap().id)
    }

    fn handle(&self, name: &str) -> String {
        let game = self.referee.game(Audience::Referee);
        handle(game.called(name).unwrap(), &game)
    }

    fn board(&self, seat: Seat) -> String {
        pages::board(&self.referee, Pass::Seated(seat))
    }

    fn panel(&self, seat: Seat, opening: Value) -> String {
        pages::panel(&self.referee, Pass::Seated(seat), &serde_json::from_value(opening).unwrap())
            .unwrap()
    }

    fn try_tap(&mut self, seat: Seat, deed: Value) -> Receipt {
        static TAPS: AtomicU32 = AtomicU32::new(0);
        let id = format!("{:08}", TAPS.fetch_add(1, Ordering::Relaxed));
        let tap = json!({ "id": id, "revision": self.referee.revision(), "deed": deed });
        taps::carry_out(&mut self.referee, Pass::Seated(seat), serde_json::from_value(tap).unwrap())
    }

    #[track_caller]
    fn tap(&mut self, seat: Seat, deed: Value) {
        let receipt = self.try_tap(seat, deed.clone());
        assert!(receipt.is_done, "{deed}: {}", receipt.html);
    }

    /// The answer to the throw that a seat's board asks for, if it asks for one.
    fn answering(&self, seat: Seat, dice: &str) -> Option<Value> {
        let board = self.board(seat);
        let step: usize = attributes(&board, "data-step").first()?.parse().unwrap();
        Some(
            json!({ "throw": { "of": attributes(&board, "data-of")[0], "step": step, "dice": dice } }),
        )
    }
}
