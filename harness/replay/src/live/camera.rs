//! The camera of a live replay: moving it, projecting and picking. A place in its picture runs from 0 to 1, rightwards
//! and downwards.

use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::Texture;
use bevy::render::texture::GpuImage;
use bevy_rapier3d::prelude::*;
use shatterbench_destruction::{Breakable, Frozen, Projectile};
use shatterbench_scene::InputError;

use super::Live;
use crate::engine::draw_without_simulating;
use crate::playback::{Objects, Poses};
use crate::spawn::view_from;

/// A point on a body. It moves with the body.
#[derive(Debug, Clone, PartialEq)]
pub struct Spot {
    /// The name of the object that the body is, or is a piece of.
    pub object: String,
    /// Whether the body can move.
    pub is_loose: bool,
    /// Whether the body is a breakable object that has not broken.
    pub is_whole_breakable: bool,
    body: Entity,
    on_body: Vec3,
}

impl Spot {
    /// Returns whether both spots are on the same body.
    pub fn is_on_one_body_with(&self, other: &Self) -> bool {
        self.body == other.body
    }
}

impl Live {
    /// Moves the camera, or returns an error if the new pose is not valid in a scene.
    pub fn move_camera(&mut self, camera: &shatterbench_scene::Camera) -> Result<(), InputError> {
        self.scenes_mut().into_iter().try_for_each(|scene| scene.move_camera(camera))?;
        let view = view_from(&self.scene().camera);
        let world = self.replay.app.world_mut();
        let mut cameras = world.query_filtered::<(&mut Projection, &mut Transform), With<Camera>>();
        for (mut lens, mut pose) in cameras.iter_mut(world) {
            (*lens, *pose) = view.clone();
        }
        Ok(())
    }

    /// Draws the scene in its current state, without simulating or recording a frame.
    pub fn redraw(&mut self) {
        draw_without_simulating(&mut self.replay.app);
    }

    /// Returns the texture that the frames are drawn into.
    pub fn picture(&self) -> Option<Texture> {
        let (app, world) = (&self.replay.app, self.replay.app.world());
        let target = world.try_query_filtered::<&RenderTarget, With<Camera>>()?.single(world).ok()?.as_image()?;
        Some(app.sub_app(RenderApp).world().resource::<RenderAssets<GpuImage>>().get(target)?.texture.clone())
    }

    /// Returns the camera's pose, and half the picture's size at a distance of 1, with Y downwards.
    fn lens(&self) -> (Transform, Vec2) {
        let size = UVec2::from(self.setup.profile.resolution).as_vec2();
        let half_height = (PerspectiveProjection::default().fov / 2.0).tan();
        (view_from(&self.scene().camera).1, vec2(size.x / size.y, -1.0) * half_height)
    }

    /// Returns the ray from the camera through a place in the picture.
    pub fn ray(&self, place: Vec2) -> Ray3d {
        let (pose, half) = self.lens();
        let direction = pose.rotation * ((2.0 * place - 1.0) * half).extend(-1.0);
        Ray3d::new(pose.translation, Dir3::new(direction).unwrap_or(pose.forward()))
    }

    /// Returns the place in the picture at which a point appears, or `None` if it is behind the camera.
    pub fn place_of(&self, point: Vec3) -> Option<Vec2> {
        let (pose, half) = self.lens();
        let seen = pose.rotation.inverse() * (point - pose.translation);
        (seen.z < 0.0).then(|| (seen.truncate() / -seen.z / half + 1.0) / 2.0)
    }

    /// Returns the first point at which a ray hits a body other than a ball.
    pub fn pick(&self, ray: Ray3d) -> Option<Spot> {
        let world = self.replay.app.world();
        let (simulation, colliders, bodies) = world
            .try_query::<(&RapierContextSimulation, &RapierContextColliders, &RapierRigidBodySet)>()?
            .single(world)
            .ok()?;
        let is_object = |body| world.get::<Transform>(body).is_some() && world.get::<Projectile>(body).is_none();
        let (body, distance) = RapierQueryPipeline::new_scoped(
            &simulation.broad_phase,
            colliders,
            bodies,
            &QueryFilter::new().predicate(&is_object),
            &bevy_rapier3d::parry::query::DefaultQueryDispatcher,
            |query| query.cast_ray(ray.origin, *ray.direction, f32::MAX, false),
        )?;
        let (pose, piece) = (Poses::in_world(world, body)?, world.get::<Breakable>(body));
        let object = piece.map_or(body, Breakable::object);
        Some(Spot {
            object: self.scene().objects[world.resource::<Objects>().index_of(object)?].name.clone(),
            is_loose: world.get::<RigidBody>(body) == Some(&RigidBody::Dynamic) || world.get::<Frozen>(body).is_some(),
            is_whole_breakable: object == body && piece.is_some(),
            body,
            on_body: pose.rotation.inverse() * (ray.get_point(distance) - pose.translation),
        })
    }

    /// Returns a spot's current position in the world, or `None` if its body is gone.
    pub fn locate(&self, spot: &Spot) -> Option<Vec3> {
        let pose = Poses::in_world(self.replay.app.world(), spot.body)?;
        Some(pose.translation + pose.rotation * spot.on_body)
    }
}
