//! Values that are neither names nor keywords: dates, dice, files, titles and free text.

use itertools::Itertools;

use super::numbers::number_for;
use super::{Introduced, Progress, Search};
use crate::base::calendar::{Date, Month};
use crate::base::error::{Result, error};
use crate::base::matching;
use crate::base::number::is_number;
use crate::base::text::{fold, tidy};
use crate::dice::notation::{Roll, looks_like_dice};
use crate::engine::charts;
use crate::engine::command::{Arg, Param, Suggests, Takes, WordRole};
use crate::language::english::{
    DIRECTIONS, QUALIFIERS, SPANS_OF_PLAY, is_about_dice, is_grammar, is_idle,
};
use crate::language::failure::Failure;
use crate::language::lexer::{Shape, Token, Words, tokens};
use crate::language::new_names::{Extent, NewNames};
use crate::language::terms::Sense;

/// In tokens: `the 2nd of August, 216 BC`.
const LONGEST_DATE: usize = 7;

/// The reply to a question about one parameter.
pub fn lone_value(reply: &str, param: &Param) -> Result<Arg> {
    let tokens = tokens(reply);
    let words = Words { line: reply, tokens: &tokens };
    match (&param.takes, &tokens[..]) {
        (Takes::Number(_), _) => match words.numeral(0) {
            Some(numeral)
                if numeral.length == tokens.len()
                    && numeral.unit.as_ref().is_none_or(|unit| unit == "inch") =>
            {
                number_for(param, &numeral)
            }
            _ => Err(error!("{} is not a number", tidy(reply)).hint("write it in figures, alone")),
        },
        (Takes::Date, _) => Ok(Arg::Text(reply.parse::<Date>()?.spoken().into())),
        (_, [only]) if only.shape == Shape::Quoted => Ok(only.text.as_str().into()),
        _ => Ok(tidy(reply).as_str().into()),
    }
}

/// A word in a throw's label that may be meant to change the throw: `+1`, `5+`, `sixes`, `twice`.
fn about_the_dice(label: &str) -> Option<String> {
    let is_one = |token: &Token| {
        let figures = token.key.trim_matches(['+', '-', '−', 'x', '×', 's']);
        let is_marked_number = figures != token.key && is_number(figures);
        token.is_word() && (is_marked_number || is_about_dice(&token.key) || token.key == "+")
    };
    tokens(label).into_iter().find(is_one).map(|token| token.text.to_string())
}

impl Search<'_> {
    fn give_text(&mut self, param: &Param, text: &str, end: usize, progress: &Progress) {
        self.go_on(end, progress, |search, progress| {
            search.give(&mut progress.clause, param, text.into())
        });
    }

    /// Takes the rest of the line, if the signature has come to its place for free text.
    pub(super) fn free_text(&mut self, at: usize, progress: &Progress) -> bool {
        let clause = &progress.clause;
        let is_due = |param: &&Param| match &param.takes {
            Takes::Text { follows } if !param.is_marked() && clause.is_free(param) => {
                follows.is_empty() || follows.iter().any(|key| clause.args.has(key))
            }
            _ => false,
        };
        let Some(param) = clause.terms.params.iter().find(is_due) else { return false };
        let follows_a_name = clause.latest.is_some() || clause.args.ids().next().is_some();
        let is_a_label = |param: &Param| param.label_word() == self.words.key(at);
        if follows_a_name
            && self.words.shape(at) == Some(Shape::Label)
            && clause.terms.params.iter().any(is_a_label)
        {
            return false;
        }
        if self.list_before_text(at, progress) {
            return true;
        }
        if clause.follows_a_name(at) && QUALIFIERS.contains(&self.words.key(at)) {
            let error = error!(
                "cannot tell who is meant by `{}`",
                self.words.typed(at, 2.min(self.words.len() - at))
            );
            self.fail(at, error.hint("name each that it is for, and put a colon before the text"));
            return true;
        }
        if self.hides_a_command(at) {
            let error = error!("the text would take in the command after the ;");
            self.fail(at, error.hint("give each command a line of its own"));
            return true;
        }
        let has_colon = self.words.shape(at) == Some(Shape::Colon) && !clause.is_empty();
        self.rest_of_line(param, at + usize::from(has_colon), progress);
        true
    }

    /// A colon is only punctuation, unless there is a text that it may bring in.
    pub(super) fn after_colon(&mut self, at: usize, progress: Progress) {
        let mut params = progress.clause.terms.params.iter();
        match params.find(|param| param.markers.iter().any(|marker| marker == ":")) {
            Some(param) => self.rest_of_line(param, at, &progress),
            None => self.read(at, progress),
        }
    }

    /// In `tell Red …; tell Blue …`, Red would read what was meant for Blue.
    fn hides_a_command(&self, from: usize) -> bool {
        let (words, verb) = (self.words, &*self.signature().verb);
        let begins_one = |at: usize| {
            [verb, "secret", "tell"].contains(&words.key(at)) && !words[at].is_capitalised()
        };
        (from..words.len()).any(|at| words[at].shape == Shape::Semicolon && begins_one(at + 1))
    }

    /// `tell Red and Blue …`. A list before free text must end with `and`, since a comma may begin
    /// the text.
    fn list_before_text(&mut self, at: usize, progress: &Progress) -> bool {
        let (words, clause) = (self.words, &progress.clause);
        let is_listed = |param: &&Param| {
            param.many && clause.latest.as_ref().is_some_and(|latest| latest.key == param.key)
        };
        let Some(param) = clause.terms.params.iter().find(is_listed) else { return false };
        let member = |at: usize| {
            let is_parted = words.get(at)?.is_separator();
            let next = at + 1 + usize::from(words.key(at + 1) == "and");
            self.namer
                .exact(words, words.after_idle(next), &|thing| param.accepts(&thing.kind))
                .filter(|_| is_parted)
        };
        if !clause.follows_a_name(at) || member(at).is_none() {
            return false;
        }
        let last = std::iter::successors(member(at), |named| member(named.end))
            .last()
            .map_or(at, |named| named.end);
        if (at..last).any(|at| words.key(at) == "and") || words.shape(last) == Some(Shape::Colon) {
            self.more_of_a_list(at + 1 + usize::from(words.key(at + 1) == "and"), progress);
        } else {
            let error = error!("that can be read in two ways: the comma may begin the text")
                .hint("put a colon after the last that it is for");
            self.fail(at, error);
        }
        true
    }

    fn rest_of_line(&mut self, param: &Param, at: usize, progress: &Progress) {
        let words = self.words;
        let start = words.get(at.wrapping_sub(1)).map_or(0, |before| before.end);
        let rest = &words.line[start..];
        let rest = rest.strip_prefix(": ").unwrap_or(rest);
        let dice = tokens(rest).into_iter().find(|token| token.shape == Shape::Equals);
        let text = match dice {
            Some(equals) if !self.signature().is_verbatim => rest[..equals.start].trim(),
            _ => rest.trim(),
        };
        let labels_dice = self.signature().params.iter().any(|param| param.takes == Takes::Dice);
        if let Some(word) = about_the_dice(text).filter(|_| labels_dice) {
            let error = error!("{word} would be only a label, and do nothing to the dice").hint(
                "put it in the dice, as in 2d6+1, 6d6>=5 or 3x d6; or put the label in quotes",
            );
            return self.fail(words.len(), error);
        }
        let mut progress = Progress { has_text: true, ..progress.clone() };
        if !text.is_empty() {
            progress.clause.args.push(param.key.clone(), text.into());
        }
        self.finish(words.len(), progress, None);
    }

    /// A value that needs no word before it, where its turn has come. Says whether that settles it.
    pub(super) fn open_value(&mut self, at: usize, progress: &Progress) -> bool {
        let (words, clause) = (self.words, &progress.clause);
        let params = &clause.terms.params;
        let is_waiting = |param: &Param| param.required && clause.is_free(param);
        let is_open = |param: &Param| {
            let is_a_value = matches!(
                param.takes,
                Takes::Word
                    | Takes::Label
                    | Takes::Title
                    | Takes::Date
                    | Takes::Entries
                    | Takes::Chart
            );
            is_a_value
                && param.role != WordRole::Field
                && !param.is_marked()
                && (param.many || clause.is_free(param))
        };
        let Some(place) = params.iter().position(is_open) else { return false };
        let (param, token) = (&params[place], &words[at]);
        let is_keyword = self.senses(at, progress, None).is_some();
        // A folder may be called after any month, and `may` is one.
        let is_a_month = param.suggests == Suggests::Files && Month::named(&token.key).is_some();
        let is_small = is_grammar(&token.key) && !token.is_capitalised() && !is_a_month;
        let may_begin = match param.takes {
            _ if params[..place].iter().any(is_waiting) => false,
            _ if !matches!(token.shape, Shape::Word | Shape::Quoted | Shape::Label) => false,
            Takes::Word if param.many => true,
            Takes::Word => !is_small,
            Takes::Label => !is_small && !is_keyword && words.numeral(at).is_none(),
            Takes::Chart => clause.is_empty() && self.chart_at(at).is_some(),
            Takes::Entries => !is_keyword && !token.is_separator() && !is_idle(&token.key),
            _ => !is_keyword,
        };
        if !may_begin {
            return false;
        }
        let has_arrived = self.arrives(|search| search.value_of(place, at, progress));
        has_arrived || !is_keyword && words.numeral(at).is_none_or(|_| param.takes != Takes::Word)
    }

    /// A value whose parameter has been named, or has a preposition. Says whether there is such a
    /// parameter, and no other that the word before could be for.
    pub(super) fn marked_value(
        &mut self,
        at: usize,
        progress: &Progress,
        introduced: &Introduced,
    ) -> bool {
        let params = &progress.clause.terms.params;
        let is_label = !introduced.is_by_marker;
        let is_a_value = |&&place: &&usize| match params[place].takes {
            Takes::Name(_) => {
                is_label && params[place].role == WordRole::Field && self.is_emptied(at)
            }
            Takes::Choice(_) => is_label && params[place].role == WordRole::Field,
            Takes::Number(_) | Takes::Flag | Takes::YesNo | Takes::Tally | Takes::Adjustment => {
                false
            }
            _ => true,
        };
        let values = introduced.params.iter().filter(is_a_value).copied().collect_vec();
        for &place in &values {
            let has_link = is_label && self.words.key(at) == "to" && at + 1 < self.words.len();
            self.value_of(place, at + usize::from(has_link), progress);
        }
        if is_label
            && self.words.key(at) == "to"
            && values.is_empty()
            && params[introduced.params[0]].role == WordRole::Field
        {
            self.introduced(at + 1, progress, introduced);
            return true;
        }
        values.len() == introduced.params.len()
    }

    fn is_emptied(&self, at: usize) -> bool {
        self.words.key(at) == "none"
    }

    /// The value of one parameter, whatever sort it takes.
    pub(super) fn value_of(&mut self, place: usize, at: usize, progress: &Progress) {
        let (words, param) = (self.words, &progress.clause.terms.params[place]);
        let Some(token) = words.get(at) else {
            return self.fail(at, error!("{} needs a value", param.noun));
        };
        match &param.takes {
            Takes::Text { .. } => self.rest_of_line(param, at, progress),
            _ if !matches!(token.shape, Shape::Word | Shape::Quoted | Shape::Label) => {
                self.fail_with(Failure::spare(token))
            }
            _ if param.role == WordRole::Field && self.is_emptied(at) => {
                self.give_text(param, "none", at + 1, progress)
            }
            Takes::Name(_) => self.labelled_name(place, at, progress),
            Takes::Choice(_) => self.choice(place, at, progress),
            Takes::Flag | Takes::YesNo => match self.yes_or_no(at, param) {
                Some(arg) => self.go_on(at + 1, progress, |search, progress| {
                    search.give(&mut progress.clause, param, arg)
                }),
                None => self.fail(
                    at,
                    error!("{} cannot be {}", param.noun, token.text).hint("say yes or no"),
                ),
            },
            Takes::Number(_) | Takes::Tally | Takes::Adjustment => {
                let mut focused = progress.clone();
                focused.clause.focus = param.group.clone();
                if !self.number_of(place, at, &focused) {
                    self.fail(at, error!("{} needs a number", param.noun));
                }
            }
            Takes::Date => self.date(param, at, progress),
            Takes::Dice => self.dice(param, at, at + 1, progress),
            Takes::Chart => self.chart(param, at, progress),
            Takes::Entries => self.entries(param, at, progress),
            Takes::Cause => self.cause(param, at, progress),
            _ if token.shape == Shape::Quoted => {
                self.give_text(param, &token.text, at + 1, progress)
            }
            Takes::Word => self.give_text(param, &token.text, at + 1, progress),
            Takes::Title => self.title(param, at, progress),
            Takes::Label | Takes::Value => self.label(param, at, progress),
            Takes::Kind | Takes::Command | Takes::Steps => self.fail_with(Failure::spare(token)),
        }
    }

    /// After `=`, a name may be added to a list, and is never part of a longer one.
    fn labelled_name(&mut self, place: usize, at: usize, progress: &Progress) {
        let param = &progress.clause.terms.params[place];
        let named = self.namer.exact(self.words, at, &|thing| param.accepts(&thing.kind));
        match named.filter(|_| param.many) {
            Some(named) => self.go_on(named.end, progress, |search, progress| {
                search.give(&mut progress.clause, param, named.things[0].id.into())
            }),
            None => self.argument(
                at,
                progress,
                Some(&Introduced { params: vec![place], is_by_marker: false }),
            ),
        }
    }

    /// A field judges for itself any word that is not one of its usual choices.
    fn choice(&mut self, place: usize, at: usize, progress: &Progress) {
        let (token, param) = (&self.words.tokens[at], &progress.clause.terms.params[place]);
        let introduced = Introduced { params: vec![place], is_by_marker: false };
        let senses = self.senses(at, progress, Some(&introduced));
        if senses.is_some_and(|(terms, _)| {
            terms.iter().any(|term| matches!(term.sense, Sense::Choice(_)))
        }) {
            self.keyword(at, progress, Some(&introduced));
            return;
        }
        let mut choices = param.choices().iter();
        let exact = choices.find(|word| fold(word) == fold(&token.text));
        match exact.map_or_else(|| matching::choose(&param.noun, &token.text, param.choices()), Ok)
        {
            Ok(word) if exact.is_some() || param.role != WordRole::Field => {
                self.give_text(param, word, at + 1, progress)
            }
            _ if param.role == WordRole::Field && !is_idle(&token.key) => {
                self.give_text(param, &token.text, at + 1, progress)
            }
            Ok(_) => self.fail_with(Failure::spare(token)),
            Err(error) => self.fail_with(Failure::in_word(token, error)),
        }
    }

    /// Where the words that are not the command's own come to an end.
    fn next_keyword(&self, at: usize, progress: &Progress) -> usize {
        let ends_it = |&next: &usize| {
            self.words.shape(next) == Some(Shape::Semicolon)
                || self.senses(next, progress, None).is_some()
        };
        (at + 1..self.words.len()).find(ends_it).unwrap_or(self.words.len())
    }

    /// The longest date that begins here, so that no era is left behind.
    fn date(&mut self, param: &Param, at: usize, progress: &Progress) {
        let words = self.words;
        let text = |length: usize| {
            if words[at].shape == Shape::Quoted {
                words.tokens[at].text.as_str()
            } else {
                words.typed(at, length)
            }
        };
        let ahead =
            words.from(at).iter().take_while(|token| token.shape != Shape::Semicolon).count();
        let most = if words[at].shape == Shape::Quoted { 1 } else { LONGEST_DATE.min(ahead) };
        let longest =
            (1..=most).rev().find_map(|length| Some((text(length).parse::<Date>().ok()?, length)));
        match (longest, text(self.next_keyword(at, progress) - at).parse::<Date>()) {
            (Some((date, length)), _) => {
                self.give_text(param, &date.spoken(), at + length, progress)
            }
            (None, Err(error)) => self.fail(at, error),
            (None, Ok(_)) => self.fail_with(Failure::spare(&words[at])),
        }
    }

    /// Dice notation, where a parameter takes it. Says whether the words look like any.
    pub(super) fn dice_value(&mut self, at: usize, progress: &Progress) -> bool {
        let (words, clause) = (self.words, &progress.clause);
        let Some(param) = clause
            .terms
            .params
            .iter()
            .find(|param| param.takes == Takes::Dice && clause.is_free(param))
        else {
            return false;
        };
        // At the start of a line it may have spaces in it.
        let end = if clause.is_empty() { self.next_keyword(at, progress) } else { at + 1 };
        let text = words.typed(at, end - at);
        let is_arithmetic = clause.is_empty()
            && !clause.terms.params.iter().any(Param::is_an_amount)
            && (text.contains('(')
                || !text.contains(|letter: char| letter.is_alphabetic() && letter != 'x'));
        if !looks_like_dice(text) && !is_arithmetic {
            return false;
        }
        self.dice(param, at, end, progress);
        true
    }

    /// Odds like `14:5`, where a parameter's choices are odds too. Says whether these are any.
    pub(super) fn ratio(&mut self, at: usize, progress: &Progress) -> bool {
        let is_a_ratio = |text: &str| {
            text.split_once(':').is_some_and(|(one, other)| is_number(one) && is_number(other))
        };
        let has_ratios = |param: &&Param| param.choices().iter().any(|choice| is_a_ratio(choice));
        let (text, mut params) = (self.words.typed(at, 1), progress.clause.terms.params.iter());
        let Some(param) = params.find(has_ratios).filter(|_| is_a_ratio(text)) else {
            return false;
        };
        self.give_text(param, text, at + 1, progress);
        true
    }

    fn dice(&mut self, param: &Param, at: usize, end: usize, progress: &Progress) {
        let text = self.words.typed(at, end - at);
        match text.parse::<Roll>() {
            Ok(_) => self.go_on(end, progress, |search, progress| {
                progress.clause.number_end = Some(end);
                search.give(&mut progress.clause, param, text.into())
            }),
            Err(error) => self.fail(end, error),
        }
    }

    /// The name of a chart, or what may be meant for one, and the place after it.
    fn chart_at(&self, at: usize) -> Option<(String, usize)> {
        let (words, game) = (self.words, self.namer.game);
        if words[at].shape == Shape::Quoted {
            return Some((words[at].text.clone(), at + 1));
        }
        let typed = |length: usize| tidy(words.typed(at, length));
        let lengths = || (1..=charts::LONGEST_NAME.min(words.len() - at)).rev();
        let names = charts::names(game).iter().map(|name| fold(name)).collect_vec();
        let is_hidden =
            |name: &str| self.namer.called(name).is_some_and(|thing| thing.is::<charts::Chart>());
        let whole = lengths()
            .find(|&length| names.contains(&fold(&typed(length))) || is_hidden(&typed(length)));
        let is_dice = looks_like_dice(words.typed(at, words.len() - at))
            || words[at].text.contains('(')
            || !words[at].text.contains(char::is_alphabetic);
        let begun = || {
            lengths()
                .find(|&length| names.iter().any(|name| name.starts_with(&fold(&typed(length)))))
        };
        let length = whole
            .or_else(|| begun().or(Some(1)).filter(|_| !is_dice && !is_grammar(words.key(at))))?;
        Some((typed(length), at + length))
    }

    fn chart(&mut self, param: &Param, at: usize, progress: &Progress) {
        let Some((typed, end)) = self.chart_at(at) else {
            return self.fail_with(Failure::spare(&self.words[at]));
        };
        // Finding a hidden chart would open the game to the rest of the line.
        match charts::find(&self.namer.game.clone(), &typed) {
            Ok((name, _)) => {
                let is_inferred = progress.is_inferred || fold(&name.to_string()) != fold(&typed);
                self.give_text(
                    param,
                    &name.to_string(),
                    end,
                    &Progress { is_inferred, ..progress.clone() },
                );
            }
            Err(error) => self.fail_with(Failure::in_word(&self.words[at], error)),
        }
    }

    /// `12`, `#12`, `entry 12`, `14-16` or `14 to 16`.
    fn entries(&mut self, param: &Param, at: usize, progress: &Progress) {
        let words = self.words;
        let at = at + usize::from(["entry", "entries"].contains(&words.key(at)));
        let number = |text: &str| text.trim_start_matches('#').parse::<u32>().ok();
        let (first, last, end) = match words.key(at).split_once('-') {
            Some((first, last)) if !first.is_empty() => (first, last, at + 1),
            _ if ["to", "-"].contains(&words.key(at + 1)) => {
                (words.key(at), words.key(at + 2), at + 3)
            }
            _ => (words.key(at), words.key(at), at + 1),
        };
        match (number(first), number(last)) {
            (Some(first), Some(last)) if first == last => {
                self.give_text(param, &first.to_string(), end, progress)
            }
            (Some(first), Some(last)) if first < last => {
                self.give_text(param, &format!("{first}-{last}"), end, progress)
            }
            _ => {
                let error = error!("`{}` needs the number of an entry", self.signature().verb);
                self.fail(at, error.hint("say 12, or 4-7; `journal` shows the numbers"));
            }
        }
    }

    /// The few words that say why something was lost.
    fn cause(&mut self, param: &Param, at: usize, progress: &Progress) {
        let (words, at) = (self.words, self.words.after_idle(at));
        let end = (at..words.len())
            .find(|&end| !words[end].is_word() || words[end].is_separator())
            .unwrap_or(words.len());
        let is_barred = |&at: &usize| {
            let key = words.key(at);
            is_grammar(key) && !is_idle(key) && key != "of"
                || key.contains(char::is_numeric)
                || words.numeral(at).is_some()
                || self.namer.exact(words, at, &|_| true).is_some()
        };
        match (at..end).find(is_barred) {
            None if at < end => {
                self.give_text(param, &tidy(words.typed(at, end - at)), end, progress)
            }
            None => self.fail(at, error!("the cause is missing")),
            Some(barred) => {
                let hint = "a cause is a few words, like `to disease`, with no name or number; put the rest in a `note`";
                self.fail_with(Failure::spare(&words[barred]).or_hint(hint));
            }
        }
    }

    fn title(&mut self, param: &Param, at: usize, progress: &Progress) {
        let first = &self.words[at];
        let is_of_the_game =
            || SPANS_OF_PLAY.contains(&&*first.key) || self.namer.kind_at(self.words, at).is_some();
        if param.is_outside_the_game && !first.is_capitalised() && is_of_the_game() {
            let error = error!(
                "`{}` would begin another campaign, called {}",
                self.signature().verb,
                self.words.typed(at, self.words.len() - at)
            );
            let way_out = "`next` moves the clock on, and `add` tracks a thing; for a campaign, put its name in quotes";
            return self.fail(self.words.len(), error.hint(way_out));
        }
        // A title may have a keyword in it, so it runs to the last.
        let is_a_marker = |&next: &usize| self.senses(next, progress, None).is_some();
        let end = (at + 1..self.words.len()).rfind(is_a_marker).unwrap_or(self.words.len());
        let is_idle_at =
            |next: usize| is_idle(self.words.key(next)) && !self.words[next].is_capitalised();
        let end = (at + 1..end).rfind(|&next| !is_idle_at(next)).unwrap_or(at) + 1;
        let words = self.words.from(at).until(end - at);
        match words.iter().find(|token| token.shape == Shape::Unclosed) {
            Some(quote) => self.fail_with(Failure::spare(quote)),
            None => self.give_text(param, &tidy(words.typed(0, words.len())), end, progress),
        }
    }

    /// The full name of a tracked thing, or else a name as a new one is read.
    fn label(&mut self, param: &Param, at: usize, progress: &Progress) {
        let words = self.words;
        let is_own_field = param.takes == Takes::Value;
        let at = if is_own_field || words[at].text == "A" || at + 1 == words.len() {
            at
        } else {
            words.after_idle(at).min(words.len() - 1)
        };
        let new_names = NewNames { words, terms: &progress.clause.terms, namer: self.namer };
        let has_figures = words[at].text.contains(char::is_numeric);
        if let Some(named) = self.namer.exact(words, at, &|_| true).filter(|_| !is_own_field) {
            let is_longer =
                new_names.at(at, Extent::Capitals).is_ok_and(|(_, end)| end > named.end);
            if !is_longer {
                return self.give_text(param, named.things[0].name.as_str(), named.end, progress);
            }
        }
        let is_a_value = is_own_field || param.role == WordRole::Field && has_figures;
        if !is_a_value && !new_names.may_begin(at) {
            return self.fail_with(Failure::spare(&words[at]));
        }
        let follows_a_count = at.checked_sub(2).and_then(|at| words.numeral(at)).is_some();
        if follows_a_count && !is_a_value && DIRECTIONS.contains(&&*words[at].text) {
            let error = error!("that can be read in two ways: {} may say where", words[at].text);
            return self.fail(at, error.hint("put a new name in quotes"));
        }
        let extent = match is_own_field {
            true if has_figures => Extent::OneWord,
            true => Extent::Words,
            false => Extent::Capitals,
        };
        match new_names.at(at, extent) {
            Ok((text, end)) => self.give_text(param, &text, end, progress),
            Err(failure) => self.fail_with(failure),
        }
    }

    /// After `force` and the verb itself, a word that is no field makes one. Says whether it has.
    pub(super) fn new_field(
        &mut self,
        at: usize,
        progress: &Progress,
        introduced: Option<&Introduced>,
    ) -> bool {
        let (words, clause) = (self.words, &progress.clause);
        let Some(make) = self.signature().more.and_then(|more| more.if_forced) else {
            return false;
        };
        let is_a_word = matches!(words[at].shape, Shape::Word | Shape::Label | Shape::Quoted)
            && !is_grammar(words.key(at));
        let is_a_name = self.namer.exact(words, at, &|_| true).is_some();
        let is_a_sentence = self.verb.synonym.is_some() || clause.subject.is_some();
        if !self.is_forced
            || is_a_sentence
            || clause.is_empty()
            || introduced.is_some()
            || !is_a_word
            || is_a_name
        {
            return false;
        }
        match (make(&words[at].text), words.get(at + 1)) {
            (Err(error), _) => self.fail(at, error),
            (Ok(param), None) => self.fail(at, error!("{} needs a value", param.noun)),
            (Ok(param), Some(value)) if value.shape == Shape::Quoted => {
                self.give_text(&param, &value.text, at + 2, progress)
            }
            (Ok(param), Some(_)) => self.label(&param, at + 1, progress),
        }
        true
    }
}
