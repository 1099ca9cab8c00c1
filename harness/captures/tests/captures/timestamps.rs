use super::{MANGOHUD, ends_ms, frames_and_warnings, jittered};

const BOGUS_MS: f64 = 40_000.0;
const CONTRADICTED: &str = "timestamps contradict their frame time: 1 (";

/// Returns the same frames in each format that has timestamps. The timestamps follow `true_ms`, and the rows say
/// `stated_ms`.
fn formats(start_ms: f64, true_ms: &[f64], stated_ms: &[f64]) -> Vec<String> {
    let ends = ends_ms(start_ms, true_ms);
    let table = |header: &str, row: &dyn Fn(f64, f64) -> String| {
        ends.iter().zip(stated_ms).fold(header.to_owned(), |text, (end, ms)| text + &row(*end, *ms) + "\n")
    };
    let seconds: Vec<f64> = ends.iter().map(|end| end / 1000.0).collect();
    let run = serde_json::json!({"CaptureData": {"MsBetweenPresents": stated_ms, "TimeInSeconds": seconds}});
    vec![
        table("TimeInSeconds,MsBetweenPresents\n", &|end, ms| format!("{},{ms}", end / 1000.0)),
        table("TimeInMs,MsBetweenPresents\n", &|end, ms| format!("{end},{ms}")),
        table("TimeInQPC,MsBetweenPresents\n", &|end, ms| format!("{},{ms}", end * 3000.0)),
        // PresentMon 2 works a frame's start out from the same wrong time.
        table("SwapChainAddress,CPUStartTime,FrameTime\n", &|end, ms| format!("0x1,{},{ms}", end - ms)),
        table(MANGOHUD, &|end, ms| format!("{},{ms},5,{}", 1000.0 / ms, end * 1e6)),
        table(MANGOHUD, &|end, ms| format!("{},{},5,{}", 1000.0 / ms, ms * 1000.0, end * 1000.0)),
        table("time_s,frame_ms\n", &|end, ms| format!("{},{ms}", end / 1000.0)),
        serde_json::json!({"Runs": [run]}).to_string(),
    ]
}

fn with(frames_ms: &[f64], row: usize, ms: f64) -> Vec<f64> {
    let mut changed = frames_ms.to_vec();
    changed[row] = ms;
    changed
}

fn without(frames_ms: &[f64], row: usize) -> Vec<f64> {
    [&frames_ms[..row], &frames_ms[row + 1..]].concat()
}

#[test]
fn a_contradicted_frame_time_is_left_out_in_any_row_and_format() {
    let true_ms = jittered(40, 12.0);
    for (row, stated_ms) in [(0, BOGUS_MS), (0, 300.0), (1, BOGUS_MS), (17, BOGUS_MS), (39, BOGUS_MS), (17, 1.8e13)] {
        for text in formats(0.0, &true_ms, &with(&true_ms, row, stated_ms)) {
            let (frames_ms, warnings) = frames_and_warnings(&text);
            assert_eq!(frames_ms, without(&true_ms, row), "{text}");
            assert!(warnings.contains(CONTRADICTED) && !warnings.contains("samples"), "{warnings}\n{text}");
        }
    }
}

#[test]
fn a_frame_time_is_judged_by_its_neighbours_far_from_the_clocks_zero() {
    let true_ms = jittered(40, 12.0);
    for stated_ms in [BOGUS_MS, 45.0] {
        for text in formats(9e6, &true_ms, &with(&true_ms, 20, stated_ms)) {
            assert_eq!(frames_and_warnings(&text).0, without(&true_ms, 20), "{text}");
        }
    }
    let [short, first] = [(20, 0.125), (0, BOGUS_MS)].map(|(row, ms)| formats(9e6, &true_ms, &with(&true_ms, row, ms)));
    let (frames_ms, warnings) = frames_and_warnings(&short[0]);
    assert_eq!(frames_ms, without(&true_ms, 20));
    assert!(warnings.contains("(0.12 ms at line 22)"), "{warnings}");
    let (frames_ms, warnings) = frames_and_warnings(&first[2]);
    assert_eq!(frames_ms, true_ms[1..]);
    assert!(warnings.contains("no timestamp confirms"), "{warnings}");
}

#[test]
fn a_confirmed_hitch_stays_in_any_row_and_format() {
    for (row, hitch_ms) in [(0, 4000.0), (1, 4000.0), (17, BOGUS_MS), (17, 45.0), (39, 900.0)] {
        let true_ms = with(&jittered(40, 12.0), row, hitch_ms);
        for text in formats(0.0, &true_ms, &true_ms) {
            let (frames_ms, warnings) = frames_and_warnings(&text);
            assert_eq!(frames_ms, true_ms, "{text}");
            assert!(!warnings.contains("rows"), "{warnings}\n{text}");
        }
    }
}

#[test]
fn dates_are_timestamps_too_and_pass_midnight() {
    let text = "TimeInDateTime,MsBetweenPresents
2025-1-31 23:59:59.900000000,10
2025-1-31 23:59:59.910000000,10
2025-2-1 0:00:00.110000000,200
2025-2-1 0:00:00.120000000,200
2025-2-1 0:00:00.130000000,10
";
    assert_eq!(frames_and_warnings(text).0, [10.0, 10.0, 200.0, 10.0]);
}

#[test]
fn a_clock_that_cannot_judge_the_frames_takes_no_hitch_away() {
    let true_ms = with(&jittered(60, 16.25), 30, 120.0);
    let ends = ends_ms(0.0, &true_ms);
    let table = |header: &str, stamp: &dyn Fn(usize) -> f64| {
        (0..60).fold(header.to_owned(), |text, row| format!("{text}\n{},{}", stamp(row), true_ms[row]))
    };
    for text in [
        table("time,frame_ms", &|row| row as f64 / 60.0),
        table("time,frame_ms", &|row| row as f64),
        table("timestamp,frame_ms", &|row| ends[row] - true_ms[row]),
        table("TimeInSeconds,MsBetweenPresents", &|row| (ends[row] / 1000.0).round()),
        table("TimeInSeconds,MsBetweenPresents", &|row| (ends[row] / 10.0).round() / 100.0),
        table("TimeInQPC,MsBetweenPresents", &|_| 2.46696e12),
    ] {
        assert_eq!(frames_and_warnings(&text), (true_ms.clone(), String::new()), "{text}");
    }
}

#[test]
fn missing_rows_are_named_and_the_rest_stay() {
    let text = "TimeInMs,MsBetweenPresents\n10,10\n20,10\n30,10\n90,10\n100,10\n110,10\n";
    let (frames_ms, warnings) = frames_and_warnings(text);
    assert_eq!(frames_ms, [10.0; 6]);
    assert!(warnings.contains("fill only 50%"), "{warnings}");

    let stated_ms = jittered(100, 12.0);
    let (frames_ms, warnings) = frames_and_warnings(&formats(0.0, &with(&stated_ms, 70, 112.0), &stated_ms)[0]);
    assert_eq!(frames_ms, stated_ms);
    assert!(warnings.contains("no frame accounts for 100 ms of its timestamps at line 72"), "{warnings}");
}

#[test]
fn a_sampled_log_keeps_a_hitch_that_its_samples_waited_through() {
    let log = |frames_ms: &[f64]| {
        let row = |(row, ms): (usize, &f64)| format!("{},{ms},5,{}\n", 1000.0 / ms, (row + 100) * 100_000_000);
        MANGOHUD.to_owned() + &frames_ms.iter().enumerate().map(row).collect::<String>()
    };
    let waited = [10.0, 11.0, 12.0, 12.0, 12.0, 320.0, 10.0, 11.0];
    assert_eq!(frames_and_warnings(&log(&waited)).0, waited);
    let went_on = [10.0, 11.0, 12.0, 10.0, 11.0, 320.0, 10.0, 11.0];
    assert_eq!(frames_and_warnings(&log(&went_on)).0, without(&went_on, 5));
}

#[test]
fn a_burst_after_a_missing_row_is_not_too_short() {
    let true_ms: Vec<f64> = (0..60).map(|row| if row % 3 == 1 { 0.125 } else { 16.0 }).collect();
    let text = &formats(0.0, &true_ms, &true_ms)[0];
    let thinned: String =
        text.split_inclusive('\n').enumerate().filter(|(line, _)| *line != 31).map(|row| row.1).collect();
    assert_eq!(frames_and_warnings(&thinned).0, without(&true_ms, 30));
}

fn plain(stamps_ms: &[f64], stated_ms: &[f64], decimals: usize) -> String {
    let rows = stamps_ms.iter().zip(stated_ms).map(|(stamp, ms)| format!("{:.decimals$},{ms}\n", stamp / 1000.0));
    "time,frame_ms\n".to_owned() + &rows.collect::<String>()
}

#[test]
fn a_clock_in_whole_milliseconds_still_contradicts_a_row() {
    let true_ms: Vec<f64> = (0..200).map(|frame| 10.0 + (f64::from(frame) / 9.0).sin() / 4.0).collect();
    let text = plain(&ends_ms(0.0, &true_ms), &with(&true_ms, 90, BOGUS_MS), 3);
    assert_eq!(frames_and_warnings(&text).0.len(), 199);
}

#[test]
fn a_hitch_stays_where_the_clock_is_game_time() {
    let true_ms = with(&(0..60).map(|frame| 16.0 + f64::from(frame * 5 % 7) / 256.0).collect::<Vec<_>>(), 30, 800.0);
    let fixed_step = ends_ms(0.0, &[16.01; 60]);
    assert_eq!(frames_and_warnings(&plain(&fixed_step, &true_ms, 6)).0.iter().filter(|ms| **ms == 800.0).count(), 1);
    let (frames_ms, warnings) = frames_and_warnings(&plain(&ends_ms(0.0, &with(&true_ms, 30, 333.0)), &true_ms, 7));
    assert_eq!((frames_ms.len(), frames_ms[30]), (60, 800.0));
    assert!(warnings.contains("800.00 ms at line 32 is kept"), "{warnings}");
}

#[test]
fn captures_that_were_joined_are_each_checked_against_their_own_clock() {
    let (first, second) = (with(&jittered(40, 12.0), 9, 300.0), jittered(40, 12.0));
    let stamps = [ends_ms(0.0, &first), ends_ms(0.0, &second)].concat();
    let stated = [first.clone(), with(&second, 20, BOGUS_MS)].concat();
    let rows: String = stamps.iter().zip(stated).map(|(stamp, ms)| format!("{stamp},{ms}\n")).collect();
    assert_eq!(
        frames_and_warnings(&format!("TimeInMs,MsBetweenPresents\n{rows}")).0,
        [first, without(&second, 20)].concat()
    );
}

#[test]
fn a_first_row_is_checked_against_the_games_own_time_or_else_warned_of() {
    let true_ms = jittered(40, 12.0);
    let cells = ends_ms(3000.0, &true_ms).into_iter().zip(with(&true_ms, 0, 900.0)).zip(&true_ms);
    let rows: String = cells.map(|((stamp, stated), game)| format!("{stamp},{stated},{game}\n")).collect();
    assert_eq!(frames_and_warnings(&format!("TimeInMs,MsBetweenPresents,MsBetweenAppStart\n{rows}")).0, true_ms[1..]);
    let (frames_ms, warnings) = frames_and_warnings(&format!("TimeInMs,MsBetweenPresents,Other\n{rows}"));
    assert!(frames_ms[0] == 900.0 && warnings.contains("no timestamp confirms it"), "{warnings}");
}
