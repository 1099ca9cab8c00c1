//! Reports of made-up result folders.

use std::fs;
use std::path::Path;

use shatterbench_report::{Report, TrendReport, warning_texts};
use shatterbench_results::compare::{Comparison, Rule};
use shatterbench_results::{
    CalibrationRecord, CaseId, Crack, CrackedObject, Event, EventKind, FORMAT, Frame, Manifest, MeshRecord,
    MethodRecord, Pictures, ProfileRecord, Results, Run, RunId, SceneRecord, SlowdownRecord, Still, Trend, TrendStep,
    Warning, Writer,
};

/// Makes six runs each of `swap`, whose impact frame takes 6 ms, and of `live`, whose impact frame takes 30 ms. The
/// budget is 20 ms, and `text` is every name and the one warning.
fn results(text: &str, frames: usize, break_frame: Option<usize>, seed: u64) -> Results {
    let method = |(name, fractures_at_hit): (&str, bool)| MethodRecord {
        name: name.into(),
        fractures_at_hit,
        ..Default::default()
    };
    let slowdown = SlowdownRecord { script: 2.0, ..Default::default() };
    let manifest = Manifest {
        format: FORMAT,
        label: text.into(),
        seed,
        scenes: vec![SceneRecord { name: text.into(), ..Default::default() }],
        methods: [("swap", false), ("live", true)].map(method).into(),
        profiles: vec![ProfileRecord { name: text.into(), target_fps: 50.0, slowdown, ..Default::default() }],
        warnings: vec![text.into()],
        ..Default::default()
    };
    let folder = tempfile::tempdir().unwrap();
    let mut writer = Writer::create(folder.path(), manifest, &[]).unwrap();
    for (method, impact_script_ms) in [("swap", 4.0), ("live", 28.0)] {
        let frame = |index: usize| {
            let script_ms = if Some(index) == break_frame { impact_script_ms } else { 1.0 };
            let phases_ms = [Some(script_ms), Some(1.0), Some(1.0), None, Some(0.0)];
            Frame { time_s: index as f64 / 60.0, phases_ms, frame_ms: script_ms + 2.0, ..Default::default() }
        };
        let event = |frame: usize| Event {
            frame: frame as u32,
            kind: EventKind::Break,
            object: text.into(),
            position: [0.0; 3],
            depth: Some(0),
            pieces: Some(15),
            cause: None,
        };
        let run = Run {
            frames: (0..frames).map(frame).collect(),
            events: break_frame.map(event).into_iter().collect(),
            ..Default::default()
        };
        for number in 0..6 {
            let case = CaseId { scene: text.into(), method: method.into(), profile: text.into() };
            writer.add_run(&RunId { case, run: number }, &run).unwrap();
        }
    }
    Results::read(folder.path()).unwrap()
}

/// Returns the page, the Markdown and the plots, after checking that every plot is well-formed XML.
fn written(folders: &[Results]) -> (String, String, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    let read = |path: &Path| fs::read_to_string(path).unwrap();
    let page = read(&Report::new(folders).write(folder.path()).unwrap());
    let plots: Vec<String> =
        fs::read_dir(folder.path().join("plots")).unwrap().map(|entry| read(&entry.unwrap().path())).collect();
    for plot in &plots {
        roxmltree::Document::parse(plot).unwrap();
        assert!(page.contains(plot.as_str()) && !plot.contains("NaN"));
    }
    (page, read(&folder.path().join("summary.md")), plots)
}

#[test]
fn the_verdicts_costs_and_ratios_are_stated() {
    let folder = [results("deck", 10, Some(5), 1)];
    let text = Vec::from_iter(Report::new(&folder).text().split_whitespace()).join(" ");
    for expected in [
        "deck (emulated): swap holds 50 FPS; live misses 50 FPS (CPU only).",
        "swap ████████················| worst frame 6.00 ms, budget 20.0",
        "live ████████████████████████|████████» worst frame 30.0 ms, budget 20.0",
        "live takes 30.0 ms in frame 5, where deck broke into 15 pieces. The largest phase is script, at 28.0 ms.",
        "The worst frame of live takes 5.00 times as long as that of swap. The 95% interval is 5.00 to 5.00.",
    ] {
        assert!(text.contains(expected), "no {expected:?} in {text}");
    }
    let (_, markdown, _) = written(&folder);
    for expected in [
        "| swap | ✓ holds | 6 | 6.00 (6.00–6.00) | 3.00 (3.00–3.00) | 6.00 (6.00–6.00) | 3.00 (3.00–3.00) |",
        "| live | ✗ misses | 6 | 30.0 (30.0–30.0) | 27.0 (27.0–27.0) | 30.0 (30.0–30.0) | 27.0 (27.0–27.0) |",
        "Script time in the first break: 7.00 (7.00–7.00) times that of swap.",
    ] {
        assert!(markdown.contains(expected), "no {expected:?} in {markdown}");
    }
}

#[test]
fn no_line_passes_a_hundred_characters_however_long_the_names() {
    let text = Report::new(&[results(&"long_name".repeat(15), 10, Some(5), 1)]).text();
    assert!(text.lines().all(|line| line.chars().count() <= 100), "{text}");
}

#[test]
fn the_page_opens_with_the_answer_the_caveats_one_plot_and_one_picture() {
    let mut folder = [results("deck", 10, Some(5), 1)];
    let first_screen = |folder: &[Results]| written(folder).0.split_once("<table").unwrap().0.to_owned();
    let plain = first_screen(&folder);
    for expected in ["live misses 50 FPS", "in frame 5, where deck broke", "takes 5.00 times as long", "<li>deck</li>"]
    {
        assert!(plain.contains(expected), "no {expected:?}");
    }
    assert_eq!([plain.matches("<svg").count(), plain.matches("<img").count()], [1, 0]);

    let cracks = vec![Crack { hit: [0.0; 2], cells: vec![vec![[0.0, 0.0], [0.5, 0.0], [0.0, 0.5]]] }];
    let objects = vec![CrackedObject { name: "pane".into(), size: [1.0; 2], cracks }];
    folder[0].pictures.push(Pictures { scene: "deck".into(), method: "live".into(), objects, ..Default::default() });
    let with_cracks = first_screen(&folder);
    assert!(with_cracks.matches("<svg").count() == 2 && with_cracks.contains("Cracks of live"));

    let still = |frame| Still { frame, shots_fired: 1, cuts_made: 0, blasts: 0, file: String::new(), png: Vec::new() };
    folder[0].pictures[0].stills = [4, 7, 9].map(still).into();
    let with_stills = first_screen(&folder);
    assert_eq!([with_stills.matches("<svg").count(), with_stills.matches("<img").count()], [1, 1]);
    assert!(with_stills.contains("live, after 1 shot (frame 7)"));
}

/// Returns the lines of each tooltip in the frame plot, from left to right.
fn tooltips(plots: &[String]) -> Vec<Vec<String>> {
    let plot = roxmltree::Document::parse(plots.iter().find(|plot| plot.contains("Frame time")).unwrap()).unwrap();
    let hidden = plot.descendants().filter(|node| node.attribute("display") == Some("none"));
    hidden.map(|tooltip| tooltip.children().filter_map(|line| Some(line.text()?.to_owned())).collect()).collect()
}

#[test]
fn each_frame_has_a_tooltip_with_its_phases_and_what_broke() {
    let (page, _, plots) = written(&[results("<b>&", 180, Some(30), 1)]);
    let tooltips = tooltips(&plots);
    assert_eq!((tooltips.len(), tooltips[29].len()), (180, 3));
    let expected = [
        "At 0.50 s",
        "swap, frame 30: 6.00 ms (script 4.00, physics 1.00, render 1.00, other 0.000)",
        "↳ <b>& broke into 15 pieces",
        "live, frame 30: 30.0 ms (script 28.0, physics 1.00, render 1.00, other 0.000)",
        "↳ <b>& broke into 15 pieces",
    ];
    assert_eq!(tooltips[30], expected);
    for fetch in ["<script", "href=", "url(", "@import", "src=\"http"] {
        assert!(!page.contains(fetch), "{fetch}");
    }
}

#[test]
fn the_papers_table_stands_only_beside_the_papers_scene() {
    let mut window = results("window", 10, Some(5), 1);
    let (page, markdown, _) = written(std::slice::from_ref(&window));
    assert!(!page.contains("Paper") && !markdown.contains("Paper"));

    window.manifest.scenes[0].keys.insert("description".into(), "A shop window, shot twice".into());
    let (page, markdown, _) = written(&[window]);
    assert!(page.contains("Paper: basic laptop"));
    for expected in [
        "| live ÷ swap | 7.00 (7.00–7.00) | 1.00 (1.00–1.00) | 1.00 (1.00–1.00) | 5.00 (5.00–5.00) |",
        "| Paper: basic laptop | runtime ÷ prefab | 17.5 | 0.93 | 0.94 | 2.55 |",
        "| Paper: high-spec PC | runtime ÷ prefab | 27.8 | 1.02 | 0.92 | 5.49 |",
    ] {
        assert!(markdown.contains(expected), "no {expected:?} in {markdown}");
    }
}

#[test]
fn every_figure_of_a_calibrated_profile_comes_with_its_error() {
    let mut results = results("deck", 10, Some(5), 1);
    let calibration = CalibrationRecord {
        device: "handheld".into(),
        host: "CI".into(),
        renderer: "none".into(),
        adapter: None,
        left_out: "scenes".into(),
        typical_error_percent: 7.0,
        worst_frame_error_percent: -21.0,
        unmodelled_gpu_percent: None,
    };
    results.cases.iter_mut().for_each(|case| case.profile.calibration = Some(calibration.clone()));
    results.manifest.profiles[0].calibration = Some(calibration);
    results.manifest.warnings = warning_texts(&results.manifest.conditions());
    let text = Report::new(std::slice::from_ref(&results)).text().replace("\n  ", " ");
    let (page, markdown, plots) = written(&[results]);
    assert!(plots.iter().all(|plot| plot.contains("7% in a typical frame and -21%")));
    assert!([text, page, markdown].iter().all(|text| text.contains("7% in a typical frame and by up to -21%")));
}

#[test]
fn every_emulated_figure_points_to_the_native_profile() {
    let mut results = results("deck", 10, Some(5), 1);
    results.manifest.warnings = warning_texts(&results.manifest.conditions());
    assert_eq!(Report::new(std::slice::from_ref(&results)).text().matches("--profile").count(), 1);
    let (page, markdown, plots) = written(&[results]);
    assert_eq!(plots.len(), 7);
    assert!(plots.iter().chain([&page, &markdown]).all(|text| text.contains("--profile native")));
}

#[test]
fn users_text_stays_text() {
    let (page, markdown, plots) = written(&[results("<script>&\"|*a*[b](c)\u{1b}/../", 10, Some(5), 1)]);
    assert!(plots.iter().chain([&page, &markdown]).all(|text| !text.contains("<script")));
    assert!(page.contains("&lt;script&gt;&amp;&quot;|*a*"));
    assert!(markdown.contains(r#"&lt;script\>&amp;"\|\*a\*\[b\](c) /../"#));
}

#[test]
fn routine_repairs_make_one_warning_and_are_listed_as_text_at_the_end() {
    let mesh = |file: &str, node: &str, repairs: &[&str]| MeshRecord {
        file: file.into(),
        node: Some(node.into()),
        repairs: repairs.iter().map(|repair| repair.to_string()).collect(),
        ..Default::default()
    };
    let mut folder = [results("yard", 10, Some(5), 1)];
    assert!(
        !written(&folder).0.contains("Routine repairs")
            && Warning::of_routine_repairs(&[mesh("a", "b", &[])]).is_none()
    );
    let meshes = vec![
        mesh("kit.glb", "<i>wall", &["capped 2 open rims", "turned 1 triangle"]),
        mesh("sound.glb", "rock", &[]),
        mesh("kit.glb", "roof", &["closed 1 small hole"]),
    ];
    let line = warning_texts(Warning::of_routine_repairs(&meshes).as_slice()).concat();
    assert!(line.starts_with("kit.glb: 2 meshes needed routine repairs."), "{line}");

    folder[0].manifest.meshes = meshes;
    let (page, markdown, _) = written(&folder);
    for text in [page, markdown] {
        let (before, list) = text.split_once("Routine repairs").unwrap();
        assert!(list.contains("wall: capped 2 open rims; turned 1 triangle") && list.contains("kit.glb, node roof: "));
        assert!(before.contains("Processor") && !list.contains("<i>") && !list.contains("sound.glb"));
    }
    assert!(!Report::new(&folder).text().contains("capped"));
}

#[test]
fn machines_stand_side_by_side_and_differences_are_named() {
    let (page, _, plots) = written(&[results("deck", 10, Some(5), 1), results("deck", 10, Some(5), 2)]);
    assert_eq!(plots.len(), 14);
    assert!(page.contains("[1] deck: deck (emulated)") && page.contains("[2] deck: deck (emulated)"));
    assert!(page.contains("these folders differ in seed."));
}

#[test]
fn runs_with_one_frame_no_break_or_no_quiet_frame_still_plot() {
    for (frames, break_frame, plots) in [(1, None, 6), (1, Some(0), 7), (30, None, 6)] {
        assert_eq!(written(&[results("deck", frames, break_frame, 1)]).2.len(), plots);
    }
}

#[test]
fn a_long_run_is_thinned_and_keeps_its_spike() {
    let (page, _, plots) = written(&[results("deck", 20_000, Some(12_345), 1)]);
    assert!(page.len() < 300_000, "{}", page.len());
    let tooltips = tooltips(&plots);
    let spike = tooltips.iter().find(|lines| lines.len() > 3).unwrap();
    assert!(tooltips.len() < 250 && spike[3].starts_with("live, frame 12345: 30.0 ms"), "{spike:?}");
    assert_eq!(spike[4], "↳ in frame 12345, deck broke into 15 pieces");
    let plot = roxmltree::Document::parse(plots.iter().find(|plot| plot.contains("Frame time")).unwrap()).unwrap();
    let curves = plot.descendants().filter_map(|node| node.attribute("points")).filter(|points| points.len() > 1000);
    let heights = |points: &str| {
        points
            .split_whitespace()
            .map(|point| point.split_once(',').unwrap().1)
            .collect::<std::collections::HashSet<_>>()
            .len()
    };
    assert_eq!(curves.map(heights).collect::<Vec<_>>(), [2, 2]);
}

#[test]
fn a_page_of_many_scenes_stays_small_and_names_the_plots_that_it_left_out() {
    let one = results("deck", 500, Some(5), 1);
    let renamed = |number: usize| {
        let mut results = one.clone();
        results.cases.iter_mut().for_each(|case| case.id.scene = format!("scene {number}"));
        results.cases.iter_mut().for_each(|case| case.method.fractures_at_hit = false);
        results
    };
    let folder = tempfile::tempdir().unwrap();
    let page = Report::new(&(0..100).map(renamed).collect::<Vec<_>>()).write(folder.path()).unwrap();
    let page = fs::read_to_string(page).unwrap();
    let last = "plots/scene-99-100-deck-deck-fps.svg";
    assert!(page.len() < 10_000_000 && page.contains(last) && folder.path().join(last).exists());
}

#[test]
fn a_report_a_trend_and_a_comparison_see_the_same_differences() {
    let before = results("deck", 10, Some(5), 1);
    let said_after = |change: fn(&mut Manifest)| {
        let mut after = before.clone();
        change(&mut after.manifest);
        let comparison = Comparison::of(&before, &after, Rule::default()).unwrap();
        let folders = [before.clone(), after];
        let step = |it: &Results| TrendStep {
            name: "step".into(),
            manifest: it.manifest.clone(),
            processor_features: None,
            cases: Vec::new(),
        };
        let trend = Trend { is_counted: false, steps: folders.iter().map(step).collect() };
        let is_warned = |text: String| text.contains("Not like for like");
        let has_news = warning_texts(&comparison.warnings).iter().any(|warning| warning != "deck");
        [is_warned(Report::new(&folders).text()), is_warned(TrendReport::new(&trend).text()), has_news]
    };
    assert_eq!(said_after(|manifest| manifest.lockstep = true), [true; 3]);
    assert_eq!(said_after(|manifest| manifest.version = "9".into()), [true; 3]);
    assert_eq!(said_after(|manifest| manifest.build.optimisation = "0".into()), [true; 3]);
    assert_eq!(said_after(|manifest| manifest.profiles[0].target_fps = 30.0), [true; 3]);
    assert_eq!(said_after(|manifest| _ = manifest.scenes[0].keys.insert("duration_s".into(), 2.into())), [true; 3]);
    assert_eq!(said_after(|manifest| _ = manifest.scenes[0].keys.insert("description".into(), "".into())), [false; 3]);
    // A report exists to compare machines, so it does not warn that they differ.
    assert_eq!(said_after(|manifest| manifest.host.cpu = "M1".into()), [false, true, true]);
}
