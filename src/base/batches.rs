//! A list that is made only as far as it is read.

use std::cell::LazyCell;

type Batch<T> = LazyCell<Vec<T>, Box<dyn FnOnce() -> Vec<T>>>;

/// Each batch is made when a reader first comes to it. Most runs of the program are for one
/// command, and making all the others would take longer than that command does.
pub struct Batches<T>(Vec<Batch<T>>);

impl<T> Default for Batches<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Batches<T> {
    pub fn and<I: Into<Vec<T>>>(mut self, make: impl FnOnce() -> I + 'static) -> Self {
        self.0.push(LazyCell::new(Box::new(|| make().into())));
        self
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.0.iter().flat_map(|batch| batch.iter())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_makes_no_batch_beyond_what_it_finds() {
        let too_far = || -> Vec<u32> { panic!("made too soon") };
        let list = Batches::default().and(|| [1, 2]).and(|| [3]).and(too_far);
        assert_eq!(list.iter().position(|&item| item == 3), Some(2));
    }
}
