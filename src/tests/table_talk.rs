//! Sentences that are near to a command, but mean something else.

use super::Table;

#[test]
fn what_is_left_is_not_taken_for_what_has_been_suffered() {
    for (rules, tally) in [("charge", "damage"), ("kriegspiel", "hits")] {
        let mut table = Table::scratch();
        table.play(&format!("rules {rules}\nadd wall curtain"));
        assert!(table.try_line(&format!("curtain has 2 {tally} left")).is_err(), "{rules}");
        assert_eq!(table.line(&format!("curtain has 2 {tally}")).result[tally], 2);
    }
}

#[test]
fn a_move_of_an_action_is_not_taken_for_a_turn_of_the_siege() {
    let mut table = Table::scratch();
    table.play("rules charge");
    for line in ["next move", "next 2 moves"] {
        assert!(table.try_line(line).is_err(), "{line}");
    }
    table.play("action");
    assert_eq!(table.line("next 2 moves").result["steps"], 2);
    assert_eq!(table.line("next move").result["turn"], 1);
}
