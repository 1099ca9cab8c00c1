//! Runs work on Bevy's thread pools, within a frame or in the background.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use bevy::tasks::{AsyncComputeTaskPool, ComputeTaskPool, TaskPool};
use shatterbench_fracture::Threads;

pub(crate) fn frame_threads() -> usize {
    ComputeTaskPool::try_get().map_or(1, |pool| pool.thread_num())
}

/// Runs work that the frame waits for, and lets that work use the compute pool's threads.
pub(crate) fn in_frame<Made>(work: impl FnOnce() -> Made) -> Made {
    let threads = Threads::new(frame_threads(), |helpers, work| {
        ComputeTaskPool::get().scope(|scope| {
            (0..helpers).for_each(|_| scope.spawn(async move { work() }));
            work();
        });
    });
    threads.install(work)
}

/// Work that runs once, on whichever thread gets to it first. Dropping a job cancels the work, unless it has begun.
pub(crate) struct Job<Made>(Arc<Mutex<Progress<Made>>>);

struct Progress<Made> {
    work: Option<Box<dyn FnOnce() -> Made + Send>>,
    /// The job's result. It is `None` if the job has yet to run, or has panicked.
    made: Option<Made>,
}

impl<Made> Progress<Made> {
    fn run(&mut self) {
        if let Some(work) = self.work.take() {
            self.made = catch_unwind(AssertUnwindSafe(work)).ok();
        }
    }
}

impl<Made: Send + 'static> Job<Made> {
    pub(crate) fn new(work: impl FnOnce() -> Made + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(Progress { work: Some(Box::new(work)), made: None })))
    }

    pub(crate) fn start(work: impl FnOnce() -> Made + Send + 'static) -> Self {
        let job = Self::new(work);
        job.send();
        job
    }

    /// Hands the work to a background thread, where it runs while the frames go on.
    pub(crate) fn send(&self) {
        let wanted = Arc::downgrade(&self.0);
        let task = async move {
            if let Some(progress) = wanted.upgrade() {
                Threads::ONE.install(|| progress.lock().unwrap_or_else(PoisonError::into_inner).run());
            }
        };
        AsyncComputeTaskPool::get_or_init(TaskPool::new).spawn(task).detach();
    }

    pub(crate) fn is_done(&self) -> bool {
        self.0.try_lock().is_ok_and(|progress| progress.work.is_none())
    }

    /// Calls `look` on the result without blocking. Returns `None` if there is no result yet.
    pub(crate) fn peek<Seen>(&self, look: impl FnOnce(&Made) -> Seen) -> Option<Seen> {
        self.0.try_lock().ok()?.made.as_ref().map(look)
    }

    /// Does the work on this thread, or waits for the thread that has begun it.
    pub(crate) fn run(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).run();
    }

    /// Waits for the result. Work that is still queued behind the game's own tasks is done on this thread.
    pub(crate) fn finish(self) -> Result<Made, String> {
        let mut progress = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        in_frame(|| progress.run());
        progress.made.take().ok_or_else(|| "it panicked".into())
    }
}
