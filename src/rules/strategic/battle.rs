//! A battle, round by round, and what follows it.

use std::collections::BTreeMap;

use super::army::Quality;
use super::attack::{self, Edge};
use super::force::{Force, Member};
use super::unit::UnitType;
use super::{Army, FORTIFIED, Fall, HIT_ORDER, Order, SET, Table, Town, siege};
use crate::campaign::field::fields;
use crate::campaign::{Behaviour, Game, Id, Kind, Tracked};
use crate::error::{Result, error};
use crate::grammar::{Args, Command, Param};
use crate::journal::Weight;
use crate::number::Decimal;
use crate::play::{Outcome, Play, deed, lead, say, tip, why};
use crate::report;
use crate::rules::Side;
use crate::text::{count, grouped};

const FORCES: &[Kind] = &[Kind::Army, Kind::Town];
const UNITS: &[Kind] = &[Kind::Unit, Kind::Regiment];

fields! {
    /// A battle that has not been broken off.
    pub struct Battle {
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
}

impl Behaviour for Tracked<Battle> {
    fn glance(&self, _: &Game) -> Result<String> {
        Ok(format!("{} fought", count(self.rounds, "round")))
    }
}

impl Tracked<Battle> {
    fn involves(&self, force: Id) -> bool {
        [self.attacker, self.defender].contains(&Some(force))
    }

    fn between(first: Id, second: Id, game: &Game) -> Option<Self> {
        game.all::<Battle>()
            .find(|battle| battle.involves(first) && battle.involves(second))
            .cloned()
    }

    fn open(play: &mut Play, attacker: &Force, defender: &Force) -> Self {
        Self::between(attacker.id, defender.id, &play.game).unwrap_or_else(|| {
            let battle = Battle {
                attacker: Some(attacker.id),
                defender: Some(defender.id),
                ..Battle::default()
            };
            play.game.make(&format!("{} v {}", attacker.name, defender.name), None, battle)
        })
    }

    fn count_losses(&mut self, force: &Force, table: &Table) {
        let is_attacker = self.attacker == Some(force.id);
        let total =
            if is_attacker { &mut self.attacker_casualties } else { &mut self.defender_casualties };
        *total = total.saturating_add(force.casualties(table));
    }

    /// Ends the battle: both sides count the cost, and regroup.
    pub fn close(self, play: &mut Play) -> Result<()> {
        let table = play.game.table::<Table>()?;
        play.game.remove(self.id);
        for (id, lost) in
            [(self.attacker, self.attacker_casualties), (self.defender, self.defender_casualties)]
        {
            let Some(id) = id.filter(|&id| play.game.thing(id).is_some()) else { continue };
            let mut force = Force::of(id, &play.game)?;
            if lost == 0 && force.fresh() as usize == force.members.len() {
                continue;
            }
            force.regroup(play)?;
            force.save(&mut play.game);
            let prisoners = grouped(table.battle.prisoners.times(lost).round_up());
            say!(
                play,
                "{} lost {} ({prisoners} prisoners), and regroups as {}.",
                force.name,
                grouped(lost),
                force.describe()
            );
        }
        Ok(())
    }
}

pub const BATTLE: Command = Command {
    about: "One round; you decide after each whether to go on, `commit` reserves, `break-off` or `pursue`. In the first, a fort, \
        an entrenched army or a higher tech level has one free fire. Then both fire at once, as in `attack`. A brigade's hit \
        shatters a brigade or {rulings.regiments-per-hit} regiments; a regiment's, one unit. Fresh units are hit first, unless \
        you name others, and a hit destroys a shattered one. Against a town it is an assault. Dice: the free fire, the \
        attacker's, the defender's; each by brigades and then regiments, from the highest value down.",
    params: &[
        Param::name("attacker", &[Kind::Army]).required(),
        Param::name("defender", FORCES).required(),
        Param::flag("rough"),
        Param::name("army", FORCES).after("better"),
        Param::name("unit", UNITS).many(),
    ],
    gives: "`outcome` (open, attacker, defender, both-spent); `attacker_hits`, `attacker_shattered`, `attacker_destroyed`, \
        and the same for the defender",
    examples: &[
        "add army Eugene infantry 4",
        "add army Villars infantry 3 cavalry 1",
        "odds until battle Eugene Villars",
        "battle Eugene Villars",
        "break-off",
    ],
    goal: Some(("The attacker wins", "round")),
    ..Command::rule("battle", "one round of a battle", battle)
};

fn tech_level(side: Option<Id>, game: &Game, table: &Table) -> Decimal {
    game.get::<Side>(side).and_then(|side| side.tl).unwrap_or(table.battle.full_tl)
}

/// How two forces stand towards each other.
struct Field {
    edges: [Edge; 2],
    /// Whether each side's guards count, and whether all its units do as guards.
    guards: [(bool, bool); 2],
    free_fire: Option<&'static str>,
}

impl Field {
    fn survey(play: &mut Play, battle: &Battle, [attacker, defender]: &[Force; 2]) -> Result<Self> {
        let (game, table) = (&play.game, play.game.table::<Table>()?);
        let rule = &table.battle;
        let held = game.get::<Army>(defender.id);
        let months = game.get::<Town>(defender.id).and_then(|town| town.besieged).zip(game.date());
        let is_sapped = attacker.has_fresh(UnitType::Engineers)
            && months.is_some_and(|(opened, now)| {
                now.month().since(opened.month()) >= table.surrender.engineer_months
            });
        let is_fort = defender.has_fresh(UnitType::Fort) && !is_sapped;
        let tl = [attacker, defender].map(|force| tech_level(force.side, game, table));
        let is_rough = battle.rough || is_fort || held.is_some_and(|army| army.terrain.is_rough());
        let quality = [attacker, defender]
            .map(|force| game.get::<Army>(force.id).map(|army| army.quality).unwrap_or_default());
        let edges = [0, 1].map(|own| Edge {
            better: match battle.better {
                Some(better) => better == [attacker.id, defender.id][own],
                None => quality[own] == Quality::Better && quality[1 - own] != Quality::Better,
            },
            poor: quality[own] == Quality::Poor,
            guards: false,
            rough: own == 0 && is_rough && tl[1] >= rule.full_tl,
            tl: tl[own],
        });
        let guards = [(attacker, defender), (defender, attacker)].map(|(own, foe)| {
            match game.get::<Side>(own.side) {
                Some(side) => (
                    !side.peace,
                    !side.peace && foe.side.is_some_and(|foe| side.enraged_by.contains(&foe)),
                ),
                None => (true, false),
            }
        });
        let outclasses = (tl[1] >= rule.full_tl && tl[0] <= rule.middle_tl)
            || (tl[1] >= rule.middle_tl && tl[0] <= rule.low_tl);
        let reasons = [
            (is_fort, "a fort"),
            (held.is_some_and(|army| army.entrenched), "entrenched"),
            (outclasses, "higher tech"),
        ];
        let free_fire = reasons
            .into_iter()
            .find(|(holds, _)| *holds && battle.rounds == 0)
            .map(|(_, reason)| reason);
        if is_sapped {
            why!(play, "After so long a siege, the engineers make the fort a field unit.");
        } else if free_fire.is_some() {
            play.assumes(FORTIFIED);
        }
        Ok(Self { edges, guards, free_fire })
    }

    /// One side's fire: its brigades' hits, and its regiments'.
    fn fire(&self, play: &mut Play, force: &Force, own: usize, label: &str) -> Result<[u32; 2]> {
        let table = play.game.table::<Table>()?;
        let (count_guards, all_elite) = self.guards[own];
        let mut groups = BTreeMap::new();
        for member in force.members.iter().filter(|member| member.is_engaged()) {
            let edge =
                Edge { guards: all_elite || (member.guards && count_guards), ..self.edges[own] };
            *groups
                .entry((
                    member.sort.is_regiment(),
                    std::cmp::Reverse(edge.applied_to(member.value, table)),
                ))
                .or_insert(0) += 1;
        }
        why!(play, "{}: {}.", force.name, self.edges[own].describe());
        play.thrown_by(force.side);
        let mut hits = [0; 2];
        for ((is_regiment, value), units) in
            groups.into_iter().filter(|((_, value), _)| value.0 > 0)
        {
            let need = attack::need(play, value.0)?;
            let class = if is_regiment { "regiments" } else { "brigades" };
            hits[usize::from(is_regiment)] +=
                play.hits(format_args!("{label} of {}, {class}", force.name), units, need)?;
        }
        Ok(hits)
    }
}

fn land(
    play: &mut Play,
    [brigades, regiments]: [u32; 2],
    on: &mut Force,
    picks: &mut Vec<Id>,
) -> Result<u32> {
    let per_hit = play.game.table::<Table>()?.rulings.regiments_per_hit.get();
    if on.count(|member| member.sort.is_regiment()) > 0 {
        play.rests_on(SET, "regiments-per-hit");
    }
    (0..brigades).for_each(|_| on.take_hit(per_hit.into(), picks));
    (0..regiments).for_each(|_| on.take_hit(1, picks));
    Ok(brigades + regiments)
}

fn opponents(play: &mut Play, args: &Args, keys: [&str; 2]) -> Result<[Force; 2]> {
    let [first, second] = keys.map(|key| Force::of(args.id(key).unwrap_or_default(), &play.game));
    let pair = [first?, second?];
    if pair[0].id == pair[1].id {
        return Err(error!("{} cannot fight itself", pair[0].name).hint("name two armies"));
    } else if pair[0].side.is_some() && pair[0].side == pair[1].side {
        play.refuse(error!("{} and {} are on the same side", pair[0].name, pair[1].name))?;
    }
    Ok(pair)
}

fn battle(play: &mut Play, args: &Args) -> Result<Outcome> {
    let table = play.game.table::<Table>()?;
    let mut forces = opponents(play, args, ["attacker", "defender"])?;
    let [attacker, defender] = &forces;
    if defender.members.is_empty() {
        let hint = format!(
            "give it some, like `set {} infantry 2`; a town may have `fort 6`",
            defender.name.typed()
        );
        return Err(error!("{} has no units", defender.name).hint(hint));
    } else if attacker.count(Member::is_engaged) == 0 {
        play.refuse(
            error!("{} has nothing fresh in line to attack with", attacker.name)
                .hint("`commit` its reserve"),
        )?;
    } else if play.game.get::<Army>(attacker.id).is_some_and(|army| army.encamped) {
        play.refuse(error!("{} is encamped, and cannot attack", attacker.name))?;
    }
    let mut battle = Tracked::<Battle>::open(play, attacker, defender);
    battle.rough |= args.has("rough");
    battle.better = args.id("army").or(battle.better);
    let field = Field::survey(play, &battle, &forces)?;
    let mut picks: Vec<Id> = args.ids("unit").collect();
    play.assumes(HIT_ORDER);

    let [attacker, defender] = &mut forces;
    let mut hits = [0; 2];
    if let Some(reason) = field.free_fire {
        let free = field.fire(play, defender, 1, "free fire")?;
        hits[1] = land(play, free, attacker, &mut picks)?;
        say!(play, "{} has free fire ({reason}): {}.", defender.name, count(hits[1], "hit"));
    }
    let volleys = [field.fire(play, attacker, 0, "fire")?, field.fire(play, defender, 1, "fire")?];
    hits[0] += land(play, volleys[0], defender, &mut picks)?;
    hits[1] += land(play, volleys[1], attacker, &mut picks)?;
    battle.rounds = battle.rounds.saturating_add(1);
    for force in &forces {
        force.save(&mut play.game);
        battle.count_losses(force, table);
    }
    play.game.put(&battle);
    report(play, battle, &forces, hits)
}

fn report(
    play: &mut Play,
    battle: Tracked<Battle>,
    forces: &[Force; 2],
    hits: [u32; 2],
) -> Result<Outcome> {
    let table = play.game.table::<Table>()?;
    let [attacker, defender] = forces;
    let stands = [attacker, defender].map(|force| force.count(Member::is_engaged) > 0);
    let (outcome, spent) = match stands {
        [true, true] => ("open", None),
        [true, false] => ("attacker", Some(defender.name.as_str())),
        [false, true] => ("defender", Some(attacker.name.as_str())),
        [false, false] => ("both-spent", Some("Each side")),
    };
    deed!(play, "{} attacks {}.", attacker.name, defender.name);
    lead!(
        play,
        "ROUND {}. {}",
        battle.rounds,
        spent.map_or("Both still stand.".into(), |who| format!("{who} has nothing fresh in line."))
    );
    if !play.weighing {
        let mut sheet =
            report::Table::new(["", "hits", "shattered", "destroyed", "casualties", "fresh"]);
        for (force, hits) in forces.iter().zip(hits) {
            let figures = [
                hits,
                force.newly(Order::Shattered),
                force.newly(Order::Destroyed),
                force.casualties(table),
                force.fresh(),
            ];
            sheet.row([force.name.to_string()].into_iter().chain(figures.map(grouped)));
        }
        play.story.body.table(sheet);
    }
    forces.iter().for_each(|force| siege::lift_if_spent(play, force));
    match play.game.get::<Town>(defender.id).cloned() {
        Some(mut town) if stands[0] && defender.fresh() == 0 => {
            town.besieger = Some(attacker.id);
            siege::fall(play, &mut town, Fall::Stormed)?;
            battle.close(play)?;
        }
        _ if spent.is_some() => tip!(play, "Now `pursue`, `commit` a reserve, or `break-off`."),
        _ => tip!(play, "Now go on with `again`, `commit` a reserve, or `break-off`."),
    }
    Ok(Outcome::new()
        .with("outcome", outcome)
        .with("attacker_hits", hits[0])
        .with("attacker_shattered", attacker.newly(Order::Shattered))
        .with("attacker_destroyed", attacker.newly(Order::Destroyed))
        .with("defender_hits", hits[1])
        .with("defender_shattered", defender.newly(Order::Shattered))
        .with("defender_destroyed", defender.newly(Order::Destroyed))
        .major_if(spent.is_some())
        .won_if(stands == [true, false])
        .lost_if(!stands[0]))
}

pub const COMMIT: Command = Command {
    about: "Brings an army's reserve into line, or just the units named. `set UNIT reserve` holds one back.",
    params: &[Param::name("army", FORCES), Param::name("unit", UNITS).many()],
    usage: Some("ARMY | UNIT…"),
    examples: &["add army Eugene infantry 4", "set inf4-Eugene reserve", "commit Eugene"],
    ..Command::rule("commit", "commit reserves", commit)
};

fn commit(play: &mut Play, args: &Args) -> Result<Outcome> {
    let named: Vec<Id> = args.ids("unit").collect();
    let game = &play.game;
    let army_of =
        |id: Id| game.thing(id)?.owner().or_else(|| game.get::<crate::rules::Regiment>(id)?.army);
    let army = args.id("army").or_else(|| army_of(*named.first()?));
    let mut force = Force::of(
        army.ok_or_else(|| error!("commit what?").hint("name an army, or its units"))?,
        game,
    )?;
    let is_called =
        |member: &Member| member.reserve && (named.is_empty() || named.contains(&member.id));
    let committed = force.count(is_called);
    if committed == 0 {
        return Err(error!("{} has no such reserve", force.name)
            .hint("`set UNIT reserve` holds a unit back"));
    }
    force
        .members
        .iter_mut()
        .filter(|member| is_called(member))
        .for_each(|member| member.reserve = false);
    force.save(&mut play.game);
    lead!(
        play,
        "{} commits {}: {} fresh in line.",
        force.name,
        count(committed, "unit"),
        force.count(Member::is_engaged)
    );
    Ok(Outcome::new())
}

pub const BREAK_OFF: Command = Command {
    about: "Ends a battle. Each side's casualties are {battle.casualties} of a unit's men for shattering it and as many again for \
        destroying it, {battle.prisoners} of them prisoners. Both regroup.",
    params: &[Param::name("army", FORCES)],
    examples: &[
        "add army Eugene infantry 4",
        "add army Villars infantry 4",
        "battle Eugene Villars",
        "break-off",
    ],
    ..Command::rule("break-off", "end a battle, and regroup", break_off)
};

fn break_off(play: &mut Play, args: &Args) -> Result<Outcome> {
    let game = &play.game;
    let mut battles = game.select::<Battle>(|battle| {
        args.id("army").map_or(game.sees(battle), |army| battle.involves(army))
    });
    match (battles.pop(), battles.is_empty()) {
        (None, _) => Err(error!("no such battle is being fought").hint("`battle` begins one")),
        (Some(_), false) => {
            Err(error!("more than one battle is being fought").hint("name an army"))
        }
        (Some(battle), true) => {
            lead!(play, "{} is broken off, after {}.", battle.name, count(battle.rounds, "round"));
            battle.close(play).map(|()| Outcome::new())
        }
    }
}

pub const PURSUE: Command = Command {
    about: "Only against an army with nothing fresh left, reserve included: each fresh cavalry unit destroys one unit, with \
        no throw. It ends the battle, and both regroup.",
    params: &[
        Param::name("winner", FORCES).required(),
        Param::name("loser", &[Kind::Army]).required(),
    ],
    gives: "`destroyed`",
    examples: &[
        "add army Eugene cavalry 2",
        "add army Villars infantry 1",
        "set inf1-Villars shattered",
        "pursue Eugene Villars",
    ],
    ..Command::rule("pursue", "ride down a beaten army", pursue)
};

fn pursue(play: &mut Play, args: &Args) -> Result<Outcome> {
    let [winner, mut loser] = opponents(play, args, ["winner", "loser"])?;
    let horse = winner.count(|member| member.is_fresh() && member.sort.is_horse());
    if loser.fresh() > 0 {
        play.refuse(error!(
            "{} still has {}, and cannot be pursued",
            loser.name,
            count(loser.fresh(), "fresh unit")
        ))?;
    } else if horse == 0 {
        return Err(
            error!("{} has no fresh cavalry", winner.name).hint("`break-off` ends the battle")
        );
    }
    let remnants = loser.members.iter_mut().filter(|member| !member.is_fresh());
    remnants.take(horse as usize).for_each(Member::hit);
    loser.save(&mut play.game);
    let destroyed = loser.newly(Order::Destroyed);
    lead!(
        play,
        "PURSUIT. The horse of {} destroy {} of {}.",
        winner.name,
        count(destroyed, "unit"),
        loser.name
    );
    let mut battle = Tracked::<Battle>::open(play, &winner, &loser);
    battle.count_losses(&loser, play.game.table()?);
    battle.close(play)?;
    Ok(Outcome::new().with("destroyed", destroyed).weight(Weight::Major))
}
