//! A blind comparison of two clips: its key, the participants' files, and their tally.

mod files;
mod key;
mod response;
mod tally;

use std::path::Path;

pub use key::{Key, Question};
pub use response::Viewer;
pub use tally::{Finding, Tally};

use crate::ResultsError;
use crate::format::folder::{Versioned, read_text};

/// The version of the key and of the answer files.
pub const FORMAT: u32 = 1;
/// The longest comment that the page takes.
pub const MAX_COMMENT_CHARS: usize = 2000;
/// The largest key or answer file. It has room for the longest comment with every character escaped, in UTF-16.
const MAX_FILE_BYTES: u64 = 64 << 10;

/// Reads a key or an answer file. `what` and `help` go into the error if the file is not one.
fn read_json<T: serde::de::DeserializeOwned>(path: &Path, what: &str, help: &str) -> Result<T, ResultsError> {
    let refuse = |cause: String| ResultsError::invalid(path, format!("is not {what}, or is damaged: {cause}"), help);
    let metadata = std::fs::metadata(path).map_err(ResultsError::io("read", path))?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
        return Err(refuse(format!("it is not a file of at most {} KB", MAX_FILE_BYTES >> 10)));
    }
    let text = read_text(path)?;
    match serde_json::from_str(&text) {
        Ok(Versioned { format }) if format > FORMAT => {
            let cause = format!("has format {format}, and this version reads format {FORMAT}");
            Err(ResultsError::invalid(path, cause, "use a newer shatterbench"))
        }
        _ => serde_json::from_str(&text).map_err(|error| refuse(error.to_string())),
    }
}
