//! trace.json, in Chrome's Trace Event format, as Perfetto's JSON importer reads it.
//!
//! Each trace is a process. A frame is a complete event, and its counters and spans follow it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Span, Trace, TracedFrame, sort_outermost_first};
use crate::format::folder::{TRACE, parse_json, read_text, replace_file};
use crate::{Damage, ResultsError};

/// The number of thread ids that each process has to itself. The first is the process's own id and its main thread's.
/// Perfetto identifies a thread by its id alone, whatever its process, and keeps 0 for the idle task.
const IDS_A_PROCESS: u32 = 1000;
/// The grid that times are rounded to. Eighths of a microsecond are exact both as floats and in Perfetto's nanoseconds,
/// so no rounding there can make two spans overlap that only touch.
const STEPS_A_MICROSECOND: f64 = 8.0;
/// The largest time that is read, which is over ten days. Sums of such times stay finite.
const MAX_TIME_US: f64 = 1e12;

const METADATA: char = 'M';
const COMPLETE: char = 'X';
const COUNTER: char = 'C';

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    trace_events: Vec<TraceEvent>,
}

#[derive(Serialize, Deserialize)]
struct TraceEvent {
    name: String,
    ph: char,
    pid: u32,
    tid: u32,
    ts: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    dur: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    args: Option<EventArgs>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum EventArgs {
    Process {
        name: String,
        scene: String,
        method: String,
        profile: Option<String>,
    },
    Thread {
        name: String,
    },
    Frame {
        frame: u32,
        hulls: u32,
        contacts: u32,
        #[serde(default)]
        contacts_by_object: BTreeMap<String, f64>,
    },
    Break {
        object: String,
    },
    Counter {
        count: u32,
    },
}

pub(crate) fn write(folder: &Path, traces: &[Trace]) -> Result<(), ResultsError> {
    let path = folder.join(TRACE);
    let processes = traces.iter().zip(1..).flat_map(|(trace, number)| events_of(trace, number * IDS_A_PROCESS));
    let json = serde_json::to_vec(&File { trace_events: processes.collect() });
    replace_file(&path, &json.map_err(|error| ResultsError::io("write", &path)(error.into()))?)
}

fn events_of(Trace { scene, method, profile, frames }: &Trace, pid: u32) -> Vec<TraceEvent> {
    let event = |ph, name: &str, thread: u32, ts, args| TraceEvent {
        name: name.into(),
        ph,
        pid,
        tid: pid + thread,
        ts,
        dur: None,
        args,
    };
    let name = [scene, method].into_iter().chain(profile).cloned().collect::<Vec<_>>().join(" / ");
    let process = EventArgs::Process { name, scene: scene.clone(), method: method.clone(), profile: profile.clone() };
    let mut events = vec![event(METADATA, "process_name", 0, 0.0, Some(process))];
    let all_spans = || frames.iter().flat_map(|frame| &frame.spans);
    for thread in all_spans().map(|span| span.thread).collect::<BTreeSet<_>>() {
        let name = if thread == 0 { "main".into() } else { format!("worker {thread}") };
        events.push(event(METADATA, "thread_name", thread, 0.0, Some(EventArgs::Thread { name })));
    }

    // Perfetto drops events at negative times.
    let origin_us = all_spans().map(|span| span.start_us).fold(0.0, f64::min);
    for &TracedFrame { frame, ref spans, hulls, contacts, ref contacts_by_object } in frames {
        let spans = strictly_nested(spans, origin_us);
        let on_main = || spans.iter().filter(|span| span.thread == 0);
        let start_us = on_main().next().map_or(0.0, |span| span.start_us);
        let dur = Some(on_main().map(Span::end_us).fold(start_us, f64::max) - start_us);
        let counts = EventArgs::Frame { frame, hulls, contacts, contacts_by_object: contacts_by_object.clone() };
        events.push(TraceEvent { dur, ..event(COMPLETE, &format!("frame {frame}"), 0, start_us, Some(counts)) });
        for (name, count) in [("hulls", hulls), ("contacts", contacts)] {
            events.push(event(COUNTER, name, 0, start_us, Some(EventArgs::Counter { count })));
        }
        for span in &spans {
            let args = span.object.clone().map(|object| EventArgs::Break { object });
            events.push(TraceEvent {
                dur: Some(span.duration_us),
                ..event(COMPLETE, &span.name, span.thread, span.start_us, args)
            });
        }
    }
    events
}

/// Rounds the spans to the grid, and clips each to the span that it began in. Perfetto drops a span that outlasts its
/// parent, as Rapier's summed timers can.
fn strictly_nested(spans: &[Span], origin_us: f64) -> Vec<Span> {
    let on_grid = |us: f64| ((us - origin_us) * STEPS_A_MICROSECOND).round() / STEPS_A_MICROSECOND;
    let rounded = spans.iter().map(|span| {
        let start_us = on_grid(span.start_us);
        Span { start_us, duration_us: on_grid(span.end_us()) - start_us, ..span.clone() }
    });
    let mut spans: Vec<Span> = rounded.collect();
    sort_outermost_first(&mut spans);
    let mut open_until_us = BTreeMap::<u32, Vec<f64>>::new();
    for span in &mut spans {
        let ends_us = open_until_us.entry(span.thread).or_default();
        while ends_us.pop_if(|end_us| *end_us <= span.start_us).is_some() {}
        let end_us = ends_us.last().map_or(span.end_us(), |outer_us| outer_us.min(span.end_us()));
        span.duration_us = end_us - span.start_us;
        ends_us.push(end_us);
    }
    spans
}

/// Reads the traces. A damaged file gives no traces and a warning, because the measurements do not depend on it.
pub(crate) fn read(folder: &Path, damage: &mut Vec<Damage>) -> Vec<Trace> {
    let path = folder.join(TRACE);
    if !path.exists() {
        return Vec::new();
    }
    let traces = read_text(&path).and_then(|text| parse_json(&path, &text)).and_then(|file: File| {
        traces_of(file.trace_events)
            .ok_or_else(|| ResultsError::damaged(&path, None, "an event is out of place or out of range"))
    });
    let complain = |error: &ResultsError| damage.push(Damage::Trace { file: TRACE, cause: error.cause() });
    traces.inspect_err(complain).unwrap_or_default()
}

fn traces_of(events: Vec<TraceEvent>) -> Option<Vec<Trace>> {
    let (mut traces, mut process) = (Vec::new(), None);
    let in_range = |us: &f64| (0.0..=MAX_TIME_US).contains(us);
    for TraceEvent { name, ph, pid, tid, ts, dur, args } in events {
        match (ph, args) {
            (METADATA, Some(EventArgs::Process { scene, method, profile, .. })) => {
                traces.push(Trace { scene, method, profile, frames: Vec::new() });
                process = Some(pid);
            }
            _ if process != Some(pid) => return None,
            (COMPLETE, Some(EventArgs::Frame { frame, hulls, contacts, contacts_by_object })) => {
                traces.last_mut()?.frames.push(TracedFrame {
                    frame,
                    spans: Vec::new(),
                    hulls,
                    contacts,
                    contacts_by_object,
                });
            }
            (COMPLETE, args) => {
                let object = if let Some(EventArgs::Break { object }) = args { Some(object) } else { None };
                let thread = tid.checked_sub(pid).filter(|thread| *thread < IDS_A_PROCESS)?;
                let span = Span {
                    name,
                    object,
                    thread,
                    start_us: Some(ts).filter(in_range)?,
                    duration_us: dur.filter(in_range)?,
                };
                traces.last_mut()?.frames.last_mut()?.spans.push(span);
            }
            _ => {}
        }
    }
    Some(traces)
}
