//! Storming a wall, and the end of the siege.

use super::Masonry;
use super::clock::Clock;
use super::cover::{self, Defenders, Position};
use crate::engine::prelude::*;
use crate::model::{Audience, Thing};
use crate::rules::common::{Fall, Regiment, Role, Side};
use crate::rules::siege::{ENDINGS, End, Siege, Wall, side_in};

choice! {
    pub enum Verdict: "outcome" { Carried = "carried", Repulsed = "repulsed" }
}

arguments! {
    struct Storm {
        /// the wall that is stormed
        wall: Option<Tracked<Wall>> => target(),
        /// the besieger goes up by ladders
        escalade: bool => marked_by(&["by"]),
        /// how many tactical units defend it
        units: Option<Decimal> => beside("wall").marked_by(&["against", "held by", "defended by"]),
        /// how it has ended
        outcome: Option<Verdict>,
        /// the regiments that defend it
        regiments: Vec<Id> [Regiment] => called("regiment").bystander().rare().marked_by(&["held by", "defended by", "against"]),
        /// who makes the assault
        stormers: Vec<Id> [Regiment | Side] => called("stormer").after("with").actor(),
    }
}
results! {
    struct Stormed { points: Option<Decimal>, outcome: Option<Verdict>, fallen: Option<bool> }
}

pub fn command() -> Command {
    Command::new("storm", "assault a breach or a wall", storm)
        .turning_point()
        .about(
            "The besieger storms a breach, where each defending unit adds {cover.breach} points, \
            or goes up by `escalade`, where each adds {rulings.escalade-points}. Give their \
            number, or name the defender's regiments, which count for the share of their starting \
            men that they still have. The melee is the base game's: record its \
            losses with `lose`, and its end with `storm carried` or `storm repulsed`. We assume \
            that the fortress falls with its main wall, and not with an outwork.",
        )
        .examples(&["add wall scarp breached", "storm scarp 2 units", "storm carried"])
        .gives("`points`, or `outcome` (carried, repulsed) and `fallen`")
}

fn storm(play: &mut Play, args: Storm) -> Result<Stormed> {
    let stormed = under_way(&play.game);
    let wall = match args.wall.or(stormed.clone()) {
        Some(wall) => wall,
        None if args.outcome.is_some() => {
            let hint = "name the wall; or `end-siege fallen` records the fall of the fortress";
            return Err(error!("no storm is under way").hint(hint));
        }
        None => obvious_wall(&play.game, args.escalade)?,
    };
    if let Some(end) = over(&play.game).filter(|_| args.outcome.is_none()) {
        play.refuse_repeat(error!("{end}"))?;
    } else if is_carried(&wall, &play.game) {
        let hint = format!("if it has been retaken, `set {} carried no`", wall.name.typed());
        play.refuse(error!("{} has been carried already", wall.name).hint(hint))?;
    }
    let is_ending = args.outcome.is_some() && stormed.is_some_and(|it| it.id == wall.id);
    if wall.is_tracked() && !wall.breached && !args.escalade && !is_ending {
        play.refuse(error!("{} has no breach", wall.name).hint("for ladders, add `escalade`"))?;
    }
    play.acts(side_in(Role::Besieger, &play.game));
    let defender = wall.side.or(side_in(Role::Defender, &play.game));
    let stormers =
        Vec::from_iter(args.stormers.iter().filter_map(|&id| play.game.thing(id)).cloned());
    let is_defending =
        |thing: &&Thing| defender.is_some() && thing.side.or(Some(thing.id)) == defender;
    if let Some(thing) = stormers.iter().find(is_defending) {
        play.refuse(error!("{} defends the fortress, and cannot storm it", thing.name))?;
    }
    let is_outside =
        |thing: &&Thing| thing.side.zip(defender).is_some_and(|(own, held)| own != held);
    if let Some(thing) =
        args.regiments.iter().filter_map(|&id| play.game.thing(id)).find(is_outside)
    {
        let hint = format!("if it makes the assault, say `with {}`", thing.name.typed());
        play.refuse(error!("{} is not of the garrison", thing.name).hint(hint))?;
    }
    match args.outcome {
        Some(verdict) => decide(play, &wall, verdict),
        None => {
            let defenders = Defenders::of(play, args.units, &args.regiments)?;
            begin(play, &stormers, &wall, args.escalade, &defenders)
        }
    }
}

pub fn is_carried(wall: &Tracked<Wall>, game: &Game) -> bool {
    game.also::<Masonry, _>(wall).carried
}

/// The wall at which a storm is being fought.
pub fn under_way(game: &Game) -> Option<Tracked<Wall>> {
    let Clock { storm, secret_storm, .. } = game.single();
    game.get(
        secret_storm.filter(|_| game.audience() == Audience::Referee || game.peeks()).or(storm),
    )
}

/// The only wall that could be meant, or a stand-in if none is tracked.
fn obvious_wall(game: &Game, is_escalade: bool) -> Result<Tracked<Wall>> {
    let mut walls = game.select::<Wall>(|_| true);
    if !walls.iter().all(|wall| is_carried(wall, game)) {
        walls.retain(|wall| !is_carried(wall, game));
    }
    if walls.len() > 1 && !is_escalade && walls.iter().any(|wall| wall.breached) {
        walls.retain(|wall| wall.breached);
    }
    match &walls[..] {
        [] => Ok(Tracked::stand_in("the wall")),
        [only] => Ok(only.clone()),
        _ => Err(error!("storm which wall?").hint("name one; `show walls` lists them")),
    }
}

fn begin(
    play: &mut Play,
    stormers: &[Thing],
    wall: &Tracked<Wall>,
    is_escalade: bool,
    defenders: &Defenders,
) -> Result<Stormed> {
    let position = if is_escalade { Position::Escalade } else { Position::Breach };
    let points = cover::points(play, position, defenders)?;
    if wall.is_tracked() {
        let mut clock = play.game.single::<Clock>();
        let storm = if play.is_secret() { &mut clock.secret_storm } else { &mut clock.storm };
        *storm = Some(wall.id);
        play.game.put_single(clock);
    }
    if stormers.is_empty() {
        attempt!(play, "The besieger storms {} by the {position}.", wall);
    } else {
        attempt!(
            play,
            "A storm of {} by the {position}, with {}.",
            wall,
            Phrase::list(stormers, "and")
        );
    }
    let units = count(defenders.times(1).brief(), "unit");
    lead!(play, "STORM. {} POINTS to the defender, for {units}.", points.brief());
    if wall.is_tracked() {
        tip!(play, "Fight it by the base game; then `storm carried` or `storm repulsed`.");
    } else {
        tip!(play, "Fight it by the base game. If the fortress falls, `end-siege fallen`.");
    }
    Ok(Stormed { points: Some(points), outcome: None, fallen: None })
}

fn decide(play: &mut Play, wall: &Tracked<Wall>, verdict: Verdict) -> Result<Stormed> {
    let mut clock = play.game.single::<Clock>();
    let ended =
        [&mut clock.storm, &mut clock.secret_storm].map(|at| at.take_if(|at| *at == wall.id));
    if ended.iter().any(Option::is_some) {
        play.game.put_single(clock);
    }
    play.assumes(ENDINGS);
    let has_fallen = verdict == Verdict::Carried && !wall.ravelin;
    lead!(play, "{} at {}.", verdict.to_string().to_uppercase(), wall);
    if has_fallen {
        say!(play, "The fortress has fallen.");
        Siege::finish(play, Some(Fall::Stormed))?;
    } else {
        if verdict == Verdict::Carried {
            play.game.update(wall.id, |outwork: &mut Masonry| outwork.carried = true);
        }
        say!(play, "The siege goes on.");
    }
    play.outcome.weight = Weight::Major;
    Ok(Stormed { points: None, outcome: Some(verdict), fallen: Some(has_fallen) })
}

/// How the siege has ended, if it has. Nothing is owed after that.
pub fn over(game: &Game) -> Option<String> {
    Siege::over(game).or_else(|| {
        let side = side_in(Role::Defender, game)?;
        let garrison = game.select::<Regiment>(|regiment| regiment.side == Some(side));
        (!garrison.is_empty() && garrison.iter().all(|regiment| game.is_out(regiment.id)))
            .then(|| format!("{}, we assume: the garrison has no men left", End::Fallen.verdict()))
    })
}
