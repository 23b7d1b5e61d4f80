//! Foundry VTT's dice formulas, whose letters mean other things than ours.

use crate::base::error::{Result, error};
use crate::base::text::shorten;
use crate::dice::notation::Roll;

/// What a word after dice does. Foundry obeys them as they come, and we in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Action {
    Reroll,
    Explode,
    Clamp,
    Keep,
    Count,
}

/// Foundry's word, ours, and what it does. Of two that begin alike, the longer comes first.
const MODIFIERS: [(&str, &str, Action); 12] = [
    ("x", "!", Action::Explode),
    ("rr", "r", Action::Reroll),
    ("r", "ro", Action::Reroll),
    ("cs", "", Action::Count),
    ("kh", "kh", Action::Keep),
    ("kl", "kl", Action::Keep),
    ("k", "kh", Action::Keep),
    ("dh", "dh", Action::Keep),
    ("dl", "dl", Action::Keep),
    ("d", "dl", Action::Keep),
    ("min", "min", Action::Clamp),
    ("max", "max", Action::Clamp),
];

/// The throw that a formula makes in Foundry, or a refusal if we have none like it.
pub fn translate(formula: &str) -> Result<Roll> {
    // Foundry keeps the fraction of a division, unless it is told how to round.
    let is_whole = |ours: &String| !ours.contains('/') || ours.contains("round");
    in_our_dialect(formula).filter(is_whole).and_then(|ours| ours.parse().ok()).ok_or_else(|| {
        error!("we have no dice like Foundry's {}", shorten(formula, 40))
            .hint("say what to throw instead, as in `import FILE dice 2d6`")
    })
}

/// `None` if its dice do something that ours cannot. The sum around them is left as it stands.
pub fn in_our_dialect(formula: &str) -> Option<String> {
    let formula = without_flavour(formula).to_ascii_lowercase();
    let formula = formula.replace("floor(", "rounddown(").replace("ceil(", "roundup(");
    let mut ours = String::new();
    let mut rest = formula.as_str();
    while let Some((before, after)) = rest.split_once('d') {
        let (sides, after) = match after.strip_prefix(['%', 'f']) {
            Some(rest) => (&after[..1], rest),
            None => leading(after, |c| c.is_ascii_digit()),
        };
        ours.extend([before, "d", &plain_sides(sides)]);
        rest = after;
        if !sides.is_empty() {
            let (modifiers, after) = leading(after, |c| c.is_alphanumeric() || "<>=".contains(c));
            ours += &our_modifiers(modifiers, count_of_dice(before), sides)?;
            rest = after;
        }
    }
    Some(ours + rest)
}

/// From what stands before the `d`. `None` if it is a sum in brackets.
fn count_of_dice(before: &str) -> Option<u64> {
    let stem = before.trim_end_matches(|c: char| c.is_ascii_digit());
    match &before[stem.len()..] {
        "" if stem.ends_with(')') => None,
        "" => Some(1),
        count => count.parse().ok(),
    }
}

fn our_modifiers(mut rest: &str, dice: Option<u64>, sides: &str) -> Option<String> {
    let (lowest, highest) = match sides {
        "%" => ("1", "100"),
        "f" => ("=-1", "1"),
        _ => ("1", sides),
    };
    let (mut ours, mut last) = (String::new(), None);
    while !rest.is_empty() {
        let &(theirs, mut word, action) =
            MODIFIERS.iter().find(|(theirs, ..)| rest.starts_with(theirs))?;
        let (first, after) = leading(&rest[theirs.len()..], |c| c.is_ascii_digit());
        let (relation, after) = leading(after, |c| "<>=".contains(c));
        let (second, after) = leading(after, |c| c.is_ascii_digit());
        // Foundry does not reroll the dice that an explosion adds, and we do.
        if last > Some(action) || (last, action) == (Some(Action::Reroll), Action::Explode) {
            return None;
        }
        if !first.is_empty() && !relation.is_empty() {
            word = with_cap(theirs, first.parse().ok()?, dice?)?;
        }
        let number = match (action, if relation.is_empty() { first } else { second }) {
            (Action::Explode | Action::Count, "") => highest,
            // Or the comparison of a count would be taken for the reroll's own.
            (Action::Reroll, "") if !after.is_empty() => lowest,
            (_, number) => number,
        };
        let relation = match action {
            Action::Count if relation.is_empty() => "=",
            Action::Clamp | Action::Keep if !relation.is_empty() => return None,
            _ => relation,
        };
        ours.extend([word, relation, number]);
        (rest, last) = (after, Some(action));
    }
    Some(ours)
}

/// The 1 of `2d6r1<3` allows one reroll among all the dice. We have no caps, so one will do only
/// where it comes to a reroll for each die.
fn with_cap(theirs: &str, cap: u64, dice: u64) -> Option<&'static str> {
    let is_once_each = (theirs == "r" && cap >= dice) || (theirs == "rr" && (cap, dice) == (1, 1));
    is_once_each.then_some("ro")
}

/// What follows `d` for a die numbered from 1. Our `d66` is two d6, read as digits.
pub fn plain_sides(sides: &str) -> String {
    if sides == "66" { "67r67".into() } else { sides.into() }
}

fn leading(text: &str, is_wanted: fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !is_wanted(c)).unwrap_or(text.len()))
}

/// `1d6[fire]` is `1d6`.
fn without_flavour(formula: &str) -> String {
    formula.split('[').map(|piece| piece.split_once(']').map_or(piece, |(_, rest)| rest)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_keeps_its_meaning_or_is_refused() {
        for (theirs, ours) in [
            ("2d6 + 1", "2d6 + 1"),
            ("1d6x", "1d6!6"),
            ("1d6x>=5", "1d6!>=5"),
            ("2d6r1", "2d6ro1"),
            ("2d6rr<3", "2d6r<3"),
            ("4d6d1", "4d6dl1"),
            ("4d6k3[stat]", "4d6kh3"),
            ("5d10cs>=8", "5d10>=8"),
            ("5d6cs6", "5d6=6"),
            ("1d66", "1d67r67"),
            ("2d6r2<3", "2d6ro<3"),
            ("1d6rr1=1", "1d6ro=1"),
            ("5d6rcs>4", "5d6ro1>4"),
            ("d%r1", "d%ro1"),
            ("floor(1d6/2)", "rounddown(1d6/2)"),
        ] {
            assert_eq!(translate(theirs).unwrap().to_string(), ours);
        }
        let unlike = ["1d6xo", "1d20 + @prof", "{1d6,1d8}kh", "1d6/2", "3d6cf<2", "2d6even"];
        let capped = ["2d6r1<3", "1d6x1>=5", "3d6x2=6", "1d6rr2<3", "(1d4)d6r2<3"];
        let in_another_order = ["4d6kh3r1", "2d6xr1", "2d6r1x", "2d6min2r2"];
        for theirs in [&unlike[..], &capped, &in_another_order].concat() {
            assert!(translate(theirs).is_err(), "{theirs}");
        }
    }
}
