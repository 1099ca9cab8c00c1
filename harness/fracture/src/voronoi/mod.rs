//! Voronoi cells of given sites: inside a convex outline in 2D, and inside a box in 3D.

pub(crate) mod cells_2d;
pub(crate) mod cells_3d;
