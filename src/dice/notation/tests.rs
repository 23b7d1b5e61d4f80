//! The fast distributions against brute force, which throws every die every way.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{Chances, Expr, Keep, Pool, Roll};
use crate::error::Cause;

/// Brute force follows explosions until a handful is less likely than this.
const REMOTE: f64 = 1e-11;

type Totals = BTreeMap<i64, f64>;

fn parse(text: &str) -> Roll {
    text.parse().expect(text)
}

/// The faces on which one die comes to rest, found by rerolling until nothing is left to reroll.
fn resting_faces(pool: &Pool) -> Totals {
    let each = 1.0 / f64::from(pool.die.sides());
    let mut faces = Totals::new();
    let mut in_hand = 1.0;
    for throw in 0..500 {
        let thrown = std::mem::take(&mut in_hand);
        for face in pool.die.faces() {
            match pool.reroll {
                Some(reroll) if reroll.when.holds(face) && (throw == 0 || !reroll.once) => {
                    in_hand += thrown * each;
                }
                _ => *faces.entry(face).or_default() += thrown * each,
            }
        }
    }
    faces
}

fn total_of(pool: &Pool, rising: &[i64]) -> i64 {
    let mut dice = rising.to_vec();
    for keep in &pool.keep {
        let (wanted, from_the_top) = match *keep {
            Keep::Highest(n) => (n, false),
            Keep::Lowest(n) => (n, true),
            Keep::NotHighest(n) => (dice.len().saturating_sub(n), true),
            Keep::NotLowest(n) => (dice.len().saturating_sub(n), false),
        };
        while dice.len() > wanted {
            dice.remove(if from_the_top { dice.len() - 1 } else { 0 });
        }
    }
    dice.into_iter().map(|face| pool.score(pool.clamp(face))).sum()
}

/// Throws one die at a time, keeping every sorted handful with the number still to be thrown.
fn brute_pool(pool: &Pool) -> Totals {
    let faces = resting_faces(pool);
    let mut totals = Totals::new();
    let mut open = BTreeMap::from([((Vec::new(), pool.count), 1.0)]);
    while !open.is_empty() {
        for ((handful, left), reached) in std::mem::take(&mut open) {
            if left == 0 {
                *totals.entry(total_of(pool, &handful)).or_default() += reached;
            } else if reached > REMOTE {
                for (&face, chance) in &faces {
                    let mut handful = [&handful[..], &[face]].concat();
                    handful.sort_unstable();
                    let left = left - u32::from(!pool.explodes(face));
                    *open.entry((handful, left)).or_default() += reached * chance;
                }
            }
        }
    }
    totals
}

/// Nothing, if some throw divides by zero.
fn brute(expr: &Expr) -> Option<Totals> {
    match expr {
        Expr::Number(number) => Some([(*number, 1.0)].into()),
        Expr::Pool(pool) => Some(brute_pool(pool)),
        Expr::Bracket(inner) => brute(inner),
        Expr::Chain(first, rest) => rest.iter().try_fold(brute(first)?, |lefts, (op, part)| {
            let mut totals = Totals::new();
            for (right, chance) in brute(part)? {
                for (&left, reached) in &lefts {
                    *totals.entry(op.apply(left, right).ok()?).or_default() += reached * chance;
                }
            }
            Some(totals)
        }),
    }
}

fn assert_agrees(roll: &Roll, expected: &Totals, tolerance: f64) {
    let Chances(found) = roll.chances().expect(&roll.text);
    assert!(found.is_sorted_by(|a, b| a.0 < b.0), "{roll} is out of order");
    let found: Totals = found.into_iter().collect();
    for total in found.keys().chain(expected.keys()) {
        let [found, expected] = [&found, expected].map(|all| all.get(total).unwrap_or(&0.0));
        assert!((found - expected).abs() < tolerance, "{roll} = {total}: {found}, not {expected}");
    }
}

/// Notation for a pool, some of which the parser refuses.
fn pools(most_dice: u32, explosions: &'static [&str]) -> impl Strategy<Value = String> {
    let dice = select(&["d2", "d3", "d4", "d6", "dF", "dAv", "d{-3,0,0,7}", "d{1,2,900}"]);
    let rerolls = select(&["", "", "r", "ro", "r<3", "ro>=3", "r2"]);
    let clamps = select(&["", "", "min2", "max3", "min0max2", "min4max2"]);
    let keeps = prop::collection::vec("(kh|kl|dh|dl)[0-4]", 0..3);
    let counts = select(&["", "", "", ">=3", "<2", "=2", "<=0"]);
    (0..=most_dice, dice, rerolls, select(explosions), clamps, keeps, counts).prop_map(
        |(count, die, reroll, explode, clamp, keeps, counts)| {
            format!("{count}{die}{reroll}{explode}{clamp}{}{counts}", keeps.concat())
        },
    )
}

fn arithmetic() -> impl Strategy<Value = String> {
    let leaf = prop_oneof!["[0-9]", "1000000", "-?[1-2]d[2-6F]", "d66", "3d4kh2"];
    leaf.prop_recursive(2, 4, 2, |part| {
        (part.clone(), select(&["+", "-", "*", "/", ">=", "<", "="]), part)
            .prop_map(|(left, sign, right)| format!("({left}){sign}({right})"))
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1756),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn pools_agree_with_brute_force(text in pools(6, &[""])) {
        let Ok(roll) = text.parse::<Roll>() else { return Ok(()) };
        assert_agrees(&roll, &brute(&roll.expr).expect(&text), 1e-9);
    }

    #[test]
    fn exploding_pools_agree_with_brute_force(text in pools(3, &["!", "!1", "!2"])) {
        let Ok(roll) = text.parse::<Roll>() else { return Ok(()) };
        assert_agrees(&roll, &brute(&roll.expr).expect(&text), 1e-6);
    }

    #[test]
    fn arithmetic_agrees_with_brute_force(text in arithmetic()) {
        let Ok(roll) = text.parse::<Roll>() else { return Ok(()) };
        match brute(&roll.expr) {
            Some(expected) => assert_agrees(&roll, &expected, 1e-12),
            None => assert!(roll.chances().is_err_and(|fault| fault.cause != Cause::Cut)),
        }
    }
}

#[test]
fn several_faces_may_explode() {
    for text in ["2d6!>=5kh2", "2d6!<3kl1", "2d6!>=5dl1>=4", "2d6r1!>4max5dh1"] {
        let roll = parse(text);
        assert_agrees(&roll, &brute(&roll.expr).expect(text), 1e-6);
    }
}

#[test]
fn repeats_are_summed() {
    let expected = brute(&parse("3d4kh2+3d4kh2+3d4kh2").expr).expect("it does not divide");
    assert_agrees(&parse("3x 3d4kh2"), &expected, 1e-12);
}

#[test]
fn great_pools_are_exact() {
    let means = [
        ("1000d6", 3500.0),
        ("10000d6", 35_000.0),
        ("d1000000", 500_000.5),
        ("100d6!", 420.0),
        ("10000d10<=3", 3000.0),
        // The best half and the worst half are mirror images.
        ("100d10kh50+100d10kl50", 550.0),
    ];
    for (text, expected) in means {
        let Chances(chances) = parse(text).chances().expect(text);
        let mean: f64 = chances.iter().map(|&(total, chance)| total as f64 * chance).sum();
        assert!((mean / expected - 1.0).abs() < 1e-9, "{text} has a mean of {mean}");
    }
}

#[test]
fn what_would_take_too_long_is_cut() {
    for text in ["10000d1000000", "d1000000*d1000000", "5000d1000kh2500", "10000d6kh5000"] {
        assert!(parse(text).chances().is_err_and(|fault| fault.cause == Cause::Cut), "{text}");
    }
}
