use std::fmt;
use std::sync::Arc;

use bevy::prelude::*;
use shatterbench_fracture::{InsideUvs, Solid, Surface};

use super::meshes::joined_and_tinted;

/// The materials of one object and its pieces.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Palette {
    /// That of a box, and of a surface whose number is not in `materials`.
    pub outside: Handle<StandardMaterial>,
    /// That of the faces which a break makes. With none they have the outside's, on a pane with a brighter tint.
    pub inside: Option<Handle<StandardMaterial>>,
    /// How a texture lies on those faces.
    pub inside_uvs: InsideUvs,
    /// By the number in [`Surface::material`].
    pub materials: Vec<SurfaceMaterial>,
    /// Whether the pieces have one material whichever method makes them, as a pane's with no `inside` do.
    pub(crate) is_tinted: bool,
}

type UvMapping = Arc<dyn Fn(&mut Surface) + Send + Sync>;

/// One material of a solid.
#[derive(Clone)]
pub struct SurfaceMaterial {
    handle: Handle<StandardMaterial>,
    uv_mapping: Option<UvMapping>,
}

impl From<Handle<StandardMaterial>> for SurfaceMaterial {
    fn from(handle: Handle<StandardMaterial>) -> Self {
        Self { handle, uv_mapping: None }
    }
}

impl SurfaceMaterial {
    /// For a material that is drawn with other UVs than the solid's own. Each surface goes through this first.
    pub fn with_uv_mapping(self, mapping: impl Fn(&mut Surface) + Send + Sync + 'static) -> Self {
        Self { uv_mapping: Some(Arc::new(mapping)), ..self }
    }
}

impl PartialEq for SurfaceMaterial {
    fn eq(&self, other: &Self) -> bool {
        let address = |material: &Self| material.uv_mapping.as_ref().map(|mapping| Arc::as_ptr(mapping).cast::<()>());
        self.handle == other.handle && address(self) == address(other)
    }
}

impl fmt::Debug for SurfaceMaterial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.handle.fmt(f)
    }
}

impl Palette {
    /// One material throughout.
    pub fn new(outside: Handle<StandardMaterial>) -> Self {
        Self { outside, inside: None, inside_uvs: default(), materials: Vec::new(), is_tinted: false }
    }

    /// The material of a surface with this [`Surface::material`].
    pub fn of(&self, material: Option<usize>) -> &Handle<StandardMaterial> {
        let own = material.map_or(self.inside.as_ref(), |index| self.materials.get(index).map(|own| &own.handle));
        own.unwrap_or(&self.outside)
    }

    /// Ready to become meshes.
    pub(crate) fn surfaces_of(&self, solid: &Solid) -> Vec<Surface> {
        self.mapped(solid.surfaces_with(self.inside_uvs))
    }

    pub(super) fn mapped(&self, mut surfaces: Vec<Surface>) -> Vec<Surface> {
        for surface in &mut surfaces {
            let own = surface.material.and_then(|index| self.materials.get(index));
            own.and_then(|own| own.uv_mapping.as_ref()).into_iter().for_each(|mapping| mapping(surface));
        }
        if self.is_tinted { joined_and_tinted(surfaces) } else { surfaces }
    }
}
