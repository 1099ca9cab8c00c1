//! The boxes and meshes of a scene.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use shatterbench_fracture::DVec3;

use super::fracture::FractureKeys;
use super::lists::{Names, Numbers, exactly};
use super::material::DEFAULT_MATERIAL;
use super::repeat::Repeat;
use super::support::{Support, switch_or_table};

pub(crate) const KEYS: [&str; 23] = [
    "name",
    "box",
    "mesh",
    "scale",
    "node",
    "nodes",
    "extras",
    "instance_of",
    "origin",
    "thickness",
    "hollow",
    "prefab_mesh",
    "position",
    "rotation_deg",
    "material",
    "breakable",
    "dynamic",
    "method",
    "fracture",
    "velocity",
    "spin_deg",
    "repeat",
    "support",
];

/// A box or a mesh in the scene.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Object {
    /// The object's name, which is unique in the scene.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub(crate) size: Option<Numbers<3, 3>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) mesh: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) scale: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) node: Option<String>,
    /// The names or patterns of the nodes to take from a level's file. Loading replaces an entry that has them by an
    /// object for each node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) nodes: Option<Names>,
    /// Whether an entry with `nodes` reads its nodes' custom properties, as it does by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) extras: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) instance_of: Option<Names>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) origin: Option<Numbers<3, 3>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) thickness: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) hollow: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) prefab_mesh: Option<PathBuf>,
    /// The position of a box's centre or of a mesh's origin, in world coordinates.
    #[serde(default, deserialize_with = "exactly")]
    pub position: [f64; 3],
    /// The rotations about the world's X, then Y, then Z, in degrees.
    #[serde(default, deserialize_with = "exactly")]
    pub rotation_deg: [f64; 3],
    /// The name of the object's material.
    #[serde(default = "default_material")]
    pub material: String,
    /// Whether a ball, a cut, a blast or a trigger can break the object.
    #[serde(default)]
    pub breakable: bool,
    /// Whether the object is a dynamic body. Otherwise it is fixed in place.
    #[serde(default)]
    pub dynamic: bool,
    /// The method that always breaks this object, whichever methods the job compares.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    pub(crate) fracture: Option<FractureKeys>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) velocity: Option<Numbers<3, 3>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) spin_deg: Option<Numbers<3, 3>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) repeat: Option<Repeat>,
    /// The settings of the bonds that hold the object's pieces up, if it is part of a structure.
    #[serde(default, deserialize_with = "switch_or_table", skip_serializing_if = "Option::is_none")]
    pub support: Option<Support>,
}

fn default_material() -> String {
    DEFAULT_MATERIAL.into()
}

/// The shape of an unbroken object.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Form<'a> {
    /// A box with these full side lengths, in metres.
    Box([f64; 3]),
    /// A mesh from a file.
    Mesh(MeshKeys<'a>),
}

/// The keys that say how a mesh is read. Paths are relative to the scene.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MeshKeys<'a> {
    /// The path of the mesh file.
    pub path: &'a Path,
    /// The metres in one of the file's units, if the scene sets `scale`.
    pub scale: Option<f64>,
    /// The only node of the file to read, together with its descendants.
    pub node: Option<&'a str>,
    /// The nodes of a level that make up the object's shape. The shape is in the coordinates of the first node.
    pub instance_of: Option<&'a [String]>,
    /// The point of the file that the object's position and rotation apply to, in the file's units.
    pub origin: [f64; 3],
    /// The thickness of the walls that open surfaces become, in the file's units.
    pub thickness: Option<f64>,
    /// The wall thickness of the shell that the solid is hollowed into, in the file's units.
    pub hollow: Option<f64>,
    /// The path of a pre-fractured version of the object, with a node for each piece.
    pub prefab: Option<&'a Path>,
}

// Validation refuses NaN, so every form equals itself.
impl Eq for Form<'_> {}

impl Hash for Form<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Adding zero turns -0 into 0, which it equals.
        let bits = |length: f64| (length + 0.0).to_bits();
        match *self {
            Self::Box(size) => size.map(bits).hash(state),
            Self::Mesh(MeshKeys { path, scale, node, instance_of, origin, thickness, hollow, prefab }) => {
                let lengths = [scale, thickness, hollow].map(|length| length.map(bits));
                (path, node, instance_of, prefab, origin.map(bits), lengths).hash(state);
            }
        }
    }
}

impl Object {
    /// Returns the object's box or mesh.
    pub fn form(&self) -> Form<'_> {
        match &self.mesh {
            Some(path) => Form::Mesh(MeshKeys {
                path,
                scale: self.scale,
                node: self.node.as_deref(),
                instance_of: self.instance_of.as_ref().map(|names| &names.0[..]),
                origin: self.origin_point(),
                thickness: self.thickness,
                hollow: self.hollow,
                prefab: self.prefab_mesh.as_deref(),
            }),
            None => Form::Box(self.box_size().unwrap_or_default()),
        }
    }

    /// Returns the initial velocity in metres a second, and the initial spin in degrees a second about the world's
    /// axes.
    pub fn motion(&self) -> [[f64; 3]; 2] {
        [&self.velocity, &self.spin_deg].map(|motion| motion.as_ref().map_or([0.0; 3], |motion| motion.padded(0.0)))
    }

    /// Returns the number of copies of the object, which is 1 without `repeat`.
    pub fn copies(&self) -> u32 {
        self.repeat.as_ref().map_or(1, |repeat| repeat.count)
    }

    /// Returns the name and the offset of each copy.
    pub(crate) fn each_copy(&self) -> Vec<(String, DVec3)> {
        let Some(repeat) = &self.repeat else { return vec![(self.name.clone(), DVec3::ZERO)] };
        repeat.offsets().zip(1..).map(|(offset, number)| (format!("{}-{number}", self.name), offset)).collect()
    }

    pub(crate) fn origin_point(&self) -> [f64; 3] {
        self.origin.as_ref().map_or([0.0; 3], |origin| origin.padded(0.0))
    }

    pub(crate) fn box_size(&self) -> Option<[f64; 3]> {
        self.size.as_ref().map(|size| size.padded(0.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_of_keys_matches_the_fields_of_the_struct() {
        let error = toml::from_str::<Object>("unknown = 1").unwrap_err();
        assert_eq!(error.message().split('`').skip(3).step_by(2).collect::<Vec<_>>(), KEYS);
    }
}
