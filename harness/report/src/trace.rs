//! The parts of the worst frame and the objects that cause its cost, from `run --trace`.

use shatterbench_results::{BreakFrame, FramePart, ObjectCost, Phase, Summary, Trace, TracedFrame};

use crate::advice::{SlowFrame, remedies};
use crate::model::{Panel, Report, SceneView, distinct};
use crate::table::Table;
use crate::words::{ABSENT, number, optional};

/// The most parts that a table lists; the smallest are dropped. A real trace has far fewer, so this only bounds the
/// table of an edited file.
const MAX_PARTS: usize = 50;
/// The most objects that get a row of their own, for each method.
const MAX_OBJECTS: usize = 5;

/// The traces of one scene, under one profile and on one machine.
pub(crate) struct Breakdown {
    pub title: String,
    /// A paragraph for each method on its largest part, its costliest object and the settings that lower them.
    pub findings: Vec<String>,
    /// The time of each part of the frame, with a column for each method.
    pub parts: Table,
    /// The time of each object. `None` if the traces name no object.
    pub objects: Option<Table>,
    /// The note that explains where the figures come from.
    pub key: String,
}

/// One method's traced frame, with its times scaled by the profile.
struct MethodTrace<'a> {
    panel: &'a Panel<'a>,
    summary: &'a Summary<'a>,
    /// The frame that is shown. `None` if the trace is empty.
    frame: Option<&'a TracedFrame>,
    parts: Vec<FramePart>,
    objects: Vec<ObjectCost<'a>>,
}

/// Returns a breakdown for each profile and machine that the scene was traced with.
pub(crate) fn breakdowns(report: &Report, scene: &SceneView) -> Vec<Breakdown> {
    scene.panels.iter().filter_map(|panel| breakdown(report, panel)).collect()
}

fn breakdown(report: &Report, panel: &Panel) -> Option<Breakdown> {
    let machine = report.machines.iter().find(|machine| std::ptr::eq(&machine.results.manifest, panel.manifest))?;
    let traced = panel.summaries.iter().filter_map(|summary| {
        let trace = machine.results.traces.iter().find(|trace| is_trace_of(trace, panel, summary))?;
        Some(MethodTrace::of(trace, panel, summary))
    });
    let traced: Vec<MethodTrace> = traced.collect();
    let scaled = if panel.profile.slowdown.changes_times() { ", and are scaled by the profile's factors" } else { "" };
    let key = format!(
        "These times come from one extra run of each method, so they have no interval{scaled}. An object's script \
         time is measured. Its physics time is an estimate, from its share of the new pieces and of the contacts. To \
         see the whole trace, open the result folder's trace.json in Perfetto."
    );
    (!traced.is_empty()).then(|| Breakdown {
        title: format!("Inside the worst frame, {}", panel.title()),
        findings: traced.iter().map(MethodTrace::finding).collect(),
        parts: table_of_parts(&traced),
        objects: table_of_objects(&traced),
        key,
    })
}

/// Returns whether the trace is of this scene and method, under a profile that runs as the panel's does.
fn is_trace_of(trace: &Trace, panel: &Panel, summary: &Summary) -> bool {
    let mut profiles = panel.manifest.profiles.iter();
    let traced_with = profiles.find(|profile| trace.profile.as_ref().is_none_or(|name| *name == profile.name));
    let id = &summary.case.id;
    trace.scene == id.scene && trace.method == id.method && traced_with.is_some_and(|it| it.runs_alike(panel.profile))
}

fn table_of_objects(traced: &[MethodTrace]) -> Option<Table> {
    let mut table = Table::new(&["Method", "Object", "Script ms", "Physics ms", "Bodies broken", "New pieces"]);
    for MethodTrace { summary, objects, .. } in traced {
        let row = |name: String, objects: &[ObjectCost]| {
            let sum = |figure: fn(&ObjectCost) -> f64| objects.iter().map(figure).sum::<f64>();
            let times = [sum(|it| it.script_ms), sum(|it| it.physics_ms)].map(number);
            let counts = [sum(|it| it.bodies_broken as f64), sum(|it| it.pieces as f64)].map(|count| count.to_string());
            [[summary.case.id.method.clone(), name], times, counts].concat()
        };
        let (costliest, others) = objects.split_at(objects.len().min(MAX_OBJECTS));
        table.rows.extend(costliest.iter().map(|object| row(object.name.into(), &[*object])));
        table.rows.extend((!others.is_empty()).then(|| row(format!("{} more", others.len()), others)));
    }
    (!table.rows.is_empty()).then_some(table)
}

fn table_of_parts(traced: &[MethodTrace]) -> Table {
    let mut table = Table::new(&["Part"]);
    table.header.extend(traced.iter().map(|one| one.summary.case.id.method.clone()));
    let mut row = |name: &str, cell: &dyn Fn(&MethodTrace) -> String| {
        table.rows.push(std::iter::once(name.into()).chain(traced.iter().map(cell)).collect());
    };
    row("Frame", &|one| one.frame.map_or(ABSENT.into(), |frame| frame.frame.to_string()));
    // Starting with the longest list keeps the order of the parts that only some methods have.
    let mut lists: Vec<&[FramePart]> = traced.iter().map(|one| &one.parts[..]).collect();
    lists.sort_by_key(|parts| std::cmp::Reverse(parts.len()));
    let mut parts: Vec<&FramePart> = lists.into_iter().flatten().collect();
    parts.sort_by_key(|part| (part.phase as usize, part.name.is_none()));
    for name in distinct(parts.into_iter().map(label)) {
        let part_ms = |one: &MethodTrace| one.parts.iter().find(|part| label(part) == name).map(|part| part.ms);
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

impl<'a> MethodTrace<'a> {
    fn of(trace: &'a Trace, panel: &'a Panel<'a>, summary: &'a Summary<'a>) -> Self {
        // A stored trace may lack the worst frame, and then starts with the impact frame.
        let worst = trace.frames.iter().find(|traced| traced.frame as usize == summary.worst.frame);
        let (frame, slowdown) = (worst.or(trace.frames.first()), &panel.profile.slowdown);
        let objects = frame.map(|traced| {
            let number = traced.frame as usize;
            let breaks = BreakFrame::latest(summary.events(), number).filter(|breaks| breaks.frame == number);
            traced.object_costs(breaks.as_ref(), slowdown)
        });
        let mut parts = frame.map(TracedFrame::parts).unwrap_or_default();
        parts.iter_mut().for_each(|part| part.ms *= slowdown.of(part.phase));
        // A trace covers only the main thread, so the background work is the timed script less the traced script.
        if let Some(traced) = frame.filter(|_| summary.case.is_charged_for_background()) {
            let timed_ms = summary.timeline.get(traced.frame as usize).and_then(|it| it.phase_ms(Phase::Script));
            let traced_ms: f64 = parts.iter().filter(|part| part.phase == Phase::Script).map(|part| part.ms).sum();
            let charge_ms = timed_ms.map(|ms| ms - traced_ms).filter(|ms| *ms > traced_ms);
            let name = Some("background fracture".into());
            parts.splice(..0, charge_ms.map(|ms| FramePart { phase: Phase::Script, name, ms }));
        }
        if parts.len() > MAX_PARTS {
            parts.sort_by(|a, b| b.ms.total_cmp(&a.ms));
            parts.truncate(MAX_PARTS);
        }
        Self { panel, summary, frame, parts, objects: objects.unwrap_or_default() }
    }

    fn frame_ms(&self) -> f64 {
        self.parts.iter().map(|part| part.ms).sum()
    }

    /// Returns the largest part of the largest phase, and that phase's time. For the worst frame the timed runs choose
    /// the phase, so that the trace explains the phase that the answer names.
    fn largest_part(&self) -> Option<(&FramePart, f64)> {
        let parts_of = |phase: Phase| self.parts.iter().filter(move |part| part.phase == phase);
        let phase_ms = |phase: Phase| parts_of(phase).map(|part| part.ms).sum::<f64>();
        let (worst, traced) = (self.summary.worst, self.frame?.frame as usize);
        let named =
            worst.largest_phase().map(|(phase, _)| phase).filter(|it| traced == worst.frame && phase_ms(*it) > 0.0);
        let phase = named.or(Phase::ALL.into_iter().max_by(|a, b| phase_ms(*a).total_cmp(&phase_ms(*b))))?;
        Some((parts_of(phase).max_by(|a, b| a.ms.total_cmp(&b.ms))?, phase_ms(phase)))
    }

    fn finding(&self) -> String {
        let (case, worst) = (self.summary.case, self.summary.worst.frame);
        let method = &case.id.method;
        let (Some(frame), Some((part, phase_ms))) = (self.frame.map(|it| it.frame as usize), self.largest_part())
        else {
            return format!("The trace of {method} holds no frame.");
        };
        let mut finding = format!(
            "{method}, frame {frame}: {} takes {} of {} ms",
            part.phase.name(),
            number(phase_ms),
            number(self.frame_ms())
        );
        finding += &part
            .name
            .as_ref()
            .map_or(".".into(), |name| format!(", and its largest part is {name}, at {} ms.", number(part.ms)));
        if frame != worst {
            finding += &format!(" The worst is frame {worst}, which this trace lacks: run with --trace again.");
        }
        if let [costliest, _, ..] = &self.objects[..] {
            finding += &format!(" The costliest object is {}, at {} ms.", costliest.name, number(costliest.total_ms()));
        }
        match &remedies(&SlowFrame { panel: self.panel, case, frame }, part.phase, part.name.as_deref())[..] {
            [] => finding + " No setting is left that would lower it.",
            settings => finding + &format!(" To lower it: {}.", settings.join("; ")),
        }
    }
}
