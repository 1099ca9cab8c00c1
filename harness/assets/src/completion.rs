//! The last step of every reader: makes each surface fit to draw, with tangents where it needs them.

use crate::attributes::mend;
use crate::error::{AssetError, quoted};
use crate::model::Model;
use crate::tangents;

pub(crate) fn complete(model: &mut Model) -> Result<(), AssetError> {
    let (mut nodes, mut has_mended) = (std::mem::take(&mut model.nodes), false);
    for node in &mut nodes {
        for surface in &mut node.surfaces {
            // Renderers and GLB hold 32-bit floats.
            if let Some(position) = surface.positions.iter().find(|position| !position.as_vec3().is_finite()) {
                let [x, y, z] = position.as_vec3().to_array();
                return Err(AssetError::new(
                    format!("{}: {}", model.file, quoted(&node.name)),
                    format!("a vertex is at ({x}, {y}, {z}), which is not finite"),
                    "delete or move that vertex in the modelling tool, check the object's transform, and export again",
                ));
            }
            has_mended |= mend(surface);
            let normal_map = surface.material.and_then(|material| model.materials[material].normal_texture);
            if let Some(texture) = normal_map.filter(|_| surface.tangents.is_empty()) {
                tangents::generate(surface, texture.uv_set);
            }
        }
    }
    model.nodes = nodes;
    if has_mended {
        model.routine_repairs.push("replaced normals or texture coordinates that were zero or not finite".into());
    }
    Ok(())
}
