//! Starting and stopping the pages, and giving out their addresses.

use std::net::{IpAddr, SocketAddr};

use super::prelude::*;
use crate::base::text::{keyword, yes_or_no};
use crate::engine::kinds::Side;
use crate::model::Audience;
use crate::referee::Replies;
use crate::referee::club::{Seat, address};
use crate::view::answer::Then;
use crate::view::report::{Block, QrCode};

pub fn commands() -> Commands {
    vec![
        Command::work("serve", "put the game on phones and a screen", serve)
            .about(
                "Serves a page for a shared screen, for each side and for the referee, on the \
                club's own network, until `serve stop` or until you leave. Players scan the code \
                that it prints, and you `admit` them. It takes this computer's likeliest private \
                address, and last time's port.",
            )
            .gives("`url`, the address for joining; `others`, this computer's other addresses")
            .examples(&["serve on 127.0.0.1", "serve stop"])
            .yielding_to_books(),
        Command::talk("seat", "the address of one page", seat)
            .about(
                "Gives a seat's own address. Whoever has it has the seat, so on a shared screen \
                the referee's and a side's are shown only after a question, and then wiped.",
            )
            .gives("`url`")
            .examples(&["serve on 127.0.0.1", "seat screen"])
            .only_shows()
            .yielding_to_books(),
    ]
}

choice! {
    enum Page: "seat" { Screen = "screen", Referee = "referee" }
}

arguments! {
    struct Serve {
        /// one of this computer's addresses
        address: Option<String> => after("on").otherwise("its likeliest private one"),
        /// the port to listen on; 0 is any that is free
        port: Option<u32> => measure().between(0, 65_535).never_bare().otherwise("the same as last time"),
        /// it stops listening
        stop: bool,
    }
    struct Whose {
        /// the shared screen's, or your own
        seat: Option<Page>,
        /// a side's
        side: Option<Id> [Side] => object().marked_by(&["for"]),
    }
}

fn serve(referee: &mut Referee, _: &Call, Serve { address, port, stop }: Serve) -> Result<Answer> {
    let is_told = address.is_some() || port.is_some();
    if is_told && (stop || referee.club.is_some()) {
        return Err(error!("that asks for two things at once")
            .hint("`serve stop` first, and then `serve` again"));
    } else if stop {
        referee.serving()?;
        referee.club = None;
        return Ok(Answer::says("Serving has stopped. The seats are kept for next time."));
    }
    let mut others = Vec::new();
    if referee.club.is_none() {
        let address = match address {
            Some(typed) => address::told(&typed)?,
            None => likeliest(&mut others)?,
        };
        referee.serve(SocketAddr::new(address, 0), port.and_then(|port| port.try_into().ok()))?;
    }
    let club = referee.serving()?;
    let url = club.url(&club.keys().joining);
    let mut report = with_code("Players scan this to join:", &url);
    report.line(format!(
        "On a television, open {}. `seat referee` gives your own page.",
        club.address()
    ));
    if !others.is_empty() {
        let others = list(&others, "and");
        report
            .push(Tone::Faint, format!("This computer is also {others}, for `serve on ADDRESS`."));
    }
    Ok(Answer::new(report).with("url", url).with("others", others))
}

/// Leaves the less likely ones in `others`.
fn likeliest(others: &mut Vec<IpAddr>) -> Result<IpAddr> {
    *others = address::private();
    if others.is_empty() {
        return Err(error!("this computer is on no private network").hint(
            "join the club's Wi-Fi or a phone's hotspot; `serve on localhost` serves it alone",
        ));
    }
    Ok(others.remove(0))
}

fn with_code(heading: &str, url: &str) -> Report {
    let mut report = Report::default();
    report.blocks.extend(QrCode::of(url).map(Block::Code));
    report.push(Tone::Lead, heading);
    report.line(url);
    report
}

fn seat(
    referee: &mut Referee,
    call: &Call,
    whose: Whose,
    replies: Option<&mut Replies>,
) -> Result<Answer> {
    let seat = match (whose.seat, whose.side) {
        (Some(Page::Screen), None) => Seat::Screen,
        (Some(Page::Referee), None) => Seat::Referee,
        (None, Some(side)) => Seat::Side(side),
        _ => return Err(error!("whose seat?").hint("say `screen`, `referee` or a side")),
    };
    referee.serving()?;
    let whose = seat.called(&referee.game(Audience::Referee));
    let watched = replies.filter(|_| seat != Seat::Screen && !referee.is_screen_private);
    let then = watched.is_some().then_some(Then::Wipe);
    if let Some(replies) = watched {
        let warning = Report::of(
            Tone::Warning,
            format!("Anyone who scans this can read and play as {whose}."),
        );
        let consent = replies.consent(
            warning,
            "Is the screen turned away from the others?",
            call.line.clone(),
        )?;
        if yes_or_no(&keyword(&consent)) != Some(true) {
            return Err(Error::abandoned());
        }
    }
    let key = referee.key_of(seat)?;
    let url = referee.serving()?.url(&key);
    let report = with_code(&format!("The page of {whose}:"), &url);
    Ok(Answer { then, ..Answer::new(report).with("url", url) })
}
