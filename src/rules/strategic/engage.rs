//! One round of an action between two fleets.

use super::broadside::{self, Damage, Effect};
use super::round::Victor;
use super::{Fleet, LINES, SET, Ship, scouting};
use crate::engine::prelude::*;

arguments! {
    struct Engage {
        /// the fleet that attacks
        attacker: Tracked<Fleet> => called("fleet").marked_by(&["between"]),
        /// the fleet that it attacks
        defender: Tracked<Fleet> => called("fleet").target().marked_by(&["with"]),
        /// ships in pairs, each followed by her target
        picks: Vec<Tracked<Ship>> => called("ship").bystander(),
    }
}

results! {
    struct Engaged {
        outcome: Victor,
        attacker_hits: u32,
        attacker_sunk: u32,
        defender_hits: u32,
        defender_sunk: u32,
    }
}

pub fn command() -> Command {
    Command::new("engage", "one round between two fleets", engage)
        .about(
            "Every ship of both fleets fires a `broadside` at once, so one that sinks still \
            replies. They pair off in the order they were added, and the longer line doubles up; \
            name a ship and then her target to change that. Ships with one target fire as one. \
            Dice: at each of the second fleet's ships in turn, and then at the first's.",
        )
        .examples(&[
            "add fleet Byng",
            "add frigate Kent fleet Byng",
            "add fleet Forbin",
            "add frigate Aigle fleet Forbin",
            "odds until engage Byng Forbin",
            "engage Byng Forbin",
        ])
        .one_against_one("a fleet fires once in a round: give each action a line of its own")
        .until("The attacker wins", "round")
}

/// What one fleet's fire has done.
#[derive(Default, Clone, Copy, PartialEq, Eq, Hash)]
struct Toll {
    hits: u32,
    sunk: u32,
}

fn engage(play: &mut Play, Engage { attacker, defender, picks }: Engage) -> Result<Engaged> {
    // Taken before any damage, which is what makes the fire simultaneous.
    let lines = lines_of_battle(play, [&attacker, &defender])?;
    check_picks(&picks, &lines)?;
    // A pick lapses when her target has sunk, so that `again` goes on.
    let picks = Vec::from_iter(picks.chunks(2).filter(|pair| pair[1].is_afloat()));
    attempt!(play, "{} engages {}.", attacker, defender);
    play.assumes(LINES);
    let ships = lines.iter().flatten().map(|ship| ship.id);
    scouting::share_fight(play, ships.chain([attacker.id, defender.id]));
    row!(play, header ["", "fired on by", "hits", "result"]);
    let targets = [0, 1].map(|own| lines[1 - own].iter().map(move |target| (own, target)));
    let [attack, defence] = play.fold(
        targets.into_iter().flatten(),
        [Toll::default(); 2],
        |play, tolls, (own, target)| {
            let foes = &lines[1 - own];
            let aims_at_her = |&(place, ship): &(usize, &Tracked<Ship>)| {
                let pick = picks.iter().find(|pair| pair[0].id == ship.id).map(|pair| &pair[1]);
                ship.attack > 0 && pick.unwrap_or(&foes[place % foes.len()]).id == target.id
            };
            let firers = lines[own].iter().enumerate().filter(aims_at_her).map(|(_, ship)| ship);
            fire(play, &Vec::from_iter(firers), target.clone(), &mut tolls[own])
        },
    )?;

    let left = [&attacker, &defender].map(|fleet| fleet.ships(&play.game));
    let outcome = Victor::of(left.each_ref().map(|ships| !ships.is_empty()));
    let is_gone = |ship: &&Tracked<Ship>| left.iter().flatten().all(|it| it.id != ship.id);
    let sunk = Vec::from_iter(lines.iter().flatten().filter(is_gone).map(|ship| ship.loud()));
    let lost = if sunk.is_empty() { "NO SHIP".into() } else { Phrase::list(&sunk, "and") };
    match outcome {
        Victor::Open => lead!(play, "{} LOST. Both fleets can fight on.", lost),
        Victor::Attacker => lead!(play, "{} LOST. {} has no ship left.", lost, defender),
        Victor::Defender => lead!(play, "{} LOST. {} has no ship left.", lost, attacker),
        Victor::BothSpent => lead!(play, "{} LOST. Neither fleet has a ship left.", lost),
    }
    let is_silenced = left.iter().flatten().all(|ship| ship.attack == 0);
    play.outcome.miss_if(attack.hits + defence.hits == 0).major_if(!sunk.is_empty());
    play.outcome.lost_if(left[0].is_empty() || is_silenced).won_if(outcome == Victor::Attacker);
    Ok(Engaged {
        outcome,
        attacker_hits: attack.hits,
        attacker_sunk: defence.sunk,
        defender_hits: defence.hits,
        defender_sunk: attack.sunk,
    })
}

fn lines_of_battle(
    play: &mut Play,
    fleets: [&Tracked<Fleet>; 2],
) -> Result<[Vec<Tracked<Ship>>; 2]> {
    let [first, second] = fleets;
    if first.id == second.id {
        return Err(error!("{} cannot fight itself", first.name).hint("name two fleets"));
    } else if play.game.are_allies(first.side, second.side) {
        super::siege::refuse_between_allies(play, first.side, second.side)?;
    } else if first.side.is_some() && first.side == second.side {
        play.refuse(error!("{} and {} are on the same side", first.name, second.name))?;
    }
    let lines = fleets.map(|fleet| fleet.ships(&play.game));
    for (fleet, line) in fleets.iter().zip(&lines) {
        fleet.check_in_reach(play)?;
        if line.is_empty() {
            let hint = format!("`add frigate NAME fleet {}` gives it one", fleet.name.typed());
            return Err(error!("{} has no ship afloat", fleet.name).hint(hint));
        } else if let Some(ship) = line.iter().find(|ship| ship.full_defence == 0) {
            let hint = format!("`set {} attack N defence N`", ship.name.typed());
            return Err(error!("{} has no values to fight with", ship.name).hint(hint));
        }
    }
    Ok(lines)
}

fn check_picks(picks: &[Tracked<Ship>], lines: &[Vec<Tracked<Ship>>; 2]) -> Result<()> {
    let line_of = |ship: &Tracked<Ship>| lines.iter().position(|line| line[0].fleet == ship.fleet);
    for pair in picks.chunks(2) {
        let places = Vec::from_iter(pair.iter().filter_map(line_of));
        if !matches!(places[..], [0, 1] | [1, 0]) {
            return Err(error!("{} has no target in the other fleet", pair[0].name)
                .hint("name ships in pairs: one that fires, and then her target"));
        }
    }
    Ok(())
}

fn fire(
    play: &mut Play,
    firers: &[&Tracked<Ship>],
    mut target: Tracked<Ship>,
    toll: &mut Toll,
) -> Result<()> {
    let Some(first) = firers.first() else { return Ok(()) };
    let (attack, name) =
        (firers.iter().map(|ship| ship.attack).fold(0, u32::saturating_add), target.name.clone());
    play.thrown_by(first.side);
    let Damage { hits, outcome, .. } =
        broadside::fire(play, format_args!("broadside at {name}"), attack, &mut target)?;
    if outcome == Effect::Damaged {
        play.rests_on(SET, "ship-penalty");
    }
    // Her whole summary would tell the enemy more than he can see.
    let Ship { attack, full_attack, defence, full_defence, fate, .. } = *target;
    let state = match target.is_afloat() {
        true => format!("attack {attack}/{full_attack}, defence {defence}/{full_defence}"),
        false => fate.to_string().to_uppercase(),
    };
    row!(play, [target, Phrase::join(firers, ", "), hits, state]);
    toll.hits += hits;
    toll.sunk += u32::from(!target.is_afloat());
    Ok(())
}
