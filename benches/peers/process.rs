//! Finding, timing and weighing whole processes.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use crate::Result;

/// Pinned, so that figures from different days can be compared.
const PYTHON_PEERS: [&str; 2] = ["icepool==2.1.3", "jrnl==4.6"];

/// Under `target/`, so on a real disk.
pub fn workshop() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
}

fn installed() -> PathBuf {
    workshop().join("tableside")
}

/// Copies the program, as installing it does: the file that the linker has written starts more slowly.
pub fn install() -> Result {
    let binary = env::var_os("TABLESIDE_BINARY").unwrap_or(env!("CARGO_BIN_EXE_tableside").into());
    Ok(fs::copy(binary, installed()).map(drop)?)
}

pub fn tableside(home: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(installed());
    command.env("TABLESIDE_HOME", home).args(arguments);
    command
}

/// The `bin` folder of a virtual environment with the Python peers, made on first use.
pub fn python_peers() -> Result<PathBuf> {
    let venv = workshop().join("peers");
    let bin = venv.join("bin");
    if !bin.join("jrnl").exists() {
        time(Command::new("python3").args(["-m", "venv"]).arg(&venv))?;
        time(Command::new(bin.join("pip")).arg("install").args(PYTHON_PEERS))?;
    }
    Ok(bin)
}

/// The milliseconds from starting a process to its exit.
pub fn time(command: &mut Command) -> Result<f64> {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let start = Instant::now();
    let status = command.status().map_err(|fault| format!("{command:?}: {fault}"))?;
    let taken = milliseconds_since(start);
    if status.success() { Ok(taken) } else { Err(format!("{command:?}: {status}").into()) }
}

/// Each command's median time. They take turns, so that other work on the machine slows all alike.
pub fn race<const N: usize>(rounds: usize, mut commands: [&mut Command; N]) -> Result<[f64; N]> {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            times.push(time(command)?);
        }
    }
    Ok(times.map(median))
}

/// The peak resident megabytes of one run, as GNU time reports them.
pub fn peak_memory(command: &Command) -> Result<f64> {
    let variables = command.get_envs().filter_map(|(name, value)| Some((name, value?)));
    let output = Command::new("/usr/bin/time")
        .args(["-f", "%M"])
        .arg(command.get_program())
        .args(command.get_args())
        .envs(variables)
        .output()
        .map_err(|fault| format!("/usr/bin/time: {fault}"))?;
    let said = String::from_utf8(output.stderr)?;
    let kibibytes: f64 = said.lines().last().unwrap_or_default().parse()?;
    Ok(kibibytes * 1024.0 / 1e6)
}

pub fn milliseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
