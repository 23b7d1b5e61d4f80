//! Asking for a seat, and what a key opens.

use super::{Company, Key, Player, Seat, TapId};
use crate::base::error::{Result, error};
use crate::base::text::{shorten, tidy};
use crate::engine::Game;
use crate::model::{Audience, Id};
use crate::referee::Referee;

const MOST_WAITING: usize = 20;
const NAME_LETTERS: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pass {
    /// It is the one code that everybody scans.
    Joining,
    /// He is to tell the referee this number.
    Waiting(u32),
    Seated(Seat),
}

impl Player {
    /// "Ann", or what stands for a name.
    pub fn called(&self) -> String {
        match (&*self.name, &self.tap) {
            (_, None) => "The side's own address".into(),
            ("", _) if self.seat == Seat::Screen => "A television".into(),
            ("", _) => "A player".into(),
            (name, _) => name.into(),
        }
    }
}

impl Seat {
    /// As a game's audience may be told it.
    pub fn called(self, game: &Game) -> String {
        match self {
            Self::Screen => "the shared screen".into(),
            Self::Referee => "the referee".into(),
            Self::Side(side) => {
                game.thing(side).map_or("a secret side".into(), |side| side.name.to_string())
            }
        }
    }
}

impl Company {
    fn add(&mut self, player: Player) -> u32 {
        self.last_player += 1;
        self.players.push(Player { number: self.last_player, ..player });
        self.last_player
    }
}

impl Referee {
    /// What a key opens. Every key is tried, so that the time taken tells nothing.
    pub fn pass(&self, offered: &str) -> Option<Pass> {
        let club = self.club.as_ref()?;
        let keys = club.keys();
        let standing = [
            (&keys.joining, Pass::Joining),
            (&keys.screen, Pass::Seated(Seat::Screen)),
            (&keys.referee, Pass::Seated(Seat::Referee)),
        ];
        let players = club.company().players.iter().map(|player| {
            let pass = if player.is_admitted {
                Pass::Seated(player.seat)
            } else {
                Pass::Waiting(player.number)
            };
            (&player.key, pass)
        });
        let opened = standing.into_iter().chain(players).filter(|(key, _)| key.is(offered));
        let pass = opened.fold(None, |_, (_, pass)| Some(pass))?;
        let has_lost_its_side = matches!(pass, Pass::Seated(Seat::Side(side)) if self.journal.state.thing(side).is_none());
        (!has_lost_its_side).then_some(pass)
    }

    /// Puts someone on the waiting list, for a side or for the shared screen, and gives him his key.
    pub fn ask_to_join(&mut self, side: Option<Id>, name: &str, tap: TapId) -> Result<Key> {
        let players = &self.serving()?.company().players;
        if let Some(player) = players.iter().find(|player| player.tap.as_ref() == Some(&tap)) {
            return Ok(player.key.clone());
        }
        if players.iter().filter(|player| !player.is_admitted).count() >= MOST_WAITING {
            return Err(error!("too many are waiting for a seat")
                .hint("ask the referee to admit or dismiss some"));
        }
        let (seat, key) = (side.map_or(Seat::Screen, Seat::Side), Key::fresh()?);
        let name = shorten(&tidy(name), NAME_LETTERS).into_owned();
        let player =
            Player { number: 0, name, seat, key: key.clone(), is_admitted: false, tap: Some(tap) };
        let (who, wanted) = (player.called(), seat.called(&self.game(Audience::Public)));
        let club = self.serving_mut()?;
        let number = club.change(|company| company.add(player))?;
        club.listener.announce(format!("{who} asks to join as {wanted}: `admit {number}`."));
        Ok(key)
    }

    /// A seat's own key. A side's is made when it is first asked for.
    pub(in crate::referee) fn key_of(&mut self, seat: Seat) -> Result<Key> {
        let club = self.serving_mut()?;
        let is_its_own = |player: &&Player| player.seat == seat && player.tap.is_none();
        match (seat, club.company().players.iter().find(is_its_own)) {
            (Seat::Screen, _) => Ok(club.keys().screen.clone()),
            (Seat::Referee, _) => Ok(club.keys().referee.clone()),
            (_, Some(player)) => Ok(player.key.clone()),
            (_, None) => {
                let (key, name) = (Key::fresh()?, String::new());
                let player = Player {
                    number: 0,
                    name,
                    seat,
                    key: key.clone(),
                    is_admitted: true,
                    tap: None,
                };
                club.change(|company| company.add(player)).map(|_| key)
            }
        }
    }
}
