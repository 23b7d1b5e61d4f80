//! Reading the keyboard: commands, answers to questions, and blocks of both that were pasted.

use std::collections::VecDeque;
use std::path::Path;

use rustyline::error::ReadlineError;
use rustyline::history::{FileHistory, History};
use rustyline::{Cmd, CompletionType, Config, Editor, Event, KeyEvent};

use super::helper::Helper;
use super::keyboard;
use crate::base::error::{Error, Result, error};
use crate::base::text::{count, harmless};
use crate::dice::parse_given;
use crate::front::announcer::Announcer;
use crate::front::output;
use crate::language::{first_verb, is_comment};
use crate::referee::Desk;
use crate::view::report::{Block, Report, Tone};

const HISTORY_LINES: usize = 2000;

pub type LineEditor = Editor<Helper, FileHistory>;

pub struct Questions {
    /// Commands and dice share one, so that nothing typed ahead is dropped.
    editor: Option<LineEditor>,
    /// Lines that have been entered and are yet to be used.
    pasted: VecDeque<String>,
    /// For telling a pasted command from a pasted reply.
    desk: Desk,
    /// This editor has given an announcer a printer.
    has_printer: bool,
}

/// Adds a line to the file, which has fewer than the editor remembers.
pub fn keep_in_history(file: &Path, line: &str) -> rustyline::Result<()> {
    let mut history = FileHistory::new();
    history.set_max_len(HISTORY_LINES)?;
    history.add(line)?;
    history.append(file)
}

fn new_editor(history: Option<FileHistory>) -> rustyline::Result<LineEditor> {
    let config = Config::builder()
        .max_history_size(HISTORY_LINES)?
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        .build();
    let mut editor = Editor::with_config(config)?;
    history.into_iter().for_each(|history| *editor.history_mut() = history);
    // Yank and undo would let a player bring back a secret line that was erased.
    let ctrl = KeyEvent::ctrl;
    for keys in [vec![ctrl('Y')], vec![ctrl('_')], vec![ctrl('X'), ctrl('U')]] {
        editor.bind_sequence(Event::KeySeq(keys), Cmd::Noop);
    }
    Ok(editor)
}

impl Questions {
    pub fn new(desk: Desk) -> Self {
        Self { editor: None, pasted: VecDeque::new(), desk, has_printer: false }
    }

    pub fn editor(&mut self) -> rustyline::Result<&mut LineEditor> {
        match &mut self.editor {
            Some(editor) => Ok(editor),
            unmade => Ok(unmade.insert(new_editor(None)?)),
        }
    }

    /// Has news printed above the line that is being typed. Each new editor must be told afresh.
    pub fn make_room_for(&mut self, announcer: &Announcer) {
        if !std::mem::replace(&mut self.has_printer, true)
            && let Ok(printer) = self.editor().and_then(LineEditor::create_external_printer)
        {
            announcer.print_with(printer);
        }
    }

    /// Puts the lines of a block ahead of any that are waiting.
    pub fn queue(&mut self, block: &str) {
        let lines = block.split(['\n', '\r']).filter(|line| !is_comment(line));
        lines.rev().for_each(|line| self.pasted.push_front(line.into()));
    }

    pub fn next_pasted(&mut self) -> Option<String> {
        self.pasted.pop_front()
    }

    /// Says how many were dropped, but not what, since they may be secret.
    pub fn drop_pasted(&mut self) {
        let left = std::mem::take(&mut self.pasted).len();
        if left > 0 {
            output::warn(vec![format!("Stopped, with {} not run.", count(left, "pasted line"))]);
        }
    }

    /// A terminal that does not mark a paste sends it as keys typed ahead. The editor has
    /// read some of them, and the rest are waiting.
    pub fn drop_typed_ahead(&mut self) -> rustyline::Result<()> {
        let history = self.editor.take().map(|mut old| std::mem::take(old.history_mut()));
        (self.editor, self.has_printer) = (Some(new_editor(history)?), false);
        keyboard::drop_waiting();
        Ok(())
    }

    fn reply(&mut self, news: &[Block], question: &str) -> rustyline::Result<String> {
        output::show(&Report { blocks: news.to_vec() })?;
        // The last reply did not fit, so what was pasted after it is out of step.
        if news.iter().any(|block| matches!(block, Block::Line(Tone::Error, _))) {
            self.drop_pasted();
        }
        // A pasted command waits its turn while the keyboard answers.
        let is_reply = |line: &mut String| {
            let line = line.clone();
            parse_given(&line).is_ok()
                || self.desk.ask(move |referee| first_verb(&line, referee).is_none())
        };
        if let Some(reply) = self.pasted.pop_front_if(is_reply) {
            output::show(&Report::of(Tone::Plain, format!("{question}{reply}")))?;
            return Ok(reply);
        }
        let editor = self.editor()?;
        editor.set_helper(None);
        let block = editor.readline(&harmless(question))?;
        let (reply, rest) = block.trim().split_once(['\n', '\r']).unwrap_or((&block, ""));
        self.queue(rest);
        Ok(reply.into())
    }

    /// Shows `news`, then waits for an answer to `question`. Ctrl-C is an error.
    pub fn ask(&mut self, news: &[Block], question: &str) -> Result<String> {
        self.reply(news, question).map_err(|fault| match fault {
            ReadlineError::Interrupted | ReadlineError::Eof => Error::abandoned(),
            fault => error!("cannot read the terminal: {fault}")
                .hint("nothing was changed; type it again"),
        })
    }
}
