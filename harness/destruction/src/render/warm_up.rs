//! Lets the renderer compile the pipelines of pieces before any exist. A break would otherwise wait for its shaders.

use std::collections::BTreeSet;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use shatterbench_fracture::Surface;

use super::batch::Skins;
use super::meshes::{Layout, TINTED, blank_mesh, layout_of};
use crate::{AnyMaterial, Palette};

/// Marks an entity that exists only to make the renderer compile a pipeline. Despawn it once the pipelines have
/// compiled.
#[derive(Component, Reflect, Debug, Default)]
#[reflect(Component, Default, Debug)]
pub struct StandIn;

/// The pairs of vertex layout and material that an object or its pieces may be drawn with.
#[derive(Debug, Clone, Default)]
pub(crate) struct Pipelines {
    pairings: Vec<(Layout, AnyMaterial)>,
    /// The layouts that most of the pieces' vertices will have.
    pub(super) piece_layouts: BTreeSet<Layout>,
}

/// A plain and a skinned triangle of each layout. They keep the mesh buffers of that layout alive.
#[derive(Resource, Default)]
struct StandInMeshes(HashMap<Layout, [Handle<Mesh>; 2]>);

impl Pipelines {
    /// Adds the pipelines of an object and of any pieces that a method makes of it. The surfaces must be [ready to
    /// draw](super::ready_to_draw). A box has none.
    pub(crate) fn add_object(&mut self, palette: &Palette, surfaces: &[Surface]) {
        self.add(default(), &palette.outside);
        self.add(TINTED, &palette.outside);
        self.add(default(), palette.of(None));
        self.piece_layouts.extend(surfaces.is_empty().then(|| if palette.is_tinted { TINTED } else { default() }));
        for surface in surfaces {
            let layout @ [_, has_tangents, _] = layout_of(surface);
            self.add(layout, palette.of(surface.material));
            self.piece_layouts.extend([layout, [false, has_tangents, false]]);
            self.add([false, has_tangents, false], palette.of(None));
        }
    }

    pub(crate) fn extend(&mut self, more: &Self) {
        more.pairings.iter().for_each(|(layout, material)| self.add(*layout, material));
    }

    fn add(&mut self, layout: Layout, material: &AnyMaterial) {
        if !self.pairings.iter().any(|known| known.0 == layout && known.1.is_same_asset(material)) {
            self.pairings.push((layout, material.clone()));
        }
    }

    pub(crate) fn spawn_stand_ins(&self, world: &mut World) {
        world.init_resource::<StandInMeshes>();
        world.resource_scope(|world, mut meshes: Mut<StandInMeshes>| {
            for (layout, material) in &self.pairings {
                let triangles = meshes.0.entry(*layout).or_insert_with(|| triangles_of(world, *layout)).clone();
                let [plain, skinned] = triangles.map(|mesh| (Mesh3d(mesh), NoFrustumCulling, StandIn));
                material.spawn(world, plain);
                if !material.is_custom() {
                    let skin = world.resource::<Skins>().skin_of(&[None], None);
                    material.spawn(world, (skinned, skin));
                }
            }
        });
    }
}

fn triangles_of(world: &mut World, layout: Layout) -> [Handle<Mesh>; 2] {
    [false, true].map(|is_skinned| world.resource_mut::<Assets<Mesh>>().add(blank_mesh(layout, 3, is_skinned)))
}
