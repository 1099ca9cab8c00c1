use std::sync::Arc;

use shatterbench_destruction::Method;
use shatterbench_results::Renderer;
use shatterbench_scene::{Profile, Scene};

/// What to replay.
#[derive(Clone)]
pub struct Setup {
    /// A validated scene.
    pub scene: Scene,
    /// A validated profile.
    pub profile: Profile,
    /// How things break.
    pub method: Arc<dyn Method>,
    /// What draws.
    pub renderer: Renderer,
    /// The seed of every pattern.
    pub seed: u64,
}
