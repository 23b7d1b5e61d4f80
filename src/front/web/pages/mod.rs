//! The HTML of the pages. Each is made from one seat's view, so it has no secret to hide.

mod boards;
mod controls;
mod forces;
mod markup;
mod moves;
mod news;
mod orders;
mod panels;

use askama::Template;

use crate::base::error::Error;
use crate::referee::Referee;
use crate::referee::club::{Pass, Seat};
use crate::view::answer::Answer;
pub use boards::board;
use markup::{Html, Shown, Tray};
pub use panels::panel;

pub const STYLE: &str = include_str!("table.css");
pub const ICON: &str = include_str!("icon.svg");

macro_rules! scripts {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("scripts/", $name)))),*] };
}

pub fn script(wanted: &str) -> Option<&'static str> {
    let scripts =
        scripts!["table.js", "dom.js", "link.js", "map.js", "pad.js", "panel.js", "view.js"];
    scripts.into_iter().find(|(name, _)| *name == wanted).map(|(_, script)| script)
}

#[derive(Template)]
#[template(path = "shell.html")]
struct Shell<'a> {
    title: &'a str,
    /// Which sort of page it is, for the styles and the scripts.
    class: &'a str,
    board: Html,
}

#[derive(Template)]
#[template(path = "notice.html")]
struct Notice<'a> {
    heading: &'a str,
    text: &'a str,
    /// What he is to tell the referee.
    number: Option<u32>,
    is_the_door: bool,
}

/// A seat's whole page.
pub fn page(referee: &Referee, pass: Pass) -> String {
    let title = match pass {
        Pass::Seated(seat @ Seat::Side(_)) => seat.called(&referee.game(seat.audience())),
        Pass::Seated(Seat::Referee) => "Referee".into(),
        _ => "Tableside".into(),
    };
    let class = match pass {
        Pass::Joining | Pass::Waiting(_) => "lobby",
        Pass::Seated(Seat::Screen) => "screen",
        Pass::Seated(Seat::Side(_)) => "side",
        Pass::Seated(Seat::Referee) => "referee",
    };
    Html::of(&Shell { title: &title, class, board: Html::made(board(referee, pass)) }).to_string()
}

/// What the bare address shows, which is nothing of the game.
pub fn door() -> String {
    let text = "To play, scan the code that the referee shows. If this is the television:";
    still(&Notice { heading: "Tableside", text, number: None, is_the_door: true })
}

pub fn notice(heading: &str, text: &str) -> String {
    still(&Notice { heading, text, number: None, is_the_door: false })
}

fn still(notice: &Notice) -> String {
    Html::of(&Shell { title: notice.heading, class: "lobby still", board: Html::of(notice) })
        .to_string()
}

pub fn answer(answer: &Answer) -> String {
    format!("{}{}", Shown(answer.report.clone()), Tray(answer.dice.clone()))
}

pub fn refusal(fault: &Error) -> String {
    markup::Refusal::of(fault).to_string()
}
