use std::fs;
use std::path::Path;

use shatterbench_results::compare::{Comparison, Judgement, MetricSpan, Obstacle, Quantity, Rule};
use shatterbench_results::{GameRun, Manifest, Phase, Results, Run, Summary, Warning};

use crate::{folder_of, manifest, run_id, run_of};

fn game() -> Manifest {
    Manifest { in_game: true, program: Some("build 1".into()), ..manifest(None) }
}

fn variant_name(warning: &Warning) -> String {
    format!("{warning:?}")
}

fn start(folder: &Path) -> Result<GameRun, String> {
    GameRun::start(folder, game(), run_id(0).case, variant_name).map_err(|error| error.to_string())
}

/// Makes a game's recording. Each `number` is longer than the one before, and breaks later.
fn recording(number: usize, impact_ms: f64) -> Run {
    let mut frames_ms = vec![4.0 + number as f64 / 64.0; 400 + 10 * number];
    frames_ms[5 + number] = impact_ms + number as f64 / 64.0;
    frames_ms[399] = 50.0;
    let mut run = run_of(&frames_ms, Some(5 + number as u32));
    run.frames.iter_mut().for_each(|frame| frame.phases_ms = [Some(frame.frame_ms), Some(0.0), Some(0.0), None, None]);
    run
}

fn record(folder: &Path, runs: impl IntoIterator<Item = Run>) -> Results {
    runs.into_iter().for_each(|run| start(folder).unwrap().save(&run).unwrap());
    Results::read(folder).unwrap()
}

fn five(impact_ms: f64) -> Results {
    record(tempfile::tempdir().unwrap().path(), (0..5).map(|number| recording(number, impact_ms)))
}

fn files(folder: &Path) -> [Vec<u8>; 4] {
    ["run.json", "frames.csv", "events.csv", "summary.csv"].map(|file| fs::read(folder.join(file)).unwrap_or_default())
}

#[test]
fn recordings_of_any_length_are_the_runs_of_one_case() {
    let results = five(8.0);
    assert_eq!(results.cases[0].runs(), Vec::from_iter((0..5).map(|number| recording(number, 8.0))));
    let summary = Summary::of(&results.cases[0]);
    let impact = summary.impact().unwrap();
    assert_eq!((impact.frame_ms.value, impact.frame_ms.interval), (8.03125, Some((8.0, 8.0625))));
    assert_eq!((impact.phase_ms(Phase::Script), summary.frames()), (Some(impact.frame_ms), 420.0));
    assert_eq!(summary.events()[0].frame as usize, impact.frame);
}

#[test]
fn a_slower_break_regresses_wherever_in_each_run_it_falls() {
    let compare = |after: &Results| Comparison::of(&five(8.0), after, Rule::default()).unwrap();
    assert_eq!(compare(&five(8.0)).verdict, Judgement::Passed);
    let slower = compare(&five(16.0));
    let regressed = slower.cases[0].metrics.iter().filter(|metric| metric.judgement == Judgement::Regressed);
    let expected =
        [Quantity::Script, Quantity::Frame].map(|it| (it, MetricSpan::Break { number: 1 }, (5, 9), 16.03125));
    assert_eq!(Vec::from_iter(regressed.map(|it| (it.quantity, it.span, it.frames, it.candidate))), expected);

    let missed = Run { events: Vec::new(), ..recording(5, 4.0) };
    let runs = (0..5).map(|number| recording(number, 16.0)).chain([missed]);
    let partly = compare(&record(tempfile::tempdir().unwrap().path(), runs));
    assert!(partly.verdict == Judgement::Inconclusive && partly.obstacles[0] == Obstacle::RecordingsWithoutBreak);
}

#[test]
fn an_unlike_recording_is_refused_with_the_difference_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    record(folder.path(), [recording(0, 8.0)]);
    let before = files(folder.path());
    let refusal = |change: fn(&mut Manifest), method: &str| {
        let (mut manifest, mut case) = (game(), run_id(0).case);
        change(&mut manifest);
        case.method = method.into();
        GameRun::start(folder.path(), manifest, case, variant_name).unwrap_err().to_string()
    };
    for (error, expected) in [
        (refusal(|it| it.program = Some("build 2".into()), "swap"), r#"executable: "build 1" against "build 2""#),
        (refusal(|it| it.host.cpu = "M1".into(), "swap"), r#"processor: "" against "M1""#),
        (refusal(|it| it.profiles[0].target_fps = 30.0, "swap"), r#"target_fps: "50.0" against "30.0""#),
        (refusal(|_| (), "live"), "/ live / deck"),
    ] {
        assert!(error.contains(expected) && error.contains("record into a new folder"), "{error}");
    }
    assert_eq!(files(folder.path()), before);
}

#[test]
fn a_folder_of_other_files_or_of_a_running_game_is_refused() {
    let replays = folder_of(&[recording(0, 8.0)], 1, None);
    assert!(start(replays.path()).unwrap_err().contains("no game recorded"));
    fs::remove_file(replays.path().join("run.json")).unwrap();
    assert!(start(replays.path()).unwrap_err().contains("already holds files"));
    assert_eq!(fs::read_dir(replays.path()).unwrap().count(), 2);

    let folder = tempfile::tempdir().unwrap();
    let running = start(folder.path()).unwrap();
    assert!(start(folder.path()).unwrap_err().contains("another game is recording"));
    running.abandon("it ended at once").unwrap();
    assert_eq!(record(folder.path(), [recording(0, 8.0)]).manifest.caveats(), []);
}

#[test]
fn a_game_killed_while_it_saved_costs_only_its_own_run() {
    let folder = tempfile::tempdir().unwrap();
    record(folder.path(), [recording(0, 8.0)]);
    let killed = start(folder.path()).unwrap();
    let [manifest, ..] = files(folder.path());
    killed.save(&recording(9, 8.0)).unwrap();
    let [_, frames, ..] = files(folder.path());
    fs::write(folder.path().join("run.json"), manifest).unwrap();
    fs::write(folder.path().join("frames.csv"), &frames[..frames.len() - 30]).unwrap();

    let results = record(folder.path(), [recording(1, 8.0)]);
    assert_eq!(results.cases[0].runs(), [recording(0, 8.0), recording(1, 8.0)]);
    assert!(results.manifest.missing.is_empty() && results.manifest.warnings == ["RecordingLost"]);
}

#[test]
fn what_a_user_has_changed_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = |file| folder.path().join(file);
    record(folder.path(), [recording(0, 8.0), recording(1, 8.0)]);
    fs::write(path("summary.csv"), "my notes").unwrap();
    record(folder.path(), [recording(2, 8.0)]);
    assert_eq!(fs::read_to_string(path("summary-edited-1.csv")).unwrap(), "my notes");
    assert!(fs::read_to_string(path("summary.csv")).unwrap().contains(",swap,deck,3,410,"));

    let written = fs::read_to_string(path("frames.csv")).unwrap();
    let (header, rows) = written.split_once('\n').unwrap();
    let reversed = rows.lines().rev().fold(format!("{header}\n"), |text, row| text + row + "\n");
    for edited in [written.replace('\n', "\r\n"), written.replace('\n', ",note\n"), written.trim_end().into(), reversed]
    {
        fs::write(path("frames.csv"), &edited).unwrap();
        assert!(start(folder.path()).unwrap_err().contains("saved by another program"));
        assert_eq!(fs::read_to_string(path("frames.csv")).unwrap(), edited);
    }
}
