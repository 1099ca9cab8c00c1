//! Lets the renderer compile the pipelines of pieces before any exist. A break would otherwise wait for its shaders.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::math::DVec3;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use shatterbench_fracture::Surface;

use super::batch::Skins;
use super::meshes::{Layout, TINTED, layout_of, mesh_of};
use super::palette::Palette;

/// Marks an entity that is drawn only for the sake of its pipeline. Despawn it once that has compiled.
#[derive(Component, Debug, Default)]
pub struct StandIn;

#[derive(Resource, Default)]
pub(crate) struct Pipelines {
    /// Each pairing of layout and material that can be drawn, in the order in which they were met.
    foreseen: Vec<(Layout, Handle<StandardMaterial>)>,
    known: HashSet<(Layout, AssetId<StandardMaterial>)>,
    /// A plain and a skinned triangle of each layout. While they live, so do the buffers that it needs.
    layouts: HashMap<Layout, [Handle<Mesh>; 2]>,
}

impl Pipelines {
    /// For an object with these surfaces, or a box with none, and for whatever pieces a method makes of it.
    pub(crate) fn foresee(world: &mut World, palette: &Palette, surfaces: &[Surface]) {
        let mut pairings =
            vec![(default(), &palette.outside), (TINTED, &palette.outside), (default(), palette.of(None))];
        for surface in palette.mapped(surfaces.to_vec()) {
            let layout @ [_, has_tangents, _] = layout_of(&surface);
            pairings.extend([(layout, palette.of(surface.material)), ([false, has_tangents, false], palette.of(None))]);
        }
        world.resource_scope(|world, mut pipelines: Mut<Self>| {
            for (layout, material) in pairings {
                pipelines.layouts.entry(layout).or_insert_with(|| triangles_of(world, layout));
                if pipelines.known.insert((layout, material.id())) {
                    pipelines.foreseen.push((layout, material.clone()));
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
    [&[][..], &[0; 3]].map(|joints| meshes.add(mesh_of(surface.clone(), DVec3::ZERO, joints)))
}

/// Spawns a [`StandIn`] at the origin for every pipeline that the pieces of the objects so far can come to need.
/// Call it behind a loading screen.
pub fn spawn_stand_ins(world: &mut World) {
    let (pipelines, skin) = (world.resource::<Pipelines>(), world.resource::<Skins>().stand_in());
    let of_pairing = |(layout, material): &(Layout, Handle<StandardMaterial>)| {
        let stand_in = |mesh| (Mesh3d(mesh), MeshMaterial3d(material.clone()), NoFrustumCulling, StandIn);
        pipelines.layouts[layout].clone().map(stand_in)
    };
    let pairs: Vec<_> = pipelines.foreseen.iter().map(of_pairing).collect();
    for [plain, skinned] in pairs {
        world.spawn(plain);
        world.spawn((skinned, skin.clone()));
    }
}
