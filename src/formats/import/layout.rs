//! Working out which of a sheet's cells are its header, its ranges and its results.

use super::cell::{dice_of, heads_ranges, is_range, is_struck_out};
use super::{Line, Sheet};
use crate::base::text::keyword;
use crate::dice::Span;
use crate::dice::notation::Roll;
use crate::engine::charts::is_code;

const FROM_WORDS: [&str; 6] = ["from", "min", "low", "minimum", "start", "lower"];
const TO_WORDS: [&str; 6] = ["to", "max", "high", "maximum", "end", "upper"];
/// Columns that are about the results, and that nobody would throw on.
const ASIDES: [&str; 12] = [
    "note",
    "remark",
    "comment",
    "source",
    "page",
    "chance",
    "probability",
    "odd",
    "%",
    "#",
    "no",
    "id",
];
/// How far down a header may be, under titles and notes.
const HEADER_WITHIN: usize = 12;

/// Where one column of a chart gets its cells.
pub struct Strand {
    pub name: String,
    pub from: usize,
    /// The column of the ranges' upper ends, if they have their own.
    pub to: Option<usize>,
    pub result: usize,
}

pub struct Layout<'a> {
    header: Option<&'a Line>,
    pub body: Vec<&'a Line>,
    /// The columns that have anything in the body.
    columns: Vec<usize>,
    /// Strands of one name but different ranges are one column, printed in blocks side by side.
    pub strands: Vec<Strand>,
}

impl<'a> Layout<'a> {
    pub fn of(sheet: &'a Sheet) -> Option<Self> {
        let first = sheet.lines.iter().position(|line| line.filled() > 1 && line.has_range())?;
        let header = header_of(sheet, first);
        let body = body_of(&sheet.lines[header.map_or(0, |header| header + 1)..]);
        let is_used = |&column: &usize| body.iter().any(|line| !line.cell(column).is_empty());
        let columns = (0..sheet.width()).filter(is_used).collect();
        let header = header.map(|at| &sheet.lines[at]);
        let layout = Self { header, body, columns, strands: Vec::new() };
        let strands = layout.find_strands().filter(|strands| !strands.is_empty())?;
        Some(Self { strands, ..layout })
    }

    /// Those of the sheet that it uses.
    pub fn lines(&self) -> impl Iterator<Item = &'a Line> {
        self.header.into_iter().chain(self.body.iter().copied())
    }

    /// The dice named over the ranges, or in a heading that says nothing else.
    pub fn dice(&self) -> Option<Roll> {
        let over_ranges = self.strands.iter().map(|strand| self.title(strand.from));
        let others = self.header?.cells.iter().map(String::as_str);
        over_ranges.chain(others.filter(|title| heads_ranges(title))).find_map(dice_of)
    }

    /// The heading over the ranges, if they all have the same.
    pub fn heading(&self) -> &str {
        let mut titles = self.strands.iter().map(|strand| (self.title(strand.from), strand.to));
        match titles.next() {
            Some((first, None)) if titles.all(|(it, _)| it == first || it.is_empty()) => first,
            _ => "",
        }
    }

    /// Whether it is one list, printed in blocks side by side.
    pub fn is_folded(&self) -> bool {
        self.strands
            .windows(2)
            .any(|two| two[0].from != two[1].from && two[0].result != two[1].result)
    }

    /// The headings of the columns that are left out.
    pub fn ignored(&self) -> Vec<String> {
        let is_read = |column: usize| {
            let has = |it: &Strand| [Some(it.from), it.to, Some(it.result)].contains(&Some(column));
            self.strands.iter().any(has)
        };
        let unread = self.columns.iter().filter(|&&column| !is_read(column));
        unread.map(|&column| self.title(column).into()).collect()
    }

    /// A cell in a column that has no heading and that other rows lack: most often the
    /// second half of a result with an unquoted comma.
    pub fn stray(&self) -> Option<(&'a Line, &'a str)> {
        let first = self.strands.first()?;
        let is_ragged = |column| self.body.iter().any(|line| line.cell(column).is_empty());
        let mut later = self.strands.iter().skip(1).filter(|strand| strand.from == first.from);
        let column =
            later.find(|it| self.title(it.result).is_empty() && is_ragged(it.result))?.result;
        self.body.iter().map(|&line| (line, line.cell(column))).find(|(_, cell)| !cell.is_empty())
    }

    /// The shapes that a chart comes in, the most plainly marked first.
    fn find_strands(&self) -> Option<Vec<Strand>> {
        let headed = self
            .those(|column| heads_ranges(self.title(column)) && self.cells(column).any(is_range));
        let ranged = self.those(|column| self.holds_ranges(column));
        let named = headed.iter().find(|&&column| dice_of(self.title(column)).is_some());
        let beside = |&from: &usize| self.results_of(from, None, &self.columns);
        (self.blocks(&headed))
            .or_else(|| self.unmarked_blocks(&ranged))
            .or_else(|| self.ends_apart(&headed, &ranged))
            .or_else(|| named.or(headed.first()).map(beside))
            .or_else(|| self.range_columns(&ranged))
            .or_else(|| ranged.first().map(beside))
    }

    /// `d100,Loot,d100,Loot`: a long table folded to fit the page.
    fn blocks(&self, headed: &[usize]) -> Option<Vec<Strand>> {
        let &[first, second, ..] = headed else { return None };
        let width = second - first;
        (self.title(first) == self.title(second) && width > 1)
            .then(|| self.in_blocks(headed, width))
    }

    /// `1,Rash,4,Idle`: the same, known only by its numbers running on from block to block.
    fn unmarked_blocks(&self, ranged: &[usize]) -> Option<Vec<Strand>> {
        let (&first, later) = ranged.split_first()?;
        let lows = |column| Vec::from_iter(self.spans(column).map(|span| span.low));
        let own = lows(first);
        let runs_on = |&column: &usize| {
            let lows = lows(column);
            ["", self.title(first)].contains(&self.title(column))
                && lows.is_sorted_by(|a, b| a < b || *b == 0)
                && lows.first() > own.first()
                && 2 * lows.iter().filter(|low| own.binary_search(low).is_ok()).count()
                    <= lows.len()
        };
        let width = later.iter().find(|&column| column - first > 1 && runs_on(column))? - first;
        let starts = Vec::from_iter((first..=*self.columns.last()?).step_by(width));
        let is_block = |start: &usize| runs_on(start) && self.columns.contains(&(start + 1));
        starts[1..].iter().all(is_block).then(|| self.in_blocks(&starts, width))
    }

    /// Every block's columns are named as the first one's are.
    fn in_blocks(&self, starts: &[usize], width: usize) -> Vec<Strand> {
        let first = starts[0];
        let strands = self.results_of(first, None, &Vec::from_iter(first..first + width));
        let block = |&from: &usize| {
            strands.iter().map(move |it| Strand {
                name: it.name.clone(),
                from,
                to: None,
                result: it.result - first + from,
            })
        };
        starts.iter().flat_map(block).collect()
    }

    /// From and To columns, so headed or else running on from each other.
    fn ends_apart(&self, headed: &[usize], ranged: &[usize]) -> Option<Vec<Strand>> {
        let titled = |words: &[&str]| {
            let has_word =
                |title: &str| keyword(title).split('-').any(|word| words.contains(&word));
            ranged.iter().copied().find(|&column| has_word(self.title(column)))
        };
        // Beside a column of throws, `Low` and `High` are results.
        let is_marked = |&(from, to): &(usize, usize)| from != to && headed.is_empty();
        let unmarked = || match *ranged {
            [from, to, ..] if self.title(to).is_empty() && self.columns.len() > 2 => {
                self.run_on(from, to).then_some((from, to))
            }
            _ => None,
        };
        let marked = titled(&FROM_WORDS).zip(titled(&TO_WORDS)).filter(is_marked);
        let (from, to) = marked.or_else(unmarked)?;
        Some(self.results_of(from, Some(to), &self.columns))
    }

    /// Whether two columns are the ends of ranges that each begin where the last one stops.
    fn run_on(&self, from: usize, to: usize) -> bool {
        let ends: Vec<(Span, Span)> = self.spans(from).zip(self.spans(to)).collect();
        ends.iter().all(|(from, to)| from.low == from.high && from.low <= to.low)
            && ends.iter().any(|(from, to)| from != to)
            && ends.windows(2).all(|two| two[0].1.high.checked_add(1) == Some(two[1].0.low))
    }

    /// `Raw,Veteran,Result`: a column of ranges for each case, and one of results.
    fn range_columns(&self, ranged: &[usize]) -> Option<Vec<Strand>> {
        let texts = self.those(|column| !ranged.contains(&column));
        let &[result] = &self.without_asides(texts)[..] else { return None };
        let has_band = |&column: &usize| self.spans(column).any(|span| span.low < span.high);
        let banded = ranged.iter().filter(|column| has_band(column)).count();
        let strand =
            |&from: &usize| Strand { name: self.title(from).into(), from, to: None, result };
        (self.header.is_some() && banded > 1).then(|| ranged.iter().map(strand).collect())
    }

    /// A strand for each of the other columns `among`.
    fn results_of(&self, from: usize, to: Option<usize>, among: &[usize]) -> Vec<Strand> {
        let others = among.iter().copied().filter(|&column| column != from && Some(column) != to);
        let results = self.without_asides(others.collect());
        let strand = |(place, &result): (usize, &usize)| {
            let name = match self.title(result) {
                _ if results.len() == 1 => String::new(),
                "" => place.to_string(),
                title => title.into(),
            };
            Strand { name, from, to, result }
        };
        (1..).zip(&results).map(strand).collect()
    }

    /// If there is nothing but notes, then they are the results.
    fn without_asides(&self, mut columns: Vec<usize>) -> Vec<usize> {
        let is_aside = |&column: &usize| {
            ASIDES.contains(&keyword(self.title(column)).trim_end_matches(['s', '.']))
        };
        if !columns.iter().all(is_aside) {
            columns.retain(|column| !is_aside(column));
        }
        columns
    }

    fn those(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        self.columns.iter().copied().filter(|&column| is_wanted(column)).collect()
    }

    fn title(&self, column: usize) -> &str {
        self.header.map_or("", |header| header.cell(column))
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.body.iter().map(move |line| line.cell(column)).filter(|cell| !is_struck_out(cell))
    }

    fn spans(&self, column: usize) -> impl Iterator<Item = Span> {
        self.cells(column).filter_map(|cell| Span::list(cell).ok()).flatten()
    }

    /// Most is enough, so that a bad cell is refused by name rather than hiding its column.
    fn holds_ranges(&self, column: usize) -> bool {
        2 * self.cells(column).filter(|cell| is_range(cell)).count() > self.cells(column).count()
    }
}

/// The rows, less titles and notes. A lone cell is a row if it is a range that has lost its
/// result, or stands among the rows and in from their margin, like a result that has lost
/// its range.
fn body_of(lines: &[Line]) -> Vec<&Line> {
    let is_full = |line: &Line| line.filled() > 1;
    let first = lines.iter().position(is_full).unwrap_or(lines.len());
    let last = lines.iter().rposition(is_full).unwrap_or(0);
    let margin = lines.get(first).map_or(0, Line::indent);
    let is_row = |&(at, line): &(usize, &Line)| {
        is_full(line)
            || (line.has_range() && (at > first || Span::list(line.first()).is_ok_and(is_low)))
            || ((first..last).contains(&at) && line.indent() > margin)
    };
    lines.iter().enumerate().filter(is_row).map(|(_, line)| line).collect()
}

/// Not a year, as a title may be.
fn is_low(spans: Vec<Span>) -> bool {
    spans.iter().all(|span| span.low <= 100)
}

/// The header's place, given that of the first line with a range in it. That line may itself
/// be a title with a date, or the numbered headings of a fire table.
fn header_of(sheet: &Sheet, first: usize) -> Option<usize> {
    // `1-e,Miss` is a row with a slip in it, and must not be dropped as a header.
    let is_slip = |line: &Line| {
        line.first().starts_with(|c: char| c.is_ascii_digit()) && dice_of(line.first()).is_none()
    };
    let above = sheet.lines[..first].iter().rposition(|line| line.filled() > 1);
    // Under a header that names the dice, a row that begins with the code `D1` is not another.
    let is_headed = above.is_some_and(|at| sheet.lines[at].cells.iter().any(|it| heads_ranges(it)));
    let is_header = |line: &Line| line.heads_chart() && !(is_headed && is_code(line.first()));
    (sheet.lines.iter().take(HEADER_WITHIN).position(is_header))
        .or(above.filter(|&at| !is_slip(&sheet.lines[at]) || sheet.lines[at].filled() > 2))
        .or_else(|| has_corner(sheet).then_some(first))
}

/// Whether ranges run down the first column, under a cell that is not one. Such a table is
/// upright, however many numbers head its other columns.
pub fn has_corner(sheet: &Sheet) -> bool {
    let mut down = sheet.grid().map(|line| line.cell(0));
    let corner = down.next().unwrap_or_default();
    let is_label = !corner.contains(|c: char| c.is_ascii_digit()) || dice_of(corner).is_some();
    is_label && sheet.grid().count() > 2 && down.all(is_range)
}
