//! A battle or a siege as one section: how it came out, what it cost, and then how it went.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::story::{Day, Item};
use super::wording::{Tense, forms_of, in_the_past};
use crate::base::calendar::Date;
use crate::base::error::Result;
use crate::base::grid::Grid;
use crate::base::text::{capital, count, grouped, join, tidy};
use crate::engine::history::{Engagement, Step, Unseen};
use crate::engine::kinds::Scale;
use crate::engine::{Game, Weight};
use crate::model::{Id, Thing};
use crate::view::Passage;

const UNKNOWN: &str = "not known";

type Strength = BTreeMap<Scale, u64>;

#[derive(Default)]
pub struct Account {
    pub title: String,
    /// "1 June 1708 to 1 September 1708".
    pub dates: String,
    pub result: String,
    pub losses: Grid,
    /// What decided it, and the referee's notes.
    pub highlights: Vec<Day>,
    /// Every entry in full, which is folded away.
    pub volleys: Vec<Day>,
}

impl Account {
    pub fn folded(&self) -> String {
        let entries: usize = self.volleys.iter().map(|day| day.items.len()).sum();
        format!("How it went: {}", count(entries, "entry"))
    }
}

/// An engagement that is being followed through the journal.
pub struct Underway {
    pub engagement: Engagement,
    pub account: Account,
    /// Where it stands among the story's chapters, once some of it has been told.
    pub place: Option<usize>,
    /// The first and the last that it is known to have been going on.
    dates: [Option<Date>; 2],
    is_followed: bool,
    is_over: bool,
    forces: IndexMap<Id, Force>,
    /// Each with the men that it was first taken to have.
    unseen: IndexMap<Id, (Option<u32>, Unseen)>,
}

#[derive(Default)]
struct Force {
    name: String,
    /// What each of its things came into the fight with, and what it had when last measured.
    members: BTreeMap<Id, [Strength; 2]>,
    /// What has joined it since a siege began.
    joined: Strength,
}

impl Underway {
    pub fn new(engagement: Engagement, begins: Option<Date>) -> Self {
        let account = Account { title: tidy(&engagement.title), ..Account::default() };
        let dates = [begins; 2];
        Self {
            engagement,
            account,
            place: None,
            dates,
            is_followed: false,
            is_over: false,
            forces: IndexMap::new(),
            unseen: IndexMap::new(),
        }
    }

    pub fn add(&mut self, passage: &Passage, item: Item) {
        self.dates[1] = passage.date;
        // What befalls the figures that stand for an army is only how its battle went.
        let Engagement { parties, spans_days, .. } = &self.engagement;
        let is_in_it = |id| {
            self.forces.contains_key(id)
                || self.forces.values().any(|force| force.members.contains_key(id))
        };
        let is_a_siege = *spans_days || parties.is_empty();
        let may_lead = is_a_siege || passage.about.iter().any(is_in_it);
        let (Account { highlights, volleys, .. }, date) =
            (&mut self.account, passage.date.map(Date::spoken));
        let add = |days: &mut Vec<Day>, item| match days.last_mut().filter(|it| it.date == date) {
            Some(day) => day.items.push(item),
            None => days.push(Day { date: date.clone(), items: vec![item], ..Day::default() }),
        };
        if item.weight == Weight::Major && may_lead || passage.is_a_turning_point && is_a_siege {
            // An entry from before lines had roles is its own headline.
            let headline = Some(Item::headline(passage)).filter(|it| !it.parts.is_empty());
            add(highlights, headline.unwrap_or_else(|| item.clone()));
        }
        add(if item.weight == Weight::Note { highlights } else { volleys }, item);
    }

    /// Says whether the step has ended it.
    pub fn follow(&mut self, step: Step) -> Result<bool> {
        let is_new = !std::mem::replace(&mut self.is_followed, true);
        let step = if is_new || step.victor().is_some() { step.in_full() } else { step };
        let situation = (self.engagement.follow)(&self.engagement.parties, step)?;
        for (id, members) in situation.forces {
            let is_late = self.engagement.spans_days && self.forces.contains_key(&id);
            let force = self.forces.entry(id).or_default();
            force.name = capital(step.name(id).unwrap_or_default());
            for member in members {
                if !force.members.contains_key(&member) {
                    let had = strength(member, step.before)?;
                    let had =
                        had.map_or_else(|| strength(member, step.after), |it| Ok(Some(it)))?;
                    for (scale, amount) in had.iter().flatten().filter(|_| is_late) {
                        *force.joined.entry(scale.clone()).or_default() += amount;
                    }
                    force.members.extend(had.map(|had| (member, [had.clone(), had])));
                }
            }
        }
        for enemy in situation.unseen {
            let first = self.unseen.get(&enemy.id).map_or(enemy.men, |(first, _)| *first);
            self.unseen.insert(enemy.id, (first, enemy));
        }
        // What is no longer tracked is counted as it last was.
        let changed = step.changed.map(|changed| changed.records.iter().copied().collect());
        let mut gone = changed.unwrap_or_else(|| self.members());
        gone.retain(|&id| step.after.thing(id).is_none());
        self.measure(step.before, &gone)?;
        // A hidden thing may next go out of sight in an entry that the reader never sees.
        let is_hidden = |id: &Id| step.after.thing(*id).is_some_and(Thing::is_secret);
        self.measure(step.after, &Vec::from_iter(step.about.iter().copied().filter(is_hidden)))?;
        if self.engagement.spans_days {
            self.dates[1] = step.after.date();
        }
        if !situation.result.is_empty() {
            self.account.result = capital(&tidy(&situation.result));
        }
        self.is_over = situation.is_over;
        if let Some(victor) = step.victor().filter(|side| self.involves(side.id, step)) {
            let result = format!("Victory goes to {}. {}", victor.name, self.account.result);
            (self.account.result, self.is_over) = (tidy(&result), true);
        }
        Ok(self.is_over)
    }

    /// Every side has a part in a game on the table, but not in each fight of a campaign.
    fn involves(&self, side: Id, step: Step) -> bool {
        let is_its_own = |&force: &Id| step.thing(force).and_then(Thing::party) == Some(side);
        self.engagement.parties.is_empty() || self.forces.keys().any(is_its_own)
    }

    fn members(&self) -> Vec<Id> {
        self.forces.values().flat_map(|force| force.members.keys()).copied().collect()
    }

    /// Those of some things that are in it.
    fn measure(&mut self, game: &Game, things: &[Id]) -> Result<()> {
        for force in self.forces.values_mut() {
            for &id in things {
                let Some([_, has]) = force.members.get_mut(&id) else { continue };
                match game.is_out(id) {
                    true => has.values_mut().for_each(|amount| *amount = 0),
                    false => has.extend(strength(id, game)?.unwrap_or_default()),
                }
            }
        }
        Ok(())
    }

    /// Its account, as it stands in a game.
    pub fn finish(mut self, game: &Game, tense: Tense) -> Result<Account> {
        self.measure(game, &self.members())?;
        let mut losses = Grid::new(["", "Began with", "Lost", "Left"]);
        for (&id, force) in &self.forces {
            let Some(mut row) = force.row() else { continue };
            if game.is_foggy() && game.thing(id).is_none() {
                row[2..].fill(UNKNOWN.into());
            }
            losses.row(row);
        }
        for (first, Unseen { name, men, casualties, .. }) in self.unseen.values() {
            let hedged = |how: &str, men: Option<u32>| match men {
                Some(0) => "none".into(),
                Some(men) => format!("{how} {}", count(grouped(men), "man")),
                None => UNKNOWN.into(),
            };
            // It is judged afresh only when the battle ends.
            let left = men.filter(|_| self.is_over);
            let fewer = first.zip(left).map(|(first, left)| first.saturating_sub(left));
            let lost = match casualties {
                0 => hedged("about", fewer.filter(|&men| men > 0)),
                _ => hedged("at least", Some(*casualties)),
            };
            losses.row([capital(name), hedged("about", *first), lost, hedged("about", left)]);
        }
        let mut dates = Vec::from_iter(self.dates.into_iter().flatten());
        dates.dedup();
        let mut account = self.account;
        // A siege that still holds out is not yet history.
        if tense == Tense::Past && (self.is_over || !self.engagement.spans_days) {
            let names =
                Vec::from_iter(self.forces.into_values().flat_map(|force| forms_of(&force.name)));
            account.result = in_the_past(&account.result, &names);
        }
        if dates.len() == 1 {
            let days = account.highlights.iter_mut().chain(&mut account.volleys);
            days.for_each(|day| day.date = None);
        }
        let dates = match dates[..] {
            [first, _] if !self.is_over => format!("since {}", first.spoken()),
            _ => join(dates.into_iter().map(Date::spoken), " to "),
        };
        Ok(Account { dates, losses, ..account })
    }
}

/// What a thing adds to its side, if it is there.
fn strength(id: Id, game: &Game) -> Result<Option<Strength>> {
    let Some(thing) = game.thing(id) else { return Ok(None) };
    let measures = if game.is_out(id) { Vec::new() } else { game.measures(thing)? };
    Ok(Some(measures.into_iter().filter(|(scale, _)| scale.noun.is_some()).collect()))
}

impl Force {
    fn row(&self) -> Option<[String; 4]> {
        let [had, has] = [0, 1].map(|when| {
            let mut sum = Strength::new();
            for (scale, amount) in self.members.values().flat_map(|member| &member[when]) {
                *sum.entry(scale.clone()).or_default() += amount;
            }
            sum
        });
        let left = |scale| has.get(scale).copied().unwrap_or(0);
        let lost = had.iter().map(|(scale, had)| (scale.clone(), had.saturating_sub(left(scale))));
        let joined = |scale| self.joined.get(scale).copied().unwrap_or(0);
        let first =
            had.iter().map(|(scale, had)| (scale.clone(), had.saturating_sub(joined(scale))));
        let [first, later, lost, has] =
            [&first.collect(), &self.joined, &lost.collect(), &has].map(spoken);
        let had = match (first, later) {
            (first, None) => first,
            (Some(first), Some(later)) => Some(format!("{first} (joined by {later})")),
            (None, Some(later)) => Some(format!("none (joined by {later})")),
        };
        had.is_some().then(|| {
            let or_none = |words: Option<String>| words.unwrap_or_else(|| "none".into());
            [self.name.clone(), or_none(had), or_none(lost), or_none(has)]
        })
    }
}

/// "12,500 men, 2 guns", unless it is nothing.
fn spoken(strength: &Strength) -> Option<String> {
    let some = strength.iter().filter(|(_, amount)| **amount > 0);
    let counts = some.filter_map(|(it, amount)| Some(count(grouped(*amount), it.noun.as_ref()?)));
    Some(join(counts, ", ")).filter(|words| !words.is_empty())
}
