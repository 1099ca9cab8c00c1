//! The memory that a scene's pieces will take, and the memory that there is.

use shatterbench_scene::{Form, Object, Scene};
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

// From the peaks of runs, as docs/performance.md lists them. Most of a piece's share is its contacts.
const ENGINE_MB: f64 = 100.0;
const FLAT_PIECE_MB: f64 = 0.025;
const SOLID_PIECE_MB: f64 = 0.06;
/// Worth a warning on any machine: the scene may be meant for a smaller one.
const LARGE_MB: f64 = 2000.0;

/// The machine's memory, or a container's share of it.
pub(crate) fn usable_mb() -> Option<u64> {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::everything())).ok()?;
    let container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    Some(system.total_memory().min(container) / 1_000_000).filter(|megabytes| *megabytes > 0)
}

/// It counts each object's first break, which is all that is known beforehand.
pub(crate) fn warning(scene: &Scene) -> Option<String> {
    let breakables = || scene.objects.iter().filter(|object| object.breakable);
    let pieces_of = |object: &Object| f64::from(scene.fracture_of(object).pieces) * f64::from(object.copies());
    let piece_mb = |object: &Object| if is_flat(scene, object) { FLAT_PIECE_MB } else { SOLID_PIECE_MB };
    let needed_mb = ENGINE_MB + breakables().map(|object| pieces_of(object) * piece_mb(object)).sum::<f64>();
    let usable_mb = usable_mb().map(|megabytes| megabytes as f64);
    (needed_mb > usable_mb.map_or(LARGE_MB, |usable_mb| LARGE_MB.min(usable_mb / 2.0))).then(|| {
        let machine = usable_mb.map(|it| format!(", and this machine has {:.1} GB", it / 1000.0)).unwrap_or_default();
        format!(
            "{}: a run that holds all its {} pieces at once needs about {:.1} GB of memory{machine}. Lower \
             `fracture.pieces`, or break fewer objects.",
            scene.name,
            breakables().map(pieces_of).sum::<f64>(),
            needed_mb / 1000.0
        )
    })
}

/// A box whose cuts all go through it, so that each piece has few neighbours.
fn is_flat(scene: &Scene, object: &Object) -> bool {
    matches!(object.form(), Form::Box(_)) && scene.fracture_of(object).axes.to_array().contains(&false)
}
