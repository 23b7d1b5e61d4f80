//! What has happened, and what is owed.

use askama::Template;
use serde_json::json;

use super::markup::{Html, Shown, Told, Tray};
use crate::base::calendar::Date;
use crate::base::error::Result;
use crate::base::phrase::Phrase;
use crate::base::text::{capital, join, tidy};
use crate::engine::command::{Invocation, Style};
use crate::engine::{Game, Owed, Weight};
use crate::front::web::draft::{Draft, Offered};
use crate::model::Audience;
use crate::referee::Referee;
use crate::referee::club::is_own;
use crate::view::report::{Block, Report, Tone};
use crate::view::{Passage, View, telling};

/// How many of the entries that a reader knows of are looked through for results and letters.
const REACH: usize = 150;
/// A line of what is owed may stand for hundreds of guns. The rest are on their cards.
const MOST_BUTTONS: usize = 12;

#[derive(Template)]
#[template(path = "happening.html")]
pub struct Happening {
    when: Option<String>,
    report: Html,
    dice: Html,
    origin: Option<String>,
    is_major: bool,
    is_secret: bool,
}

impl Happening {
    pub fn of(passage: &Passage) -> Self {
        Self {
            when: passage.date.map(Date::spoken),
            report: Html::of(&Shown(plainly(passage))),
            dice: Html::of(&Tray(passage.dice.clone())),
            origin: passage.origin().map(|origin| capital(&origin)),
            is_major: passage.weight == Weight::Major,
            is_secret: passage.secret && !passage.line.is_empty(),
        }
    }
}

/// An entry keeps its story in pieces only if it has something to hide, so to draw the pieces would
/// tell of that.
fn plainly(passage: &Passage) -> Report {
    let plain = |block| match block {
        Block::Line(_, text) => Block::Line(Tone::Plain, text.to_string().into()),
        table => table,
    };
    Report { blocks: telling::account(&passage.story).blocks.into_iter().map(plain).collect() }
}

/// The latest first.
#[derive(Default)]
pub struct News {
    /// With any letters that it brings, which the results are without.
    pub latest: Option<Html>,
    pub results: Vec<Html>,
    pub letters: Vec<Html>,
}

impl News {
    pub fn of(view: &View, most: usize) -> Result<Self> {
        let mut news = Self::default();
        let has_letters = matches!(view.game.audience(), Audience::Side(_));
        for passage in view.latest().take(REACH) {
            let mut passage = passage?;
            // A side's own orders are told however clerical they are, or it would not know that they were done.
            let is_news = passage.weight != Weight::Clerical || passage.sent_by.is_some();
            if is_news && news.latest.is_none() {
                news.latest = Some(Html::of(&Happening::of(&passage)));
            }
            let story = if has_letters { passage.take_letters() } else { Vec::new() };
            let is_all_letters = !story.is_empty() && passage.prose().is_empty();
            if is_news && !is_all_letters && news.results.len() < most {
                news.results.push(Html::of(&Happening::of(&passage)));
            } else if !has_letters && news.results.len() == most {
                break;
            }
            if !story.is_empty() && news.letters.len() < most {
                news.letters.push(Html::of(&Happening::of(&Passage {
                    story,
                    dice: Vec::new(),
                    ..passage
                })));
            }
        }
        Ok(news)
    }
}

/// "22 May 1697 · day 1, move 1".
pub fn clock(game: &Game) -> String {
    let parts = [game.date().map(Date::spoken), game.clock(game.active())];
    capital(&join(parts.into_iter().flatten(), " · "))
}

#[derive(Template, Default)]
#[template(path = "owing.html")]
pub struct Owing {
    debts: Vec<Debt>,
    coming: Vec<Told>,
}

struct Debt {
    told: Told,
    /// Each with the form that it opens.
    buttons: Vec<(String, String)>,
}

impl Owing {
    /// All that a game's audience knows to be owed, or only what `reader` can pay.
    pub fn of(referee: &Referee, game: &Game, reader: Audience) -> Result<Self> {
        let (agenda, offered) =
            (game.agenda(game.active())?, Offered::all(referee, &referee.game(reader)));
        let button = |owed: &Invocation| {
            let draft = Draft::of(owed, game).filter(|_| can_pay(reader, owed, game))?;
            let command = offered.iter().find(|offered| {
                offered.signature.verb == owed.verb && offered.draft().set == draft.set
            })?;
            let arguments = command.signature.written(&owed.args, Style::Plain, game);
            Some((
                capital(&tidy(&format!("{} {arguments}", owed.verb))),
                json!({ "form": draft }).to_string(),
            ))
        };
        let debt = |Owed { told, commands }| Debt {
            told: Told(told.capital()),
            buttons: commands.iter().filter_map(button).take(MOST_BUTTONS).collect(),
        };
        let mut debts = Vec::from_iter(agenda.owed.into_iter().map(debt));
        debts.retain(|debt| !matches!(reader, Audience::Side(_)) || !debt.buttons.is_empty());
        let coming = agenda.coming.into_iter().map(Phrase::capital).map(Told).collect();
        Ok(Self { debts, coming })
    }

    /// Less what another has too.
    pub fn beyond(mut self, other: &Self) -> Self {
        self.debts.retain(|debt| other.debts.iter().all(|known| known.told != debt.told));
        self.coming.retain(|told| !other.coming.contains(told));
        self
    }

    pub fn is_empty(&self) -> bool {
        self.debts.is_empty() && self.coming.is_empty()
    }
}

fn can_pay(reader: Audience, owed: &Invocation, game: &Game) -> bool {
    match reader {
        Audience::Public => false,
        Audience::Referee => true,
        Audience::Side(side) => {
            game.thing(owed.args.ids().next()).is_some_and(|thing| is_own(thing, side))
        }
    }
}
