//! Gives each supported object the anchors that its pieces can touch.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy_rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use bevy_rapier3d::parry::math::Pose;
use bevy_rapier3d::prelude::Collider;
use shatterbench_destruction::Support;
use shatterbench_scene::Scene;

use crate::playback::{Objects, to_vec3};

/// Well over the gap across which a piece touches an anchor.
const RADIUS_MARGIN: f32 = 1.1;

/// A repeated anchor stands for all its copies, and each break would try every one. `radii` are those of the objects,
/// about their positions.
pub(super) fn add_supports(world: &mut World, scene: &Scene, objects: &Objects, radii: &[f32]) {
    let bounds_of = |&entity: &Entity| {
        let (collider, pose) = (world.get::<Collider>(entity)?, world.get::<Transform>(entity)?);
        Some((entity, collider.raw.compute_aabb(&Pose::from_parts(pose.translation, pose.rotation))))
    };
    let bounds: EntityHashMap<Aabb> = objects.entities.iter().filter_map(bounds_of).collect();
    for ((object, &entity), radius) in scene.objects.iter().zip(&objects.entities).zip(radii) {
        let Some(keys) = &object.support else { continue };
        let reach = Aabb::from_half_extents(to_vec3(object.position), Vec3::splat(RADIUS_MARGIN * radius));
        let anchors = keys.anchors.iter().filter_map(|name| objects.named(name));
        let mut support =
            Support::new(anchors.filter(|anchor| bounds.get(anchor).is_none_or(|it| it.intersects(&reach))));
        support.reach = keys.reach as f32;
        world.entity_mut(entity).insert(support);
    }
}
