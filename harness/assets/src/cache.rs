//! Lets the processes of one job share what the first of them has mended.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::error::AssetError;

static FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// From now on, mended solids are kept in this folder, which is made when the first one is. The caller
/// removes it. Only the first call counts, and its folder is returned.
pub fn cache_mending_in(folder: impl FnOnce() -> PathBuf) -> &'static Path {
    FOLDER.get_or_init(folder)
}

/// A cache that cannot be read or written only costs the time of mending again.
pub(crate) fn get_or_mend<T: Serialize + DeserializeOwned>(
    key: &str,
    mend: impl FnOnce() -> Result<T, AssetError>,
) -> Result<T, AssetError> {
    let (Some(folder), Ok(program)) = (FOLDER.get(), std::env::current_exe()) else { return mend() };
    // A gate runs two builds, which may mend differently.
    let file = folder.join(format!("{:x}", Sha256::digest(format!("{program:?} {key}"))));
    if let Some(mended) = std::fs::read(&file).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok()) {
        return Ok(mended);
    }
    let mended = mend()?;
    let _ = keep(folder, &file, &mended);
    Ok(mended)
}

fn keep(folder: &Path, file: &Path, mended: &impl Serialize) -> Result<(), Box<dyn std::error::Error>> {
    std::fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(&postcard::to_allocvec(mended)?)?;
    draft.persist(file)?;
    Ok(())
}

#[test]
fn a_solid_is_mended_once_for_each_key_and_breaks_alike_from_the_cache() {
    use shatterbench_fracture::{DVec3, Mending, Recipe, Solid};

    let folder = tempfile::tempdir().unwrap();
    cache_mending_in(|| folder.path().join("mended"));
    let (cube, mut times) = (Solid::cuboid(DVec3::ONE).unwrap(), 0);
    let mut pieces = |key: &str| {
        let mend = || {
            times += 1;
            let overlapping = [cube.surfaces(), cube.placed(1.0, DVec3::splat(0.3)).unwrap().surfaces()].concat();
            Ok(Solid::new(overlapping, &Mending::default()).unwrap().0)
        };
        let broken = get_or_mend(key, mend).unwrap().voronoi(&Recipe::new(5, 1)).unwrap();
        broken.pieces.iter().map(|piece| (piece.volume(), piece.surfaces())).collect::<Vec<_>>()
    };
    assert_eq!(pieces("one"), pieces("one"));
    pieces("another");
    assert_eq!(times, 2);
}
