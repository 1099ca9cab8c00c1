//! Rules for `[material.NAME]`.

use std::ops::RangeInclusive;

use super::fracture::{validate_pattern, validate_pieces};
use super::values::{each_within, usable_name, within};
use crate::data::material::{BUILT_IN, MaterialKeys, Materials};
use crate::error::Violation;
use crate::suggest::suggestion;

const STRENGTHS_MPA: RangeInclusive<f64> = 0.001..=100_000.0;

impl Materials {
    pub(crate) fn validate(&self) -> Result<(), Violation> {
        self.0.iter().try_for_each(|(name, keys)| {
            let prefix = format!("material.{name}");
            usable_name(&prefix, name)?;
            keys.validate(&prefix)
        })
    }
}

impl MaterialKeys {
    fn validate(&self, prefix: &str) -> Result<(), Violation> {
        let key = |name: &str| format!("{prefix}.{name}");
        if let Some(base) = self.base.as_ref().filter(|base| !BUILT_IN.0.contains_key(*base)) {
            let help = suggestion(base, Materials::default().names());
            return Err(Violation::new(key("base"), format!("`{base}` is not a built-in material"), help));
        }
        let numbers = [
            ("density_kg_m3", self.density_kg_m3, 1.0..=100_000.0),
            ("friction", self.friction, 0.0..=10.0),
            ("restitution", self.restitution, 0.0..=1.0),
            ("break_energy_j", self.break_energy_j, 0.0..=1e12),
            ("compression_mpa", self.compression_mpa, STRENGTHS_MPA),
            ("tension_mpa", self.tension_mpa, STRENGTHS_MPA),
            ("shear_mpa", self.shear_mpa, STRENGTHS_MPA),
            ("penetration_j_m", self.penetration_j_m, 0.0..=1e12),
            ("min_damage_j", self.min_damage_j, 0.001..=1e12),
            ("roughness", self.roughness, 0.0..=1.0),
            ("inside.roughness", self.inside.roughness, 0.0..=1.0),
        ];
        for (name, value, range) in numbers {
            value.map_or(Ok(()), |value| within(&key(name), value, range))?;
        }
        let lists = [
            ("colour", self.colour.as_deref(), 0.0..=1.0),
            ("inside.colour", self.inside.colour.as_deref(), 0.0..=1.0),
            ("inside.uv_scale", self.inside.uv_scale.as_deref(), -10_000.0..=10_000.0),
            ("inside.uv_offset", self.inside.uv_offset.as_deref(), -10_000.0..=10_000.0),
        ];
        for (name, values, range) in lists {
            each_within(&key(name), values.unwrap_or_default(), range)?;
        }
        validate_pieces(prefix, self.pieces)?;
        validate_pattern(prefix, self.pattern.or(self.box_pattern), self.sites.as_ref())
    }
}
