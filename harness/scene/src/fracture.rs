//! How an object breaks: the keys of `[fracture]`, and what they come to for one object.

use std::fmt;

use serde::{Deserialize, Serialize};
use shatterbench_fracture::{Axes, Axis, Pattern};

use crate::Object;
use crate::error::Violation;
use crate::material::Material;
use crate::values::{Numbers, as_text, each_within, within};

/// The pieces of a break, unless the scene, the object or its material says.
pub const DEFAULT_PIECES: u32 = 15;
/// The counts of pieces that one break can make.
pub const PIECES: std::ops::RangeInclusive<u32> = 2..=10_000;
pub(crate) const KEYS: [&str; 12] = [
    "pieces",
    "max_depth",
    "min_size",
    "pattern",
    "sites",
    "grain",
    "axes",
    "radius",
    "prefab_from",
    "collider_fit",
    "variants",
    "prefab_depth",
];
const DEFAULT_MAX_DEPTH: u32 = 1;
const DEFAULT_MIN_SIZE: f64 = 0.05;

/// A `[fracture]` table, of a scene or of one object.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FractureKeys {
    pub pieces: Option<u32>,
    max_depth: Option<u32>,
    min_size: Option<f64>,
    // A result folder records the scene. Leaving these out keeps it equal to one from before they existed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pattern: Option<PatternName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sites: Option<Sites>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grain: Option<Grain>,
    #[serde(default, with = "as_text", skip_serializing_if = "Option::is_none")]
    axes: Option<Axes>,
    #[serde(skip_serializing_if = "Option::is_none")]
    radius: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    prefab_from: Option<Cutting>,
    #[serde(skip_serializing_if = "Option::is_none")]
    collider_fit: Option<ColliderFit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variants: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prefab_depth: Option<u32>,
}

/// How one object breaks.
#[derive(Debug, Clone, PartialEq)]
pub struct Fracture {
    /// The pieces that one break makes.
    pub pieces: u32,
    /// The deepest break: 0 is the whole object's, 1 that of one of its pieces.
    pub max_depth: u32,
    /// A piece that measures less than this across does not break again.
    pub min_size: f64,
    /// Where the sites go.
    pub pattern: Pattern,
    /// The object's own axes that cuts may face along.
    pub axes: Axes,
    /// How far from the hit pieces come loose, if not everywhere.
    pub radius: Option<f64>,
    /// How pieces that are made before play are cut.
    pub prefab_from: Cutting,
    /// How closely its pieces' colliders follow their surfaces.
    pub collider_fit: ColliderFit,
    /// How many patterns are prepared before play, of which a hit gets the nearest. It is 1 with a `prefab_mesh`.
    pub variants: u32,
    /// How many times the prepared pieces are broken further before play, where `max_depth` and `min_size` allow.
    pub prefab_depth: u32,
}

/// A pattern of sites, as files and the command line name it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "each is the `Pattern` of its name")]
pub enum PatternName {
    Even,
    Crowded,
    Radial,
    Disc,
    Chunks,
    Splinters,
}

impl PatternName {
    /// The pattern, with a grain if it has one.
    pub fn pattern(self, grain: Option<Grain>) -> Pattern {
        match self {
            Self::Even => Pattern::Even,
            Self::Crowded => Pattern::Crowded,
            Self::Radial => Pattern::Radial,
            Self::Disc => Pattern::Disc,
            Self::Chunks => Pattern::Chunks,
            Self::Splinters => Pattern::Splinters(grain.map(|grain| [Axis::X, Axis::Y, Axis::Z][grain as usize])),
        }
    }
}

impl fmt::Display for PatternName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// The axis that splinters lie along.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "each is the axis of its name")]
pub enum Grain {
    X,
    Y,
    Z,
}

/// A geometric way to cut a solid up.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cutting {
    /// Into the cells of sites.
    #[default]
    Voronoi,
    /// By repeated planes.
    Slice,
}

/// The trade between a collider's fit and its cost, from the cheapest to the closest.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ColliderFit {
    /// One convex hull for each piece.
    Hull,
    /// A few hulls for a piece that is clearly concave.
    #[default]
    Balanced,
    /// Enough hulls to follow shallow hollows too.
    Close,
}

impl fmt::Display for ColliderFit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// Sites listed by hand: right, up and perhaps inwards from the hit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sites(Vec<Numbers<2, 3>>);

impl Sites {
    /// How many there are.
    pub fn count(&self) -> u32 {
        self.0.len() as u32
    }
    /// The pattern that places them at a hit, in units of this many metres.
    pub fn pattern(&self, unit_m: f64) -> Pattern {
        Pattern::Authored(self.0.iter().map(|site| site.padded(0.0).map(|value| value / unit_m).into()).collect())
    }
}

impl FractureKeys {
    /// What an object's own keys, then the scene's, then the material come to.
    pub(crate) fn resolve(levels: [&Self; 2], material: &Material, object: &Object) -> Fracture {
        let ([own, scene], box_size) = (levels, object.box_size());
        let grain = own.grain.or(scene.grain);
        let pattern_of = |sites: &Option<Sites>, name: Option<PatternName>| {
            sites.as_ref().map(|sites| sites.pattern(1.0)).or(name.map(|name| name.pattern(grain)))
        };
        let materials_name = if box_size.is_some() { material.box_pattern } else { material.pattern };
        let pattern = (levels.into_iter().find_map(|keys| pattern_of(&keys.sites, keys.pattern)))
            .or(pattern_of(&material.sites, None))
            .unwrap_or(materials_name.pattern(grain));

        let is_flat = match &pattern {
            Pattern::Authored(sites) => sites.iter().all(|site| site.z == 0.0),
            pattern => matches!(pattern, Pattern::Crowded | Pattern::Radial | Pattern::Disc),
        };
        let through_box = box_size.filter(|_| is_flat).map(face_axes);
        Fracture {
            pieces: match &pattern {
                Pattern::Authored(sites) => sites.len() as u32,
                _ => own.pieces.or(scene.pieces).or(material.pieces).unwrap_or(DEFAULT_PIECES),
            },
            max_depth: own.max_depth.or(scene.max_depth).unwrap_or(DEFAULT_MAX_DEPTH),
            min_size: own.min_size.or(scene.min_size).unwrap_or(DEFAULT_MIN_SIZE),
            pattern,
            axes: own.axes.or(scene.axes).or(through_box).unwrap_or(Axes::XYZ),
            radius: own.radius.or(scene.radius),
            prefab_from: own.prefab_from.or(scene.prefab_from).unwrap_or_default(),
            collider_fit: own.collider_fit.or(scene.collider_fit).unwrap_or_default(),
            variants: own.variants.or(scene.variants).filter(|_| object.prefab_mesh.is_none()).unwrap_or(1),
            prefab_depth: own.prefab_depth.or(scene.prefab_depth).unwrap_or(0),
        }
    }

    pub(crate) fn write_out_defaults(&mut self) {
        self.pieces.get_or_insert(DEFAULT_PIECES);
        self.max_depth.get_or_insert(DEFAULT_MAX_DEPTH);
        self.min_size.get_or_insert(DEFAULT_MIN_SIZE);
    }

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

/// The axis of a box's shortest side. Of equal sides, Z counts as the shortest, then X.
pub fn thinnest_axis([x, y, z]: [f64; 3]) -> usize {
    if z <= x.min(y) { 2 } else { usize::from(x > y) }
}

fn face_axes(size: [f64; 3]) -> Axes {
    Axes::new([0, 1, 2].map(|axis| axis != thinnest_axis(size))).unwrap_or(Axes::XYZ)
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
