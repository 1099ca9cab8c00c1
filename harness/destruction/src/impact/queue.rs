//! The hits and the requests that the breaking system has yet to deal with.

use bevy::prelude::*;
use smallvec::SmallVec;

use crate::components::projectile::Portion;
use crate::{Blast, Breakable, Cut, Hitscan, Rebreak, Shatter, Strike};

#[derive(Resource, Default)]
pub(crate) struct Hits {
    /// The last step's collisions, in `BodyId` order.
    pub collisions: Vec<Collision>,
    /// The flights that will hit something in the coming step: the projectiles' in `BodyId` order, and then the
    /// hitscans'.
    pub flights: Vec<Flight>,
    /// The hitscan shots that have yet to be swept.
    pub hitscans: Vec<Hitscan>,
    /// The longest distance that any projectile will travel in the coming step, in its own radii.
    pub longest_travel_radii: f32,
    /// The events that ask for a break. A request stays here for as long as its entity is being prepared.
    pub requests: Vec<Request>,
}

#[derive(Clone, Copy)]
pub(crate) struct Collision {
    pub body: Entity,
    pub other: Entity,
    pub point: Vec3,
    pub energy_j: f32,
}

/// The path of a projectile in one step, or of a hitscan round, with what it hits.
pub(crate) struct Flight {
    pub flier: Flier,
    pub length_m: f32,
    pub velocity: Vec3,
    /// The breakables that the round reaches, in order, if it keeps its speed and gets through those that it can harm.
    pub contacts: SmallVec<[Contact; 2]>,
}

pub(crate) enum Flier {
    /// A projectile, which flies for one step.
    Body(Entity),
    Hitscan {
        shot: Hitscan,
        /// The dynamic body in which the line ends, and its mass.
        backstop: Option<(Entity, f32)>,
    },
}

/// A hit on a breakable along a [`Flight`].
#[derive(Clone)]
pub(crate) struct Contact {
    pub body: Entity,
    /// The body as it was at the sweep. Another projectile may break it first.
    pub breakable: Breakable,
    pub portion: Portion,
    /// The position of the contact along the path, from 0 to 1.
    pub share: f32,
    pub point: Vec3,
    pub harm: Option<Harm>,
    /// The length of the projectile's line that is inside this portion of the object.
    pub depth_m: f32,
    /// The distance from the contact to where the line last leaves this portion, including any hollows.
    pub span_m: f32,
    /// Each body of this portion that the line crosses, with the length of the line inside that body.
    pub in_line: SmallVec<[(Entity, f32); 2]>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Harm {
    Breaks,
    /// The piece cannot break again, but its bonds can.
    Loosens,
    /// The piece is loose, and cannot break again. It is pushed aside as its pieces would have been.
    Scatters,
}

impl Harm {
    /// Returns what a blow of this energy does to a body whose break is not pending.
    pub(crate) fn to(body: &Breakable, is_standing: bool, energy_j: f32) -> Option<Self> {
        let harm = match (body.can_break(), is_standing) {
            (true, _) => Some(Self::Breaks),
            (false, true) => body.has_support().then_some(Self::Loosens),
            (false, false) => Some(Self::Scatters),
        };
        harm.filter(|_| body.gives_way_under(energy_j))
    }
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
    app.add_observer(|shot: On<Hitscan>, mut hits: ResMut<Hits>| hits.hitscans.push(*shot));
    queue(app, Request::Strike);
    queue(app, Request::Shatter);
    queue(app, Request::Cut);
    queue(app, Request::Blast);
    queue(app, Request::Rebreak);
}
