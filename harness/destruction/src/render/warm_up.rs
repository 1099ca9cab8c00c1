//! Lets the renderer compile the pipelines of pieces before any exist. A break would otherwise wait for its shaders.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::math::DVec3;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use shatterbench_fracture::Surface;

use super::batch::Skins;
use super::meshes::{Layout, Section, TINTED, layout_of, mesh_of};
use crate::{AnyMaterial, Palette};

/// Marks an entity that is drawn only for the sake of its pipeline. Despawn it once that has compiled.
#[derive(Component, Reflect, Debug, Default)]
#[reflect(Component, Default, Debug)]
pub struct StandIn;

/// Each pairing of layout and material that something can come to be drawn with.
#[derive(Debug, Clone, Default)]
pub(crate) struct Pipelines(Vec<(Layout, AnyMaterial)>);

/// A plain and a skinned triangle of each layout. While they live, so do the buffers that the layout needs.
#[derive(Resource, Default)]
struct StandInMeshes(HashMap<Layout, [Handle<Mesh>; 2]>);

impl Pipelines {
    /// Adds those of an object and of whatever pieces a method makes of it. Its surfaces are
    /// [ready to draw](super::ready_to_draw), and a box has none.
    pub(crate) fn foresee(&mut self, palette: &Palette, surfaces: &[Surface]) {
        self.add(default(), &palette.outside);
        self.add(TINTED, &palette.outside);
        self.add(default(), palette.of(None));
        for surface in surfaces {
            let layout @ [_, has_tangents, _] = layout_of(surface);
            self.add(layout, palette.of(surface.material));
            self.add([false, has_tangents, false], palette.of(None));
        }
    }

    pub(crate) fn extend(&mut self, more: &Self) {
        more.0.iter().for_each(|(layout, material)| self.add(*layout, material));
    }

    fn add(&mut self, layout: Layout, material: &AnyMaterial) {
        if !self.0.iter().any(|known| known.0 == layout && known.1.is_same_asset(material)) {
            self.0.push((layout, material.clone()));
        }
    }

    pub(crate) fn spawn_stand_ins(&self, world: &mut World) {
        world.init_resource::<StandInMeshes>();
        world.resource_scope(|world, mut meshes: Mut<StandInMeshes>| {
            for (layout, material) in &self.0 {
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
    let mut surface = Surface::new(DVec3::AXES.into(), vec![[0, 1, 2]]);
    let [second_uvs, tangents, colours] = layout.map(|has| if has { 3 } else { 0 });
    surface.normals = vec![Vec3::Y; 3];
    surface.second_uvs = vec![Vec2::ZERO; second_uvs];
    surface.tangents = vec![Vec3::X.extend(1.0); tangents];
    surface.colours = vec![Vec4::ONE; colours];
    let mut meshes = world.resource_mut::<Assets<Mesh>>();
    let sections = [Section { surface: &surface, origin: DVec3::ZERO, joint: 0 }];
    [false, true].map(|is_skinned| meshes.add(mesh_of(&sections, is_skinned)))
}
