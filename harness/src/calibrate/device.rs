//! Validates a device's result folder, and works out what has to be replayed to match it.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow, ensure};
use shatterbench_replay::{SceneFiles, this_build};
use shatterbench_report::printable;
use shatterbench_results::{Case, Manifest, ProfileRecord, Renderer, Results};
use shatterbench_scene::{Profile, Source, Threads, load_profile, load_scene};

use crate::catalog::Catalog;
use crate::workload::{Workload, convert, scene_of};

const ON_THE_DEVICE: &str = "on the device, run `shatterbench run --profile native --out device window vase pile` with this version, \
    and bring that folder back";
/// The fewest runs of a case that can be used. A median of fewer cannot drop an outlier.
const MIN_RUNS: usize = 3;

pub(crate) struct Device {
    pub results: Results,
    folder: PathBuf,
    /// The profile that the device was measured under, which has no slowdown.
    profile: ProfileRecord,
}

fn refusal(folder: &Path, cause: &str) -> Error {
    anyhow!(printable(&format!("{}: {cause}\n  help: {ON_THE_DEVICE}", folder.display())))
}

impl Device {
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let results = Results::read(folder).map_err(|error| anyhow!("{error}\n  Or, {ON_THE_DEVICE}."))?;
        let manifest = &results.manifest;
        let faults = [
            (manifest.imported, "it holds captures, which have no phases and no scene to replay"),
            (manifest.in_game, "a game recorded it, so there is no scene to replay"),
            (manifest.lockstep, "it is one side of a gate, whose times are inflated"),
            (manifest.build.is_unoptimised(), "an unoptimised build made it"),
            (
                manifest.renderer == Renderer::Software,
                "a software rasteriser drew it, which slows the CPU's phases too",
            ),
            (results.cases.is_empty(), "no run in it finished"),
        ];
        if let Some((_, cause)) = faults.iter().find(|(is_so, _)| *is_so) {
            return Err(refusal(folder, cause));
        }
        if let (Some(there), Some(here)) = (&manifest.build.code, this_build().code)
            && *there != here
        {
            let cause = format!(
                "other code measured it ({there:.16}, and this program is {here}), and that change would be taken for \
                 the device's speed"
            );
            return Err(anyhow!("{}\n  Or calibrate with the version that made the folder.", refusal(folder, &cause)));
        }
        let real = results.cases.iter().map(|case| &case.profile).filter(|profile| !profile.is_emulated());
        let profile = real.min_by_key(|profile| profile.name != "native").cloned();
        let profile = profile.ok_or_else(|| refusal(folder, "its times are emulated, and not the device's own"))?;
        let device = Self { results, folder: folder.into(), profile };
        let too_few = format!("no scene and method in it has {MIN_RUNS} finished runs");
        ensure!(device.cases().next().is_some(), device.refusal(&too_few));
        Ok(device)
    }

    pub(super) fn refusal(&self, cause: &str) -> Error {
        refusal(&self.folder, cause)
    }

    pub(super) fn cases(&self) -> impl Iterator<Item = &Case> {
        self.results.cases.iter().filter(|case| case.id.profile == self.profile.name && case.runs().len() >= MIN_RUNS)
    }

    /// Returns the workload that replays the device's scenes and methods under its profile. The scenes' paths are
    /// relative to `files`.
    pub(crate) fn workload(&self, files: &Path, catalog: &Catalog) -> Result<Workload> {
        crate::mend_cache::turn_on();
        let Manifest { scenes, methods, host, .. } = &self.results.manifest;
        let unreadable =
            |what: &str, error: Error| self.refusal(&format!("this version cannot replay its {what}: {error}"));
        let (mut replayed, mut meshes) = (Vec::new(), Vec::new());
        for record in scenes {
            let names: Vec<&str> =
                self.cases().filter(|case| case.id.scene == record.name).map(|case| case.id.method.as_str()).collect();
            if let Some(unknown) = names.iter().find(|name| catalog.method(name).is_err()) {
                return Err(self.refusal(&format!("it ran the method `{unknown}`, which this program does not have")));
            }
            if names.is_empty() {
                continue;
            }
            let mut record = record.clone();
            record.set_methods(names);
            let scene = scene_of(record.clone(), files.into()).map_err(|error| unreadable("scene", error))?;
            // run.json came from elsewhere, so it gets the checks that a scene file does.
            let checked = scene.to_toml().and_then(|text| load_scene(&source(text), &[], &catalog.method_names()));
            checked.map_err(|error| unreadable("scene", anyhow!(error.cause)))?;

            let name = &scene.name;
            let help = "help: bring the scene's meshes and textures too, and name their folder with --files";
            let found =
                SceneFiles::load(&scene).map_err(|error| anyhow!("{}: {}\n  {help}", error.place, error.cause))?;
            ensure!(found.hashes == scene.files, "the files of `{name}` are not those that the device had\n  {help}");
            replayed.push(record);
            meshes.extend(found.sizes);
        }

        let mut profile: Profile = convert(&self.profile).map_err(|error| unreadable("profile", error))?;
        let on_device = self.profile.stated_threads().map_or(host.cores, |threads| threads as usize);
        profile.threads = Threads::Count(on_device.clamp(1, Threads::All.on_host()) as u32);
        load_profile(&source(profile.to_toml()?), &[]).map_err(|error| unreadable("profile", anyhow!(error.cause)))?;
        Ok(Workload {
            version: env!("CARGO_PKG_VERSION").into(),
            build: this_build(),
            folders: replayed.iter().map(|scene| (scene.name.clone(), files.into())).collect(),
            scenes: replayed,
            meshes,
            methods: methods.clone(),
            profiles: vec![convert(&profile)?],
            places: Default::default(),
            warnings: Vec::new(),
        })
    }
}

fn source(text: String) -> Source {
    Source::generated("run.json".into(), String::new(), text, PathBuf::new())
}
