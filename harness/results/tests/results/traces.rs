use std::collections::BTreeMap;
use std::fs;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde_json::Value;
use shatterbench_results::{BreakFrame, Damage, Results, SlowdownRecord, Span, Trace, TracedFrame, Warning, Writer};
use tempfile::TempDir;

use crate::{SCENE, broke, manifest};

/// Makes a traced frame. Each span is a name, a thread, a start and an end, in milliseconds. A span named `break vase`
/// is a break of the object `vase`.
fn frame(frame: u32, spans: &[(&str, u32, f64, f64)]) -> TracedFrame {
    let span = |&(name, thread, start_ms, end_ms): &(&str, u32, f64, f64)| Span {
        name: name.into(),
        object: name.strip_prefix("break ").map(Into::into),
        thread,
        start_us: start_ms * 1000.0,
        duration_us: (end_ms - start_ms) * 1000.0,
    };
    let contacts_by_object = [("wall".into(), 4.5), ("vase".into(), 1.5)].into();
    TracedFrame { frame, spans: spans.iter().map(span).collect(), hulls: 40 + frame, contacts: 7, contacts_by_object }
}

fn parts(frame: &TracedFrame) -> Vec<(String, f64)> {
    let parts = frame.parts().into_iter();
    parts
        .map(|part| (format!("{} {}", part.phase.name(), part.name.unwrap_or_default()).trim().into(), part.ms))
        .collect()
}

fn saved(traces: &[Trace]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    Writer::create(folder.path(), manifest(None), &[]).unwrap().save_traces(traces).unwrap();
    folder
}

fn trace(method: &str, frames: Vec<TracedFrame>) -> Trace {
    Trace { scene: SCENE.into(), method: method.into(), profile: Some("deck".into()), frames }
}

#[test]
fn parts_are_self_times_and_threads_share_a_moment() {
    let spans = [
        ("solver", 0, 11.0, 14.0),
        ("physics", 0, 11.0, 14.0),
        ("other", 0, 0.0, 1.0),
        ("script", 0, 1.0, 11.0),
        ("clipping", 0, 2.0, 7.0),
        ("colliders", 0, 3.0, 4.0),
        ("clipping", 0, 2.0, 2.0),
        // This span runs beside the main thread for 2 ms, and then alone for 2 ms.
        ("meshes", 1, 5.0, 9.0),
        // This span is background work, which the frame does not wait for.
        ("cells", 2, 12.0, 15.0),
        ("other", 0, 14.0, 16.0),
    ];
    let expected = [
        ("script clipping", 3.0),
        ("script colliders", 1.0),
        ("script meshes", 3.0),
        ("script", 3.0),
        ("physics solver", 3.0),
        ("other", 3.0),
    ];
    assert_eq!(parts(&frame(0, &spans)), expected.map(|(name, ms)| (name.to_owned(), ms)));
}

#[test]
fn parts_match_a_count_of_each_millisecond() {
    const NAMES: [&str; 4] = ["sites", "cells", "clipping", "meshes"];
    let mut random = Pcg64Mcg::seed_from_u64(1);
    for _ in 0..50 {
        let (mut spans, mut innermost) = (vec![("script", 0, 0.0, 40.0)], [[None; 40]; 3]);
        for (thread, innermost) in (0..).zip(&mut innermost) {
            let mut room = 0..40;
            while room.len() > 2 {
                let start = random.random_range(room.start + 1..room.end);
                room = start..random.random_range(start..=room.end);
                let name = NAMES[random.random_range(0..NAMES.len())];
                spans.push((name, thread, room.start as f64, room.end as f64));
                innermost[room.clone()].fill(Some(name));
            }
        }
        let mut expected = BTreeMap::<String, f64>::new();
        for ms in 0..40 {
            let working: Vec<&str> = innermost.iter().filter_map(|thread| thread[ms]).collect();
            *expected.entry("script".into()).or_default() += f64::from(working.is_empty());
            for name in &working {
                *expected.entry(format!("script {name}")).or_default() += 1.0 / working.len() as f64;
            }
        }
        spans.reverse();
        let found = parts(&frame(0, &spans));
        assert_eq!(found.len(), expected.len());
        assert!(found.iter().all(|(name, ms)| (expected[name] - ms).abs() < 1e-9), "{found:?} against {expected:?}");
    }
}

#[test]
fn an_object_costs_its_own_breaks_and_its_share_of_the_physics() {
    let traced = frame(
        9,
        &[
            ("script", 0, 0.0, 10.0),
            ("break vase", 0, 0.0, 4.0),
            ("cells", 0, 1.0, 2.0),
            ("break wall", 0, 4.0, 5.0),
            ("break vase", 0, 5.0, 8.0),
            ("physics", 0, 10.0, 16.0),
            ("hand-over", 0, 10.0, 12.0),
        ],
    );
    let events = [("vase", 1, 5), ("wall", 0, 30), ("vase", 1, 5)]
        .map(|(name, depth, pieces)| broke(9, "blast.0", name, depth, pieces));
    let slowdown = SlowdownRecord { script: 2.0, ..Default::default() };
    let costs = traced.object_costs(BreakFrame::all(&events).first(), &slowdown);
    let found =
        Vec::from_iter(costs.iter().map(|it| (it.name, it.script_ms, it.physics_ms, it.bodies_broken, it.pieces)));
    // The vase has a quarter of the new pieces and of the contacts.
    assert_eq!(found, [("vase", 14.0, 1.5, 2, 10), ("wall", 2.0, 4.5, 1, 30)]);
    assert_eq!(parts(&traced)[..2], [("script cells".to_owned(), 1.0), ("script".to_owned(), 9.0)]);
}

#[test]
fn traces_come_back_as_they_were_written() {
    let impact = frame(
        30,
        &[("script", 0, 1.0, 3.0), ("break vase", 0, 1.0, 2.5), ("cells", 0, 1.0, 2.0), ("meshes", 2, 1.5, 2.0)],
    );
    let traces = [trace("live", vec![impact, frame(4, &[("render", 0, 0.0, 0.5)])]), trace("swap", Vec::new())];
    let results = Results::read(saved(&traces).path()).unwrap();
    assert_eq!((results.traces, results.manifest.caveats()), (traces.into(), Vec::new()));
}

#[test]
fn the_file_keeps_perfettos_rules() {
    let spans =
        [("physics", 0, 0.0001, 1.3333), ("solver", 0, 0.7, 1.4), ("render", 0, 1.3333, 2.1), ("cells", 1, 0.1, 3.0)];
    let frames = vec![frame(30, &spans), frame(4, &[("script", 0, -9.0, -8.0)])];
    let folder = saved(&[trace("live", frames.clone()), trace("swap", frames)]);
    let json: Value = serde_json::from_slice(&fs::read(folder.path().join("trace.json")).unwrap()).unwrap();
    let of_kind =
        |kind: &str| Vec::from_iter(json["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == kind));

    let names: Vec<&str> = of_kind("M").iter().map(|event| event["args"]["name"].as_str().unwrap()).collect();
    assert_eq!(
        names,
        [&format!("{SCENE} / live / deck"), "main", "worker 1", &format!("{SCENE} / swap / deck"), "main", "worker 1"]
    );
    let counters = of_kind("C");
    assert_eq!((counters.len(), &counters[0]["name"], &counters[0]["args"]["count"]), (8, &"hulls".into(), &70.into()));

    let (slices, ns) = (of_kind("X"), |us: &Value| (us.as_f64().unwrap() * 1000.0) as i64);
    let range = |slice: &Value| ns(&slice["ts"])..ns(&slice["ts"]) + ns(&slice["dur"]);
    assert_eq!(slices.len(), 14);
    for a in &slices {
        assert!(range(a).start >= 0 && a["tid"] != 0);
        for b in slices.iter().filter(|b| b["tid"] == a["tid"]) {
            let overlaps_in_part =
                range(a).start < range(b).start && range(b).start < range(a).end && range(a).end < range(b).end;
            assert!(a["pid"] == b["pid"] && !overlaps_in_part, "{a} and {b}");
        }
    }
}

#[test]
fn a_damaged_trace_costs_only_a_warning() {
    let folder = saved(&[trace("live", vec![frame(30, &[("script", 0, 1.0, 3.0), ("cells", 1, 1.0, 1.5)])])]);
    let path = folder.path().join("trace.json");
    let text = fs::read_to_string(&path).unwrap();
    for damaged in [
        text[..text.len() / 2].to_owned(),
        String::new(),
        text.replace("500.0", "-500.0"),
        text.replace("500.0", "1e308"),
        text.replace("1001", "7"),
        text.replacen("1000", "2000", 1),
    ] {
        fs::write(&path, &damaged).unwrap();
        let Results { traces, manifest, .. } = Results::read(folder.path()).unwrap();
        assert!(
            traces.is_empty()
                && matches!(manifest.caveats()[0], Warning::Damaged(Damage::Trace { file: "trace.json", .. })),
            "{damaged}"
        );
    }
}
