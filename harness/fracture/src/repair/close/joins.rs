//! Joins the rims of two shells by a band, where they are two sides of one solid: a worktop and the basin that is let
//! into it, or a front and a back that were modelled as separate sheets.

use glam::DVec3;

use super::caps::Cap;
use super::rims::{self, Rim};
use super::volume::{Enclosed, MAX_INSIDE_OUT_SHARE};
use crate::math::bounds::Bounds;
use crate::repair::report::Log;
use crate::repair::stitch::mesh::Mesh;
use crate::repair::stitch::shells::MeshShell;
use crate::repair::visibility::RayCaster;
use crate::spatial::bvh::Bvh;

/// The greatest cosine between the openings of two rims that face each other.
const FACING_COSINE: f64 = -0.9;
/// The greatest distance between the centres of two joined rims, as a share of the first rim's diagonal.
const REACH_SHARE: f64 = 0.25;
/// The most rims that are tried as the partner of one rim.
const CANDIDATES: usize = 32;
/// The least projected area of a flat sheet's rim, as a share of the sheet's area.
const FLAT_SHARE: f64 = 0.9;
/// The greatest area of the band between two sheets, as a share of theirs. The winding number between them is then near
/// 1.
const MAX_BAND_SHARE: f64 = 0.25;
/// A shell is the lining of an opening if this share of the rays through the opening end on the shell's front faces.
const LINED_SHARE: f64 = 1.0 / 16.0;

/// Joins matching rims by bands. Returns whether any shells were joined, after which the shells have to be found again.
pub(super) fn join(mesh: &mut Mesh, shells: &[MeshShell], caster: &RayCaster, log: &mut Log) -> bool {
    let open: Vec<usize> =
        (0..shells.len()).filter(|&it| !shells[it].is_closed(mesh) && !shells[it].is_two_sided(mesh)).collect();
    if open.len() < 2 {
        return false;
    }
    let of_shell = |shell: usize| rims::of(mesh, &shells[shell]).into_iter().map(move |rim| (shell, rim));
    let rims: Vec<(usize, Rim)> = open.into_iter().flat_map(of_shell).collect();
    let bounds: Vec<Bounds> = rims.iter().map(|(_, rim)| rim.bounds()).collect();
    let tree = Bvh::of(rims.len(), |rim| Bounds::of([bounds[rim].centre()]));
    let mut is_joined = vec![false; rims.len()];
    for (index, (shell, rim)) in rims.iter().enumerate() {
        let reach = Bounds::of([bounds[index].centre()]).grown(REACH_SHARE * bounds[index].diagonal());
        let near = tree.search(|bounds| bounds.overlaps(&reach)).take(CANDIDATES).map(|other| other as usize);
        let faces_it = |&other: &usize| {
            let (other_shell, other_rim) = &rims[other];
            !(is_joined[index] || is_joined[other] || other_shell == shell || rim.meets(other_rim))
                && reach.contains(bounds[other].centre())
                && rim.opening.normalize_or_zero().dot(other_rim.opening.normalize_or_zero()) < FACING_COSINE
        };
        let mut bands: Vec<(usize, Cap)> =
            near.filter(faces_it).map(|other| (other, Cap::band(rim, &rims[other].1))).collect();
        bands.retain(|(other, band)| band.area() <= rim.opening.length().max(rims[*other].1.opening.length()));
        bands.sort_by(|a, b| a.1.area().total_cmp(&b.1.area()));

        let mut view = None;
        for (other, band) in bands {
            let (lining, pair) = (rims[other].0, [(&shells[*shell], rim), (&shells[rims[other].0], &rims[other].1)]);
            let is_slab = are_back_to_back(mesh, pair, &band);
            let is_lined = !is_slab && {
                let view = view.get_or_insert_with(|| caster.through(&Cap::lid(mesh, rim).triangles(), 1.0));
                let seen = view.fronts.iter().filter(|hit| hit.shell == lining).count();
                seen > view.backs && view.share(seen) >= LINED_SHARE
            };
            if !(is_slab || is_lined) {
                continue;
            }
            let views = [1.0, -1.0].map(|side| caster.through(&band.triangles(), side));
            if views.iter().any(|view| view.hides_fronts()) {
                continue;
            }
            let (place, surfaces) =
                (bounds[index].centre(), pair.into_iter().flat_map(|(shell, _)| shell.surfaces(mesh)));
            match is_slab {
                true => log.add_filling(place, band.area(), views[0].is_in_view().then_some(surfaces)),
                false => log.add_lining(place, band.area(), views[0].is_in_view().then_some(surfaces)),
            }
            band.close(mesh);
            (is_joined[index], is_joined[other]) = (true, true);
            break;
        }
    }
    is_joined.contains(&true)
}

/// Returns whether two flat sheets with no holes, and the band between them, enclose a slab.
fn are_back_to_back(mesh: &Mesh, pair: [(&MeshShell, &Rim); 2], band: &Cap) -> bool {
    let is_plain = |&(shell, rim): &(&MeshShell, &Rim)| {
        rim.opening.length() >= FLAT_SHARE * shell.area && shell.open_edges(mesh).count() == rim.half_edges.len()
    };
    let [(front, _), (back, _)] = pair;
    band.area() <= MAX_BAND_SHARE * (front.area + back.area) && pair.iter().all(is_plain) && {
        let closed: Vec<[DVec3; 3]> = [front.triangles(mesh), back.triangles(mesh), band.triangles()].concat();
        let enclosed = Enclosed::by(closed);
        enclosed.volume > 0.0 && enclosed.has_volume(front) && enclosed.inside_out_share(mesh) <= MAX_INSIDE_OUT_SHARE
    }
}
