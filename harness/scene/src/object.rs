use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::Violation;
use crate::fracture::FractureKeys;
use crate::material::DEFAULT_MATERIAL;
use crate::repeat::Repeat;
use crate::scene_rules::COORDINATES;
use crate::values::{Numbers, each_within, exactly, usable_name, within};

/// The lengths of a box's sides, and of a mesh's longest side, in metres.
pub const SIZES: std::ops::RangeInclusive<f64> = 0.0001..=10_000.0;

/// A box or a mesh in the scene.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Object {
    /// Unique in the scene.
    pub name: String,
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub(crate) size: Option<Numbers<3, 3>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) mesh: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) scale: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) node: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) origin: Option<Numbers<3, 3>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) thickness: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) hollow: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) prefab_mesh: Option<PathBuf>,
    /// Where a box's centre is, or a mesh's origin.
    #[serde(default, deserialize_with = "exactly")]
    pub position: [f64; 3],
    /// Turns about the world's X, then Y, then Z.
    #[serde(default, deserialize_with = "exactly")]
    pub rotation_deg: [f64; 3],
    /// The name of what it is made of.
    #[serde(default = "default_material")]
    pub material: String,
    /// Whether a ball, a cut, a blast or a trigger can break it.
    #[serde(default)]
    pub breakable: bool,
    /// Whether it moves. It is fixed in place otherwise.
    #[serde(default)]
    pub dynamic: bool,
    /// The method that breaks it, whichever the job compares.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    pub(crate) fracture: Option<FractureKeys>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) velocity: Option<Numbers<3, 3>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) spin_deg: Option<Numbers<3, 3>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) repeat: Option<Repeat>,
    /// What holds its pieces up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub support: Option<Support>,
}

/// Bonds between an object's pieces, and to what it stands on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Support {
    /// The names of the objects that hold the pieces which touch them.
    pub anchors: Vec<String>,
    /// A hit frees the pieces that come this near to the ball's way.
    #[serde(default = "default_reach")]
    pub reach: f64,
}

fn default_reach() -> f64 {
    0.1
}

fn default_material() -> String {
    DEFAULT_MATERIAL.into()
}

/// What an object looks like while it is whole.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Form<'a> {
    /// A box of this full size.
    Box([f64; 3]),
    /// The solid in a file.
    Mesh(MeshKeys<'a>),
}

/// How a mesh is read. Paths are relative to the scene.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MeshKeys<'a> {
    /// The file.
    pub path: &'a Path,
    /// Metres in one of the file's units, if the scene says.
    pub scale: Option<f64>,
    /// The one node of the file that is read, with those under it.
    pub node: Option<&'a str>,
    /// The point of the file that the object's position and rotation apply to, in the file's units.
    pub origin: [f64; 3],
    /// Of the walls that open surfaces become, in the file's units.
    pub thickness: Option<f64>,
    /// Of the walls of the shell that it is made, in the file's units.
    pub hollow: Option<f64>,
    /// The same object pre-fractured, with a node for each piece.
    pub prefab: Option<&'a Path>,
}

impl Object {
    /// Its box or its mesh.
    pub fn form(&self) -> Form<'_> {
        match &self.mesh {
            Some(path) => Form::Mesh(MeshKeys {
                path,
                scale: self.scale,
                node: self.node.as_deref(),
                origin: self.origin.as_ref().map_or([0.0; 3], |origin| origin.padded(0.0)),
                thickness: self.thickness,
                hollow: self.hollow,
                prefab: self.prefab_mesh.as_deref(),
            }),
            None => Form::Box(self.box_size().unwrap_or_default()),
        }
    }

    /// Its first velocity in metres a second, and its first spin in degrees a second about the world's axes.
    pub fn motion(&self) -> [[f64; 3]; 2] {
        [&self.velocity, &self.spin_deg].map(|motion| motion.as_ref().map_or([0.0; 3], |motion| motion.padded(0.0)))
    }

    pub(crate) fn box_size(&self) -> Option<[f64; 3]> {
        self.size.as_ref().map(|size| size.padded(0.0))
    }

    pub(crate) fn validate(&self, prefix: &str) -> Result<(), Violation> {
        let key = |name: &str| format!("{prefix}.{name}");
        let refuse =
            |name: &str, cause: &str, help| Err(Violation::new(key(name), format!("`{}` {cause}", self.name), help));
        usable_name(&key("name"), &self.name)?;
        match (&self.size, &self.mesh) {
            (None, None) => return refuse("name", "has no shape", "add `box = [x, y, z]` or `mesh = \"FILE\"`"),
            (Some(_), Some(_)) => return refuse("mesh", "has both a `box` and a `mesh`", "keep one of them"),
            (Some(size), None) => each_within(&key("box"), size, SIZES)?,
            (None, Some(_)) => {}
        }
        let for_meshes = [
            ("scale", self.scale.is_some()),
            ("node", self.node.is_some()),
            ("origin", self.origin.is_some()),
            ("thickness", self.thickness.is_some()),
            ("hollow", self.hollow.is_some()),
            ("prefab_mesh", self.prefab_mesh.is_some()),
        ];
        if let Some((name, _)) = for_meshes.into_iter().find(|(_, is_set)| *is_set && self.mesh.is_none()) {
            return refuse(
                name,
                &format!("is a box, and `{name}` is for a mesh"),
                "remove it, or use `mesh` for `box`",
            );
        }
        for (name, length) in [("scale", self.scale), ("thickness", self.thickness), ("hollow", self.hollow)] {
            length.map_or(Ok(()), |length| within(&key(name), length, 0.000_001..=1_000_000.0))?;
        }
        each_within(&key("origin"), self.origin.as_deref().unwrap_or_default(), -1e9..=1e9)?;
        each_within(&key("position"), &self.position, COORDINATES)?;
        each_within(&key("rotation_deg"), &self.rotation_deg, -360.0..=360.0)?;
        for (name, motion, most) in [("velocity", &self.velocity, 1000.0), ("spin_deg", &self.spin_deg, 36_000.0)] {
            each_within(&key(name), motion.as_deref().unwrap_or_default(), -most..=most)?;
            if motion.is_some() && !self.dynamic {
                return refuse(name, "is fixed, so it cannot move", "add `dynamic = true`");
            }
        }
        self.repeat.as_ref().map_or(Ok(()), |repeat| repeat.validate(&key("repeat"), self.position))?;
        if let Some(support) = &self.support {
            within(&key("support.reach"), support.reach, 0.0..=10_000.0)?;
            if self.dynamic || !self.breakable {
                return refuse(
                    "support",
                    "has support, which is for a fixed, breakable object",
                    "set `breakable = true`, and not `dynamic`",
                );
            }
            if support.anchors.is_empty() {
                return refuse("support.anchors", "has no anchor, so it would all fall", "name the ground or a frame");
            }
        }
        if self.method.is_some() && !self.breakable {
            return refuse("method", "has a method, but cannot break", "add `breakable = true`");
        }
        match (&self.fracture, &self.prefab_mesh) {
            (Some(_), _) if !self.breakable => {
                refuse("fracture", "has fracture settings, but cannot break", "add `breakable = true`")
            }
            (_, Some(_)) if !self.breakable => {
                refuse("prefab_mesh", "has pieces, but cannot break", "add `breakable = true`")
            }
            (Some(FractureKeys { variants: Some(2..), .. }), Some(_)) => refuse(
                "fracture.variants",
                "has a `prefab_mesh`, which is one pattern, so it cannot have several `variants`",
                "keep one of them",
            ),
            (fracture, _) => fracture.as_ref().map_or(Ok(()), |fracture| fracture.validate(&key("fracture"))),
        }
    }
}
