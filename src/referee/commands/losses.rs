//! Taking from a field that is a number, and adding to it.

use itertools::Itertools;

use super::prelude::*;
use super::things::{conclude, state_of, the};
use crate::base::text::{Text, singular};
use crate::base::value::Value;
use crate::engine::kinds::assign;
use crate::model::{Field, Input, Thing};

/// The keys of the field that is changed: an ordinary one, or one that counts what is suffered.
const STOCK: &str = "of.field";
pub const TALLY: &str = "of.tally";
/// `5,000 infantry` is so many men, and not so many brigades.
const LIKE_A_HEAD_COUNT: u32 = 50;

pub fn commands() -> Commands {
    let commands = [
        Command::new("lose", "record losses", lose)
            .about(
                "Takes men from a regiment, infantry from an army or defence from a ship; or from \
                any other field that is a number. It stops at nothing left. The amount may be \
                dice, and the cause is kept in the journal.",
            )
            .more(MoreParams::new("FIELD", &["name"], fields_to_lose))
            .has_odds(true)
            .examples(&[
                "add regiment 50th men 48",
                "lose 50th 4",
                "lose 50th 2 men to fever",
                "lose 50th d6 = 3",
            ]),
        Command::new("gain", "record reinforcements", gain)
            .about("The opposite of `lose`.")
            .more(MoreParams::new("FIELD", &["name"], fields))
            .has_odds(true)
            .examples(&["add army Clinton infantry 8", "gain Clinton 2 cavalry"]),
    ];
    commands.map(Into::into).into()
}

arguments! {
    struct Loss {
        /// whose it is
        name: Id => marked_by(&["from", "off"]),
        /// how many
        number: Option<Decimal> => alone().usual(),
        /// what is thrown for how many
        dice: Option<String> => taking(Takes::Dice).marked_by(&["roll"]),
        field: More,
        /// why, in a few words
        cause: Option<String> => taking(Takes::Cause).after("to").marked_by(&["from", "through", "because of"]),
    }
    struct Gain {
        /// whose it is
        name: Id,
        /// how many
        number: Option<Decimal> => alone().usual().marked_by(&["with"]),
        /// what is thrown for how many
        dice: Option<String> => taking(Takes::Dice).marked_by(&["roll"]),
        field: More,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Down,
    Up,
}

/// The fields of the thing that are numbers.
fn fields(args: &Args, game: &Game) -> Result<Vec<Param>> {
    let Some(thing) = args.ids().next().and_then(|id| game.named_thing(id)) else {
        return Ok(Vec::new());
    };
    game.check_usable(&thing.kind)?;
    let numbers = game
        .typed_fields(&thing.kind, Some(thing))
        .into_iter()
        .filter(|field| field.is_number() || field.is_own());
    let (tallies, stocks): (Vec<_>, Vec<_>) =
        numbers.partition(|field| game.is_a_tally(&thing.kind, field));
    let param = |key, fields: Vec<Field>| {
        let words = fields.iter().map(|field| Text::from(field.word())).collect();
        Param::new(key, Takes::Choice(words))
            .called("field")
            .help("what is counted")
            .otherwise(game.usual_loss(&thing.kind).to_owned())
    };
    Ok(vec![param(STOCK, stocks), param(TALLY, tallies)])
}

fn fields_to_lose(args: &Args, game: &Game) -> Result<Vec<Param>> {
    let only_for_commands =
        |param: Param| Param { is_only_for_commands: param.key == TALLY, ..param };
    Ok(fields(args, game)?.into_iter().map(only_for_commands).collect())
}

fn lose(play: &mut Play, Loss { name, number, dice, field, cause }: Loss) -> Result<Values> {
    play.free_text(cause.as_deref().unwrap_or_default());
    change_by(play, Gain { name, number, dice, field }, Way::Down, cause)
}

fn gain(play: &mut Play, args: Gain) -> Result<Values> {
    change_by(play, args, Way::Up, None)
}

fn change_by(play: &mut Play, args: Gain, way: Way, cause: Option<String>) -> Result<Values> {
    let (verb, remains) = if way == Way::Down { ("lose", "left") } else { ("gain", "now") };
    let number = match (args.number, &args.dice) {
        (Some(number), None) => number,
        (None, Some(dice)) => {
            u32::try_from(play.roll(verb, &dice.parse()?)?.total).unwrap_or(0).into()
        }
        (None, None) => return Err(Error::missing("number").hint("say how many, like 4 or 2d6")),
        (Some(_), Some(_)) => {
            return Err(error!("that has both a number and dice").hint("give one of them"));
        }
    };
    let (thing, game) = (the(args.name, &play.game)?, &play.game);
    let said = args.field.0.0.iter().filter_map(|(_, arg)| arg.text()).at_most_one();
    let said =
        said.map_err(|_| error!("that names two fields").hint("give each a line of its own"))?;
    let key = said.unwrap_or(game.usual_loss(&thing.kind)).replace('-', "_");
    let values = numbers_of(&thing, game)?;
    if game.is_worked_out(&thing.kind, &key) {
        return Err(worked_out(&thing, &key, game));
    }
    let field = game.field_keyed(&thing.kind, Some(&thing), &key)?;
    if field.is_own() && game.field_value(&thing, &field).is_none() && values.get(&key).is_some() {
        return Err(worked_out(&thing, &key, game));
    }
    let word = field.word();
    let is_more_than_it_has =
        matches!(values.get(&field.key), Some(&Value::Whole(had)) if number.to_f64() > had as f64);
    let may_be_men = said.is_none() || number >= LIKE_A_HEAD_COUNT.into() && !play.set.is_book;
    if may_be_men
        && way == Way::Down
        && is_more_than_it_has
        && word != "men"
        && values.get("men").is_some()
    {
        return Err(error!("that is more {word} than {} has", thing.name).hint(match said {
            Some(_) => "if it is so many men, end with `men`".into(),
            None => format!("end with `men` or `{word}`"),
        }));
    }
    let now = changed(&thing, &field, (way, number), game)?.ok_or_else(|| {
        let hint = format!(
            "`set {} {word} N` gives it one; or end with another field",
            thing.name.typed()
        );
        error!("{} has no number of {word} to {verb}", thing.name).hint(hint)
    })?;
    let amount_in = |thing: &Thing, game: &Game| numbers_of(thing, game).ok()?.get(&key)?.number();
    let had = amount_in(&thing, game);
    // Such a field may have been named in place of another, like regiments for brigades.
    let has_none = had == Some(0.0) && now == "0" && number != Decimal::ZERO;
    if has_none && key != game.usual_loss(&thing.kind) && !game.is_out(thing.id) {
        let refusal = error!("{} has no {word} to lose", thing.name);
        play.refuse(refusal.hint(format!("`show {}` gives what it has", thing.name.typed())))?;
    }
    let own = field.is_own().then(|| format!(": {now} {remains}."));
    assign(play, thing.id, &[(field, now)], false)?;
    let thing = the(thing.id, &play.game)?;
    let moved = had.zip(amount_in(&thing, &play.game)).map(|(had, has)| (has - had).abs());
    let moved = moved.and_then(|moved| format!("{moved:.6}").parse::<Decimal>().ok());
    let moved = moved.unwrap_or(number);
    let amount = format!("{moved} {}", if moved == 1u32.into() { singular(&word) } else { word });
    let amount = if moved == number { amount } else { format!("{amount} (not {number})") };
    let state = own.map_or_else(|| state_of(&thing, &play.game), |own| Ok(own.into()))?;
    lead!(play, "{} {verb}s {amount}{}{}", thing, cause.map(|cause| format!(" to {cause}")), state);
    conclude(play, &thing, Weight::Event)
}

/// The refusal to change a number that is not kept, but follows from others.
fn worked_out(thing: &Thing, key: &str, game: &Game) -> Error {
    let numbers = game.typed_fields(&thing.kind, Some(thing)).into_iter().filter(Field::is_number);
    let numbers = numbers.map(|field| field.word()).collect_vec();
    let member = game.things().find(|it| it.owner() == Some(thing.id) || it.side == Some(thing.id));
    let ways = [
        (!numbers.is_empty()).then(|| format!("end with {}", list(&numbers, "or"))),
        member.map(|member| format!("name what belongs to it, like {}", member.name)),
    ];
    let ways = ways.into_iter().flatten().join("; or ");
    error!(
        "{}'s number of {} is worked out, and cannot be changed",
        thing.name,
        key.replace('_', "-")
    )
    .hint(if ways.is_empty() { "change what it is worked out from".into() } else { ways })
}

/// A hidden number can be changed from any screen.
fn numbers_of(thing: &Thing, game: &Game) -> Result<Values> {
    let mut game = game.clone();
    game.knows_hidden_values = true;
    game.all_values(thing)
}

/// A field's new value, unless it has no number to change.
fn changed(
    thing: &Thing,
    field: &Field,
    (way, number): (Way, Decimal),
    game: &Game,
) -> Result<Option<String>> {
    let sign: i8 = if way == Way::Down { -1 } else { 1 };
    let change = |had: Decimal| if way == Way::Down { had - number } else { had + number };
    let may_be_negative = field.input == (Input::Number { may_be_negative: true });
    Ok(Some(match numbers_of(thing, game)?.get(&field.key) {
        Some(&Value::Whole(had)) if had < 0 || may_be_negative => had
            .saturating_add(i64::from(sign) * i64::from(number.count(&field.word())?))
            .to_string(),
        Some(&Value::Whole(had)) => change((had as u32).into()).to_string(),
        Some(Value::Fraction(had)) => {
            format!("{:.6}", (had.to_f64() + f64::from(sign) * number.to_f64()).max(0.0))
        }
        Some(&Value::Decimal(had)) => change(had).to_string(),
        None if way == Way::Up && field.is_number() => number.to_string(),
        _ => return Ok(None),
    }))
}
