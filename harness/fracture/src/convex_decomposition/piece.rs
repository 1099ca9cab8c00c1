//! The hulls of a piece at the hit. It starts as one, and is parted only where that spans a hollow.
//!
//! Nothing is searched for: the convex parts from the load say where the hollows are, and give the planes.

use std::borrow::Cow;

use glam::DVec3;

use super::parts::{ConvexParts, Region};
use super::quickhull::Convex;
use crate::bounds::Bounds;
use crate::extrude::Hull;
use crate::plane::Plane;
use crate::prepared::Allowance;
use crate::shell::{Knife, Shell};
use crate::solid::Solid;
use crate::triangle::{nearest_in, sides};

/// The most points of a hull's edge at which its distance from the piece is measured.
const MOST_PROBES: f64 = 5.0;
/// A sliver is thickened by this share of its length, which `f32` can tell from nothing.
const SLIVER_SHARE: f64 = 1e-4;

impl Solid {
    pub(crate) fn piece_hulls(&self, convex_parts: &[ConvexParts], allowance: Allowance) -> Vec<Hull> {
        let solid = self.parts.iter().filter(|part| part.moments.volume > 0.0);
        let members = solid.map(|part| Member {
            shell: Cow::Borrowed(&part.shell),
            bounds: part.bounds,
            parts: &convex_parts[part.origin as usize],
        });
        let Some(mut all) = Group::of(members.collect(), self.centroid(), Vec::new()) else { return Vec::new() };
        let gap = allowance.gap_share * self.bounds().diagonal();
        let is_irregular = self.parts.iter().any(|part| part.is_irregular)
            || all.members.iter().any(|member| member.parts.error > gap || member.parts.regions.is_empty());
        let is_convex = !is_irregular && matches!(&all.members[..], [only] if only.parts.regions.len() == 1);
        if allowance.most_hulls == 1 || is_convex {
            return vec![all.hull.to_hull()];
        }

        let mut fitter = Fitter::new(self, &all.members, gap, is_irregular);
        all.bridge = fitter.deepest_bridge(&all);
        let mut groups = vec![all];
        while groups.len() < allowance.most_hulls {
            let depth = |index: &usize| groups[*index].bridge.map_or(0.0, |bridge| bridge.depth);
            let Some(deepest) = (0..groups.len()).max_by(|a, b| depth(a).total_cmp(&depth(b))) else { break };
            let Some(bridge) = groups[deepest].bridge.take() else { break };
            if let Some(halves) = fitter.part(&groups[deepest], bridge) {
                groups.swap_remove(deepest);
                groups.extend(halves.map(|half| Group { bridge: fitter.deepest_bridge(&half), ..half }));
            }
        }
        groups.iter().map(|group| group.hull.to_hull()).collect()
    }

    /// For one that is too thin to have a hull in `f32`.
    pub(crate) fn sliver_hull(&self) -> Hull {
        let (origin, reach) = (self.centroid(), SLIVER_SHARE * self.bounds().diagonal());
        let points = self.parts.iter().flat_map(|part| &part.shell.points).map(|point| point - origin);
        let around =
            |point: DVec3| DVec3::AXES.into_iter().flat_map(move |axis| [point + axis * reach, point - axis * reach]);
        let thickened = Convex::round(points.flat_map(around), DVec3::ZERO);
        thickened.expect("a solid has a length, so this has a thickness").to_hull()
    }
}

/// A fragment of the piece, or what a plane has left of one.
#[derive(Clone)]
struct Member<'a> {
    shell: Cow<'a, Shell>,
    bounds: Bounds,
    parts: &'a ConvexParts,
}

/// The members that share a hull.
struct Group<'a> {
    members: Vec<Member<'a>>,
    hull: Convex,
    /// The planes that have cut it from the rest of the piece.
    cuts: Vec<Plane>,
    bridge: Option<Bridge>,
}

impl<'a> Group<'a> {
    fn of(members: Vec<Member<'a>>, origin: DVec3, cuts: Vec<Plane>) -> Option<Self> {
        let hull = Convex::round(members.iter().flat_map(|member| member.shell.points.iter().copied()), origin)?;
        Some(Self { members, hull, cuts, bridge: None })
    }

    /// The member that a corner of the hull is a point of, and that point.
    fn source(&self, corner: u8) -> (usize, DVec3) {
        let (mut member, mut number) = (0, self.hull.sources[usize::from(corner)] as usize);
        while let Some(rest) = number.checked_sub(self.members[member].shell.points.len()) {
            (member, number) = (member + 1, rest);
        }
        (member, self.members[member].shell.points[number])
    }
}

/// An edge of a hull that spans a hollow.
#[derive(Clone, Copy)]
struct Bridge {
    ends: [u8; 2],
    /// Where the hull is farthest from the piece, and how far that is.
    point: DVec3,
    depth: f64,
}

/// What a hull's distance is measured from.
enum Matter<'a> {
    ConvexParts(Vec<&'a Region>),
    /// Slower, for a piece that the convex parts do not describe.
    Triangles(Vec<(Bounds, [DVec3; 3])>),
}

impl Matter<'_> {
    /// `None` if it is within `least`. What was near one point is moved to the front, for the next.
    fn distance_beyond(&mut self, point: DVec3, least: f64) -> Option<f64> {
        fn nearest<T>(items: &mut [T], least: f64, within: impl Fn(&T, f64) -> Option<f64>) -> Option<f64> {
            let mut nearest = f64::INFINITY;
            for index in 0..items.len() {
                nearest = within(&items[index], nearest).unwrap_or(nearest);
                if nearest <= least {
                    items.swap(0, index);
                    return None;
                }
            }
            nearest.is_finite().then_some(nearest)
        }
        match self {
            Self::ConvexParts(regions) => nearest(regions, least, |region, limit| region.distance_within(point, limit)),
            Self::Triangles(triangles) => nearest(triangles, least, |(bounds, triangle), limit| {
                let is_near = bounds.distance_squared_to(point) < limit * limit;
                is_near.then(|| nearest_in(*triangle, point).distance(point).min(limit))
            }),
        }
    }
}

struct Fitter<'a> {
    matter: Matter<'a>,
    origin: DVec3,
    gap: f64,
    tolerance: f64,
    knife: Knife,
}

impl<'a> Fitter<'a> {
    fn new(piece: &Solid, members: &[Member<'a>], gap: f64, is_irregular: bool) -> Self {
        let matter = if is_irregular {
            Matter::Triangles(piece.triangles().map(|triangle| (Bounds::of(triangle), triangle)).collect())
        } else {
            let met = |member: &Member<'a>| {
                let bounds = member.bounds;
                member.parts.regions.iter().filter(move |region| region.bounds.overlaps(&bounds))
            };
            Matter::ConvexParts(members.iter().flat_map(met).collect())
        };
        let (tolerance, mut knife) = (piece.tolerance(), Knife::default());
        knife.set_tolerance(tolerance);
        Self { matter, origin: piece.centroid(), gap, tolerance, knife }
    }

    /// No point of an edge is farther from the piece than from the edge's ends, so short ones are skipped.
    fn deepest_bridge(&mut self, group: &Group) -> Option<Bridge> {
        let (mut deepest, mut bridge) = (self.gap, None);
        let at = |corner: u8| group.hull.corners[usize::from(corner)] + self.origin;
        let length_squared = |[from, to]: [u8; 2]| at(from).distance_squared(at(to));
        let mut measure = |point: DVec3, ends: [u8; 2], deepest: &mut f64| {
            // A cut runs through the piece, where the triangles are far but nothing is hollow.
            let is_on_cut = || group.cuts.iter().any(|cut| cut.height(point).abs() <= self.tolerance);
            if !(matches!(self.matter, Matter::Triangles(_)) && is_on_cut())
                && let Some(depth) = self.matter.distance_beyond(point, *deepest)
            {
                (*deepest, bridge) = (depth, Some(Bridge { ends, point, depth }));
            }
        };
        for facet in group.hull.facets() {
            let edges = sides(facet).map(|ends| (length_squared(ends), ends));
            for &(squared, ends @ [from, to]) in edges.iter().filter(|(_, [from, to])| from < to) {
                if squared > 4.0 * deepest * deepest {
                    let steps = (squared.sqrt() / (2.0 * deepest)).ceil().min(MOST_PROBES + 1.0);
                    for step in 1..steps as u32 {
                        measure(at(from).lerp(at(to), f64::from(step) / steps), ends, &mut deepest);
                    }
                }
            }
            // A lid over a pit has all its edges on the rim.
            if edges.iter().all(|(squared, _)| *squared > 9.0 * deepest * deepest) {
                let longest = edges.into_iter().fold(edges[0], |a, b| if b.0 > a.0 { b } else { a });
                measure(facet.map(at).iter().sum::<DVec3>() / 3.0, longest.1, &mut deepest);
            }
        }
        bridge
    }

    /// Two groups, with an end of the bridge in each.
    fn part(&mut self, group: &Group<'a>, bridge: Bridge) -> Option<[Group<'a>; 2]> {
        let [(first, from), (second, to)] = bridge.ends.map(|corner| group.source(corner));
        if first != second {
            let [a, b] = gathered_round(&group.members, [first, second])
                .map(|members| Group::of(members, self.origin, group.cuts.clone()));
            return Some([a?, b?]);
        }
        let parts_the_ends = |plane: &&Plane| {
            let heights = [from, to].map(|end| plane.height(end));
            let corners = group.hull.corners.iter().map(|corner| plane.height(corner + self.origin));
            heights[0].min(heights[1]) < self.gap / 2.0
                && heights[0].max(heights[1]) > -self.gap / 2.0
                && (heights[0] - heights[1]).abs() > self.gap
                && corners.clone().any(|height| height > self.gap)
                && corners.clone().any(|height| height < -self.gap)
        };
        let distance = |plane: &&Plane| plane.height(bridge.point).abs();
        let known = group.members[first].parts.splits.iter().filter(parts_the_ends);
        // A hollow that a cut has made was not there at load.
        let plane = match known.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            Some(&plane) => plane,
            None => Plane::through(bridge.point, (to - from).try_normalize()?),
        };
        let [a, b] = [plane, plane.flipped()].map(|side| {
            let behind = |member: &Member<'a>| {
                let shell = self.knife.behind(&member.shell, &side);
                (!shell.is_empty()).then(|| Member {
                    bounds: shell.bounds(),
                    shell: Cow::Owned(shell),
                    parts: member.parts,
                })
            };
            let members = group.members.iter().filter_map(behind).collect();
            Group::of(members, self.origin, [&group.cuts[..], &[plane]].concat())
        });
        Some([a?, b?])
    }
}

/// Each other member joins the seed whose box it enlarges less, as an R-tree splits a node.
fn gathered_round<'a>(members: &[Member<'a>], seeds: [usize; 2]) -> [Vec<Member<'a>>; 2] {
    let area = |bounds: Bounds| {
        let size = bounds.size();
        size.x * size.y + size.y * size.z + size.z * size.x
    };
    let boxes = seeds.map(|seed| members[seed].bounds);
    let mut groups = [Vec::new(), Vec::new()];
    for (index, member) in members.iter().enumerate() {
        let [a, b] = boxes.map(|bounds| area(bounds.with(&member.bounds)) - area(bounds));
        groups[seeds.iter().position(|&seed| seed == index).unwrap_or(usize::from(b < a))].push(member.clone());
    }
    groups
}
