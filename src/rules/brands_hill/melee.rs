//! Melee.

use super::table::{D10, MeleeTie};
use super::{SET, Sheet, Table, opponents};
use crate::dice::Contest;
use crate::engine::prelude::*;
use crate::rules::common::Regiment;

choice! {
    pub enum Winner: "winner" { Attacker = "attacker", Defender = "defender" }
}

arguments! {
    pub struct Melee {
        /// the regiment that charges
        attacker: Option<Tracked<Sheet>>,
        /// the regiment that is charged
        defender: Option<Tracked<Sheet>> => target().marked_by(&["with", "into"]),
        /// the defender is on high ground
        hill: bool => beside("defender"),
        /// the defender is supported
        supported: bool => beside("defender"),
        /// the attacker is supported
        attacker_supported: bool => beside("attacker"),
        /// a regiment that supports its own side
        supporter: Option<Id> [Regiment] => called("regiment").after("supported-by").bystander(),
    }
}
results! { pub struct Fought { winner: Winner, attacker_dice: u32, defender_dice: u32 } }

/// The article has no melee of two against one, but only a unit in support.
pub const ONE_MELEE: &str =
    "one regiment fights, and another may support it: add `supported-by NAME`";

pub fn command() -> Command {
    Command::new("melee", "fight a melee", melee)
        .about(
            "The fight alone, once the defender has responded to the charge. Both take \
            {melee.contact} figure on contact. Each throws hit dice for its strength, \
            the figures on the enemy, {melee.support} for support and, defending high ground, \
            {melee.hill} more. Then each throws a d10 times its strength plus the figures now on \
            the enemy. The loser drops {melee.levels} levels, takes {melee.figures} more figure \
            and falls back {melee.fall-back}. `hill` and `supported` are the defender's; a \
            tracked regiment can have them as fields.",
        )
        .one_against_one(ONE_MELEE)
        .examples(&[
            "add regiment 50th casualties 1",
            "add regiment Prescott",
            "odds melee 50th Prescott hill supported",
            "melee 50th Prescott hill supported",
        ])
}

/// A regiment in a fight, with what the line says of it beside what its sheet does.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Fighter {
    pub regiment: Tracked<Sheet>,
    pub hill: bool,
    pub supported: bool,
}

fn melee(play: &mut Play, args: Melee) -> Result<Fought> {
    let [mut attacker, mut defender] = fighters(play, args)?;
    let fought = fight(play, &mut attacker, &mut defender)?;
    let winner = if fought.winner == Winner::Attacker { attacker } else { defender };
    lead!(play, "{} WINS.", winner.regiment.loud());
    Ok(fought)
}

/// The attacker and the defender that a line names.
pub fn fighters(play: &mut Play, args: Melee) -> Result<[Fighter; 2]> {
    let [attacker, defender] =
        opponents(play, [args.attacker, args.defender], ["attacker", "defender"])?;
    attempt!(play, "{} charges {}.", attacker.capital(), defender);
    let side = play.game.thing(args.supporter).and_then(|supporter| supporter.side);
    let [helps_attacker, helps_defender] =
        [&attacker, &defender].map(|it| side.is_some() && it.side == side);
    if args.supporter.is_some() && helps_attacker == helps_defender {
        return Err(error!("its side does not say whom that regiment supports")
            .hint("say `supported` for the defender, or `attacker-supported`"));
    }
    let supported = args.attacker_supported || helps_attacker;
    let attacker = Fighter { regiment: attacker, hill: false, supported };
    let supported = args.supported || helps_defender;
    Ok([attacker, Fighter { regiment: defender, hill: args.hill, supported }])
}

/// The sheets are kept true after every throw, since a firefight may be stopped at any of them.
pub fn fight(play: &mut Play, attacker: &mut Fighter, defender: &mut Fighter) -> Result<Fought> {
    let table @ Table { melee: rule, .. } = play.game.table()?;
    take_figures(play, &mut attacker.regiment, rule.contact.into());
    take_figures(play, &mut defender.regiment, rule.contact.into());

    let attacker_dice = hit_dice(play, attacker, &defender.regiment, false)?;
    let holds_hill = defender.hill || defender.regiment.hill;
    let defender_dice = hit_dice(play, defender, &attacker.regiment, holds_hill)?;
    let (attacker, defender) = (&mut attacker.regiment, &mut defender.regiment);
    let attacker_hits = strike(play, attacker, defender, attacker_dice)?;
    let defender_hits = strike(play, defender, attacker, defender_dice)?;
    say!(
        play,
        "Melee, {attacker_dice} dice against {defender_dice}: {} scores {}, {} {defender_hits}.",
        attacker,
        count(attacker_hits, "hit"),
        defender
    );

    let (attack, defence) = (weight(table, attacker, defender), weight(table, defender, attacker));
    play.rests_on(SET, "melee-tie");
    let order = play.contest(&Contest {
        sides: D10,
        throwers: [
            (&format_args!("{} to win, times {attack}", attacker.name), attack),
            (&format_args!("{} to win, times {defence}", defender.name), defence),
        ],
        sides_of: [attacker.side, defender.side],
        reroll_ties: table.rulings.melee_tie == MeleeTie::Reroll,
    })?;
    let (winner, loser) = match order.is_gt() {
        true => (Winner::Attacker, &mut *defender),
        false => (Winner::Defender, &mut *attacker),
    };

    loser.el = loser.el.saturating_sub(rule.levels.into());
    take_figures(play, loser, rule.figures.into());
    let back = rule.fall_back;
    say!(
        play,
        "{} falls back {back} squares, down to {}.",
        loser.capital(),
        count(loser.el, "level")
    );
    loser.leave_the_hill(play);
    loser.destroy_if_spent(play)?;
    play.outcome.major_if(loser.el == 0);
    let figures = |regiment: &Tracked<Sheet>| phrase!("{} on {}", regiment.casualties, regiment);
    say!(play, "Figures now: {}, {}.", figures(attacker), figures(defender));
    Ok(Fought { winner, attacker_dice, defender_dice })
}

/// Its strength, and the figures on its enemy.
fn weight(table: &Table, own: &Sheet, enemy: &Sheet) -> u32 {
    table.strength(own.el).saturating_add(enemy.casualties)
}

fn hit_dice(play: &mut Play, own: &Fighter, enemy: &Sheet, holds_hill: bool) -> Result<u32> {
    let table @ Table { melee: rule, .. } = play.game.table()?;
    let support = if own.supported || own.regiment.supported { rule.support } else { 0 };
    let hill = if holds_hill { rule.hill } else { 0 };
    play.rests_on(SET, "strength-bands");
    why!(
        play,
        "{}: strength {} + {} on the enemy + {support} support + {hill} hill.",
        own.regiment,
        table.strength(own.regiment.el),
        enemy.casualties
    );
    Ok(weight(table, &own.regiment, enemy).saturating_add(u32::from(support) + u32::from(hill)))
}

fn strike(
    play: &mut Play,
    own: &Tracked<Sheet>,
    enemy: &mut Tracked<Sheet>,
    dice: u32,
) -> Result<u32> {
    let need = play.game.table::<Table>()?.volley.hit;
    play.thrown_by(own.side);
    let hits = play.hits(format_args!("{} in melee", own.name), dice, need)?;
    take_figures(play, enemy, hits);
    Ok(hits)
}

fn take_figures(play: &mut Play, regiment: &mut Tracked<Sheet>, figures: u32) {
    regiment.casualties = regiment.casualties.saturating_add(figures);
    regiment.provoked = None;
    play.game.put(regiment);
}
