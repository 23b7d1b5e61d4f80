//! Adding, correcting and removing tracked things.

use super::prelude::*;
use crate::base::limits;
use crate::base::matching::nearest;
use crate::engine::command::{Arg, Numbers, WordRole};
use crate::engine::kinds::{Members, Side, assign};
use crate::model::{Field, Input, Kind, Thing};

/// Comes before the type of a thing's members, in the key of their number.
const MEMBERS: &str = "members.";

pub fn commands() -> Commands {
    let commands = [
        Command::new("add", "track something", add)
            .about(
                "A kind and a name are enough, at any point in a game. `help KIND` lists a kind's \
                fields, and `help kinds` the kinds. A side that is new is added too.",
            )
            .more(MoreParams::new("FIELD VALUE…", &["kind"], fields_of_kind))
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
            .more(MoreParams {
                required: true,
                if_forced: Some(new_field),
                ..MoreParams::new("FIELD VALUE…", &["name"], fields_of_thing)
            })
            .tally("changed")
            .examples(&["add wall curtain", "set curtain damage 23"]),
        Command::new("rename", "give something a new name", rename)
            .about("Its history and its links follow it.")
            .without_steps()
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
        /// what sort of thing it is
        kind: String => taking(Takes::Kind),
        /// what it is called
        name: String => label(),
        fields: More,
    }
    struct Set {
        /// the thing that is changed
        name: Id,
        fields: More,
    }
    struct Rename {
        /// the thing that is renamed
        name: Id => object(),
        /// what it is to be called
        to: String => title().called("new name").marked_by(&["to", "as"]),
    }
    struct Remove {
        /// the thing that is no longer tracked
        name: Id => object(),
    }
}

fn kind_stored_as(word: &str, game: &Game) -> Result<Kind> {
    let kind = game.rules.kinds().find(|kind| kind.stored_as() == word);
    kind.cloned().ok_or_else(|| error!("no kind called {word}").hint("`help kinds` lists them"))
}

/// A new thing's fields. A bare word is its type before anything else, and a bare number its men.
fn fields_of_kind(args: &Args, game: &Game) -> Result<Vec<Param>> {
    let kind =
        kind_stored_as(args.all("kind").find_map(|arg| arg.text()).unwrap_or_default(), game)?;
    game.check_usable(&kind)?;
    let type_field = game.type_field(&kind);
    let is_usual = |field: &Field| {
        type_field.as_ref() == Some(field) || field.key == "men" && game.usual_loss(&kind) == "men"
    };
    let params = |field: &Field| {
        let is_usual = is_usual(field);
        field.params().into_iter().map(move |param| if is_usual { param.usual() } else { param })
    };
    let types =
        member_types(&kind, game).into_iter().flat_map(|(_, types)| types.choices().to_vec());
    let members = types.map(|word| {
        let count =
            Param::new(format!("{MEMBERS}{word}"), Takes::Number(Numbers::default())).called(word);
        Param {
            role: WordRole::Field,
            ..count.between(1, limits::AT_ONCE as u32).marked_by(&["with", "of"])
        }
    });
    Ok(game.typed_fields(&kind, None).iter().flat_map(params).chain(members).collect())
}

/// The kind that a kind's members are of, and the field that has their types.
fn member_types(kind: &Kind, game: &Game) -> Option<(Kind, Field)> {
    let members = game.offered::<Members>().find(|members| members.whole == *kind)?;
    let types = game.field_keyed(&members.member, None, "type").ok()?;
    Some((members.member.clone(), types))
}

fn fields_of_thing(args: &Args, game: &Game) -> Result<Vec<Param>> {
    let Some(thing) = args.all("name").find_map(|arg| game.named_thing(arg.id()?)) else {
        return Ok(Vec::new());
    };
    game.check_usable(&thing.kind)?;
    let params = |field: &Field| {
        let is_only_for_commands = game.is_a_verdict(&thing.kind, field);
        let counts_up = game.is_a_tally(&thing.kind, field);
        field.params().into_iter().map(move |param| Param {
            is_only_for_commands,
            counts_up,
            ..param
        })
    };
    Ok(game.typed_fields(&thing.kind, Some(thing)).iter().flat_map(params).collect())
}

fn new_field(word: &str) -> Result<Param> {
    Ok(Field::own(word)?.params().remove(0))
}

pub fn the(id: Id, game: &Game) -> Result<Thing> {
    game.thing(id)
        .cloned()
        .ok_or_else(|| error!("that is not tracked").hint("`show` lists what is"))
}

/// ": 46 of 48 men.", or just a full stop.
pub fn state_of(thing: &Thing, game: &Game) -> Result<Phrase> {
    Ok(match game.summary(thing)? {
        nothing if nothing.is_empty() => nothing.with_stop(),
        summary => phrase!(": {}", summary).with_stop(),
    })
}

/// Whatever a change sets off, a defeat or a regiment destroyed, belongs in the story.
pub fn conclude(play: &mut Play, thing: &Thing, weight: Weight) -> Result<Values> {
    play.outcome.weight = if play.story.alerts > 0 { Weight::Major } else { weight };
    play.game.values(thing)
}

fn add(play: &mut Play, args: Add) -> Result<Values> {
    let kind = kind_stored_as(&args.kind, &play.game)?;
    if let Some(verb) = play.game.made_by(&kind) {
        return Err(error!("a {kind} is not added by hand").hint(format!("`{verb}` makes one")));
    }
    play.game.check_usable(&kind)?;
    let given = play.game.assignments(&kind, None, &args.fields.0)?;
    let id = play.game.add(kind.clone(), &args.name)?;
    assign(play, id, &given, true)?;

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
    add_members(play, &thing, &args.fields.0)?;
    conclude(play, &the(id, &play.game)?, Weight::Clerical)
}

/// The two frigates of `add fleet Home 2 frigates`, which are Home1 and Home2.
fn add_members(play: &mut Play, whole: &Thing, args: &Args) -> Result<()> {
    let Some((kind, types)) = member_types(&whole.kind, &play.game) else { return Ok(()) };
    let is_the_link =
        |field: &Field| field.input == Input::Link && field.kinds == [whole.kind.clone()];
    let link = play.game.fields(&kind).into_iter().find(is_the_link);
    let mut added = Vec::new();
    for (key, arg) in &args.0 {
        let (Some(word), Arg::Number(count)) = (key.strip_prefix(MEMBERS), arg) else { continue };
        for _ in 0..count.count(word)? {
            let id = play.game.add(kind.clone(), &format!("{}{}", whole.name, added.len() + 1))?;
            let link = link.clone().map(|link| (link, whole.name.to_string()));
            assign(
                play,
                id,
                &Vec::from_iter([(types.clone(), word.to_owned())].into_iter().chain(link)),
                true,
            )?;
            added.push(phrase!("{} ({word})", play.game.thing(id)));
        }
    }
    if !added.is_empty() {
        say!(play, "With it: {}.", Phrase::list(added, "and"));
    }
    Ok(())
}

fn set(play: &mut Play, Set { name: id, fields }: Set) -> Result<Values> {
    let thing = the(id, &play.game)?;
    play.game.check_usable(&thing.kind)?;
    let given = play.game.assignments(&thing.kind, Some(&thing), &fields.0)?;
    let is_a_count = |field: &Field| field.input == (Input::Number { may_be_negative: false });
    if let Some((_, value)) =
        given.iter().find(|(field, value)| is_a_count(field) && value.starts_with('+'))
    {
        return Err(error!("{value} may be the number, or so many more")
            .hint("leave out the +, or add to it with `gain`"));
    }
    let before = state_of(&thing, &play.game)?.to_string();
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

fn rename(play: &mut Play, Rename { name: id, to }: Rename) -> Result<Values> {
    let (before, name) = (the(id, &play.game)?, play.game.free_name(&to, Some(id))?);
    if before.name.as_str() == name.as_str() {
        return Err(error!("{name} has that name already").hint("give another"));
    }
    play.game.rename_components(id, before.name.as_str(), name.as_str())?;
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
