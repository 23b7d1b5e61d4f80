//! Ending a secret, and choosing whose eyes an answer is for.

use super::prelude::*;
use crate::model::{Revealed, RevealedPasts};

pub fn commands() -> Commands {
    vec![
        Command::new("reveal", "make a secret public", reveal)
            .about(
                "Makes a secret thing public from now on, by its full name; or a secret entry, by \
                the number that `secret journal` gives it. Earlier entries about a thing stay \
                secret, unless you add `all`.",
            )
            .examples(&["secret add mine Zanzibar", "reveal Zanzibar all"])
            .into(),
        Command::work("screen", "who can see the screen", screen)
            .about(
                "`screen private` is for an umpire working alone: until `screen shared`, or until \
                you leave, every command is answered in full. It makes no entry more or less \
                secret, and an export still holds only what is public.",
            )
            .gives("`screen`")
            .examples(&["screen private", "screen shared"]),
    ]
}

choice! {
    enum Screen: "screen" { Shared = "shared", Private = "private" }
}

arguments! {
    struct Reveal {
        /// a secret thing, by its full name
        name: Option<Id> => bystander(),
        /// its past entries too
        all: bool,
        /// a secret entry
        entry: Option<u32> => measure(),
    }
    struct Watchers {
        /// who can see it
        screen: Option<Screen> => otherwise("it says which it is"),
    }
}

fn reveal(play: &mut Play, Reveal { name, all, entry }: Reveal) -> Result<()> {
    let thing = match (play.game.thing(name), entry) {
        (None, Some(number)) if !all => return reveal_entry(play, number),
        (Some(thing), None) => thing.clone(),
        _ => {
            return Err(
                error!("reveal what?").hint("give a thing's full name, or the number of an entry")
            );
        }
    };
    if !thing.is_secret() && !all {
        return Err(
            error!("{} is no secret", thing.name).hint("`secret show` marks those that are")
        );
    }
    play.game.reveal(thing.id);
    if all {
        let mut pasts = play.game.single::<RevealedPasts>();
        let parts = play.game.parts_of(thing.id).map(|part| part.id);
        pasts.0.extend(parts.chain([thing.id]).map(|id| (id, play.game.last_secret_entry())));
        play.game.put_single(pasts);
    }
    lead!(play, "Revealed: the {} {}{}.", thing.kind, thing, all.then_some(", and its past"));
    play.outcome.weight = Weight::Major;
    Ok(())
}

fn reveal_entry(play: &mut Play, number: u32) -> Result<()> {
    let mut revealed = play.game.single::<Revealed>();
    if !play.game.is_secret_entry(number) || !revealed.0.insert(number) {
        return Err(error!("entry {number} is not a secret one")
            .hint("`secret journal` shows their numbers"));
    }
    play.game.put_single(revealed);
    lead!(play, "Entry {number} is now public.");
    play.outcome.weight = Weight::Clerical;
    Ok(())
}

fn screen(referee: &mut Referee, _: &Call, Watchers { screen }: Watchers) -> Result<Answer> {
    let was = if referee.is_screen_private { Screen::Private } else { Screen::Shared };
    let screen = screen.unwrap_or(was);
    referee.is_screen_private = screen == Screen::Private;
    let told = match screen {
        Screen::Private => {
            "The screen is private: answers show every secret, until `screen shared`."
        }
        Screen::Shared if was == Screen::Private => "The screen is shared. `clear` wipes it.",
        Screen::Shared => "The screen is shared: only a `secret` command shows secrets.",
    };
    Ok(Answer::says(told).with("screen", screen))
}
