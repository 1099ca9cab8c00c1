//! A bar on a terminal, and a line for each round in a log.

use std::fmt::Display;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use shatterbench_results::RunId;

use super::Job;
use crate::console;

pub(super) struct Progress {
    bar: ProgressBar,
    rounds: u32,
    current: Option<u32>,
    is_silent: bool,
}

/// It has no thread of its own and is redrawn only between steps, so it takes nothing from a timed frame.
pub(crate) fn progress_bar(steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len}, {eta} left  {wide_msg}");
    let style = style.unwrap_or(ProgressStyle::default_bar());
    ProgressBar::new(steps as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}

impl Progress {
    pub(super) fn new(job: &Job, total_runs: usize) -> Self {
        let progress = Self { bar: progress_bar(total_runs), rounds: job.runs, current: None, is_silent: false };
        progress
            .say(format_args!("Measuring {total_runs} runs with renderer {}. Keep the machine idle.", job.renderer));
        progress
    }

    pub(super) fn silent() -> Self {
        Self { bar: ProgressBar::hidden(), rounds: 0, current: None, is_silent: true }
    }

    pub(super) fn start(&mut self, id: &RunId) {
        if self.bar.is_hidden() && self.current != Some(id.run) {
            let of =
                if id.run < self.rounds { format!(" of {}", self.rounds) } else { ", to narrow a wide ratio".into() };
            console::note(format_args!("Round {}{of}", id.run + 1));
        }
        self.bar.inc(self.current.is_some().into());
        self.bar.set_message(id.to_string());
        self.current = Some(id.run);
    }

    pub(super) fn add_round(&self, runs: usize) {
        self.bar.inc_length(runs as u64);
    }

    pub(super) fn say(&self, text: impl Display) {
        if !self.is_silent {
            self.bar.suspend(|| console::note(text));
        }
    }
}
