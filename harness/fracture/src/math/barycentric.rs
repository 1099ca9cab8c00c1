//! Barycentric interpolation in a triangle.

use std::ops::{Add, Mul};

use glam::{DVec3, Vec3};

pub(crate) struct Barycentric {
    first: DVec3,
    /// The gradients of the second and third corners' weights, before they are divided by `whole`.
    gradients: [DVec3; 2],
    whole: f64,
}

impl Barycentric {
    #[inline]
    pub(crate) fn new([a, b, c]: [DVec3; 3]) -> Self {
        let normal = (b - a).cross(c - a);
        Self { first: a, gradients: [(c - a).cross(normal), normal.cross(b - a)], whole: normal.length_squared() }
    }

    /// Returns a point's weights, clamped to the triangle: in a sliver, rounding alone could put them far outside.
    #[inline]
    pub(crate) fn at(&self, point: DVec3) -> Vec3 {
        let (second, third) = (self.gradients[0].dot(point - self.first), self.gradients[1].dot(point - self.first));
        let areas = DVec3::new(self.whole - second - third, second, third).max(DVec3::ZERO);
        let total = areas.element_sum();
        if total > 0.0 { (areas / total).as_vec3() } else { Vec3::splat(1.0 / 3.0) }
    }
}

/// An attribute at the corners of a triangle, if its surface has it.
pub(crate) struct CornerValues<T>(Option<[T; 3]>);

impl<T: Copy + Add<Output = T> + Mul<f32, Output = T>> CornerValues<T> {
    #[inline]
    pub(crate) fn of(values: &[T], [a, b, c]: [u32; 3]) -> Self {
        Self((!values.is_empty()).then(|| [values[a as usize], values[b as usize], values[c as usize]]))
    }

    #[inline]
    pub(crate) fn blend(&self, weights: Vec3) -> Option<T> {
        self.0.map(|[a, b, c]| a * weights.x + b * weights.y + c * weights.z)
    }

    #[inline]
    pub(crate) fn add_blend(&self, weights: Vec3, values: &mut Vec<T>) {
        if let Some(value) = self.blend(weights) {
            values.push(value);
        }
    }
}
