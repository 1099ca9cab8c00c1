//! The limits of a scene. Each is well above real use, and inside what `f32` physics can hold.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::document::check_format;
use crate::error::Violation;
use crate::scene::frame_at;
use crate::suggest::suggestion;
use crate::values::{at_most, each_within, usable_name, within};
use crate::{Aim, Ball, Camera, Cut, Object, Scene, Shot};

/// The fastest shot, in metres a second.
pub const MAX_SHOT_SPEED: f64 = 2000.0;
/// The longest scene.
pub const MAX_DURATION_S: f64 = 3600.0;

pub(crate) const COORDINATES: RangeInclusive<f64> = -10_000.0..=10_000.0;
pub(crate) const MAX_OBJECTS: usize = 2000;
pub(crate) const MAX_SHOTS: usize = 2000;
const MAX_CUTS: usize = 200;
const MAX_BLASTS: usize = 200;
pub(crate) const MAX_TRIGGERS: usize = 4000;
/// Two points nearer than this give no direction.
const MIN_DISTANCE: f64 = 0.001;

impl Scene {
    pub(crate) fn validate(&self, known_methods: &[&str]) -> Result<(), Violation> {
        check_format(self.format.into())?;
        usable_name("name", &self.name)?;
        within("duration_s", self.duration_s, 0.05..=MAX_DURATION_S)?;
        if let Some(methods) = &self.methods {
            validate_methods(methods, known_methods)?;
        }
        self.camera.validate()?;
        each_within("light.direction", &self.light.direction, COORDINATES)?;
        apart("light.direction", self.light.direction, [0.0; 3], "zero")?;
        within("light.illuminance_lux", self.light.illuminance_lux, 0.001..=200_000.0)?;
        self.fracture.validate("fracture")?;
        self.materials.validate()?;

        at_most("object", self.objects.len(), MAX_OBJECTS)?;
        if self.objects.is_empty() {
            return Err(Violation::new("object", "the scene has no object", "add an `[[object]]`"));
        }
        for (index, object) in self.objects.iter().enumerate() {
            self.validate_object(index, object)?;
            if let Some(method) = &object.method {
                validate_method(&format!("object.{index}.method"), method, known_methods)?;
            }
        }
        self.ball.map_or(Ok(()), |ball| ball.validate("ball"))?;
        at_most("shot", self.shots.len(), MAX_SHOTS)?;
        for (index, shot) in self.shots.iter().enumerate() {
            self.validate_shot(&format!("shot.{index}"), shot)?;
        }
        at_most("cut", self.cuts.len(), MAX_CUTS)?;
        for (index, cut) in self.cuts.iter().enumerate() {
            self.validate_cut(&format!("cut.{index}"), cut)?;
        }
        at_most("blast", self.blasts.len(), MAX_BLASTS)?;
        for (index, blast) in self.blasts.iter().enumerate() {
            blast.validate(&format!("blast.{index}"), self)?;
        }
        at_most("trigger", self.triggers.len(), MAX_TRIGGERS)?;
        for (index, trigger) in self.triggers.iter().enumerate() {
            trigger.validate(&format!("trigger.{index}"), self)?;
        }
        at_most("press", self.presses.len(), MAX_TRIGGERS)?;
        for (index, press) in self.presses.iter().enumerate() {
            press.validate(&format!("press.{index}"), self)?;
        }
        self.validate_drag_totals()?;
        for (index, drag) in self.drags.iter().enumerate() {
            drag.validate(&format!("drag.{index}"), self)?;
        }
        self.limits.validate()?;
        self.budget.validate()?;
        self.validate_totals()
    }

    pub(crate) fn breakables(&self) -> impl Iterator<Item = &Object> {
        self.objects.iter().filter(|object| object.breakable)
    }

    fn validate_object(&self, index: usize, object: &Object) -> Result<(), Violation> {
        let key = |name: &str| format!("object.{index}.{name}");
        object.validate(&format!("object.{index}"))?;
        if self.objects[..index].iter().any(|earlier| earlier.name == object.name) {
            let cause = format!("two objects are named `{}`", object.name);
            return Err(Violation::new(key("name"), cause, "give each its own name"));
        }
        if !self.materials.names().any(|name| name == object.material) {
            let help = suggestion(&object.material, self.materials.names());
            return Err(Violation::new(key("material"), format!("unknown material `{}`", object.material), help));
        }
        let Some(support) = &object.support else { return Ok(()) };
        let holders =
            || self.objects.iter().filter(|other| !other.breakable && !other.dynamic).map(|other| other.name.as_str());
        if let Some(place) = support.anchors.iter().position(|anchor| !holders().any(|name| name == anchor)) {
            let anchor = &support.anchors[place];
            let cause = format!("no fixed, unbreakable object is named `{anchor}`");
            return Err(Violation::new(key(&format!("support.anchors.{place}")), cause, suggestion(anchor, holders())));
        }
        if self.fracture_of(object).radius.is_some() {
            return Err(Violation::new(
                key("support"),
                "support and `fracture.radius` both say what stays standing",
                "keep one of them",
            ));
        }
        Ok(())
    }

    pub(crate) fn validate_time(&self, key: String, action: &str, time_s: f64) -> Result<(), Violation> {
        within(&key, time_s, 0.0..=3600.0)?;
        if frame_at(time_s) < self.frames() {
            return Ok(());
        }
        let cause = format!("the {action} at {time_s} s comes after the scene's last frame");
        Err(Violation::new(key, cause, format!("put it before {} s, or raise `duration_s`", self.duration_s)))
    }

    pub(crate) fn validate_named(&self, key: String, name: &str) -> Result<&Object, Violation> {
        self.objects.iter().find(|object| object.name == name).ok_or_else(|| {
            let help = suggestion(name, self.objects.iter().map(|object| object.name.as_str()));
            Violation::new(key, format!("no object is named `{name}`"), help)
        })
    }

    pub(crate) fn validate_single(&self, key: String, name: &str) -> Result<(), Violation> {
        if self.validate_named(key.clone(), name)?.repeat.is_none() {
            return Ok(());
        }
        Err(Violation::new(
            key,
            format!("`{name}` is repeated, so this names no single object"),
            format!("name another, or for a shot add `each = \"{name}\"`"),
        ))
    }

    pub(crate) fn validate_target(&self, key: String, name: &str) -> Result<(), Violation> {
        if self.breakables().any(|object| object.name == name) {
            return Ok(());
        }
        let help = suggestion(name, self.breakables().map(|object| object.name.as_str()));
        Err(Violation::new(key, format!("no breakable object is named `{name}`"), help))
    }

    fn validate_cut(&self, prefix: &str, cut: &Cut) -> Result<(), Violation> {
        let key = |name: &str| format!("{prefix}.{name}");
        self.validate_time(key("time_s"), "cut", cut.time_s)?;
        self.validate_target(key("object"), &cut.object)?;
        each_within(&key("point"), cut.point.as_deref().unwrap_or_default(), COORDINATES)?;
        each_within(&key("normal"), &cut.normal, COORDINATES)?;
        apart(&key("normal"), cut.normal, [0.0; 3], "zero")?;
        within(&key("speed"), cut.speed, 0.0..=100.0)
    }

    pub(crate) fn validate_shot(&self, prefix: &str, shot: &Shot) -> Result<(), Violation> {
        let key = |name: &str| format!("{prefix}.{name}");
        self.validate_time(key("time_s"), "shot", shot.time_s)?;
        if let Some(each) = &shot.each {
            self.validate_named(key("each"), each)?;
        }
        if let Some(interval_s) = shot.interval_s {
            within(&key("interval_s"), interval_s, 0.0..=3600.0)?;
            let each = shot
                .each
                .as_ref()
                .ok_or_else(|| Violation::new(key("interval_s"), "there is only one shot", "add `each`"))?;
            let copies = self.validate_named(key("each"), each)?.copies();
            self.validate_time(key("interval_s"), "last shot", shot.time_s + interval_s * f64::from(copies - 1))?;
        }
        each_within(&key("from"), &shot.from, COORDINATES)?;
        Ball::from(shot).validate(prefix)?;
        match &shot.at {
            Aim::Point(point) => {
                each_within(&key("at"), point, COORDINATES)?;
                apart(&key("at"), *point, shot.from, "`from`")
            }
            Aim::Piece(aim) => {
                self.validate_target(key("at.of"), &aim.of)?;
                if shot.each.as_ref() == Some(&aim.of) { Ok(()) } else { self.validate_single(key("at.of"), &aim.of) }
            }
        }
    }

    /// One for each entry, or as many as the object that it names has copies.
    pub(crate) fn count_copies<'a>(&self, names: impl Iterator<Item = Option<&'a String>>) -> usize {
        let named = |name: &String| self.objects.iter().find(|object| object.name == *name);
        names.map(|name| name.and_then(named).map_or(1, |object| object.copies() as usize)).sum()
    }

    fn validate_copies(&self) -> Result<(), Violation> {
        let Some(repeated) = self.objects.iter().rposition(|object| object.repeat.is_some()) else { return Ok(()) };
        let key = format!("object.{repeated}.repeat.count");
        for (plural, count, most) in [
            ("objects", self.objects.iter().map(|object| object.copies() as usize).sum(), MAX_OBJECTS),
            ("shots", self.count_copies(self.shots.iter().map(|shot| shot.each.as_ref())), MAX_SHOTS),
            ("cuts", self.count_copies(self.cuts.iter().map(|cut| Some(&cut.object))), MAX_CUTS),
            ("triggers", self.count_copies(self.triggers.iter().map(|trigger| Some(&trigger.object))), MAX_TRIGGERS),
        ] {
            if count > most {
                return Err(Violation::new(
                    key,
                    format!("with the copies, there would be {count} {plural}"),
                    format!("keep it to {most}"),
                ));
            }
        }
        let mut names = BTreeSet::new();
        match self.objects.iter().flat_map(Object::each_copy).find(|(name, _)| !names.insert(name.clone())) {
            Some((name, _)) => Err(Violation::new(
                key,
                format!("a copy would be named `{name}`, as another object is"),
                "rename that object",
            )),
            None => Ok(()),
        }
    }

    fn validate_totals(&self) -> Result<(), Violation> {
        self.validate_copies()?;
        self.validate_piece_totals()?;
        // A ball hits each object once at most. A cut, a trigger or a blast can break any number of pieces.
        let breaks_without_balls =
            self.cuts.len() + self.triggers.len() + self.blasts.len() > 0 && self.breakables().next().is_some();
        let possible = self.count_copies(self.shots.iter().map(|shot| shot.each.as_ref()))
            * self.breakables().map(|object| object.copies() as usize).sum::<usize>();
        for (key, expected) in
            [("expect.min_breaks", self.expect.min_breaks), ("expect.min_hits", self.expect.min_hits)]
        {
            if expected as usize > possible && (!breaks_without_balls || key == "expect.min_hits") {
                let cause = format!("`{key}` is {expected}, but the shots and breakable objects allow only {possible}");
                return Err(Violation::new(
                    key,
                    cause,
                    "lower it, add a `[[shot]]`, or set `breakable = true` on an object",
                ));
            }
        }
        Ok(())
    }
}

impl Camera {
    pub(crate) fn validate(&self) -> Result<(), Violation> {
        each_within("camera.position", &self.position, COORDINATES)?;
        each_within("camera.look_at", &self.look_at, COORDINATES)?;
        apart("camera.look_at", self.look_at, self.position, "`camera.position`")
    }
}

fn validate_methods(methods: &[String], known: &[&str]) -> Result<(), Violation> {
    if methods.is_empty() {
        return Err(Violation::new("methods", "`methods` is empty", "name one, or leave the key out to run all"));
    }
    for (index, method) in methods.iter().enumerate() {
        let key = format!("methods.{index}");
        validate_method(&key, method, known)?;
        if methods[..index].contains(method) {
            return Err(Violation::new(key, format!("`{method}` is named twice"), "remove one"));
        }
    }
    Ok(())
}

fn validate_method(key: &str, method: &str, known: &[&str]) -> Result<(), Violation> {
    if known.contains(&method) {
        return Ok(());
    }
    Err(Violation::new(key, format!("unknown method `{method}`"), suggestion(method, known.iter().copied())))
}

fn apart(key: &str, point: [f64; 3], other: [f64; 3], other_name: &str) -> Result<(), Violation> {
    if point.iter().zip(other).any(|(a, b)| (a - b).abs() >= MIN_DISTANCE) {
        return Ok(());
    }
    let cause = format!("`{key}` is the same as {other_name}, which gives no direction");
    Err(Violation::new(key, cause, format!("make them differ by at least {MIN_DISTANCE}")))
}
