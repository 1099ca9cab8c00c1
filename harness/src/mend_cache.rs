//! The temporary file through which a job's workers get the meshes that have been mended for it.
//!
//! On Linux and Windows the system removes the file when the runner ends, even by a kill.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

/// The environment variable that gives the file's path to a worker.
pub(crate) const VARIABLE: &str = "SHATTERBENCH_MENDED";

/// The file, if this process made it, and its name in the temporary folder if it needs one.
static OWN: Mutex<Option<(File, Option<TempPath>)>> = Mutex::new(None);

fn own() -> MutexGuard<'static, Option<(File, Option<TempPath>)>> {
    OWN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Turns the cache on, and returns its path. If no file can be made, the path is empty and each process mends for
/// itself.
pub(crate) fn turn_on() -> &'static Path {
    shatterbench_assets::cache_mending_in(|| {
        std::env::var_os(VARIABLE).map_or_else(|| make_own().unwrap_or_default(), PathBuf::from)
    })
}

fn make_own() -> std::io::Result<PathBuf> {
    let mut options = File::options();
    options.read(true).write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::custom_flags(&mut options, 0x0400_0000); // FILE_FLAG_DELETE_ON_CLOSE
    let (file, name) =
        tempfile::Builder::new().prefix("shatterbench-mended-").make(|path| options.open(path))?.into_parts();
    let (path, name) = match path_of_descriptor(&file) {
        Some(path) => (path, name.close().map(|()| None)?),
        None => (name.to_path_buf(), Some(name)),
    };
    *own() = Some((file, name));
    Ok(path)
}

/// Returns a path by which other processes can open the file after its name has been removed.
#[cfg(unix)]
fn path_of_descriptor(file: &File) -> Option<PathBuf> {
    let process = std::fs::canonicalize("/proc/self").ok()?;
    let path = process.join("fd").join(std::os::fd::AsRawFd::as_raw_fd(file).to_string());
    path.exists().then_some(path)
}

#[cfg(not(unix))]
fn path_of_descriptor(_: &File) -> Option<PathBuf> {
    None
}

/// Empties the cache. No worker may be loading at the time.
pub(crate) fn clear() {
    // A cache that cannot be emptied still gives the right meshes.
    let _ = own().as_ref().map(|(file, _)| file.set_len(0));
}

pub(crate) fn remove() {
    own().take();
}
