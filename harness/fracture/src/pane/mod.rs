//! The 2D fast path: a flat convex solid that cracks straight through, so that only its outline is clipped.

pub(crate) mod extrude;
mod voronoi;

use glam::{DVec2, DVec3};

use crate::brep::hull::Hull;
use crate::error::{FractureError, check_length};
use crate::math::portable::unit_vector;
use crate::polygon::outline::Outline;
use crate::solid::Solid;
use crate::voronoi::cells_2d::voronoi_cells;
use extrude::{PieceMesh, Prism};

/// A flat convex solid: an outline in the XY plane, with a thickness along Z.
///
/// A piece keeps the coordinates of the whole pane that it came from, whose centre is the origin.
#[derive(Debug, Clone, PartialEq)]
pub struct Pane {
    outline: Outline,
    thickness: f64,
    whole_size: DVec2,
}

impl Pane {
    /// Returns a whole pane of this width and height.
    pub fn rectangle(size: DVec2, thickness: f64) -> Result<Self, FractureError> {
        check_length(thickness)?;
        Ok(Self { outline: Outline::rectangle(size)?, thickness, whole_size: size })
    }

    /// Returns a whole round pane, as a polygon of 64 sides within a circle of this diameter.
    pub fn disc(diameter: f64, thickness: f64) -> Result<Self, FractureError> {
        const SIDES: u32 = 64;
        let square = Self::rectangle(DVec2::splat(diameter), thickness)?;
        let corner = |side| unit_vector(std::f64::consts::TAU * f64::from(side) / f64::from(SIDES)) * diameter / 2.0;
        let outline = Outline::enclosing((0..SIDES).map(corner).collect()).ok_or(FractureError::Length(diameter))?;
        Ok(square.with_outline(outline))
    }

    pub(crate) fn with_outline(&self, outline: Outline) -> Self {
        Self { outline, ..*self }
    }

    /// Returns the outline of the pane's faces.
    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// Returns the distance between the pane's faces.
    pub fn thickness(&self) -> f64 {
        self.thickness
    }

    /// Returns the width and height of the whole pane, over which UVs run from 0 to 1.
    pub fn whole_size(&self) -> DVec2 {
        self.whole_size
    }

    /// Returns the pane's volume.
    pub fn volume(&self) -> f64 {
        self.outline.area() * self.thickness
    }

    /// Breaks the pane into one piece for each site that has a cell; see [`voronoi_cells`].
    pub fn fracture(&self, sites: &[DVec2]) -> Result<Vec<Pane>, FractureError> {
        let cells = voronoi_cells(&self.outline, sites)?;
        Ok(cells.into_iter().flatten().map(|outline| self.with_outline(outline)).collect())
    }

    /// Returns a closed, flat-shaded mesh with the whole pane's UVs. Its origin is the outline's centroid.
    pub fn mesh(&self) -> PieceMesh {
        Prism::of(self).mesh()
    }

    /// Returns the shape of [`Pane::mesh`] with shared corners, for a convex collider.
    pub fn hull(&self) -> Hull {
        Prism::of(self).hull()
    }

    /// Returns the pane as a solid of material 0, with the same UVs and coordinates, to be broken in three dimensions.
    pub fn solid(&self) -> Solid {
        extrude::solid(self)
    }
}

impl Solid {
    /// Returns a box of this full size round the origin, as [`Pane::solid`] makes it.
    pub fn cuboid(size: DVec3) -> Result<Self, FractureError> {
        Ok(Pane::rectangle(size.truncate(), size.z)?.solid())
    }
}
