use anyhow::{Context, Result, ensure};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;
use shatterbench_replay::blank_manifest;
use shatterbench_report::warning_texts;
use shatterbench_results::{CaseId, Manifest, ProfileRecord, Renderer, RunId, SlowdownRecord, Warning};

use crate::protocol::Assignment;
use crate::workload::Workload;

/// The most frames in a job. They make a gigabyte of frames.csv, which the report has to hold in memory.
const MAX_FRAMES: u64 = 5_000_000;
/// The most runs in a job. The whole of run.json is written again after each run.
const MAX_RUNS: u64 = 10_000;

/// Everything that one binary is to measure, validated.
#[derive(Clone)]
pub(crate) struct Job {
    pub workload: Workload,
    pub runs: u32,
    /// Whether rounds may be added beyond `runs`, to narrow a ratio's interval.
    pub adds_rounds: bool,
    pub seed: u64,
    pub renderer: Renderer,
    /// The renderer of the stills. With `none`, there are no stills.
    pub stills_renderer: Renderer,
    pub clips_renderer: Option<Renderer>,
    /// Whether each scene and method gets a traced run, after the timed ones.
    pub traces: bool,
    pub label: Option<String>,
    /// The reason why `--renderer auto` fell back to `none`, if it did.
    pub why_no_gpu: Option<String>,
}

impl Job {
    /// Makes a job with no stills, clips, traces or extra rounds, and with the default label.
    pub(crate) fn plain(workload: Workload, runs: u32, seed: u64, renderer: Renderer) -> Self {
        let (stills_renderer, clips_renderer, label, why_no_gpu) = (Renderer::None, None, None, None);
        let (adds_rounds, traces) = (false, false);
        Self { workload, runs, adds_rounds, seed, renderer, stills_renderer, clips_renderer, traces, label, why_no_gpu }
    }

    /// Returns the most runs of each case that a job may hold.
    pub(crate) fn most_runs(&self) -> u64 {
        let (cases, frames) = self.workload.cases().fold((0, 0), |(cases, all), (_, frames)| (cases + 1, all + frames));
        (MAX_RUNS / cases.max(1)).min(MAX_FRAMES / frames.max(1))
    }

    pub(crate) fn check_size(&self) -> Result<()> {
        ensure!(
            u64::from(self.runs) <= self.most_runs(),
            "{} runs of each case are too many: the limits are {MAX_RUNS} runs and {MAX_FRAMES} frames in all, which allow {}\n  \
             help: lower --runs or `duration_s`, or split the job",
            self.runs,
            self.most_runs()
        );
        Ok(())
    }

    /// Returns the runs in order. Each round has one run of every case, shuffled so that drift affects all cases alike.
    pub(crate) fn plan(&self) -> Vec<RunId> {
        let mut random = Pcg64Mcg::seed_from_u64(self.seed);
        let round = |run| {
            let mut round: Vec<RunId> = self.workload.cases().map(|(case, _)| RunId { case, run }).collect();
            round.shuffle(&mut random);
            round
        };
        (0..self.runs).flat_map(round).collect()
    }

    /// Returns the cases that can share one run with `case`, including itself: those whose profiles differ only in how
    /// a run is scaled and judged. The run is made for the first of them.
    pub(crate) fn sharing_runs_with(&self, case: &CaseId) -> Vec<CaseId> {
        let profiles = &self.workload.profiles;
        let own = profiles.iter().find(|profile| profile.name == case.profile);
        let alike = profiles.iter().filter(|profile| own.is_some_and(|own| own.runs_alike(profile)));
        alike.map(|profile| CaseId { profile: profile.name.clone(), ..case.clone() }).collect()
    }

    /// Returns the planned runs that need a worker. The others are derived from these by scaling.
    pub(crate) fn runs_to_make(&self) -> Vec<RunId> {
        let is_first = |id: &RunId| self.sharing_runs_with(&id.case).first() == Some(&id.case);
        self.plan().into_iter().filter(is_first).collect()
    }

    /// Returns what a worker is told to run. Its profile has no slowdown, because one run may serve several profiles,
    /// and the runner scales it for each.
    pub(crate) fn assignment(&self, case: &CaseId) -> Result<Assignment> {
        let scene = self.workload.scenes.iter().find(|scene| scene.name == case.scene);
        let profile = self.workload.profiles.iter().find(|profile| profile.name == case.profile);
        let (scene, profile) =
            scene.cloned().zip(profile.cloned()).with_context(|| format!("{case} is not in the job"))?;
        Ok(Assignment {
            scene,
            profile: ProfileRecord { slowdown: SlowdownRecord::default(), ..profile },
            method: case.method.clone(),
            renderer: self.renderer,
            seed: self.seed,
            core: None,
            folder: self.workload.folders.get(&case.scene).cloned().unwrap_or_default(),
            places: self.workload.places.get(&case.scene).cloned().unwrap_or_default(),
        })
    }

    /// Returns the job's manifest, with the warnings that are known before any run.
    pub(crate) fn manifest(&self) -> Manifest {
        let blank = blank_manifest();
        let Workload { version, build, scenes, meshes, methods, profiles, warnings, .. } = self.workload.clone();
        let manifest = Manifest {
            version,
            label: self.label.clone().unwrap_or(blank.label),
            renderer: self.renderer,
            build,
            seed: self.seed,
            scenes,
            meshes,
            methods,
            profiles,
            ..blank
        };
        let mut conditions = manifest.conditions();
        conditions.extend(self.why_no_gpu.clone().map(|cause| Warning::FellBackToNoGpu { cause }));
        Manifest { warnings: [warning_texts(&conditions), warnings].concat(), ..manifest }
    }
}
