//! Lets the processes of one job share the solids that the first of them has mended (repaired).
//!
//! The cache is one file, so that it needs no name in a folder. Each entry is a key's hash, a length, and that many
//! bytes.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::error::AssetError;

type Hash = [u8; 32];
type CacheResult<T> = Result<T, Box<dyn std::error::Error>>;

const HEADER_BYTES: u64 = (size_of::<Hash>() + size_of::<u64>()) as u64;

static FILE: OnceLock<PathBuf> = OnceLock::new();

/// Sets the file in which this process caches mended solids. The caller creates, empties and removes that file. Only
/// the first call has an effect, and every call returns the first one's path.
pub fn cache_mending_in(file: impl FnOnce() -> PathBuf) -> &'static Path {
    FILE.get_or_init(file)
}

/// Returns the cached value for `key`, or calls `mend` and caches its result. A cache that cannot be read or written is
/// no error, and only costs the time of mending again.
pub(crate) fn get_or_mend<T: Serialize + DeserializeOwned>(
    key: &str,
    mend: impl FnOnce() -> Result<T, AssetError>,
) -> Result<T, AssetError> {
    let (Some(path), Ok(program)) = (FILE.get(), std::env::current_exe()) else { return mend() };
    // The key includes the executable, because a gate runs two builds, which may mend differently.
    let hash = Sha256::digest(format!("{program:?} {key}")).into();
    if let Ok(Some(mended)) = read(path, &hash) {
        return Ok(mended);
    }
    let mended = mend()?;
    let _ = store(path, &hash, &mended);
    Ok(mended)
}

fn read<T: DeserializeOwned>(path: &Path, hash: &Hash) -> CacheResult<Option<T>> {
    let mut file = File::open(path)?;
    file.lock_shared()?;
    let Some(length) = seek_entry(&mut file, hash)? else { return Ok(None) };
    let mut bytes = vec![0; length.try_into()?];
    file.read_exact(&mut bytes)?;
    Ok(Some(postcard::from_bytes(&bytes)?))
}

/// Appends an entry, unless another process has already written it.
fn store(path: &Path, hash: &Hash, mended: &impl Serialize) -> CacheResult<()> {
    let mut file = File::options().read(true).write(true).open(path)?;
    let bytes = postcard::to_allocvec(mended)?;
    file.lock()?;
    if seek_entry(&mut file, hash)?.is_none() {
        // This drops the part of an entry that a killed process has left.
        let end = file.stream_position()?;
        file.set_len(end)?;
        [&hash[..], &(bytes.len() as u64).to_le_bytes(), &bytes].iter().try_for_each(|part| file.write_all(part))?;
    }
    Ok(())
}

/// Moves to the bytes of the entry with this hash, and returns their length. If there is no such entry, it moves to
/// the end of the last whole one.
fn seek_entry(file: &mut File, wanted: &Hash) -> CacheResult<Option<u64>> {
    let (size, mut start) = (file.metadata()?.len(), 0);
    while let Some(bytes_left) = size.checked_sub(start + HEADER_BYTES) {
        let (mut hash, mut length) = (Hash::default(), [0; size_of::<u64>()]);
        file.read_exact(&mut hash)?;
        file.read_exact(&mut length)?;
        let length = u64::from_le_bytes(length);
        if length > bytes_left {
            break;
        }
        if hash == *wanted {
            return Ok(Some(length));
        }
        start = file.seek(SeekFrom::Start(start + HEADER_BYTES + length))?;
    }
    file.seek(SeekFrom::Start(start))?;
    Ok(None)
}

#[cfg(test)]
mod tests {
    use shatterbench_fracture::{DVec3, Mending, Recipe, Solid};
    use tempfile::NamedTempFile;

    use super::*;

    #[test]
    fn a_solid_is_mended_once_for_each_key_and_breaks_alike_from_the_cache() {
        let file = NamedTempFile::new().unwrap();
        cache_mending_in(|| file.path().into());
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
        assert_eq!(pieces("another"), pieces("another"));
        assert_eq!(times, 2);
    }

    #[test]
    fn an_entry_that_is_cut_anywhere_spoils_no_other() {
        let file = NamedTempFile::new().unwrap();
        let (path, size) = (file.path(), || file.as_file().metadata().unwrap().len());
        store(path, &[1; 32], &"first").unwrap();
        let start = size();
        store(path, &[2; 32], &"torn").unwrap();
        for cut in start..size() {
            file.as_file().set_len(start).unwrap();
            store(path, &[2; 32], &"torn").unwrap();
            file.as_file().set_len(cut).unwrap();
            store(path, &[3; 32], &"last").unwrap();
            let found = [1, 2, 3].map(|key| read::<String>(path, &[key; 32]).unwrap());
            assert_eq!(found, [Some("first".into()), None, Some("last".into())], "cut at {cut}");
        }
    }
}
