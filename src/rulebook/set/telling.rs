//! Putting what a rule does into words, for the answer and for `why`.

use super::campaign::Reader;
use super::playing::Playing;
use crate::base::text::{grouped, shorten, tidy};
use crate::engine::charts::headings::Found;
use crate::engine::prelude::*;
use crate::engine::story::{Line, Role};
use crate::rulebook::limits;
use crate::rulebook::program::{Thing, Type, Value};
use crate::rulebook::read::Headings;
use crate::rulebook::run::{CutShort, Event, LookedUp, Said};

/// Past this, `why` would be a listing and not an explanation.
const MOST_WORKING: usize = 80;

impl Reader<'_> {
    /// A value as it is said, in which a thing stays a thing.
    pub fn told(&self, value: &Value, holds: &Type, game: &Game) -> Phrase {
        match (value, holds.item()) {
            (Value::Thing(thing), _) => self.phrase(*thing, game),
            (Value::List(things), Some(item @ Type::Thing(_))) if !things.is_empty() => {
                Phrase::list(things.iter().map(|thing| self.told(thing, &item, game)), "and")
            }
            _ => self.book.program.spoken(value, holds, &mut |it| self.name(it, game)).into(),
        }
    }

    /// "Ney: gold stops at 0, so 445 of that is not taken."
    pub fn cut_short(
        &self,
        &CutShort { thing, field, end, excess }: &CutShort,
        game: &Game,
    ) -> Phrase {
        let (name, field) = (self.phrase(thing, game).capital(), &self.book.program[field].name);
        let (size, done) = match excess.negated().filter(|size| *size > excess) {
            Some(size) => (size, "taken"),
            None => (excess, "added"),
        };
        phrase!("{}: {field} stops at {end}, so {size} of that is not {done}.", name)
    }
}

impl Playing<'_, '_, '_, '_> {
    pub(super) fn count_line(&mut self) -> Result<()> {
        self.told += 1;
        if self.told <= limits::SAID {
            return Ok(());
        }
        Err(error!("that says or owes more than {} lines", grouped(limits::SAID as u64))
            .hint("take `say` or `owe` out of its loop"))
    }

    fn told(&mut self, value: &Value, holds: &Type) -> Phrase {
        self.seeing_all(|this| this.reader.told(value, holds, &this.play.game))
    }

    fn explain(&mut self, line: impl FnOnce(&mut Self) -> Phrase) {
        // Counted for each audience apart, or a secret would shorten the public's.
        let story = &self.play.story;
        let lines = story.lines.iter().filter(|it| it.role == Role::Why);
        if self.is_explained {
            return;
        }
        match lines.filter(|line| line.readers == story.scope).count() {
            ..MOST_WORKING => {
                let line = line(self);
                why!(self.play, "{}", line);
            }
            MOST_WORKING => why!(self.play, "…and so on."),
            _ => self.is_explained = !self.is_in_secret(),
        }
    }

    pub(super) fn narrate(&mut self, event: Event) -> Result<()> {
        let book = self.reader.book;
        match event {
            Event::Hushed(is_hushed) => self.is_hushed = is_hushed,
            _ if self.is_hushed => {}
            Event::Repeating(series) => self.play.story.series = series,
            Event::Said(pieces, is_own) => {
                self.count_line()?;
                self.has_told_anything |= !self.is_in_secret();
                let pieces = pieces.iter().map(|piece| match piece {
                    Said::Words(words) => Phrase::from(*words),
                    Said::Value(value, holds) => self.told(value, holds),
                });
                let line = Phrase::join(Vec::from_iter(pieces), "");
                self.has_spoken |= is_own && !self.is_in_secret();
                say!(self.play, "{}", line);
            }
            Event::Worked(place, value, holds, thing) => self.explain(|this| {
                let step = shorten(&tidy(place.of(book.text())), 200).into_owned();
                let whose = thing.filter(|thing| *thing != Thing::GAME);
                let whose =
                    whose.map(|it| phrase!(" for {}", this.told(&Value::Thing(it), &Type::Mixed)));
                phrase!("{step}  → {}{}", this.told(value, holds), whose)
            }),
            Event::LookedUp(looked_up) => self.looked_up(&looked_up)?,
            Event::RestedOn(ruling) => {
                self.play.rests_on(book.name.clone(), book.program[ruling].name.clone());
            }
            Event::Shuffled(deck) => {
                self.explain(|_| {
                    let which = if book.program[deck].has_discards { "discard" } else { "card" };
                    phrase!("Every {which} of the {} goes back.", book.program[deck].name)
                });
            }
            Event::CutShort(cut) if !self.is_in_secret() => self.note_cut_short(cut),
            Event::StillNone(thing, field) => {
                let (name, field) = (
                    self.told(&Value::Thing(thing), &Type::Mixed),
                    &self.reader.book.program[field],
                );
                if field.secrecy.is_none() && !field.is_internal {
                    self.note(phrase!(
                        "{}: {} is none, and stays so.",
                        name.capital(),
                        field.name
                    ))?;
                }
            }
            Event::Aiming(aim) => self.play.story.aim = aim,
            Event::CutShort(_) | Event::Concerning(_) | Event::Owed { .. } | Event::Revealed(_) => {
            }
            Event::Veiled(_)
            | Event::Letter { .. }
            | Event::Victory(_)
            | Event::Cancelled { .. } => {}
        }
        Ok(())
    }

    /// A field that is worked out looks up the same cell each time that it is read.
    fn drop_repeated_working(&mut self) {
        let lines = &mut self.play.story.lines;
        let Some((last, earlier)) = lines.split_last() else { return };
        let is_same = |line: &Line| {
            (line.role, &line.readers, &line.cells) == (Role::Why, &last.readers, &last.cells)
        };
        if last.role == Role::Why && earlier.iter().rev().take(2 * MOST_WORKING).any(is_same) {
            lines.pop();
        }
    }

    fn note_cut_short(&mut self, cut: CutShort) {
        let key = |cut: &CutShort| (cut.thing, cut.field, cut.end);
        match self.cut_short.iter_mut().rfind(|earlier| key(earlier) == key(&cut)) {
            Some(earlier) => earlier.excess = earlier.excess.plus(cut.excess).unwrap_or(cut.excess),
            None => self.cut_short.push(cut),
        }
    }

    fn looked_up(
        &mut self,
        &LookedUp { chart, ref row, ref column, ref shift, ref shifted, is_for_a_field }: &LookedUp,
    ) -> Result<()> {
        let (title, cell) = (&chart.title, &chart.cell(row.1.at(), *shifted).word);
        let heading = |among: &Headings, (value, found): &(Value, Found)| match value {
            Value::Number(number) if number.to_string() != among.text(found.at()) => {
                format!("{} (for {number})", among.text(found.at()))
            }
            _ => among.text(found.at()).to_owned(),
        };
        self.explain(|_| {
            let (row, column) = (heading(&chart.rows, row), heading(&chart.columns, column));
            let to = (*shift != 0)
                .then(|| format!(", shifted {shift:+} to {}", chart.columns.text(*shifted)));
            let cell = if cell.text().is_empty() { "nothing" } else { cell.text() };
            phrase!("{title}, row {row}, column {column}{}: {cell}.", to)
        });
        if is_for_a_field {
            self.drop_repeated_working();
        }
        let mut notes = Vec::new();
        for (among, (value, found)) in [(&chart.rows, row), (&chart.columns, column)] {
            if let Found::End(at) = found {
                let (total, end) = (value.number(), among.text(*at));
                notes.push(phrase!("{total} is past the end of {title}, and is read as {end}."));
            }
        }
        if (column.1.at() as i64).saturating_add(*shift) != *shifted as i64 {
            notes.push(phrase!(
                "The shift stops at {}, the end of {title}.",
                chart.columns.text(*shifted)
            ));
        }
        notes.into_iter().try_for_each(|note| self.note(note))
    }

    fn note(&mut self, note: Phrase) -> Result<()> {
        if !self.notes.contains(&note) && !self.is_in_secret() {
            self.count_line()?;
            self.notes.push(note);
        }
        Ok(())
    }
}
