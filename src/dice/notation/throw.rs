//! Throwing notation, and showing each die: `~1~` was dropped, `1r` rerolled, `6!` exploded.

use std::cmp::Reverse;

use super::{Die, Expr, Op, Pool, Roll, Rolled};
use crate::dice::Cup;
use crate::dice::handful::{Brief, Cast, Handful};
use crate::error::Result;
use crate::story::Story;
use crate::text::join;

/// How many dice of a pool are shown; `why` has them all.
const SHOWN: usize = 60;

impl Roll {
    pub(in crate::dice) fn throw(
        &self,
        label: &str,
        cup: &mut Cup,
        story: &Story,
    ) -> Result<Rolled> {
        let mut rolled = Rolled::default();
        for _ in 0..self.times {
            let working = cup.is_recording().then(String::new);
            let mut thrower = Thrower { cup, story, label, working };
            let total = thrower.expr(&self.expr)?;
            rolled.total = Op::Add.apply(rolled.total, total)?;
            rolled.repeats.extend(thrower.working.map(|working| (total, working)));
        }
        Ok(rolled)
    }
}

struct Thrower<'a, 'cup> {
    cup: &'a mut Cup<'cup>,
    story: &'a Story,
    label: &'a str,
    working: Option<String>,
}

#[derive(Default)]
struct Landed {
    face: i64,
    rerolled: Vec<i64>,
    dropped: bool,
}

impl Thrower<'_, '_> {
    fn show(&mut self, text: impl FnOnce() -> String) {
        if let Some(working) = &mut self.working {
            working.push_str(&text());
        }
    }

    fn expr(&mut self, expr: &Expr) -> Result<i64> {
        match expr {
            Expr::Number(number) => {
                self.show(|| number.to_string());
                Ok(*number)
            }
            Expr::Pool(pool) => self.pool(pool),
            Expr::Bracket(inner) => {
                self.show(|| "(".into());
                let value = self.expr(inner)?;
                self.show(|| ")".into());
                Ok(value)
            }
            Expr::Chain(first, rest) => {
                rest.iter().try_fold(self.expr(first)?, |left, (op, part)| {
                    self.show(|| format!(" {} ", op.sign()));
                    op.apply(left, self.expr(part)?)
                })
            }
        }
    }

    fn cast(&mut self, die: &Die, count: usize, why: &str, brief: Brief) -> Result<Cast> {
        let label = self.label;
        let label = format_args!("{label}{why}");
        let count = count as u32;
        if *die != Die::Digits {
            return self.cup.cast(&Handful { label: &label, count, die, brief }, self.story);
        }
        let pairs =
            Handful { label: &label, count: count * 2, die: &Die::Plain(6), brief: Brief::Nothing };
        Ok(match self.cup.cast(&pairs, self.story)? {
            Cast::Faces(digits) => {
                Cast::Faces(digits.chunks(2).map(|two| two[0] * 10 + two[1]).collect())
            }
            score => score,
        })
    }

    fn faces(&mut self, die: &Die, count: usize, why: &str) -> Result<Vec<i64>> {
        Ok(match self.cast(die, count, why, Brief::Nothing)? {
            Cast::Faces(faces) => faces,
            Cast::Score(face) => vec![face],
        })
    }

    fn rerolled(&mut self, pool: &Pool, faces: Vec<i64>) -> Result<Vec<Landed>> {
        let mut dice: Vec<Landed> =
            faces.into_iter().map(|face| Landed { face, ..Landed::default() }).collect();
        let Some(reroll) = pool.reroll else { return Ok(dice) };
        let mut again: Vec<&mut Landed> = dice.iter_mut().collect();
        loop {
            again.retain(|die| {
                reroll.when.holds(die.face) && (!reroll.once || die.rerolled.is_empty())
            });
            if again.is_empty() {
                return Ok(dice);
            }
            let faces = self.faces(&pool.die, again.len(), " rerolled")?;
            for (die, face) in again.iter_mut().zip(faces) {
                die.rerolled.push(std::mem::replace(&mut die.face, face));
            }
        }
    }

    fn pool(&mut self, pool: &Pool) -> Result<i64> {
        let is_plain = pool.reroll.is_none() && pool.explode.is_none() && pool.keep.is_empty();
        let brief = match pool.counts {
            Some(_) if is_plain => Brief::Hits(None),
            None if is_plain && pool.floor.or(pool.ceiling).is_none() => Brief::Total,
            _ => Brief::Nothing,
        };
        let mut dice = match self.cast(&pool.die, pool.count as usize, "", brief)? {
            Cast::Faces(faces) => self.rerolled(pool, faces)?,
            Cast::Score(face) if matches!(brief, Brief::Nothing) => {
                self.rerolled(pool, vec![face])?
            }
            Cast::Score(score) => {
                self.show(|| format!("[{score} in all]"));
                return Ok(score);
            }
        };
        let mut seen = 0;
        while let extra @ 1.. = dice[seen..].iter().filter(|die| pool.explodes(die.face)).count() {
            seen = dice.len();
            let faces = self.faces(&pool.die, extra, " exploded")?;
            dice.extend(self.rerolled(pool, faces)?);
        }
        if !pool.keep.is_empty() {
            let kept = pool.kept(dice.len());
            let mut ranked: Vec<&mut Landed> = dice.iter_mut().collect();
            ranked.sort_by_key(|die| Reverse(die.face));
            ranked
                .into_iter()
                .enumerate()
                .for_each(|(rank, die)| die.dropped = !kept.contains(&rank));
        }
        self.show(|| {
            let more = (dice.len() > SHOWN).then(|| "…".to_owned());
            format!(
                "[{}]",
                join(dice.iter().take(SHOWN).map(|die| marked(die, pool)).chain(more), " ")
            )
        });
        let mut kept = dice.iter().filter(|die| !die.dropped);
        kept.try_fold(0, |total, die| Op::Add.apply(total, pool.score(pool.clamp(die.face))))
    }
}

fn marked(die: &Landed, pool: &Pool) -> String {
    let value = pool.clamp(die.face);
    let mut text = die.face.to_string();
    if pool.explodes(die.face) {
        text.push('!');
    }
    if value != die.face {
        text = format!("{text}→{value}");
    }
    if die.dropped {
        text = format!("~{text}~");
    } else if pool.counts.is_some() && pool.score(value) == 1 {
        text.push('*');
    }
    join(die.rerolled.iter().map(|face| format!("{face}r")).chain([text]), " ")
}
