//! Options, arguments, exit statuses and JSON.

use serde_json::json;

use crate::sandbox::{CAMPAIGN, Sandbox, assert_has};

#[test]
fn the_exit_status_tells_done_from_refused_from_bad_options() {
    let sandbox = Sandbox::new();
    let done = sandbox.run(&["roll", "2d6", "=", "3", "4"]).done();
    assert!(done.out.starts_with('7') && done.err.is_empty(), "{done:#?}");
    assert_eq!(sandbox.run(&["laddre"]).refused("ladder").out, "");
    for bad in [&["--sede", "1"][..], &["--seed", "x"], &["2d6", "-c"], &["--completions", "x"]] {
        let run = sandbox.run(bad);
        assert_eq!((run.status, run.out.as_str()), (Some(2), ""), "{bad:?}");
    }
}

#[test]
fn json_gives_the_result_and_the_dice() {
    let answer = Sandbox::new().run(&["ladder = 5 6 2 4", "--json"]).done().json();
    assert_eq!(answer["ok"], true);
    assert_has(answer["text"].as_str().unwrap(), "TIPPED");
    assert_eq!(answer["result"]["outcome"], "tipped");
    assert_eq!(answer["result"]["lost"], 2);
    assert_eq!(answer["dice"][0]["faces"], json!([5]));
    assert_eq!(answer["dice"][0]["by"], "hand");
}

#[test]
fn json_gives_refusals_on_standard_output() {
    let sandbox = Sandbox::after(&["add regiment 50th"]);
    for (campaign, hint) in [(CAMPAIGN, "50th"), ("Flandres", CAMPAIGN)] {
        let run = sandbox.run(&["--json", "-c", campaign, "show", "51th"]);
        assert_eq!((run.status, run.err.as_str()), (Some(1), ""));
        assert_eq!(run.json()["ok"], false);
        assert_has(run.json()["hint"].as_str().unwrap(), hint);
    }
}

#[test]
fn a_seed_repeats_its_dice_in_a_script_or_singly() {
    let script = |seed: &[&str]| Sandbox::new().script(seed, "20d6\n20d6").done().out;
    assert_eq!(script(&["--seed", "7"]), script(&["--seed=7"]));
    assert_ne!(script(&["--seed", "7"]), script(&["--seed", "8"]));
    assert_ne!(script(&[]), script(&[]));

    let sandbox = Sandbox::new();
    let singly = [(); 2].map(|()| sandbox.run(&["--seed", "7", "-c", CAMPAIGN, "20d6"]).done().out);
    assert_ne!(singly[0], singly[1]);
    assert_eq!(singly.concat(), script(&["--seed", "7"]));
}

#[test]
fn a_single_command_that_would_be_lost_is_refused() {
    let sandbox = Sandbox::new();
    for line in ["add wall curtain", "note The ravelin fell", "secret note Mine", "rules charge"] {
        let run = sandbox.run(&[line]).refused("`-c NAME`");
        assert_eq!(run.out, "");
        assert_has(&sandbox.script(&[], line).done().err, "Nothing was saved");
    }
    for line in ["2d6", "ladder", "odds ladder", "help"] {
        assert_eq!(sandbox.run(&[line]).done().err, "", "{line}");
    }
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn the_refusal_names_the_campaign_to_use() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new Fort St Philip"]).done();
    sandbox.run(&["note", "astray"]).refused("`-c \"Fort St Philip\"`");
    assert_eq!(sandbox.run(&["--json", "note", "astray"]).json()["ok"], false);
    sandbox.run(&["new ./club/night"]).done();
    sandbox.run(&["note", "astray"]).refused("club");
}

#[test]
fn a_campaign_is_announced_only_when_it_is_made() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.play("note first").done().err, "Started a new campaign, Flanders.");
    assert_eq!(sandbox.play("note second").done().err, "");
}

#[test]
fn a_campaign_is_found_by_its_name_or_path_but_not_by_a_near_miss() {
    let sandbox = Sandbox::after(&["note first"]);
    sandbox.run(&["-c", "flandres", "note", "astray"]).refused(CAMPAIGN);
    for name in ["flanders", "campaigns/Flanders", "campaigns/Flanders/journal.jsonl"] {
        sandbox.run(&["--campaign", name, "note", "more"]).done();
    }
    assert_eq!(sandbox.story(), ["first", "more", "more", "more"]);
    assert_eq!(sandbox.path("campaigns").read_dir().unwrap().count(), 1);

    sandbox.run(&["-c", "./club/night", "note", "elsewhere"]).done();
    assert!(sandbox.path("club/night/journal.jsonl").exists());
}

#[test]
fn the_beginning_of_its_name_does_not_pick_a_campaign() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new Flanders 1709"]).done();
    for name in ["Flanders", "flanders 17", "flan"] {
        sandbox.run(&["-c", name, "note", "astray"]).refused("did you mean Flanders 1709?");
    }
    sandbox.run(&["new Flanders"]).done();
    sandbox.play("note here").done();
    assert_eq!(sandbox.story(), ["here"]);
    assert_eq!(sandbox.path("campaigns/Flanders 1709/journal.jsonl").metadata().unwrap().len(), 0);
}

#[test]
fn a_name_that_some_platform_cannot_give_a_folder_is_refused() {
    let sandbox = Sandbox::new();
    let names = ["Blenheim 1704/5", "1704\\5", "CON", "aux.txt", "Com1", "LPT²", "Lille.", "Why?"];
    for name in names {
        sandbox.run(&[&format!("new \"{name}\"")]).refused("cannot be a campaign's name");
        sandbox.run(&["-c", name, "show"]).refused("cannot be a campaign's name");
    }
    sandbox.run(&["new France/Spain"]).refused("./France/Spain");
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 0);

    for line in ["new Conquest", "new St. Omer", "new ./club/one", "new club/night two"] {
        sandbox.run(&[line]).done();
    }
    sandbox.run(&["-c", "games/one", "show"]).done();
    for folder in ["club/night two", "games/one"] {
        assert!(sandbox.path(folder).join("journal.jsonl").exists());
    }
}

#[test]
fn an_argument_with_spaces_is_one_name() {
    let sandbox = Sandbox::new();
    let play = |words: &[&str]| sandbox.run(&[&["-c", CAMPAIGN], words].concat()).done();
    play(&["add", "regiment", "King's Own", "side", "Grand Alliance", "men", "48"]);
    play(&["ladder", "King's Own", "=", "5 6 2 4"]);
    play(&["rename", "King's Own", "Royal Scots"]);
    play(&["set", "Royal Scots", "side", "Two Crowns"]);
    play(&["export", "the roster.csv"]);
    play(&["odds", "ladder \"Royal Scots\""]);
    play(&["odds", "breach 2 guns"]);
    play(&["note", "Rain all day"]);
    let regiment = sandbox.result("show \"Royal Scots\"");
    assert_eq!((&regiment["men"], &regiment["side"]), (&json!(46), &json!("Two Crowns")));
    assert_has(&play(&["show", "Royal Scots"]).out, "46");
    assert_eq!(sandbox.story().last().unwrap(), "Rain all day");
    assert_has(&sandbox.run(&["-c", "Copy", "import", "the roster.csv"]).done().out, "Royal Scots");
}

#[test]
fn spaces_in_dice_and_prose_gain_no_quotes() {
    let sandbox = Sandbox::new();
    for words in [
        &["roll", "2d6 + 3", "=", "1", "2"][..],
        &["odds", "2d6 + 3"],
        &["roll", "2d6 + 3", "for", "morale"],
    ] {
        assert_has(&sandbox.run(words).done().out, "6");
    }
    sandbox.run(&["-c", CAMPAIGN, "note", "Rain all day", "and", "all night"]).done();
    assert_eq!(sandbox.story(), ["Rain all day and all night"]);
}

#[test]
fn a_minus_sign_does_not_make_an_option() {
    let sandbox = Sandbox::new();
    let total = |words: &[&str]| sandbox.run(words).done().json()["result"]["total"].take();
    assert_eq!(total(&["roll", "-1d6", "=", "4", "--json"]), -4);
    assert_eq!(total(&["--json", "-d6", "=", "4"]), -4);
    assert_eq!(total(&["roll", "2d6", "-2", "--json", "=", "3", "4"]), 5);
    sandbox.run(&["-c", CAMPAIGN, "--", "note", "--json", "-c"]).done();
    assert_eq!(sandbox.story(), ["--json -c"]);
}

#[test]
fn completions_and_the_manual_know_the_options_and_verbs() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_has(&sandbox.run(&["--completions", shell]).done().out, "keep-going");
    }
    assert_has(&sandbox.run(&["--completions", "bash"]).out, "breach");
    let manual = sandbox.run(&["--man"]).done().out;
    [".TH tableside", "campaign", "breach"].iter().for_each(|part| assert_has(&manual, part));
    assert_has(&sandbox.run(&["--help"]).done().out, "Exit status");
    assert_has(&sandbox.run(&["--version"]).done().out, env!("CARGO_PKG_VERSION"));
}
