//! Paths, names and files as each platform has them.

use std::fs;
use std::path::MAIN_SEPARATOR_STR;

use crate::sandbox::{CAMPAIGN, Run, Sandbox, assert_has};

fn native(path: &str) -> String {
    path.replace('/', MAIN_SEPARATOR_STR)
}

#[test]
fn campaigns_are_kept_in_the_platforms_data_folder() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["new Minorca"]);
    command.env_remove("TABLESIDE_HOME").env_remove("XDG_DATA_HOME");
    command.env("HOME", sandbox.path("")).env("APPDATA", sandbox.path("Roaming"));
    Run::of(command, "").done();
    let data = match std::env::consts::OS {
        "windows" => "Roaming",
        "macos" => "Library/Application Support",
        _ => ".local/share",
    };
    assert!(sandbox.path(data).join("tableside/campaigns/Minorca/journal.jsonl").exists());
}

#[test]
fn a_tilde_is_the_home_folder_before_either_slash() {
    let sandbox = Sandbox::after(&["add regiment 50th"]);
    let home = sandbox.path("Anne");
    fs::create_dir(&home).unwrap();
    for (path, name) in [("~/one.md".into(), "one.md"), (native("~/two.md"), "two.md")] {
        let mut command = sandbox.command(&["-c", CAMPAIGN, "export", &path]);
        command.env("HOME", &home).env("USERPROFILE", &home);
        Run::of(command, "").done();
        assert!(home.join(name).exists());
    }
}

#[test]
fn a_path_may_have_spaces_and_any_alphabet() {
    let sandbox = Sandbox::new();
    let folder = sandbox.path(&native("Anne's games/Полтава 関ヶ原"));
    let campaign = folder.to_str().unwrap();
    let roster = folder.join("Lérida & Co.csv");
    let roster = roster.to_str().unwrap();
    sandbox.run(&["-c", campaign, "add", "regiment", "Ελλάς"]).done();
    sandbox.run(&["-c", &native(&format!("{campaign}/")), "export", roster]).done();
    assert_has(&sandbox.run(&["-c", "Copy", "import", roster]).done().out, "Ελλάς");
    assert_has(&sandbox.script(&[], format!("import \"{roster}\"")).done().out, "Ελλάς");
    let relative = native("./Anne's games/Полтава 関ヶ原/journal.jsonl");
    assert_has(&sandbox.run(&["-c", &relative, "show"]).done().out, "Ελλάς");
}

#[test]
fn a_path_may_be_longer_than_260_letters() {
    let sandbox = Sandbox::new();
    let campaign = native(&format!("./{}Minorca", "The club's Thursday evenings/".repeat(10)));
    let story = native(&format!("{campaign}/story.md"));
    sandbox.run(&["-c", &campaign, "note first"]).done();
    sandbox.run(&["-c", &campaign, "export", &story]).done();
    assert_has(&fs::read_to_string(sandbox.path(&story)).unwrap(), "first");
}

#[test]
fn a_name_in_another_case_is_the_same_campaign() {
    let sandbox = Sandbox::new();
    sandbox.run(&["new Lérida"]).done();
    sandbox.run(&["new LÉRIDA"]).refused("there is a campaign called Lérida");
    sandbox.run(&["-c", "lérida", "note first"]).done();
    assert_eq!(sandbox.path("campaigns").read_dir().unwrap().count(), 1);
}

#[test]
fn files_saved_by_notepad_read_like_any_others() {
    let sandbox = Sandbox::after(&["edit charge"]);
    let save = |name, text: &str| {
        fs::write(sandbox.path(name), format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
    };
    save("campaigns/Flanders/tables/charge.toml", "[breach]\npoints = 40\n");
    save("ROSTER.CSV", "name,men\n50th,48\n");
    assert_has(&sandbox.play("add wall curtain").done().out, "0/40");
    sandbox.play("import ROSTER.CSV").done();
    assert_eq!(sandbox.result("show 50th")["men"], 48);
}

#[cfg(windows)]
mod windows {
    use std::os::windows::fs::OpenOptionsExt;
    use std::path::Path;

    use super::*;

    /// As a spreadsheet or a backup program does: others may read it, and nothing else.
    fn hold(path: &Path) -> fs::File {
        const FILE_SHARE_READ: u32 = 1;
        fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(path).unwrap()
    }

    #[test]
    fn a_file_open_in_a_spreadsheet_can_be_imported_but_not_replaced() {
        let sandbox = Sandbox::after(&["add regiment 50th", "export roster.csv"]);
        let held = hold(&sandbox.path("roster.csv"));
        assert_has(&sandbox.script(&[], "import roster.csv").done().out, "50th");
        sandbox.play("force export roster.csv").refused("another program has it open");
        assert_eq!(sandbox.path("").read_dir().unwrap().count(), 2, "a draft was left behind");
        drop(held);
        sandbox.play("force export roster.csv").done();
    }

    #[test]
    fn a_journal_held_by_another_program_takes_entries_once_it_is_let_go() {
        let sandbox = Sandbox::after(&["note first"]);
        let held = hold(&sandbox.journal());
        let mut process = sandbox.converse();
        assert_has(process.ask("journal")["text"].as_str().unwrap(), "first");
        let refusal = process.ask("note astray");
        assert_has(refusal["hint"].as_str().unwrap(), "another program has it open");
        drop(held);
        process.ask("note second");
        assert_eq!(sandbox.story(), ["first", "second"]);
    }

    #[test]
    fn a_file_name_that_windows_would_misread_is_refused() {
        let sandbox = Sandbox::after(&["add regiment 50th"]);
        for name in ["nul.md", "CON.csv", "aux.html", "why?.md", "turn:3.md"] {
            sandbox.play(&format!("force export {name}")).refused("cannot be a file's name");
        }
        assert_eq!(sandbox.path("").read_dir().unwrap().count(), 1);
    }
}
