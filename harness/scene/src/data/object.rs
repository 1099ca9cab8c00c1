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

/// The keys of an `[[object]]`.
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
    /// Unique in the scene.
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
    /// The patterns of a level's entry. Loading replaces such an entry by an object for each node.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) nodes: Option<Names>,
    /// Whether a level's entry reads its nodes' custom properties, as it does by default.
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
    #[serde(default, deserialize_with = "switch_or_table", skip_serializing_if = "Option::is_none")]
    pub support: Option<Support>,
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
    /// The nodes of a level whose shape it has, in the coordinates of the first of them.
    pub instance_of: Option<&'a [String]>,
    /// The point of the file that the object's position and rotation apply to, in the file's units.
    pub origin: [f64; 3],
    /// Of the walls that open surfaces become, in the file's units.
    pub thickness: Option<f64>,
    /// Of the walls of the shell that it is made, in the file's units.
    pub hollow: Option<f64>,
    /// The same object pre-fractured, with a node for each piece.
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
    /// Its box or its mesh.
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

    /// Its first velocity in metres a second, and its first spin in degrees a second about the world's axes.
    pub fn motion(&self) -> [[f64; 3]; 2] {
        [&self.velocity, &self.spin_deg].map(|motion| motion.as_ref().map_or([0.0; 3], |motion| motion.padded(0.0)))
    }

    /// How many of it there are.
    pub fn copies(&self) -> u32 {
        self.repeat.as_ref().map_or(1, |repeat| repeat.count)
    }

    /// The name and the offset of each copy.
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
    fn the_list_of_keys_is_the_structs() {
        let error = toml::from_str::<Object>("unknown = 1").unwrap_err();
        assert_eq!(error.message().split('`').skip(3).step_by(2).collect::<Vec<_>>(), KEYS);
    }
}
