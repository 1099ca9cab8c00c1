//! Suggestions for a misspelt name.

use crate::pattern::NamePattern;

/// Jaro-Winkler similarity below which a name is a different word, not a typo.
const SIMILAR: f64 = 0.75;

/// Help for a name that is not among `known`: the likely one, or else all of them.
pub fn suggestion<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let given = given.to_lowercase();
    let scored = known.iter().map(|name| (strsim::jaro_winkler(&given, &name.to_lowercase()), name));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((similarity, name)) if similarity >= SIMILAR => format!("did you mean `{name}`?"),
        Some(_) => format!("use one of `{}`", known.join("`, `")),
        None => "there is none to choose from".into(),
    }
}

/// The same for a name or a pattern that finds nothing, unless the pattern itself is at fault.
pub(crate) fn suggestion_for_pattern<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    NamePattern::new(given).err().unwrap_or_else(|| suggestion(given, known))
}
