//! The moves that are under way: those that wait for the referee, and those that wait for dice.

use std::ops::RangeInclusive;

use askama::Template;
use serde_json::json;

use super::markup::{Html, Shown, Told};
use crate::base::error::Result;
use crate::base::text::capital;
use crate::engine::Game;
use crate::front::web::draft::{Draft, handle};
use crate::front::web::taps::Deed;
use crate::model::Audience;
use crate::referee::Referee;
use crate::referee::club::{Asking, Move, Seat, Stage};
use crate::view::telling;

/// More buttons than this for a count are slower than the faces.
const MOST_COUNTS: u32 = 60;

#[derive(Template)]
#[template(path = "move.html")]
struct Card {
    tap: String,
    heading: String,
    told: String,
    standing: String,
    /// Its words are a secret, and this is the referee's page.
    is_folded: bool,
    buttons: Vec<Button>,
    pad: Option<Pad>,
}

pub struct Button {
    pub label: &'static str,
    /// `tap` or `open`, with what it sends.
    pub does: (&'static str, String),
    pub is_chief: bool,
}

impl Button {
    pub fn sending(label: &'static str, deed: &Deed) -> Self {
        Self { label, does: ("tap", json!(deed).to_string()), is_chief: false }
    }

    pub fn playing(label: &'static str, draft: Draft) -> Self {
        Self::sending(label, &Deed::Play { draft, dice: None })
    }

    pub fn opening(label: &'static str, draft: Draft) -> Self {
        Self { label, does: ("open", json!({ "form": draft }).to_string()), is_chief: false }
    }

    pub fn chief(self) -> Self {
        Self { is_chief: true, ..self }
    }
}

/// Where real dice are tapped in.
struct Pad {
    step: usize,
    news: Html,
    label: Told,
    dice: String,
    count: u32,
    faces: Vec<String>,
    counting: Option<(String, RangeInclusive<u32>)>,
    may_stop: bool,
    is_a_decision: bool,
    /// A player is asked for them, and this is the referee's page.
    is_a_spare: bool,
}

impl Pad {
    fn of(unfinished: &Move, asking: &Asking, game: &Game) -> Self {
        Self {
            step: unfinished.step(),
            news: Html::of(&Shown(telling::report(&asking.news(game)))),
            label: Told::of(asking.label.as_str()),
            dice: asking.dice.clone(),
            count: asking.count,
            faces: asking.picks.faces.clone(),
            counting: asking
                .picks
                .count
                .clone()
                .filter(|(_, counts)| counts.end() - counts.start() <= MOST_COUNTS),
            may_stop: game.audience() == Audience::Referee && unfinished.step() > 0,
            is_a_decision: asking.picks.is_a_decision,
            is_a_spare: false,
        }
    }

    fn has_pips(&self) -> bool {
        self.faces == ["1", "2", "3", "4", "5", "6"]
    }
}

/// Those that a seat may know of.
pub fn cards(referee: &Referee, seat: Seat) -> Result<Vec<Html>> {
    let game = referee.game(seat.audience());
    let card = |unfinished| match seat {
        Seat::Referee => Some(for_the_referee(referee, unfinished, &game)),
        _ => for_a_player(referee, seat, unfinished, &game),
    };
    Ok(referee
        .serving()?
        .company()
        .moves
        .iter()
        .filter_map(card)
        .map(|card| Html::of(&card))
        .collect())
}

fn for_a_player(referee: &Referee, seat: Seat, unfinished: &Move, game: &Game) -> Option<Card> {
    let (is_own, asked) = (unfinished.sender() == seat, referee.asked(unfinished).map(Seat::Side));
    // The screen tells whose throw the table is waiting for.
    let is_watching = seat == Seat::Screen && asked.is_some() && referee.is_public(unfinished);
    if !is_own && asked != Some(seat) && !is_watching {
        return None;
    }
    let is_a_decision = unfinished.asking().is_some_and(|asking| asking.picks.is_a_decision);
    let standing = match (asked, unfinished.asking()) {
        (Some(asked), _) if asked == seat => String::new(),
        (Some(asked), Some(asking)) if referee.is_public(unfinished) && is_a_decision => {
            format!("{} to choose: {}", asked.called(game), asking.label)
        }
        (Some(asked), Some(asking)) if referee.is_public(unfinished) => {
            format!("{} to throw: {}, {}.", asked.called(game), asking.label, asking.dice)
        }
        _ => "Waiting for the referee.".into(),
    };
    let heading = match (asked == Some(seat), is_own) {
        (true, _) if is_a_decision => "Your choice",
        (true, _) => "Your throw",
        (_, true) if unfinished.is_message => "Your message",
        (_, true) => "Sent in",
        _ => "Dice in hand",
    };
    let withdrawal = Button::sending("Take it back", &Deed::Withdraw(unfinished.tap.clone()));
    Some(Card {
        tap: unfinished.tap.to_string(),
        heading: heading.into(),
        told: if is_own { unfinished.told.clone() } else { unfinished.request.line.clone() },
        standing,
        is_folded: false,
        buttons: Vec::from_iter((is_own && unfinished.can_be_withdrawn()).then_some(withdrawal)),
        pad: unfinished
            .asking()
            .filter(|_| asked == Some(seat))
            .map(|asking| Pad::of(unfinished, asking, game)),
    })
}

fn for_the_referee(referee: &Referee, unfinished: &Move, game: &Game) -> Card {
    let (sender, number) = (capital(&unfinished.sender().called(game)), unfinished.number);
    let about_it = |verb| Draft::common(verb).with("proposal", number);
    let changed = Draft::of(&unfinished.request.invocation, game)
        .map(|draft| Draft { proposal: Some(number), ..draft });
    let (does, standing, buttons) = match &unfinished.stage {
        _ if unfinished.is_message => {
            let letter = game
                .thing(unfinished.side)
                .map(|side| Draft::common("tell").with("side", handle(side, game)));
            let answer = letter.map(|letter| {
                Button::opening("Answer", Draft { proposal: Some(number), ..letter })
            });
            (
                "writes",
                String::new(),
                [Button::playing("Read", about_it("accept")).chief()]
                    .into_iter()
                    .chain(answer)
                    .collect(),
            )
        }
        Stage::Asking(_) => {
            let asked = referee
                .asked(unfinished)
                .map(|side| format!("Waiting for {} to throw.", Seat::Side(side).called(game)));
            (
                "plays",
                asked.unwrap_or_default(),
                vec![Button::sending("Abandon", &Deed::Withdraw(unfinished.tap.clone()))],
            )
        }
        stage => {
            let accept = Button::playing("Accept", about_it("accept")).chief();
            let change = changed.map(|draft| Button::opening("Change", draft));
            let buttons = [accept]
                .into_iter()
                .chain(change)
                .chain([Button::opening("Decline", about_it("decline"))]);
            let refusal = if let Stage::Held(why) = stage {
                format!("It was refused: {why}.")
            } else {
                String::new()
            };
            ("proposes", refusal, buttons.collect())
        }
    };
    Card {
        tap: unfinished.tap.to_string(),
        heading: format!("{sender} {does}"),
        told: if unfinished.is_message {
            unfinished.told.clone()
        } else {
            unfinished.request.line.clone()
        },
        standing,
        is_folded: unfinished.side.is_some() && !referee.is_public(unfinished),
        buttons,
        pad: unfinished.asking().map(|asking| Pad {
            is_a_spare: referee.asked(unfinished).is_some(),
            ..Pad::of(unfinished, asking, game)
        }),
    }
}
