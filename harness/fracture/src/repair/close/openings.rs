//! Decides what an open shell is: a solid whose rims are capped, or a sheet.
//!
//! The generalised winding number at a point is the share of its view that the surface fills. Behind the
//! caps it is well over a half where they are smaller than the surface, and a half or less elsewhere.

use glam::DVec3;

use super::caps::{self, Cap};
use super::rims::{self, Rim};
use super::thicken::default_thickness;
use crate::math::bounds::Bounds;
use crate::math::mass::Moments;
use crate::repair::report::Log;
use crate::repair::stitch::mesh::{Mesh, next};
use crate::repair::stitch::shells::{MeshShell, THINNEST};
use crate::spatial::scanline::stretches;

/// Caps with this share of the shell's area only retrace it.
const RETRACED: f64 = 0.9;
/// A slab with no underside is still a solid: it rises from its rim at 30 degrees or more, which has this sine.
const SKIRT: f64 = 0.5;
/// A wavy sheet crosses its cap, and leaves more than this share of the volume inside out.
const INSIDE_OUT: f64 = 0.1;
/// Caps under this share of the shell's area mend faults, and leave no doubt of what is inside.
const SMALL: f64 = 0.1;
/// Through caps over this share of its area, a shell that faces inward is meant to be seen from inside.
const WIDE: f64 = 0.2;
/// A shell that faces inward is tried for being the lining of so many of the largest others.
const HOSTS: usize = 16;

/// Caps the shells that are solids, drops those that have no area, and leaves the sheets open.
/// Who gives a thickness means every open shell to be a sheet, unless it has merely lost a few faces.
///
/// Returns the triangles of the shells that are open widely enough to enclose more together with others.
pub(crate) fn settle(
    mesh: &mut Mesh,
    shells: Vec<MeshShell>,
    has_thickness: bool,
    log: &mut Log,
) -> Vec<Vec<[DVec3; 3]>> {
    let mut open = Vec::new();
    let mut outward: Vec<&MeshShell> = shells.iter().filter(|shell| shell.volume > 0.0 && !shell.is_flat()).collect();
    outward.sort_by(|a, b| b.volume.total_cmp(&a.volume));
    let hosts: Vec<Bounds> = outward.iter().take(HOSTS).map(|shell| shell.bounds.grown(mesh.seam)).collect();
    for mut shell in shells {
        if shell.is_flat() && shell.open_edges(mesh).next().is_none() {
            shell = shell.unfold(mesh, log);
        }
        let rims = rims::of(mesh, &shell);
        if shell.area <= THINNEST * shell.bounds.diagonal().powi(2) || (rims.is_empty() && shell.is_flat()) {
            log.scraps.add(shell.bounds.centre(), shell.area);
            shell.discard(mesh);
            continue;
        }
        let has_only_faults = has_only_faults(mesh, &shell, &rims);
        if rims.is_empty() || (has_thickness && !has_only_faults) {
            continue;
        }
        let opening: DVec3 = rims.iter().map(|rim| rim.opening).sum();
        // A face with a back winds round nothing, and shows that its inside is seen.
        let is_two_sided =
            2 * shell.faces.iter().filter(|&&face| mesh.face(face).back.is_some()).count() > shell.faces.len();
        // Where nothing faces outward the whole file is inverted, and inside another shell this one is a cavity.
        let is_room = |closure: &Closure| {
            let is_held = |host: &Bounds| host.with(&shell.bounds) == *host;
            closure.volume < 0.0 && closure.share > WIDE && !hosts.is_empty() && !hosts.iter().any(is_held)
        };
        let closure = Closure::of_solid(mesh, &shell, &rims, opening, has_only_faults)
            .filter(|closure| has_only_faults || !(is_two_sided || is_room(closure)));
        if !is_two_sided && (closure.is_none() || opening.length() > shell.area / 2.0) {
            open.push(shell.faces.iter().map(|&face| mesh.corners(face)).collect());
        }
        let Some(Closure { caps, volume, .. }) = closure else { continue };
        let tally = if has_only_faults { &mut log.holes } else { &mut log.capped };
        rims.iter().for_each(|rim| tally.add(rim.bounds().centre(), rim.opening.length()));
        for mut cap in caps {
            cap.clear_flange(mesh, default_thickness(shell.area).copysign(volume));
            cap.close(mesh);
        }
    }
    open
}

struct Closure {
    caps: Vec<Cap>,
    /// Their area, as a share of the shell's.
    share: f64,
    /// Negative if the shell faces inward.
    volume: f64,
}

impl Closure {
    /// `None` if the shell is a sheet.
    fn of_solid(mesh: &Mesh, shell: &MeshShell, rims: &[Rim], opening: DVec3, has_only_faults: bool) -> Option<Self> {
        if opening.length() >= (1.0 - THINNEST) * shell.area {
            return None;
        }
        let caps = caps::of(mesh, rims, !has_only_faults);
        let share = caps.iter().map(Cap::area).sum::<f64>() / shell.area;
        let closed = || shell.faces.iter().map(|&face| mesh.corners(face)).chain(caps.iter().flat_map(Cap::corners));
        let volume = Moments::of(closed()).volume;
        let is_slab = || opening.length() > shell.area / 2.0 && rise(mesh, rims, -opening.normalize()) >= SKIRT;
        // Something that stands on a flat base, however wide that is.
        let is_relief = || {
            volume.abs() > shell.area * default_thickness(shell.area) / 10.0
                && caps.iter().all(|cap| cap.is_on_flange(mesh))
        };
        let crosses_caps = || {
            let stretches = stretches(&closed().collect::<Vec<_>>(), crate::solid::overlap::QUICK, mesh.rounding);
            let [inside, inverted] = [1, -1]
                .map(|sign| stretches.iter().filter(|it| it.depth.signum() == sign).map(|it| it.length).sum::<f64>());
            inside.min(inverted) > INSIDE_OUT * inside.max(inverted)
        };
        let is_solid = volume.abs() > THINNEST * shell.bounds.diagonal() * shell.area
            && (share <= SMALL || ((share < RETRACED || is_slab() || is_relief()) && !crosses_caps()));
        is_solid.then_some(Self { caps, share, volume })
    }
}

/// The mean sine of the angle at which the surface leaves its rims, towards `up` or away from it.
fn rise(mesh: &Mesh, rims: &[Rim], up: DVec3) -> f64 {
    let rise = |&half_edge: &u32| {
        let ([from, to], apex) = (mesh.segment(half_edge), mesh.at(mesh.start(next(next(half_edge)))));
        (apex - from).reject_from(to - from).normalize_or_zero().dot(up) * from.distance(to)
    };
    let total: f64 = rims.iter().flat_map(|rim| &rim.half_edges).map(rise).sum();
    total.abs() / rims.iter().map(|rim| rim.length).sum::<f64>()
}

/// Whether its holes are lost faces, and not the mouth of a vessel. The limits are shares of its area.
fn has_only_faults(mesh: &Mesh, shell: &MeshShell, rims: &[Rim]) -> bool {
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
        && share(&|rim| rim.points.len() > 3) <= SMALL
        && share(&|rim| rim.points.len() > 4) <= 0.01
        && share(&|rim| rim.points.len() > 4 && is_mouth(rim)) <= 0.001
}
