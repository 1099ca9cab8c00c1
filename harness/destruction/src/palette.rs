//! The palette: which material each face of an object and its pieces is drawn with.

use std::fmt;
use std::sync::Arc;

use bevy::prelude::*;
use shatterbench_fracture::{InsideUvs, Surface};

use crate::AnyMaterial;

/// The materials of one object and its pieces.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Palette {
    /// The material of a box, and of a surface whose number is not in `materials`.
    pub outside: AnyMaterial,
    /// The material of the cut faces. If it is `None` they have the outside's material, which a flat pane tints
    /// brighter.
    pub inside: Option<AnyMaterial>,
    /// The texture mapping of the cut faces.
    pub inside_uvs: InsideUvs,
    /// The materials of a solid, indexed by [`Surface::material`].
    pub materials: Vec<SurfaceMaterial>,
    /// Whether cut faces share the outside's material and differ by a vertex tint, as on a flat pane with no `inside`.
    pub(crate) is_tinted: bool,
}

type UvMapping = Arc<dyn Fn(&mut Surface) + Send + Sync>;

/// One material of a solid.
#[derive(Clone)]
pub struct SurfaceMaterial {
    material: AnyMaterial,
    uv_mapping: Option<UvMapping>,
}

impl SurfaceMaterial {
    /// Creates a material that is drawn with the solid's own UVs.
    pub fn new(material: impl Into<AnyMaterial>) -> Self {
        Self { material: material.into(), uv_mapping: None }
    }

    /// Gives the material other UVs than the solid's own. Each surface goes through `mapping` before it is drawn.
    pub fn with_uv_mapping(self, mapping: impl Fn(&mut Surface) + Send + Sync + 'static) -> Self {
        Self { uv_mapping: Some(Arc::new(mapping)), ..self }
    }
}

impl PartialEq for SurfaceMaterial {
    fn eq(&self, other: &Self) -> bool {
        let address = |material: &Self| material.uv_mapping.as_ref().map(|mapping| Arc::as_ptr(mapping).cast::<()>());
        self.material == other.material && address(self) == address(other)
    }
}

impl fmt::Debug for SurfaceMaterial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.material.fmt(f)
    }
}

impl Palette {
    /// Creates a palette with one material for every face.
    pub fn new(outside: impl Into<AnyMaterial>) -> Self {
        Self { outside: outside.into(), inside: None, inside_uvs: default(), materials: Vec::new(), is_tinted: false }
    }

    /// Returns the material of a surface with this [`Surface::material`].
    pub fn of(&self, material: Option<usize>) -> &AnyMaterial {
        let own = material.map_or(self.inside.as_ref(), |index| self.materials.get(index).map(|own| &own.material));
        own.unwrap_or(&self.outside)
    }

    /// Returns whether pieces can share skinned meshes. A custom material rules that out, since its vertex shader may
    /// not support skinning.
    pub(crate) fn allows_batches(&self) -> bool {
        let all = self.materials.iter().map(|own| &own.material).chain(&self.inside).chain([&self.outside]);
        !all.into_iter().any(AnyMaterial::is_custom)
    }

    /// Gives a surface the UVs and the winding that its material expects.
    pub(crate) fn adapt(&self, surface: &mut Surface) {
        let own = surface.material.and_then(|index| self.materials.get(index));
        if let Some(mapping) = own.and_then(|own| own.uv_mapping.as_ref()) {
            mapping(surface);
        }
        if self.of(surface.material).culls_front_faces {
            surface.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
    }
}
