//! A regiment, which is one thing whichever rule set acts on it. Each set adds a part of its own.

use crate::base::text::grouped;
use crate::engine::prelude::*;

choice! {
    pub enum Arm: "arm" { Infantry = "infantry", Cavalry = "cavalry", Artillery = "artillery" }
}

fields! {
    pub struct Regiment: "regiment" {
        /// men present
        men: Option<u32>,
        /// men at the start
        start: Option<u32>,
        /// its arm
        arm: Arm,
        /// the brigade that it belongs to
        brigade: Option<String>,
    }
}

impl Regiment {
    /// "46 of 48", if its men are counted.
    pub fn head_count(&self) -> Option<String> {
        let men = self.men?;
        Some(format!("{} of {}", grouped(men), grouped(self.start.unwrap_or(men))))
    }
}

/// Refuses a regiment that any set has destroyed.
pub fn check_exists<T>(play: &mut Play, regiment: &Tracked<T>) -> Result<()> {
    match play.game.is_out(regiment.id) {
        true => play.refuse(error!("{} is destroyed", regiment.name)),
        false => Ok(()),
    }
}

/// Offered by a set that counts some regiments' men as part of something greater.
pub struct CountedElsewhere(pub fn(&Tracked<Regiment>, &Game) -> Result<bool>);

impl Behaviour for Tracked<Regiment> {
    const DERIVED: &'static [(&'static str, Derived)] = &[("destroyed", Derived::Flag)];
    const IS_UNIVERSAL: bool = true;

    fn summary(&self, _: &Game) -> Result<Phrase> {
        let (left, start) = (self.men.unwrap_or(0), self.start.or(self.men).unwrap_or(0));
        let men = self.head_count().map(|men| Phrase::metered(&format!("{men} men"), left, start));
        let arm = (self.arm != Arm::Infantry).then(|| Phrase::of(&self.arm));
        Ok(Phrase::join([men, arm], ", "))
    }

    fn settle(&mut self, edit: &Edit, _: &mut Play) -> Result<()> {
        self.start = self.start.max(self.men);
        self.men = self.men.or(self.start.filter(|_| edit.is_new));
        Ok(())
    }

    fn derived(&self, game: &Game) -> Result<Values> {
        Ok(Values::default().with("destroyed", game.is_out(self.id)))
    }

    fn group(&self) -> Option<&str> {
        self.brigade.as_deref()
    }

    fn fate(&self, _: &Game) -> Option<&'static str> {
        (self.men == Some(0)).then_some("DESTROYED")
    }

    fn measures(&self, game: &Game) -> Result<Vec<Measure>> {
        for CountedElsewhere(is_counted) in game.offered() {
            if is_counted(self, game)? {
                return Ok(Vec::new());
            }
        }
        Ok(self.men.map(|men| (Scale::MEN, men.into())).into_iter().collect())
    }

    fn is_in_use(&self, _: &Game) -> Option<bool> {
        Some(true)
    }
}
