//! Rules for `[[trigger]]` and `[[press]]`.

use super::fracture::validate_each_site;
use super::values::{each_within, usable_name, within};
use crate::data::lookup::{ObjectFilter, ObjectLookup};
use crate::data::scene::Scene;
use crate::data::trigger::{Press, Trigger};
use crate::error::Violation;
use crate::ranges::{COORDINATES, SIZES, TRIGGER_SITES};

impl Trigger {
    pub(crate) fn validate(&self, prefix: &str, lookup: &ObjectLookup) -> Result<(), Violation> {
        let key = |name: &str| format!("{prefix}.{name}");
        let objects = &lookup.require_matches(key("object"), &self.object, ObjectFilter::Breakable)?.objects;
        let causes = [self.collision, self.time_s.is_some(), self.key.is_some(), self.volume.is_some()];
        if causes.into_iter().filter(|is_set| *is_set).count() != 1 {
            let help = "give it one of `collision = true`, `time_s`, `key` and `volume`";
            return Err(Violation::new(key("object"), "a trigger needs exactly one cause", help));
        }
        if self.collision && (self.point.is_some() || self.speed != 0.0) {
            return Err(Violation::new(
                key("collision"),
                "a collision has its own point and speed",
                "remove `point` and `speed`",
            ));
        }
        self.time_s.map_or(Ok(()), |time_s| lookup.scene.validate_time(key("time_s"), "trigger", time_s))?;
        self.key.as_ref().map_or(Ok(()), |name| usable_name(&key("key"), name))?;
        if let Some(volume) = &self.volume {
            each_within(&key("volume.position"), &volume.position, COORDINATES)?;
            each_within(&key("volume.box"), &volume.size, SIZES)?;
        }
        match &self.by {
            Some(_) if self.volume.is_none() => {
                return Err(Violation::new(key("by"), "`by` is for a volume", "remove it"));
            }
            Some(by) if *by != self.object => lookup.require_one_match(key("by"), by, ObjectFilter::Dynamic)?,
            Some(_) => objects
                .iter()
                .try_for_each(|it| lookup.require_matches(key("by"), &it.name, ObjectFilter::Dynamic).map(drop))?,
            None => {}
        }
        each_within(&key("point"), self.point.as_deref().unwrap_or_default(), COORDINATES)?;
        within(&key("speed"), self.speed, 0.0..=100.0)?;
        self.validate_sites(&key("sites"))
    }

    fn validate_sites(&self, key: &str) -> Result<(), Violation> {
        let Some(sites) = &self.sites else { return Ok(()) };
        if self.collision {
            let help = "remove `sites`, or list them in the object's `fracture.sites`";
            return Err(Violation::new(key, "a collision can come anywhere, so it has no sites in the world", help));
        }
        if !TRIGGER_SITES.contains(&sites.len()) {
            let help = format!("list {} to {} sites", TRIGGER_SITES.start(), TRIGGER_SITES.end());
            return Err(Violation::new(key, format!("`{key}` has {} entries", sites.len()), help));
        }
        validate_each_site(key, sites)
    }
}

impl Press {
    pub(crate) fn validate(&self, prefix: &str, scene: &Scene) -> Result<(), Violation> {
        scene.validate_time(format!("{prefix}.time_s"), "press", self.time_s)?;
        let keys = || scene.triggers.iter().filter_map(|trigger| trigger.key.as_deref());
        if keys().any(|key| key.eq_ignore_ascii_case(&self.key)) {
            return Ok(());
        }
        let cause = format!("no trigger has the key `{}`", self.key);
        Err(Violation::new(format!("{prefix}.key"), cause, "add a `[[trigger]]` with that `key`"))
    }
}
