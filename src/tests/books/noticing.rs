//! A book notices what has come true, and looks no further than it must.

use super::Table;
use crate::model::Reads;

const RULES: &str = "
ruling brave: 2
kind unit
  men: 6
  leader: unit
  out when men = 0
  outnumbered = count(every unit where side <> this.side) > count(every unit where side = this.side)
  owe rally when men <= brave
  owe flee when outnumbered
  owe mourn when leader <> none and leader.out
rule rally
  unit: unit
rule flee
  unit: unit
rule mourn
  unit: unit
rule shoot
  target: unit
  lost: 1
  target.men -= lost";

fn table() -> Table {
    let mut table = Table::with_rules(RULES);
    table.play("add side Red\nadd side Blue");
    for (name, side) in [("Ash", "Red"), ("Elm", "Blue"), ("Oak", "Red"), ("Yew", "Blue")] {
        table.line(&format!("add unit {name} side {side}"));
    }
    table.play("flee Elm\nset Yew leader Elm");
    table
}

fn last_reads(table: &Table) -> Reads {
    table.referee.journal.story().next_back().unwrap().unwrap().reads
}

fn owed(table: &mut Table, line: &str) -> Vec<String> {
    let answer = table.try_line(line);
    let told = table.show(&answer);
    told.lines().filter_map(|line| Some(line.split_once("Owed: ")?.1.to_owned())).collect()
}

#[test]
fn a_shot_that_puts_nobody_out_reads_no_other_unit() {
    let (mut table, shot) = (Table::scratch(), "force fire Ash Elm range 8 = 1 lost");
    table.play("rules muskets\nadd unit Ash line side Red\nadd unit Elm line side Blue");
    table.line(shot);
    let among_few = last_reads(&table);
    assert!(among_few.kinds.iter().all(|kind| kind.to_string() != "unit"), "{among_few:?}");
    table.play("add unit Oak line side Red\nadd unit Yew line side Blue");
    table.line(shot);
    let among_more = last_reads(&table);
    assert!(among_more.records.is_subset(&among_few.records), "{among_more:?}");
    assert_eq!(among_more.kinds, among_few.kinds);
}

#[test]
fn a_test_is_noticed_whatever_it_hangs_on() {
    let mut table = table();
    assert_eq!(owed(&mut table, "shoot Ash lost 4"), ["rally Ash."]);
    assert_eq!(owed(&mut table, "shoot Elm lost 6"), ["flee Yew.", "mourn Yew."]);
    assert!(owed(&mut table, "add unit Box side Blue").is_empty());
    assert_eq!(owed(&mut table, "remove Box"), ["flee Yew."]);
    assert_eq!(owed(&mut table, "set Oak side Blue"), ["flee Ash."]);
}

#[test]
fn a_correction_reaches_a_count_that_was_made_later() {
    let mut table = table();
    table.line("shoot Ash");
    let number = table.referee.journal.story().next_back().unwrap().unwrap().number;
    assert_eq!(owed(&mut table, "shoot Elm lost 6"), ["flee Yew.", "mourn Yew."]);
    table.line(&format!("force fix {number} shoot Ash lost 6"));
    let due = table.try_line("due");
    let due = table.show(&due);
    assert!(due.contains("flee Oak") && !due.contains("flee Yew"), "{due}");
}
