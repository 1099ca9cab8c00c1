use bevy::prelude::*;
use bevy_rapier3d::prelude::Group;

/// Limits on the work and the debris that destruction causes. By default only `secondary_pieces` is set.
///
/// A frame here is 1/60 of a simulated second, whatever the game's frame rate and timestep. So debris does not age in a
/// pause, and ages slowly in slow motion.
#[derive(Resource, Reflect, Debug, Clone, Copy, PartialEq)]
#[reflect(Resource, Default, Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// The most loose pieces at once. The oldest are removed first.
    pub live_pieces: Option<u32>,
    /// The length in metres below which a loose piece is removed after `small_life_frames`.
    pub small_size: Option<f64>,
    /// The lifetime in frames of a piece under `small_size`; 120 by default.
    pub small_life_frames: u32,
    /// The frames for which [`Debris`](crate::Debris) may stay below 5 cm/s before it is removed.
    pub rest_frames: Option<u32>,
    /// The frames after which [`Debris`](crate::Debris) is removed.
    pub life_frames: Option<u32>,
    /// The frames after which a piece at rest on something fixed becomes [`Frozen`](crate::Frozen). A blast wakes it
    /// again, and so does a moving body that is not itself a piece.
    pub freeze_frames: Option<u32>,
    /// The length in metres below which a piece is [`Simplified`](crate::Simplified).
    pub simple_size: Option<f64>,
    /// The collision group of simplified pieces, which the level must not filter out; `GROUP_32` by default.
    pub simple_group: Group,
    /// The most breaks in one run of Rapier's schedule. Further breaks wait for a later run.
    pub breaks_per_frame: Option<u32>,
    /// The frames between a hit and the appearance of its pieces. With this set, fracture runs on Bevy's
    /// `AsyncComputeTaskPool` in the meantime.
    pub background_frames: Option<u32>,
    /// The most pieces of pieces at once; 20,000 by default. Pieces that break one another would multiply without
    /// bound, so a break that would exceed this limit does not happen, and is [an
    /// error](crate::DestructionError::Runaway).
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
