//! Validates a whole scene: its own keys, then each of its tables.

use super::format::check_format;
use super::values::{apart, at_most, each_within, usable_name, within};
use crate::data::lookup::ObjectLookup;
use crate::data::scene::{Camera, Scene};
use crate::error::Violation;
use crate::ranges::{COORDINATES, MAX_BLASTS, MAX_CUTS, MAX_DURATION_S, MAX_OBJECTS, MAX_SHOTS, MAX_TRIGGERS};
use crate::suggest::suggestion;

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
        let lookup = ObjectLookup::of(self);
        for (index, object) in self.objects.iter().enumerate() {
            lookup.validate_object(index, object)?;
            if let Some(method) = &object.method {
                validate_method(&format!("object.{index}.method"), method, known_methods)?;
            }
        }
        self.objects.iter().enumerate().try_for_each(|(index, object)| lookup.validate_anchors(index, object))?;
        self.ball.map_or(Ok(()), |ball| ball.validate("ball"))?;
        at_most("shot", self.shots.len(), MAX_SHOTS)?;
        for (index, shot) in self.shots.iter().enumerate() {
            lookup.validate_shot(&format!("shot.{index}"), shot)?;
        }
        at_most("cut", self.cuts.len(), MAX_CUTS)?;
        for (index, cut) in self.cuts.iter().enumerate() {
            lookup.validate_cut(&format!("cut.{index}"), cut)?;
        }
        at_most("blast", self.blasts.len(), MAX_BLASTS)?;
        for (index, blast) in self.blasts.iter().enumerate() {
            blast.validate(&format!("blast.{index}"), self)?;
        }
        at_most("trigger", self.triggers.len(), MAX_TRIGGERS)?;
        for (index, trigger) in self.triggers.iter().enumerate() {
            trigger.validate(&format!("trigger.{index}"), &lookup)?;
        }
        at_most("press", self.presses.len(), MAX_TRIGGERS)?;
        for (index, press) in self.presses.iter().enumerate() {
            press.validate(&format!("press.{index}"), self)?;
        }
        self.validate_drag_totals()?;
        for (index, drag) in self.drags.iter().enumerate() {
            drag.validate(&format!("drag.{index}"), &lookup)?;
        }
        self.limits.validate()?;
        self.budget.validate()?;
        self.validate_totals()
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
