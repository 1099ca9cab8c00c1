//! The runs of one scene, method and profile, and their median timeline.

use std::borrow::Cow;

use crate::analysis::stats::median;
use crate::format::records::slowest_frame;
use crate::{BusyLimit, CaseId, Event, Frame, GuessFacts, MethodRecord, ProfileRecord, Run};

/// The runs of one scene with one method under one profile. There is at least one run.
#[derive(Debug, Clone, PartialEq)]
pub struct Case {
    /// The names of the scene, method and profile.
    pub id: CaseId,
    /// The method that broke the objects.
    pub method: MethodRecord,
    /// The profile that the runs were made under.
    pub profile: ProfileRecord,
    /// Whether the case is deterministic: frame N does the same work in every run. Captures and a game's recordings are
    /// not, and may differ in length.
    pub repeats: bool,
    pub(crate) busy_limit: BusyLimit,
    pub(crate) runs: Vec<Run>,
}

impl Case {
    /// Returns the number of quiet frames: those before the first break or guess. It is 0 if nothing breaks.
    pub fn quiet_frames(&self) -> usize {
        self.impact_frame().unwrap_or(0).min(self.first_guess_frame().unwrap_or(usize::MAX))
    }

    /// Returns whether the script times include background fracture, as they do under a profile of one thread.
    pub fn is_charged_for_background(&self) -> bool {
        self.profile.emulation().has_one_thread && self.runs().iter().any(|run| run.facts.background_ms.is_some())
    }

    pub(crate) fn first_guess_frame(&self) -> Option<usize> {
        Some(self.guesses()?.first_frame? as usize)
    }

    /// Returns the counts of breaks whose pieces were computed ahead of their hits, if any was guessed. A replay makes
    /// the same guesses in every run.
    pub fn guesses(&self) -> Option<GuessFacts> {
        self.runs().first()?.facts.guesses.filter(|guesses| guesses.used + guesses.wasted > 0)
    }

    /// Returns the case's runs.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// Returns the first run's events, which a replay repeats in every run.
    pub fn events(&self) -> &[Event] {
        &self.runs[0].events
    }

    /// Returns whether the method's cost lies on the GPU while nothing was drawn, so that the times miss that cost.
    pub fn is_unmeasured(&self) -> bool {
        self.method.works_on_gpu && self.across_runs(0, |frame| frame.phase_ms(crate::Phase::Gpu)).is_empty()
    }

    /// Returns whether the machine was busy in so many runs that the times may be too long.
    pub fn is_disturbed(&self) -> bool {
        self.busy_limit.spoils(self.runs.iter().map(|run| &run.facts))
    }

    /// Returns the number of the median timeline's slowest frame. Only a deterministic case has such a timeline.
    pub fn worst_frame(&self) -> usize {
        slowest_frame(&self.median_timeline())
    }

    /// Returns the time of the median timeline's slowest frame.
    pub fn worst_frame_ms(&self) -> f64 {
        self.median_timeline().iter().map(|frame| frame.frame_ms).fold(0.0, f64::max)
    }

    /// Returns the number of pieces that a run's breaks made, including pieces that broke again.
    pub fn pieces_made(&self) -> u64 {
        self.events().iter().filter_map(|event| event.pieces).map(u64::from).sum()
    }

    /// Returns the number of the first frame that spawns pieces.
    pub fn impact_frame(&self) -> Option<usize> {
        self.runs[0].impact_frame()
    }

    /// Returns a value of one frame, from each run that measured it.
    pub fn across_runs(&self, frame: usize, value: impl Fn(&Frame) -> Option<f64>) -> Vec<f64> {
        self.runs.iter().filter_map(|run| value(run.frames.get(frame)?)).collect()
    }

    /// Returns the median across runs of a figure that each run has one of.
    pub fn median_of_runs(&self, figure: impl Fn(&Run) -> Option<f64>) -> Option<f64> {
        median(self.runs.iter().filter_map(figure).collect())
    }

    /// Returns the median timeline: each frame's median across runs. Each phase has a median of its own, so the phases
    /// need not sum exactly to the frame.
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
