//! Making a command's entry and its answer, and deciding who may read what of them.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::run::{Order, Ran};
use crate::base::calendar::Time;
use crate::base::error::Result;
use crate::base::phrase::{Mention, Phrase};
use crate::base::text::join;
use crate::dice::Thrown;
use crate::engine::Weight;
use crate::engine::command::Stance;
use crate::engine::story::{Line, Role, StepEnd};
use crate::engine::tables::Setting;
use crate::journal::{Aside, Entry, Understood};
use crate::model::{Audience, Changes, Id, Readers, Schema, Thing};
use crate::view::answer::Answer;
use crate::view::report::Tone;
use crate::view::telling;

/// More dice than this wait behind `why`.
const DICE_SHOWN: usize = 36;

/// In place of something that was only to be shown.
pub fn withheld() -> Answer {
    Answer { is_withheld: true, ..Answer::says("That is secret. Put `secret` first to see it.") }
        .with("secret", true)
}

/// In place of the answer to a command that was carried out.
pub fn done_in_secret() -> Answer {
    Answer { is_withheld: true, ..Answer::says("Done, in secret. `secret why` shows the result.") }
        .with("secret", true)
}

/// Says who can read the referee's own words.
pub fn noted(is_secret: bool) -> &'static str {
    if is_secret { "Noted, in secret." } else { "Noted, for everyone." }
}

fn seen(dice: &[Thrown], screen: Audience) -> impl Iterator<Item = &Thrown> {
    dice.iter().filter(move |throw| screen == Audience::Referee || !throw.secret)
}

/// "(5 · 2 4)", if there are few enough to show.
fn dice_tag(dice: &[Thrown], order: &Order) -> Option<String> {
    let dice = join(seen(dice, order.screen).map(Thrown::typed), " · ");
    let is_shown =
        (1..=DICE_SHOWN).contains(&dice.chars().count()) && !order.call.signature.shows_its_dice;
    is_shown.then(|| format!("({dice})"))
}

/// Whose business an entry is.
#[derive(Default)]
struct Parties {
    actor: Option<Id>,
    /// The things that were acted upon, each with its side.
    affected: BTreeMap<Id, Id>,
    /// The sides that saw it all.
    present: Vec<Id>,
}

/// Who may know of an entry, and of what.
struct Secrecy {
    named: Vec<(Stance, Id)>,
    parties: Parties,
    is_secret: bool,
    names_a_secret: bool,
}

impl Ran<'_> {
    /// `shown` has the numbers of the lines that were shown while dice were asked for.
    pub fn write_up(
        mut self,
        order: &Order,
        at: Time,
        shown: &[u32],
    ) -> Result<(Option<Entry>, Answer)> {
        let secrecy = self.settle_secrecy(order);
        let answer = match order.screen == Audience::Public && secrecy.names_a_secret {
            true if self.outcome.only_shows => withheld(),
            true => done_in_secret(),
            false => self.answer(order, shown, secrecy.is_secret),
        };
        let answer = Answer { is_secret: secrecy.is_secret, ..answer };
        Ok((self.entry(order, at, &secrecy)?.map(|(entry, _)| entry), answer))
    }

    /// The entry alone, with the records that it writes.
    pub fn into_entry(mut self, order: &Order, at: Time) -> Result<Option<(Entry, Changes)>> {
        let secrecy = self.settle_secrecy(order);
        self.entry(order, at, &secrecy)
    }

    /// Hides what has been made in secret, and marks each thing that is told of with its readers.
    fn settle_secrecy(&mut self, order: &Order) -> Secrecy {
        let call = order.call;
        let in_text = self.game.named().into_iter().map(|(_, id)| (Stance::Bystander, id));
        let named = call.args.named(&call.signature).chain(in_text).collect_vec();
        let has_secret_text = self.story.has_secret_in_free_text(&self.game);
        let names_a_secret =
            has_secret_text || self.hinges_on_a_secret || self.game.still_names_a_secret();
        let is_secret = call.secret || names_a_secret || self.story.kept_for.is_some();

        self.game.replace_audience(Audience::Referee);
        let parties = match (has_secret_text, is_secret) {
            (true, _) => Parties::default(),
            (false, true) => self.parties(&named),
            // Everyone reads an open entry, whoever it is done to.
            (false, false) => Parties { actor: self.actor(&named), ..Parties::default() },
        };
        if is_secret {
            self.hide_what_is_new(call.secret);
            parties.actor.into_iter().for_each(|actor| self.let_learn(actor, &named));
        }
        let disclosures = self.story.disclosures.iter();
        let disclosed =
            disclosures.flat_map(|it| it.things.iter().map(move |&id| (id, it))).into_group_map();
        for line in &mut self.story.lines {
            for thing in line.cells.iter_mut().flat_map(Phrase::mentions_mut) {
                let shown = disclosed.get(&thing.id).into_iter().flatten();
                let shown = shown.filter(|it| it.scope == line.readers);
                thing.readers =
                    shown.fold(self.game.readers(thing.id), |all, it| all.with(&it.sides));
            }
        }
        Secrecy { named, parties, is_secret, names_a_secret }
    }

    /// The side of a thing, which the command may have removed.
    fn side_of(&self, id: Id) -> Option<Id> {
        self.game.thing(id).map_or_else(|| self.game.before().thing(id)?.party(), Thing::party)
    }

    fn actor(&self, named: &[(Stance, Id)]) -> Option<Id> {
        let acting = named.iter().find(|(stance, _)| *stance == Stance::Acts).map(|&(_, id)| id);
        let added = self.game.added().find(|thing| !thing.is_side()).map(|thing| thing.id);
        self.story.actor.or_else(|| acting.into_iter().chain(added).find_map(|id| self.side_of(id)))
    }

    fn parties(&self, named: &[(Stance, Id)]) -> Parties {
        let before = self.game.before();
        let targets = named.iter().filter(|it| it.0 == Stance::Target).map(|&(_, id)| id);
        let is_changed = |&id: &Id| {
            self.game
                .thing(id)
                .zip(before.thing(id))
                .is_none_or(|(it, was)| it.has_changed_from(was))
        };
        // What is done to a part is done to the whole.
        let with_owner = |id| [Some(id), self.game.thing(id).and_then(|part| part.owner())];
        let changed = self.game.changes().keys().copied().filter(is_changed).flat_map(with_owner);
        let affected = targets.chain(changed.flatten());
        let disclosures = self.story.disclosures.iter().filter(|it| it.scope.is_everyone());
        Parties {
            present: disclosures.flat_map(|it| it.sides.clone()).unique().collect(),
            actor: self.actor(named),
            affected: affected.filter_map(|id| Some((id, self.side_of(id)?))).collect(),
        }
    }

    /// A new side is hidden only on request, or telling it something would hide it. The same goes
    /// for a town in the fog, where nearly every line names a hidden army.
    fn hide_what_is_new(&mut self, is_on_request: bool) {
        let is_open = |thing: &Thing| thing.is_side() || self.game.shows_through_fog(thing);
        let added = self.game.added().filter(|thing| is_on_request || !is_open(thing));
        let added = added.map(|thing| thing.id).filter(|id| !self.story.in_the_open.contains(id));
        added.collect_vec().into_iter().for_each(|id| self.game.conceal(id));
    }

    /// A side learns of the secret things of no side that it has had to do with, like the town
    /// that it marches to; but not of one that it was only said to be acting against.
    fn let_learn(&mut self, actor: Id, named: &[(Stance, Id)]) {
        let is_met = |stance| stance != Stance::Target || self.story.actor.is_none();
        let met = named.iter().filter(|(stance, _)| is_met(*stance)).map(|&(_, id)| id);
        self.learn_of(actor, met.collect());
        // What the command has made may be called after what it named.
        if named.iter().all(|&(_, id)| self.game.readers(id).include(Audience::Side(actor))) {
            let added = self.game.added().map(|thing| thing.id);
            self.learn_of(actor, added.filter(|id| !self.story.sealed.contains(id)).collect());
        }
    }

    fn learn_of(&mut self, side: Id, things: Vec<Id>) {
        for id in things {
            if self.game.thing(id).is_some_and(|thing| thing.party().is_none()) {
                self.game.make_known(id, side);
            }
        }
    }

    fn answer(&self, order: &Order, shown: &[u32], is_secret: bool) -> Answer {
        let Order { call, screen, .. } = *order;
        let lines = self.story.lines.iter();
        let lines =
            lines.filter(|line| line.readers.include(screen) && !shown.contains(&line.number));
        let knows = |thing: &Mention| thing.readers.include(screen);
        let mut lines = lines.filter_map(|line| line.clone().without_unknown(knows)).collect_vec();
        self.tag_steps(&mut lines, order);
        let mut report = telling::report(&lines);
        if let Some(tag) = dice_tag(&self.dice, order).filter(|_| self.story.step_ends.is_empty()) {
            report.tag(&tag);
        }
        call.name_the_set(&mut report, &self.game.before());
        if self.story.has_free_text && self.story.kept_for.is_none() {
            let tone = if report.blocks.is_empty() { Tone::Lead } else { Tone::Faint };
            report.push(tone, noted(is_secret));
        }
        let dice = seen(&self.dice, screen).cloned().collect();
        Answer { dice, ..Answer::new(report).with_all(&self.results) }
    }

    /// Puts each step's dice after the first line that the screen has of it.
    fn tag_steps(&self, lines: &mut [Line], order: &Order) {
        let ends = self.story.step_ends.iter().copied();
        for (start, end) in std::iter::once(StepEnd::default()).chain(ends).tuple_windows() {
            let is_its_own = |line: &&mut Line| {
                matches!(line.role, Role::Lead | Role::Plain | Role::Alert)
                    && (start.lines + 1..=end.lines).contains(&line.number)
            };
            let first = lines.iter_mut().find(is_its_own).and_then(|line| line.cells.last_mut());
            let tag = self.dice.get(start.throws..end.throws).and_then(|own| dice_tag(own, order));
            if let Some((first, tag)) = first.zip(tag) {
                first.add_words(&format!("  {tag}"));
            }
        }
    }

    fn entry(
        mut self,
        order: &Order,
        at: Time,
        &Secrecy { ref named, ref parties, is_secret, .. }: &Secrecy,
    ) -> Result<Option<(Entry, Changes)>> {
        if self.outcome.only_shows {
            return Ok(None);
        }
        let mut lines = self.take_recorded_lines(order)?;
        let (game, story, call) = (&self.game, &self.story, order.call);
        let is_main =
            |line: &&Line| if is_secret { line.readers.is_everyone() } else { line.is_public() };
        let (main, asides): (Vec<&Line>, Vec<&Line>) = lines.iter().partition(is_main);
        let told = || lines.iter().flat_map(Line::mentions).map(|thing| thing.id);
        let about = named.iter().map(|&(_, id)| id).chain(told()).chain(story.in_free_text.clone());

        let text = telling::text(main.iter().copied());
        let mut entry = Entry::new(at, game.date(), &call.line, text);
        entry.why = main.iter().filter(|it| it.role == Role::Why).map(|it| it.text()).collect();
        entry.asides = asides.into_iter().filter_map(Aside::of).collect();
        entry.about = about.sorted().dedup().collect();
        entry.forced = main.iter().any(|line| line.role == Role::Forced);
        (entry.secret, entry.weight) = (is_secret, self.outcome.weight);
        if is_secret {
            let knows_all = |side: &Id| {
                let knows = |&id: &Id| game.readers(id).include(Audience::Side(*side));
                let told = main.iter().flat_map(|it| it.mentions()).map(|thing| &thing.id);
                named.iter().map(|(_, id)| id).chain(told).all(knows)
            };
            entry.side = match &story.kept_for {
                Some(readers) => readers.sides().iter().copied().exactly_one().ok(),
                None => parties.actor.filter(knows_all),
            };
            let is_for_the_parties = |line: &&mut Line| {
                line.readers.is_everyone() && !story.public_results.contains(&line.number)
            };
            for line in lines.iter_mut().filter(is_for_the_parties) {
                line.readers =
                    story.kept_for.clone().unwrap_or_else(|| parties.readers_of(line, entry.side));
            }
        }
        // A note for all or for one side is all in its line, and plain public lines in the text.
        let is_for_several =
            story.kept_for.as_ref().is_some_and(|readers| readers.sides().len() > 1);
        if entry.weight != Weight::Note || !game.changes().is_empty() || is_for_several {
            entry.command = Some(Understood {
                set: call.set.name.clone(),
                verb: call.signature.verb.clone(),
                args: call.args.clone(),
                names: game.named().into_iter().collect(),
                force: call.force,
                secret: call.secret || story.is_as_if_secret,
                stopped: self.has_stopped,
                side: parties.actor,
            });
            entry.reads = self.reads;
            let is_of_another_day = |line: &Line| line.on.is_some() && line.on != game.date();
            let is_plain = |line: &Line| {
                line.is_public() && line.role != Role::Row && !is_of_another_day(line)
            };
            if lines.iter().any(|line| is_secret || !is_plain(line)) {
                entry.story = lines;
            }
        }
        entry.dice = self.dice;
        entry.changes = Schema::write_all(game.changes());
        entry.keep_files(game.rules);
        Ok(Some((entry, self.game.replace_changes(Changes::new()))))
    }

    /// What the rule told, less what is for the screen alone; and the rulings that it rested on.
    fn take_recorded_lines(&mut self, order: &Order) -> Result<Vec<Line>> {
        let mut lines = std::mem::take(&mut self.story.lines);
        lines.retain(|line| match self.outcome.weight {
            Weight::Note => line.role == Role::Attempt,
            _ => line.role != Role::Tip,
        });
        lines.iter_mut().flat_map(|line| &mut line.cells).for_each(Phrase::make_recorded);
        let mut why = |text: String| lines.push(Line::new(Role::Why, text, Readers::EVERYONE));
        let rules = self.game.rules;
        for (set, name) in &self.story.rulings {
            let key = format!("{}.{name}", Setting::RULINGS);
            let meaning = rules.set(set).and_then(|set| set.setting(&key)).map(|it| &it.meaning);
            let meaning = meaning.expect("a rule rests only on rulings in its table");
            let value = rules.table_of(set)?.value(&key).unwrap_or_default();
            why(format!("Ruling {name} is {value}. {meaning}").trim_end().into());
        }
        if order.call.is_of_a_set && self.dice.iter().any(|throw| !throw.secret) {
            for (key, value) in rules.table_of(&order.call.set.name)?.changed_numbers() {
                why(format!("House rule in force: {key} is {value}."));
            }
        }
        Ok(lines)
    }
}

impl Parties {
    /// Who may read a line of a secret entry. `owner` is the side that may read all of it.
    fn readers_of(&self, line: &Line, owner: Option<Id>) -> Readers {
        if matches!(line.role, Role::Why | Role::Forced) {
            return Readers::only(owner);
        }
        let witnesses = match line.role {
            Role::Header => self.affected.values().copied().collect_vec(),
            _ => {
                line.mentions().filter_map(|thing| self.affected.get(&thing.id).copied()).collect()
            }
        };
        Readers::only(self.actor.into_iter().chain(witnesses)).with(&self.present)
    }
}
