//! What may be asked from a page.

use super::Origin;
use crate::base::error::{Result, error};
use crate::engine::Game;
use crate::engine::command::{Bare, Invocation, Mode, Param, Reach, Signature, Stance};
use crate::engine::orders::{Step, Steps};
use crate::model::geography::Sighting;
use crate::model::{Id, Thing};
use crate::referee::{Call, Referee};

/// Whether the thing that a parameter names is one that does the deed.
pub fn acts(param: &Param) -> bool {
    param.stance == Stance::Acts || param.stance == Stance::Bystander && param.is_actor()
}

/// A sighting is filed under the side that made it, but is not that side's to command.
pub fn is_own(thing: &Thing, side: Id) -> bool {
    thing.party() == Some(side) && !thing.is::<Sighting>()
}

/// Refuses a command that is not a side's own move. `game` is that side's view.
pub fn may_send(
    side: Id,
    invocation: &Invocation,
    signature: &Signature,
    game: &Game,
) -> Result<()> {
    let Invocation { verb, args, force, mode, inner, .. } = invocation;
    let refused = |why: String| Err(error!("{why}").hint("write to the referee instead"));
    if *force || signature.reach != Reach::Players || *mode != Mode::Play || inner.is_some() {
        return refused(format!(
            "only the referee can give `{}{verb}`",
            if *force { "force " } else { "" }
        ));
    }
    if args.is_several() || args.ids().any(|id| game.thing(id).is_none()) {
        return Err(error!("that names something that is not there").hint("choose again"));
    }
    let acting = signature.params.iter().filter(|param| acts(param));
    let acting = Vec::from_iter(
        acting.flat_map(|param| args.all(&param.key)).filter_map(|arg| game.thing(arg.id()?)),
    );
    if let Some(foreign) =
        acting.iter().find(|thing| thing.party().is_some() && !is_own(thing, side))
    {
        return refused(format!("{} is not yours", foreign.name));
    }
    if let Some(force) = acting.first().filter(|_| signature.takes_steps()) {
        Steps::of(args)?.0.iter().try_for_each(|step| may_order(side, force, step, game))?;
    }
    if acting.iter().any(|thing| is_own(thing, side)) || is_owed_by(side, invocation, game)? {
        return Ok(());
    }
    refused(format!("`{verb}` must be done by something of yours"))
}

/// A step commands nothing of another side's, and makes up no figures.
fn may_order(side: Id, force: &Thing, Step { command, .. }: &Step, game: &Game) -> Result<()> {
    let Some(step) = game.step_command(force.id, &command.verb) else { return Ok(()) };
    for (key, arg) in &command.args.0 {
        let Some(param) = step.signature().param(key) else { continue };
        let is_foreign = |thing: &&Thing| thing.party().is_some() && !is_own(thing, side);
        if let Some(foreign) = game.thing(arg.id()).filter(|_| acts(param)).filter(is_foreign) {
            return Err(error!("{} is not yours", foreign.name).hint("leave it out"));
        } else if param.bare == Bare::IfUntracked {
            return Err(error!("only the referee can give the {}", param.noun).hint("leave it out"));
        }
    }
    Ok(())
}

/// A rulebook may have a unit owe a rule of which it is only the target.
fn is_owed_by(side: Id, invocation: &Invocation, game: &Game) -> Result<bool> {
    let named = Vec::from_iter(invocation.args.ids());
    let are_own = named.iter().filter_map(|&id| game.thing(id)).all(|thing| is_own(thing, side));
    let Some(set) = game.rules.set(&invocation.set).filter(|_| are_own && !named.is_empty()) else {
        return Ok(false);
    };
    let mut owed = game.agenda(set)?.owed.into_iter().flat_map(|owed| owed.commands);
    Ok(owed.any(|owed| owed.verb == invocation.verb && owed.args.ids().eq(named.iter().copied())))
}

impl Referee {
    /// The page travels over a network that others are on, so it is trusted with the game alone.
    pub(in crate::referee) fn check_reach(&self, call: &Call) -> Result<()> {
        if self.origin == Origin::Prompt {
            return Ok(());
        }
        if call.signature.reach == Reach::Prompt {
            return Err(error!("`{}` works only at the prompt", call.signature.verb)
                .hint("a page cannot touch files, other campaigns or serving"));
        }
        match call.inner.as_deref() {
            Some(inner) => {
                self.check_reach(&Call::of(inner.clone(), "", &self.verbs, &self.rules)?)
            }
            None => Ok(()),
        }
    }
}
