//! What sappers dig: saps, parallels, batteries and mines.

use super::{Gun, Job, Wall, distance, summary};
use crate::engine::prelude::*;
use crate::rules::common::Regiment;

choice! {
    pub enum Stage: "stage" { Built = "built", Begun = "begun", Destroyed = "destroyed" }
}

impl Stage {
    /// A work that is begun says so by its job.
    fn shown(self) -> &'static str {
        match self {
            Self::Built => "built",
            Self::Begun => "",
            Self::Destroyed => "DESTROYED",
        }
    }
}

fn how_far_back(range: Option<Decimal>, game: &Game) -> Option<String> {
    Some(match range? {
        Decimal::ZERO => "at the covered way".into(),
        range => format!("{} back", distance(range, game)),
    })
}

fields! {
    pub struct Sap: "sap" {
        /// how far its head still is from the covered way
        range: Option<Decimal>,
        /// how far it has been dug
        dug: Decimal,
    }
    bookkeeping {
        /// Turns dug since it began to slow; `None` if that must be told from the range.
        slowed: Option<u32>,
        /// Each turn's gain, with `slowed` as it was before, so that a turn can be destroyed.
        turns: Vec<(Decimal, Option<u32>)>,
    }
}

impl Sap {
    /// Moves its head on, no further than the covered way, and gives the gain.
    pub fn push(&mut self, gain: Decimal) -> Decimal {
        let gain = self.range.map_or(gain, |range| gain.min(range));
        (self.range, self.dug) = (self.range.map(|range| range - gain), self.dug + gain);
        gain
    }

    pub fn has_arrived(&self) -> bool {
        self.range == Some(Decimal::ZERO)
    }
}

impl Behaviour for Tracked<Sap> {
    fn summary(&self, game: &Game) -> Result<Phrase> {
        let head = match self.range {
            Some(Decimal::ZERO) => "at the covered way".into(),
            Some(range) => format!("{} to go", distance(range, game)),
            None => format!("{} dug", distance(self.dug, game)),
        };
        Ok(summary![head, Job::progress_at(self.id, game)])
    }

    fn settle(&mut self, edit: &Edit, _: &mut Play) -> Result<()> {
        if edit.has("range") {
            (self.slowed, self.turns) = Default::default();
        }
        Ok(())
    }
}

fields! {
    pub struct Parallel: "parallel" {
        /// how it stands
        stage: Stage,
        /// how far it is from the covered way
        range: Option<Decimal>,
        /// the one regiment that it holds
        regiment: Option<Id> [Regiment],
        /// how long it is to be
        length: Option<Decimal>,
        /// how much of that length has been dug
        dug: Decimal,
    }
}

impl Behaviour for Tracked<Parallel> {
    fn summary(&self, game: &Game) -> Result<Phrase> {
        let unfinished = self.length.filter(|_| self.stage == Stage::Begun);
        Ok(summary![
            self.stage.shown(),
            unfinished.map(|length| format!("{} to go", distance(length - self.dug, game))),
            how_far_back(self.range, game),
            game.thing(self.regiment).map(|regiment| phrase!("holds {}", regiment)),
            Job::progress_at(self.id, game),
        ])
    }
}

fields! {
    pub struct Battery: "battery" {
        /// how it stands
        stage: Stage,
        /// how far it is from the covered way; 0 at its edge or in a ravelin's gorge
        range: Option<Decimal>,
    }
}

impl Behaviour for Tracked<Battery> {
    fn summary(&self, game: &Game) -> Result<Phrase> {
        let guns = game.all::<Gun>().filter(|gun| gun.battery == Some(self.id));
        Ok(summary![
            self.stage.shown(),
            how_far_back(self.range, game),
            count(guns.count(), "gun"),
            Job::progress_at(self.id, game),
        ])
    }

    fn settle(&mut self, edit: &Edit, play: &mut Play) -> Result<()> {
        if edit.has("range") {
            play.game.update_all(|gun: &mut Gun| {
                if gun.battery == Some(self.id) {
                    gun.ranges.clear();
                }
            });
        }
        Ok(())
    }
}

choice! {
    pub enum MineState: "state" {
        Unfinished = "unfinished", Ready = "ready", Exploded = "exploded",
        Discovered = "discovered",
    }
}

fields! {
    pub struct Mine: "mine" {
        /// how it stands
        state: MineState,
        /// the wall that it runs under
        wall: Option<Id> [Wall],
        /// its length, as `dig` takes it
        length: Option<Decimal>,
        /// the siege work that it runs under instead of a wall
        work: Option<Id> [Sap | Parallel | Battery],
    }
}

impl Mine {
    /// The wall or the work that it runs under.
    pub fn target(&self) -> Option<Id> {
        self.work.or(self.wall)
    }

    /// The only tracked mine that can be meant. `None` if mines are not tracked.
    fn under(target: Option<Id>, game: &Game) -> Result<Option<Tracked<Self>>> {
        let mut mines = game.select::<Self>(|_| true);
        if mines.is_empty() {
            return Ok(None);
        }
        mines.retain(|mine| {
            mine.state == MineState::Ready
                && target.is_none_or(|target| mine.target().is_none_or(|own| own == target))
        });
        match mines.len() {
            1 => Ok(mines.pop()),
            _ => Err(error!("which mine?").hint("name it; `show mines` lists them")),
        }
    }

    /// The mine of an `explode`, which must be finished; firing it ends its secrecy.
    pub fn to_fire(
        play: &mut Play,
        named: Option<Tracked<Self>>,
        target: Option<Id>,
    ) -> Result<Tracked<Self>> {
        let mine =
            named.map_or_else(|| Self::under(target, &play.game), |named| Ok(Some(named)))?;
        let Some(mine) = mine else { return Ok(Tracked::stand_in("a mine")) };
        match mine.state {
            MineState::Ready => {}
            MineState::Unfinished => {
                let hint = format!("`dig {}`, then `next`", mine.name.typed());
                play.refuse_repeat(error!("{} is not dug yet", mine.name).hint(hint))?;
            }
            spent => play.refuse(error!("{} has been {spent} already", mine.name))?,
        }
        play.thrown_by(mine.side);
        Job::drop_at(mine.id, &mut play.game);
        play.game.reveal(mine.id);
        Ok(mine)
    }

    /// A line of `due` for each mine that waits to be fired.
    pub fn agenda(set: &'static str, game: &Game) -> impl Iterator<Item = Owed> {
        let ready = game.all::<Self>().filter(|mine| mine.state == MineState::Ready);
        ready.map(move |mine| {
            let told = phrase!("{} is ready{}", mine, advice!(": `explode {}`", mine.name.typed()));
            Owed::new(told, [Invocation::bare(set, "explode").with("mine", mine.id)])
        })
    }
}

impl Behaviour for Tracked<Mine> {
    fn summary(&self, game: &Game) -> Result<Phrase> {
        let under = game.thing(self.target()).map(|above| phrase!("under {}", above));
        Ok(summary![self.state, under, Job::progress_at(self.id, game)])
    }

    fn settle(&mut self, edit: &Edit, _: &mut Play) -> Result<()> {
        if edit.has("work") && self.work.is_some() {
            self.wall = None;
        } else if edit.has("wall") && self.wall.is_some() {
            self.work = None;
        }
        Ok(())
    }
}
