use std::time::{Duration, Instant};

use shatterbench_results::Phase;
use shatterbench_scene::Slowdown;

/// Splits one frame into phases, and emulates a slower machine. Each lap starts at the very reading
/// that ended the last, so the phases have no gap and no overlap.
pub(super) struct Stopwatch {
    slowdown: [f64; 5],
    first_mark: Instant,
    mark: Instant,
    spent: [Duration; 5],
    spun: Duration,
}

impl Stopwatch {
    pub(super) fn new(slowdown: Slowdown) -> Self {
        let slowdown = Phase::ALL.map(|phase| match phase {
            Phase::Script | Phase::Other => slowdown.script,
            Phase::Physics => slowdown.physics,
            Phase::Render => slowdown.render,
            Phase::Gpu => 1.0,
        });
        let now = Instant::now();
        Self { slowdown, first_mark: now, mark: now, spent: [Duration::ZERO; 5], spun: Duration::ZERO }
    }

    pub(super) fn start(&mut self) {
        (self.spent, self.spun) = ([Duration::ZERO; 5], Duration::ZERO);
        self.first_mark = Instant::now();
        self.mark = self.first_mark;
    }

    /// Takes a part of the current lap out of it, and gives it to another phase unslowed.
    pub(super) fn set_aside(&mut self, phase: Phase, part: Duration) {
        self.spent[phase as usize] += part;
        self.mark += part;
    }

    /// Gives the time since the last lap to `phase`, after spinning to stretch it by its slowdown.
    pub(super) fn lap(&mut self, phase: Phase) {
        let finished = Instant::now();
        let mut now = finished;
        let factor = self.slowdown[phase as usize];
        if factor > 1.0 {
            now = spin_until(self.mark + (finished - self.mark).mul_f64(factor));
            self.spun += now - finished;
        }
        self.spent[phase as usize] += now - self.mark;
        self.mark = now;
    }

    pub(super) fn spent(&self, phase: Phase) -> Duration {
        self.spent[phase as usize]
    }

    /// From the clock, not from the phases: that they sum to it is a check on the laps.
    pub(super) fn total(&self) -> Duration {
        self.mark - self.first_mark
    }

    pub(super) fn total_without_slowdown(&self) -> Duration {
        self.total() - self.spun
    }
}

/// Returns the reading that ended it.
pub(crate) fn spin_until(until: Instant) -> Instant {
    // No `spin_loop` hint: a hypervisor takes the core away from a guest that pauses in a loop.
    std::iter::repeat_with(Instant::now).find(|now| *now >= until).unwrap_or(until)
}
