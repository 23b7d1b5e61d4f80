//! The rule set of a book that has mistakes: its own commands tell of them, and all else goes on.

use std::rc::Rc;

use itertools::Itertools;

use crate::base::text::keyword;
use crate::base::value::Value;
use crate::engine::command::{Rule, Signature};
use crate::engine::kinds::FieldSet;
use crate::engine::prelude::*;
use crate::model::{Field, Kind, Thing};
use crate::rulebook::limits;
use crate::rulebook::read::{Page, plain_text};
use crate::rulebook::syntax::parse;

struct Unreadable {
    kind: Kind,
    fault: Error,
}

pub fn rule_set(name: &str, text: &str, fault: Error) -> RuleSet {
    let text = plain_text(if text.len() > limits::BYTES { "" } else { text });
    let tree = parse(&text, &Page::read(&text).blocks, &mut Vec::new());
    let title = format!("a rulebook with mistakes, which `check {name}` lists");
    let mut set = RuleSet::new(name.to_owned(), title.clone(), "");
    for verb in
        tree.rules.iter().map(|rule| keyword(&rule.name.key)).chain(["next".into()]).unique()
    {
        let unplayed = fault.clone();
        let signature = Signature {
            verb: verb.into(),
            about: format!("This is of {title}.").into(),
            is_verbatim: true,
            fault: Some(fault.clone()),
            ..Signature::default()
        };
        let action: Rule = Rc::new(move |_, _| Err(unplayed.clone()));
        set = set.commands([Command { signature: signature.into(), action }]);
    }
    let kinds = tree.kinds.iter().filter(|kind| !kind.is_extension).map(|kind| &kind.name.key);
    for kind in kinds.unique().filter(|kind| !["side", "game"].contains(&kind.as_str())) {
        set.field_sets.push(Rc::new(Unreadable {
            kind: format!("{name}:{kind}").into(),
            fault: fault.clone(),
        }));
    }
    set.agenda(move |_, _| Err(fault.clone()))
}

impl FieldSet for Unreadable {
    fn kind(&self) -> Kind {
        self.kind.clone()
    }

    fn fields(&self) -> &[Field] {
        &[]
    }

    fn check_usable(&self) -> Result<()> {
        Err(self.fault.clone())
    }

    fn get(&self, _: &Thing, _: &Field, _: &Game) -> Option<Value> {
        None
    }

    fn set(&self, _: Id, _: &Field, _: &str, _: &mut Game) -> Result<()> {
        self.check_usable()
    }

    fn settle(&self, _: Id, _: &Edit, _: &mut Play) -> Result<()> {
        self.check_usable()
    }

    fn summary(&self, _: &Thing, _: &Game) -> Result<Phrase> {
        Ok("its book has a mistake".into())
    }

    fn derived(&self, _: &Thing, _: &Game) -> Result<Values> {
        Ok(Values::default())
    }

    fn is_in_use(&self, _: &Thing, _: &Game) -> bool {
        true
    }

    fn loses(&self) -> Option<&str> {
        None
    }
}
