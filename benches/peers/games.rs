//! A large game of each built-in set and each shipped book.

use crate::Result;
use crate::table::{Table, script};

/// Each pair of units has so many entries, with the two that add them.
const ENTRIES_A_PAIR: usize = 20;

/// In its lines, `#` is the number of a pair of units, which are `x#` and `y#`.
pub struct Game {
    pub set: &'static str,
    /// The example that it carries on from.
    campaign: &'static str,
    pair: [&'static str; 2],
    /// The side of the first.
    pub side: &'static str,
    /// What each pair does in a turn. The first is the rule that is timed, with its dice after `=`.
    turn: [&'static str; 3],
    /// Other dice for that rule, which change what it does.
    pub other_dice: &'static str,
}

pub const GAMES: [Game; 10] = [
    Game {
        set: "charge",
        campaign: "st-philip",
        pair: ["add regiment x# side French men 80", "add regiment y# side British men 48"],
        side: "French",
        turn: ["ladder x# = 5 4 1 1", "lose y# 1", "ladder x# = 1 2 6"],
        other_dice: "5 4 4 1",
    },
    Game {
        set: "brands-hill",
        campaign: "brands-hill",
        pair: ["add regiment x# side British", "add regiment y# side American"],
        side: "British",
        turn: ["casualties x# 1 figure = 6", "volley x# y# = 0 hits", "volley y# x# = 0 hits"],
        other_dice: "1",
    },
    Game {
        set: "kriegspiel",
        campaign: "vauban",
        pair: ["add regiment x# side French men 32", "add regiment y# side Garrison men 90"],
        side: "French",
        turn: ["fire siege y# range 4 = 6", "lose y# 1", "note The sap creeps on"],
        other_dice: "1",
    },
    Game {
        set: "strategic",
        campaign: "flanders",
        pair: [
            "add army x# side Allies infantry 3 place Brussels",
            "add army y# side French infantry 3 place Douai",
        ],
        side: "Allies",
        turn: ["attrition x# = 10", "set y# foraging no", "note A courier comes in"],
        other_dice: "1",
    },
    Game {
        set: "muskets",
        campaign: "the-ford",
        pair: ["add unit x# line side Blue", "add unit y# line side Red"],
        side: "Blue",
        turn: ["fire x# y# range 8 = 1 lost", "fire y# x# range 8 = 1 lost", "rally x# = 1 2"],
        other_dice: "2 lost",
    },
    Game {
        set: "ancients",
        campaign: "two-hills",
        pair: ["add element x# hoplites side City", "add element y# hoplites side Raiders"],
        side: "City",
        turn: ["fight x# y# = 3 2", "fight y# x# = 3 3", "muster City = 3 4"],
        other_dice: "3 3",
    },
    Game {
        set: "skirmish",
        campaign: "farmhouse",
        pair: ["add squad x# regulars side Patrol", "add squad y# partisans side Rising"],
        side: "Patrol",
        turn: [
            "shoot x# y# range 8 = 1 hit 0 wounded",
            "shoot y# x# range 8 = 0 hits",
            "regroup y# = 1 1",
        ],
        other_dice: "3 hits 0 wounded",
    },
    Game {
        set: "counters",
        campaign: "bridgehead",
        pair: ["add counter x# infantry side East steps 2", "add counter y# infantry side West"],
        side: "East",
        turn: ["attack x# against y# = 3", "set y# steps 2", "set x# steps 2"],
        other_dice: "6",
    },
    Game {
        set: "chits",
        campaign: "border-raid",
        pair: ["add band x# foot side Blue", "add band y# foot side Red"],
        side: "Blue",
        turn: ["attack x# y# = foot flag flag flag", "gain y# 1 block", "note A chit is drawn"],
        other_dice: "flag flag flag flag",
    },
    Game {
        set: "marches",
        campaign: "two-crowns",
        pair: [
            "add host x# side Stag place Highkeep 9 levy",
            "add host y# side Heron place Saltmouth 9 levy",
        ],
        side: "Stag",
        turn: ["seize x# = 1", "recruit y# levy", "note A rider comes in"],
        other_dice: "6",
    },
];

impl Game {
    /// The rule that is timed, without its dice.
    pub fn rule(&self) -> String {
        self.turn[0].split(" = ").next().unwrap_or_default().replace('#', "1")
    }

    /// The same with them.
    pub fn thrown(&self) -> String {
        format!("force {}", self.turn[0].replace('#', "1"))
    }

    pub fn addition(&self) -> String {
        self.pair[0].replace("x#", "Latecomers")
    }

    /// Plays it with so many units, and gives the number of the first turn's first entry too.
    pub fn played(&self, units: usize) -> Result<(Table, usize)> {
        let (mut table, pairs) = (Table::open()?, 1..=units / 2);
        script("campaigns", self.campaign)?.iter().try_for_each(|line| table.set_up(line))?;
        // Or their troops would melt away before the game's end.
        match self.set {
            "strategic" => table.set_up("rule attrition-period seasonal")?,
            "marches" => table.set_up("secret set Stag and Heron treasury 1000000")?,
            _ => {}
        }
        for line in self.pair {
            table.set_up(&format!("{} * {line}", pairs.end()))?;
        }
        let first = table.entries()? + 1;
        for _ in 0..(ENTRIES_A_PAIR - self.pair.len()) / self.turn.len() {
            for (pair, line) in pairs.clone().flat_map(|pair| self.turn.map(|line| (pair, line))) {
                table.order(&format!("force {}", line.replace('#', &pair.to_string())))?;
            }
            table.order("force next")?;
        }
        Ok((table, first))
    }
}
