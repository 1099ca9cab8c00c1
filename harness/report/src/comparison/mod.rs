//! A gate's or a comparison's verdict, in each format that people and CI systems read.

mod counts;
mod findings;
mod inputs;
mod junit;
mod markdown;
mod text;
mod trackers;
mod wording;

use shatterbench_results::compare::Comparison;

pub use counts::counts_text;

use crate::warnings::obstacle_texts;

/// How to write a [`Comparison`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ComparisonFormat {
    /// Plain text, for a terminal.
    Text,
    /// Markdown, for a pull request.
    Markdown,
    /// JSON with every detail, for a program.
    Json,
    /// JUnit XML: a test for each metric and budget.
    Junit,
    /// Bencher Metric Format.
    Bencher,
    /// github-action-benchmark's `customSmallerIsBetter`.
    GithubActionBenchmark,
}

impl ComparisonFormat {
    /// Every format.
    pub const ALL: [Self; 6] =
        [Self::Text, Self::Markdown, Self::Json, Self::Junit, Self::Bencher, Self::GithubActionBenchmark];

    /// Returns the format's name for `--format`.
    pub fn name(self) -> &'static str {
        ["text", "markdown", "json", "junit", "bencher", "github-action-benchmark"][self as usize]
    }

    /// Returns the name of the format's file in the folder of `--out`.
    pub fn file_name(self) -> &'static str {
        ["verdict.txt", "verdict.md", "verdict.json", "junit.xml", "bencher.json", "github-action-benchmark.json"]
            [self as usize]
    }

    /// Returns the comparison's warnings as sentences.
    pub fn warnings(comparison: &Comparison) -> Vec<String> {
        findings::warnings(comparison)
    }

    /// Renders the comparison in this format, with no line break at the end.
    pub fn render(self, comparison: &Comparison) -> String {
        match self {
            Self::Text => text::text(comparison),
            Self::Markdown => markdown::markdown(comparison),
            Self::Json => format!("{:#}", json(comparison)),
            Self::Junit => junit::xml(comparison),
            Self::Bencher => format!("{:#}", trackers::bencher(comparison)),
            Self::GithubActionBenchmark => format!("{:#}", trackers::github_action_benchmark(comparison)),
        }
    }
}

fn json(comparison: &Comparison) -> serde_json::Value {
    let mut json = serde_json::json!(comparison);
    json["obstacles"] = obstacle_texts(&comparison.obstacles).into();
    json["warnings"] = findings::warnings(comparison).into();
    json
}
