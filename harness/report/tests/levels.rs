//! What a report says of a made-up level's colliders, debris, methods and trace.

use std::fs;

use serde_json::{Value, json};
use shatterbench_report::{Report, warning_texts};
use shatterbench_results::{
    CaseId, Crack, CrackedObject, Event, EventKind, Frame, Manifest, MethodRecord, Pictures, ProfileRecord, Results,
    Run, RunFacts, RunId, Span, Still, Trace, TracedFrame,
};

/// Makes one run each of `prefab` and `voronoi`. In the second frame, two objects break into 40 pieces each.
fn results(mut scene: Value, facts: &RunFacts) -> Results {
    scene["name"] = "level".into();
    let methods = [("prefab", false), ("voronoi", true)];
    let record = |(name, fractures_at_hit): (&str, bool)| MethodRecord {
        name: name.into(),
        fractures_at_hit,
        ..Default::default()
    };
    let manifest = Manifest {
        scenes: vec![serde_json::from_value(scene).unwrap()],
        methods: methods.map(record).into(),
        profiles: vec![ProfileRecord { name: "deck".into(), target_fps: 50.0, ..Default::default() }],
        ..Default::default()
    };
    let frame =
        Frame { phases_ms: [Some(1.0), Some(1.0), Some(1.0), None, Some(0.0)], frame_ms: 3.0, ..Default::default() };
    let (kind, object) = (EventKind::Break, "vase".into());
    let event = Event { frame: 1, kind, object, position: [0.0; 3], depth: Some(0), pieces: Some(40), cause: None };
    let run = Run { frames: vec![frame; 3], events: vec![event; 2], facts: facts.clone() };
    let runs = methods.map(|(method, _)| {
        let case = CaseId { scene: "level".into(), method: method.into(), profile: "deck".into() };
        (RunId { case, run: 0 }, run.clone())
    });
    Results::from_runs(manifest, &runs).unwrap()
}

/// Returns the terminal's text, the Markdown and the page, each with one space between any two words.
fn shown(results: Results) -> [String; 3] {
    let (folder, results) = (tempfile::tempdir().unwrap(), [results]);
    let report = Report::new(&results);
    let page = fs::read_to_string(report.write(folder.path()).unwrap()).unwrap();
    let page: Vec<&str> = page.split('<').filter_map(|tag| Some(tag.split_once('>')?.1)).collect();
    let markdown = fs::read_to_string(folder.path().join("summary.md")).unwrap().replace(['|', '\\'], "");
    [report.text(), markdown, page.join(" ")].map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "))
}

#[track_caller]
fn assert_all_say(texts: &[String], expected: &str) {
    for text in texts {
        assert!(text.contains(expected), "no {expected:?} in {text}");
    }
}

#[track_caller]
fn assert_none_says(texts: &[String], unexpected: &str) {
    for text in texts {
        assert!(!text.contains(unexpected), "{unexpected:?} in {text}");
    }
}

#[test]
fn the_colliders_stand_beside_the_price_of_preparing_them() {
    let facts = RunFacts {
        prepare_ms: 12.0,
        prepared_mesh_kb: 100.0,
        prepared_kb: Some(250.0),
        collider_fit: Some("close".into()),
        hulls: Some(310),
        ..Default::default()
    };
    let texts = shown(results(json!({}), &facts));
    assert_all_say(&texts[1..], "Collider fit Hulls");
    assert_all_say(&texts[1..], "12.0 100 250 close 310");
    assert_none_says(&shown(results(json!({}), &RunFacts::default())), "Hulls");
}

#[test]
fn frozen_and_simplified_pieces_are_reported_before_the_first_table() {
    let with = |frozen_pieces, simplified_pieces| {
        shown(results(json!({}), &RunFacts { frozen_pieces, simplified_pieces, ..Default::default() }))
    };
    let first_screens = with(Some(61), Some(7)).map(|text| text.split("Verdict").next().unwrap().to_owned());
    assert_all_say(&first_screens, "To save time, voronoi gave up some realism: of its 80 pieces, 61 ended frozen");
    assert_all_say(&first_screens, "and 7 collided with the world but passed through each other (limits.simple_size)");
    assert_all_say(&with(Some(0), Some(7)), "of its 80 pieces, 7 collided");
    assert_none_says(&with(Some(0), None), "gave up");
}

#[test]
fn a_stills_caption_counts_the_blasts() {
    let still = |(frame, shots_fired, blasts)| Still {
        frame,
        shots_fired,
        cuts_made: 0,
        blasts,
        file: String::new(),
        png: Vec::new(),
    };
    let cracks = vec![Crack { hit: [0.0; 2], cells: vec![vec![[0.0, 0.0], [0.5, 0.0], [0.0, 0.5]]] }];
    let mut results = results(json!({}), &RunFacts::default());
    results.pictures.push(Pictures {
        scene: "level".into(),
        method: "voronoi".into(),
        objects: vec![CrackedObject { name: "pane".into(), size: [1.0; 2], cracks }],
        stills: [(0, 0, 0), (1, 0, 1), (2, 2, 1)].map(still).into(),
        ..Default::default()
    });
    let page = &shown(results)[2..];
    assert_all_say(page, "before any shot, cut or blast (frame 0) voronoi, after 1 blast (frame 1)");
    assert_all_say(page, "after 2 shots and 1 blast (frame 2)");
}

#[test]
fn objects_with_a_method_of_their_own_are_named() {
    let object = |name: &str, method: Option<&str>| json!({ "name": name, "breakable": true, "method": method });
    let mut objects: Vec<Value> = (1..=10).map(|number| object(&format!("crate {number}"), Some("prefab"))).collect();
    objects.extend([object("vase", Some("slice")), json!({ "name": "floor", "breakable": false })]);
    let with = |objects: &[Value]| results(json!({ "object": objects }), &RunFacts::default());
    let is_warned = |results: &Results| {
        warning_texts(&results.manifest.conditions()).iter().any(|line| line.contains("cannot differ"))
    };
    assert!(is_warned(&with(&objects)) && !is_warned(&with(&[])));

    objects.push(object("pane", None));
    assert!(!is_warned(&with(&objects)));
    let texts = shown(with(&objects));
    assert_all_say(&texts, "Whichever method is compared, prefab breaks crate 1, crate 2,");
    assert_all_say(&texts, "crate 8 and 2 more; slice breaks vase.");
    assert_none_says(&shown(with(&[object("pane", None)])), "Whichever");
}

#[test]
fn pre_fracture_that_is_not_the_default_is_named_beside_its_price() {
    let with = |fracture: Value, object: Value| {
        let scene = json!({ "fracture": fracture, "object": [{ "breakable": true, "fracture": null }, object] });
        shown(results(scene, &RunFacts::default()))
    };
    let own = json!({ "breakable": true, "fracture": { "variants": 8 } });
    for text in with(json!({ "variants": 4, "prefab_depth": 2, "max_depth": 1 }), own).iter().skip(1) {
        assert_eq!(text.matches("variants = 4 and 8, prefab_depth = 1").count(), 1, "{text}");
    }
    let kept = json!({ "breakable": true, "method": "prefab", "fracture": { "variants": 8 } });
    for text in with(json!({}), kept).iter().skip(1) {
        assert_eq!(text.matches("variants = 8").count(), 2, "{text}");
    }
    let artists = json!({ "breakable": true, "prefab_mesh": "pieces.glb" });
    let scene = json!({ "fracture": { "variants": 4, "prefab_depth": 0 }, "object": [artists] });
    assert_none_says(&shown(results(scene, &RunFacts::default())), "Pre-fracture");
}

/// Returns the reports of a trace in which `voronoi` spends 6 ms of its 10 in this part. The trace of `prefab` is
/// empty.
fn traced(scene: Value, facts: &RunFacts, phase: &str, part: &str) -> [String; 3] {
    let span = |(name, start_ms, ms): (&str, f64, f64)| Span {
        name: name.into(),
        start_us: 1000.0 * start_ms,
        duration_us: 1000.0 * ms,
        ..Default::default()
    };
    let spans = [(phase, 0.0, 7.0), (part, 0.5, 6.0), ("render", 7.0, 3.0)].map(span).into();
    let frames = vec![TracedFrame { frame: 1, spans, hulls: 123, contacts: 456, ..Default::default() }];
    let trace =
        |(method, frames): (&str, _)| Trace { scene: "level".into(), method: method.into(), profile: None, frames };
    shown(Results { traces: [("prefab", Vec::new()), ("voronoi", frames)].map(trace).into(), ..results(scene, facts) })
}

#[test]
fn a_trace_shows_a_frames_parts_and_names_the_largest() {
    let scene = json!({ "object": [{ "name": "vase", "mesh": "vase.glb", "breakable": true }] });
    let texts = traced(scene, &RunFacts::default(), "script", "clipping");
    for expected in [
        "script: clipping ms – 6.00 script: the rest ms – 1.00 render ms – 3.00 Whole frame ms – 10.0 Hulls – 123 Contacts – 456",
        "voronoi, frame 1: script takes 7.00 of 10.0 ms, and its largest part is clipping, at 6.00 ms.",
        "The worst is frame 2, which this trace lacks",
        "To lower it: fewer fracture.pieces; a small fracture.radius; a lighter mesh; limits.background_frames",
        "The trace of prefab holds no frame.",
    ] {
        assert_all_say(&texts, expected);
    }
    assert_none_says(&shown(results(json!({}), &RunFacts::default())), "Inside the");
}

#[test]
fn no_setting_is_advised_that_is_at_its_cheapest_or_cannot_act() {
    let vase = |key: &str, value: Value| json!([{ "name": "vase", "breakable": true, key: value }]);
    let plain = json!({ "object": vase("mesh", "vase.glb".into()) });
    let limited = |key: &str, value: f64| json!({ "object": plain["object"], "limits": { key: value } });
    for (phase, part, advice, scene) in [
        (
            "script",
            "colliders",
            "collider_fit",
            json!({ "object": vase("fracture", json!({ "collider_fit": "hull" })) }),
        ),
        ("script", "clipping", "lighter mesh", json!({ "object": vase("box", json!([1, 1, 1])) })),
        ("script", "clipping", "fracture.radius", json!({ "object": vase("method", "prefab".into()) })),
        ("script", "cells", "background_frames", limited("background_frames", 3.0)),
        ("script", "spawning", "breaks_per_frame", limited("breaks_per_frame", 1.0)),
        ("physics", "narrow phase", "simple_size", limited("simple_size", 10_000.0)),
        ("physics", "solver", "freeze_s", limited("freeze_s", 0.02)),
        ("physics", "solver", "live_pieces", limited("live_pieces", 1.0)),
    ] {
        assert_all_say(&traced(plain.clone(), &RunFacts::default(), phase, part), advice);
        assert_none_says(&traced(scene, &RunFacts::default(), phase, part), advice);
    }
    let one_hull_each = RunFacts { hulls: Some(80), ..Default::default() };
    assert_none_says(&traced(plain, &one_hull_each, "physics", "narrow phase"), "collider_fit");
}
