//! What a report and a gate say of a made-up level, in which a bullet comes first and a grenade hurts most.

use serde_json::json;
use shatterbench_report::{ComparisonFormat, Report};
use shatterbench_results::compare::{Comparison, Rule};
use shatterbench_results::{
    CaseId, Event, EventKind, Frame, Manifest, MethodRecord, ProfileRecord, Results, Run, RunId, Span, Trace,
    TracedFrame,
};

const GRENADE: u32 = 50;

fn broke(frame: u32, cause: &str, object: &str, depth: u32, pieces: u32) -> Event {
    let (depth, pieces, cause) = (Some(depth), Some(pieces), Some(cause.into()));
    Event { frame, kind: EventKind::Break, object: object.into(), position: [0.0; 3], depth, pieces, cause }
}

/// Makes a run in which each phase takes 1 ms, and script takes `piece_ms` more for each piece that the frame makes.
fn run(events: Vec<Event>, piece_ms: f64) -> Run {
    let frame = |number| {
        let pieces: u32 = events.iter().filter(|event| event.frame == number).filter_map(|event| event.pieces).sum();
        let script_ms = 1.0 + piece_ms * f64::from(pieces);
        let phases_ms = [Some(script_ms), Some(1.0), Some(1.0), None, Some(1.0)];
        Frame { phases_ms, frame_ms: script_ms + 3.0, awake_bodies: Some(7), ..Default::default() }
    };
    Run { frames: (0..60).map(frame).collect(), events, ..Default::default() }
}

fn job(runs: &[(&str, Run)]) -> Results {
    let method =
        |name: &str| MethodRecord { name: name.into(), fractures_at_hit: name != "prefab", ..Default::default() };
    let manifest = Manifest {
        scenes: vec![serde_json::from_value(json!({ "name": "house" })).unwrap()],
        methods: runs.iter().map(|(name, _)| method(name)).collect(),
        profiles: vec![ProfileRecord { name: "deck".into(), target_fps: 50.0, ..Default::default() }],
        ..Default::default()
    };
    let numbered = runs.iter().flat_map(|(method, run)| {
        let case = CaseId { scene: "house".into(), method: (*method).into(), profile: "deck".into() };
        (0..6).map(move |number| (RunId { case: case.clone(), run: number }, run.clone()))
    });
    Results::from_runs(manifest, &Vec::from_iter(numbered)).unwrap()
}

fn house(change: impl Fn(&mut Run)) -> Results {
    let swapped = vec![broke(5, "shot.0", "Wall", 0, 20), broke(GRENADE, "blast.0", "Roof", 0, 60)];
    let mut fractured = run([swapped.clone(), vec![broke(GRENADE, "blast.0", "Wall", 1, 160)]].concat(), 0.3);
    change(&mut fractured);
    job(&[("prefab", run(swapped, 0.1)), ("voronoi", fractured)])
}

/// Returns the terminal's text with one space between any two words.
fn printed(results: Results) -> String {
    Vec::from_iter(Report::new(&[results]).text().split_whitespace()).join(" ")
}

#[test]
fn the_terminal_has_the_verdicts_the_worst_frame_and_one_ratio() {
    let expected = "\
Scene: house
deck: prefab holds 50 FPS; voronoi misses 50 FPS (CPU only).
  prefab   ████████████············|           worst frame 10.0 ms, budget 20.0
  voronoi  ████████████████████████|████████»  worst frame 70.0 ms, budget 20.0

Worst frame: voronoi takes 70.0 ms in frame 50, where blast.0 broke Wall and Roof into 220 pieces.
  The largest phase is script, at 67.0 ms. To lower it: fracture.max_depth = 0, so that pieces do
  not break again; fewer fracture.pieces; a low limits.breaks_per_frame.
The worst frame of voronoi takes 7.00 times as long as that of prefab.
  The 95% interval is 7.00 to 7.00. Ratios are corrected for drift in the machine's speed. Over a
  whole run, voronoi makes 240 pieces and prefab makes 80.";
    assert_eq!(Report::new(&[house(|_| ())]).text(), expected);
}

#[test]
fn the_other_worst_frames_and_ratios_are_below_the_first_screen() {
    let folder = tempfile::tempdir().unwrap();
    let page = std::fs::read_to_string(Report::new(&[house(|_| ())]).write(folder.path()).unwrap()).unwrap();
    let (first_screen, below) = page.split_once("<table").unwrap();
    for detail in [
        "deck: prefab takes 10.0 ms in frame 50, where blast.0 broke Roof into 60 pieces.",
        "The first break: 1.67 (1.67–1.67) times that of prefab.",
    ] {
        assert!(below.contains(detail) && !first_screen.contains(detail), "{detail}");
    }
}

#[test]
fn a_worst_frame_with_no_break_is_placed_after_the_last_one() {
    let spike_in = |number: usize| {
        printed(house(|run| {
            run.frames[number].phases_ms[1] = Some(97.0);
            run.frames[number].frame_ms = 100.0;
        }))
    };
    let later = spike_in(53);
    let expected = "in frame 53, 3 frames after blast.0 broke Wall and Roof into 220 pieces, with 7 bodies awake. The \
        largest phase is physics";
    assert!(later.contains(expected), "{later}");
    assert!(later.contains("limits.simple_size") && !later.contains("breaks_per_frame"), "{later}");
    let earlier = spike_in(0);
    assert!(earlier.contains("in frame 0, before anything has broken.") && !earlier.contains("To lower"), "{earlier}");
}

#[test]
fn a_busy_machine_gets_no_miss_and_no_advice() {
    let text = printed(house(|run| run.facts.background_cores = Some(1.0)));
    assert!(
        text.contains("prefab holds 50 FPS; voronoi has no verdict for 50 FPS, as the machine was busy (CPU only)."),
        "{text}"
    );
    assert!(!text.contains("misses") && !text.contains("To lower"), "{text}");
}

#[test]
fn a_trace_explains_the_worst_frame_and_ranks_its_objects() {
    let span = |name: &str, object: Option<&str>, start_ms: f64, ms: f64| Span {
        name: name.into(),
        object: object.map(Into::into),
        thread: 0,
        start_us: 1000.0 * start_ms,
        duration_us: 1000.0 * ms,
    };
    let bullet = vec![span("script", None, 0.0, 7.0), span("cells", None, 0.0, 6.0)];
    let grenade = vec![
        span("script", None, 0.0, 67.0),
        span("break", Some("Roof"), 0.0, 18.0),
        span("break", Some("Wall"), 18.0, 48.0),
        span("clipping", None, 18.0, 40.0),
    ];
    let frames =
        [(5, bullet), (GRENADE, grenade)].map(|(frame, spans)| TracedFrame { frame, spans, ..Default::default() });
    let trace =
        Trace { scene: "house".into(), method: "voronoi".into(), profile: Some("deck".into()), frames: frames.into() };
    let text = printed(Results { traces: vec![trace], ..house(|_| ()) });
    for expected in [
        "voronoi, frame 50: script takes 67.0 of 67.0 ms, and its largest part is clipping, at 40.0 ms. The costliest \
         object is Wall, at 48.0 ms. To lower it: fracture.max_depth = 0",
        "voronoi Wall 48.0 0.000 1 160 voronoi Roof 18.0 0.000 1 60",
    ] {
        assert!(text.contains(expected), "no {expected:?} in {text}");
    }
}

#[test]
fn a_gates_verdict_fits_in_forty_lines_however_much_has_regressed() {
    let side = |piece_ms: f64, started: &str| {
        let shots = (0..50).map(|shot| broke(shot, &format!("shot.{shot}"), &format!("pane {shot}"), 0, 10));
        let mut side =
            job(&[("voronoi", run(shots.chain([broke(GRENADE, "blast.0", "Roof", 0, 200)]).collect(), piece_ms))]);
        side.manifest.started = started.into();
        side.manifest.warnings = Vec::from_iter((0..30).map(|number| format!("house.glb: rim {number}")));
        side.manifest.warnings.extend((0..30).map(|number| format!("{started}\n{number}")));
        side.manifest.scenes[0].keys.extend((0..30).map(|key| (format!("key{key}"), json!(piece_ms))));
        side
    };
    let comparison = Comparison::of(&side(0.1, "noon"), &side(0.3, "night"), Rule::default()).unwrap();
    let text = ComparisonFormat::Text.render(&comparison);
    assert!(text.lines().count() <= 40, "{text}");
    for expected in [
        "whole frame at its worst, frame 50: +167%",
        "script at blast.0",
        "key0, from 0.1 to 0.3",
        "house.glb: rim 0 (and 29 more like it)",
    ] {
        assert!(text.contains(expected), "no {expected:?} in {text}");
    }
    assert!(!text.contains("shot.49") && ComparisonFormat::Markdown.render(&comparison).contains("script at shot.49"));
}
