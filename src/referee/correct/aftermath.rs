//! What a correction has done to the entries, and how much of that may be told.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::base::error::{Error, Result, error};
use crate::base::text::{join, list, shorten, tidy};
use crate::dice::Thrown;
use crate::journal::{Amendment, Entry};
use crate::model::{Audience, Id};
use crate::referee::{Call, Referee};
use crate::view::{Passage, View};

/// How many entries are told in full.
pub const NAMED: usize = 6;

pub struct Aftermath<'a> {
    /// Whom the answer is for.
    pub screen: Audience,
    /// It has to do with something hidden, so the public is told nothing of it.
    pub is_secret: bool,
    /// The new version of each entry that has one, or `None` if it is struck out.
    pub corrects: BTreeMap<u32, Option<Box<RawValue>>>,
    /// The same, for those that need not be given whole.
    pub amends: BTreeMap<u32, Amendment>,
    /// The highest id that those versions write.
    pub last_written: Option<Id>,
    /// The entries that the correction names, before and after it.
    pub targets: Vec<(Option<Entry>, Option<Entry>)>,
    /// The later ones that it does something to.
    pub later: Vec<Later>,
    /// How many of those come out differently: of the hidden, and of the public.
    differing: [usize; 2],
    /// A hidden one among those now draws other cards, or none.
    has_hidden_draws: bool,
    public: View<'a>,
}

pub struct Later {
    pub number: u32,
    /// Whether the public can tell that anything has happened to it.
    pub is_public: bool,
    pub effect: Effect,
}

pub enum Effect {
    /// Only the first few are kept, to be shown.
    Differs(Option<Box<(Entry, Entry)>>),
    /// With its line, and the throw.
    NeedsDice(String, String),
    /// With its line, and the reason.
    Refused(String, String),
    /// It could not be played again, and stands as it was.
    Carried,
}

impl<'a> Aftermath<'a> {
    pub fn new(referee: &'a Referee, call: &Call) -> Self {
        Self {
            screen: referee.screen(call.secret),
            is_secret: call.secret,
            corrects: BTreeMap::new(),
            amends: BTreeMap::new(),
            last_written: None,
            targets: Vec::new(),
            later: Vec::new(),
            differing: [0; 2],
            has_hidden_draws: false,
            public: referee.view(Audience::Public),
        }
    }

    /// It is being carried out in secret, before a screen that others can see.
    pub fn is_withheld(&self) -> bool {
        self.is_secret && self.screen == Audience::Public
    }

    pub fn is_hidden(&self, entry: &Entry) -> bool {
        entry.secret && self.public.read(entry).is_none_or(|passage| passage.secret)
    }

    pub fn note_target(&mut self, entry: Entry) {
        self.is_secret |= self.is_hidden(&entry);
    }

    fn note_written(&mut self, entry: &Entry) {
        self.last_written = self.last_written.max(entry.changes.keys().next_back().copied());
    }

    fn record(&mut self, entry: &Entry) {
        self.note_written(entry);
        self.corrects.insert(entry.number, Some(entry.to_json()));
    }

    /// For an entry that is new only in what an amendment holds.
    pub fn amend(&mut self, entry: Entry) {
        self.note_written(&entry);
        self.amends.insert(entry.number, entry.into());
    }

    pub fn put(&mut self, old: Option<Entry>, new: Entry) {
        self.is_secret |= self.is_hidden(&new);
        self.record(&new);
        self.targets.push((old, Some(new)));
    }

    pub fn strike(&mut self, entry: Entry) {
        self.corrects.insert(entry.number, None);
        self.targets.push((Some(entry), None));
    }

    fn note(&mut self, entry: &Entry, effect: Effect) {
        self.later.push(Later { number: entry.number, is_public: !self.is_hidden(entry), effect });
    }

    pub fn note_carried(&mut self, entry: &Entry) {
        self.note(entry, Effect::Carried);
    }

    pub fn refuse(&mut self, entry: &Entry, fault: &Error) {
        self.has_hidden_draws |= entry.draws().next().is_some() && self.is_hidden(entry);
        self.corrects.insert(entry.number, None);
        self.note(entry, Effect::Refused(entry.line.clone(), fault.message.clone()));
    }

    /// `lacked` is the first throw that it had no dice for.
    pub fn revise(&mut self, old: &Entry, new: Entry, lacked: Option<String>) {
        self.has_hidden_draws |= old.draws().ne(new.draws()) && self.is_hidden(old);
        if let Some(throw) = lacked {
            // What the public knew as an open entry may have become a secret one.
            self.note(
                if new.secret { &new } else { old },
                Effect::NeedsDice(old.line.clone(), throw),
            );
        }
        let has_secrets = |entry: &Entry| entry.secret || !entry.asides.is_empty();
        let public = |entry: &Entry| self.public.read(entry).map(|it: Passage| it.text);
        let is_public = match has_secrets(old) || has_secrets(&new) {
            true => public(old) != public(&new),
            false => old.text != new.text,
        };
        if is_public || (&old.text, &old.asides) != (&new.text, &new.asides) {
            let so_far = &mut self.differing[usize::from(is_public)];
            let versions = (*so_far < NAMED).then(|| Box::new((old.clone(), new.clone())));
            *so_far += 1;
            self.later.push(Later {
                number: new.number,
                is_public,
                effect: Effect::Differs(versions),
            });
        }
        if old.can_be_amended_to(&new) { self.amend(new) } else { self.record(&new) }
    }

    /// Those of the later entries that the referee is to hear of now. A public correction does not
    /// stop for a hidden one, since that would tell of it.
    pub fn heard_of(&self) -> impl Iterator<Item = &Later> + Clone {
        let hears_all = self.is_secret || self.screen == Audience::Referee;
        self.later.iter().filter(move |later| hears_all || later.is_public)
    }

    /// Whether it would tell an audience of no secret to hear how the decks have changed.
    pub fn may_tell_of_decks(&self, audience: Audience) -> bool {
        audience == Audience::Referee || !self.has_hidden_draws
    }

    /// Refuses the correction if any later entry cannot follow from it. `was_asked` is whether
    /// dice have been asked for, which the referee will not want to throw again.
    pub fn check(&self, was_asked: bool) -> Result<()> {
        let line = |line: &str| shorten(&tidy(line), 40).into_owned();
        let faults = Vec::from_iter(self.heard_of().filter_map(|later| {
            let fault = match &later.effect {
                Effect::Refused(typed, reason) => {
                    format!("`{}` would be refused: {}", line(typed), shorten(reason, 90))
                }
                Effect::NeedsDice(typed, throw) => {
                    format!("`{}` would need new dice: {}", line(typed), shorten(throw, 90))
                }
                Effect::Differs(_) | Effect::Carried => return None,
            };
            Some((later.number, fault))
        }));
        if faults.is_empty() {
            return Ok(());
        }
        let numbers = entries(faults.iter().map(|(number, _)| *number));
        let named = faults.iter().take(NAMED).map(|(number, fault)| format!("  {number}: {fault}"));
        let mut hint =
            "put `force` first to strike out the refused and throw any new dice".to_owned();
        let thrown =
            self.targets.iter().filter_map(|(_, new)| new.as_ref()).flat_map(|it| &it.dice);
        if was_asked {
            let dice = join(thrown.filter(|it| !it.secret).map(Thrown::typed), " ");
            hint += &format!("; end with `= {dice}` to keep those just thrown");
        }
        Err(error!("{numbers} could not follow, so nothing was changed\n{}", join(named, "\n"))
            .hint(hint))
    }
}

/// "entries 2, 4 and 9".
pub fn entries(numbers: impl IntoIterator<Item = u32>) -> String {
    const LISTED: usize = 30;
    let numbers = Vec::from_iter(numbers);
    let more = (numbers.len() > LISTED).then(|| format!("{} more", numbers.len() - LISTED));
    let listed = numbers.iter().take(LISTED).map(u32::to_string).chain(more);
    format!("{} {}", if numbers.len() == 1 { "entry" } else { "entries" }, list(listed, "and"))
}
