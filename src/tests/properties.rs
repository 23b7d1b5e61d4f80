//! Arbitrary lines and random games. Every test here is seeded.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::Table;
use super::lines::{likely_line, playable};
use crate::base::calendar::Date;
use crate::base::number::Decimal;
use crate::dice::notation::Roll;
use crate::dice::{Span, parse_given};
use crate::engine::odds::{Method, Question};
use crate::formats::export;
use crate::model::Audience;
use crate::referee::Action;
use crate::referee::commands::EXAMPLES;

/// Each with the name of its row, and its heading.
fn filled_cells(roster: &str) -> BTreeSet<[String; 3]> {
    let mut csv = csv::Reader::from_reader(roster.as_bytes());
    let (header, mut cells) = (csv.headers().unwrap().clone(), BTreeSet::new());
    for row in csv.records().map(Result::unwrap) {
        let filled = header.iter().zip(&row).filter(|(_, cell)| !cell.is_empty());
        cells.extend(filled.map(|(heading, cell)| [&row[0], heading, cell].map(String::from)));
    }
    cells
}

/// Random tries are slow in a debug build. CI sets `THOROUGH` and makes them all; others, a sixth.
pub fn share_of(all: u32) -> u32 {
    if std::env::var_os("THOROUGH").is_some() { all } else { all.div_ceil(6) }
}

pub fn games(all: u32) -> Config {
    config(share_of(all))
}

pub fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1775), failure_persistence: None, ..Config::default() }
}

const DICE_LIKE: &str = "[-0-9dkhlr!<>=x(){},+*/%. a-zé½−\"]{0,24}|\\PC{0,12}";
const NOISE: &str = "[ =\"“:'#0-9a-zé\u{1b}-]{0,4}|\\PC{0,3}";
fn examples() -> Vec<String> {
    playable().iter().flat_map(|(_, command)| &command.examples).map(ToString::to_string).collect()
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn no_text_panics_a_small_parser(text in DICE_LIKE) {
        let _ = (text.parse::<Date>(), text.parse::<Decimal>());
        let _ = (Span::list(&text), parse_given(&text));
        if let Ok(roll) = text.parse::<Roll>() {
            prop_assert_eq!(roll.to_string().parse::<Roll>(), Ok(roll));
        }
    }

    #[test]
    fn a_date_reads_back_in_every_form(days in 0u64..7_300_000) {
        let date = "1 January 9999 BC".parse::<Date>().unwrap().plus_days(days).unwrap();
        for form in [date.to_string(), date.spoken(), date.brief()] {
            prop_assert_eq!(form.parse(), Ok(date));
        }
        prop_assert_eq!(date.month().to_string().parse(), Ok(date.month()));
    }
}

proptest! {
    #![proptest_config(games(24))]

    #[test]
    fn a_garbled_line_is_answered_or_changes_nothing(
        lines in vec((select(examples()), 0usize..60, NOISE, 0usize..4), 100),
    ) {
        let mut table = Table::scratch();
        for (example, at, noise, cut) in lines {
            let (before, after) = example.split_at(example.floor_char_boundary(at));
            let line = format!("{before}{noise}{}", after.chars().skip(cut).collect::<String>());
            let (entries, state) = (table.referee.journal.len(), table.records());
            let (start, _) = table.complete(&line);
            prop_assert!(line.is_char_boundary(start));
            // Sampling is slow in a debug build, and has tests of its own.
            if line.starts_with("odds") {
                continue;
            }
            let answer = table.try_line(&line);
            prop_assert!(!table.show(&answer).contains('\u{1b}'), "{}", line);
            if let Err(fault) = answer {
                prop_assert!(fault.hint.is_some(), "`{}` has no hint: {}", line, fault);
                prop_assert_eq!((table.referee.journal.len(), table.records()), (entries, state));
            }
        }
    }

    #[test]
    fn a_random_game_reopens_as_it_was_and_undoes_to_nothing(
        example in 0..EXAMPLES.len(),
        moves in vec((any::<usize>(), vec(any::<usize>(), 12)), 150),
    ) {
        let (mut table, commands) = (Table::scratch(), playable());
        let correction = commands.iter().find(|(_, signature)| signature.verb == "set").unwrap();
        table.play(EXAMPLES[example].script);
        for (command, picks) in moves {
            for (command, picks) in [(&commands[command % commands.len()], &picks[..]), (correction, &picks[3..])] {
                let prefix = ["", "", "force", "secret"][picks[0] % 4];
                let line = likely_line(&table.referee.game(Audience::Referee), command, &picks[1..]);
                let _ = table.try_line(&format!("{prefix} {line}"));
            }
        }
        table.line("secret show");
        let reopened = table.referee.journal.in_memory().unwrap();
        prop_assert_eq!(reopened.state.records(), table.records());
        while table.try_line("undo").is_ok() {}
        prop_assert_eq!(table.records(), []);
    }

    #[test]
    fn the_roster_of_a_random_game_imports_back(
        example in 0..EXAMPLES.len(),
        moves in vec((any::<usize>(), vec(any::<usize>(), 12)), 60),
    ) {
        let (mut table, commands) = (Table::scratch(), playable());
        let correction = commands.iter().find(|(_, signature)| signature.verb == "set").unwrap();
        table.play(EXAMPLES[example].script);
        for (command, picks) in moves {
            for command in [&commands[command % commands.len()], correction] {
                let line = likely_line(&table.referee.game(Audience::Public), command, &picks);
                let _ = table.try_line(&line);
            }
        }
        let roster = |table: &Table| export::render(&table.referee.view(Audience::Public), "csv", false).unwrap();
        // A `rewind` may have cleared the table.
        prop_assume!(!filled_cells(&roster(&table)).is_empty());
        let (mut other, path) = (Table::scratch(), table.home.path().join("roster.csv"));
        std::fs::write(&path, roster(&table)).unwrap();
        for set in table.referee.game(Audience::Public).rules.sets() {
            other.line(&format!("rules {}", set.name));
        }
        let answer = other.referee.answer(&format!("force import \"{}\"", path.display()));
        prop_assert_eq!(answer.err(), None);
        // A blank may be filled in, as `add` fills it: a regiment's men from its start.
        let (before, after) = (filled_cells(&roster(&table)), filled_cells(&roster(&other)));
        prop_assert!(before.is_subset(&after), "{:?}", Vec::from_iter(before.difference(&after)));
    }
}

#[test]
fn sampled_frequencies_agree_with_exact_odds() {
    let mut table = Table::scratch();
    table.line("add army Eugene infantry 3 cavalry 1");
    table.line("add army Villars infantry 2 light regiments 3 entrenched");
    table.line("rule ladder-tie reroll");
    let game = table.referee.game(Audience::Public);
    for line in [
        "ladder",
        "escalade 2 regiments",
        "fire defender parallel 3 guns",
        "melee hill supported",
        "casualties 4 figures",
        "kriegspiel:breach range 5 4 guns",
        "counter barbette range 3 ricochet",
        "broadside attack 8 defence 2",
        "battle Eugene Villars",
        "3d6!r1kh2",
    ] {
        let call = table.referee.parse(line).unwrap();
        let Action::Rule(rule) = &call.action else { panic!("{line} is no rule") };
        let args = &call.args;
        let question = Question {
            game: game.clone(),
            rule,
            args,
            set: &call.set,
            force: false,
            declines: false,
            seed: 1775,
        };
        let (exact, sampled) = (question.odds().unwrap(), question.sampled_odds().unwrap());
        let Method::Sampled(samples) = sampled.method else { panic!("{line} was not sampled") };
        assert_eq!(exact.method, Method::Exact, "{line}");
        for ((field, exact), (_, sampled)) in exact.fields.iter().zip(&sampled.fields) {
            for (value, chance) in exact {
                let off = (sampled.get(value).unwrap_or(&0.0) - chance).abs();
                assert!(
                    off < 2.5 / f64::from(samples).sqrt(),
                    "{line}: {field} {value} is off by {off}"
                );
            }
        }
    }
}
