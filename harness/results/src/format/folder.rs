//! The files of a result folder, and the rule that nothing of the user's is overwritten.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::format::sheet::to_csv;
use crate::{FORMAT, ResultsError};

pub(crate) const MANIFEST: &str = "run.json";
pub(crate) const FRAMES: &str = "frames.csv";
pub(crate) const EVENTS: &str = "events.csv";
pub(crate) const SUMMARY: &str = "summary.csv";
pub(crate) const RATIOS: &str = "ratios.csv";
pub(crate) const SEEDS: &str = "seeds.json";
pub(crate) const COUNTS: &str = "counts.json";
pub(crate) const TRACE: &str = "trace.json";

/// The largest file that is read. It is twice the frames.csv of the largest job that `run` accepts.
const MAX_FILE_BYTES: u64 = 2 << 30;

/// Only the `format` of a JSON file, which is read first because it says how to read the rest.
#[derive(Deserialize)]
pub(crate) struct Versioned {
    pub format: u32,
}

/// Makes a folder, or accepts an existing one if it is empty.
pub fn claim_folder(path: &Path) -> Result<(), ResultsError> {
    let help = "choose a new or empty folder with --out; nothing is ever overwritten";
    if path.exists() && !path.is_dir() {
        return Err(ResultsError::invalid(path, "is a file, not a folder", help));
    }
    fs::create_dir_all(path).map_err(ResultsError::io("make the folder", path))?;
    match fs::read_dir(path).map_err(ResultsError::io("list the folder", path))?.next() {
        None => Ok(()),
        Some(_) => Err(ResultsError::invalid(path, "the folder already holds files", help)),
    }
}

/// Makes a new folder in `parent`, with a number after its name if that is taken.
pub fn claim_numbered_folder(parent: &Path, name: &str) -> Result<PathBuf, ResultsError> {
    fs::create_dir_all(parent).map_err(ResultsError::io("make the folder", parent))?;
    let mut path = parent.join(name);
    let mut number = 1;
    loop {
        match fs::create_dir(&path) {
            Ok(()) => return Ok(path),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(ResultsError::io("make the folder", &path)(error)),
        }
        path = parent.join(format!("{name}-{number}"));
    }
}

/// Writes a file whole or not at all, so that a full disk or a kill leaves the old one readable.
pub fn replace_file(path: &Path, contents: &[u8]) -> Result<(), ResultsError> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let write = || {
        fs::create_dir_all(folder)?;
        // The file is made with `File::create_new`, because tempfile's own files are readable only by their owner.
        let mut draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        draft.as_file_mut().write_all(contents)?;
        draft.as_file().sync_data()?;
        draft.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(ResultsError::io("write", path))
}

pub(crate) fn write_json(path: &Path, value: &impl Serialize) -> Result<(), ResultsError> {
    let json = serde_json::to_string_pretty(value).map_err(|error| ResultsError::io("write", path)(error.into()))?;
    replace_file(path, (json + "\n").as_bytes())
}

pub(crate) fn write_csv(
    path: &Path,
    header: &[&str],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> Result<(), ResultsError> {
    let header = header.iter().map(|name| (*name).to_owned()).collect();
    replace_file(path, &to_csv(std::iter::once(header).chain(rows)).map_err(ResultsError::io("write", path))?)
}

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, ResultsError> {
    let metadata = fs::metadata(path).map_err(ResultsError::io("read", path))?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
        return Err(ResultsError::damaged(path, None, format!("is not a file of at most {} GB", MAX_FILE_BYTES >> 30)));
    }
    fs::read(path).map_err(ResultsError::io("read", path))
}

/// Reads UTF-8, or UTF-16 if it has a byte-order mark. Other code pages lose their letters beyond ASCII.
pub fn read_text(path: &Path) -> Result<String, ResultsError> {
    Ok(encoding_rs::UTF_8.decode(&read_bytes(path)?).0.into_owned())
}

pub(crate) fn parse_json<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, ResultsError> {
    serde_json::from_str(text).map_err(|error| ResultsError::damaged(path, None, error.to_string()))
}

/// Returns a name for each folder: the fewest last components of the paths that tell the folders apart.
pub(crate) fn short_names(folders: &[PathBuf]) -> Vec<String> {
    let parts_of = |folder: &PathBuf| -> Vec<String> {
        let whole = std::path::absolute(folder).unwrap_or(folder.clone());
        whole.iter().map(|part| part.to_string_lossy().into()).collect()
    };
    let paths: Vec<Vec<String>> = folders.iter().map(parts_of).collect();
    let names = |kept: usize| -> Vec<String> {
        paths.iter().map(|parts| parts[parts.len().saturating_sub(kept)..].join("/")).collect()
    };
    let count = |names: &[String]| names.iter().collect::<std::collections::HashSet<_>>().len();
    let different = count(&names(usize::MAX));
    (1..).map(names).find(|names| count(names) == different).unwrap_or_default()
}

/// Reads a JSON file of a result or counts folder, and refuses it if its `format` is not this version's.
pub(crate) fn read_versioned_json<T: DeserializeOwned>(path: &Path) -> Result<T, ResultsError> {
    let text = read_text(path)?;
    let Versioned { format } = parse_json(path, &text)?;
    if format != FORMAT {
        let cause = format!("format {format} is not one that this version reads");
        return Err(ResultsError::invalid(path, cause, "update shatterbench"));
    }
    parse_json(path, &text)
}
