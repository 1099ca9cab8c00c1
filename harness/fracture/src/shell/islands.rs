//! Sorts what a cut has left into the solids that hold together.

use glam::DVec3;

use super::{NONE, Shell};
use crate::mass::Moments;
use crate::polygon::nest;
use crate::sets::Sets;

/// A surface is dust if its mean thickness is below this share of the tolerance.
const DUST_SHARE: f64 = 0.1;

impl Shell {
    /// Each connected solid with its cavities, and its volume and centre. Dust is left out.
    pub(crate) fn islands(self, tolerance: f64) -> Vec<(Shell, Moments)> {
        let mut islands = Vec::new();
        let mut cavities = Vec::new();
        for surface in self.connected_surfaces() {
            let moments = Moments::of(surface.fans());
            // The first test is quick, and settles all but needles and flakes.
            let is_below = |area: f64| moments.volume.abs() <= DUST_SHARE * tolerance * area;
            let is_dust = is_below(surface.bounds().size().length_squared()) && is_below(surface.area() / 2.0);
            match (is_dust, moments.volume > 0.0) {
                (true, _) => {}
                (false, true) => islands.push((surface, moments)),
                (false, false) => cavities.push((surface, moments)),
            }
        }
        for (cavity, moments) in cavities {
            let probe = cavity.points[0];
            let holders = (0..islands.len()).filter(|&index| islands.len() == 1 || islands[index].0.encloses(probe));
            let by_volume = |&a: &usize, &b: &usize| islands[a].1.volume.total_cmp(&islands[b].1.volume);
            // A surface that passes through itself can leave an inverted pocket that nothing holds.
            if let Some(holder) = holders.min_by(by_volume).or_else(|| (0..islands.len()).max_by(by_volume)) {
                islands[holder].0.absorb(cavity);
                islands[holder].1 = islands[holder].1.with(moments);
            }
        }
        islands
    }

    fn connected_surfaces(self) -> Vec<Shell> {
        let mut sets = Sets::new(self.points.len());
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
        if (0..self.points.len() as u32).all(|point| sets.find(point).0 == 0) {
            return vec![self];
        }

        let mut surfaces: Vec<Shell> = Vec::new();
        let mut surface_of = vec![NONE; self.points.len()];
        let mut renumbered = vec![NONE; self.points.len()];
        for ring in &self.rings {
            let corners = self.corners(ring);
            let index = &mut surface_of[sets.find(corners[0]).0 as usize];
            if *index == NONE {
                *index = surfaces.len() as u32;
                surfaces.push(Shell { caps: self.caps, ..Shell::default() });
            }
            let surface = &mut surfaces[*index as usize];
            for &corner in corners {
                if renumbered[corner as usize] == NONE {
                    renumbered[corner as usize] = surface.points.len() as u32;
                    surface.points.push(self.points[corner as usize]);
                }
                surface.corners.push(renumbered[corner as usize]);
            }
            surface.close_ring(ring.face);
        }
        surfaces
    }

    fn absorb(&mut self, other: Shell) {
        let first = self.points.len() as u32;
        for ring in &other.rings {
            self.corners.extend(other.corners(ring).iter().map(|corner| first + corner));
            self.close_ring(ring.face);
        }
        self.points.extend(other.points);
    }

    /// By the solid angle that the surface fills, which has no ray to graze an edge.
    pub(crate) fn encloses(&self, point: DVec3) -> bool {
        let half_angle = |triangle: [DVec3; 3]| {
            let [a, b, c] = triangle.map(|corner| (corner - point).normalize_or_zero());
            a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
        };
        self.fans().map(half_angle).sum::<f64>() > std::f64::consts::PI
    }
}
