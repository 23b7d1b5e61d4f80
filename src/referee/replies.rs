//! The answers that a request has brought with it, handed out as its command asks again.

use std::collections::VecDeque;

use super::reply::{Answered, Lacking, Question, Reply, Request};
use crate::base::error::{Cause, Error, Result, error};
use crate::dice::Wanted;
use crate::engine::source::{Moment, Prompt};
use crate::engine::story::{Line, Role};
use crate::model::Audience;
use crate::view::report::{Report, Tone};
use crate::view::telling;

pub struct Replies {
    answered: VecDeque<Answered>,
    /// The entry whose dice the tool rolls.
    pub entry: u32,
    pub seed: Option<u64>,
    /// To stand above the next question.
    pub heading: Option<String>,
    /// The first question that had no answer.
    pub unanswered: Option<Reply>,
}

impl Replies {
    /// `None` if nobody can be asked.
    pub fn of(request: &Request, next_entry: u32) -> Option<Self> {
        request.is_attended.then(|| Self {
            answered: request.answered.iter().cloned().collect(),
            entry: request.rolled_for.unwrap_or(next_entry),
            seed: request.seed,
            heading: None,
            unanswered: None,
        })
    }

    fn ask(
        &mut self,
        mut news: Report,
        key: String,
        reply: impl FnOnce(Question) -> Reply,
    ) -> Result<String> {
        let heading = self.heading.take();
        match self.answered.pop_front() {
            Some(answered) if answered.key == key => Ok(answered.typed),
            Some(_) => Err(overtaken()),
            None => {
                news.blocks.splice(
                    ..0,
                    heading
                        .into_iter()
                        .flat_map(|heading| Report::of(Tone::Warning, heading).blocks),
                );
                self.unanswered.get_or_insert(reply(Question {
                    news,
                    key,
                    entry: self.entry,
                    ..Question::default()
                }));
                Err(error!("a question has no answer").cause(Cause::Unanswered))
            }
        }
    }

    /// `about` says exactly what is agreed to, so that consent does not outlive a change.
    pub fn consent(&mut self, news: Report, prompt: &'static str, about: String) -> Result<String> {
        self.ask(news, about, |question| Reply::NeedsValue(question, Lacking::Consent(prompt)))
    }

    /// Refuses dice that were thrown for a command which no longer wants them.
    pub fn check_all_used(&self) -> Result<()> {
        if self.answered.is_empty() { Ok(()) } else { Err(overtaken()) }
    }
}

pub fn overtaken() -> Error {
    error!("another terminal has just changed the campaign")
        .hint("nothing was done; `journal` shows what stands")
        .cause(Cause::Abandoned)
}

/// Asks for dice, first showing as much of the story so far as the screen may have.
pub struct DicePrompt<'a> {
    pub replies: &'a mut Replies,
    pub screen: Audience,
    /// The numbers of the lines that have been shown, which the answer need not repeat.
    pub shown: Vec<u32>,
}

impl Prompt for DicePrompt<'_> {
    fn ask(&mut self, wanted: &Wanted, Moment { story, draft }: Moment) -> Result<String> {
        let is_withheld = self.screen == Audience::Public
            && (draft.has_named_a_secret()
                || story.has_secret_in_free_text(draft)
                || draft.has_peeked() && draft.is_secret_named_in(&wanted.label));
        let is_news = |line: &&Line| {
            matches!(line.role, Role::Plain | Role::Alert | Role::Tip)
                && line.readers.include(self.screen)
                // What may be told of it is not known until the command is done.
                && !(is_withheld || self.screen == Audience::Public && draft.has_peeked())
                && Some(&line.number) > self.shown.last()
        };
        let lines = Vec::from_iter(story.lines.iter().filter(is_news).cloned());
        self.shown.extend(lines.iter().map(|line| line.number));
        let news = match &wanted.fault {
            Some(_) if is_withheld => Report::from(&Error::new("that does not fit the throw")),
            Some(fault) => Report::from(fault),
            None => telling::report(&lines),
        };
        let label = if is_withheld { "a secret throw".into() } else { wanted.label.clone() };
        let key = format!("{label}, {}", wanted.dice);
        let modifiers = if is_withheld { String::new() } else { wanted.modifiers.clone() };
        let wanted = Wanted { label, modifiers, ..wanted.clone() };
        let (thrower, lines) = (story.thrower, if draft.has_peeked() { Vec::new() } else { lines });
        self.replies.ask(news, key, |question| {
            Reply::NeedsDice(Question { thrower, lines, ..question }, wanted.into())
        })
    }
}
