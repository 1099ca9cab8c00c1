//! A solid and what it holds: its parts, the original mesh's attributes, and where the parts touch and overlap.
//!
//! The operations on a solid are in the folders named for them: `repair`, `prepare`, `fracture` and `collider`.

pub(crate) mod adjacency;
pub(crate) mod attributes;
pub(crate) mod contacts;
pub(crate) mod overlap;
pub(crate) mod prepared;
pub(crate) mod surface;

use std::borrow::Cow;
use std::sync::Arc;

use glam::{DMat3, DVec3};

use crate::brep::hull::Hull;
use crate::brep::intact::Intact;
use crate::brep::part::Part;
use crate::brep::polyhedron::Polyhedron;
use crate::brep::shell::Shell;
use crate::math::bounds::Bounds;
use crate::math::mass::Moments;
use attributes::{InsideUvs, OriginalMesh};
use contacts::Contacts;
use overlap::{COARSE_CROSSINGS, UnionMass};
use prepared::Prepared;
use surface::Surface;

/// The widest gap across which parts touch, as a share of the unbroken solid's diagonal. It is too narrow to see.
pub(crate) const TOUCHING_GAP_SHARE: f64 = 1e-3;

/// A closed solid of any shape: concave, with holes and cavities, in one part or several.
///
/// A piece is a `Solid` too, so it can break again. It keeps the coordinates of the unbroken solid, and shares that
/// solid's attributes until [`Solid::surfaces`] is asked for them.
#[derive(Debug, Clone)]
#[doc(alias("mesh", "fragment", "chunk"))]
pub struct Solid {
    pub(crate) original: Arc<OriginalMesh>,
    /// The parts, of which there is at least one. They may overlap, and each is cut on its own.
    pub(crate) parts: Vec<Part>,
    /// The mass properties with overlaps counted once. `None` if no overlap is known.
    pub(crate) union: Option<UnionMass>,
    /// Whether the solid is a piece that came loose as one body.
    pub(crate) is_piece: bool,
    pub(crate) prepared: Option<Arc<Prepared>>,
    /// The convex hulls of the unbroken solid, once it is prepared. `None` for pieces.
    pub(crate) own_hulls: Option<Arc<[Hull]>>,
    /// The parts without tiles, of an unbroken solid or of the core of a partial fracture. They keep the order of
    /// the triangles, which seeded sites depend on.
    pub(crate) untiled: Option<Arc<Vec<Part>>>,
}

impl Solid {
    /// Returns a solid whose overlap is not yet estimated. `crosses_itself` says whether any polyhedron
    /// self-intersects.
    pub(crate) fn from_closed(surfaces: Vec<Surface>, closed: Vec<Polyhedron>, crosses_itself: bool) -> Self {
        let mut sources = Vec::new();
        let parts: Vec<Part> =
            closed.into_iter().flat_map(|part| Part::whole(Shell::of_polyhedron(part, &mut sources))).collect();
        let original = Arc::new(OriginalMesh { surfaces, sources, bounds: bounds_of(&parts), crosses_itself });
        Self::of_parts(original, parts)
    }

    /// Returns a whole, unprepared solid whose overlap is not yet estimated.
    pub(crate) fn of_parts(original: Arc<OriginalMesh>, parts: Vec<Part>) -> Self {
        Self { original, parts, union: None, is_piece: false, prepared: None, own_hulls: None, untiled: None }
    }

    /// Returns the solid's volume. Where parts overlap, that space counts once.
    ///
    /// An overlap is estimated: to about 0.1% of a whole solid's volume, and 3% of one piece's.
    /// The pieces of a break add up to the whole.
    pub fn volume(&self) -> f64 {
        self.union.map_or_else(|| self.gross().volume, |union| union.volume)
    }

    /// Returns the centre of the solid's volume.
    #[doc(alias = "center_of_mass")]
    pub fn centroid(&self) -> DVec3 {
        self.union.map_or_else(|| self.gross().centroid, |union| union.centroid)
    }

    /// Returns the solid's inertia tensor about its centroid, at a density of 1.
    pub fn inertia(&self) -> DMat3 {
        self.union.map_or_else(|| Part::inertia(&self.parts, self.centroid()), |union| union.inertia)
    }

    /// Returns the volume and the centroid with each part counted in full, overlaps included.
    pub(crate) fn gross(&self) -> Moments {
        Part::gross(&self.parts)
    }

    /// Returns the box round the solid.
    pub fn bounds(&self) -> Bounds {
        bounds_of(&self.parts)
    }

    /// Returns how many closed surfaces the solid was modelled as, whether or not they touch. A piece that has come
    /// loose is one part, whatever it was cut from.
    pub fn part_count(&self) -> usize {
        if self.is_piece { 1 } else { self.parts.len() }
    }

    /// Returns the number of the solid's triangles.
    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(Part::triangle_count).sum()
    }

    /// Returns the corners of each triangle, counter-clockwise from outside.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.ordered_parts().iter().flat_map(Part::corners)
    }

    /// Returns the triangles to draw: what the solid has left of each original surface, then the faces that cuts made.
    ///
    /// Every surface has normals. Cut faces have UVs too, and tangents if any original surface has.
    #[doc(alias = "render_mesh")]
    pub fn surfaces(&self) -> Vec<Surface> {
        self.surfaces_with(InsideUvs::default())
    }

    /// Returns the same as [`Solid::surfaces`], with the cut faces' texture placed by the caller.
    pub fn surfaces_with(&self, inside: InsideUvs) -> Vec<Surface> {
        self.original.interpolate_attributes(self.ordered_parts(), inside, None)
    }

    /// Returns the render surface of each meshlet, by its number. Those of one original surface follow each other.
    ///
    /// A meshlet is a small, compact set of original triangles. Only a dense solid has them, once it is
    /// [prepared](Solid::prepared), and its pieces share them. An engine can upload them once, at load.
    pub fn meshlets(&self) -> Vec<Surface> {
        let mut meshlets = Vec::new();
        for tiling in self.prepared.iter().flat_map(|prepared| &prepared.tilings) {
            let all = Intact::all_of(tiling.clone());
            meshlets.extend(all.meshlets().map(|(number, tiles)| (number, self.original.surface_of_tiles(tiles))));
        }
        meshlets.sort_by_key(|(number, _)| *number);
        meshlets.into_iter().map(|(_, surface)| surface).collect()
    }

    /// Returns the numbers of the [meshlets](Solid::meshlets) that the solid holds whole, in order, and the surfaces of
    /// all its other triangles. Together they draw the triangles of [`Solid::surfaces_with`].
    pub fn surfaces_beside_meshlets(&self, inside: InsideUvs) -> (Vec<u32>, Vec<Surface>) {
        let mut whole = Vec::new();
        let surfaces = self.original.interpolate_attributes(&self.parts, inside, Some(&mut whole));
        whole.sort_unstable();
        (whole, surfaces)
    }

    /// Returns the solid's parts, with their triangles in the order that they had before the solid was prepared.
    pub(crate) fn ordered_parts(&self) -> &[Part] {
        self.untiled.as_deref().unwrap_or(&self.parts)
    }

    /// Returns the solid with its triangles in the order that they would have if they had never been tiled.
    pub(crate) fn in_face_order(self) -> Self {
        let Cow::Owned(mut parts) = self.flattened_parts() else { return self };
        parts.sort_by_key(|part| (part.source_part, part.faces.first().copied()));
        Self { untiled: Some(Arc::new(parts)), ..self }
    }

    /// Returns the solid's parts, with a ring for every face.
    pub(crate) fn flattened_parts(&self) -> Cow<'_, [Part]> {
        match self.ordered_parts() {
            parts if parts.iter().all(|part| part.shell.intact.is_empty()) => parts.into(),
            parts => parts.iter().map(|part| part.with_shell(part.shell.flattened())).collect(),
        }
    }

    pub(crate) fn with_parts(&self, parts: Vec<Part>) -> Self {
        Self { prepared: self.prepared.clone(), ..Self::of_parts(self.original.clone(), parts) }
    }

    pub(crate) fn may_overlap(&self) -> bool {
        self.parts.len() > 1 || self.original.crosses_itself
    }

    /// Returns the widest gap across which the solid's parts touch.
    pub(crate) fn gap(&self) -> f64 {
        TOUCHING_GAP_SHARE * self.original.bounds.diagonal()
    }

    pub(crate) fn tolerance(&self) -> f64 {
        self.parts.iter().map(|part| part.tolerance).fold(0.0, f64::max)
    }

    pub(crate) fn contacts(&self) -> Option<&Contacts> {
        self.prepared.as_ref().map(|prepared| &prepared.contacts)
    }

    /// Estimates the parts' overlap from the samples that they carry, so that the mass properties count it once.
    pub(crate) fn with_overlap_from_samples(mut self) -> Self {
        let samples = self
            .parts
            .iter()
            .flat_map(|part| &part.samples)
            .map(|sample| (sample.middle, sample.volume, sample.length));
        self.union = UnionMass::without_excess(&self.parts, samples);
        self
    }

    /// Estimates the parts' overlap along a grid of lines that cross the surface about `crossings` times.
    pub(crate) fn with_overlap_estimated(mut self, crossings: usize) -> Self {
        if self.may_overlap() {
            self.union = UnionMass::of(self.ordered_parts(), crossings.max(COARSE_CROSSINGS), self.tolerance());
        }
        self
    }
}

/// Serialises the solid without what [`Solid::prepared`] added.
#[cfg(feature = "serde")]
impl serde::Serialize for Solid {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&*self.original, self.flattened_parts(), self.union, self.is_piece).serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Solid {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (original, mut parts, union, is_piece): (_, Vec<Part>, _, _) =
            serde::Deserialize::deserialize(deserializer)?;
        parts.iter_mut().for_each(|part| part.bounds = part.shell.bounds());
        Ok(Self { union, is_piece, ..Self::of_parts(Arc::new(original), parts) })
    }
}

fn bounds_of(parts: &[Part]) -> Bounds {
    Bounds::of(parts.iter().flat_map(|part| [part.bounds.min, part.bounds.max]))
}
