//! A correction's own entry, and its answer.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::aftermath::{Aftermath, Effect, Later, NAMED, entries};
use super::timelines::Timelines;
use super::{Correction, table};
use crate::base::error::Result;
use crate::base::text::{capital, join, shorten, tidy};
use crate::engine::Game;
use crate::engine::story::{Line, Role};
use crate::journal::{Aside, Entry};
use crate::model::{Audience, Changes, Id, Readers, Schema};
use crate::referee::write_up::{done_in_secret, noted};
use crate::referee::{Call, Referee};
use crate::view::answer::Answer;
use crate::view::report::{Block, Report, Tone};

pub fn write_up(
    mut aftermath: Aftermath,
    timelines: &Timelines,
    referee: &Referee,
    call: &Call,
    correction: &Correction,
) -> Result<(Entry, Answer)> {
    let present = &referee.journal.state;
    // An id is on record as spent, though its thing may have come and gone.
    let spent =
        aftermath.last_written.filter(|&id| !present.has_spent(id) && id >= Id::NONE.next());
    let changed = timelines.differing().chain(spent);
    let changes: Changes = changed.map(|id| (id, timelines.new.record(id).cloned())).collect();
    let before = referee.game(aftermath.screen);
    let after = before.with_changes(changes);
    if let Correction::Strike { reason: Some(reason), .. } = correction {
        aftermath.is_secret |= before.is_secret_named_in(reason);
    }
    let erratum = Erratum { aftermath: &aftermath, correction, number: referee.journal.len() + 1 };
    let mut entry = Entry::new((referee.now)(), after.date(), &call.line, String::new());
    erratum.tell(&mut entry);
    let answer = if aftermath.is_withheld() {
        let before = referee.game(Audience::Referee);
        let full = erratum.answer(referee, &before, &before.with_changes(after.changes().clone()));
        entry.why = full.report.plain().lines().skip(1).map(Into::into).collect();
        done_in_secret()
    } else {
        let mut answer = erratum.answer(referee, &before, &after);
        if let Correction::Strike { reason: Some(_), .. } = correction {
            answer.report.push(Tone::Faint, noted(entry.secret));
        }
        answer
    };
    if let Correction::Insert { before, .. } = correction {
        entry.before = Some(*before);
    }
    entry.changes = Schema::write_all(after.changes());
    (entry.corrects, entry.amends) = (aftermath.corrects, aftermath.amends);
    Ok((entry, answer))
}

struct Erratum<'a> {
    aftermath: &'a Aftermath<'a>,
    correction: &'a Correction<'a>,
    number: u32,
}

impl Erratum<'_> {
    fn targets(&self) -> impl Iterator<Item = &Entry> {
        self.aftermath.targets.iter().filter_map(|(old, new)| new.as_ref().or(old.as_ref()))
    }

    /// "entry 2, of 3 June 1756, is corrected."
    fn headline(&self) -> String {
        let date = self.targets().map(|entry| entry.date).all_equal_value().ok().flatten();
        let date = date.map_or(String::new(), |date| format!(", of {},", date.spoken()));
        let which = entries(self.targets().map(|entry| entry.number));
        let is = if self.aftermath.targets.len() == 1 { "is" } else { "are" };
        let done = match self.correction {
            Correction::Fix { .. } if self.aftermath.targets[0].0.is_none() => "restored".into(),
            Correction::Fix { .. } => "corrected".into(),
            Correction::Insert { before, .. } => format!("inserted before entry {before}"),
            Correction::Strike { reason: None, .. } => "struck out".into(),
            Correction::Strike { reason: Some(reason), .. } => {
                format!("struck out ({})", reason.trim_end_matches('.'))
            }
        };
        format!("{which}{date} {is} {done}.")
    }

    /// Gives the entry its text. What the public cannot tell waits in `secret due`.
    fn tell(&self, entry: &mut Entry) {
        let Aftermath { is_secret, later, .. } = self.aftermath;
        let (open, hidden): (Vec<&Later>, _) =
            later.iter().partition(|it| *is_secret || it.is_public);
        let headline = format!("Erratum, {}: {}", entry.at.night().spoken(), self.headline());
        entry.text = join([headline].into_iter().chain(consequences(&open, true)), " ");
        entry.secret = *is_secret;
        let hidden =
            consequences(&hidden, true).map(|it| Line::new(Role::Alert, it, Readers::REFEREE));
        let hidden = hidden.collect_vec();
        if !hidden.is_empty() {
            entry.asides = hidden.iter().filter_map(Aside::of).collect();
            entry.story = vec![Line::new(Role::Plain, &*entry.text, Readers::EVERYONE)];
            entry.story.extend(hidden);
        }
    }

    fn answer(&self, referee: &Referee, before: &Game, after: &Game) -> Answer {
        let (view, heard) =
            (referee.view(before.audience()), self.aftermath.heard_of().collect_vec());
        let read = |entry: &Entry| view.read(entry);
        let differing = heard.iter().filter_map(|later| match &later.effect {
            Effect::Differs(versions) => {
                Some(versions.as_deref().map(|(old, new)| (Some(old), Some(new))))
            }
            _ => None,
        });
        let targets =
            self.aftermath.targets.iter().map(|(old, new)| Some((old.as_ref(), new.as_ref())));
        let all = targets.chain(differing).collect_vec();

        let mut report = Report::of(Tone::Lead, capital(&self.headline()));
        let digits = self.number.to_string().len();
        for (old, new) in all.iter().take(NAMED).flatten() {
            let mut label = new.or(*old).map_or(0, |entry| entry.number).to_string();
            let [old, new] = [old, new].map(|it| it.and_then(read).map(|it| it.prose()));
            let (old, new) = match (old, new) {
                (Some(old), Some(new)) if old == new => (None, Some(new)),
                (Some(old), Some(new)) => {
                    (Some(without_common_rows(&old, &new)), Some(without_common_rows(&new, &old)))
                }
                one => one,
            };
            let was = old.map(|old| format!("was: {old}"));
            for (tone, text) in [(Tone::Plain, new), (Tone::Faint, was)] {
                let Some(text) = text else { continue };
                let label = format!("{:>digits$}  ", std::mem::take(&mut label));
                report.blocks.push(Block::Item(tone, label, shorten(&text, 400).into()));
            }
        }
        if all.len() > NAMED {
            report.line(format!(
                "And {} more; `journal undone` has what they were.",
                all.len() - NAMED
            ));
        }
        consequences(&heard, false).for_each(|line| report.push(Tone::Warning, line));
        let with_decks = self.aftermath.may_tell_of_decks(before.audience());
        report.append(table::changes(before, after, with_decks));

        let is_inserted = matches!(self.correction, Correction::Insert { .. });
        let targets = self.targets().map(|entry| entry.number).filter(|_| !is_inserted);
        let later = heard.iter().filter(|it| !matches!(it.effect, Effect::Carried));
        let changed = targets.chain(later.map(|it| it.number)).sorted().dedup().collect_vec();
        let is_struck = |number: &&u32| matches!(self.aftermath.corrects.get(number), Some(None));
        let struck = changed.iter().filter(is_struck).collect_vec();
        let put = self.aftermath.targets.iter().filter_map(|(_, new)| read(new.as_ref()?));
        let dice = put.flat_map(|passage| passage.dice).collect();
        let answer = Answer { dice, ..Answer::new(report) };
        let answer = answer.with("changed", &changed).with("struck", struck);
        if is_inserted { answer.with("inserted", self.number) } else { answer }
    }
}

/// A sentence for each thing that has happened to later entries.
fn consequences(later: &[&Later], differences_too: bool) -> impl Iterator<Item = String> {
    let what = |effect: &Effect| match effect {
        Effect::Differs(_) => "Changed as a result",
        Effect::NeedsDice(..) => "Given new dice",
        Effect::Refused(..) => "Struck out, as no longer possible",
        Effect::Carried => "Kept as written, since it cannot be played again",
    };
    let told =
        later.iter().filter(move |it| differences_too || !matches!(it.effect, Effect::Differs(_)));
    told.clone().map(move |it| what(&it.effect)).unique().map(move |heading| {
        let numbers = told.clone().filter(|it| what(&it.effect) == heading).map(|it| it.number);
        format!("{heading}: {}.", entries(numbers))
    })
}

/// Of a table that two versions of an entry both have, only the rows that differ are worth reading.
fn without_common_rows(text: &str, other: &str) -> String {
    let theirs = BTreeSet::from_iter(other.lines().map(tidy));
    // A table's heading has nothing over its first column.
    let is_news = |line: &&str| line.starts_with(' ') || !theirs.contains(&tidy(line));
    let mut lines = text.lines();
    join(lines.next().into_iter().chain(lines.filter(is_news)), "\n")
}
