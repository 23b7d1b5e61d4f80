//! Files out.

use super::prelude::*;
use crate::base::files;
use crate::engine::kinds::Side;
use crate::formats::export;
use crate::journal::is_journal;
use crate::model::Audience;

pub fn commands() -> Commands {
    vec![
        Command::work("export", "write a chronicle or roster", export)
            .about(
                "By the file's extension: .html and .md the chronicle, .csv the roster as `import` \
                reads it, .json both. With `charts`, .html or .md is a quick-reference sheet \
                instead. It holds what is public; `for SIDE` adds what that side knows, and \
                `secret export` has everything. `force` replaces a file, but never a journal.",
            )
            .gives("`file`")
            .examples(&[
                "add regiment 50th side british",
                "export chronicle.html",
                "export british.md for british",
                "export reference.html charts",
            ]),
    ]
}

arguments! {
    struct Export {
        /// where to write it
        file: String => suggests(Suggests::Files),
        /// the side whose knowledge it holds
        side: Option<Tracked<Side>> => after("for").viewpoint().otherwise("what is public"),
        /// a quick-reference sheet instead
        charts: bool,
    }
}

fn export(
    referee: &mut Referee,
    call: &Call,
    Export { file, side, charts }: Export,
) -> Result<Answer> {
    let path = files::path(match &*file {
        "chronicle" | "journal" => "chronicle.html",
        "roster" => "roster.csv",
        file => file,
    });
    if is_journal(&path) {
        return Err(error!("{} is a journal, and is never written over", path.display())
            .hint("choose another name"));
    }
    // A file is for handing on, so a private screen puts no secrets in it.
    let (audience, holds) = match side {
        Some(side) => (Audience::Side(side.id), format!("what {} knows", side.name)),
        None if call.secret => (Audience::Referee, "every secret".into()),
        None => (Audience::Public, "only what is public".into()),
    };
    let text = export::render(&referee.view(audience), &files::extension(&path), charts)?;
    files::write(&path, &text, call.force)?;
    Ok(Answer::says(format!("Wrote {}, with {holds}.", path.display()))
        .with("file", path.to_string_lossy()))
}
