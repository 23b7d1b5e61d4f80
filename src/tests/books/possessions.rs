//! Whose part a short name means, and what a part is called once it has changed hands.

use super::{Table, fenced};

fn with_gun(form: &str) -> Table {
    let chart = "## Weapons\n\n| Weapon | Shots |\n|---|---|\n| Rifle | 1 |\n| Pistol | 1 |\n\n";
    let rules = format!(
        "kind man\n  weapons: rifle\npart weapon of man from Weapons\nrule shoot\n  firer, target: man\n  \
         gun: {form}\n  owner = gun.man\n  give owner\nrule hand\n  gun: weapon\n  taker: man\n  gun.man = taker"
    );
    let mut table = Table::scratch();
    table.import_book(&format!("{chart}{}", fenced(&rules)));
    for line in ["add man Al", "add man Cy"] {
        table.line(line);
    }
    table
}

#[test]
fn a_part_that_two_named_things_have_is_not_guessed_at() {
    let mut table = with_gun("weapon");
    assert!(table.refusal("shoot Al Cy rifle").contains("could be"));
    assert_eq!(table.line("shoot Al Cy with rifle").result["owner"], "Al");
    assert_eq!(table.line("shoot Al rifle Cy").result["owner"], "Al");
    assert_eq!(table.line("shoot Al Cy into rifle").result["owner"], "Cy");
}

#[test]
fn a_book_may_say_whose_part_an_input_is() {
    let mut table = with_gun("weapon of firer");
    assert_eq!(table.line("shoot Al Cy rifle").result["owner"], "Al");
    assert!(table.refusal("shoot Al Cy \"Cy Rifle\"").contains("Cy Rifle is no part of Al"));
    let mut table = with_gun("weapon of target");
    assert_eq!(table.line("shoot Al Cy with rifle").result["owner"], "Cy");
}

#[test]
fn a_part_that_is_left_out_is_the_only_one_or_is_asked_for() {
    let mut table = with_gun("weapon of firer");
    assert_eq!(table.line("shoot Al Cy").result["owner"], "Al");
    table.line("set Al 1 pistol");
    assert!(table.refusal("shoot Al Cy").contains("Which weapon?"));
}

#[test]
fn a_part_that_leaves_a_secret_whole_comes_into_sight_without_its_name() {
    let mut table = with_gun("weapon of firer");
    for line in
        ["set Al side Red", "secret add man Ghost side Blue", "secret hand \"Ghost Rifle\" Al"]
    {
        table.line(line);
    }
    assert!(table.line("show Al").report.plain().contains("2 Rifles"));
    let journal = table.line("journal for Red").report.plain();
    assert!(!journal.contains("Ghost"), "{journal}");
}

#[test]
fn a_part_is_called_after_whoever_has_it() {
    let mut table = with_gun("weapon of firer");
    table.line("set Al 1 pistol");
    table.line("hand \"Al Pistol\" Cy");
    assert_eq!(table.line("shoot Cy Al pistol").result["owner"], "Cy");
    table.line("hand \"Al Rifle\" Cy");
    assert_eq!(table.line("show \"Cy Rifle-2\"").result["man"], "Cy");
}
