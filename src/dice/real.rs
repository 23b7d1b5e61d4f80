//! Real dice: typed after `=`, asked for at the terminal, or rolled by the tool.

mod decisions;
mod named;
mod series;

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::fmt::Display;
use std::ops::RangeInclusive;

use itertools::Itertools;
pub use named::Named;
use serde::{Deserialize, Serialize};
pub use series::Series;

use super::hand::no_face;
use super::handful::{Brief, Cast, Handful, fitting, too_few};
use super::kept::Purpose;
use super::notation::{Die, Roll, Rolled};
use super::{By, Contest, Given, Kept, Need, Random, Scoring, Throw, Thrown, parse_given};
use crate::base::error::{Error, Result, error};
use crate::base::id::Id;
use crate::base::limits;
use crate::base::text::{grouped, join};

/// Dice that have not been given, and may not be rolled unasked.
#[derive(Debug, Clone)]
pub struct Wanted {
    /// What they are for.
    pub label: String,
    pub count: u32,
    /// "3d6 for 4-6".
    pub dice: String,
    /// The faces that succeed, if the throw is for hits: "4-6".
    pub need: Option<String>,
    /// How many sides it has, if it is one die whose face is what matters.
    pub faces: Option<u32>,
    /// What has gone into that score, or will be added to the throw: "need 5, cover +1".
    pub modifiers: String,
    pub picks: Picks,
    /// They are those of several passes of a loop, which on one line are given pass by pass.
    pub is_a_series: bool,
    /// What was wrong with the last reply.
    pub fault: Option<Error>,
}

/// What a reply can be made of, for someone who picks it rather than typing it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picks {
    /// What one die can show. It is empty if that is too many to list.
    pub faces: Vec<String>,
    /// What may be counted instead, like `hits`, and what that count can be.
    pub count: Option<(String, RangeInclusive<u32>)>,
    /// It is for a player to say, and cannot be rolled.
    #[serde(default, skip_serializing_if = "crate::base::is_default")]
    pub is_a_decision: bool,
}

impl Picks {
    /// As many as a d20 has.
    const MOST_FACES: u32 = 20;

    fn of(die: &Die) -> Self {
        let faces = die.faces().take_while(|_| die.sides() <= Self::MOST_FACES);
        Self { faces: faces.unique().map(|face| face.to_string()).collect(), ..Self::default() }
    }

    fn or_counting(self, name: Option<&str>, dice: u32) -> Self {
        Self { count: name.filter(|_| dice > 1).map(|name| (name.into(), 0..=dice)), ..self }
    }
}

/// What a rule can say of a throw beforehand, beyond what the dice know.
#[derive(Debug, Clone)]
pub struct Aim {
    /// The totals that succeed: "7 or more".
    pub need: Option<String>,
    pub modifiers: String,
}

impl Wanted {
    fn new(label: &str, count: u32, dice: String, picks: Picks) -> Self {
        Self {
            label: label.into(),
            count,
            dice,
            need: None,
            faces: None,
            modifiers: String::new(),
            picks,
            is_a_series: false,
            fault: None,
        }
    }

    pub fn aimed(&self, Aim { need, modifiers }: Aim) -> Self {
        let (dice, rest) = self.dice.split_at(self.dice.find(", ").unwrap_or(self.dice.len()));
        let dice =
            need.as_ref().map_or(self.dice.clone(), |need| format!("{dice} for {need}{rest}"));
        Self { dice, need: need.or(self.need.clone()), modifiers, ..self.clone() }
    }

    /// "8d6 for 6 (need 5, cover +1)".
    pub fn in_full(&self) -> String {
        match &*self.modifiers {
            "" => self.dice.clone(),
            modifiers => format!("{} ({modifiers})", self.dice),
        }
    }

    /// For when there is nobody to ask.
    pub fn refusal(&self) -> Error {
        if self.picks.is_a_decision {
            return error!("a player must choose: {}", self.label).hint(format!(
                "put {} among the dice where it is asked, or after `= roll`",
                self.dice
            ));
        }
        let refusal = too_few(&format!("{}, {}", self.label, self.dice));
        if self.is_a_series {
            return refusal.hint(
                "give every die after =, one pass of the loop after another; or end with `roll`",
            );
        }
        refusal
    }
}

/// Gets a reply as it would be typed after `=`. An empty one has the tool roll.
pub type Ask<'a> = &'a mut dyn FnMut(&Wanted) -> Result<String>;

/// How much one command has thrown.
#[derive(Default)]
pub struct Used {
    pub dice: u32,
    pub throws: u32,
}

pub struct RealDice {
    random: Random,
    given: VecDeque<Given>,
    /// For any decisions that come up among dice that the tool rolls.
    answers: VecDeque<Given>,
    /// Whether dice that were not given are rolled, rather than asked for.
    rolls: bool,
    /// `None` when sampling, where nobody reads the dice.
    thrown: Option<Vec<Thrown>>,
    used: Used,
    has_stopped: bool,
    has_taken_an_only_answer: bool,
    /// Typed faces have gone to this count, which none of them could add to.
    idle_count: Option<String>,
    /// A throw was asked for, and no answer came.
    pub has_run_out: bool,
    /// A rule has refused after the tool had rolled, so the refusal tells what those dice were.
    pub are_spent: bool,
    /// The side that the next throws are credited to.
    pub side: Option<Id>,
    /// The next throws are for a hidden thing.
    pub is_secret: bool,
    /// Whether the tool rolls those itself, so that nobody is asked for them or counts them.
    pub rolls_secrets: bool,
    /// The dice of an entry that is being played again, which come before any others.
    pub kept: Option<Kept>,
    /// The next throw is one of several alike.
    pub series: Option<Series>,
    held: Vec<series::Held>,
}

impl RealDice {
    pub fn new(random: Random, mut given: Vec<Given>, rolls: bool) -> Self {
        Self {
            random,
            answers: decisions::after_roll(&mut given),
            given: given.into(),
            rolls,
            thrown: Some(Vec::new()),
            used: Used::default(),
            has_stopped: false,
            has_taken_an_only_answer: false,
            idle_count: None,
            has_run_out: false,
            are_spent: false,
            side: None,
            is_secret: false,
            rolls_secrets: true,
            kept: None,
            series: None,
            held: Vec::new(),
        }
    }

    /// The same dice still to be given, for a trial whose own rolls are of no account.
    pub fn for_a_trial(&self) -> Self {
        let trial = Self::new(Random::for_sampling(0), self.given.clone().into(), self.rolls);
        Self {
            kept: self.kept.clone(),
            answers: self.answers.clone(),
            rolls_secrets: self.rolls_secrets,
            ..trial
        }
    }

    pub fn for_sampling(seed: u64) -> Self {
        Self { thrown: None, ..Self::new(Random::for_sampling(seed), Vec::new(), true) }
    }

    /// Whether the last throw was refused because the referee said `stop`.
    pub fn has_stopped(&self) -> bool {
        self.has_stopped
    }

    pub fn note_refusal(&mut self) {
        let mut thrown = self.thrown.iter().flatten();
        self.are_spent |= thrown.any(|throw| throw.by == By::Tool && !throw.secret);
    }

    /// Whether dice were left over while the tool rolled for hidden things.
    pub fn has_spares_and_secrets(&self) -> bool {
        !self.given.is_empty() && self.thrown.iter().flatten().any(|throw| throw.secret)
    }

    /// Begins another sample, and says what the last one took.
    pub fn restart(&mut self) -> Used {
        std::mem::take(&mut self.used)
    }

    /// The throws made, provided that they used up every die given.
    pub fn finish(&self) -> Result<Vec<Thrown>> {
        let thrown = self.thrown.clone().unwrap_or_default();
        let open = || thrown.iter().filter(|throw| !throw.secret);
        let is_die = |given: &&Given| {
            !matches!(given, Given::Roll | Given::Stop | Given::Same | Given::Earlier { .. })
        };
        let has_an_answer = self.given.iter().any(|given| matches!(given, Given::Word(_)));
        let left_over = if has_an_answer { "dice or answers" } else { "dice" };
        match self.given.iter().filter(is_die).count() {
            0 => Ok(thrown),
            _ if self.has_taken_an_only_answer
                && matches!(self.given.back(), Some(Given::Word(_))) =>
            {
                Err(error!("an answer is left over")
                    .hint("leave it out where there is only one to give"))
            }
            _ if open().next().is_none() => Err(error!("that throws no dice").hint(
                "leave out the =, or say what is thrown for; for hidden dice, put `secret` first",
            )),
            spare => Err(error!("too many {left_over}: {spare} left over").hint(format!(
                "the rule took {}",
                join(open().map(|throw| format!("{} ({})", throw.label, throw.typed())), ", ")
            ))),
        }
    }

    /// How many throws are on record so far.
    pub fn throws(&self) -> usize {
        self.thrown.as_ref().map_or(0, Vec::len)
    }

    pub(super) fn is_recording(&self) -> bool {
        self.thrown.is_some()
    }

    fn spend(&mut self, count: u32) -> Result<()> {
        let Used { dice, throws } = &mut self.used;
        (*dice, *throws) = (dice.saturating_add(count), throws.saturating_add(1));
        if *dice > limits::DICE { Err(too_many_dice()) } else { Ok(()) }
    }

    pub(super) fn cast(&mut self, handful: &Handful, ask: Ask) -> Result<Cast> {
        self.spend(handful.count)?;
        let mut faces = Vec::with_capacity(handful.count as usize);
        let mut from = (By::Hand, 0);
        let mut kept = match self.kept {
            Some(_) if handful.count > 0 => self
                .with_kept(&handful.label.to_string(), |kept, it| Some(kept.handful(handful, it))),
            _ => None,
        };
        if handful.count == 1 && kept.as_ref().is_none_or(VecDeque::is_empty) {
            self.draw_on_series(handful, ask)?;
        }
        while faces.len() < handful.count as usize {
            let (by, given) = match kept.as_mut().and_then(VecDeque::pop_front) {
                Some(kept) => kept,
                None => self.next_given(handful, faces.len() as u32, ask)?,
            };
            if by != from.0 {
                self.record(handful, from.0, &faces[from.1..], None);
                from = (by, faces.len());
            }
            match given {
                _ if let Some([tens, units]) = handful.digits(&given, faces.len() as u32) => {
                    faces.push(tens);
                    self.given.push_front(Given::Face(units));
                }
                Given::Face(face) => {
                    faces.push(handful.check(face).map_err(|fault| fault.at(handful.label))?)
                }
                Given::Stop => {
                    self.has_stopped = true;
                    return Err(error!("this cannot stop part-way")
                        .hint("`stop` ends only a chain of throws; Ctrl-C abandons any command"));
                }
                Given::Word(word) => return Err(no_face(&word).at(handful.label)),
                whole if faces.is_empty() => {
                    let score = handful.whole(&whole)?;
                    self.record(handful, by, &[], Some(score));
                    return Ok(Cast::Score(score));
                }
                _ => return Err(too_few(&handful.describe(handful.count - faces.len() as u32))),
            }
        }
        self.record(handful, from.0, &faces[from.1..], None);
        Ok(Cast::Faces(faces))
    }

    /// Lends the kept dice, if there are any, for the throw that is next.
    fn with_kept<T>(
        &mut self,
        label: &str,
        take: impl FnOnce(&mut Kept, Purpose) -> Option<T>,
    ) -> Option<T> {
        take(self.kept.as_mut()?, Purpose { label, side: self.side, is_secret: self.is_secret })
    }

    fn next_given(&mut self, handful: &Handful, had: u32, ask: Ask) -> Result<(By, Given)> {
        if self.is_secret && self.rolls_secrets {
            return Ok((By::Tool, Given::Face(handful.die.roll(&mut self.random))));
        }
        let mut by = By::Hand;
        loop {
            match self.given.pop_front() {
                Some(Given::Roll) => self.rolls = true,
                Some(Given::Same) => {}
                Some(Given::Earlier { by: then, sides }) if sides == handful.die.sides() => {
                    by = then
                }
                Some(Given::Earlier { sides, .. }) => {
                    return Err(error!(
                        "a d{sides} cannot stand for {}",
                        handful.describe(handful.count)
                    )
                    .hint("throw again"));
                }
                Some(given) => return Ok((by, given)),
                None if self.rolls => {
                    return Ok((By::Tool, Given::Face(handful.die.roll(&mut self.random))));
                }
                None => self.given = self.ask(handful, had, ask)?.into(),
            }
        }
    }

    /// The dice have run short, so any that went to a hopeless throw were surely for a later one.
    fn check_none_were_wasted(&self) -> Result<()> {
        let Some(count) = &self.idle_count else { return Ok(()) };
        Err(error!("too few dice, since some went to the {count}, for which no face will do")
            .hint(format!("put `0 {count}` in their place")))
    }

    /// Asks until the answer fits, so that a slip does not cost a chain of throws.
    fn ask(&mut self, handful: &Handful, had: u32, ask: Ask) -> Result<Vec<Given>> {
        self.check_none_were_wasted()?;
        let left = handful.count - had;
        let counts_hits = matches!(handful.brief, Brief::Hits(_)) && had == 0;
        let picks = Picks::of(handful.die).or_counting(counts_hits.then_some("hits"), left);
        let mut wanted =
            Wanted::new(&handful.label.to_string(), left, handful.notation(left), picks);
        if let Brief::Hits(need) = handful.brief {
            wanted.need = need.map(|need| need.to_string());
        } else if let (1, Die::Plain(sides)) = (handful.count, handful.die) {
            wanted.faces = Some(*sides);
        }
        loop {
            match parse_given(&ask(&wanted)?).and_then(|given| fitting(given, handful, had)) {
                Ok(given) if given.is_empty() => return Ok(self.rolled(handful, left)),
                Ok(given) => return Ok(given),
                Err(fault) => wanted.fault = Some(fault),
            }
        }
    }

    /// Dice that the tool has been asked to roll, as if they had been given.
    fn rolled(&mut self, handful: &Handful, dice: u32) -> Vec<Given> {
        let earlier = Given::Earlier { by: By::Tool, sides: handful.die.sides() };
        (0..dice)
            .flat_map(|_| [earlier.clone(), Given::Face(handful.die.roll(&mut self.random))])
            .collect()
    }

    fn record(&mut self, handful: &Handful, by: By, faces: &[i64], score: Option<i64>) {
        let Some(thrown) = self.thrown.as_mut().filter(|_| !faces.is_empty() || score.is_some())
        else {
            return;
        };
        let (need, hits, total) = match handful.brief {
            Brief::Hits(need) => {
                let counted = need.map(|need| hits(need, faces));
                (need, score.map(|hits| hits as u32).or(counted), None)
            }
            _ => (None, None, score),
        };
        thrown.push(Thrown {
            label: handful.label.to_string(),
            sides: handful.die.sides(),
            faces: faces.to_vec(),
            by,
            die: (!matches!(handful.die, Die::Plain(_))).then(|| handful.die.to_string()),
            count: score.map(|_| handful.count),
            need: need.map(|need| need.to_string()),
            hits,
            total,
            side: self.side,
            secret: self.is_secret,
            ..Thrown::default()
        });
    }

    fn face(&mut self, label: &dyn Display, sides: u32, ask: Ask) -> Result<u32> {
        let handful = Handful { label, count: 1, die: &Die::Plain(sides), brief: Brief::Nothing };
        Ok(match self.cast(&handful, ask)? {
            Cast::Faces(faces) => faces[0] as u32,
            Cast::Score(face) => face as u32,
        })
    }

    pub fn throw(&mut self, throw: &Throw, ask: Ask) -> Result<u32> {
        let brief = match throw.scoring {
            Scoring::Band(band) => return self.face(throw.label, throw.sides, ask).map(band),
            Scoring::Hits(need) => Brief::Hits(Some(need)),
            Scoring::Sum => Brief::Total,
        };
        let handful = Handful {
            label: throw.label,
            count: throw.count,
            die: &Die::Plain(throw.sides),
            brief,
        };
        Ok(match (self.cast(&handful, ask)?, throw.scoring) {
            (Cast::Score(score), _) => score as u32,
            (Cast::Faces(faces), Scoring::Hits(need)) => hits(need, &faces),
            (Cast::Faces(faces), _) => faces.iter().sum::<i64>() as u32,
        })
    }

    pub fn contest(&mut self, contest: &Contest, ask: Ask) -> Result<Ordering> {
        loop {
            let mut face = |thrower: usize| {
                self.side = contest.sides_of[thrower];
                self.face(contest.throwers[thrower].0, contest.sides, ask)
            };
            let order = contest.compare(face(0)?, face(1)?);
            if order.is_ne() || !contest.rerolls() {
                return Ok(order);
            }
        }
    }

    pub fn roll(&mut self, label: &str, roll: &Roll, ask: Ask) -> Result<Rolled> {
        roll.throw(label, self, ask)
    }
}

fn hits(need: Need, faces: &[i64]) -> u32 {
    faces.iter().filter(|&&face| need.contains(face as u32)).count() as u32
}

pub fn too_many_dice() -> Error {
    error!("that is more than {} dice in one command", grouped(limits::DICE))
        .hint("throw fewer at a time")
}
