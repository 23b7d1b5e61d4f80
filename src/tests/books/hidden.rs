//! Hidden fields, letters, and a book's things on the map.

use serde_json::json;

use super::{Table, with_recipe};
use crate::referee::commands::EXAMPLES;
use crate::tests::frozen::thawed_from;

fn two_crowns() -> Table {
    let mut table = Table::scratch();
    table.play(EXAMPLES.iter().find(|own| own.name == "two-crowns").unwrap().script);
    table
}

fn seen(table: &mut Table, line: &str) -> String {
    let answer = table.try_line(line);
    let result = answer.as_ref().map(|answer| json!(answer.result).to_string());
    format!("{}{}", table.show(&answer), result.unwrap_or_default())
}

#[test]
fn games_that_differ_only_in_hidden_values_look_the_same_to_the_enemy() {
    let [mut one, mut other] = [two_crowns(), two_crowns()];
    one.play(
        "set Stag treasury 70\ninstruct Highkeep Royal harry\nwrite Royal Highkeep: Hold fast",
    );
    other.play(
        "gain Stag 900 treasury\ninstruct Highkeep Royal withdraw\nwrite Royal Highkeep: Flee",
    );
    let lines = [
        "recruit Royal levy",
        "why",
        "next",
        "why",
        "due",
        "show",
        "show Royal",
        "show Stag",
        "odds battle Royal Marshal",
        "show for Heron",
        "journal for Heron",
        "recap",
    ];
    for line in lines {
        assert_eq!(seen(&mut one, line), seen(&mut other, line), "{line}");
    }
    assert_eq!(one.line("show Royal for Stag").result["stance"], "harry");
    assert!(seen(&mut one, "journal for Stag").contains("Hold fast"));
}

#[test]
fn a_refusal_does_not_tell_a_hidden_value() {
    let mut table = two_crowns();
    assert!(!table.refusal("recruit Royal guns 2 companies").contains("treasury"));
    assert!(table.refusal("secret recruit Royal guns 2 companies").contains("treasury"));
}

#[test]
fn a_week_stops_for_a_meeting_and_then_goes_on() {
    let mut table = two_crowns();
    table.play("march Outriders to Fordham\nmarch Marshal to Fordham\nnext");
    assert_eq!(table.line("date").result["date"], "1470-05-06");
    assert_eq!(table.line("next").result["turn"], 2);
    assert_eq!(table.line("date").result["date"], "1470-05-08");
}

#[test]
fn the_fog_hides_a_force_with_its_parts() {
    let mut table = two_crowns();
    table.play("fog on\nsecret recruit Royal lancers\nsecret order Outriders march to Millbeck then seize\nnext");
    assert_eq!(table.line("show Millbeck").result["side"], "Stag");
    for line in ["show companies", "show companies for Heron"] {
        assert!(!seen(&mut table, line).contains("Royal"), "{line}");
    }
}

#[test]
fn a_corrected_message_arrives_as_corrected() {
    let mut table = with_recipe("rule deliver");
    table.play("add unit Hussars side Blue\nsend Hussars paces 700: Wait\nnext");
    table.play("fix 3 send Hussars paces 700: Charge, at once");
    assert_eq!(table.line("show Hussars for Blue").result["orders"], "Charge, at once");
    assert!(!seen(&mut table, "journal").contains("Charge"));
}

/// Never edit that journal: every later release must open it, and play on.
#[test]
fn a_campaign_with_parts_secrets_and_a_map_as_first_stored_plays_on() {
    let mut table = thawed_from("tests/format-1-parts", &["journal.jsonl"]);
    assert_eq!(table.line("show Reivers").result["riders"], json!({"laird": 1, "lancer": 3}));
    assert_eq!(table.line("show Red").result.get("gold"), None);
    assert_eq!(table.line("odds pull").result["odds"]["card"], json!({"Wardens": 1.0}));
    table.play("next\nnext\nnext");
    let band = table.line("show Reivers for Red").result;
    assert_eq!(
        [&band["plan"], &band["place"], &band["marks"]],
        ["Burn the tower", "Bute", "weary 2"]
    );
    assert_eq!(table.line("show Red for Red").result["gold"], 7);
    assert!(seen(&mut table, "journal for Red").contains("The rider has gone"));
}

#[test]
fn a_card_that_is_drawn_into_a_hidden_hand_is_not_shown() {
    let book = "## Cards\n| Card | Orders |\n|-|-|\n| Ace | 1 |\n\n```rules\ndeck pack: 3 ace\n\
        extend side\n  hand: number per Cards\n  hide hand from enemy\n\
        rule deal\n  army: side\n  card = draw pack\n  army.hand[card] += 1\n```";
    let mut table = Table::scratch();
    table.import_book(book);
    table.play("add sides Red and Blue");
    let mut told = |line| table.line(line).report.plain().to_lowercase();
    for line in ["deal Red", "why", "journal", "show Red"] {
        assert!(!told(line).contains("ace"), "{line}");
    }
    assert!(told("secret show Red").contains("ace"));
}

#[test]
fn a_hidden_thing_that_changes_only_a_hidden_value_takes_nothing_from_the_working() {
    let [mut one, mut other] = [two_crowns(), two_crowns()];
    one.play("secret add company Spies side Heron host Marshal\nnext");
    other.play("secret note Nothing is afoot\nnext");
    assert_eq!(seen(&mut one, "why"), seen(&mut other, "why"));
    assert_ne!(seen(&mut one, "secret show Heron"), seen(&mut other, "secret show Heron"));
}

const DISCARDS: &str = "## Cards\n| Card | Copies | Units |\n|-|-|-|\n| Probe | 2 | 1 |\n| Assault | 1 | 4 |\n\n\
    ```rules\ndeck pack: copies per Cards\nrule deal\n  shuffle pack if count(pack) = 0\n  card = draw pack\n  \
    give card, card.units\nrule play\n  card: row of Cards\n  discard card to pack\n\
    rule strongest\n  best = first of Cards where card <> probe and it.units > 1\n  give best\n```";

#[test]
fn a_shuffle_leaves_out_the_cards_that_have_not_been_discarded() {
    let mut table = Table::scratch();
    table.import_book(DISCARDS);
    assert!(table.refusal("play assault").contains("no Assault is out"));
    assert_eq!(table.line("deal = assault").result["units"], 4);
    table.play("deal\ndeal\nplay probe");
    assert_eq!(table.line("odds deal").result["odds"]["card"], json!({"Probe": 1.0}));
    assert_eq!(table.line("strongest").result["best"], "Assault");
}

/// Never edit that journal: every later release must open it, and play on.
#[test]
fn discards_as_first_stored_are_shuffled_back() {
    let mut table = thawed_from("tests/format-1-discards", &["journal.jsonl"]);
    assert_eq!(table.line("odds deal").result["odds"]["card"], json!({"probe": 1.0}));
}

#[test]
fn goes_choices_and_kept_strengths_give_no_hidden_value_away() {
    let rules = "kind unit\n  men: 4\n  veiled: yes\n  fighting: men at start of melee\n  \
        hide men from enemy while veiled\n  out when men = 0\n\
        phase moving\nphase melee for each unit, simultaneous\n\
        rule fight\n  unit, target: unit\n  throw = d6\n  hit = throw <= unit.fighting\n  give hit\n\
        rule detach\n  unit: unit\n  unit.men -= ask \"How many?\" from 0 to unit.men - 3\n\
        rule rush\n  best = best of every unit by men\n  give best";
    let [mut one, mut other] = [3, 9].map(|men| {
        let mut table = Table::with_rules(rules);
        table.play(&format!("add unit Able men {men} side Red\nadd unit Baker side Blue"));
        table
    });
    let lines = [
        "next",
        "why",
        "needs fight Able Baker",
        "fight Able Baker = 5",
        "why",
        "detach Able",
        "detach Able = 0",
        "odds detach Able",
        "rush",
        "why",
        "show Able",
        "show for Blue",
        "journal 3 for Blue",
    ];
    for line in lines {
        assert_eq!(seen(&mut one, line), seen(&mut other, line), "{line}");
    }
}

#[test]
fn what_goes_into_a_hidden_field_is_hidden_by_whatever_way_it_goes() {
    let book = "deck pack: 5 probe\nkind unit\n  card: none-yet, probe\n  gold: 0\n  note: text\n  \
        hide card, gold, note from enemy\nrule pull, internal\n  drawn = draw pack\n  give drawn\n\
        rule keep, internal\n  unit: unit\n  n: number\n  unit.gold = n\nrule go\n  unit: unit\n  ";
    for (steps, line) in [
        ("unit.card = pull()", "go Able"),
        ("drawn = draw pack\n  unit.note = \"{drawn} order\"", "go Able"),
        ("add unit with card = draw pack", "go Able"),
        ("do keep(unit, d2 + 770)", "go Able"),
        ("stat = \"gold\"\n  unit[stat] = d2 + 770", "go Able"),
        ("n: number\n  unit.gold += 2 * n", "go Able 777"),
        ("n: text\n  unit.note = \"Orders: {n}\"", "go Able: probe"),
    ] {
        let mut table = Table::with_rules(&format!("{book}{steps}"));
        table.line("add unit Able side Red");
        assert!(table.line(line).dice.is_empty(), "{steps}");
        let told = table.line("why").report.plain();
        assert!(
            !told.contains("probe") && !told.contains(" 777") && !told.contains("1d2"),
            "{steps}: {told}"
        );
    }
}

#[test]
fn a_player_chooses_among_the_things_that_he_knows_of() {
    let mut table = Table::with_rules(
        "kind unit\n  men: 5\nrule pick\n  who = ask \"Who?\" from every unit\n  give who",
    );
    for line in ["add unit Able", "add unit Baker", "secret add unit Ghost"] {
        table.line(line);
    }
    assert_eq!(table.line("pick = Baker").result["who"], "Baker");
    assert!(!table.refusal("pick").contains("Ghost"));
    assert_eq!(table.line("secret pick = Ghost").result["who"], "Ghost");
}

#[test]
fn what_a_rule_brings_into_the_open_is_told_as_it_then_is() {
    let mut table = Table::with_rules(
        "kind unit\n  elan: 6\n  concealed: yes\n  hide elan from enemy while concealed\n\
         rule fire\n  target: unit\n  target.concealed = no\n  target.elan -= 2",
    );
    table.line("add unit Musk side Blue");
    let told = table.line("fire Musk").report.plain();
    assert!(told.contains("elan 4") && !told.contains('6'), "{told}");
}
