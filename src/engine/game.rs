//! A draft of the campaign, with the rules in force.

use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use itertools::Itertools;

use super::{Agenda, RuleSet, Rules};
use crate::base::error::Result;
use crate::base::grid::Grid;
use crate::base::text::Text;
use crate::model::{Audience, Changes, Draft, State};

#[derive(Clone)]
pub struct Game<'a> {
    draft: Draft<'a>,
    pub rules: &'a Rules,
    /// A set that one line has named, and that is in play for that line alone.
    pub guest: Option<&'a Rc<RuleSet>>,
    /// Every set is in play, whichever the campaign has picked.
    pub plays_every_set: bool,
    /// A rulebook's hidden fields can be read, whoever its audience is.
    pub knows_hidden_values: bool,
    /// What is said of it goes into an entry, whose readers may be others than its audience.
    pub is_on_record: bool,
}

impl<'a> Game<'a> {
    pub fn new(state: &'a State, rules: &'a Rules, audience: Audience) -> Self {
        Self {
            draft: Draft::new(state, audience),
            rules,
            guest: None,
            plays_every_set: false,
            knows_hidden_values: false,
            is_on_record: false,
        }
    }

    /// The same campaign, for the same audience, under other changes.
    pub fn with_changes(&self, changes: Changes) -> Self {
        Self { draft: self.draft.with_changes(changes), ..*self }
    }

    /// As it was before this command.
    pub fn before(&self) -> Self {
        Self { draft: self.draft.before(), ..*self }
    }

    /// See [`Draft::as_known_to`].
    pub fn as_known_to(&self, audience: Audience) -> Self {
        Self { draft: self.draft.as_known_to(audience), ..*self }
    }

    /// A set's numbers, under the house rules.
    pub fn table<T: 'static>(&self) -> Result<&'a T> {
        self.rules.table()
    }

    /// For what a set does to a thing that other games share: a mistake in its house rules must
    /// not stop those games, so there it falls back on the table as printed.
    pub fn table_or_printed<T: 'static>(&self) -> Result<&'a T> {
        self.rules.table().or_else(|_| self.rules.printed_table())
    }

    /// What the sets have [offered](RuleSet::offer) of one type, the active set's first.
    pub fn offered<T: 'static>(&self) -> impl Iterator<Item = &'a T> + use<'a, T> {
        self.sets().flat_map(RuleSet::offered)
    }

    /// Where a set's clock stands.
    pub fn clock(&self, set: &RuleSet) -> Option<String> {
        set.clock.as_ref()?(self)
    }

    /// What a set has owed, without the reminders of the others.
    pub fn own_agenda(&self, set: &RuleSet) -> Result<Agenda> {
        let mut agenda = Agenda::default();
        set.agenda.iter().try_for_each(|list| list(self, &mut agenda))?;
        Ok(agenda)
    }

    pub fn agenda(&self, set: &RuleSet) -> Result<Agenda> {
        let mut agenda = self.own_agenda(set)?;
        let others = self.rules.sets().filter(|other| other.name != set.name);
        let mut reminders = others.filter_map(|other| other.reminders.as_ref());
        reminders.try_for_each(|list| list(self, &mut agenda))?;
        Ok(agenda)
    }

    /// One of a set's [charts](RuleSet::charts), as it is in force.
    pub fn chart(&self, set: &RuleSet, name: &str) -> Result<Grid> {
        if let Some((_, layout)) = set.layouts.iter().find(|(own, _)| own == name) {
            return layout(self);
        }
        let mut grid = Grid::default();
        let values = self.rules.table_of(&set.name)?.values().into_iter();
        for (key, value) in values.filter(|(key, _)| key.split('.').next() == Some(name)) {
            let meaning = set.setting(&key).map(|setting| setting.meaning.clone());
            grid.row([key, value, meaning.unwrap_or_default()]);
        }
        Ok(grid)
    }

    /// Fills each `{section.key}` of a text with its value in a set's table.
    pub fn fill(&self, set: &RuleSet, text: &str) -> Result<String> {
        let mut pieces = text.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let key = piece.split_once('}').filter(|(key, _)| key.contains('.'));
            match key.filter(|_| set.table.is_some()) {
                Some((key, rest))
                    if let Some(value) = self.rules.table_of(&set.name)?.value(key) =>
                {
                    filled.extend([&value, rest])
                }
                _ => filled.extend(["{", piece]),
            }
        }
        Ok(filled)
    }
}

impl RuleSet {
    /// The names of the sections of its table, and of any other charts that it lays out.
    pub fn charts(&self) -> Vec<Text> {
        let settings = self.settings().iter().filter(|setting| !setting.is_ruling());
        let sections = settings.filter_map(|setting| setting.section.split('.').next());
        let laid_out = self.layouts.iter().map(|(name, _)| name.as_ref());
        sections.chain(laid_out).unique().map(|name| name.to_owned().into()).collect()
    }
}

impl<'a> Deref for Game<'a> {
    type Target = Draft<'a>;

    fn deref(&self) -> &Draft<'a> {
        &self.draft
    }
}

impl DerefMut for Game<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.draft
    }
}
