//! What an export may write over.

use std::fs;

use crate::sandbox::{Sandbox, assert_has};

#[test]
fn a_file_is_replaced_only_by_force() {
    let sandbox = Sandbox::after(&["add regiment 50th"]);
    for name in ["out.md", "out.html", "out.csv", "out.json"] {
        let text = || fs::read_to_string(sandbox.path(name)).unwrap();
        fs::write(sandbox.path(name), "mine").unwrap();
        sandbox.play(&format!("export {name}")).refused("force");
        assert_eq!(text(), "mine");
        sandbox.play(&format!("force export {name}")).done();
        assert_has(&text(), "50th");
    }
}

#[test]
fn a_journal_is_never_replaced_whatever_it_is_called() {
    let sandbox = Sandbox::after(&["add regiment 50th"]);
    let journal = sandbox.journal_text();
    fs::copy(sandbox.journal(), sandbox.path("copy.json")).unwrap();
    fs::hard_link(sandbox.journal(), sandbox.path("link.md")).unwrap();
    fs::write(sandbox.path("edited.json"), format!("\u{feff}{journal}")).unwrap();
    for name in ["campaigns/Flanders/journal.jsonl", "copy.json", "link.md", "edited.json"] {
        sandbox.play(&format!("force export {name}")).refused("is a journal");
        assert!(fs::read_to_string(sandbox.path(name)).unwrap().ends_with(&journal));
    }
}
