//! Repairing and spiking guns, and finding them room.

use super::order::{self, Step};
use super::table::{D6, SpikedGuns};
use super::{SET, Table, clock};
use crate::base::choice::Choice;
use crate::engine::prelude::*;
use crate::rules::common::{Regiment, Role};
use crate::rules::siege::{Condition, Gun, GunPlaced, side_in};

pub fn check_room(play: &mut Play, GunPlaced(battery): &GunPlaced) -> Result<()> {
    if !play.is_under(SET) {
        return Ok(());
    }
    let room = usize::from(play.game.table::<Table>()?.works.battery_guns);
    let takes_room = |gun: &Tracked<Gun>| {
        gun.battery == Some(battery.id) && gun.condition != Condition::Scrapped
    };
    if play.game.all().filter(takes_room).count() > room {
        play.refuse(error!("a battery holds {room} guns, and {} is full", battery.name))?;
    }
    Ok(())
}

pub fn is_repairable(gun: &Gun, game: &Game) -> Result<bool> {
    Ok(match gun.condition {
        Condition::Dismounted => true,
        Condition::Spiked => game.table::<Table>()?.rulings.spiked_guns == SpikedGuns::Repairable,
        Condition::Ready | Condition::Scrapped => false,
    })
}

choice! {
    pub enum Verdict: "outcome" { Repaired = "repaired", Out = "out", Scrapped = "scrapped" }
}
arguments! {
    struct Repair {
        /// the gun that is out of action
        gun: Option<Tracked<Gun>>,
    }
}
results! { struct Tried { outcome: Verdict } }

pub fn repair_command() -> Command {
    Command::new("repair", "try to repair a gun", repair)
        .done_by(&[])
        .about(
            "At the start of a turn, one d6 for a gun put out in an earlier one: on \
            {repair.ready} it is ready, and on {repair.scrapped} it is scrapped for good.",
        )
        .examples(&["add gun g1 condition dismounted", "repair g1 = 6", "odds until repair"])
        .until("Repaired", "turn")
}

fn repair(play: &mut Play, args: Repair) -> Result<Tried> {
    let rule = &play.game.table::<Table>()?.repair;
    let mut gun = args.gun.unwrap_or_else(|| Tracked::stand_in("a gun"));
    let (name, condition) = (&gun.name, gun.condition);
    if condition == Condition::Spiked {
        play.rests_on(SET, "spiked-guns");
    }
    if gun.is_tracked() && !is_repairable(&gun, &play.game)? {
        play.refuse(error!("{name} is {condition}, so there is no throw to repair it"))?;
    } else if gun.must_wait {
        let rule = "a gun has one throw at the start of each turn after it is put out";
        play.refuse_repeat(error!("{name} must wait: {rule}").hint("`next` begins one"))?;
    }

    play.thrown_by(gun.side);
    let outcome = play.read("repair", D6, Verdict::ALL, |face| match face {
        _ if rule.ready.0.contains(face) => Verdict::Repaired,
        _ if rule.scrapped.0.contains(face) => Verdict::Scrapped,
        _ => Verdict::Out,
    })?;
    attempt!(play, "The gunners work on {}.", gun);
    match outcome {
        Verdict::Repaired => {
            gun.condition = Condition::Ready;
            lead!(play, "REPAIRED. It may fire this turn.");
        }
        Verdict::Scrapped => {
            gun.condition = Condition::Scrapped;
            lead!(play, "SCRAPPED for good. Take it off the table.");
        }
        Verdict::Out => lead!(play, "STILL OUT. Try again next turn."),
    }
    gun.must_wait = outcome == Verdict::Out;
    play.game.put(&gun);
    if gun.is_tracked() {
        order::take(play, Step::Repairs);
    }
    play.outcome.miss_if(outcome == Verdict::Out);
    play.outcome.won_if(outcome == Verdict::Repaired).lost_if(outcome == Verdict::Scrapped);
    Ok(Tried { outcome })
}

choice! {
    pub enum Spiker: "spiker" { Gunner = "gunner", Engineer = "engineer" }
}
arguments! {
    struct Spike {
        /// the gun that is spiked
        gun: Option<Tracked<Gun>> => target(),
        /// who tries, if he has the skill
        spiker: Option<Spiker> => marked_by(&["with", "by"]),
    }
}
results! { struct Spiked { spiked: bool } }

pub fn spike_command() -> Command {
    Command::new("spike", "spike a gun in a sortie", spike)
.done_by(&[Regiment::KIND])
        .about(
            "In a sortie, one figure spikes a gun on {sortie.spike}, or on \
            {sortie.spike-skilled} if he is a gunner or an engineer. There is one try a gun a move.",
        )
        .examples(&["add gun g1", "action sortie", "spike g1 gunner = 3"])
        .until("Spiked", "move")
}

fn spike(play: &mut Play, args: Spike) -> Result<Spiked> {
    let rule = &play.game.table::<Table>()?.sortie;
    let mut gun = args.gun.unwrap_or_else(|| Tracked::stand_in("a gun"));
    if gun.condition != Condition::Ready {
        play.refuse(error!("{} is {} already", gun.name, gun.condition))?;
    } else if gun.tampered {
        let refusal = error!("there is one try a gun a move, and {} has had it", gun.name);
        play.refuse_repeat(refusal.hint("`next` begins another"))?;
    } else if gun.is_tracked() && !clock::is_action(&play.game) {
        let refusal = error!("guns are spiked in a sortie, and there is none");
        play.refuse_repeat(refusal.hint("`action sortie` begins one"))?;
    }

    let defender = side_in(Role::Defender, &play.game);
    play.acts(defender);
    play.thrown_by(defender);
    let need = if args.spiker.is_some() { rule.spike_skilled } else { rule.spike };
    let spiked = play.test("spike", need)?;
    attempt!(play, "The sortie reaches {}.", gun);
    if spiked {
        gun.put_out(Condition::Spiked);
        lead!(play, "SPIKED. The gun is out of action.");
    } else {
        lead!(play, "NOT SPIKED. Try again next move.");
    }
    gun.tampered = true;
    play.game.put(&gun);
    play.outcome.miss_if(!spiked).won_if(spiked);
    Ok(Spiked { spiked })
}
