//! Removes collinear corners, of which a cut across a fan makes thousands. They are not ears but block other ears, so
//! they are taken out first (Ramer-Douglas-Peucker), and put back by splitting the triangles along them.

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::DVec3;

/// A face with at most this many corners is quick enough to triangulate as it is.
const FEW_CORNERS: usize = 256;

/// The corners that were taken out of each edge, by the edge's ends.
pub(super) struct Skipped<'a>(HashMap<[u32; 2], &'a [u32], FixedState>);

/// Returns the rings without the corners that are within `flat` of a straight edge, and the removed corners. Returns
/// `None` if there are too few to be worth removing.
pub(super) fn thinned<'a>(points: &[DVec3], rings: &[&'a [u32]], flat: f64) -> Option<(Vec<Vec<u32>>, Skipped<'a>)> {
    if rings.iter().map(|ring| ring.len()).sum::<usize>() <= FEW_CORNERS {
        return None;
    }
    let (mut thinned, mut skipped) = (Vec::new(), HashMap::default());
    for &ring in rings {
        // Starting from three sections of the ring leaves at least a triangle.
        let mut stretches: Vec<[usize; 2]> =
            (0..3).rev().map(|third| [third, third + 1].map(|it| it * ring.len() / 3)).collect();
        let mut kept = Vec::new();
        while let Some([from, to]) = stretches.pop() {
            let (ends, between) = ([ring[from], ring[to % ring.len()]], &ring[from + 1..to]);
            let is_repeat = !between.is_empty() && skipped.contains_key(&ends);
            match split_corner(points, ends, between, flat).or(is_repeat.then_some(0)) {
                Some(corner) => stretches.extend([[from + 1 + corner, to], [from, from + 1 + corner]]),
                None => {
                    kept.push(ends[0]);
                    skipped.extend((!between.is_empty()).then_some((ends, between)));
                }
            }
        }
        thinned.push(kept);
    }
    #[expect(clippy::disallowed_methods, reason = "a sum of counts is the same in any order")]
    let gone: usize = skipped.values().map(|between| between.len()).sum();
    (gone > FEW_CORNERS / 2).then_some((thinned, Skipped(skipped)))
}

/// Returns the corner at which to split an edge, or `None` if all the corners between its ends lie along it, in order.
fn split_corner(points: &[DVec3], ends: [u32; 2], between: &[u32], flat: f64) -> Option<usize> {
    let [from, to] = ends.map(|end| points[end as usize]);
    let (way, offset) = ((to - from).normalize_or_zero(), |corner: &u32| points[*corner as usize] - from);
    let off_line = between.iter().map(|corner| offset(corner).reject_from_normalized(way).length_squared());
    let (farthest, squared) = off_line.enumerate().max_by(|a, b| a.1.total_cmp(&b.1))?;
    let along = [ends[0]]
        .iter()
        .chain(between)
        .chain(&ends[1..])
        .map(|corner| offset(corner).dot(way))
        .is_sorted_by(|a, b| a < b);
    if squared > flat * flat { Some(farthest) } else { (!along).then_some(between.len() / 2) }
}

impl Skipped<'_> {
    /// Restores the removed corners, by halving each triangle from `first` on at the side that has most of them.
    pub(super) fn put_back(mut self, triangles: &mut Vec<[u32; 3]>, first: usize) {
        let with_sides = |[a, b, c]: [u32; 3]| {
            [[a, b], [b, c], [c, a]].map(|ends| (ends[0], self.0.remove(&ends).unwrap_or_default()))
        };
        let mut waiting: Vec<[(u32, &[u32]); 3]> = triangles.drain(first..).map(with_sides).collect();
        while let Some(mut triangle) = waiting.pop() {
            let fullest = (0..3).max_by_key(|&side| triangle[side].1.len()).unwrap_or(0);
            triangle.rotate_left(fullest);
            let [(a, between), b, c] = triangle;
            match between.split_at(between.len() / 2) {
                (before, [middle, after @ ..]) => {
                    waiting.extend([[(a, before), (*middle, &[][..]), c], [(*middle, after), b, (c.0, &[][..])]]);
                }
                _ => triangles.push([a, b.0, c.0]),
            }
        }
    }
}
