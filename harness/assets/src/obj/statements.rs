//! Splits OBJ and MTL text into statements.

use std::borrow::Cow;

use crate::text::{Line, is_blank};

/// A line, with those that backslashes join to it.
pub(super) struct Statement<'a> {
    pub line: Line<'a>,
    text: Cow<'a, str>,
}

/// Returns the statements of a text, without empty lines and comments.
pub(super) fn statements<'a>(text: &'a str, file: &'a str) -> impl Iterator<Item = Statement<'a>> {
    let mut lines = text.lines().map(|line| line.trim_matches(is_blank)).zip(1..);
    std::iter::from_fn(move || {
        let (first, number) = lines.find(|(line, _)| !line.is_empty() && !line.starts_with('#'))?;
        let mut text = Cow::Borrowed(first);
        let mut last = first;
        // A comment may end in a Windows folder's backslash, which does not continue the line.
        while last.ends_with('\\') && !last.contains("# ") {
            last = lines.next().map_or("", |(line, _)| line);
            let joined = text.to_mut();
            joined.pop();
            joined.extend([" ", last]);
        }
        Some(Statement { line: Line { file, number }, text })
    })
}

impl Statement<'_> {
    fn split(&self) -> (&str, &str) {
        self.text.split_once(is_blank).unwrap_or((&self.text, ""))
    }

    pub(super) fn keyword(&self) -> &str {
        self.split().0
    }

    /// Returns the numbers or indices after the keyword.
    pub(super) fn words(&self) -> impl Iterator<Item = &str> + Clone {
        // `1.#QNAN` is a number gone wrong, not 1 and a comment.
        self.before_comment(|before, _| !before.ends_with('.')).split(is_blank).filter(|word| !word.is_empty())
    }

    /// Returns all that follows the keyword, up to a comment. 3ds Max names materials `Material #25`, so only a `#`
    /// that stands alone starts a comment.
    pub(super) fn name(&self) -> &str {
        let stands_alone = |before: &str, after: &str| {
            before.chars().next_back().into_iter().chain(after.chars().next()).all(is_blank)
        };
        self.before_comment(stands_alone).trim_matches(is_blank)
    }

    fn before_comment(&self, starts_comment: impl Fn(&str, &str) -> bool) -> &str {
        let rest = self.split().1;
        let comment = rest.match_indices('#').find(|&(at, _)| starts_comment(&rest[..at], &rest[at + 1..]));
        comment.map_or(rest, |(at, _)| &rest[..at])
    }
}
