//! Breaks a whole object at a time, at a key, or when something enters a volume.

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use shatterbench_fracture::FractureError;
use shatterbench_scene::{Cause, Scene};

use super::Playback;
use super::breaking::{Parent, strike};
use super::push::Force;
use super::queue::Doomed;
use crate::error::Fault;
use crate::method::ActiveMethod;
use crate::stage::{WholeBodies, to_vec3};
use crate::{Abilities, Breakable, Piece, ReplayError};

enum Condition {
    Frame(u32),
    /// A box's corners, and the index of the only object that counts.
    Entry([Vec3; 2], Option<usize>),
}

struct Trigger {
    object: usize,
    condition: Condition,
    point: Option<Vec3>,
    speed: f32,
    sites: Vec<Vec3>,
}

/// The triggers that have yet to fire.
#[derive(Resource)]
pub(super) struct Armed(Vec<Trigger>);

impl Armed {
    pub(super) fn of(scene: &Scene) -> Self {
        let triggers = scene.triggers.iter().filter_map(|trigger| {
            let condition = match trigger.cause(scene) {
                Cause::Frame(frame) => Condition::Frame(frame),
                Cause::Entry(volume, by) => {
                    let corners = [-0.5, 0.5].map(|side| to_vec3(volume.position) + to_vec3(volume.size) * side);
                    Condition::Entry(corners, by.and_then(|by| scene.index_of(by)))
                }
                Cause::Collision | Cause::Never => return None,
            };
            let (point, speed) = (trigger.point().map(to_vec3), trigger.speed as f32);
            let sites = trigger.sites().map(to_vec3).collect();
            Some(Trigger { object: scene.index_of(&trigger.object)?, condition, point, speed, sites })
        });
        Self(triggers.collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

type Bodies = QueryState<(Entity, &'static RigidBody, &'static Transform, &'static Velocity)>;

pub(super) fn fire_triggers(world: &mut World, bodies: &mut Bodies) {
    world.resource_scope(|world, mut armed: Mut<Armed>| {
        let (frame, wholes) = (world.resource::<Playback>().frame, &world.resource::<WholeBodies>().0);
        let is_met = |trigger: &mut Trigger| match trigger.condition {
            Condition::Frame(due) => due == frame,
            Condition::Entry(corners, by) => bodies.iter(world).any(|(body, kind, pose, velocity)| {
                let counts = *kind == RigidBody::Dynamic && by.is_none_or(|by| wholes[by] == body);
                counts && enters(corners, pose.translation, velocity.linear * crate::STEP_S)
            }),
        };
        let fired: Vec<(Entity, Trigger)> =
            armed.0.extract_if(.., is_met).map(|trigger| (wholes[trigger.object], trigger)).collect();
        for (body, Trigger { point, speed, sites, .. }) in fired {
            // Something else may have broken it first.
            let Some(pose) = world.get::<Transform>(body).filter(|_| world.get::<Doomed>(body).is_none()) else {
                continue;
            };
            let (point, force) = (point.unwrap_or(pose.translation), Force::Burst(speed));
            let broken = if sites.is_empty() {
                strike(world, body, point, force)
            } else {
                break_at_sites(world, body, point, &sites, force)
            };
            if let Err(error) = broken {
                return Fault::raise(world, error);
            }
        }
    });
}

/// Whether a trigger's sites decide this method's pieces, as a cut's plane does.
pub(crate) fn follows_sites(abilities: Abilities) -> bool {
    abilities.fractures_at_hit && abilities.breaks_solids
}

/// Like a cut, it is never put off.
fn break_at_sites(
    world: &mut World,
    body: Entity,
    point: Vec3,
    sites: &[Vec3],
    force: Force,
) -> Result<(), ReplayError> {
    let parent = Parent::of(world, body);
    let pieces = if follows_sites(world.resource::<ActiveMethod>().abilities()) {
        let sites: Vec<DVec3> = sites.iter().map(|site| parent.breakable.shape.local(&parent.pose, *site)).collect();
        cells_of(world, &parent.breakable, &sites).map_err(|error| parent.failure(error.to_string()))?
    } else {
        parent.fracture(world, &parent.impact(point))?
    };
    parent.replace(world, point, pieces, force, None);
    Ok(())
}

fn cells_of(world: &mut World, object: &Breakable, sites: &[DVec3]) -> Result<Vec<Piece>, FractureError> {
    let Some(pane) = object.plain_pane() else {
        let broken = object.solid().voronoi_at(sites, object.stock.fracture.axes)?;
        return Ok(Piece::of_broken(world, object, broken));
    };
    let sites: Vec<DVec2> = sites.iter().map(|site| site.truncate()).collect();
    Ok(Piece::of_panes(world, pane.fracture(&sites)?))
}

/// Along the whole of the coming step, in which a ball can cross a small volume.
fn enters([low, high]: [Vec3; 2], from: Vec3, travel: Vec3) -> bool {
    let (to_low, to_high) = ((low - from) / travel, (high - from) / travel);
    to_low.min(to_high).max_element().max(0.0) <= to_low.max(to_high).min_element().min(1.0)
}
