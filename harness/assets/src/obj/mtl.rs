//! Parses the statements of an MTL file that a PBR material can use.

use glam::DVec3;

use super::statements::{Statement, statements};
use crate::error::AssetError;
use crate::model::Model;

/// One `newmtl` block, as it is written. A map is its options followed by a file name.
#[derive(Default)]
pub(super) struct MtlMaterial {
    pub name: String,
    pub diffuse: Option<DVec3>,
    pub emissive: Option<DVec3>,
    pub shininess: Option<f64>,
    pub opacity: Option<f64>,
    pub transparency: Option<f64>,
    pub roughness: Option<f64>,
    pub metallic: Option<f64>,
    pub diffuse_map: Option<String>,
    pub emissive_map: Option<String>,
    pub bump_map: Option<String>,
    pub normal_map: Option<String>,
}

/// Returns the materials in the file's order. A statement with a bad number is left out, with a warning.
pub(super) fn parse(text: &str, file: &str, model: &mut Model) -> Vec<MtlMaterial> {
    let mut materials = Vec::new();
    // Statements before the first `newmtl` are checked, but belong to no material.
    let mut unowned = MtlMaterial::default();
    for statement in statements(text, file) {
        if statement.keyword().eq_ignore_ascii_case("newmtl") {
            let name = name(&statement).unwrap_or_else(|| "(null)".into());
            materials.push(MtlMaterial { name, ..MtlMaterial::default() });
        } else if let Err(error) = materials.last_mut().unwrap_or(&mut unowned).apply(&statement) {
            model.warn(format!("{} was left out: {}", error.place, error.cause));
        }
    }
    materials
}

impl MtlMaterial {
    fn apply(&mut self, statement: &Statement) -> Result<(), AssetError> {
        let number = || statement.words().next().map(|word| statement.line.number(word)).transpose();
        match statement.keyword().to_ascii_lowercase().as_str() {
            "kd" => set(&mut self.diffuse, colour(statement)?),
            "ke" => set(&mut self.emissive, colour(statement)?),
            "ns" => set(&mut self.shininess, number()?),
            "d" => set(&mut self.opacity, number()?),
            "tr" => set(&mut self.transparency, number()?),
            "pr" => set(&mut self.roughness, number()?),
            "pm" => set(&mut self.metallic, number()?),
            "map_kd" => set(&mut self.diffuse_map, name(statement)),
            "map_ke" => set(&mut self.emissive_map, name(statement)),
            "map_bump" | "bump" => set(&mut self.bump_map, name(statement)),
            "norm" => set(&mut self.normal_map, name(statement)),
            _ => {}
        }
        Ok(())
    }
}

/// Replaces a field with a later statement's value, if that statement has one.
fn set<T>(field: &mut Option<T>, value: Option<T>) {
    *field = value.or(field.take());
}

fn name(statement: &Statement) -> Option<String> {
    Some(statement.name()).filter(|name| !name.is_empty()).map(str::to_owned)
}

/// Reads three channels. A single number stands for a grey.
fn colour(statement: &Statement) -> Result<Option<DVec3>, AssetError> {
    let channels = statement.words().cycle().take(3).map(|word| statement.line.number(word));
    let channels = channels.collect::<Result<Vec<f64>, _>>()?;
    Ok((!channels.is_empty()).then(|| DVec3::from_slice(&channels)))
}
