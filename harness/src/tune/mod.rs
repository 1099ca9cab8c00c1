//! Drives the searches of `tune`: one for each profile and method, in turn, each with its share of the time.

mod bench;
mod methods;
mod subject;

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use shatterbench_report::TuneReport;
use shatterbench_results::tune::{Tuning, search};
use shatterbench_scene::SceneText;

pub(crate) use methods::default_method;

use crate::catalog::Catalog;
use crate::console;
use crate::runner::{Job, Launcher, interrupt};
use crate::workload::Selection;
use bench::{State, WorkerBench};
use subject::Original;

const SCENE_FILE: &str = "tuned.toml";
const NAME_SUFFIX: &str = "-tuned";
/// The most characters that are kept of a scene's name, which leaves room for the suffix within the limit of 64.
const MAX_STEM_CHARS: usize = 58;

pub(crate) struct Tuner<'a> {
    /// The scene, with `--set` written into it.
    pub text: &'a SceneText,
    pub methods: &'a [String],
    pub selection: &'a Selection,
    pub catalog: &'a Catalog,
    /// The template job, which gives the profiles, the renderer, the first seed, and the number of runs in each check.
    pub job: &'a Job,
    pub seeds_to_confirm: usize,
    pub settles: bool,
    pub time: Duration,
    pub folder: &'a Path,
}

impl Tuner<'_> {
    /// Runs the searches. Returns those that were started, and the warnings of the runs that confirmed them.
    pub(crate) fn run(&self, launcher: &mut Launcher) -> Result<(Vec<Tuning>, Vec<String>)> {
        let (name, end) = (&self.text.scene().name, Instant::now() + self.time);
        let stem: String = name.strip_suffix(NAME_SUFFIX).unwrap_or(name).chars().take(MAX_STEM_CHARS).collect();
        let text = self.text.moved_to(&self.folder.join(SCENE_FILE), &format!("{stem}{NAME_SUFFIX}"))?;
        let selection = Selection { methods: Vec::new(), ..self.selection.clone() };
        let profiles = self.job.workload.profiles.iter();
        let cases = Vec::from_iter(profiles.flat_map(|profile| self.methods.iter().map(move |it| (profile, it))));

        let (mut tunings, mut warnings) = (Vec::new(), Vec::new());
        for (index, (profile, method)) in cases.iter().enumerate().take_while(|_| !interrupt::has_come()) {
            let time = end.saturating_duration_since(Instant::now()) / (cases.len() - index) as u32;
            launcher.limits.deadline = Some(Instant::now() + time);
            let original = Original::new(&text, name, method, self.catalog)?;
            let mut tuning = Tuning {
                subject: original.subject.clone(),
                profile: (*profile).clone(),
                file: if index == 0 { SCENE_FILE.into() } else { format!("tuned-{}.toml", index + 1) },
                seeds_to_confirm: self.seeds_to_confirm,
                ..Tuning::default()
            };
            console::note(TuneReport::opening(&tuning, time.as_secs_f64()));
            let mut runner = WorkerBench {
                original: &original,
                catalog: self.catalog,
                selection: &selection,
                profile: &profile.name,
                job: self.job,
                settles: self.settles,
                launcher,
                time,
                folder: self.folder,
                earlier: &tunings,
                state: State::default(),
            };
            search(&mut tuning, &mut runner, self.job.seed);
            runner.save(&tuning)?;
            warnings.extend(runner.state.warnings);
            tunings.push(tuning);
        }
        Ok((tunings, warnings))
    }
}
