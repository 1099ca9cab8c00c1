//! Breaks text into lines that fit a terminal.

use crate::plain::printable;

/// The width of a terminal, in characters.
pub(crate) const MAX_LINE_CHARS: usize = 100;

/// Returns the text as one paragraph, with `first` before its first line and `rest` before the others. Only a word
/// that is longer than a line is broken.
pub fn wrapped(text: &str, first: &str, rest: &str) -> String {
    let longest_word = MAX_LINE_CHARS.saturating_sub(first.chars().count().max(rest.chars().count())).max(1);
    let (mut lines, mut line, mut is_empty) = (Vec::new(), first.to_owned(), true);
    for word in printable(text).split_whitespace() {
        for part in Vec::from_iter(word.chars()).chunks(longest_word) {
            if !is_empty && line.chars().count() + 1 + part.len() > MAX_LINE_CHARS {
                lines.push(std::mem::replace(&mut line, rest.into()));
            } else if !is_empty {
                line.push(' ');
            }
            line.extend(part);
            is_empty = false;
        }
    }
    lines.push(line);
    lines.join("\n")
}

/// Wraps each line that is too wide for a terminal, with a hanging indent, and leaves the other lines as they are.
pub fn wrap_long_lines(text: &str) -> String {
    let wrap = |line: &str| {
        if line.chars().count() <= MAX_LINE_CHARS {
            return line.to_owned();
        }
        let indent = " ".repeat((line.len() - line.trim_start_matches(' ').len()).min(MAX_LINE_CHARS / 2));
        wrapped(line, &indent, &format!("{indent}  "))
    };
    Vec::from_iter(printable(text).split('\n').map(wrap)).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_ends_before_the_word_that_would_pass_a_hundred_characters() {
        let long = "é".repeat(94);
        assert_eq!(wrapped(&format!("{long} one\ntwo\u{1b}"), "# ", "#   "), format!("# {long} one\n#   two"));
    }

    #[test]
    fn a_short_line_keeps_its_spaces_and_a_word_longer_than_a_line_is_broken() {
        let x = |count| "x".repeat(count);
        assert_eq!(wrap_long_lines(&format!("a   b\n  {}", x(120))), format!("a   b\n  {}\n    {}", x(96), x(24)));
    }
}
