use glam::DVec3;

use crate::mass::Moments;
use crate::polygon::Triangulator;
use crate::shell::{FaceId, Shell};

/// Points nearer than this share of a part's size are one, and a point so near a plane is on it.
/// It is above the rounding of `f32` files, and above the distance at which readers weld.
const TOLERANCE: f64 = 2e-6;
/// A thin part's size counts as at most this many times its thickness.
const MAX_SIZE_IN_THICKNESSES: f64 = 100.0;
/// A triangle lower than this share of the tolerance has its corners in a row.
const FLAT_SHARE: f64 = 0.25;

/// A connected solid with its cavities, both as faces to cut and as triangles to draw.
#[derive(Debug, Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Part {
    pub shell: Shell,
    pub triangles: Vec<[u32; 3]>,
    /// The face of each triangle.
    pub faces: Vec<FaceId>,
    pub moments: Moments,
    /// Pieces inherit it, so that a later cut finds an earlier one's points on its plane.
    pub tolerance: f64,
}

impl Part {
    /// One part, unless the shell was made hollow, which may have cut it into several.
    pub(crate) fn whole(mut shell: Shell) -> Vec<Self> {
        let thickness = 2.0 * Moments::of(shell.fans()).volume.abs() / shell.area();
        let tolerance = TOLERANCE * shell.bounds().diagonal().min(MAX_SIZE_IN_THICKNESSES * thickness);
        let shells = if shell.has_caps() {
            shell.collapse_short_edges(tolerance);
            shell.islands(tolerance).into_iter().map(|(island, _)| island).collect()
        } else {
            vec![shell]
        };
        shells.into_iter().map(|shell| Self::of(shell, tolerance, &mut Triangulator::default())).collect()
    }

    pub(crate) fn of(shell: Shell, tolerance: f64, triangulator: &mut Triangulator) -> Self {
        let mut part = Self::untriangulated(shell, Moments::default(), tolerance);
        part.triangulate(triangulator);
        part
    }

    /// For one that may be cut again before anything needs its triangles.
    pub(crate) fn untriangulated(shell: Shell, moments: Moments, tolerance: f64) -> Self {
        Self { shell, triangles: Vec::new(), faces: Vec::new(), moments, tolerance }
    }

    pub(crate) fn triangulate(&mut self, triangulator: &mut Triangulator) {
        let Self { shell, triangles, faces, tolerance, .. } = self;
        if !triangles.is_empty() {
            return;
        }
        // What Euler's formula gives for a solid with no hole through it.
        triangles.reserve(2 * shell.points.len());
        faces.reserve(2 * shell.points.len());
        for face in shell.faces() {
            let mut fill = |rings: &[&[u32]]| {
                triangulator.fill_by_place(&shell.points, rings, FLAT_SHARE * *tolerance, triangles);
            };
            match face {
                [ring] => fill(&[shell.corners(ring)]),
                _ => fill(&face.iter().map(|ring| shell.corners(ring)).collect::<Vec<_>>()),
            }
            faces.resize(triangles.len(), face[0].face);
        }
        self.moments = Moments::of(self.corners());
    }

    /// Of all together, with overlaps counted twice.
    pub(crate) fn gross(parts: &[Self]) -> Moments {
        parts.iter().map(|part| part.moments).reduce(Moments::with).unwrap_or_default()
    }

    /// The corners of each triangle.
    pub(crate) fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|corner| self.shell.points[corner as usize]))
    }
}
