use bevy::prelude::*;
use bevy_rapier3d::prelude::Group;

/// Budgets of work. By default only `secondary_pieces` is set.
///
/// A frame here is 1/60 of a simulated second, whatever the game's frame rate and timestep. So debris does not age in a
/// pause, and ages slowly in slow motion.
#[derive(Resource, Reflect, Debug, Clone, Copy, PartialEq)]
#[reflect(Resource, Default, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// The most loose pieces at once. The oldest are removed first.
    pub live_pieces: Option<u32>,
    /// A loose piece that measures less across is removed after `small_life_frames`.
    pub small_size: Option<f64>,
    /// How long a piece under `small_size` lives; 120 by default.
    pub small_life_frames: u32,
    /// [`Debris`](crate::Debris) is removed after this many frames below 5 cm/s.
    pub rest_frames: Option<u32>,
    /// [`Debris`](crate::Debris) is removed after this many frames.
    pub life_frames: Option<u32>,
    /// A piece that has been at rest this long on something fixed is [`Frozen`](crate::Frozen). A body that is no piece
    /// wakes it by running into it, and so does a blast.
    pub freeze_frames: Option<u32>,
    /// A piece that measures less across is [`Simplified`](crate::Simplified).
    pub simple_size: Option<f64>,
    /// The one collision group that those are in, which the level must not filter out; by default the last.
    pub simple_group: Group,
    /// The most breaks in one run of Rapier's schedule. The rest wait their turn.
    pub breaks_per_frame: Option<u32>,
    /// Fracture runs on Bevy's `AsyncComputeTaskPool`, and its pieces appear this many frames after the hit.
    pub background_frames: Option<u32>,
    /// The most pieces of pieces at once; 20,000 by default. Pieces that break one another would multiply without
    /// bound, so a break that would pass it does not happen, and is [an error](crate::DestructionError::Runaway).
    pub secondary_pieces: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            live_pieces: None,
            small_size: None,
            small_life_frames: 120,
            rest_frames: None,
            life_frames: None,
            freeze_frames: None,
            simple_size: None,
            simple_group: Group::GROUP_32,
            breaks_per_frame: None,
            background_frames: None,
            secondary_pieces: 20_000,
        }
    }
}

impl Limits {
    pub(crate) fn ages_debris(&self) -> bool {
        self.small_size.is_some()
            || self.live_pieces.or(self.rest_frames).or(self.life_frames).or(self.freeze_frames).is_some()
    }

    pub(crate) fn defers_breaks(&self) -> bool {
        self.breaks_per_frame.or(self.background_frames).is_some()
    }
}
