//! The warnings about results, as typed values. The report crate puts them into words.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::{CalibrationRecord, CaseId, Damage, Difference, Renderer, RunId, SlowdownRecord};

/// One of the two sides of a comparison.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The side that is the reference.
    Baseline,
    /// The side that is judged.
    Candidate,
}

/// Something that was emulated, not measured, disturbed or not alike.
///
/// Files hold a warning as its sentence, so one that is read back is [`Warning::Text`].
#[derive(Debug, Clone, PartialEq)]
#[allow(missing_docs, reason = "a field names what the warning is about, and `cause` is an error's message")]
pub enum Warning {
    /// A sentence that a file stored, or that a worker, a mesh reader or a capture reader worded.
    Text(String),

    // Warnings that are known before a job's first run.
    /// A profile's factors are a guess at another machine.
    Emulated { profile: String, slowdown: SlowdownRecord },
    /// A profile's factors were fitted to a device.
    Calibrated { profile: String, slowdown: SlowdownRecord, fit: Box<CalibrationRecord> },
    /// A profile's factors leave out the device's GPU, which took this share of its worst frame.
    GpuNotModelled { profile: String, percent: f64 },
    /// A profile was fitted on another processor, or with another renderer, than this job has.
    FittedElsewhere { profile: String, fit: Box<CalibrationRecord>, host: String, renderer: Renderer },
    /// The renderer is `none`.
    NoGpu,
    /// The renderer is `none` because `auto` found nothing that draws.
    FellBackToNoGpu { cause: String },
    /// A rasteriser on the CPU draws.
    SoftwareRenderer,
    /// A method's cost lies on the GPU, and nothing is drawn.
    GpuMethodUnmeasured { method: String },
    /// A method's pieces are only drawn.
    NoBodies { method: String },
    /// The frames of these profiles start 60 times a second, and not back to back.
    Paced { profiles: Vec<String> },
    /// Every breakable object names its own method, so the job's methods all do the same.
    MethodsCannotDiffer { scene: String },
    /// The build is not optimised.
    Unoptimised,
    /// The machine is on battery power.
    OnBattery,
    /// A profile asks for more threads than the machine has cores.
    TooManyThreads { profile: String, cores: usize },

    // Warnings about one run.
    /// A run gave no result.
    RunFailed { run: RunId, cause: String },
    /// Nothing broke.
    NothingBroke { case: CaseId },
    /// A step of the scene's script had no effect, as the worker's sentence says.
    IdleStep { case: CaseId, sentence: String },
    /// Bodies fell out of the world.
    LostBodies { case: CaseId, count: u32 },
    /// The scene's limits delayed breaks, and may have moved fracture to the background thread.
    BreaksDelayed { case: CaseId, delay_ms: f64, in_background: bool },
    /// The GPU's timestamps failed in some frames.
    TimestampsFailed { case: CaseId },
    /// A profile was fitted with another adapter than the one that draws.
    FittedWithOtherAdapter { profile: String, fitted_with: String, adapter: String },
    /// A render pipeline was compiled inside a timed frame.
    LatePipeline { case: CaseId },

    // Warnings about a whole job.
    /// A case has too few runs for a 95% interval.
    TooFewRuns,
    /// Other processes used more than `limit_cores` in some of the runs.
    MachineBusy { limit_cores: f64, disturbed_runs: usize, runs: usize },
    /// The runs of one scene and method ended in different states.
    DidNotRepeat { scene: String, method: String },

    // Warnings about the traces, pictures and clips that follow the timed runs.
    /// The job was interrupted before all its traces were taken.
    TracesInterrupted,
    /// The job was interrupted before all its pictures were taken.
    PicturesInterrupted,
    /// The job was interrupted before all its clips were made.
    ClipsInterrupted,
    /// A traced run failed.
    NoTrace { case: CaseId, cause: String },
    /// The replay for pictures failed. With renderer `none`, it was only for crack patterns and looks.
    NoPictures { scene: String, method: String, renderer: Renderer, cause: String },
    /// The looks could not be measured.
    NoLooks { case: CaseId, cause: String },
    /// A clip could not be made.
    NoClip { scene: String, cause: String },
    /// A scene has more methods than a clip can show.
    ClipLacksMethods { scene: String, shown: usize },

    // Warnings about a stored folder.
    /// These runs of a case, in rising order, gave no result for one reason.
    MissingRuns { case: CaseId, runs: Vec<u32>, reason: String },
    /// A profile was emulated by pausing between phases, as the first release did.
    EmulatedWithPauses { profile: String },
    /// A part of the folder could not be read.
    Damaged(Damage),
    /// A game ended before its recording could be saved.
    RecordingLost,

    // Warnings about a comparison.
    /// The sides took turns frame by frame.
    Lockstep,
    /// Budgets cannot be checked against times from lockstep.
    BudgetsNotChecked,
    /// Both sides have the same binary, scenes and profiles.
    ComparedWithItself,
    /// The sides were not measured by one job.
    MeasuredApart,
    /// A scene's keys or files differ between the sides.
    SceneChanged { scene: String },
    /// A profile's keys differ between the sides.
    ProfileChanged { profile: String },
    /// The sides differ in something else.
    SidesDiffer(Difference),
    /// Only one side has a case.
    Unmatched { side: Role, case: CaseId },
    /// A warning that only one side has.
    OfSide(Role, Box<Warning>),
    /// A warning about the runs that checked the budgets.
    OfBudgets(Box<Warning>),

    // Warnings about a calibration.
    /// The device's folder (if `on_device`) or this build has no fingerprint of its code.
    CodeUnknown { on_device: bool },
    /// The device ran another version or build.
    CodeDiffers(Difference),
    /// Renderer `none` had other features or limits on the device.
    FeaturesDiffer,
    /// A case made another number of pieces on the device.
    PiecesDiffer { case: CaseId, on_device: f64, here: f64 },
    /// A warning about the device's folder.
    OfDevice(Box<Warning>),

    // Warnings about a capacity search.
    /// A warning that only some values of the searched key gave rise to.
    AtValues { key: String, values: BTreeSet<u32>, warning: Box<Warning> },

    // Warnings about pricing props.
    /// Earlier patterns of `--material` take every prop that this one matches.
    PatternShadowed { pattern: String },
    /// A pattern of `--material` matches no prop. `example` is a prop's whole name.
    PatternUnmatched { pattern: String, example: String },
    /// This number of `meshes`, in these `files`, were mended with no change that a player could see.
    RoutineRepairs { files: Vec<String>, meshes: usize },
    /// A prop could not be read.
    PropLeftOut { prop: String, cause: String },
    /// One sheet of the props' pictures could not be drawn.
    SheetNotDrawn { first_prop: String, cause: String },
    /// The runs in `folder`, which lies in the folder of `job`, cannot be read.
    TrialDamaged { folder: PathBuf, job: PathBuf, cause: String },
    /// The merged folders were priced on unlike machines. `topic` is that of a [`Difference`].
    UnlikeMachines { topic: String },
}
