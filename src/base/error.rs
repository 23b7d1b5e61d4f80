//! An error is a cause and a way out.

use std::fmt;
use std::io;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Error {
    pub message: String,
    pub hint: Option<String>,
    /// A whole line that would be accepted instead.
    pub suggestion: Option<Box<str>>,
    pub cause: Cause,
}

/// What the caller may do about an error, other than show it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cause {
    Refused,
    /// The argument with this noun is missing; a terminal asks for it, showing any choices.
    Missing {
        noun: Box<str>,
        choices: Option<Box<str>>,
    },
    /// The campaign has no date; a terminal asks for one.
    NoDate,
    /// It stopped for an answer that the referee has yet to give.
    Unanswered,
    /// Ctrl-C.
    Abandoned,
    /// Exact odds would keep the table waiting; they can be sampled instead.
    TooMuchWork,
    /// It could be worked out only from a value that is hidden from whoever asks.
    Secret,
}

/// Builds an [`Error`] from a format string.
macro_rules! error {
    ($($text:tt)*) => { $crate::base::error::Error::new(format!($($text)*)) };
}
pub(crate) use error;

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), hint: None, suggestion: None, cause: Cause::Refused }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Adds a hint unless there is a more particular one already.
    pub fn or_hint(self, hint: impl Into<String>) -> Self {
        if self.hint.is_some() { self } else { self.hint(hint) }
    }

    pub fn cause(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    /// Says where the fault lies: a file, a line, a row.
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    pub fn abandoned() -> Self {
        Self::new("abandoned; nothing was changed").cause(Cause::Abandoned)
    }

    pub fn too_much_work() -> Self {
        Self::new("that is too much to work out exactly").cause(Cause::TooMuchWork)
    }

    /// For a number that a command cannot do without. At a terminal it becomes a question.
    pub fn missing(noun: &str) -> Self {
        error!("that needs the {noun}")
            .hint(format!("add `{noun} N` to the line"))
            .cause(Cause::Missing { noun: noun.into(), choices: None })
    }

    /// A failure to `act` ("read", "write") on a file.
    pub fn file(act: &str, path: &Path, fault: &io::Error) -> Self {
        const DENIED: i32 = 5;
        const IN_USE: i32 = 32;
        const LOCKED: i32 = 33;
        let hint = match fault.kind() {
            io::ErrorKind::NotFound => "check the name, and the folder that you started in",
            io::ErrorKind::StorageFull | io::ErrorKind::FileTooLarge => {
                "free some space on the disk, then try again"
            }
            // Windows lets a program, such as a spreadsheet, keep others from a file.
            _ if cfg!(windows)
                && matches!(fault.raw_os_error(), Some(DENIED | IN_USE | LOCKED)) =>
            {
                "if another program has it open, close it there; or check its permissions"
            }
            _ => "check the path, its permissions and the disk, then try again",
        };
        error!("cannot {act} {}: {fault}", path.display()).hint(hint)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
