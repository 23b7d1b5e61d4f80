//! Doing slow work on a list while its reader is busy with what came before.

use std::ops::ControlFlow;
use std::sync::mpsc::channel;
use std::thread;

/// Enough that the threads seldom have to wake each other.
const BATCH: usize = 128;
const BATCHES_AHEAD: usize = 3;

/// Like `items.map(work).try_for_each(read)`, with the work done on another thread if one is to be
/// had. Each batch goes back to be dropped by the thread that made it, or the two would queue for
/// the allocator.
pub fn map_ahead<T: Send + 'static, U: Send + 'static, B>(
    mut items: impl Iterator<Item = T>,
    work: fn(&T) -> U,
    mut read: impl FnMut(&U) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let ((to_worker, to_do), (to_reader, done)) = (channel::<(Vec<T>, Vec<U>)>(), channel());
    let do_batch = move |(batch, mut results): (Vec<T>, Vec<U>)| {
        results.clear();
        results.extend(batch.iter().map(work));
        to_reader.send((batch, results))
    };
    if thread::Builder::new().spawn(move || to_do.into_iter().try_for_each(do_batch)).is_err() {
        return items.try_for_each(|item| read(&work(&item)));
    }
    let mut send = |spent| {
        let batch = Vec::from_iter(items.by_ref().take(BATCH));
        usize::from(!batch.is_empty() && to_worker.send((batch, spent)).is_ok())
    };
    let mut ahead: usize = (0..BATCHES_AHEAD).map(|_| send(Vec::new())).sum();
    while ahead > 0 {
        let (_, results) = done.recv().expect("the worker outlives its work");
        results.iter().try_for_each(&mut read)?;
        ahead = ahead - 1 + send(results);
    }
    ControlFlow::Continue(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_comes_in_its_turn() {
        for length in [0, 1, BATCH, BATCH * BATCHES_AHEAD * 2 + 1] {
            let mut seen = Vec::new();
            let keep = |&it: &usize| {
                seen.push(it);
                ControlFlow::<()>::Continue(())
            };
            assert!(map_ahead(0..length, |it| it * 2, keep).is_continue());
            assert!(seen.into_iter().eq((0..length).map(|it| it * 2)));
        }
    }

    #[test]
    fn an_endless_list_can_be_left() {
        let stop =
            |&it: &u64| if it > 1_000 { ControlFlow::Break(it) } else { ControlFlow::Continue(()) };
        assert_eq!(map_ahead(0.., |it| it + 1, stop), ControlFlow::Break(1_001));
    }
}
