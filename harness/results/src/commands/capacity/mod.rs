//! The search for the largest value of a scene's key that holds a target, and capacity.csv.

mod search;

use std::ops::RangeInclusive;
use std::path::Path;

pub use search::{PRECISION_PERCENT, bracket, next_value};

use crate::analysis::seed_summary::SEED_SUMMARY_COLUMNS;
use crate::format::folder::write_csv;
use crate::format::rows::{MS_DECIMALS, case_cells};
use crate::format::sheet::{number_cell, text_cell};
use crate::{CaseId, Manifest, Outcome, ProfileRecord, ResultsError, SeedSummary};

/// The searches of one key, for every method and profile.
#[derive(Debug, Clone, PartialEq)]
pub struct Capacity {
    /// The key that is varied, as `--set` names it.
    pub key: String,
    /// The values to search.
    pub range: RangeInclusive<u32>,
    /// Whether the scene accepts nothing above the range.
    pub ends_at_keys_limit: bool,
    /// The seeds that each value is measured with.
    pub seeds: Vec<u64>,
    /// The machine, the renderer, the methods, and the warnings of the whole search.
    pub manifest: Manifest,
    /// The search for each method and profile.
    pub curves: Vec<Curve>,
}

/// The search of one method under one profile.
#[derive(Debug, Clone, PartialEq)]
pub struct Curve {
    /// The names of the scene, method and profile.
    pub id: CaseId,
    /// The profile whose target has to hold.
    pub profile: ProfileRecord,
    /// The measured points, in ascending order of value.
    pub points: Vec<Point>,
    /// The reason why the search ended early, if it did.
    pub stop: Option<CapacityStop>,
    /// The greatest value that the method accepts, if that is within the range.
    pub method_limit: Option<u32>,
}

/// One value, measured with every seed.
#[derive(Debug, Clone, PartialEq)]
pub struct Point {
    /// The key's value.
    pub value: u32,
    /// The folder of the point's runs, relative to the search's own folder.
    pub folder: String,
    /// The summary of the worst seed, which decides the verdict.
    pub worst: SeedSummary,
    /// The summary of every seed.
    pub seeds: Vec<SeedSummary>,
}

/// Why a search ended before it had its answer.
#[derive(Debug, Clone, PartialEq)]
#[allow(missing_docs, reason = "`value` is the one that was being measured")]
pub enum CapacityStop {
    /// The time was up.
    Time { limit_s: u64 },
    /// A run used too much memory.
    Memory { value: u32, limit_mb: u64 },
    /// The machine was so busy that a value got no verdict.
    Busy { value: u32 },
    /// The user pressed Ctrl-C.
    Interrupted,
    /// A run gave no result.
    Failed { value: u32, reason: String },
}

impl Curve {
    fn tried(&self) -> Vec<(u32, Outcome)> {
        self.points.iter().map(|point| (point.value, point.worst.outcome())).collect()
    }

    /// Returns the next value to measure, unless the search is over or was stopped.
    pub fn next_value(&self, range: &RangeInclusive<u32>) -> Option<u32> {
        let range = *range.start()..=self.method_limit.unwrap_or(*range.end());
        next_value(&range, &self.tried()).filter(|_| self.stop.is_none() && !self.is_unmeasured())
    }

    /// Returns whether the method's cost lies on the GPU while nothing is drawn. No value can then hold or miss.
    pub fn is_unmeasured(&self) -> bool {
        self.points.iter().any(|point| point.worst.outcome() == Outcome::Unmeasured)
    }

    /// Returns the points at the two values that [`bracket`] finds.
    pub fn bracket(&self) -> (Option<&Point>, Option<&Point>) {
        let point_at = |value| self.points.iter().find(|point| Some(point.value) == value);
        let (held, above) = bracket(&self.tried());
        (point_at(held), point_at(above))
    }

    /// Adds a point, replacing any earlier one with the same value.
    pub fn record(&mut self, point: Point) {
        self.points.retain(|earlier| earlier.value != point.value);
        self.points.insert(self.points.partition_point(|other| other.value < point.value), point);
    }

    /// Returns whether several values were measured and the scene ended in the same state with all of them.
    pub fn is_unaffected(&self) -> bool {
        let ends_alike = |a: &Point, b: &Point| a.seeds.iter().zip(&b.seeds).all(|(a, b)| a.state_hash == b.state_hash);
        self.points.len() > 1 && self.points.iter().all(|point| ends_alike(point, &self.points[0]))
    }
}

impl Capacity {
    /// Writes capacity.csv.
    pub fn write_csv(&self, folder: &Path) -> Result<(), ResultsError> {
        let leading = ["scene", "method", "profile", "key", "value"];
        let header = [&leading[..], &SEED_SUMMARY_COLUMNS, &["budget_ms", "heaviest_phase", "folder"]].concat();
        let row = |curve: &Curve, point: &Point| {
            let mut cells = case_cells(&curve.id);
            cells.extend([text_cell(&self.key), point.value.to_string()]);
            cells.extend(point.worst.cells());
            cells.push(number_cell(Some(curve.profile.budget_ms()), MS_DECIMALS));
            cells.extend([point.worst.heaviest_phase.name().into(), point.folder.clone()]);
            cells
        };
        let rows = self.curves.iter().flat_map(|curve| curve.points.iter().map(move |point| row(curve, point)));
        write_csv(&folder.join("capacity.csv"), &header, rows)
    }
}
