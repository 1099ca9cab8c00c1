//! Convex polygons, the shapes of flat panes and of their cells.

use glam::DVec2;

use crate::error::{FractureError, check_length};

/// A convex polygon with a positive area, its corners counter-clockwise.
#[derive(Debug, Clone, PartialEq)]
pub struct Outline {
    corners: Vec<DVec2>,
    area: f64,
    centroid: DVec2,
}

impl Outline {
    /// Returns a rectangle of this full size, centred on the origin.
    pub fn rectangle(size: DVec2) -> Result<Self, FractureError> {
        check_length(size.x)?;
        check_length(size.y)?;
        let signs = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        let corners = signs.map(|(x, y)| DVec2::new(x, y) * size / 2.0).to_vec();
        Ok(Self::of(corners))
    }

    /// Makes an outline, and caches its area and centroid, which are asked for many times.
    fn of(corners: Vec<DVec2>) -> Self {
        let mut outline = Self { corners, area: 0.0, centroid: DVec2::ZERO };
        outline.area = outline.fan().map(|(a, b)| a.perp_dot(b)).sum::<f64>() / 2.0;
        let moment: DVec2 = outline.fan().map(|(a, b)| (a + b) * a.perp_dot(b)).sum();
        outline.centroid = outline.corners[0] + moment / (6.0 * outline.area);
        outline
    }

    /// Makes an outline of convex, counter-clockwise corners. Returns `None` if they enclose no area.
    pub(crate) fn enclosing(corners: Vec<DVec2>) -> Option<Self> {
        (corners.len() >= 3).then(|| Self::of(corners)).filter(|outline| outline.area > 0.0)
    }

    /// Returns the corners, counter-clockwise.
    pub fn corners(&self) -> &[DVec2] {
        &self.corners
    }

    /// Returns the enclosed area.
    pub fn area(&self) -> f64 {
        self.area
    }

    /// Returns the centre of the enclosed area.
    pub fn centroid(&self) -> DVec2 {
        self.centroid
    }

    /// Returns the greatest distance between two corners.
    pub fn diameter(&self) -> f64 {
        let corners = &self.corners;
        let pairs = (0..corners.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
        let squares = pairs.map(|(i, j)| corners[i].distance_squared(corners[j]));
        squares.fold(0.0, f64::max).sqrt()
    }

    /// Returns `point` if it is inside the outline, or else the nearest point of the boundary.
    pub fn nearest_point(&self, point: DVec2) -> DVec2 {
        if self.edges().all(|(a, b)| (b - a).perp_dot(point - a) >= 0.0) {
            return point;
        }
        self.edges()
            .map(|(a, b)| a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)))
            .min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
            .unwrap_or(point)
    }

    pub(crate) fn is_wide(&self) -> bool {
        let low = self.corners.iter().copied().fold(DVec2::MAX, DVec2::min);
        let high = self.corners.iter().copied().fold(DVec2::MIN, DVec2::max);
        high.x - low.x >= high.y - low.y
    }

    /// Returns the triangles round the first corner, each as its two other corners relative to that one. Relative
    /// corners keep a small cell far from the origin precise.
    pub(crate) fn fan(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        let apex = self.corners[0];
        self.corners[1..].windows(2).map(move |pair| (pair[0] - apex, pair[1] - apex))
    }

    fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        let next = self.corners.iter().cycle().skip(1);
        self.corners.iter().copied().zip(next.copied())
    }
}
