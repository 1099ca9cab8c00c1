//! The parts of a frame that a comparison judges.

use serde::Serialize;

use crate::{Frame, Instructions, Phase};

/// The quantity that a metric measures.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Quantity {
    /// The script phase.
    Script,
    /// The physics phase.
    Physics,
    /// The render phase.
    Render,
    /// The wait for the GPU.
    Gpu,
    /// The rest of the frame. Only its instructions are judged, since its time is too short to measure well.
    Other,
    /// The whole frame.
    Frame,
    /// Peak memory.
    Memory,
}

impl Quantity {
    pub(super) const TIMES: [Self; 5] = [Self::Script, Self::Physics, Self::Render, Self::Gpu, Self::Frame];
    /// The quantities whose instructions are judged.
    pub const COUNTS: [Self; 5] = [Self::Script, Self::Physics, Self::Render, Self::Other, Self::Frame];

    pub(super) fn unit(self) -> &'static str {
        if self == Self::Memory { "MB" } else { "ms" }
    }

    /// Returns this quantity's share of a frame's instructions.
    pub fn among(self, instructions: &Instructions) -> f64 {
        let [script, physics, render, other] = instructions.map(|count| count as f64);
        match self {
            Self::Script => script,
            Self::Physics => physics,
            Self::Render => render,
            Self::Other => other,
            Self::Frame => script + physics + render + other,
            Self::Gpu | Self::Memory => 0.0,
        }
    }

    /// Returns this quantity's instructions in the mean of some frames.
    pub fn mean_among(self, frames: &[Instructions]) -> f64 {
        frames.iter().map(|frame| self.among(frame)).sum::<f64>() / frames.len() as f64
    }

    /// Returns the number of the frame in which this quantity has most instructions.
    pub fn worst_among(self, frames: &[Instructions]) -> usize {
        (0..frames.len()).max_by(|a, b| self.among(&frames[*a]).total_cmp(&self.among(&frames[*b]))).unwrap_or_default()
    }

    pub(super) fn of(self, frame: &Frame) -> Option<f64> {
        match self {
            Self::Script => frame.phase_ms(Phase::Script),
            Self::Physics => frame.phase_ms(Phase::Physics),
            Self::Render => frame.phase_ms(Phase::Render),
            Self::Gpu => frame.phase_ms(Phase::Gpu),
            Self::Other => frame.phase_ms(Phase::Other),
            Self::Frame => Some(frame.frame_ms),
            Self::Memory => None,
        }
    }
}
