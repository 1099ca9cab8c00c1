//! A scalar field on a regular grid.

use glam::{DVec3, IVec3};

use crate::math::bounds::Bounds;

/// The grid's margin round the box, in voxel widths, so that the outermost nodes are outside. The odd values keep the
/// nodes off round coordinates.
const MARGIN: DVec3 = DVec3::new(1.381_966, 1.453_398, 1.577_35);

/// Values at the nodes of a grid: positive inside.
pub(crate) struct Field {
    pub origin: DVec3,
    pub step: DVec3,
    pub size: IVec3,
    pub values: Vec<f32>,
}

impl Field {
    /// Makes a grid round a box, with one value everywhere.
    pub(crate) fn new(bounds: &Bounds, step: DVec3, value: f64) -> Self {
        let size = Self::size_for(bounds, step).as_ivec3();
        let values = vec![value as f32; size.element_product() as usize];
        Self { origin: bounds.min - MARGIN * step, step, size, values }
    }

    pub(crate) fn size_for(bounds: &Bounds, step: DVec3) -> DVec3 {
        (bounds.size() / step + 2.0 * MARGIN).ceil() + 1.0
    }

    pub(crate) fn index(&self, node: IVec3) -> usize {
        ((node.z * self.size.y + node.y) * self.size.x + node.x) as usize
    }

    pub(crate) fn position(&self, node: IVec3) -> DVec3 {
        self.origin + node.as_dvec3() * self.step
    }

    /// Returns the nodes from `low` to `high`, both included.
    pub(crate) fn nodes(low: IVec3, high: IVec3) -> impl Iterator<Item = IVec3> {
        let row = move |y, z| (low.x..high.x + 1).map(move |x| IVec3::new(x, y, z));
        (low.z..high.z + 1).flat_map(move |z| (low.y..high.y + 1).flat_map(move |y| row(y, z)))
    }

    /// Interpolates trilinearly, so the value is zero at the points where [`Field::surface`] cuts the grid's edges.
    #[inline]
    pub(crate) fn at(&self, point: DVec3) -> f64 {
        let place = (point - self.origin) / self.step;
        let node = place.as_ivec3().clamp(IVec3::ZERO, self.size - 2);
        let share = (place - node.as_dvec3()).clamp(DVec3::ZERO, DVec3::ONE).as_vec3();
        let (first, row, layer) = (self.index(node), self.index(IVec3::Y), self.index(IVec3::Z));
        let lerp = |from: f32, to: f32, share: f32| from + (to - from) * share;
        let in_row = |at: usize| lerp(self.values[at], self.values[at + 1], share.x);
        let in_layer = |at: usize| lerp(in_row(at), in_row(at + row), share.y);
        lerp(in_layer(first), in_layer(first + layer), share.z).into()
    }
}
