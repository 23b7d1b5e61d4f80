//! Rewording what follows `add`: `4 French guns`, `guns g1 to g4 in royal`, `a bastion called Antoine`.

use itertools::Itertools;

use super::fields::{groups, reworded};
use super::jargon::{Needs, Terms};
use super::search::two_readings;
use super::tokens::{Names, Token, tokens, too_many, without_kinds_of_names};
use crate::base::error::{Result, error};
use crate::base::limits;
use crate::base::matching::nearest;
use crate::base::number::Decimal;
use crate::base::speech::Numbered;
use crate::base::text::{is_noun, join, plural};
use crate::base::words::quote;
use crate::engine::Game;
use crate::engine::kinds::{check_usable, field_called, find_kind};
use crate::model::{Input, Kind, Thing};

/// The small words that may come just before a name.
const NAMING: [&str; 3] = ["the", "called", "named"];

/// The plain arguments of `add`, once for each thing that it adds.
pub fn additions(text: &str, game: &Game) -> Result<Vec<String>> {
    // A battery is a regiment in one game and an earthwork in another, so those in play come first.
    let found = [game.kinds_in_play(), game.rules.kinds().collect()].map(|kinds| {
        let all_fields = kinds.iter().flat_map(|kind| game.fields(kind)).collect_vec();
        let sorts = sorts(&kinds, game);
        let known = Terms::new(game).with_words(sorts.all()).with_fields(&all_fields);
        let tokens = tokens(text, &known, Names::Whole, game)?;
        let sort_at = |at: usize| {
            let sort = Sort::of(&tokens[at], &sorts, game)?;
            // Once a game is picked, another's kinds go only by their own names.
            let is_offered = !game.has_picked_rules()
                || game.kinds_in_play().contains(&&sort.kind)
                || sorts.term(&tokens[at].word).is_some();
            is_offered.then_some((at, sort))
        };
        let first = tokens.iter().position(|token| !token.is_small());
        let places =
            (0..tokens.len()).filter(|&at| tokens[at].thing.is_none() || Some(at) == first);
        // In `add defender gun`, the role only says whose it is.
        let is_role = |sort: &Sort| sort.kind == Kind::SIDE && !sort.fields.is_empty();
        Ok((places.filter_map(sort_at).min_by_key(|(_, sort)| is_role(sort)), tokens, sorts))
    });
    let [in_play, any] = found;
    let place =
        |found: &(Option<(usize, Sort)>, _, _)| found.0.as_ref().map_or(usize::MAX, |it| it.0);
    let (sort, mut tokens, sorts) = std::cmp::min_by_key::<_, _, usize>(in_play?, any?, place);
    let Some((mut at, mut sort)) = sort else {
        let is_known =
            |token: &&Token| token.is_small() || token.is_number() || token.thing.is_some();
        let word = tokens.iter().find(|token| !is_known(token)).or(tokens.first());
        let word = word.ok_or_else(|| error!("KIND is missing"))?;
        let mut kinds = game.active().troops.iter().chain(game.kinds_in_play());
        let has_field = |kind: &&Kind| {
            game.fields_in_play(kind).iter().any(|it| is_noun(&word.word, &it.word()))
        };
        if let Some(kind) = kinds.find(has_field) {
            return Err(error!("{} is a field, and no kind of thing", word.text)
                .hint(format!("it goes `add {kind} NAME {0} …`, or `set NAME {0} …`", word.word)));
        }
        return find_kind(word.bare(), game).map(|_| vec![text.into()]);
    };
    check_usable(&sort.kind, game)?;
    // In `cavalry regiment` and `24 pdr siege gun`, the first word only describes the last. In
    // `cavalry Dragoons`, the last is its name.
    while !sort.fields.is_empty()
        && let Some(next) = tokens.get(at + 1).and_then(|next| Sort::of(next, &sorts, game))
        && next.kind == sort.kind
        && tokens[at + 1].word != tokens[at].word
        && (tokens[at].is_capitalised() || !tokens[at + 1].is_capitalised())
    {
        (at, sort) = (at + 1, next);
    }
    let rest = tokens.split_off(at + 1);
    tokens.pop();
    Adding::new(sort, sorts, game).lines(tokens, rest)
}

/// Every word that can follow `add`: the kinds, and their types.
fn sorts<'a>(kinds: &[&Kind], game: &'a Game<'a>) -> Terms<'a> {
    let types = kinds.iter().filter_map(|kind| field_called(kind, "type", game));
    let kinds = kinds.iter().map(|kind| kind.word());
    Terms::new(game).with_words(kinds).with_words(types.flat_map(|it| it.choices().to_vec()))
}

/// A kind of thing, as one word has named it.
struct Sort {
    kind: Kind,
    /// As it was typed, in the singular.
    word: String,
    is_plural: bool,
    /// What the word says besides: a frigate is a ship of `type frigate`.
    fields: String,
}

impl Sort {
    fn of(token: &Token, sorts: &Terms, game: &Game) -> Option<Self> {
        let meaning = || sorts.meanings(&token.word).into_iter().find(|it| !it.0.is_empty());
        let (meaning, _) =
            sorts.term(&token.word).or_else(meaning).filter(|_| !token.is_small())?;
        let (word, fields) = meaning.split_once(' ').unwrap_or((meaning, ""));
        let (mut kind, typed) = find_kind(word, game).ok()?;
        // What one game calls a regiment is a unit or a squad in another.
        if let Some(own) = &game.active().troops
            && game.active().is_book
            && typed.is_none()
            && !game.active().plays_with(&kind)
            && game.sets().any(|set| set.troops.as_ref() == Some(&kind))
        {
            kind = own.clone();
        }
        let fields = typed.map_or(fields.into(), |(_, word)| format!("type {word} {fields}"));
        let is_plural = token.word.ends_with('s') && !token.word.ends_with("ss");
        let word = match token.word.strip_suffix('s') {
            _ if is_noun(&token.word, word) || token.word.starts_with(&format!("{word}-")) => word,
            Some(singular) if is_plural => singular,
            _ => &token.word,
        };
        Some(Self { kind, word: word.into(), is_plural, fields })
    }
}

struct Adding<'a> {
    sort: Sort,
    sorts: Terms<'a>,
    /// Those of its kind's fields.
    terms: Terms<'a>,
    game: &'a Game<'a>,
}

impl<'a> Adding<'a> {
    fn new(sort: Sort, sorts: Terms<'a>, game: &'a Game<'a>) -> Self {
        Self { terms: Terms::new(game).with_fields(&game.fields(&sort.kind)), sort, sorts, game }
    }

    /// From what stands before the kind, and what follows it.
    fn lines(&self, mut before: Vec<Token<'a>>, mut rest: Vec<Token<'a>>) -> Result<Vec<String>> {
        let count = self.take_count(&mut before)?;
        rest = without_kinds_of_names(rest, &self.terms);
        let members = self.take_members(&mut rest)?;
        let mut is_name = self.names(&rest, count);
        // In `add the Buffs regiment`, the name comes first.
        if !is_name.contains(&true) && count.is_none() {
            rest.splice(..0, before.drain(..));
            is_name = self.names(&rest, count);
        }
        is_name.splice(..0, before.iter().map(|_| false));
        let tokens = [before, rest].concat();
        let mut groups = groups(&tokens, &is_name, &self.terms);
        // `add curtain` says enough, until there is a second one.
        let is_particular = !self.sort.is_plural && self.sort.word != self.sort.kind.word();
        if groups.is_empty()
            && count.is_none()
            && is_particular
            && self.game.called(&self.sort.word).is_none()
        {
            groups.push((vec![Token::plain(&self.sort.word)], tokens));
        } else if groups.is_empty() {
            let count = count.ok_or_else(|| {
                error!("the {} needs a name", self.sort.word)
                    .hint(format!("it goes: add {} NAME [FIELD VALUE]…", self.sort.word))
            })?;
            groups.push((self.numbered(&self.sort.word).take(count).collect(), tokens));
        }
        self.share_the_side(&mut groups);

        let mut lines = Vec::new();
        for (names, fields) in &groups {
            let names = self.one_or_several(names, fields, count)?;
            let said = self.sort.fields.split_whitespace().map(Token::plain).chain(fields.clone());
            let before = format!("add {} {}", self.sort.kind, names[0].text);
            let fields = reworded(&self.sort.kind, None, &said.collect_vec(), &before, self.game)?;
            for name in names {
                lines.push(format!("{} {} {fields}", self.sort.kind, name.text));
                let mut member_names = self.numbered(name.bare());
                for (Sort { kind, fields, .. }, link, count) in &members {
                    let line =
                        |own: Token| format!("{kind} {} {fields} {link} {}", own.text, name.text);
                    lines.extend(member_names.by_ref().take(*count).map(line));
                }
            }
        }
        match count {
            _ if lines.len() > limits::AT_ONCE => Err(too_many()),
            Some(count) if count != lines.len() && members.is_empty() => Err(error!(
                "that is {count} {}, with names for {}",
                plural(&self.sort.word),
                lines.len()
            )
            .hint("name them all, or none")),
            _ => Ok(lines),
        }
    }

    /// The 4 of `4 guns`, but not the 24 of `24 pdr gun`.
    fn take_count(&self, before: &mut Vec<Token>) -> Result<Option<usize>> {
        let is_unit = |token: &Token| self.terms.needs_a_number(&token.word);
        let at = before.iter().position(|token| !token.is_small());
        let own = Token::plain(&self.sort.fields);
        let at =
            at.filter(|&at| before[at].is_number() && !is_unit(before.get(at + 1).unwrap_or(&own)));
        at.map(|at| count(&before.remove(at))).transpose()
    }

    /// The things that come with it, like the `2 frigates` of a fleet: each sort with the field that
    /// links it to its owner, and how many there are.
    fn take_members(&self, rest: &mut Vec<Token>) -> Result<Vec<(Sort, String, usize)>> {
        let mut members = Vec::new();
        for at in (1..rest.len()).rev() {
            if let Some(token) = rest.get(at).filter(|token| !self.terms.knows(&token.word))
                && rest[at - 1].is_number()
                && let Some(sort) = Sort::of(token, &self.sorts, self.game)
                && let Some(link) = (self.game.fields(&sort.kind).iter())
                    .find(|it| it.input == Input::Link && it.kinds.contains(&self.sort.kind))
            {
                members.insert(0, (sort, link.word(), count(&rest[at - 1])?));
                rest.drain(at - 1..=at);
            }
        }
        Ok(members)
    }

    /// Which tokens are the new things' names.
    fn names(&self, tokens: &[Token], count: Option<usize>) -> Vec<bool> {
        let mut is_name: Vec<bool> = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            let before = at.checked_sub(1).map(|at| (&tokens[at], is_name[at]));
            let is_first = tokens[..at].iter().all(|it| it.is_one_of(&NAMING));
            let has_a_name = is_name.contains(&true);
            let is_name_here = match before {
                _ if token.is_number() || token.is_small() => false,
                _ if is_first && count.is_none() && !self.is_a_field(&tokens[at..]) => true,
                // `curtain, bastion and ravelin`.
                _ if token.is_listed && self.sort.is_plural && self.may_be_listed(token) => true,
                // In `Royal Artillery British artillery`, the first is not what the second says.
                Some((_, true))
                    if token.is_capitalised()
                        && tokens[at + 1..]
                            .iter()
                            .any(|it| it.word == token.word && !it.is_capitalised()) =>
                {
                    true
                }
                Some((before, true)) => self.goes_on_naming(before, token),
                // It is the value of what stands before it: `in Camden`, `brigade left`.
                Some((before, false)) if !token.is_listed && self.awaits_a_value(before) => false,
                _ => {
                    self.is_fresh(token) && (self.sort.is_plural || token.is_listed || !has_a_name)
                }
            };
            is_name.push(is_name_here);
        }
        is_name
    }

    /// Whether words begin with a field. One like Guards or ravelin, with no value, may be a name.
    fn is_a_field(&self, tokens: &[Token]) -> bool {
        let is_linked = |thing: &Thing| {
            self.game.fields(&self.sort.kind).iter().any(|it| it.kinds.contains(&thing.kind))
        };
        let (first, is_counted) = (&tokens[0], tokens.get(1).is_some_and(Token::is_number));
        first.thing.is_some_and(is_linked)
            || self.terms.term(&first.word).is_some_and(|(_, needs)| needs == Needs::Value)
            || (is_counted && self.terms.knows(&first.word) && !first.is_capitalised())
    }

    /// Whether the word after a name is more of that name, or the next one.
    fn goes_on_naming(&self, name: &Token, token: &Token) -> bool {
        let is_own_sort = self.is_own_sort(token);
        let is_proper = !name.text.starts_with(char::is_lowercase)
            && token.is_capitalised()
            && token.thing.is_none();
        self.is_fresh(token)
            || (is_proper && self.terms.term(&token.word).is_none())
            || (self.sort.is_plural && is_own_sort && token.thing.is_none())
    }

    /// Whether a word is another for the kind being added, as `bastion` is for a wall.
    fn is_own_sort(&self, token: &Token) -> bool {
        let sort = Sort::of(token, &self.sorts, self.game);
        self.sort.kind != Kind::SIDE
            && sort.is_some_and(|it| it.kind == self.sort.kind && !it.fields.starts_with("type"))
    }

    /// Whether a word that has a meaning here is a name all the same, in a list of them.
    fn may_be_listed(&self, token: &Token) -> bool {
        let is_proper = token.is_capitalised()
            && token.thing.is_none()
            && self.terms.term(&token.word).is_none();
        is_proper || self.is_own_sort(token)
    }

    fn awaits_a_value(&self, token: &Token) -> bool {
        let is_preposition = token.is_small() && !token.is_one_of(&NAMING) && token.word != "each";
        let is_part_of_a_value = token.is_capitalised() && self.is_unknown(token);
        is_preposition
            || is_part_of_a_value
            || (token.thing.is_none() && self.terms.needs_a_value(&token.word))
    }

    /// Whether a word can only be meant as the name of a new thing, though it may be taken.
    fn is_fresh(&self, token: &Token) -> bool {
        let is_taken = token.thing.is_some_and(|thing| thing.kind == self.sort.kind);
        is_taken || (self.is_unknown(token) && !self.is_slip(token))
    }

    fn is_unknown(&self, token: &Token) -> bool {
        token.thing.is_none() && !self.terms.knows(&token.word)
    }

    /// `mem 48` is no regiment, though Stark is near to `start`.
    fn is_slip(&self, token: &Token) -> bool {
        let is_near = nearest(&token.word, self.terms.all()).is_some();
        is_near && token.text.chars().all(char::is_lowercase)
    }

    /// `gun1`, `gun2`…, less those that are taken.
    fn numbered(&self, stem: &str) -> impl Iterator<Item = Token<'a>> + use<'a> {
        let (stem, game) = (stem.to_owned(), self.game);
        let names = (1..).map(move |number| format!("{stem}{number}"));
        names.filter(|name| game.called(name).is_none()).map(|name| Token::plain(&quote(&name)))
    }

    /// A side that ends the line is everyone's, if nobody else has been given one.
    fn share_the_side(&self, groups: &mut [(Vec<Token<'a>>, Vec<Token<'a>>)]) {
        let side = |fields: &[Token<'a>]| {
            let said = fields.iter().position(|token| token.is_one_of(&["side"]));
            let named =
                || fields.iter().find(|it| it.thing.is_some_and(|it| it.is_side())).cloned();
            said.and_then(|at| fields.get(at + 1).cloned()).or_else(named)
        };
        if let [others @ .., (_, last)] = groups
            && let Some(shared) = side(last)
            && others.iter().all(|(_, fields)| side(fields).is_none())
        {
            others.iter_mut().for_each(|it| it.1.extend([Token::plain("side"), shared.clone()]));
        }
    }

    /// Whether `Royal Scots` is one name or two. After a singular it is one; but the last word may
    /// be a side, unless the sides are all known.
    fn one_or_several(
        &self,
        names: &[Token<'a>],
        fields: &[Token],
        count: Option<usize>,
    ) -> Result<Vec<Token<'a>>> {
        let series = names.iter().map(|name| Numbered::of(name.bare())).collect::<Option<Vec<_>>>();
        let is_series = series.is_some_and(|all| all.iter().all(|it| it.is_like(&all[0])));
        let listed = names.chunk_by(|_, next| !next.is_listed).collect_vec();
        let has_commas = listed.len() > 2 && listed.iter().any(|name| name.len() > 1);
        if names.len() == 1
            || is_series
            || count == Some(names.len())
            || self.sort.is_plural && !has_commas
        {
            return Ok(names.into());
        }
        let sides =
            self.game.things().filter(|it| it.is_side()).map(|side| &side.name).collect_vec();
        let has_side = fields
            .iter()
            .any(|it| it.is_one_of(&["side"]) || it.thing.is_some_and(|it| it.is_side()));
        let last = &names[names.len() - 1];
        let may_be_a_side = self.sort.kind != Kind::SIDE
            && !has_side
            && !self.is_own_sort(last)
            && (sides.len() < 2 || nearest(last.bare(), &sides).is_some());
        let is_proper = last.is_capitalised()
            || self.is_own_sort(last)
            || !names[0].is_capitalised() && listed.len() > 1;
        if listed.len() > 1 || (is_proper && !may_be_a_side) {
            return Ok(listed.into_iter().map(Token::joined).collect());
        }
        let words = |tokens: &[Token]| join(tokens.iter().map(|token| &token.text), " ");
        let (word, fields, whole) = (&self.sort.word, words(fields), Token::joined(names).text);
        let other = match may_be_a_side && last.is_capitalised() {
            true => format!(
                "add {word} {} side {} {fields}",
                Token::joined(&names[..names.len() - 1]).text,
                last.text
            ),
            false => format!("add {} {} {fields}", plural(word), words(names)),
        };
        Err(two_readings([format!("add {word} {whole} {fields}"), other]))
    }
}

fn count(token: &Token) -> Result<usize> {
    match token.text.parse::<Decimal>()?.count("a count")? as usize {
        0 => Err(error!("that adds nothing").hint("say 1 or more")),
        count if count > limits::AT_ONCE => Err(too_many()),
        count => Ok(count),
    }
}
