//! How a siege ends: on terms, or as the referee says.

use serde::{Deserialize, Serialize};

use super::{Wall, role_of, side_in};
use crate::base::text::capital;
use crate::engine::VictoryClaimed;
use crate::engine::history::{Engagement, Situation, Step};
use crate::engine::prelude::*;
use crate::rules::common::{Fall, Role, SiegeEnds, TermsRefused};

pub const ENDINGS: &str = "The article gives a siege no end. Ours ends when the main wall is \
    carried, when terms are accepted at a breach in it, or when the garrison has no men left.";

choice! {
    pub enum End: "end" { Fallen = "fallen", Raised = "raised" }
}

impl End {
    pub fn verdict(self) -> &'static str {
        match self {
            Self::Fallen => "the fortress has fallen",
            Self::Raised => "the siege is raised",
        }
    }

    fn loser(self) -> Role {
        match self {
            Self::Fallen => Role::Defender,
            Self::Raised => Role::Besieger,
        }
    }
}

single!(Siege = 14 "siege");

/// The siege on the table, whichever game it is played by.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Siege {
    pub end: Option<End>,
}

impl Siege {
    /// What `due` says in place of the turn's business, once an end is on record.
    pub fn over(game: &Game) -> Option<String> {
        let end = game.single::<Self>().end?;
        Some(format!("{}; to play on, `resume-siege`", end.verdict()))
    }

    /// The fortress falls in this way, or else the siege is raised.
    pub fn finish(play: &mut Play, fall: Option<Fall>) -> Result<()> {
        let end = if fall.is_some() { End::Fallen } else { End::Raised };
        play.game.put_single(Self { end: Some(end) });
        play.announce(&SiegeEnds(fall))
    }

    pub fn resume(game: &mut Game) {
        if game.single::<Self>().end.is_some() {
            game.put_single(Self::default());
        }
    }
}

/// All that is played at the walls is one siege to the chronicle, until it has an end.
pub fn engagement(step: Step) -> Option<Engagement> {
    let game = step.before;
    let is_played = game.all::<Wall>().next().is_some() && game.active().plays_with(&Wall::KIND);
    let follow = |_: &[Id], step: Step| {
        let end = step.after.single::<Siege>().end;
        let result = capital(end.map_or("the fortress holds out", End::verdict)) + ".";
        Ok(Situation {
            forces: step.sides(),
            result,
            is_over: end.is_some(),
            ..Situation::default()
        })
    };
    (is_played && game.single::<Siege>().end.is_none() && step.is_within_the_game()).then(|| {
        Engagement { title: "The siege".into(), parties: Vec::new(), spans_days: true, follow }
    })
}

/// A victory waits for the end of the siege, and must agree with it.
pub fn check_victory(play: &mut Play, VictoryClaimed(side): &VictoryClaimed) -> Result<()> {
    match play.game.single::<Siege>().end {
        None if play.game.all::<Wall>().next().is_some() => Err(error!("the siege is still open")
            .hint("end it first: `end-siege fallen`, `end-siege raised` or `terms accepted`")),
        Some(end) if role_of(Some(side.id), &play.game) == Some(end.loser()) => {
            let refusal = error!("{}, and {} is the {}", end.verdict(), side.name, end.loser());
            play.refuse(refusal.hint("`end-siege` records another end"))
        }
        _ => Ok(()),
    }
}

/// Terms have been offered, and accepted or refused.
pub struct TermsAnswered;

choice! {
    pub enum Reply: "reply" { Accepted = "accepted", Refused = "refused" }
}

arguments! {
    struct Terms {
        /// the answer that is given
        reply: Reply,
    }
    struct EndSiege {
        /// how it has ended
        end: End,
    }
}
results! {
    struct Answered { outcome: Reply }
    struct Ended { outcome: End }
}

/// `terms`, `end-siege` and `resume-siege`.
pub fn endings() -> [Command; 3] {
    [
        Command::new("terms", "record the answer at the breach", terms)
            .done_by(&[])
            .about(
                "Once the main wall is breached the sides may talk. If they agree, the siege is \
                over; if not, the turns go on. For a town that is being played out with \
                `tabletop`, this settles whether it may be sacked. In kriegspiel, terms are our \
                assumption.",
            )
            .examples(&["add wall curtain breached", "terms refused"]),
        Command::new("end-siege", "record that the siege is over", end_siege)
            .done_by(&[])
            .about(
                "Records an end that no rule has brought about: the fortress has `fallen` to \
                hunger or treachery, or the siege is `raised`. After any end, nothing is owed.",
            )
            .examples(&["end-siege raised"]),
        Command::new("resume-siege", "play on after the end", resume_siege)
            .about(
                "Plays on after the end of a siege, or begins another at the same walls. Adding a \
                wall begins another too.",
            )
            .examples(&["end-siege raised", "resume-siege"]),
    ]
}

fn terms(play: &mut Play, Terms { reply }: Terms) -> Result<Answered> {
    let main_walls = play.game.select::<Wall>(|wall| !wall.ravelin);
    if !main_walls.is_empty() && main_walls.iter().all(|wall| !wall.breached) {
        play.refuse(error!("terms wait for a breach in the main wall"))?;
    }
    play.acts(side_in(Role::Defender, &play.game));
    play.announce(&TermsAnswered)?;
    if reply == Reply::Accepted {
        lead!(play, "TERMS ACCEPTED. The fortress has fallen.");
        Siege::finish(play, Some(Fall::Surrendered))?;
    } else {
        lead!(play, "TERMS REFUSED. The siege goes on.");
        Siege::resume(&mut play.game);
        play.announce(&TermsRefused)?;
    }
    play.outcome.weight = Weight::Major;
    Ok(Answered { outcome: reply })
}

fn end_siege(play: &mut Play, EndSiege { end }: EndSiege) -> Result<Ended> {
    lead!(play, "{}.", end.verdict().to_uppercase());
    Siege::finish(play, (end == End::Fallen).then_some(Fall::Surrendered))?;
    play.outcome.weight = Weight::Major;
    Ok(Ended { outcome: end })
}

fn resume_siege(play: &mut Play, (): ()) -> Result<()> {
    if play.game.single::<Siege>().end.is_none() {
        return Err(error!("no end of the siege is on record")
            .hint("a side that has run out of men plays on once `set` or `add` gives it more"));
    }
    Siege::resume(&mut play.game);
    lead!(play, "The siege goes on.");
    Ok(())
}
