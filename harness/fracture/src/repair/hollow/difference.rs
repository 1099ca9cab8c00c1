//! The Boolean difference of two polyhedra in general position.
//!
//! Each segment of an edge is kept as often as its winding number in the other solid says (Smith and Dodgson 2007). The
//! result is then closed by construction, even if a surface passes through itself.

use std::collections::{BTreeMap, HashMap};

use foldhash::fast::FixedState;
use glam::DVec3;

use crate::brep::polyhedron::Polyhedron;
use crate::math::bounds::Bounds;
use crate::math::triangle::{Intersection, intersection, sides};
use crate::math::union_find::UnionFind;
use crate::polygon::Triangulator;
use crate::spatial::mesh_query::MeshQuery;

/// The offset that moves the tool off every plane that it may share with a part, as a share of the wall's thickness.
const NUDGE: DVec3 = DVec3::new(1.732e-7, -1.414e-7, 2.236e-7);
/// The height below which a triangle's corners count as collinear, as a share of the tool's diagonal.
const FLAT_SHARE: f64 = 1e-7;

/// The solid that is subtracted.
pub(super) struct Tool {
    surface: Polyhedron,
    query: MeshQuery,
}

/// The intersections of a part and the tool. `points` holds the points of both, and then those where they cross.
struct Intersections {
    points: Vec<DVec3>,
    /// The faces that each edge passes through, with the intersection and its point. A key has its lower end first.
    on_edges: HashMap<[u32; 2], Vec<(usize, Intersection, u32)>, FixedState>,
    /// The new edges on each face, wound as that face is.
    on_faces: HashMap<usize, Vec<[u32; 2]>, FixedState>,
}

impl Tool {
    pub(super) fn new(mut surface: Polyhedron, wall: f64) -> Self {
        surface.points.iter_mut().for_each(|point| *point += NUDGE * wall);
        Self { query: MeshQuery::new(surface.corners()), surface }
    }

    pub(super) fn bounds(&self) -> &Bounds {
        &self.query.bounds
    }

    fn faces_within(&self, bounds: &Bounds) -> Polyhedron {
        let mut faces: Vec<usize> = self.query.search(|reach| reach.overlaps(bounds)).collect();
        faces.sort_unstable();
        let (mut numbers, mut points) = (HashMap::<u32, u32, FixedState>::default(), Vec::new());
        let mut renumbered = |corner: u32| {
            *numbers.entry(corner).or_insert_with(|| {
                points.push(self.surface.points[corner as usize]);
                points.len() as u32 - 1
            })
        };
        let triangles = faces.iter().map(|&face| self.surface.triangles[face].map(&mut renumbered)).collect();
        Polyhedron::of_inside(points, triangles)
    }

    /// Subtracts the tool from a part. Returns `None` if a point of one lies exactly on the other, which [`NUDGE`]
    /// makes all but impossible.
    pub(super) fn subtract_from(&self, part: &Polyhedron) -> Option<Polyhedron> {
        let (own, first_point) = (MeshQuery::new(part.corners()), part.points.len() as u32);
        let near = self.faces_within(&own.bounds);
        let moved_up = near.triangles.iter().map(|triangle| triangle.map(|corner| corner + first_point));
        let faces: Vec<[u32; 3]> = part.triangles.iter().copied().chain(moved_up).collect();
        let points = [&part.points[..], &near.points].concat();
        let mut cuts = Intersections { points, on_edges: HashMap::default(), on_faces: HashMap::default() };
        let tool = MeshQuery::new(near.corners());
        for (face, &corners) in own.triangles.iter().enumerate() {
            let reach = Bounds::of(corners);
            for other in tool.search(|bounds| bounds.overlaps(&reach)) {
                cuts.cross(&faces, [face, part.triangles.len() + other])?;
            }
        }
        cuts.on_edges.values_mut().for_each(|cuts| cuts.sort_by(|a, b| a.1.share.total_cmp(&b.1.share)));

        // The part's faces are kept where they are outside the tool. The tool's are kept inside the part, reversed.
        let copies = cuts.per_uncut_region(&faces, |number, point| match number < part.points.len() {
            true => 1 - self.query.winding_number_at(point),
            false => -own.winding_number_at(point),
        });
        let (mut left, mut triangulator) = (Polyhedron::default(), Triangulator::default());
        for (face, &corners) in faces.iter().enumerate() {
            let is_whole = !cuts.on_faces.contains_key(&face) && corners.iter().all(|&at| copies[at as usize] == 1);
            if is_whole {
                left.triangles.push(corners);
                left.sources.push(part.sources.get(face).copied().flatten());
                continue;
            }
            let rings = rings(cuts.edges_left(face, corners, &copies)?);
            let rings: Vec<&[u32]> = rings.iter().map(Vec::as_slice).filter(|ring| ring.len() > 2).collect();
            let mut filled = Vec::new();
            triangulator.fill(&cuts.points, &rings, FLAT_SHARE * self.bounds().diagonal(), &mut filled);
            left.triangles.extend(filled.into_iter().filter(|[a, b, c]| a != b && b != c && c != a));
            left.sources.resize(left.triangles.len(), part.sources.get(face).copied().flatten());
        }
        left.points = cuts.points;
        left.drop_unused_points();
        Some(left)
    }
}

impl Intersections {
    /// Adds the segment that a face of the part shares with one of the tool, if there is one.
    fn cross(&mut self, faces: &[[u32; 3]], [own, tools]: [usize; 2]) -> Option<()> {
        let (mut starts, mut ends) = (Vec::new(), Vec::new());
        for (face, other) in [(own, tools), (tools, own)] {
            for side in sides(faces[face]) {
                if let Some((point, step)) = self.pierce(side, other, faces[other]) {
                    if (step > 0) == (face == own) { &mut starts } else { &mut ends }.push(point);
                }
            }
        }
        match (&starts[..], &ends[..]) {
            ([], []) => {}
            (&[start], &[end]) => {
                self.on_faces.entry(own).or_default().push([start, end]);
                self.on_faces.entry(tools).or_default().push([end, start]);
            }
            _ => return None,
        }
        Some(())
    }

    /// Returns the point where a side passes through a face, and the change in winding number there.
    fn pierce(&mut self, [from, to]: [u32; 2], face: usize, corners: [u32; 3]) -> Option<(u32, i32)> {
        let edge = [from.min(to), from.max(to)];
        let [low, high] = edge.map(|end| self.points[end as usize]);
        let intersection = intersection(corners.map(|corner| self.points[corner as usize]), [low, high])?;
        let cuts = self.on_edges.entry(edge).or_default();
        let point = cuts.iter().find(|cut| cut.0 == face).map(|cut| cut.2).unwrap_or_else(|| {
            cuts.push((face, intersection, self.points.len() as u32));
            self.points.push(low.lerp(high, intersection.share));
            self.points.len() as u32 - 1
        });
        Some((point, if from < to { intersection.step } else { -intersection.step }))
    }

    /// Returns a value for each point of the faces, which is computed once for all points that uncut edges join.
    fn per_uncut_region(&self, faces: &[[u32; 3]], value_at: impl Fn(usize, DVec3) -> i32) -> Vec<i32> {
        let mut regions = UnionFind::new(self.points.len());
        for [from, to] in faces.iter().flat_map(|&face| sides(face)) {
            if !self.on_edges.contains_key(&[from.min(to), from.max(to)]) {
                regions.join(from, to);
            }
        }
        let mut values = vec![None; self.points.len()];
        for &point in faces.as_flattened() {
            let root = regions.root(point);
            values[point as usize] = Some(*values[root].get_or_insert_with(|| value_at(root, self.points[root])));
        }
        values.into_iter().map(Option::unwrap_or_default).collect()
    }

    /// Returns the edges of what is left of a face. `copies` says how often the surface is kept at each original point.
    fn edges_left(&mut self, face: usize, corners: [u32; 3], copies: &[i32]) -> Option<Vec<[u32; 2]>> {
        let mut edges = self.on_faces.remove(&face).unwrap_or_default();
        for [from, to] in sides(corners) {
            let (low, high) = (from.min(to), from.max(to));
            let (mut start, mut count) = (low, copies[low as usize]);
            let cuts = self.on_edges.get(&[low, high]).into_iter().flatten();
            for (end, step) in cuts.map(|&(_, intersection, point)| (point, intersection.step)).chain([(high, 0)]) {
                let edge = if (count > 0) == (from == low) { [start, end] } else { [end, start] };
                edges.extend(std::iter::repeat_n(edge, count.unsigned_abs() as usize));
                (start, count) = (end, count - step);
            }
            if count != copies[high as usize] {
                return None;
            }
        }
        Some(edges)
    }
}

/// Chains edges into rings. As many edges must leave each point as reach it.
fn rings(edges: Vec<[u32; 2]>) -> Vec<Vec<u32>> {
    let mut leaving = BTreeMap::<u32, Vec<u32>>::new();
    edges.iter().for_each(|&[from, to]| leaving.entry(from).or_default().push(to));
    let mut rings = Vec::new();
    for [start, _] in edges {
        let (mut ring, mut at) = (Vec::new(), start);
        while let Some(next) = leaving.get_mut(&at).and_then(Vec::pop) {
            ring.push(std::mem::replace(&mut at, next));
            if at == start {
                rings.push(std::mem::take(&mut ring));
            }
        }
    }
    rings
}
