//! Solids that are made from another without cutting. If the source was prepared, so is the result.

use std::sync::Arc;

use glam::DVec3;

use crate::brep::part::Part;
use crate::error::{FractureError, check_length, check_position};
use crate::math::bounds::Bounds;
use crate::math::mass::Moments;
use crate::solid::Solid;
use crate::solid::attributes::OriginalMesh;
use crate::solid::overlap::FINE_CROSSINGS;

impl Solid {
    /// Returns each part as a solid of its own.
    pub fn split_parts(&self) -> Vec<Solid> {
        if self.part_count() == 1 {
            return vec![self.clone()];
        }
        let alone =
            |part: &Part| self.with_parts(vec![part.clone()]).with_overlap_estimated(FINE_CROSSINGS / self.parts.len());
        self.flattened_parts().iter().map(|part| self.prepare_alike(alone(part))).collect()
    }

    /// Returns the same solid, with every point multiplied by `scale` and then moved by `offset`.
    pub fn placed(&self, scale: f64, offset: DVec3) -> Result<Self, FractureError> {
        check_length(scale)?;
        let place = |point: DVec3| point * scale + offset;
        let bounds = Bounds { min: place(self.original.bounds.min), max: place(self.original.bounds.max) };
        [bounds.min, bounds.max].into_iter().try_for_each(check_position)?;

        let (mut original, mut parts) =
            (OriginalMesh { bounds, ..OriginalMesh::clone(&self.original) }, self.flattened_parts().into_owned());
        let positions = original.surfaces.iter_mut().flat_map(|surface| &mut surface.positions);
        for point in positions.chain(parts.iter_mut().flat_map(|part| &mut part.shell.points)) {
            *point = place(*point);
        }
        for part in &mut parts {
            part.moments = Moments::of(part.corners());
            (part.bounds, part.tolerance) = (part.shell.bounds(), part.tolerance * scale);
        }
        let union = self.union.map(|union| union.placed(scale, offset));
        Ok(self.prepare_alike(Self { union, is_piece: self.is_piece, ..Self::of_parts(Arc::new(original), parts) }))
    }

    /// Runs [`Solid::prepared`] on `other` with the collider fit of `self`, if `self` is prepared.
    fn prepare_alike(&self, other: Self) -> Self {
        match &self.prepared {
            Some(prepared) => other.unprepared().prepared(prepared.fit),
            None => other,
        }
    }
}
