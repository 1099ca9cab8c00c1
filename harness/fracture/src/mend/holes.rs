//! How open a shell is: which of its holes are faults, and which are meant.

use glam::DVec3;

use super::mesh::{Mesh, area_vector};
use super::rims::{self, Rim};
use super::shells::Shell;

// The limits are the area of the caps as a share of the shell's own.

/// Between a scan's few holes and a box without its lid, at a fifth.
const SMALL: f64 = 0.1;
/// Who gives a thickness means a vessel to stay hollow, even if its neck is narrow.
const SMALL_IN_VESSEL: f64 = 0.01;
/// A mouth is meant, unless it is a pinhole.
const PINHOLE: f64 = 0.001;
/// A lone triangle is never meant as an opening, and one of a slab's is a third of the rest.
const MISSING_TRIANGLES: f64 = 0.4;
/// Above this, caps would lie on the shell rather than enclose anything.
const SHEET: f64 = 0.9;

/// At a mouth the surface turns from the cap by more than 60 degrees, which has this cosine...
const STEEP: f64 = 0.5;
/// ...along this share of the rim. Round a hole it runs on across the gap.
const MOSTLY: f64 = 0.9;

pub(super) struct Hole {
    pub rim: Rim,
    /// Empty on a shell that is plainly a sheet.
    pub cap: Vec<[u32; 3]>,
    pub area: f64,
    /// Whether it is buried in another shell, or sits on one.
    pub is_seated: bool,
    is_mouth: bool,
}

impl Hole {
    pub(super) fn cap_corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.cap.iter().map(|triangle| triangle.map(|index| self.rim.points[index as usize]))
    }
}

/// A shell with its holes, if it has any.
pub(super) struct Holed {
    pub shell: Shell,
    pub holes: Vec<Hole>,
    /// The caps' area as a share of the shell's.
    pub openness: f64,
    /// Whether it would have a volume, once capped.
    pub encloses: bool,
}

impl Holed {
    pub(super) fn new(mesh: &mut Mesh, mut shell: Shell) -> Self {
        let rims = rims::of(mesh, &shell);
        let is_sheet = rims.iter().map(|rim| rim.opening.length()).sum::<f64>() >= SHEET * shell.area;
        let (mut holes, mut cap_area) = (Vec::new(), 0.0);
        for rim in rims {
            let cap = if is_sheet { Vec::new() } else { rim.cap(mesh.rounding) };
            let mut hole = Hole { is_mouth: is_mouth(mesh, &rim), rim, cap, area: 0.0, is_seated: false };
            hole.area = hole.cap_corners().map(|corners| area_vector(corners).length() / 2.0).sum();
            let cone = |corners: [DVec3; 3]| area_vector(corners).dot(corners[0] - shell.bounds.centre()) / 6.0;
            shell.volume += hole.cap_corners().map(cone).sum::<f64>();
            cap_area += hole.area;
            holes.push(hole);
        }
        let openness = if is_sheet { 1.0 } else { cap_area / shell.area };
        Self { encloses: openness < SHEET && !shell.is_flat(), shell, holes, openness }
    }

    /// Whether it is a solid once its seated rims and small holes are closed.
    pub(super) fn is_closable(&self, has_thickness: bool) -> bool {
        let share = |is_counted: fn(&Hole) -> bool| {
            let counted = self.holes.iter().filter(|hole| !hole.is_seated && is_counted(hole));
            counted.map(|hole| hole.area).sum::<f64>() / self.shell.area
        };
        // The far end of a part that is fixed to another, like the tip of a spout, may be a mouth.
        let is_fixed = self.holes.iter().any(|hole| hole.is_seated);
        self.encloses
            && share(|hole| hole.rim.points.len() == 3) <= MISSING_TRIANGLES
            && share(|hole| hole.rim.points.len() > 3) <= SMALL
            && (is_fixed || share(|hole| hole.is_mouth) <= PINHOLE)
            && (!has_thickness || share(|hole| hole.rim.points.len() > 4) <= SMALL_IN_VESSEL)
    }
}

/// Whether a rim is the end of a tube or the lip of a cup. One of three or four edges is a lost face.
fn is_mouth(mesh: &Mesh, rim: &Rim) -> bool {
    let facing = rim.opening.normalize_or_zero();
    let steep = rim.half_edges.iter().filter(|&half_edge| mesh.normal(half_edge / 3).dot(facing) < STEEP);
    rim.points.len() > 4 && steep.map(|&half_edge| mesh.length(half_edge)).sum::<f64>() >= MOSTLY * rim.length
}
