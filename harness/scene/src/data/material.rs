//! What objects are made of: the built-in materials, and a scene's own on top of them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use shatterbench_fracture::{DVec2, InsideUvs};

use super::fracture::{PatternName, Sites};
use super::lists::Numbers;

/// An object's material unless it names one, and what a scene's own material starts from.
pub const DEFAULT_MATERIAL: &str = "concrete";

pub(crate) static BUILT_IN: LazyLock<Materials> =
    LazyLock::new(|| toml::from_str(include_str!("materials.toml")).expect("a test reads the built-in materials"));

/// A scene's `[material.NAME]` tables. With none, it knows the built-in materials.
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

/// How a material behaves, is drawn and breaks.
#[derive(Debug, Clone, PartialEq)]
pub struct Material {
    /// Its name in a scene.
    pub name: String,
    /// Mass by volume.
    pub density_kg_m3: f64,
    /// Coulomb's coefficient.
    pub friction: f64,
    /// The share of its speed that it bounces back with.
    pub restitution: f64,
    /// The least kinetic energy of a ball that breaks it.
    pub break_energy_j: f64,
    /// The pressure at which a bond is crushed.
    pub compression_mpa: f64,
    /// The stress at which a bond is pulled apart.
    pub tension_mpa: f64,
    /// The stress at which a bond's faces slide.
    pub shear_mpa: f64,
    /// The energy that a projectile spends in a metre of it. `None` leaves that to the plugin.
    pub penetration_j_m: Option<f64>,
    /// The least energy of a blow that adds up towards `break_energy_j`. With `None`, blows do not add up.
    pub min_damage_j: Option<f64>,
    /// The finish of a box, and of a mesh that brings none.
    pub outside: Finish,
    /// The finish of the faces that a break makes.
    pub inside: Finish,
    /// An image for those faces, relative to the scene.
    pub inside_texture: Option<PathBuf>,
    /// How that image lies on them, in metres.
    pub inside_uvs: InsideUvs,
    /// Whether the scene has said anything about the inside.
    pub has_own_inside: bool,
    /// Where a break's sites go.
    pub pattern: PatternName,
    /// The same, for a box.
    pub box_pattern: PatternName,
    /// Sites listed by hand, which replace the pattern.
    pub sites: Option<Sites>,
    /// The pieces of a break, unless the scene or the object says.
    pub pieces: Option<u32>,
}

/// A plain colour and roughness.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Finish {
    /// sRGB and opacity.
    pub colour: [f32; 4],
    /// From 0, a mirror, to 1, matt.
    pub roughness: f32,
}

impl Materials {
    /// The names of the built-in materials, then of the scene's own.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        BUILT_IN.0.keys().chain(self.0.keys().filter(|name| !BUILT_IN.0.contains_key(*name))).map(String::as_str)
    }

    /// The material of this name, if there is one.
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
        // A texture shows its own colours, and a recoloured material is that colour throughout.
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
