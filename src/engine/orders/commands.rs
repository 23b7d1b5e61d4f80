//! Giving orders, taking them away, and listing them.

use super::forecast::Expected;
use super::steps::{OnlySteps, StepCommand};
use super::{Begun, Hold, Orders, Sheet, Standing, Step, Steps, own_side};
use crate::base::calendar::Date;
use crate::base::error::Cause;
use crate::base::value::Value;
use crate::engine::command::{Arg, AsStep, Suggests};
use crate::engine::jargon::{Jargon, Voice, means};
use crate::engine::kinds::Side;
use crate::engine::prelude::*;
use crate::model::geography::{Place, Position};
use crate::model::{Audience, Kind, Thing};

/// More steps than any order needs.
const MOST_STEPS: usize = 40;

choice! {
    enum Conduct: "conduct" { FallBack = "fall-back", Stand = "stand" }
}

arguments! {
    struct Order {
        /// the army that is ordered
        army: Id,
        /// what it is to do
        steps: Steps,
    }
    struct Whose {
        /// the army whose orders they are
        army: Id => marked_by(&["for", "of"]),
    }
    struct List {
        /// the only side to list
        side: Option<Id> [Side] => after("for").marked_by(&["of"]).viewpoint().otherwise("every side"),
    }
    struct OnMeeting {
        /// the army that is ordered
        army: Id => marked_by(&["for"]),
        /// what it does on meeting a stronger enemy
        conduct: Conduct => marked_by(&["to"]),
    }
    struct Stay {
        /// the army that stays
        army: Id,
        /// the town where it must be already
        town: Option<Id> [Place] => bystander().marked_by(&["at"]),
    }
    struct Wait {
        /// the army that waits
        army: Id,
        /// so many days
        days: Option<u32> => marked_by(&["for"]).rare(),
        /// so many weeks
        weeks: Option<u32> => marked_by(&["for"]).rare(),
        /// so many months
        months: Option<u32> => marked_by(&["for"]).rare(),
    }
}
results! { struct Ordered { steps: Vec<String>, dates: Vec<Date> } }

const EXAMPLES: [&str; 5] = [
    "date 1 May 1706",
    "road Verona Turin 180 miles",
    "add army Eugene side Allies infantry 8 place Verona",
    "order Eugene march to Turin on 10 May then wait 2 days then entrench",
    "orders",
];

impl RuleSet {
    /// Lets forces of some kinds take orders.
    pub(in crate::engine) fn order_book(self, kinds: &[Kind]) -> Self {
        let after_the_order = |lines: &[&'static str]| [&EXAMPLES[..4], lines].concat();
        let commands = [
            Command::new("order", "give an army its orders", order)
                .about(
                    "A step is any command of that army without its name, `hold` or `wait N days`. Each \
                    starts on its date, or on the day that the last ends, while `next` or \
                    `advance` runs. A step that can no longer be done stops the clock, and so \
                    does one that needs dice. A new order replaces the last. Orders are their \
                    side's secret.",
                )
                .examples(&EXAMPLES),
            Command::new("cancel", "take an army's orders away", cancel)
                .about("It halts where it is, and has no orders, not even a standing one.")
                .examples(&after_the_order(&["cancel Eugene"])),
            Command::new("resume", "go on with held orders", resume)
                .about(
                    "Orders are held when a march is interrupted, as by a meeting or a fortress. \
                    This has the army take that march up again, from where it stands.",
                )
                .examples(&after_the_order(&["advance 2 weeks", "halt Eugene", "resume Eugene"])),
        ];
        let commands = commands.map(|command| command.step(AsStep::Never));
        let standing = Command::new("standing-order", "what to do if outnumbered", standing_order)
            .about(
                "With `fall-back`, an army that meets a stronger enemy in the open marches back \
                the way it came. This holds through any new `order`, until `stand` or `cancel`. \
                As a step of an order, it is `fall back if outnumbered`.",
            )
            .examples(&after_the_order(&["standing-order Eugene fall-back"]));
        let list = Command::new("orders", "list the orders", orders)
            .about(
                "Each army's orders, with the dates that are expected; which armies have none; and \
                which sides have sent none today.",
            )
            .examples(&EXAMPLES)
            .gives("`orders`, by army; `without`, the armies that have none; `awaited`, the sides")
            .only_shows()
            .for_the_referee();
        let of_a_force = commands.into_iter().chain([standing]);
        let of_a_force =
            of_a_force.map(|command| command.for_forces(kinds).confidential().has_odds(false));
        let wait = Command::new("wait", "do nothing for a time", wait).for_forces(kinds);
        let hold = Command::new("hold", "stay where it is", hold).for_forces(kinds);
        self.commands_unless_it_has_them(of_a_force.chain([list]).collect())
            .offer(OnlySteps(vec![wait, hold.step(AsStep::Move)]))
            .jargon(jargon())
    }
}

fn jargon() -> Jargon {
    Jargon::default().verbs([
        means(
            "standing-order",
            "fall back if outnumbered, fall back when outnumbered, retreat if outnumbered, \
            retreat when outnumbered",
        )
        .implying(&["fall-back"]),
        means("standing-order", "stand if outnumbered, stand when outnumbered")
            .implying(&["stand"]),
        means("cancel", "cancel orders, cancel order").voice(Voice::Command),
        means("orders", "show orders, list orders, order book").voice(Voice::Command),
    ])
}

/// The force that a command is for. From here on, the entry is its side's secret.
fn addressee(play: &mut Play, force: Id) -> Result<Thing> {
    let (force, forces) = play.game.force(force).ok_or_else(|| error!("that takes no orders"))?;
    if forces.is_lost(force, &play.game) {
        return Err(error!("{} has been destroyed", force.name).hint("`orders` lists the others"));
    }
    let force = force.clone();
    play.keep_for(force.side);
    play.outcome.weight = Weight::Clerical;
    Ok(force)
}

fn order(play: &mut Play, Order { army, steps: Steps(steps) }: Order) -> Result<Ordered> {
    let (today, force) = (play.game.today()?, addressee(play, army)?);
    if steps.len() > MOST_STEPS {
        return Err(
            error!("an order may have {MOST_STEPS} steps at most").hint("give the rest later")
        );
    }
    let steps: Vec<Step> =
        steps.into_iter().map(|step| complete(play, &force, step)).collect::<Result<_>>()?;
    if matches!(
        play.game.annex::<Orders>(army),
        Orders { begun: Some(Begun::MarchingTo(_)), hold: None, .. }
    ) {
        halt(army, &mut play.game);
    }
    let orders =
        Orders { steps, given: Some(today), is_secret: play.is_secret(), begun: None, hold: None };
    if let Some(step) = orders.steps.first() {
        check_is_elsewhere(&force, step, &play.game)?;
    }
    let expected = play.game.forecast(army, &orders)?;
    for (step, expected) in orders.steps.iter().zip(&expected) {
        check_date(step, expected, today)?;
    }
    lead!(play, "{} has its orders.", force);
    give(play, &force, orders, expected)
}

/// Gives a step its set and its force, and has it know each town by its id.
fn complete(play: &Play, force: &Thing, Step { mut command, on }: Step) -> Result<Step> {
    let game = &play.game;
    let step: StepCommand = game.step_command(force.id, &command.verb).ok_or_else(|| {
        error!("{} cannot be ordered to {}", force.name, command.verb)
            .hint("`help order` says what can")
    })?;
    let has_a_map = !game.network().is_empty();
    for (key, arg) in &mut command.args.0 {
        let Some(param) = step.signature().param(key) else { continue };
        let kinds = match param.names() {
            Some(names) if names.or_new => &names.kinds[..],
            _ if param.suggests == Suggests::Places => &[Place::KIND],
            _ => continue,
        };
        if let Some(name) = arg.text().filter(|_| has_a_map) {
            *arg = game.find(name, kinds)?.id.into();
        }
    }
    command.args.ids().for_each(|id| game.note_argument(id));
    command.args.0.retain(|(key, _)| *key != step.actor.key);
    let place = |key: &str| step.signature().params.iter().position(|param| param.key == key);
    let at =
        command.args.0.iter().take_while(|(key, _)| place(key) < place(&step.actor.key)).count();
    command.args.0.insert(at, (step.actor.key.clone(), Arg::from(force.id)));
    if let Some(param) = step.signature().missing(&command.args) {
        return Err(
            error!("`{}` needs its {}", command.verb, param.noun).hint("add that to the step")
        );
    }
    (command.set, command.force) = (step.set.name.clone(), play.force);
    Ok(Step { command, on })
}

/// An order that begins with a march to where the force stands is most likely a slip.
fn check_is_elsewhere(force: &Thing, step: &Step, game: &Game) -> Result<()> {
    let goal =
        game.step_command(force.id, &step.command.verb).and_then(|command| step.goal(&command));
    let is_plain = step.command.args.ids().count() == 2;
    match game
        .thing(goal)
        .filter(|goal| is_plain && game.position(force.id) == Some(Position::At(goal.id)))
    {
        Some(town) if step.on <= game.date() || game.station(force.id).marching().is_none() => {
            Err(error!("{} is at {} already", force.name, town.name).hint("leave out that step"))
        }
        _ => Ok(()),
    }
}

fn check_date(step: &Step, expected: &Expected, today: Date) -> Result<()> {
    let refused = |on: Date, why: String| {
        error!("`{}` cannot start on {}: {why}", expected.step, on.spoken())
    };
    match step.on.zip(expected.begins) {
        Some((on, _)) if on < today => {
            Err(refused(on, format!("it is {} already", today.spoken()))
                .hint("leave out the date; or if next year is meant, give the year"))
        }
        Some((on, begins)) if on < begins => {
            Err(refused(on, format!("what comes before it lasts until {}", begins.spoken()))
                .hint("leave out the date, and it starts then"))
        }
        _ => Ok(()),
    }
}

/// Keeps orders that can be carried out, and reads them back.
fn give(
    play: &mut Play,
    force: &Thing,
    orders: Orders,
    expected: Vec<Expected>,
) -> Result<Ordered> {
    let mut ordered = Ordered { steps: Vec::new(), dates: Vec::new() };
    row!(play, header []);
    for step in expected {
        let (told, begins) = (step.told(), step.begins.map(Date::spoken).unwrap_or_default());
        if let Some(refusal) = step.refusal {
            return Err(refusal.cause(Cause::Refused).at(format!("`{}`, on {begins}", step.step)));
        }
        row!(play, [begins, told]);
        for line in step.warnings {
            let readers = if line.readers.is_everyone() {
                line.readers
            } else {
                line.readers.and(&own_side(force))
            };
            play.only_for(readers, |play| {
                say!(play, "{}", Phrase::join(&line.cells, " "));
                Ok(())
            })?;
        }
        ordered.steps.push(step.step);
        ordered.dates.extend(step.begins);
    }
    play.game.put_annex(force.id, orders);
    Ok(ordered)
}

fn halt(force: Id, game: &mut Game) {
    let mut station = game.station(force);
    station.halt();
    game.put_station(force, station);
}

fn cancel(play: &mut Play, Whose { army }: Whose) -> Result<()> {
    let force = addressee(play, army)?;
    let was_marching = play.game.station(army).marching().is_some();
    halt(army, &mut play.game);
    play.game.put_annex(army, Orders::default());
    play.game.put_annex(army, Standing::default());
    let at = play.game.position(army).filter(|_| was_marching);
    let halts = at.map(|at| phrase!(", and halts {}", at.told(&play.game)));
    lead!(play, "{} now has no orders{}.", force, halts);
    Ok(())
}

fn resume(play: &mut Play, Whose { army }: Whose) -> Result<Ordered> {
    let (force, mut orders) = (addressee(play, army)?, play.game.annex::<Orders>(army));
    if orders.is_secret && !play.is_secret() && !play.is_private || orders.hold.is_none() {
        return Err(
            error!("{} has no orders that are held", force.name).hint("`orders` lists them")
        );
    } else if orders.hold == Some(Hold::ForTheReferee) {
        let why = play.game.why_held(army, &orders).unwrap_or_default();
        return Err(error!("{why}").at(&force.name).hint(play.game.ways_on(&force, &orders)));
    }
    (orders.begun, orders.hold) = (None, None);
    play.story.is_as_if_secret = orders.is_secret && !play.is_secret();
    let expected = play.game.forecast(army, &orders)?;
    lead!(play, "{} goes on with its orders.", force);
    give(play, &force, orders, expected)
}

fn standing_order(play: &mut Play, OnMeeting { army, conduct }: OnMeeting) -> Result<()> {
    let (force, falls_back) = (addressee(play, army)?, conduct == Conduct::FallBack);
    let is_secret = falls_back && play.is_secret();
    play.game.put_annex(army, Standing { falls_back, is_secret });
    let what = if falls_back { "fall back" } else { "stand" };
    lead!(play, "{} is to {what} if it meets a stronger enemy.", force);
    Ok(())
}

fn hold(play: &mut Play, Stay { army, town }: Stay) -> Result<()> {
    let force = Phrase::of(&play.game.thing(army));
    if let Some(town) = play.game.thing(town)
        && play.game.position(army) != Some(Position::At(town.id))
    {
        let hint = format!("begin with `march to {}`", town.name.typed());
        return Err(error!("{force} is not at {}", town.name).hint(hint));
    }
    halt(army, &mut play.game);
    Ok(())
}

fn wait(play: &mut Play, Wait { days, weeks, months, .. }: Wait) -> Result<()> {
    let today = play.game.today()?;
    let days = u64::from(weeks.unwrap_or(0)) * 7 + u64::from(days.unwrap_or(0));
    let until = today.month().plus(months.unwrap_or(0)).day(today.day())?.plus_days(days)?;
    play.outcome.days = u32::try_from(until.days_since(today)).unwrap_or(u32::MAX);
    if play.outcome.days == 0 {
        return Err(
            error!("wait how long?").hint("say `wait 3 days`, or give the next step a date")
        );
    }
    Ok(())
}

/// Its names are plain words, since a side's list may be asked for on any screen.
fn orders(play: &mut Play, List { side }: List) -> Result<Values> {
    let screen = if play.is_private { Audience::Referee } else { play.game.audience() };
    let game = play.game.as_known_to(side.map_or(screen, Audience::Side));
    let mut book = game.order_book()?;
    book.sort_by_key(|sheet| sheet.side);
    let (ordered, idle): (Vec<&Sheet>, Vec<&Sheet>) =
        book.iter().partition(|sheet| !sheet.steps.is_empty());
    play.outcome.only_shows = true;
    match (ordered.len(), book.len()) {
        (_, 0) if game.is_foggy() && game.audience() == Audience::Public => {
            lead!(play, "In the fog, `secret orders` or `orders for SIDE` lists them.");
        }
        (_, 0) => lead!(play, "There is nothing to give orders to."),
        (ordered, all) => {
            lead!(play, "{ordered} of {all} {} orders.", if ordered == 1 { "has" } else { "have" })
        }
    }
    let is_of_several = book.iter().any(|sheet| sheet.side != book[0].side);
    let named = |sheet: &Sheet| match game.thing(sheet.side).filter(|_| is_of_several) {
        Some(side) => format!("{} ({})", sheet.name, side.name),
        None => sheet.name.to_string(),
    };
    for sheet in &book {
        for (number, (when, what)) in sheet.rows().into_iter().enumerate() {
            row!(play, [(number == 0).then(|| named(sheet)), when, what]);
        }
    }
    for (name, (why, ways)) in
        book.iter().filter_map(|sheet| Some((&sheet.name, sheet.held.as_ref()?)))
    {
        alert!(play, "{name} is held: {why}. Decide: {ways}.");
    }
    if !idle.is_empty() {
        say!(play, "No orders: {}.", list(idle.iter().map(|sheet| named(sheet)), "and"));
    }
    let awaited = game.awaited_sides(&book);
    for side in &awaited {
        say!(play, "{}", Sheet::awaited(side));
    }

    let steps = |sheet: &&Sheet| {
        let steps = sheet.rows().into_iter().map(|(when, what)| format!("{when}: {what}"));
        (sheet.name.to_string().into(), Vec::from_iter(steps).into())
    };
    Ok(Values::default()
        .with("orders", Value::Rows(Values(ordered.iter().map(steps).collect())))
        .with("without", Vec::from_iter(idle.iter().map(|sheet| sheet.name.to_string())))
        .with("awaited", Vec::from_iter(awaited.iter().map(|(side, _)| side.name.to_string()))))
}
