//! The exact odds, held against trying every face of every die.

mod books;

use std::collections::HashMap;
use std::rc::Rc;

use super::Question;
use crate::base::error::Result;
use crate::dice::Budget;
use crate::dice::notation::Roll;
use crate::engine::odds::effort;
use crate::rulebook::check::check;
use crate::rulebook::program::{Faces, KindId, Program, RoutineId, Shape, Thing, Value};
use crate::rulebook::run::{Campaign, Host, Machine, NewThing, Spot, Wanted};
use crate::tests::properties::share_of;

/// Two things of the book's first kind, as they are when added.
struct Pair;

const NAMED: [(Thing, KindId); 2] = [(Thing(0), KindId(2)), (Thing(1), KindId(2))];
const INPUTS: [Value; 2] = [Value::Thing(Thing(0)), Value::Thing(Thing(1))];

impl Campaign for Pair {
    fn read(&mut self, _: Spot) -> Result<Option<Value>> {
        Ok(None)
    }

    fn things(&mut self, kind: KindId) -> Result<Vec<Thing>> {
        Ok(NAMED.iter().filter(|(_, of)| *of == kind).map(|(thing, _)| *thing).collect())
    }

    fn add(&mut self, new: &NewThing) -> Result<Thing> {
        Ok(Thing(10 * (1 + new.serial) + new.kind.0))
    }

    fn name(&mut self, thing: Thing) -> String {
        thing.0.to_string()
    }
}

/// Shows every side of every die in turn, like the wheels of a counter. It merges nothing, and
/// works out no chance but one over the number of sides.
struct EveryFace {
    pair: Pair,
    /// For each die so far, the side that it shows and how many it has.
    wheels: Vec<(u32, u32)>,
    turned: usize,
}

impl EveryFace {
    fn side(&mut self, sides: u32) -> u32 {
        if self.turned == self.wheels.len() {
            self.wheels.push((0, sides));
        }
        self.turned += 1;
        self.wheels[self.turned - 1].0
    }

    fn among(&mut self, bag: impl Iterator<Item = u32>) -> usize {
        let sides: Vec<usize> =
            bag.enumerate().flat_map(|(at, some)| vec![at; some as usize]).collect();
        sides[self.side(sides.len() as u32) as usize]
    }

    /// It knows the notation that the random books use.
    fn faces(&mut self, wanted: &Wanted) -> Result<Vec<i64>> {
        let each = 0..wanted.count;
        Ok(match &wanted.dice.shape {
            Shape::Worded(_, words) => {
                each.map(|_| self.among(words.iter().map(|(_, sides)| *sides)) as i64).collect()
            }
            Shape::Numbered(bare) => {
                let (text, sides) = (bare.roll(1)?.to_string(), bare.die().sides());
                let mut faces: Vec<i64> = each
                    .map(|_| match self.side(sides) {
                        0 if text.ends_with("ro1") => self.side(sides) + 1,
                        side => side + 1,
                    } as i64)
                    .collect();
                faces.sort_by_key(|face| -face);
                faces.truncate(if text.ends_with("kh2") { 2 } else { usize::MAX });
                faces
            }
        })
    }

    fn advance(&mut self) -> bool {
        self.turned = 0;
        while let Some((side, sides)) = self.wheels.pop() {
            if side + 1 < sides {
                self.wheels.push((side + 1, sides));
                return true;
            }
        }
        false
    }
}

impl Host for EveryFace {
    fn campaign(&mut self) -> &mut dyn Campaign {
        &mut self.pair
    }

    fn roll(&mut self, _: &str, roll: &Rc<Roll>) -> Result<i64> {
        assert_eq!(roll.to_string(), "d3");
        Ok(i64::from(self.side(3)) + 1)
    }

    fn total(&mut self, wanted: &Wanted) -> Result<i64> {
        Ok(self.faces(wanted)?.iter().sum())
    }

    fn throw(&mut self, wanted: &Wanted) -> Result<Faces> {
        Ok(Faces::seen(wanted.dice.clone(), self.faces(wanted)?))
    }

    fn successes(&mut self, _: u32, _: f64) -> Result<u32> {
        unreachable!("every face has been seen")
    }

    fn pick(&mut self, _: &str, bag: &[(Value, u32)]) -> Result<usize> {
        Ok(self.among(bag.iter().map(|(_, some)| *some)))
    }
}

/// The chance of each value of each gift and each field, by name.
type Table = HashMap<(String, Value), f64>;

fn by_brute_force(program: &Program, most_runs: usize) -> Option<Table> {
    let mut machine =
        Machine::new(program, EveryFace { pair: Pair, wheels: Vec::new(), turned: 0 });
    let mut table = Table::new();
    for _ in 0..most_runs {
        (machine.position.changes, machine.work) = (Vec::new(), 0);
        machine.run(RoutineId(0), &INPUTS).unwrap();
        let chance: f64 =
            machine.host.wheels.iter().map(|(_, sides)| 1.0 / f64::from(*sides)).product();
        for gift in &program[RoutineId(0)].gives {
            let value = machine.position.slots[gift.slot].clone();
            *table.entry((gift.name.clone(), value)).or_default() += chance;
        }
        for (thing, kind) in NAMED {
            for name in ["hits", "out", "marks", "foes", "rivals", "kept"] {
                let value = machine.field(thing, program.field_of(kind, name).unwrap()).unwrap();
                *table.entry((format!("{name} {}", thing.0), value)).or_default() += chance;
            }
        }
        if !machine.host.advance() {
            return Some(table);
        }
    }
    None
}

fn question(program: &Program) -> Question<'_> {
    Question { program, rule: RoutineId(0), inputs: &INPUTS, named: &NAMED, force: false }
}

fn exactly(program: &Program) -> Table {
    let odds = question(program).exactly(&mut Pair, Budget::of(effort::EXACT)).unwrap();
    let names = program[RoutineId(0)].gives.iter().map(|gift| gift.name.clone());
    let fields = (odds.fields.into_iter())
        .map(|((thing, field), chances)| (format!("{} {}", program[field].name, thing.0), chances));
    let mut table = Table::new();
    for (name, chances) in names.zip(odds.gifts).chain(fields) {
        table.extend(chances.into_iter().map(|(value, chance)| ((name.clone(), value), chance)));
    }
    table.extend(
        odds.outs.iter().enumerate().map(|(at, out)| ((format!("out {at}"), true.into()), *out)),
    );
    table
}

fn book(rules: &str) -> Program {
    check("test.md", &format!("```rules\n{rules}\n```"), &|_| None).unwrap()
}

/// Says whether the book was small enough to compare.
fn agrees_with_brute_force(text: &str, most_runs: usize) -> bool {
    let program = check("random.md", text, &|_| None).unwrap_or_else(|fault| panic!("{fault}"));
    let Some(slow) = by_brute_force(&program, most_runs) else { return false };
    let agrees = |key: &(String, Value), fast: Option<&f64>| {
        let [slow, fast] = [slow.get(key), fast].map(|chance| chance.copied().unwrap_or(0.0));
        assert!((slow - fast).abs() < 1e-10, "{key:?} is {slow}, not {fast}, in\n{text}");
    };
    let fast = exactly(&program);
    // The odds leave out what is never set, and fields that never change.
    let is_listed = |name: &str| fast.keys().any(|(listed, _)| listed == name);
    let is_told = |((name, value), chance): &(&(String, Value), &f64)| match name.split(' ').next()
    {
        Some("out") => value.is_yes(),
        Some("marks" | "foes" | "rivals" | "kept") => is_listed(name) || **chance < 1.0 - 1e-9,
        Some("hits") => is_listed(name) || **chance < 1.0 - 1e-9 || value.index() > 0,
        _ => *value != Value::Unset,
    };
    for key in slow.iter().filter(is_told).map(|(key, _)| key).chain(fast.keys()) {
        agrees(key, fast.get(key));
    }
    let easy = question(&program).easy_gifts(&mut Pair).unwrap();
    for (gift, alone) in program[RoutineId(0)].gives.iter().zip(easy) {
        let Some(alone) = alone else { continue };
        let told = fast.keys().filter(|(name, _)| *name == gift.name).map(|(_, value)| value);
        for value in told.chain(alone.keys()) {
            agrees(&(gift.name.clone(), value.clone()), alone.get(value));
        }
    }
    true
}

/// `BOOKS=5000 cargo test` tries more.
fn compare_books(write: fn(u64) -> String, usual: u64, most_runs: usize) {
    let books = std::env::var("BOOKS").map_or(usual, |books| books.parse().unwrap());
    let compared = (0..books).filter(|seed| agrees_with_brute_force(&write(*seed), most_runs));
    let compared = compared.count() as u64;
    assert!(compared > books / 3, "only {compared} were small enough");
}

#[test]
fn the_odds_of_random_books_are_those_of_every_face() {
    compare_books(books::random, share_of(300).into(), 500);
}

#[test]
fn so_are_those_of_sums_fights_ranks_and_pairs() {
    compare_books(books::strategic, 100, 700);
}

#[test]
fn a_loop_may_come_back_to_where_it_has_been() {
    let table = exactly(&book(
        "kind unit\n  hits: 0\nrule go\n  a: unit\n  b: unit\n  purse = 2\n  \
         repeat until purse = 0 or purse = 5\n    throw = d6\n    \
         purse += (throw >= 5) - (throw = 1)\n  give purse",
    ));
    // The gambler's ruin, at two to one in his favour.
    assert!((table[&("purse".to_owned(), 5i64.into())] - 24.0 / 31.0).abs() < 1e-12);
}

#[test]
fn a_loop_that_may_outlast_its_limit_is_refused() {
    let program = book(
        "kind unit\n  hits: 0\nrule go\n  a: unit\n  b: unit\n  repeat until d100 = 1\n    \
         a.hits = 1",
    );
    let fault = question(&program).exactly(&mut Pair, Budget::of(effort::EXACT)).err().unwrap();
    assert!(fault.message.contains("past 1,000 passes"), "{fault}");
}

#[test]
fn endless_loops_and_explosions_are_followed_to_their_tails() {
    let table = exactly(&book(
        "kind unit\n  hits: 0\nrule go\n  a: unit\n  b: unit\n  tries = 1\n  repeat until d6 = 6\n    \
         tries += 1\n  hits = count(2d6! >= 5)\n  top = highest(2d6!!)\n  give tries, hits, top",
    ));
    let chance = |name: &str, value: i64| table[&(name.to_owned(), value.into())];
    assert!((chance("tries", 3) - 25.0 / 216.0).abs() < 1e-12);
    // One die gives no hit on 1 to 4, and one on a 5, or on a 6 and then a miss.
    assert!((chance("hits", 1) - 2.0 * (4.0 / 6.0) * (1.0 / 6.0 + 4.0 / 36.0)).abs() < 1e-12);
    assert!(
        (chance("top", 7) - ((31.0_f64 / 36.0).powi(2) - (30.0_f64 / 36.0).powi(2))).abs() < 1e-12
    );
}

#[test]
fn a_repeated_rule_is_lost_when_its_actor_is_out() {
    let program = book(
        "kind unit\n  hits: 0\n  out when hits > 0\nrule go\n  a: unit\n  b: unit\n  throw = d6\n  \
         a.hits += throw = 1\n  b.hits += throw >= 5",
    );
    let (until, _) =
        question(&program).exactly_until(&mut Pair, Budget::of(effort::EXACT)).unwrap();
    assert!((until.turns[1].won - 1.0 / 6.0).abs() < 1e-12);
    assert!((until.turns.iter().map(|turn| turn.lost).sum::<f64>() - 1.0 / 3.0).abs() < 1e-12);
}
