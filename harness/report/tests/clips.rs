//! Clips of made-up frames, decoded again.

use std::io::Cursor;
use std::ops::Range;

use image::{ImageFormat, Rgb, RgbImage};
use shatterbench_report::clip::{Clip, ClipError, PlaybackRate, Reel, Schedule};

const LIVE: PlaybackRate = PlaybackRate { slow: 1.0, max_fps: 50 };

/// A picture as a browser shows it, and its delay.
struct Shown {
    picture: RgbImage,
    delay_cs: u32,
    /// The number of the picture's pixels that the file stores.
    drawn: usize,
}

fn encode(schedule: &Schedule, draw: impl Fn(u32) -> RgbImage) -> Vec<u8> {
    let png = |frame: u32| {
        let mut png = Cursor::new(Vec::new());
        draw(frame).write_to(&mut png, ImageFormat::Png).unwrap();
        (frame, png.into_inner())
    };
    let reels = [Reel { caption: "secret".into(), frames: schedule.frames_of(0).into_iter().map(png).collect() }];
    let size = draw(0).dimensions().into();
    Clip { reels: &reels, size, schedule, footnote: "secret", font: &[] }.encode(|| true).unwrap()
}

fn decode(file: &[u8]) -> Vec<Shown> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(file).unwrap();
    let mut picture = RgbImage::new(decoder.width().into(), decoder.height().into());
    let mut all = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        assert!(frame.palette.is_none() && frame.dispose == gif::DisposalMethod::Keep && frame.delay >= 2);
        let ([left, top, width], mut drawn) = ([frame.left, frame.top, frame.width].map(u32::from), 0);
        for (at, [rgb @ .., _]) in (0..).zip(frame.buffer.as_chunks::<4>().0).filter(|(_, pixel)| pixel[3] > 0) {
            picture.put_pixel(left + at % width, top + at / width, Rgb(*rgb));
            drawn += 1;
        }
        all.push(Shown { picture: picture.clone(), delay_cs: frame.delay.into(), drawn });
    }
    all
}

/// Encodes a clip in which the position of one lit pixel gives the frame number, and returns each picture's frame,
/// start and delay.
fn played(timeline_ms: Vec<f64>, frames: Range<u32>, rate: PlaybackRate) -> Vec<[u32; 3]> {
    let numbered = |frame| RgbImage::from_fn(64, 64, |x, y| Rgb([if y * 64 + x == frame { 255 } else { 0 }; 3]));
    let mut time_cs = 0;
    let place = |Shown { picture, delay_cs, .. }: Shown| {
        time_cs += delay_cs;
        [picture.pixels().position(|pixel| pixel[0] > 0).unwrap() as u32, time_cs - delay_cs, delay_cs]
    };
    decode(&encode(&Schedule::new(&[timeline_ms], frames, rate).unwrap(), numbered)).into_iter().map(place).collect()
}

fn length_cs(played: &[[u32; 3]]) -> u32 {
    played.iter().map(|[.., delay_cs]| delay_cs).sum()
}

#[test]
fn a_minute_lasts_a_minute_and_no_picture_drifts() {
    for (slow, max_fps) in [(1.0, 50), (1.0, 30), (1.3, 50), (4.0, 12), (7.0, 50)] {
        let played = played(Vec::new(), 0..3600, PlaybackRate { slow, max_fps });
        assert_eq!(f64::from(length_cs(&played)), 6000.0 * slow);
        assert!(played.len() as f64 <= 60.0 * slow * f64::from(max_fps));
        for [frame, start_cs, _] in played {
            let late_cs = f64::from(start_cs) - f64::from(frame) * slow / 0.6;
            assert!((-0.51..slow / 0.6).contains(&late_cs), "frame {frame} is {late_cs} late");
        }
    }
}

#[test]
fn a_hitch_freezes_the_picture_before_it() {
    let mut timeline_ms = vec![4.0; 120];
    // Frame 33 misses 14 refreshes, and is shown at the 15th.
    timeline_ms[33] = 240.0;
    let live = played(timeline_ms.clone(), 0..120, LIVE);
    assert_eq!(length_cs(&live), 223);
    let long: Vec<_> = live.iter().filter(|[.., delay_cs]| *delay_cs > 3).collect();
    assert!(matches!(long[..], [[32, 53..=54, 24..=25]]), "{long:?}");

    let slowed = played(timeline_ms, 31..35, PlaybackRate { slow: 6.0, ..LIVE });
    assert_eq!(slowed, [[31, 0, 10], [32, 10, 150], [33, 160, 10], [34, 170, 10]]);
}

#[test]
fn a_frame_waits_for_the_next_refresh() {
    // The clip has 299 waits for a next frame, and one refresh of the last frame.
    for (frame_ms, refreshes) in [(0.1, 300.0), (16.6, 300.0), (16.7, 599.0), (33.3, 599.0), (40.0, 898.0)] {
        assert_eq!(f64::from(length_cs(&played(vec![frame_ms; 300], 0..300, LIVE))), f64::round(refreshes / 0.6));
    }
    assert_eq!(played(Vec::new(), 5..6, LIVE), [[5, 0, 2]]);
}

#[test]
fn a_reel_that_ends_first_holds_its_last_frame() {
    let schedule =
        Schedule::new(&[vec![1.0; 3], vec![1.0, 30.0, 1.0]], 0..3, PlaybackRate { slow: 3.0, ..LIVE }).unwrap();
    let cues: Vec<_> = schedule.cues.iter().map(|cue| (cue.frames[0], cue.frames[1], cue.delay_cs)).collect();
    assert_eq!(cues, [(0, 0, 5), (1, 0, 5), (2, 1, 5), (2, 2, 5)]);
}

#[test]
fn a_timeline_of_any_length_is_refused_at_once() {
    for frame_ms in [601_000.0, 1e300, f64::INFINITY] {
        assert!(matches!(Schedule::new(&[vec![frame_ms; 2]], 0..2, LIVE), Err(ClipError::TooLong(_))));
    }
}

#[test]
fn only_changed_pixels_are_stored_and_colours_stay_close() {
    // The picture has some 10,000 shades, and a small red ball that moves for ten frames.
    let draw = |frame: u32| {
        RgbImage::from_fn(100, 100, |x, y| match (x / 4, y / 4) {
            ball if ball == (frame.min(9), frame.min(9)) => Rgb([220, 30, 30]),
            _ => Rgb([60 + x as u8, 80 + y as u8, 160]),
        })
    };
    let file = encode(&Schedule::new(&[Vec::new()], 0..60, PlaybackRate { slow: 3.0, ..LIVE }).unwrap(), draw);
    assert!(!file.windows(6).any(|bytes| bytes == b"secret"));
    let shown = decode(&file);
    assert_eq!(shown.iter().map(|shown| shown.delay_cs).collect::<Vec<_>>(), [5, 5, 5, 5, 5, 5, 5, 5, 5, 255]);
    for (frame, Shown { picture, drawn, .. }) in (0..).zip(shown) {
        assert_eq!(drawn, if frame == 0 { 10_000 } else { 32 });
        let errors: Vec<u32> = picture.iter().zip(draw(frame).iter()).map(|(a, b)| a.abs_diff(*b).into()).collect();
        let (worst, sum) = (errors.iter().max().unwrap(), errors.iter().sum::<u32>());
        // An even grid of 255 colours over these shades would have steps of 6.3, and a mean error of 1.05 in each
        // channel.
        assert!(*worst <= 12 && f64::from(sum) / 30_000.0 < 1.5, "{worst}, {sum}");
    }
}
