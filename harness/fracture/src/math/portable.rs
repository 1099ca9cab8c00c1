//! Powers and directions that round alike on every platform. Those of the standard library need not.

use glam::DVec2;

pub(crate) trait Powers {
    fn squared(self) -> Self;
    fn cubed(self) -> Self;
}

impl Powers for f64 {
    fn squared(self) -> Self {
        self * self
    }

    fn cubed(self) -> Self {
        self * self * self
    }
}

/// Returns the unit vector at this angle from X, in radians.
pub(crate) fn unit_vector(angle: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(angle);
    DVec2::new(cos, sin)
}
