//! The metrics that a comparison judges, and each run's value of them.

use serde::Serialize;

use super::pairing::Partners;
use super::{FunctionRise, Judgement, Quantity, RelativeChange};
use crate::analysis::stats::{median, percentile, sorted};
use crate::{Case, Frame, Run};

/// The cap on a frame's time in a run's mean, as a multiple of that frame's median across runs. A spike that the scene
/// causes is in the median and so is kept. A spike that another process causes is capped.
const OUTLIER_FACTOR: f64 = 1.5;

/// The part of a run that a metric covers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(tag = "span", rename_all = "snake_case")]
pub enum MetricSpan {
    /// The whole run: the mean of its frames, or the peak for memory.
    Run,
    /// One frame with a break, compared with the matching frame on the other side.
    Break {
        /// The frame's place among the candidate's frames with a break. The impact frame is 1.
        number: usize,
    },
    /// The frame of each side's median timeline in which this quantity is greatest.
    WorstFrame,
    /// The 99th percentile of the frames of a capture or a game's recording.
    P99,
    /// The slowest frame of a capture or a game's recording.
    SlowestFrame,
}

/// The comparison of one quantity over one span of the run.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Metric {
    /// The quantity that is compared.
    pub quantity: Quantity,
    /// The part of the run that is compared.
    #[serde(flatten)]
    pub span: MetricSpan,
    /// The cause of the break, as in `blast.0`. It is `None` for other spans, and if no cause was recorded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// The first and last of the candidate's frames that the metric covers.
    pub frames: (usize, usize),
    /// The unit of `baseline` and `candidate`.
    pub unit: &'static str,
    /// The median of the baseline's runs.
    pub baseline: f64,
    /// The median of the candidate's runs.
    pub candidate: f64,
    /// The change from the baseline to the candidate.
    pub change: RelativeChange,
    /// The verdict on this metric.
    pub judgement: Judgement,
    /// The functions whose counts rose most, if this is a count of instructions that did not pass.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub functions: Vec<FunctionRise>,
}

impl Metric {
    /// Returns whether this metric counts towards the verdict. A capture's slowest frame is mostly chance and could
    /// never pass, so it counts only if it regresses.
    pub fn affects_verdict(&self) -> bool {
        self.span != MetricSpan::SlowestFrame || self.judgement == Judgement::Regressed
    }
}

/// The values of one metric: one from each run of each side. Neither list is empty.
pub(super) struct Samples {
    pub quantity: Quantity,
    pub span: MetricSpan,
    pub cause: Option<String>,
    pub frames: (usize, usize),
    pub baseline: Vec<f64>,
    pub candidate: Vec<f64>,
}

/// One side's part of [`Samples`].
struct Values {
    span: MetricSpan,
    cause: Option<String>,
    frames: (usize, usize),
    by_run: Vec<f64>,
}

/// Returns the samples of each metric that both sides have. `partners` is given only for replays, in which frame N does
/// the same work in every run.
pub(super) fn sample(baseline: &Case, candidate: &Case, partners: Option<&[Partners]>) -> Vec<Samples> {
    let values_of = |side: usize, quantity: Quantity| -> Option<Vec<Values>> {
        let case = [baseline, candidate][side];
        let frames = (0, case.runs().iter().map(|run| run.frames.len() - 1).max()?);
        if quantity == Quantity::Memory {
            let by_run = case.runs().iter().map(|run| run.facts.peak_memory_mb).collect::<Option<_>>()?;
            return Some(vec![Values { span: MetricSpan::Run, cause: None, frames, by_run }]);
        }
        let times = |frames: &[Frame]| frames.iter().map(|frame| quantity.of(frame)).collect::<Option<Vec<f64>>>();
        let runs: Vec<Vec<f64>> = case.runs().iter().map(|run| times(&run.frames)).collect::<Option<_>>()?;
        Some(partners.map_or_else(|| of_captures(&runs, frames, case), |partners| of_replays(&runs, partners, side)))
    };

    let mut samples = Vec::new();
    for quantity in Quantity::TIMES.into_iter().chain([Quantity::Memory]) {
        let Some((before, after)) = values_of(0, quantity).zip(values_of(1, quantity)) else { continue };
        // The two lists match, except for a game's first break. That comes last, so `zip` drops it if one side lacks
        // it.
        for (before, Values { span, cause, frames, by_run }) in before.into_iter().zip(after) {
            samples.push(Samples { quantity, span, cause, frames, baseline: before.by_run, candidate: by_run });
        }
    }
    samples.sort_by_key(|samples| match samples.span {
        MetricSpan::Run => 0,
        MetricSpan::Break { number } => number,
        MetricSpan::WorstFrame | MetricSpan::P99 | MetricSpan::SlowestFrame => usize::MAX,
    });
    samples
}

/// Returns one side's values for a replay. `side` is 0 for the baseline, and 1 for the candidate.
fn of_replays(runs: &[Vec<f64>], partners: &[Partners], side: usize) -> Vec<Values> {
    let at = |frame: usize| runs.iter().map(|run| run[frame]).collect::<Vec<f64>>();
    let timeline: Vec<f64> = (0..runs[0].len()).filter_map(|frame| median(at(frame))).collect();
    let worst = (0..timeline.len()).max_by(|a, b| timeline[*a].total_cmp(&timeline[*b])).unwrap_or_default();
    let one_frame = |span, cause, frame| Values { span, cause, frames: (frame, frame), by_run: at(frame) };

    let by_run = runs.iter().map(|run| mean_without_outliers(run, &timeline)).collect();
    let whole = Values { span: MetricSpan::Run, cause: None, frames: (0, timeline.len() - 1), by_run };
    let breaks =
        partners.iter().map(|it| one_frame(MetricSpan::Break { number: it.number }, it.cause.clone(), it.frames[side]));
    [whole, one_frame(MetricSpan::WorstFrame, None, worst)].into_iter().chain(breaks).collect()
}

fn mean_without_outliers(run: &[f64], timeline: &[f64]) -> f64 {
    let frames = || run.iter().zip(timeline);
    // The cap scales with the run's overall slowdown, so that a run that was slow throughout is not capped.
    let run_slowdown = median(frames().filter(|(_, usual)| **usual > 0.0).map(|(time, usual)| time / usual).collect());
    let cap = OUTLIER_FACTOR * run_slowdown.unwrap_or(1.0);
    frames().map(|(time, usual)| time.min(cap * usual)).sum::<f64>() / run.len() as f64
}

/// Returns one side's values for captures or a game's recordings. Only the first break is compared, because only that
/// is sure to be the same event in every recording.
fn of_captures(runs: &[Vec<f64>], frames: (usize, usize), case: &Case) -> Vec<Values> {
    let impacts = case.runs().iter().map(Run::impact_frame).collect::<Option<Vec<usize>>>();
    let first_break = impacts.and_then(|impacts| {
        let frames = (*impacts.iter().min()?, *impacts.iter().max()?);
        let by_run = runs.iter().zip(impacts).map(|(run, frame)| run[frame]).collect();
        Some(Values { span: MetricSpan::Break { number: 1 }, cause: None, frames, by_run })
    });
    let runs: Vec<Vec<f64>> = runs.iter().cloned().map(sorted).collect();
    let each = |span, figure: fn(&[f64]) -> Option<f64>| Values {
        span,
        cause: None,
        frames,
        by_run: runs.iter().filter_map(|run| figure(run)).collect(),
    };
    let of_all_frames = [
        each(MetricSpan::Run, |run| Some(run.iter().sum::<f64>() / run.len() as f64)),
        each(MetricSpan::P99, |run| percentile(run, 99.0)),
        each(MetricSpan::SlowestFrame, |run| run.last().copied()),
    ];
    of_all_frames.into_iter().chain(first_break).collect()
}
