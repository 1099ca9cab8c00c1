//! Spawns what is there before the first shot: the camera, the light and the objects.

mod ball;
mod materials;
mod objects;
mod plugin;
mod standard_material;
mod template;

use bevy::asset::RenderAssetUsages;
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat, TextureUsages};

pub(crate) use ball::BallModel;
pub(crate) use plugin::add_destruction;
pub(crate) use template::PreparationCost;

use crate::playback::to_vec3;
use crate::{ReplayError, SceneFiles, Setup};

const SKY: Color = Color::srgb(0.87, 0.9, 0.94);
/// The brightness of the ambient light, which keeps the faces that the sun misses from being black.
const AMBIENT_BRIGHTNESS: f32 = 400.0;
/// The farthest that the near plane may be, as a share of the camera's distance to its target. Bevy's default would cut
/// into a small object that is seen from close by.
const MAX_NEAR_SHARE: f32 = 0.1;

pub(crate) fn spawn(world: &mut World, setup: &Setup, files: &SceneFiles) -> Result<PreparationCost, ReplayError> {
    BallModel::add_to(world);
    spawn_view(world, setup);
    objects::spawn(world, &setup.scene, files)
}

pub(crate) fn view_from(camera: &shatterbench_scene::Camera) -> (Projection, Transform) {
    let [position, look_at] = [camera.position, camera.look_at].map(to_vec3);
    let mut lens = PerspectiveProjection::default();
    lens.near = lens.near.min(MAX_NEAR_SHARE * position.distance(look_at));
    lens.near_clip_plane.w = -lens.near;
    (Projection::Perspective(lens), Transform::from_translation(position).looking_at(look_at, Vec3::Y))
}

fn spawn_view(world: &mut World, Setup { scene, profile, .. }: &Setup) {
    let [width, height] = profile.resolution;
    let size = Extent3d { width, height, depth_or_array_layers: 1 };
    let mut image =
        Image::new_uninit(size, TextureDimension::D2, TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
    image.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT;
    let target = RenderTarget::from(world.resource_mut::<Assets<Image>>().add(image));
    world.spawn((Camera3d::default(), view_from(&scene.camera), target, Msaa::from_samples(profile.msaa)));

    let illuminance = scene.light.illuminance_lux as f32;
    let sun = DirectionalLight { illuminance, shadow_maps_enabled: profile.shadows, ..default() };
    world.spawn((sun, Transform::default().looking_to(to_vec3(scene.light.direction), Vec3::Y)));
    world.insert_resource(ClearColor(SKY));
    world.insert_resource(GlobalAmbientLight { brightness: AMBIENT_BRIGHTNESS, ..default() });
}
