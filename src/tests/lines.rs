//! Lines that a referee might type, made up from the command table.

use crate::base::text::Text;
use crate::engine::Game;
use crate::engine::command::{Signature, Takes};
use crate::model::geography::Place;
use crate::model::{Input, Kind, Part};
use crate::referee::Referee;

const NUMBERS: [&str; 12] =
    ["0", "1", "1", "2", "2", "3", "4", "6", "12", "2.5", "300", "1000000000"];

const STEPS: [&str; 10] = [
    "march to TOWN",
    "march to TOWN",
    "march to TOWN past TOWN",
    "wait 3 days",
    "entrench",
    "forage",
    "besiege",
    "merge ARMY",
    "transfer 1 infantry to ARMY",
    "fall back if outnumbered",
];

/// A command, with the name of its set.
pub type Playable = (Option<Text>, Signature);

/// The commands that stay within the campaign, and leave the screen as it is.
pub fn playable() -> Vec<Playable> {
    playable_among(&super::Table::scratch().referee)
}

pub fn playable_among(referee: &Referee) -> Vec<Playable> {
    let leaves =
        ["new", "open", "recover", "edit", "export", "import", "check", "handouts", "screen"];
    let serves =
        ["serve", "seat", "seats", "admit", "dismiss", "trust", "proposals", "accept", "decline"];
    let stays = |verb: &str| !leaves.contains(&verb) && !serves.contains(&verb);
    let all = referee.commands().filter(|(_, signature)| stays(&signature.verb));
    all.map(|(set, signature)| (set.map(|set| set.name.clone()), signature.clone())).collect()
}

/// A likely line for a command, among the things in a game; `picks` makes every choice.
pub fn likely_line(game: &Game, (set, signature): &Playable, picks: &[usize]) -> String {
    let mut picks = picks.iter().copied().cycle();
    let mut pick = |among: usize| picks.next().unwrap() % among.max(1);
    let thing = |kinds: &[Kind], at: usize| {
        let things =
            Vec::from_iter(game.things().filter(|it| kinds.is_empty() || kinds.contains(&it.kind)));
        things.get(at % things.len().max(1)).copied()
    };
    let name = |kinds: &[Kind], at: usize| thing(kinds, at).map(|thing| thing.name.typed());
    let verb = format!(
        "{}{}",
        set.as_ref().map_or(String::new(), |set| format!("{set}:")),
        signature.verb
    );
    if let ("set", Some(thing)) = (signature.verb.as_ref(), thing(&[], pick(997))) {
        let fields = game.fields(&thing.kind);
        let field = &fields[pick(fields.len())];
        let value = match &field.input {
            Input::Choice(words) => Some(words[pick(words.len())].to_string()),
            Input::Link => name(&field.kinds, pick(997)),
            _ => None,
        };
        let value = value.unwrap_or_else(|| NUMBERS[pick(12)].into());
        return format!("{verb} {} {} {value}", thing.name.typed(), field.word());
    }
    let mut words = vec![verb];
    for param in &signature.params {
        let word = match &param.takes {
            _ if !param.required && pick(2) == 0 => None,
            Takes::Name(names) => name(&names.kinds, pick(997)),
            Takes::Choice(words) => Some(words[pick(words.len())].to_string()),
            Takes::Number(numbers) if numbers.has_no_noun => Some(NUMBERS[pick(12)].into()),
            Takes::Number(_) => Some(format!("{}={}", param.noun, NUMBERS[pick(12)])),
            Takes::Flag | Takes::YesNo | Takes::Tally => Some(param.noun.to_string()),
            Takes::Adjustment | Takes::Cause | Takes::Command => None,
            Takes::Steps => {
                let mut step = || {
                    STEPS[pick(STEPS.len())]
                        .replace("TOWN", &name(&[Place::KIND], pick(997)).unwrap_or_default())
                        .replace(
                            "ARMY",
                            &name(&signature.params[0].names().unwrap().kinds, pick(997))
                                .unwrap_or_default(),
                        )
                };
                Some([step(), step()].join(" then "))
            }
            Takes::Label if param.is_marked() => name(&[], pick(997)),
            // The examples have values that will do, and then the whole line is one of them.
            _ if signature.examples.is_empty() => None,
            _ => {
                let examples = signature
                    .examples
                    .iter()
                    .filter_map(|example| example.strip_prefix(&*signature.verb));
                let examples = Vec::from_iter(examples);
                return format!("{}{}", words[0], examples[pick(examples.len())]);
            }
        };
        let marker = param.markers.first().filter(|_| param.is_marked());
        words.extend(word.map(|word| format!("{} {word}", marker.map_or("", |marker| marker))));
    }
    words.join(" ")
}
