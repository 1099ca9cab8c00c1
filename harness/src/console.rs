//! Printing that survives a closed pipe or a full disk, where `println!` would panic.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, bail};
use shatterbench_report::{CAVEAT_MARK, printable, wrap_long_lines};
use shatterbench_scene::abridged;

/// The most characters in a line of a message. A message that quotes a file could otherwise be as long as that file.
const MAX_NOTE_LINE_CHARS: usize = 2000;

static WARNINGS: Mutex<WarningLog> = Mutex::new(WarningLog { printed: Vec::new(), deferred: Vec::new() });

/// A record of warnings, which makes sure that each warning is printed exactly once, on standard error or among a
/// report's caveats.
struct WarningLog {
    /// The [`fingerprint`] of each warning that has been printed on standard error.
    printed: Vec<String>,
    /// The warnings that a report is expected to print.
    deferred: Vec<String>,
}

impl WarningLog {
    fn lock() -> MutexGuard<'static, Self> {
        WARNINGS.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Records a warning as printed, and returns whether it was new.
    fn add_printed(&mut self, warning: &str) -> bool {
        let fingerprint = fingerprint(warning);
        let is_new = !self.printed.contains(&fingerprint);
        self.printed.extend(is_new.then_some(fingerprint));
        is_new
    }

    /// Returns a report's text without the caveats that were already printed, and stops deferring the others.
    fn filter_caveats(&mut self, text: &str) -> String {
        let lines = Vec::from_iter(text.split_inclusive('\n'));
        let mut kept = String::new();
        for paragraph in lines.chunk_by(|_, next| next.starts_with("  ")).map(<[&str]>::concat) {
            if let Some(caveat) = paragraph.strip_prefix(CAVEAT_MARK).map(fingerprint) {
                // A caveat that only some seeds have starts with its seed.
                self.deferred.retain(|warning| !caveat.ends_with(&fingerprint(warning)));
                if self.printed.contains(&caveat) {
                    continue;
                }
            }
            kept += &paragraph;
        }
        if kept.len() < text.len() { kept.trim_end().into() } else { kept }
    }
}

/// Returns a text without its white space, so that it compares equal however it was wrapped.
fn fingerprint(text: &str) -> String {
    printable(text).split_whitespace().collect()
}

/// Prints a result on standard output. It is no error if the reader, such as `head`, has closed the pipe.
pub(crate) fn result(text: impl Display) -> Result<()> {
    let text = WarningLog::lock().filter_caveats(&text.to_string());
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => bail!("cannot write to standard output: {error}"),
        _ => Ok(()),
    }
}

/// Prints a message on standard error, without wrapping it.
pub(crate) fn note(text: impl Display) {
    // There is nowhere left to report a failure of this write.
    let _ = write!(std::io::stderr(), "{}", abridged_lines(&format!("{text}\n")));
}

fn abridged_lines(text: &str) -> String {
    text.split_inclusive('\n').map(|line| abridged(line, MAX_NOTE_LINE_CHARS)).collect()
}

/// Prints a message on standard error, in lines that fit a terminal.
pub(crate) fn note_wrapped(text: impl Display) {
    note(wrap_long_lines(&abridged_lines(&text.to_string())));
}

/// Prints the warnings that have not been printed yet, on standard error. A later report leaves them out.
pub(crate) fn warn(warnings: impl IntoIterator<Item: Display>) {
    for warning in warnings.into_iter().map(|warning| warning.to_string()) {
        if WarningLog::lock().add_printed(&warning) {
            note_wrapped(format_args!("warning: {warning}"));
        }
    }
}

/// Leaves a warning for the report to print. If no report does, [`print_deferred_warnings`] will.
pub(crate) fn defer_warning(warning: &str) {
    WarningLog::lock().deferred.push(warning.into());
}

/// Prints the deferred warnings that no report has printed, as when a full disk kept them out of the result folder.
pub(crate) fn print_deferred_warnings() {
    let deferred = std::mem::take(&mut WarningLog::lock().deferred);
    warn(deferred);
}

/// Formats a number to six significant digits, with no trailing zeros.
pub(crate) fn significant(value: f64) -> String {
    format!("{value:.5e}").parse::<f64>().unwrap_or(value).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_drops_the_caveats_already_printed_and_only_those_that_it_lacks_stay_deferred() {
        let deferred = ["The machine was busy.", "The disk kept this out."].map(String::from).into();
        let mut log = WarningLog { printed: Vec::new(), deferred };
        assert!(log.add_printed("A rim was capped.") && !log.add_printed("A rim was capped."));
        let report = "holds\n\n! Seed 2: The machine\n  was busy.\n! A rim was\n  capped.";
        assert_eq!(log.filter_caveats(report), "holds\n\n! Seed 2: The machine\n  was busy.");
        assert_eq!(log.deferred, ["The disk kept this out."]);
    }
}
