//! Correcting an entry of a random game leaves what typing the corrected game afresh would.

use std::cell::RefCell;
use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{TestError, TestRunner, contextualize_config};

use crate::base::error::Result;
use crate::dice::{Kept, Random, RealDice};
use crate::engine::source::Live;
use crate::journal::Entry;
use crate::model::{Audience, Record};
use crate::referee::commands::EXAMPLES;
use crate::referee::run::Order;
use crate::referee::{Action, Call, Referee};
use crate::tests::Table;
use crate::tests::lines::{Playable, likely_line, playable_among};
use crate::tests::properties::config;

/// These change what later words mean, whereas a later entry keeps its meaning.
const REWORDING: [&str; 3] = ["rename", "rules", "reveal"];

fn random_line(table: &Table, commands: &[Playable], picks: &[usize]) -> String {
    let command = match picks[0] % 4 {
        0 => commands.iter().find(|(_, signature)| signature.verb == "set").unwrap(),
        _ => &commands[picks[1] % commands.len()],
    };
    let prefix = ["", "", "", "force ", "force ", "secret "][picks[2] % 6];
    format!("{prefix}{}", likely_line(&table.referee.game(Audience::Referee), command, &picks[3..]))
}

fn story(referee: &Referee) -> Vec<Entry> {
    let mut entries: Vec<Entry> = referee.journal.story().collect::<Result<_>>().unwrap();
    entries.retain(|entry| entry.corrects.is_empty());
    entries
}

/// Reads and plays a line with no regard to what is on record of it, but for its dice. New things
/// take the ids that they have in `entry`, so that the two campaigns can be compared.
fn type_afresh(referee: &mut Referee, entry: &Entry) -> Result<Entry> {
    referee.refresh()?;
    // The `force` of the correction that put it there may have made a field.
    let call =
        referee.parse(&entry.line).or_else(|_| referee.parse(&format!("force {}", entry.line)))?;
    let call = Call { secret: entry.command.as_ref().map_or(call.secret, |it| it.secret), ..call };
    let call = Call { force: call.force || entry.forced, ..call };
    let Action::Rule(rule) = &call.action else { panic!("`{}` is no rule", entry.line) };
    let changes = referee.journal.changes(entry)?;
    let things = changes.values().flatten().filter_map(Record::thing);
    referee.journal.state.recalled.ids =
        things.map(|it| (it.kind.clone(), it.name.clone(), it.id)).collect();
    let mut dice = RealDice::new(Random::for_sampling(0), Vec::new(), false);
    dice.kept = Some(Kept::of(&entry.dice, entry.is_stopped()));
    let order = Order { call: &call, rule, screen: referee.screen(call.secret), is_private: false };
    let ran =
        order.run(&referee.journal.state, &referee.rules, &mut Live { dice, prompt: None })?;
    let mut typed = ran.write_up(&order, entry.at, &[])?.0.unwrap();
    // Whatever their ids, they come in the order that they were typed.
    let mut changes = referee.journal.changes(&typed)?;
    for record in changes.values_mut() {
        if let Some(Record::Thing(thing)) = record
            && referee.journal.state.thing(thing.id).is_none()
        {
            std::rc::Rc::make_mut(thing).order = Some(referee.journal.len().into());
        }
    }
    typed.changes = crate::model::Schema::write_all(&changes);
    referee.journal.append(|_| Ok((Some(typed.clone()), typed)))
}

/// A correction of a random entry, as a line.
fn random_correction(table: &Table, commands: &[Playable], picks: &[usize]) -> Option<String> {
    let entries = story(&table.referee);
    let entry = &entries[picks[0] % entries.len()];
    let (number, line) = (entry.number, random_line(table, commands, &picks[2..]));
    let is_rewording = |line: &str| REWORDING.iter().any(|verb| line.contains(verb));
    // Afresh, a line cannot call a thing by a name that it was given later.
    let later = entries.iter().skip(picks[0] % entries.len());
    let mut renamed = later.filter(|it| it.line.contains("rename")).flat_map(|it| &it.about);
    let game = table.referee.game(Audience::Referee);
    if renamed.any(|&id| game.thing(id).is_some_and(|it| line.contains(it.name.as_str()))) {
        return None;
    }
    // Nor can it say `add French gun g1` before there is a side called French.
    let is_a_side = |word: &str| game.called(word).is_some_and(|it| it.is_side());
    if entry.line.starts_with("add side")
        || line.contains("remove") && line.split(' ').any(is_a_side)
    {
        return None;
    }
    let is_making = entry.line.contains("add ");
    Some(match picks[1] % 4 {
        _ if is_rewording(&entry.line) || is_rewording(&line) => return None,
        _ if !entry.dice.is_empty() && picks[2].is_multiple_of(2) => format!("fix {number} = roll"),
        0 => format!("strike {number}"),
        1 if !is_making => format!("fix {number} {line}"),
        _ => format!("insert {number} {line}"),
    })
}

/// The rules among the commands. A book has few, and among all the others would seldom be played.
fn commands_for(referee: &Referee, book: Option<&str>) -> Vec<Playable> {
    let is_wanted = |(set, signature): &Playable| match set {
        Some(set) => book.is_none_or(|book| book == set),
        None => {
            let own = referee.verbs.own.iter().find(|it| it.signature.verb == signature.verb);
            own.is_some_and(|it| matches!(it.action, Action::Rule(_)))
        }
    };
    playable_among(referee).into_iter().filter(is_wanted).collect()
}

/// Gives whether the correction was carried out and compared. It is left undone.
fn check(table: &mut Table, line: &str) -> Result<bool, TestCaseError> {
    let (state, told) = (table.records(), story(&table.referee));
    if table.try_line(&format!("force {line}")).is_err() {
        prop_assert_eq!(table.records(), state);
        return Ok(false);
    }
    // If a `rename` is struck out, later entries keep to their things, and their lines do not.
    let renames = |story: &[Entry]| story.iter().filter(|it| it.line.contains("rename")).count();
    if renames(&story(&table.referee)) < renames(&told) {
        table.line("undo");
        return Ok(false);
    }
    let mut afresh = table.referee.scratch_copy();
    for entry in story(&table.referee) {
        let typed = type_afresh(&mut afresh, &entry);
        let typed = typed.map(|it| (it.text, it.why, it.date)).map_err(|fault| fault.message);
        let as_told = Ok((entry.text, entry.why, entry.date));
        prop_assert_eq!(typed, as_told, "{} `{}`, after `{}`", entry.number, entry.line, line);
    }
    // Typed afresh, the entries have other numbers, and a revelation holds its own.
    let unnumbered = |mut records: Vec<Record>| {
        records.retain(|record| !matches!(record, Record::Single("revealed-pasts", _)));
        let in_order =
            |record: &Record| record.thing().map(|thing| (thing.kind.clone(), thing.rank()));
        records.sort_by_key(in_order);
        for record in &mut records {
            if let Record::Thing(thing) = record {
                std::rc::Rc::make_mut(thing).order = None;
            }
        }
        records
    };
    let (typed, corrected) = (afresh.journal.state.records(), table.records());
    prop_assert_eq!(unnumbered(typed), unnumbered(corrected), "after `{}`", line);
    let reopened = table.referee.journal.in_memory().unwrap();
    prop_assert_eq!(reopened.state.records(), table.records());

    table.line("undo");
    prop_assert_eq!((table.records(), story(&table.referee)), (state, told));
    Ok(true)
}

/// One game from each example campaign; `PROPTEST_CASES` asks for more.
#[test]
fn a_corrected_game_is_as_if_typed_afresh_and_undoes_to_what_it_was() {
    let rounds = vec((vec(vec(any::<usize>(), 14), 12), vec(any::<usize>(), 16)), 10);
    let mut runner = TestRunner::new(contextualize_config(config(1)));
    let tried = RefCell::new(BTreeSet::new());
    for example in EXAMPLES {
        runner = TestRunner::new_with_rng(runner.config().clone(), runner.new_rng());
        let played = runner.run(&rounds, |rounds| {
            let mut table = Table::scratch();
            table.play(example.script);
            let set = table.referee.game(Audience::Public).active().clone();
            let commands = commands_for(&table.referee, set.is_book.then_some(&set.name));
            for (moves, picks) in rounds {
                for picks in moves {
                    let _ = table.try_line(&random_line(&table, &commands, &picks));
                }
                let Some(line) = random_correction(&table, &commands, &picks) else { continue };
                if check(&mut table, &line)? {
                    let verb = line.split(' ').next().unwrap().to_owned();
                    tried.borrow_mut().insert((verb, set.is_book));
                    if picks[15] % 4 > 0 {
                        table.line("redo");
                    }
                }
            }
            while table.try_line("undo").is_ok() {}
            prop_assert_eq!(table.records(), []);
            Ok(())
        });
        if let Err(TestError::Fail(reason, _) | TestError::Abort(reason)) = played {
            panic!("{}: {reason}", example.name);
        }
    }
    assert_eq!(tried.borrow().len(), 6, "each verb, with a book and without: {tried:?}");
}
