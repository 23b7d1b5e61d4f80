//! What Tab offers, where the game alone does not say.

use super::{Referee, commands};
use crate::engine::charts;
use crate::engine::command::Suggests;
use crate::language::{self, Completion, Context};

fn owned<T: ToString>(words: impl IntoIterator<Item = T>) -> Vec<String> {
    words.into_iter().map(|word| word.to_string()).collect()
}

impl Referee {
    pub fn complete(&self, line: &str) -> Completion {
        language::complete(line, self, &|suggests, given| self.listed(suggests, given))
    }

    fn listed(&self, suggests: Suggests, given: &[&str]) -> Vec<String> {
        let (game, sets) = (Context::game(self, false), || self.rules.sets());
        let settings = || sets().flat_map(|set| set.settings());
        match suggests {
            Suggests::Nothing | Suggests::Files => Vec::new(),
            Suggests::Places | Suggests::Forces => game.names_on_the_map(suggests),
            Suggests::AllCharts => {
                [charts::names(&game), owned(sets().flat_map(|set| set.charts()))].concat()
            }
            Suggests::Sets => owned(sets().map(|set| &set.name)),
            Suggests::SetsAndOwnCharts => {
                [charts::names(&game), owned(sets().map(|set| &set.name))].concat()
            }
            Suggests::Campaigns => self.home.campaigns().iter().map(|place| place.name()).collect(),
            Suggests::Examples => owned(commands::EXAMPLES.iter().map(|example| example.name)),
            Suggests::Topics => commands::help_topics(&self.verbs, &self.rules),
            Suggests::Keys => settings().map(|setting| setting.typed()).collect(),
            Suggests::ValuesOfKey => {
                let setting = settings()
                    .find(|setting| given.first().is_some_and(|key| setting.typed() == *key));
                setting
                    .map(|setting| owned(setting.offered().chain(["default"])))
                    .unwrap_or_default()
            }
        }
    }
}
