//! One line of the journal. docs/formats.md describes it for other programs.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Amendment;
use crate::base::calendar::{Date, Time};
use crate::base::is_default;
use crate::base::text::{Text, escape_controls};
use crate::dice::Thrown;
use crate::engine::command::Args;
use crate::engine::story::{self, Role};
use crate::engine::tables::{HandEdits, Texts};
use crate::engine::{Rules, Weight};
use crate::model::{Id, Reads, StoredChanges};

pub const FORMAT: u32 = 1;
pub const OPENING: &[u8] = b"{\"format\":";
const SEAL: &[u8] = b",\"crc\":\"";

/// A command as it was understood, which is what playing it again needs.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Understood {
    pub set: Text,
    pub verb: Text,
    #[serde(skip_serializing_if = "is_default")]
    pub args: Args,
    /// The things that words within those arguments were found to mean.
    #[serde(skip_serializing_if = "is_default")]
    pub names: BTreeMap<String, Id>,
    #[serde(skip_serializing_if = "is_default")]
    pub force: bool,
    /// It began with `secret`.
    #[serde(skip_serializing_if = "is_default")]
    pub secret: bool,
    /// The referee said `stop` in place of a throw.
    #[serde(skip_serializing_if = "is_default")]
    pub stopped: bool,
    /// The side that acted.
    #[serde(skip_serializing_if = "is_default")]
    pub side: Option<Id>,
}

impl Understood {
    pub fn named(&self) -> impl Iterator<Item = Id> {
        self.args.ids().chain(self.names.values().copied())
    }
}

/// Where an entry came from, if that was a served page.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sent {
    /// The side that sent it in; or `None`, for the referee's page.
    #[serde(skip_serializing_if = "is_default")]
    pub side: Option<Id>,
    /// The sides that gave its real dice, from their own pages.
    #[serde(skip_serializing_if = "is_default")]
    pub threw: BTreeSet<Id>,
    /// The referee played it otherwise than it was sent.
    #[serde(skip_serializing_if = "is_default")]
    pub changed: bool,
    /// The id that the page gave it, by which it is known if it is sent again.
    pub tap: String,
}

/// A line that is for fewer readers than the rest of its entry.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Aside {
    pub text: String,
    /// The side that may read it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub side: Option<Id>,
}

impl Aside {
    pub fn of(line: &story::Line) -> Option<Self> {
        let side = if let &[only] = line.readers.sides() { Some(only) } else { None };
        (!matches!(line.role, Role::Why | Role::Header)).then(|| Self { text: line.text(), side })
    }
}

/// What happened, rather than what was asked: reading entries runs no rule, so no later fix
/// or ruling can rewrite the past.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    format: u32,
    #[serde(rename = "entry")]
    pub number: u32,
    pub at: Time,
    pub date: Option<Date>,
    pub line: String,
    pub text: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub weight: Weight,
    #[serde(default, skip_serializing_if = "is_default")]
    pub dice: Vec<Thrown>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub why: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub forced: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub secret: bool,
    /// The side that may read it, if it is secret.
    #[serde(default, skip_serializing_if = "is_default")]
    pub side: Option<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub asides: Vec<Aside>,
    /// The things that it named or told of.
    #[serde(default, skip_serializing_if = "is_default")]
    pub about: Vec<Id>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub undoes: Vec<u32>,
    /// It restores this, and whatever was undone after it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub redoes: Option<u32>,
    /// Each entry that it corrects, as that now is; or `None` for one that it strikes out.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub corrects: BTreeMap<u32, Option<Box<RawValue>>>,
    /// Those that need not be given whole.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub amends: BTreeMap<u32, Amendment>,
    /// What it holds under its own number is inserted before this entry.
    #[serde(default, skip_serializing_if = "is_default")]
    pub before: Option<u32>,
    /// Written only where it differs from the last that was.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hand_edits: Option<HandEdits>,
    /// Each chart or book among those that no earlier entry holds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub texts: Texts,
    /// It is the referee's agreement to an edit, which `undo` takes back.
    #[serde(default, skip_serializing_if = "is_default")]
    pub accepts: bool,
    /// The text in pieces, each with its readers, wherever the text alone would not do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub story: Vec<story::Line>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub command: Option<Understood>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sent: Option<Sent>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reads: Reads,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub changes: StoredChanges,
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        (self.number, self.at) == (other.number, other.at) && self.encode() == other.encode()
    }
}

impl Entry {
    /// The journal gives it its number when it is appended.
    pub fn new(at: Time, date: Option<Date>, line: &str, text: String) -> Self {
        Self {
            format: FORMAT,
            number: 0,
            at,
            date,
            line: line.into(),
            text,
            weight: Weight::Event,
            dice: Vec::new(),
            why: Vec::new(),
            forced: false,
            secret: false,
            side: None,
            asides: Vec::new(),
            about: Vec::new(),
            undoes: Vec::new(),
            redoes: None,
            corrects: BTreeMap::new(),
            amends: BTreeMap::new(),
            before: None,
            hand_edits: None,
            texts: Texts::new(),
            accepts: false,
            story: Vec::new(),
            command: None,
            sent: None,
            reads: Reads::default(),
            changes: StoredChanges::new(),
        }
    }

    /// Has it keep what the files in `tables/` hold.
    pub fn keep_files(&mut self, rules: &Rules) {
        (self.hand_edits, self.texts) = (Some(rules.hand_edits().clone()), rules.texts().clone());
    }

    /// Whether the referee said `stop` in place of a throw.
    pub fn is_stopped(&self) -> bool {
        self.command.as_ref().is_some_and(|command| command.stopped)
    }

    /// The cards and chits that came up in it.
    pub fn draws(&self) -> impl Iterator<Item = &String> {
        self.dice.iter().flat_map(|throw| &throw.words)
    }

    /// Whether another playing of its command says the same, to the same readers.
    pub fn tells_as(&self, other: &Self) -> bool {
        (&self.text, &self.asides, &self.dice) == (&other.text, &other.asides, &other.dice)
            && (self.secret, self.side) == (other.secret, other.side)
    }

    /// Whether it came to just the same in every way.
    pub fn is_like(&self, other: &Self) -> bool {
        fn written(entry: &Entry) -> impl Iterator<Item = (&Id, &str)> {
            entry.changes.iter().map(|(id, json)| (id, json.get()))
        }
        let is_same_line = |(own, other): (&story::Line, &story::Line)| {
            (own.role, &own.cells, &own.readers) == (other.role, &other.cells, &other.readers)
        };
        (&self.text, &self.why, self.date) == (&other.text, &other.why, other.date)
            && self.can_be_amended_to(other)
            && self.story.iter().zip(&other.story).all(is_same_line)
            && written(self).eq(written(other))
    }

    /// As a correction holds it.
    pub fn to_json(&self) -> Box<RawValue> {
        serde_json::value::to_raw_value(self).expect("an entry's maps have plain keys")
    }

    /// The whole line, ending in the checksum of all that comes before it.
    pub fn encode(&self) -> Vec<u8> {
        let json = serde_json::to_string(self).expect("an entry's maps have plain keys");
        let mut line = escape_controls(json).into_bytes();
        line.pop();
        let checksum = crc32fast::hash(&line);
        line.extend(SEAL);
        line.extend(format!("{checksum:08x}\"}}\n").bytes());
        line
    }
}

/// The little of an entry that opening a journal needs.
#[derive(Deserialize)]
pub struct Outline<'a> {
    pub entry: u32,
    #[serde(default)]
    secret: bool,
    asides: Option<IgnoredAny>,
    #[serde(default)]
    pub undoes: Vec<u32>,
    #[serde(default)]
    pub redoes: Option<u32>,
    #[serde(default, borrow)]
    pub corrects: BTreeMap<u32, Option<&'a RawValue>>,
    #[serde(default, borrow)]
    pub amends: BTreeMap<u32, &'a RawValue>,
    pub before: Option<u32>,
    pub hand_edits: Option<HandEdits>,
    #[serde(default)]
    pub texts: Texts,
    #[serde(default, borrow)]
    pub changes: BTreeMap<Id, &'a RawValue>,
}

impl Outline<'_> {
    fn has_a_secret(&self) -> bool {
        self.secret || self.asides.is_some()
    }

    /// Its own number, and those of the entries that it corrects, if they have secrets in them.
    pub fn secret_entries(&self) -> impl Iterator<Item = u32> {
        let revised = self.corrects.values().flatten();
        let revised = revised.filter_map(|json| serde_json::from_str::<Outline>(json.get()).ok());
        let numbers = revised.filter(Outline::has_a_secret).map(|revised| revised.entry);
        numbers.chain(self.has_a_secret().then_some(self.entry))
    }
}

pub enum Line<'a> {
    Blank,
    Whole(Box<Outline<'a>>),
    /// Written in a later format, whose checksum may be of another sort.
    Newer(u32),
    Broken,
}

/// A line without what an editor may have put round it.
pub fn trimmed(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}

/// How many entries were written to their end in a broken line: two, if a line end was spoilt.
pub fn endings(line: &[u8]) -> usize {
    let seems_finished = line.ends_with(b"\n") && line.trim_ascii().ends_with(b"\"}");
    memchr::memmem::find_iter(line, SEAL).count().max(seems_finished.into())
}

pub fn examine(line: &[u8]) -> Line<'_> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let line = trimmed(line);
    if line.is_empty() {
        return Line::Blank;
    }
    if !line.strip_prefix(OPENING).is_some_and(|rest| rest.starts_with(b"1,")) {
        return match serde_json::from_slice(line) {
            Ok(Versioned { format }) if format > FORMAT => Line::Newer(format),
            _ => Line::Broken,
        };
    }
    let outline = || {
        let (body, seal) = line.split_at_checked(line.len().checked_sub(SEAL.len() + 10)?)?;
        let written = str::from_utf8(seal.strip_prefix(SEAL)?.strip_suffix(b"\"}")?).ok()?;
        (u32::from_str_radix(written, 16) == Ok(crc32fast::hash(body))).then_some(())?;
        serde_json::from_str(str::from_utf8(line).ok()?).ok()
    };
    outline().map_or(Line::Broken, Line::Whole)
}
