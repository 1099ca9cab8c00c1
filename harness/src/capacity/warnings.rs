//! The warnings of many points, each said once.

use std::collections::BTreeSet;

use shatterbench_results::Manifest;

use crate::runner::{machine_disturbances, too_few_runs};

pub(super) struct Warnings {
    /// The search's own, with the runs of every point.
    whole: Manifest,
    /// What only some values gave rise to, with those values.
    by_value: Vec<(String, BTreeSet<u32>)>,
}

impl Warnings {
    pub(super) fn new(at_start: Manifest) -> Self {
        Self { whole: at_start, by_value: Vec::new() }
    }

    pub(super) fn add(&mut self, value: u32, point: &Manifest) {
        if let Some(warning) = too_few_runs(point) {
            self.whole.warn(&warning);
        }
        // These count runs, so they are worked out again over the whole search.
        let recounted = machine_disturbances(point);
        for warning in point.warnings.iter().filter(|line| !recounted.contains(line)) {
            match self.by_value.iter_mut().find(|(known, _)| known == warning) {
                Some((_, values)) => _ = values.insert(value),
                None if self.whole.warnings.contains(warning) => {}
                None => self.by_value.push((warning.clone(), [value].into())),
            }
        }
        self.whole.runs.extend_from_slice(&point.runs);
    }

    pub(super) fn lines(&self, key: &str) -> Vec<String> {
        let by_value = self.by_value.iter().map(|(warning, values)| {
            let values: Vec<String> = values.iter().map(u32::to_string).collect();
            format!("At {key} = {}: {warning}", values.join(", "))
        });
        self.whole.warnings.iter().cloned().chain(machine_disturbances(&self.whole)).chain(by_value).collect()
    }
}
