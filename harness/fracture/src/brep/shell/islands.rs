//! Island detection: the connected components that a cut has left, each with its cavities.

use glam::DVec3;

use super::{NONE, Shell};
use crate::brep::tiling::TileView;
use crate::math::bounds::Bounds;
use crate::math::mass::Moments;
use crate::math::triangle::solid_angle;
use crate::math::union_find::UnionFind;
use crate::polygon::nest;

/// A closed surface is dust, and is dropped, if its mean thickness is below this share of the clipping tolerance.
const DUST_SHARE: f64 = 0.1;
/// The number of points on a cavity that are tested for lying in an island.
const PROBES: usize = 4;

impl Shell {
    /// Returns each connected solid with its cavities, and its volume and centroid. Dust is left out. A surface that
    /// passes through itself can leave an inside-out pocket, which is returned with a negative volume.
    pub(crate) fn islands(self, tolerance: f64) -> Vec<(Shell, Moments)> {
        let mut islands = Vec::new();
        let mut cavities = Vec::new();
        for surface in self.connected_surfaces() {
            let moments = surface.moments();
            match (surface.is_dust(moments, &surface.bounds(), tolerance), moments.volume > 0.0) {
                (true, _) => {}
                (false, true) => islands.push((surface, moments)),
                (false, false) => cavities.push((surface, moments)),
            }
        }
        let mut pockets = Vec::new();
        for (cavity, moments) in cavities {
            // A cavity's corners may lie on the enclosing surface, but the centres of several faces hardly will.
            let step = (cavity.rings.len() + cavity.intact.triangle_count()).div_ceil(PROBES);
            let middles = || cavity.fans().step_by(step).map(|[a, b, c]| (a + b + c) / 3.0);
            let holds = |(island, own): &(Shell, Moments)| {
                own.volume > -moments.volume && middles().take(PROBES).any(|middle| island.encloses(middle))
            };
            let holders = islands.iter_mut().filter(|island| holds(island));
            match holders.min_by(|a, b| a.1.volume.total_cmp(&b.1.volume)) {
                Some((holder, own)) => {
                    holder.absorb(cavity);
                    *own = own.with(moments);
                }
                None => pockets.push((cavity, moments)),
            }
        }
        islands.extend(pockets);
        islands
    }

    /// Returns whether the shell is too thin to keep as a fragment.
    pub(crate) fn is_dust(&self, moments: Moments, bounds: &Bounds, tolerance: f64) -> bool {
        // The test against the box is quick, and rules out everything but needles and flakes.
        let is_below = |area: f64| moments.volume.abs() <= DUST_SHARE * tolerance * area;
        is_below(bounds.size().length_squared()) && is_below(self.area() / 2.0)
    }

    fn connected_surfaces(self) -> Vec<Shell> {
        // The members of the union-find are the points, and then the connected sets of intact triangles.
        let intact: Vec<TileView> = self.intact.tiles().flat_map(TileView::components).collect();
        let members = self.points.len() + intact.len();
        let mut sets = UnionFind::new(members);
        self.join_intact(&intact, &mut sets);
        for face in self.faces() {
            for corners in face.iter().map(|ring| self.corners(ring)) {
                corners[1..].iter().for_each(|&corner| sets.join(corners[0], corner));
            }
            if face.len() > 1 {
                let rings: Vec<&[u32]> = face.iter().map(|ring| self.corners(ring)).collect();
                for (ring, owner) in rings.iter().zip(nest(&self.points, &rings)) {
                    sets.join(ring[0], rings[owner][0]);
                }
            }
        }
        if self.is_empty() {
            return Vec::new();
        }
        if (0..members as u32).all(|member| sets.find(member).0 == 0) {
            return vec![self];
        }

        let mut surfaces: Vec<Shell> = Vec::new();
        let mut surface_of = vec![NONE; members];
        let mut index_of = |member: u32, surfaces: &mut Vec<Shell>| {
            let index = &mut surface_of[sets.root(member)];
            if *index == NONE {
                *index = surfaces.len() as u32;
                surfaces.push(Shell { caps: self.caps, ..Shell::default() });
            }
            *index as usize
        };
        let mut renumbered = vec![NONE; self.points.len()];
        for ring in &self.rings {
            let corners = self.corners(ring);
            let index = index_of(corners[0], &mut surfaces);
            let surface = &mut surfaces[index];
            for &corner in corners {
                if renumbered[corner as usize] == NONE {
                    renumbered[corner as usize] = surface.points.len() as u32;
                    surface.points.push(self.points[corner as usize]);
                    surface.set_tiling_number(renumbered[corner as usize], self.tiling_number(corner));
                }
                surface.corners.push(renumbered[corner as usize]);
            }
            surface.close_ring(ring.face);
        }
        for (view, member) in intact.iter().zip(self.points.len() as u32..) {
            let index = index_of(member, &mut surfaces);
            let own = &mut surfaces[index].intact;
            own.tiling = own.tiling.take().or_else(|| self.intact.tiling.clone());
            own.push(view.subset);
        }
        surfaces
            .iter_mut()
            .filter(|surface| surface.intact.is_empty())
            .for_each(|surface| surface.tiling_numbers.clear());
        surfaces
    }

    /// Joins each set of intact triangles to the points and the other sets that it shares a point of the tiling with.
    fn join_intact(&self, intact: &[TileView], sets: &mut UnionFind) {
        let mut holders = vec![NONE; self.intact.point_count()];
        self.map_tiling_numbers(&mut holders);
        for (view, member) in intact.iter().zip(self.points.len() as u32..) {
            let mut last = member;
            for (&number, (_, triangle_masks)) in view.numbers().iter().zip(view.vertices()) {
                match &mut holders[number as usize] {
                    holder if triangle_masks == 0 || *holder == last => {}
                    holder @ &mut NONE => *holder = member,
                    &mut holder => {
                        sets.join(holder, member);
                        last = holder;
                    }
                }
            }
        }
    }

    fn absorb(&mut self, other: Shell) {
        let first = self.points.len() as u32;
        for ring in &other.rings {
            self.corners.extend(other.corners(ring).iter().map(|corner| first + corner));
            self.close_ring(ring.face);
        }
        other
            .tiling_numbers
            .iter()
            .zip(first..)
            .for_each(|(&tiling_number, point)| self.set_tiling_number(point, tiling_number));
        self.intact.merge(&other.intact);
        self.points.extend(other.points);
    }

    /// Returns whether a point is inside the surface. The test sums solid angles, so it has no ray that could graze an
    /// edge.
    fn encloses(&self, point: DVec3) -> bool {
        self.fans().map(|triangle| solid_angle(triangle, point)).sum::<f64>() > std::f64::consts::TAU
    }
}
