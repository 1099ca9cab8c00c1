//! The hits and the requests that the breaking system has yet to deal with.

use bevy::prelude::*;
use smallvec::SmallVec;

use crate::{Blast, Cut, Rebreak, Shatter, Strike};

#[derive(Resource, Default)]
pub(crate) struct Hits {
    /// The last step's collisions, in the order of the bodies.
    pub collisions: Vec<Collision>,
    /// What the projectiles will meet in the coming step, in their order.
    pub flights: Vec<Flight>,
    /// The most that any projectile is about to travel, in its own radii.
    pub longest_travel_radii: f32,
    /// A request stays here for as long as its entity is being prepared.
    pub requests: Vec<Request>,
}

#[derive(Clone, Copy)]
pub(crate) struct Collision {
    /// The breakable.
    pub body: Entity,
    /// The body that it met.
    pub other: Entity,
    pub point: Vec3,
    pub energy_j: f32,
}

pub(crate) struct Flight {
    pub projectile: Entity,
    pub speed: f32,
    /// The breakables that it reaches, in order, if it keeps its speed and gets through those that it can harm.
    pub contacts: SmallVec<[Contact; 2]>,
}

#[derive(Clone, Copy)]
pub(crate) struct Contact {
    pub body: Entity,
    pub object: Entity,
    /// How far along the step it comes, from 0 to 1.
    pub share: f32,
    pub point: Vec3,
    pub does_harm: bool,
}

#[derive(Debug)]
pub(crate) enum Request {
    Strike(Strike),
    Shatter(Shatter),
    Cut(Cut),
    Blast(Blast),
    Rebreak(Rebreak),
}

pub(super) fn add_to(app: &mut App) {
    fn queue<Asked: Event + Clone>(app: &mut App, request: fn(Asked) -> Request) {
        app.add_observer(move |asked: On<Asked>, mut hits: ResMut<Hits>| {
            hits.requests.push(request(asked.event().clone()))
        });
    }
    app.init_resource::<Hits>();
    queue(app, Request::Strike);
    queue(app, Request::Shatter);
    queue(app, Request::Cut);
    queue(app, Request::Blast);
    queue(app, Request::Rebreak);
}
