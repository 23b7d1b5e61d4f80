//! A rule set that the core has never heard of, and what becomes of its records without it.

use std::fs;

use serde::{Deserialize, Serialize};

use super::Table;
use crate::dice::Faces;
use crate::engine::geography::Forces;
use crate::engine::prelude::*;
use crate::model::geography::Terrain;
use crate::model::{Kind, Thing};
use crate::referee::Referee;
use crate::rules::built_in;

const JOUST: &str = "[tilt]\nunhorses = \"5-6\" # the other knight is thrown\n";

table! {
    pub struct Numbers { tilt: TiltNumbers }
    pub struct TiltNumbers { unhorses: Faces<6> }
}

fields! {
    pub struct Knight: "knight" {
        /// times that he has been thrown
        falls: u32,
    }
}

fields! {
    pub struct Livery: "regiment" {
        /// it wears a knight's colours
        liveried: bool,
    }
}

impl Behaviour for Tracked<Knight> {
    fn summary(&self, _: &Game) -> Result<Phrase> {
        Ok(count(self.falls, "fall").into())
    }
}

impl Behaviour for Tracked<Livery> {}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Courses(u32);
single!(Courses = 90 "joust-courses");

arguments! {
    struct Tilt { rider: Tracked<Knight>, rival: Tracked<Knight> => target() }
}
results! { struct Tilted { unhorsed: bool } }

fn tilt(play: &mut Play, Tilt { rider, mut rival }: Tilt) -> Result<Tilted> {
    let unhorsed = play.test("lance", play.game.table::<Numbers>()?.tilt.unhorses)?;
    rival.falls += u32::from(unhorsed);
    play.game.put(&rival);
    let Courses(run) = play.game.single();
    play.game.put_single(Courses(run + 1));
    attempt!(play, "{} rides at {}.", rider, rival);
    lead!(play, "{} {}.", rival.loud(), if unhorsed { "FALLS" } else { "HOLDS" });
    play.outcome.won_if(unhorsed);
    Ok(Tilted { unhorsed })
}

fn joust() -> RuleSet {
    RuleSet::new("joust", "a tournament", "this test")
        .table::<Numbers>(JOUST)
        .part::<Knight>()
        .part::<Livery>()
        .single::<Courses>()
        .commands([Command::new("tilt", "ride one course", tilt)
            .about("He falls on {tilt.unhorses}.")
            .until("Unhorsed", "course")])
}

/// The same campaign, with the built-in sets and perhaps the new one.
fn reopen(table: &mut Table, extra: Option<RuleSet>) {
    let (home, place) = (table.referee.home.clone(), table.referee.place.clone().unwrap());
    let sets = built_in().into_iter().chain(extra).collect();
    table.referee = Referee::with_sets(home, Some(1), sets).unwrap();
    table.referee.open(place).unwrap();
}

fn at_the_lists() -> Table {
    let mut table = Table::new();
    reopen(&mut table, Some(joust()));
    table.play("rules joust\nadd knight Kay side Camelot\nadd knight Lamorak side Wales");
    table
}

#[test]
fn a_new_set_has_dice_odds_help_house_rules_undo_and_secrets() {
    let mut table = at_the_lists();
    assert_eq!(table.line("tilt Kay Lam = 5").result["unhorsed"], true);
    assert_eq!(table.line("show Lamorak").result["falls"], 1);
    table.line("undo");
    assert_eq!(table.line("show Lamorak").result["falls"], 0);
    let mean =
        |table: &mut Table| table.line("odds until tilt Kay Lam").result["mean"].as_f64().unwrap();
    assert!((mean(&mut table) - 3.0).abs() < 1e-6);
    table.line("rule tilt.unhorses 6");
    assert!((mean(&mut table) - 6.0).abs() < 1e-6);
    assert!(table.line("help tilt").report.plain().contains("He falls on 6."));

    table.play("secret add knight Mordred side Camelot\nsecret tilt Mordred Lamorak = 6");
    let last = |table: &mut Table, line| table.line(line).result["entries"][0]["text"].clone();
    assert_eq!(
        last(&mut table, "journal 1 for Camelot"),
        "Mordred rides at Lamorak. LAMORAK FALLS."
    );
    assert_eq!(
        last(&mut table, "journal 1 for Wales"),
        "An unseen enemy rides at Lamorak. LAMORAK FALLS."
    );
}

#[test]
fn unknown_kinds_and_fields_are_kept_and_return_with_their_set() {
    let mut table = at_the_lists();
    table.play("add regiment 50th men 48 liveried\ntilt Kay Lamorak = 6");
    reopen(&mut table, None);
    assert_eq!(table.line("show Lamorak").result["kind"], "knight");
    table.play("rename Lamorak Percival\nlose 50th 4\nundo 4\nredo\nredo\nredo\nredo");
    reopen(&mut table, Some(joust()));
    assert_eq!(table.line("show Percival").result["falls"], 1);
    let regiment = table.line("show 50th").result;
    assert_eq!((&regiment["men"], &regiment["liveried"]), (&44.into(), &true.into()));
    assert_eq!(table.referee.journal.state.single::<Courses>(), Courses(1));
}

#[test]
fn a_mistake_in_one_sets_table_troubles_only_that_set() {
    for (broken, refused) in [
        ("brands-hill", "brands-hill:volley"),
        ("kriegspiel", "kriegspiel:breach range 5"),
        ("strategic", "strategic:dispatch india"),
        ("charge", "charge:breach"),
    ] {
        let mut table = Table::new();
        let folder = table.referee.place.as_ref().unwrap().tables();
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(format!("{broken}.toml")), "[nonsense]\nkey = 1\n").unwrap();
        table.line(if broken == "charge" { "rules kriegspiel" } else { "rules charge" });
        table.play(
            "add regiment 50th side british men 48\nadd wall curtain\nadd gun g1\nlose 50th 4",
        );
        table.play("show\nshow 50th\nshow british\ndue\nnext\nrecap\nrulings\nhelp regiment");
        table.play("export chronicle.html\nexport roster.csv\nexport all.json");
        assert!(table.try_line(refused).unwrap_err().message.contains(&format!("{broken}.toml")));
    }
}

#[test]
fn text_and_json_have_only_the_fields_in_play() {
    let mut table = Table::scratch();
    table.play("rules charge\nadd regiment 50th side british men 48");
    let hint = table.try_line("set 50th colour red").unwrap_err().hint.unwrap();
    let shown = ["show", "show 50th", "help regiment"].map(|line| table.line(line).report.plain());
    for text in shown.iter().chain([&hint]) {
        assert!(
            ["level", "casualties", "reserve"].iter().all(|word| !text.contains(word)),
            "{text}"
        );
    }
    let json = table.line("show 50th").result;
    assert!(json["men"] == 48 && json.get("el").or(json.get("reserve")).is_none(), "{json:?}");
    table.line("rules brands-hill");
    assert!(table.line("show 50th").report.plain().contains("el 10"));
}

/// Knights that ride ten miles a day, and half that in hills.
struct Riders;

impl Forces for Riders {
    fn kinds(&self) -> &[Kind] {
        const { &[Knight::KIND] }
    }

    fn pace(&self, _: &Thing, _: &Game) -> Result<Decimal> {
        Ok(10u32.into())
    }

    fn effort(&self, _: &Thing, miles: Decimal, terrain: Terrain, _: &Game) -> Decimal {
        if terrain == Terrain::Hills { miles.times(2u32) } else { miles }
    }
}

#[test]
fn a_new_set_puts_a_kind_on_the_map_with_orders_meetings_and_fog() {
    let mut table = Table::new();
    reopen(&mut table, Some(joust().on_the_map(Riders)));
    table.play(
        "rules joust\ndate 1 May 1200\nroad Ayr Bute 30 miles\nroad Bute Cork 10 miles hills\nfog on
        screen private\nadd knight Kay side Camelot place Ayr\nadd knight Tor side Wales place Cork
        order Kay march to Bute on 3 May then wait 2 days then march to Cork\nadvance 6 days",
    );
    reopen(&mut table, Some(joust().on_the_map(Riders)));
    assert_eq!(table.line("secret show Kay").result["place"], "Bute");
    assert_eq!(table.line("advance 1 month").result["date"], "1200-05-10");
    assert_eq!(table.line("show Kay for Wales").result["place"], "Cork");
    table.play("ally Camelot Wales\nsecret march Kay to Ayr\nadvance 5 days");
    assert_eq!(table.line("secret show Kay").result["place"], "Ayr");
}
