//! The memory and processor time that this process has used.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

pub(super) struct Usage {
    pub peak_memory_mb: Option<f64>,
    pub cpu_ms: Option<u64>,
}

pub(super) fn of_this_process() -> Usage {
    let mut system = System::new().ok();
    let process = system.as_mut().zip(sysinfo::get_current_pid().ok()).and_then(|(system, pid)| {
        let wanted = ProcessRefreshKind::nothing().with_memory().with_cpu();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
        system.process(pid)
    });
    // Outside Linux, sysinfo's present size stands in for the peak. It is close, because allocators seldom give memory
    // back.
    let peak_bytes = linux_peak_bytes().or(process.map(sysinfo::Process::memory));
    Usage {
        peak_memory_mb: peak_bytes.map(|bytes| bytes as f64 / 1e6),
        cpu_ms: process.map(sysinfo::Process::accumulated_cpu_time),
    }
}

fn linux_peak_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next())?;
    Some(kibibytes.parse::<u64>().ok()? * 1024)
}
