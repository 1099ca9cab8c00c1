//! What breaks an object, other than a ball, a cut or a blast.

use serde::{Deserialize, Serialize};

use crate::error::Violation;
use crate::fracture::validate_each_site;
use crate::scene::frame_at;
use crate::scene_rules::COORDINATES;
use crate::values::{Numbers, each_within, exactly, usable_name, within};
use crate::{SIZES, Scene};

/// How many sites a trigger can list.
pub const TRIGGER_SITES: std::ops::RangeInclusive<usize> = 2..=25;

/// A `[[trigger]]`. It has exactly one cause.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trigger {
    /// The name of what it breaks.
    pub object: String,
    #[serde(default)]
    pub(crate) collision: bool,
    pub(crate) time_s: Option<f64>,
    pub(crate) key: Option<String>,
    pub(crate) volume: Option<Volume>,
    pub(crate) by: Option<String>,
    pub(crate) point: Option<Numbers<3, 3>>,
    /// How fast the pieces leave the point.
    #[serde(default)]
    pub speed: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) sites: Option<Vec<Numbers<3, 3>>>,
}

/// A box along the world's axes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Volume {
    /// Its centre.
    #[serde(deserialize_with = "exactly")]
    pub position: [f64; 3],
    /// Its full size.
    #[serde(rename = "box", deserialize_with = "exactly")]
    pub size: [f64; 3],
}

/// A key that the script presses.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Press {
    pub time_s: f64,
    pub key: String,
}

/// When a trigger fires.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cause<'a> {
    /// Whenever the object, or a piece of it, meets something with its material's energy.
    Collision,
    /// In this frame, by the clock or by a key.
    Frame(u32),
    /// When the centre of a moving body is in the volume: of any, or of the object of this name.
    Entry(Volume, Option<&'a str>),
    /// By a key that the script never presses.
    Never,
}

impl Trigger {
    /// Where in the world the object is struck. Without a point it is struck at its centroid.
    pub fn point(&self) -> Option<[f64; 3]> {
        self.point.as_ref().map(|point| point.padded(0.0))
    }

    /// The points of the world whose cells the object breaks into. With none, the method chooses.
    pub fn sites(&self) -> impl Iterator<Item = [f64; 3]> {
        self.sites.iter().flatten().map(|site| site.padded(0.0))
    }

    /// Its cause, in a scene that may press its key.
    pub fn cause<'a>(&'a self, scene: &Scene) -> Cause<'a> {
        let presses = scene
            .presses
            .iter()
            .filter(|press| self.key.as_ref().is_some_and(|key| key.eq_ignore_ascii_case(&press.key)));
        match (self.volume, self.time_s.into_iter().chain(presses.map(|press| press.time_s)).map(frame_at).min()) {
            _ if self.collision => Cause::Collision,
            (Some(volume), _) => Cause::Entry(volume, self.by.as_deref()),
            (None, Some(frame)) => Cause::Frame(frame),
            (None, None) => Cause::Never,
        }
    }

    pub(crate) fn validate(&self, prefix: &str, scene: &Scene) -> Result<(), Violation> {
        let key = |name: &str| format!("{prefix}.{name}");
        scene.validate_target(key("object"), &self.object)?;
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
        self.time_s.map_or(Ok(()), |time_s| scene.validate_time(key("time_s"), "trigger", time_s))?;
        self.key.as_ref().map_or(Ok(()), |name| usable_name(&key("key"), name))?;
        if let Some(volume) = &self.volume {
            each_within(&key("volume.position"), &volume.position, COORDINATES)?;
            each_within(&key("volume.box"), &volume.size, SIZES)?;
        }
        match &self.by {
            Some(_) if self.volume.is_none() => {
                return Err(Violation::new(key("by"), "`by` is for a volume", "remove it"));
            }
            Some(by) if *by != self.object => scene.validate_single(key("by"), by)?,
            _ => {}
        }
        if let Some(by) =
            self.by.as_ref().filter(|by| scene.index_of(by).is_some_and(|index| !scene.objects[index].dynamic))
        {
            return Err(Violation::new(
                key("by"),
                format!("`{by}` is fixed, so it enters nothing"),
                "make it `dynamic`, or leave `by` out",
            ));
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
