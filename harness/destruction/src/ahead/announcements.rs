//! Forecasts hits from the blows that a game has announced.

use bevy::prelude::*;

use super::guessing::{ExpectedHit, Forecasts, is_guessable};
use crate::breaking::{blasts, requests};
use crate::budget::guesses::{ForecastSource, Guess};
use crate::impact::queue::Request;
use crate::motion::motion_of;
use crate::pose::centroid_pose;
use crate::shape::offset_from;
use crate::step::{Clocks, Moment};
use crate::{Blast, Breakable, Strike};

/// The interval at which a blow's forecast is refreshed, since the bodies that it will hit may break or move.
const REFRESH_INTERVAL_S: f64 = 0.1;
/// How long before a blow its pieces are first made. A long fuse therefore holds no memory.
const HORIZON_S: f64 = 2.0;
/// The time by which a blow may be late before it is no longer expected.
const GRACE_S: f64 = 0.25;
/// The most announcements that are active at once. Further ones are ignored.
const MAX_ANNOUNCEMENTS: usize = 1024;

/// Announces a coming blow. Trigger this event when a fuse is lit or a hammer is swung, and a method such as
/// [`Predictive`](crate::Predictive) makes the pieces ahead of the blow. Other methods ignore it.
///
/// An announcement breaks nothing: trigger the blow itself when it lands.
#[derive(Event, Reflect, Debug, Clone, Copy)]
pub struct Announce {
    blow: AnnouncedBlow,
    in_s: f32,
}

#[derive(Reflect, Debug, Clone, Copy)]
enum AnnouncedBlow {
    Blast(Blast),
    Strike(Strike),
}

impl Announce {
    /// Announces that a blast will go off after `in_s` seconds of simulated time.
    pub fn blast(blast: Blast, in_s: f32) -> Self {
        Self { blow: AnnouncedBlow::Blast(blast), in_s }
    }

    /// Announces that a body will be struck after `in_s` seconds, by a [`Strike`] or by anything else. `point` is the
    /// present world-space position of the spot that will be struck. The spot then moves with the body.
    pub fn strike(body: Entity, point: Vec3, in_s: f32) -> Self {
        Self { blow: AnnouncedBlow::Strike(Strike::new(body, point, 0.0)), in_s }
    }

    fn is_usable(&self) -> bool {
        let request = match self.blow {
            AnnouncedBlow::Blast(blast) => Request::Blast(blast),
            AnnouncedBlow::Strike(strike) => Request::Strike(strike),
        };
        requests::is_usable(&request) && self.in_s.is_finite() && self.in_s >= 0.0
    }
}

enum ExpectedBlow {
    Blast(Blast),
    /// A strike on this body, at this point in the frame of its centroid.
    Strike(Entity, Vec3),
}

struct Announcement {
    source: ForecastSource,
    blow: ExpectedBlow,
    due: Moment,
    refreshed_at: Option<Moment>,
}

#[derive(Resource, Default)]
struct Announcements {
    new: Vec<Announce>,
    active: Vec<Announcement>,
    count: u64,
}

pub(super) fn add_to(app: &mut App) {
    app.init_resource::<Announcements>().add_observer(|announce: On<Announce>, mut all: ResMut<Announcements>| {
        if !announce.is_usable() {
            error!("{:?} is left out: give it finite numbers, and no negative time", *announce);
        } else if all.new.len() + all.active.len() < MAX_ANNOUNCEMENTS {
            all.new.push(*announce);
        }
    });
}

pub(super) fn forecast(world: &mut World) {
    let Announcements { new, active, .. } = world.resource();
    if new.is_empty() && active.is_empty() {
        return;
    }
    world.resource_scope(|world, all: Mut<Announcements>| {
        let Announcements { new, active, count } = all.into_inner();
        for announce in new.drain(..) {
            *count += 1;
            active.extend(Announcement::of(world, announce, ForecastSource::Announcement(*count)));
        }
        active.retain_mut(|announcement| {
            let late_s = world.resource::<Clocks>().since_s(announcement.due);
            let hits = if late_s > GRACE_S { Some(Vec::new()) } else { announcement.refresh(world, -late_s) };
            world.resource_mut::<Forecasts>().0.extend(hits.map(|hits| (announcement.source, hits)));
            late_s <= GRACE_S
        });
    });
}

impl Announcement {
    /// Starts to track an announced blow. Returns `None` for a strike on something that cannot break.
    fn of(world: &World, Announce { blow, in_s }: Announce, source: ForecastSource) -> Option<Self> {
        let (blow, clock) = match blow {
            AnnouncedBlow::Blast(blast) => (ExpectedBlow::Blast(blast), world.resource::<Clocks>().of(None)),
            AnnouncedBlow::Strike(strike) => {
                let body = requests::struck_body(world, strike)?;
                let offset = offset_from(&centroid_pose(world, body), strike.point);
                (ExpectedBlow::Strike(body, offset), Clocks::of_body(world, body))
            }
        };
        Some(Self { source, blow, due: clock.later(in_s), refreshed_at: None })
    }

    /// Returns the hits that the blow is expected to make, or `None` if its forecast is not due for a refresh.
    fn refresh(&mut self, world: &mut World, left_s: f64) -> Option<Vec<ExpectedHit>> {
        let clocks = world.resource::<Clocks>();
        let is_fresh = self.refreshed_at.is_some_and(|moment| clocks.since_s(moment) < REFRESH_INTERVAL_S);
        if is_fresh || left_s > HORIZON_S || clocks.frames_until(self.due) == 0 {
            return None;
        }
        self.refreshed_at = Some(clocks.now_beside(self.due));
        let hits = match self.blow {
            ExpectedBlow::Strike(body, offset) => vec![(body, centroid_pose(world, body).transform_point(offset))],
            ExpectedBlow::Blast(blast) => {
                let mut hits = blasts::predict_breaks(world, blast);
                hits.retain(|(body, _)| will_stay(world, *body, left_s as f32));
                hits
            }
        };
        Some(hits.into_iter().map(|(body, point)| ExpectedHit { body, point, due: self.due }).collect())
    }
}

/// Returns whether a body can be fractured ahead, and moves so little in this time that a blast will hit the same
/// point.
fn will_stay(world: &World, body: Entity, time_s: f32) -> bool {
    world.get::<Breakable>(body).filter(|it| is_guessable(it)).is_some_and(|breakable| {
        let motion = motion_of(world, body);
        let speed = motion.linear.length() + motion.angular.length() * breakable.shape.length() as f32 / 2.0;
        speed * time_s <= Guess::tolerance_for(breakable)
    })
}
