//! A chain of volleys and responses, through to a charge and its melee.

use super::melee::{self, Fighter, Winner};
use super::response::{Response, Row, orders, respond};
use super::{Sheet, charge, opponents, volley};
use crate::engine::prelude::*;

choice! {
    pub enum Ending: "outcome" {
        Hold = "hold", Retreat = "retreat", Melee = "melee", Stopped = "stopped",
    }
}

arguments! {
    struct Firefight {
        /// the regiment that fires first
        firer: Option<Tracked<Sheet>> => marked_by(&["between"]),
        /// the regiment that it fires at
        target: Option<Tracked<Sheet>> => target().marked_by(&["with"]),
        /// in squares
        range: Option<Decimal> => measure(),
        /// the firer is on high ground
        hill: bool => beside("firer"),
        /// the firer is supported
        supported: bool => beside("firer"),
        /// the target is supported
        target_supported: bool => beside("target"),
    }
}
results! { struct Ended { volleys: u32, outcome: Ending } }

pub fn command() -> Command {
    Command::new("firefight", "volleys and responses, chained", firefight)
        .about(
            "A volley, the target's response, its volley back, and so on until someone holds, \
            retreats or charges. A charged unit responds too (`fire` is one last volley), and \
            unless it retreats there is a melee. `stop` in place of any throw ends the chain and \
            keeps what has happened. `hill` and `supported` are the firer's.",
        )
        .one_against_one(
            "give each firefight a line of its own, since the first may move the target",
        )
        .examples(&[
            "add regiment 50th",
            "add regiment Prescott",
            "firefight Prescott 50th = 0 hits 40 1 hit 80",
            "firefight 50th Prescott = 2 hits stop",
        ])
}

fn firefight(play: &mut Play, args: Firefight) -> Result<Ended> {
    let [mut firer, mut target] = opponents(play, [args.firer, args.target], ["firer", "target"])?;
    volley::check_reach(play, &firer, args.range)?;
    attempt!(play, "{} opens fire on {}.", firer.capital(), target);
    // Both rows are settled first, so that a missing range is asked for before any dice.
    let rows = [
        volley::response_row(&play.game, &firer, &mut target, args.range)?,
        volley::response_row(&play.game, &target, &mut firer, args.range)?,
    ];
    let mut chain = Chain {
        firer: Fighter { regiment: firer, hill: args.hill, supported: args.supported },
        target: Fighter { regiment: target, hill: false, supported: args.target_supported },
        rows,
        volleys: 0,
    };
    let end =
        play.until_stopped(|play| play.repeat(&mut chain, |play, chain| chain.exchange(play)))?;
    let volleys = count(chain.volleys, "volley");
    match &end {
        None => lead!(play, "STOPPED, after {volleys}."),
        Some((Ending::Melee, winner)) => {
            lead!(play, "{} WINS THE MELEE, after {volleys}.", winner.loud())
        }
        Some((ending, regiment)) => {
            lead!(play, "{}, after {volleys}.", phrase!("{} {ending}s", regiment).loud())
        }
    }
    Ok(Ended { volleys: chain.volleys, outcome: end.map_or(Ending::Stopped, |(ending, _)| ending) })
}

/// The firer and the target change places with each volley.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Chain {
    firer: Fighter,
    target: Fighter,
    /// What the target and the firer respond on.
    rows: [Row; 2],
    volleys: u32,
}

/// How it ends, and the regiment that holds, retreats or wins.
type End = (Ending, Tracked<Sheet>);

impl Chain {
    /// One volley, and the response to it.
    fn exchange(&mut self, play: &mut Play) -> Result<Option<End>> {
        self.volley(play)?;
        let response = match self.target.regiment.provoked {
            Some(row) => respond(play, &mut self.target.regiment, row)?,
            None => Response::Hold,
        };
        match response {
            Response::Fire | Response::Advance => {
                std::mem::swap(&mut self.firer, &mut self.target);
                self.rows.reverse();
                Ok(None)
            }
            Response::Hold | Response::Retreat => {
                break_off(play, &self.target.regiment, response).map(Some)
            }
            Response::Charge => self.charge(play).map(Some),
        }
    }

    fn volley(&mut self, play: &mut Play) -> Result<()> {
        let (firer, target) = (&mut self.firer.regiment, &mut self.target.regiment);
        let fires = if self.volleys > 0 { "fires back" } else { "fires" };
        volley::fire_in_chain(play, firer, target, Some(self.rows[0]), fires)?;
        self.volleys += 1;
        Ok(())
    }

    /// The target charges the firer.
    fn charge(&mut self, play: &mut Play) -> Result<End> {
        say!(play, "{} CHARGES.", self.target.regiment.capital());
        match charge::receive(play, &mut self.target, &mut self.firer, "fires back")? {
            Response::Retreat => return Ok((Ending::Retreat, self.firer.regiment.clone())),
            Response::Fire | Response::Advance => self.volleys += 1,
            Response::Hold | Response::Charge => {}
        }
        // Who wins is not among the results.
        if play.wants_only_results() {
            return Ok((Ending::Melee, self.target.regiment.clone()));
        }
        let winner = match melee::fight(play, &mut self.target, &mut self.firer)?.winner {
            Winner::Attacker => &self.target,
            Winner::Defender => &self.firer,
        };
        Ok((Ending::Melee, winner.regiment.clone()))
    }
}

/// A regiment ends the firefight by holding or retreating.
fn break_off(play: &mut Play, regiment: &Tracked<Sheet>, response: Response) -> Result<End> {
    say!(play, "{}", orders(play, regiment, response)?);
    Ok((if response == Response::Hold { Ending::Hold } else { Ending::Retreat }, regiment.clone()))
}
