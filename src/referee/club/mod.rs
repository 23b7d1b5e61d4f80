//! The people at the table who have pages of their own: who they are, what each may do, and what
//! they have sent in. Nothing here knows of HTTP, and none of it exists until `serve` is typed.

pub mod address;
mod joining;
mod key;
mod moves;
mod permission;
mod preview;
mod seating;
mod throws;

use std::collections::VecDeque;
use std::io;
use std::net::SocketAddr;

pub use joining::Pass;
pub use key::{Key, TapId};
pub use moves::{Move, Progress, Stage};
pub use permission::{acts, is_own, may_send};
pub use preview::Preview;
pub use seating::{Company, Keys, Player, Seat};
pub use throws::Asking;

use super::Referee;
use crate::base::error::{Result, error};
use seating::Seating;

/// How many taps are remembered, so that one which is sent again is not carried out again.
const TAPS_REMEMBERED: usize = 500;

/// Whatever serves the pages. It stops when it is dropped.
pub trait Listener {
    fn address(&self) -> SocketAddr;

    /// Something that a page shows may be different.
    fn changed(&self);

    /// Tells the referee at his prompt.
    fn announce(&self, news: String);
}

pub type Listen = Box<dyn Fn(SocketAddr) -> io::Result<Box<dyn Listener>>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Prompt,
    /// The referee's own page, which is a private screen.
    Page,
    /// A player's move. Its answer is for the referee, and the player reads it in the journal.
    Player,
}

pub struct Club {
    listener: Box<dyn Listener>,
    seating: Seating,
    /// Those that have been carried out, oldest first.
    taps: VecDeque<TapId>,
    /// How things stood when the pages were last told: the journal, the rules and the seating.
    told: ((u32, u32), u32, u32),
}

impl Club {
    pub fn address(&self) -> SocketAddr {
        self.listener.address()
    }

    pub fn url(&self, key: &Key) -> String {
        format!("http://{}/{key}", self.address())
    }

    pub fn keys(&self) -> &Keys {
        &self.seating.keys
    }

    pub fn company(&self) -> &Company {
        &self.seating.company
    }

    /// Changes the players, and keeps that for the next club night.
    pub(super) fn change<T>(&mut self, change: impl FnOnce(&mut Company) -> T) -> Result<T> {
        self.seating.change(change)
    }

    pub(super) fn change_keys(&mut self, change: impl FnOnce(&mut Keys)) -> Result<()> {
        self.seating.change_keys(change)
    }

    pub fn has_carried_out(&self, tap: &TapId) -> bool {
        self.taps.contains(tap)
    }

    pub fn note_carried_out(&mut self, tap: TapId) {
        if self.taps.len() >= TAPS_REMEMBERED {
            self.taps.pop_front();
        }
        self.taps.push_back(tap);
    }
}

impl Referee {
    /// Starts listening: on the port that is given, or else on the last one if that is free.
    pub(super) fn serve(&mut self, mut address: SocketAddr, port: Option<u16>) -> Result<()> {
        let listen =
            self.listen.as_ref().ok_or_else(|| error!("pages cannot be served from here"))?;
        let mut seating = Seating::load(&self.home)?;
        address.set_port(port.unwrap_or(seating.port));
        let listener = match listen(address) {
            Err(fault) if fault.kind() == io::ErrorKind::AddrInUse && port.is_none() => {
                listen(SocketAddr::new(address.ip(), 0))
            }
            listener => listener,
        };
        let listener = listener.map_err(|fault| {
            error!("cannot listen on {address}: {fault}")
                .hint("try another `port N`; `on ADDRESS` must be one of this computer's own")
        })?;
        seating.keep_port(listener.address().port())?;
        self.club =
            Some(Club { listener, seating, taps: VecDeque::new(), told: Default::default() });
        self.load_company().inspect_err(|_| self.club = None)
    }

    /// Each campaign has its own players. Serving goes on, and the shared screen follows.
    pub(super) fn seat_the_campaigns_players(&mut self) {
        if let Err(fault) = self.load_company() {
            self.club = None;
            self.journal.notices.push(format!("Serving has stopped: {fault}."));
        }
    }

    fn load_company(&mut self) -> Result<()> {
        let Some(club) = &mut self.club else { return Ok(()) };
        let began = self.journal.entry(1).ok().map(|entry| entry.at);
        club.seating.take_up(self.place.as_ref(), began)?;
        // The program may have been killed between writing an entry and telling the page.
        let (mut cursor, last) = (self.journal.cursor(), self.journal.len());
        for number in last.saturating_sub(TAPS_REMEMBERED as u32) + 1..=last {
            let sent = cursor.as_written(number)?.sent;
            club.taps.extend(sent.and_then(|sent| TapId::try_from(sent.tap).ok()));
        }
        let played = &club.taps;
        club.seating.change(|company| {
            company.moves.retain(|unfinished| !played.contains(&unfinished.tap))
        })?;
        club.taps
            .extend(club.seating.company.moves.iter().map(|unfinished| unfinished.tap.clone()));
        Ok(())
    }

    pub fn serving(&self) -> Result<&Club> {
        self.club.as_ref().ok_or_else(not_serving)
    }

    pub fn serving_mut(&mut self) -> Result<&mut Club> {
        let club = self.club.as_mut().ok_or_else(not_serving)?;
        if club.seating.company.began.is_none() && self.journal.len() > 0 {
            club.seating.company.began = Some(self.journal.entry(1)?.at);
        }
        Ok(club)
    }

    /// Runs after every errand, and so only once any entry is on disk.
    pub(super) fn tell_the_pages(&mut self) {
        let Some(club) = &mut self.club else { return };
        let now = (self.journal.revision(), self.restockings, club.seating.revision);
        if std::mem::replace(&mut club.told, now) != now {
            club.listener.changed();
        }
    }

    /// Stands for the game as the referee's page has it, so that a stale `next` can be refused.
    pub fn revision(&self) -> String {
        let last = self.journal.entry(self.journal.len()).ok();
        let written = last.map(|entry| entry.at.to_string()).unwrap_or_default();
        let campaign = crc32fast::hash(format!("{} {written}", self.name()).as_bytes());
        format!("{}.{campaign:x}", self.journal.len())
    }

    /// Does some work for a page.
    fn on_behalf_of<T>(&mut self, origin: Origin, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.origin, origin);
        let done = work(self);
        self.origin = outer;
        done
    }
}

fn not_serving() -> crate::base::error::Error {
    error!("no pages are being served").hint("`serve` starts that")
}
