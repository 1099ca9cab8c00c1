//! Rules for shots, cuts, blasts and drags.

use super::values::{apart, each_within, within};
use crate::data::ball::Ball;
use crate::data::blast::Blast;
use crate::data::cut::Cut;
use crate::data::drag::Drag;
use crate::data::lookup::{ObjectFilter, ObjectLookup};
use crate::data::scene::Scene;
use crate::data::shot::{Aim, Shot};
use crate::error::Violation;
use crate::ranges::{COORDINATES, MAX_SHOT_SPEED, MAX_SHOTS};

impl ObjectLookup<'_> {
    pub(crate) fn validate_shot(&self, prefix: &str, shot: &Shot) -> Result<(), Violation> {
        let key = |name: &str| format!("{prefix}.{name}");
        self.scene.validate_time(key("time_s"), "shot", shot.time_s)?;
        within(&key("count"), shot.rounds(), 1..=MAX_SHOTS as u32)?;
        within(&key("spread_deg"), shot.spread_deg, 0.0..=45.0)?;
        if let Some(each) = &shot.each {
            self.require_matches(key("each"), each, ObjectFilter::for_each_of(shot))?;
        }
        if let Some(interval_s) = shot.interval_s {
            within(&key("interval_s"), interval_s, 0.0..=3600.0)?;
            if shot.each.is_none() && shot.count.is_none() {
                return Err(Violation::new(key("interval_s"), "there is only one shot", "add `count` or `each`"));
            }
            let last_s = shot.time_s + interval_s * (self.count_rounds(shot) - 1) as f64;
            self.scene.validate_time(key("interval_s"), "last shot", last_s)?;
        }
        each_within(&key("from"), &shot.from, COORDINATES)?;
        Ball::from(shot).validate(prefix)?;
        match &shot.at {
            Aim::Point(point) => {
                each_within(&key("at"), point, COORDINATES)?;
                apart(&key("at"), *point, shot.from, "`from`")?;
                shot.validate_sweep(&key("sweep_to"))
            }
            Aim::Piece(_) if shot.sweep_to.is_some() => Err(Violation::new(
                key("sweep_to"),
                "`sweep_to` needs a point to start from, and `at` is a piece",
                "write `at = [x, y, z]`, or remove `sweep_to`",
            )),
            Aim::Piece(aim) if shot.each.as_ref() == Some(&aim.of) => Ok(()),
            Aim::Piece(aim) => self.require_one_match(key("at.of"), &aim.of, ObjectFilter::Breakable),
        }
    }

    pub(super) fn validate_cut(&self, prefix: &str, cut: &Cut) -> Result<(), Violation> {
        let key = |name: &str| format!("{prefix}.{name}");
        self.scene.validate_time(key("time_s"), "cut", cut.time_s)?;
        self.require_matches(key("object"), &cut.object, ObjectFilter::Breakable)?;
        each_within(&key("point"), cut.point.as_deref().unwrap_or_default(), COORDINATES)?;
        each_within(&key("normal"), &cut.normal, COORDINATES)?;
        apart(&key("normal"), cut.normal, [0.0; 3], "zero")?;
        within(&key("speed"), cut.speed, 0.0..=100.0)
    }
}

impl Shot {
    fn validate_sweep(&self, key: &str) -> Result<(), Violation> {
        let Some(last) = &self.sweep_to else { return Ok(()) };
        each_within(key, last, COORDINATES)?;
        if self.rounds() < 2 {
            return Err(Violation::new(
                key,
                "`sweep_to` is for a burst, and there is one round",
                "set `count` to 2 or more",
            ));
        }
        (1..self.rounds()).try_for_each(|round| match self.aim_of(round) {
            Aim::Point(point) => apart(key, point, self.from, &format!("`from` in round {}", round + 1)),
            Aim::Piece(_) => Ok(()),
        })
    }
}

impl Ball {
    pub(crate) fn validate(&self, prefix: &str) -> Result<(), Violation> {
        within(&format!("{prefix}.speed"), self.speed, 0.1..=MAX_SHOT_SPEED)?;
        within(&format!("{prefix}.mass"), self.mass, 0.0001..=100_000.0)?;
        within(&format!("{prefix}.radius"), self.radius, 0.0005..=10.0)
    }
}

impl Blast {
    pub(crate) fn validate(&self, prefix: &str, scene: &Scene) -> Result<(), Violation> {
        let key = |name: &str| format!("{prefix}.{name}");
        scene.validate_time(key("time_s"), "blast", self.time_s)?;
        each_within(&key("position"), &self.position, COORDINATES)?;
        within(&key("radius"), self.radius, 0.001..=10_000.0)?;
        self.fuse_s.map_or(Ok(()), |fuse_s| within(&key("fuse_s"), fuse_s, 0.0..=600.0))?;
        within(&key("energy_j"), self.energy_j, 0.001..=1e12)
    }
}

impl Drag {
    pub(crate) fn validate(&self, prefix: &str, lookup: &ObjectLookup) -> Result<(), Violation> {
        let key = |name: &str| format!("{prefix}.{name}");
        lookup.scene.validate_time(key("time_s"), "drag", self.time_s)?;
        lookup.require_matches(key("object"), &self.object, ObjectFilter::Draggable)?;
        self.interval_s.map_or(Ok(()), |interval_s| within(&key("interval_s"), interval_s, 0.01..=60.0))?;
        if self.path.len() < 2 {
            let help = "list where the hand takes hold, and then where it goes";
            return Err(Violation::new(key("path"), "a path needs at least two points", help));
        }
        let mut points = self.path.iter().enumerate();
        points.try_for_each(|(index, point)| each_within(&key(&format!("path.{index}")), point, COORDINATES))
    }
}
