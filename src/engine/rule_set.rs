//! A rule set, as a value. Built-in sets and rulebooks make one in the same way.

use std::any::Any;
use std::rc::Rc;

use serde::de::DeserializeOwned;

use super::command::Command;
use super::jargon::Jargon;
use super::kinds::{Behaviour, FieldSet, Typed};
use super::tables::Printed;
use super::{Agenda, Game, Play};
use crate::base::error::Result;
use crate::base::grid::Grid;
use crate::base::text::Text;
use crate::model::{Annex, Kind, Part, Schema, Single, Tracked};

pub(super) type Handler<E> = Box<dyn Fn(&mut Play, &E) -> Result<()>>;
type Layout = Box<dyn Fn(&Game) -> Result<Grid>>;
type Clock = Box<dyn Fn(&Game) -> Option<String>>;
type Test = Box<dyn Fn(&Game) -> bool>;
type Lister = Box<dyn Fn(&Game, &mut Agenda) -> Result<()>>;

#[derive(Default)]
pub struct RuleSet {
    pub name: Text,
    pub title: Text,
    /// Whose rules they are.
    pub credit: Text,
    /// It is made from a rulebook, and comes and goes with that.
    pub is_book: bool,
    pub table: Option<Printed>,
    pub commands: Vec<Command>,
    /// What it keeps in things of each kind, in the order that `show` lists the kinds.
    pub field_sets: Vec<Rc<dyn FieldSet>>,
    /// What a roster's rows are, unless it says.
    pub troops: Option<Kind>,
    /// What else a roster may call its fields, each with the field.
    pub headings: Vec<(Text, Text)>,
    pub jargon: Jargon,
    /// Kinds of other sets that its rules work on.
    pub borrowed_kinds: Vec<Kind>,
    /// Rules that the players apply for themselves, by name, for `help`.
    pub topics: Vec<(Text, Text)>,
    /// Its rules in words, by heading, where they are ours to print beside its charts.
    pub prose: Vec<(Text, Text)>,
    /// What the article does not say, and we have had to.
    pub assumptions: Vec<Text>,
    /// Charts with a layout of their own. Any other section of the table prints key by key.
    pub layouts: Vec<(Text, Layout)>,
    pub(super) is_waiting: Option<Test>,
    pub(super) clock: Option<Clock>,
    pub(super) agenda: Option<Lister>,
    pub(super) reminders: Option<Lister>,
    pub(super) records: Vec<fn(&mut Schema)>,
    offers: Vec<Box<dyn Any>>,
}

fn pairs(pairs: &[(&'static str, &'static str)]) -> impl Iterator<Item = (Text, Text)> {
    pairs.iter().map(|&(first, second)| (first.into(), second.into()))
}

impl RuleSet {
    pub fn new(name: impl Into<Text>, title: impl Into<Text>, credit: impl Into<Text>) -> Self {
        Self { name: name.into(), title: title.into(), credit: credit.into(), ..Self::default() }
    }

    /// Its numbers: the TOML, and the type that [`Game::table`] gives them as.
    pub fn table<T: DeserializeOwned + 'static>(self, toml: impl Into<Text>) -> Self {
        Self { table: Some(Printed::new::<T>(toml.into())), ..self }
    }

    pub fn commands(mut self, commands: impl IntoIterator<Item = Command>) -> Self {
        self.commands.extend(commands);
        self
    }

    /// The same for commands that give way to any of its own with the same verbs.
    pub(super) fn commands_unless_it_has_them(self, commands: Vec<Command>) -> Self {
        let is_new = |command: &Command| self.command(&command.signature.verb).is_none();
        let new = Vec::from_iter(commands.into_iter().filter(is_new));
        self.commands(new)
    }

    /// A part that it keeps in things. Several sets may list the same one.
    pub fn part<T: Part>(mut self) -> Self
    where
        Tracked<T>: Behaviour,
    {
        self.records.push(Schema::add_part::<T>);
        self.field_sets.push(Rc::new(Typed::<T>::default()));
        self
    }

    pub fn single<T: Single>(mut self) -> Self {
        self.records.push(Schema::add_single::<T>);
        self
    }

    pub fn annex<T: Annex>(mut self) -> Self {
        self.records.push(Schema::add_annex::<T>);
        self
    }

    pub fn troops<T: Part>(self) -> Self {
        Self { troops: Some(T::KIND), ..self }
    }

    pub fn headings(mut self, headings: &[(&'static str, &'static str)]) -> Self {
        self.headings.extend(pairs(headings));
        self
    }

    pub fn jargon(mut self, jargon: Jargon) -> Self {
        self.jargon.extend(jargon);
        self
    }

    /// When it is in play though it is not the active set, as while its battle is on the table.
    pub fn waits_while(self, test: impl Fn(&Game) -> bool + 'static) -> Self {
        Self { is_waiting: Some(Box::new(test)), ..self }
    }

    pub fn topics(mut self, topics: &[(&'static str, &'static str)]) -> Self {
        self.topics.extend(pairs(topics));
        self
    }

    pub fn assumptions(mut self, assumptions: &[&'static str]) -> Self {
        self.assumptions.extend(assumptions.iter().map(|&text| text.into()));
        self
    }

    pub fn layout(
        mut self,
        chart: impl Into<Text>,
        layout: impl Fn(&Game) -> Result<Grid> + 'static,
    ) -> Self {
        self.layouts.push((chart.into(), Box::new(layout)));
        self
    }

    /// Where its clock stands, for the prompt.
    pub fn clock(self, reading: impl Fn(&Game) -> Option<String> + 'static) -> Self {
        Self { clock: Some(Box::new(reading)), ..self }
    }

    /// What `due` says while it is being played.
    pub fn agenda(self, list: impl Fn(&Game, &mut Agenda) -> Result<()> + 'static) -> Self {
        Self { agenda: Some(Box::new(list)), ..self }
    }

    /// What `due` adds while another set is.
    pub fn reminders(self, list: impl Fn(&Game, &mut Agenda) -> Result<()> + 'static) -> Self {
        Self { reminders: Some(Box::new(list)), ..self }
    }

    /// What it does whenever any rule [announces](Play::announce) an `E`.
    pub fn on<E: 'static>(self, handler: impl Fn(&mut Play, &E) -> Result<()> + 'static) -> Self {
        self.offer::<Handler<E>>(Box::new(handler))
    }

    /// Something that code shared between sets can ask for by its type: see [`Game::offered`].
    pub fn offer<T: 'static>(mut self, offer: T) -> Self {
        self.offers.push(Box::new(offer));
        self
    }

    pub fn offered<T: 'static>(&self) -> impl Iterator<Item = &T> {
        self.offers.iter().filter_map(|offer| offer.downcast_ref())
    }

    pub fn command(&self, verb: &str) -> Option<&Command> {
        self.commands.iter().find(|command| command.signature.verb == verb)
    }

    /// Whether it keeps anything in things of a kind.
    pub fn plays_with(&self, kind: &Kind) -> bool {
        self.field_sets.iter().any(|fields| fields.kind() == *kind)
    }
}
