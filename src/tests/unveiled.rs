//! A secret changes who is told, and never what happens.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;

use super::Table;
use super::lines::{Playable, likely_line, playable_among};
use super::properties::games;
use super::twins::hidden_thing;
use crate::base::value::Value;
use crate::model::Audience;
use crate::model::geography::Sighting;
use crate::referee::commands::EXAMPLES;

/// These deal in secrets or in entries' numbers.
const LEFT_OUT: [&str; 14] = [
    "undo", "redo", "reveal", "rewind", "fix", "strike", "insert", "again", "fog", "sighting",
    "rules", "rename", "tell", "dice",
];

/// One game played twice with the same dice: in the open, and with secrets.
struct Pair {
    open: Table,
    veiled: Table,
    log: Vec<String>,
}

impl Pair {
    fn new(script: &str) -> Self {
        let [mut open, mut veiled] = [Table::scratch(), Table::scratch()];
        open.play(script);
        veiled.play(script);
        // So that a line is read alike in both.
        veiled.line("screen private");
        if open.referee.game(Audience::Public).is_active("strategic") {
            open.line("note There is no fog");
            veiled.line("fog on");
        }
        Self { open, veiled, log: Vec::new() }
    }

    fn play(&mut self, line: &str, is_secret: bool) {
        let veiled_line = if is_secret { format!("secret {line}") } else { line.into() };
        let answers = [self.open.try_line(line), self.veiled.try_line(&veiled_line)];
        let refusals = answers.map(|answer| answer.err().map(|fault| fault.message));
        self.log.push(format!("{veiled_line}  {refusals:?}"));
        let log = self.log.join("\n");
        assert_eq!(refusals[0].is_some(), refusals[1].is_some(), "after\n{log}");
        let (open, veiled) = (state(&self.open), state(&self.veiled));
        let differing = open.iter().find(|(name, values)| veiled.get(*name) != Some(values));
        let differing = differing.map(|(name, values)| (name, values, veiled.get(name)));
        assert!(open == veiled, "{differing:?} after\n{log}");
    }
}

/// The date, and every thing's fields, but for what is only known or believed.
fn state(table: &Table) -> BTreeMap<String, Vec<(String, Value)>> {
    let game = table.referee.game(Audience::Referee);
    let things = game.things().filter(|thing| !thing.is::<Sighting>()).map(|thing| {
        let values = game.all_values(thing).unwrap_or_default().0.into_iter();
        let values = values.map(|(name, value)| (name.to_string(), value));
        (thing.name.to_string(), values.filter(|(name, _)| name != "secret").collect())
    });
    things.chain([(format!("{:?}", game.date()), Vec::new())]).collect()
}

proptest! {
    #![proptest_config(games(2))]

    #[test]
    fn a_game_ends_alike_with_its_secrets_and_without(moves in vec(vec(0usize..1_000_000, 12), 40)) {
        for example in EXAMPLES {
            let mut pair = Pair::new(example.script);
            let active = pair.open.referee.game(Audience::Public).active().name.clone();
            let mut commands = playable_among(&pair.open.referee);
            commands.retain(|(set, signature)| {
                let is_in_play = set.as_ref().is_none_or(|set| *set == active);
                is_in_play && signature.acts && !LEFT_OUT.contains(&&*signature.verb)
            });
            let (rules, others): (Vec<Playable>, _) = commands.into_iter().partition(|(set, _)| set.is_some());
            for (number, picks) in moves.iter().enumerate() {
                if number < 4 || number % 8 == 0 {
                    pair.play(&hidden_thing(&pair.open, number, picks), true);
                }
                let among = if picks[0] % 5 == 0 { &others } else { &rules };
                let command = &among[picks[1] % among.len()];
                // A run of turns stops for news, and rightly not for hidden news that needs no decision.
                let line = if command.1.verb == "next" || number % 6 == 5 {
                    "next".into()
                } else {
                    likely_line(&pair.open.referee.game(Audience::Referee), command, &picks[4..])
                };
                let force = if picks[2] % 3 == 0 { "force " } else { "" };
                pair.play(&format!("{force}{line}"), picks[3] % 4 == 0);
            }
        }
    }
}
