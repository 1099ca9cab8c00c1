//! Models another machine by scaling the times of a run that was made at full speed.

use serde::{Deserialize, Serialize};

use crate::{Frame, Phase, ProfileRecord, Run, SlowdownRecord};

/// The simulation's fixed step.
pub(crate) const TICK_MS: f64 = 1000.0 / 60.0;

/// One measured fracture on the background thread. The thread does the jobs in the order that they are listed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct BackgroundJob {
    /// The frame that handed the job to the thread.
    pub started_frame: u32,
    /// The frame that needed the job's pieces, or threw them away.
    pub collected_frame: u32,
    /// The time that the thread worked on the job.
    pub work_ms: f64,
    /// The time that the script of `collected_frame` waited for the job.
    pub wait_ms: f64,
    /// Whether the job was started ahead of its hit. Such a job is handed over at the end of its first frame.
    pub is_guess: bool,
    /// Whether the job was a wrong guess, for which no frame waits.
    pub is_wasted: bool,
}

/// The settings for emulating a profile from a run that was measured at full speed, with a background thread.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Emulation {
    /// The slowdown factor of each phase.
    pub slowdown: SlowdownRecord,
    /// Whether a frame that ends early waits for the next tick.
    pub is_paced: bool,
    /// Whether background work has to share the frames' thread.
    pub has_one_thread: bool,
}

impl ProfileRecord {
    /// Returns the settings for emulating this profile.
    pub fn emulation(&self) -> Emulation {
        Emulation {
            slowdown: self.slowdown,
            is_paced: self.is_paced(),
            has_one_thread: self.stated_threads() == Some(1),
        }
    }
}

impl Frame {
    /// Returns the frame with each phase multiplied by its factor. `raw_frame_ms` stays as it was measured.
    pub fn scaled(&self, slowdown: &SlowdownRecord) -> Self {
        if !slowdown.changes_times() {
            return *self;
        }
        self.with_phases(Phase::ALL.map(|phase| Some(self.phase_ms(phase)? * slowdown.of(phase))))
    }

    /// Returns the frame with new phase times. They are rounded to whole nanoseconds, so that they still sum to the
    /// frame once they are written.
    fn with_phases(&self, phases_ms: [Option<f64>; 5]) -> Self {
        let phases_ms = phases_ms.map(|ms| ms.map(|ms| (ms * 1e6).round() / 1e6));
        Self { phases_ms, frame_ms: phases_ms.iter().flatten().sum(), ..*self }
    }
}

impl Run {
    /// Returns this run as the emulated machine would have made it.
    ///
    /// Waits for the background thread are simulated again, and not scaled. That thread is slowed by the script's
    /// factor.
    pub fn emulated(&self, emulation: &Emulation, jobs: &[BackgroundJob]) -> Self {
        let (mut run, Emulation { slowdown, has_one_thread, .. }) = (self.clone(), emulation);
        if !slowdown.changes_times() && (jobs.is_empty() || !has_one_thread) {
            return run;
        }
        run.facts.background_ms = self.facts.background_ms.map(|ms| ms * slowdown.script);
        run.frames.iter_mut().for_each(|frame| *frame = frame.scaled(slowdown));
        for job in jobs {
            run.add_script(job.collected_frame, -job.wait_ms * slowdown.script);
        }
        if *has_one_thread {
            run.charge(jobs, slowdown.script);
        } else {
            run.wait_for(jobs, emulation);
        }
        run
    }

    fn add_script(&mut self, frame: u32, ms: f64) {
        if let Some(frame) = self.frames.get_mut(frame as usize).filter(|_| ms != 0.0) {
            let mut phases_ms = frame.phases_ms;
            phases_ms[Phase::Script as usize] =
                frame.phase_ms(Phase::Script).map(|script_ms| (script_ms + ms).max(0.0));
            *frame = frame.with_phases(phases_ms);
        }
    }

    /// Spreads each job evenly over the frames from its start until it is needed, as time slices on one core would.
    fn charge(&mut self, jobs: &[BackgroundJob], factor: f64) {
        for job in jobs {
            let frames = job.started_frame..job.collected_frame.max(job.started_frame + 1);
            let share_ms = job.work_ms * factor / frames.len() as f64;
            frames.for_each(|frame| self.add_script(frame, share_ms));
        }
    }

    /// Simulates the background thread, and makes each frame wait at its start for the jobs that it needs.
    fn wait_for(&mut self, jobs: &[BackgroundJob], emulation: &Emulation) {
        let (mut ready_ms, mut jobs) = (vec![0.0; self.frames.len()], jobs.iter().peekable());
        let (mut clock_ms, mut thread_free_ms) = (0.0, 0.0);
        for index in 0..self.frames.len() {
            while let Some(job) = jobs.next_if(|job| job.started_frame as usize <= index) {
                let handed_ms = clock_ms + if job.is_guess { self.frames[index].frame_ms } else { 0.0 };
                thread_free_ms = f64::max(thread_free_ms, handed_ms) + job.work_ms * emulation.slowdown.script;
                if let Some(ready_ms) = ready_ms.get_mut(job.collected_frame as usize).filter(|_| !job.is_wasted) {
                    *ready_ms = thread_free_ms;
                }
            }
            self.add_script(index as u32, f64::max(ready_ms[index] - clock_ms, 0.0));
            clock_ms += self.frames[index].frame_ms.max(if emulation.is_paced { TICK_MS } else { 0.0 });
        }
    }
}
