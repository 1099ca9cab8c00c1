//! Merges the warnings of a search's points, so that each is given once.

use std::collections::BTreeSet;

use shatterbench_report::{warning_text, warning_texts};
use shatterbench_results::{Manifest, Warning};

use crate::runner::{machine_disturbances, too_few_runs};

pub(super) struct Warnings {
    /// The manifest of the whole search, with the runs of every point.
    whole: Manifest,
    /// Each warning that only some values of the key caused, as its sentence, with those values.
    by_value: Vec<(String, BTreeSet<u32>)>,
}

impl Warnings {
    pub(super) fn new(at_start: Manifest) -> Self {
        Self { whole: at_start, by_value: Vec::new() }
    }

    pub(super) fn add(&mut self, value: u32, point: &Manifest) {
        if let Some(warning) = too_few_runs(point) {
            self.whole.warn(&warning_text(&warning));
        }
        // Warnings of a busy machine count runs, so they are worked out again over the whole search.
        let recounted = warning_texts(&machine_disturbances(point));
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
        let by_value = self.by_value.iter().map(|(text, values)| Warning::AtValues {
            key: key.into(),
            values: values.clone(),
            warning: Warning::Text(text.clone()).into(),
        });
        let of_points: Vec<Warning> = machine_disturbances(&self.whole).into_iter().chain(by_value).collect();
        [self.whole.warnings.clone(), warning_texts(&of_points)].concat()
    }
}
