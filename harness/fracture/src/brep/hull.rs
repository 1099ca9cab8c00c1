//! A convex hull, in the form that a physics engine takes.

/// A convex solid whose triangles share their corners.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
#[doc(alias("ConvexHull", "ConvexPolyhedron"))]
pub struct Hull {
    /// The hull's corners.
    pub points: Vec<[f32; 3]>,
    /// The triangles, as indices of `points`, counter-clockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}
