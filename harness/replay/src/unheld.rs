//! Finds the supported objects that nothing holds, from a scene and its files alone.

use std::collections::HashMap;
use std::iter::repeat_n;
use std::sync::Arc;

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_rapier3d::prelude::Collider;
use shatterbench_destruction::{Part, unheld};
use shatterbench_scene::{Form, Scene, list_names};

use crate::SceneFiles;
use crate::files::Geometry;
use crate::playback::{Objects, pose_of, to_vec3};

/// Returns a warning that names the objects with `support` that have no path of bonds to a fixed object. `files` are
/// this scene's.
pub fn unheld_warning(scene: &Scene, files: &SceneFiles) -> Option<String> {
    let names = unheld_names(scene, files);
    let list = list_names(names.iter().map(String::as_str));
    (!names.is_empty()).then(|| {
        format!(
            "{}: nothing holds {list}, which will hang in the air until a break, and then fall. Close the gap to a \
             fixed object, widen `support.gap`, or add that object to `support.anchors`.",
            scene.name
        )
    })
}

fn unheld_names(written: &Scene, files: &SceneFiles) -> Vec<String> {
    if written.objects.iter().all(|object| object.support.is_none()) {
        return Vec::new();
    }
    let scene = written.expanded();
    let mut world = World::new();
    let objects = Objects::new(&scene, scene.objects.iter().map(|_| world.spawn_empty().id()).collect());
    let meshes = written.objects.iter().zip(&files.meshes).flat_map(|(it, mesh)| repeat_n(mesh, it.copies() as usize));
    let (mut parts, mut shared) = (Vec::new(), HashMap::new());
    for ((object, mesh), &entity) in scene.objects.iter().zip(meshes).zip(&objects.entities) {
        let collider = match (object.form(), mesh) {
            _ if object.dynamic => None,
            (Form::Box(size), _) => Some(to_vec3(size) / 2.0).map(|half| Collider::cuboid(half.x, half.y, half.z)),
            (Form::Mesh(_), mesh) => mesh.as_ref().and_then(|mesh| {
                shared.entry(Arc::as_ptr(mesh)).or_insert_with(|| fixed_collider(&mesh.geometry)).clone()
            }),
        };
        let support = object.support.as_ref().map(|keys| objects.support_of(keys));
        parts.extend(collider.map(|collider| Part::new(entity, &collider, &pose_of(object), support)));
    }
    let indices = unheld(&parts).into_iter().filter_map(|entity| objects.index_of(entity));
    indices.map(|index| scene.objects[index].name.clone()).collect()
}

fn fixed_collider(geometry: &Geometry) -> Option<Collider> {
    let corners: Vec<DVec3> = match geometry {
        Geometry::Solid(solid) => solid.triangles().flatten().collect(),
        Geometry::Scenery(surfaces) => surfaces
            .iter()
            .flat_map(|it| it.triangles.as_flattened().iter().map(|&corner| it.positions[corner as usize]))
            .collect(),
    };
    let triangles = (0..corners.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    Collider::trimesh(corners.iter().map(|corner| corner.as_vec3()).collect(), triangles).ok()
}
