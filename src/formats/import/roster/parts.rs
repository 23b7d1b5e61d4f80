//! An army list's models and weapons, as the parts that a rulebook has a place for.

use itertools::Itertools;

use crate::base::error::Result;
use crate::base::text::{capital, is_noun, keyword};
use crate::engine::Game;
use crate::engine::kinds::{Components, write_fields};
use crate::formats::import::{Kit, Remark};
use crate::model::{Field, Id, Kind};

/// Weapons are not shared out one by one among more models than this.
const MOST_SHARING: u64 = 200;

/// The parts that have been made, which have yet to draw their consequences.
#[derive(Default)]
pub struct Parts {
    /// Each comes before its own parts.
    pub made: Vec<Id>,
    /// What the list calls them.
    pub used: Vec<String>,
    pub remarks: Vec<Remark>,
}

/// Where something of a list belongs.
struct Place<'a> {
    components: &'a Components,
    types: Field,
    row: String,
}

pub fn has_parts(kind: &Kind, game: &Game) -> bool {
    game.offered::<Components>().any(|components| components.whole == *kind)
}

fn place_of<'a>(kit: &Kit, whole: &Kind, game: &Game<'a>) -> Option<Place<'a>> {
    let bare = kit.name.split(['(', '[']).next().and_then(|name| name.split(" w/").next());
    let names = [keyword(&kit.name), keyword(bare.unwrap_or_default().trim())];
    let is_it = |name: &str, row: &str| is_noun(name, row) || name.replace("men", "man") == row;
    names.iter().find_map(|name| {
        game.offered::<Components>().filter(|it| it.whole == *whole).find_map(|components| {
            let types = game.type_field(&components.part)?;
            let row = types.choices().iter().find(|row| is_it(name, &keyword(row)))?.to_string();
            Some(Place { components, types, row })
        })
    })
}

/// Whether anything within has a place in a thing of some kind.
fn holds_any(kit: &Kit, whole: &Kind, game: &Game) -> bool {
    kit.within
        .iter()
        .any(|inner| place_of(inner, whole, game).is_some() || holds_any(inner, whole, game))
}

impl Parts {
    /// `unit` stands for the unit itself. It is taken for one model only if it lists none.
    pub fn equip(&mut self, id: Id, kind: &Kind, unit: &Kit, game: &mut Game) -> Result<()> {
        let lists_its_like = place_of(unit, kind, game).is_none_or(|place| {
            let is_alike = |kit: &Kit| {
                place_of(kit, kind, game)
                    .is_some_and(|it| it.components.part == place.components.part)
            };
            unit.within.iter().any(|kit| is_alike(kit) || kit.within.iter().any(is_alike))
        });
        let kit = if lists_its_like { &unit.within[..] } else { std::slice::from_ref(unit) };
        self.place_all(kit, &[(id, kind.clone())], id, game)
    }

    /// `wholes` may take them, the innermost last.
    fn place_all(
        &mut self,
        kit: &[Kit],
        wholes: &[(Id, Kind)],
        unit: Id,
        game: &mut Game,
    ) -> Result<()> {
        for kit in kit.iter().filter(|kit| kit.count > 0) {
            let place =
                wholes.iter().rev().find_map(|(id, kind)| Some((*id, place_of(kit, kind, game)?)));
            let Some((whole, place)) = place else {
                self.remarks
                    .push(Remark::left_out(&kit.name, "the rulebook has no place for them"));
                self.place_all(&kit.within, wholes, unit, game)?;
                continue;
            };
            self.used.push(kit.name.clone());
            let kind = &place.components.part;
            let (carried, others): (Vec<_>, Vec<_>) =
                kit.within.iter().cloned().partition(|it| {
                    place_of(it, kind, game).is_some() || holds_any(it, kind, game)
                });
            for (count, each) in self.shared_out(kit, &carried) {
                let id = self.make(&place, count, whole, unit, game)?;
                self.place_all(&each, &[(id, kind.clone())], unit, game)?;
            }
            self.place_all(&others, wholes, unit, game)?;
        }
        Ok(())
    }

    /// The bearers in groups that carry the same, each with what one of them carries.
    fn shared_out(&mut self, bearers: &Kit, carried: &[Kit]) -> Vec<(u64, Vec<Kit>)> {
        let all = bearers.count;
        let with = |counts: &[u64]| {
            Vec::from_iter(
                carried.iter().zip(counts).map(|(kit, &count)| Kit { count, ..kit.clone() }),
            )
        };
        let even = carried.iter().map(|kit| kit.count / all).collect_vec();
        if carried.iter().all(|kit| kit.count % all == 0) {
            return vec![(all, with(&even))];
        } else if all > MOST_SHARING {
            let uneven = carried.iter().filter(|kit| kit.count % all > 0);
            self.remarks.extend(
                uneven.map(|kit| Remark::left_out(&kit.name, "only some of a large unit have it")),
            );
            return vec![(all, with(&even))];
        }
        let note =
            format!("What only some of {} carry is shared out among them in turn.", bearers.name);
        self.remarks.push(Remark::Note(note));
        let (mut each, mut turns) = (vec![even; all as usize], (0..all as usize).cycle());
        for (at, kit) in carried.iter().enumerate() {
            turns
                .by_ref()
                .take((kit.count % all) as usize)
                .for_each(|bearer| each[bearer][at] += 1);
        }
        each.iter().dedup_with_count().map(|(count, counts)| (count as u64, with(counts))).collect()
    }

    /// It is called after its unit and its type, as the book would call it.
    fn make(
        &mut self,
        place: &Place,
        count: u64,
        whole: Id,
        unit: Id,
        game: &mut Game,
    ) -> Result<Id> {
        let Components { part: kind, link, count: counted, .. } = place.components;
        let name_of = |id| game.named_thing(id).map(|it| it.name.to_string()).unwrap_or_default();
        let (unit, whole) = (name_of(unit), name_of(whole));
        let name = capital(&place.row.replace('-', " "));
        let id = game.make_blank(kind.clone(), &format!("{unit} {name}"))?;
        let fields = [
            (place.types.clone(), place.row.clone()),
            (game.field_keyed(kind, None, link)?, whole),
            (game.field_keyed(kind, None, counted)?, count.to_string()),
        ];
        self.made.push(id);
        write_fields(game, id, &fields, true).map(|()| id)
    }
}
