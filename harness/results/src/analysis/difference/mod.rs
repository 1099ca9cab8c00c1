//! The diff of two manifests, which says whether two result folders were measured alike.
//!
//! Comparisons, reports, trends and `record --timing` all use it. Each only decides what to do about a
//! [`DifferenceKind`].

mod keys;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::{Adapter, Counts, Manifest, MeshRecord, ProfileRecord, SceneRecord};

const OPERATING_SYSTEM: &str = "operating system";
const BUILD_TARGET: &str = "build target";

/// The kind of a difference between two folders.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DifferenceKind {
    /// The source of the frames: a replay, a gate, a game or a capture.
    Source,
    /// The processor, its cores, the system or the power.
    Machine,
    /// A detail that may vary among machines of one type, such as memory or a driver.
    MachineDetail,
    /// The renderer: `gpu`, `software` or `none`.
    Renderer,
    /// The graphics device, or how it was used.
    Adapter,
    /// The compiler or its settings.
    Build,
    /// The version of shatterbench.
    Version,
    /// The seed of the patterns.
    Seed,
    /// A mesh or a texture of a scene.
    File,
    /// A key of a scene.
    Scene,
    /// A key of a profile.
    Profile,
    /// The way that a profile's slowdown was applied: by pauses or by scaling.
    Emulation,
    /// Whether a profile's frames started 60 times a second, or ran back to back.
    Pacing,
}

/// One difference between two folders.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Difference {
    /// The kind of difference.
    pub kind: DifferenceKind,
    /// The name of the scene or profile that differs. It is empty for a difference of the whole folder.
    pub of: String,
    /// The name of what differs: a condition, a file's path, or a key's dotted name as `--set` takes it.
    pub name: String,
    /// The value in the first folder, or `None` if that folder lacks the key or the file.
    pub before: Option<String>,
    /// The value in the second folder, or `None` if that folder lacks the key or the file.
    pub after: Option<String>,
}

impl Difference {
    /// Returns a phrase for what differs, as in "the scene window". Many differences may share one topic.
    pub fn topic(&self) -> String {
        match self.kind {
            DifferenceKind::Source => "source (replay, gate, game or capture)".into(),
            DifferenceKind::Machine | DifferenceKind::MachineDetail => "machine".into(),
            DifferenceKind::Renderer => "renderer".into(),
            DifferenceKind::Adapter => "adapter".into(),
            DifferenceKind::Build => "build".into(),
            DifferenceKind::Version => "version of shatterbench".into(),
            DifferenceKind::Seed => "seed".into(),
            DifferenceKind::File | DifferenceKind::Scene => format!("the scene {}", self.of),
            DifferenceKind::Profile => format!("the profile {}", self.of),
            DifferenceKind::Emulation => format!("how {} was emulated", self.of),
            DifferenceKind::Pacing => format!("whether {} was paced", self.of),
        }
    }
}

impl std::fmt::Display for Difference {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [before, after] = [&self.before, &self.after].map(|value| value.as_deref().unwrap_or_default());
        write!(f, "{}: {before:?} against {after:?}", self.name)
    }
}

impl Manifest {
    /// Returns the differences between this folder and `after`. A scene or a profile that only one of them has is not
    /// listed.
    pub fn differences(&self, after: &Self) -> Vec<Difference> {
        let both = conditions(self).into_iter().zip(conditions(after));
        let unlike = both.filter_map(|((kind, name, before), (_, _, after))| {
            let is_unlike = before.is_some() && after.is_some() && before != after;
            is_unlike.then(|| Difference { kind, of: String::new(), name: name.into(), before, after })
        });
        let mut found: Vec<Difference> = unlike.collect();
        // A capture names its machine in another tool's words, and has no scene file or profile.
        if self.imported != after.imported {
            found.retain(|difference| difference.kind == DifferenceKind::Source);
            return found;
        }
        for scene in &after.scenes {
            let twin = self.scenes.iter().find(|twin| twin.name == scene.name).filter(|twin| *twin != scene);
            found.extend(twin.into_iter().flat_map(|twin| of_scenes([twin, scene], [self, after])));
        }
        for profile in &after.profiles {
            let Some(twin) = self.profiles.iter().find(|twin| twin.name == profile.name) else { continue };
            found.extend(of_keys(DifferenceKind::Profile, &profile.name, [twin, profile].map(ProfileRecord::settings)));
            found.extend(of_pacing([twin, profile]));
            found.extend(of_emulations(&profile.name, [self, after]));
        }
        found
    }
}

impl Counts {
    /// Returns the differences between these counts and `after` that can change an instruction count.
    pub fn differences(&self, after: &Self) -> Vec<Difference> {
        let features = [self, after].map(|counts| &counts.processor_features);
        bearing_on_counts(self.manifest.differences(&after.manifest), features)
    }
}

/// Drops the differences that bear only on times, such as the processor's name, and adds one for its features.
pub(crate) fn bearing_on_counts(mut found: Vec<Difference>, features: [&Vec<String>; 2]) -> Vec<Difference> {
    found.retain_mut(|difference| match (difference.kind, difference.name.as_str()) {
        (DifferenceKind::Machine, BUILD_TARGET) => true,
        // Another system has another C library, whose `malloc` and `memcpy` are counted too.
        (DifferenceKind::Machine, OPERATING_SYSTEM) => {
            difference.kind = DifferenceKind::MachineDetail;
            true
        }
        (kind, _) => !matches!(kind, DifferenceKind::Machine | DifferenceKind::MachineDetail),
    });
    let [before, after] = features.map(|names| Some(names.join(" ")));
    let (kind, name) = (DifferenceKind::Machine, "processor's features".into());
    found.extend((before != after).then_some(Difference { kind, of: String::new(), name, before, after }));
    found
}

/// Returns the conditions that a folder was measured under. A value is `None` if it is unknown, or does not apply to
/// that kind of folder.
fn conditions(manifest: &Manifest) -> [(DifferenceKind, &'static str, Option<String>); 19] {
    use DifferenceKind::{Build, Machine, MachineDetail, Renderer, Seed, Version};
    let Manifest { host, adapter, build, imported, .. } = manifest;
    let of_adapter = |value: fn(&Adapter) -> &str| Some(adapter.as_ref().map(value).unwrap_or_default().to_owned());
    let timing = if adapter.as_ref().is_some_and(|adapter| adapter.timestamps) { "stamps" } else { "waits" };
    let source = manifest.source();
    [
        (DifferenceKind::Source, "source", Some(source.name().into())),
        (Machine, "processor", Some(host.cpu.clone())),
        (Machine, "number of cores", Some(host.cores.to_string())),
        (Machine, OPERATING_SYSTEM, Some(host.os.clone())),
        (Machine, "power", Some(if host.on_battery == Some(true) { "battery" } else { "mains" }.into())),
        (Machine, BUILD_TARGET, Some(build.target.clone())),
        (MachineDetail, "physical cores", host.physical_cores.map(|cores| cores.to_string())),
        // Memory is rounded to gigabytes, because the amount that the system reserves varies by some megabytes.
        (MachineDetail, "memory", host.memory_mb.map(|mb| format!("{:.0} GB", mb as f64 / 1000.0))),
        (MachineDetail, "driver", adapter.as_ref().map(|adapter| adapter.driver.clone())),
        // Most captures name no host, so the label is all that tells their machines apart.
        (MachineDetail, "label", imported.then(|| manifest.label.clone())),
        (Renderer, "renderer", Some(manifest.renderer.to_string())),
        (DifferenceKind::Adapter, "adapter", of_adapter(|adapter| &adapter.name)),
        (DifferenceKind::Adapter, "work on the device", of_adapter(|adapter| &adapter.gpu_preprocessing)),
        (DifferenceKind::Adapter, "timing of the device", Some(timing.into())),
        (Build, "compiler", Some(build.compiler.clone())),
        (Build, "optimisation", Some(build.optimisation.clone())),
        (Build, "debug assertions", Some(build.debug_assertions.to_string())),
        (Version, "version", (!imported).then(|| manifest.version.clone())),
        (Seed, "seed", source.is_deterministic().then(|| manifest.seed.to_string())),
    ]
}

fn of_scenes(scenes: [&SceneRecord; 2], manifests: [&Manifest; 2]) -> Vec<Difference> {
    let scene = &scenes[1].name;
    let files = scenes.map(|scene| scene.files().into_iter().map(|(path, hash)| (path, hash.into())).collect());
    let files = keys::changed(&files[0], &files[1]).into_iter().map(|(name, hashes)| {
        let [before, after] =
            [0, 1].map(|side| Some(describe_file(manifests[side], scene, &name, hashes[side].as_ref()?.as_str()?)));
        Difference { kind: DifferenceKind::File, of: scene.clone(), name, before, after }
    });
    files.chain(of_keys(DifferenceKind::Scene, scene, scenes.map(SceneRecord::settings))).collect()
}

/// Describes a scene's file by its triangles, pieces and hash. Only the hash is known for a texture, or if the folder
/// recorded no triangle counts.
fn describe_file(manifest: &Manifest, scene: &str, file: &str, hash: &str) -> String {
    let total = |count: fn(&MeshRecord) -> Option<u32>| {
        let nodes = manifest.meshes.iter().filter(|mesh| mesh.scene == scene && mesh.file == file);
        nodes.filter_map(count).map(u64::from).reduce(|sum, count| sum + count)
    };
    let hash = format!("sha256 {hash:.8}");
    match (total(|mesh| Some(mesh.triangles)), total(|mesh| mesh.pieces)) {
        (Some(triangles), Some(pieces)) => format!("{triangles} triangles in {pieces} pieces ({hash})"),
        (Some(triangles), None) => format!("{triangles} triangles ({hash})"),
        (None, _) => hash,
    }
}

fn of_keys(kind: DifferenceKind, of: &str, keys: [Map<String, Value>; 2]) -> Vec<Difference> {
    let difference = |(name, values): keys::ChangedKey| {
        let [before, after] = values.map(|value| value.map(|value| value.to_string()));
        Difference { kind, of: of.into(), name, before, after }
    };
    keys::changed(&keys[0], &keys[1]).into_iter().map(difference).collect()
}

fn of_pacing(profiles: [&ProfileRecord; 2]) -> Option<Difference> {
    let [before, after] = profiles.map(|it| Some(if it.is_paced() { "paced" } else { "back to back" }.to_owned()));
    let (of, name) = (profiles[0].name.clone(), format!("the frames of {}", profiles[0].name));
    (before != after).then_some(Difference { kind: DifferenceKind::Pacing, of, name, before, after })
}

fn of_emulations(profile: &str, manifests: [&Manifest; 2]) -> Option<Difference> {
    let [before, after] = manifests.map(|manifest| {
        let has_run = manifest.runs.iter().any(|run| run.id.case.profile == profile);
        has_run.then(|| if manifest.has_pauses(profile) { "pauses" } else { "scaled times" }.to_owned())
    });
    let name = format!("emulation of {profile}");
    (before.as_ref()? != after.as_ref()?).then(|| Difference {
        kind: DifferenceKind::Emulation,
        of: profile.into(),
        name,
        before,
        after,
    })
}
