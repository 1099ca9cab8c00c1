//! The runs of one scene, method and profile, and their median timeline.

use std::borrow::Cow;

use crate::analysis::stats::median;
use crate::format::records::slowest_frame;
use crate::{BusyLimit, CaseId, Event, Frame, GuessFacts, MethodRecord, ProfileRecord, Run};

/// The runs of one scene, method and profile: at least one.
#[derive(Debug, Clone, PartialEq)]
pub struct Case {
    /// Its names.
    pub id: CaseId,
    /// Its method.
    pub method: MethodRecord,
    /// Its profile.
    pub profile: ProfileRecord,
    /// Whether it is deterministic: frame N does the same work in every run. Captures and a game's runs are
    /// not, and may differ in length.
    pub repeats: bool,
    pub(crate) busy_limit: BusyLimit,
    pub(crate) runs: Vec<Run>,
}

impl Case {
    /// What came of fracture ahead of the hit, if any guess was made. A replay makes the same guesses in every run.
    pub fn guesses(&self) -> Option<GuessFacts> {
        self.runs().first()?.facts.guesses.filter(|guesses| guesses.used + guesses.wasted > 0)
    }

    /// Its runs.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The first run's events, which a replay repeats in every run.
    pub fn events(&self) -> &[Event] {
        &self.runs[0].events
    }

    /// Whether its method's cost lies on the GPU, and nothing was drawn. Its times then say nothing of that cost.
    pub fn is_unmeasured(&self) -> bool {
        self.method.works_on_gpu && self.across_runs(0, |frame| frame.phase_ms(crate::Phase::Gpu)).is_empty()
    }

    /// Whether the machine was busy in so many of its runs that their times may be too long.
    pub fn is_disturbed(&self) -> bool {
        self.busy_limit.spoils(self.runs.iter().map(|run| &run.facts))
    }

    /// The number of the median timeline's slowest frame. Only a case that repeats has such a timeline.
    pub fn worst_frame(&self) -> usize {
        slowest_frame(&self.median_timeline())
    }

    /// The time of that frame.
    pub fn worst_frame_ms(&self) -> f64 {
        self.median_timeline().iter().map(|frame| frame.frame_ms).fold(0.0, f64::max)
    }

    /// The pieces that all the breaks of a run made, counting those that broke again.
    pub fn pieces_made(&self) -> u64 {
        self.events().iter().filter_map(|event| event.pieces).map(u64::from).sum()
    }

    /// The frame whose script phase first spawns pieces.
    pub fn impact_frame(&self) -> Option<usize> {
        self.runs[0].impact_frame()
    }

    /// A value of one frame, from each run that measured it.
    pub fn across_runs(&self, frame: usize, value: impl Fn(&Frame) -> Option<f64>) -> Vec<f64> {
        self.runs.iter().filter_map(|run| value(run.frames.get(frame)?)).collect()
    }

    /// The median across runs of a figure that each run has one of.
    pub fn median_of_runs(&self, figure: impl Fn(&Run) -> Option<f64>) -> Option<f64> {
        median(self.runs.iter().filter_map(figure).collect())
    }

    /// Each frame's median across runs. Each time is a median of its own, so the phases need not
    /// sum to the frame exactly.
    pub(crate) fn median_timeline(&self) -> Cow<'_, [Frame]> {
        if let [only] = &self.runs[..] {
            return Cow::Borrowed(&only.frames);
        }
        let frames = self.runs[0].frames.iter().enumerate();
        frames
            .map(|(index, first)| {
                let median_of = |value: &dyn Fn(&Frame) -> Option<f64>| median(self.across_runs(index, value));
                Frame {
                    phases_ms: crate::Phase::ALL.map(|phase| median_of(&|frame| frame.phase_ms(phase))),
                    frame_ms: median_of(&|frame| Some(frame.frame_ms)).unwrap_or(first.frame_ms),
                    raw_frame_ms: median_of(&|frame| frame.raw_frame_ms),
                    ..*first
                }
            })
            .collect()
    }
}
