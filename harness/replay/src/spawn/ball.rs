//! The mesh and the material of the balls that are fired.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;
use shatterbench_destruction::StandIn;

use crate::triangles::Triangles;

const COLOUR: Color = Color::srgb(0.84, 0.37, 0.0);

/// The mesh has a radius of 1, and each ball scales it.
#[derive(Resource)]
pub(crate) struct BallModel {
    mesh: Handle<Mesh>,
    material: Handle<StandardMaterial>,
    triangles: u32,
}

impl BallModel {
    /// Inserts the resource, and spawns a stand-in so that the balls' pipeline is compiled before frame 0.
    pub(super) fn add_to(world: &mut World) {
        let sphere = Sphere::new(1.0).mesh().uv(16, 12);
        let model = Self {
            triangles: sphere.indices().map_or(0, |indices| indices.len() as u32 / 3),
            mesh: world.resource_mut::<Assets<Mesh>>().add(sphere),
            material: world.resource_mut::<Assets<StandardMaterial>>().add(COLOUR),
        };
        world.spawn((model.bundle(), StandIn, NoFrustumCulling));
        world.insert_resource(model);
    }

    pub(crate) fn bundle(&self) -> (Mesh3d, MeshMaterial3d<StandardMaterial>, Triangles) {
        (Mesh3d(self.mesh.clone()), MeshMaterial3d(self.material.clone()), Triangles(self.triangles))
    }
}
