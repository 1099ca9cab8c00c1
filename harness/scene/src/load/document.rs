//! The one way in for scenes and profiles: parse, validate, override, validate again.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::diagnose::{explain, parse_error, violation_error};
use super::kind::Kind;
use super::overrides::Override;
use super::source::Source;
use crate::data::profile::{self, Profile};
use crate::data::scene::Scene;
use crate::error::{InputError, Violation};
use crate::validate::format::check_format;

/// Tells a scene from a profile by its keys.
pub fn kind_of(source: &Source) -> Result<Kind, InputError> {
    let table = parse_table(source)?;
    let count = |keys: &[&str]| keys.iter().filter(|key| table.contains_key(**key)).count();
    let scene_keys = count(&["duration_s", "methods", "camera", "object", "shot"]);
    let profile_keys = count(&profile::OWN_KEYS);
    Ok(if profile_keys > scene_keys { Kind::Profile } else { Kind::Scene })
}

/// Reads a scene whose methods are among `methods`, with those of `overrides` that are for scenes.
pub fn load_scene(source: &Source, overrides: &[Override], methods: &[&str]) -> Result<Scene, InputError> {
    let mut scene = load(source, Kind::Scene, overrides, |scene: &Scene| scene.validate(methods))?;
    scene.write_out_defaults();
    scene.folder.clone_from(&source.folder);
    Ok(scene)
}

/// Reads a profile, with those of `overrides` that are for profiles.
pub fn load_profile(source: &Source, overrides: &[Override]) -> Result<Profile, InputError> {
    load(source, Kind::Profile, overrides, Profile::validate)
}

fn parse_table(source: &Source) -> Result<toml::Table, InputError> {
    let table: toml::Table = toml::from_str(&source.text).map_err(|error| parse_error(source, &error))?;
    if table.is_empty() {
        return Err(source.error_at(None, "the file is empty", "docs/scenes.md has examples to start from"));
    }
    Ok(table)
}

fn load<T: Serialize + DeserializeOwned>(
    source: &Source,
    kind: Kind,
    overrides: &[Override],
    validate: impl Fn(&T) -> Result<(), Violation>,
) -> Result<T, InputError> {
    let mut table = parse_table(source)?;
    // The version comes first: a later format's keys would otherwise be called typos.
    if let Some(format) = table.get("format").and_then(toml::Value::as_integer) {
        check_format(format).map_err(|violation| violation_error(source, violation))?;
    }
    // Only the text itself gives errors a line and a column.
    toml::from_str::<T>(&source.text).map_err(|error| parse_error(source, &error))?;
    table.entry("name").or_insert_with(|| source.default_name.as_str().into());
    let mut tree = toml::Value::Table(table);
    let mut document: T = tree.clone().try_into().map_err(|error| parse_error(source, &error))?;
    validate(&document).map_err(|violation| violation_error(source, violation))?;

    // Defaults are written out first, so that an override can reach inside one.
    let shots = tree.get("shot").cloned();
    tree = toml::Value::try_from(&document).unwrap_or(tree);
    // A shot's defaults follow `hitscan`, which an override can change.
    if let Some((shots, written_out)) = shots.zip(tree.get_mut("shot")) {
        *written_out = shots;
    }
    let overrides: Vec<&Override> = overrides.iter().filter(|change| change.kind() == kind).collect();
    let mut changed_keys = Vec::new();
    for change in &overrides {
        changed_keys.push(change.apply(&mut tree)?);
        document = tree.clone().try_into().map_err(|error: toml::de::Error| {
            let (cause, help) = explain(error.message());
            InputError::new(change.to_string(), cause, help)
        })?;
    }
    // Validated together, because one override may only make sense with the next.
    validate(&document).map_err(|violation| {
        let place = match changed_keys.iter().rposition(|key| violation.key.starts_with(key)) {
            Some(index) => overrides[index].to_string(),
            None => overrides.iter().fold(format!("{} with", source.origin), |all, one| format!("{all} {one}")),
        };
        InputError::new(place, violation.cause, violation.help)
    })?;
    Ok(document)
}
