//! Triangle queries: orientation, closest point, and intersection with a segment or another triangle.

use glam::DVec3;

#[inline]
pub(crate) fn corners_of(points: &[DVec3], &[a, b, c]: &[u32; 3]) -> [DVec3; 3] {
    [points[a as usize], points[b as usize], points[c as usize]]
}

/// Returns a vector along a triangle's normal whose length is twice the triangle's area.
#[inline]
pub(crate) fn area_vector([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}

pub(crate) fn area(triangles: impl Iterator<Item = [DVec3; 3]>) -> f64 {
    triangles.map(|triangle| area_vector(triangle).length() / 2.0).sum()
}

#[inline]
pub(crate) fn sides<T: Copy>([a, b, c]: [T; 3]) -> [[T; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// Returns a point's height over a triangle, times twice the triangle's area. The sign is exact.
pub(crate) fn height(triangle: [DVec3; 3], point: DVec3) -> f64 {
    let exact = |DVec3 { x, y, z }| robust::Coord3D { x, y, z };
    let [a, b, c] = triangle.map(exact);
    -robust::orient3d(a, b, c, exact(point))
}

/// Returns the solid angle of a triangle as seen from a point, positive from behind (Van Oosterom and Strackee 1983).
pub(crate) fn solid_angle(triangle: [DVec3; 3], point: DVec3) -> f64 {
    let [a, b, c] = triangle.map(|corner| (corner - point).normalize_or_zero());
    2.0 * libm::atan2(a.dot(b.cross(c)), 1.0 + a.dot(b) + b.dot(c) + c.dot(a))
}

/// The place where a segment passes through a triangle.
#[derive(Clone, Copy)]
pub(crate) struct Intersection {
    /// The position along the segment, from 0 to 1.
    pub share: f64,
    /// The change in winding number: 1 from the front to the back, which is into a solid, and -1 the other way.
    pub step: i32,
}

/// Intersects a segment with a triangle. The test is exact, so that two neighbours always agree on which of them a
/// segment passes through.
pub(crate) fn intersection(triangle: [DVec3; 3], [from, to]: [DVec3; 2]) -> Option<Intersection> {
    let (start, end) = (height(triangle, from), height(triangle, to));
    let enters = start > 0.0;
    let is_through =
        enters != (end > 0.0) && sides(triangle).iter().all(|&[a, b]| (height([to, a, b], from) > 0.0) == enters);
    is_through.then(|| Intersection { share: start / (start - end), step: if enters { 1 } else { -1 } })
}

/// Returns the point of a triangle that is nearest to `point`. The triangle may have no area.
pub(crate) fn nearest_in(triangle: [DVec3; 3], point: DVec3) -> DVec3 {
    let edges = sides(triangle);
    if let Some(normal) = area_vector(triangle).try_normalize()
        && edges.iter().all(|&[from, to]| (to - from).cross(point - from).dot(normal) >= 0.0)
    {
        return point - normal * (point - triangle[0]).dot(normal);
    }
    let by_distance = |a: &DVec3, b: &DVec3| a.distance_squared(point).total_cmp(&b.distance_squared(point));
    edges.map(|edge| nearest_on(edge, point)).into_iter().min_by(by_distance).unwrap_or(triangle[0])
}

fn nearest_on([from, to]: [DVec3; 2], point: DVec3) -> DVec3 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
    from.lerp(to, share.clamp(0.0, 1.0))
}

/// Returns whether two triangles meet, or come within `gap` of each other.
pub(crate) fn are_within(a: [DVec3; 3], b: [DVec3; 3], gap: f64) -> bool {
    let is_beside = |plane: [DVec3; 3], other: [DVec3; 3]| {
        let normal = area_vector(plane);
        let (heights, least) = (DVec3::from(other.map(|corner| normal.dot(corner - plane[0]))), gap * normal.length());
        heights.min_element() > least || heights.max_element() < -least
    };
    let is_near = |point: DVec3, other: DVec3| point.distance_squared(other) <= gap * gap;
    let reaches = |these: [DVec3; 3], other: [DVec3; 3]| {
        sides(these).into_iter().any(|side| intersection(other, side).is_some())
            || these.into_iter().any(|corner| is_near(corner, nearest_in(other, corner)))
    };
    // If two sides are nearest between their ends, they are nearest where their lines are.
    let pass_near = |[p, q]: [DVec3; 2], other @ [r, s]: [DVec3; 2]| {
        let across = (q - p).cross(s - r);
        let point = p.lerp(q, ((r - p).cross(s - r).dot(across) / across.length_squared()).clamp(0.0, 1.0));
        is_near(point, nearest_on(other, point))
    };
    let sides_pass_near = || sides(a).into_iter().any(|side| sides(b).into_iter().any(|other| pass_near(side, other)));
    !is_beside(a, b) && !is_beside(b, a) && (reaches(a, b) || reaches(b, a) || sides_pass_near())
}

/// Returns whether two triangles pass through each other by more than `depth`. Less counts as touching.
pub(crate) fn interpenetrate(a: [DVec3; 3], b: [DVec3; 3], depth: f64) -> bool {
    let Some((first, second)) = chord(a, b, depth).zip(chord(b, a, depth)) else { return false };
    let along = (first[1] - first[0]).normalize_or_zero();
    let [from, to] = second.map(|end| (end - first[0]).dot(along));
    from.max(to).min(first[0].distance(first[1])) - from.min(to).max(0.0) > depth
}

/// Returns the segment in which a triangle meets the plane of another, if it reaches beyond `depth` on both sides.
fn chord(triangle: [DVec3; 3], plane: [DVec3; 3], depth: f64) -> Option<[DVec3; 2]> {
    // Plain arithmetic rejects most pairs first, because exact arithmetic is slow for coplanar triangles.
    let normal = area_vector(plane);
    let least = depth * normal.length();
    let straddles = |heights: [f64; 3]| heights.iter().any(|&h| h > least) && heights.iter().any(|&h| h < -least);
    if !straddles(triangle.map(|corner| normal.dot(corner - plane[0]))) {
        return None;
    }
    let heights = Some(triangle.map(|corner| height(plane, corner))).filter(|&heights| straddles(heights))?;
    let cut = sides([0, 1, 2]).into_iter().filter(|&[i, j]| (heights[i] > 0.0) != (heights[j] > 0.0));
    let mut ends = cut.map(|[i, j]| triangle[i].lerp(triangle[j], heights[i] / (heights[i] - heights[j])));
    Some([ends.next()?, ends.next()?])
}
