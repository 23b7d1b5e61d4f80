//! Adding the rows of a file's rosters to the campaign.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::Roster;
use super::columns::{Column, Group};
use super::naming::Numbering;
use super::parts::{Parts, has_parts};
use crate::base::error::{Result, error};
use crate::base::interrupt;
use crate::base::text::fold;
use crate::engine::kinds::{Assignment, Components, assign, find_kind, write_fields};
use crate::engine::{Game, Play};
use crate::formats::import::cell::is_blank;
use crate::formats::import::{Line, Remark, headings};
use crate::model::geography::{Place, Road};
use crate::model::{Field, Id, Kind, Thing};

/// What a file's rosters came to, and how they were read.
#[derive(Default)]
pub struct Added {
    pub ids: Vec<Id>,
    /// Each heading with what it was read as, other than those in `own`.
    pub read_as: Vec<(String, String)>,
    /// The headings of the columns that are kept as the things' own fields.
    pub own: Vec<String>,
    /// Those whose names were given numbers.
    pub numbered: Vec<Id>,
    pub remarks: Vec<Remark>,
    /// How many parts an army list's models and weapons have made, and what it called them.
    pub parts: usize,
    pub kit_used: Vec<String>,
}

impl Added {
    /// Whether a remark on an army list's equipment has given way to one of its own, or to a part.
    pub fn supersedes(&self, remark: &Remark) -> bool {
        let Remark::LeftOut { what, .. } = remark else { return false };
        let is_said_again =
            |own: &Remark| matches!(own, Remark::LeftOut { what: same, .. } if same == what);
        self.kit_used.iter().any(|used| what.contains(used))
            || self.parts > 0 && self.remarks.iter().any(is_said_again)
    }
}

/// Every row of every roster is added, and only then filled in, so that one may name another that
/// comes after it.
pub fn add_rosters(rosters: &[Roster], play: &mut Play) -> Result<Added> {
    let mut adder = Adder::default();
    for roster in rosters {
        roster.things().for_each(|row| adder.numbering.reserve(row.cell_in(roster.names)));
    }
    for (place, roster) in rosters.iter().enumerate() {
        adder.add_rows(place, roster, play).map_err(roster.sheet.fault())?;
    }
    if adder.added.ids.is_empty() {
        return Err(
            error!("the roster has no rows").hint("put one unit on each row under the header")
        );
    }
    for waiting in adder.waiting.values() {
        waiting.join_to_wholes(play).map_err(waiting.group.roster.sheet.fault())?;
    }
    for Waiting { group, things } in std::mem::take(&mut adder.waiting).into_values() {
        adder.fill_in(&group, things, play).map_err(group.roster.sheet.fault())?;
    }
    Ok(adder.added)
}

#[derive(Default)]
struct Adder<'r, 'a> {
    numbering: Numbering,
    /// By the rank of their kind, since a gun takes its side from its wall; then by roster.
    waiting: BTreeMap<(usize, usize), Waiting<'r, 'a>>,
    added: Added,
    on_roads: OnceCell<BTreeSet<Id>>,
}

/// Things of one kind from one roster, which have yet to be filled in.
struct Waiting<'r, 'a> {
    group: Group<'r, 'a>,
    things: Vec<(Id, Option<Assignment>)>,
}

impl Waiting<'_, '_> {
    /// Parts go into their wholes first, so that those do not bring the usual ones as well.
    fn join_to_wholes(&self, play: &mut Play) -> Result<()> {
        if play.game.offered::<Components>().all(|it| it.part != self.group.kind) {
            return Ok(());
        }
        let columns = self.group.columns(play)?;
        for (row, (id, typed)) in self.group.rows.iter().zip(&self.things) {
            let cells = columns.iter().filter(|column| !column.field.is_side());
            let cells = cells.map(|column| column.assignments(row)).flatten_ok();
            let all: Result<Vec<_>> = typed.iter().cloned().map(Ok).chain(cells).collect();
            all.and_then(|all| write_fields(&mut play.game, *id, &all, true))
                .map_err(row.fault())?;
        }
        Ok(())
    }
}

impl<'r, 'a> Adder<'r, 'a> {
    fn add_rows(&mut self, place: usize, roster: &'r Roster<'a>, play: &mut Play) -> Result<()> {
        let mut kinds = BTreeMap::new();
        let sides = BTreeSet::from_iter(roster.things().map(|row| fold(row.cell_in(roster.sides))));
        for row in roster.things() {
            interrupt::check()?;
            let word = row.cell_in(roster.kinds);
            if !kinds.contains_key(word) {
                let kind = match word {
                    "" => (roster.usual_kind(&play.game)?, None),
                    word => kind_called(word, &play.game).map_err(row.fault())?,
                };
                kinds.insert(word, kind);
            }
            let (kind, typed) = kinds[word].clone();
            let id = self.add_row(roster, row, &kind, &sides, play).map_err(row.fault())?;
            let waiting = self.waiting.entry((play.game.rules.rank(&kind), place));
            let group = Group { roster, kind, rows: Vec::new() };
            let waiting = waiting.or_insert(Waiting { group, things: Vec::new() });
            waiting.group.rows.push(row);
            waiting.things.push((id, typed));
            self.added.ids.push(id);
        }
        let naming = [(roster.names.or(roster.types), "name"), (roster.kinds, "kind")];
        let naming =
            naming.into_iter().filter_map(|(at, what)| Some((roster.header.cell(at?), what)));
        self.added.read_as.extend(naming.map(|(heading, what)| (heading.into(), what.into())));
        self.added.remarks.extend(roster.left_out());
        Ok(())
    }

    fn add_row(
        &mut self,
        roster: &Roster,
        row: &Line,
        kind: &Kind,
        sides: &BTreeSet<String>,
        play: &mut Play,
    ) -> Result<Id> {
        let mut beyond = row.cells.iter().skip(roster.header.cells.len());
        if let Some(stray) = beyond.find(|cell| !cell.is_empty()) {
            return Err(error!("{stray} is under no heading")
                .hint("a name with a comma in it needs double quotes"));
        }
        let name = roster.name_of(row, kind);
        match play.game.called(&name) {
            // Rosters for one side are often imported one after another.
            Some(side) if *kind == Kind::SIDE && side.is_side() => return Ok(side.id),
            // Roads add their towns bare, for a sheet of towns to fill in.
            Some(town) if *kind == town.kind && self.is_to_fill_in(town, roster, &play.game) => {
                return Ok(town.id);
            }
            Some(other) if play.game.before().thing(other.id).is_some() => {
                // On the same side, it is most likely the same file again.
                let side = fold(row.cell_in(roster.sides));
                let its_side = play.game.thing(other.side).map_or("", |side| side.name.key());
                if other.kind == *kind && (side.is_empty() || side == its_side) {
                    let clash = error!("the {kind} {} has that name already", other.name);
                    play.refuse(clash.hint("if this is not the same roster again, rename one"))?;
                }
            }
            Some(_) => {}
            // The regiment Hesse, of the side Hesse.
            None if row.cell_in(roster.kinds).is_empty()
                && !name.is_empty()
                && sides.contains(&fold(&name)) => {}
            None => return play.game.add(kind.clone(), &name),
        }
        let numbered = self.numbering.next(&name, &play.game);
        play.game.add(kind.clone(), &numbered).inspect(|&id| self.added.numbered.push(id))
    }

    fn is_to_fill_in(&self, thing: &Thing, roster: &Roster, game: &Game) -> bool {
        let has_roads = || {
            self.on_roads
                .get_or_init(|| {
                    game.all::<Road>().flat_map(|road| [road.from, road.to]).flatten().collect()
                })
                .contains(&thing.id)
        };
        thing.is::<Place>()
            && !self.added.ids.contains(&thing.id)
            && (has_roads() || headings::has_coordinates(roster.header))
    }

    /// Gives a unit of an army list its parts, if its kind has any.
    fn equip(&mut self, group: &Group, row: &Line, id: Id, game: &mut Game) -> Result<Vec<Id>> {
        let (mut parts, kit) = (Parts::default(), group.roster.sheet.kit.get(&row.number));
        if let Some(unit) = kit.filter(|_| has_parts(&group.kind, game)) {
            parts.equip(id, &group.kind, unit, game)?;
        }
        self.added.parts += parts.made.len();
        self.added.kit_used.extend(parts.used);
        self.added.remarks.extend(parts.remarks);
        Ok(parts.made)
    }

    fn fill_in(
        &mut self,
        group: &Group,
        things: Vec<(Id, Option<Assignment>)>,
        play: &mut Play,
    ) -> Result<()> {
        let columns = group.columns(play).map_err(group.roster.header.fault())?;
        if let Some(sides) = columns.iter().find(|column| column.field.is_side()) {
            add_short_sides(group.roster.things().map(|row| row.cell(sides.at)), &mut play.game)?;
        }
        columns.iter().try_for_each(|column| group.check_for_dates(column, play))?;
        let types = group.type_field(&play.game);
        play.waiting.extend(things.iter().map(|(id, _)| id));
        for (row, (id, typed)) in group.rows.iter().zip(things) {
            // An army list often has a unit's type for its name. A column of types overrules that.
            let typed = typed.or_else(|| {
                let (field, name) = (types.as_ref()?, row.cell_in(group.roster.names));
                let choice = field.choices().iter().find(|it| headings::is(name, it))?;
                Some((field.clone(), choice.to_string()))
            });
            interrupt::check()?;
            play.waiting.remove(&id);
            let cells = columns.iter().map(|column| column.assignments(row)).flatten_ok();
            let assignments: Result<Vec<_>> = typed.into_iter().map(Ok).chain(cells).collect();
            let parts = self.equip(group, row, id, &mut play.game).map_err(row.fault())?;
            assignments.and_then(|all| assign(play, id, &all, true)).map_err(row.fault())?;
            parts
                .into_iter()
                .try_for_each(|it| assign(play, it, &[], true))
                .map_err(row.fault())?;
        }
        self.added
            .remarks
            .extend(columns.iter().filter_map(|column| group.remark_on(column, &play.game)));
        let is_used = |column: &&Column| group.rows.iter().any(|row| !column.is_empty_in(row));
        for Column { heading, field, implies, .. } in columns.iter().filter(is_used) {
            let unmarked = heading.strip_suffix(headings::OWN_MARK).unwrap_or(heading);
            let is_kept = field.is_own() && !play.game.is_in_a_book(&group.kind, &field.key);
            self.added.own.extend(is_kept.then(|| unmarked.to_owned()));
            let declared = implies.iter().chain([field]).filter(|field| !field.is_own());
            self.added.read_as.extend(declared.map(|it: &Field| (heading.to_string(), it.word())));
        }
        Ok(())
    }
}

fn kind_called(word: &str, game: &Game) -> Result<(Kind, Option<Assignment>)> {
    let (kind, typed) = find_kind(word, game).map_err(|fault| {
        let kinds = fault.hint.clone().unwrap_or_default();
        fault.hint(format!("for a rulebook's kind, take in the book first; or else {kinds}"))
    })?;
    match game.made_by(&kind) {
        Some(_) => Err(error!("a {kind} cannot be in a roster").hint("take the row out")),
        None => Ok((kind, typed)),
    }
}

/// A side is found by its beginning, so French must be there before French Allies can take it.
fn add_short_sides<'a>(sides: impl Iterator<Item = &'a str>, game: &mut Game) -> Result<()> {
    let sides = sides.filter(|side| !is_blank(side)).map(|side| (fold(side), side));
    let sides = sides.unique_by(|(key, _)| key.clone()).sorted();
    for ((key, side), (next, _)) in sides.tuple_windows() {
        if next.starts_with(&format!("{key} ")) && game.called(side).is_none() {
            game.add(Kind::SIDE, side)?;
        }
    }
    Ok(())
}
