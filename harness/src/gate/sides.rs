//! Works out each side's binary and files from `--baseline` and `--candidate`.

use std::ffi::OsStr;
use std::fs::File;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use shatterbench_results::{CaseId, Warning};
use tempfile::TempDir;

use super::binary::{Binary, TEMP_VARIABLE};
use super::cargo::{BuildOutput, Harness};
use super::checkout::{build_baseline, lock_folder, name_files_as_given, relocate};
use super::git::{Commit, repository_root};
use super::running::move_out_of_the_build;
use crate::console;
use crate::protocol::PROTOCOL;
use crate::runner::{Failure, Launcher, this_executable};
use crate::workload::{Selection, Workload};

/// The gate's own folder. It is under cargo's target folder, so that `cargo clean` removes it.
const GATE_FOLDER: &str = "shatterbench-gate";

pub(crate) struct Side {
    /// The side's role: "baseline" or "candidate".
    pub role: &'static str,
    pub launcher: Launcher,
    pub workload: Workload,
    origin: String,
    sha256: String,
}

impl Side {
    pub(super) fn description(&self) -> String {
        format!("{}; binary sha256 {}", self.origin, self.sha256)
    }
}

pub(crate) struct Sides {
    pub baseline: Side,
    pub candidate: Side,
    /// The temporary folder that holds the copies of the binaries.
    _scratch: TempDir,
    /// The lock that keeps another gate from changing the baseline's files.
    _lock: Option<File>,
}

/// A side whose binary has not yet resolved its scenes and profiles.
struct UnresolvedSide {
    origin: String,
    binary: Binary,
    selection: Selection,
}

/// The maker of each side's [`UnresolvedSide`], which owns the copies of the binaries.
struct SideFactory<'a> {
    scratch: TempDir,
    selection: &'a Selection,
    /// The binary that `--candidate` names.
    ready_candidate: Option<&'a Path>,
}

impl<'a> SideFactory<'a> {
    fn new(ready_candidate: Option<&'a Path>, selection: &'a Selection) -> Result<Self> {
        let scratch = tempfile::Builder::new().prefix("shatterbench-").tempdir();
        let scratch =
            scratch.map_err(|error| anyhow!("cannot make a temporary folder: {error}\n  help: set {TEMP_VARIABLE}"))?;
        Ok(Self { scratch, selection, ready_candidate })
    }

    fn of(&self, role: &str, origin: String, binary: &Path) -> Result<UnresolvedSide> {
        let binary = Binary::copy_aside(binary, &self.scratch.path().join(role))?;
        Ok(UnresolvedSide { origin, binary, selection: self.selection.clone() })
    }

    /// Returns the unresolved candidate. Its binary is the first that exists of `--candidate`, the working tree's build
    /// and the running program.
    fn candidate(&self, build: Option<&BuildOutput>) -> Result<UnresolvedSide> {
        let binary = match (self.ready_candidate, build) {
            (Some(binary), _) => binary.into(),
            (None, Some(build)) => return self.of("candidate", "the working tree".into(), &build.binary),
            (None, None) => this_executable()?,
        };
        self.of("candidate", binary.display().to_string(), &binary)
    }
}

/// Builds the working tree. The file that it returns is a lock, which keeps another gate out of the gate's folder.
fn build_working_tree(harness: &Harness) -> Result<(BuildOutput, File)> {
    let home = harness.target_directory.join(GATE_FOLDER);
    let lock = lock_folder(&home)?;
    let program = this_executable()?;
    move_out_of_the_build(&program, &harness.target_directory, &harness.build_directory, &home).map_err(|error| {
        anyhow!(
            "{}: cannot move this program out of the build's way: {error}\n  \
             help: run a copy of it from outside the target folder",
            program.display()
        )
    })?;
    console::note("Building the working tree");
    Ok((harness.build_candidate()?, lock))
}

/// Returns the candidate's cases that the baseline has too, or an error if there is none.
pub(super) fn cases_in_common(baseline: &[CaseId], candidate: &[CaseId]) -> Result<Vec<CaseId>> {
    let cases: Vec<CaseId> = candidate.iter().filter(|case| baseline.contains(case)).cloned().collect();
    let first = |cases: &[CaseId]| cases.first().map(CaseId::to_string).unwrap_or_default();
    ensure!(
        !cases.is_empty(),
        "the two sides have no scene, method and profile in common: the baseline has {}, and the candidate {}\n  \
         help: give both the same arguments; if one was renamed, name it alike on both sides with --set name=NAME",
        first(baseline),
        first(candidate)
    );
    Ok(cases)
}

/// The one side that has to run when the baseline is a folder of stored counts.
pub(crate) struct LoneCandidate {
    pub side: Side,
    /// The temporary folder that holds the copy of the binary.
    _scratch: TempDir,
}

impl LoneCandidate {
    pub(crate) fn prepare(
        ready: Option<&Path>,
        bin: Option<&str>,
        selection: &Selection,
        timeout: Duration,
    ) -> Result<Self> {
        let factory = SideFactory::new(ready, selection)?;
        // Outside a repository, only the current folder is searched for a Cargo.toml.
        let root = dunce::canonicalize(repository_root().unwrap_or(".".into()))?;
        let harness = if ready.is_some() { None } else { Harness::find(&root, bin)? };
        let built = harness.as_ref().map(build_working_tree).transpose()?;
        let side = factory.candidate(built.as_ref().map(|(build, _)| build))?.resolve("candidate", timeout, "")?;
        Ok(Self { side, _scratch: factory.scratch })
    }
}

impl Sides {
    /// Builds or copies each side's binary. `baseline` is a binary if it names a file, and a git ref otherwise.
    pub(crate) fn prepare(
        baseline: &OsStr,
        candidate: Option<&Path>,
        bin: Option<&str>,
        selection: &Selection,
        timeout: Duration,
    ) -> Result<Self> {
        let factory = SideFactory::new(candidate, selection)?;
        let mut lock = None;
        let (before, after) = if Path::new(baseline).is_file() {
            (factory.of("baseline", baseline.display().to_string(), baseline.as_ref())?, factory.candidate(None)?)
        } else {
            let commit = Commit::find(baseline)?;
            // On Windows the standard library's canonical path starts with `\\?\`, and matches none of cargo's paths.
            let root = dunce::canonicalize(&commit.root)?;
            let origin = format!("{} ({:.12})", baseline.display(), commit.id);
            let (files, mut before, after) = match Harness::find(&root, bin)? {
                None => {
                    let (files, after) = (factory.scratch.path().join("files"), factory.candidate(None)?);
                    commit.export(&files, &factory.scratch.path().join("index"))?;
                    let before = UnresolvedSide { origin, binary: after.binary.clone(), selection: selection.clone() };
                    (files, before, UnresolvedSide { origin: "the working tree".into(), ..after })
                }
                Some(harness) => {
                    let (build, held) = build_working_tree(&harness)?;
                    lock = Some(held);
                    let after = factory.candidate(Some(&build))?;
                    let home = harness.target_directory.join(GATE_FOLDER);
                    console::note(format_args!("Building the baseline in {}", home.display()));
                    let (files, built) = build_baseline(&commit, &root, &harness, &build, &home)?;
                    (files, factory.of("baseline", origin, &built)?, after)
                }
            };
            before.selection = relocate(selection, &root, &files)?;
            (before, after)
        };

        // The candidate is resolved first, so that a fault in the user's own arguments is not blamed on the baseline.
        let candidate = after.resolve("candidate", timeout, "")?;
        let remedy = "\n  help: the baseline has to read the scenes, profiles and methods too; choose a later baseline, or leave out what is new";
        let relocated = before.selection.clone();
        let mut baseline = before.resolve("baseline", timeout, remedy)?;
        name_files_as_given(&mut baseline.workload, &relocated, selection);
        Ok(Self { baseline, candidate, _scratch: factory.scratch, _lock: lock })
    }

    pub(crate) fn sameness_warning(&self) -> Option<Warning> {
        let (before, after) = (&self.baseline, &self.candidate);
        let is_same = before.sha256 == after.sha256
            && before.workload.scenes == after.workload.scenes
            && before.workload.profiles == after.workload.profiles;
        is_same.then_some(Warning::ComparedWithItself)
    }
}

impl UnresolvedSide {
    /// Has the side's own binary read its scenes, since the two may know different keys and methods.
    fn resolve(self, role: &'static str, timeout: Duration, remedy: &str) -> Result<Side> {
        let Self { origin, binary, selection } = self;
        console::note(format_args!("The {role} is {origin}; binary sha256 {}", binary.sha256));
        let launcher = Launcher::new(binary.path, timeout);
        let mut worker = launcher.start().map_err(|failure| {
            anyhow!("the {role}, {origin}: {failure}\n  help: it must be executable, from a {TEMP_VARIABLE} that allows that")
        })?;
        let silent = |failure| match failure {
            Failure::Interrupted => anyhow!(failure),
            _ => anyhow!(
                "the {role}, {origin}, did not answer: {failure}\n  help: it must be a shatterbench binary for this machine"
            ),
        };
        let protocol = worker.protocol().map_err(silent)?;
        ensure!(
            protocol == Some(PROTOCOL),
            "the {role}, {origin}, is from another version of shatterbench: it speaks {}, and this gate speaks protocol {PROTOCOL}\n  \
             help: give both sides this version, by landing the upgrade in a commit of its own; \
             or `run` each side, and judge the two folders with `compare`",
            protocol.map_or("an earlier protocol".into(), |number| format!("protocol {number}"))
        );
        let workload = worker.resolve(selection).map_err(|failure| match failure {
            Failure::Failed(reason) => anyhow!("the {role} cannot run this: {reason}{remedy}"),
            _ => silent(failure),
        })?;
        Ok(Side { role, launcher, workload, origin, sha256: binary.sha256 })
    }
}
