//! Saying who makes a move whose rule has no need to be told: `the French blow the mine`.

use std::rc::Rc;

use super::{Args, Command, Names, Param, Signature, Stance, Takes};
use crate::base::error::{Result, error};
use crate::engine::Play;
use crate::model::{Id, Kind};

const DOER: &str = "doer";

impl Command {
    /// Lets a side, or a thing of these other kinds, be the subject. It must be of the side that acts.
    pub fn done_by(self, others: &[Kind]) -> Self {
        let kinds = [&[Kind::SIDE], others].concat();
        let names = Names { kinds, or_new: false, stand_ins: Vec::new() };
        let param = Param::new(DOER, Takes::Name(names)).help("who does it").bystander();
        let Self { signature, action: rule } =
            self.with(|signature| signature.params.push(param.after("by").actor().rare()));
        let checked = {
            let signature = signature.clone();
            move |play: &mut Play, args: &Args| {
                let results = rule(play, args)?;
                check_doer(play, &signature, args)?;
                Ok(results)
            }
        };
        Self { signature, action: Rc::new(checked) }
    }
}

fn check_doer(play: &mut Play, signature: &Signature, args: &Args) -> Result<()> {
    let side_of = |id: Id| {
        let thing = play.game.thing(id)?;
        if thing.is_side() { Some(thing.id) } else { thing.side }
    };
    let Some(said) = args.all(DOER).find_map(|arg| side_of(arg.id()?)) else { return Ok(()) };
    let mut acting = args.named(signature).filter(|&(stance, _)| stance == Stance::Acts);
    let acts = play.story.actor.or_else(|| acting.find_map(|(_, id)| side_of(id)));
    if let Some(other) = play.game.thing(acts).filter(|side| side.id != said) {
        play.refuse(error!("that `{}` is for {} to do", signature.verb, other.name))?;
    }
    play.acts(Some(said));
    Ok(())
}
