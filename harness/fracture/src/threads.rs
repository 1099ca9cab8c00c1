//! Work that is shared between threads, and spans for a profiler.

use std::cell::Cell;
use std::sync::Mutex;

/// Opens a span that lasts to the end of the block.
macro_rules! span {
    ($name:literal) => {
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!($name).entered();
    };
}
pub(crate) use span;

thread_local! {
    static INSTALLED: Cell<Option<Threads>> = const { Cell::new(None) };
}

/// A thread pool that a break shares its work with, such as a game engine's.
#[derive(Debug, Clone, Copy)]
pub struct Threads {
    count: usize,
    run: fn(usize, &(dyn Fn() + Sync)),
}

impl Threads {
    /// A pool that keeps all work on the calling thread.
    pub const ONE: Self = Self::new(1, |_, work| work());

    /// Describes a pool of `count` threads, the caller among them. `run(helpers, work)` has to call `work` on the
    /// calling thread and in `helpers` other tasks, and return when all have ended.
    pub const fn new(count: usize, run: fn(usize, &(dyn Fn() + Sync))) -> Self {
        Self { count, run }
    }

    /// Runs `work`, and lets any break inside it use these threads.
    pub fn install<Made>(self, work: impl FnOnce() -> Made) -> Made {
        struct Restore(Option<Threads>);
        impl Drop for Restore {
            fn drop(&mut self) {
                INSTALLED.set(self.0);
            }
        }
        let _restore = Restore(INSTALLED.replace(Some(self)));
        work()
    }

    /// Returns what `work` makes of each item, in order, on the threads that a break would use here.
    pub fn map<Item: Send, Made: Send>(items: Vec<Item>, work: impl Fn(Item) -> Made + Sync) -> Vec<Made> {
        map(items, |(), item| work(item))
    }

    #[cfg(not(feature = "parallel"))]
    fn by_default() -> Self {
        Self::ONE
    }

    #[cfg(feature = "parallel")]
    fn by_default() -> Self {
        Self::new(rayon::current_num_threads(), |helpers, work| {
            rayon::in_place_scope(|scope| {
                (0..helpers).for_each(|_| scope.spawn(|_| work()));
                work();
            });
        })
    }
}

/// Returns what `work` makes of each item, in order. Each thread has one set of `Buffers`, which must not
/// affect what is made.
pub(crate) fn map<Item: Send, Buffers: Default, Made: Send>(
    items: impl IntoIterator<Item = Item, IntoIter: ExactSizeIterator + Send>,
    work: impl Fn(&mut Buffers, Item) -> Made + Sync,
) -> Vec<Made> {
    let (items, threads) = (items.into_iter(), INSTALLED.get().unwrap_or_else(Threads::by_default));
    let count = threads.count.min(items.len());
    if count <= 1 {
        let mut buffers = Buffers::default();
        return items.map(|item| work(&mut buffers, item)).collect();
    }
    let mut made: Vec<Option<Made>> = (0..items.len()).map(|_| None).collect();
    // Items are taken one at a time, so a thread that wakes late delays nothing.
    let queue = Mutex::new(items.zip(&mut made));
    let next = || queue.lock().ok()?.next();
    let take_turns = || {
        let mut buffers = Buffers::default();
        while let Some((item, slot)) = next() {
            *slot = Some(work(&mut buffers, item));
        }
    };
    (threads.run)(count - 1, &|| Threads::ONE.install(take_turns));
    drop(queue);
    made.into_iter().flatten().collect()
}

/// Runs both closures, at once if `is_large` says that each is worth waking a thread for.
pub(crate) fn join<Made: Send>(
    is_large: bool,
    a: impl FnOnce() -> Made + Send,
    b: impl FnOnce() -> Made + Send,
) -> [Made; 2] {
    if !is_large {
        return [a(), b()];
    }
    let both: [Box<dyn FnOnce() -> Made + Send>; 2] = [Box::new(a), Box::new(b)];
    let mut made = map(both, |(), work| work());
    [made.swap_remove(0), made.swap_remove(0)]
}
