//! Which field each column of a roster fills.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::Roster;
use crate::base::error::{Result, error};
use crate::base::matching::{self, Match, nearest};
use crate::base::text::{Text, fold, keyword, list, yes_or_no};
use crate::engine::kinds::{Assignment, field_called};
use crate::engine::{Game, Play};
use crate::formats::import::cell::{figure, is_a_spreadsheets_date, is_blank, is_struck_out};
use crate::formats::import::headings::{self, OWN_MARK};
use crate::formats::import::{Line, Remark};
use crate::model::{Field, Input, Kind};

/// From this length, a heading one letter away from a field is a slip and not another word.
const LONG_HEADING: usize = 6;
const HIGHEST_RATING: u8 = 12;
const UNTOLD_NAMED: usize = 6;

/// How one column is read, for the rows of one kind.
pub struct Column<'a> {
    pub at: usize,
    pub heading: &'a str,
    pub field: Field,
    /// A choice that a word of the cell may settle: Light Cavalry is a type, and its arm cavalry.
    pub implies: Option<Field>,
    /// Its points are known to be decimal points, so that 50.629 is not in thousands.
    has_fractions: bool,
}

impl Column<'_> {
    pub fn is_empty_in(&self, row: &Line) -> bool {
        let cell = row.cell(self.at);
        is_blank(cell) || (self.field.is_number() && is_struck_out(cell))
    }

    pub fn assignments(&self, row: &Line) -> Result<Vec<Assignment>> {
        let cell = row.cell(self.at);
        if self.is_empty_in(row) {
            return Ok(Vec::new());
        }
        let is_figure = self.field.is_number() || (self.field.is_own() && is_decimal(cell));
        let is_plain = self.has_fractions && is_plain_decimal(cell);
        let text = if is_figure && !is_plain { figure(cell)? } else { cell.into() };
        let implied = self.implies.iter().filter_map(|field| {
            Some((field.clone(), headings::choice_in(cell, field.choices())?.to_string()))
        });
        let text = other_word(cell, &self.field).unwrap_or(text);
        Ok(implied.chain([(self.field.clone(), text)]).collect())
    }
}

/// The choice that a cell of one word means, if it is not how that choice begins: Horse.
fn other_word(cell: &str, field: &Field) -> Option<String> {
    let word = keyword(cell.trim_end_matches('.'));
    let is_other =
        !word.contains('-') && field.choices().iter().all(|choice| !choice.starts_with(&word));
    headings::choice_in(&word, field.choices()).filter(|_| is_other).map(Text::to_string)
}

/// `1.200` and `1.2E+03`, which a field that takes any text would read wrongly.
fn is_decimal(cell: &str) -> bool {
    cell.parse::<f64>().is_ok() && (cell.contains('.') || cell.contains("E+"))
}

fn is_plain_decimal(cell: &str) -> bool {
    is_decimal(cell) && !cell.contains(['e', 'E'])
}

/// The rows of one kind in a roster.
pub struct Group<'r, 'a> {
    pub roster: &'r Roster<'a>,
    pub kind: Kind,
    pub rows: Vec<&'a Line>,
}

impl<'a> Group<'_, 'a> {
    /// A heading is a field's name, or else a usual word for one that has no column yet, or else
    /// the name of a field of the things' own.
    pub fn columns(&self, play: &mut Play) -> Result<Vec<Column<'a>>> {
        let game = &play.game;
        let (header, fields) = (self.roster.header, game.fields(&self.kind));
        let open = || self.roster.columns().filter(|(at, _)| Some(*at) != self.roster.kinds);
        let named = |word: &str| fields.iter().find(|it| headings::is(word, &it.word())).cloned();
        let in_active_set = |heading: &str| {
            let mut synonyms = game.active().headings.iter();
            named(&synonyms.find(|(word, _)| headings::is(heading, word))?.1)
        };

        let exact = open().filter_map(|(at, heading)| Some((at, named(heading)?))).collect_vec();
        if let Some((_, field)) = exact.iter().duplicates_by(|(_, field)| &field.key).next() {
            return Err(error!("two columns are headed {}", field.word()).hint("take one out"));
        }
        let active = open().filter_map(|(at, heading)| Some((at, in_active_set(heading)?)));
        let usual = headings::usual_columns(header).filter_map(|(at, it)| Some((at, named(it)?)));
        let other = open().filter(|(_, heading)| !headings::is_usual(heading));
        let other = other.filter_map(|(at, it)| Some((at, field_called(&self.kind, it, game)?)));

        let types = self.roster.types.filter(|&at| Some(at) != self.roster.kinds);
        let types = types.zip(self.type_field(game));

        let mut columns: Vec<Column> = Vec::new();
        let mut implied = Vec::new();
        for (at, field) in exact.into_iter().chain(active).chain(types).chain(usual).chain(other) {
            if Some(at) == self.roster.names
                || columns.iter().any(|it| it.at == at || it.field == field)
            {
                continue;
            }
            if self.suits(at, &field, game) {
                columns.push(self.column(at, field, None));
            } else if !field.choices().is_empty() {
                implied.push((at, field));
            } else if field.is_number() && self.cells(at).all(|cell| yes_or_no(cell).is_some()) {
                let heading = header.cell(at);
                return Err(error!(
                    "{heading} says yes or no, but a {}'s {} is a number: {}",
                    self.kind,
                    field.word(),
                    field.help
                )
                .hint(format!("give the numbers, or head it {heading}{OWN_MARK}")));
            }
        }
        let unfilled = fields.iter().filter(|field| columns.iter().all(|it| it.field != **field));
        let unfilled = unfilled.map(Field::word).collect_vec();
        let mut keys = BTreeSet::new();
        for (at, heading) in open() {
            let is_used = || self.rows.iter().any(|row| !is_blank(row.cell(at)));
            if columns.iter().any(|it| it.at == at) || !is_used() {
                continue;
            }
            if let Some(near) = slip_for(heading, &unfilled) {
                let slip = error!("no field is called {heading}");
                play.refuse(
                    slip.hint(format!("did you mean {near}? If not, head it {heading}{OWN_MARK}")),
                )?;
            }
            let field = own_field(heading, &mut keys)?;
            let implies = implied.iter().find(|(other, _)| *other == at).map(|(_, it)| it.clone());
            columns.push(self.column(at, field, implies));
        }
        columns.sort_by_key(|column| column.at);
        Ok(columns)
    }

    /// Those that are not blank.
    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.cell(column)).filter(|cell| !is_blank(cell))
    }

    /// Strength is the men, unless it stands among other scores from a profile.
    fn is_a_rating(&self, column: usize) -> bool {
        let header = self.roster.header;
        let is_a_score = |cell: &str| {
            cell.trim_end_matches(['+', '"'])
                .parse::<u8>()
                .is_ok_and(|score| score <= HIGHEST_RATING)
        };
        let has_scores = |column: usize| {
            self.cells(column).next().is_some() && self.cells(column).all(is_a_score)
        };
        let others = self.roster.columns().filter(|&(at, _)| at != column && has_scores(at));
        headings::is(header.cell(column), "strength")
            && (headings::has_ratings(header) || has_scores(column) && others.count() > 1)
    }

    /// What the receipt should say of a column that was not read as its heading suggests.
    pub fn remark_on(&self, column: &Column, game: &Game) -> Option<Remark> {
        let (heading, word) = (column.heading, column.field.word());
        let untold = column.implies.as_ref().map(|field| {
            let untold = self
                .cells(column.at)
                .filter(|cell| headings::choice_in(cell, field.choices()).is_none());
            (field, untold.unique().take(UNTOLD_NAMED).collect_vec())
        });
        let note = match untold {
            _ if column.field.is_own() && self.is_a_rating(column.at) => {
                format!("{heading} stands among other ratings, so it is not taken for the men.")
            }
            _ if column.field.is_own() && game.is_in_a_book(&self.kind, &column.field.key) => {
                format!("{heading} is only a number, and the rulebook counts its {word} by type.")
            }
            _ if column.field.is_own() && game.is_a_real_field(&self.kind, &column.field.key) => {
                format!(
                    "{heading} does not hold what the field {word} takes, so it is kept as own-{word}."
                )
            }
            Some((field, cells)) if !cells.is_empty() => {
                format!(
                    "No {} can be told from {}, so those have the usual one.",
                    field.word(),
                    list(cells, "or")
                )
            }
            _ => return None,
        };
        Some(Remark::Note(note))
    }

    /// A column of dates is one throughout, and has years.
    pub fn check_for_dates(&self, column: &Column, play: &mut Play) -> Result<()> {
        let is_of_dates = || {
            self.cells(column.at)
                .all(|cell| is_a_spreadsheets_date(cell) && !cell.contains(char::is_alphabetic))
        };
        let dated = self.rows.iter().find(|row| is_a_spreadsheets_date(row.cell(column.at)));
        match dated.filter(|_| column.field.input != Input::Date && !is_of_dates()) {
            Some(row) => play
                .refuse(
                    error!(
                        "{} is a date, which a spreadsheet may have made of a value like 1-3",
                        row.cell(column.at)
                    )
                    .hint("format that column as text, and type it again"),
                )
                .map_err(row.fault()),
            None => Ok(()),
        }
    }

    /// The row of a rulebook's chart that each thing is.
    pub fn type_field(&self, game: &Game) -> Option<Field> {
        game.rules.field_sets(&self.kind).iter().find_map(|fields| fields.type_field()).cloned()
    }

    fn column(&self, at: usize, field: Field, implies: Option<Field>) -> Column<'a> {
        let mut cells = self.rows.iter().map(|row| row.cell(at));
        let has_fractions = ["latitude", "longitude"].contains(&field.key.as_ref())
            || cells.any(|cell| is_plain_decimal(cell) && figure(cell).is_ok());
        Column { at, heading: self.roster.header.cell(at), field, implies, has_fractions }
    }

    /// Whether a column holds what a field takes, slips apart. Morale may be a grade where ours is
    /// a flag, and an Army a nation.
    fn suits(&self, column: usize, field: &Field, game: &Game) -> bool {
        let mut cells = self.cells(column).unique().peekable();
        match &field.input {
            // A number of models does not say which of a rulebook's they are.
            Input::Rows(_) if cells.peek().is_some() => !cells.all(|it| it.parse::<u32>().is_ok()),
            _ if cells.peek().is_none() || game.is_in_a_book(&self.kind, &field.key) => true,
            Input::Flag => cells.all(|cell| yes_or_no(cell).is_some()),
            Input::Choice(words) => cells.all(|cell| {
                let found = matching::find(&keyword(cell), words.iter().map(|word| (word, ())));
                matches!(found, Match::One(()) | Match::Near(_))
                    || other_word(cell, field).is_some()
            }),
            Input::Link
                if !field.is_side() && headings::is_usual(self.roster.header.cell(column)) =>
            {
                cells.any(|cell| matches!(game.search(cell, &field.kinds), Match::One(_)))
            }
            Input::Number { .. } if self.is_a_rating(column) => false,
            Input::Number { .. } => {
                let is_figure = |cell: &str| cell.contains(char::is_numeric) || is_struck_out(cell);
                headings::is(self.roster.header.cell(column), "men") || cells.any(is_figure)
            }
            _ => true,
        }
    }
}

/// A heading that is repeated, or that no field may have, is numbered.
fn own_field(heading: &str, keys: &mut BTreeSet<String>) -> Result<Field> {
    let heading = fold(heading);
    let name = heading.strip_suffix(OWN_MARK.trim()).unwrap_or(&heading).trim();
    let mut field = Field::own(name).or_else(|_| Field::own(&format!("{name} 2")))?;
    for number in 2.. {
        if keys.insert(field.key.to_string()) {
            break;
        }
        field = Field::own(&format!("{name} {number}"))?;
    }
    Ok(field)
}

/// The field that a heading is surely a slip for: `mne` and `brigde`, but not `Size` or `Armor`.
fn slip_for(heading: &str, fields: &[String]) -> Option<String> {
    let word = keyword(heading);
    let near = nearest(&word, fields.iter().filter(|it| it.chars().next() == word.chars().next()))?;
    let is_muddled = word.chars().sorted().eq(near.chars().sorted());
    let is_long = word.len() >= LONG_HEADING && strsim::osa_distance(&word, &near) == 1;
    (!headings::is(heading, &near) && (is_muddled || is_long)).then_some(near)
}

/// A heading that is sure to be read as a field of the things' own.
pub fn own_heading(heading: &str, game: &Game) -> String {
    let means_more = |kind: &Kind| {
        let fields = game.fields(kind).iter().map(Field::word).collect_vec();
        field_called(kind, heading, game).is_some() || slip_for(heading, &fields).is_some()
    };
    let needs_mark = headings::is_usual(heading)
        || ["name", "kind"].iter().any(|word| headings::is(heading, word))
        || game.rules.kinds().any(means_more);
    format!("{heading}{}", if needs_mark { OWN_MARK } else { "" })
}
