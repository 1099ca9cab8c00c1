use serde::{Deserialize, Serialize};

use crate::error::Violation;
use crate::scene::frame_at;
use crate::values::within;

/// A scene's `[limits]`: budgets of work. They count pieces and frames, never time on a clock.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Limits {
    /// The most loose pieces at once. The oldest go first.
    pub live_pieces: Option<u32>,
    /// A loose piece that measures less across is small.
    pub small_size: Option<f64>,
    small_life_s: Option<f64>,
    rest_s: Option<f64>,
    life_s: Option<f64>,
    /// The most breaks in one frame. The rest wait their turn.
    pub breaks_per_frame: Option<u32>,
    /// Fracture runs off the main thread, and its pieces appear this many frames after the hit.
    pub background_frames: Option<u32>,
    // A result folder records the scene. Leaving these out keeps it equal to one from before they existed.
    #[serde(skip_serializing_if = "Option::is_none")]
    freeze_s: Option<f64>,
    /// Pieces that measure less across pass through each other. They collide with larger pieces and with the world.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub simple_size: Option<f64>,
}

/// How long small pieces last, unless the scene says.
const DEFAULT_SMALL_LIFE_S: f64 = 2.0;

impl Limits {
    /// The frames after which a small piece is removed.
    pub fn small_life_frames(&self) -> u32 {
        frame_at(self.small_life_s.unwrap_or(DEFAULT_SMALL_LIFE_S))
    }

    /// The frames at rest after which a loose piece or a ball is removed.
    pub fn rest_frames(&self) -> Option<u32> {
        self.rest_s.map(frame_at)
    }

    /// The frames after which any loose piece or ball is removed.
    pub fn life_frames(&self) -> Option<u32> {
        self.life_s.map(frame_at)
    }

    /// The frames at rest after which a loose piece becomes static debris, until something strikes it.
    pub fn freeze_frames(&self) -> Option<u32> {
        self.freeze_s.map(frame_at)
    }

    /// Whether anything is ever removed.
    pub fn removes_debris(&self) -> bool {
        self.live_pieces.is_some() || self.small_size.or(self.rest_s).or(self.life_s).is_some()
    }

    /// Whether a break can come later than its hit.
    pub fn defers_breaks(&self) -> bool {
        self.breaks_per_frame.or(self.background_frames).is_some()
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn validate(&self) -> Result<(), Violation> {
        let counts = [
            ("live_pieces", self.live_pieces, 1..=1_000_000),
            ("breaks_per_frame", self.breaks_per_frame, 1..=10_000),
            ("background_frames", self.background_frames, 1..=600),
        ];
        for (name, count, range) in counts {
            count.map_or(Ok(()), |count| within(&format!("limits.{name}"), count, range))?;
        }
        for (name, size) in [("small_size", self.small_size), ("simple_size", self.simple_size)] {
            size.map_or(Ok(()), |size| within(&format!("limits.{name}"), size, 0.001..=10_000.0))?;
        }
        let removals = [("rest_s", self.rest_s), ("life_s", self.life_s)];
        for (name, time_s) in
            [("small_life_s", self.small_life_s), ("freeze_s", self.freeze_s)].into_iter().chain(removals)
        {
            time_s.map_or(Ok(()), |time_s| within(&format!("limits.{name}"), time_s, 0.02..=3600.0))?;
        }
        if self.small_life_s.is_some() && self.small_size.is_none() {
            return Err(Violation::new("limits.small_life_s", "nothing counts as small", "add `small_size`"));
        }
        for (name, time_s) in removals {
            if time_s.map(frame_at).zip(self.freeze_frames()).is_some_and(|(removal, freezing)| removal <= freezing) {
                let cause = format!("`limits.{name}` removes every piece before `limits.freeze_s` can freeze it");
                let help = format!("make `freeze_s` shorter than `{name}`, or remove one of them");
                return Err(Violation::new("limits.freeze_s", cause, help));
            }
        }
        Ok(())
    }
}
