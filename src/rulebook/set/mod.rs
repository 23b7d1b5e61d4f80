//! Making a rule set of a book.

mod borrowing;
mod broken;
mod campaign;
mod cells;
mod clock;
mod fates;
mod fields;
mod inputs;
mod jargon;
mod later;
mod map;
mod noticing;
mod odds;
mod owed;
mod params;
mod parts;
mod paying;
mod playing;
mod records;
mod rule;
mod rulings;
mod signatures;
mod starts;
mod storing;
mod summary;
mod telling;
mod values;
mod watching;

use std::rc::Rc;

use itertools::Itertools;

pub use records::{Imported, add_records};

use self::fields::KindFields;
use super::check::check;
use super::examples::{self, Example};
use super::mistake::all_at_once;
use super::program::{Action, ChartId, Field, KindId, Origin, Program, name_of};
use super::read::Chart;
use crate::base::error::{Result, error};
use crate::base::grid::Grid;
use crate::base::text::{Text, shorten};
use crate::engine::kinds::{Components, FieldSet};
use crate::engine::{Changed, Deck, Game, Play, RuleSet, Rules, charts};
use crate::model::Kind;

/// Makes a chart for `roll` of a table's lines, if it can be one.
pub type ChartReader<'a> = &'a dyn Fn(&str, Vec<Vec<String>>) -> Option<charts::Chart>;

/// A book that has passed its check.
pub struct Book {
    pub name: String,
    program: Program,
    /// What the campaign calls each of the program's kinds.
    kinds: Vec<Kind>,
    /// Some step sends a letter for later, or has a rule run later by itself.
    puts_anything_off: bool,
}

impl Book {
    /// `rules` has the kinds that it may borrow, and `file` is what its errors call it.
    pub fn read(name: &str, file: &str, text: &str, rules: &Rules) -> Result<Rc<Self>> {
        let book = Self::open(name, file, text, rules)?;
        let slips = &book.program.page.slips;
        if !slips.is_empty() {
            return Err(all_at_once(slips.clone(), file, book.text()));
        }
        Ok(book)
    }

    /// A book that a campaign has already is forgiven its slips, so that it plays as it did.
    fn open(name: &str, file: &str, text: &str, rules: &Rules) -> Result<Rc<Self>> {
        let program = check(file, text, &|kind| borrowing::lend(kind, rules))?;
        let stored_as = |kind: &super::program::Kind| match kind.is_own {
            true => Kind::from(format!("{name}:{}", kind.name)),
            false => Kind::from(kind.name.clone()),
        };
        let kinds = program.kinds.iter().map(stored_as).collect();
        let puts_anything_off = later::puts_anything_off(&program);
        Ok(Rc::new(Self { name: name.into(), program, kinds, puts_anything_off }))
    }

    /// Its rule set; or, if it has mistakes, one whose every command tells of them.
    pub fn load(
        name: &str,
        file: &str,
        text: Result<&str>,
        rules: &Rules,
        chart: ChartReader,
    ) -> RuleSet {
        let mut set = match text.clone().and_then(|text| Self::open(name, file, text, rules)) {
            Ok(book) => book.rule_set(chart),
            Err(fault) => broken::rule_set(name, text.unwrap_or_default(), fault),
        };
        set.is_book = true;
        let name = name.to_owned();
        set.waits_while(move |game| game.single::<Imported>().0.contains_key(&name))
    }

    pub fn text(&self) -> &str {
        &self.program.text
    }

    /// Its first heading.
    pub fn title(&self) -> &str {
        let mut headings = self.program.page.sections.iter().map(|section| &section.heading);
        headings.find(|heading| !heading.is_empty()).map_or("a rulebook", String::as_str)
    }

    /// The headings above any tables that are written in HTML, and so are not read.
    pub fn html_tables(&self) -> impl Iterator<Item = &str> {
        let page = &self.program.page;
        page.html_tables.iter().map(|&place| page.section_of(place).heading.as_str()).unique()
    }

    /// A sentence for each thing in it that can be run, but is surely not what was meant.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.program.warnings.iter().sorted().map(|warning| {
            let line = warning.place.line(self.text());
            format!("Line {line}: {}; {}.", warning.what, warning.way_out)
        })
    }

    pub fn verbs(&self) -> impl Iterator<Item = &str> {
        self.program.commands().map(|rule| &*self.program[rule].name)
    }

    /// Its own kinds.
    pub fn kind_words(&self) -> impl Iterator<Item = &str> {
        self.program.kinds.iter().filter(|kind| kind.is_own).map(|kind| &*kind.name)
    }

    pub fn run_examples<E: Example>(&self, table: impl FnMut() -> Result<E>) -> Result<usize> {
        examples::run(&self.program, table)
    }

    /// Puts its text into a campaign, and makes it the active set.
    pub fn install(&self, game: &mut Game) {
        let mut imported: Imported = game.single();
        imported.0.insert(self.name.clone(), self.text().into());
        game.put_single(imported);
        game.pick(&self.name);
        records::track_game(self, game);
    }

    fn rule_set(self: Rc<Self>, read_chart: ChartReader) -> RuleSet {
        let title = shorten(self.title(), 60).into_owned();
        let mut set = RuleSet::new(self.name.clone(), title, "").commands(signatures::all(&self));
        set.table = rulings::table(&self);
        let kinds = (0..self.kinds.len()).map(KindId).filter(|&kind| self.keeps_fields_in(kind));
        set.field_sets =
            kinds.map(|kind| Rc::new(KindFields::new(&self, kind)) as Rc<dyn FieldSet>).collect();
        // A roster is likelier to be of the things that go out than of their officers.
        let kinds = self
            .program
            .kinds
            .iter()
            .zip(&self.kinds)
            .filter(|(kind, _)| kind.is_own && kind.part.is_none());
        set.troops = kinds.min_by_key(|(kind, _)| kind.out.is_none()).map(|(_, kind)| kind.clone());
        set.jargon = jargon::jargon(&set, &self.program);
        let borrowed = self.program.kinds.iter().zip(&self.kinds).filter(|(kind, _)| !kind.is_own);
        set.borrowed_kinds =
            borrowed.map(|(_, kind)| kind.clone()).filter(|kind| *kind != Kind::SIDE).collect();
        set.prose = self.prose().map(|(heading, text)| (heading.to_owned().into(), text)).collect();
        let topics = self.prose().map(|(heading, text)| (Text::from(name_of(heading)), text));
        let is_free = |(name, _): &(Text, Text)| {
            !name.is_empty() && *name != self.name && !self.verbs().contains(&&**name)
        };
        set.topics = topics.filter(is_free).collect();
        for (at, chart) in self.program.page.charts.iter().enumerate() {
            let book = self.clone();
            set = set.layout(self.chart_name(at), move |_| Ok(grid(&book.program[ChartId(at)])));
            let has_throws = chart.rows.are_numbers() || chart.columns.are_numbers();
            if has_throws
                && !self.program.charts_read.contains(&ChartId(at))
                && let Some(rows) = read_chart(&chart.title, chart.lines())
            {
                set = set.offer(charts::Offered { name: chart.title.clone(), chart: rows.into() });
            }
        }
        for (at, deck) in self.program.decks.iter().enumerate() {
            let book = self.clone();
            set = set.offer(Deck {
                name: deck.name.clone(),
                cards: deck.cards.iter().map(|(card, _)| card.text().into()).collect(),
                drawn: Box::new(move |game| {
                    let deck = &book.program.decks[at];
                    records::pile(&records::deck_key(&book, deck), deck, game)
                }),
            });
        }
        for (kind, stored_as) in self.program.kinds.iter().zip(&self.kinds) {
            if let Some(part) = kind.part {
                let [link, count] = [part.link, part.count].map(|it| self.key(&self.program[it]));
                let whole = self.kinds[part.whole.0].clone();
                set = set.offer(Components { whole, part: stored_as.clone(), link, count });
            }
        }
        if let Some(words) = signatures::words_for_other_commands(&self.program) {
            set = set.offer(words);
        }
        if let Some(forces) = map::BookForces::of(&self) {
            set = set.on_the_map(forces);
        } else if later::has_letters_by_the_day(&self.program) {
            set = set.letters();
        }
        let [one, two, three, four] = [(); 4].map(|()| self.clone());
        set.clock(move |game| clock::reading(&one, game))
            .agenda(move |game, agenda| {
                agenda.order = clock::order(&two);
                owed::list(&two, game, agenda)
            })
            .reminders(move |game, agenda| owed::list(&three, game, agenda))
            .on(move |play, Changed| {
                check_removals(&four, play)?;
                watching::after_command(&four, play)
            })
    }

    fn has_letters(&self) -> bool {
        self.program.actions().any(|action| matches!(action, Action::Tell { .. }))
    }

    fn chart_name(&self, at: usize) -> String {
        let charts = &self.program.page.charts;
        let name = Some(&*charts[at].name).filter(|name| !name.is_empty()).unwrap_or("table");
        match charts[..at].iter().filter(|chart| chart.name == charts[at].name).count() {
            0 => name.into(),
            earlier => format!("{name}-{}", earlier + 1),
        }
    }

    /// Each heading that has prose under it, with that prose.
    fn prose(&self) -> impl Iterator<Item = (&str, Text)> {
        let sections = self.program.page.sections.iter().filter(|it| !it.prose.is_empty());
        sections.map(|section| (&*section.heading, section.prose.join("\n").into()))
    }

    fn keeps_fields_in(&self, kind: KindId) -> bool {
        let kind = &self.program[kind];
        kind.is_own || kind.fields.iter().any(|&field| is_the_books(&self.program[field]))
    }

    /// A field's name in JSON and in the journal, where every thing has a `name` and a `kind` already.
    fn key(&self, field: &Field) -> String {
        let is_type = self.program[field.kind]
            .types
            .is_some_and(|(_, it)| self.program[it].name == field.name);
        match field.name.replace('-', "_") {
            key if key != "name" && key != "kind" => key,
            _ if is_type && self.program.field_of(field.kind, "type").is_none() => "type".into(),
            key => format!("its_{key}"),
        }
    }
}

/// Whether the book declares it, rather than borrowing it.
fn is_the_books(field: &Field) -> bool {
    !matches!(field.origin, Origin::Borrowed { .. }) && field.place != Default::default()
}

fn grid(chart: &Chart) -> Grid {
    let mut rows = chart.lines();
    Grid { header: rows.remove(0), rows, ..Grid::default() }
}

/// A book that counts its losses would forget one that was removed.
fn check_removals(book: &Book, play: &mut Play) -> Result<()> {
    let before = play.game.before();
    let removed = play.game.changes().iter().filter(|(_, record)| record.is_none());
    for thing in removed.filter_map(|(&id, _)| before.thing(id)).collect_vec() {
        let mut kinds = book.program.kinds.iter().zip(&book.kinds);
        let is_counted = kinds.any(|(kind, stored_as)| {
            *stored_as == thing.kind
                && kind.is_listed_when_out
                && !kind.is_removed
                && kind.part.is_none()
                && (kind.is_own || before.is_active(&book.name))
        });
        if is_counted && before.is_out(thing.id) {
            let refusal =
                error!("{} is out, and {} counts it among the losses", thing.name, book.name);
            play.refuse(refusal.hint("leave it, since it takes no more part"))?;
        }
    }
    Ok(())
}
