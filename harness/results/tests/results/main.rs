//! Result folders and their figures, on made-up runs whose answers are known.

mod calibrating;
mod comparing;
mod costs;
mod counting;
mod differences;
mod disturbances;
mod emulating;
mod figures;
mod files;
mod pairing;
mod ratios;
mod recordings;
mod searching;
mod statistics;
mod stored_scenes;
mod traces;
mod tuning;

use shatterbench_results::{
    CaseId, Event, EventKind, FORMAT, Frame, Manifest, MethodRecord, ProfileRecord, Run, RunId, SceneRecord, Writer,
};
use tempfile::TempDir;

/// Text that a spreadsheet or a CSV reader could take for something else.
const SCENE: &str = "=SUM(1;2), \"fenêtre\"";

fn run_id(run: u32) -> RunId {
    RunId { case: CaseId { scene: SCENE.into(), method: "swap".into(), profile: "deck".into() }, run }
}

fn broke(frame: u32, cause: &str, object: &str, depth: u32, pieces: u32) -> Event {
    let (depth, pieces, cause) = (Some(depth), Some(pieces), Some(cause.into()));
    Event { frame, kind: EventKind::Break, object: object.into(), position: [0.5, -1.0, 2.0], depth, pieces, cause }
}

/// Makes a run in which a quarter of each frame is script, a quarter physics and half render.
fn run_of(frames_ms: &[f64], break_frame: Option<u32>) -> Run {
    let frame = |(index, &frame_ms): (usize, &f64)| Frame {
        time_s: index as f64 / 4.0,
        phases_ms: [Some(frame_ms / 4.0), Some(frame_ms / 4.0), Some(frame_ms / 2.0), None, Some(0.0)],
        frame_ms,
        raw_frame_ms: Some(frame_ms),
        bodies: Some(index as u32),
        awake_bodies: Some(0),
        triangles: Some(1200),
    };
    let event = |frame| broke(frame, "shot.0", "-pane", 0, 15);
    Run {
        frames: frames_ms.iter().enumerate().map(frame).collect(),
        events: break_frame.map(event).into_iter().collect(),
        ..Run::default()
    }
}

/// Makes a manifest with one case and a budget of 20 ms.
fn manifest(headroom_ms: Option<f64>) -> Manifest {
    Manifest {
        format: FORMAT,
        scenes: vec![SceneRecord { name: SCENE.into(), ..SceneRecord::default() }],
        methods: vec![MethodRecord { name: "swap".into(), ..MethodRecord::default() }],
        profiles: vec![ProfileRecord {
            name: "deck".into(),
            target_fps: 50.0,
            headroom_ms,
            ..ProfileRecord::default()
        }],
        ..Manifest::default()
    }
}

/// Writes a folder with `planned` runs, of which `runs` have finished.
fn folder_of(runs: &[Run], planned: u32, headroom_ms: Option<f64>) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mut writer =
        Writer::create(folder.path(), manifest(headroom_ms), &(0..planned).map(run_id).collect::<Vec<_>>()).unwrap();
    for (number, run) in (0..).zip(runs) {
        writer.add_run(&run_id(number), run).unwrap();
    }
    folder
}
