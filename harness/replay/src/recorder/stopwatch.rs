use std::time::Duration;

use shatterbench_results::Phase;

use crate::Clock;

/// Splits one frame into phases. Each lap starts at the very reading that ended the last, so the phases
/// have no gap and no overlap.
pub(super) struct Stopwatch<'a> {
    clock: &'a Clock,
    first_mark: Duration,
    mark: Duration,
    spent: [Duration; 5],
}

impl<'a> Stopwatch<'a> {
    pub(super) fn start(clock: &'a Clock) -> Self {
        let now = clock.read();
        Self { clock, first_mark: now, mark: now, spent: [Duration::ZERO; 5] }
    }

    /// Takes a part of the current lap out of it, and gives it to another phase.
    pub(super) fn set_aside(&mut self, phase: Phase, part: Duration) {
        self.spent[phase as usize] += part;
        self.mark += part;
    }

    /// Gives the time since the last lap to `phase`.
    pub(super) fn lap(&mut self, phase: Phase) {
        let now = self.clock.read();
        self.spent[phase as usize] += now.saturating_sub(self.mark);
        self.mark = now;
    }

    pub(super) fn spent(&self, phase: Phase) -> Duration {
        self.spent[phase as usize]
    }

    /// Returns the frame's time from the clock's readings, so that the sum of the phases can be checked against it.
    pub(super) fn total(&self) -> Duration {
        self.mark - self.first_mark
    }
}
