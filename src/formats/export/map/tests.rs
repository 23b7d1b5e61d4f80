use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use super::geometry::{Point, Rect};
use super::labels::{Label, Style};
use super::symbols::Sign;
use super::*;

/// Name, latitude, longitude and whether it is a fortress. The first 17 are French in 1708.
const FLANDERS: [(&str, f64, f64, bool); 28] = [
    ("Dunkirk", 51.03, 2.38, true),
    ("Saint-Omer", 50.75, 2.25, true),
    ("Ypres", 50.85, 2.89, true),
    ("Lille", 50.63, 3.06, true),
    ("Béthune", 50.53, 2.64, true),
    ("Arras", 50.29, 2.78, true),
    ("Douai", 50.37, 3.08, true),
    ("Cambrai", 50.18, 3.24, true),
    ("Valenciennes", 50.36, 3.52, true),
    ("Tournai", 50.61, 3.39, true),
    ("Mons", 50.45, 3.95, true),
    ("Maubeuge", 50.28, 3.97, true),
    ("Charleroi", 50.41, 4.44, true),
    ("Namur", 50.47, 4.87, true),
    ("Nieuport", 51.13, 2.75, true),
    ("Bruges", 51.21, 3.22, false),
    ("Ghent", 51.05, 3.72, false),
    ("Ostend", 51.23, 2.92, true),
    ("Menin", 50.80, 3.12, true),
    ("Courtrai", 50.83, 3.26, false),
    ("Oudenarde", 50.85, 3.60, true),
    ("Ath", 50.63, 3.78, true),
    ("Alost", 50.94, 4.04, false),
    ("Brussels", 50.85, 4.35, false),
    ("Antwerp", 51.22, 4.40, true),
    ("Mechlin", 51.03, 4.48, false),
    ("Louvain", 50.88, 4.70, false),
    ("Nivelles", 50.60, 4.33, false),
];

fn town(name: &str) -> Town {
    Town { name: name.into(), ..Town::default() }
}

fn army(name: &str, side: usize, position: Position) -> Army {
    Army {
        handle: None,
        name: name.into(),
        side: Some(side),
        position,
        remark: None,
        is_faded: false,
    }
}

fn ghost(name: &str, position: Position) -> Army {
    Army { remark: Some("3 Jul 1708".into()), ..army(name, 1, position) }
}

fn road(towns: [usize; 2], miles: f64) -> Road {
    Road { towns, miles, is_rough: false }
}

fn map_of(names: &[&str], roads: &[(usize, usize, f64)]) -> Map {
    Map {
        sides: vec!["Allies".into(), "French".into()],
        towns: names.iter().map(|name| town(name)).collect(),
        roads: roads.iter().map(|&(a, b, miles)| road([a, b], miles)).collect(),
        ..Map::default()
    }
}

/// A road between any two points that have no third in the circle between them.
fn roads_among(points: &[Point]) -> Vec<Road> {
    let pairs = (0..points.len()).flat_map(|a| (0..a).map(move |b| [a, b]));
    pairs
        .filter(|&[a, b]| points.iter().all(|&c| (points[a] - c).dot(points[b] - c) >= 0.0))
        .map(|[a, b]| road([a, b], ((points[a] - points[b]).length() * 1.1).ceil()))
        .collect()
}

fn flanders() -> Map {
    let mut map = map_of(&[], &[]);
    for (number, (name, latitude, longitude, is_fortress)) in FLANDERS.into_iter().enumerate() {
        let coordinates = Some(Coordinates::Globe { latitude, longitude });
        let holder = Some(usize::from(number < 17));
        map.towns.push(Town { coordinates, holder, is_fortress, ..town(name) });
    }
    map.roads = roads_among(&FLANDERS.map(|town| Point::new(town.2 * 43.8, town.1 * 69.1)));
    let road = map.roads.iter().position(|road| road.towns == [23, 22]).unwrap();
    map.armies = vec![
        army("Eugene", 0, Position::Town(3)),
        army("Marlborough", 0, Position::Town(20)),
        army("Convoy", 0, Position::Road { road, from: 23, miles: 8.0 }),
    ];
    map.ghosts = vec![ghost("Vendôme", Position::Town(16)), ghost("Berwick", Position::Town(10))];
    map
}

/// Towns scattered over a plain, of which `placed` in ten have coordinates; and where they are.
fn country(seed: u64, towns: usize, placed: usize) -> (Map, Vec<Point>) {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut below = |end: usize| random.next_u32() as usize % end;
    let mut map = map_of(&[], &[]);
    let mut points = Vec::new();
    let side = 250 * towns.isqrt();
    for number in 0..towns {
        let [x, y] = [(); 2].map(|()| below(side) as f64 / 10.0);
        points.push(Point::new(x, -y));
        map.towns.push(Town {
            coordinates: (number % 10 < placed).then_some(Coordinates::Plane { x, y }),
            holder: [None, Some(0), Some(1)][below(3)],
            is_fortress: below(4) == 0,
            ..town(FLANDERS[below(FLANDERS.len())].0)
        });
    }
    map.roads = roads_among(&points);
    for _ in 0..towns / 10 {
        let road = below(map.roads.len());
        let Road { towns: [from, _], miles, .. } = map.roads[road];
        let miles = miles * below(11) as f64 / 10.0;
        map.armies.push(army("Marlborough", 0, Position::Road { road, from, miles }));
        map.armies.push(army("Eugene", 0, Position::Town(below(towns))));
        map.ghosts.push(ghost("Vendôme", Position::Town(below(towns))));
    }
    (map, points)
}

fn without_coordinates(mut map: Map) -> Map {
    map.towns.iter_mut().for_each(|town| town.coordinates = None);
    map
}

fn town_points(map: &Map) -> Vec<Point> {
    Drawing::of(map).symbols[..map.towns.len()].iter().map(|symbol| symbol.at).collect()
}

/// How far the distances drawn are from the true ones, as a share of them, at the best scale.
fn distortion(drawn: &[Point], truth: &[Point]) -> f64 {
    let distances = |points: &[Point]| -> Vec<f64> {
        points.iter().flat_map(|&a| points.iter().map(move |&b| (a - b).length())).collect()
    };
    let (drawn, truth) = (distances(drawn), distances(truth));
    let scale = truth.iter().sum::<f64>() / drawn.iter().sum::<f64>();
    let errors = drawn.iter().zip(&truth).map(|(drawn, truth)| (drawn * scale - truth).abs());
    errors.sum::<f64>() / truth.iter().sum::<f64>()
}

/// What its letters cover, from their baselines.
fn area(label: &Label) -> Rect {
    Rect::around(label.rows.iter().flat_map(|(row, at)| {
        let (height, indent) = (row.style.font_size(), row.size().x - row.text_width);
        [*at + Point::new(-indent, -0.8 * height), *at + Point::new(row.text_width, 0.2 * height)]
    }))
}

/// Every name is there and within the frame, and none touches another or a symbol.
#[track_caller]
fn assert_legible(map: &Map) -> Drawing {
    let drawing = Drawing::of(map);
    let rows = drawing.labels.iter().flat_map(|label| &label.rows);
    let names = rows.filter(|(row, _)| !matches!(row.style, Style::Remark | Style::Miles));
    assert_eq!(names.count(), map.towns.len() + map.forces().count());
    let symbols: Vec<_> =
        drawing.symbols.iter().map(|it| Rect::square(it.at, it.radius())).collect();
    let areas = Vec::from_iter(drawing.labels.iter().map(area));
    for (number, &area) in areas.iter().enumerate() {
        let hit = areas[..number].iter().chain(&symbols).find(|other| other.overlaps(area));
        assert_eq!(hit, None, "{}", drawing.labels[number].rows[0].0.text);
        assert_eq!(drawing.bounds.union(area), drawing.bounds);
    }
    for (number, town) in symbols[..map.towns.len()].iter().enumerate() {
        assert!(!symbols[..number].iter().any(|other| other.overlaps(*town)));
    }
    let html = drawing.render().unwrap();
    assert!(!html.contains("NaN") && !html.contains("inf"), "{html}");
    drawing
}

#[test]
fn labels_do_not_collide_at_forty_towns() {
    for seed in 0..30 {
        let drawing = assert_legible(&country(seed, 40, [0, 5, 10][seed as usize % 3]).0);
        // Few need a pointer, and none a long one.
        let pointers = || drawing.labels.iter().filter_map(|label| label.pointer);
        assert!(pointers().count() <= 14, "seed {seed}: {} pointers", pointers().count());
        assert!(pointers().all(|[from, to]| (to - from).length() < 60.0), "seed {seed}");
    }
}

#[test]
fn five_hundred_towns_are_legible_and_true_to_their_roads() {
    let (map, truth) = country(1708, 500, 0);
    let drawn: Vec<Point> = assert_legible(&map).symbols[..500].iter().map(|it| it.at).collect();
    assert!(distortion(&drawn, &truth) < 0.06, "{}", distortion(&drawn, &truth));
}

#[test]
fn distances_alone_give_the_shape_of_the_country() {
    for seed in 0..12 {
        let (map, truth) = country(seed, 40, [0, 1, 5][seed as usize % 3]);
        let distortion = distortion(&town_points(&map), &truth);
        assert!(distortion < 0.07, "seed {seed}: {distortion}");
    }
}

#[test]
fn flanders_has_north_at_the_top_and_fits_a_phone() {
    let map = flanders();
    let points = town_points(&map);
    let (lille, antwerp) = (points[3], points[24]);
    // Antwerp is 58.5 miles east of Lille, and 40.8 north.
    let slope = (lille.y - antwerp.y) / (antwerp.x - lille.x);
    assert!(antwerp.x > lille.x && (slope - 40.8 / 58.5).abs() < 0.01, "{slope}");
    for map in [map.clone(), without_coordinates(map)] {
        // It may shrink to three quarters, and a phone 375 pixels wide leaves it 341.
        let width = assert_legible(&map).bounds.size().x;
        assert!(width * 0.75 <= 341.0, "{width}");
    }
}

#[test]
fn a_map_may_straddle_the_date_line() {
    let mut map = map_of(&["West", "Middle", "East"], &[]);
    for (town, longitude) in map.towns.iter_mut().zip([178.0, 180.0, -178.0]) {
        town.coordinates = Some(Coordinates::Globe { latitude: -17.0, longitude });
    }
    let [west, middle, east] = town_points(&map)[..] else { panic!() };
    assert!(west.x < east.x && (west.towards(east, 0.5) - middle).length() < 0.01);
}

#[test]
fn the_same_towns_lie_in_the_same_places_whoever_is_there() {
    let map = without_coordinates(flanders());
    assert_eq!(map.to_html().unwrap(), map.to_html().unwrap());
    let mut later = Map { armies: Vec::new(), ghosts: Vec::new(), ..map.clone() };
    later.towns.iter_mut().for_each(|town| town.holder = None);
    assert_eq!(town_points(&map), town_points(&later));
}

#[test]
fn parts_that_no_road_joins_are_kept_apart() {
    let triangles = [(0, 1), (1, 2), (2, 0), (3, 4), (4, 5), (5, 3)].map(|(a, b)| (a, b, 20.0));
    let mut map = map_of(&["A", "B", "C", "D", "E", "F", "Island"], &triangles);
    for coordinates in [None, Some(Coordinates::Plane { x: 3.0, y: 4.0 })] {
        map.towns[4].coordinates = coordinates;
        assert_legible(&map);
        let points = town_points(&map);
        let [a, b, c] =
            [0..3, 3..6, 6..7].map(|part| Rect::around(points[part].to_vec()).padded(20.0));
        assert!(!a.overlaps(b) && !b.overlaps(c) && !c.overlaps(a));
    }
}

#[test]
fn an_army_is_drawn_as_far_along_its_road_as_it_has_marched() {
    for (from, to) in [(0, 1), (1, 0)] {
        let mut map = map_of(&["Ashby", "Brill"], &[(1, 0, 40.0)]);
        map.armies.push(army("Red", 0, Position::Road { road: 0, from, miles: 10.0 }));
        let symbols = Drawing::of(&map).symbols;
        let (start, end) = (symbols[from].at, symbols[to].at);
        let tip = symbols[2].at + (end - start) * (symbols[2].radius() / (end - start).length());
        assert!((tip - start.towards(end, 0.25)).length() < 0.01);
        let Sign::Marching { heading, is_ghost: false } = symbols[2].sign else { panic!() };
        let (y, x) = libm::sincos(heading.to_radians());
        assert!(Point::new(x, y).dot(end - start) > 0.99 * (end - start).length());
    }
}

#[test]
fn a_road_goes_round_a_town_that_it_does_not_serve() {
    let roads = [(0, 1, 50.0), (1, 2, 50.0), (0, 2, 100.0), (2, 0, 120.0)];
    let Drawing { roads, symbols, .. } = Drawing::of(&map_of(&["A", "B", "C"], &roads));
    for (road, _) in &roads[2..] {
        assert!(road.dots().all(|dot| (dot - symbols[1].at).length() > symbols[1].radius()));
    }
    assert!((roads[2].0.at(0.5) - roads[3].0.at(0.5)).length() > 10.0);
}

fn table_of_distances() -> Map {
    let (mut map, points) = country(3, 30, 0);
    let pairs = (0..30).flat_map(|a| (0..a).map(move |b| [a, b]));
    map.roads = pairs.map(|[a, b]| road([a, b], (points[a] - points[b]).length().ceil())).collect();
    map.armies = vec![army("Red", 0, Position::Road { road: 0, from: 0, miles: 5.0 })];
    map
}

#[test]
fn a_table_of_distances_is_thinned_to_its_short_roads() {
    let drawing = assert_legible(&table_of_distances());
    assert!((29..=90).contains(&drawing.roads.len()), "{}", drawing.roads.len());
    assert!(drawing.notes.iter().any(|note| note.contains("left out")));
}

#[test]
fn odd_figures_still_make_a_map() {
    assert_eq!(Map::default().to_html().unwrap(), "");
    assert_legible(&map_of(&["Alone"], &[]));
    for figure in [0.0, -5.0, 1e-300, 1e9, 1e300] {
        let mut map = map_of(&["A", "B", "", "D"], &[(0, 1, figure), (1, 2, 10.0), (3, 3, 10.0)]);
        for (road, from) in [(0, 0), (0, 1), (2, 3)] {
            map.armies.push(army("Red", 0, Position::Road { road, from, miles: figure }));
        }
        assert_legible(&map);
        for odd in [figure, f64::NAN, f64::INFINITY] {
            map.towns[0].coordinates = Some(Coordinates::Plane { x: odd, y: -figure });
            map.towns[1].coordinates = Some(Coordinates::Plane { x: 0.0, y: 0.0 });
            map.towns[2].coordinates = Some(Coordinates::Globe { latitude: odd, longitude: odd });
            assert_legible(&map);
        }
    }
    let (mut heap, _) = country(1, 40, 0);
    let spot = Some(Coordinates::Plane { x: 1.0, y: 1.0 });
    heap.towns.iter_mut().for_each(|town| town.coordinates = spot);
    assert_legible(&heap);
}

#[test]
fn names_stay_text() {
    let name = "<b>\"&\u{202e}\u{1b}";
    let mut map = map_of(&[name], &[]);
    map.sides[1] = name.into();
    map.armies.push(army(name, 1, Position::Town(0)));
    map.ghosts.push(ghost(name, Position::Town(0)));
    let html = map.to_html().unwrap();
    assert!(!html.contains("<b>") && !html.contains(['\u{202e}', '\u{1b}']), "{html}");
    assert_eq!(html.matches(">&#60;b&#62;&#34;&#38;</text>").count(), 3, "{html}");
    assert!(html.contains(">3 Jul 1708</text>"));
}

#[test]
fn eight_sides_differ_without_colour() {
    let mut map = map_of(&["Town"; 9], &[]);
    map.sides = vec!["Side".into(); 8];
    (0..8).for_each(|side| map.towns[side].holder = Some(side));
    let looks =
        Drawing::of(&map).key.into_iter().map(|it| (it.badge(), it.classes().contains("solid")));
    assert_eq!(looks.collect::<std::collections::HashSet<_>>().len(), 9);
}
