//! Imports of made-up captures whose frames are known.

mod generation;
mod running_times;
mod swap_chains;
mod timestamps;
mod tools;
mod unnamed_columns;

use std::fs;

use shatterbench_captures::{Import, ImportOptions};
use shatterbench_results::{Results, Summary, write_summary_csv};
use tempfile::TempDir;

/// A PresentMon capture in which the game's busiest swap chain has frames of 10, 20.5 and 30 ms.
const PRESENTMON: &str = "Application,ProcessID,SwapChainAddress,MsBetweenPresents,MsBetweenAppStart
Game.exe,7,0xA,0,1
dwm.exe,1,0xD,16,1
Game.exe,7,0xA,10,1
Game.exe,7,0xB,99,1
dwm.exe,1,0xD,16,1
Game.exe,7,0xA,NA,1
Game.exe,7,0xA,20.5,1
dwm.exe,1,0xD,16,1
dwm.exe,1,0xD,16,1
Game.exe,7,0xA,30,1
";
const MANGOHUD: &str = "os,cpu,gpu,ram\nArch,Ryzen,Radeon,16\nfps,frametime,cpu_load,elapsed\n";

fn import(texts: &[impl AsRef<[u8]>], process: Option<&str>) -> Result<(Results, TempDir), String> {
    let (inputs, folder) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let paths: Vec<_> = (0..texts.len()).map(|index| inputs.path().join(format!("{index}.csv"))).collect();
    paths.iter().zip(texts).for_each(|(path, text)| fs::write(path, text).unwrap());
    let options = ImportOptions { process: process.map(String::from), scene: None, label: None, target_fps: 50.0 };
    Import::read(&paths, &options).map_err(|error| error.to_string())?.write(folder.path()).unwrap();
    Ok((Results::read(folder.path()).unwrap(), folder))
}

fn runs_ms(results: &Results) -> Vec<Vec<f64>> {
    results.cases[0].runs().iter().map(|run| run.frames.iter().map(|frame| frame.frame_ms).collect()).collect()
}

/// Imports one file, and returns its frame times and its warnings.
#[track_caller]
fn frames_and_warnings(text: &str) -> (Vec<f64>, String) {
    let (results, _) = import(&[text], None).unwrap_or_else(|error| panic!("{error}\n{text}"));
    (runs_ms(&results).remove(0), results.manifest.warnings[1..].join("\n"))
}

#[track_caller]
fn assert_refused(text: &str, expected: &str) {
    let error = import(&[text], None).map(|(results, _)| runs_ms(&results)).expect_err(text);
    assert!(error.contains(expected), "{error}\n{text}");
}

/// Returns frame times a little above `usual_ms`. They step by eighths of a millisecond, so that their sums are exact.
fn jittered(count: usize, usual_ms: f64) -> Vec<f64> {
    (0..count).map(|frame| usual_ms + (frame * 5 % 7) as f64 / 8.0).collect()
}

/// Returns the time at which each of these frames ends.
fn ends_ms(start_ms: f64, frames_ms: &[f64]) -> Vec<f64> {
    let mut now = start_ms;
    let end = |ms: &f64| {
        now += ms;
        now
    };
    frames_ms.iter().map(end).collect()
}

#[test]
fn every_format_gives_the_same_frames() {
    let saved = PRESENTMON.replace(',', ";").replace("20.5", "20,5").replace('\n', "\r\n;;\r\n").to_uppercase();
    for text in [
        PRESENTMON,
        &PRESENTMON.replace("MsBetweenPresents", "msBetweenPresents"),
        &PRESENTMON.replace("MsBetweenPresents", "FrameTime"),
        &format!("{PRESENTMON}Game.exe,7,0xA,1"),
        &format!("{PRESENTMON}Gam"),
        &PRESENTMON.replace("20.5,1", "20.5,1,Micro-Star Co., Ltd."),
        &format!("//GameName=Game\n//Processor=Ryzen\n{PRESENTMON}"),
        &format!("\u{feff}Frame times;;\r\n\r\n{saved}"),
        "Application,SwapChainAddress,CPUBusy,CPUWait\na,1,9,1\na,1,20,0.5\na,1,15,15\n",
        r#"{"Info": {"ProcessName": "Game"}, "Runs": [{"CaptureData": {"MsBetweenPresents": [0, 10, 20.5, 30]}}]}"#,
        &format!("{MANGOHUD}100,10,5,0\n48.8,20.5,5,20500000\n33.3,30,5,50500000\n"),
        &format!("{MANGOHUD}100,10000,5,0\n48.8,20500,5,20500\n33.3,30000,5,50500\n"),
        "frame_ms\n10\n20,5\n30",
        "frame;frametime\n;(µs)\n1;10000\n2;20500\n3;30000\n",
        "frametime\n10 ms\n20500µs\n0.03 s\n",
        "frametime\n10\n20.5\n30\n",
        "frame,frame_ms,frame\n1,10,1\n2,20.5,2\n3,30,3\n",
        "Frame times\nframe_ms\n10\n20.5\n30\n",
        "frames,Frame Time (µs)\n1,10000\n2,20500\n3,30000\n",
        "frame\tframe_time_s\r1\t0.01\r2\t0.0205\r3\t0.03\r",
    ] {
        let (results, _) = import(&[text], None).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(runs_ms(&results), [[10.0, 20.5, 30.0]], "{text}");
        assert!(!results.manifest.warnings.concat().contains("samples"), "{text}");
    }
}

#[test]
fn microseconds_in_windows_1252_are_not_seconds() {
    let files: [&[u8]; 3] =
        [b"Frame Time (\xb5s)\n500\n750\n", b"frametime\n(\xb5s)\n500\n750\n", b"frametime\n500 \xb5s\n750\xb5s\n"];
    assert_eq!(runs_ms(&import(&files, None).unwrap().0), [[0.5, 0.75]; 3]);
}

#[test]
fn a_process_is_chosen_by_name_or_id_and_never_guessed() {
    let two = format!("{PRESENTMON}Editor.exe,9,0xA,5,1\n");
    for name in ["game", "GAME.EXE", "7"] {
        let (results, _) = import(&[&two], Some(name)).unwrap();
        assert_eq!((runs_ms(&results)[0].len(), results.cases[0].id.scene.as_str()), (3, "game"));
    }
    assert!(import(&[&two], None).unwrap_err().contains("dwm.exe (4 frames), Game.exe (3 frames), Editor.exe"));
    assert!(import(&[&two], Some("gaem")).unwrap_err().contains("did you mean `Game.exe`?"));
    assert!(import(&[PRESENTMON, &PRESENTMON.replace("Game", "Other")], None).unwrap_err().contains("--scene"));
}

#[test]
fn what_could_be_misread_is_refused_with_its_cause() {
    for (text, expected) in [
        ("", "is empty"),
        ("frame_ms\n", "holds no frame"),
        ("fps,load\n60,1\n", "no frame-time column; line 1 has `fps`, `load`"),
        ("frame_ms,frametime\n1,1\n", "`frame_ms`, `frametime`"),
        ("frametime\n0.016\n", "no likely frame time"),
        ("frametime\n16000\n", "no likely frame time"),
        ("frame_ms\n16\nfast\n", "0.csv:3: `frame_ms` is \"fast\""),
        ("frame_ms\n-16\n", "0.csv:2:"),
        ("frame_ms\n60 fps\n", "not a time in s, ms, us or ns"),
        ("frame_ms\n[us]\n16\n", "says microseconds, and the column's name says milliseconds"),
        ("frame_ms\n16\nms\n16\n", "0.csv:3:"),
        ("frame_ms\n16\n1e300\n16\n", "to a day"),
        ("frame_ms\n16.5\n1,200\n", "decimal mark"),
        ("n,frame_ms\n1,16,5\n", "has 3 cells"),
        ("n,frame_ms\n1,16\nTotal,16\n", "is not a frame"),
        ("0.1% Min FPS,Average FPS,Average Frame Time\n1,2,3\n", "MangoHud's summary"),
        ("{\"Runs\": [{\"CaptureData\": {\"MsBetweenPresents\": [1,", "not a whole CapFrameX session"),
    ] {
        assert_refused(text, expected);
    }
}

#[test]
fn the_host_is_the_captures_own_and_a_sampled_log_is_named() {
    let (results, folder) = import(&[&format!("{MANGOHUD}100,10,5,0\n100,10,5,100000000\n")], None).unwrap();
    let manifest = results.manifest;
    assert_eq!([manifest.host.cpu, manifest.host.os, manifest.adapter.unwrap().name], ["Ryzen", "Arch", "Radeon"]);
    assert!(manifest.warnings.concat().contains("log_interval=0"));
    let json = fs::read_to_string(folder.path().join("run.json")).unwrap();
    assert!(["\"cores\"", "\"load_ms\"", "\"renderer\""].iter().all(|key| !json.contains(key)), "{json}");
    assert_eq!(import(&[PRESENTMON], None).unwrap().0.manifest.host.cpu, "unknown");
}

#[test]
fn every_figure_of_captures_is_per_run() {
    // A median timeline would drop these spikes, which are in different frames.
    let session = r#"{"Runs": [{"CaptureData": {"MsBetweenPresents": [40, 10]}},
        {"CaptureData": {"MsBetweenPresents": [10, 50, 10, 30]}}]}"#;
    let (results, folder) = import(&[session, "frame_ms\n10\n10\n100\n"], None).unwrap();
    assert_eq!(Summary::of(&results.cases[0]).worst.frame_ms.interval, Some((40.0, 100.0)));
    write_summary_csv(folder.path(), &results.cases).unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    // The middle run's p99 is 30 + 0.97 * 20 ms.
    let row = "game,capture,imported,3,3,40.000000,20.242915,20.000000,20.000000,49.400000,50.000000,,1,,,,,,\n";
    assert!(read("summary.csv").ends_with(row), "{}", read("summary.csv"));
    assert!(read("frames.csv").contains("\ngame,capture,imported,0,1,0.040000,,,,,,10.000000,100.000000,,,,\n"));
}

#[test]
fn a_row_of_units_or_a_unit_in_each_cell_reads_as_the_clean_file_does() {
    let clean = "Application,TimeInMs,MsBetweenPresents,CPU\na,10,9.5,Ryzen\na,20,10,\na,30,900,\na,40,10,\n";
    let expected = import(&[clean], None).unwrap().0;
    assert_eq!((runs_ms(&expected), expected.manifest.host.cpu.as_str()), (vec![vec![9.5, 10.0, 10.0]], "Ryzen"));
    for text in [
        "Application,TimeInMs,MsBetweenPresents,CPU\n,ms,ms,-\na,10,9.5,Ryzen\na,20,10,\na,30,900,\na,40,10,\n",
        "Application;TimeInMs;MsBetweenPresents;CPU\na;10 ms;9,5 ms;Ryzen\na;20ms;10ms\na;30 ms;900 ms\na;40 ms;10 ms\n",
    ] {
        assert_eq!(import(&[text], None).unwrap().0.cases, expected.cases, "{text}");
    }
    for text in ["frametime\nms\n9.5\n", "frametime\n9.5 ms\n"] {
        assert_eq!(frames_and_warnings(text), (vec![9.5], String::new()));
    }
}

#[test]
fn too_many_files_are_refused_before_any_is_read() {
    let options = ImportOptions { process: None, scene: None, label: None, target_fps: 50.0 };
    let error = |names: Vec<String>| {
        let paths: Vec<_> = names.into_iter().map(Into::into).collect();
        Import::read(&paths, &options).unwrap_err().to_string()
    };
    let absent = |count| (0..count).map(|run| format!("absent-{run}.csv"));
    assert!(error(absent(1001).collect()).starts_with("absent-1000.csv: takes the import past its limit"));
    let with_summaries = absent(1000).flat_map(|log| [log.clone(), log.replace(".csv", "_summary.csv")]);
    assert!(error(with_summaries.collect()).starts_with("absent-0.csv: cannot read"));
}

#[test]
fn one_cell_does_not_give_its_unit_to_the_bare_ones_above() {
    let error = import(&["frame_time\n4.1\n4.2\n1.2 s\n"], None).map(drop).unwrap_err();
    assert!(error.contains("those above have no unit"), "{error}");
}

#[test]
fn a_generated_row_that_spans_the_games_frame_repeats_it_whatever_its_timestamp() {
    let row = |frame: u32| {
        let (end, ms) = (20 * frame + 20, 20.0 + f64::from(frame % 3) / 8.0);
        format!("AMD AFMF,{},{ms},{ms}\nApplication,{end},{ms},{ms}\n", end - 10)
    };
    let text =
        "FrameType,TimeInMs,MsBetweenPresents,MsBetweenAppStart\n".to_owned() + &(0..30).map(row).collect::<String>();
    let summary = "Duration,Total Frames,Average FPS\n0.6,30,50\n";
    let (results, _) = import(&[&text, summary], None).unwrap();
    assert_eq!(runs_ms(&results), [(0..30).map(|frame| 20.0 + f64::from(frame % 3) / 8.0).collect::<Vec<_>>()]);
}
