//! Counts work, and suspends the solve when a slice (the work allowed to one call) is spent.
//!
//! The solve is one `async` function, so that the compiler keeps its place between frames. No executor is involved.

use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};
use std::task::Poll;

/// The work left in this slice. Each step states its cost, in units of about a nanosecond on one core of an AMD EPYC.
#[derive(Default)]
pub(super) struct WorkBudget {
    /// The units of work that are left. It is atomic only so that a solver can move between threads.
    left: AtomicIsize,
}

impl WorkBudget {
    pub(super) fn refill(&self, work: usize) {
        self.left.store(isize::try_from(work).unwrap_or(isize::MAX), Relaxed);
    }

    /// Waits for a slice with work left in it, and takes `work` from that. The last step of a slice may overdraw it.
    #[inline]
    pub(super) fn spend(&self, work: usize) -> impl Future<Output = ()> {
        std::future::poll_fn(move |_| {
            let left = self.left.load(Relaxed);
            if left <= 0 {
                return Poll::Pending;
            }
            self.left.store(left.saturating_sub_unsigned(work), Relaxed);
            Poll::Ready(())
        })
    }

    /// Calls `step` on each index below `count`, in order, at a cost of `work` each.
    pub(super) async fn for_each(&self, count: usize, work: usize, mut step: impl FnMut(usize)) {
        /// The number of steps that are paid for at once, so that the counting costs little.
        const BATCH: usize = 64;
        for start in (0..count).step_by(BATCH) {
            let batch = start..count.min(start + BATCH);
            self.spend(work * batch.len()).await;
            batch.for_each(&mut step);
        }
    }

    /// Returns what `make` gives for each index below `count`, at a cost of `work` each.
    pub(super) async fn map<T>(&self, count: usize, work: usize, mut make: impl FnMut(usize) -> T) -> Vec<T> {
        let mut made = Vec::with_capacity(count);
        self.for_each(count, work, |index| made.push(make(index))).await;
        made
    }
}
