//! Making and ending an alliance.

use super::Matter;
use crate::engine::command::AsStep;
use crate::engine::kinds::Side;
use crate::engine::prelude::*;
use crate::model::{Alliance, Alliances, Readers};

/// Announced when two sides have become allies.
pub struct Allied;

arguments! {
    struct Sides {
        /// the two sides
        sides: Vec<Tracked<Side>> => called("side").required().marked_by(&["between", "of"]),
        /// the second of them
        other: Option<Tracked<Side>> => called("side").after("with").marked_by(&["to"]).bystander(),
    }
}

pub fn commands() -> [Command; 2] {
    let examples = [
        "add side Britain",
        "add side Prussia",
        "ally Britain Prussia",
        "end-alliance Britain Prussia",
    ];
    [
        Command::new("ally", "make two sides allies", ally)
            .about(
                "Allies pass one another, use each other's magazines and fortresses, fight side by \
                side, and share their sightings. A battle between them is refused. An ally's ally \
                is no friend until it is allied too. `end-alliance` ends it.",
            )
            .examples(&examples[..3]),
        Command::new("end-alliance", "make allies enemies again", end)
            .about(
                "From now on their armies halt where they meet. Each keeps what it has been told.",
            )
            .examples(&examples),
    ]
    .map(|command| command.for_the_referee().step(AsStep::Never).without_steps())
}

impl Sides {
    fn pair(self) -> Result<[Tracked<Side>; 2]> {
        match <[_; 2]>::try_from(Vec::from_iter(self.sides.into_iter().chain(self.other))) {
            Ok([one, other]) if one.id != other.id => Ok([one, other]),
            _ => Err(error!("an alliance is between two sides").hint("give each pair a line")),
        }
    }
}

fn ally(play: &mut Play, sides: Sides) -> Result<()> {
    let [one, other] = sides.pair()?;
    let mut alliances = play.game.single::<Alliances>();
    let alliance = Alliance { sides: [one.id, other.id], is_secret: play.is_secret() };
    let old = alliances.0.extract_if(.., |old| old.partner_of(one.id) == Some(other.id)).last();
    // One that was secret may be made again in the open.
    if old.is_some_and(|old| !old.is_secret || alliance.is_secret) {
        return Err(error!("{} and {} are allies already", one.name, other.name)
            .hint("`end-alliance` ends that"));
    }
    alliances.0.push(alliance);
    play.game.put_single(alliances);
    tell(play, alliance, phrase!("{} and {} ARE ALLIES.", one, other));
    let mut assumed = play.set.offered::<Box<dyn super::Forces>>();
    if let Some(assumption) = assumed.find_map(|forces| forces.assumption(Matter::Alliance)) {
        play.assumes(assumption);
    }
    play.share_sightings(one.id, other.id)?;
    play.share_sightings(other.id, one.id)?;
    play.announce(&Allied)
}

fn end(play: &mut Play, sides: Sides) -> Result<()> {
    let [one, other] = sides.pair()?;
    let mut alliances = play.game.single::<Alliances>();
    let old = alliances.0.extract_if(.., |old| old.partner_of(one.id) == Some(other.id)).last();
    let Some(old) = old.filter(|_| play.game.are_allies(Some(one.id), Some(other.id))) else {
        return Err(error!("{} and {} are not allies", one.name, other.name)
            .hint("`show sides` says who is"));
    };
    play.game.put_single(alliances);
    let ended = Alliance { is_secret: old.is_secret || play.is_secret(), ..old };
    tell(play, ended, phrase!("The alliance of {} and {} IS AT AN END.", one, other));
    Ok(())
}

fn tell(play: &mut Play, alliance: Alliance, news: Phrase) {
    if alliance.readers() != Readers::EVERYONE {
        play.keep_for(alliance.sides);
    }
    lead!(play, "{}", news);
    play.outcome.weight = Weight::Major;
}
