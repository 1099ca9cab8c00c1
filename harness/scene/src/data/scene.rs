//! A scene, with its camera, its light and what it expects of a run.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::ball::Ball;
use super::blast::Blast;
use super::budget::Budget;
use super::cut::Cut;
use super::drag::Drag;
use super::fracture::FractureKeys;
use super::limits::Limits;
use super::lists::exactly;
use super::material::{Material, Materials};
use super::object::Object;
use super::shot::{Aim, Shot};
use super::trigger::{Press, Trigger};
use crate::time::frame_at;

/// A scripted scene. Metres, kilograms and seconds; Y is up.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    /// The file format's version.
    pub format: u32,
    /// Its name in results.
    #[serde(default)]
    pub name: String,
    /// One line for `list`.
    #[serde(default)]
    pub description: String,
    /// Simulated time.
    pub duration_s: f64,
    /// The methods to run unless the command names others; all of them if absent.
    pub methods: Option<Vec<String>>,
    /// The point of view.
    pub camera: Camera,
    /// The sun.
    #[serde(default)]
    pub light: Light,
    /// The settings of every breakable object that does not override them.
    #[serde(default)]
    pub(crate) fracture: FractureKeys,
    /// Its own materials, and its changes to the built-in ones.
    #[serde(rename = "material", default, skip_serializing_if = "Materials::is_empty")]
    pub materials: Materials,
    /// Everything that is there at the start.
    #[serde(rename = "object")]
    pub objects: Vec<Object>,
    /// What a click fires in the viewer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ball: Option<Ball>,
    /// The balls to fire.
    #[serde(rename = "shot", default)]
    pub shots: Vec<Shot>,
    /// The planes to cut with.
    #[serde(rename = "cut", default, skip_serializing_if = "Vec::is_empty")]
    pub cuts: Vec<Cut>,
    /// The explosions.
    #[serde(rename = "blast", default, skip_serializing_if = "Vec::is_empty")]
    pub blasts: Vec<Blast>,
    /// What else breaks objects.
    #[serde(rename = "trigger", default, skip_serializing_if = "Vec::is_empty")]
    pub triggers: Vec<Trigger>,
    #[serde(rename = "press", default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) presses: Vec<Press>,
    /// What is carried and thrown.
    #[serde(rename = "drag", default, skip_serializing_if = "Vec::is_empty")]
    pub drags: Vec<Drag>,
    /// The budgets of work.
    #[serde(default, skip_serializing_if = "Limits::is_empty")]
    pub limits: Limits,
    /// What must happen for a run to count.
    #[serde(default)]
    pub expect: Expect,
    /// What a candidate must stay within.
    #[serde(default, skip_serializing_if = "Budget::is_empty")]
    pub budget: Budget,
    /// What its paths are relative to.
    #[serde(skip)]
    pub folder: PathBuf,
    /// The SHA-256 that each of its meshes and textures must have, where that is known.
    #[serde(skip)]
    pub files: BTreeMap<String, String>,
    /// What loading has left out of its levels' files, or changed in them.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// A hit that comes sooner than this after its first sign leaves too little time to make pieces ahead.
const LEAST_WARNING_S: f64 = 0.1;

impl Scene {
    /// Whether a game would see one of its hits coming: a blast has a fuse, or a ball has some way to fly.
    pub fn gives_warning(&self) -> bool {
        let flight_s = |shot: &Shot| match shot.at {
            Aim::Point(at) if !shot.hitscan => {
                (0..3).map(|it| (at[it] - shot.from[it]).powi(2)).sum::<f64>().sqrt() / shot.speed
            }
            _ => 0.0,
        };
        let mut warnings_s = self.shots.iter().map(flight_s).chain(self.blasts.iter().filter_map(|blast| blast.fuse_s));
        warnings_s.any(|warning_s| warning_s >= LEAST_WARNING_S)
    }

    /// The number of frames in a run.
    pub fn frames(&self) -> u32 {
        frame_at(self.duration_s)
    }

    /// The place in `objects` of the one with this name.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.objects.iter().position(|object| object.name == name)
    }

    /// The smallest of its `[ball]` and its shots' balls, and of several the first. A hitscan shot has no body, so it
    /// counts only where there is nothing else.
    pub fn smallest_ball(&self) -> Option<Ball> {
        let shots = |hitscan| self.shots.iter().filter(move |shot| shot.hitscan == hitscan).map(Ball::from);
        let by_radius = |a: &Ball, b: &Ball| a.radius.total_cmp(&b.radius);
        self.ball.into_iter().chain(shots(false)).min_by(by_radius).or_else(|| shots(true).min_by(by_radius))
    }

    pub(crate) fn breakables(&self) -> impl Iterator<Item = &Object> {
        self.objects.iter().filter(|object| object.breakable)
    }

    /// What an object of this scene is made of.
    pub fn material_of(&self, object: &Object) -> Material {
        self.materials.get(&object.material).expect("a validated scene has the materials that it names")
    }

    /// Every method that it names: its list, and then those of its objects. A name can come several times.
    pub fn named_methods(&self) -> impl Iterator<Item = &String> {
        self.methods.iter().flatten().chain(self.objects.iter().filter_map(|object| object.method.as_ref()))
    }

    /// A record of the scene then shows the counts that were used. It means the same as before.
    pub(crate) fn write_out_defaults(&mut self) {
        if self.fracture.pieces.is_none() {
            for object in self.objects.iter_mut().filter(|object| object.breakable) {
                if let Some(pieces) = self.materials.get(&object.material).and_then(|material| material.pieces) {
                    object.fracture.get_or_insert_default().pieces.get_or_insert(pieces);
                }
            }
        }
        self.fracture.write_out_defaults();
    }
}

/// A fixed perspective camera.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Camera {
    /// Where it stands.
    #[serde(deserialize_with = "exactly")]
    pub position: [f64; 3],
    /// The point in the middle of its picture.
    #[serde(deserialize_with = "exactly")]
    pub look_at: [f64; 3],
}

/// A directional light.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Light {
    /// The way that its rays travel.
    #[serde(deserialize_with = "exactly")]
    pub direction: [f64; 3],
    /// Its strength.
    pub illuminance_lux: f64,
}

impl Default for Light {
    fn default() -> Self {
        Self { direction: [-0.5, -1.0, -0.45], illuminance_lux: 5000.0 }
    }
}

/// What a run must show to be a result.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Expect {
    /// The fewest `break` events.
    pub min_breaks: u32,
    /// The fewest `hit` events.
    pub min_hits: u32,
    /// Whether every breakable object has to break.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub all_break: bool,
}
