//! Tables, plots, stills and clips as HTML.

use std::cell::Cell;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use shatterbench_results::{MeshRecord, Outcome, Pictures, Still};

use crate::model::{Report, SceneView};
use crate::plots::Plot;
use crate::repairs;
use crate::table::Table;
use crate::verdicts::label;
use crate::words::{list, number};

pub(crate) fn document(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "shatterbench: " (title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body { (body) }
        }
    };
    page.into_string()
}

pub(crate) fn caveats(lines: &[String]) -> Markup {
    html! { @if !lines.is_empty() { ul.caveats { @for line in lines { li { (line) } } } } }
}

pub(crate) fn section(title: &str, note: &str, body: Markup) -> Markup {
    html! { section { h2 { (title) } p.note { (note) } (body) } }
}

/// The section on routine repairs, or nothing.
pub(crate) fn routine_repairs<'a>(meshes: impl Iterator<Item = &'a MeshRecord>) -> Markup {
    let lines = MeshRecord::repairs_lines(meshes);
    let list = html! { ul { @for line in &lines { li { (line) } } } };
    html! { @if !lines.is_empty() { (section(repairs::TITLE, repairs::KEY, list)) } }
}

pub(crate) fn table(table: &Table) -> Markup {
    html! {
        div.table {
            table {
                thead { tr { @for name in &table.header { th scope="col" { (name) } } } }
                tbody { @for row in &table.rows { tr { @for text in row { (cell(text)) } } } }
            }
        }
    }
}

fn cell(text: &str) -> Markup {
    let classes = [
        (Outcome::Holds, "holds"),
        (Outcome::Borderline, "borderline"),
        (Outcome::Disturbed, "borderline"),
        (Outcome::Misses, "misses"),
    ];
    let verdict = classes.into_iter().find(|(outcome, _)| label(*outcome) == text).map(|(_, class)| class);
    match text.split_once(" (").filter(|(figure, _)| figure.parse::<f64>().is_ok()) {
        Some((figure, interval)) => html! { td { b { (figure) } " " span.interval { "(" (interval) } } },
        None => html! { td class=[verdict] { (text) } },
    }
}

/// The bytes of plots and stills that a page may still take. This keeps it under 10 MB however many
/// scenes it has; what does not fit is in the folder all the same.
pub(crate) struct Room(Cell<usize>);

impl Room {
    pub(crate) fn new() -> Self {
        Self(Cell::new(6_000_000))
    }

    /// Clips are there only on request, and have room of their own so that they displace no plot.
    pub(super) fn for_clips() -> Self {
        Self(Cell::new(12_000_000))
    }

    pub(crate) fn take(&self, bytes: usize) -> bool {
        let left = self.0.get().checked_sub(bytes);
        self.0.set(left.unwrap_or_default());
        left.is_some()
    }
}

pub(crate) fn figures<'a>(room: &Room, plots: impl IntoIterator<Item = &'a Plot>) -> Markup {
    let (plots, left_out): (Vec<&Plot>, Vec<&Plot>) = plots.into_iter().partition(|plot| room.take(plot.svg.len()));
    // plotters has escaped the text in the SVG.
    html! {
        div.plots { @for plot in plots { figure role="img" aria-label=(plot.description) { (PreEscaped(&plot.svg)) } } }
        @if !left_out.is_empty() {
            p.note { "Left out to keep this page small:" @for plot in left_out { " plots/" (plot.file) } }
        }
    }
}

/// The stills of the first machine that could draw any.
pub(super) fn stills(room: &Room, report: &Report, scene: &SceneView) -> Markup {
    let with_stills = |pictures: &&Pictures| pictures.scene == scene.name && !pictures.stills.is_empty();
    let by_machine = report
        .machines
        .iter()
        .map(|machine| (machine, machine.results.pictures.iter().filter(with_stills).collect::<Vec<_>>()));
    let Some((machine, by_method)) = by_machine.into_iter().find(|(_, by_method)| !by_method.is_empty()) else {
        return html! { p.note { "There are no stills: no adapter drew any. A GPU driver or a software rasteriser such as lavapipe adds them." } };
    };
    // Base64 takes four bytes for three.
    if !room.take(by_method.iter().flat_map(|pictures| &pictures.stills).map(|still| still.png.len() / 3 * 4).sum()) {
        return html! { p.note { "The stills are left out to keep this page small. They are in the result folder's stills/." } };
    }
    html! {
        @for pictures in &by_method {
            div.stills { @for still in &pictures.stills { (still_figure(&pictures.method, still)) } }
        }
        p.note { "Drawn by " (by_method[0].drawn_by.as_deref().unwrap_or("an unnamed adapter")) ", on " (machine.label) "." }
    }
}

fn still_figure(method: &str, still: &Still) -> Markup {
    let counts = [("shot", still.shots_fired), ("cut", still.cuts_made), ("blast", still.blasts)];
    let latest: Vec<String> =
        counts.iter().filter(|(_, count)| *count > 0).map(|(action, count)| format!("{action} {count}")).collect();
    let moment =
        if latest.is_empty() { "before any shot, cut or blast".into() } else { format!("after {}", list(&latest)) };
    let caption = format!("{method}, {moment} (frame {})", still.frame);
    html! {
        figure {
            img src={ "data:image/png;base64," (BASE64_STANDARD.encode(&still.png)) } alt=(caption);
            figcaption { (caption) }
        }
    }
}

/// The clip of the first machine that made one.
pub(super) fn clip(room: &Room, report: &Report, scene: &SceneView) -> Markup {
    let mut clips = report.machines.iter().flat_map(|machine| &machine.results.clips);
    let Some(clip) = clips.find(|clip| clip.scene == scene.name) else { return html! {} };
    let shown = format!("The first {} s, broken by {}", number(clip.seconds), list(&clip.methods));
    let note = format!(
        "{shown}; drawn by {}. Every frame is on time here: record --timing shows the hitches that were measured.",
        clip.drawn_by
    );
    let body = html! {
        @if room.take(clip.gif.len() / 3 * 4) {
            img.clip src={ "data:image/gif;base64," (BASE64_STANDARD.encode(&clip.gif)) } alt=(shown);
        } @else {
            p.note { "Left out to keep this page small: clips/" (clip.file) ", in the result folder." }
        }
    };
    section("In motion", &note, body)
}
