//! A battle in progress, and the reckoning at its end.

use super::force::{Force, Member};
use super::{Army, Table, Town, army, figures, scouting};
use crate::base::calendar::Month;
use crate::base::text::grouped;
use crate::engine::prelude::*;

fields! {
    /// A battle that has not been broken off.
    pub struct Battle: "battle", made by "battle" {
        /// who attacks
        attacker: Option<Id> [Army],
        /// who defends
        defender: Option<Id> [Army | Town],
        /// rounds fought
        rounds: u32,
        /// the ground is rugged or urban
        rough: bool,
        /// the better army, if not as their quality says
        better: Option<Id> [Army | Town],
        /// the attacker's casualties so far
        attacker_casualties: u32,
        /// the defender's casualties so far
        defender_casualties: u32,
    }
    bookkeeping {
        /// The regiments that stand for the armies, while it is on the table.
        figures: Vec<Id>,
        /// Those that the last round left with nothing fresh in line, as both sides could see.
        spent: Vec<Id>,
        /// The skipped month whose end would have broken it off, unless it has been fought on.
        outlasted: Option<Month>,
        /// The armies of other sides that have fought beside the attacker, and beside the defender.
        allies: [Vec<Id>; 2],
    }
}

impl Behaviour for Tracked<Battle> {
    fn summary(&self, _: &Game) -> Result<Phrase> {
        if self.is_on_the_table() {
            return Ok("on the table".into());
        }
        Ok(phrase!("{} fought", count(self.rounds, "round")))
    }
}

impl Battle {
    pub fn is_on_the_table(&self) -> bool {
        !self.figures.is_empty()
    }

    pub fn involves(&self, force: Id) -> bool {
        [self.attacker, self.defender].contains(&Some(force))
    }

    pub fn allies_of(&self, force: Id) -> &[Id] {
        &self.allies[usize::from(self.attacker != Some(force))]
    }

    /// All who fight as the attacker or the defender, in a battle that has begun.
    pub fn force(&self, id: Id, game: &Game) -> Result<Force> {
        let mut force = Force::of(id, game)?;
        for &ally in self.allies_of(id).iter().filter(|&&ally| game.thing(ally).is_some()) {
            force.join(Force::of(ally, game)?);
        }
        force.mingle(game);
        Ok(force)
    }

    /// Whether an army is in any battle, if only as an ally or as part of a garrison.
    pub fn is_fought_by(army: Id, game: &Game) -> bool {
        game.all::<Self>().any(|battle| {
            battle.involves(army)
                || battle.allies.iter().flatten().any(|&ally| ally == army)
                || army::within(battle.defender, game).iter().any(|within| within.id == army)
        })
    }

    /// The battle that two forces are fighting, begun if they are not.
    pub fn between([attacker, defender]: &[Force; 2], play: &mut Play) -> Tracked<Self> {
        let game = &mut play.game;
        let fought =
            game.all::<Self>().find(|it| it.involves(attacker.id) && it.involves(defender.id));
        let mut battle = fought.unwrap_or_else(|| {
            let name = format!("{} v {}", attacker.name, defender.name);
            let (attacker, defender) = (Some(attacker.id), Some(defender.id));
            game.make(&name, None, Self { attacker, defender, ..Self::default() })
        });
        for force in
            [attacker, defender].into_iter().filter(|force| game.get::<Army>(force.id).is_some())
        {
            let own = usize::from(battle.attacker != Some(force.id));
            let new = Vec::from_iter(
                force.armies.iter().filter(|ally| !battle.allies[own].contains(ally)),
            );
            battle.allies[own].extend(new);
        }
        scouting::share_battle(play, &battle);
        battle
    }

    pub fn count_losses(&mut self, force: &Force, table: &Table) {
        let is_attacker = self.attacker == Some(force.id);
        let total =
            if is_attacker { &mut self.attacker_casualties } else { &mut self.defender_casualties };
        *total = total.saturating_add(force.casualties(table));
        self.outlasted = None;
        self.spent.retain(|&id| id != force.id);
        self.spent.extend((force.count(Member::is_engaged) == 0).then_some(force.id));
    }
}

impl Tracked<Battle> {
    /// Ends the battle: both sides count the cost, and regroup.
    pub fn close(mut self, play: &mut Play) -> Result<()> {
        scouting::share_battle(play, &self);
        if self.is_on_the_table() {
            figures::bring_back(play, &mut self, &[])?;
        }
        let table = play.game.table::<Table>()?;
        play.game.remove(self.id);
        for (id, lost) in
            [(self.attacker, self.attacker_casualties), (self.defender, self.defender_casualties)]
        {
            let Some(id) = play.game.thing(id).map(|thing| thing.id) else { continue };
            let mut force = Force::of(id, &play.game)?;
            if lost == 0 && self.force(id, &play.game)?.shattered() == 0 {
                continue;
            }
            let prisoners = grouped(table.battle.prisoners.times(lost).round_up());
            let allies = Vec::from_iter(
                self.allies_of(id).iter().filter_map(|&ally| play.game.get::<Army>(ally)),
            );
            let names = Phrase::list(
                [Phrase::of(&force)].into_iter().chain(allies.iter().map(Phrase::of)),
                "and",
            );
            let cost = phrase!("{} lost {} ({prisoners} prisoners)", names, grouped(lost));
            let is_apart = !play.game.readers(id).is_everyone() || !allies.is_empty();
            if is_apart {
                say!(play, "{}.", cost);
            }
            play.concerning(id, |play| {
                force.regroup(play)?;
                let left = match force.fresh() {
                    0 => "has nothing fresh left".into(),
                    _ => format!("regroups as {}", force.describe()),
                };
                let who = if is_apart { Phrase::of(&force) } else { phrase!("{}, and", cost) };
                say!(play, "{} {left}.", who);
                Ok(())
            })?;
            // Whoever has just stormed a town is now within it.
            let within = army::within(id, &play.game).into_iter();
            let attacker = play.game.thing(self.attacker).and_then(|army| army.side);
            for army in Vec::from_iter(
                within.filter(|army| !play.game.are_friends(army.side, attacker)).chain(allies),
            ) {
                play.concerning(army.id, |play| {
                    let mut force = Force::of(army.id, &play.game)?;
                    force.regroup(play)?;
                    say!(play, "{} regroups as {}.", army, force.describe());
                    Ok(())
                })?;
            }
        }
        scouting::after_battle(play, &self)
    }
}
