//! Rules for a step's references to its scene: a time in the run, and the name or the pattern of some objects.

use std::rc::Rc;

use super::values::within;
use crate::data::lookup::{Among, Found, Lookup};
use crate::data::scene::Scene;
use crate::error::Violation;
use crate::pattern::is_named_or_matches;
use crate::suggest::suggestion_for_pattern;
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
}

impl<'a> Lookup<'a> {
    /// The text has to stand for at least one object that the key can refer to.
    pub(super) fn validate_some(&self, key: String, text: &str, among: Among) -> Result<Rc<Found<'a>>, Violation> {
        let found = self.find(text, among);
        let (kind, remedy) = match among {
            Among::All => ("", None),
            Among::Breakable => ("breakable ", None),
            Among::Fixed => ("fixed ", None),
            Among::Dynamic => {
                ("dynamic ", Some(("is fixed, so it enters nothing", "make it `dynamic`, or leave `by` out")))
            }
            Among::Draggable => {
                ("", Some(("is fixed and cannot break, so there is nothing to drag", "add `dynamic = true` to it")))
            }
        };
        match (found.objects.first(), remedy) {
            (Some(first), _) if among.admits(first) => Ok(found),
            (Some(_), Some((cause, help))) => Err(Violation::new(key, format!("`{text}` {cause}"), help)),
            _ => {
                let names = self.scene.objects.iter().filter(|it| among.admits(it)).map(|it| it.name.as_str());
                let cause = format!("no {kind}object {} `{text}`", is_named_or_matches(text));
                Err(Violation::new(key, cause, suggestion_for_pattern(text, names)))
            }
        }
    }

    /// The text has to stand for exactly one such object.
    pub(super) fn validate_single(&self, key: String, text: &str, among: Among) -> Result<(), Violation> {
        let cause = match &self.validate_some(key.clone(), text, among)?.objects[..] {
            [only] if only.repeat.is_none() => return Ok(()),
            [only] => format!("`{}` is repeated, so this names no single object", only.name),
            several => format!("`{text}` matches {} objects, and this has to be one", several.len()),
        };
        Err(Violation::new(key, cause, format!("name another, or for a shot add `each = \"{text}\"`")))
    }
}
