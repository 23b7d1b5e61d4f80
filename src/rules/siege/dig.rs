//! A siege work of any type, as `dig` lays it out.

use super::{Battery, Gun, Mine, MineState, Parallel, Sap, Stage, Wall};
use crate::base::choice::Choice;
use crate::base::phrase::Tell;
use crate::engine::prelude::*;
use crate::model::{Kind, Name};

choice! {
    pub enum WorkType: "type" {
        Sap = "sap", Parallel = "parallel", Battery = "battery", Mine = "mine",
    }
}

impl WorkType {
    fn kind(self) -> Kind {
        Kind::new(self.word())
    }
}

/// What a `dig` says of its work, in either game.
pub struct Plan {
    pub r#type: Option<WorkType>,
    pub work: Option<NameOrNew>,
    pub side: Option<Id>,
    pub range: Option<Decimal>,
    pub length: Option<Decimal>,
    /// What a mine runs under.
    pub under: Option<Id>,
}

impl Plan {
    fn is_placed(&self) -> bool {
        self.range.is_some() || self.under.is_some()
    }

    /// Refuses what this type of work would make no use of.
    fn check_suits(&self, r#type: WorkType) -> Result<()> {
        let is_mine = r#type == WorkType::Mine;
        if is_mine && self.range.is_some() {
            Err(error!("a mine has no range, and starts from no work")
                .hint("give its `length`, and what it runs `under`"))
        } else if !is_mine && self.under.is_some() {
            Err(error!("only a mine runs under anything")
                .hint(format!("give the {type}'s `range`")))
        } else if matches!(r#type, WorkType::Sap | WorkType::Battery) && self.length.is_some() {
            Err(error!("a {type} has no length").hint("give its `range`"))
        } else {
            Ok(())
        }
    }
}

/// How far back a new work is: at the range given, or at that of the work that it starts from.
pub fn starting_range(
    given: Option<Decimal>,
    start: Option<Id>,
    game: &Game,
) -> Result<Option<Decimal>> {
    let Some(start) = game.thing(start) else { return Ok(given) };
    match (range_of(start.id, game), given) {
        (None, _) => Err(error!("{} has no range to start from", start.name)
            .hint("leave out `from`, and give `range N`")),
        (Some(own), Some(given)) if own != given => {
            Err(error!("work from {} starts at range {own}, and not at {given}", start.name)
                .hint("give either `from` or the range"))
        }
        (own, _) => Ok(own),
    }
}

fn range_of(work: Id, game: &Game) -> Option<Decimal> {
    let of_sap = game.get::<Sap>(work).and_then(|sap| sap.range);
    of_sap
        .or_else(|| game.get::<Parallel>(work)?.range)
        .or_else(|| game.get::<Battery>(work)?.range)
}

pub struct Work {
    pub id: Id,
    pub name: Name,
    pub r#type: WorkType,
}

impl Work {
    /// The work that a `dig` names, added if it is new and given what the line says of it.
    pub fn lay_out(play: &mut Play, plan: Plan, usual_side: Option<Id>) -> Result<Self> {
        let (id, is_new) = match (&plan.work, plan.r#type) {
            (Some(NameOrNew::Tracked(id)), _) => (*id, false),
            (Some(NameOrNew::New(name)), Some(new)) => (play.game.add(new.kind(), name)?, true),
            // With one in hand already, a bare `dig sap` may mean that one.
            (None, Some(new)) if plan.is_placed() || !Self::any_in_hand(new, &play.game) => {
                (Self::unnamed(new, &mut play.game), true)
            }
            _ => {
                return Err(error!("dig what?")
                    .hint("name a tracked work, or a new one with its type: `dig sap north`"));
            }
        };
        let thing = play.game.thing(id).ok_or_else(|| error!("that work is not tracked"))?;
        let work = Self { id, name: thing.name.clone(), r#type: thing.kind.word().parse()? };
        if plan.r#type.is_some_and(|said| said != work.r#type) {
            return Err(error!("{} is a {}", work.name, work.r#type)
                .hint("give the new work a name of its own"));
        }
        plan.check_suits(work.r#type)?;
        let side = plan.side.or(thing.side).or(usual_side);
        play.acts(side);
        play.game.update_thing(id, |thing| thing.side = side);
        work.follow(&plan, &mut play.game);
        if !is_new && work.is_finished(&play.game) {
            play.refuse(error!("{} is finished", work.name))?;
        }
        Self::set_stage(id, Stage::Begun, &mut play.game);
        Ok(work)
    }

    fn any_in_hand(r#type: WorkType, game: &Game) -> bool {
        let kind = r#type.kind();
        let mut works = game.of_kind(&kind);
        works.any(|it| !Self { id: it.id, name: it.name.clone(), r#type }.is_finished(game))
    }

    /// Adds `sap1`, or the next that is free.
    fn unnamed(r#type: WorkType, game: &mut Game) -> Id {
        let mut names = (1..).map(|number| format!("{type}{number}"));
        let name = names.find(|name| game.called(name).is_none()).unwrap_or_default();
        match r#type {
            WorkType::Sap => game.make(&name, None, Sap::default()).id,
            WorkType::Parallel => game.make(&name, None, Parallel::default()).id,
            WorkType::Battery => game.make(&name, None, Battery::default()).id,
            WorkType::Mine => game.make(&name, None, Mine::default()).id,
        }
    }

    fn follow(&self, &Plan { range, length, under, .. }: &Plan, game: &mut Game) {
        let is_under_wall = game.get::<Wall>(under).is_some();
        match self.r#type {
            WorkType::Sap => game.update(self.id, |it: &mut Sap| it.range = range.or(it.range)),
            WorkType::Battery => {
                game.update(self.id, |it: &mut Battery| it.range = range.or(it.range));
            }
            WorkType::Parallel => game.update(self.id, |it: &mut Parallel| {
                (it.range, it.length) = (range.or(it.range), length.or(it.length));
            }),
            WorkType::Mine => game.update(self.id, |it: &mut Mine| {
                it.length = length.or(it.length);
                if under.is_some() {
                    (it.wall, it.work) = if is_under_wall { (under, None) } else { (None, under) };
                }
            }),
        }
    }

    fn is_finished(&self, game: &Game) -> bool {
        game.get::<Sap>(self.id).is_some_and(|sap| sap.has_arrived())
            || game.get::<Mine>(self.id).is_some_and(|mine| mine.state == MineState::Ready)
            || Self::stage(self.id, game) == Some(Stage::Built)
    }

    /// Of a parallel or a battery.
    pub fn stage(id: Id, game: &Game) -> Option<Stage> {
        let of_parallel = game.get::<Parallel>(id).map(|it| it.stage);
        of_parallel.or_else(|| game.get::<Battery>(id).map(|it| it.stage))
    }

    /// A battery's guns are in position only while it stands.
    pub fn set_stage(id: Id, stage: Stage, game: &mut Game) {
        game.update(id, |it: &mut Parallel| it.stage = stage);
        game.update(id, |it: &mut Battery| it.stage = stage);
        game.update(id, |it: &mut Mine| {
            it.state = if stage == Stage::Built { MineState::Ready } else { MineState::Unfinished }
        });
        if stage != Stage::Begun && game.get::<Battery>(id).is_some() {
            game.update_all(|gun: &mut Gun| {
                if gun.battery == Some(id) {
                    gun.exposed = stage == Stage::Destroyed;
                }
            });
        }
    }
}

/// "sap north".
impl Tell for Work {
    fn tell(&self, phrase: &mut Phrase) {
        phrase!("{} {}", self.r#type, Phrase::thing(self.id, self.name.as_str())).tell(phrase);
    }
}
