//! Who has a page, and how far each is trusted.

use serde_json::json;

use super::prelude::*;
use crate::engine::kinds::Side;
use crate::referee::club::{Key, Player, Seat};

pub fn commands() -> Commands {
    let commands = [
        Command::work("seats", "who has a page, and who is waiting", seats)
            .about("Those who are seated and those who are waiting, by the numbers that `admit` and `dismiss` take.")
            .gives("`seats`, each with `number`, `name`, `seat`, `admitted` and `trusted`")
            .examples(&["serve on 127.0.0.1", "seats"])
            .only_shows(),
        Command::work("admit", "give a waiting player his seat", admit)
            .about(
                "Seats those who are waiting under these numbers. Each one's page shows his number, \
                so ask for it: anyone on the Wi-Fi who has scanned the code can ask for a side.",
            )
            .gives("`admitted`, their numbers")
            .examples(&["serve on 127.0.0.1", "help admit"]),
        Command::work("dismiss", "take a seat away", dismiss)
            .about(
                "Closes the pages of some players, or of a whole side, whose addresses never work \
                again. With `screen`, `referee` or `joining`, that address is replaced by a new one.",
            )
            .gives("`dismissed`, their numbers")
            .examples(&["serve on 127.0.0.1", "dismiss referee"]),
        Command::work("trust", "let a side play without waiting", trust)
            .about(
                "A trusted side's moves are played as soon as they are sent, until `trust SIDE off`. \
                It can still command only its own things, and never `force`, `set` or `undo`.",
            )
            .gives("`trusted`")
            .examples(&["add side Blue", "serve on 127.0.0.1", "trust Blue", "trust Blue off"]),
    ];
    commands.map(Command::yielding_to_books).into()
}

choice! {
    enum Address: "address" { Screen = "screen", Referee = "referee", Joining = "joining" }
}

arguments! {
    struct Admit {
        /// the numbers that their pages show
        players: Vec<u32> => alone().required(),
    }
    struct Dismiss {
        /// the numbers that `seats` shows
        players: Vec<u32> => alone(),
        /// a side, all of whose players go
        side: Option<Id> [Side] => object(),
        /// an address that is to be replaced
        address: Option<Address>,
    }
    struct Trust {
        /// the side whose moves need not wait
        side: Id [Side] => object(),
        /// they are to wait again
        off: bool,
    }
}

fn seats(referee: &mut Referee, call: &Call, (): ()) -> Result<Answer> {
    let (company, game) = (referee.serving()?.company(), referee.game(referee.screen(call.secret)));
    let (mut grid, mut seats) = (Grid::default(), Vec::new());
    for player in &company.players {
        let Player { number, seat, is_admitted, .. } = *player;
        let is_trusted = seat.side().is_some_and(|side| company.trusted.contains(&side));
        let standing = match (is_admitted, is_trusted) {
            (false, _) => format!("WAITING: `admit {number}`"),
            (true, true) => "trusted".into(),
            (true, false) => String::new(),
        };
        let (name, seat) = (player.called(), seat.called(&game));
        seats.push(json!({ "number": number, "name": name, "seat": seat, "admitted": is_admitted, "trusted": is_trusted }));
        grid.row([number.to_string(), name, seat, standing]);
    }
    let mut report = Report::default();
    report.table(grid);
    if seats.is_empty() {
        report.line("Nobody has joined. `serve` shows the code again.");
    }
    Ok(Answer::new(report).with("seats", seats))
}

fn numbered(referee: &Referee, numbers: &[u32]) -> Result<Vec<Player>> {
    let players = &referee.serving()?.company().players;
    let with_number = |number: &u32| {
        let player = players.iter().find(|player| player.number == *number);
        player
            .cloned()
            .ok_or_else(|| error!("nobody has the number {number}").hint("`seats` lists them"))
    };
    numbers.iter().map(with_number).collect()
}

fn admit(referee: &mut Referee, call: &Call, Admit { players }: Admit) -> Result<Answer> {
    let (game, mut report) = (referee.game(referee.screen(call.secret)), Report::default());
    for player in numbered(referee, &players)? {
        report.line(format!("{} is seated, as {}.", player.called(), player.seat.called(&game)));
    }
    drop(game);
    referee.serving_mut()?.change(|company| {
        company
            .players
            .iter_mut()
            .for_each(|player| player.is_admitted |= players.contains(&player.number));
    })?;
    Ok(Answer::new(report).with("admitted", players))
}

fn dismiss(
    referee: &mut Referee,
    _: &Call,
    Dismiss { players, side, address }: Dismiss,
) -> Result<Answer> {
    if players.is_empty() && side.is_none() && address.is_none() {
        return Err(error!("dismiss whom?").hint("give a number from `seats`, or a side"));
    }
    numbered(referee, &players)?;
    let seat = side.map(Seat::Side).or((address == Some(Address::Screen)).then_some(Seat::Screen));
    let goes = |player: &mut Player| players.contains(&player.number) || Some(player.seat) == seat;
    let (club, mut report) = (referee.serving_mut()?, Report::default());
    if let Some(address) = address {
        let fresh = Key::fresh()?;
        club.change_keys(|keys| match address {
            Address::Screen => keys.screen = fresh,
            Address::Referee => keys.referee = fresh,
            Address::Joining => keys.joining = fresh,
        })?;
        let shown_by =
            if address == Address::Joining { "serve".into() } else { format!("seat {address}") };
        report.line(format!("That address no longer works. `{shown_by}` gives the new one."));
    }
    let gone = club.change(|company| Vec::from_iter(company.players.extract_if(.., goes)))?;
    gone.iter().for_each(|player| {
        report.line(format!("{} (number {}) is dismissed.", player.called(), player.number))
    });
    if report.blocks.is_empty() {
        report.line("Nobody has that seat.");
    }
    Ok(Answer::new(report)
        .with("dismissed", Vec::from_iter(gone.iter().map(|player| player.number))))
}

fn trust(referee: &mut Referee, call: &Call, Trust { side, off }: Trust) -> Result<Answer> {
    referee.serving_mut()?.change(|company| {
        if off { company.trusted.remove(&side) } else { company.trusted.insert(side) }
    })?;
    let name = Seat::Side(side).called(&referee.game(referee.screen(call.secret)));
    let fate = if off { "wait for you" } else { "are played as soon as they are sent" };
    Ok(Answer::says(format!("From now on, the moves of {name} {fate}.")).with("trusted", !off))
}
