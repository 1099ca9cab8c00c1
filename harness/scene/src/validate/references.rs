//! Rules for a step's references to its scene: a time in the run, and the name or the pattern of some objects.

use std::rc::Rc;

use super::values::within;
use crate::data::lookup::{Matches, ObjectFilter, ObjectLookup};
use crate::data::scene::Scene;
use crate::error::Violation;
use crate::pattern::match_verb;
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

impl<'a> ObjectLookup<'a> {
    /// Returns the objects that `text` names or matches, and fails unless at least one passes the filter.
    pub(super) fn require_matches(
        &self,
        key: String,
        text: &str,
        filter: ObjectFilter,
    ) -> Result<Rc<Matches<'a>>, Violation> {
        let found = self.find(text, filter);
        let (kind, remedy) = match filter {
            ObjectFilter::All => ("", None),
            ObjectFilter::Breakable => ("breakable ", None),
            ObjectFilter::Fixed => ("fixed ", None),
            ObjectFilter::Dynamic => {
                ("dynamic ", Some(("is fixed, so it enters nothing", "make it `dynamic`, or leave `by` out")))
            }
            ObjectFilter::Draggable => {
                ("", Some(("is fixed and cannot break, so there is nothing to drag", "add `dynamic = true` to it")))
            }
        };
        match (found.objects.first(), remedy) {
            (Some(first), _) if filter.admits(first) => Ok(found),
            (Some(_), Some((cause, help))) => Err(Violation::new(key, format!("`{text}` {cause}"), help)),
            _ => {
                let names = self.scene.objects.iter().filter(|it| filter.admits(it)).map(|it| it.name.as_str());
                let cause = format!("no {kind}object {} `{text}`", match_verb(text));
                Err(Violation::new(key, cause, suggestion_for_pattern(text, names)))
            }
        }
    }

    /// Checks that `text` names or matches exactly one object that passes the filter, and that the object is not
    /// repeated.
    pub(super) fn require_one_match(&self, key: String, text: &str, filter: ObjectFilter) -> Result<(), Violation> {
        let cause = match &self.require_matches(key.clone(), text, filter)?.objects[..] {
            [only] if only.repeat.is_none() => return Ok(()),
            [only] => format!("`{}` is repeated, so this names no single object", only.name),
            several => format!("`{text}` matches {} objects, and this has to be one", several.len()),
        };
        Err(Violation::new(key, cause, format!("name another, or for a shot add `each = \"{text}\"`")))
    }
}
