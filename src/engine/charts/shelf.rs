//! Finding a chart by name, among those imported and those in `tables/` folders.

use std::rc::Rc;

use itertools::Itertools;

use super::Chart;
use crate::base::error::{Error, Result, error};
use crate::base::matching;
use crate::base::phrase::Phrase;
use crate::base::text::{fold, keyword};
use crate::engine::Game;
use crate::engine::tables::TableFile;
use crate::model::{Part, Thing};

#[derive(Clone, Copy)]
enum Source<'a> {
    Journal(&'a Thing),
    File(&'a TableFile),
    Set(&'a Offered),
}

/// A chart that a rule set [offers](crate::engine::RuleSet::offer) for `roll`.
pub struct Offered {
    pub name: String,
    pub chart: Rc<Chart>,
}

/// The campaign's files, then its imports, then the files of all campaigns.
/// The first of a name wins.
fn sources<'a>(game: &'a Game) -> Vec<(&'a str, Source<'a>)> {
    let files = |is_own| {
        let files = game.rules.chart_files().filter(move |file| file.is_own == is_own);
        files.map(|file| (file.name.as_str(), Source::File(file)))
    };
    let imported = game
        .of_kind(const { &Chart::KIND })
        .map(|chart| (chart.name.as_str(), Source::Journal(chart)));
    let mut seen = std::collections::HashSet::new();
    files(true)
        .chain(imported)
        .chain(game.offered().map(|it: &Offered| (it.name.as_str(), Source::Set(it))))
        .chain(files(false))
        .filter(|(name, _)| seen.insert(fold(name)))
        .collect()
}

pub fn names(game: &Game) -> Vec<String> {
    sources(game).into_iter().map(|(name, _)| name.into()).collect()
}

/// Whether a chart has just this name. A hidden chart answers to that too.
pub fn exists(game: &Game, name: &str) -> bool {
    game.answering_to(name).is_some_and(|thing| thing.is::<Chart>())
        || sources(game).iter().any(|(own, _)| fold(own) == fold(name))
}

pub fn find(game: &Game, word: &str) -> Result<(Phrase, Rc<Chart>)> {
    game.note_named(word, &[Chart::KIND]);
    let found = matching::find(
        word,
        sources(game).into_iter().map(|(name, source)| (name, (name, source))),
    );
    let is_of_a_rule = || game.active().charts().iter().any(|name| keyword(name) == keyword(word));
    let missing = |fault: Error| match is_of_a_rule() {
        true => error!("{word} is thrown on by a rule, and not by itself")
            .hint(format!("`chart {word}` prints it, and `help` lists the rules")),
        false => fault.or_hint("`chart` lists them; dice are written like 2d6+1"),
    };
    match found.or_error("chart", word).map_err(missing)? {
        (_, Source::Journal(chart)) => {
            let rows = chart.part::<Chart>().map(|it| it.shared()).unwrap_or_default();
            Ok((Phrase::of(chart), rows))
        }
        (name, Source::Set(offered)) => Ok((name.into(), offered.chart.clone())),
        (name, Source::File(file)) => {
            let chart = file.parsed(|text| Chart::from_toml(text, &file.path).map(Rc::new))?;
            Ok((name.into(), chart.clone()))
        }
    }
}

/// Refuses a chart that leads, by any way, to itself or to one that is not there.
pub fn check_links(game: &Game, name: &str) -> Result<()> {
    follow(game, name, &mut Vec::new(), &mut Vec::new())
}

/// `path` is the way here, and `sound` the charts already cleared.
fn follow(game: &Game, name: &str, path: &mut Vec<String>, sound: &mut Vec<String>) -> Result<()> {
    let (name, chart) = find(game, name).map_err(|fault| match path.last() {
        Some(from) => fault.at(format!("{from} leads on")),
        None => fault,
    })?;
    let name = name.to_string();
    if path.contains(&name) {
        return Err(error!("these charts lead round in a circle: {}, {name}", path.join(", "))
            .hint("take out one `then`"));
    }
    if !sound.contains(&name) {
        path.push(name);
        chart.links().unique().try_for_each(|next| follow(game, next, path, sound))?;
        sound.extend(path.pop());
    }
    Ok(())
}
