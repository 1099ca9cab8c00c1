//! The parts of the impact frame, from `run --trace`.

mod advice;

use shatterbench_results::{FramePart, Phase, Summary, Trace, TracedFrame};

use crate::model::{Machine, Panel, Report, SceneView, distinct};
use crate::table::Table;
use crate::words::{ABSENT, number, optional};

pub(crate) const TITLE: &str = "Inside the impact frame";
/// Several times as many as a trace has names for. Those past it are the smallest, and get no row.
const MAX_PARTS: usize = 50;

/// The traces of one scene on one machine.
pub(crate) struct Breakdown {
    /// A column for each method.
    pub table: Table,
    /// For each method, its largest part and what lowers it.
    pub findings: Vec<String>,
    /// What the figures are of.
    pub key: String,
}

/// One method's traced impact frame.
struct Traced<'a> {
    panel: &'a Panel<'a>,
    summary: &'a Summary<'a>,
    /// Absent if nothing broke.
    frame: Option<&'a TracedFrame>,
    parts: Vec<FramePart>,
}

/// One for each machine that traced the scene.
pub(crate) fn breakdowns(report: &Report, scene: &SceneView) -> Vec<Breakdown> {
    report.machines.iter().filter_map(|machine| breakdown(machine, scene)).collect()
}

fn breakdown(machine: &Machine, scene: &SceneView) -> Option<Breakdown> {
    let manifest = &machine.results.manifest;
    let panels = || scene.panels.iter().filter(|panel| std::ptr::eq(panel.manifest, manifest));
    let traces = machine.results.traces.iter().filter(|trace| trace.scene == scene.name);
    let traced: Vec<Traced> = traces.filter_map(|trace| Traced::of(trace, panels())).collect();
    let place = traced.first()?.panel.machine.as_ref().map(|label| format!(" on {label}")).unwrap_or_default();
    let key = format!(
        "From one traced run of each method{place}, made after the timed ones with the threads and picture of {}. Its \
         times are not scaled, and have no interval. Threads that work at once share the time, so the parts sum to \
         the frame. Perfetto opens the whole trace, which is the result folder's trace.json.",
        manifest.profiles.first()?.name
    );
    Some(Breakdown { table: table(&traced), findings: traced.iter().map(Traced::finding).collect(), key })
}

fn table(traced: &[Traced]) -> Table {
    let mut table = Table::new(&["Part"]);
    table.header.extend(traced.iter().map(|one| one.summary.case.id.method.clone()));
    let mut row = |name: &str, cell: &dyn Fn(&Traced) -> String| {
        table.rows.push(std::iter::once(name.into()).chain(traced.iter().map(cell)).collect());
    };
    // Parts that only some methods have keep their order if the fullest list leads.
    let mut lists: Vec<&[FramePart]> = traced.iter().map(|one| &one.parts[..]).collect();
    lists.sort_by_key(|parts| std::cmp::Reverse(parts.len()));
    let mut parts: Vec<&FramePart> = lists.into_iter().flatten().collect();
    parts.sort_by_key(|part| (part.phase as usize, part.name.is_none()));
    for name in distinct(parts.into_iter().map(label)) {
        let part_ms = |one: &Traced| one.parts.iter().find(|part| label(part) == name).map(|part| part.ms);
        row(&format!("{name} ms"), &|one| optional(part_ms(one)));
    }
    row("Whole frame ms", &|one| optional(one.frame.map(|_| one.frame_ms())));
    row("Hulls", &|one| one.frame.map_or(ABSENT.into(), |frame| frame.hulls.to_string()));
    row("Contacts", &|one| one.frame.map_or(ABSENT.into(), |frame| frame.contacts.to_string()));
    table
}

fn label(part: &FramePart) -> String {
    let phase = part.phase.name();
    match (&part.name, part.phase) {
        (Some(name), _) => format!("{phase}: {name}"),
        (None, Phase::Script | Phase::Physics) => format!("{phase}: the rest"),
        (None, _) => phase.into(),
    }
}

impl<'a> Traced<'a> {
    /// Absent if the method has no timed run in these panels.
    fn of(trace: &'a Trace, mut panels: impl Iterator<Item = &'a Panel<'a>>) -> Option<Self> {
        let (panel, summary) = panels.find_map(|panel| {
            Some((panel, panel.summaries.iter().find(|summary| summary.case.id.method == trace.method)?))
        })?;
        let frame = trace.frames.first();
        let mut parts = frame.map(TracedFrame::parts).unwrap_or_default();
        if parts.len() > MAX_PARTS {
            parts.sort_by(|a, b| b.ms.total_cmp(&a.ms));
            parts.truncate(MAX_PARTS);
        }
        Some(Self { panel, summary, frame, parts })
    }

    fn frame_ms(&self) -> f64 {
        self.parts.iter().map(|part| part.ms).sum()
    }

    fn finding(&self) -> String {
        let method = &self.summary.case.id.method;
        let Some(largest) = self.parts.iter().max_by(|a, b| a.ms.total_cmp(&b.ms)) else {
            return format!("Nothing broke under {method}, so it has no impact frame.");
        };
        let name = match (&largest.name, largest.phase) {
            (Some(name), _) => name.clone(),
            (None, Phase::Script | Phase::Physics) => format!("the rest of {}", largest.phase.name()),
            (None, phase) => phase.name().into(),
        };
        let remedies = advice::remedies(largest, self.panel, self.summary.case);
        let advice = if remedies.is_empty() {
            "No setting is left that would lower it.".into()
        } else {
            format!("To lower it: {}.", remedies.join("; "))
        };
        let (ms, frame_ms) = (number(largest.ms), number(self.frame_ms()));
        format!("The largest part for {method} is {name}, at {ms} of {frame_ms} ms. {advice}")
    }
}
