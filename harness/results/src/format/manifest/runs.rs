//! The runs of a job: their names, and what became of each.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Run, RunFacts};

/// One scene, with one method, under one profile.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CaseId {
    /// The scene's name.
    pub scene: String,
    /// The method's name.
    pub method: String,
    /// The profile's name.
    pub profile: String,
}

impl fmt::Display for CaseId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} / {} / {}", self.scene, self.method, self.profile)
    }
}

/// One run of a case.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RunId {
    /// The run's case.
    #[serde(flatten)]
    pub case: CaseId,
    /// The run's number within its case, from 0.
    pub run: u32,
}

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} run {}", self.case, self.run)
    }
}

/// A run whose rows are in the CSV files.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FinishedRun {
    /// The run's case and number.
    #[serde(flatten)]
    pub id: RunId,
    /// The number of the run's rows in frames.csv.
    pub frames: usize,
    /// The number of the run's rows in events.csv.
    pub events: usize,
    /// The run's other measurements.
    #[serde(flatten)]
    pub facts: RunFacts,
}

impl FinishedRun {
    pub(crate) fn of(id: &RunId, run: &Run) -> Self {
        Self { id: id.clone(), frames: run.frames.len(), events: run.events.len(), facts: run.facts.clone() }
    }
}

/// A run that gave no result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MissingRun {
    /// The run's case and number.
    #[serde(flatten)]
    pub id: RunId,
    /// The reason why the run gave no result.
    pub reason: String,
}
