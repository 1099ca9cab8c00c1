//! Separates a node's rotation, which instances need not share, from its scale, which they must.

use glam::{BVec3, DAffine3, DMat3, DVec3};
use shatterbench_fracture::Bounds;

/// Returns the rotation in a transform, by Gram-Schmidt. What is left is a scale and a shear, with any mirroring along
/// X.
///
/// A transform that flattens Y or Z to nothing counts as not rotated.
pub(super) fn rotation_of(transform: DMat3) -> DMat3 {
    let axes = transform.y_axis.try_normalize().and_then(|y| {
        let x = y.cross(transform.z_axis).try_normalize()?;
        Some(DMat3::from_cols(x, y, x.cross(y)))
    });
    axes.filter(|axes| (axes.determinant() - 1.0).abs() < 1e-9).unwrap_or(DMat3::IDENTITY)
}

pub(super) fn corners(bounds: &Bounds, transform: DAffine3) -> [DVec3; 8] {
    std::array::from_fn(|corner| {
        let is_high = BVec3::from([1, 2, 4].map(|axis| corner & axis != 0));
        transform.transform_point3(DVec3::select(is_high, bounds.max, bounds.min))
    })
}
