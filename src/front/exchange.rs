//! One line and what comes of it, with any questions in between.

use super::repl::Questions;
use crate::base::error::Result;
use crate::base::text::capital;
use crate::dice::Wanted;
use crate::language::is_comment;
use crate::referee::{Desk, Lacking, Reply, Request};
use crate::view::answer::Answer;

pub struct Exchange {
    pub answer: Result<Answer>,
    /// The canonical line, if it could be read and names no secret.
    pub understood: Option<String>,
}

impl From<Result<Answer>> for Exchange {
    fn from(answer: Result<Answer>) -> Self {
        Self { answer, understood: None }
    }
}

/// With nobody to put questions to, what the line leaves out is refused.
pub fn exchange(desk: &Desk, line: &str, questions: Option<&mut Questions>) -> Exchange {
    let exchange = read_and_answer(desk, line, questions);
    if exchange.answer.is_err() {
        let line = line.to_owned();
        desk.ask(move |referee| referee.note_refusal_of(&line));
    }
    exchange
}

fn read_and_answer(desk: &Desk, line: &str, questions: Option<&mut Questions>) -> Exchange {
    let typed = line.to_owned();
    if is_comment(line) {
        return desk.ask(move |referee| referee.answer(&typed)).into();
    }
    let reading = match desk.ask(move |referee| referee.read(&typed)) {
        Ok(reading) => reading,
        Err(fault) => return Err(fault).into(),
    };
    let request = Request::of(&reading, line);
    let answer = match questions {
        Some(questions) => converse(desk, request.attended(), questions),
        None => desk.ask(move |referee| referee.unattended(&request)),
    };
    let understood = (!reading.names_a_secret).then(|| reading.canonical.clone());
    Exchange { answer: answer.map(|answer| answer.read_as(&reading)), understood }
}

/// Sends a request again with each answer, until it is done or refused. The referee is free for
/// others while a question waits.
fn converse(desk: &Desk, mut request: Request, questions: &mut Questions) -> Result<Answer> {
    loop {
        let sent = request.clone();
        match desk.ask(move |referee| referee.reply(&sent)) {
            Reply::Done(answer) => return Ok(answer),
            Reply::Refused(fault) => return Err(fault),
            Reply::NeedsDice(question, wanted) => {
                let typed = questions.ask(&question.news.blocks, &asking_for_dice(&wanted))?;
                request.answer(&question, &typed);
            }
            Reply::NeedsValue(question, lacking) => {
                let typed = questions.ask(&question.news.blocks, &asking_for(&lacking))?;
                request = desk.ask(move |referee| {
                    referee.supply(&mut request, &question, &lacking, &typed).map(|()| request)
                })?;
            }
        }
    }
}

fn asking_for_dice(wanted: &Wanted) -> String {
    if wanted.picks.is_a_decision {
        return format!("{} ({}): ", capital(&wanted.label), wanted.dice);
    }
    let them = if wanted.count == 1 { "it" } else { "them" };
    format!("{}, {} (Enter rolls {them}): ", capital(&wanted.label), wanted.in_full())
}

fn asking_for(lacking: &Lacking) -> String {
    match lacking {
        Lacking::Argument(param) => format!("{}: ", capital(&param.noun)),
        Lacking::Date => "Campaign date: ".into(),
        Lacking::Consent(question) => format!("{question} (y/n): "),
    }
}
