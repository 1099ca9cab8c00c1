//! Resolves the names on a command line into validated scenes, methods and profiles.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use clap::builder::ArgPredicate;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use shatterbench_replay::{Method, SceneFiles, check_fit, record_of_method, this_build, unheld_warning};
use shatterbench_report::warning_text;
use shatterbench_results::{Build, CaseId, MeshRecord, MethodRecord, ProfileRecord, SceneRecord, Warning};
use shatterbench_scene::{Override, Scene, load_scene};

use crate::catalog::{self, Catalog};
use crate::memory;
use crate::mesh_scene::MeshOptions;

/// What the user asked for.
#[derive(Debug, Clone, clap::Args, Serialize, Deserialize)]
pub(crate) struct Selection {
    /// The scenes: built-in names or TOML files
    #[arg(value_name = "SCENE", default_value = "window", default_value_if("mesh", ArgPredicate::IsPresent, None))]
    pub scenes: Vec<PathBuf>,
    #[command(flatten)]
    pub asset: MeshOptions,
    /// A method to run instead of the scene's own list; repeat for more
    #[arg(long = "method", value_name = "METHOD")]
    pub methods: Vec<String>,
    /// The machine to judge for: a built-in profile or a TOML file; repeat for more. On a real low-spec machine, use
    /// native
    #[arg(long = "profile", value_name = "PROFILE", default_values = ["low-spec", "high-spec"])]
    pub profiles: Vec<PathBuf>,
    /// Override a scene's key (fracture.pieces=100) or a profile's (profile.target_fps=60); repeat for more
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub overrides: Vec<String>,
}

/// A [`Selection`] as one binary has resolved it.
///
/// Scenes and profiles are records, which keep keys that they do not know. A runner can therefore hand them back to a
/// gate's other binary just as that binary resolved them.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Workload {
    pub version: String,
    pub build: Build,
    /// The scenes, each with its `methods` filled in.
    pub scenes: Vec<SceneRecord>,
    pub meshes: Vec<MeshRecord>,
    /// The methods that are compared, and those that single objects name.
    pub methods: Vec<MethodRecord>,
    pub profiles: Vec<ProfileRecord>,
    /// The folder that each scene's paths are relative to. It is kept out of the record, so that the record is the same
    /// wherever the scene lies.
    pub folders: BTreeMap<String, PathBuf>,
    /// The place in its file of each script step, by the scene's name and then by the step's key.
    pub places: BTreeMap<String, BTreeMap<String, String>>,
    /// The warnings about what was mended or guessed in the scenes' files, objects that nothing holds, and scenes that
    /// need much memory.
    pub warnings: Vec<String>,
}

impl Selection {
    pub(crate) fn parse_overrides(&self) -> Result<Vec<Override>> {
        Ok(self.overrides.iter().map(|text| text.parse()).collect::<Result<_, _>>()?)
    }

    pub(crate) fn resolve(&self, catalog: &Catalog) -> Result<Workload> {
        crate::mend_cache::turn_on();
        let overrides = self.parse_overrides()?;
        let mut warnings = Vec::new();
        let (mut scenes, mut places) = (Vec::new(), BTreeMap::new());
        for name_or_path in &self.scenes {
            let source = catalog::scene_source(name_or_path)?;
            let scene = load_scene(&source, &overrides, &catalog.method_names())?;
            places.entry(scene.name.clone()).or_insert_with(|| source.places_of_steps(&overrides));
            scenes.push(scene);
        }
        if let Some(source) = self.asset.scene(&mut warnings)? {
            scenes.push(load_scene(&source, &overrides, &catalog.method_names())?);
        }
        Ok(Workload { places, ..self.resolve_loaded(scenes, warnings, catalog)? })
    }

    /// Resolves loaded scenes instead of the selection's own. The workload's `places` are left empty.
    pub(crate) fn resolve_loaded(
        &self,
        mut scenes: Vec<Scene>,
        mut warnings: Vec<String>,
        catalog: &Catalog,
    ) -> Result<Workload> {
        let overrides = self.parse_overrides()?;
        let asked = once_each(self.methods.clone(), "methods", |name| name)?;
        let mut meshes = BTreeMap::new();
        for scene in &mut scenes {
            let files = SceneFiles::load(scene)?;
            scene.methods = Some(methods_of(scene, &files, &asked, catalog)?);
            let foreseen = unheld_warning(scene, &files).into_iter().chain(memory::warning(scene, &files));
            warnings.extend(scene.warnings.drain(..).chain(files.warnings).chain(foreseen));
            meshes.insert(scene.name.clone(), files.sizes);
            scene.files = files.hashes;
            if scene.files.is_empty() {
                scene.folder.clear();
            }
        }
        let scenes = once_each(scenes, "scenes", |scene| &scene.name)?;
        let profiles =
            self.profiles.iter().map(|profile| catalog::profile(profile, &overrides)).collect::<Result<_>>()?;
        let mut profiles = once_each(profiles, "profiles", |profile| &profile.name)?;
        let is_paced = scenes.iter().any(|scene| has_background_work(scene, catalog));
        // Only `true` is recorded, so that a folder from before the key existed matches an unpaced one.
        profiles.iter_mut().for_each(|profile| profile.paced = profile.paced.unwrap_or(is_paced).then_some(true));

        let names = once_each(scenes.iter().flat_map(Scene::named_methods).collect(), "methods", |name| name)?;
        let meshes: Vec<MeshRecord> = meshes.into_values().flatten().collect();
        warnings.extend(Warning::of_routine_repairs(&meshes).as_ref().map(warning_text));
        let record = |name: &String| Ok(record_of_method(&**catalog.method(name)?));
        Ok(Workload {
            version: env!("CARGO_PKG_VERSION").into(),
            build: this_build(),
            methods: names.into_iter().map(record).collect::<Result<_>>()?,
            scenes: scenes.iter().map(record_of).collect::<Result<_>>()?,
            meshes,
            profiles: convert(&profiles)?,
            folders: scenes.into_iter().map(|scene| (scene.name, scene.folder)).collect(),
            places: BTreeMap::new(),
            warnings: once_each(warnings, "warnings", |warning| warning)?,
        })
    }
}

/// Returns whether one of a scene's methods fractures on another thread while the frames go on.
fn has_background_work(scene: &Scene, catalog: &Catalog) -> bool {
    let mut methods = scene.named_methods().filter_map(|name| catalog.method(name).ok());
    methods.any(|method| {
        let abilities = method.abilities();
        abilities.fractures_ahead || abilities.fractures_at_hit && scene.limits.background_frames.is_some()
    })
}

/// Returns the methods to run a scene with: those that the command names, else those that the scene names, else all
/// that can break its objects into bodies. That default includes a method that fractures ahead only if the scene gives
/// warning of a hit.
pub(crate) fn methods_of(
    scene: &Scene,
    files: &SceneFiles,
    asked: &[String],
    catalog: &Catalog,
) -> Result<Vec<String>> {
    check_own_methods(scene, files, catalog)?;
    let fits = |method: &Arc<dyn Method>| takes_solids(&**method) || !scene.needs_solids();
    let runs_unnamed = |method: &&Arc<dyn Method>| {
        let abilities = method.abilities();
        let is_of_use = !abilities.makes_no_bodies && (!abilities.fractures_ahead || scene.gives_warning());
        fits(method) && is_of_use && check_fit(&***method, scene, files).is_ok()
    };
    let named = if asked.is_empty() { scene.methods.clone() } else { Some(asked.to_vec()) };
    let names = named
        .unwrap_or_else(|| catalog.methods().iter().filter(runs_unnamed).map(|method| method.name().into()).collect());
    let help = "help: a method says that it can with `Abilities::breaks_solids`";
    ensure!(!names.is_empty(), "no method can break the meshes and cuts of `{}`\n  {help}", scene.name);
    for name in &names {
        let method = catalog.method(name)?;
        ensure!(fits(method), "`{name}` cannot break the meshes and cuts of `{}`\n  {help}", scene.name);
        check_fit(&**method, scene, files)?;
    }
    Ok(names)
}

/// Returns whether a method can break anything other than boxes. `check_fit` checks the exact shapes.
fn takes_solids(method: &dyn Method) -> bool {
    let abilities = method.abilities();
    abilities.breaks_solids || abilities.breaks_only_flat_shapes
}

/// Refuses an object whose own method cannot break it, before that can be blamed on the job's methods.
fn check_own_methods(scene: &Scene, files: &SceneFiles, catalog: &Catalog) -> Result<()> {
    let mut kept = scene.clone();
    kept.objects.iter_mut().for_each(|object| object.breakable = object.method.is_some());
    for object in scene.objects_needing_solids() {
        let Some(name) = &object.method else { continue };
        ensure!(
            takes_solids(&**catalog.method(name)?),
            "`{name}` cannot break `{}` in the scene `{}`: it breaks only boxes, and follows no cut\n  \
             help: give that object another `method`",
            object.name,
            scene.name
        );
    }
    let names: BTreeSet<&String> = scene.objects.iter().filter_map(|object| object.method.as_ref()).collect();
    names.into_iter().try_for_each(|name| Ok(check_fit(&**catalog.method(name)?, &kept, files)?))
}

fn record_of(scene: &Scene) -> Result<SceneRecord> {
    let mut record: SceneRecord = convert(scene)?;
    record.set_files(scene.files.clone());
    Ok(record)
}

pub(crate) fn scene_of(mut record: SceneRecord, folder: PathBuf) -> Result<Scene> {
    let files = record.files();
    record.set_files(BTreeMap::new());
    let mut scene: Scene = convert(&record)?;
    (scene.folder, scene.files) = (folder, files);
    Ok(scene)
}

impl Workload {
    /// Returns every case, with the number of frames in one of its runs.
    pub(crate) fn cases(&self) -> impl Iterator<Item = (CaseId, u64)> {
        self.scenes.iter().flat_map(move |scene| {
            let frames =
                (scene.duration_s().unwrap_or_default() * shatterbench_scene::FRAMES_PER_SECOND).round() as u64;
            scene.methods().flat_map(move |method| {
                let case = move |profile: &ProfileRecord| CaseId {
                    scene: scene.name.clone(),
                    method: method.into(),
                    profile: profile.name.clone(),
                };
                self.profiles.iter().map(move |profile| (case(profile), frames))
            })
        })
    }
}

/// Converts a typed scene or profile into its record, or a record back.
pub(crate) fn convert<T: DeserializeOwned>(value: &impl Serialize) -> Result<T> {
    Ok(serde_json::from_value(serde_json::to_value(value)?)?)
}

/// Drops duplicates. Two different items with one name are an error, because the results could not tell them apart.
fn once_each<T: PartialEq>(items: Vec<T>, plural: &str, name: impl Fn(&T) -> &str) -> Result<Vec<T>> {
    let mut kept: Vec<T> = Vec::new();
    for item in items {
        match kept.iter().find(|other| name(other) == name(&item)) {
            None => kept.push(item),
            Some(other) if *other == item => {}
            Some(_) => {
                bail!("two different {plural} are named `{}`\n  help: change `name` in one of them", name(&item))
            }
        }
    }
    Ok(kept)
}
