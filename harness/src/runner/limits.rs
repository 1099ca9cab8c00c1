//! The time and the memory past which a worker is stopped.

use std::time::Instant;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::Failure;

/// The limits at which a worker is stopped. By default there are none.
#[derive(Clone, Copy, Default)]
pub(crate) struct WorkerLimits {
    pub deadline: Option<Instant>,
    /// The limit on one worker's resident memory.
    pub memory_mb: Option<u64>,
}

impl WorkerLimits {
    pub(crate) fn check_time(&self) -> Result<(), Failure> {
        if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) { Err(Failure::OutOfTime) } else { Ok(()) }
    }

    /// Fails if the memory limit is exceeded. `used_mb` is called only if there is a limit.
    pub(super) fn check_memory(&self, used_mb: impl FnOnce() -> Option<f64>) -> Result<(), Failure> {
        let exceeded = self.memory_mb.filter(|limit| used_mb().is_some_and(|used| used > *limit as f64));
        exceeded.map_or(Ok(()), |limit| Err(Failure::OutOfMemory(limit)))
    }
}

pub(super) fn resident_mb(process_id: u32) -> Option<f64> {
    let (mut system, pid) = (System::new().ok()?, Pid::from_u32(process_id));
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
    Some(system.process(pid)?.memory() as f64 / 1e6)
}
