//! The load of the machine that measures.

use std::time::Instant;

use sysinfo::System;

/// A meter of the whole machine's CPU load over a run. The runner takes a reading at each end of the run.
pub(crate) struct LoadMeter {
    system: System,
    start: Instant,
}

impl LoadMeter {
    pub(crate) fn start() -> Option<Self> {
        let mut system = System::new().ok()?;
        system.refresh_cpu_usage();
        Some(Self { system, start: Instant::now() })
    }

    pub(super) fn cores_used_by_others(mut self, own_cpu_ms: u64) -> Option<f64> {
        let elapsed = Some(self.start.elapsed()).filter(|elapsed| *elapsed > sysinfo::MINIMUM_CPU_UPDATE_INTERVAL)?;
        self.system.refresh_cpu_usage();
        // A container sees every core of its host. Work on a core that it cannot use does not disturb it.
        let allowed = core_affinity::get_core_ids()?;
        let used = allowed.iter().filter_map(|core| self.system.cpus().get(core.id)).map(|cpu| cpu.usage());
        let others = f64::from(used.sum::<f32>()) / 100.0 - own_cpu_ms as f64 / 1000.0 / elapsed.as_secs_f64();
        // With a quota of 2 cores among 64, only that share of the others' work competes with ours.
        let share = std::thread::available_parallelism().ok()?.get() as f64 / allowed.len() as f64;
        Some(others.max(0.0) * share.min(1.0))
    }
}
