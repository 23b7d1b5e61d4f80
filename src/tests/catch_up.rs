//! `advance` and then `catch-up` ends as `next` does, given the same dice.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::Table;
use super::properties::games;
use crate::base::calendar::Date;
use crate::dice::Thrown;
use crate::model::{Audience, Record};

const MAP: &str = "\
add sides Red and Blue
road Ayr Bute 45 miles
road Bute Cork 130 miles
road Cork Deal 40 miles
road Deal Eton 160 miles
road Bute Eton 120 miles mountains
road Eton Fife 70 miles
set Ayr side Red fort 4
set Bute side Red
set Cork side Blue fort 5 infantry 1
set Deal side Blue
set Eton side Blue magazine
set Fife side Red terrain desert
add frigate Kent side Red region american-tropics
add frigate Aigle side Blue region monsoon";

const TOWNS: [&str; 6] = ["Ayr", "Bute", "Cork", "Deal", "Eton", "Fife"];
const ARMIES: [&str; 5] = ["Rex", "Boz", "Wolfe", "Zed", NATIVES];
const NATIVES: &str = "Hurons";

/// What a referee may have done before the months go by. Any of it may be refused.
const MOVES: [&str; 22] = [
    "march ARMY to TOWN",
    "march ARMY to TOWN",
    "march ARMY to TOWN",
    "march ARMY to TOWN slow",
    "march ARMY to TOWN via Cork",
    "set ARMY place TOWN\nbesiege TOWN with ARMY",
    "set Rex place Cork\nbesiege Cork with Rex",
    "set Hurons place Cork\nbesiege Cork with Hurons",
    "set Boz place Ayr\nbesiege Ayr with Boz",
    "set Zed place Cork",
    "besiege TOWN",
    "force battle ARMY Boz",
    "shatter ARMY",
    "attrition ARMY",
    "surrender TOWN",
    "encamp ARMY\nset ARMY spread",
    "set ARMY foraging",
    "set ARMY light 3 infantry 1",
    "set Kent sailed 10 March 1757",
    "rule attrition-period seasonal",
    "rule attrition-dice each",
    "advance 1 day",
];

fn campaign() -> impl Strategy<Value = String> {
    let start = (select(&[1, 12, 31][..]), select(&["January", "May", "October", "December"][..]));
    let armies = vec((1..25u32, select(&TOWNS[..])), ARMIES.len());
    let moves = vec((select(&MOVES[..]), select(&ARMIES[..]), select(&TOWNS[..])), 4..14);
    (start, armies, moves).prop_map(|((day, month), armies, moves)| {
        let mut lines = vec![format!("rules strategic\ndate {day} {month} 1758\n{MAP}")];
        let sides = ["Red", "Blue"].iter().cycle();
        for ((name, side), (brigades, town)) in ARMIES.iter().zip(sides).zip(armies) {
            lines.push(format!("add army {name} side {side} infantry {brigades} place {town}"));
        }
        lines.push(format!("set {NATIVES} native {day} {month} 1758"));
        let fill =
            |(line, army, town): (&str, _, _)| line.replace("ARMY", army).replace("TOWN", town);
        lines.extend(moves.into_iter().map(fill));
        lines.join("\n")
    })
}

fn set_up(script: &str) -> Table {
    let mut table = Table::scratch();
    script.lines().for_each(|line| drop(table.try_line(line)));
    table
}

fn today(table: &Table) -> Date {
    table.referee.game(Audience::Public).today().unwrap()
}

/// Ends so many months, and gives each throw with the day that it was made for.
fn turn_months(table: &mut Table, months: usize) -> Vec<(Date, Thrown)> {
    let mut throws = Vec::new();
    for _ in 0..months {
        let mut answer = table.line("next");
        while !answer.report.plain().contains("ENDS") {
            answer = table.line("next");
        }
        throws.extend(answer.dice.into_iter().map(|throw| (today(table), throw)));
    }
    throws
}

/// Makes up the months so far with their throws. Warriors who have gone home have none to make.
fn catch_up(table: &mut Table, throws: &mut Vec<(Date, Thrown)>) {
    let (today, are_home) = (today(table), table.line("show Hurons").result["infantry"] == 0);
    let due = throws.extract_if(.., |(day, _)| *day <= today).map(|(_, throw)| throw);
    let wanted = due.filter(|throw| !(are_home && throw.label.contains(NATIVES)));
    let dice = Vec::from_iter(wanted.map(|throw| throw.typed()));
    if !dice.is_empty() {
        table.line(&format!("catch-up = {}", dice.join(" ")));
    } else if table.line("due").report.plain().contains("catch-up") {
        assert!(table.line("catch-up").dice.is_empty());
    }
}

/// Every thing. Of the warriors' units, it matters only how many men they come to.
fn things(table: &mut Table) -> (Vec<Record>, serde_json::Value) {
    let mut records = table.records();
    let warriors = format!("-{NATIVES}");
    records.retain(|record| {
        record.thing().is_some_and(|thing| !thing.name.as_str().ends_with(&warriors))
    });
    (records, table.line("show Hurons").result["men"].clone())
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 40, ..games(24) })]

    #[test]
    fn advance_and_catch_up_ends_as_next_does(
        script in campaign(),
        months in 1..8usize,
        stride in select(&[9, 40, 400][..]),
    ) {
        let (mut turned, mut advanced) = (set_up(&script), set_up(&script));
        let mut throws = turn_months(&mut turned, months);
        let end = today(&turned);
        while today(&advanced) < end {
            let days = end.days_since(today(&advanced)).min(stride);
            let answer = advanced.line(&format!("advance {days} days"));
            if answer.report.plain().contains("`catch-up` first") {
                catch_up(&mut advanced, &mut throws);
            }
        }
        catch_up(&mut advanced, &mut throws);
        let ((ours, our_men), (theirs, their_men)) = (things(&mut advanced), things(&mut turned));
        prop_assert_eq!((ours.len(), our_men), (theirs.len(), their_men));
        prop_assert_eq!(ours.iter().zip(&theirs).find(|(ours, theirs)| ours != theirs), None);
    }
}
