//! The clock by which the recorder times a frame's phases.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use bevy::prelude::Resource;

/// The time by which each reading moves a simulated clock on, so that no phase takes zero time.
const SIMULATED_READING: Duration = Duration::from_micros(10);

/// The recorder's clock, which is the real one by default. A test inserts a simulated clock into the app, and gets exact
/// times on any machine.
#[derive(Resource, Clone)]
pub struct Clock(TimeSource);

#[derive(Clone)]
enum TimeSource {
    Real { start: Instant },
    Simulated { nanoseconds: Arc<AtomicU64> },
}

impl Default for Clock {
    fn default() -> Self {
        Self(TimeSource::Real { start: Instant::now() })
    }
}

impl Clock {
    /// Returns a clock that moves only when it is advanced or read. Its clones share its time.
    pub fn simulated() -> Self {
        Self(TimeSource::Simulated { nanoseconds: Arc::default() })
    }

    /// Moves a simulated clock on. The real clock is left alone.
    pub fn advance(&self, by: Duration) {
        if let TimeSource::Simulated { nanoseconds } = &self.0 {
            nanoseconds.fetch_add(by.as_nanos() as u64, Ordering::Relaxed);
        }
    }

    pub(crate) fn is_real(&self) -> bool {
        matches!(self.0, TimeSource::Real { .. })
    }

    /// Returns the time since the clock was made. Reading a simulated clock also advances it.
    pub(crate) fn read(&self) -> Duration {
        match &self.0 {
            TimeSource::Real { start } => start.elapsed(),
            TimeSource::Simulated { nanoseconds } => {
                Duration::from_nanos(nanoseconds.fetch_add(SIMULATED_READING.as_nanos() as u64, Ordering::Relaxed))
            }
        }
    }
}
