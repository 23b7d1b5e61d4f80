//! A book's dice, and as much as is known of a throw of them.
//!
//! A throw need not be looked at all at once. Its faces are kept in groups, with how many dice show
//! one of each group, and a group is split only when a rule asks something that it cannot answer.
//! That keeps the odds small, and lets a referee type a count in place of forty faces.

mod pools;

use std::cell::{OnceCell, RefCell};
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::rc::{Rc, Weak};

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub use self::pools::Member;
use super::{Value, Word};
use crate::base::error::Result;
use crate::base::text::list;
use crate::dice::notation::{Bare, Face};

/// Some of a die's faces, a bit for each from the lowest up.
pub type FaceSet = u128;

#[derive(Debug)]
pub struct Dice {
    pub shape: Shape,
    faces: OnceCell<Option<Vec<Face>>>,
    /// Kept, since throws are equal only if they are of the very same dice.
    rerolled: RefCell<FxHashMap<FaceSet, Rc<Dice>>>,
    /// If their chances allow for a reroll, the dice as they are without one.
    plain: Weak<Dice>,
    /// For a pool, the dice whose faces it has, one after another.
    members: Vec<Rc<Dice>>,
}

#[derive(Debug, Clone)]
pub enum Shape {
    Numbered(Bare),
    /// Its name, and how many sides have each word. A face's number is its place in this list.
    Worded(String, Vec<(Word, u32)>),
}

/// Dice that have been thrown.
#[derive(Debug, Clone)]
pub struct Faces {
    pub dice: Rc<Dice>,
    known: Known,
    /// A count that the referee gave for them, with its name, before any step asked for it.
    pub told: Option<(String, u32)>,
    /// Tells them from other dice that have had the same name in this command.
    pub serial: u64,
}

/// A count that has been put off.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Uncounted {
    pub name: Rc<str>,
    pub need: FaceSet,
    /// Where the dice were kept, among the slots of all the rules that are running.
    pub slot: usize,
    /// The dice, in case that slot has others by now.
    pub faces: Faces,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Known {
    /// Those that are kept, from the highest down.
    Seen(Vec<i64>),
    /// How many dice show a face of each set. None is empty.
    Grouped(Vec<(FaceSet, u32)>),
    /// They were counted twice in ways that leave the groups in doubt.
    Lost,
}

/// Decides how many of so many dice succeed, when each has this chance.
pub type Split<'a> = &'a mut dyn FnMut(u32, f64) -> Result<u32>;

impl Dice {
    pub fn new(shape: Shape) -> Self {
        let (faces, rerolled, plain, members) = Default::default();
        Self { shape, faces, rerolled, plain, members }
    }

    /// The same dice, with the chances that they have if these faces are thrown again, once.
    pub fn rerolling(self: &Rc<Self>, again: FaceSet) -> Rc<Self> {
        let reweighed = || {
            let second = self.chance_of(again);
            let faces = self.faces().unwrap_or_default().iter().enumerate().map(|(at, face)| {
                let first = if again >> at & 1 == 0 { 1.0 } else { 0.0 };
                Face { chance: face.chance * (first + second), ..*face }
            });
            let (faces, plain) = (Some(faces.collect()).into(), Rc::downgrade(self));
            Rc::new(Self { faces, plain, ..Self::new(self.shape.clone()) })
        };
        self.rerolled.borrow_mut().entry(again).or_insert_with(reweighed).clone()
    }

    /// Rising; or nothing if they are too many to be grouped.
    pub fn faces(&self) -> Option<&[Face]> {
        let most = FaceSet::BITS as usize;
        let faces = self.faces.get_or_init(|| match &self.shape {
            Shape::Numbered(bare) => bare.faces(most),
            Shape::Worded(_, words) => {
                let sides: u32 = words.iter().map(|(_, sides)| sides).sum();
                let face = |(value, (_, some)): (i64, &(Word, u32))| Face {
                    value,
                    chance: f64::from(*some) / f64::from(sides),
                    explodes: false,
                };
                (words.len() <= most).then(|| (0..).zip(words).map(face).collect())
            }
        });
        faces.as_deref()
    }

    pub fn those(&self, test: impl Fn(&Face) -> bool) -> FaceSet {
        let faces = self.faces().unwrap_or_default().iter().enumerate();
        faces.filter(|(_, face)| test(face)).map(|(at, _)| 1 << at).sum()
    }

    pub fn chance_of(&self, mut set: FaceSet) -> f64 {
        let faces = self.faces().unwrap_or_default();
        let mut chance = 0.0;
        while set != 0 {
            chance += faces[set.trailing_zeros() as usize].chance;
            set &= set - 1;
        }
        chance
    }

    /// "3-6", "1 or 6", "foot or swords".
    pub fn spoken(&self, set: FaceSet) -> String {
        let faces = self.faces().unwrap_or_default().iter().enumerate();
        let faces = faces.filter(|(at, _)| set >> at & 1 == 1).map(|(_, face)| face.value);
        let (faces, has_numbers) =
            (Vec::from_iter(faces), matches!(self.shape, Shape::Numbered(_)));
        let runs =
            faces.chunk_by(|one, next| has_numbers && next - one <= 1).map(|run| match run {
                [first, .., last] if first != last => format!("{first}-{last}"),
                _ if has_numbers => run[0].to_string(),
                _ => self.value(run[0]).word().to_string(),
            });
        if faces.is_empty() { "nothing".into() } else { list(runs.unique(), "or") }
    }

    /// Whether as many land and count as were thrown.
    pub fn are_simple(&self) -> bool {
        !matches!(&self.shape, Shape::Numbered(bare) if bare.drops() || bare.multiplies())
    }

    /// What a face is to a rule.
    pub fn value(&self, face: i64) -> Value {
        match &self.shape {
            Shape::Numbered(_) => face.into(),
            Shape::Worded(_, words) => words[face as usize].0.clone().into(),
        }
    }
}

impl Faces {
    pub fn seen(dice: Rc<Dice>, mut kept: Vec<i64>) -> Self {
        kept.sort_unstable_by(|one, two| two.cmp(one));
        Self { dice, known: Known::Seen(kept), told: None, serial: 0 }
    }

    /// So many dice that did not explode and so many that did, of which no more is known.
    pub fn unseen(dice: Rc<Dice>, calm: u32, exploded: u32) -> Self {
        let mut groups = Vec::with_capacity(4);
        let sorts = [(false, calm), (true, exploded)].into_iter().filter(|(_, dice)| *dice > 0);
        groups.extend(sorts.map(|(sort, count)| (dice.those(|face| face.explodes == sort), count)));
        Self { dice, known: Known::Grouped(groups), told: None, serial: 0 }
    }

    pub fn as_seen(&self) -> Option<&[i64]> {
        match &self.known {
            Known::Seen(faces) => Some(faces),
            _ => None,
        }
    }

    /// How many could show one of these faces; nothing if that can no longer be told.
    pub fn possible(&self, set: FaceSet) -> Option<RangeInclusive<u32>> {
        let Known::Grouped(groups) = &self.known else { return None };
        let sum = |test: &dyn Fn(FaceSet) -> bool| {
            groups.iter().filter(|(faces, _)| test(*faces)).map(|(_, dice)| dice).sum()
        };
        Some(sum(&|faces| faces & !set == 0)..=sum(&|faces| faces & set != 0))
    }

    /// The dice that may or may not show one of these faces, in lots, each with its chance.
    pub fn in_doubt(&self, set: FaceSet) -> Vec<(u32, f64)> {
        let Known::Grouped(groups) = &self.known else { return Vec::new() };
        let split = groups.iter().filter(|(faces, _)| faces & set != 0 && faces & !set != 0);
        let chance = |faces| self.dice.chance_of(faces & set) / self.dice.chance_of(faces);
        split.map(|&(faces, dice)| (dice, chance(faces))).collect()
    }

    /// Takes it that so many show one of these faces, which must be possible.
    pub fn learn(&mut self, set: FaceSet, count: u32) -> Result<()> {
        let Some(possible) = self.possible(set) else { return Ok(()) };
        if self.in_doubt(set).len() > 1 && *possible.start() < count && count < *possible.end() {
            self.known = Known::Lost;
            return Ok(());
        }
        let mut left = count - possible.start();
        let mut split = |dice: u32, _| {
            let taken = dice.min(left);
            left -= taken;
            Ok(taken)
        };
        self.count(set, &mut split).map(drop)
    }

    /// How many show one of these faces. They must be grouped.
    pub fn count(&mut self, set: FaceSet, split: Split) -> Result<u32> {
        let Known::Grouped(groups) = &mut self.known else { return Ok(0) };
        let mut count = 0;
        for at in 0..groups.len() {
            let (faces, dice) = groups[at];
            let (inside, outside) = (faces & set, faces & !set);
            if inside == 0 || outside == 0 {
                count += if outside == 0 { dice } else { 0 };
                continue;
            }
            let within = split(dice, self.dice.chance_of(inside) / self.dice.chance_of(faces))?;
            count += within;
            groups[at] = if within == dice { (inside, dice) } else { (outside, dice - within) };
            if 0 < within && within < dice {
                groups.push((inside, within));
            }
        }
        tidy(groups);
        Ok(count)
    }

    /// Takes out up to so many dice that show one of these faces, from the lowest, and counts them.
    pub fn take_out(&mut self, set: FaceSet, most: u32, split: Split) -> Result<u32> {
        let (dice, mut taken) = (self.dice.clone(), 0);
        for (at, face) in dice.faces().unwrap_or_default().iter().enumerate() {
            if set >> at & 1 == 0 || taken == most {
                continue;
            }
            self.count(1 << at, split)?;
            match &mut self.known {
                Known::Seen(seen) => seen.retain(|&shown| {
                    let is_taken = shown == face.value && taken < most;
                    taken += u32::from(is_taken);
                    !is_taken
                }),
                Known::Grouped(groups) => {
                    for (_, dice) in groups.iter_mut().filter(|(faces, _)| *faces == 1 << at) {
                        let more = (most - taken).min(*dice);
                        (*dice, taken) = (*dice - more, taken + more);
                    }
                    tidy(groups);
                }
                Known::Lost => {}
            }
        }
        Ok(taken)
    }

    /// Finds how many show each of these faces.
    pub fn tell_apart(&mut self, set: FaceSet, split: Split) -> Result<()> {
        let mut faces = (0..FaceSet::BITS).map(|at| set & 1 << at).filter(|&face| face != 0);
        faces.try_for_each(|face| self.count(face, split).map(drop))
    }

    /// Makes them fit to have new dice put in, which lack the chances that a reroll gave these.
    pub fn make_plain(&mut self, split: Split) -> Result<()> {
        if let Some(plain) = self.dice.plain.upgrade() {
            self.see(split)?;
            self.dice = plain;
        }
        Ok(())
    }

    /// Puts more dice with these. If either have been seen, so must the others be.
    pub fn join(&mut self, mut more: Self, split: Split) -> Result<()> {
        if self.as_seen().or(more.as_seen()).is_some() {
            self.see(split)?;
            more.see(split)?;
        }
        self.put_in(more);
        Ok(())
    }

    /// The same, when as much is known of both.
    fn put_in(&mut self, more: Self) {
        match (&mut self.known, more.known) {
            (Known::Seen(seen), Known::Seen(more)) => {
                seen.extend(more);
                seen.sort_unstable_by(|one, two| two.cmp(one));
            }
            (Known::Grouped(groups), Known::Grouped(more)) => {
                groups.extend(more);
                tidy(groups);
            }
            _ => self.known = Known::Lost,
        }
    }

    /// The face that has `before` others between it and one end.
    pub fn ranked(&mut self, end: Ordering, before: usize, split: Split) -> Result<Option<i64>> {
        self.settle_drops(split)?;
        if let Some(faces) = self.as_seen() {
            let last = faces.len().saturating_sub(1);
            let face = || faces[last - from_end(end, before, faces.len())];
            return Ok((before < faces.len()).then(face));
        }
        self.ranked_among(FaceSet::MAX, end, before, split)
    }

    /// The same among those that show one of these faces. They must be grouped.
    pub fn ranked_among(
        &mut self,
        set: FaceSet,
        end: Ordering,
        before: usize,
        split: Split,
    ) -> Result<Option<i64>> {
        let dice = self.dice.clone();
        let faces = dice.faces().unwrap_or_default();
        let places = (0..faces.len()).map(|at| from_end(end, at, faces.len()));
        let places = places.filter(|at| set >> at & 1 == 1);
        // Dice that are known to come before it need not be told apart.
        let (mut nearer, mut skipped, mut passed) = (0, 0, 0);
        for (at, looked_at) in places.clone().zip(1..) {
            nearer |= 1 << at;
            let Some((least, most)) = self.possible(nearer).map(RangeInclusive::into_inner) else {
                break;
            };
            if most as usize > before {
                break;
            } else if least == most {
                (skipped, passed) = (looked_at, most as usize);
            }
        }
        for at in places.skip(skipped) {
            passed += self.count(1 << at, split)? as usize;
            if passed > before {
                return Ok(Some(faces[at].value));
            }
        }
        Ok(None)
    }

    /// Takes out the die at one end, and gives its face.
    pub fn take_end(&mut self, end: Ordering, split: Split) -> Result<Option<i64>> {
        let Some(face) = self.ranked(end, 0, split)? else { return Ok(None) };
        let showing = self.dice.those(|other| other.value == face);
        self.take_out(showing, 1, split).map(|_| Some(face))
    }

    /// Turns so many dice at one end to the furthest face, so that throws which differ only in
    /// those become equal. The other dice keep their ranks.
    pub fn blur_end(&mut self, end: Ordering, most: usize, split: Split) -> Result<()> {
        let dice = self.dice.clone();
        let faces = dice.faces().unwrap_or_default();
        let (furthest, mut taken) = (from_end(end, 0, faces.len()), 0);
        while taken < most && self.take_end(end, split)?.is_some() {
            taken += 1;
        }
        self.put_in_showing(furthest, taken as u32);
        Ok(())
    }

    /// Puts in so many dice that show one face, which goes by its place among those of the die.
    pub fn put_in_showing(&mut self, face: usize, count: u32) {
        let value = self.dice.faces().unwrap_or_default()[face].value;
        let known = match self.known {
            Known::Seen(_) => Known::Seen(vec![value; count as usize]),
            _ => Known::Grouped(vec![(1 << face, count)]),
        };
        self.put_in(Self { known, ..Self::seen(self.dice.clone(), Vec::new()) });
    }

    /// Which dice are dropped cannot be told without seeing them all.
    pub fn settle_drops(&mut self, split: Split) -> Result<()> {
        match &self.dice.shape {
            Shape::Numbered(bare) if bare.drops() => self.see(split).map(drop),
            _ => Ok(()),
        }
    }

    /// Every face that is kept, from the highest down.
    pub fn see(&mut self, split: Split) -> Result<&[i64]> {
        if self.as_seen().is_none() {
            let (dice, mut seen) = (self.dice.clone(), Vec::new());
            for (at, face) in dice.faces().unwrap_or_default().iter().enumerate().rev() {
                seen.extend(std::iter::repeat_n(face.value, self.count(1 << at, split)? as usize));
            }
            if let Shape::Numbered(bare) = &dice.shape {
                seen = seen[bare.kept(seen.len())].to_vec();
            }
            self.known = Known::Seen(seen);
        }
        Ok(self.as_seen().unwrap_or_default())
    }

    /// How much work it may be to tell all their faces apart.
    pub fn sorting(&self) -> usize {
        let Known::Grouped(groups) = &self.known else { return 0 };
        let faces = self.dice.faces().map_or(0, <[_]>::len);
        let dice: u32 = groups.iter().map(|(_, dice)| dice).sum();
        faces * (4 + faces / 16) + dice as usize / 8
    }

    /// How much there is to copy and compare.
    pub fn size(&self) -> usize {
        match &self.known {
            Known::Seen(faces) => faces.len(),
            Known::Grouped(groups) => groups.len(),
            Known::Lost => 0,
        }
    }
}

/// A place among some that rise, counted from the lowest or from the greatest.
fn from_end(end: Ordering, at: usize, all: usize) -> usize {
    if end.is_lt() { at } else { all - 1 - at }
}

/// Gives equal throws equal groups.
fn tidy(groups: &mut Vec<(FaceSet, u32)>) {
    groups.sort_unstable();
    groups.dedup_by(|later, first| {
        first.1 += if later.0 == first.0 { later.1 } else { 0 };
        later.0 == first.0
    });
    groups.retain(|(_, dice)| *dice > 0);
}

impl PartialEq for Faces {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.dice, &other.dice) && self.known == other.known
    }
}

impl Eq for Faces {}

impl Hash for Faces {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.known.hash(state);
    }
}
