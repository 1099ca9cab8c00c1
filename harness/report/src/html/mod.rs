//! report.html, a single file with no script and nothing to fetch. maud escapes every text.

pub(crate) mod parts;

use maud::{Markup, html};
use shatterbench_results::Verdict;

use crate::answer::Answer;
use crate::model::{Panel, Report, SceneView};
use crate::plain::NO_RESULTS;
use crate::plots::ScenePlots;
use crate::verdicts::{comparison, key, sentence};
use crate::words::{Statement, list};
use crate::{details, gauge, guesses, load, looks, paper, ratios, trace, trades, worst_frame};
use parts::{Room, caveats, clip, document, figures, outcome_class, picture_of_break, section, stills, table};

const PERCENTILES_KEY: &str = "Each percentile is the median over the runs. A percentile such as p99 hides a single \
    slow frame, so the verdicts do not use percentiles.";

pub(crate) fn page(report: &Report, plots: &[ScenePlots]) -> String {
    let scenes: Vec<&str> = report.scenes.iter().map(|scene| scene.name).collect();
    let labels: Vec<&str> = report.machines.iter().map(|machine| machine.label.as_str()).collect();
    let (room, clip_room) = (&Room::new(), &Room::for_clips());
    let manifests = || report.machines.iter().map(|machine| &machine.results.manifest);
    let body = html! {
        header {
            h1 { (report.title()) @if let [scene] = scenes[..] { ": " (scene) } }
            p.note { "shatterbench: " (list(&labels)) }
        }
        @if scenes.is_empty() { p { (NO_RESULTS) } (caveats(&report.caveats())) }
        @for (index, (scene, plots)) in report.scenes.iter().zip(plots).enumerate() {
            section.answers {
                @if scenes.len() > 1 { h2 { (scene.name) } }
                // The caveats apply to the whole job, so only the first scene shows them.
                (first_screen(room, report, scene, plots, &if index == 0 { report.caveats() } else { Vec::new() }))
                (table(&comparison(scene)))
                p.note { (key(scene)) }
            }
        }
        @for (scene, plots) in report.scenes.iter().zip(plots) {
            @if scenes.len() > 1 { h2.scene { "Scene: " (scene.name) } }
            @if scene.repeats {
                (clip(clip_room, report, scene))
                (sections_of_replays(room, report, scene, plots))
            } @else {
                (sections_of_captures(room, scene, plots))
            }
        }
        section {
            h2 { "The host" }
            (table(&details::hosts(report)))
            @if manifests().any(|own| !own.imported && !own.in_game) {
                p.note {
                    "Each run is a separate process that replays the same frames, with a fixed step of 1/60 s. A frame "
                    "holds this scene alone: a game's own work comes on top, and so does presenting to a display. "
                    "What was emulated or not measured is listed at the top of this page."
                }
            }
            @if manifests().any(|own| own.imported) {
                p.note {
                    "An imported capture holds the game's own frames, including any wait for the display or a frame "
                    "limiter. Nothing is known about its machine except what the capture file records."
                }
            }
        }
        (parts::routine_repairs(report.meshes()))
    };
    document(&list(&scenes), body)
}

/// Lays out the verdicts, the answer and the caveats beside the frame times and a picture of the break.
fn first_screen(room: &Room, report: &Report, scene: &SceneView, plots: &ScenePlots, warnings: &[String]) -> Markup {
    let Some(answer) = Answer::of(scene) else { return caveats(warnings) };
    html! {
        div.answer {
            div.findings {
                @for panel in &scene.panels {
                    p.verdict { strong { (panel.title()) ":" } " " (sentence(panel)) }
                    (gauges(panel))
                }
                (statements(&answer.statements))
                @for sentence in trades::sentences(scene) { p { (sentence) } }
                (caveats(warnings))
            }
            div {
                (figures(room, plots.frame_time.get(answer.panel_index)))
                p.note.hint { "Point at the plot, or tap it, to inspect a frame." }
                @if scene.repeats { (picture_of_break(room, report, answer.slowest, &plots.cracks)) }
            }
        }
    }
}

/// Draws each method's worst frame as a bar, with a line at the budget.
fn gauges(panel: &Panel) -> Markup {
    let width = |share: f64| format!("width:{:.1}%", 100.0 * (share / gauge::MAX_SHARE).min(1.0));
    html! {
        div.gauges {
            @for summary in &panel.summaries {
                @let share = gauge::share_of_budget(panel, summary).unwrap_or(0.0);
                span { (summary.case.id.method) }
                span.track {
                    i class=[outcome_class(Verdict::of(summary).outcome())] style=(width(share)) {}
                    i.budget style=(width(1.0)) {}
                }
                span.note { (gauge::caption(panel, summary)) }
            }
        }
    }
}

fn statements(statements: &[Statement]) -> Markup {
    html! { @for Statement { claim, notes } in statements { p.ratio { (claim) " " span.note { (notes.join(" ")) } } } }
}

/// Returns the plots of FPS, each followed by its plot of frame time unless the first screen has that one.
fn timelines(room: &Room, scene: &SceneView, plots: &ScenePlots) -> Markup {
    let shown = Answer::of(scene).map(|answer| answer.panel_index);
    let pairs = plots.fps.iter().zip(&plots.frame_time).enumerate();
    figures(room, pairs.flat_map(|(index, (fps, ms))| [Some(fps), Some(ms).filter(|_| Some(index) != shown)]).flatten())
}

fn sections_of_replays(room: &Room, report: &Report, scene: &SceneView, plots: &ScenePlots) -> Markup {
    let breaks_note = format!(
        "The impact frame is the first frame in which something breaks. Whiskers show 95% intervals. The table gives \
         the times of that frame in milliseconds, and those of up to {} other frames with a break, the slowest ones.",
        details::MAX_BREAKS - 1
    );
    html! {
        (section(
            worst_frame::TITLE,
            "Each method's slowest frame, split into phases. Script is shots, hits, fracture and spawning. Physics is \
             Rapier. Render is the CPU's work on drawing. Whiskers show 95% intervals.",
            html! { (statements(&worst_frame::statements(scene))) (figures(room, &plots.worst)) },
        ))
        @for breakdown in trace::breakdowns(report, scene) {
            (section(&breakdown.title, &breakdown.key, html! {
                @for finding in &breakdown.findings { p { (finding) } }
                (table(&breakdown.parts))
                @if let Some(objects) = &breakdown.objects { (table(objects)) }
            }))
        }
        @if let Some(table_of_ratios) = ratios::table(scene) {
            (section(ratios::TITLE, ratios::KEY, html! {
                (statements(&ratios::statements(scene)))
                (table(&table_of_ratios))
            }))
        }
        @if let Some(table_of_guesses) = guesses::table(scene) {
            (section(guesses::TITLE, guesses::KEY, table(&table_of_guesses)))
        }
        (section(
            "Frame by frame",
            "Each point is that frame's median over the runs, which keeps the spikes that most runs share and \
             drops stray ones. Time spent waiting for a display or for the next tick is not counted.",
            timelines(room, scene, plots),
        ))
        (section(
            "Where the time goes",
            "The phases of each frame, stacked.",
            figures(room, &plots.phases),
        ))
        @if !plots.impact.is_empty() {
            (section("The impact frame", &breaks_note, html! {
                (figures(room, &plots.impact))
                (table(&details::breaks(scene)))
            }))
        }
        (section(
            "Percentiles of frame time",
            PERCENTILES_KEY,
            html! { (figures(room, &plots.percentiles)) (table(&details::frame_rates(scene))) },
        ))
        @if let Some(figures_of_looks) = looks::table(report, scene) {
            (section(looks::TITLE, looks::KEY, html! { (table(&figures_of_looks)) (figures(room, &plots.looks)) }))
        }
        @if !plots.cracks.is_empty() || parts::has_stills(report, scene) {
            (section("How it broke", "These pictures come from a separate replay that is not timed.", html! {
                (figures(room, plots.cracks.iter().map(|cracks| &cracks.plot)))
                (stills(room, report, scene))
            }))
        }
        @if let Some(ratios) = paper::ratios(scene) {
            (section("The impact frame beside the paper's", paper::SOURCE, table(&ratios)))
        }
        (section(
            "Load, memory and profiles",
            "Each figure is the median of the runs. A profile's slowdown does not apply to loading. If a row has only \
             one state hash, all its runs ended in exactly the same state.",
            html! { (table(&load::table(scene))) (table(&details::profiles(scene))) },
        ))
    }
}

fn sections_of_captures(room: &Room, scene: &SceneView, plots: &ScenePlots) -> Markup {
    html! {
        (section(
            "Frame by frame",
            "Captured runs differ, so only the run with the median worst frame is plotted. In a long run, each point \
             is the slowest of several consecutive frames.",
            timelines(room, scene, plots),
        ))
        @if !plots.phases.is_empty() {
            (section(
                "Where the time goes",
                "The phases of that run, and the median of each run's first frame with a break.",
                html! { (figures(room, &plots.phases)) (figures(room, &plots.impact)) },
            ))
        }
        (section(
            "Percentiles of frame time",
            PERCENTILES_KEY,
            html! { (figures(room, &plots.percentiles)) (table(&details::frame_rates(scene))) },
        ))
        (section(
            "The runs",
            "The runs are in the order in which they were imported or recorded.",
            table(&details::captured_runs(scene)),
        ))
    }
}
