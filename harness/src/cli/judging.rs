//! The options and the output that `gate` and `compare` share.

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use shatterbench_report::ComparisonFormat;
use shatterbench_results::compare::{Comparison, Judgement, Rule};
use shatterbench_results::replace_file;

use crate::console;

#[derive(clap::Args)]
pub(super) struct JudgingArgs {
    /// The slowdown over a whole run that counts as a regression [default: 5 for times, 1 for instruction counts]
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    threshold: Option<f64>,
    /// The slowdown in a single frame that counts as a regression [default: 5 times --threshold for times, --threshold
    /// for instruction counts]
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    frame_threshold: Option<f64>,
    /// The format in which to print the verdict
    #[arg(long, default_value = "text", value_parser = format_parser())]
    format: ComparisonFormat,
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').parse().ok();
    percent.filter(|percent| (0.1..=10_000.0).contains(percent)).ok_or("use a percentage from 0.1 to 10000")
}

fn format_parser() -> impl TypedValueParser<Value = ComparisonFormat> {
    let by_name =
        |name: String| ComparisonFormat::ALL.into_iter().find(|format| format.name() == name).ok_or("unknown");
    PossibleValuesParser::new(ComparisonFormat::ALL.map(ComparisonFormat::name)).try_map(by_name)
}

impl JudgingArgs {
    /// Returns the `default` rule with the user's thresholds.
    pub(super) fn rule(&self, default: Rule) -> Rule {
        let threshold_percent = self.threshold.unwrap_or(default.threshold_percent);
        let in_proportion = threshold_percent * default.frame_threshold_percent / default.threshold_percent;
        Rule { threshold_percent, frame_threshold_percent: self.frame_threshold.unwrap_or(in_proportion), ..default }
    }

    /// Prints the chosen format, and writes every format into `folder` if there is one.
    pub(super) fn publish(&self, comparison: &Comparison, folder: Option<&Path>) -> Result<()> {
        console::result(self.format.render(comparison))?;
        if !matches!(self.format, ComparisonFormat::Text | ComparisonFormat::Markdown) {
            console::warn(ComparisonFormat::warnings(comparison));
        }
        for (folder, format) in
            folder.into_iter().flat_map(|folder| ComparisonFormat::ALL.map(|format| (folder, format)))
        {
            replace_file(&folder.join(format.file_name()), (format.render(comparison) + "\n").as_bytes())?;
        }
        Ok(())
    }
}

pub(super) fn exit_status(verdict: Judgement) -> ExitCode {
    ExitCode::from(match verdict {
        Judgement::Passed => 0,
        Judgement::Regressed => 1,
        Judgement::Inconclusive => 3,
    })
}
