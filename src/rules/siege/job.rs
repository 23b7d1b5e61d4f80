//! Jobs with clocks. Each game says how long a job takes and when its clock ticks.

use super::{
    Battery, BreachRepaired, Condition, Gun, Mine, Parallel, Sap, Sappers, SiegeGame, Stage, Wall,
    Work, details,
};
use crate::engine::prelude::*;

choice! {
    pub enum Task: "task" {
        Dig = "dig", Fire = "fire", Remount = "remount", Breach = "breach", Parapet = "parapet",
        Countermine = "countermine",
    }
}

fields! {
    pub struct Job: "job", made by "dig", part of on {
        /// what is being done
        task: Task,
        /// what it is being done to
        on: Option<Id> [Sap | Parallel | Battery | Mine | Gun | Wall],
        /// the sapper group at work
        party: Option<Id> [Sappers],
        /// turns or moves to go; a sap has none, and goes on until it arrives
        left: Option<u32>,
        /// turns or moves that the whole job takes
        length: Option<u32>,
        /// nobody is at work on it
        halted: bool,
    }
    bookkeeping {
        /// It has had a sapper group this turn.
        worked: bool,
    }
}

impl Job {
    pub fn at(on: Id, game: &Game) -> Option<Tracked<Self>> {
        game.owned_by(on).next()
    }

    pub fn drop_at(on: Id, game: &mut Game) {
        if let Some(job) = Self::at(on, game) {
            game.remove(job.id);
        }
    }

    /// Sets a party to work, or back to work if the same job was halted.
    pub fn begin(
        play: &mut Play,
        task: Task,
        on: Id,
        length: Option<u32>,
    ) -> Result<Tracked<Self>> {
        let thing = play.game.thing(on).ok_or_else(|| error!("that is not tracked"))?;
        let (name, side) = (thing.name.clone(), thing.side);
        let mut job = match Self::at(on, &play.game) {
            Some(job) if !job.halted => {
                return Err(error!("work on {name} is under way")
                    .hint(format!("`next` carries it on; `halt {}` stops it", name.typed())));
            }
            Some(job) if job.task == task => job,
            _ => {
                Self::drop_at(on, &mut play.game);
                let job = Self { task, on: Some(on), left: length, length, ..Self::default() };
                play.game.make(&format!("job-{name}"), side, job)
            }
        };
        (job.halted, job.side) = (false, side);
        play.game.put(&job);
        Ok(job)
    }

    /// A line of `due` for each job.
    pub fn agenda(game: &Game) -> Result<Vec<Phrase>> {
        let jobs = game.all::<Self>().filter(|job| job.task != Task::Fire);
        let works = jobs.filter_map(|job| game.thing(job.on));
        works.map(|work| Ok(phrase!("{}: {}", work, game.summary(work)?))).collect()
    }

    pub(super) fn progress_at(on: Id, game: &Game) -> Option<Phrase> {
        Self::at(on, game).filter(|job| job.task != Task::Fire).map(|job| job.progress(game))
    }
}

impl Tracked<Job> {
    /// What it is being done to, or else the job itself.
    pub fn subject(&self, game: &Game) -> Phrase {
        game.thing(self.on).map_or_else(|| Phrase::of(self), Phrase::of)
    }

    /// One turn or move of work, which may finish the job.
    pub fn tick(mut self, play: &mut Play) -> Result<()> {
        self.left = self.left.map(|left| left.saturating_sub(1));
        play.game.put(&self);
        if self.left == Some(0) { self.finish(play) } else { Ok(()) }
    }

    pub fn finish(self, play: &mut Play) -> Result<()> {
        play.game.remove(self.id);
        let Some(work) = play.game.thing(self.on).cloned() else { return Ok(()) };
        match self.task {
            Task::Fire | Task::Countermine => {}
            Task::Dig if work.is::<Sap>() => alert!(play, "{} has reached the covered way.", work),
            Task::Dig => {
                Work::set_stage(work.id, Stage::Built, &mut play.game);
                alert!(play, "The {} {} is finished.", work.kind, work);
            }
            Task::Remount => {
                play.game.update(work.id, |gun: &mut Gun| gun.condition = Condition::Ready);
                alert!(play, "{} is remounted, and ready.", work);
            }
            Task::Breach => {
                play.game.update(work.id, |wall: &mut Wall| wall.breached = false);
                play.announce(&BreachRepaired(work.id))?;
                alert!(play, "The breach in {} is repaired.", work);
            }
            Task::Parapet => alert!(play, "The parapet of {} is restored.", work),
        }
        Ok(())
    }

    fn progress(&self, game: &Game) -> Phrase {
        let doing = match self.task {
            _ if self.halted => "work halted",
            Task::Dig => "being dug",
            Task::Fire => "being fired",
            Task::Countermine => "being sprung",
            Task::Remount => "being remounted",
            Task::Breach => "breach being repaired",
            Task::Parapet => "parapet being repaired",
        };
        let party = game.thing(self.party).filter(|_| !self.halted);
        let by = party.map(|party| phrase!("by {}", party)).unwrap_or_default();
        let step = SiegeGame::shown(game).step;
        let left = self.left.map(|left| format!(", {} left", count(left, step)));
        phrase!("{}{}", Phrase::join([doing.into(), by, details(self.id, game)], " "), left)
    }
}

impl Behaviour for Tracked<Job> {
    const IS_LISTED: bool = false;

    fn summary(&self, game: &Game) -> Result<Phrase> {
        Ok(self.progress(game))
    }
}

arguments! {
    struct Halt {
        /// what the party is working on
        work: Id [Sap | Parallel | Battery | Mine | Gun | Wall] => marked_by(&["on"]),
    }
}

pub fn halt_command() -> Command {
    Command::new("halt", "stop or interrupt a job", halt)
.done_by(&[])
        .about(
            "Takes the party off a job. What it has dug is kept, and the command that began the \
            job resumes it; but the repair of a breach or a parapet, once interrupted, starts over.",
        )
        .examples(&["dig sap north range 20", "halt north"])
}

fn halt(play: &mut Play, Halt { work }: Halt) -> Result<()> {
    let mut job = Job::at(work, &play.game)
        .filter(|job| !job.halted)
        .ok_or_else(|| error!("nobody is at work on that").hint("`due` lists the jobs"))?;
    job.halted = true;
    if matches!(job.task, Task::Breach | Task::Parapet) {
        job.left = job.length;
        lead!(play, "Work on {} is interrupted, and must start over.", job.subject(&play.game));
    } else {
        lead!(play, "Work on {} is halted.", job.subject(&play.game));
    }
    play.game.put(&job);
    Ok(())
}
