//! Each limit is refused by name, and on Linux within a cap on memory.

use std::fs::File;

use crate::sandbox::{Run, Sandbox};

/// It is in KiB, and covers the unoptimised binary as well as its heap. glibc would set aside 64 MiB
/// of addresses for a second thread, or not, as their layout happened to fall.
const CAP: &str = "export MALLOC_ARENA_MAX=1 && ulimit -v 150000";

fn capped(sandbox: &Sandbox, script: impl AsRef<[u8]>) -> Run {
    match cfg!(target_os = "linux") {
        true => Run::of(sandbox.command_after(CAP, &[]), script),
        false => sandbox.script(&[], script),
    }
}

#[test]
fn a_line_may_have_64_kib() {
    let sandbox = Sandbox::new();
    let note = |length: usize| format!("note {}", "a".repeat(length - "note ".len()));
    capped(&sandbox, note(64 * 1024)).done();
    capped(&sandbox, note(64 * 1024 + 1)).refused("64 KiB");
    capped(&sandbox, " ".repeat(70_000) + "note far out").refused("64 KiB");
}

#[cfg(target_os = "linux")]
#[test]
fn a_line_larger_than_memory_is_refused() {
    let sandbox = Sandbox::new();
    File::create(sandbox.path("zeros")).unwrap().set_len(200 << 20).unwrap();
    Run::of(sandbox.command_after(&format!("{CAP} && exec <zeros"), &[]), "").refused("limit");
}

#[test]
fn a_command_may_throw_ten_thousand_dice() {
    let sandbox = Sandbox::new();
    capped(&sandbox, "10000d6").done();
    for line in [
        "10001d6",
        "4000000000d6",
        "101x 100d6",
        "9000d2!",
        "odds 10001d6",
        "breach 999999999 guns",
    ] {
        capped(&sandbox, line).refused("10,000");
    }
}

#[test]
fn a_die_may_have_a_million_sides() {
    let sandbox = Sandbox::new();
    capped(&sandbox, "d1000000").done();
    capped(&sandbox, "d1000001").refused("million");
}

#[test]
fn brackets_may_be_32_deep() {
    let sandbox = Sandbox::new();
    let nested = |depth| format!("roll {}d6{}", "(".repeat(depth), ")".repeat(depth));
    capped(&sandbox, nested(32)).done();
    capped(&sandbox, nested(33)).refused("32");
    capped(&sandbox, nested(30_000)).refused("32");
}

#[test]
fn a_number_past_64_bits_is_never_wrapped() {
    let sandbox = Sandbox::new();
    for line in
        ["roll 18446744073709551617", "roll 9223372036854775807+d6", "d6*4294967296*4294967296"]
    {
        capped(&sandbox, line).refused("64 bits");
    }
    capped(&sandbox, "add regiment 50th men 18446744073709551617").refused("limit");
}

#[test]
fn a_file_may_have_16_mib() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("tables")).unwrap();
    for (file, line) in [("huge.csv", "import huge.csv"), ("tables/charge.toml", "ladder")] {
        File::create(sandbox.path(file)).unwrap().set_len(1 << 30).unwrap();
        capped(&sandbox, line).refused("16 MiB");
    }
}

#[test]
fn a_utf_16_script_past_16_mib_is_refused_rather_than_cut_short() {
    let script = [b"\xff\xfe".to_vec(), b"#\0".repeat(8 << 20)].concat();
    capped(&Sandbox::new(), script).refused("16 MiB");
}
