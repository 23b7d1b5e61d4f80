//! A chart as a TOML file.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::{Chart, Column, Row};
use crate::dice::Span;
use crate::error::{Result, error};
use crate::files;
use crate::tables::{file_fault, line_of};
use crate::text::tidy;

type Rows = BTreeMap<Spanned<String>, Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    dice: crate::dice::notation::Roll,
    #[serde(default)]
    modifiers: BTreeMap<String, i64>,
    rows: Option<Rows>,
    #[serde(default)]
    columns: BTreeMap<Spanned<String>, Rows>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Link {
    #[serde(default)]
    text: String,
    then: Option<String>,
}

impl Chart {
    pub fn read_file(path: &Path) -> Result<Self> {
        let text = files::read_text(path)?;
        let File { dice, modifiers, rows, columns } =
            toml::from_str(&text).map_err(|fault| file_fault(path, &text, &fault))?;
        let place = |at: usize| format!("{}, line {}", path.display(), line_of(&text, at));
        let mut named: Vec<_> = columns.into_iter().collect();
        named.sort_by_key(|(name, _)| name.span().start);
        let named = named.into_iter().map(|(name, rows)| (tidy(name.get_ref()), rows));

        let mut columns = Vec::new();
        for (name, rows) in rows
            .map(|rows| (String::new(), rows))
            .into_iter()
            .chain(named)
            .filter(|(_, rows)| !rows.is_empty())
        {
            let mut lines = Vec::new();
            for (key, cell) in rows {
                let at = key.span().start;
                let Link { text, then } = match cell {
                    Value::String(text) => Link { text, then: None },
                    Value::Table(link) => link.try_into().map_err(|fault: toml::de::Error| {
                        error!("{}: {}", key.get_ref(), fault.message())
                            .at(place(at))
                            .hint("write { text = \"…\", then = \"chart\" }")
                    })?,
                    other => Link { text: other.to_string(), then: None },
                };
                let ranges = Span::list(key.get_ref()).map_err(|fault| fault.at(place(at)))?;
                lines.extend(
                    ranges
                        .into_iter()
                        .map(|range| (at, Row { range, text: tidy(&text), then: then.clone() })),
                );
            }
            let (column, flaws) = Column::arrange(name, lines, &dice);
            if let Some(flaw) = flaws.first() {
                return Err(error!("{}", flaw.what)
                    .at(place(flaw.line))
                    .hint("every total needs exactly one row"));
            }
            columns.push(column);
        }
        if columns.is_empty() {
            return Err(error!("{} has no rows", path.display())
                .hint("add [rows], and under it lines like \"1-3\" = \"Miss\""));
        }
        Ok(Self { dice, modifiers: modifiers.into_iter().collect(), columns })
    }

    pub fn to_toml(&self) -> String {
        let quoted = |text: &str| Value::from(text).to_string();
        let mut file = format!(
            "# A chart for Tableside; the file's name is its name.\n\
             # A result can lead to another chart: \"6\" = {{ text = \"Storm\", then = \"storm damage\" }}\n\
             dice = {}\n\n# Words that add to the throw, like: veteran = 1\n[modifiers]\n",
            quoted(&self.dice.to_string())
        );
        let totals = self.dice.totals();
        // Writing to a string cannot fail.
        for (name, by) in &self.modifiers {
            let _ = writeln!(file, "{} = {by}", quoted(name));
        }
        for column in &self.columns {
            let _ = match column.name.as_str() {
                "" => writeln!(file, "\n[rows]"),
                name => writeln!(file, "\n[columns.{}]", quoted(name)),
            };
            for (at, Row { range, text, then }) in column.rows.iter().enumerate() {
                // A forced import may stop short of its dice, which a file may not.
                let low = totals
                    .first()
                    .filter(|_| at == 0)
                    .map_or(range.low, |&least| least.min(range.low));
                let high = totals
                    .last()
                    .filter(|_| at + 1 == column.rows.len())
                    .map_or(range.high, |&most| most.max(range.high));
                let cell = then.as_ref().map_or(quoted(text), |then| {
                    format!("{{ text = {}, then = {} }}", quoted(text), quoted(then))
                });
                let _ = writeln!(file, "\"{}\" = {cell}", Span { low, high });
            }
        }
        file
    }
}
