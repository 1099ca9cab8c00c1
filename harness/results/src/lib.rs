//! The records of a run, the result folder that holds them, and their statistics.
//!
//! An internal crate of shatterbench. The folder's format is stable; these items are not.

mod break_frames;
mod breakables;
pub mod calibration;
pub mod capacity;
mod case;
mod clips;
pub mod compare;
mod conditions;
pub mod costs;
mod csv_file;
mod difference;
mod disturbance;
mod emulation;
mod error;
mod folder;
mod frame_cost;
mod held_out;
mod looks;
mod manifest;
mod media;
mod pace;
mod pictures;
mod ratios;
mod reader;
mod recordings;
mod records;
mod rows;
mod run_index;
mod seeds;
pub mod sheet;
mod standing;
pub mod stats;
pub mod study;
mod summary;
mod trace;
mod trend;
mod verdict;
mod writer;

pub use break_frames::{BreakFrame, BrokenObject};
pub use breakables::BreakableRecord;
pub use case::Case;
pub use clips::StoredClip;
pub use difference::{Difference, DifferenceKind};
pub use disturbance::BusyLimit;
pub use emulation::BackgroundJob;
pub use error::ResultsError;
pub use folder::{claim_folder, claim_numbered_folder, read_text, replace_file};
pub use frame_cost::{Break, FrameCost};
pub use looks::MeasuredLooks;
pub use manifest::{
    Adapter, Build, CalibrationRecord, CaseId, FinishedRun, Host, Manifest, MeshRecord, MethodRecord, MissingRun,
    ProfileRecord, Renderer, RunFacts, RunId, SceneRecord, SlowdownRecord, Source,
};
pub use pictures::{Crack, CrackedObject, Pictures, Still};
pub use ratios::{Figure, Ratios, write_ratios_csv};
pub use reader::Results;
pub use recordings::GameRun;
pub use records::{Event, EventKind, Frame, Phase, Run};
pub use rows::{MAX_MS, MIN_MS};
pub use seeds::Seeds;
pub use standing::Standing;
pub use summary::{Summary, write_summary_csv};
pub use trace::{FramePart, ObjectCost, Span, Trace, TracedFrame};
pub use trend::{Trend, TrendCase, TrendFigure, TrendStep};
pub use verdict::{Limit, Outcome, Verdict};
pub use writer::Writer;

/// The version of the result folder's format that this crate writes.
pub const FORMAT: u32 = 1;
