//! Patterns of names, such as `Wall*`.

use globset::{GlobBuilder, GlobMatcher};

/// A case-sensitive glob that matches whole names. `*` also matches dots and slashes.
pub(crate) struct NamePattern(GlobMatcher);

impl NamePattern {
    pub(crate) fn has_wildcards(text: &str) -> bool {
        text.contains(['*', '?', '[', '{'])
    }

    /// Compiles a pattern. The error says why the pattern is not valid.
    pub(crate) fn new(text: &str) -> Result<Self, String> {
        let glob = GlobBuilder::new(text).backslash_escape(true).empty_alternates(true).build();
        glob.map(|glob| Self(glob.compile_matcher()))
            .map_err(|error| format!("as a pattern it is not valid: {}", error.kind()))
    }

    pub(crate) fn matches(&self, name: &str) -> bool {
        self.0.is_match(name)
    }
}

/// Returns the verb for an error about a name or a pattern that finds nothing.
pub(crate) fn match_verb(text: &str) -> &'static str {
    if NamePattern::has_wildcards(text) { "matches" } else { "is named" }
}
