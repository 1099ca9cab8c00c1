//! Pieces are drawn as their prop was.

use bevy::camera::visibility::{RenderLayers, VisibilityRange};
use bevy::light::NotShadowCaster;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::pbr::{ExtendedMaterial, MaterialExtension};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, Face};
use shatterbench_destruction::prelude::*;

use crate::{PANE, count, game, model, play, smash, volume_of};

#[derive(Asset, AsBindGroup, Reflect, Clone, Default)]
struct Glow {}

impl MaterialExtension for Glow {}

type Glowing = ExtendedMaterial<StandardMaterial, Glow>;

/// Registers the material as its `MaterialPlugin` would.
fn glowing(app: &mut App) -> MeshMaterial3d<Glowing> {
    app.init_asset::<Glowing>().register_type::<MeshMaterial3d<Glowing>>();
    MeshMaterial3d(app.world_mut().resource_mut::<Assets<Glowing>>().add(Glowing::default()))
}

#[test]
fn a_custom_material_stays_on_the_prop_and_passes_to_its_pieces_unskinned() {
    for fragile in [Fragile::from_meshes(), Fragile::pane(PANE)] {
        let mut app = game();
        let (material, (mesh, _)) = (glowing(&mut app), model(&mut app, Cuboid::from_length(1.0)));
        let prop = app.world_mut().spawn((fragile, mesh, material.clone())).id();
        play(&mut app, 1);
        assert_eq!(count::<With<MeshMaterial3d<StandardMaterial>>>(&mut app), 0);
        let pieces = smash(&mut app, prop, Vec3::ZERO);
        assert!(pieces.iter().all(|piece| app.world().get(*piece) == Some(&material)));
        assert_eq!(count::<Or<(With<SkinnedMesh>, With<MeshMaterial3d<StandardMaterial>>)>>(&mut app), 0);
    }
}

#[test]
fn pieces_take_the_material_that_their_prop_has_when_it_breaks() {
    let mut app = game();
    let [old, (_, scorched)] = [(); 2].map(|()| model(&mut app, Cuboid::from_length(1.0)));
    let prop = app.world_mut().spawn((Fragile::from_meshes(), old)).id();
    play(&mut app, 1);
    app.world_mut().entity_mut(prop).insert(scorched.clone());
    let piece = smash(&mut app, prop, Vec3::ZERO)[0];
    app.world_mut().trigger(Strike::new(piece, Vec3::ZERO, 0.0));
    assert_eq!(play(&mut app, 1).len(), 2);
    let materials = app.world_mut().query::<&MeshMaterial3d<StandardMaterial>>().iter(app.world()).collect::<Vec<_>>();
    assert_eq!(materials, [&scorched; 2]);
}

#[test]
fn a_mirrored_nodes_pieces_are_wound_as_its_material_culls() {
    for (cull_mode, expected_volume) in [(Face::Front, -1.0), (Face::Back, 1.0)] {
        let mut app = game();
        let model = model(&mut app, Cuboid::from_length(1.0));
        app.world_mut().resource_mut::<Assets<StandardMaterial>>().get_mut(&model.1).unwrap().cull_mode =
            Some(cull_mode);
        let node = (model, Transform::from_scale(Vec3::new(-1.0, 1.0, 1.0)));
        let prop = app.world_mut().spawn((Fragile::from_meshes(), children![node])).id();
        smash(&mut app, prop, Vec3::ZERO);
        // Each piece is closed, so the signed volume of the triangles does not depend on where it is.
        let meshes = app.world_mut().query::<&Mesh3d>().iter(app.world()).cloned().collect::<Vec<_>>();
        let triangles = meshes
            .iter()
            .flat_map(|mesh| app.world().resource::<Assets<Mesh>>().get(mesh).unwrap().triangles().unwrap());
        let volume: f32 = triangles.map(|Triangle3d { vertices: [a, b, c] }| a.dot(b.cross(c)) / 6.0).sum();
        assert!((volume - expected_volume).abs() < 1e-4, "{cull_mode:?}: {volume}");
    }
}

/// Returns the layers of each entity that draws a piece, and whether that casts a shadow.
fn appearances_of(app: &mut App, piece: Entity) -> Vec<(RenderLayers, bool)> {
    let mut drawn = app.world_mut().query_filtered::<EntityRef, With<Mesh3d>>();
    let draws_it = |mesh: &EntityRef| match mesh.get::<SkinnedMesh>() {
        Some(skin) => skin.joints.contains(&piece),
        None => mesh.id() == piece || mesh.get() == Some(&ChildOf(piece)),
    };
    let appearance = |mesh: EntityRef| (mesh.get().cloned().unwrap_or_default(), !mesh.contains::<NotShadowCaster>());
    drawn.iter(app.world()).filter(draws_it).map(appearance).collect()
}

#[test]
fn pieces_take_their_props_layers_and_each_can_be_given_others() {
    let mut app = game();
    let [model, (_, inside)] = [(); 2].map(|()| model(&mut app, Cuboid::from_length(1.0)));
    let fragile = Fragile::from_meshes().with_radius(0.4).with_inside(inside.0);
    let prop = app.world_mut().spawn((fragile, children![(model, RenderLayers::layer(3), NotShadowCaster)])).id();
    let pieces = smash(&mut app, prop, Vec3::splat(0.5));
    // The first piece is drawn in a batch. The last is the remainder, which is drawn by itself.
    let changed = [pieces[0], pieces[pieces.len() - 1]];
    for layer in [3, 5, 0] {
        for piece in changed {
            let mut piece = app.world_mut().entity_mut(piece);
            if layer == 0 {
                piece.remove::<RenderLayers>()
            } else {
                piece.insert(RenderLayers::layer(layer))
            };
        }
        play(&mut app, 1);
        for &piece in &pieces {
            let expected = (RenderLayers::layer(if changed.contains(&piece) { layer } else { 3 }), false);
            assert_eq!(appearances_of(&mut app, piece), [expected.clone(), expected]);
        }
    }
}

#[test]
fn a_hidden_props_pieces_are_hidden() {
    let mut app = game();
    let pane = app.world_mut().spawn((Fragile::pane(PANE), Visibility::Hidden)).id();
    let pieces = smash(&mut app, pane, Vec3::ZERO);
    app.world_mut().entity_mut(pieces[0]).insert(Visibility::Inherited);
    play(&mut app, 1);
    assert_eq!([0, 1].map(|index| appearances_of(&mut app, pieces[index]).len()), [1, 0]);
}

#[test]
fn only_the_nearest_level_of_detail_is_the_solid() {
    let mut app = game();
    let [near, far] = [1.0, 1.3].map(|length| model(&mut app, Cuboid::from_length(length)));
    let levels = children![(far, VisibilityRange::abrupt(20.0, 90.0)), (near, VisibilityRange::abrupt(0.0, 20.0))];
    let prop = app.world_mut().spawn((Fragile::from_meshes(), levels)).id();
    let pieces = smash(&mut app, prop, Vec3::ZERO);
    assert!((volume_of(&app, &pieces) - 1.0).abs() < 1e-6);
}
