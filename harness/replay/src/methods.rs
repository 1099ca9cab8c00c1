use std::sync::Arc;

use shatterbench_destruction::{Method, Predictive, Prefab, Slice, Voronoi};

use crate::field::Field;

/// Returns the methods that come with shatterbench.
pub fn built_in_methods() -> Vec<Arc<dyn Method>> {
    vec![Arc::new(Prefab), Arc::new(Voronoi), Arc::new(Slice), Arc::new(Predictive), Arc::new(Field)]
}
