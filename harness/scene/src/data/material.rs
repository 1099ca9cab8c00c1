//! What objects are made of: the built-in materials, and a scene's own on top of them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use shatterbench_fracture::{DVec2, InsideUvs};

use super::fracture::{PatternName, Sites};
use super::lists::Numbers;

/// The material of an object that names none, and the default `base` of a scene's own materials.
pub const DEFAULT_MATERIAL: &str = "concrete";

pub(crate) static BUILT_IN: LazyLock<Materials> =
    LazyLock::new(|| toml::from_str(include_str!("materials.toml")).expect("a test reads the built-in materials"));

/// A scene's `[material.NAME]` tables. Look-ups also find the built-in materials, even if there are no tables.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Materials(pub(crate) BTreeMap<String, MaterialKeys>);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MaterialKeys {
    pub base: Option<String>,
    pub density_kg_m3: Option<f64>,
    pub friction: Option<f64>,
    pub restitution: Option<f64>,
    pub break_energy_j: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compression_mpa: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tension_mpa: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shear_mpa: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub penetration_j_m: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_damage_j: Option<f64>,
    pub colour: Option<Numbers<3, 4>>,
    pub roughness: Option<f64>,
    #[serde(default)]
    pub inside: InsideKeys,
    pub pattern: Option<PatternName>,
    pub box_pattern: Option<PatternName>,
    pub sites: Option<Sites>,
    pub pieces: Option<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct InsideKeys {
    pub colour: Option<Numbers<3, 4>>,
    pub roughness: Option<f64>,
    pub texture: Option<PathBuf>,
    pub uv_scale: Option<Numbers<2, 2>>,
    pub uv_offset: Option<Numbers<2, 2>>,
}

/// A resolved material: its physical properties, its appearance and its way of breaking.
#[derive(Debug, Clone, PartialEq)]
pub struct Material {
    /// The material's name in scenes.
    pub name: String,
    /// The density, in kilograms a cubic metre.
    pub density_kg_m3: f64,
    /// The coefficient of Coulomb friction.
    pub friction: f64,
    /// The coefficient of restitution: the share of its speed that a body keeps in a bounce.
    pub restitution: f64,
    /// The least kinetic energy with which a ball breaks the material, in joules.
    pub break_energy_j: f64,
    /// The compressive stress at which a bond fails, in megapascals.
    pub compression_mpa: f64,
    /// The tensile stress at which a bond fails, in megapascals.
    pub tension_mpa: f64,
    /// The shear stress at which a bond fails, in megapascals.
    pub shear_mpa: f64,
    /// The energy that a projectile loses in a metre of the material, in joules. `None` gives the plugin's default.
    pub penetration_j_m: Option<f64>,
    /// The least energy, in joules, of a hit whose damage accumulates towards `break_energy_j`. With `None`, damage
    /// does not accumulate.
    pub min_damage_j: Option<f64>,
    /// The finish of a box, and of a mesh with no material of its own.
    pub outside: Finish,
    /// The finish of the faces that a break makes.
    pub inside: Finish,
    /// The texture of the faces that a break makes, as a path relative to the scene.
    pub inside_texture: Option<PathBuf>,
    /// The mapping of `inside_texture` onto the faces that a break makes, in metres.
    pub inside_uvs: InsideUvs,
    /// Whether the scene sets any key of the material's `inside`.
    pub has_own_inside: bool,
    /// The pattern of sites when a mesh breaks.
    pub pattern: PatternName,
    /// The pattern of sites when a box breaks.
    pub box_pattern: PatternName,
    /// The sites that the scene lists explicitly, which replace the pattern.
    pub sites: Option<Sites>,
    /// The number of pieces in a break, unless the scene or the object sets another.
    pub pieces: Option<u32>,
}

/// A plain colour and roughness.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Finish {
    /// The red, green and blue in sRGB, and the opacity, each from 0 to 1.
    pub colour: [f32; 4],
    /// The roughness, from 0 for a mirror to 1 for a matt surface.
    pub roughness: f32,
}

impl Materials {
    /// Returns the names of the built-in materials, then of the scene's own.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        BUILT_IN.0.keys().chain(self.0.keys().filter(|name| !BUILT_IN.0.contains_key(*name))).map(String::as_str)
    }

    /// Returns the material of this name, with the keys that it leaves out taken from its base.
    pub fn get(&self, name: &str) -> Option<Material> {
        let unchanged = BUILT_IN.0.contains_key(name).then(MaterialKeys::default);
        let own = self.0.get(name).or(unchanged.as_ref())?;
        let base = match &own.base {
            Some(base) => BUILT_IN.0.get(base)?,
            None => BUILT_IN.0.get(name).or(BUILT_IN.0.get(DEFAULT_MATERIAL))?,
        };
        let finish = |colour: Option<&Numbers<3, 4>>, roughness: Option<f64>| {
            Some(Finish { colour: colour?.padded(1.0).map(|value| value as f32), roughness: roughness? as f32 })
        };
        let inside = &own.inside;
        // The inside is white under a texture, so that the texture is not tinted. Otherwise a material with its own
        // `colour` has that colour inside too.
        let white = inside.texture.as_ref().map(|_| Numbers(vec![1.0; 3]));
        let inside_colour = [&inside.colour, &white, &own.colour, &base.inside.colour].into_iter().flatten().next();
        let pair =
            |pair: &Option<Numbers<2, 2>>, default| pair.as_ref().map_or(default, |pair| pair.padded(0.0).into());
        Some(Material {
            name: name.into(),
            density_kg_m3: own.density_kg_m3.or(base.density_kg_m3)?,
            friction: own.friction.or(base.friction)?,
            restitution: own.restitution.or(base.restitution).unwrap_or(0.0),
            break_energy_j: own.break_energy_j.or(base.break_energy_j)?,
            compression_mpa: own.compression_mpa.or(base.compression_mpa)?,
            tension_mpa: own.tension_mpa.or(base.tension_mpa)?,
            shear_mpa: own.shear_mpa.or(base.shear_mpa)?,
            penetration_j_m: own.penetration_j_m.or(base.penetration_j_m),
            min_damage_j: own.min_damage_j.or(base.min_damage_j),
            outside: finish(own.colour.as_ref().or(base.colour.as_ref()), own.roughness.or(base.roughness))?,
            inside: finish(inside_colour, inside.roughness.or(base.inside.roughness))?,
            inside_texture: inside.texture.clone(),
            inside_uvs: InsideUvs {
                scale: pair(&inside.uv_scale, DVec2::ONE),
                offset: pair(&inside.uv_offset, DVec2::ZERO),
            },
            has_own_inside: *inside != InsideKeys::default(),
            pattern: own.pattern.or(base.pattern)?,
            box_pattern: own.box_pattern.or(own.pattern).or(base.box_pattern).or(base.pattern)?,
            sites: own.sites.clone(),
            pieces: own.pieces.or(base.pieces),
        })
    }

    pub(crate) fn textures_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.0.values_mut().filter_map(|keys| keys.inside.texture.as_mut())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
