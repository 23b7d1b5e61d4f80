//! Where the towns lie: at their coordinates, or else as near as can be to their road distances.
//!
//! The method is that of Zheng, Pawar and Goodman, "Graph drawing by stochastic gradient descent":
//! pairs of towns are moved towards their distance, in a shuffled order and by ever smaller steps.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use super::geometry::{Point, Rect};
use super::network::Network;

/// Each town keeps its distance from so many of the nearest, and from as many spread over the
/// map. Every pair would be no better, and its cost would grow as the square of the towns.
const NEIGHBOURS: usize = 24;
const LANDMARKS: usize = 24;
const ROUNDS: i32 = 40;
/// Once a part has been fitted to its fixed towns, pairs this far apart still move the whole way.
const ADJUSTING: f64 = 2.0;
/// Between parts that no road joins, in typical roads.
const GAP: f64 = 1.2;

struct Pair {
    towns: [usize; 2],
    distance: f64,
}

/// Each town's point, in typical roads. `given` has those that are fixed, at any scale.
pub fn lay_out(network: &Network, given: &[Option<Point>]) -> Vec<Point> {
    let parts = network.parts();
    let pairs: Vec<Vec<Pair>> = parts.iter().map(|part| pairs(network, part)).collect();
    let scale = scale_of(given, pairs.iter().flatten());
    let fixed = |town: usize| given[town].map(|at| at * scale);
    let mut points = vec![Point::default(); given.len()];
    // The generator is named and its raw output used, so a new release draws the same map.
    let random = &mut ChaCha8Rng::from_seed([0; 32]);

    let mut loose = Vec::new();
    let mut anchored = Vec::new();
    for (part, mut pairs) in parts.into_iter().zip(pairs) {
        // The shape is found with every town free: a few fixed ones would hold folds in it.
        if part.iter().any(|&town| fixed(town).is_none()) {
            let mut scatter = || f64::from(random.next_u32()) / f64::from(u32::MAX);
            part.iter().for_each(|&town| points[town] = Point::new(scatter(), scatter()));
            let widest = pairs.iter().map(|pair| pair.distance).fold(0.0, f64::max);
            settle(&mut points, &mut pairs, widest, |_| true, random);
        }
        if part.iter().any(|&town| fixed(town).is_some()) {
            fit(&mut points, &part, fixed);
            settle(&mut points, &mut pairs, ADJUSTING, |town| fixed(town).is_none(), random);
            anchored.extend(part);
        } else {
            stand_upright(&mut points, &part);
            loose.push(part);
        }
    }
    loose.sort_by_key(|part| std::cmp::Reverse(part.len()));
    let parts: Vec<_> = [anchored].into_iter().chain(loose).filter(|it| !it.is_empty()).collect();
    pack(&mut points, &parts);
    points
}

fn pairs(network: &Network, part: &[usize]) -> Vec<Pair> {
    let from = |town: usize| {
        let others = network.nearest(town).skip(1);
        others.map(move |(other, distance)| Pair { towns: [town, other], distance })
    };
    let mut pairs: Vec<Pair> = part.iter().flat_map(|&town| from(town).take(NEIGHBOURS)).collect();
    // Each landmark is the town furthest from those before it.
    let mut clearance = vec![f64::INFINITY; part.len()];
    for _ in 0..LANDMARKS.min(part.len()) {
        let furthest = (0..part.len()).max_by(|&a, &b| clearance[a].total_cmp(&clearance[b]));
        let Some(landmark) = furthest else { break };
        clearance[landmark] = 0.0;
        for pair in from(part[landmark]) {
            let at = part.partition_point(|&town| town < pair.towns[1]);
            clearance[at] = clearance[at].min(pair.distance);
            pairs.push(pair);
        }
    }
    pairs
}

/// What brings the given points to the scale of the roads between them, if there are any.
fn scale_of<'a>(given: &[Option<Point>], pairs: impl Iterator<Item = &'a Pair>) -> f64 {
    let (mut by_road, mut direct) = (0.0, 0.0);
    for &Pair { towns: [a, b], distance } in pairs {
        if let (Some(a), Some(b)) = (given[a], given[b]) {
            by_road += distance;
            direct += (a - b).length();
        }
    }
    if direct > 1e-9 { by_road / direct } else { GAP * (given.len() as f64).sqrt() }
}

/// At first pairs up to `reach` apart are moved the whole way. At last even the closest barely stir.
fn settle(
    points: &mut [Point],
    pairs: &mut Vec<Pair>,
    reach: f64,
    is_free: impl Fn(usize) -> bool,
    random: &mut ChaCha8Rng,
) {
    pairs.retain(|pair| pair.towns.into_iter().any(&is_free));
    let first = reach.powi(2);
    let last = pairs.iter().map(|pair| pair.distance.powi(2)).fold(first, f64::min) / 20.0;
    for round in 0..ROUNDS {
        let step = first * libm::pow(last / first, f64::from(round) / f64::from(ROUNDS - 1));
        for end in (1..pairs.len()).rev() {
            pairs.swap(end, random.next_u32() as usize % (end + 1));
        }
        for &Pair { towns: [a, b], distance } in &*pairs {
            let apart = points[a] - points[b];
            let excess = 1.0 - distance / apart.length().max(1e-9);
            let shift = apart * (excess * (step / distance.powi(2)).min(1.0) / 2.0);
            if is_free(a) {
                points[a] = points[a] - shift;
            }
            if is_free(b) {
                points[b] = points[b] + shift;
            }
        }
    }
}

/// Moves, turns and perhaps mirrors a part to lie best over its fixed towns, and then fixes those.
fn fit(points: &mut [Point], part: &[usize], fixed: impl Fn(usize) -> Option<Point>) {
    let (found, wanted): (Vec<Point>, Vec<Point>) =
        part.iter().filter_map(|&town| Some((points[town], fixed(town)?))).unzip();
    let (from, to) = (Point::mean(&found), Point::mean(&wanted));
    let mirrored = |point: Point, side: f64| Point::new(point.x, point.y * side);
    // Its direction is that of the best turn, and its length says how well that fits.
    let agreement = |side: f64| {
        found.iter().zip(&wanted).fold(Point::default(), |sum, (&found, &wanted)| {
            let (found, wanted) = (mirrored(found - from, side), wanted - to);
            sum + Point::new(found.dot(wanted), found.across().dot(wanted))
        })
    };
    let side = if agreement(-1.0).length() > agreement(1.0).length() + 1e-9 { -1.0 } else { 1.0 };
    let (sine, cosine) = libm::sincos(agreement(side).angle());
    for &town in part {
        let point = mirrored(points[town] - from, side);
        points[town] = fixed(town).unwrap_or(to + point * cosine + point.across() * sine);
    }
}

/// Turns a part so that it is longest down the page, as a phone and a sheet of paper are. Its
/// first town goes towards the top left, so that one more road seldom turns the map over.
fn stand_upright(points: &mut [Point], part: &[usize]) {
    let centre = Point::mean(&part.iter().map(|&town| points[town]).collect::<Vec<_>>());
    let moment = |of: fn(Point) -> f64| part.iter().map(|&t| of(points[t] - centre)).sum::<f64>();
    let angle = libm::atan2(moment(|p| 2.0 * p.x * p.y), moment(|p| p.x * p.x - p.y * p.y)) / 2.0;
    let long = Point::new(libm::cos(angle), libm::sin(angle));
    let first = points[part[0]] - centre;
    let [right, down] = [long.across(), long].map(|axis| axis * -first.dot(axis).signum());
    for &town in part {
        let point = points[town] - centre;
        points[town] = Point::new(point.dot(right), point.dot(down));
    }
}

/// Sets the parts out in rows, like words on a page.
fn pack(points: &mut [Point], parts: &[Vec<usize>]) {
    let room = |part: &Vec<usize>| Rect::around(part.iter().map(|&t| points[t])).padded(GAP / 2.0);
    let rooms: Vec<Rect> = parts.iter().map(room).collect();
    let area: f64 = rooms.iter().map(|room| room.size().x * room.size().y).sum();
    let width = rooms.iter().map(|room| room.size().x).fold(area.sqrt(), f64::max);
    let (mut corner, mut bottom) = (Point::default(), 0.0_f64);
    for (part, room) in parts.iter().zip(rooms) {
        if corner.x + room.size().x > width {
            corner = Point::new(0.0, bottom);
        }
        part.iter().for_each(|&town| points[town] = points[town] - room.min + corner);
        corner.x += room.size().x;
        bottom = bottom.max(corner.y + room.size().y);
    }
}
