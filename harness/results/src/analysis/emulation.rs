//! Models another machine by scaling the times of a run that was made at full speed.

use serde::{Deserialize, Serialize};

use crate::{Frame, Phase, ProfileRecord, Run, SlowdownRecord};

/// The simulation's fixed step.
pub(crate) const TICK_MS: f64 = 1000.0 / 60.0;

/// One fracture on the background thread, as it was measured. The thread takes them in the order of their list.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct BackgroundJob {
    /// The frame that handed it over.
    pub started_frame: u32,
    /// The frame that needed its pieces, or threw them away.
    pub collected_frame: u32,
    /// How long the thread worked on it.
    pub work_ms: f64,
    /// How long that frame's script waited for it.
    pub wait_ms: f64,
    /// Whether it was made ahead of its hit. It is then handed over at the end of its first frame.
    pub is_guess: bool,
    /// Whether it was a wrong guess, for which no frame waits.
    pub is_wasted: bool,
}

/// What a profile makes of a run that was measured at full speed, with a thread to spare.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Emulation {
    /// The factor of each phase.
    pub slowdown: SlowdownRecord,
    /// Whether a frame that ends early waits for the next tick.
    pub is_paced: bool,
    /// Whether background work has to share the frames' thread.
    pub has_one_thread: bool,
}

impl ProfileRecord {
    /// What it makes of a run.
    pub fn emulation(&self) -> Emulation {
        Emulation {
            slowdown: self.slowdown,
            is_paced: self.is_paced(),
            has_one_thread: self.stated_threads() == Some(1),
        }
    }
}

impl Frame {
    /// With each phase multiplied by its factor. `raw_frame_ms` stays as it was measured.
    pub fn scaled(&self, slowdown: &SlowdownRecord) -> Self {
        if !slowdown.changes_times() {
            return *self;
        }
        self.with_phases(Phase::ALL.map(|phase| Some(self.phase_ms(phase)? * slowdown.of(phase))))
    }

    /// In whole nanoseconds, so that the phases still sum to the frame once they are written.
    fn with_phases(&self, phases_ms: [Option<f64>; 5]) -> Self {
        let phases_ms = phases_ms.map(|ms| ms.map(|ms| (ms * 1e6).round() / 1e6));
        Self { phases_ms, frame_ms: phases_ms.iter().flatten().sum(), ..*self }
    }
}

impl Run {
    /// This run as another machine would have made it.
    ///
    /// A wait for the background thread is not scaled but worked out again. That thread is slowed as script is.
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

    /// Makes each frame wait for the jobs that it needs. It asks for them at its start.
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
