//! The page that one side is sent between turns, and the report that goes with it.

use std::collections::BTreeSet;

use super::document::{Document, orders_of_battle};
use super::map::Map;
use super::report::Report;
use super::story::{Chapter, Day, Item, Story};
use super::wording::{self, Tense};
use crate::base::error::Result;
use crate::base::files::is_portable_name;
use crate::base::grid::Grid;
use crate::base::text::{capital, fold, join};
use crate::engine::history::Step;
use crate::model::geography::{Place, Sighting};
use crate::model::{Id, Thing};
use crate::view::{News, Passage, View};

/// A side that is to have a handout.
pub struct Recipient<'a> {
    pub side: &'a Thing,
    /// The side's own.
    pub view: View<'a>,
    /// Since its last page.
    pub news: News,
    /// Since its last page or report.
    pub unreported: News,
}

pub struct Handout {
    pub page: String,
    pub report: String,
}

/// One handout, while the journal is being gone through.
struct Gathering<'a> {
    recipient: &'a Recipient<'a>,
    letters: Story,
    story: Story,
    report: Report<'a>,
}

/// The journal is read once for them all.
pub fn handouts(recipients: &[Recipient]) -> Result<Vec<Handout>> {
    let mut gatherings = Vec::from_iter(recipients.iter().map(Gathering::new));
    let views = Vec::from_iter(recipients.iter().map(|recipient| &recipient.view));
    View::replay(&views, |at, passage, step| gatherings[at].follow(passage, step))?;
    gatherings.into_iter().map(Gathering::finish).collect()
}

impl<'a> Gathering<'a> {
    fn new(recipient: &'a Recipient) -> Self {
        let report = Report::new(&recipient.view, recipient.side, &recipient.unreported);
        Self { recipient, letters: Story::default(), story: Story::default(), report }
    }

    fn follow(&mut self, mut passage: Passage, step: Step) -> Result<()> {
        let (is_new, letters) =
            (self.recipient.news.entries.contains(&passage.number), passage.take_letters());
        for letter in letters.iter().filter(|_| is_new) {
            self.letters.tell(&passage, Item::note(&letter.text(), false));
        }
        // It is all for this side's eyes, so none of it is marked as secret.
        passage.secret = false;
        passage.drop_what_was_overruled();
        self.story.follow(&mut passage, step, is_new)?;
        if self.recipient.unreported.entries.contains(&passage.number) {
            if !is_new {
                wording::retell(&mut passage, Tense::AsTold, step);
            }
            self.report.add(&letters, passage);
        }
        Ok(())
    }

    fn finish(self) -> Result<Handout> {
        let page = Document::handout(self.recipient, self.letters, self.story)?;
        Ok(Handout { page: super::html(&page)?, report: self.report.finish()? })
    }
}

impl Document {
    fn handout(recipient: &Recipient, letters: Story, story: Story) -> Result<Self> {
        let Recipient { side, view, news, .. } = recipient;
        let game = &view.game;
        let since = news.since.map(|date| format!("with the news since {}", date.spoken()));
        let date = game.date().map(|date| date.spoken());
        let mut document = Self {
            title: capital(side.name.as_str()),
            subtitle: join([Some(view.name.clone()), date, since].into_iter().flatten(), " · "),
            map: Map::known_in(game).to_html()?,
            ..Self::default()
        };
        document.add_story("Letters received", letters.finish(game)?);
        let mut corrections = Story::default();
        for (word, passage) in news.corrections.iter().flat_map(|correction| correction.versions())
        {
            let mut passage = passage.clone();
            passage.drop_what_was_overruled();
            wording::retell(&mut passage, Tense::AsTold, Step::still(game));
            for (day, lines) in passage.days() {
                if let Some(item) = Item::corrected(word, &passage, lines) {
                    corrections.tell_on(day, &passage, item);
                }
            }
        }
        document.add_story("Corrections", corrections.finish(game)?);
        let mut chapters = story.finish(game)?;
        chapters.extend(chapters.is_empty().then(|| Chapter::Day(Day::without_news())));
        document.add_story("What is new", chapters);

        let is_own = |thing: &Thing| thing.party() == Some(side.id) && !thing.is::<Sighting>();
        let is_foreign = |thing: &Thing| {
            let is_on_the_map = thing.is::<Place>() && !document.map.is_empty();
            thing.party().is_some_and(|party| party != side.id)
                && !thing.is_side()
                && !is_on_the_map
        };
        let seen = orders_of_battle(game, is_foreign)?;
        let forces = orders_of_battle(game, |it| is_own(it) && !it.is::<Place>())?;
        let towns = orders_of_battle(game, |it| is_own(it) && it.is::<Place>())?;
        document.add("Your forces", false, forces);
        document.add("Your orders", false, vec![(String::new(), orders(view)?)]);
        let believed = ("As last seen or reported".into(), beliefs(view, side.id)?);
        document.add("The enemy", false, [believed].into_iter().chain(seen).collect());
        document.add(
            "Your towns",
            false,
            towns.into_iter().map(|it| (String::new(), it.1)).collect(),
        );
        Ok(document)
    }
}

fn orders(view: &View) -> Result<Grid> {
    let mut grid = Grid::default();
    for sheet in view.game.order_book()? {
        let held = sheet.held.iter().map(|(why, _)| (String::new(), capital(why)));
        for (number, (when, what)) in sheet.rows().into_iter().chain(held).enumerate() {
            grid.row([
                if number == 0 { sheet.name.to_string() } else { String::new() },
                when,
                what,
            ]);
        }
    }
    Ok(grid)
}

/// The latest first.
pub fn beliefs(view: &View, side: Id) -> Result<Grid> {
    let game = &view.game;
    let mut sightings = game.select::<Sighting>(|sighting| sighting.side == Some(side));
    sightings.sort_by_key(|sighting| std::cmp::Reverse(sighting.seen));
    let mut grid = Grid::default();
    for sighting in sightings.iter().filter_map(|sighting| game.thing(sighting.id)) {
        let whose = sighting.part::<Sighting>().and_then(|sighting| sighting.enemy);
        let ally = if game.are_allies(whose, Some(side)) { " (allied)" } else { "" };
        grid.row([format!("{}{ally}", sighting.name), game.summary(sighting)?.to_string()]);
    }
    Ok(grid)
}

/// A name for a side's page that any platform can have, and that is not among those `taken`.
pub fn file_name(side: &str, taken: &mut BTreeSet<String>) -> String {
    let words = side.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty());
    let stem: String = join(words, "-").chars().take(LONGEST_STEM).collect();
    let stem = if is_portable_name(&stem) { stem } else { format!("side-{stem}") };
    let mut name = stem.trim_end_matches('-').to_owned();
    // Some disks tell neither case nor accents apart.
    for number in 2.. {
        if taken.insert(fold(&name)) {
            break;
        }
        name = format!("{stem}-{number}");
    }
    name + ".html"
}

/// In letters, of up to four bytes each, where a disk allows 255.
const LONGEST_STEM: usize = 50;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_side_has_a_file_name_of_its_own() {
        let sides = ["King’s Men", "../a\\b: c?", "CON", "**", "Côte", "cote", "普鲁士"];
        let mut taken = BTreeSet::new();
        let stems = ["King-s-Men", "a-b-c", "side-CON", "side", "Côte", "cote-2", "普鲁士"];
        assert_eq!(sides.map(|it| file_name(it, &mut taken)), stems.map(|it| format!("{it}.html")));
    }
}
