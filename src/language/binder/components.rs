//! Parts of a thing that the line has named.

use super::{Progress, Search};
use crate::base::error::{Result, error};
use crate::base::text::Text;
use crate::engine::command::Param;
use crate::language::names::Named;
use crate::model::Thing;
use itertools::Itertools;

impl<'a> Search<'a> {
    /// Components of a thing that the line has named. After `with` they are the first such thing's,
    /// and after `into` the last one's. Otherwise only one may have them.
    pub(super) fn components(
        &self,
        at: usize,
        open: &[&Param],
        progress: &Progress,
    ) -> Result<Option<Named<'a>>> {
        // What takes any kind, like `show`, has no use for a thing and its part together.
        let is_particular = |param: &Param| param.names().is_some_and(|it| !it.kinds.is_empty());
        let args = &progress.clause.args;
        let of_whole = |whole: &'a Thing| {
            let is_its_whole = |key: &Text| args.all(key).any(|arg| arg.id() == Some(whole.id));
            let open = open
                .iter()
                .filter(|it| is_particular(it) && it.whole.as_ref().is_none_or(is_its_whole));
            let passes = |part: &Thing| open.clone().any(|param| param.accepts(&part.kind));
            self.namer.components(self.words, at, whole, &passes)
        };
        let wholes = args.ids().filter_map(|id| self.namer.game.thing(id));
        let wholes = wholes.filter(|whole| {
            !whole.is_component() || open.iter().all(|it| !it.accepts(&whole.kind))
        });
        let mut found = wholes.filter_map(of_whole).collect_vec();
        let before = (0..at)
            .rev()
            .map(|at| self.words.key(at))
            .find(|word| !["the", "its", "his"].contains(word));
        match &found[..] {
            _ if open.iter().any(|it| it.is_marked())
                || matches!(before, Some("with" | "using")) =>
            {
                Ok(found.into_iter().next())
            }
            [one, .., other]
                if before != Some("into") && one.things[0].id != other.things[0].id =>
            {
                let [one, other] = [one, other].map(|named| named.things[0].name.typed());
                Err(error!("that could be {one} or {other}")
                    .hint("put `with` before the first one's, and `into` before the other's"))
            }
            _ => Ok(found.pop()),
        }
    }

    /// In `hit Atlas Left Arm`, the whole that a component's name begins with, if that is wanted first.
    pub(super) fn whole_before(
        &self,
        named: &Named,
        open: &[&Param],
        progress: &Progress,
    ) -> Option<Named<'a>> {
        let part = Some(named.things[0]).filter(|part| part.is_component())?;
        let whole = self.namer.game.top_of(part);
        let mut earlier = open.iter().take_while(|param| !param.accepts(&part.kind));
        earlier.find(|param| progress.clause.is_free(param) && param.accepts(&whole.kind))?;
        self.namer.exact(self.words, named.start, &|thing| thing.id == whole.id)
    }
}
