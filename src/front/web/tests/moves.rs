//! What a side may send in, and what becomes of it.

use serde_json::{Value, json};

use super::attributes;
use crate::referee::club::Seat;
use crate::tests::{Table, project};

impl Table {
    fn draft(&self, verb: &str, things: &[(&str, &str)]) -> Value {
        let fields = Vec::from_iter(things.iter().map(|(key, name)| (key, self.handle(name))));
        let set = self.referee.game(crate::model::Audience::Public).active().clone();
        json!({ "set": set.command(verb).map(|_| &set.name), "verb": verb, "fields": fields })
    }

    fn volley(&self, firer: &str, target: &str, dice: &str) -> Value {
        json!({ "play": { "draft": self.draft("volley", &[("firer", firer), ("target", target)]), "dice": dice } })
    }

    fn entries(&self) -> u32 {
        self.referee.journal.len()
    }
}

#[test]
fn a_proposal_rolls_nothing_until_it_is_accepted_and_the_journal_says_whose_it_was() {
    let mut table = Table::serving("brands-hill");
    let (british, before) = (table.seat("British"), table.entries());
    table.tap(british, table.volley("50th", "Stark", "tool"));
    assert_eq!(table.entries(), before);
    assert_eq!(table.line("proposals").result["proposals"][0]["line"], "volley 50th Stark");
    assert_eq!(table.line("accept 1").dice[0].faces.len(), 4);
    assert_eq!(table.line("journal 1").result["entries"][0]["sent_by"], "British");
    assert!(table.try_line("accept 1").unwrap_err().message.contains("no proposal 1"));
    table.line(&format!("fix {} = 1 1 1 1", before + 1));
    assert!(
        table.line(&format!("why {}", before + 1)).report.plain().contains("Sent in by British")
    );
}

#[test]
fn a_proposal_can_be_changed_declined_or_taken_back() {
    let mut table = Table::serving("brands-hill");
    let british = table.seat("British");
    (0..3).for_each(|_| table.tap(british, table.volley("50th", "Stark", "tool")));
    table.line("accept 1 volley 50th Reed = 2 hits");
    assert_eq!(table.line("show Reed").result["casualties"], 2);
    table.line("decline 2 because Stark is out of sight");
    assert!(table.board(british).contains("because Stark is out of sight"));
    let withdrawal = attributes(&table.board(british), "data-tap").pop().unwrap();
    table.tap(british, serde_json::from_str(&withdrawal).unwrap());
    assert_eq!(table.line("proposals").result["proposals"], json!([]));
    assert_eq!(table.line("show Stark").result["casualties"], 0);
}

#[test]
fn each_side_is_asked_for_its_own_dice_and_cannot_give_the_others() {
    let mut table = Table::serving("brands-hill");
    let [british, american] = ["British", "American"].map(|side| table.seat(side));
    table.line("trust British");
    let draft = table.draft("firefight", &[("firer", "50th"), ("target", "Gardner")]);
    table.tap(british, json!({ "play": { "draft": draft, "dice": "hand" } }));
    assert_eq!(table.answering(american, ""), None);
    assert!(!table.try_tap(british, table.answering(british, "5 hits").unwrap()).is_done);
    let first = table.answering(british, "1 hits").unwrap();
    table.tap(british, first.clone());
    assert!(!table.try_tap(british, first).is_done, "the same answer was taken for the next throw");

    assert!(table.board(Seat::Screen).contains("American to throw"));
    let response = table.answering(american, "").unwrap();
    assert!(!table.try_tap(british, response).is_done);
    let of = attributes(&table.board(american), "data-of").remove(0);
    assert!(!table.try_tap(british, json!({ "withdraw": of })).is_done);
    table.tap(american, table.answering(american, "100 roll").unwrap());
    assert_eq!(
        table.line("journal 1").result["entries"][0]["thrown_by"],
        json!(["British", "American"])
    );
}

#[test]
fn moves_that_wait_together_do_not_share_their_dice() {
    let mut table = Table::serving("brands-hill");
    let british = table.seat("British");
    table.line("trust British");
    for firer in ["50th", "52nd", "5th"] {
        table.tap(british, table.volley(firer, "Stark", "hand"));
    }
    let mut thrown = Vec::new();
    while let Some(roll) = table.answering(british, "") {
        table.tap(british, roll);
        thrown.push(table.line("why").dice.remove(0).faces);
    }
    assert!(thrown.len() == 3 && thrown[0] != thrown[1] && thrown[1] != thrown[2], "{thrown:?}");
}

#[test]
fn even_a_trusted_side_commands_only_its_own() {
    let mut table = Table::serving("brands-hill");
    let (british, before) = (table.seat("British"), table.entries());
    table.line("trust British");
    let mut forced = table.draft("withdraw", &[("regiment", "50th")]);
    forced["force"] = true.into();
    let drafts = [
        table.draft("volley", &[("firer", "Stark"), ("target", "50th")]),
        table.draft("withdraw", &[("regiment", "50th"), ("regiment", "Stark")]),
        table.draft("activate", &[("side", "American")]),
        table.draft("first", &[("side", "British")]),
        table.draft("set", &[("name", "50th")]),
        table.draft("volley", &[]),
        table.draft("next", &[]),
        table.draft("undo", &[]),
        forced,
    ];
    let deeds = drafts.into_iter().map(|draft| json!({ "play": { "draft": draft, "dice": null } }));
    for deed in deeds.chain([json!({ "line": "lose Stark 1" })]) {
        assert!(!table.try_tap(british, deed.clone()).is_done, "{deed}");
    }
    assert!(!table.try_tap(Seat::Screen, table.volley("50th", "Stark", "tool")).is_done);
    assert_eq!(table.entries(), before);
}

#[test]
fn a_hidden_thing_is_refused_to_a_side_exactly_as_one_that_never_was() {
    let mut table = Table::serving("brands-hill");
    let british = table.seat("British");
    table.line("secret add regiment Warren side American");
    let hidden = table.volley("50th", "Warren", "tool");
    let unreal = serde_json::from_str(&hidden.to_string().replace("Warren", "Putnam")).unwrap();
    let [hidden, unreal] = [hidden, unreal].map(|deed| table.try_tap(british, deed));
    assert!(!hidden.is_done && hidden.html == unreal.html);
}

#[test]
fn a_secret_move_and_a_message_change_no_byte_of_any_other_page() {
    let mut table = Table::serving("flanders");
    let [allies, french] = ["Allies", "French"].map(|side| table.seat(side));
    table.play("fog on\ntrust Allies");
    let others = |table: &Table| [Seat::Screen, french].map(|seat| table.board(seat));
    let before = others(&table);
    table.tap(allies, json!({ "write": "Can I bribe the governor?" }));
    table.line("trust Allies off");
    let mut march = table.draft("march", &[("army", "Marlborough")]);
    assert!(table.panel(allies, json!({ "form": march })).contains(r#"name="place" value="Ath""#));
    march["fields"].as_array_mut().unwrap().push(json!(["place", "Ath"]));
    table.tap(allies, json!({ "play": { "draft": march, "dice": null } }));
    let listed = table.line("proposals").report.plain();
    assert!(!listed.contains("bribe") && !listed.contains("Ath"), "{listed}");
    assert!(table.line("accept 1").is_withheld && table.line("accept 2").is_withheld);
    assert!(table.line("secret journal 2").report.plain().contains("From Allies: Can I bribe"));
    assert!(table.board(allies).contains("Sent in by Allies"));
    assert_eq!(others(&table), before);
}

#[test]
fn the_referees_page_has_its_secrets_only_behind_a_fold() {
    let mut table = Table::serving("brands-hill");
    table.play("secret add regiment Warren side American\nsecret volley Warren 50th = 1 hit");
    let board = table.board(Seat::Referee);
    let folds = board.split("<details class=\"secret\"").skip(1);
    let folded: usize =
        folds.map(|fold| fold.split("</details>").next().unwrap().matches("Warren").count()).sum();
    assert!(folded > 0 && folded == board.matches("Warren").count());
}

#[test]
fn a_new_campaign_in_an_old_folder_has_none_of_its_players() {
    let mut table = Table::new();
    table.play("add side Red\nserve on localhost");
    let url = table.line("seat Red").result["url"].clone();
    let key = url.as_str().unwrap().rsplit('/').next().unwrap();
    table.line("new Other");
    assert_eq!(table.referee.pass(key), None);
    table.line("open Test");
    assert!(table.referee.pass(key).is_some());
    table.line("open Other");
    std::fs::remove_dir_all(table.home.path().join("campaigns/Test")).unwrap();
    table.referee.now = || "2026-03-13T20:15:00+00:00".parse().unwrap();
    table.play("new Test\nadd side Blue");
    assert_eq!(table.referee.pass(key), None);
}

#[test]
fn the_frozen_seats_and_their_journal_open_with_a_throw_still_in_hand() {
    let mut table = Table::scratch();
    let (frozen, folder) =
        (project("tests/format-1-live-table"), table.home.path().join("campaigns/Club"));
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::copy(frozen.join("journal.jsonl"), folder.join("journal.jsonl")).unwrap();
    let seats = std::fs::read_to_string(frozen.join("seats.json")).unwrap();
    let seats =
        seats.replace("\"/campaigns/Club\"", &json!(folder.canonicalize().unwrap()).to_string());
    std::fs::write(table.home.path().join("seats.json"), seats).unwrap();
    table.play("open Club\nserve on localhost");
    let seats = table.line("seats").result["seats"].clone();
    assert_eq!((&seats[0]["name"], &seats[0]["trusted"]), (&json!("Ann"), &json!(true)));
    assert_eq!(table.line("journal 1").result["entries"][0]["thrown_by"], json!(["British"]));
    table.line("accept 2 = 1 hit");
    table.line("accept 3 = 3 hits");
    assert_eq!(table.line("show Reed").result["casualties"], 1);
    assert_eq!(table.line("show 52nd").result["casualties"], 3);
}
