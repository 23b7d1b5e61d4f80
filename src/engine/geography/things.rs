//! How towns, roads and sightings are described and checked.

use itertools::Itertools;

use crate::base::text::grouped;
use crate::engine::prelude::*;
use crate::model::geography::{Place, Position, Road, Sighting, Terrain};

impl Position {
    /// "at Brill", or "between Brill and Crewe".
    pub fn told(self, game: &Game) -> Phrase {
        match self {
            Self::At(town) => phrase!("at {}", game.thing(town)),
            Self::Between { from, to, .. } => {
                phrase!("between {} and {}", game.thing(from), game.thing(to))
            }
        }
    }
}

impl Road {
    pub(super) fn check(&self) -> Result<()> {
        if self.miles == Decimal::ZERO {
            Err(error!("a road cannot be 0 miles long").hint("give its length"))
        } else if self.from == self.to {
            Err(error!("a road cannot end where it begins").hint("name two towns"))
        } else {
            Ok(())
        }
    }

    /// "60 miles of hills".
    pub fn length(&self) -> String {
        let miles = count(self.miles.brief(), "mile");
        match self.terrain {
            Terrain::Open => miles,
            Terrain::Urban => format!("{miles} of streets"),
            terrain => format!("{miles} of {terrain}"),
        }
    }
}

impl Sighting {
    pub fn position(&self, game: &Game) -> Option<Position> {
        let from = game.thing(self.place)?.id;
        let on_road =
            game.thing(self.towards).map(|to| Position::Between { from, to: to.id, share: 0.5 });
        Some(on_road.unwrap_or(Position::At(from)))
    }
}

impl Behaviour for Tracked<Place> {
    const DERIVED: &'static [(&'static str, Derived)] = &[("roads", Derived::Text)];

    fn settle(&mut self, _: &Edit, _: &mut Play) -> Result<()> {
        for (word, degrees, most) in
            [("latitude", self.latitude, 90), ("longitude", self.longitude, 180)]
        {
            if let Some(degrees) = degrees.filter(|it| it.to_f64().abs() > f64::from(most)) {
                let hint = format!("it runs from -{most} to {most}; `x` and `y` take any numbers");
                return Err(error!("{word} cannot be {degrees}").hint(hint));
            }
        }
        Ok(())
    }

    fn derived(&self, game: &Game) -> Result<Values> {
        let network = game.network();
        let roads = network.roads_from(self.id).sorted_by_key(|(_, road)| road.id);
        let told = |(to, road): (Id, &Tracked<Road>)| {
            Some(format!("{} {}", game.thing(to)?.name, road.length()))
        };
        let roads = roads.filter_map(told).collect_vec();
        Ok(if roads.is_empty() {
            Values::default()
        } else {
            Values::default().with("roads", roads)
        })
    }
}

impl Behaviour for Tracked<Road> {
    const IS_LISTED: bool = false;

    fn summary(&self, game: &Game) -> Result<Phrase> {
        Ok(match [self.from, self.to].map(|end| game.thing(end)) {
            [Some(from), Some(to)] => phrase!("{} to {}, {}", from, to, self.length()),
            _ => "leads nowhere".into(),
        })
    }

    fn settle(&mut self, _: &Edit, _: &mut Play) -> Result<()> {
        self.check()
    }
}

impl Behaviour for Tracked<Sighting> {
    const DERIVED: &'static [(&'static str, Derived)] = &[("believer", Derived::Text)];

    fn summary(&self, game: &Game) -> Result<Phrase> {
        let place = self.position(game).map(|position| phrase!(" {}", position.told(game)));
        let age = |seen| match game.date().map_or(0, |today| today.days_since(seen)) {
            0 => "today".into(),
            days => format!("{} ago", count(days, "day")),
        };
        let seen = self.seen.map(|seen| format!(" on {}, {}", seen.brief(), age(seen)));
        let men = (self.men > 0).then(|| format!("about {} men, ", grouped(self.men)));
        Ok(phrase!("{}seen{}{}", men, place, seen))
    }

    /// It is stored under the side that believes it, but stands for a force of the other.
    fn derived(&self, game: &Game) -> Result<Values> {
        let name = |side| Phrase::of(&game.thing(side)).to_string();
        Ok(Values::default().with("side", name(self.enemy)).with("believer", name(self.side)))
    }
}
