//! Boolean intersection and difference with a convex region: the core of a partial fracture, and the rest.
//!
//! The core is clipped as usual, while noting which of its points lie on an edge of the shell. Each
//! face of the rest is then the shell's face plus the core's reversed, less the edges that cancel.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::chain::Chain;
use super::{Clipper, FaceId, Shell, edges};
use crate::brep::intact::Intact;
use crate::math::plane::Plane;

/// The edge of the shell that a point of the core lies on, if any, lower end first. For a corner of the shell, both
/// ends are that corner.
type SourceEdge = Option<Ends>;
type Ends = (u32, u32);

fn common_edge(a: SourceEdge, b: SourceEdge) -> SourceEdge {
    let ((a_low, a_high), (b_low, b_high)) = (a?, b?);
    let (low, high) = (a_low.min(b_low), a_high.max(b_high));
    [a_low, a_high, b_low, b_high].iter().all(|&end| end == low || end == high).then_some((low, high))
}

impl Shell {
    /// Splits the shell into the core, which is behind all the planes, and the rest. No plane may pass exactly through
    /// a point, so the caller draws them at random.
    pub(crate) fn carve(&self, planes: &[Plane], tolerance: f64) -> [Shell; 2] {
        let shell = self.with_rings_for(&self.on_border_of(planes));
        let (core, source_edges) = shell.traced_core(planes);
        let rest = shell.without(&core, &source_edges);
        let mut halves = [core, rest];
        for half in &mut halves {
            half.collapse_short_edges(tolerance);
        }
        halves
    }

    /// Returns the intact triangles that are neither behind all the planes nor in front of one.
    fn on_border_of(&self, planes: &[Plane]) -> Intact {
        let (mut near, mut inside) = (self.intact.clone(), self.intact.clone());
        let [mut found, mut crossed] = [Vec::new(), Vec::new()];
        for plane in planes {
            near.classify(&plane.flipped(), 0.0, [&mut found, &mut crossed]);
            near = near.without(&near.with_subsets(found.clone()));
            inside.classify(plane, 0.0, [&mut found, &mut crossed]);
            std::mem::swap(&mut inside.subsets, &mut found);
        }
        near.without(&inside)
    }

    /// Returns the core, and the edge of this shell that each of the core's points lies on.
    fn traced_core(&self, planes: &[Plane]) -> (Shell, Vec<SourceEdge>) {
        // With no tolerance, the clipper merges no points.
        let mut clipper = Clipper::default();
        // Sites are drawn on the core's triangles, so tiling must not change those triangles.
        clipper.keeps_face_order = true;
        clipper.load(self);
        let mut source_edges: Vec<SourceEdge> =
            (0..self.points.len() as u32).map(|point| Some((point, point))).collect();
        for plane in planes {
            if clipper.clip(plane) {
                source_edges.resize(clipper.work.points.len() - clipper.cut_edges.len(), None);
                for cut_edge in &clipper.cut_edges {
                    source_edges.push(common_edge(
                        source_edges[cut_edge.kept_end as usize],
                        source_edges[cut_edge.lost_end as usize],
                    ));
                }
            }
        }
        (clipper.compacted(), clipper.live.iter().map(|&point| source_edges[point as usize]).collect())
    }

    /// Returns this shell with the core subtracted.
    fn without(&self, core: &Shell, source_edges: &[SourceEdge]) -> Shell {
        let points = [self.points.as_slice(), &core.points].concat();
        let (intact, tiling_numbers) = (self.intact.without(&core.intact), self.tiling_numbers.clone());
        let mut rest = Shell { points, caps: core.caps, intact, tiling_numbers, ..Shell::default() };
        let number = |point: u32| match source_edges[point as usize] {
            Some((corner, same)) if corner == same => corner,
            _ => self.points.len() as u32 + point,
        };

        let mut reversed: HashMap<u32, Vec<Ends>, FixedState> = HashMap::default();
        // The portion of each of the shell's edges that the core has, keyed by the face and the edge's ends.
        let mut taken: HashMap<(u32, Ends), Ends, FixedState> = HashMap::default();
        for ring in &core.rings {
            for (from, to) in edges(core.corners(ring)) {
                match common_edge(source_edges[from as usize], source_edges[to as usize]) {
                    Some(edge) => _ = taken.insert((ring.face.0, edge), (number(from), number(to))),
                    None => reversed.entry(ring.face.0).or_default().push((number(to), number(from))),
                }
            }
        }

        let mut chain = Chain::default();
        let new_caps = (self.caps..core.caps).map(|cap| (FaceId(FaceId::FIRST_CAP.0 + cap), &[][..]));
        for (face, rings) in self.faces().map(|rings| (rings[0].face, rings)).chain(new_caps) {
            for (from, to) in rings.iter().flat_map(|ring| edges(self.corners(ring))) {
                let (enters, leaves) = taken.get(&(face.0, (from.min(to), from.max(to)))).copied().unwrap_or((to, to));
                for (a, b) in [(from, enters), (leaves, to)].into_iter().filter(|(a, b)| a != b) {
                    chain.add(a, b);
                }
            }
            for (from, to) in reversed.remove(&face.0).unwrap_or_default() {
                chain.add(from, to);
            }
            chain.finish(&mut rest, face);
        }
        rest
    }
}
