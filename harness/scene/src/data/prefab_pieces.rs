//! Counts the pieces that `prefab` makes at load.

use std::collections::HashMap;

use super::fracture::Fracture;
use super::scene::Scene;

/// The name of the method that `variants` and `prefab_depth` are for.
pub(crate) const PREFAB: &str = "prefab";

impl Fracture {
    /// Counts the pre-fractured pieces at the deepest level, over all variants.
    fn prepared_pieces(&self) -> u64 {
        u64::from(self.pieces).pow(self.prefab_depth.min(self.max_depth) + 1) * u64::from(self.variants)
    }
}

impl Scene {
    /// Counts the pieces that `prefab` makes at load, for the objects that the scene can break with it.
    pub fn pre_fractured_pieces(&self) -> u64 {
        let runs_prefab = self.methods.as_ref().is_none_or(|methods| methods.iter().any(|method| method == PREFAB));
        let prepared = self.prepared_pieces_by_object().into_iter();
        prepared.filter(|(index, _)| runs_prefab || self.objects[*index].method.is_some()).map(|(_, it)| it).sum()
    }

    /// Returns the index of each distinct object that `prefab` could break, with the number of its pre-fractured
    /// pieces. Identical objects share their pieces, as copies do, and count once, so a valid scene is still valid when
    /// expanded.
    pub(crate) fn prepared_pieces_by_object(&self) -> Vec<(usize, u64)> {
        let (mut models, mut prepared) = (HashMap::<_, Vec<Fracture>>::new(), Vec::new());
        for (index, object) in self.objects.iter().enumerate() {
            if !object.breakable || object.method.as_ref().is_some_and(|method| method != PREFAB) {
                continue;
            }
            let fracture = self.fracture_of(object);
            let pieces = fracture.prepared_pieces();
            let known =
                models.entry((object.form(), &object.material, object.dynamic, object.support.is_some())).or_default();
            if !known.contains(&fracture) {
                known.push(fracture);
                prepared.push((index, pieces));
            }
        }
        prepared
    }
}
