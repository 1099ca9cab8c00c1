//! The answers and files of made-up searches.

use std::fs;

use shatterbench_report::CapacityReport;
use shatterbench_results::capacity::{Capacity, CapacityStop, Curve, Point};
use shatterbench_results::{
    CaseId, Frame, Manifest, MethodRecord, ProfileRecord, Results, Run, RunId, SceneRecord, SeedSummary, Summary,
};

/// The frame times of three runs, in ms, that give each verdict against a budget of 20 ms.
const HOLDS: [f64; 3] = [10.0; 3];
const BORDERLINE: [f64; 3] = [18.0, 19.0, 22.0];
const MISSES: [f64; 3] = [30.0; 3];

/// Makes a search in which every name is `text`. Each value has three runs of one frame, all but 2 ms of it in physics.
fn search(text: &str, points: &[(u32, [f64; 3])], stop: Option<CapacityStop>) -> Capacity {
    let profile = ProfileRecord { name: text.into(), target_fps: 50.0, ..Default::default() };
    let manifest = Manifest {
        label: text.into(),
        scenes: vec![SceneRecord { name: text.into(), ..Default::default() }],
        methods: vec![MethodRecord { name: text.into(), ..Default::default() }],
        profiles: vec![profile.clone()],
        ..Default::default()
    };
    let id = CaseId { scene: text.into(), method: text.into(), profile: text.into() };
    let mut curve = Curve { id: id.clone(), profile, points: Vec::new(), stop, method_limit: None };
    for &(value, frames_ms) in points {
        let run = |(number, frame_ms): (u32, f64)| {
            let phases_ms = [Some(1.0), Some(frame_ms - 2.0), Some(1.0), None, Some(0.0)];
            let mut run = Run { frames: vec![Frame { phases_ms, frame_ms, ..Default::default() }], ..Run::default() };
            run.facts.state_hash = value.to_string();
            (RunId { case: id.clone(), run: number }, run)
        };
        let results = Results::from_runs(manifest.clone(), &(0..).zip(frames_ms).map(run).collect::<Vec<_>>()).unwrap();
        let worst = SeedSummary::of(&Summary::of(&results.cases[0]), 1);
        curve.record(Point { value, folder: String::new(), seeds: vec![worst.clone()], worst });
    }
    Capacity {
        key: text.into(),
        range: 2..=64,
        ends_at_keys_limit: true,
        seeds: vec![1],
        manifest,
        curves: vec![curve],
    }
}

fn answer(points: &[(u32, [f64; 3])], stop: Option<CapacityStop>) -> String {
    let text = CapacityReport(&search("x", points, stop)).text();
    assert!(text.lines().all(|line| line.chars().count() <= 100), "{text}");
    text.replace("\n  ", " ")
}

#[test]
fn an_answer_claims_only_what_was_measured() {
    assert_eq!(
        answer(&[(2, HOLDS), (4, MISSES), (3, HOLDS)], None),
        "x: x holds 50 FPS up to x = 3, and misses at 4 (CPU only). At 4, the worst frame takes 30.0 ms, of which \
         physics takes 28.0 ms."
    );
    assert!(
        answer(&[(2, MISSES)], None).starts_with("x: x misses 50 FPS even at x = 2 (CPU only). At 2, the worst frame")
    );

    let all_held = answer(&[(2, HOLDS), (64, HOLDS)], None);
    assert!(
        all_held.contains("to at least x = 64") && all_held.ends_with("the greatest value that the scene accepts.")
    );
    let cut_short = answer(&[(16, HOLDS), (32, MISSES)], Some(CapacityStop::Time { limit_s: 9 }));
    assert!(cut_short.contains("to at least x = 16, and misses at 32") && cut_short.contains("limit of 9 s"));
}

#[test]
fn every_borderline_value_is_accounted_for() {
    let noisy = answer(&[(2, BORDERLINE), (4, HOLDS), (8, MISSES), (5, BORDERLINE)], None);
    for part in ["up to x = 4, and is borderline at 5", "clearly misses at 8", "borderline at 2, though a larger"] {
        assert!(noisy.contains(part), "{noisy}");
    }
}

#[test]
fn a_users_text_stays_text_in_every_file() {
    let text = "=<b>[a](b)|&\u{1b}";
    for points in [&[(0, HOLDS), (u32::MAX, MISSES)][..], &[(2, MISSES)]] {
        let (capacity, folder) = (search(text, points, None), tempfile::tempdir().unwrap());
        capacity.write_csv(folder.path()).unwrap();
        let markdown = fs::read_to_string(CapacityReport(&capacity).write(folder.path()).unwrap()).unwrap();
        assert!(!markdown.contains("<b>") && !markdown.contains("[a]") && !markdown.contains('\u{1b}'), "{markdown}");
        assert!(!CapacityReport(&capacity).text().contains('\u{1b}'));

        let csv = fs::read_to_string(folder.path().join("capacity.csv")).unwrap();
        assert!(csv.lines().nth(1).unwrap().starts_with(&format!("'{text},").repeat(4)), "{csv}");
        let plot = fs::read_dir(folder.path().join("plots")).unwrap().next().unwrap().unwrap().path();
        let svg = fs::read_to_string(plot).unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        assert!(document.descendants().all(|node| !node.has_tag_name("b")));
        assert!(document.descendants().filter_map(|node| node.text()).any(|text| text.contains("<b>")));
    }
}
