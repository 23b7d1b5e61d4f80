//! Doing slow work on a list while its reader is busy with what came before.

use std::sync::mpsc::channel;
use std::{iter, thread};

/// Enough that the threads seldom have to wake each other.
const BATCH: usize = 128;
const BATCHES_AHEAD: usize = 3;

/// Like `items.map(work)`, with the work done on another thread if one is to be had.
pub fn map_ahead<T: Send + 'static, U: Send + 'static>(
    mut items: impl Iterator<Item = T>,
    work: fn(T) -> U,
) -> impl Iterator<Item = U> {
    let ((to_worker, to_do), (to_reader, done)) = (channel::<Vec<T>>(), channel::<Vec<U>>());
    let do_batch = move |batch: Vec<T>| to_reader.send(batch.into_iter().map(work).collect());
    let worker = thread::Builder::new().spawn(move || to_do.into_iter().try_for_each(do_batch));
    let mut ahead = 0;
    let next_batch = move || {
        if worker.is_err() {
            return items.next().map(|item| vec![work(item)]);
        }
        while ahead < BATCHES_AHEAD
            && let batch = Vec::from_iter(items.by_ref().take(BATCH))
            && !batch.is_empty()
            && to_worker.send(batch).is_ok()
        {
            ahead += 1;
        }
        ahead = ahead.checked_sub(1)?;
        Some(done.recv().expect("the worker outlives its work"))
    };
    iter::from_fn(next_batch).flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_comes_in_its_turn_and_an_endless_list_can_be_left() {
        for length in [0, 1, BATCH, BATCH * BATCHES_AHEAD * 2 + 1] {
            assert!(map_ahead(0..length, |it| it * 2).eq((0..length).map(|it| it * 2)));
        }
        assert_eq!(map_ahead(0.., |it: u64| it + 1).nth(1_000), Some(1_001));
    }
}
