use super::{ends_ms, frames_and_warnings, jittered};

/// One swap chain's frames: its cells for process ID and address, the time at which the frames start, and their times.
type ChainFrames<'a> = (&'a str, f64, &'a [f64]);

fn capture(clock: &str, chains: &[ChainFrames]) -> String {
    let mut rows: Vec<(f64, String)> = Vec::new();
    for (chain, start_ms, frames_ms) in chains {
        let frames = ends_ms(*start_ms, frames_ms).into_iter().zip(*frames_ms);
        rows.extend(frames.map(|(end, ms)| (end, format!("Game.exe,{chain},{end},{ms}\n"))));
    }
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    let header = format!("Application,ProcessID,SwapChainAddress,{clock},MsBetweenPresents\n");
    rows.into_iter().fold(header, |text, (_, row)| text + &row)
}

#[test]
fn chains_that_follow_one_another_are_one_run_beside_one_that_overlaps() {
    let (fast, slow, overlay) = (jittered(50, 8.0), jittered(20, 30.0), jittered(60, 17.0));
    let switch_ms = fast.iter().sum();
    for clock in ["TimeInMs", "NoClock"] {
        let mut chains = vec![("7,0xA", 0.0, &fast[..]), ("7,0xB", switch_ms, &slow)];
        let (frames_ms, warnings) = frames_and_warnings(&capture(clock, &chains));
        assert_eq!(frames_ms, [&fast[..], &slow].concat());
        assert!(warnings.ends_with("are one run (0xA with 50 frames, 0xB with 20 frames)."), "{warnings}");

        // The overlay has more frames than either chain, and fewer than both together.
        chains.push(("7,0xC", 0.0, &overlay));
        let (frames_ms, warnings) = frames_and_warnings(&capture(clock, &chains));
        assert_eq!(frames_ms, [&fast[..], &slow].concat());
        assert!(warnings.contains("left out: 60"), "{warnings}");
    }
}

#[test]
fn an_address_that_comes_back_does_not_count_its_absence_as_a_frame() {
    let (fast, slow) = (jittered(30, 8.0), jittered(20, 30.0));
    let away_ms = slow.iter().sum::<f64>() + 8.0;
    let returning = [&fast[..], &[away_ms], &fast].concat();
    let text = capture("TimeInMs", &[("7,0xA", 0.0, &returning), ("7,0xB", fast.iter().sum(), &slow)]);
    assert_eq!(frames_and_warnings(&text).0, [&fast[..], &slow, &fast].concat());
}

#[test]
fn overlapping_chains_other_processes_and_untraced_presents_stay_apart() {
    let (game, other) = (jittered(50, 8.0), jittered(30, 8.0));
    for (chain, start_ms) in [("7,0xB", 300.0), ("7,0xB", 50.0), ("8,0xB", 500.0), ("7,0x0000", 500.0)] {
        let text = capture("TimeInMs", &[("7,0xA", 0.0, &game), (chain, start_ms, &other)]);
        let (frames_ms, warnings) = frames_and_warnings(&text);
        assert_eq!(frames_ms, game, "{chain}");
        assert!(warnings.contains("left out: 30"), "{warnings}");
    }
}
