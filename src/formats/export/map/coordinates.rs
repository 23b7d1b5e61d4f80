//! The coordinates that towns were given, as points on the page.

use super::geometry::{Point, Rect};
use super::{Coordinates, Town};

/// Each town's point, if it has one. They are true to shape, and span one unit at most.
pub fn project(towns: &[Town]) -> Vec<Option<Point>> {
    let plane = |town: &Town| match town.coordinates? {
        Coordinates::Plane { x, y } => Some(Point::new(x, -y)),
        Coordinates::Globe { .. } => None,
    };
    let globe = |town: &Town| match town.coordinates? {
        Coordinates::Globe { latitude, longitude } => Some(Point::new(longitude, -latitude)),
        Coordinates::Plane { .. } => None,
    };
    let is_usable = |point: &Point| point.length().is_finite();
    let [plane, globe] = [plane, globe]
        .map(|read| towns.iter().map(|town| read(town).filter(is_usable)).collect::<Vec<_>>());
    let given = |points: &[Option<Point>]| points.iter().flatten().count();
    let points = if given(&plane) > given(&globe) { plane } else { flattened(&globe) };

    let bounds = Rect::around(points.iter().flatten().copied());
    let span = bounds.size().x.max(bounds.size().y).max(1e-12);
    points.into_iter().map(|point| Some((point? - bounds.min) * (1.0 / span))).collect()
}

/// An equirectangular projection about the middle latitude, which is true enough for a theatre.
fn flattened(degrees: &[Option<Point>]) -> Vec<Option<Point>> {
    let given = || degrees.iter().flatten().copied();
    let narrowing = libm::cos(Rect::around(given()).centre().y.to_radians());
    // Measured from the mean direction, so that a map may straddle the 180th meridian.
    let sum = |part: fn(f64) -> f64| given().map(|point| part(point.x.to_radians())).sum::<f64>();
    let middle = libm::atan2(sum(libm::sin), sum(libm::cos)).to_degrees();
    let east = |longitude: f64| (longitude - middle + 180.0).rem_euclid(360.0) * narrowing;
    degrees.iter().map(|point| point.map(|point| Point::new(east(point.x), point.y))).collect()
}
