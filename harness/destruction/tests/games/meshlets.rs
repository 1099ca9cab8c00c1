//! A dense prop's pieces are drawn partly from meshes that were uploaded at load.

use bevy::mesh::VertexAttributeValues;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use shatterbench_destruction::*;

use crate::{BreakLog, count, game, model, play, smash, with};

/// Returns the triangles that the skins draw for each body, in that body's frame.
fn drawn(app: &mut App) -> HashMap<Entity, Vec<[Vec3; 3]>> {
    let (mut skins, mut all) = (app.world_mut().query::<(&Mesh3d, &SkinnedMesh)>(), HashMap::<_, Vec<_>>::new());
    let world = app.world();
    for (mesh, skin) in skins.iter(world) {
        let mesh = world.resource::<Assets<Mesh>>().get(mesh).unwrap();
        let bindposes = world.resource::<Assets<SkinnedMeshInverseBindposes>>().get(&skin.inverse_bindposes).unwrap();
        let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
        let Some(VertexAttributeValues::Uint8x4(joints)) = mesh.attribute(Mesh::ATTRIBUTE_JOINT_INDEX) else {
            panic!()
        };
        for corners in mesh.indices().unwrap().iter().collect::<Vec<_>>().chunks(3) {
            let joint = usize::from(joints[corners[0]][0]);
            let triangle = [0, 1, 2].map(|corner| bindposes[joint].transform_point3(positions[corners[corner]].into()));
            all.entry(skin.joints[joint]).or_default().push(triangle);
        }
    }
    all
}

fn triangles_in_meshes(app: &App) -> usize {
    app.world().resource::<Assets<Mesh>>().iter().map(|(_, mesh)| mesh.indices().unwrap().len() / 3).sum()
}

#[test]
fn each_piece_is_drawn_closed_and_in_place_while_most_triangles_are_not_made_again() {
    for radius in [None, Some(0.3)] {
        let mut app = game();
        let ball = model(&mut app, Sphere::new(1.0).mesh().ico(40).unwrap().translated_by(vec3(0.0, 1.0, 0.0)));
        let prop = app.world_mut().spawn((with(Fragile::from_meshes(), |it| it.radius = radius), ball.clone())).id();
        make_breakable(app.world_mut());
        play(&mut app, 1);
        let before = triangles_in_meshes(&app);
        let mut pieces = smash(&mut app, prop, vec3(0.0, 1.0, 1.0));
        let added = triangles_in_meshes(&app) - before;
        drop(ball);
        assert!(added < 33_620 * 2 / 3, "{added} triangles");
        if radius.is_some() {
            let rest = pieces.pop().unwrap();
            pieces.extend(smash(&mut app, rest, vec3(1.0, 1.0, 0.0)));
        }

        let drawn = drawn(&mut app);
        for piece in &pieces {
            let (triangles, body) = (&drawn[piece], app.world().get::<Breakable>(*piece).unwrap());
            assert_eq!(triangles.len() as u32, body.triangle_count());
            let mut edges = HashMap::<_, i32>::new();
            for [a, b, c] in triangles.iter().map(|corners| corners.map(|point| point.to_array().map(f32::to_bits))) {
                for (from, to) in [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| from != to) {
                    *edges.entry((from.min(to), from.max(to))).or_default() += if from < to { 1 } else { -1 };
                }
            }
            assert!(edges.values().all(|balance| *balance == 0), "a seam is open");
            let cones = triangles.iter().map(|corners| corners.map(Vec3::as_dvec3));
            let cones: Vec<_> = cones.map(|[a, b, c]| (a.dot(b.cross(c)) / 6.0, (a + b + c) / 4.0)).collect();
            let volume: f64 = cones.iter().map(|cone| cone.0).sum();
            let centroid = cones.iter().map(|(volume, centre)| volume * centre).sum::<bevy::math::DVec3>() / volume;
            assert!((volume / body.shape().volume() - 1.0).abs() < 1e-3 && centroid.length() < 1e-4, "{centroid}");
        }

        pieces.into_iter().for_each(|piece| _ = app.world_mut().despawn(piece));
        // The logged events keep the prepared prop alive.
        app.world_mut().resource_mut::<BreakLog>().0.clear();
        play(&mut app, 4);
        assert_eq!((count::<With<SkinnedMesh>>(&mut app), triangles_in_meshes(&app)), (0, 0));
    }
}
