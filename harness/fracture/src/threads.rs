//! The optional features: work shared between threads, and spans for a profiler.

/// Opens a span that lasts to the end of the block.
macro_rules! span {
    ($name:literal) => {
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!($name).entered();
    };
}
pub(crate) use span;

/// What `work` makes of each item, in order. Each thread has one set of `Buffers`, which must not
/// affect what is made.
pub(crate) fn map<Item: Send, Buffers: Default, Made: Send>(
    items: impl IntoIterator<Item = Item, IntoIter: ExactSizeIterator + Send>,
    work: impl Fn(&mut Buffers, Item) -> Made + Sync,
) -> Vec<Made> {
    let items = items.into_iter();
    #[cfg(feature = "parallel")]
    if items.len() > 1 && can_share() {
        return shared(items, work);
    }
    let mut buffers = Buffers::default();
    items.map(|item| work(&mut buffers, item)).collect()
}

/// Both, at once if `is_large` says that each is worth waking a thread for.
pub(crate) fn join<Made: Send>(
    is_large: bool,
    a: impl FnOnce() -> Made + Send,
    b: impl FnOnce() -> Made + Send,
) -> [Made; 2] {
    #[cfg(feature = "parallel")]
    if is_large && can_share() {
        return rayon::join(a, b).into();
    }
    let _ = is_large;
    [a(), b()]
}

#[cfg(feature = "parallel")]
fn can_share() -> bool {
    rayon::current_num_threads() > 1
}

/// Items are taken one at a time, so a thread that wakes late delays nothing.
#[cfg(feature = "parallel")]
fn shared<Item: Send, Buffers: Default, Made: Send>(
    items: impl ExactSizeIterator<Item = Item> + Send,
    work: impl Fn(&mut Buffers, Item) -> Made + Sync,
) -> Vec<Made> {
    let threads = rayon::current_num_threads().min(items.len());
    let mut made: Vec<Option<Made>> = (0..items.len()).map(|_| None).collect();
    let queue = std::sync::Mutex::new(items.zip(&mut made));
    let next = || queue.lock().ok()?.next();
    let take_turns = || {
        let mut buffers = Buffers::default();
        while let Some((item, slot)) = next() {
            *slot = Some(work(&mut buffers, item));
        }
    };
    rayon::in_place_scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(|_| take_turns()));
        take_turns();
    });
    made.into_iter().flatten().collect()
}
