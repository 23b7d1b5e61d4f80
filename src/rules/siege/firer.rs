//! Who fires when a command names a gun, a battery or a whole side.

use itertools::Itertools;

use super::{Battery, Condition, Gun, side_in};
use crate::base::limits;
use crate::dice::too_many_dice;
use crate::engine::prelude::*;
use crate::rules::common::Role;

/// The guns that fire in one command: tracked ones, or stand-ins for `N guns`.
pub struct Firer {
    pub guns: Vec<Tracked<Gun>>,
    pub side: Option<Id>,
    /// The guns, batteries and sides that the command named.
    pub named: Vec<Id>,
}

impl Firer {
    /// Of a battery or a side, the guns that can fire do so. A gun that is named must be able to.
    pub fn gather(play: &mut Play, named: &[Id], wanted: Option<u32>) -> Result<Self> {
        let (mut guns, mut side) = (Vec::new(), None);
        for &id in named {
            let Some(thing) = play.game.thing(id).cloned() else { continue };
            if side.zip(thing.party()).is_some_and(|(first, own)| first != own) {
                let refusal = error!("{} is not of the same side as the other guns", thing.name);
                play.refuse(refusal.hint("guns that fire together have one target"))?;
            }
            side = thing.party();
            let members = play.members::<Gun>(|gun| gun.answers_to(id));
            if members.is_empty() && wanted.is_none() {
                return Err(error!("{} has no tracked guns", thing.name)
                    .hint("say how many fire, like `2 guns`"));
            }
            guns.extend(those_able(play, members)?);
        }
        // Their dice come in the order in which they were named.
        let mut guns = guns.into_iter().unique_by(|gun| gun.id).collect_vec();
        let wanted = wanted.unwrap_or(guns.len().max(1) as u32);
        if wanted == 0 {
            return Err(error!("0 guns cannot fire").hint("say 1 or more"));
        } else if wanted > limits::DICE {
            return Err(too_many_dice());
        } else if !guns.is_empty() && wanted as usize > guns.len() {
            play.refuse(error!("only {} can fire", count(guns.len(), "gun")))?;
        }
        play.game.note_passing(4 * wanted as usize);
        guns.resize(wanted as usize, Tracked::stand_in("gun"));
        play.thrown_by(side);
        Ok(Self { guns, side, named: named.into() })
    }

    /// Credits the fire to the side in this role, unless the guns have a side of their own.
    pub fn fires_for(&self, play: &mut Play, role: Role) {
        let side = self.side.or_else(|| side_in(role, &play.game));
        play.thrown_by(side);
        play.acts(side);
    }

    pub fn is_named(&self) -> bool {
        !self.named.is_empty()
    }

    pub fn count(&self) -> u32 {
        self.guns.len() as u32
    }

    pub fn tracked(&self) -> impl Iterator<Item = &Tracked<Gun>> {
        self.guns.iter().filter(|gun| gun.is_tracked())
    }

    /// Those that were named, or that its guns stand in.
    pub fn batteries(&self, game: &Game) -> Vec<Tracked<Battery>> {
        let holds_a_gun = |id| self.guns.iter().any(|gun| gun.battery == Some(id));
        game.select(|battery| self.named.contains(&battery.id) || holds_a_gun(battery.id))
    }

    /// "g1 and g2", "grand (2 guns)" or "2 guns".
    pub fn told(&self, game: &Game) -> Phrase {
        let names = Phrase::list(self.named.iter().map(|&id| game.thing(id)), "and");
        let guns = count(self.count(), "gun");
        match self.named[..] {
            [] => guns.into(),
            [only] if game.get::<Gun>(only).is_none() => phrase!("{} ({guns})", names),
            _ => names,
        }
    }

    /// The range remembered for this target, by one of the guns or by a neighbour in its battery;
    /// or else how far back it stands.
    pub fn range(&self, gun: &Gun, target: Option<Id>, game: &Game) -> Option<Decimal> {
        let remembered = |gun: &Gun| gun.ranges.get(&target.unwrap_or(Id::NONE)).copied();
        let stands_with_it = |other: &&Tracked<Gun>| {
            gun.battery.is_some() && (other.battery, other.range) == (gun.battery, gun.range)
        };
        let of_named_battery = || {
            let is_unplaced = self.tracked().next().is_none();
            self.named.iter().filter(|_| is_unplaced).find_map(|&id| game.get::<Battery>(id)?.range)
        };
        remembered(gun)
            .or_else(|| self.guns.iter().filter(stands_with_it).find_map(|other| remembered(other)))
            .or_else(|| gun.standing(game))
            .or_else(of_named_battery)
    }

    /// The range of each gun in turn, by `range_of`. One gun's range is never taken for another's.
    pub fn ranges(&self, range_of: impl Fn(&Gun) -> Option<Decimal>) -> Result<Vec<Decimal>> {
        let known = self.guns.iter().map(|gun| range_of(gun)).collect_vec();
        let Some(first) = known.iter().flatten().next() else {
            return Err(Error::missing("range"));
        };
        let own = |(gun, range): (&Tracked<Gun>, &Option<Decimal>)| match range {
            Some(range) => Ok(*range),
            // `force` has added it to those that are tracked.
            None if !gun.is_tracked() => Ok(*first),
            None => Err(error!("the range of {} is not known", gun.name)
                .hint("add `range N` for them all, or give it a line of its own")),
        };
        self.guns.iter().zip(&known).map(own).collect()
    }

    /// Marks the guns as having fired, and remembers the range if one was given.
    pub fn has_fired(&self, play: &mut Play, target: Option<Id>, given_range: Option<Decimal>) {
        for mut gun in self.tracked().cloned() {
            (gun.fired, gun.held, gun.last_target) = (true, false, target);
            gun.ranges.extend(given_range.map(|range| (target.unwrap_or(Id::NONE), range)));
            play.game.put(&gun);
        }
    }
}

/// Refuses if none of some guns can fire. If that is overruled, they all do.
fn those_able(play: &mut Play, guns: Vec<Tracked<Gun>>) -> Result<Vec<Tracked<Gun>>> {
    // The odds are those of the next shot, whenever that may be.
    let is_able = |gun: &Tracked<Gun>| {
        gun.is_yet_to_fire() || (gun.condition == Condition::Ready && play.is_for_odds())
    };
    let (able, unable): (Vec<_>, Vec<_>) = guns.into_iter().partition(is_able);
    if !able.is_empty() || unable.is_empty() {
        return Ok(able);
    }
    let reason = |gun: &Tracked<Gun>| match gun.condition {
        Condition::Ready if gun.held => format!("{} holds its fire this turn", gun.name),
        Condition::Ready => format!("{} has fired this turn", gun.name),
        out => format!("{} is {out}", gun.name),
    };
    play.refuse(error!("{}", list(unable.iter().map(reason), "and")))?;
    Ok(unable)
}
