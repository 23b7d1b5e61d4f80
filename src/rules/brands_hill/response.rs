//! The response chart.

use super::{RETREAT, Sheet, Table, check_on_the_field};
use crate::base::choice::Choice;
use crate::base::grid::Grid;
use crate::base::text::join;
use crate::engine::prelude::*;
use crate::rules::common::{Arm, Regiment};

choice! {
    pub enum Response: "response" {
        Fire = "fire", Advance = "advance", Hold = "hold", Charge = "charge", Retreat = "retreat",
    }
}

choice! {
    pub enum Row: "row" {
        Musketry = "musketry", CannonNear = "cannon-near", CannonFar = "cannon-far",
        CavalryNear = "cavalry-near", CavalryFar = "cavalry-far", Charged = "charged",
        CavalryClash = "cavalry-clash", InfantryNear = "infantry-near",
        InfantryFar = "infantry-far",
    }
}

choice! {
    pub enum Trigger: "trigger" {
        Musketry = "musketry", Cannon = "cannon", Cavalry = "cavalry", Infantry = "infantry",
        Charged = "charged", CavalryClash = "cavalry-clash",
    }
}

choice! {
    pub enum Distance: "distance" { Near = "near", Far = "far" }
}

impl Row {
    pub fn for_charge(charged: Arm, charger: Arm) -> Self {
        if [charged, charger] == [Arm::Cavalry; 2] { Self::CavalryClash } else { Self::Charged }
    }

    /// As it is typed.
    pub fn spoken(self) -> String {
        if self == Self::CavalryClash { self.word().into() } else { self.word().replace('-', " ") }
    }
}

arguments! {
    struct Provocation {
        /// the regiment that responds
        regiment: Option<Tracked<Sheet>> => marked_by(&["for"]),
        /// what it responds to
        trigger: Option<Trigger> => marked_by(&["to"]).otherwise("the volley that it has just had"),
        /// how far off that is
        distance: Option<Distance>,
        /// the same in squares
        range: Option<Decimal> => measure().rare(),
        /// the regiment that it responds to
        enemy: Option<Tracked<Regiment>> => bystander().marked_by(&["to", "from"]),
        /// the regiment that charges it
        charger: Option<Tracked<Regiment>> => after("by").bystander(),
    }
}
results! { struct Responded { outcome: Option<Response> } }

pub fn command() -> Command {
    Command::new("response", "throw on the response chart", response)
        .about(
            "What a unit does when it is fired on, charged, or sees the enemy move: d100 on the \
            chart, which `response` alone shows. Near is within {squares.near} squares; movement \
            beyond {squares.far} triggers nothing. For a tracked regiment the row is picked from \
            the volley that it has just had, or from the enemy: `response 16th charged by Horse`.",
        )
        .examples(&[
            "response musketry = 88",
            "response cavalry range 7",
            "odds response cannon near",
            "response",
        ])
}

fn response(play: &mut Play, args: Provocation) -> Result<Responded> {
    let mut regiment = args.regiment.clone().unwrap_or_else(|| Tracked::stand_in("the unit"));
    check_on_the_field(play, &regiment)?;
    let enemy = args.enemy.as_ref().or(args.charger.as_ref()).map(|enemy| enemy.arm);
    let Some(row) = pick_row(play, &args, &regiment, enemy)? else {
        if regiment.is_tracked() {
            return Err(error!("{} has nothing to respond to", regiment.name).hint(
                "say what has provoked it, like `charged` or `cavalry near`; `response` alone \
                shows the chart",
            ));
        }
        play.show(&chart(&play.game)?);
        play.outcome.only_shows = true;
        return Ok(Responded { outcome: None });
    };
    if row == Row::Charged && enemy.is_none() && regiment.arm(&play.game) == Arm::Cavalry {
        let refusal = error!("cavalry has one row for a charge by infantry, and one for cavalry");
        play.refuse(refusal.hint("add `by REGIMENT`, or say `cavalry-clash`"))?;
    }
    let response = respond(play, &mut regiment, row)?;

    attempt!(play, "{} responds ({}).", regiment.capital(), row.spoken());
    lead!(play, "{}. {}", response.word().to_uppercase(), orders(play, &regiment, response)?);
    if let Some(charger) = args.charger.filter(|_| regiment.is_tracked())
        && matches!(row, Row::Charged | Row::CavalryClash)
        && response != Response::Retreat
    {
        tip!(play, "Then the fight: `melee {} {}`.", charger.name.typed(), regiment.name.typed());
    }
    play.outcome.miss_if(response == Response::Hold);
    Ok(Responded { outcome: Some(response) })
}

/// The row that the line asks for, or else the one that the last volley left it.
fn pick_row(
    play: &mut Play,
    args: &Provocation,
    regiment: &Tracked<Sheet>,
    enemy: Option<Arm>,
) -> Result<Option<Row>> {
    let squares = &play.game.table::<Table>()?.squares;
    let by_arm = enemy.map(|arm| match arm {
        Arm::Infantry => Trigger::Infantry,
        Arm::Cavalry => Trigger::Cavalry,
        Arm::Artillery => Trigger::Cannon,
    });
    let (near, far) = match args.trigger.or(by_arm) {
        None if args.distance.is_some() || args.range.is_some() => {
            return Err(error!("the trigger is missing").hint("say cannon, cavalry or infantry"));
        }
        None => return Ok(regiment.provoked),
        Some(arm @ (Trigger::Infantry | Trigger::Cavalry))
            if args.trigger.is_none() && regiment.provoked == Some(Row::Musketry) =>
        {
            return Err(error!(
                "{} has been fired on: is it that, or the enemy's move?",
                regiment.name
            )
            .hint(format!("add `musketry`, or `{arm}` with `near` or `far`")));
        }
        Some(Trigger::Musketry) => return Ok(Some(Row::Musketry)),
        Some(Trigger::CavalryClash) => return Ok(Some(Row::CavalryClash)),
        Some(Trigger::Charged) => {
            return Ok(Some(Row::for_charge(
                regiment.arm(&play.game),
                enemy.unwrap_or(Arm::Infantry),
            )));
        }
        Some(Trigger::Cannon) => (Row::CannonNear, Row::CannonFar),
        Some(Trigger::Cavalry) => (Row::CavalryNear, Row::CavalryFar),
        Some(Trigger::Infantry) => (Row::InfantryNear, Row::InfantryFar),
    };
    let is_near = match (args.range, args.distance) {
        (Some(range), _) => {
            if range > squares.far && far != Row::CannonFar {
                play.refuse(error!("movement beyond {} squares triggers nothing", squares.far))?;
            }
            range <= squares.near
        }
        (None, Some(distance)) => distance == Distance::Near,
        (None, None) if regiment.provoked.is_some_and(|owed| owed == near || owed == far) => {
            return Ok(regiment.provoked);
        }
        (None, None) => return Err(Error::missing("range").hint("add `near`, `far` or `range N`")),
    };
    Ok(Some(if is_near { near } else { far }))
}

pub fn respond(play: &mut Play, regiment: &mut Tracked<Sheet>, row: Row) -> Result<Response> {
    let bands = &play.game.table::<Table>()?.response[&row];
    play.thrown_by(regiment.side);
    let response = play.band(format_args!("{} responds to {row}", regiment.name), bands, 0)?;
    regiment.provoked = None;
    play.game.put(regiment);
    if !matches!(response, Response::Fire | Response::Hold) {
        regiment.leave_the_hill(play);
    }
    Ok(response)
}

/// What to do on the table.
pub fn orders(play: &mut Play, regiment: &Tracked<Sheet>, response: Response) -> Result<Phrase> {
    let squares = &play.game.table::<Table>()?.squares;
    let is_mounted = regiment.arm(&play.game) == Arm::Cavalry;
    let pace = if is_mounted { squares.cavalry } else { squares.infantry };
    let does = match response {
        Response::Fire => "fires a volley".into(),
        Response::Advance => format!("goes {} squares forward, then fires", squares.infantry),
        Response::Hold => "stays where it is".into(),
        Response::Charge => format!("charges, up to {pace} squares"),
        Response::Retreat => {
            play.assumes(RETREAT);
            format!("falls back one move, {pace} squares")
        }
    };
    Ok(phrase!("{} {does}.", regiment.capital()))
}

pub fn chart(game: &Game) -> Result<Grid> {
    let mut chart = Grid::new(["d100"].iter().chain(Response::WORDS));
    for (row, bands) in &game.table::<Table>()?.response {
        let spans = |response: &Response| {
            join(bands.iter().filter(|(_, own)| own == response).map(|(span, _)| span), " ")
        };
        chart.row([row.spoken()].into_iter().chain(Response::ALL.iter().map(spans)));
    }
    Ok(chart)
}
