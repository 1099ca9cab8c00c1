//! Matches the names of nodes, materials and files across a model's files and the disk.
//!
//! OBJ, MTL and STL name no encoding, and older exporters use the system's code page. Read as UTF-8, `Küche` is then
//! `K\u{fffd}che`, which still has to find its material and its texture.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::error::quoted;

/// Returns whether a name had bytes that were not UTF-8, and were replaced when it was decoded.
pub(crate) fn has_lost_letters(name: &str) -> bool {
    name.contains(char::REPLACEMENT_CHARACTER)
}

/// Returns the name that has the same ASCII characters as `wanted`, in any case, where either has lost letters in
/// decoding. Returns `None` if several different names match.
pub(crate) fn only_match<'a>(wanted: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let intact = |name: &str| name.chars().filter(char::is_ascii).collect::<String>().to_lowercase();
    let may_be = |name: &&str| {
        (has_lost_letters(wanted) || has_lost_letters(name))
            && !(wanted.is_ascii() || name.is_ascii())
            && intact(name) == intact(wanted)
    };
    let mut matches = names.into_iter().filter(may_be);
    matches.next().filter(|first| matches.all(|other| other == *first))
}

/// Lists the first few names, quoted, and says how many more there are.
pub(crate) fn listed<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    const NAMED: usize = 12;
    let named = names.by_ref().take(NAMED).map(quoted).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

/// Lists a few distinct names, quoted, starting with the most similar to `wanted`.
pub(crate) fn nearest_names<'a>(wanted: &str, names: impl Iterator<Item = &'a str>) -> String {
    let mut seen = HashSet::new();
    let mut names: Vec<_> = names.filter(|&name| !name.is_empty() && seen.insert(name)).collect();
    let wanted = bigrams(wanted);
    // The Dice coefficient, in thousandths.
    names.sort_by_cached_key(|name| {
        let other = bigrams(name);
        Reverse(2000 * wanted.intersection(&other).count() / (wanted.len() + other.len()).max(1))
    });
    listed(names.into_iter())
}

fn bigrams(name: &str) -> HashSet<(char, char)> {
    let name = name.to_lowercase();
    name.chars().zip(name.chars().skip(1)).collect()
}
