//! All the rules in force: the sets that are loaded, under the house rules.

use std::any::TypeId;
use std::cell::OnceCell;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::charts::Chart;
use super::kinds::{FieldSet, Side};
use super::orders::{Orders, Standing};
use super::tables::{HandEdits, InForce, TableFile, Texts};
use super::{RuleSet, Victories};
use crate::base::error::{Result, error};
use crate::base::matching;
use crate::base::text::{keyword, list};
use crate::model::geography::Station;
use crate::model::{Kind, Rulings, Schema};

type Kinds = IndexMap<Kind, Vec<Rc<dyn FieldSet>>, FxBuildHasher>;

/// Each table is read when first used, so a mistake in one stops only the rules that need it.
pub struct Rules {
    /// What every campaign has, whatever it plays. It stands in when no set is active.
    plain: Rc<RuleSet>,
    /// In the order in which they are offered a verb.
    sets: Vec<Loaded>,
    kinds: Rc<Kinds>,
    /// Later files are laid over earlier ones.
    files: Vec<Rc<TableFile>>,
    rulings: Rulings,
    hand_edits: OnceCell<(HandEdits, Texts)>,
}

struct Loaded {
    set: Rc<RuleSet>,
    in_force: OnceCell<Result<InForce>>,
    as_printed: OnceCell<Result<InForce>>,
}

impl Rules {
    /// The name under which no set is active.
    pub const NONE: &str = "none";

    pub fn new(sets: Vec<Rc<RuleSet>>, files: Vec<Rc<TableFile>>, rulings: Rulings) -> Self {
        let plain = RuleSet::new(Self::NONE, "dice, charts and a journal, with no rule set", "");
        let plain = Rc::new(
            plain
                .part::<Side>()
                .part::<Chart>()
                .single::<Victories>()
                .annex::<Station>()
                .annex::<Orders>()
                .annex::<Standing>(),
        );
        let mut kinds = Kinds::default();
        for fields in [&plain].into_iter().chain(&sets).flat_map(|set| &set.field_sets) {
            let known = kinds.entry(fields.kind()).or_default();
            if !known.iter().any(|other| other.is_same(fields.as_ref())) {
                known.push(fields.clone());
            }
        }
        let sets = sets.into_iter().map(Loaded::new).collect();
        Self { plain, sets, kinds: kinds.into(), files, rulings, hand_edits: OnceCell::new() }
    }

    /// The same sets and files under other rulings.
    pub fn with_rulings(&self, rulings: Rulings) -> Self {
        Self {
            plain: self.plain.clone(),
            sets: self.shared_sets().cloned().map(Loaded::new).collect(),
            kinds: self.kinds.clone(),
            files: self.files.clone(),
            rulings,
            hand_edits: OnceCell::new(),
        }
    }

    /// The same with the house rules that the files once held, in place of those that they hold.
    pub fn with_hand_edits(&self, edits: &HandEdits) -> Self {
        let rulings = edits.rules.clone().into_iter().chain(self.rulings.0.clone()).collect();
        let mut rules = self.with_rulings(Rulings(rulings));
        rules.files.retain(|file| file.set.is_none());
        rules
    }

    pub fn rulings(&self) -> &Rulings {
        &self.rulings
    }

    /// How to read and write the records of these sets.
    pub fn schema(&self) -> Schema {
        let mut schema = Schema::default();
        let sets = [self.plain.as_ref()].into_iter().chain(self.sets());
        sets.flat_map(|set| &set.records).for_each(|add| add(&mut schema));
        schema
    }

    pub fn plain(&self) -> &Rc<RuleSet> {
        &self.plain
    }

    pub fn sets(&self) -> impl Iterator<Item = &RuleSet> + Clone {
        self.sets.iter().map(|loaded| loaded.set.as_ref())
    }

    pub fn shared_sets(&self) -> impl Iterator<Item = &Rc<RuleSet>> + Clone {
        self.sets.iter().map(|loaded| &loaded.set)
    }

    /// The set of exactly this name.
    pub fn set(&self, name: &str) -> Option<&Rc<RuleSet>> {
        self.shared_sets().find(|set| set.name == name)
    }

    /// The set that a typed word means.
    pub fn find_set(&self, word: &str) -> Result<&Rc<RuleSet>> {
        let hint = || format!("it can be {}", list(self.sets().map(|set| &set.name), "or"));
        matching::find(&keyword(word), self.shared_sets().map(|set| (&set.name, set)))
            .or_error("set", word)
            .map_err(|fault| fault.or_hint(hint()))
    }

    /// The set that [`Settings`](crate::model::Settings) names.
    pub fn active(&self, name: Option<&str>) -> &Rc<RuleSet> {
        name.map_or(self.shared_sets().next(), |name| self.set(name)).unwrap_or(&self.plain)
    }

    /// In the order that `show` lists them.
    pub fn kinds(&self) -> impl Iterator<Item = &Kind> + Clone {
        self.kinds.keys()
    }

    /// A kind that no set knows comes last.
    pub fn rank(&self, kind: &Kind) -> usize {
        self.kinds.get_index_of(kind).unwrap_or(usize::MAX)
    }

    pub fn field_sets(&self, kind: &Kind) -> &[Rc<dyn FieldSet>] {
        self.kinds.get(kind).map_or(&[], Vec::as_slice)
    }

    /// A set's numbers, under the house rules.
    pub fn table_of(&self, set: &str) -> Result<&InForce> {
        let loaded = self.sets.iter().find(|loaded| loaded.set.name == set);
        self.in_force(loaded.ok_or_else(|| error!("{set} has no table"))?)
    }

    fn in_force<'a>(&self, loaded: &'a Loaded) -> Result<&'a InForce> {
        let files = self.files.iter().map(Rc::as_ref);
        let read = || InForce::read(&loaded.set, files, &self.rulings);
        loaded.in_force.get_or_init(read).as_ref().map_err(Clone::clone)
    }

    fn with_table<T: 'static>(&self) -> Result<&Loaded> {
        let has_it = |set: &RuleSet| set.table.as_ref().map(|it| it.of) == Some(TypeId::of::<T>());
        let loaded = self.sets.iter().find(|loaded| has_it(&loaded.set));
        loaded.ok_or_else(|| error!("the rule set that this needs is not loaded"))
    }

    pub(super) fn table<T: 'static>(&self) -> Result<&T> {
        self.in_force(self.with_table::<T>()?)?.typed()
    }

    pub(super) fn printed_table<T: 'static>(&self) -> Result<&T> {
        let loaded = self.with_table::<T>()?;
        let read = || InForce::read(&loaded.set, [].into_iter(), &Rulings::default());
        loaded.as_printed.get_or_init(read).as_ref().map_err(Clone::clone)?.typed()
    }

    /// What the files hold.
    pub fn hand_edits(&self) -> &HandEdits {
        &self.filed().0
    }

    /// The text of each chart and book among them.
    pub fn texts(&self) -> &Texts {
        &self.filed().1
    }

    fn filed(&self) -> &(HandEdits, Texts) {
        self.hand_edits.get_or_init(|| {
            let alone = self.with_rulings(Rulings::default());
            let edits = HandEdits::of(&self.files, |set| alone.table_of(set).ok());
            let texts =
                self.files.iter().filter_map(|file| file.checksum().zip(file.text.clone().ok()));
            let texts = texts.filter(|(sum, _)| edits.sums().any(|used| used == sum)).collect();
            (edits, texts)
        })
    }

    pub fn files(&self) -> &[Rc<TableFile>] {
        &self.files
    }

    pub fn book_files(&self) -> impl Iterator<Item = &TableFile> {
        self.files.iter().map(Rc::as_ref).filter(|file| file.is_book())
    }

    /// The files that hold a referee's own charts, the campaign's before those of all campaigns.
    pub fn chart_files(&self) -> impl Iterator<Item = &TableFile> {
        self.files.iter().rev().map(Rc::as_ref).filter(|file| file.set.is_none() && !file.is_book())
    }
}

impl Loaded {
    fn new(set: Rc<RuleSet>) -> Self {
        Self { set, in_force: OnceCell::new(), as_printed: OnceCell::new() }
    }
}
