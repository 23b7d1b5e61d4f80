//! An open campaign, driven through a pipe.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::time::Instant;

use serde_json::Value;
use tempfile::TempDir;

use crate::Result;
use crate::process::{median, milliseconds_since, tableside};

/// The milliseconds after which a slow line is not tried again.
const ENOUGH: f64 = 3_000.0;

/// The lines of a script that are neither blank nor comments.
pub fn script(folder: &str, name: &str) -> Result<Vec<String>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let text = fs::read_to_string(folder.join(name).with_extension("txt"))?;
    let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    Ok(lines.map(String::from).collect())
}

/// One process with a campaign open, which answers each line with a line of JSON.
pub struct Table {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    home: TempDir,
}

impl Table {
    pub fn open() -> Result<Self> {
        // In memory where there is such a folder, which leaves the sync out.
        let home = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir())?;
        let mut process =
            tableside(home.path(), &["-c", "scene", "--json", "--keep-going", "--seed", "1"])
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()?;
        let (input, output) = process.stdin.take().zip(process.stdout.take()).ok_or("no pipes")?;
        Ok(Self { process, input, output: BufReader::new(output), home })
    }

    pub fn close(mut self) -> Result {
        drop(self.input);
        Ok(self.process.wait().map(drop)?)
    }

    /// The answer, and the milliseconds until all of it had come.
    pub fn ask(&mut self, line: &str) -> Result<(Value, f64)> {
        let mut answer = String::new();
        let start = Instant::now();
        self.input.write_all(format!("{line}\n").as_bytes())?;
        self.output.read_line(&mut answer)?;
        let time = milliseconds_since(start);
        Ok((serde_json::from_str(&answer)?, time))
    }

    /// Times a line that must not be refused, since a refusal is quick.
    pub fn order(&mut self, line: &str) -> Result<f64> {
        match self.ask(line)? {
            (answer, time) if answer["ok"] == true => Ok(time),
            (answer, _) => Err(format!("{line}: {answer}").into()),
        }
    }

    pub fn entries(&self) -> Result<usize> {
        Ok(fs::read_to_string(self.folder().join("journal.jsonl"))?.lines().count())
    }

    pub fn resident_megabytes(&self) -> Result<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).ok_or("no VmRSS")?;
        Ok(line.trim_end_matches("kB").trim().parse::<f64>()? * 1024.0 / 1e6)
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn folder(&self) -> PathBuf {
        self.home().join("campaigns/scene")
    }

    /// `200 * LINE` runs the line that often, with its number for `#`.
    pub fn set_up(&mut self, line: &str) -> Result {
        let (times, line) = line.split_once(" * ").unwrap_or(("1", line));
        for number in 1..=times.parse::<u32>()? {
            self.order(&line.replace('#', &number.to_string()))?;
        }
        Ok(())
    }

    /// A line's median time. It leaves the campaign as it was.
    pub fn time(&mut self, line: &str, rounds: usize) -> Result<f64> {
        let (journal, mut times) = (self.folder().join("journal.jsonl"), Vec::new());
        let length = || journal.metadata().map_or(0, |file| file.len());
        while times.len() < rounds && times.iter().sum::<f64>() < ENOUGH {
            let before = length();
            times.push(self.order(line)?);
            if length() > before {
                self.order("undo")?;
            }
        }
        Ok(median(times))
    }
}
