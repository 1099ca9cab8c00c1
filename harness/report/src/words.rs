//! Numbers, lists and statements as people read them.

use shatterbench_results::stats::Estimate;

/// The text that is shown for a value that was not measured.
pub(crate) const ABSENT: &str = "–";

/// A sentence, and the sentences that qualify it or follow from it.
pub(crate) struct Statement {
    pub claim: String,
    pub notes: Vec<String>,
}

impl Statement {
    pub(crate) fn paragraph(&self) -> String {
        format!("{} {}", self.claim, self.notes.join(" ")).trim_end().into()
    }
}

/// Returns the number of decimals that gives about three significant digits.
fn decimals(value: f64) -> usize {
    [100.0, 10.0, 0.1].iter().position(|least| value.abs() >= *least).unwrap_or(3)
}

pub(crate) fn number(value: f64) -> String {
    format!("{value:.*}", decimals(value))
}

pub(crate) fn optional(value: Option<f64>) -> String {
    value.map_or(ABSENT.into(), number)
}

/// Formats a figure with its interval in brackets.
pub(crate) fn estimate(estimate: Option<Estimate>) -> String {
    let Some(Estimate { value, interval }) = estimate else { return ABSENT.into() };
    let decimals = decimals(value);
    match interval {
        Some((low, high)) if low < 0.0 => format!("{} ({low:.decimals$} to {high:.decimals$})", number(value)),
        Some((low, high)) => format!("{} ({low:.decimals$}–{high:.decimals$})", number(value)),
        None => number(value),
    }
}

/// Joins items as in "a, b and c".
pub(crate) fn list(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

pub(crate) fn p_value(p: Option<f64>) -> String {
    match p {
        None => ABSENT.into(),
        Some(p) if p < 0.0001 => "<0.0001".into(),
        Some(p) if p < 0.1 => format!("{p:.4}"),
        Some(p) => format!("{p:.2}"),
    }
}

pub(crate) fn p_equation(p: Option<f64>) -> String {
    if p.is_none() { "no test".into() } else { format!("p = {}", p_value(p)).replace("= <", "< ") }
}

pub(crate) fn viewers(count: usize) -> String {
    counted(count as u64, "viewer")
}

/// Joins the first `most` items and counts the rest, as in "a, b and 7 more".
pub(crate) fn short_list(items: &[impl AsRef<str>], most: usize) -> String {
    let more = (items.len() > most).then(|| format!("{} more", items.len() - most));
    list(&items.iter().take(most).map(|item| item.as_ref().to_owned()).chain(more).collect::<Vec<_>>())
}

/// Formats a count with its noun, as in "1 piece" and "2 pieces".
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Joins the first few names and counts the rest. A single further name is given in place of "1 more".
pub(crate) fn some_names<'a>(names: impl Iterator<Item = &'a str>) -> String {
    const MAX_NAMES: usize = 6;
    let mut names: Vec<String> = names.map(String::from).collect();
    if let more @ 2.. = names.len().saturating_sub(MAX_NAMES) {
        names.truncate(MAX_NAMES);
        names.push(format!("{more} more"));
    }
    list(&names)
}
