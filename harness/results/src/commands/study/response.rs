//! The answer file that the page saves. It identifies the clips only as A and B, and as 1 and 2.

use std::path::Path;

use serde::Deserialize;

use super::{Key, MAX_COMMENT_CHARS, read_json};
use crate::ResultsError;

/// One person's answers. A clip is given by its place in the key's names.
#[derive(Debug, Clone, PartialEq)]
pub struct Viewer {
    /// A random id, drawn when the page opened.
    pub id: String,
    /// The clip that this person saw as A.
    pub shown_as_a: usize,
    /// The clip chosen for each of [`Question::ALL`](super::Question::ALL), or none for no preference.
    pub choices: [Option<usize>; 5],
    /// The participant's comment, which may be empty.
    pub comment: String,
}

#[derive(Deserialize, Clone, Copy)]
enum Choice {
    #[serde(alias = "a")]
    A,
    #[serde(alias = "b")]
    B,
    #[serde(rename = "none")]
    NoPreference,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answers {
    realism: Choice,
    material: Choice,
    speed: Choice,
    preference: Choice,
    games: Choice,
}

#[derive(Deserialize)]
struct Response {
    study: String,
    viewer: String,
    clip_shown_as_a: usize,
    answers: Answers,
    #[serde(default)]
    comment: Option<String>,
}

/// Reads one participant's file, and unblinds it.
pub(super) fn read(path: &Path, key: &Key) -> Result<Viewer, ResultsError> {
    let help = "ask for the file again, as the page saved it";
    let damaged = |cause: &str| ResultsError::invalid(path, format!("is damaged: {cause}"), help);
    let Response { study, viewer, clip_shown_as_a, answers, comment } = read_json(path, "an answer file", help)?;
    if study != key.study {
        let cause = format!("belongs to another study, {study:.40?}; the key's is {:.40?}", key.study);
        return Err(ResultsError::invalid(path, cause, "tally it with its own study's key"));
    }
    if viewer.len() != 16 || !viewer.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Err(damaged("`viewer` is not 16 hexadecimal digits"));
    }
    let comment = comment.unwrap_or_default().trim().to_owned();
    if comment.chars().count() > MAX_COMMENT_CHARS {
        return Err(damaged(&format!("`comment` has more than {MAX_COMMENT_CHARS} characters")));
    }
    let shown_as_a = match clip_shown_as_a {
        1 | 2 => key.page_order()[clip_shown_as_a - 1],
        _ => return Err(damaged("`clip_shown_as_a` is neither 1 nor 2")),
    };
    let Answers { realism, material, speed, preference, games } = answers;
    let choices = [realism, material, speed, preference, games].map(|choice| match choice {
        Choice::A => Some(shown_as_a),
        Choice::B => Some(1 - shown_as_a),
        Choice::NoPreference => None,
    });
    Ok(Viewer { id: viewer.to_ascii_lowercase(), shown_as_a, choices, comment })
}
