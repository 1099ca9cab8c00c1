//! The runs of one set of changes under one seed, and how far they are from the target.

use super::destruction::Destruction;
use super::settings::Settings;
use crate::analysis::stats::median;
use crate::format::records::slowest_frame;
use crate::{Frame, ProfileRecord, Run};

/// One set of changes, measured with one seed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TuningTrial {
    /// The changes to the scene.
    pub settings: Settings,
    /// The seed of the runs.
    pub seed: u64,
    /// The number of finished runs.
    pub runs: u32,
    /// A run that takes each frame from the run in which it was fastest, because noise only adds time.
    pub fastest: Run,
    /// The destruction that a player sees.
    pub destruction: Destruction,
    /// The reason why the settings cannot be used, if the scene refused them or a run failed.
    pub failure: Option<String>,
}

impl TuningTrial {
    pub(super) fn add(&mut self, run: Run) {
        self.runs += 1;
        if self.runs == 1 {
            self.fastest = run;
            return;
        }
        for (kept, frame) in self.fastest.frames.iter_mut().zip(run.frames) {
            if frame.frame_ms < kept.frame_ms {
                *kept = frame;
            }
        }
    }

    /// Returns the number of the slowest frame, and that frame.
    pub fn worst_frame(&self) -> (usize, Frame) {
        let number = slowest_frame(&self.fastest.frames);
        (number, self.fastest.frames.get(number).copied().unwrap_or_default())
    }

    /// Returns the time of the slowest frame.
    pub fn worst_ms(&self) -> f64 {
        self.worst_frame().1.frame_ms
    }

    /// Returns the median time of the frames before the first break, which no change can lower.
    pub fn quiet_ms(&self) -> f64 {
        let quiet = self.fastest.frames.iter().take(self.fastest.impact_frame().unwrap_or(usize::MAX));
        median(quiet.map(|frame| frame.frame_ms).collect()).unwrap_or(0.0)
    }

    /// Returns the greatest frame time that takes at most `share` of the budget, and adds at most `share` of the
    /// headroom.
    pub(super) fn allowed_ms(&self, profile: &ProfileRecord, share: f64) -> f64 {
        let with_headroom = profile.headroom_ms.map_or(f64::INFINITY, |ms| self.quiet_ms() + ms * share);
        with_headroom.min(profile.budget_ms() * share)
    }

    /// Returns the worst frame's share of the budget, or its added time's share of the headroom if that is more.
    pub fn load(&self, profile: &ProfileRecord) -> f64 {
        if self.failure.is_some() {
            return f64::INFINITY;
        }
        let of_headroom = profile.headroom_ms.map_or(0.0, |ms| (self.worst_ms() - self.quiet_ms()) / ms);
        of_headroom.max(self.worst_ms() / profile.budget_ms())
    }

    /// Returns the Euclidean norm of the times by which the frames exceed `share` of the target.
    ///
    /// Unlike the worst frame, it falls when one of two equal spikes goes. Unlike a sum, it falls when a spike is
    /// spread out.
    pub(super) fn overrun_ms(&self, profile: &ProfileRecord, share: f64) -> f64 {
        if self.failure.is_some() {
            return f64::INFINITY;
        }
        let allowed_ms = self.allowed_ms(profile, share);
        self.fastest.frames.iter().map(|frame| (frame.frame_ms - allowed_ms).max(0.0).powi(2)).sum::<f64>().sqrt()
    }
}
