//! Printing that survives a closed pipe or a full disk, where `println!` would panic.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, bail};
use shatterbench_scene::abridged;

/// A message that quotes a file can be as long as that file.
const MAX_NOTE_LINE_CHARS: usize = 2000;

/// Warnings that are printed only once, and whether each has been.
static ONCE: Mutex<BTreeMap<String, bool>> = Mutex::new(BTreeMap::new());

/// What was mended in a file is said before the job, and not again for each seed or under the verdict.
pub(crate) fn print_only_once(warnings: &[String]) {
    let mut once = ONCE.lock().unwrap_or_else(PoisonError::into_inner);
    warnings.iter().for_each(|warning| _ = once.entry(warning.clone()).or_default());
}

/// Its lines, each with its end, but for those that repeat such a warning.
fn without_repeats(text: impl Display) -> String {
    let mut once = ONCE.lock().unwrap_or_else(PoisonError::into_inner);
    let is_new = |line: &&str| {
        let known = once.iter_mut().find(|(warning, _)| line.trim_end().ends_with(warning.as_str()));
        known.is_none_or(|(_, is_printed)| !std::mem::replace(is_printed, true))
    };
    format!("{text}\n").split_inclusive('\n').filter(is_new).collect()
}

/// A result, on standard output. A reader that has left, such as `head`, is no error.
pub(crate) fn result(text: impl Display) -> Result<()> {
    match write!(std::io::stdout(), "{}", without_repeats(text)) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => bail!("cannot write to standard output: {error}"),
        _ => Ok(()),
    }
}

/// Progress, a warning or an error, on standard error.
pub(crate) fn note(text: impl Display) {
    let lines: String =
        without_repeats(text).split_inclusive('\n').map(|line| abridged(line, MAX_NOTE_LINE_CHARS)).collect();
    // There is nowhere left to report this failing.
    let _ = write!(std::io::stderr(), "{lines}");
}

pub(crate) fn warn(warnings: impl IntoIterator<Item: Display>) {
    warnings.into_iter().for_each(|warning| note(format_args!("warning: {warning}")));
}

/// Prints warnings in lines that fit a terminal.
pub(crate) fn warn_wrapped(warnings: &[String]) {
    warnings.iter().for_each(|warning| note(shatterbench_report::wrapped(&format!("warning: {warning}"), "", "  ")));
}

/// To six significant digits, with no zeros at the end.
pub(crate) fn significant(value: f64) -> String {
    format!("{value:.5e}").parse::<f64>().unwrap_or(value).to_string()
}
