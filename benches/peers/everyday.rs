//! Every everyday command, in a large game of every set and in one of ten times the size.
//!
//! `cargo bench -- everyday muskets` times just the one game.

use std::time::Instant;

use serde_json::json;

use crate::games::{GAMES, Game};
use crate::page::Page;
use crate::process::{self, median, milliseconds_since, tableside};
use crate::table::Table;
use crate::{Result, is_asked_for, judge};

const UNITS: [usize; 2] = [200, 2_000];
/// The same at both sizes, so that both have the same dice.
const ROUNDS: usize = 5;
const MOST_TIME: f64 = 100.0;
const MOST_GROWTH: f64 = 15.0;

/// The milliseconds of each thing that a referee does.
type Times = Vec<(&'static str, f64)>;

pub fn run() -> Result {
    let is_narrowed = GAMES.iter().any(|game| is_asked_for(game.set));
    let mut all = Vec::new();
    for game in GAMES.iter().filter(|game| !is_narrowed || is_asked_for(game.set)) {
        let (small, large) = (time(game, UNITS[0])?, time(game, UNITS[1])?);
        println!("{}", game.set);
        for ((work, small), (_, large)) in small.into_iter().zip(large) {
            println!("{small:10.2} ms {large:10.2} ms {:6.1} times  {work}", large / small);
            all.push((work, game.set, small, large));
        }
    }
    println!("The slowest game at {} units and at {}, and the most growth", UNITS[0], UNITS[1]);
    for &(work, ..) in all.iter().filter(|timing| timing.1 == all[0].1) {
        let most = |measure: fn(f64, f64) -> f64| {
            let games = all.iter().filter(|timing| timing.0 == work);
            let games = games.map(|&(_, set, small, large)| (measure(small, large), set));
            games.max_by(|one, two| one.0.total_cmp(&two.0)).unwrap_or_default()
        };
        let ((small, slowest), (large, _)) = (most(|small, _| small), most(|_, large| large));
        let (growth, steepest) = most(|small, large| large / small);
        judge(
            &format!(
                "{work}: {small:.1} ms ({slowest}), {large:.0} ms, {growth:.0} times ({steepest})"
            ),
            &format!("under {MOST_TIME} ms and {MOST_GROWTH} times"),
            small < MOST_TIME && growth <= MOST_GROWTH,
        );
    }
    Ok(())
}

fn time(game: &Game, units: usize) -> Result<Times> {
    let (mut table, first) = game.played(units)?;
    let (rule, folder) = (game.rule(), table.home().display().to_string());
    let lines = [
        ("a rule", game.thrown()),
        ("its odds", format!("odds force {rule}")),
        ("add", game.addition()),
        ("note", "note The light is going".into()),
        ("next", "force next".into()),
        ("show one", "show x1".into()),
        ("show all", "show".into()),
        ("due", "due".into()),
        ("journal", "journal".into()),
        ("history", "history x1".into()),
        ("find", "find y7".into()),
        ("an early fix", format!("force fix {first} = {}", game.other_dice)),
        ("export", format!("force export \"{folder}/chronicle.html\"")),
        ("handouts", format!("force handouts \"{folder}/handouts\"")),
    ];
    let mut times = Times::new();
    for (work, line) in lines {
        times.push((work, table.time(&line, ROUNDS)?));
    }
    let undo = |_| table.order(&game.thrown()).and_then(|_| table.order("undo"));
    times.push(("undo", median((0..ROUNDS).map(undo).collect::<Result<_>>()?)));
    let open = |_| process::time(&mut tableside(table.home(), &["-c", "scene", "recap"]));
    times.push(("opening, and recap", median((0..ROUNDS).map(open).collect::<Result<_>>()?)));
    times.extend(from_pages(game, &mut table)?);
    table.close()?;
    Ok(times)
}

fn from_pages(game: &Game, table: &mut Table) -> Result<Times> {
    table.order("serve on 127.0.0.1 port 0")?;
    let (mut referee, mut side) = (Page::open(table, "referee")?, Page::open(table, game.side)?);
    let form = json!({ "set": game.set, "verb": game.rule().split(' ').next() });
    let forms = (0..ROUNDS).map(|_| referee.time_form(&form)).collect::<Result<_>>()?;
    let mut taps = Vec::new();
    for round in 0..ROUNDS {
        let start = Instant::now();
        referee.tap(round, &game.thrown())?;
        referee.next_board().and(side.next_board())?;
        taps.push(milliseconds_since(start));
        table.order("undo")?;
        referee.next_board().and(side.next_board())?;
    }
    Ok(vec![("a page's form", median(forms)), ("a page's rule, shown on two pages", median(taps))])
}
