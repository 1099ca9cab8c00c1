//! The errors of validation and loading.

use std::fmt;

/// The most characters in each part of an error. It leaves room for a long path or list of names, and abridges a quoted
/// key or value, which can be megabytes long.
const MAX_PART_CHARS: usize = 600;

/// An error in a scene, a profile or a `--set` option, with its place, its cause and how to fix it.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub struct InputError {
    /// The place of the error: `file:line:column`, a file, or the option.
    pub place: String,
    /// A description of what is wrong.
    pub cause: String,
    /// The line at fault, with a mark under the spot.
    pub excerpt: Option<String>,
    /// Advice on how to fix the error.
    pub help: String,
}

impl InputError {
    pub(crate) fn new(place: impl Into<String>, cause: impl Into<String>, help: impl Into<String>) -> Self {
        let [place, cause, help] =
            [place.into(), cause.into(), help.into()].map(|part| abridged(&part, MAX_PART_CHARS));
        Self { place, cause, excerpt: None, help }
    }
}

/// Shortens a text of over `max_chars` by cutting out its middle. The ends are kept because they give a message's
/// subject and its advice.
pub fn abridged(text: &str, max_chars: usize) -> String {
    let Some(excess @ 1..) = text.chars().count().checked_sub(max_chars) else { return text.into() };
    let start: String = text.chars().take(max_chars / 2).collect();
    let end: String = text.chars().skip(max_chars / 2 + excess).collect();
    format!("{start}[... {excess} characters ...]{end}")
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}: {}", self.place, self.cause)?;
        if let Some(excerpt) = &self.excerpt {
            writeln!(f, "{excerpt}")?;
        }
        write!(f, "  help: {}", self.help)
    }
}

/// A value that parses, but breaks a rule.
#[derive(Debug)]
pub(crate) struct Violation {
    /// The value's key as a dotted path, with list entries by index: `shot.1.speed`.
    pub key: String,
    pub cause: String,
    pub help: String,
}

impl Violation {
    pub(crate) fn new(key: impl Into<String>, cause: impl Into<String>, help: impl Into<String>) -> Self {
        Self { key: key.into(), cause: cause.into(), help: help.into() }
    }
}

/// Returns the first few names in backticks, and a count of the rest.
pub fn list_names<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const MAX_NAMED: usize = 5;
    let more = names.len().saturating_sub(MAX_NAMED);
    let list = names.take(MAX_NAMED).map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    if more > 0 { format!("{list} and {more} more") } else { list }
}
