//! Groups the triangles of a dense solid into meshlets and tiles, by median splits as in a k-d tree.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;

use super::saddles::hull_points;
use crate::brep::tiling::{MOST_TRIANGLES, TileTriangle, Tiling};
use crate::math::bounds::Bounds;
use crate::math::triangle::corners_of;
use crate::solid::Solid;

/// The fewest triangles of a solid that gets meshlets. A break of a smaller solid would leave few of them whole.
const MIN_SOLID_TRIANGLES: usize = 3_000;
/// The fewest triangles of a part that gets meshlets.
const MIN_PART_TRIANGLES: usize = 64;
/// The number of triangles in a meshlet, unless that would make too many meshlets.
const MESHLET_TRIANGLES: usize = 20;
/// The most meshlets in a solid. An engine draws each with one joint of a skinned mesh.
const MOST_MESHLETS: usize = 2_048;

type TriangleWithCentre = (DVec3, TileTriangle);

impl Solid {
    /// Returns the tiling of each part that is dense. Meshlets are numbered by surface, and then by part.
    pub(super) fn tilings(&self) -> Vec<Option<Arc<Tiling>>> {
        let mut groups = self.dense_groups();
        let count = |size: usize| groups.iter().map(|(_, group)| group.len().div_ceil(size)).sum::<usize>();
        let mut size = MESHLET_TRIANGLES;
        while count(size) > MOST_MESHLETS {
            size += size.div_ceil(32);
        }
        let (mut meshlets, mut numbers) = (vec![Vec::new(); self.parts.len()], 0..);
        for (part, group) in &mut groups {
            for (meshlet, number) in compact_sets(group, size).into_iter().zip(&mut numbers) {
                let in_order = |tile: &mut [TriangleWithCentre]| {
                    tile.sort_by_key(|(_, triangle)| triangle.face);
                    tile.iter().map(|(_, triangle)| *triangle).collect()
                };
                let tiles: Vec<Vec<TileTriangle>> =
                    compact_sets(meshlet, MOST_TRIANGLES).into_iter().map(in_order).collect();
                meshlets[*part].push((number, tiles));
            }
        }
        let tilings = self.parts.iter().zip(meshlets).map(|(part, meshlets)| {
            let tiles = meshlets.iter().map(|(number, tiles)| (*number, &tiles[..]));
            (!meshlets.is_empty())
                .then(|| Arc::new(Tiling::new(&part.shell.points, tiles, hull_points(part), part.tolerance)))
        });
        tilings.collect()
    }

    /// Groups the triangles of the dense parts by surface and part. Returns each group with its part's index.
    fn dense_groups(&self) -> Vec<(usize, Vec<TriangleWithCentre>)> {
        if self.triangle_count() < MIN_SOLID_TRIANGLES {
            return Vec::new();
        }
        let mut parts: Vec<_> =
            self.parts.iter().enumerate().filter(|it| it.1.triangles.len() >= MIN_PART_TRIANGLES).collect();
        // Every group takes a meshlet, so the smallest parts go without when there are too many.
        parts.sort_by_key(|(_, part)| std::cmp::Reverse(part.triangles.len()));
        let mut groups = BTreeMap::new();
        for (number, part) in parts {
            let mut own: BTreeMap<(u32, usize), Vec<TriangleWithCentre>> = BTreeMap::new();
            for triangle in part.shell.tileable_triangles() {
                let [surface, _] = self.original.sources[triangle.face.0 as usize];
                let centre = corners_of(&part.shell.points, &triangle.corners).iter().sum::<DVec3>() / 3.0;
                own.entry((surface, number)).or_default().push((centre, triangle));
            }
            if groups.len() + own.len() <= MOST_MESHLETS / 2 {
                groups.extend(own);
            }
        }
        groups.into_iter().map(|((_, part), group)| (part, group)).collect()
    }
}

/// Splits triangles into the fewest sets of at most `size`, all about as large. Consecutive sets lie near each other.
fn compact_sets(triangles: &mut [TriangleWithCentre], size: usize) -> Vec<&mut [TriangleWithCentre]> {
    let (mut sets, mut waiting) = (Vec::new(), vec![(triangles.len().div_ceil(size), triangles)]);
    while let Some((count, triangles)) = waiting.pop() {
        if count == 1 {
            sets.push(triangles);
            continue;
        }
        let axis = Bounds::of(triangles.iter().map(|(centre, _)| *centre)).size().max_position();
        let middle = triangles.len() * (count / 2) / count;
        triangles.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.face.cmp(&b.1.face)));
        let (low, high) = triangles.split_at_mut(middle);
        waiting.extend([(count - count / 2, high), (count / 2, low)]);
    }
    sets
}
