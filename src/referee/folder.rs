//! The TOML files and rulebooks in a `tables/` folder.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use super::books;
use crate::base::files;
use crate::base::text::{Text, keyword, tidy};
use crate::engine::Rules;
use crate::engine::tables::TableFile;
use crate::rulebook::is_book;

/// The files for all campaigns, and then a campaign's own. It differs whenever one is edited.
#[derive(Default, PartialEq)]
pub struct Listing(Vec<Listed>);

#[derive(PartialEq)]
struct Listed {
    path: PathBuf,
    is_own: bool,
    stamp: Option<(SystemTime, u64)>,
}

impl Listing {
    pub fn of(common: &Path, own: Option<PathBuf>) -> Self {
        let paths = [Some(common), own.as_deref()].into_iter().flatten().flat_map(files::in_folder);
        // Editors and macOS leave hidden companions beside a file.
        let is_table = |path: &PathBuf| {
            ["toml", "md"].contains(&files::extension(path).as_str())
                && !files::stem(path).starts_with(['.', '~'])
                && !files::is_conflicted_copy(path)
        };
        let listed = |path: PathBuf| Listed {
            stamp: path.metadata().and_then(|about| Ok((about.modified()?, about.len()))).ok(),
            is_own: path.parent() == own.as_deref(),
            path,
        };
        Self(paths.filter(is_table).map(listed).collect())
    }

    /// A Markdown file with no rules in it is only notes.
    pub fn read(&self, rules: &Rules) -> Vec<Rc<TableFile>> {
        let read = |Listed { path, is_own, .. }: &Listed| {
            let (stem, text) = (files::stem(path), files::read_stored(path).map(Rc::from));
            let (name, set) = match files::extension(path).as_str() {
                "md" if text.as_deref().is_ok_and(|text| !is_book(text)) => return None,
                "md" => (books::name_of(&stem), None),
                _ => (name_of(&stem, rules), set_called(&stem, rules)),
            };
            let (is_own, path) = (*is_own, path.clone());
            Some(Rc::new(TableFile { name, set, is_own, text, parsed: OnceCell::new(), path }))
        };
        self.0.iter().filter_map(read).collect()
    }
}

/// A notice for each conflicted copy in these folders.
pub fn conflicts(folders: &[PathBuf]) -> impl Iterator<Item = String> {
    let paths = folders.iter().flat_map(|folder| files::in_folder(folder));
    paths.filter(|path| files::is_conflicted_copy(path)).map(|path| {
        format!(
            "{} is a conflicted copy of a table, and is not used. Take what you want from it, \
            then move it away.",
            path.display()
        )
    })
}

/// Marks a chart whose bare name would be a rule set's file, or a device on Windows.
const CHART_MARK: &str = " (chart)";
/// What some file system forbids in a name.
const FORBIDDEN: &str = "/\\:*?\"<>|";

fn set_called(stem: &str, rules: &Rules) -> Option<Text> {
    // A book has no numbers to lay house rules over, so a chart may share its name.
    rules.set(&keyword(&tidy(stem))).filter(|set| !set.is_book).map(|set| set.name.clone())
}

fn needs_mark(name: &str, rules: &Rules) -> bool {
    let name = keyword(name);
    let port = name.strip_suffix(|c: char| c.is_ascii_digit()).unwrap_or_default();
    set_called(&name, rules).is_some()
        || ["con", "prn", "aux", "nul"].contains(&name.as_str())
        || ["com", "lpt"].contains(&port)
}

/// The name of the file that is read back as the chart `name`: `Hit%2FMiss.toml`.
pub fn chart_file_name(name: &str, rules: &Rules) -> String {
    let spelt = name.char_indices().map(|(at, letter)| {
        let is_escaped = FORBIDDEN.contains(letter)
            || (at == 0 && ".~".contains(letter))
            || escaped(&name[at..]).is_some();
        if is_escaped { format!("%{:02X}", letter as u8) } else { letter.into() }
    });
    format!(
        "{}{}.toml",
        spelt.collect::<String>(),
        if needs_mark(name, rules) { CHART_MARK } else { "" }
    )
}

/// The sign that a text begins with, if it is spelt like `%2F`.
fn escaped(text: &str) -> Option<char> {
    let code = u8::from_str_radix(text.strip_prefix('%')?.get(..2)?, 16).ok()?;
    Some(char::from(code)).filter(|&sign| FORBIDDEN.contains(sign) || ".~%".contains(sign))
}

fn name_of(stem: &str, rules: &Rules) -> String {
    let mut rest =
        stem.strip_suffix(CHART_MARK).filter(|name| needs_mark(name, rules)).unwrap_or(stem);
    let mut name = String::new();
    while let Some(letter) = rest.chars().next() {
        let (letter, length) = escaped(rest).map_or((letter, letter.len_utf8()), |sign| (sign, 3));
        name.push(letter);
        rest = &rest[length..];
    }
    tidy(&name)
}
