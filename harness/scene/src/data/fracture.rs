//! How an object breaks: the keys of `[fracture]`, and the settings that they resolve to.

use std::fmt;

use serde::{Deserialize, Serialize};
use shatterbench_fracture::{Axes, Axis, Pattern};

use super::lists::{Numbers, as_text};

/// The number of pieces in a break, unless the scene, the object or its material sets another.
pub const DEFAULT_PIECES: u32 = 15;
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
pub(super) const DEFAULT_MAX_DEPTH: u32 = 1;
pub(super) const DEFAULT_MIN_SIZE: f64 = 0.05;

/// A `[fracture]` table, of a scene or of one object.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FractureKeys {
    pub pieces: Option<u32>,
    pub max_depth: Option<u32>,
    pub min_size: Option<f64>,
    // A result folder records the scene. The keys below are omitted when unset, so that a scene without them stays
    // equal to its record in a folder from an earlier version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<PatternName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sites: Option<Sites>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grain: Option<Grain>,
    #[serde(default, with = "as_text", skip_serializing_if = "Option::is_none")]
    pub axes: Option<Axes>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prefab_from: Option<Cutting>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collider_fit: Option<ColliderFit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variants: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prefab_depth: Option<u32>,
}

/// The resolved fracture settings of one object.
#[derive(Debug, Clone, PartialEq)]
pub struct Fracture {
    /// The number of pieces that one break makes.
    pub pieces: u32,
    /// The greatest depth at which a body still breaks: 0 is the whole object, and 1 is one of its pieces.
    pub max_depth: u32,
    /// The size across, in metres, below which a piece does not break again.
    pub min_size: f64,
    /// The pattern in which the Voronoi sites are placed.
    pub pattern: Pattern,
    /// The object's local axes along which the normals of cuts may point.
    pub axes: Axes,
    /// The distance from the hit within which pieces come loose, in metres. With `None`, the whole object breaks.
    pub radius: Option<f64>,
    /// The algorithm that cuts the pre-fractured pieces at load.
    pub prefab_from: Cutting,
    /// The accuracy with which the pieces' colliders follow their surfaces.
    pub collider_fit: ColliderFit,
    /// The number of pre-fractured variants, of which a hit gets the nearest. An object with a `prefab_mesh` has one.
    pub variants: u32,
    /// The number of further levels into which pre-fractured pieces are broken at load, where `max_depth` and
    /// `min_size` allow.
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
    /// Returns the pattern of this name. Only splinters use `grain`.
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

/// An algorithm that cuts a solid into pieces.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cutting {
    /// Cutting into the Voronoi cells of sites.
    #[default]
    Voronoi,
    /// Cutting by one plane after another.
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

/// Voronoi sites that the scene lists explicitly. Each is an offset from the hit: right, up and optionally inwards.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sites(pub(crate) Vec<Numbers<2, 3>>);

impl Sites {
    /// Returns the number of sites.
    pub fn count(&self) -> u32 {
        self.0.len() as u32
    }
    /// Returns the pattern that places these sites round a hit, with their offsets converted to units of `unit_m`
    /// metres.
    pub fn pattern(&self, unit_m: f64) -> Pattern {
        Pattern::Authored(self.0.iter().map(|site| site.padded(0.0).map(|value| value / unit_m).into()).collect())
    }
}

impl FractureKeys {
    pub(crate) fn write_out_defaults(&mut self) {
        self.pieces.get_or_insert(DEFAULT_PIECES);
        self.max_depth.get_or_insert(DEFAULT_MAX_DEPTH);
        self.min_size.get_or_insert(DEFAULT_MIN_SIZE);
    }
}
