//! Tables, plots, stills and clips as HTML.

use std::cell::Cell;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use shatterbench_results::{MeshRecord, Outcome, Pictures, Still, Summary};

use crate::model::{Report, SceneView};
use crate::plots::{CrackPlot, Plot};
use crate::repairs;
use crate::table::Table;
use crate::verdicts::label;
use crate::words::{counted, list, number};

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

/// Returns the section on routine repairs, which is empty if there were none.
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

pub(super) fn outcome_class(outcome: Outcome) -> Option<&'static str> {
    match outcome {
        Outcome::Holds => Some("holds"),
        Outcome::Borderline | Outcome::Disturbed => Some("borderline"),
        Outcome::Misses => Some("misses"),
        Outcome::Unmeasured => None,
    }
}

fn cell(text: &str) -> Markup {
    let outcomes = [Outcome::Holds, Outcome::Borderline, Outcome::Disturbed, Outcome::Misses];
    let verdict = outcomes.into_iter().find(|outcome| label(*outcome) == text).and_then(outcome_class);
    match text.split_once(" (").filter(|(figure, _)| figure.parse::<f64>().is_ok()) {
        Some((figure, interval)) => html! { td { b { (figure) } " " span.interval { "(" (interval) } } },
        None => html! { td class=[verdict] { (text) } },
    }
}

/// The bytes that a page may still spend on plots and stills. This keeps a page under 10 MB however many scenes it has.
/// Whatever does not fit is still in the result folder.
pub(crate) struct Room(Cell<usize>);

impl Room {
    pub(crate) fn new() -> Self {
        Self(Cell::new(6_000_000))
    }

    /// Returns the separate budget of the clips, which keeps them from displacing plots.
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
    // The text in a plot was escaped when the plot was drawn.
    html! {
        div.plots { @for plot in plots { figure role="img" aria-label=(plot.description) { (PreEscaped(&plot.svg)) } } }
        @if !left_out.is_empty() {
            p.note { "Left out to keep this page small:" @for plot in left_out { " plots/" (plot.file) } }
        }
    }
}

/// Shows how one method broke the scene: the first still after its worst frame and its first break, or else its last
/// still, or else its first crack pattern.
pub(super) fn picture_of_break(room: &Room, report: &Report, summary: &Summary, cracks: &[CrackPlot]) -> Markup {
    let (id, moment) = (&summary.case.id, summary.worst.frame.max(summary.impact().map_or(0, |impact| impact.frame)));
    let own = all_pictures(report).filter(|pictures| pictures.scene == id.scene && pictures.method == id.method);
    let stills = own.map(|pictures| &pictures.stills[..]).find(|stills| !stills.is_empty()).unwrap_or_default();
    let still = stills.iter().find(|still| still.frame as usize > moment).or(stills.last());
    let crack_plot = cracks.iter().find(|cracks| cracks.method == id.method).map(|cracks| &cracks.plot);
    html! {
        @if let Some(still) = still.filter(|still| room.take(base64_bytes(&still.png))) {
            div.picture { (still_figure(&id.method, still)) }
        } @else if crack_plot.is_some() {
            div.picture { (figures(room, crack_plot)) }
        }
    }
}

fn all_pictures<'a>(report: &Report<'a>) -> impl Iterator<Item = &'a Pictures> {
    report.machines.iter().flat_map(|machine| &machine.results.pictures)
}

pub(super) fn has_stills(report: &Report, scene: &SceneView) -> bool {
    all_pictures(report).any(|pictures| pictures.scene == scene.name && !pictures.stills.is_empty())
}

/// Returns about how many bytes a file takes in a page.
pub(crate) fn base64_bytes(file: &[u8]) -> usize {
    file.len() / 3 * 4
}

/// Shows the stills of the first machine that drew any.
pub(super) fn stills(room: &Room, report: &Report, scene: &SceneView) -> Markup {
    let with_stills = |pictures: &&Pictures| pictures.scene == scene.name && !pictures.stills.is_empty();
    let by_machine = report
        .machines
        .iter()
        .map(|machine| (machine, machine.results.pictures.iter().filter(with_stills).collect::<Vec<_>>()));
    let Some((machine, by_method)) = by_machine.into_iter().find(|(_, by_method)| !by_method.is_empty()) else {
        return html! {
            p.note {
                "There are no rendered stills. They need a GPU driver or a software rasteriser such as lavapipe, "
                "and a job without --no-stills."
            }
        };
    };
    if !room.take(by_method.iter().flat_map(|pictures| &pictures.stills).map(|still| base64_bytes(&still.png)).sum()) {
        return html! {
            p.note { "The stills are left out to keep this page small. They are in the result folder's stills/." }
        };
    }
    html! {
        @for pictures in &by_method {
            div.stills { @for still in &pictures.stills { (still_figure(&pictures.method, still)) } }
        }
        @let adapter = by_method[0].drawn_by.as_deref().unwrap_or("an unnamed adapter");
        p.note { "Drawn by " (adapter) ", on " (machine.label) "." }
    }
}

fn still_figure(method: &str, still: &Still) -> Markup {
    let counts = [("shot", still.shots_fired), ("cut", still.cuts_made), ("blast", still.blasts)];
    let so_far: Vec<String> = counts
        .iter()
        .filter(|(_, count)| *count > 0)
        .map(|(action, count)| counted(u64::from(*count), action))
        .collect();
    let moment =
        if so_far.is_empty() { "before any shot, cut or blast".into() } else { format!("after {}", list(&so_far)) };
    let caption = format!("{method}, {moment} (frame {})", still.frame);
    html! {
        figure {
            img src={ "data:image/png;base64," (BASE64_STANDARD.encode(&still.png)) } alt=(caption);
            figcaption { (caption) }
        }
    }
}

/// Shows the clip of the first machine that made one.
pub(super) fn clip(room: &Room, report: &Report, scene: &SceneView) -> Markup {
    let mut clips = report.machines.iter().flat_map(|machine| &machine.results.clips);
    let Some(clip) = clips.find(|clip| clip.scene == scene.name) else { return html! {} };
    let shown = format!("The first {} s, broken by {}", number(clip.seconds), list(&clip.methods));
    let note = format!(
        "{shown}; drawn by {}. This clip plays smoothly; `record --timing` makes one with the measured hitches.",
        clip.drawn_by
    );
    let body = html! {
        @if room.take(base64_bytes(&clip.gif)) {
            img.clip src={ "data:image/gif;base64," (BASE64_STANDARD.encode(&clip.gif)) } alt=(shown);
        } @else {
            p.note { "Left out to keep this page small: clips/" (clip.file) ", in the result folder." }
        }
    };
    section("In motion", &note, body)
}
