//! Carries out the events that ask for a break.

use bevy::math::DVec3;
use bevy::prelude::*;

use super::blasts;
use super::cuts::{self, Bodies};
use crate::body::{Doomed, Unprepared};
use crate::breaking::Parent;
use crate::budget::{queue, runaway};
use crate::error::report;
use crate::method::Methods;
use crate::push::Force;
use crate::{Blast, Breakable, Cut, DestructionError, Shatter, Strike};

#[derive(Debug)]
enum Request {
    Strike(Strike),
    Shatter(Shatter),
    Cut(Cut),
    Blast(Blast),
}

/// Kept for the script phase, so that one finds an entity that was spawned in its own frame ready, and for as
/// long as that entity's meshes are loading.
#[derive(Resource, Default)]
struct Requests(Vec<Request>);

pub(crate) fn add_to(app: &mut App) {
    app.init_resource::<Requests>()
        .add_observer(|strike: On<Strike>, mut all: ResMut<Requests>| all.0.push(Request::Strike(*strike)))
        .add_observer(|shatter: On<Shatter>, mut all: ResMut<Requests>| all.0.push(Request::Shatter(shatter.clone())))
        .add_observer(|blast: On<Blast>, mut all: ResMut<Requests>| all.0.push(Request::Blast(*blast)))
        .add_observer(|cut: On<Cut>, mut all: ResMut<Requests>| all.0.push(Request::Cut(*cut)));
}

impl Request {
    fn target(&self) -> Option<Entity> {
        match self {
            Self::Strike(strike) | Self::Shatter(Shatter { strike, .. }) => Some(strike.body),
            Self::Cut(cut) => Some(cut.object),
            Self::Blast(_) => None,
        }
    }

    fn is_usable(&self) -> bool {
        let is_finite = |strike: &Strike| strike.point.is_finite() && strike.speed.is_finite();
        match self {
            Self::Strike(strike) => is_finite(strike),
            Self::Shatter(Shatter { strike, sites }) => is_finite(strike) && sites.iter().all(|site| site.is_finite()),
            Self::Blast(Blast { position, radius, energy_j, .. }) => {
                position.is_finite() && [radius, energy_j].iter().all(|size| size.is_finite() && **size > 0.0)
            }
            Self::Cut(Cut { point, normal, speed, .. }) => {
                point.is_none_or(Vec3::is_finite) && normal.try_normalize().is_some() && speed.is_finite()
            }
        }
    }
}

pub(crate) fn carry_out_requests(world: &mut World, bodies: &mut Bodies) {
    for request in std::mem::take(&mut world.resource_mut::<Requests>().0) {
        if !request.is_usable() {
            error!("{request:?} is left out: give it finite numbers, and no length or energy of zero");
            continue;
        }
        if request.target().is_some_and(|target| world.resource::<Unprepared>().0.contains(&target)) {
            world.resource_mut::<Requests>().0.push(request);
            continue;
        }
        let outcome = match request {
            Request::Strike(strike) if can_be_struck(world, strike.body) => {
                queue::strike(world, strike.body, strike.point, Force::Burst(strike));
                Ok(())
            }
            Request::Shatter(request) if can_be_struck(world, request.strike.body) => shatter(world, &request),
            Request::Strike(_) | Request::Shatter(_) => Ok(()),
            Request::Blast(blast) => {
                blasts::set_off(world, blast);
                Ok(())
            }
            Request::Cut(cut) => cuts::cut(world, bodies, cut),
        };
        report(world, outcome);
    }
    queue::apply_due_breaks(world);
}

fn can_be_struck(world: &World, body: Entity) -> bool {
    world.get::<Breakable>(body).is_some_and(Breakable::can_break) && world.get::<Doomed>(body).is_none()
}

fn shatter(world: &mut World, Shatter { strike, sites }: &Shatter) -> Result<(), DestructionError> {
    let Some(parent) = Parent::of(world, strike.body) else { return Ok(()) };
    if !runaway::admit(world, &parent.breakable, sites.len()) {
        return Ok(());
    }
    let _span = parent.enter_span();
    let (object, cause) = (&parent.breakable, parent.struck_at(strike.point, Force::Burst(*strike)));
    let sites: Vec<DVec3> = sites.iter().map(|site| object.shape.local(&parent.pose, *site)).collect();
    let pieces = Methods::of(world, object).fracture_at_sites(world, object, &sites, &cause.impact);
    let pieces = pieces.map_err(|error| parent.failure(error))?;
    parent.replace(world, pieces, cause);
    Ok(())
}
