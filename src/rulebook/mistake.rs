//! A book's mistakes, each with its line, the words underlined and a way out.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::base::error::{Error, error};
use crate::base::matching::nearest;
use crate::base::text::{count, join, list, shorten};

/// More than this are counted and not shown.
const SHOWN: usize = 30;
/// How many candidates a way out names.
const NAMED: usize = 12;

/// Some words of a book, by their bytes in its text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    pub start: usize,
    pub end: usize,
}

impl Place {
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end.max(self.start) }
    }

    pub fn of(self, text: &str) -> &str {
        text.get(self.start..self.end).unwrap_or_default()
    }

    /// Counting from 1.
    pub fn line(self, text: &str) -> usize {
        let before = text.as_bytes().get(..self.start).unwrap_or_default();
        1 + memchr::memchr_iter(b'\n', before).count()
    }
}

impl From<Range<usize>> for Place {
    fn from(Range { start, end }: Range<usize>) -> Self {
        Self { start, end }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mistake {
    pub place: Place,
    pub what: String,
    pub way_out: String,
}

impl Mistake {
    pub fn new(place: Place, what: impl Into<String>, way_out: impl Into<String>) -> Self {
        Self { place, what: what.into(), way_out: way_out.into() }
    }

    fn shown(&self, file: &str, text: &str) -> String {
        let start = text.floor_char_boundary(self.place.start);
        let from = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let line = text[from..].lines().next().unwrap_or_default();
        let end = line.floor_char_boundary(self.place.end.max(start) - from);
        let number = self.place.line(text);
        let underlined = Snippet::source(line)
            .line_start(number)
            .fold(false)
            .annotation(AnnotationKind::Primary.span((start - from).min(end)..end));
        let title = format!("{file}, line {number}: {}", shorten(&self.what, 300));
        let report = Level::ERROR.no_name().primary_title(title).element(underlined);
        let way_out = Level::HELP.no_name().message(shorten(&self.way_out, 400));
        Renderer::plain().term_width(78).render(&[report.element(way_out)])
    }
}

/// One error that tells of them all, from the top of the book down.
pub fn all_at_once(mut mistakes: Vec<Mistake>, file: &str, text: &str) -> Error {
    mistakes.sort();
    mistakes.dedup_by(|later, first| later.place == first.place);
    let shown = mistakes.iter().take(SHOWN).map(|mistake| mistake.shown(file, text));
    let more = mistakes.len().checked_sub(SHOWN).filter(|&more| more > 0);
    let all = join(shown.chain(more.map(|more| format!("…and {more} more."))), "\n\n");
    let them = if mistakes.len() == 1 { "it" } else { "them" };
    error!("{file} has {}\n\n{all}\n", count(mistakes.len(), "mistake")).hint(format!(
        "mend {them}, save the book and try again; `help rulebooks` has the language"
    ))
}

/// "did you mean figures?", or else what there is to choose from.
pub fn suggest<N: AsRef<str>>(word: &str, among: impl IntoIterator<Item = N>) -> Option<String> {
    let mut among: Vec<N> = among.into_iter().collect();
    among.dedup_by(|one, two| one.as_ref() == two.as_ref());
    let near = nearest(word, &among).map(|near| format!("did you mean {near}?"));
    near.or_else(|| (!among.is_empty()).then(|| format!("it can be {}", some_of(&among, "or"))))
}

/// "a, b or c", cut short if there are many.
pub fn some_of<N: AsRef<str>>(names: &[N], last: &str) -> String {
    let named = if names.len() > NAMED + 2 { NAMED } else { names.len() };
    let more = (named < names.len()).then(|| format!("{} more", names.len() - named));
    list(names.iter().take(named).map(|name| name.as_ref().to_owned()).chain(more), last)
}
