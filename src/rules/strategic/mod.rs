//! The eighteenth-century campaign: armies, sieges, fleets and letters on one calendar.

mod aftermath;
mod agenda;
mod army;
mod attack;
mod attrition;
mod backlog;
mod battle;
mod broadside;
mod camp;
mod clock;
mod detach;
mod dispatch;
mod engage;
mod field;
mod figures;
mod fleet;
mod force;
mod history;
mod jargon;
mod logistics;
mod losses;
mod map;
mod march;
mod month;
mod nation;
mod round;
mod route;
mod sack;
mod scouting;
mod service;
mod ship;
mod siege;
mod supply;
mod surrender;
mod table;
mod tabletop;
mod town;
mod trails;
mod transfer;
mod unit;
mod upkeep;
mod voyage;

use army::Army;
use battle::Battle;
use fleet::Fleet;
use nation::Nation;
use service::Service;
use ship::Ship;
use table::Table;
use town::Town;
use unit::Unit;

use crate::engine::RuleSet;
use crate::engine::history::{Engagements, Extinct, Openings};
use crate::engine::kinds::Members;
use crate::model::Part;
use crate::rules::common::{CountedElsewhere, Regiment};

const SET: &str = "strategic";
const CREDIT: &str = "the combat and supply rules of the play-by-forum campaign Commonwealth E20, \
    posted by its referee as Ottoman";

pub fn rules() -> RuleSet {
    RuleSet::new(SET, "the eighteenth-century campaign", CREDIT)
        .table::<Table>(include_str!("../../../tables/strategic.toml"))
        .part::<Nation>()
        .part::<Regiment>()
        .part::<Service>()
        .part::<Town>()
        .part::<Army>()
        .part::<Unit>()
        .part::<Fleet>()
        .part::<Ship>()
        .part::<Battle>()
        .geography(map::Armies)
        .single::<clock::Clock>()
        .annex::<clock::Checked>()
        .troops::<Regiment>()
        .commands([siege::command(), siege::lift_command(), siege::occupy_command()])
        .commands([surrender::command(), surrender::capitulate_command()])
        .commands([tabletop::command(), sack::command()])
        .commands([attack::command(), round::command()])
        .commands(aftermath::commands())
        .commands([figures::command()])
        .commands(attrition::commands())
        .commands([losses::command()])
        .commands([march::command(), march::halt_command(), route::command()])
        .commands(camp::commands())
        .commands(detach::commands())
        .commands([transfer::command()])
        .commands(logistics::supply_commands())
        .commands([broadside::command(), engage::command()])
        .commands(fleet::commands())
        .commands(voyage::commands())
        .commands([logistics::transport_command(), dispatch::command()])
        .commands(month::commands())
        .topics(TOPICS)
        .assumptions(ASSUMPTIONS)
        .headings(&[
            ("brigades", "infantry"),
            ("infantry-brigades", "infantry"),
            ("cavalry-brigades", "cavalry"),
            ("light-brigades", "light"),
            ("engineer-brigades", "engineers"),
            ("lancers", "cavalry"),
            ("class", "type"),
        ])
        .jargon(jargon::jargon())
        .waits_while(agenda::is_waiting)
        .offer(Members { whole: Fleet::KIND, member: Ship::KIND })
        .layout("surrender", surrender::chart)
        .agenda(agenda::agenda)
        .reminders(agenda::skipped)
        .on(clock::date_moved)
        .on(clock::time_passes)
        .on(map::follow_changes)
        .on(map::arrived)
        .on(trails::marched)
        .on(siege::end_between_allies)
        .on(tabletop::siege_ends)
        .on(tabletop::terms_refused)
        .on(tabletop::check_victory)
        .offer(Engagements(history::engagement))
        .offer(Openings(history::openings))
        .offer(Extinct(history::is_extinct))
        .offer(CountedElsewhere(service::is_counted_in_units))
}

const WINTER: &str = "Winter's second month is February, whenever an army took the field.";
const MONSOON: &str = "The monsoon's two seasons are not named; we take summer and autumn.";
const BRIGADES_ONLY: &str =
    "Attrition counts and falls on brigades, evenly across an army; regiments and forts escape it.";
const HIT_ORDER: &str =
    "Hits fall on units in the order they were added, and never on the reserve.";
const FORTIFIED: &str = "A fort is fortified ground, and mere trenches are not.";
const GARRISON: &str = "When a town falls its garrison is lost, and it passes to the side that took \
    it. Its fort goes with it after a surrender, and is destroyed by a storm.";
const CAPITULATION: &str =
    "A besieged town may give itself up at any time, and then fares as if the die had made it.";
const WITHIN: &str = "An army at a town of its own side is within it, unless it came up during a \
    siege or has orders to march: it lives on a fortress's stores, meets an assault, and is lost \
    if the town falls.";
const LAST_BRIGADE: &str = "An army's last brigade has no others to replenish, and so becomes a \
    regiment instead of being written off.";
const TABLE_REGIMENTS: &str = "A regiment on the table stands for part of its army, and adds \
    nothing to it unless it has a full regiment's men or the army has no other troops.";
const MONTHS: &str =
    "Months run from the date last set, and each has the season of the day that it begins on.";
const ELAPSED: &str = "Months of siege, at sea or in service are counted from the day that they \
    began. A month's check goes by what holds in the middle of that month.";
const EVADED: &str =
    "A fleet that has evaded is in no zone, until it is given one or has a new mission.";
const LOST_YEARS: &str =
    "A sacked town has no income for the longest time allowed, unless told otherwise.";
const FIGURES: &str = "An army goes to the table as the units that it has in line, less forts and \
    engineers. It comes back with the same share of its foot and of its horse shattered as their \
    regiments lost there. `chart tabletop` has the numbers.";
const LINES: &str = "Fleets in action fire all at once. Their ships pair off in the order they \
    were added, and those of the longer line that are left over begin again at the head.";
const MEETING: &str = "Enemies halt where they meet. An open town or its garrison stops nobody, \
    and an army may march away from an enemy that it is with.";
const FORTRESS: &str = "An enemy fortress that is not besieged halts an army until it is ordered \
    past. A march goes round one unless that is too much longer: `chart march` has the number.";
const ALLIES: &str = "Allies pass one another, use each other's magazines and fortresses, and share \
    their sightings. An ally's army that stands at a battle fights in it.";
const FALLING_BACK: &str = "An army with a standing order falls back by one town if the enemy at \
    hand has more fresh men than it and its friends have.";
const OCCUPIED: &str = "A town with no garrison, and no army to defend it, passes to an army that \
    occupies it, as if it had surrendered.";
const STRIPPED: &str = "A road that any army has taken is stripped for a time. One that follows is \
    out of supply for its days on that road, unless it goes `slow`, and bears that share of the \
    month's extra attrition. `chart supply` and `chart march` have the numbers.";
const COURIER: &str = "A courier takes the shortest roads, rides on if the army has moved, and \
    always gets through. `chart courier` has his pace.";
const SCOUTING: &str = "A side sees an army that comes within scouting distance of one of its towns \
    or armies, and judges its strength roughly. `chart scouting` has the numbers.";

const ASSUMPTIONS: &[&str] = &[
    WINTER,
    MONSOON,
    BRIGADES_ONLY,
    HIT_ORDER,
    FORTIFIED,
    GARRISON,
    CAPITULATION,
    WITHIN,
    LAST_BRIGADE,
    losses::ODD_MEN,
    TABLE_REGIMENTS,
    MONTHS,
    ELAPSED,
    EVADED,
    LOST_YEARS,
    FIGURES,
    LINES,
    MEETING,
    FORTRESS,
    ALLIES,
    FALLING_BACK,
    OCCUPIED,
    STRIPPED,
    COURIER,
    SCOUTING,
];

const TOPICS: &[(&str, &str)] = &[
    (
        "armies",
        "`add army Marlborough side allies infantry 8 cavalry 3` makes an army and its \
        units, which `show` lists and `rename` and `set` can make guards or hold in \
        reserve. Digging in (`entrench`) pins an army for the rest of the \
        season. Encamping rules out marching and attacking, but not sieges or defence. \
        Native warriors go home after one season. Ammunition is not counted.",
    ),
    (
        "supply-lines",
        "An army in winter, or besieging, is out of supply from its second month, unless it \
        is encamped or within {supply.magazine} miles of a magazine or friendly fortress \
        (a town with a `fort` or a `magazine`, by road; or set the army's `magazine`). \
        Foraging keeps it supplied, at the higher attrition. Encamped brigades escape \
        attrition only if spread more than {supply.spread} miles apart. Nobody forages in \
        wilderness, desert, arctic or mountains, or on steppe but in spring; there only \
        light infantry and forts stay supplied, given a water route and no siege. A route \
        already marched over yields a third, and a pursuer finds half what he needs: the \
        army slows, or is out of supply. Out of supply the animals die, and horse and \
        infantry decay to light infantry when the referee says so.",
    ),
    (
        "disease",
        "Attrition is multiplied by {attrition.multiplier} for temperate troops in the \
        tropics' bad seasons ({supply.americas} in the Americas, the monsoon in Asia and \
        Africa), for tropical or desert troops in a temperate winter, and wherever the \
        referee sets `diseased`.",
    ),
    (
        "missions",
        "`set FLEET mission M zone Z` gives a mission, once a season. Fleets and stations \
        may patrol, blockade or be a fleet in being; only fleets may escort, make passage, \
        evade or seek battle; merchants and fishing fleets only make passage. In peace all \
        ships are on stations, and mobilising takes a season.",
    ),
    (
        "navies",
        "A dockyard with no water route to a major city can repair but not build. A \
        blockaded fleet waits for night or bad weather. Orders for a sea lane name the \
        lane, its flotillas, their escorts and any raiders. Fleets are named for their \
        commander or their area. There is no order of fire: `engage` has two fleets fire \
        at once, and `force` allows the broadside of a ship that has just been sunk.",
    ),
];
