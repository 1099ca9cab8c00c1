//! Turns the parser's messages and validation failures into errors with a place in the text and advice.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

use super::source::Source;
use crate::error::{InputError, Violation};
use crate::explain::explain;

pub(crate) fn parse_error(source: &Source, error: &toml::de::Error) -> InputError {
    let (cause, mut help) = explain(error.message());
    let line =
        error.span().and_then(|span| source.text.lines().nth(source.text.get(..span.start)?.matches('\n').count()));
    if let Some(space) =
        line.and_then(|line| line.chars().find(|c| !c.is_ascii() && (c.is_whitespace() || *c == '\u{200b}')))
    {
        help =
            format!("the line holds the invisible character U+{:04X}: replace it with a plain space", u32::from(space));
    }
    if line.is_some_and(|line| line.contains(['\0', char::REPLACEMENT_CHARACTER])) {
        help = "save the TOML file as UTF-8".into();
    }
    // The parser gives an empty span at the start for a fault of the whole file.
    source.error_at(error.span().filter(|span| *span != (0..0)), cause, help)
}

pub(crate) fn violation_error(source: &Source, violation: Violation) -> InputError {
    source.error_at(span_of(&source.text, &violation.key), violation.cause, violation.help)
}

/// Returns the byte range of a key's value in the text. If the key is absent, returns that of the nearest enclosing
/// table.
fn span_of(text: &str, key: &str) -> Option<Range<usize>> {
    let root = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
    let (mut value, mut span) = (&root, None);
    for part in key.split('.') {
        let child = part.parse::<usize>().map_or_else(|_| value.get(part), |index| value.get(index));
        let Some(child) = child else { break };
        (value, span) = (child.get_ref(), Some(child.span()));
    }
    span
}
