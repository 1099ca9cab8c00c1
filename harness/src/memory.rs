//! Estimates the memory that a scene's pieces will take, and warns if that is too much.

use shatterbench_replay::SceneFiles;
use shatterbench_scene::{Form, Object, Scene};
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// The memory of a run with no pieces. This and the next three sizes come from the peak memory of runs, which
/// docs/performance.md lists.
const ENGINE_MB: f64 = 130.0;
/// The memory of one piece of a flat pane, most of which is its contacts.
const FLAT_PIECE_MB: f64 = 0.025;
/// The memory of one piece of a solid, most of which is its contacts.
const SOLID_PIECE_MB: f64 = 0.06;
/// The memory of one pre-fractured piece that is made at load.
const PREPARED_PIECE_MB: f64 = 0.014;
/// A run whose estimated memory is above this gets a warning on any machine, since the scene may be meant for a smaller
/// one.
const LARGE_MB: f64 = 2000.0;

/// Returns the machine's memory, or a container's share of it.
pub(crate) fn usable_mb() -> Option<u64> {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::everything())).ok()?;
    let container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    Some(system.total_memory().min(container) / 1_000_000).filter(|megabytes| *megabytes > 0)
}

/// Returns a warning if a scene needs much memory. It counts the pieces that are pre-fractured at load and each
/// object's first break, which is all that is known beforehand.
pub(crate) fn warning(scene: &Scene, files: &SceneFiles) -> Option<String> {
    let prepared = scene.pre_fractured_pieces();
    let (mut pieces, mut needed_mb) = (0, ENGINE_MB + PREPARED_PIECE_MB * prepared as f64);
    for (index, object) in scene.objects.iter().enumerate().filter(|(_, object)| object.breakable) {
        let each = files.prefab_piece_count(index).unwrap_or(0).max(scene.fracture_of(object).pieces as usize);
        let own = each as u64 * u64::from(object.copies());
        pieces += own;
        needed_mb += own as f64 * if is_flat(scene, object) { FLAT_PIECE_MB } else { SOLID_PIECE_MB };
    }
    let usable_mb = usable_mb().map(|megabytes| megabytes as f64);
    (needed_mb > usable_mb.map_or(LARGE_MB, |usable_mb| LARGE_MB.min(usable_mb / 2.0))).then(|| {
        let machine = usable_mb.map(|it| format!(", and this machine has {:.1} GB", it / 1000.0)).unwrap_or_default();
        let (load, help) = if prepared > pieces {
            (format!("prepares {prepared} pieces"), "`fracture.prefab_depth`, `fracture.variants` or `fracture.pieces`")
        } else {
            (format!("holds all its {pieces} pieces at once"), "`fracture.pieces`, or break fewer objects")
        };
        let (name, needed_gb) = (&scene.name, needed_mb / 1000.0);
        format!("{name}: a run that {load} needs about {needed_gb:.1} GB of memory{machine}. Lower {help}.")
    })
}

/// Returns whether an object is a box whose cuts all go straight through it, so that each piece has few neighbours.
fn is_flat(scene: &Scene, object: &Object) -> bool {
    matches!(object.form(), Form::Box(_)) && scene.fracture_of(object).axes.to_array().contains(&false)
}

#[cfg(test)]
mod tests {
    use shatterbench_scene::{Override, Source, load_scene};

    use super::*;

    fn warning_for(changes: &str) -> Option<String> {
        let source = Source::built_in("vase", include_str!("../../scenes/vase.toml"));
        let changes: Vec<Override> = changes.split_whitespace().map(|change| change.parse().unwrap()).collect();
        let scene = load_scene(&source, &changes, &["prefab", "voronoi", "slice"]).unwrap();
        warning(&scene, &SceneFiles::load(&scene).unwrap())
    }

    #[test]
    fn pieces_at_the_hit_and_pieces_at_load_are_both_warned_of() {
        assert_eq!(warning_for(""), None);
        let many = "fracture.pieces=2000 object.vase.repeat={count=100,step=[1,0,0]} shot=[] expect={}";
        assert!(warning_for(many).unwrap().contains("its 200000 pieces"));
        let deep = "fracture.pieces=78 fracture.prefab_depth=1 fracture.variants=32";
        assert!(warning_for(deep).unwrap().contains("prepares 194688 pieces"));
        assert_eq!(warning_for(&format!("{deep} methods=['voronoi']")), None);
    }
}
