//! Writing to a long journal and searching it, beside jrnl with the same notes.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::process::{peak_memory, python_peers, race, tableside, workshop};
use crate::{Result, report};

const LONG: u32 = 100_000;
const LONGER: u32 = 1_000_000;

pub fn run() -> Result {
    let home = tempfile::tempdir_in(workshop())?;
    let home = home.path();
    write_campaign(home, "long", LONG)?;
    write_campaign(home, "vast", LONGER)?;
    write_jrnl(home, LONG)?;

    let works: [(&[&str], &[&str]); 2] = [
        (&["note", "The mine was sprung"], &["The mine was sprung"]),
        (&["find", "ravelin"], &["-contains", "ravelin"]),
    ];
    for (words, jrnl_words) in works {
        let mut long = tableside(home, &[&["-c", "long"], words].concat());
        let mut longer = tableside(home, &[&["-c", "vast"], words].concat());
        let mut jrnl = Command::new(python_peers()?.join("jrnl"));
        jrnl.arg("--config-file").arg(home.join("jrnl.yaml")).args(jrnl_words);
        jrnl.env("XDG_CONFIG_HOME", home).env("XDG_DATA_HOME", home);

        let [memory, more_memory, their_memory] =
            [peak_memory(&long)?, peak_memory(&longer)?, peak_memory(&jrnl)?];
        let [ours, at_length, theirs] = race(5, [&mut long, &mut longer, &mut jrnl])?;
        let verb = words[0];
        println!("{verb}, {LONG} entries: {ours:.0} ms, {memory:.0} MB");
        println!("jrnl, {LONG} entries: {theirs:.0} ms, {their_memory:.0} MB");
        report(&format!("{:.0} times faster", theirs / ours));
        println!("{verb}, {LONGER} entries: {at_length:.0} ms, {more_memory:.0} MB");
        report(&format!("{:.1} times as long", at_length / ours));
    }
    Ok(())
}

/// One note in 2,000 has the word that is searched for.
fn note(number: u32) -> String {
    let work = if number.is_multiple_of(2_000) { "ravelin" } else { "covered way" };
    format!("On night {number} the sap was pushed {} yards towards the {work}.", number % 40)
}

/// Copies a real entry, since syncing a million of them one by one would take an hour.
fn write_campaign(home: &Path, name: &str, entries: u32) -> Result {
    // Not the first, which alone says what is in `tables/`.
    for text in ["The first", "A pattern"] {
        crate::process::time(&mut tableside(home, &["-c", name, "note", text]))?;
    }
    let path = home.join("campaigns").join(name).join("journal.jsonl");
    let written = fs::read_to_string(&path)?;
    let mut entry: Value = serde_json::from_str(written.lines().last().unwrap_or_default())?;
    entry.as_object_mut().and_then(|fields| fields.shift_remove("crc"));
    let mut file = BufWriter::new(File::create(path)?);
    for number in 1..=entries {
        entry["entry"] = json!(number);
        entry["line"] = json!(format!("note {}", note(number)));
        entry["text"] = json!(note(number));
        let mut body = entry.to_string();
        body.pop();
        writeln!(file, "{body},\"crc\":\"{:08x}\"}}", crc32fast::hash(body.as_bytes()))?;
    }
    // Or the first timed `note` would wait for all of this to reach the disk.
    Ok(file.into_inner()?.sync_all()?)
}

fn write_jrnl(home: &Path, entries: u32) -> Result {
    let path = home.join("jrnl.txt");
    let entry = |number| format!("[2020-01-01 20:00] {}\n\n", note(number));
    fs::write(&path, (1..=entries).map(entry).collect::<String>())?;
    // This is jrnl's fastest setting: it parses its default time format several times more slowly.
    // It fills in the rest of its settings.
    let config = format!("timeformat: '%Y-%m-%d %H:%M'\njournals:\n  default: {}\n", json!(path));
    Ok(fs::write(home.join("jrnl.yaml"), config)?)
}
