//! What a unit needs to hit, in a bare attack or in a battle.

use super::{SET, Table};
use crate::base::text::join;
use crate::dice::Need;
use crate::engine::prelude::*;

/// All that changes a unit's value.
#[derive(Debug, Clone, Copy)]
pub struct Modifiers {
    pub better: bool,
    pub poor: bool,
    pub guards: bool,
    pub rough: bool,
    pub tl: Decimal,
}

impl Modifiers {
    pub fn applied_to(self, value: u32, table: &Table) -> u32 {
        let rule = &table.battle;
        let modifiers = [
            (self.better, rule.better),
            (self.poor, rule.poor),
            (self.guards, rule.guards),
            (self.rough, rule.rough),
        ];
        let value = value.saturating_add_signed(
            modifiers.into_iter().filter(|(holds, _)| *holds).map(|(_, by)| i32::from(by)).sum(),
        );
        if self.tl <= rule.low_tl { value.min(rule.low_tl_value) } else { value }
    }

    pub fn describe(self) -> String {
        let words = [
            (self.better, "better"),
            (self.poor, "poor"),
            (self.guards, "guards"),
            (self.rough, "rough ground"),
        ];
        let words = words.into_iter().filter(|(holds, _)| *holds).map(|(_, word)| word.to_owned());
        join(words.chain([format!("TL {}", self.tl)]), ", ")
    }
}

pub fn need(play: &mut Play, value: u32) -> Result<Need> {
    play.rests_on(SET, "land-die");
    Ok(Need::at_most(play.game.table::<Table>()?.rulings.land_die.0, value))
}

arguments! {
    struct Attack {
        /// how many fire
        units: Option<u32> => marked_by(&["with"]),
        /// the same, by another name
        brigades: Option<u32> => rare().seldom(),
        /// what each hits on, or less
        value: u32 => measure().marked_by(&["at"]),
        /// theirs is the better army
        better: bool,
        /// theirs is a poor army
        poor: bool,
        /// they are guards
        guards: bool,
        /// the ground is rough or fortified
        rough: bool,
        /// their tech level
        tl: Option<Decimal> => measure().rare().seldom(),
    }
}
results! { struct Attacked { hits: u32 } }

pub fn command() -> Command {
    Command::new("attack", "so many units fire", attack)
        .about(
            "One d{rulings.land-die} a unit, hitting on its value or less: {battle.better} for the \
            `better` army, {battle.poor} for a `poor` one, {battle.guards} for `guards`, \
            {battle.rough} attacking TL{battle.full-tl} in `rough` or fortified ground. At \
            TL{battle.low-tl} or less the value is then at most {battle.low-tl-value}.",
        )
        .examples(&["attack 4 units value 7 better = 2 9 8 1"])
}

fn attack(play: &mut Play, args: Attack) -> Result<Attacked> {
    let table = play.game.table::<Table>()?;
    let Attack { value, better, poor, guards, rough, tl, .. } = args;
    if args.brigades.is_some() && args.units.is_some() {
        return Err(error!("that has both units and brigades").hint("give one number for them all"));
    }
    let units = args.brigades.or(args.units).ok_or_else(|| Error::missing("units"))?;
    let modifiers =
        Modifiers { better, poor, guards, rough, tl: tl.unwrap_or(table.battle.full_tl) };
    let modified = modifiers.applied_to(value, table);
    why!(play, "Value {value} ({}) comes to {modified}.", modifiers.describe());
    let need = need(play, modified)?;
    let hits = play.hits("attack", units, need)?;
    attempt!(play, "An attack by {}.", count(units, "unit"));
    lead!(play, "{}, at value {modified}.", count(hits, "hit").to_uppercase());
    play.outcome.miss_if(hits == 0);
    Ok(Attacked { hits })
}
