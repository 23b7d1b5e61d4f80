//! A regiment's data sheet: its efficiency levels, its casualty figures and what it owes.

use super::response::Row;
use super::{SET, Table, WITHDRAWAL};
use crate::base::phrase::Piece;
use crate::base::text::gauge;
use crate::engine::prelude::*;
use crate::rules::common::{Arm, Mauled, Regiment, RegimentDestroyed};

const LEVELS: Scale = Scale::count(1, "Efficiency levels", "level");
const WIDEST_GAUGE: u32 = 10;

fields! {
    pub struct Sheet: Regiment {
        /// efficiency levels left
        el: u32,
        /// casualty figures on it
        casualties: u32,
        /// it owes a morale test
        morale: bool,
        /// it stands on high ground
        hill: bool,
        /// it has a unit in support
        supported: bool,
        /// it has left the battle
        withdrawn: bool,
    }
    bookkeeping {
        /// The row of the response chart that it may throw on.
        provoked: Option<Row>,
        /// How far off the guns that last fired on it were, in squares.
        cannon_range: Option<Decimal>,
    }
}

/// Every regiment has a sheet, so a mistake in these house rules must not stop another game.
fn table<'a>(game: &Game<'a>) -> Result<&'a Table> {
    if game.is_active(SET) { game.table() } else { game.table_or_printed() }
}

impl Sheet {
    /// Leaves the battle, and with it all that it owed there.
    pub fn withdraw(&mut self) {
        *self = Self { el: self.el, withdrawn: true, ..Self::default() };
    }
}

pub fn has_withdrawn(regiment: Id, game: &Game) -> bool {
    game.get::<Sheet>(regiment).is_some_and(|sheet| sheet.withdrawn)
}

impl Tracked<Sheet> {
    pub fn arm(&self, game: &Game) -> Arm {
        game.get::<Regiment>(self.id).map_or(Arm::Infantry, |regiment| regiment.arm)
    }

    /// "███████░░░  7, strength 3".
    pub fn levels(&self, table: &Table) -> Phrase {
        let (part, whole) = (self.el, table.full_levels());
        let words = gauge(part, whole, whole.min(WIDEST_GAUGE));
        phrase!(
            "{} {part:>2}, strength {}",
            Piece::Meter { part, whole, words },
            table.strength(part)
        )
    }

    /// It has moved from where it stood.
    pub fn leave_the_hill(&mut self, play: &mut Play) {
        if std::mem::take(&mut self.hill) {
            play.game.put(self);
            say!(play, "{} is no longer on the hill.", self.capital());
        }
    }

    /// Takes it off the table if it has no level left.
    pub fn destroy_if_spent(&mut self, play: &mut Play) -> Result<()> {
        if self.el > 0 {
            return Ok(());
        }
        (self.morale, self.provoked) = (false, None);
        play.game.put(self);
        alert!(play, "{} IS DESTROYED. Take it off the table.", self.loud());
        play.announce(&RegimentDestroyed(self.id))
    }
}

pub fn mauled(regiment: Id, game: &Game) -> Result<Mauled> {
    let Some(sheet) = game.get::<Sheet>(regiment) else { return Ok(Mauled::default()) };
    let (out_of, is_out) = (table(game)?.full_levels(), game.is_out(regiment));
    let lost = if is_out { out_of } else { out_of.saturating_sub(sheet.el) };
    Ok(Mauled { lost, out_of, is_unsettled: sheet.casualties > 0 && !is_out })
}

impl Behaviour for Tracked<Sheet> {
    const DERIVED: &'static [(&'static str, Derived)] = &[("strength", Derived::Whole)];
    const TALLIES: &'static [&'static str] = &["casualties"];

    /// So that the gauges line up.
    const SUMMARY_RANK: i8 = -1;

    fn start(&mut self, game: &Game) -> Result<()> {
        self.el = table(game)?.full_levels();
        Ok(())
    }

    fn settle(&mut self, edit: &Edit, play: &mut Play) -> Result<()> {
        if edit.has("withdrawn") && self.withdrawn {
            play.assumes(WITHDRAWAL);
            // A new one owes nothing but what it is given, as by an imported roster.
            if !edit.is_new {
                self.withdraw();
            }
        }
        let full = table(&play.game)?.full_levels();
        // A house rule may have lowered the limit beneath what it has already.
        let had = play.game.before().get::<Sheet>(self.id).map_or(0, |before| before.el);
        if edit.has("el") && self.el > full.max(had) {
            let refusal = error!("a regiment has {full} levels at most, not {}", self.el);
            play.refuse(refusal.hint("`rule regiment.levels N` changes that for all"))?;
        }
        if edit.has("el") && !edit.is_new { self.destroy_if_spent(play) } else { Ok(()) }
    }

    fn summary(&self, game: &Game) -> Result<Phrase> {
        let table = table(game)?;
        let has_levels_in_play = game.is_active(SET) || self.el != table.full_levels();
        let parts = [
            (has_levels_in_play && !game.is_out(self.id)).then(|| self.levels(table)),
            (self.casualties > 0).then(|| count(self.casualties, "figure").into()),
            self.morale.then(|| "morale owed".into()),
            self.hill.then(|| "hill".into()),
            self.supported.then(|| "supported".into()),
            (self.withdrawn && !game.is_out(self.id)).then(|| "WITHDRAWN".into()),
        ];
        Ok(Phrase::join(parts, ", "))
    }

    fn derived(&self, game: &Game) -> Result<Values> {
        Ok(Values::default().with("strength", table(game)?.strength(self.el)))
    }

    fn fate(&self, _: &Game) -> Option<&'static str> {
        (self.el == 0).then_some("DESTROYED")
    }

    /// A regiment whose men are counted is measured by them instead.
    fn measures(&self, game: &Game) -> Result<Vec<Measure>> {
        let has_men = game.get::<Regiment>(self.id).is_some_and(|regiment| regiment.men.is_some());
        Ok(Vec::from_iter((!has_men).then_some((LEVELS, self.el.into()))))
    }

    /// Full levels are no sign of use, since every regiment is given them.
    fn is_in_use(&self, game: &Game) -> Option<bool> {
        let is_whole = table(game).is_ok_and(|table| self.el == table.full_levels());
        let is_marked = self.morale || self.hill || self.supported || self.withdrawn;
        Some(!is_whole || self.casualties > 0 || is_marked)
    }
}
