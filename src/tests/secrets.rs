//! A campaign full of secrets, and none of them in any public output.

use super::Table;
use crate::view::answer::to_json;

const SECRETS: [&str; 12] = [
    "Zanzibar",
    "Quixote",
    "Xanadu",
    "Wyvern",
    "Yggdrasil",
    "Ultima",
    "Vesper",
    "Jacobite",
    "Oberon",
    "Kraken",
    "Nemesis",
    "Umbra",
];

const PLOTTING: &str = "\
    date 1 June 1756
    add wall curtain side british
    add regiment 50th side british men 48
    add army Relief side french infantry 4
    secret add mine Zanzibar side french wall curtain
    secret note Quixote
    tell british Xanadu
    secret add gun Wyvern side british dismounted
    secret add regiment Yggdrasil side british men 30 casualties 2 morale
    secret add army Ultima side french infantry 7
    dispatch 5 weeks french Vesper
    secret add regiment Oberon side Jacobite
    secret add frigate Kraken side french sailed 1 Jan 1755
    secret import weather.csv as Nemesis
    secret besiege Umbra with Ultima
    secret lose 50th 4
    secret order Relief wait 30 weeks then dispatch 9 weeks french Umbra has fallen
    secret order Ultima wait 2 days then forage
    secret add side Yeomanry
    secret ally Yeomanry Jacobite";

/// Lines that name no secret, or that name one in full without `secret`.
const PRYING: &str = "\
    dig Zanzibar
    note Zanzibar is nearly dug
    why
    again
    undo
    redo
    orders
    cancel Ultima
    order Ultima entrench
    resume Ultima
    transfer 1 infantry from Ultima to Relief
    end-alliance Yeomanry Jacobite
    next
    due
    brands-hill:next
    brands-hill:due
    strategic:due
    strategic:next
    why
    strategic:next
    why
    advance 2 months
    strategic:due
    kriegspiel:next
    catch-up
    show
    show mines
    show british
    show french
    show sides
    show jobs
    show dispatches
    show Zanzibar
    show Zanz
    show Zanzibat
    lose Yggdrasil 2
    lose Yggdrasil 2 eels
    odds repair Wyvern
    fire british sap 1 gun
    post british
    rename Oberon Oberon-2
    add gun Wyvern
    chart
    roll Nemes
    roll Nemesis
    history 50th
    history Ultima
    find a
    find Quixote
    journal all
    recap
    remove Kraken
    undo 12
    journal undone
    rulings";

fn plotted() -> Table {
    let mut table = Table::new();
    table.play(PLOTTING);
    table
}

fn told(text: &str) -> Vec<&'static str> {
    SECRETS
        .into_iter()
        .filter(|secret| text.to_lowercase().contains(&secret.to_lowercase()))
        .collect()
}

fn exported(table: &mut Table, line: &str, extension: &str) -> String {
    let answer = table.line(&line.replace("FILE", &format!("out.{extension}")));
    std::fs::read_to_string(answer.result["file"].as_str().unwrap()).unwrap()
}

#[test]
fn no_public_answer_export_or_completion_has_a_secret() {
    let mut table = plotted();
    for line in PRYING.lines().map(str::trim) {
        // A line that is given back as it was typed tells nothing.
        let echo = format!(r#""understood":"{line}""#);
        let answer = to_json(table.try_line(line), None, None).replace(&echo, "");
        assert_eq!(told(&answer), [""; 0], "{line}: {answer}");
        for extension in ["html", "md", "csv", "json"] {
            assert_eq!(
                told(&exported(&mut table, "force export FILE", extension)),
                [""; 0],
                "{extension} after {line}"
            );
        }
    }
    for line in ["show ", "explode ", "roll ", "set ", "add gun g side ", "reveal ", "battle "] {
        assert_eq!(told(&table.complete(line).1.join(" ")), [""; 0], "{line}");
    }
    assert_eq!(table.complete("secret explode Z").1, ["Zanzibar"]);
}

#[test]
fn a_handout_has_its_own_sides_secrets_and_a_letter_only_once_it_arrives() {
    let mut table = plotted();
    let mut handout = |line| told(&exported(&mut table, line, "html"));
    assert_eq!(handout("force export FILE for british"), ["Xanadu", "Wyvern", "Yggdrasil"]);
    assert_eq!(handout("force export FILE for french"), ["Zanzibar", "Ultima", "Kraken", "Umbra"]);
    assert_eq!(handout("secret force export FILE").len(), SECRETS.len());
    table.line("advance 5 weeks");
    assert!(exported(&mut table, "force export FILE for french", "md").contains("Vesper"));
    assert!(!exported(&mut table, "force export FILE for british", "md").contains("Vesper"));
}

#[test]
fn public_totals_leave_secret_things_out() {
    let mut table = Table::scratch();
    table.play("add regiment 4th side british men 48\nadd army Relief infantry 4\npost british");
    let public =
        |table: &mut Table| ["show", "due", "show Relief"].map(|line| table.line(line).report);
    let before = public(&mut table);
    table.play(
        "secret add regiment Ghosts side british men 300\nsecret add cavalry Phantom army Relief",
    );
    assert_eq!(public(&mut table), before);
}

#[test]
fn a_public_record_is_true_and_a_secret_can_be_ended() {
    let mut table = plotted();
    assert_eq!(table.line("show 50th").result["men"], 44);
    table.play("dig Zanzibar\nnext");
    assert_eq!(table.line("explode Zanzibar").result["outcome"], "breach");
    table.play("reveal Ultima\nreveal 6");
    assert_eq!(told(&table.line("show").report.plain()), ["Zanzibar", "Ultima"]);
    assert_eq!(told(&table.line("find Quixote").report.plain()), ["Quixote"]);
}

#[test]
fn a_sides_view_refuses_an_enemys_secret_as_it_does_an_unknown_name() {
    let refusals = [plotted(), Table::scratch()].map(|mut table| {
        let _ = table.try_line("add side british");
        table.try_line("show Ultima for british").unwrap_err()
    });
    assert!(refusals[0].message.contains("no tracked thing"));
    assert_eq!(refusals[0], refusals[1]);
}
