use std::sync::Arc;

use shatterbench_destruction::Method;
use shatterbench_results::Renderer;
use shatterbench_scene::{Object, Profile, Scene};

/// The scene, profile and method of one replay.
#[derive(Clone)]
pub struct Setup {
    /// A validated scene.
    pub scene: Scene,
    /// A validated profile.
    pub profile: Profile,
    /// The method that breaks every object that names none of its own.
    pub method: Arc<dyn Method>,
    /// The methods that an object of the scene can name as its own.
    pub other_methods: Vec<Arc<dyn Method>>,
    /// The renderer that draws the frames.
    pub renderer: Renderer,
    /// The seed of every fracture pattern.
    pub seed: u64,
}

impl Setup {
    /// Returns the method that breaks this object, or `None` if the object names an unknown one.
    pub(crate) fn method_of(&self, object: &Object) -> Option<&Arc<dyn Method>> {
        let Some(name) = &object.method else { return Some(&self.method) };
        [&self.method].into_iter().chain(&self.other_methods).find(|method| method.name() == name)
    }

    /// Whether fracture can run on another thread while the frames go on.
    pub(crate) fn has_background_work(&self) -> bool {
        self.scene.limits.background_frames.is_some() || self.fractures_ahead()
    }

    pub(crate) fn fractures_ahead(&self) -> bool {
        self.methods().iter().any(|method| method.abilities().fractures_ahead)
    }

    /// Returns the job's method, and then each method that an object names, once each.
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
