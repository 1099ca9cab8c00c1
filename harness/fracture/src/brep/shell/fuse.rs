//! Undoes a cut. Both sides of a cut have the same cap, wound opposite ways, and the two caps cancel.

use super::{FaceId, NONE, Ring, Shell};

impl Shell {
    pub(crate) fn shares_a_cap_with(&self, other: &Shell, tolerance: f64) -> bool {
        other.caps().any(|face| self.twins_of(other, face, tolerance).is_some())
    }

    /// Returns the two shells as one, if they share a cap.
    pub(crate) fn fused_with(&self, other: &Shell, tolerance: f64) -> Option<Shell> {
        let mut numbers = vec![NONE; other.points.len()];
        let (mut own_gone, mut others_gone) = (Vec::new(), Vec::new());
        for face in other.caps() {
            for (ring, (twin, last)) in face.iter().zip(self.twins_of(other, face, tolerance).into_iter().flatten()) {
                for (&theirs, &own) in other.corners(ring).iter().zip(backwards_from(self.corners(&twin), last)) {
                    let known = std::mem::replace(&mut numbers[theirs as usize], own);
                    if known != NONE && known != own {
                        return None;
                    }
                }
                if own_gone.contains(&twin.start) {
                    return None;
                }
                own_gone.push(twin.start);
                others_gone.push(ring.start);
            }
        }
        if own_gone.is_empty() || !self.intact.can_merge(&other.intact) {
            return None;
        }

        let mut fused = Shell { points: self.points.clone(), caps: self.caps + other.caps, ..Shell::default() };
        (fused.intact, fused.tiling_numbers) = (self.intact.clone(), self.tiling_numbers.clone());
        fused.intact.merge(&other.intact);
        for (number, &point) in numbers.iter_mut().zip(&other.points).filter(|(number, _)| **number == NONE) {
            *number = fused.points.len() as u32;
            fused.points.push(point);
        }
        for ((&tiling_number, &number), &point) in other.tiling_numbers.iter().zip(&numbers).zip(&other.points) {
            if tiling_number != NONE {
                // A point that intact triangles also use can neither move nor be merged with another such point.
                if ![NONE, tiling_number].contains(&fused.tiling_number(number)) {
                    return None;
                }
                fused.points[number as usize] = point;
                fused.set_tiling_number(number, tiling_number);
            }
        }
        for ring in self.rings.iter().filter(|ring| !own_gone.contains(&ring.start)) {
            fused.corners.extend_from_slice(self.corners(ring));
            fused.close_ring(ring.face);
        }
        for ring in other.rings.iter().filter(|ring| !others_gone.contains(&ring.start)) {
            fused.corners.extend(other.corners(ring).iter().map(|&corner| numbers[corner as usize]));
            fused.close_ring(FaceId(ring.face.0 + if ring.face.source().is_none() { self.caps } else { 0 }));
        }
        fused.drop_unused_points();
        Some(fused)
    }

    fn caps(&self) -> impl Iterator<Item = &[Ring]> {
        self.faces().filter(|face| face[0].face.source().is_none())
    }

    /// Matches each ring of a face of `other` with the cap ring of this shell that is its reverse. Returns those rings,
    /// each with the index of the corner that meets the first corner of the ring in `other`.
    fn twins_of(&self, other: &Shell, face: &[Ring], tolerance: f64) -> Option<Vec<(Ring, usize)>> {
        let is_same = |(&theirs, &own): (&u32, &u32)| {
            other.points[theirs as usize].abs_diff_eq(self.points[own as usize], tolerance)
        };
        let twin_of = |ring: &Ring| {
            let theirs = other.corners(ring);
            let is_alike = |own: &&Ring| own.face.source().is_none() && self.corners(own).len() == theirs.len();
            self.rings.iter().filter(is_alike).find_map(|own| {
                let fits = |last: &usize| theirs.iter().zip(backwards_from(self.corners(own), *last)).all(is_same);
                Some((*own, (0..theirs.len()).find(fits)?))
            })
        };
        face.iter().map(twin_of).collect()
    }
}

fn backwards_from(ring: &[u32], first: usize) -> impl Iterator<Item = &u32> {
    ring[..=first].iter().rev().chain(ring[first + 1..].iter().rev())
}
