//! Patterns of names, such as `Wall*`.

use globset::{GlobBuilder, GlobMatcher};

/// A glob over whole names, in which case matters. `*` passes over dots and slashes alike.
pub(crate) struct NamePattern(GlobMatcher);

impl NamePattern {
    /// Whether the text has any of the characters that make a name a pattern.
    pub(crate) fn is_meant(text: &str) -> bool {
        text.contains(['*', '?', '[', '{'])
    }

    /// The error says how to write it instead.
    pub(crate) fn new(text: &str) -> Result<Self, String> {
        let glob = GlobBuilder::new(text).backslash_escape(true).empty_alternates(true).build();
        glob.map(|glob| Self(glob.compile_matcher()))
            .map_err(|error| format!("as a pattern it is not valid: {}", error.kind()))
    }

    pub(crate) fn matches(&self, name: &str) -> bool {
        self.0.is_match(name)
    }
}

/// The verb for an error about a name or a pattern that finds nothing.
pub(crate) fn is_named_or_matches(text: &str) -> &'static str {
    if NamePattern::is_meant(text) { "matches" } else { "is named" }
}
