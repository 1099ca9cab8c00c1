//! The figures of a case, and summary.csv.

use std::borrow::Cow;
use std::path::Path;

use crate::analysis::held_out::held_out_worst_frames;
use crate::analysis::stats::{Estimate, median, median_estimate, percentile, sorted};
use crate::format::folder::{SUMMARY, replace_file};
use crate::format::records::slowest_frame;
use crate::format::rows::{MS_DECIMALS, case_cells};
use crate::format::sheet::{number_cell, to_csv};
use crate::{Break, BreakFrame, Case, Event, Frame, FrameCost, Phase, ResultsError, Run};

const COLUMNS: [&str; 19] = [
    "scene",
    "method",
    "profile",
    "runs",
    "frames",
    "avg_fps",
    "low_1_fps",
    "min_fps",
    "p50_ms",
    "p99_ms",
    "max_ms",
    "added_ms",
    "over_budget_frames",
    "impact_script_ms",
    "impact_physics_ms",
    "impact_render_ms",
    "impact_frame_ms",
    "peak_bodies",
    "peak_memory_mb",
];

/// The figures of one case. docs/measuring.md defines each.
#[derive(Debug, Clone, PartialEq)]
pub struct Summary<'a> {
    /// The case that the figures come from.
    pub case: &'a Case,
    /// The median timeline. Captures have none, so for them it is the run with the median worst frame.
    pub timeline: Cow<'a, [Frame]>,
    /// The index of the run in `timeline`, if the case is of captures.
    pub shown_run: Option<usize>,
    /// The median time of the frames before the first break.
    pub quiet_ms: Option<f64>,
    /// Each frame with a break. The first is the impact frame.
    pub breaks: Vec<Break>,
    /// The slowest frame of the median timeline; for captures, the median of each run's slowest.
    pub worst: FrameCost,
    /// Each run's frame times, in rising order.
    sorted_runs_ms: Vec<Vec<f64>>,
}

impl<'a> Summary<'a> {
    /// Computes the figures.
    pub fn of(case: &'a Case) -> Self {
        if !case.repeats {
            return Self::of_captures(case);
        }
        let timeline = case.median_timeline();
        let quiet_of = |frames: &[Frame]| median(frame_times(&frames[..case.quiet_frames()]));
        let quiet_ms = quiet_of(&timeline);
        let quiet_by_run: Vec<f64> = case.runs().iter().filter_map(|run| quiet_of(&run.frames)).collect();

        let whole_and_added = |times: Vec<f64>| {
            // Each run has its own quiet time subtracted, so that the interval includes the uncertainty in that time.
            let added = median_estimate(times.iter().zip(&quiet_by_run).map(|(time, quiet)| time - quiet).collect());
            let whole = median_estimate(times).unwrap_or(Estimate { value: 0.0, interval: None });
            (whole, added.zip(quiet_ms).map(|(added, quiet_ms)| whole.minus(quiet_ms, added)))
        };
        let at_frame = |frame: usize| whole_and_added(case.across_runs(frame, |frame| Some(frame.frame_ms)));
        let cost_of = |frame: usize| {
            let (frame_ms, added_ms) = at_frame(frame);
            let phases_ms =
                Phase::ALL.map(|phase| median_estimate(case.across_runs(frame, |frame| frame.phase_ms(phase))));
            FrameCost { frame, frame_ms, added_ms, phases_ms }
        };

        let mut worst = cost_of(slowest_frame(&timeline));
        // Frames before the first shot, guess or break do no work for destruction, so they cannot add time.
        let first_event = case.events().first().map_or(0, |event| event.frame as usize);
        let first_event = first_event.min(case.first_guess_frame().unwrap_or(usize::MAX));
        // The impact frame was not picked for being slow, so noise does not bias it. If it clearly adds time, the worst
        // frame adds at least as much.
        let at_impact = at_frame(case.impact_frame().unwrap_or(0)).1.filter(|added| added.low() > 0.0);
        let held_out = case.runs().iter().zip(held_out_worst_frames(case, first_event));
        let held_out = whole_and_added(held_out.map(|(run, frame)| run.frames[frame].frame_ms).collect()).1;
        worst.added_ms = held_out.map(|added| added.max(at_impact.unwrap_or(added)));
        // Any frame could be the true worst, so the interval takes the upper envelope of all the frames' intervals.
        for (frame, (frame_ms, added_ms)) in (0..timeline.len()).map(at_frame).enumerate() {
            worst.frame_ms = worst.frame_ms.max(frame_ms);
            if let (Some(worst), Some(added)) = (&mut worst.added_ms, added_ms.filter(|_| frame >= first_event)) {
                worst.interval = worst.interval.map(|(low, high)| (low, high.max(added.high())));
            }
        }

        let breaks = BreakFrame::all(case.events()).iter().map(|it| Break::of(it, cost_of(it.frame))).collect();
        Self { case, timeline, shown_run: None, quiet_ms, breaks, worst, sorted_runs_ms: sorted_runs_ms(case) }
    }

    /// Computes the figures of captures or a game's recordings. Frame N of one has nothing to do with frame N of
    /// another, so every figure is computed for each run first.
    fn of_captures(case: &'a Case) -> Self {
        let sorted_runs_ms = sorted_runs_ms(case);
        let worst_ms: Vec<f64> = sorted_runs_ms.iter().filter_map(|times| times.last().copied()).collect();
        let mut by_worst: Vec<usize> = (0..worst_ms.len()).collect();
        by_worst.sort_by(|a, b| worst_ms[*a].total_cmp(&worst_ms[*b]));
        let shown = by_worst[by_worst.len() / 2];
        let frames = &case.runs()[shown].frames;
        let slowest: Vec<usize> = case.runs().iter().map(|run| slowest_frame(&run.frames)).collect();
        let worst = FrameCost::across(case, &slowest, shown);
        let breaks = Break::first_of_each_run(case, shown).into_iter().collect();
        let (timeline, shown_run) = (Cow::Borrowed(&frames[..]), Some(shown));
        Self { case, timeline, shown_run, quiet_ms: None, breaks, worst, sorted_runs_ms }
    }

    /// Returns the events of the run that the timeline shows.
    pub fn events(&self) -> &[Event] {
        &self.case.runs()[self.shown_run.unwrap_or_default()].events
    }

    /// Returns the cost of the impact frame, which is the first that spawns pieces.
    pub fn impact(&self) -> Option<&FrameCost> {
        self.breaks.first().map(|first| &first.cost)
    }

    fn median_by_run(&self, figure: impl Fn(&[f64]) -> Option<f64>) -> Option<f64> {
        median(self.sorted_runs_ms.iter().filter_map(|times| figure(times)).collect())
    }

    /// Returns the median across runs of the average frame rate.
    pub fn avg_fps(&self) -> Option<f64> {
        self.median_by_run(|times| Some(1000.0 * times.len() as f64 / times.iter().sum::<f64>()))
    }

    /// Returns the median across runs of the "1% low": the frame rate at the 99th percentile of frame time.
    pub fn low_1_fps(&self) -> Option<f64> {
        self.median_by_run(|times| Some(1000.0 / percentile(times, 99.0)?))
    }

    /// Returns the median across runs of a percentile of frame time.
    pub fn percentile_ms(&self, percent: f64) -> Option<f64> {
        Some(self.percentile_estimate(percent)?.value)
    }

    /// Returns the median across runs of each run's median frame, with its interval.
    pub fn typical_ms(&self) -> Option<Estimate> {
        self.percentile_estimate(50.0)
    }

    pub(crate) fn percentile_estimate(&self, percent: f64) -> Option<Estimate> {
        median_estimate(self.sorted_runs_ms.iter().filter_map(|times| percentile(times, percent)).collect())
    }

    /// Returns the median number of frames in a run.
    pub fn frames(&self) -> f64 {
        self.median_by_run(|times| Some(times.len() as f64)).unwrap_or_default()
    }

    /// Returns the frame rate of the worst frame.
    pub fn min_fps(&self) -> Option<f64> {
        if self.case.repeats {
            Some(1000.0 / self.worst.frame_ms.value)
        } else {
            self.median_by_run(|times| Some(1000.0 / times.last()?))
        }
    }

    /// Returns the time of the slowest frame of any run, even if that is an outlier.
    pub fn worst_raw_ms(&self) -> Option<f64> {
        self.sorted_runs_ms.iter().filter_map(|times| times.last().copied()).reduce(f64::max)
    }

    /// Returns the number of frames of the median timeline that are over budget. For captures it is the median across
    /// runs, which can end in a half.
    pub fn over_budget_frames(&self) -> f64 {
        let budget_ms = self.case.profile.budget_ms();
        let count = |frames: &[Frame]| frames.iter().filter(|frame| frame.frame_ms > budget_ms).count() as f64;
        if self.case.repeats {
            count(&self.timeline)
        } else {
            self.case.median_of_runs(|run| Some(count(&run.frames))).unwrap_or_default()
        }
    }

    /// Returns the median across runs of the most dynamic bodies in a frame.
    pub fn peak_bodies(&self) -> Option<f64> {
        self.case.median_of_runs(|run| run.frames.iter().filter_map(|frame| frame.bodies).max().map(f64::from))
    }

    /// Returns the median across runs of the share of time, from 0 to 1, that is in the phase `other`.
    pub fn other_share(&self) -> Option<f64> {
        self.case.median_of_runs(|run: &Run| {
            let other_ms: Option<f64> = run.frames.iter().map(|frame| frame.phase_ms(Phase::Other)).sum();
            Some(other_ms? / run.frames.iter().map(|frame| frame.frame_ms).sum::<f64>())
        })
    }

    fn cells(&self) -> Vec<String> {
        let precise = |value| number_cell(value, MS_DECIMALS);
        let impact_phase = |phase| Some(self.impact()?.phase_ms(phase)?.value);
        let max_ms = self.worst.frame_ms.value;
        let mut cells = case_cells(&self.case.id);
        cells.extend([self.case.runs().len().to_string(), self.frames().to_string()]);
        cells.extend([self.avg_fps(), self.low_1_fps(), self.min_fps()].map(precise));
        cells.extend([self.percentile_ms(50.0), self.percentile_ms(99.0), Some(max_ms)].map(precise));
        cells.extend([precise(self.worst.added_ms.map(|added| added.value)), self.over_budget_frames().to_string()]);
        cells.extend([Phase::Script, Phase::Physics, Phase::Render].map(impact_phase).map(precise));
        cells.push(precise(self.impact().map(|impact| impact.frame_ms.value)));
        cells.push(number_cell(self.peak_bodies(), 0));
        cells.push(number_cell(self.case.median_of_runs(|run| run.facts.peak_memory_mb), 1));
        cells
    }
}

fn sorted_runs_ms(case: &Case) -> Vec<Vec<f64>> {
    case.runs().iter().map(|run| sorted(frame_times(&run.frames))).collect()
}

fn frame_times(frames: &[Frame]) -> Vec<f64> {
    frames.iter().map(|frame| frame.frame_ms).collect()
}

/// Writes summary.csv unless the folder has one, because a user may have edited that.
pub fn write_summary_csv(folder: &Path, cases: &[Case]) -> Result<(), ResultsError> {
    let path = folder.join(SUMMARY);
    if path.exists() {
        return Ok(());
    }
    replace_file(&path, &summary_csv(folder, cases)?)
}

pub(crate) fn summary_csv(folder: &Path, cases: &[Case]) -> Result<Vec<u8>, ResultsError> {
    let rows = cases.iter().map(|case| Summary::of(case).cells());
    to_csv([COLUMNS.map(String::from).to_vec()].into_iter().chain(rows))
        .map_err(ResultsError::io("write", &folder.join(SUMMARY)))
}
