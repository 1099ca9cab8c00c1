//! Changes keys in a scene's own text, and keeps its comments, its order and its entries with `nodes` as they were
//! written.
//!
//! Each edited text is loaded and compared with the scene that was asked for. A level is expanded into an object for
//! each node only if its entries cannot express the change.

mod patch;
mod tree;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use toml::Value;

use crate::data::scene::Scene;
use crate::error::InputError;
use crate::load::document::{entries_of_objects, load_scene, parse_table, tree_of};
use crate::load::kind::Kind;
use crate::load::overrides::Override;
use crate::load::source::Source;

/// The most passes of editing and reloading. One edit can make another necessary: setting the scene's
/// `fracture.pieces`, for example, overrides the counts of its materials.
const MAX_PASSES: usize = 3;

/// A new value for a key of a scene, or of one object.
#[derive(Debug, Clone, PartialEq)]
pub struct KeyChange {
    /// The object's index in the loaded scene, or `None` for a key of the scene itself.
    pub object: Option<usize>,
    /// The key as a dotted path, such as `fracture.pieces`.
    pub key: &'static str,
    /// The new value, as TOML text.
    pub value: String,
}

/// A scene with the text that it is loaded from.
#[derive(Debug, Clone)]
pub struct SceneText {
    source: Source,
    scene: Scene,
    /// The index of each object's `[[object]]` entry.
    entries: Vec<usize>,
    methods: Vec<String>,
}

impl SceneText {
    /// Loads a scene as [`load_scene`] does, and writes the overrides into its text.
    pub fn load(source: &Source, overrides: &[Override], methods: &[&str]) -> Result<Self, InputError> {
        let wanted = load_scene(source, overrides, methods)?;
        let plain = Self::of(source.clone(), &Vec::from_iter(methods.iter().map(|name| (*name).to_owned())))?;
        let mut written = plain.written()?;
        for change in overrides.iter().filter(|change| change.kind() == Kind::Scene) {
            // An override that names a level's node finds no entry here, and is left to `rewritten`.
            let mut changed = written.clone();
            if change.apply(&mut changed).is_ok() {
                written = changed;
            }
        }
        plain.with_text_of(&written).unwrap_or(plain).rewritten(&wanted)
    }

    fn of(source: Source, methods: &[String]) -> Result<Self, InputError> {
        let scene = load_scene(&source, &[], &Vec::from_iter(methods.iter().map(String::as_str)))?;
        Ok(Self { entries: entries_of_objects(&source)?, scene, source, methods: methods.into() })
    }

    /// Returns the loaded scene.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Returns the scene's text together with where it came from.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Returns the scene's text.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// Returns the index of the `[[object]]` that the object of this index comes from.
    pub fn entry_of(&self, object: usize) -> usize {
        self.entries[object]
    }

    /// Returns the scene under another name, with its relative paths adjusted for saving as `file`. The file's folder
    /// must exist.
    pub fn moved_to(&self, file: &Path, name: &str) -> Result<Self, InputError> {
        let (folder, origin) = (file.parent().unwrap_or(Path::new("")), file.display().to_string());
        let relative_folder = self.scene.relative_folder_from(folder).map_err(|error| {
            InputError::new(&origin, format!("cannot find the scene's folder from here: {error}"), "check both paths")
        })?;
        let mut written = self.written()?;
        tree::move_paths(&mut written, &relative_folder);
        tree::set(&mut written, "name", name.into());
        Self::of(Source::generated(origin, name.into(), self.text_of(&written), folder.into()), &self.methods)
    }

    /// Returns the scene with these changes made. A `fracture` key is written once in the scene's `[fracture]` if all
    /// the objects that inherit it get the same value.
    pub fn with(&self, changes: &[KeyChange]) -> Result<Self, InputError> {
        let refuse = |cause: String| self.source.error_at(None, cause, "choose another value");
        let mut wanted = tree_of(&self.source, &self.scene)?;
        let mut shared: HashSet<&str> = changes.iter().map(|change| change.key).collect();
        shared.retain(|key| self.is_shared(&wanted, key, changes));
        for KeyChange { object, key, value } in changes {
            let value = value.parse::<Value>().map_err(|error| refuse(error.message().into()))?;
            let is_own = |index: &usize| !shared.contains(key) || tree::get(&wanted["object"][*index], key).is_some();
            match object.filter(is_own) {
                Some(index) => tree::set(&mut wanted["object"][index], key, value),
                None => tree::set(&mut wanted, key, value),
            }
        }
        self.rewritten(&wanted.try_into().map_err(|error: toml::de::Error| refuse(error.message().into()))?)
    }

    /// Returns whether every breakable object that takes this key from the scene's `[fracture]` gets one and the same
    /// value.
    fn is_shared(&self, scene: &Value, key: &str, changes: &[KeyChange]) -> bool {
        let values: HashMap<usize, &str> =
            changes.iter().filter(|it| it.key == key).filter_map(|it| Some((it.object?, it.value.as_str()))).collect();
        let follows =
            |index: &usize| self.scene.objects[*index].breakable && tree::get(&scene["object"][*index], key).is_none();
        let mut new_values = (0..self.scene.objects.len()).filter(follows).map(|index| values.get(&index));
        let first = new_values.next().flatten();
        key.starts_with("fracture.") && first.is_some() && new_values.all(|value| value == first)
    }

    /// Returns a text that loads as `wanted`, with as few edits as possible.
    fn rewritten(&self, wanted: &Scene) -> Result<Self, InputError> {
        let wanted = tree_of(&self.source, wanted)?;
        if let Some(edited) = self.edited(&wanted) {
            return Ok(edited);
        }
        let mut written = self.written()?;
        tree::set(&mut written, "object", wanted["object"].clone());
        let written_out = self.with_text_of(&written).ok().and_then(|text| text.edited(&wanted));
        written_out.map_or_else(|| self.with_text_of(&wanted), Ok)
    }

    /// Edits the existing entries until the text loads as `wanted`. Returns `None` if they cannot express it.
    fn edited(&self, wanted: &Value) -> Option<Self> {
        let mut text = self.clone();
        for _ in 0..MAX_PASSES {
            let (mut current, mut written) = (tree_of(&text.source, &text.scene).ok()?, text.written().ok()?);
            if current == *wanted {
                return Some(text);
            }
            let objects = current["object"].as_array()?.iter().zip(wanted["object"].as_array()?);
            for ((current, wanted), entry) in objects.zip(&text.entries) {
                tree::apply_difference(current, wanted, written.get_mut("object")?.get_mut(*entry)?);
            }
            tree::set(&mut current, "object", wanted["object"].clone());
            tree::apply_difference(&current, wanted, &mut written);
            text = self.with_text_of(&written).ok()?;
        }
        None
    }

    /// Returns the keys that are written in the text, without any defaults.
    fn written(&self) -> Result<Value, InputError> {
        Ok(parse_table(&self.source)?.into())
    }

    fn with_text_of(&self, written: &Value) -> Result<Self, InputError> {
        Self::of(Source { text: self.text_of(written), ..self.source.clone() }, &self.methods)
    }

    /// Returns the text edited to hold the keys in `written`. If it cannot be edited in place, it is generated afresh
    /// below its comment lines.
    fn text_of(&self, written: &Value) -> String {
        let table = written.as_table().cloned().unwrap_or_default();
        patch::patched(self.text(), &table).unwrap_or_else(|| {
            let comments = self.text().lines().filter(|line| line.trim_start().starts_with('#'));
            comments.map(|line| format!("{line}\n")).chain([table.to_string()]).collect()
        })
    }
}
