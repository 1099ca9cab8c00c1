//! CapFrameX's JSON sessions, which hold one process and one or more runs.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};
use shatterbench_results::ResultsError;

use crate::clock::{Clock, Edge};
use crate::stream::{Present, Stream};
use crate::{Capture, generation, process, swap_chains, timestamps, units};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct SessionFile {
    info: Option<Map<String, Value>>,
    runs: Vec<SessionRun>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct SessionRun {
    capture_data: CaptureData,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct CaptureData {
    ms_between_presents: Vec<Value>,
    time_in_seconds: Option<Vec<Value>>,
}

/// Reads a CapFrameX session. `wanted` is the process that the user asked for.
pub(crate) fn read(path: &Path, text: &str, wanted: Option<&str>) -> Result<Capture, ResultsError> {
    let refuse =
        |cause: String| ResultsError::invalid(path, cause, "give a session as CapFrameX saved it, or a CSV file");
    let session: SessionFile =
        serde_json::from_str(text).map_err(|error| refuse(format!("is not a whole CapFrameX session: {error}")))?;
    if session.runs.is_empty() {
        return Err(refuse("the session has no runs".into()));
    }
    let info = session.info.unwrap_or_default();
    let process = info.get("ProcessName").and_then(Value::as_str).filter(|name| !name.trim().is_empty());
    let mut capture = Capture { process: process.map(String::from), ..Capture::default() };
    for (name, value) in &info {
        capture.machine.record_part(name, value.as_str().unwrap_or_default());
    }
    for (run, SessionRun { capture_data }) in session.runs.into_iter().enumerate() {
        let CaptureData { ms_between_presents: times, time_in_seconds } = capture_data;
        let column = format!("Runs[{run}].CaptureData.MsBetweenPresents");
        let stamps = time_in_seconds.filter(|stamps| stamps.len() == times.len()).unwrap_or_default();
        let mut stream = Stream::new([process.unwrap_or_default().into(), String::new(), String::new()]);
        for (frame, value) in times.iter().enumerate() {
            let ms = match value.as_f64() {
                Some(ms) if ms >= 0.0 => ms,
                None if value.is_null() || value == "NaN" => 0.0,
                _ => return Err(refuse(format!("`{column}[{frame}]` is not a time of 0 or more"))),
            };
            stream.push(Present::new(frame as u64, ms, stamps.get(frame).and_then(Value::as_f64)));
        }
        if stream.timed_rows() == 0 {
            return Err(refuse(format!("`Runs[{run}]` holds no frame with a time above 0")));
        }
        let notes = &mut capture.notes;
        let mut presents = swap_chains::join(process::choose(path, vec![stream], wanted, notes)?, notes);
        timestamps::check(&mut presents, Clock::Time(Edge::End), &format!("run {run}, frame"), notes);
        let frames_ms = generation::rendered_frames(&presents, notes);
        units::check_possible(path, &column, &frames_ms)?;
        capture.runs_ms.push(frames_ms);
    }
    Ok(capture)
}
