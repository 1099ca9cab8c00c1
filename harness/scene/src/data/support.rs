//! An object's `support` key.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// The default `gap`, in metres. The parts of a modular kit meet within this distance.
const DEFAULT_GAP: f64 = 0.05;

/// Bonds between an object's pieces, and to what it touches.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Support {
    /// The names of the fixed objects that may hold the object up. If empty, any fixed object that it touches does.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub anchors: Vec<String>,
    /// The distance from a projectile's path within which a hit frees pieces, in metres.
    pub reach: f64,
    /// The widest gap across which the object counts as touching another, in metres.
    #[serde(skip_serializing_if = "is_default_gap")]
    pub gap: f64,
}

impl Default for Support {
    fn default() -> Self {
        Self { anchors: Vec::new(), reach: 0.1, gap: DEFAULT_GAP }
    }
}

fn is_default_gap(gap: &f64) -> bool {
    *gap == DEFAULT_GAP
}

/// Reads a table of keys, `true` for the defaults, or `false` for no support.
pub(super) fn switch_or_table<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Support>, D::Error> {
    struct SwitchOrTable;

    impl<'de> Visitor<'de> for SwitchOrTable {
        type Value = Option<Support>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a table of `anchors`, `reach` and `gap`, or `true` or `false`")
        }

        fn visit_bool<E>(self, is_on: bool) -> Result<Self::Value, E> {
            Ok(is_on.then(Support::default))
        }

        fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
            Support::deserialize(MapAccessDeserializer::new(table)).map(Some)
        }
    }

    deserializer.deserialize_any(SwitchOrTable)
}
