//! Finds the answer files among the files and folders that were named.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::ResultsError;

/// The most files and folders that one tally looks at.
const MAX_ENTRIES: usize = 20_000;

#[derive(Default)]
pub(super) struct Found {
    pub answers: Vec<PathBuf>,
    /// Files in the folders that are not named like answers.
    pub passed_over: Vec<PathBuf>,
    pub unreadable: Vec<ResultsError>,
}

pub(super) fn find(sources: &[PathBuf], key: &Path) -> Result<Found, ResultsError> {
    let mut found = Found::default();
    let mut seen: HashSet<PathBuf> = key.canonicalize().into_iter().collect();
    let mut entries = 0;
    for source in sources {
        // A mistyped path is always an error, and cannot be skipped as a damaged file can.
        std::fs::metadata(source).map_err(ResultsError::io("read", source))?;
        let walk = WalkDir::new(source).follow_links(true).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_system_file(entry)) {
            entries += 1;
            if entries > MAX_ENTRIES {
                let cause = format!("brings the files and folders to more than {MAX_ENTRIES}");
                return Err(ResultsError::invalid(source, cause, "name a folder that holds only the answers"));
            }
            match entry {
                Err(error) => {
                    let path = error.path().unwrap_or(source).to_owned();
                    let cause = error.into_io_error().unwrap_or(std::io::Error::other("it links to a folder above it"));
                    found.unreadable.push(ResultsError::io("read", &path)(cause));
                }
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) if entry.depth() > 0 && !is_named_like_answers(&entry) => {
                    found.passed_over.push(entry.into_path());
                }
                Ok(entry) if entry.path().canonicalize().is_ok_and(|path| !seen.insert(path)) => {}
                Ok(entry) => found.answers.push(entry.into_path()),
            }
        }
    }
    Ok(found)
}

fn lower_case_name(entry: &DirEntry) -> String {
    entry.file_name().to_string_lossy().to_lowercase()
}

fn is_system_file(entry: &DirEntry) -> bool {
    let name = lower_case_name(entry);
    name.starts_with('.') || ["__macosx", "thumbs.db", "desktop.ini"].contains(&name.as_str())
}

/// Returns whether a file may hold answers. Phones and mail programs make `answers.json.txt` and `answers.json (1)`,
/// and pasted answers are saved as text.
fn is_named_like_answers(entry: &DirEntry) -> bool {
    let name = lower_case_name(entry);
    name.contains(".json") || name.ends_with(".txt")
}
