//! Holds the engine to a profile's number of threads.

use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use bevy::render::{ExtractSchedule, RenderApp};
use bevy::tasks::{AsyncComputeTaskPool, ComputeTaskPool, IoTaskPool, TaskPoolBuilder};
use shatterbench_destruction::Physics;

use crate::Script;

/// Sizes Bevy's and Rapier's pools for the rest of the process. Call it before the first replay, on
/// the thread that will run the frames.
pub fn claim_threads(threads: usize) {
    let pool = |threads| move || TaskPoolBuilder::new().num_threads(threads).build();
    ComputeTaskPool::get_or_init(pool(threads));
    // These two load shaders. The second also runs the breaks that are guessed or put off.
    IoTaskPool::get_or_init(pool(1));
    AsyncComputeTaskPool::get_or_init(|| {
        TaskPoolBuilder::new().num_threads(1).thread_name("background".into()).build()
    });
    // With this thread in the pool, a small step pays for no hand-over to another.
    // It fails only if the pool exists, and then the first call stands.
    let _ = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global();
}

pub(super) fn choose_executors(app: &mut App, threads: usize) {
    // With no core to spare, Bevy's parallel executor triples a quiet frame. Parallel queries still use the pool.
    if threads <= 2 {
        run_serially(app.world_mut(), |_| true);
        run_serially(app.sub_app_mut(RenderApp).world_mut(), |_| true);
        return;
    }
    // Script and physics are chains, and the others only swap buffers and count references. On the
    // parallel executor they would mostly measure the waking of threads.
    let serial = [Script.intern(), Physics.intern(), First.intern(), PreUpdate.intern(), Last.intern()];
    run_serially(app.world_mut(), |schedule| serial.contains(&schedule.label()));
}

fn run_serially(world: &mut World, chosen: impl Fn(&Schedule) -> bool) {
    for (_, schedule) in world.resource_mut::<Schedules>().iter_mut().filter(|(_, schedule)| chosen(schedule)) {
        schedule.set_executor(SingleThreadedExecutor::new());
        // The executor holds this setting, and Bevy applies the extract's commands later itself.
        if schedule.label() == ExtractSchedule.intern() {
            schedule.set_apply_final_deferred(false);
        }
    }
}
