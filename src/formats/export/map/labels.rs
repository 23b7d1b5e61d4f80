//! Names, and where they go. A place has one label: its name, with the armies there listed below.

use unicode_width::UnicodeWidthChar;

use super::geometry::{Point, Rect};
use super::space::{Ink, Space, dots, rings};
use super::symbols::{Handle, Symbol};
use crate::base::text::{shorten, tidy};

/// A longer name is cut short. Its symbol's title has the whole of it.
const LONGEST_NAME: usize = 24;
/// The width that an army's symbol takes at the start of its row.
const INDENT: f64 = 17.0;
/// Between a label and anything else.
const CLEARANCE: f64 = 1.5;

/// A label might be taken for that of any other symbol this near to it.
const MISTAKABLE: f64 = 5.0;
/// How many rings of places, each needing a pointer, are weighed against those beside the symbol.
const NEAR_RINGS: usize = 3;

/// What counts against a place, where covering one dot of a line costs 1.
const BESIDE_ANOTHER_SYMBOL: f64 = 14.0;
const BESIDE_ANOTHER_LABEL: f64 = 3.0;
const POINTER: f64 = 8.0;
const POINTER_OVER_INK: f64 = 5.0;
const EACH_UNIT_FROM_THE_NAME: f64 = 0.25;
const EACH_UNIT_OF_OVERHANG: f64 = 0.25;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Town,
    Army,
    Ghost,
    FadedGhost,
    Remark,
    Miles,
}

impl Style {
    pub fn class(self) -> &'static str {
        match self {
            Self::Town => "town",
            Self::Army => "army",
            Self::Ghost => "ghost",
            Self::FadedGhost => "ghost faded",
            Self::Remark => "remark",
            Self::Miles => "miles",
        }
    }

    pub fn font_size(self) -> f64 {
        match self {
            Self::Town | Self::Army | Self::Ghost | Self::FadedGhost => 11.0,
            Self::Remark => 10.0,
            Self::Miles => 9.0,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Row {
    pub text: String,
    pub style: Style,
    pub symbol: Option<Symbol>,
    pub handle: Option<Handle>,
    /// An estimate, since the reader's font is unknown. The page sets the text to just this width.
    pub text_width: f64,
}

impl Row {
    pub fn new(text: &str, style: Style) -> Self {
        let text = shorten(&tidy(text), LONGEST_NAME).into_owned();
        let ems = |letter: char| match letter {
            'i' | 'j' | 'l' | ' ' | '.' | ',' | '\'' | '’' => 0.29,
            'f' | 'r' | 't' | 'I' | 'J' | '-' => 0.37,
            'm' | 'w' => 0.8,
            'M' | 'W' | '…' => 0.94,
            _ if letter.is_uppercase() => 0.68,
            _ => 0.51 * letter.width().unwrap_or(0) as f64,
        };
        let weight = if style == Style::Army { 1.08 } else { 1.0 };
        let text_width = text.chars().map(ems).sum::<f64>() * weight * style.font_size();
        Self { text, style, symbol: None, handle: None, text_width }
    }

    fn indent(&self) -> f64 {
        if matches!(self.style, Style::Town | Style::Miles) { 0.0 } else { INDENT }
    }

    /// Its part of a label. To the left of its symbol, a town's name keeps to the right.
    fn within(&self, label: Rect, top: f64, is_on_left: bool) -> Rect {
        let is_flush_right = is_on_left && self.style == Style::Town;
        let left = if is_flush_right { label.max.x - self.size().x } else { label.min.x };
        Rect { min: Point::new(left, top), max: Point::new(left, top) + self.size() }
    }

    pub fn size(&self) -> Point {
        Point::new(self.indent() + self.text_width, self.style.font_size() + 1.0)
    }
}

/// A label that has yet to be placed, and the symbol that it names.
pub struct Wanted {
    pub at: Point,
    pub radius: f64,
    pub rows: Vec<Row>,
}

pub struct Label {
    /// Each with the start of its baseline.
    pub rows: Vec<(Row, Point)>,
    /// A line from the symbol, where there was no room beside it.
    pub pointer: Option<[Point; 2]>,
}

impl Wanted {
    pub fn size(&self) -> Point {
        let sizes = self.rows.iter().map(Row::size);
        sizes.fold(Point::default(), |all, row| Point::new(all.x.max(row.x), all.y + row.y))
    }

    /// Takes the best free place near its symbol, or failing that the best of the nearest.
    /// To stick out at the sides of `frame` counts against a place, since it widens the map.
    pub fn place(self, space: &mut Space, frame: Rect) -> Label {
        let size = self.size();
        let mut best: Option<(f64, Rect, bool)> = None;
        for (ring, (gap, directions)) in rings().enumerate() {
            if best.is_some_and(|(cost, ..)| ring > NEAR_RINGS || (ring > 0 && cost < POINTER)) {
                break;
            }
            for direction in directions {
                let area = self.area(size, direction, gap);
                if space.is_free(area.padded(CLEARANCE)) {
                    // Other things being equal, a name reads best straight after its symbol.
                    let cost = self.cost(area, ring > 0, space, frame) - direction.x / 2.0;
                    if best.is_none_or(|(least, ..)| cost < least) {
                        best = Some((cost, area, ring > 0));
                    }
                }
            }
        }
        let (_, area, is_far) = best.unwrap_or_default();
        let pointer = is_far.then(|| self.pointer(area));
        space.add(area, Ink::Text);
        pointer.into_iter().for_each(|pointer| space.add_line(along(pointer)));
        Label { pointer, ..Label::new(area, self.rows, area.centre().x < self.at.x) }
    }

    /// The area that lies in a direction from the symbol, and so far clear of it.
    fn area(&self, size: Point, direction: Point, gap: f64) -> Rect {
        let on_square = direction * (1.0 / direction.x.abs().max(direction.y.abs()));
        let reach = Rect::centred(self.at, size).padded(self.radius + CLEARANCE + 0.1).size() * 0.5;
        let offset = Point::new(on_square.x * reach.x, on_square.y * reach.y);
        Rect::centred(self.at + offset + direction * gap, size)
    }

    fn cost(&self, area: Rect, is_far: bool, space: &Space, frame: Rect) -> f64 {
        let own = Rect::square(self.at, self.radius);
        let near = || space.under(area.padded(MISTAKABLE));
        let has_rival = near().any(|&(it, ink)| ink == Ink::Symbol && it != own);
        let mut doubt = if has_rival { BESIDE_ANOTHER_SYMBOL } else { 0.0 };
        if is_far {
            let dots = along(self.pointer(area)).map(|dot| Rect::square(dot, 0.5));
            let crossed = dots.filter(|dot| !dot.overlaps(own) && !space.is_free(*dot));
            // A pointer settles most of the doubt, at a price of its own.
            doubt = doubt / 3.0 + POINTER + crossed.count() as f64 * POINTER_OVER_INK;
        }
        let reach = (self.name_in(area).nearest(self.at) - self.at).length() - self.radius;
        let overhang = (frame.min.x - area.min.x).max(area.max.x - frame.max.x).max(0.0);
        let lines = space.under(area).count() as f64;
        let is_close = near().any(|(_, ink)| *ink == Ink::Text);
        let clutter = lines + if is_close { BESIDE_ANOTHER_LABEL } else { 0.0 };
        clutter + doubt + reach * EACH_UNIT_FROM_THE_NAME + overhang * EACH_UNIT_OF_OVERHANG
    }

    /// The part of a label that should be near its symbol: a town's name, or else all of it.
    fn name_in(&self, area: Rect) -> Rect {
        match self.rows.first().filter(|row| row.style == Style::Town) {
            Some(name) => name.within(area, area.min.y, area.centre().x < self.at.x),
            None => area,
        }
    }

    fn pointer(&self, area: Rect) -> [Point; 2] {
        let end = self.name_in(area).padded(0.5).nearest(self.at);
        [self.at.towards(end, self.radius / (end - self.at).length()), end]
    }
}

impl Label {
    pub fn new(area: Rect, rows: Vec<Row>, is_on_left: bool) -> Self {
        let mut top = area.min.y;
        let set = |mut row: Row| {
            let size = row.size();
            let left = row.within(area, top, is_on_left).min.x;
            if let Some(symbol) = &mut row.symbol {
                symbol.at = Point::new(left + symbol.radius() + 0.5, top + size.y / 2.0);
            }
            let baseline = Point::new(left + row.indent(), top + size.y * 0.78);
            top += size.y;
            (row, baseline)
        };
        Self { rows: rows.into_iter().map(set).collect(), pointer: None }
    }
}

fn along([from, to]: [Point; 2]) -> impl Iterator<Item = Point> {
    dots((to - from).length()).map(move |share| from.towards(to, share))
}
