//! Which parameter a name fills.

use itertools::Itertools;

use super::clause::{Latest, given_twice};
use super::keywords::narrow;
use super::{Introduced, Progress, Search};
use crate::base::error::{Result, error};
use crate::base::text::Text;
use crate::engine::command::{Arg, Bare, Param, Stance, WordRole};
use crate::engine::jargon::Voice;
use crate::language::english::is_grammar;
use crate::language::failure::Failure;
use crate::language::names::{Class, Named, check_how_many};
use crate::language::terms::{Sense, Spelling, Term};
use crate::language::verbs::Form;
use crate::model::{Kind, Thing};

/// The parameters for names that the next words may be for.
pub(super) fn open_to_names<'p>(
    progress: &'p Progress,
    introduced: Option<&Introduced>,
) -> Vec<&'p Param> {
    let params = progress.clause.terms.params.iter().enumerate();
    let is_open = |(at, param): &(usize, &Param)| {
        param.names().is_some()
            && introduced.map_or(!param.is_marked(), |introduced| introduced.params.contains(at))
    };
    params.filter(is_open).map(|(_, param)| param).collect()
}

fn takes_all(param: &Param, named: &Named) -> bool {
    named.things.iter().all(|thing| param.accepts(&thing.kind))
}

impl<'a> Search<'a> {
    pub(super) fn is_a_name(&self, at: usize) -> bool {
        let (namer, words) = (self.namer, self.words);
        namer.exact(words, at, &|_| true).is_some()
            || !matches!(namer.begun(words, at, &|_| true), Ok(None))
    }

    pub(super) fn take_subject(&self, progress: &mut Progress, subject: &Named) -> Result<()> {
        let terms = progress.clause.terms.clone();
        let has_an_actor = terms.params.iter().any(Param::is_actor);
        let may_be_the_subject = |param: &&Param| match (self.verb.form, self.verb.voice()) {
            (Form::Noun, _) => true,
            (_, Voice::Passive) => param.stance == Stance::Target,
            (_, Voice::Question) if !has_an_actor => param.stance == Stance::Target,
            _ => param.is_actor(),
        };
        let mut params = terms.params.iter().filter(may_be_the_subject);
        let Some(param) = params.find(|param| takes_all(param, subject)) else {
            let (thing, verb) = (subject.things[0], &self.signature().verb);
            let error =
                error!("the {} {} cannot be the subject of `{verb}`", thing.kind, thing.name);
            // How `check FILE` goes is no help to `Milice checks morale`.
            let is_a_rule = self.verb.set.command(verb).is_some();
            return Err(if is_a_rule {
                error
            } else {
                error.hint("`help` lists the commands of the game")
            });
        };
        let subject = self.as_owed(subject.clone(), param);
        self.give_names(progress, param, &subject)?;
        progress.clause.close_subject()
    }

    /// A whole class stands for those of its members that owe this command, if any does.
    fn as_owed<'t>(&self, mut named: Named<'t>, param: &Param) -> Named<'t> {
        if named.is_a_class {
            let owing = self.owing.things(self.verb, &param.key);
            narrow(&mut named.things, |thing| owing.contains(&thing.id));
        }
        named
    }

    fn give_names(&self, progress: &mut Progress, param: &Param, named: &Named) -> Result<()> {
        let is_a_list = named.things.len() > 1 || !progress.clause.is_free(param);
        if is_a_list
            && !param.many
            && (!self.signature().has_steps || param.role == WordRole::Field)
        {
            return Err(error!("`{}` takes one {} at a time", self.signature().verb, param.noun));
        }
        check_how_many(progress.clause.args.0.len() + named.things.len())?;
        for thing in &named.things {
            self.give(&mut progress.clause, param, thing.id.into())?;
        }
        let kind = named.things.last().map(|thing| thing.kind.clone());
        progress.note_name(param, kind, named.end);
        progress.is_inferred |= named.is_inferred;
        Ok(())
    }

    /// Tracked things that are named in full, as a run or as a class. Says whether that settles
    /// what the words are, so that no keyword need be tried.
    pub(super) fn tracked_things(
        &mut self,
        at: usize,
        progress: &Progress,
        introduced: Option<&Introduced>,
    ) -> bool {
        let (namer, words) = (self.namer, self.words);
        let mut open = open_to_names(progress, introduced);
        open.extend(self.list_in_progress(at, progress).filter(|_| introduced.is_none()));
        let passes = |thing: &Thing| open.iter().any(|param| param.accepts(&thing.kind));
        let keyword = self.senses(at, progress, introduced);
        if self.all_or_class(at, progress, introduced, keyword.is_some()) {
            return true;
        }
        // In `dig sap north` the kind is a keyword, and not part of the name.
        let is_a_choice = |terms: &[Term]| {
            terms.iter().any(|term| match term.sense {
                Sense::Choice(_) => term.spelling != Spelling::Synonym,
                Sense::Label => progress.clause.terms.params[term.param].role == WordRole::Field,
                _ => false,
            })
        };
        let has_a_choice = |named: &Named| {
            (at..named.end).any(|at| {
                self.senses(at, progress, introduced).is_some_and(|(terms, _)| is_a_choice(&terms))
            })
        };
        let with_kind = namer.with_kind(words, at, &passes);
        let with_kind = with_kind.filter(|named| {
            introduced.is_some() && named.end == words.len() || !has_a_choice(named)
        });
        let exact = namer.exact(words, at, &passes);
        let of_a_whole = match &exact {
            Some(named) => self.whole_before(named, &open, progress),
            None => match self.components(at, &open, progress) {
                Ok(named) => named,
                Err(error) => {
                    // It is the cause, however far another reading has got.
                    let reached = usize::MAX;
                    self.fail_with(Box::new(Failure {
                        reached,
                        ..*Failure::in_word(&words[at], error)
                    }));
                    return true;
                }
            },
        };
        if of_a_whole
            .is_some_and(|it| self.arrives(|search| search.place(&it, progress, introduced)))
        {
            return true;
        }
        let run =
            namer.run(words, at, &passes).filter(|_| self.senses(at + 1, progress, None).is_none());
        let longer = [run, with_kind]
            .into_iter()
            .flatten()
            .filter(|named| exact.as_ref().is_none_or(|exact| exact.end < named.end));
        for named in longer.collect_vec() {
            if self.arrives(|search| search.place(&named, progress, introduced)) {
                return true;
            }
        }
        let keyword_end = keyword.as_ref().map_or(at, |(_, end)| *end);
        let Some(named) = exact.filter(|named| named.end >= keyword_end) else { return false };
        let is_spelt_so = words.typed(at, named.end - at) == named.things[0].name.as_str();
        let is_seldom_named =
            |param: &&Param| param.bare == Bare::Rare || !takes_all(param, &named);
        if named.end == keyword_end && !is_spelt_so && open.iter().all(is_seldom_named) {
            return false;
        }
        let has_arrived = self.arrives(|search| search.place(&named, progress, introduced));
        // A word that is a name and a keyword is the name, if it is spelt just as the name is.
        let is_weak = |term: &Term| {
            let is_rare = progress.clause.terms.params[term.param].bare == Bare::Rare;
            term.spelling != Spelling::Own
                || is_rare
                || matches!(term.sense, Sense::StandIn(_) | Sense::Label)
        };
        match keyword {
            Some((terms, end)) if end == named.end => {
                has_arrived && (is_spelt_so || terms.iter().all(is_weak))
            }
            _ if is_grammar(words.key(at)) && named.end == at + 1 => has_arrived && is_spelt_so,
            _ => true,
        }
    }

    /// The parameter that the name just before a place has filled, if more may join it.
    pub(super) fn list_in_progress<'p>(
        &self,
        at: usize,
        progress: &'p Progress,
    ) -> Option<&'p Param> {
        let clause = &progress.clause;
        let latest = clause.latest.as_ref().filter(|_| clause.follows_a_name(at))?;
        clause
            .terms
            .params
            .iter()
            .find(|param| param.key == latest.key && param.role != WordRole::Field)
    }

    /// `all`, `both sides`, `the French guns`, `the mine`.
    fn all_or_class(
        &mut self,
        at: usize,
        progress: &Progress,
        introduced: Option<&Introduced>,
        is_keyword: bool,
    ) -> bool {
        let words = self.words;
        let open = open_to_names(progress, introduced);
        if open.is_empty() || !self.signature().acts {
            return false;
        }
        let is_named_so = |class: &Class| {
            self.namer.exact(words, at, &|_| true).is_some_and(|named| named.end >= class.end)
        };
        let is_for_it = |class: &Class| {
            class
                .members
                .first()
                .is_some_and(|thing| open.iter().any(|param| param.accepts(&thing.kind)))
        };
        let class =
            self.namer.class(words, at).filter(|class| is_for_it(class) && !is_named_so(class));
        // `the sap north` is a name with its kind.
        let class =
            class.filter(|class| self.namer.with_kind(words, class.end - 1, &|_| true).is_none());
        let found = match class {
            Some(class) => self.owing.members(class, self.verb),
            None if words.key(at) == "all" && !is_keyword => self.all(at, &open),
            None => return false,
        };
        match found {
            Ok(named) => {
                let is_as_owed = named.is_a_class && named.end == at + 1;
                let progress = Progress { is_as_owed, ..progress.clone() };
                self.place(&named, &progress, introduced);
            }
            Err(error) => self.fail(at, error),
        }
        true
    }

    /// Everything that owes this command; or for a command of no rule set, everything of its kind.
    fn all(&self, at: usize, open: &[&Param]) -> Result<Named<'a>> {
        let game = self.namer.game;
        let owing = open
            .iter()
            .map(|param| self.owing.things(self.verb, &param.key))
            .find(|ids| !ids.is_empty());
        let things = match (owing, open[0].names().map(|names| &names.kinds[..])) {
            (Some(ids), _) => ids.into_iter().filter_map(|id| game.thing(id)).collect(),
            (None, Some([kind])) if open[0].many => {
                game.things().filter(|thing| thing.kind == *kind).collect()
            }
            _ => Vec::new(),
        };
        if things.is_empty() {
            let verb = &self.signature().verb;
            return Err(error!("nothing owes a `{verb}`, so all is none")
                .hint("name those that you mean; `due` lists what is owed"));
        }
        Ok(Named { things, start: at, end: at + 1, is_inferred: true, is_a_class: true })
    }

    /// Follows each parameter that some names can fill.
    pub(super) fn place(
        &mut self,
        named: &Named,
        progress: &Progress,
        introduced: Option<&Introduced>,
    ) {
        let clause = &progress.clause;
        let fitting = open_to_names(progress, introduced)
            .into_iter()
            .filter(|param| takes_all(param, named))
            .collect_vec();
        let mut free = fitting.iter().copied().filter(|param| clause.is_free(param)).collect_vec();
        // Names fill their parameters in order, but fields have none.
        if introduced.is_none() && free.first().is_some_and(|first| first.role != WordRole::Field) {
            free.truncate(1);
        }
        narrow(&mut free, |param| param.bare == Bare::Usual);
        for param in &free {
            let named = self.as_owed(named.clone(), param);
            self.go_on(named.end, progress, |search, progress| {
                search.give_names(progress, param, &named)
            });
        }
        let start = clause.latest.as_ref().map_or(0, |latest| latest.end);
        let is_adjacent = introduced.is_none() && self.words.after_idle(start) >= named.start;
        let list = self.list_in_progress(start, progress).filter(|_| is_adjacent);
        let list =
            list.filter(|param| takes_all(param, named) && self.may_join(param, named, progress));
        if let Some(param) = list {
            self.go_on(named.end, progress, |search, progress| {
                progress.clause.joined = Some((param.key.clone(), named.things[0].kind.clone()));
                search.give_names(progress, param, named)
            });
        } else if free.is_empty() {
            let thing = named.things[0];
            let error = match fitting.first() {
                Some(param) if param.role == WordRole::Field => given_twice(param),
                _ => error!("{} is one {} too many", thing.name, thing.kind),
            };
            self.fail(named.start, error);
        }
    }

    /// Without `and`, a name joins the one before only in a list, or where it could be nothing else.
    fn may_join(&self, param: &Param, named: &Named, progress: &Progress) -> bool {
        let (clause, kind) = (&progress.clause, &named.things[0].kind);
        let is_alike =
            clause.latest.as_ref().is_some_and(|latest| latest.kind.as_ref() == Some(kind));
        let has_a_rival = clause.terms.params.iter().any(|other| {
            other.key != param.key
                && !other.is_marked()
                && other.role != WordRole::Field
                && other.accepts(kind)
        });
        param.many || is_alike && !has_a_rival && self.signature().has_steps
    }

    /// After a comma or `and`: the next member of a list. Says whether there is one.
    pub(super) fn more_of_a_list(&mut self, at: usize, progress: &Progress) -> bool {
        let (namer, words) = (self.namer, self.words);
        let end = progress.clause.latest.as_ref().map_or(0, |latest| latest.end);
        let Some(param) = self.list_in_progress(end, progress) else { return false };
        let passes = |thing: &Thing| param.accepts(&thing.kind);
        let at = if namer.exact(words, at, &passes).is_some() { at } else { words.after_idle(at) };
        let named = namer.run(words, at, &passes).or_else(|| namer.with_kind(words, at, &passes));
        let named = named.or_else(|| namer.exact(words, at, &passes));
        let named = named.or_else(|| self.components(at, &[param], progress).ok().flatten());
        let is_keyword = self.senses(at, progress, None).is_some();
        let begun = || namer.begun(words, at, &passes).ok().flatten().filter(|_| !is_keyword);
        let Some(named) = named.or_else(begun) else { return false };
        self.go_on(named.end, progress, |search, progress| {
            search.give_names(progress, param, &named)
        });
        true
    }

    /// A rulebook's type, which stands where a name would.
    pub(super) fn stand_in(
        &mut self,
        place: usize,
        word: &Text,
        end: usize,
        progress: &Progress,
        introduced: Option<&Introduced>,
    ) {
        let clause = &progress.clause;
        let has_it =
            |param: &&Param| param.names().is_some_and(|names| names.stand_ins.contains(word));
        let first = open_to_names(progress, introduced)
            .into_iter()
            .filter(has_it)
            .find(|param| clause.is_free(param));
        let param = &clause.terms.params[place];
        let joins = param.many
            && clause.latest.as_ref().is_some_and(|latest| latest.key == param.key)
            && introduced.is_none();
        if first.is_none_or(|first| first.key != param.key) && !joins {
            return self.fail(end - 1, error!("{word} is one too many"));
        }
        let kind = param.names().and_then(|names| names.kinds.first().cloned());
        self.go_on(end, progress, |search, progress| {
            if joins {
                progress.clause.joined = kind.clone().map(|kind| (param.key.clone(), kind));
            }
            search.give(&mut progress.clause, param, Arg::Text(word.clone()))?;
            progress.note_name(param, kind, end);
            Ok(())
        });
    }
}

impl Progress {
    pub(super) fn note_name(&mut self, param: &Param, kind: Option<Kind>, end: usize) {
        if param.role == WordRole::Field {
            return;
        }
        self.head.get_or_insert_with(|| param.key.clone());
        self.clause.latest = Some(Latest { key: param.key.clone(), kind, end });
        self.clause.focus = None;
    }
}
