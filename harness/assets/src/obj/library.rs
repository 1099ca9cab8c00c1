//! The materials of MTL files, converted as Blender converts them.

use std::collections::HashMap;
use std::path::PathBuf;

use glam::{DVec3, Vec3};

use super::maps::Maps;
use super::statements::{Statement, statements};
use crate::error::{AssetError, EXPORT_AGAIN, quoted};
use crate::files::Files;
use crate::model::Model;
use crate::pbr::PbrMaterial;
use crate::{names, text};

#[derive(Default)]
pub(super) struct Library {
    /// By name, each with the folder of its MTL file, as the OBJ file spells it.
    materials: HashMap<String, (tobj::Material, String)>,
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
                    .and_then(|bytes| parse(&text::with_line_feeds(text::decode(&bytes)), &file, model))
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
        let namesake = || self.materials.get(names::only_match(name, self.materials.keys().map(String::as_str))?);
        let Some((material, folder)) = self.materials.get(name).or_else(namesake) else {
            if !is_nameless && !self.is_incomplete {
                model.warn(format!("the material {} is in no material library, so it is grey", quoted(name)));
            }
            return PbrMaterial::stand_in(if is_nameless { "default" } else { name });
        };
        let other = |key: &str| material.unknown_param.get(key);
        let fraction =
            |key: &str| other(key).and_then(|text| text.parse::<f32>().ok()).map(|value| value.clamp(0.0, 1.0));
        let colour = |rgb: [f64; 3]| DVec3::from(rgb).as_vec3().clamp(Vec3::ZERO, Vec3::ONE);
        let mut map = |statement: Option<&String>| self.maps.load(statement?, folder, files, model);

        let base = map(material.diffuse_texture.as_ref());
        // Exporters write any `Kd` beside a texture, black included, and mean the texture alone.
        let rgb = if base.is_some() { Vec3::ONE } else { material.diffuse.map_or(Vec3::splat(0.8), colour) };
        let alpha = material.dissolve.map(|d| d.clamp(0.0, 1.0) as f32).or(fraction("Tr").map(|tr| 1.0 - tr));
        let from_shininess = material.shininess.map(|ns| 1.0 - (ns / 1000.0).clamp(0.0, 1.0).sqrt() as f32);
        let roughness = fraction("Pr").or(from_shininess).unwrap_or(0.5);
        let mut pbr = PbrMaterial::plain(name, rgb.extend(alpha.unwrap_or(1.0)), roughness);
        pbr.metallic = fraction("Pm").unwrap_or(0.0);
        pbr.base_colour_texture = base;
        pbr.emissive_texture = map(other("map_Ke"));
        pbr.emissive = pbr.emissive_texture.map_or(material.emissive.map_or(Vec3::ZERO, colour), |_| Vec3::ONE);
        pbr.normal_texture = map(other("norm").or(material.normal_texture.as_ref()));
        if pbr.normal_texture.is_some_and(|texture| model.images[texture.image].is_grey()) {
            pbr.normal_texture = None;
            model.warn(format!("the bump map of {} holds heights, not normals, and was left out", quoted(name)));
        }
        pbr
    }
}

/// `mtllib` takes several names, but exporters also write one name with spaces in it. A model that
/// was renamed along with its library still names the old one.
fn locate(names: &str, stem: &str, files: &Files) -> Vec<(String, PathBuf)> {
    let find = |name: &str| Some((name.to_owned(), files.find(name)?));
    let found: Vec<_> =
        find(names).map_or_else(|| names.split_whitespace().filter_map(find).collect(), |one| vec![one]);
    if found.is_empty() { find(&format!("{stem}.mtl")).into_iter().collect() } else { found }
}

/// tobj gives up at the first odd line and panics on a colour of one number, so it gets checked lines only.
fn parse(text: &str, file: &str, model: &mut Model) -> Result<Vec<tobj::Material>, AssetError> {
    let mut strict = String::new();
    for statement in statements(text, file) {
        match restate(&statement) {
            Ok(line) => strict.extend([line.as_str(), "\n"]),
            Err(error) => model.warn(format!("{} was left out: {}", error.place, error.cause)),
        }
    }
    let (materials, _) =
        tobj::load_mtl_buf(&mut strict.as_bytes()).map_err(|e| AssetError::new(file, e, EXPORT_AGAIN))?;
    Ok(materials)
}

/// Empty for a statement that is not used.
fn restate(statement: &Statement) -> Result<String, AssetError> {
    const NAMES: [&str; 6] = ["newmtl", "map_Kd", "map_Ke", "map_Bump", "bump", "norm"];
    const NUMBERS: [(&str, usize); 7] = [("Kd", 3), ("Ke", 3), ("Ns", 1), ("d", 1), ("Tr", 1), ("Pr", 1), ("Pm", 1)];
    let is_meant = |keyword: &str| keyword.eq_ignore_ascii_case(statement.keyword());
    if let Some(keyword) = NAMES.into_iter().find(|keyword| is_meant(keyword)) {
        return Ok(match statement.name() {
            "" if keyword == "newmtl" => "newmtl (null)".into(),
            "" => String::new(),
            name => format!("{keyword} {name}"),
        });
    }
    let Some((keyword, count)) = NUMBERS.into_iter().find(|(keyword, _)| is_meant(keyword)) else {
        return Ok(String::new());
    };
    let mut line = keyword.to_owned();
    // One number stands for a grey.
    for word in statement.words().cycle().take(count) {
        line += &format!(" {}", statement.line.number(word)?);
    }
    Ok(if line == keyword { String::new() } else { line })
}
