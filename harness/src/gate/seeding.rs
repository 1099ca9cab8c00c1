//! Gives the baseline's target folder the dependencies that the candidate has already compiled.
//!
//! Only crates from a registry or from git are copied: their names and hashes stand for their
//! sources. A local crate's do not, and the baseline would be given the candidate's code. Cargo still
//! checks every copy, and compiles what is absent or different.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::cargo::Message;

/// Fingerprints come last, so that a copy which is cut short is never taken for whole.
const FOLDERS: [&str; 3] = ["deps", "build", ".fingerprint"];

/// The hash in a name such as `libglam-0123456789abcdef.rlib`.
fn unit_hash(path: &Path) -> Option<&str> {
    let (_, tail) = path.file_name()?.to_str()?.rsplit_once('-')?;
    tail.split('.').next().filter(|hash| hash.len() == 16)
}

pub(super) fn copy_dependencies(messages: &[Message], from_target: &Path, to_target: &Path) -> io::Result<()> {
    // A cross build has two profile folders: the host's and the target's.
    let mut units: HashMap<&Path, HashSet<&str>> = HashMap::new();
    let foreign = messages.iter().filter(|message| !message.package_id.starts_with("path+"));
    for path in foreign.flat_map(|message| message.filenames.iter().chain(&message.out_dir)) {
        let unit = path.ancestors().find_map(|unit| Some((unit.parent()?.parent()?, unit_hash(unit)?)));
        if let Some((profile, hash)) = unit {
            units.entry(profile).or_default().insert(hash);
        }
    }

    for (folder, (profile, hashes)) in FOLDERS.iter().flat_map(|folder| units.iter().map(move |unit| (folder, unit))) {
        let Ok(relative) = profile.strip_prefix(from_target) else { continue };
        let destination = to_target.join(relative).join(folder);
        fs::create_dir_all(&destination)?;
        for entry in fs::read_dir(profile.join(folder))? {
            let entry = entry?;
            let copy = destination.join(entry.file_name());
            if unit_hash(&copy).is_some_and(|hash| hashes.contains(hash)) && !copy.exists() {
                let draft = tempfile::tempdir_in(&destination)?;
                copy_with_times(&entry.path(), &draft.path().join("unit"))?;
                fs::rename(draft.path().join("unit"), copy)?;
            }
        }
    }
    Ok(())
}

/// Cargo judges freshness by modification times. Hard links would keep them too, but would let the
/// baseline's build write into the user's files.
pub(super) fn copy_with_times(from: &Path, to: &Path) -> io::Result<()> {
    let metadata = fs::metadata(from)?;
    if metadata.is_dir() {
        fs::create_dir(to)?;
        return fs::read_dir(from)?
            .try_for_each(|entry| entry.and_then(|entry| copy_with_times(&entry.path(), &to.join(entry.file_name()))));
    }
    let mut copy = File::create_new(to)?;
    io::copy(&mut File::open(from)?, &mut copy)?;
    copy.set_modified(metadata.modified()?)?;
    copy.set_permissions(metadata.permissions())
}
