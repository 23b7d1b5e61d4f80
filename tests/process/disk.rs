//! A disk that is full or failing: a clear error, nothing applied, and the journal whole.

use std::fs;

use crate::sandbox::{CAMPAIGN, Run, Sandbox, assert_has};

const REGIMENT: &str = "add regiment 50th men 48";

/// No file may pass two blocks, which is 1 or 2 KiB according to the shell.
fn on_a_small_disk(sandbox: &Sandbox, script: &str) -> Run {
    Run::of(sandbox.command_after("ulimit -f 2", &["-c", CAMPAIGN, "--keep-going"]), script)
}

#[test]
fn a_full_disk_refuses_the_entry_that_does_not_fit_and_takes_one_that_does() {
    let sandbox = Sandbox::after(&["note first"]);
    let run = on_a_small_disk(&sandbox, &format!("note {}\nnote short", "long ".repeat(600)));
    assert_has(&run.refused("line 1: the command was not applied").err, "free some space");
    assert_eq!(sandbox.play("show").done().err, "", "a fragment was left behind");
    assert_eq!(sandbox.story(), ["first", "short"]);
}

#[test]
fn a_campaign_that_does_not_fit_is_not_half_made() {
    let sandbox = Sandbox::new();
    on_a_small_disk(&sandbox, "new Minorca from st-philip").refused("cannot write");
    assert!(!sandbox.path("campaigns/Minorca").exists());
    sandbox.run(&["new Minorca from st-philip"]).done();
}

#[test]
fn a_torn_tail_stays_where_it_is_until_there_is_room_to_set_it_aside() {
    let sandbox = Sandbox::after(&["note first"]);
    let torn = sandbox.journal_text() + &"?".repeat(4096);
    fs::write(sandbox.journal(), &torn).unwrap();
    on_a_small_disk(&sandbox, "show").refused("free some space");
    assert_eq!(sandbox.journal_text(), torn);
    assert_has(&sandbox.play("show").done().err, "journal.torn-1");
}

#[test]
fn an_export_that_does_not_fit_leaves_the_old_file() {
    let sandbox = Sandbox::after(&[REGIMENT, &format!("note {}", "long ".repeat(600))]);
    fs::write(sandbox.path("story.md"), "old").unwrap();
    on_a_small_disk(&sandbox, "force export story.md").refused("cannot write");
    assert_eq!(fs::read_to_string(sandbox.path("story.md")).unwrap(), "old");
}

#[cfg(target_os = "linux")]
mod injected {
    use super::*;

    /// Runs a script under strace with this expression, and gives the trace too.
    fn traced(sandbox: &Sandbox, expression: &str, script: &str) -> (Run, String) {
        let strace = ["strace", "-f", "-o", "trace", "-e", expression];
        let arguments = ["-c", CAMPAIGN, "--json", "--keep-going"];
        let run = Run::of(sandbox.command_under(&strace, &arguments), script);
        let trace = fs::read_to_string(sandbox.path("trace")).unwrap();
        let without_its_thread =
            |call: &str| call.split_once(' ').unwrap().1.trim_start().to_owned() + "\n";
        (run, trace.lines().map(without_its_thread).collect())
    }

    #[test]
    fn an_entry_is_synced_before_it_is_answered() {
        let sandbox = Sandbox::after(&[REGIMENT]);
        let (_, trace) = traced(&sandbox, "trace=write,fdatasync", "lose 50th 3");
        let calls: Vec<&str> = trace.lines().collect();
        assert_has(calls[0], "format");
        assert_has(calls[1], "fdatasync");
        assert_has(calls[2], "write(1,");
    }

    /// On Windows such a read fails if another process has the lock, though not under Wine.
    #[test]
    fn the_journal_is_never_read_without_its_lock() {
        let sandbox = Sandbox::after(&[REGIMENT, "lose 50th 3"]);
        let script = "journal\nrecap\nundo\nredo\nexport story.md\nrecover Flanders";
        let (run, trace) = traced(&sandbox, "decode-fds=path", script);
        run.done();
        let (mut is_locked, mut reads) = (false, 0);
        for call in trace.lines().filter(|call| call.contains("Flanders/journal.jsonl>")) {
            if call.starts_with("flock(") {
                is_locked = !call.contains("LOCK_UN");
            } else if call.starts_with("read") || call.starts_with("pread") {
                assert!(is_locked, "{call}");
                reads += 1;
            }
        }
        assert!(reads > 0, "{trace}");
    }

    #[test]
    fn a_failed_sync_is_applied_neither_in_memory_nor_on_disk() {
        for fault in ["EIO", "ENOSPC"] {
            let sandbox = Sandbox::after(&[REGIMENT]);
            let before = sandbox.journal_text();
            let inject = format!("inject=fdatasync:error={fault}:when=1");
            let (run, _) = traced(&sandbox, &inject, "lose 50th 3\nshow 50th");
            assert_eq!(run.status, Some(1), "{run:#?}");
            let answers = run.json_lines();
            assert_has(answers[0]["error"].as_str().unwrap(), "the command was not applied");
            assert_eq!(answers[1]["result"]["men"], 48);
            assert_eq!(sandbox.journal_text(), before);
        }
    }

    #[test]
    fn play_goes_on_after_a_failed_sync() {
        let sandbox = Sandbox::after(&["note first"]);
        traced(&sandbox, "inject=fdatasync:error=EIO:when=1", "note lost\nnote second");
        assert_eq!(sandbox.story(), ["first", "second"]);
    }

    #[test]
    fn a_disk_that_cannot_sync_or_lock_is_still_written_to() {
        for fault in ["EINVAL", "EOPNOTSUPP", "ENOSYS"] {
            let sandbox = Sandbox::new();
            let inject = format!("inject=fdatasync,fsync,flock:error={fault}");
            traced(&sandbox, &inject, "note first\nexport story.md").0.done();
            assert_eq!(sandbox.story(), ["first"]);
            assert_has(&fs::read_to_string(sandbox.path("story.md")).unwrap(), "first");
        }
    }

    #[test]
    fn a_read_only_campaign_can_be_read_and_says_why_it_takes_no_entry() {
        use std::os::unix::fs::PermissionsExt;

        let sandbox = Sandbox::after(&["note first"]);
        let torn = sandbox.journal_text() + "{\"format\":1,";
        fs::write(sandbox.journal(), &torn).unwrap();
        fs::set_permissions(sandbox.journal(), fs::Permissions::from_mode(0o444)).unwrap();
        // Root writes to any file, unless it gives up the right.
        let is_root = fs::File::options().write(true).open(sandbox.journal()).is_ok();
        let humbled = if is_root { &["setpriv", "--bounding-set=-dac_override"][..] } else { &[] };
        let command = sandbox.command_under(humbled, &["-c", CAMPAIGN]);
        let run = Run::of(command, "journal\nnote second").refused("journal.jsonl is read-only");
        assert_has(&run.out, "first");
        assert_eq!(sandbox.journal_text(), torn);
    }

    #[test]
    fn output_to_a_full_disk_is_an_error() {
        let sandbox = Sandbox::new();
        Run::of(sandbox.command_after("exec >/dev/full", &["2d6"]), "").refused("No space left");
    }
}
