//! Points and boxes, with `y` running down the page.

use std::f64::consts::TAU;
use std::fmt;
use std::ops::{Add, Mul, Sub};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// In radians, clockwise from the east.
    pub fn angle(self) -> f64 {
        libm::atan2(self.y, self.x)
    }

    pub fn mean(points: &[Self]) -> Self {
        points.iter().fold(Self::default(), |sum, &point| sum + point) * (1.0 / points.len() as f64)
    }

    /// Turned through a right angle.
    pub fn across(self) -> Self {
        Self::new(-self.y, self.x)
    }

    pub fn towards(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    /// Directions spaced evenly round the compass, starting from the east.
    pub fn directions(count: usize) -> impl Iterator<Item = Self> {
        (0..count).map(move |step| {
            let (y, x) = libm::sincos(TAU * step as f64 / count as f64);
            Self { x, y }
        })
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// As SVG writes a point.
impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1} {:.1}", self.x, self.y)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rect {
    pub min: Point,
    pub max: Point,
}

impl Rect {
    pub fn centred(centre: Point, size: Point) -> Self {
        Self { min: centre - size * 0.5, max: centre + size * 0.5 }
    }

    pub fn square(centre: Point, radius: f64) -> Self {
        Self { min: centre, max: centre }.padded(radius)
    }

    /// The smallest that holds them all.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        let boxes = points.into_iter().map(|point| Self::square(point, 0.0));
        boxes.reduce(Self::union).unwrap_or_default()
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: Point::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            max: Point::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
        }
    }

    pub fn padded(self, by: f64) -> Self {
        Self { min: self.min - Point::new(by, by), max: self.max + Point::new(by, by) }
    }

    pub fn size(self) -> Point {
        self.max - self.min
    }

    pub fn centre(self) -> Point {
        self.min.towards(self.max, 0.5)
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.min.x < other.max.x && other.min.x < self.max.x)
            && (self.min.y < other.max.y && other.min.y < self.max.y)
    }

    /// Its nearest point to another.
    pub fn nearest(self, to: Point) -> Point {
        Point::new(to.x.clamp(self.min.x, self.max.x), to.y.clamp(self.min.y, self.max.y))
    }
}
