use std::sync::Arc;

use shatterbench_destruction::Method;
use shatterbench_results::Renderer;
use shatterbench_scene::{Object, Profile, Scene};

/// What to replay.
#[derive(Clone)]
pub struct Setup {
    /// A validated scene.
    pub scene: Scene,
    /// A validated profile.
    pub profile: Profile,
    /// How things break.
    pub method: Arc<dyn Method>,
    /// Those that objects may name as their own. It may be empty if none does.
    pub catalog: Vec<Arc<dyn Method>>,
    /// What draws.
    pub renderer: Renderer,
    /// The seed of every pattern.
    pub seed: u64,
}

impl Setup {
    /// The one that breaks this object, if the catalog has it.
    pub(crate) fn method_of(&self, object: &Object) -> Option<&Arc<dyn Method>> {
        let Some(name) = &object.method else { return Some(&self.method) };
        [&self.method].into_iter().chain(&self.catalog).find(|method| method.name() == name)
    }

    /// The job's method, and then those that objects are kept to, once each.
    pub(crate) fn methods(&self) -> Vec<&Arc<dyn Method>> {
        let mut methods = vec![&self.method];
        for method in self.scene.objects.iter().filter_map(|object| self.method_of(object)) {
            if !methods.iter().any(|known| known.name() == method.name()) {
                methods.push(method);
            }
        }
        methods
    }
}
