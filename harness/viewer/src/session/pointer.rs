//! What the main button does in each mode.

use bevy::math::{Vec2, Vec3};
use shatterbench_scene::{Action, TRIGGER_SITES};

use super::{Session, orbit};
use crate::Mode;

/// A ball is aimed no farther than this many times the camera's distance, or it would be lobbed at the horizon.
const MAX_RANGE: f32 = 10.0;
/// The share of the way to the pointer that the hand goes in a frame. It evens out a mouse's steps, which a
/// throw's speed would otherwise depend on.
const HAND_EAGERNESS: f32 = 0.4;
/// Nearer than this, in metres, two sites would be one.
const SAME_SITE: f32 = 1e-4;

pub(super) struct Hand {
    at: Vec3,
    /// In front of the camera.
    pub depth: f32,
}

fn listed(point: Vec3) -> [f64; 3] {
    point.as_dvec3().into()
}

impl Session {
    pub(super) fn press(&mut self) {
        match self.mode {
            Mode::Fire => self.fire(),
            Mode::Sites => self.place_site(),
            Mode::Drag => self.grip(),
        }
    }

    fn fire(&mut self) {
        let ray = self.live.ray(self.pointer);
        let range = MAX_RANGE * orbit::distance(&self.live.scene().camera);
        let struck = self.live.pick(ray).and_then(|spot| self.live.locate(&spot));
        let at = struck.filter(|point| point.distance(ray.origin) < range).unwrap_or(ray.get_point(range));
        self.act(&Action::Fire { from: listed(ray.origin), at: listed(at) });
    }

    fn place_site(&mut self) {
        let Some(spot) = self.live.pick(self.live.ray(self.pointer)).filter(|spot| spot.is_whole_breakable) else {
            return self.tell("Sites go on a breakable object that is still whole.");
        };
        self.sites.retain(|site| site.is_on_one_body_with(&spot));
        if self.sites.len() == *TRIGGER_SITES.end() {
            return self.tell(format!("{} sites are the most. Enter breaks the object.", TRIGGER_SITES.end()));
        }
        let point = self.live.locate(&spot).unwrap_or_default();
        if self.sites().all(|site| site.distance(point) > SAME_SITE) {
            self.sites.push(spot);
        }
    }

    /// Where the placed sites are now.
    pub fn sites(&self) -> impl Iterator<Item = Vec3> {
        self.sites.iter().filter_map(|site| self.live.locate(site))
    }

    pub(super) fn shatter(&mut self) {
        let sites: Vec<[f64; 3]> = self.sites().map(listed).collect();
        if sites.len() < *TRIGGER_SITES.start() {
            return self.tell(format!("Press 2, and click at least {} sites on an object.", TRIGGER_SITES.start()));
        }
        if self.act(&Action::Shatter(self.sites[0].object.clone(), sites)) {
            self.sites.clear();
            if !self.live.follows_sites() {
                self.tell(format!("`{}` cannot follow sites, and makes its own pieces.", self.method_name()));
            }
        }
    }

    fn grip(&mut self) {
        let Some(spot) = self.live.pick(self.live.ray(self.pointer)) else { return };
        let Some(at) = self.live.locate(&spot).filter(|_| spot.is_loose) else {
            return self
                .tell(format!("`{}` is fixed. Loose pieces and `dynamic` objects can be dragged.", spot.object));
        };
        let ahead = self.live.ray(Vec2::splat(0.5));
        if self.act(&Action::Grip(spot.object, listed(at))) {
            self.hand = Some(Hand { at, depth: ahead.direction.dot(at - ahead.origin) });
        }
    }

    /// The point under the pointer at this depth in front of the camera.
    pub(super) fn at_depth(&self, place: Vec2, depth: f32) -> Vec3 {
        let (ray, ahead) = (self.live.ray(place), self.live.ray(Vec2::splat(0.5)));
        ray.get_point(depth / ray.direction.dot(*ahead.direction))
    }

    /// Adds a frame to the drag, if there is one.
    pub(super) fn move_hand(&mut self) {
        let Some(Hand { at, depth }) = self.hand.take() else { return };
        let at = at.lerp(self.at_depth(self.pointer, depth), HAND_EAGERNESS);
        if self.act(&Action::Pull(listed(at))) {
            self.hand = Some(Hand { at, depth });
        }
    }
}
