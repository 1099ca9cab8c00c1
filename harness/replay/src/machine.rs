//! Describes the measuring machine and the build, for run.json.

use shatterbench_destruction::{Abilities, Method};
use shatterbench_results::{Build, FORMAT, Host, Manifest, MethodRecord};
use shatterbench_scene::Threads;
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

/// Returns the manifest of a job that starts now, on this machine and with this build.
pub fn blank_manifest() -> Manifest {
    let host = this_host();
    Manifest {
        format: FORMAT,
        version: env!("CARGO_PKG_VERSION").into(),
        label: host.cpu.clone(),
        started: format!("{:.3}", jiff::Timestamp::now()),
        host,
        build: this_build(),
        ..Manifest::default()
    }
}

/// Describes how this binary was compiled.
pub fn this_build() -> Build {
    Build {
        compiler: env!("SHATTERBENCH_COMPILER").into(),
        target: env!("SHATTERBENCH_TARGET").into(),
        optimisation: env!("SHATTERBENCH_OPT_LEVEL").into(),
        debug_assertions: cfg!(debug_assertions),
        code: Some(env!("SHATTERBENCH_CODE").to_owned()).filter(|code| !code.is_empty()),
    }
}

fn this_host() -> Host {
    let wanted =
        RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()).with_memory(MemoryRefreshKind::nothing().with_ram());
    let system = System::new_with_specifics(wanted).ok();
    let cpu =
        system.iter().flat_map(System::cpus).next().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
    Host {
        cpu: cpu.unwrap_or(std::env::consts::ARCH).into(),
        cores: Threads::All.on_host(),
        physical_cores: System::physical_core_count().ok(),
        memory_mb: system.as_ref().map(|system| system.total_memory() / 1_000_000),
        os: System::long_os_version().unwrap_or(std::env::consts::OS.into()),
        on_battery: on_battery(),
    }
}

fn on_battery() -> Option<bool> {
    let mut batteries = starship_battery::Manager::new().ok()?.batteries().ok()?.flatten();
    Some(batteries.any(|battery| battery.state() == starship_battery::State::Discharging))
}

/// Returns the record of a method for run.json.
pub fn record_of_method(method: &dyn Method) -> MethodRecord {
    let (name, description) = (method.name().into(), method.description().into());
    let Abilities { fractures_at_hit, makes_no_bodies, works_on_gpu, .. } = method.abilities();
    MethodRecord { name, description, fractures_at_hit, makes_no_bodies, works_on_gpu }
}
