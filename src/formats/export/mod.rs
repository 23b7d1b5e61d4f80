//! What a campaign is written out as. Each format holds only what its viewer may know.

mod census;
mod document;
mod engagement;
mod handout;
mod holders;
mod luck;
mod map;
mod markdown;
mod plot;
mod report;
mod roster;
mod story;
#[cfg(test)]
mod tests;
mod wording;

use askama::Template;
use serde_json::json;

use crate::base::error::{Result, error};
use crate::base::text::escape_controls;
use crate::model::Thing;
use crate::view::View;
use document::Document;
pub use document::Section;
pub use handout::{Recipient, file_name, handouts};
pub use report::report;

/// The chronicle's colours, and the styles that a map needs.
pub const STYLE: &str = concat!(include_str!("palette.css"), include_str!("map/map.css"));

/// The map as a view has it, for a page with [`STYLE`]. It is empty if there is none.
pub fn map(view: &View, handle: impl Fn(&Thing) -> String) -> Result<String> {
    map::Map::with_handles(&view.game, &|id| view.game.thing(id).map(&handle)).drawn(false)
}

/// The rules and charts in force, and the credit for them.
pub fn reference(view: &View) -> Result<(Vec<Section>, Vec<String>)> {
    Document::reference(view).map(|document| (document.sections, document.credits))
}

fn html(document: &Document) -> Result<String> {
    document.render().map_err(|fault| error!("cannot lay out the page: {fault}"))
}

pub fn render(view: &View, extension: &str, is_reference: bool) -> Result<String> {
    let game = &view.game;
    let document =
        || if is_reference { Document::reference(view) } else { Document::chronicle(view) };
    match extension {
        "html" | "htm" => html(&document()?),
        "md" | "markdown" => Ok(markdown::render(&document()?)),
        "csv" if !is_reference => Ok(roster::render(game)),
        "json" if !is_reference => {
            let entries = view.story().collect::<Result<Vec<_>>>()?;
            let things =
                roster::things(game).map(|thing| game.values(thing)).collect::<Result<Vec<_>>>()?;
            let whole = json!({
                "campaign": view.name,
                "date": game.date(),
                "roster": things,
                "entries": entries,
            });
            Ok(escape_controls(format!("{whole:#}\n")))
        }
        _ => Err(error!("cannot write that as .{extension}")
            .hint("end the name in .html or .md; or in .csv or .json, for the roster")),
    }
}
