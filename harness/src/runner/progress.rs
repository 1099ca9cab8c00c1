//! A job's progress: a bar on a terminal, and an occasional line in a log.

use std::fmt::Display;
use std::sync::Once;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use shatterbench_results::RunId;

use super::Job;
use crate::console;

/// How often a log gets a line on the frames of a long run.
const FRAME_LOG_INTERVAL: Duration = Duration::from_secs(10);
/// How long a job runs before a log gets a line on the step that it has reached. The default job's runs take less.
const FIRST_STEP_LOG_AFTER: Duration = Duration::from_secs(60);

pub(super) struct JobProgress {
    bar: ProgressBar,
    rounds: u32,
    current_round: Option<u32>,
    is_silent: bool,
    said_busy: Once,
    started: Instant,
    /// The age of the job at which the next step is logged.
    next_log: Duration,
}

/// Returns a progress bar with no thread of its own. It is redrawn only between steps and at a worker's heartbeat.
pub(crate) fn progress_bar(steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len}, {eta} left  {wide_msg}");
    let style = style.unwrap_or(ProgressStyle::default_bar());
    ProgressBar::new(steps as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Returns a callback that takes the number of frames that a run has done, and prints it now and then.
pub(crate) fn frame_progress(job: &Job, id: &RunId) -> impl FnMut(usize) + use<> {
    let (describe, mut last) = (frame_describer(job, id), Instant::now());
    move |done| {
        if last.elapsed() >= FRAME_LOG_INTERVAL {
            console::note_wrapped(describe(done));
            last = Instant::now();
        }
    }
}

fn frame_describer(job: &Job, id: &RunId) -> impl Fn(usize) -> String + use<> {
    let frames = job.workload.cases().find(|(case, _)| *case == id.case).map_or(0, |(_, frames)| frames);
    let id = id.clone();
    move |done| format!("{id}: frame {done} of {frames}")
}

impl JobProgress {
    pub(super) fn new(job: &Job, total_runs: usize) -> Self {
        let progress = Self {
            bar: progress_bar(total_runs),
            rounds: job.runs,
            current_round: None,
            is_silent: false,
            said_busy: Once::new(),
            started: Instant::now(),
            next_log: FIRST_STEP_LOG_AFTER,
        };
        progress
            .say(format_args!("Measuring {total_runs} runs with renderer {}. Keep the machine idle.", job.renderer));
        progress
    }

    pub(super) fn silent() -> Self {
        Self {
            bar: ProgressBar::hidden(),
            rounds: 0,
            current_round: None,
            is_silent: true,
            said_busy: Once::new(),
            started: Instant::now(),
            next_log: FIRST_STEP_LOG_AFTER,
        }
    }

    pub(super) fn start(&mut self, id: &RunId) {
        let of = if id.run < self.rounds { format!(" of {}", self.rounds) } else { ", to narrow an interval".into() };
        self.log_step(format_args!("Round {}{of}", id.run + 1));
        self.bar.inc(self.current_round.is_some().into());
        self.bar.set_message(id.to_string());
        self.current_round = Some(id.run);
    }

    /// Shows a step that follows the runs.
    pub(super) fn show_step(&mut self, text: impl Display) {
        self.bar.set_message(text.to_string());
        self.log_step(text);
    }

    /// Prints a step if there is no bar to show it. The pauses between these lines double, so a long job has few.
    fn log_step(&mut self, text: impl Display) {
        if self.bar.is_hidden() && self.started.elapsed() >= self.next_log {
            self.say(text);
            self.next_log = 2 * self.started.elapsed();
        }
    }

    /// Returns a callback like [`frame_progress`], which writes to the bar if the bar is visible.
    pub(super) fn of_frames(&self, job: &Job, id: &RunId) -> impl FnMut(usize) {
        let (describe, mut log) = (frame_describer(job, id), frame_progress(job, id));
        move |done| if self.bar.is_hidden() { log(done) } else { self.bar.set_message(describe(done)) }
    }

    pub(super) fn add_round(&self, runs: usize) {
        self.bar.inc_length(runs as u64);
    }

    pub(super) fn say_busy(&self) {
        self.said_busy.call_once(|| self.say("Other processes are using the machine. Disturbed runs are made again."));
    }

    pub(super) fn say(&self, text: impl Display) {
        if !self.is_silent {
            self.bar.suspend(|| console::note_wrapped(text));
        }
    }

    pub(super) fn warn_now(&self, warning: &str) {
        if !self.is_silent {
            self.bar.suspend(|| console::warn([warning]));
        }
    }

    /// Leaves a warning to be printed with the verdicts.
    pub(super) fn warn_later(&self, warning: &str) {
        if !self.is_silent {
            console::defer_warning(warning);
        }
    }
}
