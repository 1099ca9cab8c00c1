//! Turns the parser's messages and broken rules into errors with a place and a way out.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

use super::source::Source;
use crate::error::{InputError, Violation};
use crate::suggest::suggestion;

/// The cause and the help for a message of serde or toml.
pub(crate) fn explain(message: &str) -> (String, String) {
    // Serde quotes the unknown name first, and then every name that it would take.
    for (prefix, noun) in [("unknown field `", "key"), ("unknown variant `", "value")] {
        if let Some((given, known)) = message.strip_prefix(prefix).and_then(|rest| rest.rsplit_once("`, expected")) {
            let help = suggestion(given, known.split('`').skip(1).step_by(2));
            return (format!("unknown {noun} `{given}`"), help);
        }
    }
    if let Some(key) = message.strip_prefix("missing field ") {
        return (format!("the key {key} is missing"), format!("add {key}; docs/scenes.md describes every key"));
    }
    let cause = message
        .replace("expected u32", "expected a whole number, 0 or more")
        .replace("expected f64", "expected a number")
        .replace("expected struct ", "expected a table of keys for ");
    let is_about_a_value = cause.contains("expected a ") || cause.contains(" numbers, found");
    let help = if is_about_a_value {
        "docs/scenes.md gives each key's type and range"
    } else {
        "write it as TOML: text in straight quotes, lists in [ ]"
    };
    (cause, help.into())
}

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

/// Where a key's value stands in the text, or else the nearest table round it.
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
