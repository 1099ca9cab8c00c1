use std::fmt::Display;

/// A file that cannot be read or written: where the fault is, what it is, and the way out.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}\n  help: {help}")]
pub struct AssetError {
    /// The file, with the line or the entry where there is one.
    pub place: String,
    /// What is wrong.
    pub cause: String,
    /// What to do about it.
    pub help: String,
}

impl AssetError {
    pub(crate) fn new(place: impl Display, cause: impl Display, help: impl Display) -> Self {
        Self { place: place.to_string(), cause: cause.to_string(), help: help.to_string() }
    }
}

pub(crate) const EXPORT_AGAIN: &str = "export the model again; the file is damaged or incomplete";

/// Shortens text from a file, replaces its control characters, and puts it between backticks for a message.
pub(crate) fn quoted(text: &str) -> String {
    const MAX_CHARS: usize = 120;
    let shown: String = text.chars().take(MAX_CHARS).map(|c| if c.is_control() { '?' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(MAX_CHARS).is_some() { "..." } else { "" })
}
