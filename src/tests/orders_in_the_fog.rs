//! What each player may order and is told in a blind campaign, and what the chronicle makes of it.

use std::fs;

use super::Table;

const BOB_AT_BATH: &str = "add army Bob Blue 5 infantry at Bath";
const BOB_AT_CORK: &str = "add army Bob Blue 5 infantry at Cork";

/// Each road takes ten days.
fn table(lines: &[&str]) -> Table {
    let mut table = Table::scratch();
    table.play(
        "rules strategic
        date 1 May 1757
        add sides Red, Blue, Green
        road Aden Bath 70 miles
        road Bath Cork 70 miles
        set Aden side Red
        set Bath Cork side Blue
        fog on
        add army Rex Red 10 infantry at Aden
        screen private",
    );
    table.play(&lines.join("\n"));
    table
}

fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

impl Table {
    fn answer_to(&mut self, line: &str) -> String {
        on_one_line(&self.line(line).report.plain())
    }

    fn news_for(&mut self, side: &str) -> String {
        on_one_line(&self.report(side))
    }

    fn public_chronicle(&mut self) -> String {
        let path = self.home.path().join("public.md");
        self.line("export public.md");
        on_one_line(&fs::read_to_string(path).unwrap())
    }
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in its place in: {text}")).1
    });
}

#[test]
fn an_order_is_answered_alike_wherever_a_hidden_enemy_is() {
    let answers = [BOB_AT_CORK, BOB_AT_BATH].map(|enemy| {
        let mut table = table(&[enemy]);
        let file = table.with_file("import FILE for Red", "Rex: march to Cork then occupy");
        let typed = table.answer_to("order Rex march to Cork then occupy");
        (file.unwrap().report.plain(), typed, table.news_for("Red"))
    });
    assert_eq!(answers[0], answers[1]);
    assert!(answers[0].1.contains("21 May 1757 occupy Cork Read as"), "{answers:?}");
}

#[test]
fn a_step_that_may_be_possible_by_its_day_is_taken() {
    let told = table(&["set Bath fort 5"]).answer_to("order Rex march to Bath then occupy");
    assert!(told.contains("occupy Bath, if it can: at present Bath is defended"), "{told}");
}

#[test]
fn a_third_side_and_the_public_learn_nothing_from_a_stop() {
    let mut table = table(&[BOB_AT_BATH, "order Rex march to Bath then attack Bob", "next"]);
    let stop = table.answer_to("next");
    assert!(stop.contains("HELD") && !stop.contains("secret due"), "{stop}");
    let (green, chronicle) = (table.news_for("Green"), table.public_chronicle());
    assert!(!green.contains("spring"), "{green}");
    assert!(!chronicle.contains("spring") && !chronicle.contains("# 11 May"), "{chronicle}");
}

#[test]
fn news_is_told_under_its_own_date() {
    let mut table = table(&["order Rex march to Bath then occupy", "next = roll"]);
    let fall = "11 May 1757: Bath has fallen to Red";
    assert_in_order(&table.news_for("Blue"), &[fall]);
    assert_in_order(&table.news_for("Red"), &["On 1 May", fall, "1 June 1757: Rex: attrition"]);
    let chronicle = table.public_chronicle();
    assert_in_order(&chronicle, &["# 11 May 1757", "Bath passed from Blue to Red"]);
    assert!(!chronicle.contains("# 1 June"), "{chronicle}");
}

#[test]
fn a_correction_has_the_date_of_what_it_corrects() {
    let mut table = table(&["order Rex march to Bath", "advance 20 days", "report Blue"]);
    table.line("fix 4 road Aden Bath 84 miles");
    assert_in_order(&table.news_for("Blue"), &["Was, on 11 May 1757", "Now, on 13 May 1757"]);
}

#[test]
fn a_sighting_that_is_still_true_is_not_taken_back() {
    let mut table = table(&["set Rex place Bath", "Rex gains 4 infantry", "advance 1 day"]);
    assert_in_order(&table.news_for("Blue"), &["on 2 May 1757, about 35,000 men"]);
    table.play("fix 9 add army Rex Red 14 infantry at Aden\nfix 12 note Nobody came");
    let blue = table.news_for("Blue");
    assert!(!blue.contains("Disregard, on 2 May"), "{blue}");
}

#[test]
fn a_battle_that_has_been_fought_is_no_longer_ordered_and_allies_hear_of_it() {
    let mut table = table(&["ally Red Green", BOB_AT_BATH]);
    table.play("order Rex march to Bath then attack Bob\nnext\nbattle Rex Bob = roll\nbreak-off");
    assert_eq!(table.line("orders for Red").result["without"][0], "Rex");
    assert_in_order(&table.news_for("Green"), &["Rex has fought Bob at Bath, and lost"]);
    assert!(!table.news_for("Blue").contains("has fought"));
}

#[test]
fn both_sides_learn_what_befalls_an_army_in_a_town() {
    let mut table = table(&["set Bath fort 5", BOB_AT_BATH]);
    table.play("order Rex march to Bath then besiege\nnext\ncapitulate Bath");
    let [red, blue, green] = ["Red", "Blue", "Green"].map(|side| table.news_for(side));
    assert!(red.contains("Bob is taken with Bath") && !red.contains("Sighted"), "{red}");
    assert_in_order(&blue, &["11 May 1757: Bob is shut in", "Bob is lost with Bath"]);
    assert!(!green.contains("Bob") && !red.contains("shut in"), "{green}{red}");
}

#[test]
fn a_report_has_new_armies_but_not_merged_ones_or_what_was_overruled() {
    let mut table = table(&["ally Red Green", "add army Gus Green 2 infantry at Aden"]);
    table.play("advance 1 day\nadd army Tom Red 2 infantry at Aden\nadvance 1 day");
    assert_in_order(&table.news_for("Green"), &["Sighted", "Tom"]);
    table.play("merge Rex Tom\nentrench Rex\nforce march Rex to Bath");
    table.line("add army Ned Red 2 infantry at Aden");
    let (red, green) = (table.news_for("Red"), table.news_for("Green"));
    assert!(red.contains("3 May 1757: Added army Ned") && !red.contains("Forced"), "{red}");
    assert!(!red.contains("Added army Rex") && !green.contains("Tom"), "{red}{green}");
}

#[test]
fn a_besieger_is_warned_before_it_is_short_and_may_give_up() {
    let mut table = table(&["date 16 April 1757", "set Rex place Bath", "besiege Bath with Rex"]);
    table.line("advance 15 days");
    let due = table.answer_to("due");
    assert!(due.contains("will run out of supply in May") && !due.contains("is out of"), "{due}");
    table.line("lift-siege Bath");
    assert_in_order(&table.news_for("Blue"), &["The siege of Bath is LIFTED"]);
    assert!(table.try_line("capitulate Bath").is_err());
}

#[test]
fn an_army_does_not_fall_back_on_a_town_that_the_enemy_holds() {
    let mut table = table(&["road Cork Deal 90 miles", "set Deal side Red", "set Rex place Bath"]);
    table.play("add army Bob Blue 20 infantry at Cork");
    table.play("order Rex retreat if outnumbered then march to Cork\nnext");
    assert_eq!(table.line("show Rex").result["bound"], "Deal");
}

#[test]
fn a_file_may_name_an_enemy_that_has_been_seen() {
    let (mut table, file) = (table(&[BOB_AT_CORK]), "Rex: march to Bath; attack Bob; hold Bath");
    assert!(table.with_file("import FILE for Red", file).is_err());
    table.line("sighting Red Bob at Bath");
    table.with_file("import FILE for Red", file).unwrap();
    assert_in_order(&table.news_for("Red"), &["march to Bath", "battle Bob", "hold Bath"]);
}

#[test]
fn a_file_may_hold_and_write_letters_but_not_order_what_it_detaches() {
    let mut table = table(&["add army Tom Red 2 infantry at Aden"]);
    let file = "Rex: detach Van 2 infantry\nVan: march to Bath";
    let fault = table.with_file("import FILE for Red", file).unwrap_err();
    assert!(fault.message.contains("Van does not exist until the order on line 1"), "{fault}");
    assert!(table.try_line("order Rex hold Bath").is_err());

    let file = "Rex: hold\nTom: rest 1 day; dispatch from Tom to Rex Stay; I come";
    table.with_file("import FILE for Red", file).unwrap();
    assert!(!table.answer_to("orders").contains("Red has sent no orders"));
    table.line("advance 2 days");
    assert_in_order(&table.news_for("Red"), &["Letters", "Stay; I come"]);
}

#[test]
fn the_chronicle_tells_an_occupation_and_a_reinforced_garrison_as_they_were() {
    let mut table = table(&["fog off", "set Rex place Bath", "occupy Bath with Rex"]);
    table.play("set Cork infantry 1\nset Rex place Cork\nbesiege Cork with Rex");
    table.play("add army Bob Blue 5 infantry at Cork\ntransfer 3 infantry from Bob to Cork");
    let parts = ["The occupation of Bath", "The siege of Cork", "2,500 men (joined by 7,500 men)"];
    assert_in_order(&table.public_chronicle(), &parts);
}
