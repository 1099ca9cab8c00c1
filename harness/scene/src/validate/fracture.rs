//! Rules for `[fracture]`, and for the counts and sites that materials and triggers also have.

use super::values::{each_within, within};
use crate::data::fracture::{FractureKeys, PatternName, Sites};
use crate::data::lists::Numbers;
use crate::error::Violation;
use crate::ranges::PIECES;

impl FractureKeys {
    pub(crate) fn validate(&self, prefix: &str) -> Result<(), Violation> {
        validate_pieces(prefix, self.pieces)?;
        let counts = [
            ("max_depth", self.max_depth, 0..=8),
            ("variants", self.variants, 1..=32),
            ("prefab_depth", self.prefab_depth, 0..=2),
        ];
        for (name, count, range) in counts {
            count.map_or(Ok(()), |count| within(&format!("{prefix}.{name}"), count, range))?;
        }
        for (name, length) in [("min_size", self.min_size), ("radius", self.radius)] {
            length.map_or(Ok(()), |length| within(&format!("{prefix}.{name}"), length, 0.001..=10_000.0))?;
        }
        validate_pattern(prefix, self.pattern, self.sites.as_ref())
    }
}

pub(crate) fn validate_pieces(prefix: &str, pieces: Option<u32>) -> Result<(), Violation> {
    pieces.map_or(Ok(()), |pieces| within(&format!("{prefix}.pieces"), pieces, PIECES))
}

pub(crate) fn validate_pattern(
    prefix: &str,
    name: Option<PatternName>,
    sites: Option<&Sites>,
) -> Result<(), Violation> {
    let (Some(Sites(sites)), key) = (sites, format!("{prefix}.sites")) else { return Ok(()) };
    if name.is_some() {
        return Err(Violation::new(key, "there is both a pattern and a list of `sites`", "keep one of them"));
    }
    if !PIECES.contains(&(sites.len() as u32)) {
        let help = format!("list {} to {} sites", PIECES.start(), PIECES.end());
        return Err(Violation::new(&key, format!("`{key}` has {} entries", sites.len()), help));
    }
    validate_each_site(&key, sites)
}

pub(crate) fn validate_each_site<const LEAST: usize>(key: &str, sites: &[Numbers<LEAST, 3>]) -> Result<(), Violation> {
    for (index, site) in sites.iter().enumerate() {
        let key = format!("{key}.{index}");
        each_within(&key, site, -10_000.0..=10_000.0)?;
        if sites[..index].iter().any(|earlier| earlier.padded(0.0) == site.padded(0.0)) {
            return Err(Violation::new(key, "this site is listed twice", "remove one"));
        }
    }
    Ok(())
}
