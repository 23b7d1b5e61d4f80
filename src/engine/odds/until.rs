//! Repeating a one-turn rule until it is settled, whether it is built in or a book's.

use super::{Chain, Method, Repeated, effort};
use crate::base::calendar::Month;
use crate::base::error::Result;
use crate::base::limits;
use crate::dice::Budget;
use crate::engine::Progress;

pub struct Until {
    pub method: Method,
    pub turns: Vec<Turn>,
    /// Whether some cases were still open when the count ended.
    pub has_tail: bool,
}

/// The chance of being settled in just this turn.
#[derive(Default, Clone)]
pub struct Turn {
    pub won: f64,
    pub lost: f64,
    pub month: Option<Month>,
}

impl Turn {
    pub fn count(&mut self, progress: Progress, chance: f64) {
        match progress {
            Progress::Won => self.won += chance,
            Progress::Lost => self.lost += chance,
            Progress::Open => {}
        }
    }
}

impl Until {
    /// The rule starts from its position 0.
    pub fn exactly(rule: &mut dyn Repeated<Ends = Turn>) -> Result<Self> {
        let (mut chain, mut turns) = (Chain::default(), Vec::new());
        chain.start(vec![(0, 1.0)]);
        while turns.len() < limits::TURNS as usize && !chain.is_negligible() {
            let mut turn = Turn::default();
            chain.advance(rule, |settled, reached| {
                turn.won += reached * settled.won;
                turn.lost += reached * settled.lost;
                turn.month = settled.month;
            })?;
            turns.push(turn);
        }
        Ok(Self { method: Method::Exact, turns, has_tail: chain.has_tail() })
    }

    /// `play` plays one turn with random dice, and pays for it. It is told how many have gone
    /// before, so with none it starts afresh.
    pub fn sampled(
        mut play: impl FnMut(usize, &mut Budget) -> Result<(Progress, Option<Month>)>,
    ) -> Result<Self> {
        let mut turns = Vec::<Turn>::new();
        let samples = effort::sample(|budget| {
            for before in 0..limits::TURNS as usize {
                let (progress, month) = play(before, budget)?;
                turns.resize(turns.len().max(before + 1), Turn::default());
                turns[before].month = month;
                turns[before].count(progress, 1.0);
                if progress != Progress::Open {
                    break;
                }
            }
            Ok(())
        })?;
        for turn in &mut turns {
            turn.won /= f64::from(samples);
            turn.lost /= f64::from(samples);
        }
        Ok(Self { method: Method::Sampled(samples), turns, has_tail: true })
    }

    pub fn lost(&self) -> f64 {
        self.turns.iter().map(|turn| turn.lost).sum()
    }

    pub fn unsettled(&self) -> f64 {
        let left = 1.0 - self.turns.iter().map(|turn| turn.won + turn.lost).sum::<f64>();
        if left < 1e-9 { 0.0 } else { left }
    }

    /// The chance of success by each turn, until less than a millionth is unsettled.
    pub fn by_turn(&self) -> Vec<f64> {
        let (mut won, mut open) = (0.0_f64, 1.0);
        let mut chances = Vec::new();
        for turn in &self.turns {
            won += turn.won;
            open -= turn.won + turn.lost;
            let is_certain =
                !self.has_tail && self.lost() == 0.0 && chances.len() + 1 == self.turns.len();
            chances.push(if is_certain { 1.0 } else { won.min(1.0_f64.next_down()) });
            if open < 1e-6 {
                break;
            }
        }
        chances
    }

    /// The mean number of turns among the cases that settle, if any do.
    pub fn mean(&self) -> Option<f64> {
        let settled = || self.turns.iter().map(|turn| turn.won + turn.lost);
        let whole: f64 = settled().sum();
        let turns: f64 = settled().zip(1u32..).map(|(chance, turn)| chance * f64::from(turn)).sum();
        (whole > 0.0).then(|| turns / whole)
    }
}
