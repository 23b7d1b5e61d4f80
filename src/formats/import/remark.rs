//! What a reader has to say of a file, beside what it has taken from it.

use itertools::Itertools;

use crate::base::text::{list, shorten};

/// How many things are named for one reason. The rest are counted.
const NAMED: usize = 12;

/// Everything in a file is used, refused, or named in one of these.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Remark {
    /// `why` follows "Left out, as": "hidden in the sheet".
    LeftOut { what: String, why: &'static str },
    /// How something was read, as a sentence.
    Note(String),
}

impl Remark {
    pub fn left_out(what: impl AsRef<str>, why: &'static str) -> Self {
        Self::LeftOut { what: shorten(what.as_ref(), 60).into(), why }
    }
}

/// A sentence for each reason that anything was left out.
pub fn omissions(remarks: &[Remark]) -> Vec<String> {
    let mut reasons = indexmap::IndexMap::<&str, Vec<&str>>::new();
    for remark in remarks {
        if let Remark::LeftOut { what, why } = remark {
            reasons.entry(why).or_default().push(what);
        }
    }
    let sentence = |(why, all): (&str, Vec<&str>)| {
        let all = all.into_iter().unique().collect_vec();
        let more = (all.len() > NAMED).then(|| format!("{} more", all.len() - NAMED));
        let named = all.iter().take(NAMED).map(|what| what.trim_end_matches('.').to_owned());
        format!("Left out, as {why}: {}.", list(named.chain(more), "and"))
    };
    reasons.into_iter().map(sentence).collect()
}

pub fn notes(remarks: &[Remark]) -> impl Iterator<Item = &String> {
    let notes = remarks.iter().filter_map(|remark| match remark {
        Remark::Note(note) => Some(note),
        Remark::LeftOut { .. } => None,
    });
    notes.unique()
}
