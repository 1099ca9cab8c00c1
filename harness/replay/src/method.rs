use std::sync::Arc;

use bevy::prelude::*;

use crate::{Breakable, Impact, Piece};

/// A way of breaking things.
///
/// A method only supplies pieces. The harness finds the hits, and spawns every method's pieces in
/// the same way, so that the comparison is fair. A method must not read a clock or draw unseeded
/// random numbers: frame N has to be the same work in every run.
pub trait Method: Send + Sync + 'static {
    /// Its name in scenes, in `--method` and in results.
    fn name(&self) -> &str;

    /// One line on what it does.
    fn description(&self) -> &str;

    /// What it can do.
    fn abilities(&self) -> Abilities;

    /// Adds its resources and systems, before the scene is loaded.
    fn set_up(&self, _app: &mut App) {}

    /// Called for each whole breakable object at load. Its time is reported as `prepare_ms`.
    fn prepare(&self, _world: &mut World, _object: &Breakable) -> Result {
        Ok(())
    }

    /// The pieces that replace `object`. Called in the script phase of the hit's frame.
    fn fracture(&self, world: &mut World, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>>;
}

/// What a method can do. Start from the default, which is nothing beyond one break.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Abilities {
    /// Its pieces are computed after the hit. A method without this is the baseline of ratios.
    pub fractures_at_hit: bool,
    /// Its pieces can break again.
    pub breaks_again: bool,
    /// It breaks [`Breakable::solid`], whatever its shape. A method without this runs only scenes whose
    /// breakable objects are boxes, and that have no cuts.
    pub breaks_solids: bool,
    /// Its [`Method::fracture`] needs nothing of the world but what [`Piece`]'s constructors do. It is then
    /// called on another thread, with an empty world, in a scene that sets `limits.background_frames`.
    pub runs_in_background: bool,
}

#[derive(Resource, Clone, Deref)]
pub(crate) struct ActiveMethod(pub Arc<dyn Method>);
