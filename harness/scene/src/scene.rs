use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::fracture::FractureKeys;
use crate::trigger::Press;
use crate::values::{Numbers, exactly};
use crate::{Ball, Blast, Budget, Drag, FRAMES_PER_SECOND, Fracture, Limits, Material, Materials, Object, Trigger};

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
}

impl Scene {
    /// The number of frames in a run.
    pub fn frames(&self) -> u32 {
        frame_at(self.duration_s)
    }

    /// The place in `objects` of the one with this name.
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.objects.iter().position(|object| object.name == name)
    }

    /// What an object of this scene is made of.
    pub fn material_of(&self, object: &Object) -> Material {
        self.materials.get(&object.material).expect("a validated scene has the materials that it names")
    }

    /// Whether a job's method has to break more than boxes to run it. Objects with a method of their own do not count.
    pub fn needs_solids(&self) -> bool {
        self.objects.iter().any(|object| object.method.is_none() && self.needs_solids_for(object))
    }

    /// Whether an object of this scene is a breakable mesh, or is cut.
    pub fn needs_solids_for(&self, object: &Object) -> bool {
        object.breakable && (object.box_size().is_none() || self.cuts.iter().any(|cut| cut.object == object.name))
    }

    /// Every method that it names: its list, and then those of its objects. A name can come several times.
    pub fn named_methods(&self) -> impl Iterator<Item = &String> {
        self.methods.iter().flatten().chain(self.objects.iter().filter_map(|object| object.method.as_ref()))
    }

    /// How an object of this scene breaks.
    pub fn fracture_of(&self, object: &Object) -> Fracture {
        let own = object.fracture.clone().unwrap_or_default();
        FractureKeys::resolve([&own, &self.fracture], &self.material_of(object), object)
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

pub(crate) fn frame_at(time_s: f64) -> u32 {
    (time_s * FRAMES_PER_SECOND).round() as u32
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

/// A plane cut at a set time, through an object or through each of its pieces that the plane meets.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cut {
    /// When it happens.
    pub time_s: f64,
    /// The object's name.
    pub object: String,
    pub(crate) point: Option<Numbers<3, 3>>,
    /// The way that the plane faces.
    #[serde(deserialize_with = "exactly")]
    pub normal: [f64; 3],
    /// The speed at which the two sides part.
    #[serde(default = "default_cut_speed")]
    pub speed: f64,
}

impl Cut {
    /// A point of the world that the plane passes through. Without one, it halves the largest piece alone.
    pub fn point(&self) -> Option<[f64; 3]> {
        self.point.as_ref().map(|point| point.padded(0.0))
    }
    /// The frame in which it happens.
    pub fn frame(&self) -> u32 {
        frame_at(self.time_s)
    }
}

fn default_cut_speed() -> f64 {
    0.5
}

/// A ball, fired at a set time.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shot {
    /// When it is fired.
    pub time_s: f64,
    /// Where it starts.
    #[serde(deserialize_with = "exactly")]
    pub from: [f64; 3],
    /// What it is aimed at.
    pub at: Aim,
    /// Its speed along the line of sight.
    #[serde(default = "default_speed")]
    pub speed: f64,
    /// Its mass.
    #[serde(default = "default_mass")]
    pub mass: f64,
    /// Its radius.
    #[serde(default = "default_radius")]
    pub radius: f64,
    /// The object for each of whose copies it is fired, moved as that copy is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) each: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) interval_s: Option<f64>,
}

impl Shot {
    /// The frame in which it is fired.
    pub fn frame(&self) -> u32 {
        frame_at(self.time_s)
    }
}

fn default_speed() -> f64 {
    Ball::default().speed
}

fn default_mass() -> f64 {
    Ball::default().mass
}

fn default_radius() -> f64 {
    Ball::default().radius
}

/// A shot's target.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Aim {
    /// A point in the world.
    Point([f64; 3]),
    /// A piece, chosen when the shot is fired.
    Piece(PieceAim),
}

/// One piece of a breakable object, or the object itself while it is whole.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PieceAim {
    /// Which piece.
    pub piece: PieceChoice,
    /// The object's name.
    pub of: String,
}

/// A choice among the pieces that the ball can reach.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PieceChoice {
    /// The one with the most volume.
    Largest,
    /// The one with the least.
    Smallest,
}

// By hand, because an untagged enum hides a typo inside it behind "did not match any variant".
impl<'de> Deserialize<'de> for Aim {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct PointOrPiece;

        impl<'de> Visitor<'de> for PointOrPiece {
            type Value = Aim;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(r#"a point [x, y, z], or { piece = "largest", of = "NAME" }"#)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Aim, A::Error> {
                exactly(SeqAccessDeserializer::new(list)).map(Aim::Point)
            }

            fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Aim, A::Error> {
                PieceAim::deserialize(MapAccessDeserializer::new(table)).map(Aim::Piece)
            }
        }

        deserializer.deserialize_any(PointOrPiece)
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
