//! The rulebooks in force: those in the journal, and those in `tables/` folders.

use std::rc::Rc;

use indexmap::IndexMap;

use crate::base::error::{Result, error};
use crate::base::files;
use crate::base::text::{fold, join, keyword};
use crate::engine::charts::Chart;
use crate::engine::tables::TableFile;
use crate::engine::{RuleSet, Rules};
use crate::formats::import;
use crate::rulebook::{Book, Imported};

/// Each book is read again only when its text has changed.
#[derive(Clone, Default)]
pub struct Shelf {
    pub imported: Imported,
    books: Vec<(Source, Rc<RuleSet>)>,
}

#[derive(Clone, PartialEq)]
struct Source {
    name: String,
    /// What its errors call it.
    file: String,
    text: Result<Rc<str>>,
}

/// What a file or a typed word makes a book's name: `Club Rules 2.md` is `club-rules-2`.
pub fn name_of(text: &str) -> String {
    let folded = fold(text).replace('\'', "");
    let words = folded.split(|letter: char| !letter.is_alphanumeric());
    keyword(&join(words.filter(|word| !word.is_empty()), "-"))
}

impl Shelf {
    /// What its errors call a book, and its text.
    pub fn source(&self, name: &str) -> Option<(&str, Result<&str>)> {
        let (source, _) = self.books.iter().find(|(source, _)| source.name == name)?;
        Some((&source.file, source.text.as_deref().map_err(Clone::clone)))
    }

    /// The campaign's own files come before its imports, and those before the files of all campaigns.
    pub fn restock(
        &mut self,
        imported: Imported,
        files: &[Rc<TableFile>],
        built_in: &Rules,
    ) -> Vec<Rc<RuleSet>> {
        let filed = |is_own| {
            let books = files.iter().filter(move |file| file.is_book() && file.is_own == is_own);
            books.map(|file| Source {
                name: file.name.clone(),
                file: format!("tables/{}.md", files::stem(&file.path)),
                text: file.text().map(Into::into),
            })
        };
        let journal = imported.0.iter().map(|(name, text)| Source {
            name: name.clone(),
            file: format!("{name}.md"),
            text: Ok(text.clone()),
        });
        let sources = filed(false).chain(journal).chain(filed(true));
        let sources: IndexMap<_, _> = sources.map(|source| (source.name.clone(), source)).collect();
        let load = |source: Source| {
            let known =
                self.books.iter().find(|(known, _)| *known == source).map(|(_, set)| set.clone());
            let text = || source.text.as_deref().map_err(Clone::clone);
            let set = known.unwrap_or_else(|| {
                Book::load(&source.name, &source.file, text(), built_in, &chart).into()
            });
            (source, set)
        };
        let books = sources
            .into_values()
            .filter(|it| check_name(&it.name, built_in).is_ok())
            .map(load)
            .collect();
        (self.books, self.imported) = (books, imported);
        self.books.iter().map(|(_, set)| set.clone()).collect()
    }
}

/// The same rules with another text for one book.
pub fn with_text(rules: &Rules, name: &str, text: &str) -> Rules {
    let set = |set: &Rc<RuleSet>| {
        if set.name == name {
            Book::load(name, name, Ok(text), rules, &chart).into()
        } else {
            set.clone()
        }
    };
    let sets = rules.shared_sets().map(set).collect();
    Rules::new(sets, rules.files().to_vec(), rules.rulings().clone())
}

/// Refuses a name that a set which is no book has already.
pub fn check_name(name: &str, rules: &Rules) -> Result<()> {
    if name.is_empty() || name == Rules::NONE || rules.set(name).is_some_and(|set| !set.is_book) {
        return Err(
            error!("a book cannot be called \"{name}\"").hint("end the line with `as NAME`")
        );
    }
    Ok(())
}

/// A table of a book, read as `import` would read it, if that finds nothing wrong.
fn chart(title: &str, lines: Vec<Vec<String>>) -> Option<Chart> {
    import::chart_of_lines(title, lines)
        .ok()
        .filter(|found| found.flaws.is_empty())
        .map(|found| found.chart)
}
