//! The roads as a graph: the quickest way, and what lies within reach.

use std::rc::Rc;

use itertools::Itertools;
use petgraph::algo::astar;
use petgraph::graph::{EdgeReference, NodeIndex, UnGraph};
use petgraph::visit::{EdgeFiltered, EdgeRef};
use rustc_hash::FxHashMap;

use super::{Journey, Leg, Position, Road};
use crate::base::number::Decimal;
use crate::model::index::Among;
use crate::model::{Audience, Draft, Id, Part, Readers, Tracked};

/// Every road, hidden or not. A draft keeps it until a road or a town is changed.
#[derive(Default)]
pub struct Graph {
    roads: UnGraph<Id, Edge>,
    nodes: FxHashMap<Id, NodeIndex>,
}

struct Edge {
    road: Tracked<Road>,
    /// Those who know of the road and of both its ends.
    readers: Readers,
}

impl Graph {
    fn of(draft: &Draft) -> Self {
        let mut graph = Self::default();
        for thing in draft.listed(Among::Kind(&Road::KIND)) {
            let Some(road) = thing.part::<Road>() else { continue };
            let [Some(from), Some(to)] = [road.from, road.to].map(|end| draft.peek(end?)) else {
                continue;
            };
            let readers = thing.readers().and(&from.readers()).and(&to.readers());
            let [from, to] = [from.id, to.id]
                .map(|town| *graph.nodes.entry(town).or_insert_with(|| graph.roads.add_node(town)));
            graph.roads.add_edge(from, to, Edge { road, readers });
        }
        graph
    }
}

/// The roads that someone knows of.
pub struct Network {
    graph: Rc<Graph>,
    /// A road must be known to both.
    audiences: [Audience; 2],
    /// No route leads through this town.
    pub avoided: Option<Id>,
}

impl Draft<'_> {
    /// The roads that its audience knows of.
    pub fn network(&self) -> Network {
        let graph = self.graph.get_or_init(|| Graph::of(self).into()).clone();
        Network { graph, audiences: [self.audience(); 2], avoided: None }
    }

    /// Those that a traveller can use. A hidden one is moved by the referee, who knows them all,
    /// but it must not be led by a road that its side has never heard of.
    pub fn network_for(&self, traveller: Id) -> Network {
        let mut network = self.network();
        let hidden = self.peek(traveller).filter(|thing| thing.is_secret());
        if let Some(side) = hidden.and_then(|thing| thing.side) {
            network.audiences[1] = Audience::Side(side);
        }
        network
    }
}

impl Network {
    fn knows(&self, edge: &Edge) -> bool {
        self.audiences.iter().all(|&audience| edge.readers.include(audience))
    }

    pub fn is_empty(&self) -> bool {
        self.roads().next().is_none()
    }

    pub fn roads(&self) -> impl Iterator<Item = &Tracked<Road>> {
        self.graph.roads.edge_weights().filter(|edge| self.knows(edge)).map(|edge| &edge.road)
    }

    /// The roads out of a town, each with the town that it leads to.
    pub fn roads_from(&self, town: Id) -> impl Iterator<Item = (Id, &Tracked<Road>)> {
        let Graph { roads, nodes } = &*self.graph;
        let edges = nodes.get(&town).into_iter().flat_map(|&node| roads.edges(node));
        let known = edges.filter(|edge| self.knows(edge.weight()));
        known.map(|edge| (roads[edge.target()], &edge.weight().road))
    }

    pub fn road(&self, from: Id, to: Id) -> Option<&Tracked<Road>> {
        self.roads_from(from).find(|&(end, _)| end == to).map(|(_, road)| road)
    }

    /// The way of least effort that passes through each stop in turn. From the middle of a road it
    /// may go on or turn back. If there is none, this gives the first stop that cannot be reached.
    /// `toll` is the effort that it is worth spending to keep out of a town.
    pub fn quickest(
        &self,
        start: Position,
        stops: &[Id],
        effort: &dyn Fn(&Road) -> Decimal,
        toll: &dyn Fn(Id) -> Decimal,
    ) -> Result<Journey, Id> {
        let leg = |from, to| {
            let road = self.road(from, to)?;
            Some(Leg { from, to, miles: road.miles, terrain: road.terrain, effort: effort(road) })
        };
        let onward = |mut journey: Journey, town: Id| {
            for (from, to) in [town].into_iter().chain(stops.iter().copied()).tuple_windows() {
                let towns = self.towns_between(from, to, effort, toll).ok_or(to)?;
                journey
                    .legs
                    .extend(towns.into_iter().tuple_windows().filter_map(|(a, b)| leg(a, b)));
            }
            Ok(journey)
        };
        match start {
            Position::At(town) => onward(Journey::default(), town),
            Position::Between { from, to, share } => {
                let ways = [(from, to, share), (to, from, 1.0 - share)].map(|(from, to, share)| {
                    let first = leg(from, to).ok_or(to)?;
                    onward(Journey { legs: vec![first], spent: first.effort.share(share) }, to)
                });
                let cost =
                    |way: &Journey| way.via().fold(way.effort_left(), |sum, town| sum + toll(town));
                match ways {
                    [Ok(on), Ok(back)] if cost(&back) < cost(&on) => Ok(back),
                    [on, back] => on.or(back),
                }
            }
        }
    }

    /// With both ends.
    fn towns_between(
        &self,
        from: Id,
        to: Id,
        effort: &dyn Fn(&Road) -> Decimal,
        toll: &dyn Fn(Id) -> Decimal,
    ) -> Option<Vec<Id>> {
        if from == to {
            return Some(vec![from]);
        }
        let Graph { roads, nodes } = &*self.graph;
        let (from, to) = (*nodes.get(&from)?, *nodes.get(&to)?);
        let known = EdgeFiltered::from_fn(roads, |edge| {
            let ends = [edge.source(), edge.target()];
            self.knows(edge.weight()) && ends.iter().all(|&end| Some(roads[end]) != self.avoided)
        });
        let cost =
            |edge: EdgeReference<Edge>| effort(&edge.weight().road) + toll(roads[edge.target()]);
        let (_, path) = astar(&known, from, |town| town == to, cost, |_| Decimal::ZERO)?;
        Some(path.into_iter().map(|node| roads[node]).collect())
    }

    /// How far a position is from each of its [ends](Position::ends).
    pub fn miles_to_ends(&self, position: Position) -> [(Decimal, Id); 2] {
        let Position::Between { from, to, share } = position else {
            return position.ends().map(|town| (Decimal::ZERO, town));
        };
        let miles = self.road(from, to).map_or(Decimal::ZERO, |road| road.miles);
        [(miles.share(share), from), (miles.share(1.0 - share), to)]
    }

    /// The distance between two positions, if one road has them both.
    pub fn miles_along(&self, one: Position, other: Position) -> Option<Decimal> {
        let Position::Between { from, to, share } = other else { return None };
        let gap = (share - one.along(from, to)?).abs();
        Some(self.road(from, to).map_or(Decimal::ZERO, |road| road.miles.share(gap)))
    }

    /// By the shortest roads, if any join them.
    pub fn miles_between(&self, start: Position, end: Position) -> Option<Decimal> {
        let by = |(last, town): (Decimal, Id)| {
            let way = self.quickest(start, &[town], &|road| road.miles, &|_| Decimal::ZERO);
            Some(way.ok()?.miles_left() + last)
        };
        let by_its_ends = || self.miles_to_ends(end).into_iter().dedup().filter_map(by).min();
        self.miles_along(start, end).or_else(by_its_ends)
    }

    /// The towns within so many miles by road, nearest first. It is asked for every army, and
    /// petgraph's searches cannot be told to stop at a distance.
    pub fn within(&self, start: Position, reach: Decimal) -> Vec<(Decimal, Id)> {
        let mut ahead = std::collections::BTreeSet::from(self.miles_to_ends(start));
        let (mut found, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        while let Some((miles, town)) = ahead.pop_first().filter(|&(miles, _)| miles <= reach) {
            if seen.insert(town) {
                found.push((miles, town));
                ahead.extend(self.roads_from(town).map(|(next, road)| (miles + road.miles, next)));
            }
        }
        found
    }
}
