//! Toon outlines: copies of the surface that are a little larger and inside out, so that only their far side is drawn.
//!
//! A player sees the body through its outline, so the outline is not solid, and is left out.

mod see_through;
mod sheets;

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use super::close::openings::is_nearly_closed;
use super::report::Log;
use super::stitch::mesh::{Mesh, NONE, half_edges};
use super::stitch::shells::MeshShell;
use super::visibility::RayCaster;
use crate::math::bounds::Bounds;
use crate::math::triangle::intersection;
use crate::spatial::bvh::Bvh;
use crate::spatial::mesh_query::MeshQuery;
use crate::spatial::sampling::on_surface;

/// The greatest width of an outline, as a share of its body's diagonal. A cube that is scaled up by a quarter has this
/// width.
const MAX_WIDTH_SHARE: f64 = 0.06;
/// The least ratio of an outline's volume to its body's. A mirrored part with the wrong winding is closer to its twin.
const MIN_VOLUME_RATIO: f64 = 1.0001;
/// The relative tolerance within which the sizes of scaled copies agree.
const SIZE_TOLERANCE: f64 = 1e-3;
/// The number of points at which an outline and its body are compared.
const SAMPLES: usize = 24;
/// The least share of an outline that is near its body. The rest may span the body's concavities.
const MIN_NEAR_SHARE: f64 = 0.75;
/// The least share of a body that its outline is in front of. A scaled copy lies behind the walls of concavities.
const MIN_WRAPPED_SHARE: f64 = 1.0 / 3.0;
/// The greatest cosine between the normals of a face and of its reversed copy.
const OPPOSED_COSINE: f64 = -0.95;
/// A whole surface counts as outline if outlines make up this share of its area. In a surface that also holds the
/// outlined bodies, the share is about a half.
const OUTLINE_SURFACE_SHARE: f64 = 0.75;
/// The most shells that are tried for being the body of one outline.
const CANDIDATES: usize = 256;

/// Drops the shells that are toon outlines, and returns whether there were any.
pub(super) fn leave_out(mesh: &mut Mesh, shells: &mut Vec<MeshShell>, caster: &RayCaster, log: &mut Log) -> bool {
    let is_closed: Vec<bool> = shells.iter().map(|shell| is_nearly_closed(mesh, shell)).collect();
    let mut is_outline = whole_copies(mesh, shells, &is_closed, caster);
    sheets::mark_copies(mesh, shells, &is_closed, &mut is_outline);
    add_loose_faces(mesh, shells, caster, &mut is_outline);
    see_through::mark(mesh, shells, &is_closed, caster, &mut is_outline);
    add_leftovers(mesh, shells, &mut is_outline);
    let mut marks = is_outline.iter();
    let mut outlines: Vec<MeshShell> = shells.extract_if(.., |_| marks.next() == Some(&true)).collect();
    outlines.extend(shells.iter_mut().filter_map(|shell| cut_from_rims(mesh, shell)));
    for outline in &outlines {
        log.outlines.add(outline.bounds.centre(), outline.area);
        log.outlines.guess_at(outline.surfaces(mesh));
        outline.discard(mesh);
    }
    !outlines.is_empty()
}

/// Separates an outline that is joined to the rims of its open body, as a modeller's Solidify makes it: one shell of
/// two materials. Returns the outline, and leaves the body in `shell` without the faces that joined them.
fn cut_from_rims(mesh: &mut Mesh, shell: &mut MeshShell) -> Option<MeshShell> {
    if !is_inside_out(mesh, shell) {
        return None;
    }
    let mut volumes = BTreeMap::<u32, f64>::new();
    for &face in &shell.faces {
        *volumes.entry(mesh.face(face).surface).or_default() += mesh.signed_volume(face, shell.bounds.centre());
    }
    let (outline_surface, _) = volumes.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
    let (outline_faces, rest): (Vec<u32>, Vec<u32>) =
        shell.faces.iter().partition(|&&face| mesh.face(face).surface == outline_surface);
    if rest.is_empty() {
        return None;
    }
    let points: BTreeSet<u32> = outline_faces.iter().flat_map(|&face| mesh.face(face).points).collect();
    let (joins, faces): (Vec<u32>, Vec<u32>) =
        rest.into_iter().partition(|&face| mesh.face(face).points.iter().any(|point| points.contains(point)));
    let (outline, body) = (MeshShell::new(mesh, outline_faces), MeshShell::new(mesh, faces));
    if !body.faces_outward()
        || width_round(mesh, &outline, &[&body], MAX_WIDTH_SHARE * outline.bounds.diagonal()).is_none()
    {
        return None;
    }
    for half_edge in half_edges(&joins).chain(half_edges(&outline.faces)) {
        mesh.link(mesh.twin(half_edge), NONE);
        mesh.link(half_edge, NONE);
        mesh.faces[half_edge as usize / 3].is_dropped = true;
    }
    *shell = body;
    Some(outline)
}

/// Returns whether only the inside of a shell is drawn. One that is drawn from both sides hides what it holds.
fn is_inside_out(mesh: &Mesh, shell: &MeshShell) -> bool {
    shell.faces_inward() && !shell.is_two_sided(mesh)
}

/// Returns the greatest distance between corresponding sides of two boxes.
fn margin(a: &Bounds, b: &Bounds) -> f64 {
    (a.min - b.min).abs().max((a.max - b.max).abs()).max_element()
}

/// Returns whether each shell is the outline of another shell, or of all the shells that it holds.
fn whole_copies(mesh: &Mesh, shells: &[MeshShell], is_closed: &[bool], caster: &RayCaster) -> Vec<bool> {
    let mut is_outline = vec![false; shells.len()];
    let (inward, others): (Vec<u32>, Vec<u32>) =
        (0..shells.len() as u32).partition(|&shell| is_inside_out(mesh, &shells[shell as usize]));
    if inward.is_empty() || others.is_empty() {
        return is_outline;
    }
    let tree = Bvh::new(&others, |shell| Bounds::of([shells[shell as usize].bounds.centre()]));
    let centred_in = |room: Bounds| {
        tree.search(move |bounds| bounds.overlaps(&room)).take(CANDIDATES).map(|shell| &shells[shell as usize])
    };
    let (mut widest, mut wide, mut scaled) = (0.0, Vec::new(), Vec::new());
    for index in inward.into_iter().map(|index| index as usize) {
        let shell = &shells[index];
        let (is_closed, apart) = (is_closed[index], |body: &MeshShell| margin(&shell.bounds, &body.bounds));
        let nearest = |reach: f64, is_alike: &dyn Fn(&MeshShell) -> bool| {
            let is_smaller = |body: &MeshShell| body.faces_outward() && -shell.volume > MIN_VOLUME_RATIO * body.volume;
            let near = centred_in(Bounds::of([shell.bounds.centre()]).grown(reach));
            near.filter(|body| apart(body) <= reach && is_smaller(body) && is_alike(body))
                .min_by(|a, b| apart(a).total_cmp(&apart(b)))
        };
        let reach = MAX_WIDTH_SHARE * shell.bounds.diagonal();
        let twin = Vec::from_iter(nearest(reach, &|body| is_closed || !body.is_closed(mesh)));
        // Furniture stands on the floor of a room, but an outline is clear of its body.
        let inside = shell.bounds.grown(-mesh.seam);
        let held = || centred_in(inside).filter(|body| is_closed && inside.with(&body.bounds) == inside);
        let width = width_round(mesh, shell, &twin, reach);
        let width = width.or_else(|| width_round(mesh, shell, &held().collect::<Vec<_>>(), reach));
        if let Some(width) = width.filter(|_| !caster.is_backed(mesh, shell)) {
            (is_outline[index], widest) = (true, width.max(widest));
            continue;
        }
        let (reach, is_copy) =
            (MAX_WIDTH_SHARE * caster.size(), |body: &MeshShell| body.faces.len() == shell.faces.len());
        let is_held = |body: &MeshShell| {
            let room = shell.bounds.grown(apart(body) / 4.0);
            room.with(&body.bounds) == room
        };
        if let Some(body) = nearest(reach, &|body| is_copy(body) && is_held(body)) {
            wide.extend(width_round(mesh, shell, &[body], reach).map(|width| Candidate {
                index,
                body_area: body.area,
                enlargement: width,
            }));
        }
        if let Some(body) = nearest(reach, &|body| is_copy(body) && scale_between(shell, body).is_some()) {
            scaled.extend(scale_between(shell, body).map(|scale| Candidate {
                index,
                body_area: body.area,
                enlargement: scale,
            }));
        }
    }

    // A copy that is doubtful by itself is an outline if others are as wide, or if most of the model has such copies.
    // Shallow and two-sided sheets do not count, as their outlines are found later.
    let is_body = |shell: &&MeshShell| !shell.is_shallow(mesh) && !shell.is_two_sided(mesh);
    let bodies = others.iter().map(|&shell| &shells[shell as usize]).filter(is_body);
    let body_area: f64 = bodies.map(|shell| shell.area).sum();
    let outlined = shells.iter().zip(&is_outline).filter(|entry| *entry.1).map(|entry| entry.0.area).sum::<f64>();
    let is_most =
        |copies: &[Candidate]| outlined + copies.iter().map(|copy| copy.body_area).sum::<f64>() > body_area / 2.0;
    // One wide copy alone may be a room, but no room is an exact enlargement of its furniture.
    if !(is_most(&wide) && (widest > 0.0 || wide.len() > 1)) {
        wide.retain(|copy| copy.enlargement <= 2.0 * widest);
    }
    scaled.sort_by(|a, b| a.enlargement.total_cmp(&b.enlargement));
    let median = scaled.get(scaled.len() / 2).map_or(1.0, |copy| copy.enlargement);
    scaled.retain(|copy| (copy.enlargement / median - 1.0).abs() <= SIZE_TOLERANCE);
    if !is_most(&scaled) {
        scaled.clear();
    }
    wide.iter().chain(&scaled).for_each(|copy| is_outline[copy.index] = true);
    is_outline
}

/// A shell that is a larger copy of a body, but is too wide for that body's size, or lies beside it.
struct Candidate {
    index: usize,
    body_area: f64,
    /// The width or the scale by which the shell is larger than its body.
    enlargement: f64,
}

/// Returns the factor by which a body was scaled to make a shell, if it was. Scaling a whole model moves each part's
/// copy.
fn scale_between(shell: &MeshShell, body: &MeshShell) -> Option<f64> {
    let scale = (shell.area / body.area).sqrt();
    shell
        .bounds
        .size()
        .abs_diff_eq(body.bounds.size() * scale, SIZE_TOLERANCE * shell.bounds.diagonal())
        .then_some(scale)
}

/// Returns the width of a shell as the outline of some bodies, if it follows them within `reach` and faces them.
fn width_round(mesh: &Mesh, shell: &MeshShell, bodies: &[&MeshShell], reach: f64) -> Option<f64> {
    let bounds = bodies.iter().map(|body| body.bounds).reduce(|a, b| a.with(&b))?;
    let width = Some(margin(&shell.bounds, &bounds)).filter(|&width| width <= reach)?;
    let own = MeshQuery::new(shell.triangles(mesh).into_iter());
    let body = MeshQuery::new(bodies.iter().flat_map(|body| body.triangles(mesh)));
    let is_wrapped = |&(point, normal): &(DVec3, DVec3)| {
        let ray = [point, point + 2.0 * width * normal];
        let mut near = own.search(|bounds| bounds.overlaps(&Bounds::of(ray)));
        near.any(|face| intersection(own.triangles[face], ray).is_some_and(|intersection| intersection.step > 0))
    };
    let near = on_surface(&own.triangles, SAMPLES).filter(|sample| body.is_near(sample.0, 2.0 * width)).count();
    let wrapped = on_surface(&body.triangles, SAMPLES).filter(is_wrapped).count();
    (near as f64 >= MIN_NEAR_SHARE * SAMPLES as f64 && wrapped as f64 >= MIN_WRAPPED_SHARE * SAMPLES as f64)
        .then_some(width)
}

/// Marks the loose patches of an outline. A copy that was inflated along split normals falls apart at its hard edges,
/// and each patch hovers over its original. A patch over a sheet is marked if it shares a surface with other outlines.
fn add_loose_faces(mesh: &Mesh, shells: &[MeshShell], caster: &RayCaster, is_outline: &mut [bool]) {
    if shells.len() < 2 || !shells.iter().any(MeshShell::faces_outward) {
        return;
    }
    let original = |index: usize| {
        let under = |&face: &u32| {
            let normal = mesh.normal(face);
            let hits = caster.hits(mesh.centre(face), normal, MAX_WIDTH_SHARE * caster.size());
            let copied = hits.into_iter().find(|hit| {
                let is_as_large = (0.5..=2.0).contains(&(mesh.area(hit.face) / mesh.area(face)));
                hit.shell != index && hit.side > 0 && is_as_large && mesh.normal(hit.face).dot(normal) < OPPOSED_COSINE
            })?;
            (copied.distance <= MAX_WIDTH_SHARE * shells[copied.shell].bounds.diagonal()).then_some(copied.shell)
        };
        let faces = &shells[index].faces;
        let mut bodies = faces.iter().step_by(faces.len().div_ceil(4)).map(under);
        let body = bodies.next()??;
        (bodies.all(|other| other == Some(body)) && !is_outline[body]).then_some((index, body))
    };
    let may_be_patch = |shell: &MeshShell| !shell.is_closed(mesh) && !shell.is_two_sided(mesh);
    let open = (0..shells.len()).filter(|&index| !is_outline[index] && may_be_patch(&shells[index]));
    let patches: Vec<(usize, usize)> = open.filter_map(original).collect();

    let is_part_of = |patch: usize, body: usize| {
        shells[body].faces_outward() && shells[patch].faces.len() < shells[body].faces.len()
    };
    let mut covers = vec![(0, 0.0); shells.len()];
    for &(patch, body) in patches.iter().filter(|it| is_part_of(it.0, it.1)) {
        covers[body] = (covers[body].0 + 1, covers[body].1 + shells[patch].area);
    }
    for &(patch, body) in &patches {
        let (count, area) = covers[body];
        is_outline[patch] = is_part_of(patch, body) && count > 1 && area >= MIN_NEAR_SHARE * shells[body].area;
    }
    let outlines = shells.iter().zip(&*is_outline).filter(|entry| *entry.1);
    let outline_surfaces: BTreeSet<u32> = outlines.flat_map(|entry| entry.0.surfaces(mesh)).collect();
    let has_outline_surface =
        |shell: usize| shells[shell].surfaces(mesh).any(|surface| outline_surfaces.contains(&surface));
    for (patch, body) in patches {
        is_outline[patch] |= has_outline_surface(patch) && !has_outline_surface(body);
    }
}

/// Marks the remaining shells of a surface that is nearly all outlines, unless they could be bodies.
fn add_leftovers(mesh: &Mesh, shells: &[MeshShell], is_outline: &mut [bool]) {
    if !is_outline.contains(&true) {
        return;
    }
    let (mut outline_areas, mut all) = (vec![0.0; mesh.surfaces.len()], vec![0.0; mesh.surfaces.len()]);
    for (shell, &is_outline) in shells.iter().zip(&*is_outline) {
        for &face in &shell.faces {
            let surface = mesh.face(face).surface as usize;
            all[surface] += mesh.area(face);
            outline_areas[surface] += if is_outline { mesh.area(face) } else { 0.0 };
        }
    }
    let is_outline_surface =
        |surface: u32| outline_areas[surface as usize] >= OUTLINE_SURFACE_SHARE * all[surface as usize];
    for (shell, is_outline) in shells.iter().zip(is_outline) {
        *is_outline |=
            !shell.faces_outward() && !shell.is_two_sided(mesh) && shell.surfaces(mesh).all(is_outline_surface);
    }
}
