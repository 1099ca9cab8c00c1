//! The surface where a field on a grid is zero, by marching tetrahedra (Doi and Koide 1991).
//!
//! Unlike marching cubes it has no ambiguous case, so the surface is closed and never crosses itself.

mod decimate;

use std::collections::HashMap;

use foldhash::fast::FixedState;
use glam::{DVec3, IVec3};

pub(crate) use decimate::decimated;

use crate::brep::polyhedron::Polyhedron;
use crate::math::bounds::Bounds;

/// The six tetrahedra of a cell, each as the order of the axes along which its corners follow one another.
/// The last three are mirror images.
const TETRAHEDRA: [[usize; 3]; 6] = [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 2, 1], [1, 0, 2], [2, 1, 0]];
/// Cells beyond the box, so that the outermost nodes are outside. No node lies on a round coordinate.
const MARGIN: DVec3 = DVec3::new(1.381_966, 1.453_398, 1.577_35);
/// A point keeps this share of an edge away from its ends, so that no triangle is without area.
const INSET: f64 = 1e-3;

/// Values at the nodes of a grid: positive inside.
pub(crate) struct Field {
    pub origin: DVec3,
    pub step: DVec3,
    pub size: IVec3,
    pub values: Vec<f32>,
}

impl Field {
    /// Round a box, with one value everywhere.
    pub(crate) fn new(bounds: &Bounds, step: DVec3, value: f64) -> Self {
        let size = Self::size_for(bounds, step).as_ivec3();
        let values = vec![value as f32; size.element_product() as usize];
        Self { origin: bounds.min - MARGIN * step, step, size, values }
    }

    pub(crate) fn size_for(bounds: &Bounds, step: DVec3) -> DVec3 {
        (bounds.size() / step + 2.0 * MARGIN).ceil() + 1.0
    }

    pub(crate) fn index(&self, node: IVec3) -> usize {
        ((node.z * self.size.y + node.y) * self.size.x + node.x) as usize
    }

    pub(crate) fn position(&self, node: IVec3) -> DVec3 {
        self.origin + node.as_dvec3() * self.step
    }

    /// The nodes from `low` to `high`, both included.
    pub(crate) fn nodes(low: IVec3, high: IVec3) -> impl Iterator<Item = IVec3> {
        let row = move |y, z| (low.x..high.x + 1).map(move |x| IVec3::new(x, y, z));
        (low.z..high.z + 1).flat_map(move |z| (low.y..high.y + 1).flat_map(move |y| row(y, z)))
    }

    fn value(&self, node: IVec3) -> f64 {
        self.values[self.index(node)].into()
    }

    /// Linear in each tetrahedron, so it is zero on [`Field::surface`].
    pub(crate) fn at(&self, point: DVec3) -> f64 {
        let place = (point - self.origin) / self.step;
        let mut node = place.as_ivec3().clamp(IVec3::ZERO, self.size - 2);
        let shares = (place - node.as_dvec3()).clamp(DVec3::ZERO, DVec3::ONE);
        let mut axes = [0, 1, 2];
        axes.sort_unstable_by(|&a, &b| shares[b].total_cmp(&shares[a]));
        axes.into_iter().fold(self.value(node), |value, axis| {
            let before = self.value(node);
            node[axis] += 1;
            value + shares[axis] * (self.value(node) - before)
        })
    }

    /// Wound outward. The outermost nodes have to be outside.
    pub(crate) fn surface(&self) -> Polyhedron {
        let (mut points, mut triangles) = (Vec::new(), Vec::new());
        let mut numbers = HashMap::<[usize; 2], u32, FixedState>::default();
        let mut point_between = |inner: IVec3, outer: IVec3| {
            *numbers.entry([self.index(inner), self.index(outer)]).or_insert_with(|| {
                let share = self.value(inner) / (self.value(inner) - self.value(outer));
                points.push(self.position(inner).lerp(self.position(outer), share.clamp(INSET, 1.0 - INSET)));
                points.len() as u32 - 1
            })
        };
        let offsets: Vec<usize> = Self::nodes(IVec3::ZERO, IVec3::ONE).map(|corner| self.index(corner)).collect();
        for cell in Self::nodes(IVec3::ZERO, self.size - 2) {
            let values = &self.values[self.index(cell)..];
            if offsets.iter().all(|&offset| (values[offset] > 0.0) == (values[0] > 0.0)) {
                continue;
            }
            for [first, second, _] in TETRAHEDRA {
                let (along, across) = (IVec3::AXES[first], IVec3::AXES[second]);
                let mut corners = [cell, cell + along, cell + along + across, cell + 1];
                corners.sort_by_key(|&corner| self.value(corner) <= 0.0);
                let [a, b, c, d] = corners;
                let is_mirrored = (b - a).cross(c - a).dot(d - a) < 0;
                let cut: &[[[IVec3; 2]; 3]] = match corners.map(|corner| self.value(corner) > 0.0) {
                    [true, false, ..] => &[[[a, b], [a, c], [a, d]]],
                    [_, true, false, _] => &[[[a, c], [a, d], [b, d]], [[a, c], [b, d], [b, c]]],
                    [.., true, false] => &[[[a, d], [b, d], [c, d]]],
                    _ => &[],
                };
                for edges in cut {
                    let [p, q, r] = edges.map(|[inner, outer]| point_between(inner, outer));
                    triangles.push(if is_mirrored { [p, r, q] } else { [p, q, r] });
                }
            }
        }
        Polyhedron::of_inside(points, triangles)
    }
}
