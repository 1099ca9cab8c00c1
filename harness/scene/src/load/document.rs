//! Loads scenes and profiles: parses, expands levels, validates, applies overrides and validates again.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::diagnose::{parse_error, violation_error};
use super::kind::Kind;
use super::overrides::Override;
use super::source::Source;
use crate::data::profile::{self, Profile};
use crate::data::scene::Scene;
use crate::error::{InputError, Violation};
use crate::explain::explain;
use crate::level::expand_levels;
use crate::level::files::LevelFiles;
use crate::validate::format::check_format;

/// Tells a scene from a profile by its keys.
pub fn kind_of(source: &Source) -> Result<Kind, InputError> {
    let table = parse_table(source)?;
    let count = |keys: &[&str]| keys.iter().filter(|key| table.contains_key(**key)).count();
    let scene_keys = count(&["duration_s", "methods", "camera", "object", "shot"]);
    let profile_keys = count(&profile::OWN_KEYS);
    Ok(if profile_keys > scene_keys { Kind::Profile } else { Kind::Scene })
}

/// Loads a scene, and applies those of `overrides` that are for scenes. The scene may name only the given `methods`.
///
/// It reads the file of each entry that has `nodes`, and returns an object for each node in that entry's place.
pub fn load_scene(source: &Source, overrides: &[Override], methods: &[&str]) -> Result<Scene, InputError> {
    let (written, table) = parse::<Scene>(source)?;
    let (mut scene, mut files) = (written.clone(), LevelFiles::new(&source.folder));
    let origins = expand_levels(&mut scene, &mut files).map_err(|violation| violation_error(source, violation))?;
    scene.validate(methods).map_err(|it| violation_error(source, origins.locate_in_entry_or_property(&scene, it)))?;

    let overrides: Vec<&Override> = overrides.iter().filter(|change| change.kind() == Kind::Scene).collect();
    if !overrides.is_empty() {
        // A node's object has no name until its level is expanded, so overrides that pick by name are applied after
        // that.
        let has_levels = written.objects.iter().any(|object| object.nodes.is_some());
        let (late, early): (Vec<_>, Vec<_>) =
            overrides.iter().partition(|it| has_levels && it.picks_objects_by_name(&scene));
        let mut tree = tree_of(source, &written)?;
        // A shot's defaults follow `hitscan`, which an override can change.
        if let Some((shots, written_out)) = table.get("shot").zip(tree.get_mut("shot")) {
            written_out.clone_from(shots);
        }
        let (changed, early) = apply(written, tree, &early)?;
        scene = changed;
        let blame_early = |violation| blame(source, &overrides, early.last_to_set(&violation), violation);
        let origins = expand_levels(&mut scene, &mut files).map_err(blame_early)?;
        let (tree, warnings) = (tree_of(source, &scene)?, std::mem::take(&mut scene.warnings));
        let (changed, late) = apply(scene, tree, &late)?;
        scene = Scene { warnings, ..changed };
        // The overrides are validated together, because one may only make sense with the next.
        scene.validate(methods).map_err(|violation| match late.last_to_set(&violation) {
            Some(change) => blame(source, &overrides, Some(change), origins.locate_in_entry(&scene, violation)),
            None => blame_early(origins.locate_in_entry_or_property(&scene, violation)),
        })?;
    }
    scene.write_out_defaults();
    scene.folder.clone_from(&source.folder);
    Ok(scene)
}

/// Returns the index of the `[[object]]` that each object of the loaded scene comes from.
pub(crate) fn entries_of_objects(source: &Source) -> Result<Vec<usize>, InputError> {
    let (mut scene, _) = parse::<Scene>(source)?;
    let origins = expand_levels(&mut scene, &mut LevelFiles::new(&source.folder));
    Ok(origins.map_err(|violation| violation_error(source, violation))?.entries())
}

/// Loads a profile, and applies those of `overrides` that are for profiles.
pub fn load_profile(source: &Source, overrides: &[Override]) -> Result<Profile, InputError> {
    let (written, _) = parse::<Profile>(source)?;
    written.validate().map_err(|violation| violation_error(source, violation))?;
    let overrides: Vec<&Override> = overrides.iter().filter(|change| change.kind() == Kind::Profile).collect();
    let tree = tree_of(source, &written)?;
    let (profile, changes) = apply(written, tree, &overrides)?;
    profile.validate().map_err(|violation| blame(source, &overrides, changes.last_to_set(&violation), violation))?;
    Ok(profile)
}

pub(crate) fn parse_table(source: &Source) -> Result<toml::Table, InputError> {
    let table: toml::Table = toml::from_str(&source.text).map_err(|error| parse_error(source, &error))?;
    if table.is_empty() {
        return Err(source.error_at(None, "the file is empty", "docs/scenes.md has examples to start from"));
    }
    Ok(table)
}

/// Parses a scene or a profile without validating it. Returns the typed value and the raw TOML table.
fn parse<T: DeserializeOwned>(source: &Source) -> Result<(T, toml::Table), InputError> {
    let mut table = parse_table(source)?;
    // The version comes first: a later format's keys would otherwise be called typos.
    if let Some(format) = table.get("format").and_then(toml::Value::as_integer) {
        check_format(format).map_err(|violation| violation_error(source, violation))?;
    }
    // Only the text itself gives errors a line and a column.
    toml::from_str::<T>(&source.text).map_err(|error| parse_error(source, &error))?;
    table.entry("name").or_insert_with(|| source.default_name.as_str().into());
    Ok((table.clone().try_into().map_err(|error| parse_error(source, &error))?, table))
}

/// Returns a document as a TOML tree with its defaults filled in, so that an override can reach inside a default.
pub(crate) fn tree_of(source: &Source, document: &impl Serialize) -> Result<toml::Value, InputError> {
    toml::Value::try_from(document).map_err(|error| source.error_at(None, error.to_string(), "simplify that value"))
}

struct OverriddenKeys<'a>(Vec<(&'a Override, Vec<String>)>);

impl<'a> OverriddenKeys<'a> {
    fn last_to_set(&self, violation: &Violation) -> Option<&'a Override> {
        let holds_it = |key: &String| violation.key.starts_with(key);
        self.0.iter().rfind(|(_, keys)| keys.iter().any(holds_it)).map(|(change, _)| *change)
    }
}

/// Applies overrides to a document, whose TOML form is `tree`. Returns the changed document and the keys that were set.
fn apply<'a, T: DeserializeOwned>(
    mut document: T,
    mut tree: toml::Value,
    overrides: &[&'a Override],
) -> Result<(T, OverriddenKeys<'a>), InputError> {
    let mut changes = Vec::new();
    for &change in overrides {
        changes.push((change, change.apply(&mut tree)?));
        document = tree.clone().try_into().map_err(|error: toml::de::Error| {
            let (cause, help) = explain(error.message());
            InputError::new(change.to_string(), cause, help)
        })?;
    }
    Ok((document, OverriddenKeys(changes)))
}

/// Returns the error for a violation that overrides caused. It names the override that set the key if that is known,
/// and otherwise all of them.
fn blame(source: &Source, overrides: &[&Override], culprit: Option<&Override>, violation: Violation) -> InputError {
    let together = || overrides.iter().fold(format!("{} with", source.origin), |all, one| format!("{all} {one}"));
    InputError::new(culprit.map_or_else(together, Override::to_string), violation.cause, violation.help)
}
