//! The most pieces that a scene may ask for. `prefab` makes them at load, before a frame can show it to be hopeless.

use crate::error::Violation;
use crate::{Fracture, Object, Scene};

const MAX_PIECES: u64 = 200_000;
/// The method that `variants` and `prefab_depth` are for.
const PREFAB: &str = "prefab";

impl Fracture {
    /// The pieces at the deepest level of all its variants.
    fn prepared_pieces(&self) -> u64 {
        u64::from(self.pieces).pow(self.prefab_depth.min(self.max_depth) + 1) * u64::from(self.variants)
    }
}

impl Scene {
    /// The pieces that `prefab` makes at load, if the scene runs it.
    pub fn pre_fractured_pieces(&self) -> u64 {
        let runs_prefab = self.methods.as_ref().is_none_or(|methods| methods.iter().any(|method| method == PREFAB));
        let prepared = self.prepared_pieces().into_iter();
        prepared.filter(|(index, _)| runs_prefab || self.objects[*index].method.is_some()).map(|(_, it)| it).sum()
    }

    pub(crate) fn validate_piece_totals(&self) -> Result<(), Violation> {
        let pieces_of = |object: &Object| u64::from(self.fracture_of(object).pieces) * u64::from(object.copies());
        let pieces: u64 = self.breakables().map(pieces_of).sum();
        if pieces > MAX_PIECES {
            let cause = format!("the breakable objects would make {pieces} pieces in all");
            return Err(Violation::new("fracture.pieces", cause, format!("keep it to {MAX_PIECES}")));
        }

        let prepared = self.prepared_pieces();
        let total: u64 = prepared.iter().map(|(_, pieces)| pieces).sum();
        let Some(&(index, most)) = prepared.iter().max_by_key(|(_, pieces)| *pieces).filter(|_| total > MAX_PIECES)
        else {
            return Ok(());
        };
        let object = &self.objects[index];
        let name = if self.fracture_of(object).prefab_depth > 0 { "prefab_depth" } else { "variants" };
        let is_own = object.fracture.as_ref().is_some_and(|own| own.prefab_depth.or(own.variants).is_some());
        let key = if is_own { format!("object.{index}.fracture.{name}") } else { format!("fracture.{name}") };
        let cause = format!("`{PREFAB}` would prepare {total} pieces, {most} of them for `{}`", object.name);
        let help =
            format!("keep it to {MAX_PIECES}: lower `fracture.prefab_depth`, `fracture.variants` or `fracture.pieces`");
        Err(Violation::new(key, cause, help))
    }

    /// By the index of an object. Objects that are alike share what is prepared, as copies do, so that a scene is
    /// still valid with its copies written out.
    fn prepared_pieces(&self) -> Vec<(usize, u64)> {
        let (mut models, mut prepared) = (Vec::new(), Vec::new());
        for (index, object) in self.objects.iter().enumerate() {
            if !object.breakable || object.method.as_ref().is_some_and(|method| method != PREFAB) {
                continue;
            }
            let fracture = self.fracture_of(object);
            let pieces = fracture.prepared_pieces();
            let model = (object.form(), &object.material, object.dynamic, object.support.is_some(), fracture);
            if !models.contains(&model) {
                models.push(model);
                prepared.push((index, pieces));
            }
        }
        prepared
    }
}
