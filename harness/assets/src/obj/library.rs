//! The materials of MTL files, converted as Blender converts them.

use std::collections::HashMap;
use std::path::PathBuf;

use glam::{DVec3, Vec3};

use super::maps::Maps;
use super::mtl::{self, MtlMaterial};
use crate::error::quoted;
use crate::files::Files;
use crate::model::Model;
use crate::pbr::PbrMaterial;
use crate::{names, text};

#[derive(Default)]
pub(super) struct Library {
    /// The materials by name, each with the folder of its MTL file as the OBJ file spells it.
    materials: HashMap<String, (MtlMaterial, String)>,
    /// Whether an MTL file could not be read. Its warning then stands for all the materials that are missing.
    is_incomplete: bool,
    maps: Maps,
}

impl Library {
    pub(super) fn read(statements: &[String], stem: &str, files: &mut Files, model: &mut Model) -> Self {
        let mut library = Self::default();
        for names in statements {
            let found = locate(names, stem, files);
            if found.is_empty() {
                library.is_incomplete = true;
                model.warn(format!("the material library {} was not found, so its materials are grey", quoted(names)));
            }
            for (name, path) in found {
                let folder = &name[..name.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
                let file = path.display().to_string();
                match files
                    .read(&path)
                    .map(|bytes| mtl::parse(&text::with_line_feeds(text::decode(&bytes)), &file, model))
                {
                    Ok(all) => {
                        library.materials.extend(all.into_iter().map(|one| (one.name.clone(), (one, folder.into()))))
                    }
                    Err(error) => {
                        library.is_incomplete = true;
                        model.warn(format!("the materials of {} are grey: {}", error.place, error.cause));
                    }
                }
            }
        }
        library
    }

    pub(super) fn pbr(&mut self, name: &str, files: &mut Files, model: &mut Model) -> PbrMaterial {
        // Blender writes `(null)` or `None` for faces with no material.
        let is_nameless = matches!(name, "" | "(null)" | "None");
        let in_other_encoding =
            || self.materials.get(names::only_match(name, self.materials.keys().map(String::as_str))?);
        let Some((material, folder)) = self.materials.get(name).or_else(in_other_encoding) else {
            if !is_nameless && !self.is_incomplete {
                model.warn(format!("the material {} is in no material library, so it is grey", quoted(name)));
            }
            return PbrMaterial::default_grey(if is_nameless { "default" } else { name });
        };
        let fraction = |value: Option<f64>| value.map(|value| value.clamp(0.0, 1.0) as f32);
        let colour = |rgb: DVec3| rgb.as_vec3().clamp(Vec3::ZERO, Vec3::ONE);
        let mut map = |statement: Option<&String>| self.maps.load(statement?, folder, files, model);

        let base = map(material.diffuse_map.as_ref());
        // Exporters write any `Kd` beside a texture, black included, and mean the texture alone.
        let rgb = if base.is_some() { Vec3::ONE } else { material.diffuse.map_or(Vec3::splat(0.8), colour) };
        let alpha = fraction(material.opacity).or(fraction(material.transparency).map(|tr| 1.0 - tr));
        let from_shininess = material.shininess.map(|ns| 1.0 - (ns / 1000.0).clamp(0.0, 1.0).sqrt() as f32);
        let roughness = fraction(material.roughness).or(from_shininess).unwrap_or(0.5);
        let mut pbr = PbrMaterial::plain(name, rgb.extend(alpha.unwrap_or(1.0)), roughness);
        pbr.metallic = fraction(material.metallic).unwrap_or(0.0);
        pbr.base_colour_texture = base;
        pbr.emissive_texture = map(material.emissive_map.as_ref());
        pbr.emissive = pbr.emissive_texture.map_or(material.emissive.map_or(Vec3::ZERO, colour), |_| Vec3::ONE);
        pbr.normal_texture = map(material.normal_map.as_ref().or(material.bump_map.as_ref()));
        if pbr.normal_texture.is_some_and(|texture| model.images[texture.image].is_grey()) {
            pbr.normal_texture = None;
            model.warn(format!("the bump map of {} holds heights, not normals, and was left out", quoted(name)));
        }
        pbr
    }
}

/// Finds the files of an `mtllib` statement. It takes several names, but exporters also write one name with spaces in
/// it. A model that was renamed along with its library still names the old one, so `stem.mtl` is tried last.
fn locate(names: &str, stem: &str, files: &Files) -> Vec<(String, PathBuf)> {
    let find = |name: &str| Some((name.to_owned(), files.find(name)?));
    let found: Vec<_> =
        find(names).map_or_else(|| names.split_whitespace().filter_map(find).collect(), |one| vec![one]);
    if found.is_empty() { find(&format!("{stem}.mtl")).into_iter().collect() } else { found }
}
