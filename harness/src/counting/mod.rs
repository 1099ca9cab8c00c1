//! Counts the instructions of one binary's frames, by running its workers under callgrind.

mod sums;

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use shatterbench_callgrind::{dump_path, valgrind_version};
use shatterbench_report::{warning_text, warning_texts};
use shatterbench_results::{CaseId, CountedRun, Counts, MissingRun, Renderer, RunId, Warning, Work, replace_file};

use crate::console;
use crate::runner::{Job, Launcher};
use crate::workload::Workload;
use sums::RunSums;

/// How often a long run says how many frames it has counted.
const NOTE_INTERVAL: Duration = Duration::from_secs(60);
/// The most characters of a case's names that go into a profile's file name.
const MAX_FILE_NAME_CHARS: usize = 80;

/// Proof that valgrind can be started. It holds valgrind's version.
#[derive(Clone)]
pub(crate) struct Valgrind(String);

impl Valgrind {
    pub(crate) fn find() -> Result<Self> {
        let how = match cfg!(target_os = "linux") {
            true => "install it (Debian and Ubuntu: sudo apt install valgrind; Fedora: sudo dnf install valgrind)",
            false => "count on Linux, as in WSL or a container",
        };
        valgrind_version().map(Self).map_err(|error| {
            anyhow!(
                "counting instructions needs valgrind, which cannot be started: {error}\n  \
                 help: {how}\n  help: or use the timed gate, which is `gate` without --count"
            )
        })
    }
}

/// Counts the cases of one binary, and keeps their counts and profiles.
pub(crate) struct Counter<'a> {
    launcher: &'a Launcher,
    job: Job,
    pub counts: Counts,
    /// The callgrind profile of each case's first seed.
    profiles: Vec<(CaseId, String)>,
}

impl<'a> Counter<'a> {
    pub(crate) fn new(
        valgrind: Valgrind,
        launcher: &'a Launcher,
        mut workload: Workload,
        seed: u64,
        label: Option<String>,
    ) -> Self {
        workload.profiles.iter_mut().for_each(|profile| profile.set_paced(false));
        let job = Job { label, ..Job::plain(workload, 1, seed, Renderer::None) };
        let mut manifest = job.manifest();
        // The other conditions, such as a battery or an emulated profile, bear only on times.
        let mut conditions = manifest.conditions();
        conditions.retain(|it| matches!(it, Warning::Unoptimised | Warning::GpuMethodUnmeasured { .. }));
        manifest.warnings = [warning_texts(&conditions), job.workload.warnings.clone()].concat();
        let counts = Counts { manifest, valgrind: valgrind.0, processor_features: Vec::new(), runs: Vec::new() };
        Self { launcher, job, counts, profiles: Vec::new() }
    }

    pub(crate) fn cases(&self) -> Vec<CaseId> {
        self.job.workload.cases().map(|(case, _)| case).collect()
    }

    /// Lists these cases and seeds as missing until they are counted, so that an unfinished folder cannot pass a gate.
    pub(crate) fn plan(&mut self, cases: &[CaseId], seed_count: usize) {
        let runs = cases.iter().flat_map(|case| (0..seed_count as u32).map(|run| RunId { case: case.clone(), run }));
        let missing = |id| MissingRun { id, reason: "the job stopped before this seed was counted".into() };
        self.counts.manifest.missing = runs.map(missing).collect();
    }

    pub(crate) fn count(&mut self, case: &CaseId, seed: u64) -> Result<()> {
        let help = "help: free some space in the temporary folder, or set TMPDIR";
        let folder = tempfile::Builder::new().prefix("shatterbench-").tempdir();
        let folder = folder.map_err(|error| anyhow!("cannot make a temporary folder: {error}\n  {help}"))?;
        let mut worker = self.launcher.start_counted(folder.path())?;
        let mut assignment = self.job.assignment(case)?;
        assignment.seed = seed;
        let (adapter, processor_features) = worker.load_counted(assignment)?;

        let (mut sums, mut dump_numbers, mut last_note) = (RunSums::new(), 1.., Instant::now());
        loop {
            let frame = worker.next_counted_frame()?;
            let paths = dump_numbers.by_ref().take(frame.dumps.len()).map(|number| dump_path(folder.path(), number));
            let added = paths.map(|path| take_dump(&path)).collect::<Result<Vec<_>>>();
            let added = added.and_then(|texts| Ok(sums.add(&frame, &texts)?));
            added.map_err(|error| anyhow!("a file that callgrind wrote cannot be read: {error}\n  {help}"))?;
            if frame.is_last {
                break;
            } else if last_note.elapsed() >= NOTE_INTERVAL {
                console::note(format_args!("{case}: {} frames counted", sums.frames.len()));
                last_note = Instant::now();
            }
        }

        let measured = worker.finish(adapter)?;
        for warning in measured.warnings(case, &self.counts.manifest) {
            self.counts.manifest.warn(&warning_text(&warning));
        }
        if self.counts.runs_of(case).next().is_none() {
            self.profiles.push((case.clone(), sums.profile(&format!("{case}, seed {seed}"))));
        }
        let id = RunId { case: case.clone(), run: self.counts.runs_of(case).count() as u32 };
        self.counts.manifest.missing.retain(|missing| missing.id != id);
        self.counts.manifest.adapter = Some(measured.adapter);
        self.counts.processor_features = processor_features;
        self.counts.runs.push(CountedRun {
            case: case.clone(),
            seed,
            work: Work::of(&measured.run).context("the run has no frames")?,
            events: measured.run.events,
            functions: sums.by_name(),
            frames: sums.frames,
        });
        Ok(())
    }

    /// Writes counts.json and the profiles.
    pub(crate) fn store(&self, folder: &Path) -> Result<()> {
        for (number, (CaseId { scene, method, profile }, text)) in self.profiles.iter().enumerate() {
            let safe = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '-' };
            let name: String =
                format!("{scene}-{method}-{profile}").chars().map(safe).take(MAX_FILE_NAME_CHARS).collect();
            replace_file(&folder.join(format!("callgrind.out.{number}-{name}")), text.as_bytes())?;
        }
        Ok(self.counts.write(folder)?)
    }
}

/// Reads a dump and removes it, since a run's dumps would fill gigabytes.
fn take_dump(path: &Path) -> Result<String> {
    let bytes = fs::read(path)?;
    fs::remove_file(path)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
