//! Fits hulls to a piece at the hit. The piece starts with one hull, which is split only where it spans a concavity.
//!
//! There is no search for planes: a hull is split between fragments, or along a plane that was found at load.

use std::borrow::Cow;

use glam::DVec3;

use super::concavity::Bridge;
use super::distance::TriangleSet;
use super::quickhull::ConvexHull;
use crate::brep::hull::Hull;
use crate::brep::shell::{Clipper, Shell};
use crate::math::bounds::Bounds;
use crate::math::plane::Plane;
use crate::solid::Solid;

/// The distance within which a probe counts as on a splitting plane, as a share of the gap. It is wide because a hull's
/// facets only approximate that plane.
const ON_CUT_SHARE: f64 = 0.25;
/// A piece keeps one hull if the empty share of that hull's volume is below this factor times `gap_share`.
const EMPTY_SHARE_FACTOR: f64 = 0.5;
/// The margin by which a sliver is thickened, as a share of its length. It is large enough to show in `f32`.
const SLIVER_SHARE: f64 = 1e-4;

impl Solid {
    /// Returns up to `most` hulls that stand off the piece by at most `gap_share` of its diagonal. `splits` holds the
    /// planes that were found at load, indexed by each part's `source_part`.
    pub(crate) fn piece_hulls(&self, splits: &[Vec<Plane>], gap_share: f64, most: usize) -> Vec<Hull> {
        let members = self.parts.iter().filter(|part| part.moments.volume > 0.0).map(|part| Member {
            shell: Cow::Borrowed(&part.shell),
            bounds: part.bounds,
            splits: &splits[part.source_part as usize],
        });
        let Some(mut all) = HullGroup::of(members.collect(), self.centroid(), Vec::new()) else { return Vec::new() };
        if most == 1 || self.volume() >= (1.0 - gap_share * EMPTY_SHARE_FACTOR) * all.hull.volume() {
            return vec![all.hull.to_hull()];
        }

        let mut fitter = Fitter::new(self, gap_share);
        all.bridge = fitter.deepest_bridge(&all);
        let mut groups = vec![all];
        while groups.len() < most {
            let depth = |index: &usize| groups[*index].bridge.map_or(0.0, |bridge| bridge.depth);
            let Some(deepest) = (0..groups.len()).max_by(|a, b| depth(a).total_cmp(&depth(b))) else { break };
            let Some(bridge) = groups[deepest].bridge.take() else { break };
            if let Some(halves) = fitter.split(&groups[deepest], bridge) {
                groups.swap_remove(deepest);
                groups.extend(halves.map(|half| HullGroup { bridge: fitter.deepest_bridge(&half), ..half }));
            }
        }
        groups.iter().map(|group| group.hull.to_hull()).collect()
    }

    /// Returns a thickened hull, for a solid that is too thin to have one in `f32`.
    pub(crate) fn sliver_hull(&self) -> Hull {
        let (origin, reach) = (self.centroid(), SLIVER_SHARE * self.bounds().diagonal());
        let points = self.parts.iter().flat_map(|part| part.shell.hull_points()).map(|point| point - origin);
        let around =
            |point: DVec3| DVec3::AXES.into_iter().flat_map(move |axis| [point + axis * reach, point - axis * reach]);
        let thickened = ConvexHull::enclosing(points.flat_map(around), DVec3::ZERO);
        thickened.expect("a solid has a length, so this has a thickness").to_hull()
    }
}

/// A fragment of the piece, or what a plane has left of one.
#[derive(Clone)]
struct Member<'a> {
    shell: Cow<'a, Shell>,
    bounds: Bounds,
    splits: &'a [Plane],
}

/// The fragments, whole or clipped, that share one hull.
struct HullGroup<'a> {
    members: Vec<Member<'a>>,
    hull: ConvexHull,
    /// The planes that have cut this group from the rest of the piece.
    cuts: Vec<Plane>,
    bridge: Option<Bridge>,
}

impl<'a> HullGroup<'a> {
    fn of(members: Vec<Member<'a>>, origin: DVec3, cuts: Vec<Plane>) -> Option<Self> {
        let hull = ConvexHull::enclosing(members.iter().flat_map(|member| member.shell.hull_points()), origin)?;
        Some(Self { members, hull, cuts, bridge: None })
    }

    /// Returns the index of the member that a corner of the hull came from, and the corner's position there.
    fn source(&self, corner: u8) -> (usize, DVec3) {
        let members = self.members.iter().enumerate();
        let mut points =
            members.flat_map(|(index, member)| member.shell.hull_points().map(move |point| (index, point)));
        points.nth(self.hull.sources[usize::from(corner)] as usize).expect("the hull was made of these points")
    }
}

struct Fitter<'a> {
    triangles: TriangleSet<'a>,
    origin: DVec3,
    gap: f64,
    clipper: Clipper,
}

impl<'a> Fitter<'a> {
    fn new(piece: &'a Solid, gap_share: f64) -> Self {
        let (origin, diagonal, tolerance) = (piece.centroid(), piece.bounds().diagonal(), piece.tolerance());
        let triangles = TriangleSet::new(&piece.parts, origin, diagonal);
        let mut clipper = Clipper::default();
        clipper.set_tolerance(tolerance);
        Self { triangles, origin, gap: gap_share * diagonal, clipper }
    }

    fn deepest_bridge(&self, group: &HullGroup) -> Option<Bridge> {
        // A point on a splitting plane is inside the piece, so its distance from the triangles is no concavity.
        let is_on_cut = |point: DVec3| group.cuts.iter().any(|cut| cut.height(point).abs() <= ON_CUT_SHARE * self.gap);
        let depth = |point, least| (!is_on_cut(point)).then(|| self.triangles.distance_beyond(point, least))?;
        Bridge::deepest(&group.hull, self.origin, self.gap, depth)
    }

    /// Splits a group in two, with one end of the bridge in each half.
    fn split(&mut self, group: &HullGroup<'a>, bridge: Bridge) -> Option<[HullGroup<'a>; 2]> {
        let [(first, from), (second, to)] = bridge.ends.map(|corner| group.source(corner));
        if first != second {
            let [a, b] = partition_between(&group.members, [first, second])
                .map(|members| HullGroup::of(members, self.origin, group.cuts.clone()));
            return Some([a?, b?]);
        }
        let separates_ends = |plane: &&Plane| {
            let heights = [from, to].map(|end| plane.height(end));
            let corners = group.hull.corners.iter().map(|corner| plane.height(corner + self.origin));
            heights[0].min(heights[1]) < self.gap / 2.0
                && heights[0].max(heights[1]) > -self.gap / 2.0
                && (heights[0] - heights[1]).abs() > self.gap
                && corners.clone().any(|height| height > self.gap)
                && corners.clone().any(|height| height < -self.gap)
        };
        let distance = |plane: &&Plane| plane.height(bridge.point).abs();
        let known = group.members[first].splits.iter().filter(separates_ends);
        // No plane was found at load for a concavity that a cut has made, so it is split across the bridge.
        let plane = match known.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            Some(&plane) => plane,
            None => Plane::through(bridge.point, (to - from).try_normalize()?),
        };
        let [a, b] = [plane, plane.flipped()].map(|side| {
            let behind = |member: &Member<'a>| match side.heights(&member.bounds) {
                [lowest, _] if lowest >= 0.0 => None,
                [_, highest] if highest <= 0.0 => Some(member.clone()),
                _ => {
                    let shell = self.clipper.behind(&member.shell, &side);
                    (!shell.is_empty()).then(|| Member {
                        bounds: shell.bounds(),
                        shell: Cow::Owned(shell),
                        splits: member.splits,
                    })
                }
            };
            let members = group.members.iter().filter_map(behind).collect();
            HullGroup::of(members, self.origin, [&group.cuts[..], &[plane]].concat())
        });
        Some([a?, b?])
    }
}

/// Partitions the members between two seeds. Each joins the seed whose box it enlarges less, as in an R-tree's split.
fn partition_between<'a>(members: &[Member<'a>], seeds: [usize; 2]) -> [Vec<Member<'a>>; 2] {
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
