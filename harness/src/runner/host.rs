//! The load of the machine that measures.

use std::time::Instant;

use sysinfo::System;

/// Measures the whole machine's work over a run, from the runner, with a reading at each end.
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
        let all = f64::from(self.system.global_cpu_usage()) / 100.0 * self.system.cpus().len() as f64;
        Some((all - own_cpu_ms as f64 / 1000.0 / elapsed.as_secs_f64()).max(0.0))
    }
}
