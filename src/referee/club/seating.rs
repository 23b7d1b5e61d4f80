//! Who has which seat, as `seats.json` keeps it. It holds keys, so it is in the data folder, which
//! is the referee's own, and never in a campaign's, which may be shared.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Key, Move, TapId};
use crate::base::calendar::Time;
use crate::base::error::{Result, error};
use crate::base::files;
use crate::model::{Audience, Id};
use crate::referee::{Home, Place};

const FORMAT: u32 = 1;
const FIRST_PORT: u16 = 1775;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Seat {
    Screen,
    Referee,
    Side(Id),
}

impl Seat {
    pub fn audience(self) -> Audience {
        match self {
            Self::Screen => Audience::Public,
            Self::Referee => Audience::Referee,
            Self::Side(side) => Audience::Side(side),
        }
    }

    pub fn side(self) -> Option<Id> {
        if let Self::Side(side) = self { Some(side) } else { None }
    }
}

/// These are the same for every campaign, so that the television need be set up only once.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Keys {
    pub joining: Key,
    pub screen: Key,
    pub referee: Key,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Player {
    pub number: u32,
    /// As he gave it. It may be empty.
    pub name: String,
    pub seat: Seat,
    pub key: Key,
    pub is_admitted: bool,
    /// The tap by which he joined; or `None`, for the address that `seat SIDE` gives.
    pub tap: Option<TapId>,
}

/// One campaign's players.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Company {
    /// When its first entry was written. Another campaign in the same folder has other sides.
    pub(super) began: Option<Time>,
    pub(super) last_player: u32,
    pub(super) last_move: u32,
    pub players: Vec<Player>,
    /// The sides whose moves do not wait for the referee.
    pub trusted: BTreeSet<Id>,
    /// Those that are not yet in the journal.
    pub moves: Vec<Move>,
    /// What became of each side's last move, where the journal will not say.
    pub replies: BTreeMap<Id, String>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    port: u16,
    keys: Keys,
    /// By the path of their folders.
    campaigns: BTreeMap<String, Company>,
}

pub struct Seating {
    path: PathBuf,
    /// `None` at a scratch table, whose players are not kept.
    campaign: Option<String>,
    pub port: u16,
    pub keys: Keys,
    pub company: Company,
    /// It rises with every change.
    pub revision: u32,
}

impl Seating {
    pub fn load(home: &Home) -> Result<Self> {
        files::make_folder(&home.0)?;
        let keys = Keys { joining: Key::fresh()?, screen: Key::fresh()?, referee: Key::fresh()? };
        let (path, company) = (home.0.join("seats.json"), Company::default());
        let fresh = Self { path, campaign: None, port: FIRST_PORT, keys, company, revision: 0 };
        let Stored { port, keys, .. } = fresh.stored()?;
        Ok(Self { port, keys, ..fresh })
    }

    /// The file as it now is, since another terminal may be serving another campaign.
    fn stored(&self) -> Result<Stored> {
        if !self.path.exists() {
            let (keys, campaigns) = (self.keys.clone(), BTreeMap::new());
            return Ok(Stored { format: FORMAT, port: self.port, keys, campaigns });
        }
        let path = self.path.display();
        let stored: Stored =
            serde_json::from_str(&files::read_stored(&self.path)?).map_err(|fault| {
                error!("{path} cannot be read: {fault}")
                    .hint("delete it, and have the players join again; no journal is touched")
            })?;
        if stored.format > FORMAT {
            return Err(error!("{path} is from a newer Tableside").hint("upgrade to use it"));
        }
        Ok(stored)
    }

    fn store(&self, change: impl FnOnce(&mut Stored)) -> Result<()> {
        let mut stored = self.stored()?;
        change(&mut stored);
        files::write_private(&self.path, &format!("{:#}\n", serde_json::json!(stored)))
    }

    pub fn keep_port(&mut self, port: u16) -> Result<()> {
        self.port = port;
        self.store(|stored| stored.port = port)
    }

    pub fn change_keys(&mut self, change: impl FnOnce(&mut Keys)) -> Result<()> {
        change(&mut self.keys);
        self.revision += 1;
        self.store(|stored| stored.keys = self.keys.clone())
    }

    /// Turns to the players of another campaign.
    pub fn take_up(&mut self, place: Option<&Place>, began: Option<Time>) -> Result<()> {
        let folder = place.map(|place| place.0.canonicalize().unwrap_or_else(|_| place.0.clone()));
        self.campaign = folder.map(|folder| folder.to_string_lossy().into_owned());
        let mut campaigns = self.stored()?.campaigns;
        let kept = self.campaign.as_ref().and_then(|campaign| campaigns.remove(campaign));
        let kept = kept.filter(|company| company.began.is_none() || company.began == began);
        self.company = Company { began, ..kept.unwrap_or_default() };
        self.revision += 1;
        Ok(())
    }

    /// A change holds for tonight even if it cannot be written.
    pub fn change<T>(&mut self, change: impl FnOnce(&mut Company) -> T) -> Result<T> {
        let before = serde_json::json!(self.company);
        let changed = change(&mut self.company);
        if serde_json::json!(self.company) == before {
            return Ok(changed);
        }
        self.revision += 1;
        if let Some(campaign) = self.campaign.clone() {
            self.store(|stored| drop(stored.campaigns.insert(campaign, self.company.clone())))?;
        }
        Ok(changed)
    }
}
