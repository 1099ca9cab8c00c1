//! A hand that carries a loose body along a path, and lets go of it.

use serde::{Deserialize, Serialize};
use shatterbench_fracture::DVec3;

use crate::Scene;
use crate::error::Violation;
use crate::scene::frame_at;
use crate::scene_rules::COORDINATES;
use crate::values::{Numbers, at_most, each_within, within};

const MAX_DRAGS: usize = 2000;
/// Ten minutes with a point in every frame, which leaves a file well within its limit.
const MAX_PATH_POINTS: usize = 36_000;

/// A `[[drag]]`. At the path's end the body keeps its velocity, so a path that ends in motion is a throw.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Drag {
    pub(crate) time_s: f64,
    /// The name of what it takes hold of, whole or a piece of it.
    pub object: String,
    pub(crate) interval_s: Option<f64>,
    pub(crate) path: Vec<Numbers<3, 3>>,
}

impl Drag {
    /// The frames in which the hand moves.
    pub fn frames(&self) -> std::ops::Range<u32> {
        let first = frame_at(self.time_s);
        first..first + self.frames_a_point() * (self.path.len() as u32 - 1)
    }

    /// Where the hand is when this frame begins.
    pub fn hand_at(&self, frame: u32) -> [f64; 3] {
        let (elapsed, each) = (frame.saturating_sub(frame_at(self.time_s)), self.frames_a_point());
        let point = |index: u32| DVec3::from(self.path[(index as usize).min(self.path.len() - 1)].padded(0.0));
        point(elapsed / each).lerp(point(elapsed / each + 1), f64::from(elapsed % each) / f64::from(each)).into()
    }

    fn frames_a_point(&self) -> u32 {
        self.interval_s.map_or(1, frame_at)
    }

    pub(crate) fn validate(&self, prefix: &str, scene: &Scene) -> Result<(), Violation> {
        let key = |name: &str| format!("{prefix}.{name}");
        scene.validate_time(key("time_s"), "drag", self.time_s)?;
        let object = scene.validate_named(key("object"), &self.object)?;
        if !object.dynamic && !object.breakable {
            let cause = format!("`{}` is fixed and cannot break, so there is nothing to drag", object.name);
            return Err(Violation::new(key("object"), cause, "add `dynamic = true` to it"));
        }
        self.interval_s.map_or(Ok(()), |interval_s| within(&key("interval_s"), interval_s, 0.01..=60.0))?;
        if self.path.len() < 2 {
            let help = "list where the hand takes hold, and then where it goes";
            return Err(Violation::new(key("path"), "a path needs at least two points", help));
        }
        let mut points = self.path.iter().enumerate();
        points.try_for_each(|(index, point)| each_within(&key(&format!("path.{index}")), point, COORDINATES))
    }
}

impl Scene {
    /// Counts the drags and their points, with those of every copy.
    pub(crate) fn validate_drag_totals(&self) -> Result<(), Violation> {
        at_most("drag", self.drags.len(), MAX_DRAGS)?;
        let copies = |drag: &Drag| self.count_copies([Some(&drag.object)].into_iter());
        let (drags, points) = (self.drags.iter().map(|drag| (copies(drag), drag.path.len())))
            .fold((0, 0), |(drags, points), (copies, length)| (drags + copies, points + copies * length));
        for (plural, count, most) in [("drags", drags, MAX_DRAGS), ("points of paths", points, MAX_PATH_POINTS)] {
            if count > most {
                let cause = format!("there would be {count} {plural} in all");
                return Err(Violation::new("drag", cause, format!("keep it to {most}")));
            }
        }
        Ok(())
    }
}
