//! A depth-only software rasteriser, which shares no code with mending.

use shatterbench_fracture::DVec3;

/// The width and the height of an image, in pixels.
pub(crate) const SIDE: usize = 96;

/// A pinhole camera with a square image.
#[derive(Clone, Copy)]
pub(crate) struct Camera {
    pub eye: DVec3,
    ahead: DVec3,
    right: DVec3,
    up: DVec3,
    tan_half_fov: f64,
}

/// Where a triangle covers a pixel.
pub(super) struct Fragment {
    pub pixel: usize,
    /// The distance from the eye.
    pub depth: f64,
    pub is_front: bool,
}

impl Camera {
    /// Makes a camera at `eye` that looks along `ahead`, which must not be vertical.
    pub(super) fn new(eye: DVec3, ahead: DVec3, tan_half_fov: f64) -> Self {
        let (ahead, right) = (ahead.normalize(), ahead.cross(DVec3::Y).normalize());
        Self { eye, ahead, right, up: right.cross(ahead), tan_half_fov }
    }

    /// Returns the unit direction through the middle of a pixel.
    pub(super) fn ray(&self, pixel: usize) -> DVec3 {
        let offset = |index: usize| self.tan_half_fov * ((index as f64 + 0.5) / SIDE as f64 * 2.0 - 1.0);
        (self.ahead + self.right * offset(pixel % SIDE) - self.up * offset(pixel / SIDE)).normalize()
    }

    /// Calls `shade` for every pixel of every triangle, hidden or not.
    pub(super) fn draw(&self, triangles: &[[DVec3; 3]], mut shade: impl FnMut(Fragment)) {
        let rays: Vec<DVec3> = (0..SIDE * SIDE).map(|pixel| self.ray(pixel)).collect();
        for triangle in triangles {
            let corners @ [a, b, c] = triangle.map(|corner| corner - self.eye);
            // Edge functions in homogeneous coordinates need no clipping at the near plane.
            let (edges, volume) = ([b.cross(c), c.cross(a), a.cross(b)], a.dot(b.cross(c)));
            let [columns, rows] = self.pixel_bounds(corners);
            for pixel in rows.flat_map(|row| columns.clone().map(move |column| row * SIDE + column)) {
                let weights = DVec3::from(edges.map(|edge| edge.dot(rays[pixel]) / volume));
                if weights.is_finite() && weights.min_element() >= 0.0 {
                    shade(Fragment { pixel, depth: 1.0 / weights.element_sum(), is_front: volume < 0.0 });
                }
            }
        }
    }

    /// Returns the columns and the rows that a triangle may cover. Its corners are relative to the eye.
    fn pixel_bounds(&self, corners: [DVec3; 3]) -> [std::ops::Range<usize>; 2] {
        let depths = DVec3::from(corners.map(|corner| corner.dot(self.ahead)));
        [self.right, -self.up].map(|axis| match (depths.min_element() > 0.0, depths.max_element() > 0.0) {
            (true, _) => {
                let across = DVec3::from(corners.map(|corner| corner.dot(axis))) / depths / self.tan_half_fov;
                let places = (across + 1.0) / 2.0 * SIDE as f64;
                places.min_element() as usize..(places.max_element().ceil() as usize).min(SIDE)
            }
            (false, true) => 0..SIDE,
            (false, false) => 0..0,
        })
    }
}
