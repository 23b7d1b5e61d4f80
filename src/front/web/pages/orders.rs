//! Orders: the steps on the form that gives them, and the book that lists them.

use askama::Template;
use itertools::Itertools;

use super::controls::{self, Chip, Control, Input};
use super::moves::Button;
use crate::base::error::Result;
use crate::base::text::{capital, tidy};
use crate::engine::Game;
use crate::engine::command::{Signature, Style};
use crate::engine::orders::{Sheet, StepCommand};
use crate::front::web::draft::{Draft, Filled, Offered, handle};
use crate::front::web::steps::{Keys, StepDraft};
use crate::model::{Audience, Thing};
use crate::referee::Referee;
use crate::referee::club::is_own;

/// The part of an order's form that has its steps.
pub struct StepsForm {
    /// The orders that the force has now.
    pub replaced: Vec<(String, String)>,
    pub steps: Vec<StepForm>,
    /// The choice of one more.
    pub next: Control,
}

pub struct StepForm {
    pub told: String,
    /// Its controls are unfolded, since it lacks something or has only just been chosen.
    pub is_open: bool,
    /// Those that are shown at once, and those that are folded away.
    pub controls: [Vec<Control>; 2],
}

impl StepsForm {
    /// `None` unless it is an order whose force has been chosen.
    pub fn of(order: &Filled, game: &Game) -> Result<Option<Self>> {
        let force = order.invocation.args.ids().next().and_then(|id| game.thing(id));
        let Some(force) = force.filter(|_| order.command.signature.takes_steps()) else {
            return Ok(None);
        };
        let commands = game.step_commands(&force.kind);
        let steps = order.steps.iter().enumerate().map(|(place, (step, filled))| {
            StepForm::of(&Keys::of(place), step, filled, &commands, force, game)
        });
        let label = if order.steps.is_empty() { "Or begin with" } else { "Then" };
        Ok(Some(Self {
            replaced: game.sheet_of(force)?.rows(),
            steps: steps.collect(),
            next: verbs(label, &Keys::of(order.steps.len()), None, &commands),
        }))
    }
}

impl StepForm {
    fn of(
        keys: &Keys,
        step: &StepDraft,
        filled: &Filled,
        commands: &[StepCommand],
        force: &Thing,
        game: &Game,
    ) -> Self {
        let lacking = lacking(filled, game);
        let mut controls = controls::all(&step.draft, filled, lacking, game);
        controls.iter_mut().flatten().for_each(|control| control.prefix.clone_from(&keys.prefix));
        let is_open = lacking.is_some() || step.draft.fields.is_empty() && !controls[0].is_empty();
        controls[0].insert(0, verbs("Step", keys, Some(&step.draft.verb), commands));
        controls[0].push(Control {
            prefix: String::new(),
            label: "Not before".into(),
            help: "a date, like 10 May; if not, as soon as it can".into(),
            is_lacking: false,
            input: Input::Text { key: keys.date.clone(), value: step.on.clone() },
        });
        let told = game.step_written(force.id, &filled.invocation, Style::Plain);
        let on = if step.on.is_empty() { String::new() } else { format!(" on {}", step.on) };
        Self { told: capital(&tidy(&format!("{told}{on}"))), is_open, controls }
    }
}

/// What a step cannot do without.
pub fn lacking<'a>(step: &'a Filled, game: &Game) -> Option<&'a str> {
    let is_missing = |key: &str| !step.invocation.args.has(key);
    let required = step.params.iter().find(|param| param.required && is_missing(&param.key));
    required.or_else(|| super::panels::unchosen_place(step, game)).map(|param| &*param.noun)
}

fn verbs(label: &str, keys: &Keys, chosen: Option<&str>, commands: &[StepCommand]) -> Control {
    // Marching and waiting are most of an order, and a fight is seldom in one.
    let rank = |step: &&StepCommand| {
        let Signature { verb, has_odds, .. } = step.signature();
        (!step.moves(), step.set.command(verb).is_some(), *has_odds)
    };
    let chips = commands.iter().sorted_by_key(rank).map(|step| {
        let verb = &step.signature().verb;
        Chip {
            key: keys.verb.clone(),
            value: verb.to_string(),
            label: verb.replace('-', " "),
            is_chosen: chosen == Some(verb),
            is_alone: true,
        }
    });
    let (shown, folded) = chips.partition(|chip| chip.is_chosen || chosen.is_none());
    Control {
        prefix: String::new(),
        label: label.into(),
        help: if chosen.is_some() { "tap it to take it out".into() } else { String::new() },
        is_lacking: false,
        input: Input::Chips { chips: [shown, folded], new: None },
    }
}

/// The form that gives a thing its orders, if a game's audience may give it any.
pub fn blank_order(referee: &Referee, thing: &Thing, game: &Game) -> Option<Draft> {
    order_from(&Offered::all(referee, game), thing, game)
}

fn order_from(offered: &[Offered], thing: &Thing, game: &Game) -> Option<Draft> {
    let is_his = match game.audience() {
        Audience::Side(side) => is_own(thing, side),
        audience => audience == Audience::Referee,
    };
    let mut orders = offered.iter().filter(|command| is_his && command.signature.takes_steps());
    orders.find_map(|order| {
        let force = order.signature.params.iter().find(|param| param.accepts(&thing.kind))?;
        Some(order.draft().with(&force.key, handle(thing, game)))
    })
}

#[derive(Template, Default)]
#[template(path = "orders.html")]
pub struct Book {
    forces: Vec<Ordered>,
}

struct Ordered {
    name: String,
    rows: Vec<(String, String)>,
    held: Option<String>,
    buttons: Vec<Button>,
}

impl Book {
    /// Each force's orders, and the sides that have sent none. With no map there are neither.
    pub fn of(referee: &Referee, game: &Game) -> Result<(Self, Vec<String>)> {
        if game.date().is_none() || game.network().is_empty() {
            return Ok(Default::default());
        }
        let (sheets, offered) = (game.order_book()?, Offered::all(referee, game));
        let ordered = |sheet: &Sheet| {
            let order = order_from(&offered, game.thing(sheet.force)?, game)?;
            Some(Ordered {
                name: sheet.name.to_string(),
                rows: sheet.rows(),
                held: sheet.held.as_ref().map(|(why, _)| capital(why)),
                buttons: vec![Button::opening("Order", order)],
            })
        };
        let sheets_by_side = sheets.iter().sorted_by_key(|sheet| sheet.side);
        let forces = sheets_by_side.filter_map(ordered).collect_vec();
        let awaited = game.awaited_sides(&sheets);
        let awaited = awaited.iter().filter(|(side, _)| !side.is_secret() && !forces.is_empty());
        let awaited = awaited.map(Sheet::awaited).collect();
        Ok((Self { forces }, awaited))
    }

    pub fn is_empty(&self) -> bool {
        self.forces.is_empty()
    }
}
