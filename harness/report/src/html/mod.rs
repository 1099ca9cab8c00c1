//! report.html: one file, with no script and nothing to fetch. maud escapes every text.

pub(crate) mod parts;

use maud::{Markup, html};

use crate::answer::{Answer, Statement};
use crate::model::{Panel, Report, SceneView};
use crate::plain::NO_RESULTS;
use crate::plots::ScenePlots;
use crate::verdicts::{Sentence, comparison, key};
use crate::words::list;
use crate::{details, guesses, load, looks, paper, ratios, trace, trades, worst_frame};
use parts::{Room, caveats, clip, document, figures, section, stills, table};

pub(crate) fn page(report: &Report, plots: &[ScenePlots]) -> String {
    let scenes: Vec<&str> = report.scenes.iter().map(|scene| scene.name).collect();
    let labels: Vec<&str> = report.machines.iter().map(|machine| machine.label.as_str()).collect();
    let (room, room_for_clips) = (&Room::new(), &Room::for_clips());
    let body = html! {
        header {
            h1 { (report.title()) @if let [scene] = scenes[..] { ": " (scene) } }
            p.note { "shatterbench: " (list(&labels)) }
        }
        @if scenes.is_empty() { p { (NO_RESULTS) } }
        // One scene's answer leaves the caveats room on the first screen.
        @if scenes.len() != 1 { (caveats(&report.caveats())) }
        @for (scene, plots) in report.scenes.iter().zip(plots) {
            section.answers {
                @if scenes.len() > 1 { h2 { (scene.name) } }
                (answer(room, scene, plots))
                @if scenes.len() == 1 { (caveats(&report.caveats())) }
                (table(&comparison(scene)))
                p.note { (key(scene)) }
            }
        }
        @for (scene, plots) in report.scenes.iter().zip(plots) {
            @if scenes.len() > 1 { h2.scene { "Scene: " (scene.name) } }
            @if scene.repeats {
                (clip(room_for_clips, report, scene))
                (evidence(room, report, scene, plots))
            } @else {
                (evidence_of_captures(room, scene, plots))
            }
        }
        section {
            h2 { "The host" }
            (table(&details::hosts(report)))
            @if report.machines.iter().map(|machine| &machine.results.manifest).any(|own| !own.imported && !own.in_game) {
                p.note {
                    "Each run is a process of its own, and replays the same frames at a fixed step of 1/60 s, back to "
                    "back. A frame holds this scene alone: a game's own work comes on top, and so does presenting "
                    "to a display. What was emulated or not measured is listed at the top of this page."
                }
            }
            @if report.machines.iter().any(|machine| machine.results.manifest.imported) {
                p.note {
                    "An imported capture is no replay: its frames are the game's own, with any wait for the display or "
                    "a frame limiter. Of its machine, only what the capture says is known."
                }
            }
        }
        (parts::routine_repairs(report.meshes()))
    };
    document(&list(&scenes), body)
}

/// The verdicts and the ratios, beside the frame times of the profile that comes nearest to its budget.
fn answer(room: &Room, scene: &SceneView, plots: &ScenePlots) -> Markup {
    let load = |panel: &Panel| {
        let worst_ms = panel.summaries.iter().map(|summary| summary.worst.frame_ms.value).fold(0.0, f64::max);
        worst_ms / panel.profile.budget_ms()
    };
    let tightest = scene.panels.iter().zip(&plots.frame_time).max_by(|a, b| load(a.0).total_cmp(&load(b.0)));
    html! {
        div.answer {
            div {
                @for panel in &scene.panels {
                    @let Answer { verdict: Sentence { subject, verdict, caution }, findings } = Answer::of(panel);
                    p.verdict { strong { (subject) ":" } " " (verdict) " " span.note { (caution) } }
                    @if !findings.is_empty() {
                        div.ratio {
                            @for Statement { claim, notes, is_headline } in findings {
                                p { @if is_headline { strong { (claim) } } @else { (claim) } " " span.note { (notes.join(" ")) } }
                            }
                        }
                    }
                }
                @for sentence in trades::sentences(scene) { p { (sentence) } }
            }
            div { (figures(room, tightest.map(|(_, plot)| plot))) }
        }
    }
}

fn evidence(room: &Room, report: &Report, scene: &SceneView, plots: &ScenePlots) -> Markup {
    let breaks_note = format!(
        "The impact frame is the first that spawns pieces; whiskers are its intervals. The table lists each frame with a break, \
         in milliseconds: the first, and up to {} of the costliest others.",
        details::MAX_BREAKS - 1
    );
    html! {
        (section(
            worst_frame::TITLE,
            "Each method's own slowest frame, by phase. The whiskers are 95% intervals.",
            figures(room, &plots.worst),
        ))
        @for breakdown in trace::breakdowns(report, scene) {
            (section(&breakdown.title, &breakdown.key, html! {
                @for finding in &breakdown.findings { p { (finding) } }
                (table(&breakdown.parts))
                @if let Some(objects) = &breakdown.objects { (table(objects)) }
            }))
        }
        @if let Some(table_of_ratios) = ratios::table(scene) {
            (section(ratios::TITLE, ratios::KEY, table(&table_of_ratios)))
        }
        @if let Some(table_of_guesses) = guesses::table(scene) {
            (section(guesses::TITLE, guesses::KEY, table(&table_of_guesses)))
        }
        (section(
            "Frame by frame",
            "Each frame's median across the runs, which keeps a real spike and drops an outlier. Frames are not capped to a display.",
            html! { (figures(room, &plots.fps)) (figures(room, &plots.frame_time)) },
        ))
        (section(
            "Where the time goes",
            "Script is shots, hits, fracture and spawning. Physics is Rapier. Render is the CPU's side of drawing.",
            figures(room, &plots.phases),
        ))
        @if !plots.impact.is_empty() {
            (section("The impact frame", &breaks_note, html! { (figures(room, &plots.impact)) (table(&details::breaks(scene))) }))
        }
        (section(
            "Percentiles of frame time",
            "Computed for each run; the median run is shown. They cannot see a single hitch, so no verdict rests on them. The \
             worst raw frame is the slowest of any run, outlier or not.",
            html! { (figures(room, &plots.percentiles)) (table(&details::frame_rates(scene))) },
        ))
        @if let Some(figures_of_looks) = looks::table(report, scene) {
            (section(looks::TITLE, looks::KEY, html! { (table(&figures_of_looks)) (figures(room, &plots.looks)) }))
        }
        @if !plots.cracks.is_empty() {
            (section("How it broke", "From a separate replay that is not timed.", html! { (figures(room, &plots.cracks)) (stills(room, report, scene)) }))
        }
        @if let Some(ratios) = paper::ratios(scene) {
            (section("The impact frame beside the paper's", paper::SOURCE, table(&ratios)))
        }
        (section(
            "Load, memory and profiles",
            "Medians of the runs. Loading is never slowed. One state hash in a row means that all its runs ended alike, bit for bit.",
            html! { (table(&load::table(scene))) (table(&details::profiles(scene))) },
        ))
    }
}

fn evidence_of_captures(room: &Room, scene: &SceneView, plots: &ScenePlots) -> Markup {
    html! {
        (section(
            "Frame by frame",
            "These runs are not deterministic, so one is drawn: the one whose worst frame is the middle one. In a long run, each \
             point is the slowest frame of its stretch.",
            figures(room, plots.fps.iter().zip(&plots.frame_time).flat_map(|(fps, frame_time)| [fps, frame_time])),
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
            "Computed for each run; their median is shown. They cannot see a single hitch, so no verdict rests on them.",
            html! { (figures(room, &plots.percentiles)) (table(&details::frame_rates(scene))) },
        ))
        (section("The runs", "In the order that they were imported or recorded.", table(&details::captured_runs(scene))))
    }
}
