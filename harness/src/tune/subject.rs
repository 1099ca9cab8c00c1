//! Converts a scene into the search's `TuningSubject`, and the search's settings back into a scene.

use std::collections::HashMap;

use anyhow::Result;
use shatterbench_fracture::Pattern;
use shatterbench_results::SceneRecord;
use shatterbench_results::tune::{LeverChange, ObjectGroup, Settings, TuningSubject};
use shatterbench_scene::{InputError, KeyChange, SceneText};

use super::methods::{equivalent, prefractured};
use crate::catalog::Catalog;
use crate::mesh_scene::quoted;
use crate::workload::convert;

/// A scene with one method, before any change.
pub(super) struct Original {
    pub subject: TuningSubject,
    text: SceneText,
    /// For each of the subject's groups, the indices of its objects.
    objects: Vec<Vec<usize>>,
}

impl Original {
    /// Sets the scene to one method, and groups its breakable objects. `name` is the scene's name in reports.
    pub(super) fn new(text: &SceneText, name: &str, method: &str, catalog: &Catalog) -> Result<Self> {
        let text = text.with(&[KeyChange { object: None, key: "methods", value: format!("[{}]", quoted(method)?) }])?;
        let (scene, abilities) = (text.scene(), catalog.method(method)?.abilities());
        let mut copies = scene.expanded().objects.into_iter().map(|copy| copy.name);
        let (mut groups, mut objects, mut indices) = (Vec::new(), Vec::new(), HashMap::new());
        for (index, object) in scene.objects.iter().enumerate() {
            let names: Vec<String> = copies.by_ref().take(object.copies() as usize).collect();
            if !object.breakable {
                continue;
            }
            let (fracture, method) = (scene.fracture_of(object), object.method.as_deref().unwrap_or(method));
            let group = ObjectGroup {
                names: Vec::new(),
                pieces: (!matches!(fracture.pattern, Pattern::Authored(_))).then_some(fracture.pieces),
                max_depth: fracture.max_depth,
                collider_fit: fracture.collider_fit as u32,
                fractures_at_hit: catalog.method(method)?.abilities().fractures_at_hit,
            };
            let likeness = (text.entry_of(index), group.pieces, group.max_depth, group.collider_fit, method);
            let known = *indices.entry(likeness).or_insert_with(|| {
                groups.push(group);
                objects.push(Vec::new());
                groups.len() - 1
            });
            groups[known].names.extend(names);
            objects[known].push(index);
        }
        let subject = TuningSubject {
            scene: name.into(),
            method: method.into(),
            equivalent_method: equivalent(catalog, method, scene),
            prefractured_method: prefractured(catalog, abilities),
            limits: convert::<SceneRecord>(scene)?.limits(),
            groups,
        };
        Ok(Self { subject, text, objects })
    }

    /// Returns the scene with these settings written into its text.
    pub(super) fn with(&self, settings: &Settings) -> Result<SceneText, InputError> {
        let mut changes = Vec::new();
        for LeverChange { lever, level, groups } in settings.changes() {
            for group in groups {
                let Some(value) = self.subject.toml_value(lever, level, group) else { continue };
                let change = |object| KeyChange { object, key: lever.key(), value: value.clone() };
                if lever.is_per_object() {
                    changes.extend(self.objects[group].iter().map(|index| change(Some(*index))));
                } else {
                    changes.push(change(None));
                }
            }
        }
        self.text.with(&changes)
    }
}
