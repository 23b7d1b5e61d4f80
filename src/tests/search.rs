//! `find` does not parse every entry, and must miss nothing by that.

use itertools::Itertools;

use super::Table;
use crate::base::text::fold;
use crate::model::Audience;

const CAMPAIGN: &str = "rules strategic
date 1 June 1708
note The King's Own march on Ath
add town Lille side French
add army Eugene side Allies infantry 8
secret add army Vendome side French infantry 8
besiege Lille with Eugene
note Königsegg is at Grêle
tell French The cistern is dry
next
fix 3 note The Buffs march on Mons";

#[test]
fn every_word_that_a_reader_is_told_leads_back_to_its_entry() {
    let mut table = Table::scratch();
    table.play(CAMPAIGN);
    for audience in [Audience::Public, Audience::Referee] {
        let view = table.referee.view(audience);
        let found = |word: &str| {
            view.story_with(&[word.into()]).map(|passage| passage.unwrap().number).collect_vec()
        };
        for passage in view.story().map(Result::unwrap) {
            for word in fold(&format!("{} {}", passage.text, passage.line)).split_whitespace() {
                assert!(found(word).contains(&passage.number), "{word} in {}", passage.number);
            }
        }
        assert!(found("zanzibar").len() < view.story().count());
    }
}
