//! A parallel map, which shares the mending of a level's shapes among the cores.

use std::num::NonZero;
use std::thread;

use crate::stopping::STACK_BYTES;

/// Maps items in parallel, and returns the results in order, or the first error.
///
/// It starts threads of its own, since a replay may limit rayon's pool to the one thread that is waiting here.
pub(super) fn try_map<T: Sync, R: Send, E: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let work = &|share: &[T]| share.iter().map(&work).collect::<Result<Vec<R>, E>>();
    thread::scope(|scope| {
        let start =
            |share| (share, thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || work(share)));
        let started: Vec<_> = items.chunks(items.len().div_ceil(cores).max(1)).map(start).collect();
        let mut all = Vec::new();
        for (share, thread) in started {
            all.extend(match thread {
                Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?,
                Err(_) => work(share)?,
            });
        }
        Ok(all)
    })
}
