//! Rewords the messages of serde and toml for a person who writes scenes.

use crate::suggest::suggestion;

/// Returns the cause and the help for a message of serde or toml.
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
