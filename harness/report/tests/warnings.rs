//! Warnings as sentences: those that files hold, and those that are built from several values.

use serde_json::{Value, json};
use shatterbench_report::{ComparisonFormat, warning_text, warning_texts};
use shatterbench_results::compare::{Comparison, Obstacle, Rule};
use shatterbench_results::{
    CaseId, FORMAT, Frame, Manifest, MethodRecord, ProfileRecord, Results, Role, Run, RunId, SceneRecord, Warning,
    Writer,
};
use tempfile::TempDir;

fn case() -> CaseId {
    CaseId { scene: "yard".into(), method: "swap".into(), profile: "deck".into() }
}

/// Writes a folder in which only the third of four runs has finished. Its one stored warning matches no `Warning`
/// variant.
fn folder() -> TempDir {
    let manifest = Manifest {
        format: FORMAT,
        scenes: vec![SceneRecord { name: "yard".into(), ..SceneRecord::default() }],
        methods: vec![MethodRecord { name: "swap".into(), ..MethodRecord::default() }],
        profiles: vec![ProfileRecord { name: "deck".into(), target_fps: 50.0, ..ProfileRecord::default() }],
        warnings: vec!["deck overstates here.".into()],
        ..Manifest::default()
    };
    let (folder, ids) = (tempfile::tempdir().unwrap(), [0, 1, 2, 3].map(|run| RunId { case: case(), run }));
    let phases_ms = [Some(1.0), Some(1.0), Some(2.0), None, Some(0.0)];
    let [bodies, awake_bodies, triangles] = [Some(1); 3];
    let frame =
        Frame { time_s: 0.0, phases_ms, frame_ms: 4.0, raw_frame_ms: Some(4.0), bodies, awake_bodies, triangles };
    let mut writer = Writer::create(folder.path(), manifest, &ids).unwrap();
    writer.explain_missing(|_| true, "interrupted");
    writer.add_run(&ids[2], &Run { frames: vec![frame], ..Run::default() }).unwrap();
    folder
}

#[test]
fn a_stored_folder_shows_its_missing_runs_its_own_sentences_its_damage_and_its_pauses() {
    let folder = folder();
    let path = folder.path().join("run.json");
    let mut stored: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    assert_eq!(stored["warnings"], json!(["deck overstates here."]));
    assert_eq!(stored["runs"][0].get("pause_inflation"), None);
    stored["runs"][0]["pause_inflation"] = 2.5.into();
    for (file, text) in [
        ("run.json", stored.to_string()),
        ("pictures.json", "".into()),
        ("clips.json", r#"[{"scene":"yard","methods":[],"drawn_by":"","seconds":1,"file":"a.gif"}]"#.into()),
        ("trace.json", "".into()),
    ] {
        std::fs::write(folder.path().join(file), text).unwrap();
    }
    let expected = [
        "Missing: yard / swap / deck, runs 0 to 1, 3: interrupted",
        "deck overstates here.",
        "There are no pictures: pictures.json is damaged (EOF while parsing a value at line 1 column 0).",
        "The clip clips/a.gif is missing or is not a GIF file.",
        "There is no trace: trace.json is damaged (EOF while parsing a value at line 1 column 0).",
        "deck was emulated with pauses, which cool the caches and overstate its times. Measure again.",
    ];
    assert_eq!(warning_texts(&Results::read(folder.path()).unwrap().manifest.caveats()), expected);
}

#[test]
fn the_json_of_a_comparison_holds_its_obstacles_and_warnings_as_sentences() {
    let baseline = Results::read(folder().path()).unwrap();
    let mut candidate = baseline.clone();
    candidate.manifest.started = "later".into();
    candidate.manifest.missing.clear();
    candidate.manifest.warn("A window had vsync on.");
    let mut comparison = Comparison::of(&baseline, &candidate, Rule::default()).unwrap();
    comparison.obstacles.push(Obstacle::RecordingsWithoutBreak);
    let verdict: Value = serde_json::from_str(&ComparisonFormat::Json.render(&comparison)).unwrap();
    let obstacles = [
        "The baseline is cut short. Missing: yard / swap / deck, runs 0 to 1, 3: interrupted",
        "There are fewer than 5 runs a side, which is too few to judge.",
        "Nothing broke in some of the recordings, so no break was judged.",
    ];
    let warnings = [
        "The two sides were measured at different times, so a change in the machine's speed may show as a difference.",
        "deck overstates here.",
        "(candidate) A window had vsync on.",
    ];
    assert_eq!([&verdict["obstacles"], &verdict["warnings"]], [&json!(obstacles), &json!(warnings)]);
}

#[test]
fn each_value_of_a_warning_takes_its_own_place_in_the_sentence() {
    let busy = Warning::MachineBusy { limit_cores: 0.4, disturbed_runs: 2, runs: 6 };
    let broke = Warning::NothingBroke { case: case() };
    for (warning, expected) in [
        (
            Warning::OfDevice(busy.into()),
            "On the device: The machine was busy: other processes used over 0.4 cores in 2 of 6",
        ),
        (
            Warning::AtValues { key: "n".into(), values: [8, 2].into(), warning: broke.into() },
            "At n = 2, 8: yard / swap: nothing",
        ),
        (Warning::MissingRuns { case: case(), runs: vec![2], reason: "it hung".into() }, "deck, run 2: it hung"),
        (Warning::LostBodies { case: case(), count: 1 }, "yard / swap: 1 body fell out"),
        (Warning::Unmatched { side: Role::Baseline, case: case() }, "Only the baseline has yard / swap / deck"),
        (Warning::PiecesDiffer { case: case(), on_device: 30.0, here: 15.0 }, "30 pieces on the device and 15 here"),
        (Warning::CodeUnknown { on_device: true }, "The device's folder does not record"),
        (Warning::FeaturesDiffer, "Renderer none had other features"),
        (Warning::RecordingLost, "not among the runs"),
        (Warning::UnlikeMachines { topic: "machine".into() }, "differ in their machine"),
        (
            Warning::TrialDamaged { folder: "a".into(), job: "b".into(), cause: "cut".into() },
            "Its runs in a are damaged: cut. To price it again, repeat the job's command with --out b.",
        ),
    ] {
        assert!(warning_text(&warning).contains(expected), "{}", warning_text(&warning));
    }
}
