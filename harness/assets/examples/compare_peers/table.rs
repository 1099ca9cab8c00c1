//! Rows of Markdown, each of which sets two timings against a target.

use std::fmt;

use crate::rounds::Timing;

/// The target for a row's ratio, which is its second time divided by its first.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    AtLeast(f64),
    AtMost(f64),
}

impl Target {
    fn is_met(self, ratio: f64) -> bool {
        match self {
            Self::AtLeast(least) => ratio >= least,
            Self::AtMost(most) => ratio <= most,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::AtLeast(least) => write!(f, "at least {least}"),
            Self::AtMost(most) => write!(f, "at most {most}"),
        }
    }
}

pub(crate) fn print_head(title: &str, first: &str, second: &str) {
    println!("\n## {title}\n");
    println!("| Case | {first}, ms | {second}, ms | Pieces made | Ratio | Target | Met |");
    println!("|---|---|---|---|---|---|---|");
}

pub(crate) fn print_row(case: &str, first: &Timing, second: &Timing, target: Target) {
    let ratios: Vec<f64> =
        second.milliseconds.iter().zip(&first.milliseconds).map(|(over, under)| over / under).collect();
    let verdict = if target.is_met(median(&ratios)) { "yes" } else { "**no**" };
    let [first_time, second_time, ratio] =
        [&first.milliseconds, &second.milliseconds, &ratios].map(|values| median_and_range(values));
    let [first_pieces, second_pieces] = [first, second].map(|timing| (10.0 * timing.pieces).round() / 10.0);
    println!(
        "| {case} | {first_time} | {second_time} | {first_pieces} and {second_pieces} | {ratio} | {target} | {verdict} |"
    );
}

pub(crate) fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
}

/// Formats the median to three significant digits, and the range with as many decimals.
fn median_and_range(values: &[f64]) -> String {
    let middle = median(values);
    let [low, high] = [f64::min, f64::max].map(|extreme| values.iter().copied().fold(middle, extreme));
    let decimals = (2.0 - middle.log10().floor()).max(0.0) as usize;
    format!("{middle:.decimals$} ({low:.decimals$} to {high:.decimals$})")
}
