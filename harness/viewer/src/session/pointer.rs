//! Handles the main mouse button, which fires a ball, places a site or drags a body.

use bevy::math::{Vec2, Vec3};
use shatterbench_scene::{Action, TRIGGER_SITES};

use super::{Session, orbit};
use crate::Mode;

/// The farthest that a ball is aimed, as a multiple of the camera's distance to its target. Without a limit, a click on
/// the horizon would lob the ball high into the air.
const MAX_RANGE: f32 = 10.0;
/// The fraction of the distance to the pointer that the grabbed point moves in each frame. This smooths the mouse's
/// steps, which a throw's speed would otherwise depend on.
const GRAB_FOLLOW_SHARE: f32 = 0.4;
/// The least distance between two sites, in metres. A click nearer than this to a site is ignored.
const MIN_SITE_SPACING_M: f32 = 1e-4;

/// The point by which the user is dragging a body.
pub(super) struct Grab {
    at: Vec3,
    /// The point's distance in front of the camera, in metres.
    pub depth: f32,
}

fn to_array(point: Vec3) -> [f64; 3] {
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
        self.act(&Action::Fire { from: to_array(ray.origin), at: to_array(at) });
    }

    fn place_site(&mut self) {
        let Some(spot) = self.live.pick(self.live.ray(self.pointer)).filter(|spot| spot.is_whole_breakable) else {
            return self.notify("Sites go on a breakable object that is still whole.");
        };
        self.sites.retain(|site| site.is_on_one_body_with(&spot));
        if self.sites.len() == *TRIGGER_SITES.end() {
            return self.notify(format!("{} sites are the most. Enter breaks the object.", TRIGGER_SITES.end()));
        }
        let point = self.live.locate(&spot).unwrap_or_default();
        if self.sites().all(|site| site.distance(point) > MIN_SITE_SPACING_M) {
            self.sites.push(spot);
        }
    }

    /// Returns the current positions of the placed sites, in world coordinates.
    pub fn sites(&self) -> impl Iterator<Item = Vec3> {
        self.sites.iter().filter_map(|site| self.live.locate(site))
    }

    pub(super) fn shatter(&mut self) {
        let sites: Vec<[f64; 3]> = self.sites().map(to_array).collect();
        if sites.len() < *TRIGGER_SITES.start() {
            return self.notify(format!("Press 2, and click at least {} sites on an object.", TRIGGER_SITES.start()));
        }
        if self.act(&Action::Shatter(self.sites[0].object.clone(), sites)) {
            self.sites.clear();
            if !self.live.follows_sites() {
                self.notify(format!("`{}` cannot follow sites, and makes its own pieces.", self.method_name()));
            }
        }
    }

    fn grip(&mut self) {
        let Some(spot) = self.live.pick(self.live.ray(self.pointer)) else { return };
        let Some(at) = self.live.locate(&spot).filter(|_| spot.is_loose) else {
            return self
                .notify(format!("`{}` is fixed. Loose pieces and `dynamic` objects can be dragged.", spot.object));
        };
        let ahead = self.live.ray(Vec2::splat(0.5));
        if self.act(&Action::Grip(spot.object, to_array(at))) {
            self.grab = Some(Grab { at, depth: ahead.direction.dot(at - ahead.origin) });
        }
    }

    /// Returns the point in the world that appears at `place` in the picture, at this depth in front of the camera.
    pub(super) fn at_depth(&self, place: Vec2, depth: f32) -> Vec3 {
        let (ray, ahead) = (self.live.ray(place), self.live.ray(Vec2::splat(0.5)));
        ray.get_point(depth / ray.direction.dot(*ahead.direction))
    }

    pub(super) fn extend_drag(&mut self) {
        let Some(Grab { at, depth }) = self.grab.take() else { return };
        let at = at.lerp(self.at_depth(self.pointer, depth), GRAB_FOLLOW_SHARE);
        if self.act(&Action::Pull(to_array(at))) {
            self.grab = Some(Grab { at, depth });
        }
    }
}
