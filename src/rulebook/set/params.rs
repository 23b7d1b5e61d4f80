//! A rule's inputs as the parameters of its command.

use super::Book;
use super::inputs::row_key;
use crate::base::text::Text;
use crate::engine::command::{Names, Numbers, Param, Takes, Tie};
use crate::rulebook::program::{ChartId, Input, KindId, Modifiers, Type, Word};

/// Inputs of these names are acted upon, even when they come first.
const TARGETS: [&str; 4] = ["target", "targets", "defender", "defenders"];
/// What may bring in a flag or a modifier: `in cover`.
const BEFORE_A_MODIFIER: [&str; 5] = ["in", "on", "behind", "under", "with"];

pub fn of(book: &Book, inputs: &[Input]) -> Vec<Param> {
    let is_a_party = |input: &&Input| input.is_a_party();
    let is_the_actor = |input: &&Input| is_a_party(input) && !TARGETS.contains(&&*input.name);
    let actor = inputs.iter().find(is_the_actor).map(|input| &input.name);
    // A book does not say whose `cover` is. After a preposition it can only be the last one's.
    let last_named = inputs.iter().rfind(is_a_party);
    let likely = last_named.map_or(Tie::Nobody, |input| Tie::Likely(input.name.clone().into()));
    let params = |input: &Input| match (&input.holds, &input.modifiers) {
        (Type::Thing(kind) | Type::Several(kind), _) => {
            let whole = input.whole.filter(|_| book.program[*kind].part.is_some());
            let whole = whole.map(|slot| inputs[slot].name.clone().into());
            vec![Param { whole, ..things(book, input, *kind, Some(&input.name) == actor) }]
        }
        (_, Some(modifiers)) => {
            let owner = modifiers.after.map(|slot| Tie::After(inputs[slot].name.clone().into()));
            modifier_rows(book, input, modifiers, owner, &likely)
        }
        (Type::PerRow(chart, each), _) => number_rows(book, input, *chart, each),
        _ if input.is_text() => {
            let text = param(input, Takes::Text { follows: Vec::new() });
            vec![text.marked_by(&["saying", ":"]).after(input.name.clone())]
        }
        (Type::Word(words), _) => {
            let choice = param(input, Takes::Choice(words.iter().map(key).collect()));
            vec![Param { tie: likely.clone(), ..choice.marked_by(&BEFORE_A_MODIFIER) }]
        }
        (Type::Flag, _) => vec![Param {
            tie: likely.clone(),
            ..param(input, Takes::YesNo).marked_by(&BEFORE_A_MODIFIER)
        }],
        (holds, _) => vec![param(input, number(holds, true))],
    };
    // Modifiers that are typed after their owner come just after it here.
    let owner = |input: &Input| input.modifiers.as_ref().and_then(|modifiers| modifiers.after);
    let mut in_order = Vec::from_iter(inputs.iter().enumerate());
    in_order
        .sort_by_key(|&(slot, input)| owner(input).map_or((slot, false), |owner| (owner, true)));
    in_order.sort_by_key(|(_, input)| input.is_text());
    in_order.into_iter().flat_map(|(_, input)| params(input)).collect()
}

fn key(word: &Word) -> Text {
    word.key().to_owned().into()
}

fn number(holds: &Type, noun_first: bool) -> Takes {
    Takes::Number(Numbers {
        noun_first,
        fractions: *holds == Type::Measure,
        as_written: true,
        ..Numbers::default()
    })
}

fn param(input: &Input, takes: Takes) -> Param {
    Param {
        required: input.is_needed,
        ..Param::new(input.name.clone(), takes).called(input.name.clone())
    }
}

/// A type, or the kind's own name, stands for a fresh one.
fn things(book: &Book, input: &Input, kind: KindId, is_the_actor: bool) -> Param {
    let (program, own) = (&book.program, &book.program[kind]);
    let types = own.types.iter().flat_map(|(chart, _)| program[*chart].rows.words());
    let stand_ins = types
        .chain([Word::new(&own.name)])
        .filter(|_| own.is_own && own.part.is_none() && !input.is_selection)
        .map(|word| word.to_string().into());
    let names = Names {
        kinds: vec![book.kinds[kind.0].clone()],
        or_new: false,
        stand_ins: stand_ins.collect(),
    };
    let param =
        Param { many: matches!(input.holds, Type::Several(_)), ..param(input, Takes::Name(names)) };
    if input.is_selection {
        return param.bystander().after("with").marked_by(&["using"]);
    }
    if !input.is_a_party() {
        return param.bystander().after(input.name.clone());
    }
    match (is_the_actor, own.part) {
        (true, _) => param,
        (false, None) => param.target().marked_by(&["into"]),
        (false, Some(_)) => param.target().marked_by(&["into", "with", "using"]),
    }
}

/// One row of an input. A row that is "" is a plain `+1`.
fn row(input: &Input, row: &str, takes: Takes) -> Param {
    let param = Param::new(row_key(input, row), takes).called(row.to_owned());
    Param { group: Some(input.name.clone().into()), ..param }
}

fn modifier_rows(
    book: &Book,
    input: &Input,
    modifiers: &Modifiers,
    owner: Option<Tie>,
    likely: &Tie,
) -> Vec<Param> {
    let rows =
        book.program[modifiers.chart].rows.words().zip(&modifiers.values).map(|(word, worth)| {
            let help =
                if modifiers.multiply { format!("times {worth}") } else { format!("adds {worth}") };
            let param =
                row(input, word.key(), Takes::Tally).help(help).marked_by(&BEFORE_A_MODIFIER);
            Param { tie: owner.clone().unwrap_or_else(|| likely.clone()), ..param }
        });
    let plain =
        Param { tie: owner.clone().unwrap_or(Tie::Nobody), ..row(input, "", Takes::Adjustment) };
    rows.chain((!modifiers.multiply).then(|| plain.called("modifier"))).collect()
}

fn number_rows(book: &Book, input: &Input, chart: ChartId, each: &Type) -> Vec<Param> {
    book.program[chart]
        .rows
        .words()
        .map(|word| row(input, word.key(), number(each, false)))
        .collect()
}
