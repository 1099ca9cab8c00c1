//! Rules for a step's references to its scene: a time in the run, and the name of an object.

use super::values::within;
use crate::data::object::Object;
use crate::data::scene::Scene;
use crate::error::Violation;
use crate::suggest::suggestion;
use crate::time::frame_at;

impl Scene {
    pub(super) fn validate_time(&self, key: String, action: &str, time_s: f64) -> Result<(), Violation> {
        within(&key, time_s, 0.0..=3600.0)?;
        if frame_at(time_s) < self.frames() {
            return Ok(());
        }
        let cause = format!("the {action} at {time_s} s comes after the scene's last frame");
        Err(Violation::new(key, cause, format!("put it before {} s, or raise `duration_s`", self.duration_s)))
    }

    pub(super) fn validate_named(&self, key: String, name: &str) -> Result<&Object, Violation> {
        self.objects.iter().find(|object| object.name == name).ok_or_else(|| {
            let help = suggestion(name, self.objects.iter().map(|object| object.name.as_str()));
            Violation::new(key, format!("no object is named `{name}`"), help)
        })
    }

    pub(super) fn validate_single(&self, key: String, name: &str) -> Result<(), Violation> {
        if self.validate_named(key.clone(), name)?.repeat.is_none() {
            return Ok(());
        }
        Err(Violation::new(
            key,
            format!("`{name}` is repeated, so this names no single object"),
            format!("name another, or for a shot add `each = \"{name}\"`"),
        ))
    }

    pub(super) fn validate_target(&self, key: String, name: &str) -> Result<(), Violation> {
        if self.breakables().any(|object| object.name == name) {
            return Ok(());
        }
        let help = suggestion(name, self.breakables().map(|object| object.name.as_str()));
        Err(Violation::new(key, format!("no breakable object is named `{name}`"), help))
    }
}
