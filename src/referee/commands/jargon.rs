//! What is said in any game.

use crate::engine::command::{Param, Takes};
use crate::engine::jargon::{Jargon, Voice, means};
use crate::model::Kind;

pub fn jargon() -> Jargon {
    Jargon::default().verbs([
        // These four are the only sentences that are `set`.
        means("set", "is").only_params(is_a_state).voice(Voice::Sentence),
        means("set", "has").only_params(is_a_number).voice(Voice::Sentence),
        means("set", "has … left, has … remaining")
            .only_params(|param| is_a_number(param) && !param.counts_up)
            .voice(Voice::Sentence),
        means("set", "put")
            .only_params(is_a_holder)
            .only_with("in, into, on")
            .voice(Voice::Command),
        means("gain", "take, suffer")
            .only_params(is_a_tally)
            .only_with("hits, hit, damage, wounds, wound, pins, pin")
            .or_with_a_tally()
            .voice(Voice::Sentence),
        means("lose", "lose another").voice(Voice::Sentence),
        means("lose", "take").only_with("off").voice(Voice::Command),
        means("victory", "win, win battle, win campaign, win game, win day, win war").voice(Voice::Sentence),
        means("show", "where is, where are, how is, list").voice(Voice::Command),
        means("show", "how is … doing, how strong is, how many models does … have, how many models does … have left, how many men does … have left, how many men does … have, how many men has, how many men has … left, how many men have … left, how many figures does … have, how many figures do … have, how many men do … have, how many models do … have, how many figures have … left, how many figures has … left").voice(Voice::Command),
        means("gain", "regain, recover, get, get … back, receive").only_params(|param| !is_a_tally(param)).voice(Voice::Sentence),
        means("due", "who can fire, what is owed, what is due, what's owed, what's due, whose turn is it, what turn is it").voice(Voice::Command),
        means("undo", "undo that, undo it, undo last entry, undo last command, take that back").voice(Voice::Command),
        means("advance", "wait").voice(Voice::Command),
        means("date", "date is").voice(Voice::Command),
        means("remove", "delete").voice(Voice::Command),
        means("quit", "exit").voice(Voice::Command),
        means("help", "?").voice(Voice::Command),
    ])
}

fn is_a_state(param: &Param) -> bool {
    matches!(param.takes, Takes::YesNo | Takes::Choice(_))
}

fn is_a_number(param: &Param) -> bool {
    param.numbers().is_some()
}

fn is_a_holder(param: &Param) -> bool {
    param.names().is_some_and(|names| names.kinds != [Kind::SIDE])
}

fn is_a_tally(param: &Param) -> bool {
    param.key == super::losses::TALLY
}
