//! Bare dice, like `4d6kh3`, for a rule that reads their faces and not only their total.

use super::pool::explosions;
use super::{Chances, Die, Expr, Pool, Roll};
use crate::base::error::Result;
use crate::dice::{Ask, RealDice};

/// Dice of one kind, with nothing added and nothing counted.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Bare {
    pool: Pool,
    /// The notation from the `d` on.
    text: String,
}

/// One way that a die can land.
#[derive(Debug, Clone, Copy)]
pub struct Face {
    pub value: i64,
    pub chance: f64,
    /// It brings another die.
    pub explodes: bool,
}

impl Roll {
    pub fn bare(&self) -> Option<Bare> {
        let Expr::Pool(pool) = &self.expr else { return None };
        let text = self.text.trim_start_matches(|letter: char| letter.is_ascii_digit()).into();
        (self.times == 1 && pool.counts.is_none()).then(|| Bare { pool: (**pool).clone(), text })
    }
}

impl Bare {
    /// As it was written.
    pub fn count(&self) -> u32 {
        self.pool.count
    }

    pub fn die(&self) -> &Die {
        &self.pool.die
    }

    /// So many of them.
    pub fn roll(&self, count: u32) -> Result<Roll> {
        let expr = Expr::Pool(self.pool.with_count(count.into())?.into());
        Ok(Roll { text: format!("{count}{}", self.text), times: 1, expr, meant: None })
    }

    /// Throws so many, and gives the faces that are kept.
    pub fn faces_of(
        &self,
        label: &str,
        count: u32,
        source: &mut RealDice,
        ask: Ask,
    ) -> Result<Vec<i64>> {
        self.pool.with_count(count.into())?.faces(label, source, ask)
    }

    /// Whether some are dropped.
    pub fn drops(&self) -> bool {
        !self.pool.keep.is_empty()
    }

    /// Whether more may land than were thrown.
    pub fn multiplies(&self) -> bool {
        self.pool.explode.is_some() && !self.pool.compounds
    }

    /// Which of so many are kept, when they are ranked from the highest down.
    pub fn kept(&self, count: usize) -> std::ops::Range<usize> {
        self.pool.kept(count)
    }

    /// Of one die after any rerolls, rising; or nothing if there are more than `most`.
    pub fn faces(&self, most: usize) -> Option<Vec<Face>> {
        let pool = &self.pool;
        if pool.die.sides() as usize > most {
            return None;
        }
        let faces: Vec<Face> = if pool.compounds {
            let one = Self { pool: Pool { keep: Vec::new(), ..pool.clone() }, ..self.clone() };
            let totals = one.roll(1).ok()?.chances(&mut super::Budget::full()).ok()?.0.into_iter();
            totals.map(|(value, chance)| Face { value, chance, explodes: false }).collect()
        } else {
            let faces = pool.faces_after_rerolls().into_iter().collect::<Chances>().0.into_iter();
            let face = |(face, chance)| Face {
                value: pool.clamp(face),
                chance,
                explodes: pool.explodes(face),
            };
            faces.map(face).collect()
        };
        (faces.len() <= most).then_some(faces)
    }
}

impl Chances {
    /// How many dice explode in all, if so many are thrown and each has this chance.
    pub fn of_explosions(count: u32, chance: f64) -> Self {
        Self::from_run(0, explosions(count as usize, 1.0 - chance, chance).collect())
    }
}
