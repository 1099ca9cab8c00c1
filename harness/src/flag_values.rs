//! Parsers for the values of command-line flags.

/// Parses a length or a scale.
pub(crate) fn positive(text: &str) -> Result<f64, String> {
    let number = text.trim().parse::<f64>().ok().filter(|number| number.is_finite() && *number > 0.0);
    number.ok_or("write a number above zero, as in 0.01".into())
}
