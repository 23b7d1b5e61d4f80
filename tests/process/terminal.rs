//! The binary at a pseudo-terminal. Every wait is for something that it prints.

use std::fs::File;
use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use rexpect::process::{PtyProcess, WaitStatus};

use crate::sandbox::Sandbox;

pub const CTRL_C: &str = "\x03";
pub const CTRL_D: &str = "\x04";
pub const UP: &str = "\x1b[A";

/// The line editor turns bracketed paste on while it reads, and off once it has a line.
const READING: &str = "\x1b[?2004h";
const READ: &str = "\x1b[?2004l";
/// Only so that a hang fails rather than waits for ever.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Terminal {
    process: PtyProcess,
    keyboard: File,
    output: Receiver<Vec<u8>>,
    printed: Vec<u8>,
    /// How much of `printed` has been waited for.
    seen: usize,
    /// What was printed before the first prompt.
    pub greeting: String,
    /// The prompt or question that is waiting for a line.
    pub prompt: String,
}

impl Terminal {
    /// At the first prompt, in 24 rows of 80 columns.
    pub fn open(sandbox: &Sandbox) -> Self {
        Self::start(sandbox, "true", &[]).ready()
    }

    /// Starts the binary once the shell has run `setup`, and waits for nothing.
    pub fn start(sandbox: &Sandbox, setup: &str, arguments: &[&str]) -> Self {
        // Without `noflsh`, Ctrl-C would throw away output that had not yet been read.
        let setup = format!("stty rows 24 cols 80 noflsh && {setup}");
        let mut command = sandbox.command_after(&setup, arguments);
        command.env("TERM", "xterm");
        let process = PtyProcess::new(command).unwrap();
        // rexpect's own reader polls ten times a second, and takes UTF-8 for Latin-1.
        let mut screen = process.get_file_handle().unwrap();
        let (sender, output) = mpsc::channel();
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = screen.read(&mut buffer)
                && sender.send(buffer[..length].to_vec()).is_ok()
            {}
        });
        let keyboard = process.get_file_handle().unwrap();
        let (printed, seen, greeting, prompt) = Default::default();
        Self { process, keyboard, output, printed, seen, greeting, prompt }
    }

    /// Waits for the first prompt.
    #[track_caller]
    pub fn ready(mut self) -> Self {
        self.greeting = self.next_prompt();
        self
    }

    pub fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// Types a line, and gives what is printed before the next prompt or question.
    #[track_caller]
    pub fn enter(&mut self, line: &str) -> String {
        self.press(&format!("{line}\r"));
        self.answer()
    }

    /// What is printed between the end of this line and the next prompt or question.
    #[track_caller]
    pub fn answer(&mut self) -> String {
        self.line_taken();
        self.next_prompt()
    }

    /// Waits for the editor to finish with a line, and gives all that it drew meanwhile.
    #[track_caller]
    pub fn line_taken(&mut self) -> String {
        plain(&self.until(&[READ]))
    }

    /// All that the editor draws in response to `keys`. The line is then abandoned.
    #[track_caller]
    pub fn drawn_for(&mut self, keys: &str) -> String {
        self.press(&format!("{keys}{CTRL_C}"));
        let drawn = self.line_taken();
        self.next_prompt();
        drawn
    }

    #[track_caller]
    pub fn next_prompt(&mut self) -> String {
        let before = plain(&self.until(&[READING]));
        self.prompt = plain(&self.until(&["> ", ": "]));
        before.trim_matches('\n').into()
    }

    /// What is printed up to the end of the first of `marks` to come, escapes and all.
    #[track_caller]
    pub fn until(&mut self, marks: &[&str]) -> String {
        let Some(text) = self.within(PATIENCE, marks) else {
            panic!("no {marks:?} in {:?}", String::from_utf8_lossy(&self.printed[self.seen..]));
        };
        text
    }

    /// Presses a key over and over, for when nothing shows that the program is ready for it.
    #[track_caller]
    pub fn press_until(&mut self, key: &str, mark: &str) {
        let pause = Duration::from_millis(50);
        let came = (0..PATIENCE.as_millis() / pause.as_millis()).any(|_| {
            self.press(key);
            self.within(pause, &[mark]).is_some()
        });
        assert!(came, "no {mark:?} in {:?}", self.everything());
    }

    fn within(&mut self, silence: Duration, marks: &[&str]) -> Option<String> {
        loop {
            let unseen = &self.printed[self.seen..];
            let end =
                |mark: &&str| Some(memchr::memmem::find(unseen, mark.as_bytes())? + mark.len());
            if let Some(end) = marks.iter().filter_map(end).min() {
                self.seen += end;
                return Some(String::from_utf8_lossy(&unseen[..end]).into());
            }
            self.printed.extend(self.output.recv_timeout(silence).ok()?);
        }
    }

    /// All that has been printed so far, escapes and all.
    pub fn everything(&self) -> String {
        String::from_utf8_lossy(&self.printed).into()
    }

    /// Presses Ctrl-D, and asserts a clean exit.
    #[track_caller]
    pub fn leave(mut self) {
        self.press(CTRL_D);
        self.assert_exits(0);
    }

    #[track_caller]
    pub fn assert_exits(mut self, expected: i32) {
        // The output ends when the process does.
        let end = loop {
            match self.output.recv_timeout(PATIENCE) {
                Ok(bytes) => self.printed.extend(bytes),
                Err(end) => break end,
            }
        };
        assert_eq!(end, mpsc::RecvTimeoutError::Disconnected, "{:?}", self.everything());
        let status = self.process.wait().unwrap();
        assert!(matches!(status, WaitStatus::Exited(_, code) if code == expected), "{status:?}");
    }
}

/// Without escapes or carriage returns.
fn plain(printed: &str) -> String {
    anstream::adapter::strip_str(printed).to_string().replace('\r', "")
}
