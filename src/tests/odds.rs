//! The exact odds take shortcuts. These tests hold them to the rules as they are really played,
//! with none: by brute force where that is small enough, and by sampling at full size.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use serde_json::Value;

use super::Table;
use crate::base::error::{Error, Result};
use crate::dice::notation::{Roll, Rolled};
use crate::dice::{Contest, Scoring, Throw};
use crate::engine::source::{DiceSource, Live, Moment};
use crate::engine::{Play, Progress};
use crate::model::Audience;
use crate::referee::Action;

/// The chance of each field having each value.
type Found = BTreeMap<(String, String), f64>;

/// Dice that go through every run of scores, and merge nothing.
struct BruteForce {
    /// Each throw's scores that are still to try, the present one last.
    throws: Vec<Vec<(u32, f64)>>,
    thrown: usize,
    chance: f64,
    /// A run is given up once it is less likely than this.
    floor: f64,
}

impl BruteForce {
    /// `each` is what each face of one die adds to the score.
    fn score(&mut self, dice: u32, each: Vec<u32>) -> Result<u32> {
        if self.thrown == self.throws.len() {
            let mut scores = BTreeMap::from([(0, 1.0)]);
            for _ in 0..dice {
                for (score, chance) in std::mem::take(&mut scores) {
                    for more in &each {
                        *scores.entry(score + more).or_default() += chance / each.len() as f64;
                    }
                }
            }
            self.throws.push(scores.into_iter().collect());
        }
        let (score, chance) = *self.throws[self.thrown].last().unwrap();
        self.thrown += 1;
        self.chance *= chance;
        if self.chance < self.floor { Err(Error::too_much_work()) } else { Ok(score) }
    }

    fn advance(&mut self) -> bool {
        (self.thrown, self.chance) = (0, 1.0);
        while self.throws.pop_if(|scores| scores.len() == 1).is_some() {}
        self.throws.last_mut().and_then(Vec::pop).is_some()
    }
}

impl DiceSource for BruteForce {
    fn throw(&mut self, throw: &Throw, _: Moment) -> Result<u32> {
        let score = |face| match throw.scoring {
            Scoring::Hits(need) => need.contains(face).into(),
            Scoring::Sum => face,
            Scoring::Band(band) => band(face),
        };
        self.score(throw.count, (1..=throw.sides).map(score).collect())
    }

    fn contest(&mut self, contest: &Contest, _: Moment) -> Result<Ordering> {
        let faces = || 1..=contest.sides;
        let orders = faces().flat_map(|one| faces().map(move |two| contest.compare(one, two)));
        let orders = orders.filter(|order| order.is_ne() || !contest.rerolls());
        Ok(self.score(1, orders.map(|order| (order as i32 + 1) as u32).collect())?.cmp(&1))
    }

    fn roll(&mut self, _: &str, _: &Roll, _: Moment) -> Result<Rolled> {
        unreachable!("notation has its own tests")
    }
}

/// Plays a line as a referee would, for up to so many turns. Gives its results or, for several
/// turns, each turn by which it had been won.
fn play(table: &Table, line: &str, turns: usize, dice: &mut dyn DiceSource) -> Result<Found> {
    let (call, mut game) = (table.referee.parse(line)?, table.referee.game(Audience::Public));
    let Action::Rule(rule) = &call.action else { panic!("{line} is no rule") };
    let args = call.args.clone();
    for turn in 0..turns {
        let mut play = Play::new(game, &call.set, turn > 0, dice);
        let results = rule(&mut play, &args)?.0.into_iter();
        match play.outcome.progress {
            _ if turns == 1 => {
                return Ok(results
                    .map(|(name, it)| ((name.into(), it.to_string()), 1.0))
                    .collect());
            }
            Progress::Won => return Ok((turn..turns).map(|turn| (won_by(turn), 1.0)).collect()),
            Progress::Lost => break,
            Progress::Open => game = play.game,
        }
    }
    Ok(Found::new())
}

fn won_by(turn: usize) -> (String, String) {
    ("won by".into(), turn.to_string())
}

/// What the tool answers, which must be exact.
fn exact(table: &mut Table, line: &str, turns: usize) -> Found {
    let result =
        table.line(&format!("odds {}{line}", if turns > 1 { "until " } else { "" })).result;
    assert_eq!(result["method"], "exact", "{line}");
    let chance = |value: &Value| value.as_f64().unwrap();
    if let Some(by_turn) = result.get("by_turn").and_then(Value::as_array) {
        let by = |turn: usize| chance(&by_turn[turn.min(by_turn.len() - 1)]);
        return (0..turns).map(|turn| (won_by(turn), by(turn))).collect();
    }
    let fields = result["odds"].as_object().unwrap().iter();
    let values = fields.flat_map(|(field, values)| {
        let values = values.as_object().unwrap().iter();
        values.map(move |(value, it)| ((field.clone(), value.clone()), chance(it)))
    });
    values.collect()
}

/// `allowed` is how far the exact chance of anything may be above or below the one found.
#[track_caller]
fn compare(line: &str, exact: &Found, found: &Found, allowed: impl Fn(f64, f64) -> bool) {
    for key in exact.keys().chain(found.keys()) {
        let [exact, found] = [exact, found].map(|all| all.get(key).copied().unwrap_or(0.0));
        assert!(allowed(exact, found), "{line}: {key:?} is {exact}, but {found} when played");
    }
}

/// Gives the chance of the runs that were given up, which the exact odds may have in addition.
#[track_caller]
fn agrees_with_brute_force(table: &mut Table, line: &str, turns: usize, floor: f64) -> f64 {
    let mut dice = BruteForce { throws: Vec::new(), thrown: 0, chance: 1.0, floor };
    let (mut found, mut given_up) = (Found::new(), 0.0);
    loop {
        match play(table, line, turns, &mut dice) {
            Ok(one) => {
                one.into_keys().for_each(|key| *found.entry(key).or_default() += dice.chance)
            }
            Err(fault) if dice.chance >= floor => panic!("{line}: {fault}"),
            Err(_) => given_up += dice.chance,
        }
        if !dice.advance() {
            break;
        }
    }
    let allowed = |exact: f64, found: f64| (-1e-12..given_up + 1e-12).contains(&(exact - found));
    compare(line, &exact(table, line, turns), &found, allowed);
    given_up
}

#[track_caller]
fn agrees_with_sampling(table: &mut Table, line: &str, turns: usize) {
    const TRIES: u32 = 1_000;
    let (mut dice, mut found) = (Live::for_sampling(1775), Found::new());
    for _ in 0..TRIES {
        dice.restart();
        for key in play(table, line, turns, &mut dice).unwrap().into_keys() {
            *found.entry(key).or_default() += 1.0 / f64::from(TRIES);
        }
    }
    // Four standard errors, and two tries more for what is rare.
    let allowed = |exact: f64, found: f64| {
        let tries = f64::from(TRIES);
        (exact - found).abs() < 4.0 * (exact * (1.0 - exact) / tries).sqrt() + 2.0 / tries
    };
    compare(line, &exact(table, line, turns), &found, allowed);
}

fn table(script: &str) -> Table {
    let mut table = Table::scratch();
    table.play(script);
    table
}

#[test]
fn a_firefight_agrees_with_play() {
    let mut table = table("add regiment 50th casualties 1 hill\nadd regiment Prescott");
    agrees_with_sampling(&mut table, "firefight", 1);
    agrees_with_sampling(&mut table, "firefight Prescott 50th", 1);
    // A miss now ends it, which leaves few long chains to give up.
    table.play("rule respond-to hits\nrule cannon-dice 1\nrule strength-bands 1-10: 1");
    table.play("add regiment Knox artillery\nadd regiment Royal artillery");
    assert!(agrees_with_brute_force(&mut table, "firefight Knox Royal range 3", 1, 1e-6) < 1e-3);
}

#[test]
fn a_firefight_lasts_as_the_response_chart_says() {
    // To musketry: fire 75, hold 10, charge 10, retreat 5. To a charge: fire 70, retreat 5.
    let odds = exact(&mut Table::scratch(), "firefight", 1);
    let is = |field: &str, value: &str, chance: f64| {
        assert!((odds[&(field.into(), value.into())] - chance).abs() < 1e-11, "{field} {value}");
    };
    is("outcome", "hold", 0.1 / 0.25);
    is("outcome", "melee", 0.1 * 0.95 / 0.25);
    is("volleys", "1", 0.15 + 0.1 * 0.3);
    is("volleys", "20", 0.75_f64.powi(19) * 0.18 + 0.75_f64.powi(18) * 0.07);
}

const ARMIES: &str = "add army Pair infantry 1 cavalry 1
add army Dug infantry 1 light regiments 2 entrenched
add army Eight infantry 5 cavalry 3
add army Mixed infantry 4 cavalry 2 light regiments 2 entrenched
add army Twenty infantry 14 cavalry 6 quality better
add army Lines infantry 12 cavalry 5 light 3 entrenched";

#[test]
fn a_round_of_battle_agrees_with_play() {
    let mut table = table(ARMIES);
    agrees_with_brute_force(&mut table, "battle Pair Dug", 1, 0.0);
    agrees_with_brute_force(&mut table, "battle Pair Dug cav1-Pair", 1, 0.0);
    agrees_with_sampling(&mut table, "battle Twenty Lines", 1);
}

#[test]
fn a_whole_battle_agrees_with_play() {
    let mut table = table(ARMIES);
    agrees_with_brute_force(&mut table, "battle Pair Dug", 3, 0.0);
    agrees_with_sampling(&mut table, "battle Eight Mixed", 8);
}

#[test]
fn a_tracked_regiments_ladders_agree_with_play() {
    let mut table = table("add regiment 50th men 48\nadd regiment Few men 4");
    agrees_with_brute_force(&mut table, "ladder Few", 3, 0.0);
    agrees_with_brute_force(&mut table, "escalade Few", 1, 0.0);
    agrees_with_sampling(&mut table, "ladder 50th", 20);
    agrees_with_sampling(&mut table, "escalade 50th Few", 1);
}

#[test]
fn a_months_checks_agree_with_brute_force() {
    let mut table = table(ARMIES);
    table.play("rules strategic\ndate 20 June 1702\nbesiege Mons with Pair");
    agrees_with_brute_force(&mut table, "next", 1, 0.0);
}

#[test]
fn a_long_sum_is_read_once_and_stays_exact() {
    let result = Table::scratch().line(&format!("odds roll {}", ["d2"; 2_000].join("+"))).result;
    assert_eq!(result["method"], "exact");
    assert!((result["means"]["total"].as_f64().unwrap() - 3_000.0).abs() < 1e-6);
}
