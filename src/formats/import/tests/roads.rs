//! Sheets of roads, and those that only look like them.

use super::tables;
use crate::base::text::join;
use crate::formats::import::Table;
use crate::formats::import::roads::{self, Road};
use crate::formats::import::roster::Roster;
use crate::model::Audience;

fn roads(text: &str) -> Option<String> {
    let told = |Road { from, to, miles, terrain, .. }| {
        format!("{from}-{to} {miles}{}", terrain.map(|it| format!(" {it}")).unwrap_or_default())
    };
    let Table::Sheet(sheet) = &tables(text, "csv").unwrap()[0] else { return None };
    Some(match roads::roads(sheet)? {
        Ok(read) => join(read.roads.into_iter().map(told), ", "),
        Err(fault) => fault.message,
    })
}

#[test]
fn roads_read_alike_as_a_list_or_a_square() {
    for sheet in [
        "from,to,miles\nAshby,Brill,14\nBrill,Crewe,22.5",
        "Roads;;\nDistance (miles);From town;To town\n14 mi;Ashby;Brill\n22,5;Brill;Crewe\n36,5;Total;",
        "From,To,km\nAshby,Brill,22.53\nBrill,Crewe,36.21",
        ",Ashby,Brill,Crewe\nAshby,0,14,-\nBrill,14,0,22.5\nCrewe,-,22.5,0",
        "Miles,Brill,Crewe\nAshby,14,\nBrill,,22.5",
    ] {
        assert_eq!(roads(sheet).as_deref(), Some("Ashby-Brill 14, Brill-Crewe 22.5"), "{sheet}");
    }
    assert_eq!(roads("From,To,Miles,Terrain\nA,B,3,hills\nB,C,4,").unwrap(), "A-B 3 hills, B-C 4");
}

#[test]
fn a_bad_road_is_named_with_its_row() {
    for (sheet, fault) in [
        ("from,to,miles\nAshby,Brill,far", "row 2: far is not a number"),
        ("from,to,miles\nAshby,,14", "row 2: nothing is under to"),
        (",A,B\nA,,3\nB,4,", "row 3: B to A is 4 miles, but 3 the other way"),
    ] {
        assert_eq!(roads(sheet).as_deref(), Some(fault));
    }
}

#[test]
fn a_unit_counts_wherever_it_is_stated_and_any_other_is_refused() {
    // A mile is 1,609.344 metres, and a league is three.
    for sheet in [
        "From,To,Distance (kms)\nA,B,48.28",
        "All distances in km\nFrom,To,Distance\nA,B,48.28",
        "From,To,Distance\nA,B,48.28\nIn kilometres",
        "source,target,length_metres\nA,B,48280",
        "From,To,Leagues\nA,B,10",
        "From,To,Distance\nA,B,10 leagues",
        "From,To,Distance,Unit\nA,B,10,leagues",
        "From,To,Days,Km,Miles\nA,B,2,48,30",
        "Leagues,A,B\nA,,10\nB,10,",
    ] {
        assert_eq!(roads(sheet).as_deref(), Some("A-B 30"), "{sheet}");
    }
    for (sheet, unit) in [
        ("From,To,Days\nA,B,2", "days"),
        ("From,To,Distance (versts)\nA,B,2", "versts"),
        ("From,To,Distance (m)\nA,B,2", "m"),
        ("Distances in hexes\nFrom,To,Distance\nA,B,2", "hexes"),
        ("From,To,Miles\nA,B,2 days", "days"),
        ("Days,A,B\nA,,2\nB,2,", "days"),
    ] {
        assert!(roads(sheet).unwrap().contains(&format!("distances in {unit} cannot")), "{sheet}");
    }
}

#[test]
fn charts_and_rosters_are_not_roads() {
    for sheet in [
        "From,To,Miles\n1,3,10\n4,6,15",
        "Attacker,Foot,Horse\nFoot,4,5\nHorse,3,4",
        "Attacker,Foot,Horse\nFoot,0,-1\nHorse,+1,0",
        "name,men,guns\nGuns,,4\nBuffs,480,",
    ] {
        assert_eq!(roads(sheet), None, "{sheet}");
    }
}

#[test]
fn tables_of_different_sorts_are_parted() {
    let scratch = crate::tests::Table::scratch();
    let sort = |table: &Table| match table {
        Table::Sheet(sheet) if roads::roads(sheet).is_some_and(|roads| roads.is_ok()) => "roads",
        Table::Sheet(sheet)
            if Roster::of(sheet, None, &scratch.referee.game(Audience::Public)).is_some() =>
        {
            "roster"
        }
        _ => table.chart(None).map_or("nothing", |_| "chart"),
    };
    for (sheet, sorts) in [
        ("name,men\nBuffs,480\n\nd4,Sky\n1-4,Fair\n\nfrom,to,miles\nA,B,3", "roster chart roads"),
        ("Unit,Men,,Unit,Men\nBuffs,480,,Navarre,600", "roster roster"),
        ("name,men,,d4,Sky\nBuffs,480,,1-4,Fair", "roster chart"),
        ("Unit,Men\nBuffs,480\nGuns\nName,Kind,Side\nAnna,gun,Red", "roster roster"),
        ("Name,Side,,Regiment,Men\n1st,Red,,Buffs,480", "roster"),
        ("name,kind,side\nBuffs,regiment,Red\n\nNavarre,regiment,Blue", "roster"),
    ] {
        assert_eq!(join(tables(sheet, "csv").unwrap().iter().map(sort), " "), sorts, "{sheet}");
    }
}
