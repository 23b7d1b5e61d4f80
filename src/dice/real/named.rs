//! Real dice that are not given as numbered faces: a word, a card, or a count with a name.

use super::{Ask, Picks, RealDice, Wanted};
use crate::base::error::{Error, Result, error};
use crate::base::matching;
use crate::base::text::{keyword, list};
use crate::dice::handful::{Brief, Handful, fitting};
use crate::dice::notation::Die;
use crate::dice::{By, Given, Need, Thrown, Vocabulary};

/// The most words that a name may run to without quotes.
const LONGEST_NAME: usize = 5;
/// Up to so many faces are no trouble to type, and up to so many words none to list.
const FEW_DICE: u32 = 3;
const FEW_WORDS: usize = 8;
/// A chance is thrown for on a die of this size.
const FINE_DIE: u32 = 1_000_000_000;

/// Dice with words for faces, or one pick from a bag.
pub struct Named<'a> {
    pub label: &'a str,
    pub count: u32,
    /// Empty for a bag.
    pub die: &'a str,
    /// Each with how many sides, or cards, have it.
    pub words: &'a [(String, u32)],
}

/// A count, and its name; which is empty if it is for whichever count comes first.
type Count = (String, u32);

impl Named<'_> {
    fn sides(&self) -> u32 {
        self.words.iter().map(|(_, sides)| sides).sum()
    }

    fn still_there(&self) -> impl Iterator<Item = &str> {
        self.words.iter().filter(|(_, sides)| *sides > 0).map(|(word, _)| word.as_str())
    }

    fn choices(&self) -> String {
        list(
            self.still_there()
                .take(FEW_WORDS)
                .chain((self.words.len() > FEW_WORDS).then_some("another")),
            "or",
        )
    }

    fn describe(&self, count: u32) -> String {
        if self.die.is_empty() { self.choices() } else { format!("{count} {}", self.die) }
    }

    pub(super) fn vocabulary(&self, counts: &[String]) -> Vocabulary {
        Vocabulary {
            faces: self.words.iter().map(|(it, _)| keyword(it)).collect(),
            counts: counts.into(),
            ..Vocabulary::default()
        }
    }

    /// The face that some given words begin with, and how many of them it takes.
    pub(super) fn face(&self, given: &[Given]) -> Result<(usize, usize)> {
        let words = given.iter().take(LONGEST_NAME).map_while(|given| match given {
            Given::Word(word) => Some(word.clone()),
            Given::Face(number) => Some(number.to_string()),
            _ => None,
        });
        let words = Vec::from_iter(words);
        let faces = || self.words.iter().enumerate().map(|(at, (word, _))| (keyword(word), at));
        let longest = |spelt: fn(String) -> String| {
            (1..=words.len()).rev().find_map(|length| {
                let typed = keyword(&words[..length].join(" "));
                faces().position(|(face, _)| spelt(face) == typed).map(|at| (at, length))
            })
        };
        // Outside quotes, `and` is only a comma among dice, and never gets this far.
        let exact = longest(|face| face).or_else(|| longest(|face| face.replace("-and-", "-")));
        let way_out =
            |fault: Error| fault.at(self.label).or_hint(format!("it can be {}", self.choices()));
        let (at, length) = match (exact, given.first()) {
            (Some(found), _) => found,
            (None, Some(Given::Word(word))) => (
                matching::find(&keyword(word), faces())
                    .or_error("choice", word)
                    .map_err(way_out)?,
                1,
            ),
            (None, _) => return Err(way_out(error!("a name or a word comes next, and not a die"))),
        };
        match &self.words[at] {
            (word, 0) => Err(way_out(error!("no {word} is left"))),
            _ => Ok((at, length)),
        }
    }

    /// The same after a number of dice, as in `2 flag`, which gives that too. A die that has a number
    /// on a face is always given face by face.
    fn alike(&self, given: &[Given], wanted: u32) -> Result<(usize, usize, u32)> {
        let has_numbers = || self.words.iter().any(|(it, _)| it.starts_with(char::is_numeric));
        let (dice, skipped) = match given {
            [Given::Face(dice @ 1..), Given::Word(_), ..]
                if !self.die.is_empty() && !has_numbers() =>
            {
                (u32::try_from(*dice).unwrap_or(u32::MAX), 1)
            }
            _ => (1, 0),
        };
        let (face, length) = self.face(&given[skipped..])?;
        if dice > wanted {
            return Err(error!("too many dice").hint(format!("this throw has {}", self.count)));
        }
        Ok((face, skipped + length, dice))
    }

    /// Checks a reply, which may have fewer than are wanted.
    fn fitting(&self, reply: &[Given], mut wanted: u32) -> Result<()> {
        let mut rest = reply;
        while !matches!(rest, [] | [Given::Roll]) {
            let (_, length, dice) = self.alike(rest, wanted)?;
            (rest, wanted) = (&rest[length..], wanted - dice);
        }
        Ok(())
    }
}

impl RealDice {
    /// Which word each die shows.
    pub fn named(&mut self, named: &Named, ask: Ask) -> Result<Vec<usize>> {
        self.spend(named.count)?;
        let (mut faces, mut by) = self.kept_words(named).unwrap_or((Vec::new(), By::Hand));
        while let left @ 1.. = named.count - faces.len() as u32 {
            let Some(giver) = self.giver() else {
                if self.rolls_now() || !self.ask_for_words(named, left, &[], ask)? {
                    faces.extend((0..left).map(|_| self.roll_word(named)));
                    by = By::Tool;
                }
                continue;
            };
            let (face, length, dice) = named.alike(self.given.make_contiguous(), left)?;
            self.given.drain(..length);
            faces.extend((0..dice).map(|_| face));
            by = giver;
        }
        let words = faces.iter().map(|&face| named.words[face].0.clone()).collect();
        let die = Some(named.die.into());
        self.note(Thrown {
            label: named.label.into(),
            sides: named.sides(),
            by,
            die,
            words,
            ..Thrown::default()
        });
        Ok(faces)
    }

    /// A count in place of numbered faces, if the referee gives one of these.
    pub fn count_of_numbers(
        &mut self,
        label: &str,
        (count, die): (u32, &Die),
        need: Option<Need>,
        counts: &[String],
        ask: Ask,
    ) -> Result<Option<Count>> {
        let handful = Handful { label: &label, count, die, brief: Brief::Hits(need) };
        let throw = Thrown {
            label: label.into(),
            sides: die.sides(),
            die: (!matches!(die, Die::Plain(_))).then(|| die.to_string()),
            need: need.map(|need| need.to_string()),
            ..Thrown::default()
        };
        if let Some(kept) = self.kept_count(count, counts, &throw, || handful.notation(count)) {
            return Ok(kept);
        }
        if count <= FEW_DICE {
            self.draw_on_series(&handful, ask)?;
        }
        if count > 0 && self.giver_is_wanted() {
            self.check_none_were_wasted()?;
            let counted = counts.first().map(String::as_str).or(need.map(|_| "hits"));
            let picks = Picks::of(die).or_counting(counted, count);
            let mut wanted = Wanted::new(
                label,
                count,
                or_a_count(handful.notation(count), count, counts),
                picks,
            );
            wanted.need = throw.need.clone();
            let vocabulary = Vocabulary { counts: counts.into(), ..Vocabulary::default() };
            let reply = reply(&mut wanted, &vocabulary, ask, |reply| match reply {
                [Given::Count(_, said), ..] | [Given::Hits(said), Given::Count(..), ..] => {
                    within(*said, 0, count)
                }
                _ => fitting(reply.to_vec(), &handful, 0).map(drop),
            })?;
            self.given = if reply.is_empty() { self.rolled(&handful, count) } else { reply }.into();
        }
        self.take_count(count, counts, throw)
    }

    /// The same for dice with words.
    pub fn count_of_words(
        &mut self,
        named: &Named,
        counts: &[String],
        ask: Ask,
    ) -> Result<Option<Count>> {
        let (label, die) = (named.label.into(), Some(named.die.into()));
        let throw = Thrown { label, sides: named.sides(), die, ..Thrown::default() };
        if let Some(kept) =
            self.kept_count(named.count, counts, &throw, || named.describe(named.count))
        {
            return Ok(kept);
        }
        if named.count > 0
            && self.giver_is_wanted()
            && !self.ask_for_words(named, named.count, counts, ask)?
        {
            let earlier = Given::Earlier { by: By::Tool, sides: named.sides() };
            for _ in 0..named.count {
                let word = named.words[self.roll_word(named)].0.clone();
                self.given.extend([earlier.clone(), Given::Word(word)]);
            }
        }
        self.take_count(named.count, counts, throw)
    }

    /// Another count of dice whose faces were not given. So many are `sure` to be among it, and
    /// each lot `in_doubt` has its own chance.
    pub fn recount(
        &mut self,
        (name, showing): (&str, &str),
        sure: u32,
        in_doubt: &[(u32, f64)],
        ask: Ask,
    ) -> Result<u32> {
        let (counts, open) =
            ([name.to_owned()], in_doubt.iter().map(|(dice, _)| dice).sum::<u32>());
        if let Some(count) = self.kept_recount(name, sure, open) {
            return Ok(count);
        }
        if open > 0 && self.giver_is_wanted() {
            let picks =
                Picks { count: Some((name.into(), sure..=sure + open)), ..Picks::default() };
            let mut wanted = Wanted::new(
                name,
                open,
                format!("how many show {showing}, from {sure} to {}", sure + open),
                picks,
            );
            let vocabulary = Vocabulary { counts: counts.to_vec(), ..Vocabulary::default() };
            let reply = reply(&mut wanted, &vocabulary, ask, |reply| match reply {
                [] | [Given::Roll] => Ok(()),
                [Given::Count(_, said) | Given::Hits(said)] => within(*said, sure, sure + open),
                [Given::Face(said)] => {
                    within((*said).try_into().unwrap_or(u32::MAX), sure, sure + open)
                }
                _ => Err(error!("one count is wanted").hint(format!("say how many {name}"))),
            })?;
            self.given = match reply[..] {
                [Given::Face(said)] => [Given::Count(name.into(), said as u32)].into(),
                _ => reply.into(),
            };
        }
        let throw = Thrown { label: name.into(), counted: Some(name.into()), ..Thrown::default() };
        let is_named =
            self.next_count(&counts).is_some_and(|(said, _)| open > 0 || !said.is_empty());
        if is_named && let Some((_, count)) = self.take_count(u32::MAX, &counts, throw.clone())? {
            self.thrown
                .iter_mut()
                .flatten()
                .last()
                .into_iter()
                .for_each(|it| it.count = Some(sure + open));
            return Ok(count);
        }
        if open == 0 {
            return Ok(sure);
        } else if self.giver().is_some() {
            return Err(error!("that throw needs another count, of the dice that show {showing}")
                .hint(format!(
                    "say `N {name}` next; or give all its faces in place of any count"
                )));
        }
        let dice = in_doubt.iter().flat_map(|&(dice, chance)| (0..dice).map(move |_| chance));
        let hits = dice
            .filter(|chance| f64::from(self.random.face(FINE_DIE)) <= chance * f64::from(FINE_DIE));
        let count = sure + hits.count() as u32;
        self.note(Thrown { count: Some(sure + open), hits: Some(count), ..throw });
        Ok(count)
    }

    /// Whether a [`recount`](Self::recount) would be a further question for the referee.
    pub fn would_ask_for(&self, name: &str) -> bool {
        if let Some(kept) = &self.kept {
            return kept
                .throws
                .front()
                .is_none_or(|throw| (&*throw.label, throw.sides) != (name, 0));
        }
        match self.given.front() {
            Some(Given::Earlier { sides, .. }) => *sides != 0,
            Some(Given::Roll) => false,
            _ => !self.rolls_now() && self.next_count(&[name.into()]).is_none(),
        }
    }

    /// For a throw that cannot succeed: whether nothing has been given or kept for it, and the tool
    /// may not roll it. Faces that are typed might be meant for the next throw, unless the dice on
    /// the line must come out even.
    pub fn has_none_for(&mut self, label: &str, count: &str) -> Result<bool> {
        if let Some(kept) = &self.kept {
            return Ok(kept.throws.iter().all(|throw| throw.label != label));
        }
        let is_wanted = self.giver_is_wanted();
        match self.given.front() {
            _ if self.is_secret && self.rolls_secrets => Ok(is_wanted),
            Some(Given::Count(..)) => Ok(self.place_of_count(&[count.into()]).is_none()),
            Some(Given::Face(_)) if self.rolls || self.given.contains(&Given::Roll) => Err(error!(
                "no face will do for the {count}, so those dice may be for the next throw"
            )
            .hint(format!("put `0 {count}` before the dice of the next"))),
            Some(Given::Face(_)) => {
                self.idle_count = Some(count.into());
                Ok(false)
            }
            _ => Ok(is_wanted),
        }
    }

    /// As many of an entry's own words as can still come up: a card may have been drawn since.
    fn kept_words(&mut self, named: &Named) -> Option<(Vec<usize>, By)> {
        let face =
            |kept: &String| named.words.iter().position(|(it, left)| it == kept && *left > 0);
        self.with_kept(named.label, |kept, purpose| {
            let is_alike = |it: &Thrown| it.die.as_deref() == Some(named.die) && it.count.is_none();
            let throw = kept.take(purpose, is_alike);
            let faces = throw.iter().flat_map(|it| &it.words).filter_map(face);
            let faces = Vec::from_iter(faces.take(named.count as usize));
            if let left @ 1.. = named.count - faces.len() as u32 {
                kept.lack(purpose, || named.describe(left));
            }
            Some((faces, throw?.by))
        })
    }

    /// An entry's own count for a throw like this one; or `Some(None)`, if it has the faces.
    fn kept_count(
        &mut self,
        dice: u32,
        counts: &[String],
        like: &Thrown,
        wanted: impl FnOnce() -> String,
    ) -> Option<Option<Count>> {
        let is_same_count = |it: &Thrown| {
            (it.count, &it.need) == (Some(dice), &like.need)
                && it.hits.is_some()
                && it.counted.as_ref().is_none_or(|name| counts.len() == 1 || counts.contains(name))
        };
        let fits = |it: &Thrown| {
            (it.sides, &it.die) == (like.sides, &like.die)
                && (it.count.is_none() || is_same_count(it))
        };
        let counted = self.with_kept(&like.label, |kept, purpose| {
            let found = kept.find(purpose, fits);
            if found.is_none() && dice > 0 {
                kept.lack(purpose, wanted);
            }
            found.map(|at| kept.throws[at].count.and_then(|_| kept.throws.remove(at)))
        })?;
        Some(counted.and_then(|throw| {
            let hits = || counts.iter().find(|it| *it == "hits").cloned();
            let name = throw.counted.clone().filter(|name| counts.contains(name));
            let count = (name.or_else(hits).unwrap_or_default(), throw.hits?);
            self.note(Thrown { label: like.label.clone(), ..throw });
            Some(count)
        }))
    }

    fn kept_recount(&mut self, name: &str, sure: u32, open: u32) -> Option<u32> {
        let fits = |it: &Thrown| {
            (&*it.label, it.sides, it.count) == (name, 0, Some(sure + open))
                && it.hits >= Some(sure)
        };
        let throw = self.with_kept(name, |kept, purpose| {
            let throw = kept.take(purpose, fits);
            if throw.is_none() && open > 0 {
                kept.lack(purpose, || format!("a count from {sure} to {}", sure + open));
            }
            throw
        })?;
        self.note(throw.clone());
        throw.hits
    }

    /// Where one of these is among the counts that come next, which may be in any order. A name
    /// that has been counted already begins another pass, whose counts must wait.
    fn place_of_count(&self, counts: &[String]) -> Option<usize> {
        let is_counted = |name: &str| {
            let mut earlier = self.thrown.iter().flatten().filter(|throw| throw.count.is_some());
            earlier.any(|throw| throw.counted.as_deref().unwrap_or("hits") == name)
        };
        let mut names = self.given.iter().map_while(|given| match given {
            Given::Count(name, _) => Some(name.as_str()),
            Given::Hits(_) => Some("hits"),
            _ => None,
        });
        let is_wanted = |name: &str| counts.iter().any(|count| count == name);
        let at = names.clone().position(|name| is_wanted(name) || is_counted(name))?;
        names.nth(at).is_some_and(is_wanted).then_some(at)
    }

    /// The count that comes next, if it is one of these.
    fn next_count(&self, counts: &[String]) -> Option<Count> {
        let is_secret = self.is_secret && self.rolls_secrets;
        match self
            .given
            .iter()
            .skip(self.place_of_count(counts).unwrap_or(0))
            .find(|it| !matches!(it, Given::Earlier { .. }))
            .filter(|_| !is_secret)?
        {
            Given::Count(name, count) if counts.contains(name) => Some((name.clone(), *count)),
            Given::Hits(count) => {
                Some((counts.iter().find(|it| *it == "hits").cloned().unwrap_or_default(), *count))
            }
            _ => None,
        }
    }

    /// With no dice, only a count of none that is meant for them is taken.
    fn take_count(&mut self, dice: u32, counts: &[String], throw: Thrown) -> Result<Option<Count>> {
        let is_meant = |(name, count): &Count| dice > 0 || *count == 0 && !name.is_empty();
        let Some((name, count)) = self.next_count(counts).filter(is_meant) else { return Ok(None) };
        within(count, 0, dice).map_err(|fault| fault.at(&throw.label))?;
        let by = self.giver().unwrap_or(By::Hand);
        self.given.remove(self.place_of_count(counts).unwrap_or(0));
        let counted = Some(name.clone()).filter(|name| !["", "hits"].contains(&name.as_str()));
        self.note(Thrown { by, count: Some(dice), hits: Some(count), counted, ..throw });
        Ok(Some((name, count)))
    }

    fn rolls_now(&self) -> bool {
        self.rolls || self.is_secret && self.rolls_secrets
    }

    /// Whether nothing has been given for the next throw, and the tool may not roll it.
    pub(super) fn giver_is_wanted(&mut self) -> bool {
        while let Some(mark) = self.given.pop_front_if(|it| matches!(it, Given::Roll | Given::Same))
        {
            self.rolls |= mark == Given::Roll;
        }
        self.given.is_empty() && !self.rolls_now()
    }

    /// Passes over any marks, and says who threw what is then next, if anything is.
    fn giver(&mut self) -> Option<By> {
        if self.giver_is_wanted() || self.is_secret && self.rolls_secrets {
            return None;
        }
        match self.given.front()? {
            &Given::Earlier { by, .. } => self.given.pop_front().map(|_| by),
            _ => Some(By::Hand),
        }
    }

    /// Says whether anything was given; if not, the tool is to roll.
    fn ask_for_words(
        &mut self,
        named: &Named,
        left: u32,
        counts: &[String],
        ask: Ask,
    ) -> Result<bool> {
        let picks =
            Picks { faces: named.still_there().map(Into::into).collect(), ..Picks::default() };
        let picks = picks.or_counting(counts.first().map(String::as_str), left);
        let mut wanted =
            Wanted::new(named.label, left, or_a_count(named.describe(left), left, counts), picks);
        let reply = reply(&mut wanted, &named.vocabulary(counts), ask, |reply| match reply {
            [Given::Count(_, said) | Given::Hits(said), ..] if !counts.is_empty() => {
                within(*said, 0, left)
            }
            _ => named.fitting(reply, left),
        })?;
        self.given = reply.into();
        Ok(!self.given.is_empty())
    }

    fn roll_word(&mut self, named: &Named) -> usize {
        let mut side = self.random.face(named.sides());
        let is_here = |(_, sides): &(String, u32)| {
            side = side.saturating_sub(*sides);
            side == 0
        };
        named.words.iter().position(is_here).unwrap_or(0)
    }

    pub(super) fn note(&mut self, throw: Thrown) {
        if let Some(thrown) = &mut self.thrown {
            thrown.push(Thrown { side: self.side, secret: self.is_secret, ..throw });
        }
    }
}

/// Asks until the reply fits.
fn reply(
    wanted: &mut Wanted,
    vocabulary: &Vocabulary,
    ask: Ask,
    fits: impl Fn(&[Given]) -> Result<()>,
) -> Result<Vec<Given>> {
    loop {
        match vocabulary.parse(&ask(wanted)?).and_then(|reply| fits(&reply).map(|()| reply)) {
            Ok(reply) => return Ok(reply),
            Err(fault) => wanted.fault = Some(fault),
        }
    }
}

fn or_a_count(dice: String, count: u32, counts: &[String]) -> String {
    match counts.first().filter(|_| count > FEW_DICE) {
        Some(name) => format!("{dice}, or `N {name}`"),
        None => dice,
    }
}

fn within(count: u32, least: u32, most: u32) -> Result<()> {
    match (least..=most).contains(&count) {
        true => Ok(()),
        false => Err(error!("those dice cannot come to {count}")
            .hint(format!("it can be {least} to {most}"))),
    }
}
