//! Judges a piece's hulls by brute force, against its triangles.

use std::collections::HashSet;

use shatterbench_fracture::{DVec3, Hull, Solid, Vec3};

use super::tally::require;

/// The number of directions along which a piece's extent is compared with its hulls', as if it lay on a floor.
const DIRECTIONS: u32 = 48;
/// The most that hulls may reach beyond their piece, as a share of its diagonal. It allows for rounding to `f32`.
const MAX_HOVER: f64 = 1e-5;
/// The most that a piece may reach beyond its hulls, as a share of its diagonal. Hulls leave out the corners that stand
/// out least.
const MAX_SINKING: f64 = 0.04;
/// The least volume of a piece's hulls, as a share of its own.
const MIN_VOLUME_SHARE: f64 = 0.8;

/// The numbers of pieces and hulls that a sweep has checked, and the deepest that a piece would sink into a floor.
#[derive(Default)]
pub(crate) struct Colliders {
    pub pieces: usize,
    pub hulls: usize,
    pub sinking: f64,
}

impl Colliders {
    pub(crate) fn check(&mut self, piece: &Solid, hulls: &[Hull], most: usize) -> Result<(), String> {
        (self.pieces, self.hulls) = (self.pieces + 1, self.hulls + hulls.len());
        require((1..=most).contains(&hulls.len()), || format!("it has {} hulls", hulls.len()))?;
        let (size, centroid) = (piece.bounds().diagonal(), piece.centroid());
        let volume = hulls.iter().map(|hull| volume_if_sound(hull, size)).sum::<Result<f64, _>>()? / piece.volume();
        require(volume >= MIN_VOLUME_SHARE, || format!("its hulls have {volume:.2} of its volume"))?;

        let own: Vec<DVec3> = piece.triangles().flatten().map(|corner| corner - centroid).collect();
        let corners: Vec<DVec3> = hulls.iter().flat_map(points).collect();
        let steps = DVec3::new(2f64.sqrt(), 3f64.sqrt(), 5f64.sqrt());
        (1..=DIRECTIONS).map(|index| ((steps * f64::from(index)).fract() - 0.5).normalize()).try_for_each(|down| {
            let support = |points: &[DVec3]| points.iter().map(|point| point.dot(down)).fold(f64::MIN, f64::max);
            let hover = (support(&corners) - support(&own)) / size;
            self.sinking = self.sinking.max(-hover);
            require(hover <= MAX_HOVER, || format!("it hovers by {hover:.1e} of its diagonal"))?;
            require(-hover <= MAX_SINKING, || format!("it sinks by {:.1e} of its diagonal", -hover))
        })
    }
}

fn points(hull: &Hull) -> impl Iterator<Item = DVec3> {
    hull.points.iter().map(|&point| Vec3::from(point).as_dvec3())
}

/// Returns a hull's volume, after checking what a physics engine needs: two triangles at each edge, each with an area,
/// and no corner in front of any.
fn volume_if_sound(hull: &Hull, size: f64) -> Result<f64, String> {
    let edges: HashSet<[u32; 2]> = hull.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
    let is_closed = edges.len() == 3 * hull.triangles.len() && edges.iter().all(|&[a, b]| edges.contains(&[b, a]));
    require(is_closed && hull.triangles.len() + 4 == 2 * hull.points.len(), || "a hull is not closed".into())?;
    let points: Vec<DVec3> = points(hull).collect();
    let tetrahedron = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|corner| points[corner as usize]);
        let normal = (b - a).cross(c - a).try_normalize().ok_or("a hull has a triangle of no area")?;
        let is_convex = points.iter().all(|point| (point - a).dot(normal) <= 1e-7 * size);
        require(is_convex, || "a hull is not convex".into()).map(|()| a.dot(b.cross(c)) / 6.0)
    };
    hull.triangles.iter().map(tetrahedron).sum()
}
