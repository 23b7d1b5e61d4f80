//! Like throws in a loop, which are asked for as one handful and used a pass at a time.

use std::collections::VecDeque;

use super::{Ask, Picks, RealDice, Wanted};
use crate::base::error::Result;
use crate::dice::handful::{Brief, Handful, fitting};
use crate::dice::{By, Given, parse_given};

/// The most faces that one question asks for on behalf of several throws.
const MOST_AT_ONCE: u32 = 60;

/// A throw that is to be made several times.
#[derive(Debug, Clone, Copy)]
pub struct Series {
    /// What tells its step from any other.
    pub site: (u64, usize),
    /// This time and those to come.
    pub times: u32,
    /// What it needs is not sure to be the same each time.
    pub may_vary: bool,
}

/// Faces that wait for the later passes of one step.
pub(super) struct Held {
    site: (u64, usize),
    sides: u32,
    by: By,
    faces: VecDeque<i64>,
}

impl RealDice {
    /// Gives a throw of a series its share of the faces, after asking for them all if none are
    /// held. A reply for this throw alone will do as well.
    pub(super) fn draw_on_series(&mut self, handful: &Handful, ask: Ask) -> Result<()> {
        let is_open = !(self.is_secret && self.rolls_secrets) && handful.count > 0;
        let Some(series) = self.series.filter(|_| is_open && self.given.is_empty()) else {
            return Ok(());
        };
        let (site, sides) = (series.site, handful.die.sides());
        let is_its_own = |held: &Held| (held.site, held.sides) == (site, sides);
        self.held.retain(|held| !held.faces.is_empty());
        let times = series.times.min(MOST_AT_ONCE / handful.count);
        if !self.held.iter().any(is_its_own) && times > 1 && self.giver_is_wanted() {
            self.ask_for_series(handful, Series { times, ..series }, ask)?;
        }
        if let Some(Held { by, faces, .. }) = self.held.iter_mut().find(|held| is_its_own(held)) {
            for face in faces.drain(..faces.len().min(handful.count as usize)) {
                self.given.extend([Given::Earlier { by: *by, sides }, Given::Face(face)]);
            }
        }
        Ok(())
    }

    fn ask_for_series(&mut self, one: &Handful, series: Series, ask: Ask) -> Result<()> {
        let all = Handful { count: one.count * series.times, ..*one };
        let each = if one.count > 1 { format!(", {} for each", one.count) } else { String::new() };
        let doubt = if series.may_vary { ", in order, as the score may differ" } else { "" };
        let dice = format!("{}{each}{doubt}", all.notation(all.count));
        let mut wanted = Wanted::new(&one.label.to_string(), all.count, dice, Picks::of(one.die));
        wanted.is_a_series = true;
        if let Brief::Hits(need) = one.brief {
            wanted.need = need.map(|need| need.to_string());
        }
        let as_faces = Handful { brief: Brief::Nothing, ..all };
        let reply = loop {
            let reply = parse_given(&ask(&wanted)?).and_then(|reply| {
                fitting(reply.clone(), one, 0).or_else(|_| fitting(reply, &as_faces, 0))
            });
            match reply {
                Ok(reply) => break reply,
                Err(fault) => wanted.fault = Some(fault),
            }
        };
        let (faces, rest): (Vec<_>, Vec<_>) =
            reply.into_iter().partition(|given| matches!(given, Given::Face(_)));
        let faces = faces.into_iter().filter_map(|given| match given {
            Given::Face(face) => Some(face),
            _ => None,
        });
        let (mut by, mut faces) = (By::Hand, VecDeque::from_iter(faces));
        if faces.is_empty() && rest.is_empty() {
            (by, faces) =
                (By::Tool, (0..all.count).map(|_| one.die.roll(&mut self.random)).collect());
        }
        if faces.is_empty() {
            self.given = rest.into();
        } else {
            self.rolls |= rest.contains(&Given::Roll);
            self.held.push(Held { site: series.site, sides: one.die.sides(), by, faces });
        }
        Ok(())
    }
}
