//! What is shown while a line is being typed.

use crate::language::live_reading;
use crate::tests::Table;

fn table() -> Table {
    let mut table = Table::scratch();
    table.play("rules charge\nadd regiment Navarre men 48\nadd gun Anna\nadd sap left\nsecret add mine Zanzibar");
    table
}

#[test]
fn the_live_reading_is_the_usage_the_canonical_line_or_the_word_at_fault() {
    let table = table();
    let shown = |line| live_reading(line, &table.referee);
    assert_eq!(shown("ladder").unwrap(), " [REGIMENT]");
    assert_eq!(shown("Nav loses 4").unwrap(), "  → lose Navarre 4");
    assert_eq!(shown("Anna shoots at left, rolls 5").unwrap(), "  → fire Anna left = 5");
    assert_eq!(shown("Navarre has 4 more men").unwrap(), "  ? more");
    assert_eq!(shown("lose Navarre 4"), None);
    assert_eq!(table.referee.journal.len(), 5);
}

#[test]
fn the_live_reading_names_no_secret() {
    let table = table();
    let shown = |line| live_reading(line, &table.referee);
    assert_eq!(shown("explode Zan").unwrap(), "  ? Zan");
    assert_eq!(shown("explode zanzibar"), None);
    assert_eq!(shown("zanzibar loses a leg"), None);
    assert_eq!(shown("secret explode Zan").unwrap(), "  → secret explode Zanzibar");
}

#[test]
fn an_answer_repeats_its_line_only_if_something_was_inferred() {
    let mut table = table();
    let mut answer = |line| {
        let answer = table.line(line);
        (answer.report.plain().contains("Read as: lose Navarre 4"), answer.understood)
    };
    let understood = Some("lose Navarre 4".to_owned());
    assert_eq!(answer("Navarre loses 4"), (false, understood.clone()));
    assert_eq!(answer("lose Nav 4"), (true, understood));
    assert_eq!(answer("set Zanzibar length 2"), (false, None));
}

#[test]
fn needs_tells_the_first_throw_and_its_score_and_changes_nothing() {
    let mut table = table();
    let throws = table.line("needs Anna fires at left range 10").result["throws"].take();
    assert_eq!([&throws[0]["for"], &throws[0]["need"]], ["to hit", "5-6"]);
    assert_eq!(table.referee.journal.len(), 5);
    let repair = table.line("needs repair").result["throws"][0]["need"].take();
    assert!(repair.as_str().unwrap().ends_with("6 repaired"), "{repair}");
    assert!(table.try_line("needs lose Navarre 4").is_err());
}

#[test]
fn what_is_due_is_given_as_lines_that_pay_it() {
    let mut table = table();
    table.play("set Anna dismounted\nnext");
    let commands = table.line("due").result["commands"].take();
    let lines = Vec::from_iter(commands.as_array().unwrap().iter().map(|owed| &owed["line"]));
    assert!(lines.contains(&&"repair Anna".into()), "{commands}");
}
