//! When a trigger fires, given the keys that its scene's script presses.

use super::scene::Scene;
use super::trigger::{Trigger, Volume};
use crate::time::frame_at;

/// When a trigger fires.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cause<'a> {
    /// Whenever the object, or a piece of it, meets something with its material's energy.
    Collision,
    /// In this frame, by the clock or by a key.
    Frame(u32),
    /// When the centre of a moving body is in the volume: of any, or of the object of this name.
    Entry(Volume, Option<&'a str>),
    /// By a key that the script never presses.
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
