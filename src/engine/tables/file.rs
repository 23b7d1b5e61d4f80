//! A file that the referee edits by hand: house rules for a set, a chart, or a rulebook.

use std::any::Any;
use std::cell::OnceCell;
use std::path::PathBuf;
use std::rc::Rc;

use crate::base::error::Result;
use crate::base::files;
use crate::base::text::Text;

pub struct TableFile {
    pub path: PathBuf,
    /// The name of its chart.
    pub name: String,
    /// The rule set whose house rules it holds. Any other file is a chart.
    pub set: Option<Text>,
    /// It is the campaign's own, rather than one for all campaigns.
    pub is_own: bool,
    pub text: Result<Rc<str>>,
    pub parsed: OnceCell<Result<Box<dyn Any>>>,
}

impl TableFile {
    pub fn is_book(&self) -> bool {
        files::extension(&self.path) == "md"
    }

    pub fn checksum(&self) -> Option<u32> {
        Some(crc32fast::hash(self.text.as_ref().ok()?.as_bytes()))
    }

    pub fn text(&self) -> Result<&str> {
        self.text.as_deref().map_err(Clone::clone)
    }

    /// What `parse` makes of it, which is worked out once.
    pub fn parsed<T: Any>(&self, parse: impl FnOnce(&str) -> Result<T>) -> Result<&T> {
        let parsed = self.parsed.get_or_init(|| Ok(Box::new(parse(self.text()?)?)));
        let parsed = parsed.as_ref().map_err(Clone::clone)?;
        Ok(parsed.downcast_ref().expect("a file is only ever read as one thing"))
    }
}
