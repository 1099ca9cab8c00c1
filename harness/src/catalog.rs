//! Looks up the names on a command line: methods, and built-in scenes and profiles.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use shatterbench_assets::is_model;
use shatterbench_replay::{Method, built_in_methods};
use shatterbench_scene::{Material, Materials, Override, Profile, Scene, Source, load_profile, load_scene, suggestion};

/// The name and the TOML text of a built-in scene or profile.
pub(crate) type BuiltIn = (&'static str, &'static str);

pub(crate) const SCENES: &[BuiltIn] = &[
    ("window", include_str!("../../scenes/window.toml")),
    ("building", include_str!("../../scenes/building.toml")),
    ("wall", include_str!("../../scenes/wall.toml")),
    ("vase", include_str!("../../scenes/vase.toml")),
    ("plates", include_str!("../../scenes/plates.toml")),
    ("crockery", include_str!("../../scenes/crockery.toml")),
    ("planks", include_str!("../../scenes/planks.toml")),
    ("slicing", include_str!("../../scenes/slicing.toml")),
    ("barrage", include_str!("../../scenes/barrage.toml")),
    ("barrage-limited", include_str!("../../scenes/barrage-limited.toml")),
    ("pile", include_str!("../../scenes/pile.toml")),
    ("rubble", include_str!("../../scenes/rubble.toml")),
    ("storeroom", include_str!("../../scenes/storeroom.toml")),
    ("collapse", include_str!("../../scenes/collapse.toml")),
];
pub(crate) const PROFILES: &[BuiltIn] = &[
    ("low-spec", include_str!("../../scenes/profiles/low-spec.toml")),
    ("high-spec", include_str!("../../scenes/profiles/high-spec.toml")),
    ("native", include_str!("../../scenes/profiles/native.toml")),
];

pub(crate) struct Catalog {
    methods: Vec<Arc<dyn Method>>,
}

impl Catalog {
    pub(crate) fn new(mut methods: Vec<Arc<dyn Method>>) -> Result<Self> {
        // A program's own method replaces a built-in one of the same name.
        for built_in in built_in_methods() {
            let is_namesake = |method: &Arc<dyn Method>| method.name() == built_in.name();
            let is_built_in =
                |method: &Arc<dyn Method>| is_namesake(method) && method.description() == built_in.description();
            if methods.iter().any(|method| is_namesake(method) && !is_built_in(method)) {
                methods.retain(|method| !is_built_in(method));
            }
        }
        let catalog = Self { methods };
        let names = catalog.method_names();
        for (index, name) in names.iter().enumerate() {
            if name.is_empty() || name.trim() != *name || names[..index].contains(name) {
                bail!("the method name {name:?} is empty, padded or taken\n  help: give each method a name of its own");
            }
        }
        Ok(catalog)
    }

    pub(crate) fn methods(&self) -> &[Arc<dyn Method>] {
        &self.methods
    }

    pub(crate) fn method_names(&self) -> Vec<&str> {
        self.methods.iter().map(|method| method.name()).collect()
    }

    pub(crate) fn method(&self, name: &str) -> Result<&Arc<dyn Method>> {
        let found = self.methods.iter().find(|method| method.name() == name);
        found.ok_or_else(|| {
            anyhow!("--method {name}: unknown method\n  help: {}", suggestion(name, self.method_names()))
        })
    }

    pub(crate) fn scene(&self, name_or_path: &Path, overrides: &[Override]) -> Result<Scene> {
        Ok(load_scene(&scene_source(name_or_path)?, overrides, &self.method_names())?)
    }
}

pub(crate) fn scene_source(name_or_path: &Path) -> Result<Source> {
    ensure!(
        !is_model(name_or_path),
        "{0}: this is a mesh, not a scene\n  help: use --mesh {0}",
        name_or_path.display()
    );
    find_source(name_or_path, "scene", SCENES)
}

pub(crate) fn profile(name_or_path: &Path, overrides: &[Override]) -> Result<Profile> {
    Ok(load_profile(&find_source(name_or_path, "profile", PROFILES)?, overrides)?)
}

pub(crate) fn material(materials: &Materials, name: &str) -> Result<Material> {
    materials
        .get(name)
        .ok_or_else(|| anyhow!("--material {name}: unknown material\n  help: {}", suggestion(name, materials.names())))
}

/// Finds a built-in scene or profile, or reads a file. A built-in name wins, so a file of that name needs `./` in
/// front.
pub(crate) fn find_source(name_or_path: &Path, noun: &str, built_in: &[BuiltIn]) -> Result<Source> {
    if let Some((name, text)) = built_in.iter().find(|(name, _)| name_or_path.as_os_str() == *name) {
        return Ok(Source::built_in(name, text));
    }
    if name_or_path.try_exists().unwrap_or(true) {
        return Ok(Source::read(name_or_path)?);
    }
    let with_extension = name_or_path.with_added_extension("toml");
    let help = if with_extension.exists() {
        format!("did you mean `{}`?", with_extension.display())
    } else {
        let names = built_in.iter().map(|(name, _)| *name);
        format!("check the path; for a built-in {noun}, {}", suggestion(&name_or_path.to_string_lossy(), names))
    };
    bail!("{}: there is no such file, and no built-in {noun} of this name\n  help: {help}", name_or_path.display())
}
