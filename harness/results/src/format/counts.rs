//! A counts folder: counts.json, which holds the instructions of each frame, and a callgrind profile for each case.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::format::folder::{COUNTS, read_versioned_json, replace_file};
use crate::{CaseId, Event, Manifest, Phase, ResultsError, Work};

/// The phases that are counted, in the order of [`Instructions`]. Nothing is drawn, so there is no GPU phase.
pub const COUNTED_PHASES: [Phase; 4] = [Phase::Script, Phase::Physics, Phase::Render, Phase::Other];

/// A count of instructions for each of [`COUNTED_PHASES`].
pub type Instructions = [u64; 4];

/// The instruction counts of one binary.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    /// The build, the machine, the scenes and the profiles. It lists no finished runs, only missing ones.
    #[serde(flatten)]
    pub manifest: Manifest,
    /// The version of valgrind that counted.
    pub valgrind: String,
    /// The features of the processor that valgrind showed to the binary.
    pub processor_features: Vec<String>,
    /// One run for each case and seed. The runs of a case are in the order of their seeds.
    #[serde(rename = "counted_runs")]
    pub runs: Vec<CountedRun>,
}

/// The counts of one case with one seed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CountedRun {
    /// The scene, method and profile.
    #[serde(flatten)]
    pub case: CaseId,
    /// The seed of the fracture patterns.
    pub seed: u64,
    /// The run's totals, such as its numbers of breaks and pieces, and the hash of its final state.
    pub work: Work,
    /// The shots, hits and breaks.
    pub events: Vec<Event>,
    /// The instructions of each frame.
    pub frames: Vec<Instructions>,
    /// The instructions of each function, by its demangled name.
    pub functions: BTreeMap<String, FunctionCounts>,
}

/// The instructions of one function, with those of the standard library and other support code that it called.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FunctionCounts {
    /// The function's crate. It is absent for support code, and in a binary with no symbols.
    #[serde(rename = "crate")]
    pub krate: Option<String>,
    /// The function's instructions, summed over all frames.
    pub run: Instructions,
    /// The function's instructions, by frame number. A frame is listed only if it has a break or is the worst of a
    /// phase.
    pub frames: BTreeMap<String, Instructions>,
}

impl Counts {
    /// Returns whether a folder holds counts, and not times.
    pub fn are_in(folder: &Path) -> bool {
        folder.join(COUNTS).exists()
    }

    /// Reads a counts folder.
    pub fn read(folder: &Path) -> Result<Self, ResultsError> {
        if !Self::are_in(folder) {
            let help = "give a folder that `shatterbench count` wrote, or a side's folder of `gate --count --out`";
            return Err(ResultsError::invalid(folder, format!("is not a folder with a {COUNTS}"), help));
        }
        let path = folder.join(COUNTS);
        let counts: Self = read_versioned_json(&path)?;
        match counts.runs.iter().find(|run| !run.is_whole()) {
            Some(run) => Err(ResultsError::damaged(&path, None, format!("frames of {} are missing", run.case))),
            None if counts.runs.is_empty() => Err(ResultsError::damaged(&path, None, "it holds no run")),
            None => Ok(counts),
        }
    }

    /// Writes counts.json. It has no line breaks, since those would triple its size.
    pub fn write(&self, folder: &Path) -> Result<(), ResultsError> {
        let path = folder.join(COUNTS);
        let json = serde_json::to_vec(self).map_err(|error| ResultsError::io("write", &path)(error.into()))?;
        replace_file(&path, &json)
    }

    /// Returns the first run of each case.
    pub fn first_runs(&self) -> impl Iterator<Item = &CountedRun> {
        self.runs.iter().filter(|run| self.runs_of(&run.case).next().is_some_and(|first| first.seed == run.seed))
    }

    /// Returns the runs of one case.
    pub fn runs_of<'a>(&'a self, case: &'a CaseId) -> impl Iterator<Item = &'a CountedRun> {
        self.runs.iter().filter(move |run| run.case == *case)
    }
}

impl CountedRun {
    fn is_whole(&self) -> bool {
        let count = self.frames.len();
        count > 0 && count == self.work.frames && self.events.iter().all(|event| (event.frame as usize) < count)
    }
}
