//! Models another machine by scaling the times of a run that was made at full speed.

use serde::{Deserialize, Serialize};

use crate::{Frame, Phase, Run, SlowdownRecord};

/// One fracture on the background thread, as it was measured. The thread takes them in the order of their list.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct BackgroundJob {
    /// The frame that handed it over.
    pub started_frame: u32,
    /// The frame that needed its pieces.
    pub collected_frame: u32,
    /// How long the thread worked on it.
    pub work_ms: f64,
    /// How long that frame's script waited for it.
    pub wait_ms: f64,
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
    /// This run as a machine with these factors would have made it.
    ///
    /// A wait for the background thread is not scaled but worked out again: the thread is slowed as script is, and
    /// has the scaled frames since the hit to finish in. Jobs are handed over and asked for at the start of a frame.
    pub fn scaled(&self, slowdown: &SlowdownRecord, jobs: &[BackgroundJob]) -> Self {
        let mut run = self.clone();
        if !slowdown.changes_times() {
            return run;
        }
        run.facts.background_ms = self.facts.background_ms.map(|ms| ms * slowdown.script);
        // For each frame, the wait that was measured, and when its last job is done in scaled time.
        let mut due = vec![(0.0, 0.0); run.frames.len()];
        let (mut clock_ms, mut thread_free_ms) = (0.0, 0.0);
        let mut jobs = jobs.iter().peekable();
        for (index, frame) in run.frames.iter_mut().enumerate() {
            while let Some(job) = jobs.next_if(|job| job.started_frame as usize <= index) {
                thread_free_ms = f64::max(thread_free_ms, clock_ms) + job.work_ms * slowdown.script;
                if let Some((waited_ms, ready_ms)) = due.get_mut(job.collected_frame as usize) {
                    (*waited_ms, *ready_ms) = (*waited_ms + job.wait_ms, thread_free_ms);
                }
            }
            let (waited_ms, ready_ms) = due[index];
            let mut phases_ms = frame.scaled(slowdown).phases_ms;
            if let Some(script_ms) = &mut phases_ms[Phase::Script as usize] {
                *script_ms = (*script_ms - waited_ms * slowdown.script).max(0.0) + f64::max(ready_ms - clock_ms, 0.0);
            }
            *frame = frame.with_phases(phases_ms);
            clock_ms += frame.frame_ms;
        }
        run
    }
}
