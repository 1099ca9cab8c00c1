mod field;
mod prefab;
mod slice;
mod voronoi;

use std::sync::Arc;

use crate::Method;

/// The methods that come with shatterbench.
pub fn built_in_methods() -> Vec<Arc<dyn Method>> {
    vec![Arc::new(prefab::Prefab), Arc::new(voronoi::Voronoi), Arc::new(slice::Slice), Arc::new(field::Field)]
}
