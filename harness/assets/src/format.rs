//! Tells the formats apart, and names those that are not read.

use std::path::Path;

use crate::error::{AssetError, quoted};

pub(crate) enum Format {
    Gltf,
    Fbx,
    Obj,
    Stl,
}

pub(crate) const BINARY_FBX: &[u8] = b"Kaydara FBX Binary";

const CONVERT: &str = "export it as GLB, glTF, FBX, OBJ or STL; in Blender, use File > Export > glTF 2.0";
const UNPACK: &str = "unpack it, and name the .glb, .gltf, .fbx, .obj or .stl file in it";
const DOWNLOAD: &str = "download the file itself, not the page that shows it";

/// Files that turn up under a mesh's extension: their first bytes, what they are, and the help for the user.
const FOREIGN_SIGNATURES: [(&[u8], &str, &str); 8] = [
    (b"BLENDER-v", "a Blender file", CONVERT),
    (b"ply\n", "a PLY file", CONVERT),
    (b"ply\r", "a PLY file", CONVERT),
    (b"PXR-USDC", "a USD file", CONVERT),
    (b"PK\x03\x04", "a ZIP archive", UNPACK),
    (b"\x1f\x8b\x08", "a gzip archive", UNPACK),
    (b"<!DOCTYPE html", "a web page", DOWNLOAD),
    (b"<html", "a web page", DOWNLOAD),
];

const OTHER_FORMATS: [&str; 11] = ["ply", "usd", "usda", "usdc", "usdz", "dae", "3ds", "3mf", "abc", "step", "stp"];

/// Returns whether a path's extension is that of a model, whether or not its format can be read.
pub fn is_model(path: &Path) -> bool {
    is_readable_model(path) || ["mtl", "blend"].iter().chain(&OTHER_FORMATS).any(|known| *known == extension_of(path))
}

/// Returns whether a path names a built-in shape, or has the extension of a format that can be read.
pub fn is_readable_model(path: &Path) -> bool {
    ["gltf", "glb", "fbx", "obj", "stl"].contains(&extension_of(path).as_str()) || crate::shapes::is_built_in(path)
}

fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Format {
    pub(crate) fn of(path: &Path, bytes: &[u8]) -> Result<Self, AssetError> {
        let extension = extension_of(path);
        let refuse = |what: &str, help| Err(AssetError::new(path.display(), format!("this is {what}"), help));
        let head = bytes.trim_ascii_start();
        let starts_with = |magic: &[u8]| head.get(..magic.len()).is_some_and(|head| head.eq_ignore_ascii_case(magic));
        let foreign = FOREIGN_SIGNATURES.iter().find(|(magic, ..)| starts_with(magic));
        match (extension.as_str(), foreign) {
            (other, _) if OTHER_FORMATS.contains(&other) => {
                refuse(&format!("in the {} format, which is not read", extension.to_uppercase()), CONVERT)
            }
            ("blend", _) => refuse("a Blender file, which is not read", CONVERT),
            (_, Some((_, what, help))) => refuse(&format!("{what}, which is not read"), help),
            _ if bytes.starts_with(BINARY_FBX) || starts_with(b"; FBX") => Ok(Self::Fbx),
            ("gltf" | "glb", _) => Ok(Self::Gltf),
            _ if bytes.starts_with(b"glTF\x02\0\0\0") => Ok(Self::Gltf),
            ("fbx", _) => Ok(Self::Fbx),
            ("obj", _) => Ok(Self::Obj),
            ("stl", _) => Ok(Self::Stl),
            ("mtl", _) => refuse("a material library", "name the .obj file that uses it"),
            ("", _) => refuse("a file with no extension", "end its name in .glb, .gltf, .fbx, .obj or .stl"),
            _ => refuse(&format!("a {} file, which is not read", quoted(&format!(".{extension}"))), CONVERT),
        }
    }
}
