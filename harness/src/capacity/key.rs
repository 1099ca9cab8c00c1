//! Checks that the key of `--vary` can be searched, and finds the values that the scene accepts for it.

use std::fmt::Display;
use std::ops::RangeInclusive;

use anyhow::{Result, anyhow, bail, ensure};
use serde_json::Value;
use shatterbench_replay::check_piece_count;
use shatterbench_scene::{InputError, Scene, Source, load_scene};

use crate::catalog::Catalog;
use crate::workload::{Selection, Workload};

const CHOOSE: &str = "help: choose a scene's key that counts something, such as `fracture.pieces`";

/// One scene, and the key in it that is varied.
pub(crate) struct VariedKey<'a> {
    pub name: &'a str,
    selection: &'a Selection,
    catalog: &'a Catalog,
    /// The scene of `--mesh`. It is made once, because that reads and mends the mesh.
    generated: Option<Source>,
}

impl<'a> VariedKey<'a> {
    pub(crate) fn new(name: &'a str, selection: &'a Selection, catalog: &'a Catalog) -> Result<Self> {
        ensure!(
            selection.scenes.len() + usize::from(selection.asset.mesh.is_some()) == 1,
            "capacity searches one scene\n  help: give one SCENE or --mesh, and run it again for another"
        );
        ensure!(
            !name.contains('='),
            "--vary {name}: it takes a key with no value\n  help: give the key alone, and its values with --from and --to"
        );
        ensure!(!name.starts_with("profile."), "--vary {name}: this is a profile's key\n  {CHOOSE}");
        let sets_it = |set: &&String| set.split_once('=').is_some_and(|(key, _)| key.trim() == name);
        if let Some(set) = selection.overrides.iter().find(sets_it) {
            bail!(
                "--set {set}: --vary sets this key\n  help: drop the --set, or bound the search with --from and --to"
            );
        }
        let key = Self { name, selection, catalog, generated: selection.asset.scene(&mut Vec::new())? };
        // The unchanged scene is loaded first, so that its own faults are not blamed on the key.
        key.load(selection)?;
        Ok(key)
    }

    pub(crate) fn workload(&self, value: u32) -> Result<Workload> {
        self.selection_with(value).resolve(self.catalog)
    }

    /// Returns the workload for only one method, since another method may not accept the value.
    pub(crate) fn workload_of(&self, method: &str, value: u32) -> Result<Workload> {
        Selection { methods: vec![method.into()], ..self.selection_with(value) }.resolve(self.catalog)
    }

    /// Returns the greatest value that the method accepts, or `None` if it accepts the whole range. It must accept the
    /// range's start.
    pub(crate) fn limit_of(&self, method: &str, range: &RangeInclusive<u32>) -> Result<Option<u32>> {
        let method = self.catalog.method(method)?;
        let accepts = |value| {
            self.load(&self.selection_with(value)).is_ok_and(|scene| check_piece_count(&**method, &scene).is_ok())
        };
        Ok(Some(furthest(*range.start(), *range.end(), accepts)).filter(|limit| limit < range.end()))
    }

    fn selection_with(&self, value: impl Display) -> Selection {
        let mut selection = self.selection.clone();
        selection.overrides.push(format!("{}={value}", self.name));
        selection
    }

    fn load(&self, selection: &Selection) -> Result<Scene> {
        let overrides = selection.parse_overrides()?;
        match &self.generated {
            Some(source) => Ok(load_scene(source, &overrides, &self.catalog.method_names())?),
            None => self.catalog.scene(&selection.scenes[0], &overrides),
        }
    }

    /// Loads the scene with the key set to `value`. An error names `option`, because the user wrote no `--set`.
    fn scene(&self, value: impl Display, option: &str) -> Result<Scene> {
        self.load(&self.selection_with(value)).map_err(|error| match error.downcast::<InputError>() {
            Ok(error) if error.cause.starts_with("invalid type") => {
                anyhow!("{option}: this key is not a whole number\n  {CHOOSE}")
            }
            Ok(error) => anyhow!("{option}: {}\n  help: {}", error.cause, error.help),
            Err(error) => error,
        })
    }

    pub(crate) fn accepts(&self, value: impl Display) -> bool {
        self.load(&self.selection_with(value)).is_ok()
    }

    /// Returns the range to search. An end that is not given is the furthest that the scene accepts.
    pub(crate) fn range(&self, from: Option<u32>, to: Option<u32>) -> Result<RangeInclusive<u32>> {
        let vary = format!("--vary {}", self.name);
        let mut guesses = from.into_iter().chain(to).chain(0..16).chain((4..u32::BITS).map(|power| 1 << power));
        let accepted = guesses.find(|value| self.accepts(value)).unwrap_or(1);
        self.scene(accepted, &vary)?;
        ensure!(!self.accepts(format!("{accepted}.0")), "{vary}: this key is not a whole number\n  {CHOOSE}");

        let [least, greatest] = [0, u32::MAX].map(|bound| furthest(accepted, bound, |value| self.accepts(value)));
        let [at_least, at_greatest] = [least, greatest].map(|value| self.scene(value, &vary));
        ensure!(
            work_of(&at_least?)? != work_of(&at_greatest?)?,
            "{vary}: this key has no effect on what the scene does\n  \
             {CHOOSE}. An object's own `fracture.pieces` or `fracture.sites` wins over the scene's"
        );

        let (from, to) = (from.unwrap_or(least), to.unwrap_or(greatest));
        self.scene(from, &format!("--from {from}"))?;
        self.scene(to, &format!("--to {to}"))?;
        ensure!(from <= to, "--from {from} is above --to {to}\n  help: swap them");
        Ok(from..=to)
    }
}

/// Returns the last accepted value on the way to `bound`, by bisection. A scene accepts one unbroken range of values.
fn furthest(mut accepted: u32, bound: u32, accepts: impl Fn(u32) -> bool) -> u32 {
    if accepts(bound) {
        return bound;
    }
    let mut refused = bound;
    while accepted.abs_diff(refused) > 1 {
        let middle = accepted.midpoint(refused);
        if accepts(middle) { accepted = middle } else { refused = middle }
    }
    accepted
}

/// Returns what decides a scene's work: its keys without `expect` and `pieces`, and each object's effective piece
/// count.
fn work_of(scene: &Scene) -> Result<(Value, Vec<u32>)> {
    fn strip(value: &mut Value) {
        match value {
            Value::Object(table) => {
                table.retain(|key, value| key != "pieces" || !value.is_number());
                table.values_mut().for_each(strip);
            }
            Value::Array(entries) => entries.iter_mut().for_each(strip),
            _ => {}
        }
    }
    let mut unchecked = scene.clone();
    unchecked.expect = Default::default();
    let mut keys = serde_json::to_value(unchecked)?;
    strip(&mut keys);
    let breakables = scene.objects.iter().filter(|object| object.breakable);
    Ok((keys, breakables.map(|object| scene.fracture_of(object).pieces).collect()))
}
