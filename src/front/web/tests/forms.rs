//! Every rule has a form that taps alone can fill in, and dice that they can give.

use serde_json::json;

use super::attributes;
use crate::engine::command::{Invocation, Mode, Reach, Takes};
use crate::front::web::draft::Draft;
use crate::language;
use crate::model::Audience;
use crate::referee::club::Seat;
use crate::referee::commands::EXAMPLES;
use crate::rulebook::SHIPPED;
use crate::tests::Table;

/// Taps faces for as long as dice are asked for, going round them so that every chain ends.
fn throw_real_dice(table: &mut Table) {
    for turn in 0..2000 {
        let board = table.board(Seat::Referee);
        let Some(count) = attributes(&board, "data-count").pop() else { return };
        let (faces, wholes) = (attributes(&board, "data-face"), attributes(&board, "data-whole"));
        let dice = (0..count.parse().unwrap()).map(|die: usize| match faces.len() {
            0 => (1 + (turn * 37 + die) % 100).to_string(),
            sides => faces[(turn * turn + turn / 3 + die) % sides].clone(),
        });
        let dice = wholes
            .first()
            .filter(|_| faces.is_empty())
            .cloned()
            .unwrap_or(Vec::from_iter(dice).join(" "));
        table.tap(Seat::Referee, table.answering(Seat::Referee, &dice).unwrap());
    }
    panic!("the dice never ended");
}

/// Holds a command's form to having all its values, and plays it from there.
fn play_by_taps(table: &mut Table, invocation: &Invocation) {
    let game = table.referee.game(Audience::Referee);
    let draft = Draft { force: invocation.force, ..Draft::of(invocation, &game).unwrap() };
    let filled = draft.fill(&table.referee, &game).unwrap();
    assert_eq!(filled.fault, None, "{draft:?}");
    let form = table.panel(Seat::Referee, json!({ "form": draft }));
    let (names, values) = (attributes(&form, "name"), attributes(&form, "value"));
    for (key, value) in &draft.fields {
        let is_a_flag =
            filled.params.iter().any(|param| param.key == *key && param.takes == Takes::Flag);
        assert!(
            names.contains(key) && (is_a_flag || values.contains(value)),
            "{key} {value}: {form}"
        );
    }
    let Some(dice) = attributes(&form, "data-play").pop() else {
        return assert!(form.contains("class=\"outlook\""), "{form}");
    };
    drop(game);
    let entries = table.referee.journal.len();
    table.tap(
        Seat::Referee,
        json!({ "play": { "draft": draft, "dice": (!dice.is_empty()).then_some(dice) } }),
    );
    throw_real_dice(table);
    assert_eq!(table.referee.journal.len(), entries + 1, "{draft:?}");
    table.line("undo");
}

#[test]
fn every_example_of_every_rule_can_be_played_by_taps_with_real_dice() {
    let built_in = crate::rules::built_in().into_iter().map(|set| set.name.to_string());
    for name in built_in.chain(SHIPPED.iter().map(|(name, _)| name.to_string())) {
        let mut first = Table::scratch();
        first.line(&format!("rules {name}"));
        let set = first.referee.game(Audience::Public).active().clone();
        for signature in set.commands.iter().map(|command| &command.signature) {
            let mut table = Table::scratch();
            table.play(&format!("rules {name}\nserve on localhost"));
            for line in &signature.examples {
                let invocation = language::invocation_in(line, &table.referee).unwrap();
                if invocation.verb == signature.verb
                    && invocation.mode == Mode::Play
                    && !invocation.args.is_several()
                {
                    play_by_taps(&mut table, &invocation);
                }
                table.line(line);
            }
        }
    }
}

#[test]
fn every_example_campaign_has_its_pages_and_no_card_opens_a_fault() {
    for example in EXAMPLES {
        let table = Table::serving(example.name);
        let game = table.referee.game(Audience::Public);
        let sides = game.things().filter(|thing| thing.is_side()).map(|side| Seat::Side(side.id));
        for seat in sides.chain([Seat::Screen, Seat::Referee]) {
            let board = table.board(seat);
            assert!(board.contains("class=\"card") && board.len() < 150_000, "{}", example.name);
            for thing in attributes(&board, "data-thing") {
                let sheet = table.panel(seat, json!({ "thing": thing }));
                assert!(sheet.starts_with("<h1>"), "{thing}: {sheet}");
            }
        }
    }
}

#[test]
fn a_form_shows_the_score_and_the_odds_before_anything_is_thrown() {
    let mut table = Table::serving("brands-hill");
    let (british, entries) = (table.seat("British"), table.referee.journal.len());
    let fields = [("firer", table.handle("50th")), ("target", table.handle("Stark"))];
    let form = table.panel(
        british,
        json!({ "form": { "set": "brands-hill", "verb": "volley", "fields": fields } }),
    );
    // Four dice that each hit 3 times in 10 all miss 0.7⁴ of the time.
    assert!(form.contains("4d10 for 1-3") && form.contains("<b>24%</b>"), "{form}");
    assert_eq!(table.referee.journal.len(), entries);
}

#[test]
fn only_the_game_can_be_reached_from_a_page() {
    let mut table = Table::serving("the-ford");
    let kept = table.referee.commands().filter(|(_, signature)| signature.reach == Reach::Prompt);
    let kept = Vec::from_iter(kept.map(|(_, signature)| signature.verb.as_ref())).join(" ");
    assert_eq!(
        kept,
        "screen edit import check export handouts serve seat campaigns open new recover save clear quit"
    );
    table.line("import weather.csv");
    for line in [
        "export out.html",
        "open other",
        "serve stop",
        "seat Red",
        "insert 2 import weather.csv",
        "again",
    ] {
        let receipt = table.try_tap(Seat::Referee, json!({ "line": line }));
        assert!(receipt.html.contains("works only at the prompt"), "{line}: {}", receipt.html);
    }
}

#[test]
fn a_book_that_is_imported_has_its_forms_at_once() {
    let mut table = Table::scratch();
    table.line("serve on localhost");
    let book = table.home.path().join("duel.md");
    let rules = "```rules\nkind fencer\n  cuts: 0 to 3\nrule lunge\n  by: fencer\n  target: fencer\n  target.cuts += d3\n```\n";
    std::fs::write(&book, rules).unwrap();
    table.referee.answer(&format!("import \"{}\"", book.display())).unwrap();
    table.play("add fencer Athos side King\nadd fencer Jussac side Cardinal");
    let king = table.seat("King");
    assert!(table.panel(king, json!({ "thing": table.handle("Athos") })).contains("<b>Lunge</b>"));
}
