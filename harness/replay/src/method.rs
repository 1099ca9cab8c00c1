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
    /// It breaks flat boxes and flat round meshes. A scene with any other breakable object, or with a cut, is refused.
    pub breaks_only_flat_shapes: bool,
    /// Its pieces are only drawn: nothing can hit them, and they cannot collide. Reports say so, and leave it out
    /// of ratios. It runs only where it is named, and a shot at one of its pieces is not expected to hit.
    pub makes_no_bodies: bool,
    /// Its cost lies on the GPU, so it gets no verdict from a run that draws nothing.
    pub works_on_gpu: bool,
    /// The most pieces in one break, if it has a limit of its own. A scene that asks for more is refused.
    pub max_pieces: Option<u32>,
}

#[derive(Resource, Clone, Deref)]
pub(crate) struct ActiveMethod(pub Arc<dyn Method>);

impl dyn Method {
    /// What run.json says of it.
    #[doc(hidden)]
    pub fn record(&self) -> shatterbench_results::MethodRecord {
        let (name, description) = (self.name().into(), self.description().into());
        let Abilities { fractures_at_hit, makes_no_bodies, works_on_gpu, .. } = self.abilities();
        shatterbench_results::MethodRecord { name, description, fractures_at_hit, makes_no_bodies, works_on_gpu }
    }
}
