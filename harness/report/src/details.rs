//! The tables below the first screen.

use shatterbench_results::{Break, BreakFrame, Manifest, Phase, Run};

use crate::model::{Report, SceneView};
use crate::table::Table;
use crate::words::{ABSENT, estimate, number, optional};
use crate::worst_frame;

/// The most breaks that a table lists for one case: the first break, and the slowest of the others.
pub(crate) const MAX_BREAKS: usize = 12;

pub(crate) fn breaks(scene: &SceneView) -> Table {
    let columns = ["Frame", "Cause", "Depth", "Pieces", "Script", "Physics", "Render", "GPU", "Whole frame"];
    Table::by_case(scene, columns, |_, summary| {
        let mut shown = summary.breaks.clone();
        if let Some((_, later)) = shown.split_first_mut() {
            later.sort_by(|a, b| b.cost.frame_ms.value.total_cmp(&a.cost.frame_ms.value));
        }
        shown.truncate(MAX_BREAKS);
        shown.sort_by_key(|shown| shown.cost.frame);
        let row = |Break { pieces, depth, cost }| {
            let causes = BreakFrame::latest(summary.events(), cost.frame).map(|frame| worst_frame::causes(&frame));
            let [script, physics, render, gpu, _] = Phase::ALL.map(|phase| estimate(cost.phase_ms(phase)));
            [
                cost.frame.to_string(),
                causes.filter(|causes| !causes.is_empty()).unwrap_or(ABSENT.into()),
                depth.to_string(),
                pieces.to_string(),
                script,
                physics,
                render,
                gpu,
                estimate(Some(cost.frame_ms)),
            ]
        };
        shown.into_iter().map(row).collect::<Vec<_>>()
    })
}

/// Returns a table with a row for each captured run, since captures differ from run to run.
pub(crate) fn captured_runs(scene: &SceneView) -> Table {
    let columns = ["Run", "Capture", "Frames", "Seconds", "Average FPS", "Worst frame ms", "Worst frame at s"];
    Table::by_case(scene, columns, |_, summary| {
        let row = |(index, run): (usize, &Run)| {
            let seconds = run.frames.iter().map(|frame| frame.frame_ms).sum::<f64>() / 1000.0;
            let worst = run.frames.iter().max_by(|a, b| a.frame_ms.total_cmp(&b.frame_ms));
            [
                index.to_string(),
                run.facts.capture.clone().unwrap_or(ABSENT.into()),
                run.frames.len().to_string(),
                number(seconds),
                number(run.frames.len() as f64 / seconds),
                optional(worst.map(|frame| frame.frame_ms)),
                optional(worst.map(|frame| frame.time_s)),
            ]
        };
        summary.case.runs().iter().enumerate().map(row).collect::<Vec<_>>()
    })
}

pub(crate) fn frame_rates(scene: &SceneView) -> Table {
    if !scene.repeats {
        let columns = ["Lowest FPS", "p50 ms", "p99 ms", "Frames over budget", "Worst frame of any run ms"];
        return Table::by_case(scene, columns, |_, summary| {
            [[
                optional(summary.min_fps()),
                optional(summary.percentile_ms(50.0)),
                optional(summary.percentile_ms(99.0)),
                summary.over_budget_frames().to_string(),
                optional(summary.worst_raw_ms()),
            ]]
        });
    }
    let columns = [
        "Average FPS",
        "1% low FPS",
        "Lowest FPS",
        "Quiet frame ms",
        "p50 ms",
        "p99 ms",
        "Worst frame's number",
        "Frames over budget",
        "Worst frame of any run ms",
    ];
    Table::by_case(scene, columns, |_, summary| {
        [[
            optional(summary.avg_fps()),
            optional(summary.low_1_fps()),
            optional(summary.min_fps()),
            optional(summary.quiet_ms),
            optional(summary.percentile_ms(50.0)),
            optional(summary.percentile_ms(99.0)),
            summary.worst.frame.to_string(),
            summary.over_budget_frames().to_string(),
            optional(summary.worst_raw_ms()),
        ]]
    })
}

/// Returns a table of the machines, with a column for each.
pub(crate) fn hosts(report: &Report) -> Table {
    const KNOWN_FOR_CAPTURES: [&str; 3] = ["Processor", "System", "Adapter"];
    let mut table = Table::new(&["Label"]);
    table.header.extend(report.machines.iter().map(|machine| machine.label.clone()));
    let mut row = |name: &str, cell: &dyn Fn(&Manifest) -> String| {
        let is_known = |manifest: &Manifest| !manifest.imported || KNOWN_FOR_CAPTURES.contains(&name);
        let manifests = report.machines.iter().map(|machine| &machine.results.manifest);
        if manifests.clone().any(is_known) {
            let cells = manifests.map(|manifest| if is_known(manifest) { cell(manifest) } else { ABSENT.into() });
            table.rows.push(std::iter::once(name.into()).chain(cells).collect());
        }
    };
    row("Processor", &|manifest| manifest.host.cpu.clone());
    row("Cores", &|Manifest { host, .. }| {
        format!(
            "{} logical{}",
            host.cores,
            host.physical_cores.map(|cores| format!(", {cores} physical")).unwrap_or_default()
        )
    });
    row("Memory", &|manifest| {
        manifest.host.memory_mb.map_or(ABSENT.into(), |mb| format!("{:.1} GB", mb as f64 / 1000.0))
    });
    row("System", &|manifest| manifest.host.os.clone());
    row("Power", &|manifest| {
        manifest.host.on_battery.map_or("unknown", |on| if on { "battery" } else { "mains" }).into()
    });
    row("Renderer", &|manifest| manifest.renderer.to_string());
    row("Adapter", &|manifest| {
        manifest.adapter.as_ref().map_or(ABSENT.into(), |adapter| {
            if manifest.imported {
                return adapter.name.clone();
            }
            format!("{} ({}); work done on the GPU: {}", adapter.name, adapter.backend, adapter.gpu_preprocessing)
        })
    });
    row("Build", &|Manifest { version, build, .. }| {
        format!("shatterbench {version}, {}, {}, opt-level {}", build.compiler, build.target, build.optimisation)
    });
    row("Started", &|manifest| manifest.started.clone());
    row("Seed", &|manifest| manifest.seed.to_string());
    table
}

pub(crate) fn profiles(scene: &SceneView) -> Table {
    let mut table = Table::new(&[
        "Profile",
        "Target FPS",
        "Headroom ms",
        "Threads",
        "Paced",
        "Emulated slowdown",
        "Resolution",
        "MSAA",
        "Shadows",
    ]);
    for panel in &scene.panels {
        let (profile, slowdown) = (panel.profile, panel.profile.slowdown);
        let cell = |text: Option<String>| text.unwrap_or(ABSENT.into());
        let threads = profile.stated_threads().map(|count| count.to_string());
        let slowed = if slowdown.changes_times() { slowdown.to_string() } else { "none".into() };
        let target = profile.target_fps.to_string();
        table.rows.push(vec![
            panel.title(),
            target,
            optional(profile.headroom_ms),
            cell(threads.or(profile.takes_all_threads().then(|| "all".into()))),
            profile.is_paced().to_string(),
            slowed,
            cell(profile.resolution().map(|[width, height]| format!("{width}×{height}"))),
            cell(profile.msaa().map(|samples| samples.to_string())),
            cell(profile.shadows().map(|are_on| are_on.to_string())),
        ]);
    }
    table
}
