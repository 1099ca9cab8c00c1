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
use super::limits::SceneLimits;
use super::lists::exactly;
use super::material::{Material, Materials};
use super::object::Object;
use super::shot::{Aim, Shot};
use super::trigger::{Press, Trigger};
use crate::time::frame_at;

/// A scripted scene. Its units are metres, kilograms and seconds, and Y is up.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    /// The file format's version.
    pub format: u32,
    /// The scene's name in results.
    #[serde(default)]
    pub name: String,
    /// A one-line description, which `list` prints.
    #[serde(default)]
    pub description: String,
    /// The simulated length of a run, in seconds.
    pub duration_s: f64,
    /// The methods to run unless the command names others; all of them if absent.
    pub methods: Option<Vec<String>>,
    /// The camera from which the scene is drawn.
    pub camera: Camera,
    /// The scene's one directional light.
    #[serde(default)]
    pub light: Light,
    /// The fracture settings of every breakable object that does not override them.
    #[serde(default)]
    pub(crate) fracture: FractureKeys,
    /// The scene's own materials, and its changes to the built-in ones.
    #[serde(rename = "material", default, skip_serializing_if = "Materials::is_empty")]
    pub materials: Materials,
    /// The objects that exist at the start.
    #[serde(rename = "object")]
    pub objects: Vec<Object>,
    /// The ball that a click fires in the viewer.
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
    /// The triggers, which break objects at a time, a key press, a collision or an entry into a volume.
    #[serde(rename = "trigger", default, skip_serializing_if = "Vec::is_empty")]
    pub triggers: Vec<Trigger>,
    #[serde(rename = "press", default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) presses: Vec<Press>,
    /// The drags, which carry and throw loose bodies.
    #[serde(rename = "drag", default, skip_serializing_if = "Vec::is_empty")]
    pub drags: Vec<Drag>,
    /// The limits on debris and on breaks.
    #[serde(default, skip_serializing_if = "SceneLimits::is_empty")]
    pub limits: SceneLimits,
    /// The events that must happen for a run to count as a result.
    #[serde(default)]
    pub expect: Expect,
    /// The limits that `gate` and `compare` hold a candidate to.
    #[serde(default, skip_serializing_if = "Budget::is_empty")]
    pub budget: Budget,
    /// The folder that the scene's paths are relative to.
    #[serde(skip)]
    pub folder: PathBuf,
    /// The SHA-256 that each mesh and texture must have, by its path, where that is known.
    #[serde(skip)]
    pub files: BTreeMap<String, String>,
    /// The warnings about what loading left out of the levels' files, or changed in them.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// The shortest flight of a ball that counts as giving warning of its hit, in seconds.
const LEAST_FLIGHT_S: f64 = 0.15;

impl Scene {
    /// Returns whether a game would see one of the scene's hits coming: a blast has a fuse, or a ball flies long
    /// enough.
    pub fn gives_warning(&self) -> bool {
        let flight_s = |shot: &Shot| match shot.at {
            Aim::Point(at) if !shot.hitscan => {
                (0..3).map(|it| (at[it] - shot.from[it]).powi(2)).sum::<f64>().sqrt() / shot.speed
            }
            _ => 0.0,
        };
        self.shots.iter().any(|shot| flight_s(shot) >= LEAST_FLIGHT_S)
            || self.blasts.iter().any(|it| it.lit_frame() < it.frame())
    }

    /// Returns the number of frames in a run.
    pub fn frames(&self) -> u32 {
        frame_at(self.duration_s)
    }

    /// Returns the index in `objects` of the object with this name.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.objects.iter().position(|object| object.name == name)
    }

    /// Returns the smallest ball among `[ball]` and the shots, and the first of equals. A hitscan shot has no body, so
    /// it counts only if there is no other ball.
    pub fn smallest_ball(&self) -> Option<Ball> {
        let shots = |hitscan| self.shots.iter().filter(move |shot| shot.hitscan == hitscan).map(Ball::from);
        let by_radius = |a: &Ball, b: &Ball| a.radius.total_cmp(&b.radius);
        self.ball.into_iter().chain(shots(false)).min_by(by_radius).or_else(|| shots(true).min_by(by_radius))
    }

    pub(crate) fn breakables(&self) -> impl Iterator<Item = &Object> {
        self.objects.iter().filter(|object| object.breakable)
    }

    /// Returns the material of an object of this scene.
    pub fn material_of(&self, object: &Object) -> Material {
        self.materials.get(&object.material).expect("a validated scene has the materials that it names")
    }

    /// Returns every method that the scene names: those in `methods`, then those of its objects. Names can repeat.
    pub fn named_methods(&self) -> impl Iterator<Item = &String> {
        self.methods.iter().flatten().chain(self.objects.iter().filter_map(|object| object.method.as_ref()))
    }

    /// Makes the default fracture settings explicit, so that a record of the scene shows the values that were used. The
    /// scene's meaning does not change.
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
    /// The camera's position, in world coordinates.
    #[serde(deserialize_with = "exactly")]
    pub position: [f64; 3],
    /// The point that the camera looks at, in world coordinates.
    #[serde(deserialize_with = "exactly")]
    pub look_at: [f64; 3],
}

/// A directional light.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Light {
    /// The direction in which the light's rays travel.
    #[serde(deserialize_with = "exactly")]
    pub direction: [f64; 3],
    /// The illuminance, in lux.
    pub illuminance_lux: f64,
}

impl Default for Light {
    fn default() -> Self {
        Self { direction: [-0.5, -1.0, -0.45], illuminance_lux: 5000.0 }
    }
}

/// A scene's `[expect]`: the events that a run must have to count as a result.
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
