//! What opens over a board when something is tapped: a record sheet, a form or the rules.

use askama::Template;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::json;

use super::controls::{self, Control, Input};
use super::forces::{Forces, colour};
use super::markup::{Html, Refusal, Shown, Told};
use super::orders::{self, StepsForm};
use crate::base::error::{Cause, Error, Result};
use crate::base::text::{capital, tidy};
use crate::base::value::Value;
use crate::engine::Game;
use crate::engine::command::{Param, Stance, Style, Suggests};
use crate::formats::export::{self, Section};
use crate::front::web::draft::{Draft, Filled, Offered, handle, with_handle};
use crate::model::{Audience, Thing};
use crate::referee::Referee;
use crate::referee::club::{Pass, Preview, Seat, acts, is_own};

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Opening {
    Thing(String),
    /// A thing that is tapped on the map. A force of his own opens the form for its orders.
    Marked(String),
    Form(Draft),
    Commands,
    Rules,
}

/// `None` for a page that has no panels.
pub fn panel(referee: &Referee, pass: Pass, opening: &Opening) -> Option<String> {
    let Pass::Seated(seat @ (Seat::Side(_) | Seat::Referee)) = pass else { return None };
    let game = &referee.game(seat.audience());
    let panel = match opening {
        Opening::Marked(handle)
            if let Ok(thing) = with_handle(handle, game)
                && let Some(order) = orders::blank_order(referee, thing, game) =>
        {
            Form::of(referee, seat, &order, game).map(|form| Html::of(&form))
        }
        Opening::Thing(handle) | Opening::Marked(handle) => with_handle(handle, game)
            .and_then(|thing| Sheet::of(referee, thing, game))
            .map(|sheet| Html::of(&sheet)),
        Opening::Form(draft) => Form::of(referee, seat, draft, game).map(|form| Html::of(&form)),
        Opening::Commands => Ok(Html::of(&Sheet::of_commands(referee, game))),
        Opening::Rules => Reference::of(referee, game).map(|reference| Html::of(&reference)),
    };
    Some(panel.unwrap_or_else(|fault| Html::of(&Refusal::of(&fault))).to_string())
}

#[derive(Template, Default)]
#[template(path = "sheet.html")]
struct Sheet {
    title: String,
    subtitle: String,
    state: Told,
    /// Under their headings.
    offers: Vec<(&'static str, Vec<Offer>)>,
    fields: Vec<(String, String)>,
    parts: Html,
    has_rules: bool,
    /// Which of the chronicle's colours it has.
    colour: Option<usize>,
    /// A player can begin a message about it, for whatever the rules leave to the referee.
    can_be_asked_about: bool,
}

struct Offer {
    verb: String,
    summary: String,
    opens: String,
}

impl Offer {
    fn of(command: &Offered, draft: Draft, game: &Game) -> Self {
        let mut summary = command.signature.summary.to_string();
        if command.is_of_its_set() && !game.is_active(&command.set.name) {
            summary += &format!(" ({})", command.set.name);
        }
        Self {
            verb: spoken(&command.signature.verb),
            summary,
            opens: json!({ "form": draft }).to_string(),
        }
    }
}

fn spoken(word: &str) -> String {
    capital(&word.replace(['-', '_'], " "))
}

impl Sheet {
    fn of(referee: &Referee, thing: &Thing, game: &Game) -> Result<Self> {
        // Its name and its kind are in the title.
        let fields = game.values_shown(thing)?.0.into_iter().skip(2);
        let fields = fields.filter(|(key, value)| *value != Value::Flag(false) && key != "side");
        let parts = Forces::of(game, |part| {
            part.owner() == Some(thing.id) && game.made_by(&part.kind).is_none()
        })?;
        let whose =
            game.thing(thing.side).map(|side| format!("{} ", side.name)).unwrap_or_default();
        Ok(Self {
            title: thing.name.to_string(),
            subtitle: capital(&format!("{whose}{}", thing.kind)),
            state: Told(game.summary(thing)?),
            offers: offers(referee, thing, game),
            fields: fields.map(|(key, value)| (spoken(&key), value.spoken())).collect(),
            parts: if parts.is_empty() { Html::default() } else { Html::of(&parts.headless()) },
            has_rules: false,
            colour: thing.party().map(|side| colour(Some(side), game)),
            can_be_asked_about: game.audience() != Audience::Referee,
        })
    }

    fn of_commands(referee: &Referee, game: &Game) -> Self {
        let (of_sets, others): (Vec<_>, Vec<_>) =
            Offered::all(referee, game).into_iter().partition(Offered::is_of_its_set);
        let offers = |commands: Vec<Offered>| {
            commands.iter().map(|command| Offer::of(command, command.draft(), game)).collect()
        };
        let offers = vec![("The game", offers(of_sets)), ("Any game", offers(others))];
        Self { title: "Every command".into(), offers, has_rules: true, ..Self::default() }
    }
}

/// The rules that a thing can use, those that can be used on it, and the referee's bookkeeping.
fn offers(referee: &Referee, thing: &Thing, game: &Game) -> Vec<(&'static str, Vec<Offer>)> {
    let is_his = match game.audience() {
        Audience::Side(side) => is_own(thing, side),
        _ => true,
    };
    let loss = game.usual_loss(&thing.kind);
    let can_lose = game
        .typed_fields(&thing.kind, Some(thing))
        .iter()
        .any(|field| field.is_number() && field.key == loss);
    let (mut doing, mut against, mut keeping) = (Vec::new(), Vec::new(), Vec::new());
    // An order, a blow or a march is what a player most often wants.
    let has_no_target = |command: &Offered| {
        let is_aimed =
            |param: &Param| param.stance == Stance::Target || param.suggests == Suggests::Places;
        !command.signature.params.iter().any(is_aimed)
    };
    let rank = |command: &Offered| (!command.signature.takes_steps(), has_no_target(command));
    for command in Offered::all(referee, game).into_iter().sorted_by_key(rank) {
        let place = |suits: fn(&Param) -> bool| {
            let param = command
                .signature
                .params
                .iter()
                .find(|param| suits(param) && param.accepts(&thing.kind))?;
            Some(Offer::of(&command, command.draft().with(&param.key, handle(thing, game)), game))
        };
        let acting = place(acts).filter(|_| is_his);
        if command.is_of_its_set() {
            let is_a_target =
                thing.party().is_none() || !is_his || game.audience() == Audience::Referee;
            let target = place(|param| param.stance == Stance::Target);
            against.extend(target.filter(|_| {
                is_a_target
                    && (game.audience() == Audience::Referee
                        || command.signature.params.iter().any(acts))
            }));
            doing.extend(acting);
        } else if game.audience() == Audience::Referee || can_lose {
            keeping.extend(acting);
        }
    }
    let all = [("It can", doing), ("Against it", against), ("Keep the record", keeping)];
    all.into_iter().filter(|(_, offers)| !offers.is_empty()).collect()
}

#[derive(Template)]
#[template(path = "form.html")]
struct Form {
    title: String,
    /// What the page is to send back beside the fields.
    draft: String,
    summary: String,
    about: Told,
    /// Those that are shown at once, and those that are folded away.
    controls: [Vec<Control>; 2],
    order: Option<StepsForm>,
    is_secret: bool,
    /// `None` unless he may use it.
    is_forced: Option<bool>,
    line: String,
    outlook: Outlook,
    /// It will wait for the referee.
    is_a_proposal: bool,
}

enum Outlook {
    /// Something has yet to be chosen.
    Lacking(String),
    Refused(Html),
    Ready {
        throws: bool,
        only_shows: bool,
        told: Html,
        odds: Html,
    },
}

impl Outlook {
    fn of(preview: Result<Preview>, unchosen: Option<&Param>, seat: Seat) -> Self {
        match preview {
            Ok(Preview { throws, only_shows, told, odds }) => Self::Ready {
                throws,
                only_shows,
                told: Html::of(&Shown(told)),
                odds: Html::of(&Shown(odds)),
            },
            // Whatever it is refused for may be only for want of this.
            Err(_) if let Some(param) = unchosen => Self::Lacking(param.noun.to_string()),
            Err(Error { cause: Cause::Missing { noun, .. }, .. }) => Self::Lacking(noun.into()),
            // The usual hint is a command to type, which a player cannot.
            Err(fault) if seat != Seat::Referee => {
                let fault = Error::new(fault.message).hint("choose again, or write to the referee");
                Self::Refused(Html::of(&Refusal::of(&fault)))
            }
            Err(fault) => Self::Refused(Html::of(&Refusal::of(&fault))),
        }
    }

    fn lacking(&self) -> Option<&str> {
        if let Self::Lacking(noun) = self { Some(noun) } else { None }
    }
}

impl Form {
    fn of(referee: &Referee, seat: Seat, draft: &Draft, game: &Game) -> Result<Self> {
        let draft = &draft.tidied(referee, game)?;
        let filled = draft.fill(referee, game)?;
        let Filled { command: Offered { set, signature }, invocation, fault, .. } = &filled;
        let preview =
            fault.clone().map_or_else(|| referee.preview(seat.audience(), invocation), Err);
        let order = StepsForm::of(&filled, game)?;
        let outlook = match filled.steps.iter().find_map(|(_, step)| orders::lacking(step, game)) {
            Some(noun) => Outlook::Lacking(noun.into()),
            None if order.is_some() && filled.steps.is_empty() => {
                Outlook::Lacking("first step".into())
            }
            None => Outlook::of(preview, unchosen(&filled, game), seat),
        };
        let trusted = &referee.serving()?.company().trusted;
        Ok(Self {
            title: spoken(&signature.verb),
            draft: json!(Draft { proposal: draft.proposal, ..filled.command.draft() }).to_string(),
            summary: capital(&signature.summary),
            about: Told::of(game.fill(set, &signature.about)?),
            controls: controls::all(draft, &filled, outlook.lacking(), game),
            order,
            is_secret: draft.secret,
            is_forced: (seat == Seat::Referee).then_some(draft.force),
            line: tidy(&format!(
                "{} {}",
                signature.verb,
                signature.written(&invocation.args, Style::Plain, game)
            )),
            is_a_proposal: seat.side().is_some_and(|side| !trusted.contains(&side)),
            outlook,
        })
    }
}

/// Who acts, on whom or where, if the form has yet to say and there is someone to choose.
fn unchosen<'a>(filled: &'a Filled, game: &Game) -> Option<&'a Param> {
    let is_open = |param: &&Param| {
        !filled.invocation.args.has(&param.key)
            && game.things().any(|thing| param.accepts(&thing.kind))
    };
    let first_actor = filled
        .params
        .iter()
        .find(|param| param.names().is_some())
        .filter(|param| param.stance == Stance::Acts);
    let target = filled.params.iter().find(|param| param.stance == Stance::Target);
    let unchosen = first_actor.into_iter().chain(target).find(is_open);
    unchosen.or_else(|| unchosen_place(filled, game)).filter(|_| filled.fault.is_none())
}

pub(super) fn unchosen_place<'a>(filled: &'a Filled, game: &Game) -> Option<&'a Param> {
    let place = filled.params.iter().find(|param| param.suggests == Suggests::Places)?;
    let has_choices = !game.names_on_the_map(place.suggests).is_empty();
    (has_choices && !filled.invocation.args.has(&place.key)).then_some(place)
}

#[derive(Template)]
#[template(path = "reference.html")]
struct Reference {
    title: String,
    order: Told,
    /// Each with what it does.
    verbs: Vec<(String, Told)>,
    sections: Vec<Section>,
    credits: Vec<String>,
}

impl Reference {
    fn of(referee: &Referee, game: &Game) -> Result<Self> {
        let set = game.active();
        let explained = set.commands.iter().filter(|_| set.prose.is_empty()).map(|command| {
            Ok::<_, Error>((
                spoken(&command.signature.verb),
                Told::of(game.fill(set, &command.signature.about)?),
            ))
        });
        let (sections, credits) = export::reference(&referee.view(game.audience()))?;
        let order = Told::of(game.agenda(set)?.order);
        Ok(Self {
            title: capital(&set.title),
            order,
            verbs: explained.try_collect()?,
            sections,
            credits,
        })
    }
}
