//! The space that several open surfaces enclose together, and none of them alone: a box of six loose
//! boards, or a wall of only a front and a back.
//!
//! That space is where their generalised winding number (Jacobson, Kavan and Sorkine-Hornung 2013) is over a half.

use std::cmp::Reverse;
use std::f64::consts::PI;

use glam::{DVec3, IVec3};

use super::close::openings::OpenShell;
use super::close::thicken::default_thickness;
use super::isosurface::{Field, decimated};
use super::report::Log;
use super::visibility::RayCaster;
use crate::brep::polyhedron::Polyhedron;
use crate::math::bounds::Bounds;
use crate::math::mass::Moments;
use crate::math::portable::Powers;
use crate::math::triangle::{area, area_vector, solid_angle};
use crate::math::union_find::UnionFind;
use crate::spatial::bvh::Bvh;
use crate::spatial::mesh_query::MeshQuery;
use crate::spatial::sampling::in_cube;

/// The number of points at which a group's unfilled volume is sampled.
const SAMPLES: u32 = 1024;
/// The number of rays through a filling's surface. Many are needed, since most of that surface lies behind the sheets.
const RAYS: usize = 256;
/// A threshold on the share of the rays through a filling's surface. The filling hides front faces if this share of the
/// rays end on such faces. It is in view if this share come from the sky.
const HIDDEN_SHARE: f64 = 1.0 / 32.0;
/// The smallest space that is worth filling, as a share of the volume that is already solid.
const LEAST_SHARE: f64 = 0.005;
/// The least share of the samples that must be enclosed, with a winding number near 1. Samples that are plainly
/// outside, or are in what is already solid, are not counted. Among leaves the winding number is noise, and the share
/// is lower.
const MIN_ENCLOSED_SHARE: f64 = 0.2;
/// The widest gap between two surfaces of one group, as a share of the smaller one's diagonal.
const REACH_SHARE: f64 = 0.25;
/// The most nearby surfaces that one surface is grouped with directly.
const MOST_NEIGHBOURS: usize = 16;
/// The number of groups that are tried, largest first.
const MOST_GROUPS: usize = 32;
/// The number of grid cells along each side of a group's box.
const CELLS: f64 = 32.0;
/// The distance beyond which a BVH node counts as one dipole, in diagonals of the node (Barill et al. 2018).
const DIPOLE_DISTANCE: f64 = 1.5;

/// Returns a filling for each space that the `open` surfaces enclose and the `parts` leave empty. Each reaches halfway
/// into its sheets. One that would hide front faces, such as those of fruit in a crate, is left out.
pub(super) fn fillings(open: &[OpenShell], parts: &[Polyhedron], caster: &RayCaster, log: &mut Log) -> Vec<Polyhedron> {
    let groups = groups(open);
    if groups.is_empty() {
        return Vec::new();
    }
    let volumes: Vec<f64> = parts.iter().map(|part| Moments::of(part.corners()).volume).collect();
    let least_volume = LEAST_SHARE * volumes.iter().sum::<f64>();
    // Thickened sheets fill next to nothing, and would be most of the triangles to search.
    let is_bulky = |(part, volume): &(&Polyhedron, f64)| {
        let side = area(part.corners()) / 2.0;
        *volume > side * default_thickness(side)
    };
    let solid = MeshQuery::new(parts.iter().zip(volumes).filter(is_bulky).flat_map(|(part, _)| part.corners()));
    let filling_of = |group: Vec<usize>| {
        let shells = || group.iter().map(|&shell| &open[shell]);
        let surface = MeshQuery::new(shells().flat_map(|shell| shell.triangles.iter().copied()));
        let winding = WindingNumber::new(&surface);
        let largest = shells().map(|shell| area(shell.triangles.iter().copied())).fold(0.0, f64::max);
        let volume = Some(unfilled_volume(&winding, &solid)).filter(|&volume| volume > least_volume)?;
        let filling = filling(&winding, default_thickness(largest) / 2.0);
        let view = caster.through_with(&filling.corners().collect::<Vec<_>>(), 1.0, RAYS);
        if filling.triangles.is_empty()
            || (view.fronts.len() > view.backs && view.share(view.fronts.len()) >= HIDDEN_SHARE)
        {
            return None;
        }
        let surfaces = shells().flat_map(|shell| shell.surfaces.iter().copied());
        log.add_filling(
            surface.bounds.centre(),
            volume,
            (view.share(view.from_sky) >= HIDDEN_SHARE).then_some(surfaces),
        );
        Some(filling)
    };
    groups.into_iter().filter_map(filling_of).collect()
}

/// Groups the open shells that are near each other. Each group gets a grid of its own, so that the floor of one crate
/// in a stack is not lost between the grid's nodes.
fn groups(open: &[OpenShell]) -> Vec<Vec<usize>> {
    let bounds: Vec<Bounds> =
        open.iter().map(|surface| Bounds::of(surface.triangles.as_flattened().iter().copied())).collect();
    let (bvh, mut sets) = (Bvh::of(open.len(), |surface| bounds[surface]), UnionFind::new(open.len()));
    for (surface, own) in (0..).zip(&bounds) {
        let is_near = |other: &Bounds| own.distance_to(other) <= REACH_SHARE * own.diagonal().min(other.diagonal());
        // In a bush each leaf is near hundreds of others, and a few of them are enough to make one group.
        for other in bvh.search(is_near).filter(|&other| is_near(&bounds[other as usize])).take(MOST_NEIGHBOURS) {
            sets.join(surface, other);
        }
    }
    let mut groups = vec![Vec::new(); open.len()];
    (0..open.len()).for_each(|surface| groups[sets.root(surface as u32)].push(surface));
    groups.retain(|group| !group.is_empty());
    groups.sort_by_cached_key(|group| {
        let all = Bounds::of(group.iter().flat_map(|&surface| [bounds[surface].min, bounds[surface].max]));
        Reverse(all.size().element_product().to_bits())
    });
    groups.truncate(MOST_GROUPS);
    groups
}

fn unfilled_volume(winding: &WindingNumber, solid: &MeshQuery) -> f64 {
    let (bounds, mut enclosed, mut all) = (winding.surface.bounds, 0.0, 0.0);
    for point in (0..SAMPLES).map(|index| bounds.min + bounds.size() * in_cube(index)) {
        let number = winding.at(point);
        if !(-0.5..=0.25).contains(&number) && solid.winding_number_at(point) <= 0 {
            (enclosed, all) = (enclosed + f64::from((number - 1.0).abs() < 0.25), all + 1.0);
        }
    }
    if enclosed > MIN_ENCLOSED_SHARE * all {
        bounds.size().element_product() * enclosed / f64::from(SAMPLES)
    } else {
        0.0
    }
}

fn filling(winding: &WindingNumber, inset: f64) -> Polyhedron {
    let open = winding.surface;
    let mut field = Field::new(&open.bounds, open.bounds.size() / CELLS, -1.0);
    let (cell, last) = (field.step.max_element(), field.size - 1);
    for node in Field::nodes(IVec3::ZERO, last) {
        // The winding number jumps at a face, so there the distance places the surface. Across a gap the winding number
        // places it.
        let (point, index) = (field.position(node), field.index(node));
        let over_half = winding.at(point) - 0.5;
        let is_inside = over_half > 0.0 && node.min(last - node).min_element() > 0;
        let distance = open.distance_to(point, 4.0 * cell * over_half.abs().min(0.5));
        field.values[index] = (if is_inside { distance } else { -distance } - inset) as f32;
    }
    let is_allowed = |point| (-0.8 * inset..=cell / 2.0).contains(&field.at(point));
    decimated(field.surface(), 0.1 * cell, cell, is_allowed)
}

struct WindingNumber<'a> {
    surface: &'a MeshQuery,
    /// The dipole of each node of the surface's BVH: the sum of its faces' area vectors, and their centroid.
    dipoles: Vec<(DVec3, DVec3)>,
}

impl<'a> WindingNumber<'a> {
    fn new(surface: &'a MeshQuery) -> Self {
        let dipole = |node: usize| {
            let (mut sum, mut moment, mut area) = (DVec3::ZERO, DVec3::ZERO, f64::MIN_POSITIVE);
            for corners in surface.bvh().items(node).iter().map(|&number| surface.triangles[number as usize]) {
                let own = area_vector(corners) / 2.0;
                (sum, area) = (sum + own, area + own.length());
                moment += corners.iter().sum::<DVec3>() / 3.0 * own.length();
            }
            (sum, moment / area)
        };
        Self { surface, dipoles: (0..surface.bvh().nodes.len()).map(dipole).collect() }
    }

    fn at(&self, point: DVec3) -> f64 {
        self.solid_angle(0, point) / (4.0 * PI)
    }

    fn solid_angle(&self, node: usize, point: DVec3) -> f64 {
        let (bvh, (area, middle)) = (self.surface.bvh(), self.dipoles[node]);
        let distance = middle.distance(point);
        match bvh.children(node) {
            _ if distance > DIPOLE_DISTANCE * bvh.nodes[node].bounds.diagonal() => {
                area.dot(middle - point) / distance.cubed()
            }
            Some(children) => children.iter().map(|&child| self.solid_angle(child, point)).sum(),
            None => bvh.items(node).iter().map(|&item| solid_angle(self.surface.triangles[item as usize], point)).sum(),
        }
    }
}
