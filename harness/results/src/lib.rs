//! The records of a run, the result folder that holds them, and their statistics.
//!
//! An internal crate of shatterbench. The folder's format is stable; these items are not.
//!
//! A *job* measures *cases*: one scene with one method under one profile. Each case has several *runs*, and a run is a
//! list of frames and events. A [`Writer`] stores the runs, [`Results`] reads them back as [`Case`]s, and a
//! [`Summary`] of a case gives its figures and its [`Verdict`]. What casts doubt on them is a [`Warning`].
//!
//! The source has three layers. Each imports only from those listed before it.
//!
//! | Folder | Its job | Start at |
//! |---|---|---|
//! | `format/` | What is stored | [`Manifest`] (run.json), [`Run`] (frames.csv and events.csv), [`Pictures`], [`Trace`] |
//! | `analysis/` | What is computed from it | [`Summary`], [`Ratios`], [`compare`], [`calibration`], [`stats`] |
//! | `commands/` | The state of single commands | [`capacity`], [`tune`], [`costs`], [`study`], [`Seeds`], [`Trend`], [`GameRun`] |

mod analysis;
mod commands;
mod error;
mod format;

pub use analysis::break_frames::BreakFrame;
pub use analysis::case::Case;
pub use analysis::difference::{Difference, DifferenceKind};
pub use analysis::disturbance::BusyLimit;
pub use analysis::emulation::{BackgroundJob, Emulation};
pub use analysis::frame_cost::{Break, FrameCost};
pub use analysis::ratios::{Figure, Ratios, write_ratios_csv};
pub use analysis::results::Results;
pub use analysis::seed_summary::SeedSummary;
pub use analysis::summary::{Summary, write_summary_csv};
pub use analysis::trace::{FramePart, ObjectCost};
pub use analysis::verdict::{Bottleneck, Outcome, Verdict};
pub use analysis::warning::{Role, Warning};
pub use analysis::{calibration, compare, stats};
pub use commands::recordings::GameRun;
pub use commands::seeds::Seeds;
pub use commands::trend::{Trend, TrendCase, TrendFigure, TrendStep};
pub use commands::{capacity, costs, study, tune};
pub use error::ResultsError;
pub use format::clips::StoredClip;
pub use format::counts::{COUNTED_PHASES, CountedRun, Counts, FunctionCounts, Instructions};
pub use format::damage::Damage;
pub use format::folder::{claim_folder, claim_numbered_folder, read_text, replace_file};
pub use format::looks::MeasuredLooks;
pub use format::manifest::{
    Adapter, BreakableRecord, Build, CalibrationRecord, CaseId, FinishedRun, FrameSource, Host, LimitsRecord, Manifest,
    MeshRecord, MethodRecord, MissingRun, ProfileRecord, Renderer, RunId, SceneRecord, SlowdownRecord,
};
pub use format::pictures::{Crack, CrackedObject, Pictures, Still};
pub use format::records::{Event, EventKind, Frame, Phase, Run};
pub use format::rows::{MAX_MS, MIN_MS};
pub use format::run_facts::{GuessFacts, RunFacts};
pub use format::sheet;
pub use format::trace::{Span, Trace, TracedFrame};
pub use format::work::Work;
pub use format::writer::Writer;

/// The version of the result folder's format that this crate writes.
pub const FORMAT: u32 = 1;
