//! Which required extensions stop a file from being read: those that may change its geometry.

use serde_json::Value;

use crate::error::{AssetError, quoted};

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";

/// The name prefixes of the extensions that are read, or that leave geometry alone.
const ALLOWED_PREFIXES: [&str; 18] = [
    DRACO,
    super::meshopt::EXTENSIONS[0],
    super::meshopt::EXTENSIONS[1],
    "KHR_node_visibility",
    "KHR_node_hoverability",
    "KHR_node_selectability",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_xmp",
    "KHR_animation_",
    "KHR_techniques_",
    "MSFT_lod",
];

pub(super) fn check_required(json: &Value, file: &str) -> Result<(), AssetError> {
    let is_in = |sections: &[&str], name: &str| sections.iter().any(|&section| mentions(&json[section], name));
    for name in json["extensionsRequired"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        let is_for_materials = || {
            is_in(&["materials", "textures", "samplers", "images"], name)
                && !is_in(&["nodes", "meshes", "skins", "accessors", "bufferViews", "buffers"], name)
        };
        if !ALLOWED_PREFIXES.iter().any(|start| name.starts_with(start)) && !is_for_materials() {
            let cause = format!("the file requires the extension {}, which is not read", quoted(name));
            return Err(AssetError::new(file, cause, "export it without that extension"));
        }
    }
    Ok(())
}

fn mentions(value: &Value, name: &str) -> bool {
    match value {
        Value::Array(entries) => entries.iter().any(|entry| mentions(entry, name)),
        Value::Object(fields) => fields.iter().any(|(key, field)| key == name || mentions(field, name)),
        _ => false,
    }
}
