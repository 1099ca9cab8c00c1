//! Spatial vectors (Featherstone 2008), and the 6 by 6 blocks that act on them.

use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use glam::{DMat3, DVec3};

/// The floor on a pivot, as a share of its diagonal entry. A smaller pivot is rounding error.
const LEAST_PIVOT: f64 = 1e-14;

/// A translation and a small rotation, or a force and a moment.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Spatial {
    pub linear: DVec3,
    pub angular: DVec3,
}

impl Spatial {
    pub(super) const ZERO: Self = Self { linear: DVec3::ZERO, angular: DVec3::ZERO };

    /// Returns the displacement of the point of a rigid body that is at `arm` from this one's.
    #[inline]
    pub(super) fn displacement_at(self, arm: DVec3) -> Self {
        Self { linear: self.linear + self.angular.cross(arm), ..self }
    }

    /// Returns this load, which acts at `arm` from a point, as a load at that point.
    #[inline]
    pub(super) fn load_from(self, arm: DVec3) -> Self {
        Self { angular: self.angular + arm.cross(self.linear), ..self }
    }

    #[inline]
    pub(super) fn dot(self, other: Self) -> f64 {
        self.linear.dot(other.linear) + self.angular.dot(other.angular)
    }

    #[inline]
    fn to_array(self) -> [f64; 6] {
        [self.linear.x, self.linear.y, self.linear.z, self.angular.x, self.angular.y, self.angular.z]
    }

    #[inline]
    fn from_array([x, y, z, u, v, w]: [f64; 6]) -> Self {
        Self { linear: DVec3::new(x, y, z), angular: DVec3::new(u, v, w) }
    }
}

impl Add for Spatial {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl Sub for Spatial {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

impl Mul<f64> for Spatial {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }
}

impl AddAssign for Spatial {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Spatial {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// A 6 by 6 matrix, by columns.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub(super) struct Block([[f64; 6]; 6]);

impl Block {
    pub(super) const ZERO: Self = Self([[0.0; 6]; 6]);

    /// Adds `sign` times a matrix that is given as its left and right halves, each an upper and a lower quarter.
    #[inline]
    pub(super) fn add_quarters(&mut self, sign: f64, halves: [[DMat3; 2]; 2]) {
        for (index, column) in self.0.iter_mut().enumerate() {
            let [linear, angular] = halves[index / 3].map(|quarter| quarter.col(index % 3));
            *column = (Spatial::from_array(*column) + Spatial { linear, angular } * sign).to_array();
        }
    }

    #[inline]
    pub(super) fn times(&self, vector: Spatial) -> Spatial {
        let (vector, mut sum) = (vector.to_array(), [0.0; 6]);
        for (column, factor) in self.0.iter().zip(vector) {
            (0..6).for_each(|row| sum[row] += column[row] * factor);
        }
        Spatial::from_array(sum)
    }

    #[inline]
    pub(super) fn transpose_times(&self, vector: Spatial) -> Spatial {
        let v = vector.to_array();
        let dot = |c: &[f64; 6]| (c[0] * v[0] + c[2] * v[2] + c[4] * v[4]) + (c[1] * v[1] + c[3] * v[3] + c[5] * v[5]);
        Spatial::from_array(self.0.each_ref().map(dot))
    }

    /// Subtracts `left` times the transpose of `right`.
    #[inline]
    pub(super) fn subtract_product(&mut self, left: &Self, right: &Self) {
        for (index, column) in self.0.iter_mut().enumerate() {
            let mut sum = *column;
            for (left, right) in left.0.iter().zip(&right.0) {
                (0..6).for_each(|row| sum[row] -= left[row] * right[index]);
            }
            *column = sum;
        }
    }

    pub(super) fn times_transpose(&self, right: &Self) -> Self {
        let mut product = Self::ZERO;
        product.subtract_product(self, right);
        product.0.as_flattened_mut().iter_mut().for_each(|entry| *entry = -*entry);
        product
    }

    /// Returns the inverse of this symmetric block's lower Cholesky factor.
    /// `assembled` is the block before any elimination, which shows how much of a pivot is rounding error.
    pub(super) fn inverse_factor(mut self, assembled: &Self) -> Self {
        let mut inverse = Self::ZERO;
        (0..6).for_each(|index| inverse.0[index][index] = 1.0);
        for index in 0..6 {
            let pivot = self.0[index][index].abs().max(LEAST_PIVOT * assembled.0[index][index]);
            // A node with no stiffness at all is held still.
            let scale = if pivot > 0.0 { pivot.sqrt().recip() } else { 0.0 };
            let factor = self.0[index].map(|entry| entry * scale);
            for later in index + 1..6 {
                (later..6).for_each(|row| self.0[later][row] -= factor[row] * factor[later]);
            }
            for column in &mut inverse.0[..=index] {
                column[index] *= scale;
                (index + 1..6).for_each(|row| column[row] -= factor[row] * column[index]);
            }
        }
        inverse
    }
}
