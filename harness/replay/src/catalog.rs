//! The methods that a scene's objects can name as their own.

use std::sync::{Arc, OnceLock};

use shatterbench_destruction::Method;
use shatterbench_scene::Object;

use crate::{Setup, built_in_methods};

static OFFERED: OnceLock<Vec<Arc<dyn Method>>> = OnceLock::new();

/// Replaces the built-in ones, for the rest of the process. Call it before the first replay.
pub fn offer_methods(methods: &[Arc<dyn Method>]) {
    OFFERED.get_or_init(|| methods.into());
}

impl Setup {
    /// The one that breaks this object, if it is on offer.
    pub(crate) fn method_of(&self, object: &Object) -> Option<&Arc<dyn Method>> {
        let Some(name) = &object.method else { return Some(&self.method) };
        [&self.method].into_iter().chain(OFFERED.get_or_init(built_in_methods)).find(|method| method.name() == name)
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
