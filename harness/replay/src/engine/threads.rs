//! Holds the engine to a profile's number of threads.

use std::ops::Deref;
use std::sync::mpsc;

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy::render::{ExtractSchedule, RenderApp};
use bevy::tasks::{AsyncComputeTaskPool, ComputeTaskPool, IoTaskPool, TaskPool, TaskPoolBuilder};
use shatterbench_destruction::Physics;

use crate::Script;

/// Sizes Bevy's and Rapier's thread pools for the rest of the process. Call it before the first replay, on the thread
/// that will run the frames.
pub fn claim_threads(threads: usize) {
    let pool = |threads| move || TaskPoolBuilder::new().num_threads(threads).build();
    ComputeTaskPool::get_or_init(pool(threads));
    // The next two pools load shaders. The async pool also runs the breaks that are guessed or delayed.
    IoTaskPool::get_or_init(pool(1));
    AsyncComputeTaskPool::get_or_init(|| {
        TaskPoolBuilder::new().num_threads(1).thread_name("background".into()).build()
    });
    claim_rayon_threads(threads);
}

/// Leaves Bevy's pools with no working thread for the rest of the process, so that the calling thread does all work in
/// an order that repeats. Call it in place of [`claim_threads`].
pub fn claim_no_threads() {
    let pool = |threads| move || TaskPoolBuilder::new().num_threads(threads).build();
    IoTaskPool::get_or_init(pool(0));
    AsyncComputeTaskPool::get_or_init(pool(0));
    // Bevy's systems subtract one from this pool's number of threads. So the pool gets a thread, which sleeps for good.
    let (tell, has_thread) = mpsc::channel();
    let occupy = async move {
        let _ = tell.send(());
        loop {
            std::thread::park();
        }
    };
    ComputeTaskPool::get_or_init(pool(1)).spawn::<()>(occupy).detach();
    let _ = has_thread.recv();
    claim_rayon_threads(1);
}

/// Runs, on this thread, the tasks that wait in pools which have no threads of their own.
pub(crate) fn run_queued_tasks() {
    let pools: [Option<&TaskPool>; 2] =
        [IoTaskPool::try_get().map(Deref::deref), AsyncComputeTaskPool::try_get().map(Deref::deref)];
    for pool in pools.into_iter().flatten().filter(|pool| pool.thread_num() == 0) {
        // A scope runs such a pool's tasks in order, until its own task is done. That task waits for the last in line.
        let last_in_line = pool.spawn(async {});
        pool.scope(|scope| scope.spawn(last_in_line));
    }
}

fn claim_rayon_threads(threads: usize) {
    // With this thread in the pool, a small physics step pays for no hand-over to another thread.
    // Building fails only if the pool exists already, and then the first call stands.
    let _ = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global();
}

pub(super) fn choose_executors(app: &mut App, threads: usize) {
    // With no core to spare, Bevy's parallel executor triples a quiet frame. Parallel queries still use the pool.
    if threads <= 2 {
        run_serially(app.world_mut(), |_| true);
        run_serially(app.sub_app_mut(RenderApp).world_mut(), |_| true);
        return;
    }
    // Script and physics are chains of systems, and the other three only swap buffers and count references. On the
    // parallel executor, their time would mostly be the waking of threads.
    let serial = [Script.intern(), Physics.intern(), First.intern(), PreUpdate.intern(), Last.intern()];
    run_serially(app.world_mut(), |schedule| serial.contains(&schedule.label()));
}

fn run_serially(world: &mut World, chosen: impl Fn(&Schedule) -> bool) {
    for (_, schedule) in world.resource_mut::<Schedules>().iter_mut().filter(|(_, schedule)| chosen(schedule)) {
        schedule.set_executor(SingleThreadedExecutor::new());
        // A new executor would apply deferred commands, but Bevy applies those of the extract schedule itself, later.
        if schedule.label() == ExtractSchedule.intern() {
            schedule.set_apply_final_deferred(false);
        }
    }
}
