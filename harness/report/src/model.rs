//! Arranges the cases of one or more folders in the order that a report shows them.

use shatterbench_results::{
    BreakableRecord, Case, DifferenceKind, Manifest, MeshRecord, ProfileRecord, Ratios, Renderer, Results, SceneRecord,
    Summary,
};

use crate::warnings::warning_texts;

/// The report of one or more result folders.
pub struct Report<'a> {
    pub(crate) machines: Vec<Machine<'a>>,
    pub(crate) scenes: Vec<SceneView<'a>>,
    /// Every method's name, so that each keeps one style throughout.
    pub(crate) methods: Vec<&'a str>,
}

/// One result folder.
pub(crate) struct Machine<'a> {
    /// The machine's name, which is unique in the report.
    pub label: String,
    pub results: &'a Results,
}

pub(crate) struct SceneView<'a> {
    pub name: &'a str,
    /// Whether every run does the same work. It is false for captures and for several recordings of a game, which never
    /// share a view with replays.
    pub repeats: bool,
    /// The panels, sorted by profile and then by machine, so that machines appear side by side.
    pub panels: Vec<Panel<'a>>,
}

/// The results that can be compared directly: all methods of one scene, under one profile, on one machine.
pub(crate) struct Panel<'a> {
    /// The machine's label, if the report has several.
    pub machine: Option<String>,
    pub manifest: &'a Manifest,
    pub profile: &'a ProfileRecord,
    pub summaries: Vec<Summary<'a>>,
    pub ratios: Vec<Ratios<'a>>,
}

impl<'a> Panel<'a> {
    pub(crate) fn title(&self) -> String {
        let machine = self.machine.as_ref().map(|label| format!("{label}: ")).unwrap_or_default();
        format!("{machine}{}", profile_title(self.profile))
    }

    /// Returns the panel's scene as its machine recorded it.
    pub(crate) fn scene(&self) -> Option<&'a SceneRecord> {
        let name = &self.summaries.first()?.case.id.scene;
        self.manifest.scenes.iter().find(|record| record.name == *name)
    }

    pub(crate) fn breakables(&self) -> impl Iterator<Item = BreakableRecord<'a>> + use<'a> {
        self.scene().into_iter().flat_map(SceneRecord::breakables)
    }

    /// Returns whether the runs replay a scene file, whose keys a user can change.
    pub(crate) fn is_replay(&self) -> bool {
        self.manifest.source().is_deterministic()
    }

    /// Says what the panel's frame times include.
    pub(crate) fn scope(&self) -> &'static str {
        scope(self.manifest)
    }
}

pub(crate) fn profile_title(profile: &ProfileRecord) -> String {
    format!("{}{}", profile.name, if profile.is_emulated() { " (emulated)" } else { "" })
}

/// Says what a folder's frame times include.
pub(crate) fn scope(manifest: &Manifest) -> &'static str {
    match manifest.renderer {
        _ if manifest.imported => "whole frames, as captured",
        Renderer::None => "CPU only",
        Renderer::Software => "software rasteriser, not a GPU",
        Renderer::Gpu => "CPU and GPU",
    }
}

impl<'a> Report<'a> {
    /// Builds a report that shows these folders side by side.
    pub fn new(folders: &'a [Results]) -> Self {
        let machines = label_machines(folders);
        let cases = || folders.iter().flat_map(|results| &results.cases);
        let scene_view = |(name, repeats): (&'a str, bool)| {
            let belongs = |case: &&Case| case.id.scene == name && case.repeats == repeats;
            let profiles = distinct(cases().filter(belongs).map(|case| case.id.profile.as_str()));
            let pairs = profiles.into_iter().flat_map(|profile| machines.iter().map(move |machine| (profile, machine)));
            let panels = pairs.filter_map(|(profile, machine)| {
                let cases = machine.results.cases.iter().filter(|case| belongs(case) && case.id.profile == profile);
                let summaries: Vec<Summary> = cases.map(Summary::of).collect();
                Some(Panel {
                    machine: (folders.len() > 1).then(|| machine.label.clone()),
                    manifest: &machine.results.manifest,
                    profile: &summaries.first()?.case.profile,
                    ratios: Ratios::among(summaries.iter().map(|summary| summary.case)),
                    summaries,
                })
            });
            SceneView { name, repeats, panels: panels.collect() }
        };
        let scenes =
            distinct(cases().map(|case| (case.id.scene.as_str(), case.repeats))).into_iter().map(scene_view).collect();
        let methods =
            distinct(folders.iter().flat_map(|results| &results.manifest.methods).map(|method| method.name.as_str()));
        Self { machines, scenes, methods }
    }

    /// Returns whether any folder holds something other than imported captures.
    pub(crate) fn has_replays(&self) -> bool {
        self.machines.iter().any(|machine| !machine.results.manifest.imported)
    }

    pub(crate) fn title(&self) -> &'static str {
        if self.has_replays() { "What destruction costs" } else { "Captured frame times" }
    }

    pub(crate) fn meshes(&self) -> impl Iterator<Item = &MeshRecord> {
        self.machines.iter().flat_map(|machine| &machine.results.manifest.meshes)
    }

    /// Returns the warnings about all that was emulated, not measured, missing or different between the folders.
    pub(crate) fn caveats(&self) -> Vec<String> {
        let labelled =
            labelled_caveats(self.machines.iter().map(|machine| (machine.label.clone(), &machine.results.manifest)));
        distinct(self.differences().into_iter().chain(labelled))
    }

    /// Returns a warning if the folders differ in anything but their machines.
    fn differences(&self) -> Vec<String> {
        let manifests = || self.machines.iter().map(|machine| &machine.results.manifest);
        let pairs =
            manifests().enumerate().flat_map(|(index, one)| manifests().skip(index + 1).map(move |it| (one, it)));
        let is_expected =
            |kind| matches!(kind, DifferenceKind::Machine | DifferenceKind::MachineDetail | DifferenceKind::Adapter);
        let differences = pairs.flat_map(|(one, other)| one.differences(other));
        let unlike = distinct(differences.filter(|it| !is_expected(it.kind)).map(|it| it.topic()));
        let line = || format!("Not like for like: these folders differ in {}.", crate::words::list(&unlike));
        (!unlike.is_empty()).then(line).into_iter().collect()
    }
}

/// Returns the caveats of all folders. A caveat that only some folders have starts with its folder's label.
pub(crate) fn labelled_caveats<'a>(folders: impl Iterator<Item = (String, &'a Manifest)>) -> Vec<String> {
    let folders: Vec<(String, Vec<String>)> =
        folders.map(|(label, manifest)| (label, warning_texts(&manifest.caveats()))).collect();
    let is_shared = |line: &String| folders.iter().all(|(_, lines)| lines.contains(line));
    let lines = folders.iter().flat_map(|(label, lines)| lines.iter().map(move |line| (label, line)));
    lines.map(|(label, line)| if is_shared(line) { line.clone() } else { format!("{label}: {line}") }).collect()
}

fn label_machines(folders: &[Results]) -> Vec<Machine<'_>> {
    let label_of = |(index, results): (usize, &Results)| {
        let label = &results.manifest.label;
        let is_shared = folders.iter().filter(|other| other.manifest.label == *label).count() > 1;
        if is_shared { format!("[{}] {label}", index + 1) } else { label.clone() }
    };
    let labels = folders.iter().enumerate().map(label_of);
    labels.zip(folders).map(|(label, results)| Machine { label, results }).collect()
}

/// Returns the items without duplicates, in their original order.
pub(crate) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut found = Vec::new();
    for item in items {
        if !found.contains(&item) {
            found.push(item);
        }
    }
    found
}
