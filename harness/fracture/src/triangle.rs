//! Where a point lies in relation to one triangle.

use glam::DVec3;

/// A point's height over a triangle times twice that one's area. Its sign is exact.
pub(crate) fn height(triangle: [DVec3; 3], point: DVec3) -> f64 {
    let exact = |DVec3 { x, y, z }| robust::Coord3D { x, y, z };
    let [a, b, c] = triangle.map(exact);
    -robust::orient3d(a, b, c, exact(point))
}

/// The triangle's nearest point. The triangle may have no area.
pub(crate) fn nearest_in([a, b, c]: [DVec3; 3], point: DVec3) -> DVec3 {
    let edges = [(a, b), (b, c), (c, a)];
    if let Some(normal) = (b - a).cross(c - a).try_normalize()
        && edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= 0.0)
    {
        return point - normal * (point - a).dot(normal);
    }
    let on_edge = |(from, to): (DVec3, DVec3)| {
        let share = (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
        from.lerp(to, share.clamp(0.0, 1.0))
    };
    let by_distance = |a: &DVec3, b: &DVec3| a.distance_squared(point).total_cmp(&b.distance_squared(point));
    edges.map(on_edge).into_iter().min_by(by_distance).unwrap_or(a)
}
