//! Text files as editors and exporters of any system write them.

use std::borrow::Cow;
use std::fmt;

use crate::error::{AssetError, EXPORT_AGAIN, quoted};

/// Decodes text as UTF-8, or as UTF-16 if it has that byte-order mark.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Converts the bare `\r` of classic Mac OS, so that every line ends in `\n` or `\r\n`.
pub(crate) fn with_line_feeds(text: Cow<'_, str>) -> Cow<'_, str> {
    let has_bare_return = text.match_indices('\r').any(|(at, _)| !text[at + 1..].starts_with('\n'));
    if has_bare_return { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// Returns whether a character is white space, a byte-order mark where files were joined, or the padding with which old
/// tools end a file.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\0' | '\u{1a}')
}

#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub file: &'a str,
    pub number: usize,
}

impl Line<'_> {
    pub(crate) fn error(self, cause: impl fmt::Display, help: &str) -> AssetError {
        AssetError::new(self, cause, help)
    }

    /// Parses a finite number. The error names this line and the likely cause.
    pub(crate) fn number(self, word: &str) -> Result<f64, AssetError> {
        match word.parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(number),
            _ if is_non_finite(word) => Err(self.error(
                format!("{} is not a finite number", quoted(word)),
                "delete or move that vertex in the modelling tool, and export again",
            )),
            _ if word.contains(',') && word.replace('.', "").replacen(',', ".", 1).parse::<f64>().is_ok() => {
                let help = "export with a point as the decimal separator and spaces between numbers";
                let what = if word.ends_with(',') { "a comma after it" } else { "a decimal comma" };
                Err(self.error(format!("{} has {what}", quoted(word)), help))
            }
            _ => Err(self.error(format!("{} is not a number", quoted(word)), EXPORT_AGAIN)),
        }
    }
}

/// Returns whether a word is a C library's spelling of NaN or infinity: `nan`, `-nan(ind)`, `1.#QNAN`, `inf`.
pub(crate) fn is_non_finite(word: &str) -> bool {
    match word.parse::<f64>() {
        Ok(number) => !number.is_finite(),
        Err(_) => word.contains(".#") || word.contains("nan("),
    }
}

impl fmt::Display for Line<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.number)
    }
}
