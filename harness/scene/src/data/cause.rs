//! Works out what fires a trigger, given the keys that the scene's script presses.

use super::scene::Scene;
use super::trigger::{Trigger, Volume};
use crate::time::frame_at;

/// The condition that fires a trigger.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cause<'a> {
    /// The object, or a piece of it, collides with at least its material's break energy.
    Collision,
    /// The run reaches this frame, which comes from the trigger's `time_s` or from the first press of its key.
    Frame(u32),
    /// The centre of a moving body enters the volume. If a name is given, only that object counts.
    Entry(Volume, Option<&'a str>),
    /// The trigger waits for a key that the script never presses.
    Never,
}

impl Trigger {
    /// Returns what fires this trigger. The scene's script may press the trigger's key.
    pub fn cause<'a>(&'a self, scene: &Scene) -> Cause<'a> {
        let presses = scene
            .presses
            .iter()
            .filter(|press| self.key.as_ref().is_some_and(|key| key.eq_ignore_ascii_case(&press.key)));
        match (self.volume, self.time_s.into_iter().chain(presses.map(|press| press.time_s)).map(frame_at).min()) {
            _ if self.collision => Cause::Collision,
            (Some(volume), _) => Cause::Entry(volume, self.by.as_deref()),
            (None, Some(frame)) => Cause::Frame(frame),
            (None, None) => Cause::Never,
        }
    }
}
