//! Observes the fractures that run on the background thread: guesses of coming hits, and deferred breaks.

use std::time::Instant;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use shatterbench_destruction::{Broke, DestructionSystems, GuessMade, GuessWasted, Impact};
use shatterbench_results::{BackgroundJob, GuessFacts};
use shatterbench_scene::FRAMES_PER_SECOND;

use super::timed_method::TimedFracture;
use crate::playback::Playback;
use crate::{Script, Setup};

/// The number of entries that are reserved before each frame, which is more than the plugin guesses at once.
const RESERVED_ENTRIES: usize = 4096;

#[derive(Clone, Copy)]
enum Activity {
    Guessed,
    Wasted,
    Broke {
        /// The number of frames since the hit, if the background thread may have been working on the break during them.
        delay_frames: Option<u32>,
        /// The time at which the main thread began to need the pieces: the start of the frame's breaks, or the end of
        /// the previous break.
        needed_at: Instant,
    },
}

/// A log of guesses and breaks. The resource exists only if fracture can run in the background.
#[derive(Resource)]
pub(crate) struct BackgroundLog {
    entries: Vec<(u32, Impact, Activity)>,
    breaking_since: Instant,
    defers_breaks: bool,
}

/// One fracture that was given to the background thread, with the frames in which it was started and collected.
struct Submission {
    impact: Impact,
    frames: [u32; 2],
    was_guessed: bool,
    /// The time at which a frame began to need the pieces, or `None` if they were thrown away.
    needed_at: Option<Instant>,
}

impl BackgroundLog {
    pub(super) fn add_to(app: &mut App, setup: &Setup) {
        let defers_breaks = setup.scene.limits.background_frames.is_some();
        let begin_to_break = |mut log: ResMut<Self>| log.breaking_since = Instant::now();
        app.insert_resource(Self { entries: Vec::new(), breaking_since: Instant::now(), defers_breaks })
            .add_systems(Script, begin_to_break.after(DestructionSystems::FindHits).before(DestructionSystems::Break))
            .add_observer(|it: On<GuessMade>, playback: Res<Playback>, mut log: ResMut<Self>| {
                log.entries.push((playback.frame, it.impact, Activity::Guessed));
            })
            .add_observer(|it: On<GuessWasted>, playback: Res<Playback>, mut log: ResMut<Self>| {
                log.entries.push((playback.frame, it.impact, Activity::Wasted));
            })
            .add_observer(|it: On<Broke>, playback: Res<Playback>, mut log: ResMut<Self>| {
                let delay_frames = it.delay_frames.filter(|_| log.defers_breaks);
                let activity = Activity::Broke {
                    delay_frames,
                    needed_at: std::mem::replace(&mut log.breaking_since, Instant::now()),
                };
                log.entries.push((playback.frame, it.impact, activity));
            });
    }

    /// Reserves room for a frame's entries. Call it between frames, so that logging does not allocate inside one.
    pub(super) fn reserve(&mut self) {
        self.entries.reserve(RESERVED_ENTRIES);
    }

    /// Returns the fractures that the background thread was given, in the order in which they were used or thrown away.
    fn submissions(&self, last_frame: u32) -> Vec<Submission> {
        let (mut pending, mut submissions) = (Vec::<(u32, Impact)>::new(), Vec::new());
        for &(frame, impact, activity) in &self.entries {
            let (delay_frames, needed_at) = match activity {
                Activity::Guessed => {
                    pending.push((frame, impact));
                    continue;
                }
                Activity::Wasted => (None, None),
                Activity::Broke { delay_frames, needed_at } => (delay_frames, Some(needed_at)),
            };
            let guessed = pending.iter().position(|guess| guess.1 == impact).map(|place| pending.remove(place).0);
            if let Some(started) = guessed.or(delay_frames.map(|delay| frame - delay)) {
                submissions.push(Submission {
                    impact,
                    frames: [started, frame],
                    was_guessed: guessed.is_some(),
                    needed_at,
                });
            }
        }
        let unused = |(started, impact)| Submission {
            impact,
            frames: [started, last_frame],
            was_guessed: true,
            needed_at: None,
        };
        submissions.into_iter().chain(pending.into_iter().map(unused)).collect()
    }

    /// Returns the background thread's jobs in the order in which they started, and the statistics of the guesses.
    pub(crate) fn summary(&self, fractures: &[TimedFracture], last_frame: u32) -> (Vec<BackgroundJob>, GuessFacts) {
        let mut by_seed = HashMap::<u64, Vec<&TimedFracture>>::new();
        fractures.iter().for_each(|fracture| by_seed.entry(fracture.impact.seed).or_default().push(fracture));
        let (submissions, mut jobs) = (self.submissions(last_frame), Vec::new());
        let mut held_bytes = vec![0; last_frame as usize + 1];
        for &Submission { impact, frames: [started_frame, collected_frame], was_guessed, needed_at } in &submissions {
            // A guess that was thrown away before the thread got to it has cost nothing.
            let Some(timed) = by_seed.get_mut(&impact.seed) else { continue };
            let Some(place) = timed.iter().position(|fracture| fracture.impact == impact) else { continue };
            let TimedFracture { began, ended, bytes, .. } = *timed.remove(place);
            let waited_from = needed_at.unwrap_or(ended);
            let [work_ms, wait_ms] = [began, waited_from].map(|from| ended.duration_since(from).as_secs_f64() * 1000.0);
            jobs.push(BackgroundJob {
                started_frame,
                collected_frame,
                work_ms,
                wait_ms,
                is_guess: was_guessed,
                is_wasted: needed_at.is_none(),
            });
            if was_guessed {
                held_bytes[started_frame as usize..collected_frame as usize].iter_mut().for_each(|held| *held += bytes);
            }
        }
        jobs.sort_by_key(|job| job.started_frame);

        let (used, wasted): (Vec<_>, Vec<_>) =
            submissions.iter().filter(|it| it.was_guessed).partition(|it| it.needed_at.is_some());
        let mut leads: Vec<u32> = used.iter().map(|it| it.frames[1] - it.frames[0]).collect();
        leads.sort_unstable();
        let breaks = self.entries.iter().filter(|(.., activity)| matches!(activity, Activity::Broke { .. })).count();
        let facts = GuessFacts {
            used: used.len() as u32,
            wasted: wasted.len() as u32,
            unguessed_breaks: (breaks - used.len()) as u32,
            first_frame: self
                .entries
                .iter()
                .find(|(.., activity)| matches!(activity, Activity::Guessed))
                .map(|entry| entry.0),
            lead_ms: leads.get(leads.len().saturating_sub(1) / 2).map(|it| f64::from(*it) * 1000.0 / FRAMES_PER_SECOND),
            peak_kb: held_bytes.into_iter().max().unwrap_or(0) as f64 / 1000.0,
        };
        (jobs, facts)
    }
}
