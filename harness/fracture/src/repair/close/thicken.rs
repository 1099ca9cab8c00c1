//! Solidifying a sheet: a front, a back and a wall along each rim.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::DVec3;

use super::clearance::{self, Offsets};
use crate::math::bounds::Bounds;
use crate::math::triangle::{area_vector, intersection};
use crate::repair::offset::Mitre;
use crate::repair::report::Log;
use crate::repair::report::MeshError;
use crate::repair::stitch::attributes;
use crate::repair::stitch::mesh::{Face, Mesh, NONE, half_edges, next};
use crate::repair::stitch::shells::{MIN_THICKNESS_SHARE, MeshShell};
use crate::spatial::mesh_query::MeshQuery;

/// The cosine below which two faces lie back to back.
const OPPOSED_COSINE: f64 = -0.95;
/// The most faces of a sheet that cast a ray to find a face behind them.
const RAYS: usize = 8;

/// Returns the thickness for a sheet of this area: about 2 cm for a banner, and under a millimetre for a leaf.
pub(crate) fn default_thickness(area: f64) -> f64 {
    0.01 * area.sqrt()
}

/// Returns the thickness below which a sheet's wall would be lost in rounding.
fn least_thickness(sheet: &MeshShell) -> f64 {
    10.0 * MIN_THICKNESS_SHARE * sheet.bounds.diagonal()
}

/// Returns the default thickness, or less if that would stand out through a face that looks the other way, such as the
/// back of a sign.
fn thickness_that_fits(mesh: &Mesh, sheet: &MeshShell, all: &MeshQuery) -> f64 {
    let most = default_thickness(sheet.area);
    let clearance_behind = |&face: &u32| {
        let (middle, normal) = (mesh.centre(face), mesh.normal(face));
        let ray = [middle, middle - normal * most];
        let others = all.search(|bounds| bounds.overlaps(&Bounds::of(ray))).map(|other| all.triangles[other]);
        let opposed = others.filter(|&other| area_vector(other).normalize_or_zero().dot(normal) < OPPOSED_COSINE);
        opposed
            .filter_map(|other| intersection(other, ray))
            .map(|intersection| 0.9 * intersection.share * most)
            .fold(most, f64::min)
    };
    let least = least_thickness(sheet).min(most);
    sheet
        .faces
        .iter()
        .step_by(sheet.faces.len().div_ceil(RAYS).max(2))
        .map(clearance_behind)
        .fold(most, f64::min)
        .max(least)
}

/// Thickens rooms, and the shells that are open. Their faces' twins are invalid afterwards. A thickness that is asked
/// for is centred on the sheet. The default lies behind the sheet, so that what a player sees stays in place.
pub(crate) fn sheets(
    mesh: &mut Mesh,
    shells: &mut [MeshShell],
    asked: Option<f64>,
    log: &mut Log,
) -> Result<(), MeshError> {
    let mut all = None;
    for shell in shells {
        let rim: Vec<u32> = shell.open_edges(mesh).collect();
        if rim.is_empty() && !shell.is_room(mesh) {
            continue;
        }
        let thickness = asked.unwrap_or_else(|| {
            let kept = mesh.face_numbers().filter(|&face| !mesh.face(face).is_dropped);
            thickness_that_fits(
                mesh,
                shell,
                all.get_or_insert_with(|| MeshQuery::new(kept.map(|face| mesh.corners(face)))),
            )
        });
        if thickness < MIN_THICKNESS_SHARE * shell.bounds.diagonal() {
            return Err(MeshError::Thickness { thickness });
        }
        let place = mesh.at(mesh.start(rim.first().copied().unwrap_or(3 * shell.faces[0])));
        match asked {
            Some(_) => log.thickened.add(place, shell.area),
            None => log.add_sheet(place, shell.area, thickness, shell.surfaces(mesh)),
        }
        let first_added = mesh.faces.len() as u32;
        let skins: Vec<Face> = shell.faces.iter().map(|&face| *mesh.face(face)).collect();
        let backs = move_apart(mesh, shell, thickness, asked.is_some());
        for skin in skins {
            let points = skin.points.map(|point| backs[&point]);
            mesh.faces.push(Face { points, twins: [NONE; 3], is_added: true, ..skin });
            mesh.flip(mesh.faces.len() as u32 - 1);
        }
        for half_edge in rim {
            add_wall(mesh, half_edge, mesh.ends(half_edge).map(|point| backs[&point]));
        }
        let faces = shell.faces.iter().copied().chain(first_added..mesh.faces.len() as u32).collect();
        *shell = MeshShell { is_thickened: true, ..MeshShell::new(mesh, faces) };
    }
    Ok(())
}

/// Moves each point to the front of the wall, and returns the new point at the back for each. Neither is farther from
/// the sheet than the thickness, so a sharp crease gets thinner and makes no spike.
fn move_apart(mesh: &mut Mesh, shell: &MeshShell, thickness: f64, is_centred: bool) -> HashMap<u32, u32, FixedState> {
    let (share_in_front, least) = (if is_centred { 0.5 } else { 0.0 }, least_thickness(shell).min(thickness));
    let mut corners: Vec<(u32, u32)> = half_edges(&shell.faces).map(|corner| (mesh.start(corner), corner)).collect();
    corners.sort_unstable();
    let fans = || corners.chunk_by(|a, b| a.0 == b.0);
    let add = |mitre: Mitre, &(_, corner): &(u32, u32)| {
        mitre.with([corner, next(corner), next(next(corner))].map(|side| mesh.at(mesh.start(side))))
    };
    let offset = |fan: &[(u32, u32)]| {
        let offset =
            fan.iter().fold(Mitre::NONE, add).offset().clamp_length_max(1.0 / (1.0 - share_in_front)) * thickness;
        let faces = fan
            .iter()
            .map(|&(_, corner)| corner / 3)
            .filter(|&face| mesh.area(face) > mesh.rounding * mesh.length(3 * face));
        let normals: Vec<DVec3> = faces.map(|face| mesh.normal(face)).collect();
        (fan[0].0, if is_centred { offset } else { clearance::in_front_of(&normals, offset, least) })
    };
    let mut offsets: Offsets = fans().map(offset).collect();
    if !is_centred && shell.faces.len() > 2 {
        clearance::shorten(mesh, shell, &mut offsets, thickness, least);
    }
    let part = |point: u32| {
        let back = mesh.add_point(mesh.at(point) - offsets[&point] * (1.0 - share_in_front));
        mesh.points[point as usize] += offsets[&point] * share_in_front;
        (point, back)
    };
    fans().map(|fan| fan[0].0).map(part).collect()
}

/// Adds the quad that joins an open edge to its copy on the back. The quad repeats the attributes of that edge.
fn add_wall(mesh: &mut Mesh, half_edge: u32, [back_from, back_to]: [u32; 2]) {
    let [from, to] = mesh.ends(half_edge);
    let (points, surface) = ([to, from, back_from, back_to], mesh.face(half_edge / 3).surface);
    let [a, b, c, d] = points.map(|point| mesh.at(point));
    let vertices = [next(half_edge), half_edge, half_edge, next(half_edge)].map(|corner| {
        let model = mesh.vertex(corner);
        attributes::add_facing(&mut mesh.surfaces[surface as usize], model, (c - a).cross(d - b))
    });
    for triangle in [[0, 1, 2], [0, 2, 3]] {
        let face = Face::new(triangle.map(|corner| points[corner]), surface, triangle.map(|corner| vertices[corner]));
        mesh.faces.push(Face { is_added: true, ..face });
    }
}
