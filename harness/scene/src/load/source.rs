//! The text that is loaded, and errors that point into it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::error::InputError;

/// The size of the largest file that is read. A scene with the most objects and shots allowed takes about a third of
/// it.
const MAX_FILE_BYTES: u64 = 16 << 20;
/// The number of characters of a long line that an excerpt shows on each side of the error.
const EXCERPT_CHARS: usize = 80;

/// The text of a scene or a profile, and where it came from.
#[derive(Debug, Clone)]
pub struct Source {
    pub(crate) origin: String,
    /// The name to use if the text gives none.
    pub(crate) default_name: String,
    pub(crate) text: String,
    /// The folder that paths in the text are relative to.
    pub(crate) folder: PathBuf,
}

impl Source {
    /// Wraps the text of a built-in scene or profile.
    pub fn built_in(name: &str, text: &str) -> Self {
        Self {
            origin: format!("built-in `{name}`"),
            default_name: name.into(),
            text: text.into(),
            folder: PathBuf::new(),
        }
    }

    /// Wraps text that the program has generated, whose paths are relative to `folder`.
    pub fn generated(origin: String, default_name: String, text: String, folder: PathBuf) -> Self {
        Self { origin, default_name, text, folder }
    }

    /// Reads a file saved as UTF-8, or as UTF-16 with a byte-order mark.
    pub fn read(path: &Path) -> Result<Self, InputError> {
        let origin = path.display().to_string();
        let unreadable = |error| InputError::new(&origin, format!("cannot be read: {error}"), "check the path");
        let metadata = std::fs::metadata(path).map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(InputError::new(origin, "is not a file", "give the path of a TOML file"));
        }
        if metadata.len() > MAX_FILE_BYTES {
            let cause = format!("is larger than the limit of {} MB", MAX_FILE_BYTES >> 20);
            return Err(InputError::new(origin, cause, "check that this is the scene or profile that you meant"));
        }
        let bytes = std::fs::read(path).map_err(unreadable)?;
        let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
        let default_name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let folder = path.parent().map(Path::to_owned).unwrap_or_default();
        Ok(Self { origin, default_name, text, folder })
    }

    /// Returns an error at a range of bytes of the text, with an excerpt. Without a range, the error is about the whole
    /// file.
    pub(crate) fn error_at(
        &self,
        span: Option<Range<usize>>,
        cause: impl Into<String>,
        help: impl Into<String>,
    ) -> InputError {
        let mut error = InputError::new(&self.origin, cause, help);
        let Some((before, after)) = span.and_then(|span| self.text.split_at_checked(span.start)) else {
            return error;
        };
        let printable = |c: char| if c.is_control() { ' ' } else { c };
        let line = before.matches('\n').count() + 1;
        let lead: Vec<char> = before.rsplit('\n').next().unwrap_or_default().chars().map(printable).collect();
        let shown = &lead[lead.len().saturating_sub(EXCERPT_CHARS)..];
        let rest = after.lines().next().unwrap_or_default().chars().map(printable).take(EXCERPT_CHARS);
        let text: String = shown.iter().copied().chain(rest).collect();
        error.place = format!("{}:{line}:{}", self.origin, lead.len() + 1);
        error.excerpt = Some(format!("  | {text}\n  | {}^", " ".repeat(shown.len())));
        error
    }
}
