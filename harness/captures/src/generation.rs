//! Frame generation: from a capture's presents to the frames that the game rendered.

use shatterbench_results::sheet::key;

use crate::stream::{ImageSource, Present};

/// The values of PresentMon's `FrameType` that name no frame generator.
const RENDERED_TYPES: [&str; 7] = ["", "na", "application", "notset", "unspecified", "unknown", "other"];

/// Classifies a present by PresentMon's `FrameType` and FrameView's `Frame Gen Multiplier`.
pub(crate) fn origin(frame_type: &str, multiplier: Option<f64>) -> ImageSource {
    match multiplier {
        _ if frame_type != "Application" && !RENDERED_TYPES.contains(&key(frame_type).as_str()) => {
            ImageSource::Generated
        }
        Some(multiplier) if multiplier >= 2.0 => ImageSource::OneIn(multiplier as u8),
        _ => ImageSource::Rendered,
    }
}

/// Merges the rows that belong to one present. PresentMon writes a row for each image of a present, and each row
/// repeats that present's time and timestamp.
pub(crate) fn merge_repeats(presents: &mut Vec<Present>, notes: &mut Vec<String>) {
    // A spreadsheet rounds long timestamps, so that different presents share one.
    let is_shared = |pair: &[Present]| {
        pair[0].timestamp == pair[1].timestamp && pair[0].time != pair[1].time && pair.iter().all(Present::is_timed)
    };
    let has_exact_clock = !presents.windows(2).any(is_shared);
    let mut is_guessed = false;
    presents.dedup_by(|later, first| {
        let has_generated = [later.origin, first.origin].contains(&ImageSource::Generated);
        let kept = if later.origin == ImageSource::Generated { *first } else { *later };
        // A generated frame that is presented separately takes at most half of the game's frame time.
        let spans_the_frame = has_generated && kept.game_frame_ms > 0.0 && kept.time > 0.75 * kept.game_frame_ms;
        // An image that is shown twice is `Application` in both rows, so there only a timestamp can tell.
        let is_repeat = later.time == first.time
            && match first.timestamp.zip(later.timestamp) {
                Some((first, later)) => spans_the_frame || (first == later && (has_generated || has_exact_clock)),
                None => has_generated,
            };
        if is_repeat {
            let timestamp = first.timestamp.and(later.timestamp).and(kept.timestamp);
            is_guessed |= timestamp.is_none() && kept.game_frame_ms == 0.0;
            *first = Present { displayed: first.displayed + later.displayed, timestamp, ..kept };
        }
        is_repeat
    });
    if is_guessed {
        notes.push(
            "generated rows with the time of a rendered one were taken to repeat its present; if they have their own, \
             the frame rates are too high. Keep the timestamps in the file"
                .into(),
        );
    }
}

/// Returns the times of the rendered frames, in milliseconds. Each includes the generated presents since the previous
/// rendered frame.
pub(crate) fn rendered_frames(presents: &[Present], notes: &mut Vec<String>) -> Vec<f64> {
    let mut frames_ms = Vec::new();
    let (mut displayed, mut untimed, mut start) = (0, 0, 0);
    let has_generated = presents.iter().any(|present| present.origin != ImageSource::Rendered || present.displayed > 1);
    for (index, present) in presents.iter().enumerate() {
        let group = &presents[start..=index];
        match present.origin {
            ImageSource::Generated => continue,
            ImageSource::OneIn(multiplier) if group.len() < multiplier.into() => continue,
            _ => start = index + 1,
        }
        // Use the game's own frame time where a frame's presents cannot be told apart, or began before the capture.
        let lacks_generated = index == 0 && presents.get(1).is_some_and(|next| next.origin == ImageSource::Generated);
        let time = if has_generated && present.game_frame_ms > 0.0 && (present.timestamp.is_none() || lacks_generated) {
            present.game_frame_ms
        } else {
            group.iter().map(|present| present.time).sum()
        };
        if time == 0.0 {
            untimed += 1;
        } else if group.iter().all(|present| !present.is_rejected) {
            frames_ms.push(time);
            displayed += group.iter().map(|present| u64::from(present.displayed)).sum::<u64>();
        }
    }
    if untimed > 0 {
        notes.push(format!("rows left out because their frame time is absent or 0: {untimed}"));
    }
    if has_generated && !frames_ms.is_empty() {
        let seconds = frames_ms.iter().sum::<f64>() / 1000.0;
        let (rendered_fps, displayed_fps) = (frames_ms.len() as f64 / seconds, displayed as f64 / seconds);
        notes.push(format!(
            "frame generation was on, and only the game's rendered frames count: {rendered_fps:.1} FPS; \
             with the generated ones, {displayed_fps:.1} FPS were displayed"
        ));
    }
    frames_ms
}
