//! The part of each page that changes with the game.

use askama::Template;

use super::Notice;
use super::forces::{Forces, colour};
use super::markup::{Code, Html, Refusal};
use super::moves::{self, Button};
use super::news::{Happening, News, Owing, clock};
use super::orders::Book;
use crate::base::error::Result;
use crate::base::text::{capital, join};
use crate::dice::Thrown;
use crate::formats::export;
use crate::front::web::draft::{Draft, Offered, handle};
use crate::front::web::taps::Deed;
use crate::model::geography::{Place, Sighting};
use crate::model::{Audience, Id, Kind, Thing};
use crate::referee::Referee;
use crate::referee::club::{Pass, Seat, is_own};
use crate::view::View;
use crate::view::report::QrCode;

/// How many entries a phone is sent, and how many a television has room for.
const ON_A_PHONE: usize = 20;
const ON_THE_SCREEN: usize = 3;

pub fn board(referee: &Referee, pass: Pass) -> String {
    let board = match pass {
        Pass::Joining => Ok(Html::of(&Joining::of(referee))),
        Pass::Waiting(number) => {
            let text = "Tell the referee this number. Your page opens as soon as he admits you.";
            Ok(Html::of(&Notice {
                heading: "Waiting for a seat",
                text,
                number: Some(number),
                is_the_door: false,
            }))
        }
        Pass::Seated(Seat::Screen) => Screen::of(referee).map(|screen| Html::of(&screen)),
        Pass::Seated(Seat::Side(side)) => Side::of(referee, side).map(|side| Html::of(&side)),
        Pass::Seated(Seat::Referee) => Umpire::of(referee).map(|umpire| Html::of(&umpire)),
    };
    // The fault may name a file, or something hidden.
    let text =
        "The game cannot be shown just now. At the referee's prompt, `show` or `due` will say why.";
    let trouble = Notice { heading: "Something is amiss", text, number: None, is_the_door: false };
    board.unwrap_or_else(|_| Html::of(&trouble)).to_string()
}

/// A mistake in a house rule troubles only what is owed, and only the referee is told what it is.
fn owing(referee: &Referee, view: &View, reader: Audience) -> (Owing, Html) {
    match Owing::of(referee, &view.game, reader) {
        Ok(owing) => (owing, Html::default()),
        Err(fault) if reader == Audience::Referee => {
            (Owing::default(), Html::of(&Refusal::of(&fault)))
        }
        Err(_) => Default::default(),
    }
}

fn map(view: &View) -> Result<Html> {
    export::map(view, |thing| handle(thing, &view.game)).map(Html::made)
}

fn joining_code(referee: &Referee) -> Result<Html> {
    let club = referee.serving()?;
    Ok(QrCode::of(&club.url(&club.keys().joining))
        .map(|code| Html::of(&Code(code)))
        .unwrap_or_default())
}

#[derive(Template)]
#[template(path = "joining.html")]
struct Joining {
    campaign: String,
    /// Each with its colour and its handle.
    sides: Vec<(String, usize, String)>,
}

impl Joining {
    fn of(referee: &Referee) -> Self {
        let game = referee.game(Audience::Public);
        let side = |side: &Thing| {
            (capital(side.name.as_str()), colour(Some(side.id), &game), handle(side, &game))
        };
        Self { campaign: referee.name(), sides: game.of_kind(&Kind::SIDE).map(side).collect() }
    }
}

#[derive(Template)]
#[template(path = "screen.html")]
struct Screen {
    campaign: String,
    clock: String,
    results: Vec<Html>,
    moves: Vec<Html>,
    owing: Html,
    forces: Html,
    map: Html,
    code: Html,
}

impl Screen {
    fn of(referee: &Referee) -> Result<Self> {
        let view = referee.view(Audience::Public);
        let (game, map) = (&view.game, map(&view)?);
        let is_mapped =
            |thing: &Thing| !map.is_empty() && thing.is::<Place>() && thing.side.is_none();
        Ok(Self {
            campaign: referee.name(),
            clock: clock(game),
            results: News::of(&view, ON_THE_SCREEN)?.results,
            moves: moves::cards(referee, Seat::Screen)?,
            owing: Html::of(&owing(referee, &view, Audience::Public).0),
            forces: Html::of(&Forces::listed(game, |thing| !is_mapped(thing))?.only_shown()),
            code: joining_code(referee)?,
            map,
        })
    }
}

#[derive(Template)]
#[template(path = "side.html")]
struct Side {
    name: String,
    colour: usize,
    clock: String,
    reply: Option<String>,
    moves: Vec<Html>,
    owing: Html,
    news: News,
    own: Html,
    orders: Book,
    others: Html,
    sightings: Option<Html>,
    map: Html,
}

impl Side {
    fn of(referee: &Referee, side: Id) -> Result<Self> {
        let (seat, view) = (Seat::Side(side), referee.view(Audience::Side(side)));
        let game = &view.game;
        let sightings = Forces::of(game, |thing| thing.is::<Sighting>())?.headless();
        Ok(Self {
            name: capital(&seat.called(game)),
            colour: colour(Some(side), game),
            clock: clock(game),
            reply: referee.serving()?.company().replies.get(&side).cloned(),
            moves: moves::cards(referee, seat)?,
            owing: Html::of(&owing(referee, &view, seat.audience()).0),
            news: News::of(&view, ON_A_PHONE)?,
            own: Html::of(&Forces::listed(game, |thing| is_own(thing, side))?),
            orders: Book::of(referee, game).unwrap_or_default().0,
            others: Html::of(&Forces::listed(game, |thing| thing.party() != Some(side))?),
            sightings: (!sightings.is_empty()).then(|| Html::of(&sightings)),
            map: map(&view)?,
        })
    }
}

/// The referee's.
#[derive(Template)]
#[template(path = "referee.html")]
struct Umpire {
    campaign: String,
    clock: String,
    revision: String,
    clock_buttons: Vec<Button>,
    journal_buttons: Vec<Button>,
    players: Vec<Listed>,
    sides: Vec<Listed>,
    moves: Vec<Html>,
    latest: Option<Html>,
    owing: Html,
    trouble: Html,
    /// The sides that have sent no orders.
    awaited: Vec<String>,
    orders: Html,
    forces: Html,
    map: Html,
    secrets: Secrets,
    journal: Vec<Logged>,
    code: Html,
}

/// What is folded away until he taps.
#[derive(Default)]
struct Secrets {
    latest: Html,
    owing: Html,
    forces: Html,
    map: Html,
}

/// A player or a side, on the list of seats.
struct Listed {
    title: String,
    standing: String,
    is_waiting: bool,
    buttons: Vec<Button>,
}

struct Logged {
    number: u32,
    /// As everyone knows it.
    open: Option<Html>,
    /// In full, if there is more to it.
    whole: Option<Html>,
    /// The line with which to begin a correction.
    fix: String,
    buttons: Vec<Button>,
}

impl Umpire {
    fn of(referee: &Referee) -> Result<Self> {
        let (open, whole) = (referee.view(Audience::Public), referee.view(Audience::Referee));
        let (owed, trouble) = owing(referee, &open, Audience::Referee);
        let map = map(&open)?;
        let offered = Offered::all(referee, &whole.game);
        let next = offered.iter().find(|offered| offered.signature.verb == "next");
        let next = next.map(|next| Button::playing("Next", next.draft()).chief());
        // A mistake in a house rule is told of in `trouble`.
        let (book, awaited) = Book::of(referee, &whole.game).unwrap_or_default();
        Ok(Self {
            awaited,
            orders: if book.is_empty() { Html::default() } else { Html::of(&book) },
            campaign: referee.name(),
            clock: clock(&open.game),
            revision: referee.revision(),
            clock_buttons: [Button::playing("Undo", Draft::common("undo"))]
                .into_iter()
                .chain(next)
                .collect(),
            journal_buttons: vec![
                Button::playing("Redo", Draft::common("redo")),
                Button::opening("Note", Draft::common("note")),
            ],
            players: players(referee, &whole)?,
            sides: sides(referee, &whole)?,
            moves: moves::cards(referee, Seat::Referee)?,
            latest: News::of(&open, 1)?.latest,
            forces: Html::of(&Forces::listed(&open.game, |_| true)?),
            secrets: Secrets::of(referee, &whole, &owed, &map)?,
            journal: journal(&open, &whole)?,
            code: joining_code(referee)?,
            owing: Html::of(&owed),
            trouble,
            map,
        })
    }
}

impl Secrets {
    fn of(referee: &Referee, whole: &View, owed_openly: &Owing, open_map: &Html) -> Result<Self> {
        let last = whole.latest().next().transpose()?.filter(|last| last.secret);
        let latest = last.map(|last| Html::of(&Happening::of(&last))).unwrap_or_default();
        if !whole.game.has_secrets() && !whole.game.things().any(Thing::is_secret) {
            return Ok(Self { latest, ..Self::default() });
        }
        let owed = owing(referee, whole, Audience::Referee).0.beyond(owed_openly);
        let forces = Forces::listed(&whole.game, Thing::is_secret)?;
        let map = map(whole)?;
        Ok(Self {
            latest,
            owing: if owed.is_empty() { Html::default() } else { Html::of(&owed) },
            forces: if forces.is_empty() { Html::default() } else { Html::of(&forces) },
            map: if map == *open_map { Html::default() } else { map },
        })
    }
}

fn players(referee: &Referee, whole: &View) -> Result<Vec<Listed>> {
    let players = referee.serving()?.company().players.iter().map(|player| {
        let about_him = |verb| Draft::common(verb).with("players", player.number);
        let admit =
            (!player.is_admitted).then(|| Button::playing("Admit", about_him("admit")).chief());
        let wish = if player.is_admitted { "Seated as" } else { "Asks to join as" };
        Listed {
            title: format!("{}: {}", player.number, player.called()),
            standing: format!("{wish} {}", player.seat.called(&whole.game)),
            is_waiting: !player.is_admitted,
            buttons: admit
                .into_iter()
                .chain([Button::playing("Dismiss", about_him("dismiss"))])
                .collect(),
        }
    });
    Ok(players.collect())
}

fn sides(referee: &Referee, whole: &View) -> Result<Vec<Listed>> {
    let (game, trusted) = (&whole.game, &referee.serving()?.company().trusted);
    let sides = game.of_kind(const { &Kind::SIDE }).filter(|side| !side.is_secret()).map(|side| {
        let trust = Draft::common("trust").with("side", handle(side, game));
        let (standing, button) = match trusted.contains(&side.id) {
            true => (
                "Trusted: its moves are played at once",
                Button::playing("Stop trusting", trust.with("off", "off")),
            ),
            false => ("Its moves wait for you", Button::playing("Trust", trust)),
        };
        Listed {
            title: capital(side.name.as_str()),
            standing: standing.into(),
            is_waiting: false,
            buttons: vec![button],
        }
    });
    Ok(sides.collect())
}

fn journal(open: &View, whole: &View) -> Result<Vec<Logged>> {
    let logged = whole.latest().take(ON_A_PHONE).map(|passage| {
        let passage = passage?;
        let (number, known) = (passage.number, open.passage(passage.number)?);
        let is_all_known = known.as_ref().is_some_and(|known| known.tells_as(&passage));
        Ok(Logged {
            number,
            open: known.map(|known| Html::of(&Happening::of(&known))),
            whole: (!is_all_known).then(|| Html::of(&Happening::of(&passage))),
            fix: match passage.dice.is_empty() {
                true => format!("fix {number} {}", passage.line),
                false => {
                    format!("fix {number} = {}", join(passage.dice.iter().map(Thrown::typed), " "))
                }
            },
            buttons: vec![
                Button::sending("Why", &Deed::Line(format!("why {number}"))),
                Button::opening("Strike out", Draft::common("strike").with("entries", number)),
            ],
        })
    });
    logged.collect()
}
