//! Files that give each frame's running time, and files that only look as if they did.

use super::{assert_refused, ends_ms, frames_and_warnings, jittered};

/// Returns sixty frame times, one of which is a hitch.
fn frames_ms() -> Vec<f64> {
    let mut frames_ms = jittered(60, 12.0);
    frames_ms[40] = 180.0;
    frames_ms
}

/// Returns a log with a row for the start of [`frames_ms`], and one for the end of each frame. `row` gets the row's
/// number and its time in milliseconds.
fn log(header: &str, start_ms: f64, row: impl Fn(usize, f64) -> String) -> String {
    let times_ms = [start_ms].into_iter().chain(ends_ms(start_ms, &frames_ms()));
    times_ms.enumerate().fold(format!("{header}\n"), |text, (number, ms)| text + &row(number, ms) + "\n")
}

fn fraps() -> String {
    log("Frame, Time (ms)", 0.0, |frame, ms| format!("{:5}, {ms:9.3}", frame + 1))
}

/// Checks the frames to a microsecond, and returns the warnings.
#[track_caller]
fn assert_frames(text: &str, expected_ms: &[f64]) -> String {
    let (found_ms, warnings) = frames_and_warnings(text);
    assert_eq!(found_ms.iter().map(|ms| (ms * 1000.0).round() / 1000.0).collect::<Vec<_>>(), expected_ms, "{text}");
    warnings
}

#[test]
fn a_frame_is_the_step_of_a_running_time_in_any_unit_and_from_any_start() {
    assert_eq!(assert_frames(&fraps(), &frames_ms()), "");
    assert_eq!(assert_frames(&format!("Frame times\n{}", fraps()), &frames_ms()), "");
    for (unit, per_ms) in [("s", 1e-3), ("ms", 1.0), ("us", 1e3), ("ns", 1e6)] {
        for start_ms in [0.0, 12_000.0, 1.7e12] {
            let row = |frame: usize, ms: f64| format!("{},{}", frame + 900, ms * per_ms);
            for name in ["Time", "timestamp", "elapsed", "t", "Real Time", "frame_time", "dt"] {
                let is_misnamed = ["frame_time", "dt"].contains(&name);
                let warnings = assert_frames(&log(&format!("frame,{name}_{unit}"), start_ms, row), &frames_ms());
                assert_eq!(warnings.contains("read as a running time"), is_misnamed, "{warnings}");
                assert_eq!(warnings.is_empty(), !is_misnamed, "{warnings}");
                let warnings = assert_frames(&log(&format!("Frame #,{name}"), start_ms, row), &frames_ms());
                assert!(warnings.contains("names no unit"), "{warnings}");
            }
        }
    }
}

#[test]
fn a_running_time_needs_no_frame_numbers_if_it_stands_alone_or_other_columns_confirm_its_rows() {
    for name in ["timestamps", "ts", "frame_ms"] {
        let warnings = assert_frames(&log(name, 500.0, |_, ms| ms.to_string()), &frames_ms());
        assert!(warnings.contains("each row was taken for one frame"), "{warnings}");
    }
    for text in [
        log("time_ms,fps", 0.0, |_, ms| format!("{ms},80")),
        log("Application,SwapChainAddress,TimeInMs", 0.0, |_, ms| format!("a.exe,0x1,{ms}\ndwm.exe,0x2,{ms}")),
    ] {
        assert_frames(&text, &frames_ms());
    }
    assert_refused(&log("time_ms,cpu_load", 0.0, |_, ms| format!("{ms},35")), "nothing shows that each row is one");
}

#[test]
fn a_time_of_day_is_a_running_time_and_passes_midnight() {
    let row = |frame, ms: f64| match ms < 60_000.0 {
        true => format!("{frame},2025-01-31T23:59:{:09.6}+01:00", ms / 1000.0),
        false => format!("{frame},2025-02-01T00:00:{:09.6}+01:00", ms / 1000.0 - 60.0),
    };
    assert_eq!(assert_frames(&log("frame,timestamp", 59_800.0, row), &frames_ms()), "");
}

#[test]
fn rows_that_were_reversed_give_the_same_frames() {
    for text in [fraps(), log("frame_ms", 0.0, |_, ms| ms.to_string())] {
        let (header, rows) = text.split_once('\n').unwrap();
        assert_frames(&format!("{header}\n{}\n", rows.lines().rev().collect::<Vec<_>>().join("\n")), &frames_ms());
    }
}

#[test]
fn a_missing_row_or_time_makes_no_long_frame() {
    let expected_ms = [&frames_ms()[..19], &frames_ms()[21..]].concat();
    for gap in ["", "20,NA"] {
        let text =
            log("frame,time_ms", 0.0, |frame, ms| if frame == 20 { gap.into() } else { format!("{frame},{ms}") });
        let warnings = assert_frames(&text, &expected_ms);
        assert!(warnings.contains("a hitch may be missing: 1 (the first at line 23)"), "{warnings}");
    }
    let late =
        log("frame,frame_ms", 9000.0, |frame, ms| if frame == 0 { "0,".into() } else { format!("{frame},{ms}") });
    assert_frames(&late, &frames_ms()[1..]);
    assert!(assert_frames(&format!("{}   62,     9", fraps()), &frames_ms()).contains("line 63, which was left out"));
}

#[test]
fn samples_and_fixed_time_steps_are_not_frames_under_any_name() {
    for name in ["time_ms", "frame_ms"] {
        let table = |more: &str, row: &dyn Fn(usize, f64) -> String| log(&format!("{name}{more}"), 0.0, row);
        let timer_ms = |row: usize| 100.0 * row as f64 + (row * 5 % 7) as f64 / 8.0;
        for (text, expected) in [
            (table(",frame", &|row, ms| format!("{ms},{}", 2 * row)), "the rows are samples"),
            (table(",fps", &|_, ms| format!("{ms},144")), "every 12.4 ms at 144 FPS, so the rows are samples"),
            (table("", &|row, _| timer_ms(row).to_string()), "the rows are samples"),
            (table(",frame", &|row, _| format!("{},{row}", timer_ms(row))), "the rows are samples"),
            (table(",frame", &|row, _| format!("{},{row}", row as f32 / 0.06)), "fixed time step"),
            (table(",frame", &|row, _| format!("{:.0},{row}", row as f64 / 0.06)), "fixed time step"),
            (table(",frame", &|row, ms| format!("{},{row}", (ms / 20.0).floor() * 20.0)), "stands still"),
            (table(",frame", &|row, ms| format!("{},{row}", ms / 1000.0)), "no likely frame in milliseconds"),
            (table(",frame", &|row, ms| format!("{},{}", ms % 600.0, row % 41)), "goes back at line 43"),
        ] {
            assert_refused(&text, expected);
        }
    }
    // A sample each second could be a frame each millisecond, and ticks of 100 ns could be microseconds.
    assert_refused(&log("frame,time", 0.0, |row, ms| format!("{row},{}", row as f64 + ms / 1e4)), "a unit that can");
    assert_refused(&log("frame,time", 0.0, |row, ms| format!("{row},{}", ms * 1e4)), "a unit that can");
    assert_refused(&log("frame,time_s,real_time_s", 0.0, |row, ms| format!("{row},{ms},{ms}")), "several columns");
    assert_refused("frame,time_ms\n1,5\n", "two frames in a row");
}

#[test]
fn frame_times_are_not_taken_for_a_running_time() {
    let column = |header: &str, rows: Vec<String>| format!("{header}\n{}\n", rows.join("\n"));
    let ramp_ms: Vec<f64> = (0..40).map(|frame| 30.0 + f64::from(2 * frame) + f64::from(frame % 3) / 8.0).collect();
    let rows = ends_ms(0.0, &ramp_ms).into_iter().zip(&ramp_ms).map(|(end, ms)| format!("{},{ms}", end / 1000.0));
    assert_eq!(assert_frames(&column("time,frame_ms", rows.collect()), &ramp_ms), "");

    let sorted_ms = ends_ms(10.0, &[0.0, 0.125, 0.0, 0.5].repeat(10));
    let warnings = assert_frames(&column("frame_ms", sorted_ms.iter().map(f64::to_string).collect()), &sorted_ms);
    assert!(warnings.contains("in order of size"), "{warnings}");

    let climbing_ms = ends_ms(16.0, &jittered(40, 0.5));
    for frames_ms in [&climbing_ms[..6], &climbing_ms] {
        assert_frames(&column("frame_ms", frames_ms.iter().map(f64::to_string).collect()), frames_ms);
    }

    // Some benchmarks write the time of one physics step under the header that FRAPS has.
    let durations = log("Frame, Time (ms)", 0.0, |frame, _| format!("{frame}, {}", frames_ms()[frame % 60]));
    assert_refused(&durations, "rises and falls, so it is no running time");
    assert_eq!(frames_and_warnings("Date,Time,Map,Mode\n1 May,12:00,a,b\nframe_ms\n10\n").0, [10.0]);
}

#[test]
fn frame_times_that_are_fixed_or_sampled_are_said_to_be() {
    assert_refused(&log("frame,dt_s", 0.0, |frame, _| format!("{frame},0.02")), "20.000 ms in every row");
    assert!(frames_and_warnings(&log("frame_ms", 0.0, |_, _| "20".into())).1.contains("as a fixed time step is"));
    for (header, step) in [("frame,frame_ms", 60), ("time_s,frame_ms", 1)] {
        let text = log(header, 0.0, |row, _| format!("{},{}", row * step, frames_ms()[row % 60]));
        assert!(frames_and_warnings(&text).1.contains("its rows are samples"), "{text}");
    }
}

#[test]
fn advice_to_rename_a_column_says_what_it_has_to_hold() {
    assert_refused("FPS\n60\n59\n", "cannot be read as frames under any name");
    assert_refused("n,gpu_ms\n1,4\n", "the CPU's or GPU's part of a frame would give a wrong frame rate");
    // A running time is read correctly under each of the names that the advice suggests.
    let named = |name: &str| log(&format!("frame,{name}"), 0.0, |frame, ms| format!("{frame},{ms}"));
    assert_refused(&named("Zeit"), "Name a running time `elapsed_ms`");
    for name in ["elapsed_ms", "frame_ms", "MsBetweenPresents"] {
        assert_frames(&named(name), &frames_ms());
    }
}
