//! Reads the frame-time captures of other tools, such as PresentMon and MangoHud, as the runs of a result folder.
//!
//! An internal crate of shatterbench: these items are not stable. [`Import`] takes each file through these steps:
//!
//! | Step | Modules |
//! |---|---|
//! | Find the header and the column of frame times | `layout`, `clock`, `unreal`, `not_frames`, `advice` |
//! | Read the rows into a `stream` for each swap chain | `table`, `capframex`, `cells`, `unnamed_cells`, `machine` |
//! | Choose the game's frames | `process`, `swap_chains`, `generation` |
//! | Check that the values are frame times | `units`, `misnamed`, `running_time`, `timestamps`, `steps` |

mod advice;
mod capframex;
mod cells;
mod clock;
mod generation;
mod layout;
mod machine;
mod misnamed;
mod not_frames;
mod process;
mod running_time;
mod steps;
mod stream;
mod swap_chains;
mod table;
mod timestamps;
mod units;
mod unnamed_cells;
mod unreal;

use std::path::{Path, PathBuf};

use shatterbench_results::{
    Adapter, CaseId, FORMAT, Frame, Host, Manifest, MethodRecord, ProfileRecord, ResultsError, Run, RunFacts, RunId,
    SceneRecord, SlowdownRecord, Writer, read_text,
};

use layout::Contents;
use machine::CapturedHost;
use not_frames::SummaryFile;

/// The most frames in one import. A report holds every frame in memory.
const MAX_FRAMES: usize = 5_000_000;
/// The most runs in one import. `run.json` and the report list every run.
const MAX_RUNS: usize = 1000;

/// The method's name in the results. It is the same in every import, so that two imports can be compared.
const METHOD: &str = "capture";
/// The profile's name in the results, which is the same in every import, so that two imports can be compared.
const PROFILE: &str = "imported";
/// The scene's name if neither `--scene` nor the process gives one.
const UNNAMED_SCENE: &str = "game";
/// The name of a processor or an operating system that the capture does not record.
const UNKNOWN: &str = "unknown";
const NOT_MEASURED: &str =
    "Imported from another tool: only whole frames were measured, and the runs do not repeat frame for frame.";

/// The user's options for an import.
#[derive(Debug, Clone, PartialEq)]
pub struct ImportOptions {
    /// The name or ID of the process to take.
    pub process: Option<String>,
    /// The scene's name, instead of the process's.
    pub scene: Option<String>,
    /// The name of the machine that was captured.
    pub label: Option<String>,
    /// The frame rate to hold.
    pub target_fps: f64,
}

/// The frames of one process in one file.
#[derive(Debug, Default)]
struct Capture {
    process: Option<String>,
    machine: CapturedHost,
    /// The frame times of each run, in milliseconds.
    runs_ms: Vec<Vec<f64>>,
    /// Warnings about what was chosen, assumed or left out.
    notes: Vec<String>,
}

enum Input {
    Capture(Capture),
    Summary(SummaryFile),
}

impl Input {
    fn read(path: &Path, process: Option<&str>) -> Result<Self, ResultsError> {
        if path.is_dir() {
            return Err(ResultsError::invalid(path, "is a folder", "name the capture files in it"));
        }
        let text = read_text(path)?;
        if text.starts_with("PK\u{3}\u{4}") || text.bytes().take(1024).any(|byte| byte == 0) {
            let help = "unpack an archive, or save a workbook as CSV in UTF-8";
            return Err(ResultsError::invalid(path, "is not a text file", help));
        }
        if text.trim_start().starts_with('{') {
            return capframex::read(path, &text, process).map(Self::Capture);
        }
        match Contents::of(path, &text)? {
            Contents::Frames(layout) => table::read(path, &text, &layout, process).map(Self::Capture),
            Contents::Summary(summary) => Ok(Self::Summary(summary)),
        }
    }
}

/// Captures that have been read and checked, ready to be written.
#[derive(Debug)]
pub struct Import {
    manifest: Manifest,
    /// Each run's file name and frame times.
    runs: Vec<(String, Vec<f64>)>,
}

impl Import {
    /// Reads each file as one run, or as several if it is a CapFrameX session.
    pub fn read(paths: &[PathBuf], options: &ImportOptions) -> Result<Self, ResultsError> {
        if let Some(path) = paths.iter().filter(|path| !SummaryFile::is_named_like_one(path)).nth(MAX_RUNS) {
            return Err(limit_error(path));
        }
        let mut runs: Vec<(String, Vec<f64>)> = Vec::new();
        let (mut frames, mut first_summary) = (0, None);
        let mut warnings = vec![NOT_MEASURED.to_owned()];
        let (mut game, mut machine) = (None::<String>, CapturedHost::default());
        for path in paths {
            let file = one_line(&path.file_name().unwrap_or_default().to_string_lossy());
            let capture = match Input::read(path, options.process.as_deref())? {
                Input::Capture(capture) => capture,
                Input::Summary(summary) => {
                    warnings.push(format!("{file}: skipped, because it is {}'s summary of runs.", summary.tool));
                    first_summary.get_or_insert((summary, path));
                    continue;
                }
            };
            let mut notes = capture.notes;
            if let Some(own) = capture.process.as_deref().map(process::stem) {
                let first = game.get_or_insert_with(|| own.clone());
                if *first != own {
                    let cause = format!("is a capture of `{own}`, and an earlier file is of `{first}`");
                    if options.scene.is_none() {
                        let help = "import each game on its own, or give --scene if they are runs of one game";
                        return Err(ResultsError::invalid(path, cause, help));
                    }
                    notes.push(format!("it {cause}"));
                }
            }
            if !machine.merge(capture.machine) {
                notes.push("it names another processor or GPU than an earlier file does".into());
            }
            for frames_ms in capture.runs_ms {
                if let Some((duplicate, _)) = runs.iter().find(|(_, other)| *other == frames_ms) {
                    notes.push(format!("it has the same frames as {duplicate}, so the intervals are too narrow"));
                }
                frames += frames_ms.len();
                runs.push((file.clone(), frames_ms));
                if runs.len() > MAX_RUNS || frames > MAX_FRAMES {
                    return Err(limit_error(path));
                }
            }
            warnings.extend(notes.iter().map(|note| format!("{file}: {}.", one_line(note))));
        }
        if let Some((summary, path)) = first_summary.filter(|_| runs.is_empty()) {
            return Err(summary.refusal(path));
        }
        let scene = options.scene.clone().or(game.filter(|game| !game.is_empty())).unwrap_or(UNNAMED_SCENE.into());
        Ok(Self { manifest: manifest(scene, machine, options, warnings), runs })
    }

    /// Returns the warnings about what was chosen, assumed or left out in each file.
    pub fn notes(&self) -> impl Iterator<Item = &String> {
        self.manifest.warnings.iter().filter(|warning| *warning != NOT_MEASURED)
    }

    /// Writes the runs as a result folder. `folder` has to be empty.
    pub fn write(self, folder: &Path) -> Result<(), ResultsError> {
        let scene = self.manifest.scenes[0].name.clone();
        let case = CaseId { scene, method: METHOD.into(), profile: PROFILE.into() };
        let ids: Vec<RunId> = (0..self.runs.len() as u32).map(|run| RunId { case: case.clone(), run }).collect();
        let runs = self.runs.into_iter().map(|(file, frames_ms)| {
            let mut elapsed_ms = 0.0;
            let frames = frames_ms.into_iter().map(|frame_ms| {
                let time_s = elapsed_ms / 1000.0;
                elapsed_ms += frame_ms;
                Frame { time_s, frame_ms, ..Frame::default() }
            });
            let facts = RunFacts { capture: Some(file), ..RunFacts::default() };
            Run { frames: frames.collect(), events: Vec::new(), facts }
        });
        Writer::create(folder, self.manifest, &ids)?.add_runs(ids.iter().zip(runs))
    }
}

fn limit_error(path: &Path) -> ResultsError {
    let cause = format!("takes the import past its limit of {MAX_RUNS} runs or {MAX_FRAMES} frames");
    ResultsError::invalid(path, cause, "import fewer or shorter captures")
}

fn manifest(scene: String, machine: CapturedHost, options: &ImportOptions, warnings: Vec<String>) -> Manifest {
    let CapturedHost { cpu, gpu, os } = machine;
    Manifest {
        format: FORMAT,
        version: env!("CARGO_PKG_VERSION").into(),
        imported: true,
        label: options.label.clone().or(cpu.clone()).unwrap_or("an unknown machine".into()),
        host: Host { cpu: cpu.unwrap_or(UNKNOWN.into()), os: os.unwrap_or(UNKNOWN.into()), ..Host::default() },
        adapter: gpu.map(|name| Adapter { name, ..Adapter::default() }),
        scenes: vec![SceneRecord { name: scene, ..SceneRecord::default() }],
        methods: vec![MethodRecord {
            name: METHOD.into(),
            description: "Frame times that another tool captured".into(),
            ..MethodRecord::default()
        }],
        profiles: vec![ProfileRecord {
            name: PROFILE.into(),
            target_fps: options.target_fps,
            slowdown: SlowdownRecord::default(),
            ..ProfileRecord::default()
        }],
        warnings,
        ..Manifest::default()
    }
}

/// Shortens text from a capture and replaces its control characters, so that it is fit for a terminal and a table.
fn one_line(text: &str) -> String {
    const MAX_CHARS: usize = 300;
    let short: String = text.chars().take(MAX_CHARS).map(|c| if c.is_control() { ' ' } else { c }).collect();
    short.trim().into()
}

/// Lists the first few items, and says how many more there are.
fn list_first_few(items: impl ExactSizeIterator<Item = String>) -> String {
    const SHOWN: usize = 12;
    let more = items.len().saturating_sub(SHOWN);
    let shown: Vec<String> = items.take(SHOWN).map(|item| one_line(&item)).collect();
    shown.join(", ") + &if more > 0 { format!(" and {more} more") } else { String::new() }
}
