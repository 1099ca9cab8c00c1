//! The folder through which a job's workers get the meshes that have been mended for it.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// Hands the folder to a worker. One of an older version ignores it.
pub(crate) const VARIABLE: &str = "SHATTERBENCH_MENDED";

/// The folder, if this process chose it.
static OWN: OnceLock<PathBuf> = OnceLock::new();

/// Turns the cache on.
pub(crate) fn folder() -> &'static Path {
    let own = || std::env::temp_dir().join(format!("shatterbench-mended-{:x}", getrandom::u64().unwrap_or_default()));
    shatterbench_assets::cache_mending_in(|| {
        std::env::var_os(VARIABLE).map_or_else(|| OWN.get_or_init(own).clone(), PathBuf::from)
    })
}

pub(crate) fn remove() {
    // It is there only if a mesh was mended.
    let _ = OWN.get().map(std::fs::remove_dir_all);
}
