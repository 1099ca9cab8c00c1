//! Suggestions for a misspelt name.

use crate::pattern::NamePattern;

/// The Jaro-Winkler similarity below which a name is a different word, not a typo.
const MIN_SIMILARITY: f64 = 0.75;

/// Returns advice for a name that is not among `known`: the name that was probably meant, or else a list of them all.
pub fn suggestion<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let given = given.to_lowercase();
    let scored = known.iter().map(|name| (strsim::jaro_winkler(&given, &name.to_lowercase()), name));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((similarity, name)) if similarity >= MIN_SIMILARITY => format!("did you mean `{name}`?"),
        Some(_) => format!("use one of `{}`", known.join("`, `")),
        None => "there is none to choose from".into(),
    }
}

/// Returns advice for a name or a pattern that matches nothing: why the pattern is not valid, or else a [`suggestion`].
pub(crate) fn suggestion_for_pattern<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    NamePattern::new(given).err().unwrap_or_else(|| suggestion(given, known))
}
