//! The frame times of `record --timing`, from a folder that measured the very same replay.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use shatterbench_report::{printable, timing_source, warning_text};
use shatterbench_results::{Case, DifferenceKind, FrameSource, Manifest, Results, Summary};

use crate::protocol::Assignment;

pub(super) struct Timing {
    /// The median timeline of each method.
    pub timelines_ms: Vec<Vec<f64>>,
    /// A few words on the machine that the times come from.
    pub source: String,
    pub warnings: Vec<String>,
}

impl Timing {
    /// Reads the frame times for each of `takes`, the replays that the clip shows. There must be at least one, and they
    /// may differ only in their methods.
    pub(super) fn read(folder: &Path, profile: Option<&str>, takes: &[Assignment]) -> Result<Self> {
        let refuse = |cause: &str, help: &str| {
            anyhow!(printable(&format!("--timing {}: {cause}\n  help: {help}", folder.display())))
        };
        let Results { manifest, cases, .. } = Results::read(folder)?;
        let Assignment { scene, seed, .. } = &takes[0];
        let unfit = match manifest.source() {
            FrameSource::Replay => None,
            FrameSource::Lockstep => Some("it is one side of a gate, whose times are inflated"),
            FrameSource::Game => Some("a game recorded it, so its frames are not a scene's"),
            FrameSource::Capture => Some("it holds captures, whose frames are not a scene's"),
        };
        unfit.map_or(Ok(()), |cause| Err(refuse(cause, "give a folder that `shatterbench run` wrote")))?;

        let narrow = |cases: Vec<_>, noun: &str, wanted: &str, name: fn(&Case) -> &str| {
            let known = names(&cases, name);
            let found: Vec<&Case> = cases.into_iter().filter(|case| name(case) == wanted).collect();
            let cause = format!("it has no finished run of the {noun} `{wanted}`");
            ensure!(!found.is_empty(), refuse(&cause, &format!("measure that, or choose from what it has: {known}")));
            Ok(found)
        };
        let cases = narrow(cases.iter().collect(), "scene", &scene.name, |case| &case.id.scene)?;
        // Only the scene and the seed must match. The folder may come from any machine and profile.
        let differences =
            manifest.differences(&Manifest { scenes: vec![scene.clone()], seed: *seed, ..manifest.clone() });
        let of_scene = differences.iter().filter(|it| matches!(it.kind, DifferenceKind::File | DifferenceKind::Scene));
        let unlike: Vec<String> = of_scene.map(|difference| format!("`{}`", difference.name)).collect();
        let cause = format!("it measured another `{}`, which differs in {}", scene.name, unlike.join(", "));
        ensure!(unlike.is_empty(), refuse(&cause, "give the same files and --set as that run had, or measure again"));
        let cause = format!("it measured seed {}, and this clip has seed {seed}", manifest.seed);
        let is_same_seed = differences.iter().all(|difference| difference.kind != DifferenceKind::Seed);
        ensure!(is_same_seed, refuse(&cause, &format!("add --seed {}", manifest.seed)));

        let first = &cases[0].id.profile;
        let is_clear = profile.is_some() || cases.iter().all(|case| case.id.profile == *first);
        let help = format!("choose one with --profile: {}", names(&cases, |case| &case.id.profile));
        ensure!(is_clear, refuse("it has several profiles", &help));
        let cases = narrow(cases.clone(), "profile", profile.unwrap_or(first), |case| &case.id.profile)?;

        let timeline_ms = |take: &Assignment| {
            let case = narrow(cases.clone(), "method", &take.method, |case| &case.id.method)?[0];
            Ok(Summary::of(case).timeline.iter().map(|frame| frame.frame_ms).collect())
        };
        Ok(Self {
            timelines_ms: takes.iter().map(timeline_ms).collect::<Result<_>>()?,
            source: printable(&format!("timed as on {}", timing_source(&manifest, &cases[0].profile))),
            warnings: manifest.caveats().iter().map(|warning| printable(&warning_text(warning))).collect(),
        })
    }
}

fn names(cases: &[&Case], name: fn(&Case) -> &str) -> String {
    let names: BTreeSet<String> = cases.iter().map(|case| format!("`{}`", name(case))).collect();
    if names.is_empty() { "nothing".into() } else { Vec::from_iter(names).join(", ") }
}
