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

#[test]
fn a_regiment_that_is_posted_does_not_relieve_one_that_it_may_be_meant_to_join() {
    let mut table = Table::scratch();
    table.play("rules charge\nadd side Dutch\nadd Dutch regiments A1, A2, A3, A4 40 men\npost A1");
    assert!(table.try_line("post A2").unwrap_err().message.contains("beside A1"));
    assert_eq!(table.line("post A1 A2").result["men"], 80);
    assert_eq!(table.line("post A3 A4").result["men"], 80);
}

#[test]
fn halted_work_resumes_under_the_fire_that_it_was_under() {
    let mut table = Table::scratch();
    table.play("rules kriegspiel");
    let mut told = |line| {
        let answer = table.try_line(line);
        table.show(&answer)
    };
    let under_fire = told("dig sap north range 9 under-fire");
    told("halt north");
    assert_eq!(told("dig north"), under_fire);
    assert_ne!(told("dig north"), under_fire);
}

#[test]
fn two_against_one_is_not_taken_for_two_fights() {
    let mut table = Table::scratch();
    table.play("rules muskets\nadd units Scots, Buffs, Irish line");
    let refusal = table.try_line("Scots and Buffs charge Irish").unwrap_err();
    assert!(refusal.message.contains("one against one"));
    let refusal = table.try_line("Scots fire at Buffs and Irish range 4").unwrap_err();
    assert!(refusal.message.starts_with("after its first target"));
}

#[test]
fn a_loss_of_what_an_army_has_none_of_is_refused() {
    let mut table = Table::scratch();
    table.play("rules strategic\nadd army Eugene infantry 8 cavalry 3");
    let refusal = table.try_line("Eugene loses 1 cavalry regiment").unwrap_err();
    assert_eq!(refusal.message, "Eugene has no cavalry-regiments to lose");
}

#[test]
fn a_number_that_was_taken_for_a_range_is_read_back() {
    let mut table = Table::scratch();
    table.play("rules brands-hill\nadd regiments 38th, Reed");
    let answer = table.try_line("volley 38th Reed 2");
    assert!(table.show(&answer).contains("Read as: volley 38th Reed range 2"));
}

#[test]
fn the_breach_is_that_of_the_only_wall_with_one() {
    let mut table = Table::scratch();
    table.play("rules kriegspiel\nadd wall face\nadd wall scarp breached");
    assert!(table.line("repair the breach").report.plain().contains("the breach in scarp"));
    table.play("halt scarp\nset face breached");
    assert!(table.try_line("repair the breach").is_err());
    table.play("set face carried\nset scarp breached no");
    assert!(table.try_line("repair face").unwrap_err().message.contains("has been carried"));
    assert!(table.try_line("repair the breach").is_err());
}

#[test]
fn a_regret_and_some_dice_put_the_last_throw_right() {
    let mut table = Table::scratch();
    table.play(
        "rules brands-hill\nadd regiments 38th, Reed\nvolley 38th Reed = 1 hit\nsorry, 3 hits",
    );
    assert_eq!(table.line("show Reed").result["casualties"], 3);
    assert!(table.try_line("sorry, 2").is_err());
}

#[test]
fn a_side_cannot_activate_more_brigades_than_it_has() {
    let mut table = Table::scratch();
    table.play("rules brands-hill\nadd side British\nadd regiment 38th British brigade Howe");
    assert!(table.try_line("activate British 70").unwrap_err().message.contains("only 1 brigade"));
}

#[test]
fn a_sighting_makes_no_secret_of_an_army_in_plain_sight() {
    let mut table = Table::scratch();
    table.play(
        "rules strategic\ndate 1 May 1706\nadd sides Allies, French\nroad Ghent Lille 40 miles\n\
         set Lille side Allies\nadd army Eugene Allies infantry 8 place Ghent",
    );
    let line = "transfer 1 infantry from Eugene to Lille";
    let before = table.try_line(line).unwrap_err().message;
    table.line("sighting French Eugene at Lille");
    assert_eq!(table.try_line(line).unwrap_err().message, before);
}

#[test]
fn a_count_of_heads_is_not_taken_for_brigades() {
    let mut table = Table::scratch();
    table.play("rules strategic\nadd army Eugene infantry 8 cavalry 4");
    for line in ["Eugene loses 5,000 infantry", "Eugene loses 600 horse", "lose Eugene 80 cavalry"]
    {
        assert!(table.try_line(line).unwrap_err().hint.unwrap().contains("`men`"), "{line}");
    }
    assert_eq!(table.line("Eugene loses 5 cavalry").result["infantry"], 8);
}

#[test]
fn no_note_is_offered_for_what_may_be_meant_for_a_side() {
    let mut table = Table::scratch();
    table.play("rules strategic\nadd side French");
    let refusal = table.try_line("secret French Berwick means to relieve Lille").unwrap_err();
    assert!(refusal.suggestion.is_none() && refusal.hint.unwrap().contains("`tell SIDE TEXT`"));
}

#[test]
fn a_march_past_a_town_off_its_road_is_refused() {
    let mut table = Table::scratch();
    table.play(
        "rules strategic\ndate 1 May 1706\nroad Lille Mons 50 miles\nroad Mons Ghent 40 miles\n\
         road Ghent Lille 45 miles\nadd army Eugene infantry 8 place Mons",
    );
    for line in ["Eugene marches past Lille to Ghent", "route Mons Ghent past Lille"] {
        assert!(table.try_line(line).unwrap_err().hint.unwrap().contains("`via Lille`"), "{line}");
    }
    assert!(
        table
            .line("march Eugene to Ghent via Lille past Lille")
            .report
            .plain()
            .contains("95 miles")
    );
    table.line("advance 9 days");
    assert!(table.try_line("march Eugene slow").is_ok());
}

#[test]
fn a_pursuit_from_within_a_fortress_ends_the_assault() {
    let mut table = Table::scratch();
    table.play(
        "rules strategic\ndate 1 May 1706\nadd sides Allies, French\nroad Mons Lille 40 miles\n\
         set Lille side Allies fort 3\nadd army Eugene Allies infantry 8 cavalry 6 place Lille\n\
         add army Villars French infantry 6 place Lille\nbesiege Lille with Villars\n\
         Villars assaults Lille",
    );
    assert!(table.line("due").report.plain().contains("Villars v Lille"));
    table.line("force Eugene pursues Villars");
    assert!(!table.line("due").report.plain().contains("Villars v Lille"));
}
