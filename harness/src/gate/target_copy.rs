//! Gives the baseline's target folder the dependencies that the candidate has already compiled.
//!
//! Cargo's `release` folder is copied whole, as a CI cache would restore it, so nothing here knows its private layout.
//! Cargo then compiles whatever is absent or different, and every crate whose files are newer than the copy.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// The file that lists the copied dependencies. It is written last, so an incomplete copy is never taken for a whole
/// one.
const RECEIPT: &str = "copied-dependencies";

pub(super) struct TargetCopy<'a> {
    /// The compiled files of the candidate's dependencies.
    pub dependencies: &'a BTreeSet<PathBuf>,
    /// The candidate's build folder.
    pub from: &'a Path,
    /// The baseline's target folder.
    pub to: &'a Path,
}

impl TargetCopy<'_> {
    fn receipt(&self) -> String {
        self.dependencies.iter().map(|file| format!("{}\n", file.display())).collect()
    }

    /// Returns whether an earlier gate has copied these same dependencies.
    pub(super) fn is_in_place(&self) -> bool {
        fs::read_to_string(self.to.join(RECEIPT)).is_ok_and(|receipt| receipt == self.receipt())
    }

    /// Replaces the baseline's target folder with the copy, which also holds the candidate's own crates.
    pub(super) fn copy(&self) -> io::Result<()> {
        remove_if_present(self.to)?;
        // A cross build has two `release` folders: the host's and the target's.
        let files = self.dependencies.iter().filter_map(|file| file.strip_prefix(self.from).ok());
        let profiles = files.filter_map(|file| file.ancestors().filter(|folder| folder.ends_with("release")).last());
        for profile in BTreeSet::from_iter(profiles) {
            let copy = self.to.join(profile);
            fs::create_dir_all(copy.parent().unwrap_or(self.to))?;
            copy_with_times(&self.from.join(profile), &copy)?;
        }
        Ok(())
    }

    pub(super) fn write_receipt(&self) -> io::Result<()> {
        fs::create_dir_all(self.to)?;
        fs::write(self.to.join(RECEIPT), self.receipt())
    }
}

pub(super) fn remove_if_present(folder: &Path) -> io::Result<()> {
    if folder.try_exists()? { fs::remove_dir_all(folder) } else { Ok(()) }
}

/// Copies a file or a folder with its modification times, by which cargo judges freshness. Hard links would keep the
/// times too, but would let the baseline's build write into the user's files.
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
