//! Rewording a thing's fields, and what follows `set`.

use itertools::Itertools;

use super::jargon::{Needs, Terms};
use super::search::{LEFT_OUT, Reading, SUPPLIED, Way, ways, wordings};
use super::tokens::{
    Names, Token, names_in, tokens, with_long_names, with_sides_for_roles, without_kinds_of_names,
};
use crate::base::error::{Result, error};
use crate::base::text::{fold, is_noun, join};
use crate::base::words::words;
use crate::engine::Game;
use crate::engine::kinds::{check_values, parse_fields, parse_fields_of};
use crate::model::{Field, Input, Kind, Thing};

/// The plain arguments of `set`, once for each thing that it changes.
pub fn changes(text: &str, game: &Game) -> Result<Vec<String>> {
    let named = tokens(text, &Terms::new(game), Names::Begun, game)?;
    let Some(first) = named.iter().find_map(|token| token.thing) else {
        // `the foothold is wiped out`.
        let said = named.iter().skip_while(|token| token.is_small()).collect_vec();
        let kind =
            game.rules.kinds().find(|kind| said.first().is_some_and(|it| it.word == kind.word()));
        if let Some(only) = kind.and_then(|kind| game.of_kind(kind).exactly_one().ok()) {
            let rest = join(said[1..].iter().map(|token| &token.text), " ");
            return changes(&format!("\"{}\" {rest}", only.name), game);
        }
        let word = words(text).flatten().find(|word| !Token::plain(&word.text).is_small());
        game.look_up(&word.ok_or_else(|| error!("NAME is missing"))?.text, &[])?;
        return Ok(vec![text.into()]);
    };
    let terms = Terms::new(game).with_fields(&fields_of(&first.kind, Some(first), game));
    // Once a name has been given whole, `zone Gulf` does not go on to mean the Gulf Station.
    let is_whole = names_in(text, game).first().is_some_and(|it| it.id == first.id);
    let names = if is_whole
        && named
            .iter()
            .any(|it| it.thing.is_none() && terms.needs_a_value(&it.word) && !it.is_small())
    {
        Names::Whole
    } else {
        Names::Begun
    };
    let mut tokens = without_kinds_of_names(tokens(text, &terms, names, game)?, &terms);
    // `Virginia is supported by Carolina` says nothing of Carolina.
    if let [_, .., by, other] = &tokens[..]
        && by.word == "by"
        && other.thing.is_some_and(|other| other.kind == first.kind)
    {
        tokens.truncate(tokens.len() - 2);
    }
    // A thing called Hill is that only where a list of names goes on.
    let is_subject = |(at, token): (usize, &Token)| {
        let before = at.checked_sub(1).map(|at| &tokens[at]);
        let is_value = before.is_some_and(|it| it.thing.is_none() && terms.needs_a_value(&it.word));
        token.thing.is_some_and(|thing| {
            let is_term = terms.term(&token.word).is_some() && !token.is_listed;
            thing.id == first.id || (thing.kind == first.kind && !is_term && !is_value)
        })
    };
    let subjects = tokens.iter().enumerate().map(is_subject).collect_vec();
    // `from Bearn to Foix` is no list.
    let is_between = |at: usize| {
        subjects[at - 1]
            && tokens[at].is_small()
            && !tokens[at].is_one_of(&["the"])
            && !tokens[at].is_listed
            && subjects[at + 1]
    };
    if let Some(at) = (1..tokens.len().saturating_sub(1)).find(|&at| is_between(at)) {
        return Err(error!("{} has no meaning here", tokens[at].text));
    }
    let mut lines = Vec::new();
    for (names, fields) in groups(&tokens, &subjects, &terms) {
        let before = format!("set {}", names[0].text);
        match reworded(&first.kind, names[0].thing, &fields, &before, game) {
            Ok(fields) => lines.extend(names.iter().map(|name| format!("{} {fields}", name.text))),
            Err(fault) => lines.extend(linked_back(&names, &fields, game).ok_or(fault)?),
        }
    }
    Ok(lines)
}

/// `Picardie in first` is a field of the parallel, and `royal has g1 and g2` is one of each gun.
fn linked_back(names: &[Token], said: &[Token], game: &Game) -> Option<Vec<String>> {
    let [name] = names else { return None };
    let kind = &name.thing?.kind;
    let link = |other: &Token| {
        let fields = game.fields_in_play(&other.thing?.kind).into_iter();
        let field = fields.filter(|it| it.kinds.contains(kind)).exactly_one().ok()?;
        Some(format!("{} {} {}", other.text, field.word(), name.text))
    };
    let lines: Vec<String> =
        said.iter().filter(|it| !it.is_small()).map(link).collect::<Option<_>>()?;
    (!lines.is_empty()).then_some(lines)
}

/// Some names, and what is said of them: `g1 g2 in royal`, `g3 in grand`. Whatever comes before the
/// first name is said of all.
pub fn groups<'a>(
    tokens: &[Token<'a>],
    is_name: &[bool],
    terms: &Terms,
) -> Vec<(Vec<Token<'a>>, Vec<Token<'a>>)> {
    let shared = &tokens[..is_name.iter().position(|&is| is).unwrap_or(tokens.len())];
    let mut groups: Vec<(Vec<Token>, Vec<Token>)> = Vec::new();
    let mut has_fields = true;
    for (token, &is_name) in tokens.iter().zip(is_name).skip(shared.len()) {
        if is_name && std::mem::take(&mut has_fields) {
            groups.push((Vec::new(), shared.into()));
        }
        let Some((names, fields)) = groups.last_mut() else { continue };
        has_fields |= !is_name && (!token.is_small() || terms.needs_a_value(&token.word));
        if is_name { names } else { fields }.push(token.clone());
    }
    groups
}

fn fields_of(kind: &Kind, thing: Option<&Thing>, game: &Game) -> Vec<Field> {
    thing.into_iter().flat_map(|thing| game.own_fields(thing)).chain(game.fields(kind)).collect()
}

/// `not entrenched` is `entrenched no`, and so are `unentrenched` and `out of the trenches`.
/// `no casualties` is `0 casualties`.
fn with_denials_last<'a>(
    mut tokens: Vec<Token<'a>>,
    fields: &[Field],
    terms: &Terms,
) -> Vec<Token<'a>> {
    let is_flag = |token: &Token| {
        let mut words =
            terms.meanings(&token.word).into_iter().map(|it| it.0).chain([&*token.word]);
        words.any(|word| fields.iter().any(|it| it.input == Input::Flag && it.word() == word))
    };
    for at in (0..tokens.len()).rev() {
        if let Some(flag) = tokens[at].word.strip_prefix("un").map(Token::plain).filter(is_flag)
            && !terms.knows(&tokens[at].word)
        {
            tokens.splice(at..=at, [flag, Token::plain("no")]);
        }
        let is_answer = at > 0 && is_flag(&tokens[at - 1]) && tokens[at].word != "not";
        let flag = (at + 1..tokens.len()).find(|&next| !tokens[next].is_small());
        if let Some(flag) = flag.filter(|&flag| is_flag(&tokens[flag]))
            && tokens[at].is_one_of(&["not", "no", "off", "out", "without"])
            && !is_answer
        {
            tokens[at] = Token::plain("no");
            tokens[at..=flag].rotate_left(1);
        } else if tokens[at].is_one_of(&["no"])
            && !is_answer
            && tokens.get(at + 1).is_some_and(|next| terms.needs_a_number(&next.word))
        {
            tokens[at] = Token::plain("0");
        }
    }
    tokens
}

/// Some fields of a thing, or of a new one of a kind, written plainly. `before` is what precedes
/// them in a line.
pub fn reworded(
    kind: &Kind,
    thing: Option<&Thing>,
    tokens: &[Token],
    before: &str,
    game: &Game,
) -> Result<String> {
    let fields = fields_of(kind, thing, game);
    let terms = Terms::new(game).with_fields(&fields);
    let tokens = with_sides_for_roles(with_long_names(tokens.into(), &terms), &terms, true, game);
    let mut tokens = with_denials_last(tokens, &fields, &terms);
    // `1st brigade`.
    if let [.., value, field] = &mut tokens[..]
        && terms.term(&field.word).is_some_and(|(_, needs)| needs == Needs::Value)
        && !terms.knows(&value.word)
    {
        std::mem::swap(value, field);
    }
    // A bare number is the strength of new troops. Said of any others, it may be how far they move.
    let is_troops = thing.is_none() && game.sets().any(|set| set.troops.as_ref() == Some(kind));
    // Unless it is what they have left.
    let values = thing.and_then(|thing| game.values_in_play(thing).ok()).unwrap_or_default();
    let is_remainder = tokens.iter().any(Token::is_number)
        && tokens.pop_if(|last| ["left", "remaining"].contains(&&*last.word)).is_some();
    let is_troops = is_troops || is_remainder && values.get(game.usual_loss(kind)).is_some();
    let ways = (0..tokens.len()).map(|at| {
        let (token, mut ways) = (&tokens[at], ways(&tokens, at, &terms));
        let counted = match token.text.ends_with(['"', '”', '″']) {
            true => Some("range"),
            false => is_troops.then(|| game.usual_loss(kind)),
        };
        if let Some(noun) = counted.filter(|_| token.is_number()) {
            ways.push(Way::new(format!("{noun} {}", token.text), SUPPLIED));
        } else if token.thing.is_some_and(Thing::is_side) {
            // Alone it is no field, and a refusal must not blame it for another word's fault.
            if tokens[..at]
                .iter()
                .rfind(|it| !it.is_one_of(&["the"]))
                .is_none_or(|it| !terms.needs_a_value(&it.word))
            {
                ways.clear();
            }
            ways.push(Way::new(format!("side {}", token.text), SUPPLIED));
        } else if let Some(side) = token.thing.and_then(|it| game.thing(it.side))
            && at > 0
            && tokens[at - 1].word == "side"
        {
            // `Eugene captures Lille` gives it to his side.
            ways = vec![Way::new(side.name.typed(), 0)];
        } else if values.get(&token.word).is_some() && terms.term(&token.word).is_none() {
            // It is worked out, like a regiment's `strength`, and so is no word for its men.
            ways = vec![Way::new(&token.text, 0)];
        } else if is_noun(&token.word, kind.word()) {
            ways.push(Way::new("", LEFT_OUT));
        }
        ways
    });
    let judge = |text: &str| {
        let given = match thing {
            Some(thing) => parse_fields_of(thing, text, false, game)?,
            None => parse_fields(kind, text, game)?,
        };
        check_values(&given, game)?;
        Ok(given.into_iter().map(|(field, value)| (field.key, fold(&value))).sorted().collect_vec())
    };
    let reading = Reading::of(wordings(&ways.collect_vec()), before, judge).map_err(|fault| {
        let is_stray =
            |it: &&Token| it.is_capitalised() && it.thing.is_none() && !terms.knows(&it.word);
        let has_side =
            tokens.iter().any(|it| it.word == "side" || it.thing.is_some_and(Thing::is_side));
        match tokens.iter().rfind(is_stray) {
            Some(stray)
                if thing.is_none() && !has_side && judge(&without(&tokens, stray)).is_ok() =>
            {
                fault.hint(format!(
                    "if it is a new side: `{before} {} side {}`",
                    without(&tokens, stray),
                    stray.text
                ))
            }
            _ => fault,
        }
    })?;
    Ok(reading.steps.into_iter().map(|(text, _)| text).collect())
}

fn without(tokens: &[Token], left_out: &Token) -> String {
    join(tokens.iter().map(|token| &token.text).filter(|text| **text != left_out.text), " ")
}
