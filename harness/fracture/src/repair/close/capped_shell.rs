//! Decides by its shape alone whether an open shell can be a solid, and with which caps.
//!
//! The generalised winding number at a point is the share of that point's view that the surface fills. Behind the caps
//! it is well over a half where they are smaller than the surface, and a half or less elsewhere.

use glam::DVec3;

use super::caps::{self, Cap};
use super::rims::Rim;
use super::thicken::default_thickness;
use super::volume::{Enclosed, MAX_INSIDE_OUT_SHARE};
use crate::repair::stitch::mesh::{Mesh, next};
use crate::repair::stitch::shells::{MIN_THICKNESS_SHARE, MeshShell};

/// The greatest area of a solid's caps, as a share of the shell's. Larger caps only lie along the shell, as on a sheet.
const MAX_CAP_SHARE: f64 = 0.9;
/// A slab with no underside counts as a solid if it rises steeply enough from its rim. This is the sine of the least
/// such angle, 30 degrees.
const MIN_SLAB_RISE: f64 = 0.5;
/// The greatest area of small caps, as a share of the shell's area. Small caps only fill holes, and leave no doubt of
/// what is inside.
const SMALL_CAP_SHARE: f64 = 0.1;

/// The caps that would close an open shell, and the volume that they enclose with it.
pub(super) struct CappedShell {
    pub caps: Vec<Cap>,
    /// Whether the shell dips through its caps here and there.
    pub crosses_caps: bool,
    pub enclosed: Enclosed,
}

impl CappedShell {
    /// Returns the caps that make a solid of the shell, or `None` if it is a sheet.
    pub(super) fn of_solid(mesh: &Mesh, shell: &MeshShell, rims: &[Rim], has_only_faults: bool) -> Option<Self> {
        let opening: DVec3 = rims.iter().map(|rim| rim.opening).sum();
        if opening.length() >= (1.0 - MIN_THICKNESS_SHARE) * shell.area {
            return None;
        }
        let caps = caps::of(mesh, rims, !has_only_faults);
        let share = caps.iter().map(Cap::area).sum::<f64>() / shell.area;
        let enclosed =
            Enclosed::by(shell.triangles(mesh).into_iter().chain(caps.iter().flat_map(Cap::corners)).collect());
        let is_slab = || opening.length() > shell.area / 2.0 && rise(mesh, rims, -opening.normalize()) >= MIN_SLAB_RISE;
        // A relief stands on a flat base, however wide that is. A banner's rim rises with its bulge.
        let is_relief = || {
            let thickness = default_thickness(shell.area);
            enclosed.volume.abs() > shell.area * thickness / 10.0
                && caps.iter().all(|cap| cap.is_on_flange(mesh) && cap.unevenness() <= thickness)
        };
        if !(enclosed.has_volume(shell) && (share < MAX_CAP_SHARE || is_slab() || is_relief())) {
            return None;
        }
        let inside_out = if share <= SMALL_CAP_SHARE { 0.0 } else { enclosed.inside_out_share(mesh) };
        (inside_out <= MAX_INSIDE_OUT_SHARE).then_some(Self { caps, crosses_caps: inside_out > 0.0, enclosed })
    }
}

/// Returns the mean sine of the angle at which the surface leaves its rims, towards `up` or away from it.
fn rise(mesh: &Mesh, rims: &[Rim], up: DVec3) -> f64 {
    let rise = |&half_edge: &u32| {
        let ([from, to], apex) = (mesh.segment(half_edge), mesh.at(mesh.start(next(next(half_edge)))));
        (apex - from).reject_from(to - from).normalize_or_zero().dot(up) * from.distance(to)
    };
    let total: f64 = rims.iter().flat_map(|rim| &rim.half_edges).map(rise).sum();
    total.abs() / rims.iter().map(|rim| rim.length).sum::<f64>()
}

/// Returns whether a shell's holes are lost faces, and not the mouth of a vessel.
///
/// As shares of the shell's area, triangular holes may add up to 40%, all other holes to 10%, those of over four edges
/// to 1%, and mouths to 0.1%.
pub(super) fn has_only_faults(mesh: &Mesh, shell: &MeshShell, rims: &[Rim]) -> bool {
    let share = |is_counted: &dyn Fn(&Rim) -> bool| {
        rims.iter().filter(|rim| is_counted(rim)).map(|rim| rim.opening.length()).sum::<f64>() / shell.area
    };
    // Round a hole the surface runs on across the gap. At a mouth it turns away by 60 degrees, nearly all round.
    let is_mouth = |rim: &Rim| {
        let is_steep = |half_edge: &&u32| mesh.normal(**half_edge / 3).dot(rim.opening) < rim.opening.length() / 2.0;
        rim.half_edges.iter().filter(is_steep).map(|&half_edge| mesh.length(half_edge)).sum::<f64>() >= 0.9 * rim.length
    };
    // One triangle of a slab is a third of the rest, and a bottle's neck is under a hundredth of the bottle.
    share(&|rim| rim.points.len() == 3) <= 0.4
        && share(&|rim| rim.points.len() > 3) <= SMALL_CAP_SHARE
        && share(&|rim| rim.points.len() > 4) <= 0.01
        && share(&|rim| rim.points.len() > 4 && is_mouth(rim)) <= 0.001
}
