use super::{ends_ms, frames_and_warnings, jittered};

const HEADER: &str = "SwapChainAddress,FrameType,TimeInMs,MsBetweenPresents,MsBetweenAppStart,MsUntilDisplayed\n";

/// Returns a capture with `rows` for each rendered frame. `rows` gets the frame's end and its duration, in
/// milliseconds.
fn capture(header: &str, rendered_ms: &[f64], rows: impl Fn(f64, f64) -> String) -> String {
    ends_ms(0.0, rendered_ms).iter().zip(rendered_ms).fold(header.to_owned(), |text, (end, ms)| text + &rows(*end, *ms))
}

#[test]
fn only_rendered_frames_count_and_the_displayed_rate_is_given() {
    // The mean of these frames is 25 ms.
    let rendered_ms = jittered(21, 24.625);
    let repeated = |end, ms| format!("1,AMD AFMF,{end},{ms},0,5\n1,Application,{end},{ms},{ms},5\n");
    let presented = |end: f64, ms: f64| {
        format!("1,Intel XeSS-FG,{},{1},0,5\n1,Application,{end},{1},{ms},5\n", end - ms / 2.0, ms / 2.0)
    };
    let in_bursts = |end: f64, ms: f64| {
        format!("1,{},{},4\n1,{},0.25,4\n1,{},0.25,4\n1,{end},0.25,4\n", end - 0.75, ms - 0.75, end - 0.5, end - 0.25)
    };
    let version_2 = |end: f64, ms: f64| format!("1,AMD_AFMF,{},0\n1,Application,{},{ms}\n", end - 1.0, end - ms);
    for (text, displayed_fps) in [
        (capture(HEADER, &rendered_ms, repeated), 80),
        (capture(HEADER, &rendered_ms, presented), 80),
        (capture(HEADER, &rendered_ms, repeated).replace("AFMF,24.625,", "AFMF,NA,"), 80),
        (capture(HEADER, &rendered_ms, repeated).replace("AMD AFMF", "Application"), 80),
        (capture(HEADER, &rendered_ms, presented).replace(",0,5\n", ",0,NA\n"), 40),
        (capture(HEADER, &rendered_ms, |end, ms| format!("1,AMD AFMF,{end},{ms},0,5\n") + &repeated(end, ms)), 120),
        (capture(&HEADER.replace("TimeInMs", "Other"), &rendered_ms, repeated), 80),
        (capture(&HEADER.replace("TimeInMs", "Other"), &rendered_ms, presented), 80),
        (capture("SwapChainAddress,FrameType,CPUStartTime,FrameTime\n", &rendered_ms, version_2), 80),
        (capture("SwapChainAddress,TimeInMs,MsBetweenPresents,Frame Gen Multiplier\n", &rendered_ms, in_bursts), 160),
    ] {
        let (frames_ms, warnings) = frames_and_warnings(&text);
        assert_eq!(frames_ms, rendered_ms, "{text}");
        let rates = format!("40.0 FPS; with the generated ones, {displayed_fps}.0 FPS were displayed");
        assert!(warnings.contains(&rates) && warnings.lines().count() == 1, "{warnings}\n{text}");
    }
}

#[test]
fn generation_may_start_before_the_capture_and_stop_within_it() {
    let rows = "1,Application,10,10,20,5
1,Intel XeSS-FG,21,11,0,5
1,Application,32,11,22,5
1,Intel XeSS-FG,42,9000,0,5
1,Application,52,10,20,5
1,Application,67,15,15,5
1,Application,82,15,15,5
1,Intel XeSS-FG,92,10,0,5
";
    assert_eq!(frames_and_warnings(&format!("{HEADER}{rows}")).0, [20.0, 22.0, 15.0, 15.0]);
}

#[test]
fn a_plain_files_frame_type_is_ignored() {
    assert_eq!(frames_and_warnings("frame_type,frame_ms\nquiet,10\nimpact,30\n"), (vec![10.0, 30.0], String::new()));
}

#[test]
fn equal_frames_under_a_rounded_timestamp_are_not_one_present() {
    let rows = ["10", "11", "11", "12"].map(|ms| format!("1,Application,2.46696E+12,{ms},{ms},5\n")).concat();
    assert_eq!(frames_and_warnings(&format!("{HEADER}{rows}")), (vec![10.0, 11.0, 11.0, 12.0], String::new()));
}
