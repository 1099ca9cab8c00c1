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
    pub(crate) fn whole(points: Vec<DVec3>, triangles: &[[u32; 3]], first_face: u32) -> Self {
        let shell = Shell::of_triangles(points, triangles, first_face);

        let thickness = 2.0 * Moments::of(shell.fans()).volume.abs() / shell.area();
        let size = shell.bounds().diagonal().min(MAX_SIZE_IN_THICKNESSES * thickness);
        Self::of(shell, TOLERANCE * size, &mut Triangulator::default())
    }

    pub(crate) fn of(shell: Shell, tolerance: f64, triangulator: &mut Triangulator) -> Self {
        // What Euler's formula gives for a solid with no hole through it.
        let expected = 2 * shell.points.len();
        let (mut triangles, mut faces) = (Vec::with_capacity(expected), Vec::with_capacity(expected));
        for face in shell.faces() {
            let mut fill = |rings: &[&[u32]]| {
                triangulator.fill_by_place(&shell.points, rings, FLAT_SHARE * tolerance, &mut triangles);
            };
            match face {
                [ring] => fill(&[shell.corners(ring)]),
                _ => fill(&face.iter().map(|ring| shell.corners(ring)).collect::<Vec<_>>()),
            }
            faces.resize(triangles.len(), face[0].face);
        }
        let mut part = Self { shell, triangles, faces, moments: Moments::default(), tolerance };
        part.moments = Moments::of(part.corners());
        part
    }

    /// The corners of each triangle.
    pub(crate) fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|corner| self.shell.points[corner as usize]))
    }
}
