//! Something that has been worked out from a draft, kept for as long as it would come out the same.

use std::any::Any;
use std::cell::RefCell;

use super::{Audience, Draft};

/// It holds one thing at a time. A copy of a draft starts without it.
#[derive(Default)]
pub(super) struct Memo(RefCell<Option<(Sight, Box<dyn Any>)>>);

/// All that decides which things a draft can see.
#[derive(PartialEq)]
struct Sight {
    audience: Audience,
    sees_everything: bool,
    secrets_named: usize,
}

impl Clone for Memo {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Draft<'_> {
    /// Lends what was last left here, unless the draft has changed since, or what it can see.
    pub fn with_memo<T: Any + Default, R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let sight = Sight {
            audience: self.audience,
            sees_everything: self.has_peeked.is_some(),
            secrets_named: self.secrets_named.borrow().len(),
        };
        let kept = self.memo.0.take().filter(|(then, _)| *then == sight);
        let mut memo = kept.and_then(|(_, memo)| memo.downcast::<T>().ok()).unwrap_or_default();
        let done = work(&mut memo);
        self.memo.0.replace(Some((sight, memo)));
        done
    }
}
