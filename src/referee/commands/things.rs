//! Adding, correcting and removing tracked things.

use super::prelude::*;
use crate::base::matching::nearest;
use crate::base::speech::is_small;
use crate::base::text::{keyword, plural};
use crate::base::value::Value;
use crate::dice::notation::Roll;
use crate::engine::kinds::{
    Side, assign, check_values, find_field, find_kind, parse_fields, parse_fields_of,
};
use crate::engine::phrasing;
use crate::model::{Input, Thing};

pub fn commands() -> Commands {
    let commands = [
        Command::new("add", "track something", add)
            .about(
                "A kind and a name are enough, at any point in a game. `help KIND` lists a kind's \
                fields, and `help kinds` the kinds. A side that is new is added too.",
            )
            .written("KIND NAME… [FIELD VALUE]…")
            .checked(check_add)
            .reworded(phrasing::additions)
            .tally("added")
            .examples(&[
                "add regiment 50th side british men 48",
                "add wall curtain",
                "add ship Kent attack 4 defence 4",
            ]),
        Command::new("set", "change a field", set)
            .about(
                "Overrules or corrects anything tracked. A flag alone means yes, and `none` \
                empties a field. `force set` gives it a field of its own, by any name.",
            )
            .written("NAME… FIELD VALUE…")
            .checked(|args, game| check_set(args, game, false))
            .checked_if_forced(|args, game| check_set(args, game, true))
            .reworded(phrasing::changes)
            .tally("changed")
            .examples(&["add wall curtain", "set curtain damage 23"]),
        Command::new("lose", "record losses", lose)
            .about(
                "Takes men from a regiment, infantry from an army or defence from a ship; or from \
                any other field that is a number. It stops at nothing left. N may be dice.",
            )
            .written("NAME N [FIELD]")
            .checked(check_amount)
            .has_odds(true)
            .examples(&[
                "add regiment 50th men 48",
                "lose 50th 4",
                "lose 50th 2 el",
                "lose 50th d6 = 3",
            ]),
        Command::new("gain", "record reinforcements", gain)
            .about("The opposite of `lose`.")
            .written("NAME N [FIELD]")
            .checked(check_amount)
            .has_odds(true)
            .examples(&["add army Clinton infantry 8", "gain Clinton 2 cavalry"]),
        Command::new("rename", "give something a new name", rename)
            .about("Its history and its links follow it.")
            .examples(&["add regiment 50th", "rename 50th Dirty Half-Hundred"]),
        Command::new("remove", "stop tracking something", remove)
            .about(
                "Stops tracking something, and whatever is part of it. The journal keeps its past.",
            )
            .examples(&["add gun g1", "remove g1"]),
    ];
    commands.map(Into::into).into()
}

arguments! {
    struct Add {
        kind: String => suggests(Suggests::Kinds),
        name: String,
        fields: Option<String> => rest().suggests(Suggests::FieldsOfKind),
    }
    struct Set { name: Id, fields: String => rest().suggests(Suggests::FieldsOfThing) }
    struct Amount {
        name: Id,
        number: Option<Decimal>,
        dice: Option<String> => after("roll"),
        field: Option<String> => suggests(Suggests::FieldsOfThing),
    }
    struct Rename { name: Id, new_name: String => rest().called("new name") }
    struct Remove { name: Id }
}

fn check_add(args: &Args, game: &Game) -> Result<()> {
    let Add { kind, fields, .. } = Add::from_args(args, game)?;
    check_values(
        &parse_fields(&find_kind(&kind, game)?.0, &fields.unwrap_or_default(), game)?,
        game,
    )
}

fn check_set(args: &Args, game: &Game, may_make: bool) -> Result<()> {
    let Set { name, fields } = Set::from_args(args, game)?;
    let Some(thing) = game.named_thing(name) else { return Ok(()) };
    let given = parse_fields_of(thing, &fields, may_make, game)?;
    // In `force set g1 g2 in royal`, neither `g2` nor `in` is a new field.
    let own = given.iter().filter(|(field, _)| may_make && field.is_own()).map(|it| it.0.word());
    match own.into_iter().find(|word| is_small(word) || game.called(word).is_some()) {
        Some(word) => Err(error!("{word} is no field")),
        None => check_values(&given, game),
    }
}

fn check_amount(args: &Args, game: &Game) -> Result<()> {
    let Amount { name, number, dice, field } = Amount::from_args(args, game)?;
    match (number, dice) {
        (None, None) => return Err(Error::missing("number").hint("say how many, like 4 or 2d6")),
        (Some(_), Some(_)) => return Err(error!("that has both a number and dice")),
        (_, dice) => dice.iter().try_for_each(|dice| dice.parse::<Roll>().map(drop))?,
    }
    let named = game.named_thing(name).zip(field);
    named.map_or(Ok(()), |(thing, field)| find_field(thing, &field, game).map(drop))
}

fn the(id: Id, game: &Game) -> Result<Thing> {
    game.thing(id)
        .cloned()
        .ok_or_else(|| error!("that is not tracked").hint("`show` lists what is"))
}

/// ": 46 of 48 men.", or just a full stop.
fn state_of(thing: &Thing, game: &Game) -> Result<Phrase> {
    Ok(match game.summary(thing)? {
        nothing if nothing.is_empty() => nothing.with_stop(),
        summary => phrase!(": {}", summary).with_stop(),
    })
}

/// Whatever a change sets off, a defeat or a regiment destroyed, belongs in the story.
fn conclude(play: &mut Play, thing: &Thing, weight: Weight) -> Result<Values> {
    play.outcome.weight = if play.story.alerts > 0 { Weight::Major } else { weight };
    play.game.values(thing)
}

fn add(play: &mut Play, args: Add) -> Result<Values> {
    let (kind, typed) = find_kind(&args.kind, &play.game)?;
    if let Some(verb) = play.game.made_by(&kind) {
        return Err(error!("a {kind} is not added by hand").hint(format!("`{verb}` makes one")));
    }
    let given = parse_fields(&kind, &args.fields.unwrap_or_default(), &play.game)?;
    let id = play.game.add(kind.clone(), &args.name)?;
    assign(play, id, &Vec::from_iter(typed.into_iter().chain(given)), true)?;

    let thing = the(id, &play.game)?;
    let side = play.game.thing(thing.side).cloned();
    let whose = side.as_ref().map(|side| phrase!(" ({})", side));
    lead!(play, "Added {kind} {}{}{}", thing, whose, state_of(&thing, &play.game)?);
    if let Some(new) = side.filter(|side| side.id > id) {
        let others = play.game.all::<Side>().filter(|other| other.id != new.id);
        if let Some(near) = nearest(new.name.as_str(), others.map(|other| other.name)) {
            tip!(play, "{} is a new side. If you meant {near}, `undo`.", new);
        }
    }
    // These are read as they always were, though they may have been meant otherwise.
    let said = keyword(&args.kind);
    let mut jargon = play.game.active().jargon.iter();
    if let Some((_, meaning)) = jargon.find(|it| it.0 == said && it.1.contains(' '))
        && !play.game.active().plays_with(&kind)
    {
        let (own, fields) = meaning.split_once(' ').unwrap_or_default();
        tip!(play, "That is of another game. Here it is `add {own} NAME {fields}`.");
    } else if said == plural(kind.word()) && !said.ends_with(kind.word()) {
        tip!(play, "That is one {kind}. For several, put `and` between their names.");
    }
    conclude(play, &thing, Weight::Clerical)
}

fn set(play: &mut Play, Set { name: id, fields }: Set) -> Result<Values> {
    let given = parse_fields_of(&the(id, &play.game)?, &fields, play.force, &play.game)?;
    let before = state_of(&the(id, &play.game)?, &play.game)?.to_string();
    assign(play, id, &given, false)?;
    let (thing, linked) = (the(id, &play.game)?, play.game.named());
    let changes = given.iter().map(|(field, value)| {
        let link = linked.iter().find(|(word, _)| word == value);
        let link = link.and_then(|&(_, id)| play.game.thing(id)).map(Phrase::of);
        phrase!("{} {}", field.word(), link.unwrap_or_else(|| Phrase::of(value)))
    });
    let (changes, state) = (Phrase::list(changes, "and"), state_of(&thing, &play.game)?);
    attempt!(play, "The referee sets {}.", changes);
    lead!(play, "{}{}", thing, state);
    if state.to_string() == before && !given.iter().any(|(field, _)| field.is_own()) {
        tip!(play, "Set: {}.", changes);
    }
    for (field, _) in given.iter().filter(|(field, _)| field.is_own()) {
        let value = play.game.field_value(&thing, field).map_or("none".into(), |it| it.spoken());
        tip!(play, "Its own field {} is {value}.", field.word());
    }
    conclude(play, &thing, Weight::Clerical)
}

fn lose(play: &mut Play, args: Amount) -> Result<Values> {
    change_by(play, args, "lose", -1)
}

fn gain(play: &mut Play, args: Amount) -> Result<Values> {
    change_by(play, args, "gain", 1)
}

fn change_by(
    play: &mut Play,
    Amount { name: id, number, dice, field }: Amount,
    verb: &str,
    sign: i8,
) -> Result<Values> {
    let number = match dice {
        Some(dice) => u32::try_from(play.roll(verb, &dice.parse()?)?.total).unwrap_or(0).into(),
        None => number.unwrap_or_default(),
    };
    let (thing, game) = (the(id, &play.game)?, &play.game);
    let field = find_field(&thing, field.as_deref().unwrap_or(game.usual_loss(&thing.kind)), game)?;
    let word = field.word();
    let change = |had: Decimal| if sign < 0 { had - number } else { had + number };
    let now = match game.values(&thing)?.get(&field.key) {
        Some(&Value::Whole(had))
            if had < 0 || field.input == (Input::Number { may_be_negative: true }) =>
        {
            had.saturating_add(i64::from(sign) * i64::from(number.count(&word)?)).to_string()
        }
        Some(&Value::Whole(had)) => change((had as u32).into()).to_string(),
        Some(Value::Fraction(had)) => {
            format!("{:.6}", (had.to_f64() + f64::from(sign) * number.to_f64()).max(0.0))
        }
        Some(&Value::Decimal(had)) => change(had).to_string(),
        None if sign > 0 && field.is_number() => number.to_string(),
        _ => {
            let hint = format!(
                "`set {} {word} N` gives it one; or end with another field",
                thing.name.typed()
            );
            return Err(error!("{} has no number of {word} to {verb}", thing.name).hint(hint));
        }
    };
    let own = field.is_own().then(|| format!(": {now} {}.", if sign < 0 { "left" } else { "now" }));
    assign(play, id, &[(field, now)], false)?;
    let thing = the(id, &play.game)?;
    let amount = if word == "men" { count(number, "man") } else { format!("{number} {word}") };
    let state = own.map_or_else(|| state_of(&thing, &play.game), |own| Ok(own.into()))?;
    lead!(play, "{} {verb}s {amount}{}", thing, state);
    conclude(play, &thing, Weight::Event)
}

fn rename(play: &mut Play, Rename { name: id, new_name }: Rename) -> Result<Values> {
    let typed = unquoted(new_name.strip_prefix("to ").unwrap_or(&new_name));
    let (before, name) = (the(id, &play.game)?, play.game.free_name(typed, Some(id))?);
    play.game.update_thing(id, |thing| thing.name = name);
    let thing = the(id, &play.game)?;
    lead!(play, "{} is now {}.", before, thing);
    conclude(play, &thing, Weight::Clerical)
}

fn remove(play: &mut Play, Remove { name: id }: Remove) -> Result<()> {
    let thing = the(id, &play.game)?;
    if thing.is_side() && play.game.things().any(|member| member.side == Some(id)) {
        let refusal = error!("{} still has things on its side", thing.name);
        play.refuse(refusal.hint("give them another side"))?;
    }
    let parts = Phrase::list(play.game.parts_of(id), "and");
    lead!(play, "Removed {} {}.", thing.kind, thing);
    if !parts.is_empty() {
        say!(play, "With it: {}.", parts);
    }
    play.game.remove(id);
    play.outcome.weight = Weight::Clerical;
    Ok(())
}
