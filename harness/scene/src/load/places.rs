//! Finds the line on which each step of a scene's script is written.

use std::collections::BTreeMap;

use toml::de::{DeTable, DeValue};

use super::overrides::Override;
use super::source::Source;
use crate::data::steps::StepKind;

impl Source {
    /// Returns the `file:line` of each step, by the step's key. Steps that an override has replaced are left out.
    pub fn places_of_steps(&self, overrides: &[Override]) -> BTreeMap<String, String> {
        let Ok(root) = DeTable::parse(&self.text).map(|root| DeValue::Table(root.into_inner())) else {
            return BTreeMap::new();
        };
        let line_ends: Vec<usize> = self.text.match_indices('\n').map(|(at, _)| at).collect();
        let mut places = BTreeMap::new();
        for kind in StepKind::ALL {
            let entries = root.get(kind.key()).and_then(|list| list.get_ref().as_array());
            for (index, entry) in entries.iter().flat_map(|entries| entries.iter()).enumerate() {
                let key = kind.at(index).to_string();
                if !overrides.iter().any(|change| change.replaces(&key)) {
                    let line = 1 + line_ends.partition_point(|end| *end < entry.span().start);
                    places.insert(key, format!("{}:{line}", self.origin));
                }
            }
        }
        places
    }
}
