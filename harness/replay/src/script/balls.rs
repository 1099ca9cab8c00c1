//! Firing balls, and letting them through what they have broken.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::Playback;
use super::aim::Sights;
use super::breaking::Standing;
use super::debris::Age;
use crate::Breakable;
use crate::recorder::{BodyIds, EventLog, Triangles};
use crate::stage::{Looks, to_vec3};

/// A fired ball. Objects are named by their index in the scene.
#[derive(Component, Debug)]
pub(crate) struct Ball {
    pub radius: f32,
    pub mass_kg: f32,
    /// The objects that it has reached, whole or in pieces. Each gives one `hit` event.
    pub reached: Vec<usize>,
    /// The objects that it has broken, or broken a piece of, and the frame by which it will be through.
    /// It breaks each only once; otherwise it would go on to shatter the pieces that it has just made.
    pub broken: Vec<(usize, u32)>,
}

impl Ball {
    /// Whether it is still on its way through the object that this piece came from.
    pub(super) fn passes(&self, piece: &Breakable, frame: u32) -> bool {
        self.broken.iter().any(|&(object, until)| object == piece.object && frame <= until)
    }
}

pub(super) fn fire_due_shots(
    mut commands: Commands,
    playback: Res<Playback>,
    sights: Sights,
    looks: Res<Looks>,
    mut ids: ResMut<BodyIds>,
    mut events: ResMut<EventLog>,
) {
    for (index, shot) in playback.scene.shots.iter().enumerate().filter(|(_, shot)| shot.frame() == playback.frame) {
        let (from, radius, mass_kg) = (to_vec3(shot.from), shot.radius as f32, shot.mass as f32);
        commands.spawn((
            (ids.take(), Age::from(playback.frame)),
            Ball { radius, mass_kg, reached: Vec::new(), broken: Vec::new() },
            Transform::from_translation(from).with_scale(Vec3::splat(radius)),
            (
                Mesh3d(looks.ball_mesh.clone()),
                MeshMaterial3d(looks.ball_material.clone()),
                Triangles(looks.ball_triangles),
            ),
            (RigidBody::Dynamic, Velocity::linear(sights.launch_velocity(shot, &playback.scene)), Ccd::enabled()),
            (Collider::ball(radius), ColliderScale::Absolute(Vec3::ONE), ColliderMassProperties::Mass(mass_kg)),
            ActiveHooks::FILTER_CONTACT_PAIRS,
        ));
        events.shot(playback.frame, index, from);
    }
}

/// Keeps a ball from colliding with an object that it is still on its way through. The break has
/// already shared out their momentum, and a heavy or wedged piece would stop the ball dead.
#[derive(SystemParam)]
pub(crate) struct PassThrough<'w, 's> {
    playback: Res<'w, Playback>,
    balls: Query<'w, 's, &'static Ball>,
    pieces: Query<'w, 's, &'static Breakable, Without<Standing>>,
}

impl BevyPhysicsHooks for PassThrough<'_, '_> {
    fn filter_contact_pair(&self, pair: PairFilterContextView) -> Option<SolverFlags> {
        let passes = |ball, piece| match (self.balls.get(ball), self.pieces.get(piece)) {
            (Ok(ball), Ok(piece)) => ball.passes(piece, self.playback.frame),
            _ => false,
        };
        let (a, b) = (pair.collider1(), pair.collider2());
        (!passes(a, b) && !passes(b, a)).then_some(SolverFlags::COMPUTE_IMPULSES)
    }
}
