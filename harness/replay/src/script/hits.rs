//! Sweeps each ball one step ahead. Rapier's own collision event has no point, and comes only after
//! the ball has been stopped.

use bevy::ecs::system::{SystemParam, SystemState};
use bevy::prelude::*;
use bevy_rapier3d::parry::shape::Ball as Sphere;
use bevy_rapier3d::prelude::*;

use super::breaking::{LeftStanding, Standing, strike};
use super::push::{Blow, Force};
use super::queue::Doomed;
use super::{Ball, Playback, support};
use crate::cracks::CrackLog;
use crate::engine::GRAVITY;
use crate::error::Fault;
use crate::method::ActiveMethod;
use crate::recorder::{BodyId, EventLog};
use crate::{Breakable, ReplayError, STEP_S};

/// Obstacles are sought with a slightly smaller ball, so that the floor it rolls on is not one.
const OBSTACLE_RADIUS_SHARE: f32 = 0.95;

/// The straight line that a ball is about to take.
#[derive(Clone, Copy)]
pub(super) struct Path {
    pub from: Vec3,
    pub travel: Vec3,
    pub radius: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Contact {
    pub body: Entity,
    /// How far along the path, from 0 to 1.
    pub share: f32,
    pub point: Vec3,
}

impl Path {
    pub(super) fn first_contact(self, rapier: &RapierContext, among: impl Fn(Entity) -> bool) -> Option<Contact> {
        // A body that the ball is touching, but leaving, is not in its way.
        let options = ShapeCastOptions { stop_at_penetration: false, ..ShapeCastOptions::with_max_time_of_impact(1.0) };
        let filter = QueryFilter::new().predicate(&among);
        let (body, hit) =
            rapier.cast_shape(self.from, Quat::IDENTITY, self.travel, &Sphere::new(self.radius), options, filter)?;
        let centre = self.from + self.travel * hit.time_of_impact;
        let point = hit.details.map(|details| details.witness1).filter(|point| point.is_finite()).unwrap_or(centre);
        Some(Contact { body, share: hit.time_of_impact, point })
    }
}

#[derive(SystemParam)]
pub(super) struct Sweep<'w, 's> {
    rapier: ReadRapierContext<'w, 's>,
    method: Res<'w, ActiveMethod>,
    left_standing: Res<'w, LeftStanding>,
    balls: Query<'w, 's, (Entity, &'static BodyId, &'static Ball, &'static Transform, &'static Velocity)>,
    bodies: Query<'w, 's, (Option<&'static Breakable>, &'static Velocity)>,
    sound: Query<'w, 's, Has<Standing>, Without<Doomed>>,
}

/// A contact that is news: it does harm, or is the ball's first with that object.
struct Hit {
    contact: Contact,
    harm: Option<Harm>,
}

#[derive(Clone, Copy, PartialEq)]
enum Harm {
    Breaks,
    /// The piece cannot break again, but its bonds can.
    Loosens,
}

impl Sweep<'_, '_> {
    fn balls_in_order(&self) -> Vec<Entity> {
        self.balls.iter().sort::<&BodyId>().map(|(entity, ..)| entity).collect()
    }

    fn next_hit(&self, ball_entity: Entity) -> Option<Hit> {
        let rapier = self.rapier.single().ok()?;
        let (.., ball, pose, velocity) = self.balls.get(ball_entity).ok()?;
        let travel = (velocity.linear + GRAVITY * STEP_S / 2.0) * STEP_S;
        let path = Path { from: pose.translation, travel, radius: ball.radius };

        // A body that broke earlier in this frame is still in Rapier, but no longer in these queries.
        let object_of = |body| self.bodies.get(body).ok().map(|(piece, _)| piece.map(|piece| piece.object));
        let has_broken = |object| ball.broken.iter().any(|(broken, _)| *broken == object);
        let harm_to = |body| {
            let (piece, motion) = self.bodies.get(body).ok()?;
            let (piece, is_standing) = (piece.filter(|piece| !has_broken(piece.object))?, self.sound.get(body).ok()?);
            let energy_j = ball.mass_kg * velocity.linear.distance_squared(motion.linear) / 2.0;
            let loosens = is_standing && piece.stock.has_support && piece.stock.gives_way_under(energy_j);
            piece
                .breaks_under(energy_j, self.method.abilities())
                .then_some(Harm::Breaks)
                .or(loosens.then_some(Harm::Loosens))
        };
        let is_unreached = |body| object_of(body).flatten().is_some_and(|object| !ball.reached.contains(&object));
        let contact = path.first_contact(&rapier, |body| is_unreached(body) || harm_to(body).is_some())?;

        let struck = object_of(contact.body).flatten();
        let is_obstacle = |body| {
            let stood = self.left_standing.0.iter().find(|(gone, _)| *gone == body).map(|(_, object)| Some(*object));
            body != ball_entity
                && object_of(body).or(stood).is_some_and(|object| object != struck && !object.is_some_and(has_broken))
        };
        let before_contact =
            Path { travel: travel * contact.share, radius: ball.radius * OBSTACLE_RADIUS_SHARE, ..path };
        let is_blocked = contact.share > 0.0 && before_contact.first_contact(&rapier, is_obstacle).is_some();
        (!is_blocked).then(|| Hit { contact, harm: harm_to(contact.body) })
    }
}

pub(super) fn resolve_hits(world: &mut World, sweep: &mut SystemState<Sweep>) {
    for ball in sweep.get(world).map(|sweep| sweep.balls_in_order()).unwrap_or_default() {
        // One step can carry a ball through several panes. Each hit marks its object, so this ends.
        while let Some(Hit { contact, harm }) = sweep.get(world).ok().and_then(|sweep| sweep.next_hit(ball)) {
            record_first_hit(world, ball, contact, harm == Some(Harm::Breaks));
            if let Some(Err(error)) = harm.and_then(|harm| do_harm(world, ball, contact, harm)) {
                return Fault::raise(world, error);
            }
        }
    }
    world.resource_mut::<LeftStanding>().0.clear();
}

fn do_harm(
    world: &mut World,
    ball: Entity,
    Contact { body, point, .. }: Contact,
    harm: Harm,
) -> Option<Result<(), ReplayError>> {
    let (frame, object) = (world.resource::<Playback>().frame, world.get::<Breakable>(body)?.object);
    let force = Force::Ball(Blow::begin(world, ball, body, frame)?);
    if harm == Harm::Breaks {
        return Some(strike(world, body, point, force));
    }
    support::damage(world, object, point, force);
    None
}

fn record_first_hit(world: &mut World, ball: Entity, contact: Contact, breaks: bool) -> Option<()> {
    let &Breakable { object, depth, .. } = world.get(contact.body)?;
    let mut ball = world.get_mut::<Ball>(ball).filter(|ball| !ball.reached.contains(&object))?;
    ball.reached.push(object);
    let frame = world.resource::<Playback>().frame;
    world.resource_mut::<EventLog>().hit(frame, object, contact.point, depth);
    if !breaks {
        CrackLog::note(world, contact.body, contact.point, &[], &[]);
    }
    Some(())
}
