//! Observes the fractures that run on the background thread: those that are guessed, and those that are put off.

use std::time::Instant;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use shatterbench_destruction::{Broke, DestructionSystems, GuessMade, GuessWasted, Impact};
use shatterbench_results::{BackgroundJob, GuessFacts};
use shatterbench_scene::FRAMES_PER_SECOND;

use super::timed_method::TimedFracture;
use crate::playback::Playback;
use crate::{Script, Setup};

/// Room for this many entries is made before each frame. It is more than the plugin guesses at once.
const ROOM: usize = 4096;

#[derive(Clone, Copy)]
enum What {
    Guessed,
    Wasted,
    Broke {
        /// The frames since its hit, if the background thread may have had it for those.
        delay_frames: Option<u32>,
        /// When its frame began to break things.
        asked: Instant,
    },
}

/// The resource is there only if fracture can run in the background.
#[derive(Resource)]
pub(crate) struct BackgroundLog {
    entries: Vec<(u32, Impact, What)>,
    breaking_since: Instant,
    puts_breaks_off: bool,
}

/// One fracture that was handed to the thread, over the frames for which it was wanted.
struct Handed {
    impact: Impact,
    frames: [u32; 2],
    was_guessed: bool,
    /// When a frame began to need its pieces. `None` if they were thrown away.
    asked: Option<Instant>,
}

impl BackgroundLog {
    pub(super) fn add_to(app: &mut App, setup: &Setup) {
        let puts_breaks_off = setup.scene.limits.background_frames.is_some();
        let begin_to_break = |mut log: ResMut<Self>| log.breaking_since = Instant::now();
        app.insert_resource(Self { entries: Vec::new(), breaking_since: Instant::now(), puts_breaks_off })
            .add_systems(Script, begin_to_break.after(DestructionSystems::FindHits).before(DestructionSystems::Break))
            .add_observer(|it: On<GuessMade>, playback: Res<Playback>, mut log: ResMut<Self>| {
                log.entries.push((playback.frame, it.impact, What::Guessed));
            })
            .add_observer(|it: On<GuessWasted>, playback: Res<Playback>, mut log: ResMut<Self>| {
                log.entries.push((playback.frame, it.impact, What::Wasted));
            })
            .add_observer(|it: On<Broke>, playback: Res<Playback>, mut log: ResMut<Self>| {
                let delay_frames = it.delay_frames.filter(|_| log.puts_breaks_off);
                let what = What::Broke { delay_frames, asked: log.breaking_since };
                log.entries.push((playback.frame, it.impact, what));
            });
    }

    /// Called between frames, so that logging does not allocate inside one.
    pub(super) fn make_room(&mut self) {
        self.entries.reserve(ROOM);
    }

    /// Returns what the thread was given, in the order in which that was used or thrown away.
    fn handed(&self, last_frame: u32) -> Vec<Handed> {
        let (mut standing, mut handed) = (Vec::<(u32, Impact)>::new(), Vec::new());
        for &(frame, impact, what) in &self.entries {
            let (delay_frames, asked) = match what {
                What::Guessed => {
                    standing.push((frame, impact));
                    continue;
                }
                What::Wasted => (None, None),
                What::Broke { delay_frames, asked } => (delay_frames, Some(asked)),
            };
            let guessed = standing.iter().position(|guess| guess.1 == impact).map(|place| standing.remove(place).0);
            if let Some(started) = guessed.or(delay_frames.map(|delay| frame - delay)) {
                handed.push(Handed { impact, frames: [started, frame], was_guessed: guessed.is_some(), asked });
            }
        }
        let unused =
            |(started, impact)| Handed { impact, frames: [started, last_frame], was_guessed: true, asked: None };
        handed.into_iter().chain(standing.into_iter().map(unused)).collect()
    }

    /// Returns the thread's work, in the order in which it was handed over, and what came of the guesses.
    pub(crate) fn summary(&self, fractures: &[TimedFracture], last_frame: u32) -> (Vec<BackgroundJob>, GuessFacts) {
        let mut by_seed = HashMap::<u64, Vec<&TimedFracture>>::new();
        fractures.iter().for_each(|fracture| by_seed.entry(fracture.impact.seed).or_default().push(fracture));
        let (handed, mut jobs) = (self.handed(last_frame), Vec::new());
        let (mut held_bytes, mut ready_at) = (vec![0; last_frame as usize + 1], None);
        for &Handed { impact, frames: [started_frame, collected_frame], was_guessed, asked } in &handed {
            // A guess that was thrown away before the thread got to it has cost nothing.
            let Some(timed) = by_seed.get_mut(&impact.seed) else { continue };
            let Some(place) = timed.iter().position(|fracture| fracture.impact == impact) else { continue };
            let TimedFracture { began, ended, bytes, .. } = *timed.remove(place);
            // A frame waits for several jobs at once, so each adds only what it outlasts the others by.
            let waited_from = asked.map_or(ended, |asked| ready_at.map_or(asked, |ready: Instant| ready.max(asked)));
            ready_at = ready_at.max(asked.map(|_| ended));
            let [work_ms, wait_ms] = [began, waited_from].map(|from| ended.duration_since(from).as_secs_f64() * 1000.0);
            jobs.push(BackgroundJob {
                started_frame,
                collected_frame,
                work_ms,
                wait_ms,
                is_guess: was_guessed,
                is_wasted: asked.is_none(),
            });
            if was_guessed {
                held_bytes[started_frame as usize..collected_frame as usize].iter_mut().for_each(|held| *held += bytes);
            }
        }
        jobs.sort_by_key(|job| job.started_frame);

        let (used, wasted): (Vec<_>, Vec<_>) =
            handed.iter().filter(|it| it.was_guessed).partition(|it| it.asked.is_some());
        let mut leads: Vec<u32> = used.iter().map(|it| it.frames[1] - it.frames[0]).collect();
        leads.sort_unstable();
        let breaks = self.entries.iter().filter(|(.., what)| matches!(what, What::Broke { .. })).count();
        let facts = GuessFacts {
            used: used.len() as u32,
            wasted: wasted.len() as u32,
            unguessed_breaks: (breaks - used.len()) as u32,
            lead_ms: leads.get(leads.len().saturating_sub(1) / 2).map(|it| f64::from(*it) * 1000.0 / FRAMES_PER_SECOND),
            peak_kb: held_bytes.into_iter().max().unwrap_or(0) as f64 / 1000.0,
        };
        (jobs, facts)
    }
}
