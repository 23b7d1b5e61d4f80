//! Writing what a rule has changed into the campaign.

use itertools::Itertools;

use super::borrowing::built_in_fields;
use super::playing::Playing;
use super::records::{Decks, DrawnThings, deck_key, discards_key, game_to_write, update_clock};
use super::rule::Live;
use super::{parts, starts};
use crate::engine::kinds::assign;
use crate::engine::prelude::*;
use crate::rulebook::program::{Clock, FieldId, KindId, Origin, Thing, Type, Value};
use crate::rulebook::run::{Campaign, Spot};

/// Writes the machine's changes, and the defaults that it has taken.
pub fn store(machine: &mut Live) -> Result<()> {
    introduce_new_things(machine)?;
    let defaults = machine.defaults().map(|(spot, value)| (spot, value.clone())).collect_vec();
    let changes = machine.position.changes.clone();
    let is_changed =
        |thing| changes.iter().any(|(it, _)| matches!(it, Spot::Field(of, _) if *of == thing));
    for (spot, value) in defaults {
        if let Spot::Field(thing, field) = spot
            && (is_changed(thing) || machine.host.is_new(thing) || is_thrown(machine, field))
        {
            write_field(&mut machine.host, thing, field, &value, false)?;
        }
    }
    for (spot, value) in &changes {
        match *spot {
            Spot::Field(thing, field) => write_field(&mut machine.host, thing, field, value, true)?,
            Spot::Deck(deck) | Spot::Discards(deck) => {
                let key = if *spot == Spot::Deck(deck) { deck_key } else { discards_key };
                let (book, game) = (machine.host.reader.book, &mut machine.host.play.game);
                let (deck, mut decks) = (&book.program[deck], game.single::<Decks>());
                let drawn =
                    deck.cards.iter().zip(value.items()).filter(|(_, drawn)| drawn.is_yes());
                let drawn = drawn.map(|((card, _), drawn)| (card.key().to_owned(), drawn.index()));
                decks.0.insert(key(book, deck), drawn.collect());
                game.put_single(decks);
            }
            Spot::Turn | Spot::Phase | Spot::Playing | Spot::First | Spot::Played | Spot::Acted => {
                write_clock(machine)?
            }
            Spot::Drawn(deck) => {
                let Playing { reader, play, .. } = &mut machine.host;
                let things = value.items().iter().filter_map(|thing| reader.id(thing.thing()?));
                let (book, mut drawn) = (reader.book, play.game.single::<DrawnThings>());
                drawn.0.insert(deck_key(book, &book.program[deck]), things.sorted().collect());
                play.game.put_single(drawn);
            }
            _ => {}
        }
    }
    let Playing { reader, play, .. } = &mut machine.host;
    for (spot, _) in &changes {
        if let Spot::Field(thing, field) = *spot
            && let Some(id) = reader.id(thing)
        {
            starts::keep(reader.book, reader.book.program[field].kind, id, &mut play.game);
        }
    }
    Ok(())
}

fn is_thrown(machine: &Live, field: FieldId) -> bool {
    matches!(&machine.program[field].origin, Origin::Start(start) if start.throws)
}

fn write_clock(machine: &mut Live) -> Result<()> {
    let (turn, phase) = (machine.turn_of_the_campaign()?, machine.clock(Clock::Phase)?);
    let earlier_turns = machine.stored(Spot::EarlierTurns)?.index();
    let playing = machine.stored(Spot::Playing)?.thing().and_then(|it| machine.host.reader.id(it));
    let first = machine.stored(Spot::First)?.thing().and_then(|it| machine.host.reader.id(it));
    let phase = if let Value::Word(phase) = phase { phase.to_string() } else { String::new() };
    let played = match machine.stored(Spot::Played)? {
        Value::List(sides) => {
            Some(sides.iter().filter_map(|side| machine.host.reader.id(side.thing()?)).collect())
        }
        _ => None,
    };
    // The place of one that is gone is kept, or the go would fall back to the one before it.
    let (acted, fallen) = (machine.stored(Spot::Acted)?, machine.stored(Spot::Fallen)?);
    let id = |thing: &Value| thing.thing().and_then(|it| machine.host.reader.id(it));
    let acted = acted.items().iter().map(|thing| id(thing).unwrap_or(Id::NONE)).collect();
    let fallen = fallen.items().iter().filter_map(id).sorted().collect();
    let (book, game) = (machine.host.reader.book, &mut machine.host.play.game);
    update_clock(book, game, |clock| {
        (clock.acted, clock.fallen, clock.earlier_turns) = (acted, fallen, earlier_turns);
        clock.first = first;
        (clock.turn, clock.phase, clock.playing, clock.played) = (turn, phase, playing, played);
    });
    Ok(())
}

/// A default never `replaces` what is stored, which may be of a sort that the book will have again.
fn write_field(
    host: &mut Playing,
    thing: Thing,
    field: FieldId,
    value: &Value,
    replaces: bool,
) -> Result<()> {
    let (book, field) = (host.reader.book, &host.reader.book.program[field]);
    let id = match host.reader.id(thing) {
        None if thing == Thing::GAME => game_to_write(&mut host.play.game),
        None => return Ok(()),
        Some(id) => id,
    };
    let reader = &host.reader;
    let mut linked = value.items().iter().chain([value]).filter_map(Value::thing);
    if let Some(untracked) = linked.find(|it| *it != Thing::GAME && reader.id(*it).is_none()) {
        let name = reader.name(untracked, &host.play.game);
        let refusal = error!("{name} is only a type, so it cannot be kept as a {}", field.name);
        host.play.refuse(refusal.hint("`add` one, and give its name"))?;
    }
    match (&field.origin, &field.holds) {
        (Origin::Borrowed { .. }, Type::Thing(KindId::SIDE)) if field.name == "side" => {
            parts::give_side(id, value.thing().and_then(|it| reader.id(it)), &mut host.play.game);
        }
        (Origin::Whole, _) => match value.thing().and_then(|whole| reader.id(whole)) {
            Some(whole) => {
                parts::join(id, whole, &mut host.play.game);
                parts::mention_anew(id, host.play);
            }
            None => host.play.game.update_thing(id, |part| part.set_whole(None)),
        },
        (Origin::Borrowed { .. }, holds) => {
            let text = book.program.spoken(value, holds, &mut |thing| host.name(thing));
            let (kind, game) = (&book.kinds[field.kind.0], &host.play.game);
            let on_the_map = book.program[field.kind].march.iter().flat_map(|_| game.fields(kind));
            let mut theirs = built_in_fields(kind, game.rules)
                .cloned()
                .chain(on_the_map)
                .collect_vec()
                .into_iter();
            let assignment = theirs.find(|it| it.word() == field.name).map(|it| (it, text));
            host.play.concerning(id, |play| assign(play, id, assignment.as_slice(), false))?;
        }
        _ => host.play.game.update_thing(id, |thing| {
            if replaces || !thing.own.contains_key(&book.key(field)) {
                reader.put(thing, field, value);
            }
        }),
    }
    Ok(())
}

/// Before anything is told of them, or they are put on the map, it is settled who knows of them.
fn introduce_new_things(machine: &mut Live) -> Result<()> {
    for (thing, kind) in machine.added() {
        let Some(id) = machine.host.reader.id(thing) else { continue };
        if let Some(field) = machine.program.field_of(kind, "side") {
            let side = machine.field(thing, field)?;
            write_field(&mut machine.host, thing, field, &side, true)?;
        }
        let play = &mut machine.host.play;
        if machine.program[kind].march.is_some() {
            play.game.draw_fog_over(id, true);
        }
        // `secret next` keeps the answer from the screen, but a phase is nobody's secret doing.
        if !play.is_secret() || machine.is_in_phase {
            play.story.in_the_open.push(id);
        }
    }
    Ok(())
}

/// It comes last, since what is removed can no longer be named.
pub fn remove(machine: &mut Live) {
    for (spot, _) in &machine.position.changes {
        if let Spot::Removed(thing) = *spot
            && let Some(id) = machine.host.reader.id(thing)
        {
            machine.host.play.game.remove(id);
        }
    }
}
