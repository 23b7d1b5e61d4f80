//! What the turn has left owing, for `due` and for the start of the next.

use super::post::Front;
use super::{Clock, Posting, SET, Table, front, guns, losses, order, walls};
use crate::base::text::capital;
use crate::engine::prelude::*;
use crate::rules::common::Combatant;
use crate::rules::siege::{Gun, Job, Mine, Sappers, Siege};

pub fn agenda(game: &Game, agenda: &mut Agenda) -> Result<()> {
    if let Some(over) = over(game)? {
        agenda.order = over;
        return Ok(());
    }
    let turn = &game.table::<Table>()?.turn;
    let clock = game.single::<Clock>();
    agenda.owed.extend(losses::owed(game));
    if walls::are_terms_owed(game) {
        let replies = ["accepted", "refused"]
            .map(|reply| Invocation::bare(SET, "terms").with("reply", reply));
        agenda
            .owed
            .push(Owed::new("terms, at the breach: `terms accepted` or `terms refused`", replies));
    }
    if let Some(number) = clock.action {
        let left = u32::from(turn.action_moves.get()).saturating_sub(number);
        agenda.coming.push(phrase!("the action ends after this move and {left} more"));
        agenda.order = "An action is fought by the book. A sortie may `spike` and `wreck`.".into();
        return Ok(());
    }
    let is_idle = |id| game.all::<Job>().all(|job| job.party != Some(id) || !job.worked);
    let idle = game.all::<Sappers>().filter(|group| !group.lost && is_idle(group.id));
    agenda.owed.extend(throws_owed(game)?);
    agenda.owed.extend(labelled("no job yet", ("dig", "sappers"), idle));
    agenda.owed.extend(postings_owed(game)?);
    agenda.owed.extend(labelled("yet to fire", ("fire", "firer"), order::yet_to_fire(game)));

    agenda.open.extend(
        order::yet_to_fire(game)
            .map(|gun| Invocation::bare(SET, "hold-fire").with("firer", gun.id)),
    );
    for ready in Mine::agenda(SET, game) {
        agenda.coming.push(ready.told);
        agenda.open.extend(ready.commands);
    }
    agenda.coming.extend(Job::agenda(game)?);
    if clock.turns > 0 {
        let left = u32::from(turn.per_month.get()).saturating_sub(clock.turns_in_month);
        agenda.coming.push(phrase!("the month ends in {}", count(left, "turn")));
    }
    agenda.order = "The turn: repairs; works, then posting (besieger first); mines, then guns, \
        then small arms (defender first; the besieger's one class lower); a call for an action."
        .into();
    Ok(())
}

/// Tells what a turn begins with.
pub fn remind(play: &mut Play) -> Result<()> {
    if let Some(over) = over(&play.game)? {
        tip!(play, "{over}");
        return Ok(());
    }
    for loss in losses::owed(&play.game) {
        tip!(play, "Owed: {}", loss.told);
    }
    for owed in throws_owed(&play.game)?.into_iter().chain(postings_owed(&play.game)?) {
        alert!(play, "{}", owed.told.capital());
    }
    Ok(())
}

/// How the siege has ended, if it has. Nothing is owed after that.
pub fn end(game: &Game) -> Result<Option<String>> {
    Ok(Siege::over(game).or(front::defeat(game)?))
}

/// The same as a sentence.
fn over(game: &Game) -> Result<Option<String>> {
    Ok(end(game)?.map(|end| format!("{}.", capital(&end))))
}

/// One line for things that each owe the same command, as its parameter `key`.
fn labelled<T>(
    label: &str,
    (verb, key): (&'static str, &'static str),
    things: impl Iterator<Item = Tracked<T>>,
) -> Option<Owed> {
    let things = Vec::from_iter(things);
    let commands = things.iter().map(|thing| Invocation::bare(SET, verb).with(key, thing.id));
    (!things.is_empty())
        .then(|| Owed::new(phrase!("{label}: {}", Phrase::list(&things, "and")), commands))
}

/// What one thing owes, followed by what to type: ": `repair g1`".
fn owed_by<T>(told: Phrase, (verb, key): (&'static str, &'static str), thing: &Tracked<T>) -> Owed {
    let told = phrase!("{}{}", told, advice!(": `{verb} {}`", thing.name.typed()));
    Owed::new(told, [Invocation::bare(SET, verb).with(key, thing.id)])
}

fn throws_owed(game: &Game) -> Result<Vec<Owed>> {
    let mut owed = Vec::new();
    for gun in game.all::<Gun>().filter(|gun| !gun.must_wait) {
        if guns::is_repairable(&gun, game)? {
            owed.push(owed_by(phrase!("a repair throw for {}", gun), ("repair", "gun"), &gun));
        }
    }
    for group in game.all::<Sappers>().filter(|group| group.in_danger) {
        owed.push(owed_by(phrase!("a saving throw for {}", group), ("survive", "sappers"), &group));
    }
    if let saves @ 1.. = game.single::<Clock>().saves_owed {
        let told =
            phrase!("{} for sappers{}", count(saves, "saving throw"), advice!(": `survive`"));
        owed.push(Owed::new(told, [Invocation::bare(SET, "survive")]));
    }
    Ok(owed)
}

fn postings_owed(game: &Game) -> Result<Vec<Owed>> {
    let mut owed = Vec::new();
    // A referee who tracks regiments for some other game is not asked to post them.
    let is_posting = game.all::<Posting>().any(|regiment| regiment.posted);
    for side in game.all::<Combatant>().filter(|side| side.role.is_some() || is_posting) {
        let front = Front::of(side.id, game)?;
        if front::is_beaten(side.id, game)? {
            owed.push(Owed::new(
                phrase!("{} has no regiment left to post, and has lost", side),
                [Invocation::bare(SET, "end-siege")],
            ));
        } else if front.could_be_nearer() {
            owed.push(owed_by(phrase!("{} has {}", side, front.tally()), ("post", "side"), &side));
        }
    }
    Ok(owed)
}
