//! An army or a garrison, as a list on which hits and losses can be worked.

use std::collections::HashMap;

use itertools::Itertools;

use super::service::{self, Service};
use super::table::OddRemnant;
use super::unit::{Condition, UnitType};
use super::{Army, LAST_BRIGADE, SET, Table, Unit, army, siege};
use crate::base::choice::Choice;
use crate::base::phrase::Tell;
use crate::base::text::join;
use crate::engine::prelude::*;
use crate::model::Name;
use crate::rules::common::Regiment;

/// A unit, or a tracked regiment serving as one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Member {
    pub id: Id,
    pub r#type: UnitType,
    pub value: u32,
    pub men: u32,
    pub state: Condition,
    pub guards: bool,
    pub reserve: bool,
}

impl Member {
    pub fn is_fresh(&self) -> bool {
        self.state == Condition::Fresh
    }

    pub fn is_engaged(&self) -> bool {
        self.is_fresh() && !self.reserve
    }

    /// A hit shatters a fresh unit, and destroys a shattered one.
    pub fn hit(&mut self) {
        self.state = if self.is_fresh() { Condition::Shattered } else { Condition::Destroyed };
        self.guards = false;
    }

    /// What is left of a brigade that has no other to merge with.
    fn reform_as_regiment(&mut self, table: &Table) {
        let is_horse = self.r#type.is_horse();
        self.r#type = if is_horse { UnitType::CavalryRegiment } else { UnitType::LightRegiment };
        self.men = self.men.min(table.units[&self.r#type].men);
        self.state = Condition::Fresh;
    }
}

#[derive(Clone)]
pub struct Force {
    pub id: Id,
    pub name: Name,
    pub side: Option<Id>,
    /// In the order they were added, less those destroyed before now.
    pub members: Vec<Member>,
    /// The same, before this rule changed them.
    at_start: Vec<Member>,
    /// The armies that have joined a town's garrison, or the allies that have joined an army.
    pub armies: Vec<Id>,
    /// It has regiments on the table that are left out, as being part of its units.
    pub has_figures: bool,
}

impl Tell for Force {
    fn tell(&self, phrase: &mut Phrase) {
        Phrase::thing(self.id, self.name.as_str()).tell(phrase);
    }
}

impl Force {
    pub fn of(id: Id, game: &Game) -> Result<Self> {
        let table = game.table::<Table>()?;
        let thing = game.thing(id).ok_or_else(|| {
            error!("that army is no longer tracked").hint("`show armies` lists them")
        })?;
        let units =
            game.glance_at_owned::<Unit>(id).filter(|it| it.1.state != Condition::Destroyed);
        let mut members = Vec::from_iter(units.map(|(id, unit)| {
            let Unit { r#type, state, guards, reserve, .. } = *unit;
            let (value, men) = (unit.value_in(table), unit.men_in(table));
            Member { id, r#type, value, men, state, guards, reserve }
        }));
        let mut has_figures = false;
        for serving in game.linked_to::<Service>(&id).into_iter().filter(|it| !game.is_out(it.id)) {
            let regiment: Tracked<Regiment> = game.also(&serving);
            if service::is_counted_in_units(&regiment, game)? {
                has_figures = true;
                continue;
            }
            let Service { state, guards, reserve, .. } = *serving;
            let r#type = UnitType::of(&regiment);
            let usual = &table.units[&r#type];
            let (value, men) = (usual.value, regiment.men.unwrap_or(usual.men));
            members.push(Member { id: regiment.id, r#type, value, men, state, guards, reserve });
        }
        let (name, side, at_start) = (thing.name.clone(), thing.side, members.clone());
        Ok(Self { id, name, side, members, at_start, armies: Vec::new(), has_figures })
    }

    /// All who fight as one: an army with its allies at hand, or a garrison and every army within
    /// its town but the foe.
    pub fn in_battle(id: Id, foe: Option<Id>, game: &Game) -> Result<Self> {
        let mut force = Self::of(id, game)?;
        let allies =
            game.get::<Army>(id).zip(foe).map(|(army, foe)| army.allies_against(foe, game));
        let joining = army::within(id, game).into_iter().chain(allies.unwrap_or_default());
        for army in joining.filter(|army| Some(army.id) != foe) {
            force.join(Self::of(army.id, game)?);
        }
        force.mingle(game);
        Ok(force)
    }

    pub fn join(&mut self, part: Self) {
        self.armies.extend((!part.members.is_empty()).then_some(part.id));
        self.members.extend(part.members);
        self.at_start.extend(part.at_start);
        self.has_figures |= part.has_figures;
    }

    /// Has the hits fall on an army and its allies in turn, each by its size, and not all on the first.
    pub fn mingle(&mut self, game: &Game) {
        if self.armies.is_empty() || game.get::<Army>(self.id).is_none() {
            return;
        }
        let side_of = |member: &Member| game.thing(member.id).and_then(|unit| unit.side);
        let sizes = self.members.iter().counts_by(side_of);
        let (mut placed, mut ranks) = (HashMap::new(), HashMap::new());
        for member in &self.members {
            let (side, number) = (side_of(member), placed.entry(side_of(member)).or_insert(0));
            ranks.insert(member.id, (2 * *number + 1) * self.members.len() * 2 / sizes[&side]);
            *number += 1;
        }
        self.members.sort_by_key(|member| ranks[&member.id]);
        self.at_start.sort_by_key(|member| ranks[&member.id]);
    }

    /// So many of its last fresh units of each type, other than some that are leaving anyway.
    pub fn spare(&self, wanted: [(UnitType, Option<u32>); 6], leaving: &[Id]) -> Result<Vec<Id>> {
        let mut spared = Vec::new();
        for (r#type, wanted) in wanted {
            let fresh =
                self.members.iter().rev().filter(|unit| unit.is_fresh() && unit.r#type == r#type);
            let spare =
                Vec::from_iter(fresh.map(|unit| unit.id).filter(|id| !leaving.contains(id)));
            let wanted = wanted.unwrap_or(0) as usize;
            spared.extend(spare.get(..wanted).ok_or_else(|| {
                error!("{} cannot spare {wanted} {type}", self.name)
                    .hint(format!("it has {}", self.describe()))
            })?);
        }
        Ok(spared)
    }

    pub fn includes(&self, id: Id) -> bool {
        self.id == id || self.armies.contains(&id)
    }

    /// Writes back whatever has changed.
    pub fn save(&self, game: &mut Game) {
        for (now, _) in self.members.iter().zip(&self.at_start).filter(|(now, then)| now != then) {
            let status = (now.state, now.guards, now.reserve);
            game.update(now.id, |unit: &mut Unit| {
                (unit.state, unit.guards, unit.reserve) = status;
                if unit.r#type != now.r#type {
                    (unit.r#type, unit.value) = (now.r#type, None);
                    unit.men = unit.men.filter(|&men| men == now.men);
                }
            });
            game.update(now.id, |own: &mut Service| (own.state, own.guards, own.reserve) = status);
        }
    }

    pub fn count(&self, test: impl Fn(&Member) -> bool) -> u32 {
        self.members.iter().filter(|member| test(member)).count() as u32
    }

    pub fn fresh(&self) -> u32 {
        self.count(Member::is_fresh)
    }

    pub fn shattered(&self) -> u32 {
        self.count(|member| member.state == Condition::Shattered)
    }

    /// Whether regrouping would change it.
    pub fn has_remnants(&self) -> bool {
        self.count(|member| member.state == Condition::Shattered && member.r#type != UnitType::Fort)
            > 0
    }

    pub fn brigades(&self) -> u32 {
        self.count(|member| member.r#type.is_brigade())
    }

    pub fn fresh_brigades(&self) -> u32 {
        self.count(|member| member.is_fresh() && member.r#type.is_brigade())
    }

    pub fn of_type(&self, r#type: UnitType) -> u32 {
        self.count(|member| member.r#type == r#type)
    }

    pub fn fresh_of_type(&self, r#type: UnitType) -> u32 {
        self.count(|member| member.is_fresh() && member.r#type == r#type)
    }

    pub fn is_all_light(&self) -> bool {
        self.members.iter().all(|member| member.r#type.is_light())
    }

    pub fn men(&self) -> u32 {
        let fresh = self.members.iter().filter(|member| member.is_fresh());
        fresh.map(|member| member.men).fold(0, u32::saturating_add)
    }

    /// How many this rule has brought to a state.
    pub fn newly(&self, state: Condition) -> u32 {
        let changes = self.members.iter().zip(&self.at_start);
        changes.filter(|(now, then)| now.state == state && then.state != state).count() as u32
    }

    /// The men that this rule has cost it: a share for each step from fresh to destroyed.
    pub fn casualties(&self, table: &Table) -> u32 {
        let lost = |(now, then): (&Member, &Member)| {
            let steps = (now.state as u32).saturating_sub(then.state as u32);
            table.battle.casualties.times(now.men).times(steps).round_up()
        };
        self.members.iter().zip(&self.at_start).map(lost).fold(0, u32::saturating_add)
    }

    /// Lands one hit, which falls on up to `regiments` regiments if it falls on any.
    /// The referee's picks are hit first, then the fresh, then the shattered.
    pub fn take_hit(&mut self, regiments: u32, picks: &mut Vec<Id>) {
        let mut only_regiments = false;
        for _ in 0..regiments {
            let first = |test: &dyn Fn(&Member) -> bool| {
                self.members.iter().position(|member| {
                    let is_exposed = member.state != Condition::Destroyed && !member.reserve;
                    is_exposed && (!only_regiments || member.r#type.is_regiment()) && test(member)
                })
            };
            let picked = picks.iter().find_map(|&id| first(&|member| member.id == id));
            let Some(at) = picked.or_else(|| first(&Member::is_fresh)).or_else(|| first(&|_| true))
            else {
                return;
            };
            let member = &mut self.members[at];
            member.hit();
            picks.retain(|&id| id != member.id);
            only_regiments = member.r#type.is_regiment();
            if !only_regiments {
                return;
            }
        }
    }

    /// Shatters so many fresh brigades, spread evenly down the list.
    pub fn wear_down(&mut self, shattered: u32) {
        let (brigades, shattered) = (u64::from(self.fresh_brigades()), u64::from(shattered));
        let fresh = self
            .members
            .iter_mut()
            .filter(|member| member.is_fresh() && member.r#type.is_brigade());
        let is_hit = |at: u64| {
            (2 * (at + 1) * shattered + brigades) / (2 * brigades)
                > (2 * at * shattered + brigades) / (2 * brigades)
        };
        (0..).zip(fresh).filter(|(at, _)| is_hit(*at)).for_each(|(_, member)| member.hit());
    }

    /// Merges the shattered, like with like as far as may be, and saves the force. Says how many
    /// come out whole.
    pub fn regroup(&mut self, play: &mut Play) -> Result<u32> {
        let table = play.game.table::<Table>()?;
        let size = usize::from(table.battle.regroup.get());
        let mut whole = 0;
        let had_fresh_brigade = self.fresh_brigades() > 0;
        for class in [UnitType::is_brigade, UnitType::is_regiment] {
            let of_type = Vec::from_iter(UnitType::ALL.iter().map(|&it| self.of_type(it)));
            let is_remnant =
                |member: &&mut Member| member.state == Condition::Shattered && class(member.r#type);
            let mut remnants = Vec::from_iter(self.members.iter_mut().filter(is_remnant));
            // A mixed pair comes out as the scarcer arm, or every army would end as all infantry.
            remnants.sort_by_key(|member| (of_type[member.r#type as usize], member.r#type));
            for group in remnants.chunks_mut(size) {
                group.iter_mut().for_each(|member| member.state = Condition::Destroyed);
                if group.len() == size {
                    group[0].state = Condition::Fresh;
                    whole += 1;
                } else if group[0].r#type.is_brigade() {
                    let is_last = !had_fresh_brigade && whole == 0;
                    if is_last {
                        play.assumes(LAST_BRIGADE);
                        siege::lift_all(play, self.id, "has no brigade left")?;
                    } else {
                        play.rests_on(SET, "odd-remnant");
                    }
                    if is_last || table.rulings.odd_remnant == OddRemnant::Regiment {
                        group[0].reform_as_regiment(table);
                    }
                }
            }
        }
        self.save(&mut play.game);
        Ok(whole)
    }

    /// "8 infantry, 3 cavalry, 2 shattered".
    pub fn describe(&self) -> String {
        let of_type = UnitType::ALL.iter().map(|&it| (self.fresh_of_type(it), it.word()));
        let in_reserve = self.count(|member| member.is_fresh() && member.reserve);
        let all =
            of_type.chain([(self.shattered(), "shattered"), (in_reserve, "of them in reserve")]);
        let parts = all.filter(|(number, _)| *number > 0);
        let parts = join(parts.map(|(number, what)| format!("{number} {what}")), ", ");
        if parts.is_empty() { "nothing".into() } else { parts }
    }
}
