//! A drawing in the making: towns go on first, then roads, armies, names and lengths.

use std::collections::HashMap;

use super::geometry::{Point, Rect};
use super::labels::{Label, Row, Style, Wanted};
use super::roads::Curve;
use super::space::{Ink, Space};
use super::symbols::{Handle, Mark, Sign, Symbol};
use super::{Army, Map, Position, Town};
use crate::base::text::tidy;

#[derive(Default)]
pub struct Sheet {
    pub space: Space,
    pub symbols: Vec<Symbol>,
    /// The towns' labels in order, and then those of armies on the roads.
    wanted: Vec<Wanted>,
}

impl Sheet {
    pub fn with_towns(map: &Map, points: &[Point]) -> Self {
        let mut sheet = Self::default();
        for (Town { name, holder, is_fortress, is_besieged, handle, .. }, &at) in
            map.towns.iter().zip(points)
        {
            let sign = if *is_fortress { Sign::Fortress } else { Sign::Town };
            let title = title(map, name, *holder) + if *is_besieged { ", besieged" } else { "" };
            let handle = handle.clone().map(Handle::Place);
            let symbol = Symbol {
                handle: handle.clone(),
                sign,
                side: *holder,
                mark: is_besieged.then_some(Mark::Besieged),
                at,
                title,
            };
            sheet.add_place(symbol, vec![Row { handle, ..Row::new(name, Style::Town) }]);
        }
        sheet
    }

    fn add_place(&mut self, symbol: Symbol, rows: Vec<Row>) {
        self.wanted.push(Wanted { at: symbol.at, radius: symbol.radius(), rows });
        self.add_symbol(symbol);
    }

    fn add_symbol(&mut self, symbol: Symbol) {
        self.space.add(Rect::square(symbol.at, symbol.radius()), Ink::Symbol);
        self.symbols.push(symbol);
    }

    /// The line of each road that is shown. It runs from the earlier of its towns to the later.
    pub fn add_roads(&mut self, map: &Map, shown: &[bool]) -> Vec<Option<Curve>> {
        let mut drawn = HashMap::<_, Vec<Curve>>::new();
        let mut curves = vec![None; map.roads.len()];
        for (number, road) in map.roads.iter().enumerate().filter(|(number, _)| shown[*number]) {
            let mut towns = road.towns;
            towns.sort_unstable();
            let others = drawn.entry(towns).or_default();
            let curve =
                Curve::between(towns.map(|town| self.symbols[town].at), others, &self.space);
            others.push(curve);
            curves[number] = Some(curve);
        }
        curves.iter().flatten().for_each(|curve| self.space.add_line(curve.dots()));
        curves
    }

    pub fn add_army(&mut self, map: &Map, army: &Army, is_ghost: bool, curves: &[Option<Curve>]) {
        let (sign, style) = match (is_ghost, army.is_faded) {
            (false, _) => (Sign::Army, Style::Army),
            (true, false) => (Sign::Ghost, Style::Ghost),
            (true, true) => (Sign::Ghost, Style::FadedGhost),
        };
        let mark = army.is_faded.then_some(Mark::Faded);
        let title = title(map, &army.name, army.side);
        let handle = army.handle.clone().map(Handle::Force);
        let symbol = Symbol {
            handle: handle.clone(),
            sign,
            side: army.side,
            mark,
            at: Point::default(),
            title,
        };
        let mut rows =
            vec![Row { symbol: Some(symbol.clone()), handle, ..Row::new(&army.name, style) }];
        rows.extend(army.remark.iter().map(|remark| Row::new(remark, Style::Remark)));

        let (road, from, miles) = match army.position {
            Position::Town(town) => return self.wanted[town].rows.extend(rows),
            Position::Road { road, from, miles } => (road, from, miles),
        };
        let Some(curve) = curves[road] else { return };
        let road = map.roads[road];
        let is_forward = road.towns.iter().all(|&town| from <= town);
        // Its tip marks the spot, so that armies which have met stand face to face.
        let gone = curve.behind(miles / road.miles, symbol.radius());
        let (share, ahead) = if is_forward { (gone, 0.01) } else { (1.0 - gone, -0.01) };
        let at = curve.at(share);
        let way = curve.at(share + ahead) - at;
        let sign = Sign::Marching { heading: way.angle().to_degrees(), is_ghost };
        let symbol = Symbol { sign, at, ..symbol };
        // Armies that meet on a road share a label, as they do in a town.
        let mut on_roads = self.wanted.iter_mut().skip(map.towns.len());
        match on_roads.find(|other| (other.at - at).length() < 2.2 * other.radius) {
            Some(other) => {
                other.rows.extend(rows);
                self.add_symbol(symbol);
            }
            None => self.add_place(symbol, rows),
        }
    }

    pub fn place_labels(&mut self) -> Vec<Label> {
        let frame = self.space.bounds().padded(24.0);
        let mut wanted = std::mem::take(&mut self.wanted);
        // The largest are the hardest to fit, so they choose first.
        let area = |label: &Wanted| label.size().x * label.size().y;
        wanted.sort_by_cached_key(|label| std::cmp::Reverse(area(label) as u64));
        wanted.into_iter().map(|label| label.place(&mut self.space, frame)).collect()
    }

    /// Writes a road's length on it, if there is room near its middle.
    pub fn add_miles(&mut self, miles: f64, curve: &Curve) -> Option<Label> {
        let row = Row::new(&((miles * 10.0).round() / 10.0).to_string(), Style::Miles);
        let areas =
            [0.5, 0.4, 0.6, 0.3, 0.7].map(|share| Rect::centred(curve.at(share), row.size()));
        // It must not be taken for the length of another road, so it may touch only its own.
        let is_alone = |area: &Rect| {
            let is_own = |dot: &Rect| curve.dots().any(|own| (own - dot.centre()).length() < 0.01);
            self.space.is_free(area.padded(2.0))
                && self.space.under(*area).all(|(it, _)| is_own(it))
        };
        let area = areas.into_iter().find(is_alone)?;
        self.space.add(area, Ink::Text);
        Some(Label::new(area, vec![row], false))
    }
}

fn title(map: &Map, name: &str, side: Option<usize>) -> String {
    tidy(&side.map_or(name.into(), |side| format!("{name} ({})", map.sides[side])))
}
