//! Times what a method does outside the frames: at load, and on the background thread.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bevy::math::DVec3;
use bevy::prelude::*;
use shatterbench_destruction::{Abilities, Breakable, Impact, Method, Piece, Prepared};
use shatterbench_fracture::Plane;

use crate::Setup;

#[derive(Default)]
pub(crate) struct Timings {
    pub preparing: Duration,
    pub prepared_bytes: usize,
    pub prepared_mesh_bytes: usize,
    /// Every fracture at a hit, if some may run in the background.
    pub fractures: Vec<TimedFracture>,
}

pub(crate) struct TimedFracture {
    pub impact: Impact,
    pub began: Instant,
    pub ended: Instant,
    /// The memory of the pieces and their meshes in bytes, or 0 unless the method fractures ahead of the hit.
    pub bytes: usize,
}

/// The timings that all the methods of one run add to.
#[derive(Resource, Clone)]
pub(crate) struct MethodTimer {
    timings: Arc<Mutex<Timings>>,
    has_background: bool,
}

impl MethodTimer {
    pub(crate) fn new(setup: &Setup) -> Self {
        Self { timings: default(), has_background: setup.has_background_work() }
    }

    pub(crate) fn timing(&self, method: &Arc<dyn Method>) -> Arc<dyn Method> {
        Arc::new(TimedMethod { method: method.clone(), timer: self.clone() })
    }

    pub(crate) fn timings(&self) -> MutexGuard<'_, Timings> {
        self.timings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct TimedMethod {
    method: Arc<dyn Method>,
    timer: MethodTimer,
}

impl Method for TimedMethod {
    fn name(&self) -> &str {
        self.method.name()
    }

    fn description(&self) -> &str {
        self.method.description()
    }

    fn abilities(&self) -> Abilities {
        self.method.abilities()
    }

    fn set_up(&self, app: &mut App) {
        self.method.set_up(app);
    }

    fn prepare(&self, object: &Breakable) -> Result<Prepared> {
        let start = Instant::now();
        let prepared = self.method.prepare(object)?;
        let (took, mut timings) = (start.elapsed(), self.timer.timings());
        timings.preparing += took;
        timings.prepared_bytes += prepared.heap_bytes();
        timings.prepared_mesh_bytes += prepared.mesh_bytes();
        Ok(prepared)
    }

    fn fracture(&self, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        let start = (self.timer.has_background && self.abilities().fractures_at_hit).then(Instant::now);
        let pieces = self.method.fracture(object, impact);
        if let Some((began, pieces)) = start.zip(pieces.as_ref().ok()) {
            let (ended, held) = (Instant::now(), if self.abilities().fractures_ahead { &pieces[..] } else { &[] });
            let bytes = Piece::mesh_bytes(held) + held.iter().map(Piece::heap_bytes).sum::<usize>();
            self.timer.timings().fractures.push(TimedFracture { impact: *impact, began, ended, bytes });
        }
        pieces
    }

    fn fracture_along(&self, object: &Breakable, plane: &Plane, impact: &Impact) -> Result<Option<Vec<Piece>>> {
        self.method.fracture_along(object, plane, impact)
    }

    fn fracture_at_sites(&self, object: &Breakable, sites: &[DVec3], impact: &Impact) -> Result<Vec<Piece>> {
        self.method.fracture_at_sites(object, sites, impact)
    }
}
