//! Gives each half-edge its twin. Where more than two faces meet, twins bound the same solid.

use super::edges::Edges;
use super::mesh::Mesh;
use super::neighbours;
use super::radial_cycle::{RadialCycle, RadialFace};
use crate::math::portable::Powers;
use crate::math::union_find::UnionFind;

pub(super) fn pair(mesh: &mut Mesh, edges: &Edges) {
    for edge in edges.iter() {
        if let [a, b] = *edge {
            mesh.link(a, b);
        }
    }
    if edges.junctions().next().is_some() {
        pair_junctions(mesh, edges);
    }
    neighbours::separate(mesh);
}

fn pair_junctions(mesh: &mut Mesh, edges: &Edges) {
    let mut patches = ManifoldPatches::of(mesh, edges);
    let (mut pairs, mut cycles) = (Vec::new(), Vec::new());
    for edge in edges.junctions() {
        match patches.pair_by_topology(mesh, edge, &mut pairs)[..] {
            [] => {}
            [a, b] => pairs.push([a, b]),
            ref rest => cycles.push(RadialCycle::new(mesh, rest)),
        }
    }
    let mut bodies = UnionFind::new(mesh.faces.len());
    for edge in edges.iter() {
        edge.iter().for_each(|half_edge| bodies.join(edge[0] / 3, half_edge / 3));
    }
    patches.face_outward(mesh, &cycles, &mut bodies);
    pair_cycles(&mut cycles, &patches, &mut bodies, &mut pairs);
    for [a, b] in pairs {
        mesh.link(a, b);
    }
}

/// The connected regions of surface between non-manifold edges. The lists are indexed by face, or by a patch's first
/// face.
struct ManifoldPatches {
    sets: UnionFind,
    areas: Vec<f64>,
    open_lengths: Vec<f64>,
    /// Whether each face is taken to be wound inward.
    is_backward: Vec<bool>,
}

impl ManifoldPatches {
    fn of(mesh: &Mesh, edges: &Edges) -> Self {
        let count = mesh.faces.len();
        let mut sets = UnionFind::new(count);
        for edge in edges.iter() {
            if let [a, b] = *edge {
                sets.relate(a / 3, b / 3, mesh.start(a) == mesh.start(b));
            }
        }
        let (mut areas, mut open_lengths, mut votes) = (vec![0.0; count], vec![0.0; count], vec![0.0; count]);
        for edge in edges.iter().filter(|edge| edge.len() == 1) {
            open_lengths[sets.root(edge[0] / 3)] += mesh.length(edge[0]);
        }
        let members: Vec<(u32, bool)> = mesh.face_numbers().map(|face| sets.find(face)).collect();
        for (face, &(patch, opposes)) in (0..).zip(&members) {
            areas[patch as usize] += mesh.area(face);
            votes[patch as usize] += if opposes { -mesh.area(face) } else { mesh.area(face) };
        }
        let is_backward = members.iter().map(|&(patch, opposes)| opposes ^ (votes[patch as usize] < 0.0)).collect();
        Self { sets, areas, open_lengths, is_backward }
    }

    /// Pairs the half-edges of one edge that need no geometry to decide, and returns the rest, which are even in
    /// number.
    fn pair_by_topology(&mut self, mesh: &Mesh, edge: &[u32], pairs: &mut Vec<[u32; 2]>) -> Vec<u32> {
        let mut by_patch: Vec<(usize, u32)> = edge.iter().map(|&half| (self.sets.root(half / 3), half)).collect();
        by_patch.sort_unstable();
        let way = |half: u32| (mesh.start(half) == mesh.start(edge[0])) ^ self.is_backward[half as usize / 3];
        let mut rest = Vec::new();
        for of_patch in by_patch.chunk_by(|a, b| a.0 == b.0) {
            match *of_patch {
                [(_, a), (_, b)] if way(a) != way(b) && !mesh.are_folded(a / 3, b / 3) => pairs.push([a, b]),
                _ => rest.extend(of_patch),
            }
        }
        // Where the parts of a modular kit meet, each surface's faces pair with each other.
        let surface = |&(_, half): &(usize, u32)| mesh.face(half / 3).surface;
        let mut by_surface = std::mem::take(&mut rest);
        by_surface.sort_by_key(surface);
        for of_surface in by_surface.chunk_by(|a, b| surface(a) == surface(b)) {
            match *of_surface {
                [(_, a), (_, b)] if way(a) != way(b) && !mesh.are_folded(a / 3, b / 3) => pairs.push([a, b]),
                _ => rest.extend(of_surface),
            }
        }
        rest.sort_unstable();
        // With an odd number, the face to leave unpaired is a fin, which has a long open border for its area, or else
        // an inner wall, which is small.
        let openness = |patch: usize| self.open_lengths[patch].squared() / self.areas[patch].max(f64::MIN_POSITIVE);
        if rest.len() % 2 == 1 {
            rest.sort_by(|&(a, _), &(b, _)| {
                openness(a).total_cmp(&openness(b)).then(self.areas[b].total_cmp(&self.areas[a]))
            });
            // The remaining half-edges must run both ways, or a correctly wound face would be turned.
            let commoner = 2 * rest.iter().filter(|entry| way(entry.1)).count() > rest.len();
            rest.remove(rest.iter().rposition(|entry| way(entry.1) == commoner).unwrap_or(0));
        }
        rest.into_iter().map(|(_, half_edge)| half_edge).collect()
    }

    fn ends_solid(&self, radial_face: &RadialFace) -> bool {
        radial_face.is_forward ^ self.is_backward[radial_face.half_edge as usize / 3]
    }

    /// Decides which faces are wound inward. A body keeps its winding, or is inverted as a whole. Where that winding
    /// cannot be right, it is found anew from the rule that solid and air alternate round an edge.
    fn face_outward(&mut self, mesh: &Mesh, cycles: &[RadialCycle], bodies: &mut UnionFind) {
        let mut is_inconsistent = vec![false; mesh.faces.len()];
        for RadialCycle { radial_faces } in cycles {
            let endings = radial_faces.iter().filter(|radial_face| self.ends_solid(radial_face)).count();
            is_inconsistent[bodies.root(radial_faces[0].half_edge / 3)] |= 2 * endings != radial_faces.len();
        }
        for cycle in cycles.iter().filter(|cycle| is_inconsistent[bodies.root(cycle.radial_faces[0].half_edge / 3)]) {
            let layers = || cycle.radial_faces.chunk_by(|a, b| a.layer == b.layer);
            let lone: Vec<RadialFace> = layers().filter(|layer| layer.len() == 1).map(|layer| layer[0]).collect();
            for pair in layers().chain([&lone[..]]).flat_map(|row| row.windows(2)) {
                self.sets.relate(
                    pair[0].half_edge / 3,
                    pair[1].half_edge / 3,
                    pair[0].is_forward == pair[1].is_forward,
                );
            }
        }
        let (mut volumes, mut groups) = (vec![0.0; mesh.faces.len()], Vec::new());
        for (face, is_backward) in (0..).zip(&mut self.is_backward) {
            let mut group = bodies.root(face) as u32;
            if is_inconsistent[group as usize] {
                (group, *is_backward) = self.sets.find(face);
            }
            let signed_volume = mesh.signed_volume(face, mesh.centre(group));
            volumes[group as usize] += if *is_backward { -signed_volume } else { signed_volume };
            groups.push(group as usize);
        }
        for (is_backward, group) in self.is_backward.iter_mut().zip(groups) {
            *is_backward ^= volumes[group] < 0.0;
        }
    }
}

/// Pairs the faces round each edge by their angles. Where solids overlap or one is inside out, angles cannot tell which
/// solid a face belongs to, so the file's order is used if it lists the solids one by one.
fn pair_cycles(
    cycles: &mut [RadialCycle],
    patches: &ManifoldPatches,
    bodies: &mut UnionFind,
    pairs: &mut Vec<[u32; 2]>,
) {
    let ends_solid = |radial_face: &RadialFace| patches.ends_solid(radial_face);
    let in_file_order = |cycle: &RadialCycle| {
        let mut radial_faces = cycle.radial_faces.clone();
        radial_faces.sort_by_key(|radial_face| radial_face.half_edge);
        radial_faces
    };
    let differ = |pair: &[RadialFace]| ends_solid(&pair[0]) != ends_solid(&pair[1]);
    let count = patches.is_backward.len();
    let (mut overlaps, mut is_listed) = (vec![false; count], vec![true; count]);
    for cycle in cycles.iter_mut() {
        cycle.sort_layers(ends_solid);
        let body = bodies.root(cycle.radial_faces[0].half_edge / 3);
        overlaps[body] |= !cycle.radial_faces.windows(2).all(differ);
        is_listed[body] &= in_file_order(cycle).chunks(2).all(differ);
    }
    for cycle in cycles.iter() {
        let body = bodies.root(cycle.radial_faces[0].half_edge / 3);
        if overlaps[body] && is_listed[body] {
            pairs.extend(in_file_order(cycle).chunks(2).map(|pair| [pair[0].half_edge, pair[1].half_edge]));
        } else {
            pairs.extend(cycle.brackets(ends_solid));
        }
    }
}
