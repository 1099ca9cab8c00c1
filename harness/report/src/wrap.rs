//! Breaks text into lines that fit a terminal.

use crate::plain::printable;

const MAX_LINE_CHARS: usize = 100;

/// The text as one paragraph, with `first` before its first line and `rest` before the others. No word is broken.
pub fn wrapped(text: &str, first: &str, rest: &str) -> String {
    let (mut lines, mut line, mut is_empty) = (Vec::new(), first.to_owned(), true);
    for word in printable(text).split_whitespace() {
        if !is_empty && line.chars().count() + 1 + word.chars().count() > MAX_LINE_CHARS {
            lines.push(std::mem::replace(&mut line, rest.into()));
        } else if !is_empty {
            line.push(' ');
        }
        line += word;
        is_empty = false;
    }
    lines.push(line);
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_ends_before_the_word_that_would_pass_a_hundred_characters() {
        let long = "é".repeat(94);
        assert_eq!(wrapped(&format!("{long} one\ntwo\u{1b}"), "# ", "#   "), format!("# {long} one\n#   two"));
    }
}
