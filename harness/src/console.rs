//! Printing that survives a closed pipe or a full disk, where `println!` would panic.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use anyhow::{Result, bail};

/// A result, on standard output. A reader that has left, such as `head`, is no error.
pub(crate) fn result(text: impl Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => bail!("cannot write to standard output: {error}"),
        _ => Ok(()),
    }
}

/// Progress, a warning or an error, on standard error.
pub(crate) fn note(text: impl Display) {
    // There is nowhere left to report this failing.
    let _ = writeln!(std::io::stderr(), "{text}");
}

pub(crate) fn warn(warnings: impl IntoIterator<Item: Display>) {
    warnings.into_iter().for_each(|warning| note(format_args!("warning: {warning}")));
}

/// To six significant digits, with no zeros at the end.
pub(crate) fn significant(value: f64) -> String {
    format!("{value:.5e}").parse::<f64>().unwrap_or(value).to_string()
}
