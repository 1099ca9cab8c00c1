use std::sync::Arc;

use glam::{DMat3, DVec3};

use crate::bounds::Bounds;
use crate::error::{FractureError, check_length, check_position};
use crate::mass::{Moments, inertia};
use crate::pane::Pane;
use crate::part::Part;
use crate::skin::{InsideUvs, Skin};
use crate::surface::Surface;

/// A closed solid of any shape: concave, with holes and cavities, in one part or several.
///
/// A piece is a `Solid` too, so it can break again. It keeps the coordinates of the whole, and shares
/// the whole's attributes until [`Solid::surfaces`] is asked for them.
#[derive(Debug, Clone)]
pub struct Solid {
    pub(crate) skin: Arc<Skin>,
    /// Never empty. They may overlap, and each is cut on its own.
    pub(crate) parts: Vec<Part>,
}

/// One outward shell with the inward shells of its cavities. Each edge is used once in each direction.
#[derive(Debug, Clone, Default)]
pub(crate) struct ClosedPart {
    pub points: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle, its surface and its number there. That one has the same corners in the same order.
    pub sources: Vec<[u32; 2]>,
}

impl Solid {
    pub(crate) fn from_closed(surfaces: Vec<Surface>, closed: Vec<ClosedPart>) -> Self {
        let mut sources = Vec::new();
        let make_part = |part: ClosedPart| {
            let first_face = sources.len() as u32;
            sources.extend(part.sources);
            Part::whole(part.points, &part.triangles, first_face)
        };
        let parts: Vec<Part> = closed.into_iter().map(make_part).collect();
        let bounds = bounds_of(&parts);
        Self { skin: Arc::new(Skin { surfaces, sources, bounds }), parts }
    }

    /// A box of this full size round the origin, as [`Pane::solid`] makes it.
    pub fn cuboid(size: DVec3) -> Result<Self, FractureError> {
        Ok(Pane::rectangle(size.truncate(), size.z)?.solid())
    }

    /// Its volume. Where parts overlap, each counts.
    pub fn volume(&self) -> f64 {
        self.parts.iter().map(|part| part.moments.volume).sum()
    }

    /// The centre of its volume.
    pub fn centroid(&self) -> DVec3 {
        self.parts.iter().map(|part| part.moments).reduce(Moments::with).unwrap_or_default().centroid
    }

    /// Its inertia tensor about its centroid, at a density of 1.
    pub fn inertia(&self) -> DMat3 {
        inertia(self.triangles(), self.centroid())
    }

    /// The box round it.
    pub fn bounds(&self) -> Bounds {
        bounds_of(&self.parts)
    }

    /// How many separate solids it holds. A piece that has come loose has one.
    pub fn part_count(&self) -> usize {
        self.parts.len()
    }

    /// Each of its parts as a solid of its own.
    pub fn split_parts(&self) -> Vec<Solid> {
        self.parts.iter().map(|part| self.with_parts(vec![part.clone()])).collect()
    }

    /// The number of its triangles.
    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.triangles.len()).sum()
    }

    /// The corners of each triangle, counter-clockwise from outside.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.parts.iter().flat_map(Part::corners)
    }

    /// Its triangles to draw: what it has left of each original surface, then the faces that cuts made.
    ///
    /// Every surface has normals. Cut faces have UVs too, and tangents if any original surface has.
    pub fn surfaces(&self) -> Vec<Surface> {
        self.surfaces_with(InsideUvs::default())
    }

    /// The same as [`Solid::surfaces`], with the cut faces' texture placed by the caller.
    pub fn surfaces_with(&self, inside: InsideUvs) -> Vec<Surface> {
        self.skin.dress(&self.parts, inside)
    }

    /// The same solid, with every point multiplied by `scale` and then moved by `offset`.
    pub fn placed(&self, scale: f64, offset: DVec3) -> Result<Self, FractureError> {
        check_length(scale)?;
        let place = |point: DVec3| point * scale + offset;
        let bounds = Bounds { min: place(self.skin.bounds.min), max: place(self.skin.bounds.max) };
        [bounds.min, bounds.max].into_iter().try_for_each(check_position)?;

        let (mut skin, mut parts) = (Skin { bounds, ..Skin::clone(&self.skin) }, self.parts.clone());
        let positions = skin.surfaces.iter_mut().flat_map(|surface| &mut surface.positions);
        for point in positions.chain(parts.iter_mut().flat_map(|part| &mut part.shell.points)) {
            *point = place(*point);
        }
        for part in &mut parts {
            part.moments = Moments::of(part.corners());
            part.tolerance *= scale;
        }
        Ok(Self { skin: Arc::new(skin), parts })
    }

    pub(crate) fn with_parts(&self, parts: Vec<Part>) -> Self {
        Self { skin: self.skin.clone(), parts }
    }
}

fn bounds_of(parts: &[Part]) -> Bounds {
    Bounds::of(parts.iter().flat_map(|part| part.shell.points.iter().copied()))
}
