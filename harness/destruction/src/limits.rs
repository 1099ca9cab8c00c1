use bevy::prelude::*;

/// Budgets of work. They count pieces and frames, never time on a clock. By default there are none.
#[derive(Resource, Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// The most loose pieces at once. The oldest are removed first.
    pub live_pieces: Option<u32>,
    /// A loose piece that measures less across is removed after `small_life_frames`.
    pub small_size: Option<f64>,
    /// 120 by default.
    pub small_life_frames: u32,
    /// [`Debris`](crate::Debris) is removed after this many frames below 5 cm/s.
    pub rest_frames: Option<u32>,
    /// [`Debris`](crate::Debris) is removed after this many frames.
    pub life_frames: Option<u32>,
    /// The most breaks in one frame. The rest wait their turn.
    pub breaks_per_frame: Option<u32>,
    /// Fracture runs on a background thread, and its pieces appear this many frames after the hit.
    pub background_frames: Option<u32>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            live_pieces: None,
            small_size: None,
            small_life_frames: 120,
            rest_frames: None,
            life_frames: None,
            breaks_per_frame: None,
            background_frames: None,
        }
    }
}

impl Limits {
    pub(crate) fn removes_debris(&self) -> bool {
        self.small_size.is_some() || self.live_pieces.or(self.rest_frames).or(self.life_frames).is_some()
    }

    pub(crate) fn defers_breaks(&self) -> bool {
        self.breaks_per_frame.or(self.background_frames).is_some()
    }
}
