//! Parts in the campaign: how they are typed, how they follow their wholes, and how they are listed.

use std::rc::Rc;

use indexmap::IndexMap;
use serde_json::json;

use super::Book;
use super::campaign::{Looking, Reader};
use crate::base::text::{plural, shorten};
use crate::engine::prelude::*;
use crate::rulebook::limits;
use crate::rulebook::mistake::some_of;
use crate::rulebook::program::{FieldId, KindId, Origin, Thing, Value, Word};
use crate::rulebook::run::{Host, Machine, Spot};

/// More sorts of part than this are only counted in their whole's line.
const MOST_LISTED: usize = 5;

/// A thing's parts are always of its side.
pub fn give_side(id: Id, side: Option<Id>, game: &mut Game) {
    for id in [id].into_iter().chain(game.components(id)) {
        game.update_thing(id, |thing| thing.side = side);
    }
}

/// Makes one thing a part of another, which it is then as hidden as.
pub fn join(part: Id, whole: Id, game: &mut Game) {
    let top = |game: &Game| {
        let top = Some(game.top_of(game.named_thing(part)?)).filter(|top| top.id != part);
        top.map(|top| top.name.to_string())
    };
    let old = top(&game.before());
    game.update_thing(part, |part| part.set_whole(whole));
    if let Some((old, new)) = old.zip(top(game)) {
        game.with_parts(part).into_iter().for_each(|id| game.rename_moved(id, &old, &new));
    }
    give_side(part, game.named_thing(whole).and_then(|whole| whole.side), game);
    let before = game.before();
    let was_in_hiding = before
        .named_thing(part)
        .and_then(|it| it.owner())
        .is_some_and(|it| !before.readers(it).is_everyone());
    if !game.readers(whole).is_everyone() {
        game.with_parts(part).into_iter().for_each(|id| game.conceal(id));
    } else if was_in_hiding {
        game.reveal(part);
    }
}

/// What has been told of a part must not go on calling it after a whole that may be a secret.
pub fn mention_anew(part: Id, play: &mut Play) {
    let moved = play.game.with_parts(part);
    let cells = play.story.lines.iter_mut().flat_map(|line| &mut line.cells);
    for mention in cells.flat_map(Phrase::mentions_mut).filter(|it| moved.contains(&it.id)) {
        play.game
            .named_thing(mention.id)
            .into_iter()
            .for_each(|it| mention.name = it.name.to_string());
    }
}

/// Keeps `2 troopers` in a thing until its other fields have been typed too.
pub fn note_typed(book: &Book, id: Id, list: FieldId, text: &str, game: &mut Game) -> Result<()> {
    let (program, field) = (&book.program, &book.program[list]);
    let Origin::Parts { kind, .. } = field.origin else { return Ok(()) };
    let typed = program.brought(kind, &Word::new(text).into()).map_err(|stranger| {
        let rows = program[kind].types.iter().flat_map(|(chart, _)| program[*chart].rows.words());
        let rows = Vec::from_iter(rows.map(|row| row.to_string()));
        error!("{} is not a number of some {}", shorten(stranger.text(), 40), program[kind].name)
            .hint(format!("say it like `2 {}`; it can be {}", rows[0], some_of(&rows, "or")))
    })?;
    game.update_thing(id, |thing| {
        let noted = Rc::make_mut(&mut thing.own).entry(typed_key(&field.name)).or_insert(json!({}));
        typed.into_iter().for_each(|(row, count)| noted[row.text()] = count.into());
    });
    Ok(())
}

/// Takes out what was so kept, for the machine to read.
pub fn take_typed(reader: &mut Reader, id: Id, list: FieldId, game: &mut Game) {
    let (key, mut noted) = (typed_key(&reader.book.program[list].name), None);
    game.update_thing(id, |thing| noted = Rc::make_mut(&mut thing.own).remove(&key));
    let rows = noted.iter().filter_map(|noted| noted.as_object()).flatten();
    let pair = |(row, count): (&String, &serde_json::Value)| -> Value {
        [Word::new(row).into(), count.as_i64().unwrap_or(0).into()].into_iter().collect()
    };
    let whole = reader.tracked(id);
    reader.supposed.insert(Spot::Field(whole, list), rows.map(pair).collect());
}

fn typed_key(list: &str) -> String {
    format!("#typed {list}")
}

/// A type that stands in for a thing has the parts, and takes the steps, that a new one would.
pub fn with_stand_ins_made<'a>(
    mut reader: Reader<'a>,
    named: &[(Thing, KindId)],
    game: &Game,
) -> Result<Reader<'a>> {
    let program = &reader.book.program;
    for &(thing, kind) in named.iter().filter(|(_, kind)| program.has_a_making(*kind)) {
        if reader.id(thing).is_some() || thing == Thing::GAME {
            continue;
        }
        let mut machine = Machine::new(program, Looking::new(reader.clone(), game));
        machine.most_work = limits::WORK;
        let name = reader.name(thing, game);
        machine
            .begin(thing, kind)
            .map_err(|fault| fault.at(name).or_hint("`add` one, and name that"))?;
        reader.adopt(machine.host.reader);
        for (spot, value) in machine.position.changes {
            if let Spot::Field(of, _) | Spot::Parts(of, _) = spot
                && reader.id(of).is_none()
                && of != Thing::GAME
            {
                reader.supposed.insert(spot, value);
            }
        }
    }
    Ok(reader)
}

/// For each type among a thing's parts, how many are in play and how many are out.
pub fn counted<H: Host>(
    machine: &mut Machine<H>,
    whole: Thing,
    list: FieldId,
) -> Result<IndexMap<Word, [usize; 2]>> {
    let (program, mut counted) = (machine.program, IndexMap::<_, [usize; 2]>::new());
    let Origin::Parts { kind, .. } = program[list].origin else { return Ok(counted) };
    let Some(((_, types), part)) = program[kind].types.zip(program[kind].part) else {
        return Ok(counted);
    };
    for thing in machine.field(whole, list)?.items().iter().filter_map(Value::thing) {
        // Its own `out` is enough, and the whole's may go through every part again.
        let out = program[kind].out.map(|out| machine.field(thing, out)).transpose()?;
        let (count, is_out) =
            (machine.field(thing, part.count)?.index(), out.is_some_and(|out| out.is_yes()));
        counted.entry(machine.field(thing, types)?.word()).or_default()[usize::from(is_out)] +=
            count;
    }
    Ok(counted)
}

/// "Sergeant, 4 Troopers", or "7 of 8 locations".
pub fn folded<H: Host>(machine: &mut Machine<H>, whole: Thing, list: FieldId) -> Result<Phrase> {
    let (counted, name) = (counted(machine, whole, list)?, &machine.program[list].name);
    let [left, out] = [0, 1].map(|at| counted.values().map(|counts| counts[at]).sum::<usize>());
    if counted.len() > MOST_LISTED && out == 0 {
        return Ok(phrase!("{left} {name}"));
    } else if counted.len() > MOST_LISTED {
        return Ok(phrase!("{left} of {} {name}", left + out));
    }
    let each =
        counted.iter().filter(|(_, [left, _])| *left > 0).map(|(row, [left, _])| match left {
            1 => row.to_string(),
            _ => format!("{left} {}", plural(row.text())),
        });
    Ok(Phrase::join(each, ", "))
}
