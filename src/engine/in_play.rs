//! Which rule sets a campaign is playing. Only their verbs, kinds, fields and words exist.

use std::rc::Rc;

use itertools::Itertools;

use super::{Game, RuleSet, Rules};
use crate::model::Settings;

impl<'a> Game<'a> {
    pub fn active(&self) -> &'a Rc<RuleSet> {
        self.rules.active(self.glance_at_single::<Settings>().and_then(|it| it.rules.as_deref()))
    }

    /// Until then, the first set is active unasked.
    pub fn has_picked_rules(&self) -> bool {
        self.single::<Settings>().rules.is_some()
    }

    pub fn is_active(&self, set: &str) -> bool {
        self.active().name == set
    }

    /// Makes a set the active one again, once the table has done with its battle.
    pub fn return_to(&mut self, set: &str) {
        let mut settings = Settings { rules: Some(set.into()), ..self.single() };
        settings.earlier_rules.retain(|earlier| earlier != set);
        self.put_single(settings);
    }

    /// Makes a set the active one, and keeps in play those that were picked before it.
    pub fn pick(&mut self, set: &str) {
        let mut settings: Settings = self.single();
        settings.earlier_rules.extend(settings.rules.replace(set.into()));
        settings.earlier_rules.retain(|earlier| set != Rules::NONE && earlier != set);
        self.put_single(settings);
    }

    /// Every set that is loaded, the active one first.
    pub fn sets(&self) -> impl Iterator<Item = &'a RuleSet> + Clone + use<'a> {
        let active: &RuleSet = self.active();
        [active].into_iter().chain(self.rules.sets().filter(|set| set.name != active.name))
    }

    /// The sets that the campaign has chosen, the active one first, and any that is waiting for a
    /// fight on the table to end.
    pub fn chosen_sets(&self) -> Vec<&'a Rc<RuleSet>> {
        let earlier = self.single::<Settings>().earlier_rules;
        let earlier = earlier.iter().rev().filter_map(|name| self.rules.set(name));
        self.current_sets().into_iter().chain(earlier).unique_by(|set| &set.name).collect()
    }

    /// The same without those that it has moved on from.
    pub fn current_sets(&self) -> Vec<&'a Rc<RuleSet>> {
        let is_waiting =
            |set: &&Rc<RuleSet>| set.is_waiting.as_ref().is_some_and(|test| test(self));
        let waiting = self.rules.shared_sets().filter(is_waiting);
        let all = self.guest.into_iter().chain([self.active()]).chain(waiting);
        all.unique_by(|set| &set.name).collect()
    }

    /// The same once it has picked its rules. Until then, every set is in play.
    pub fn sets_in_play(&self) -> Vec<&'a Rc<RuleSet>> {
        let mut sets = self.chosen_sets();
        if self.plays_every_set || !self.has_picked_rules() {
            let others = self
                .rules
                .shared_sets()
                .filter(|set| sets.iter().all(|chosen| chosen.name != set.name));
            sets.extend(others.collect_vec());
        }
        sets
    }
}
