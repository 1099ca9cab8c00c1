//! Times what a method does outside the frames: at load, and on the background thread.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bevy::math::DVec3;
use bevy::prelude::*;
use shatterbench_destruction::{Abilities, Breakable, Impact, Method, Piece};
use shatterbench_fracture::Plane;

use crate::playback::Playback;

#[derive(Default)]
pub(crate) struct Timings {
    pub preparing: Duration,
    pub prepared_mesh_bytes: usize,
    /// The seed of each background break's impact, and when its work began and ended.
    pub background: Vec<(u64, [Instant; 2])>,
}

/// What the methods of one run share.
#[derive(Resource, Clone, Default)]
pub(crate) struct MethodClock(Arc<Mutex<Timings>>);

impl MethodClock {
    pub(crate) fn timing(&self, method: &Arc<dyn Method>) -> Arc<dyn Method> {
        Arc::new(Timed { method: method.clone(), clock: self.clone() })
    }

    pub(crate) fn timings(&self) -> MutexGuard<'_, Timings> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Timed {
    method: Arc<dyn Method>,
    clock: MethodClock,
}

impl Method for Timed {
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

    fn prepare(&self, world: &mut World, object: &Breakable) -> Result {
        let (bytes_before, start) = (mesh_bytes(world), Instant::now());
        self.method.prepare(world, object)?;
        let (took, mut timings) = (start.elapsed(), self.clock.timings());
        timings.preparing += took;
        timings.prepared_mesh_bytes += mesh_bytes(world).saturating_sub(bytes_before);
        Ok(())
    }

    fn prepared_bytes(&self, world: &World) -> usize {
        self.method.prepared_bytes(world)
    }

    fn fracture(&self, world: &mut World, object: &Breakable, impact: &Impact) -> Result<Vec<Piece>> {
        // The background thread's world is empty.
        let start = (!world.contains_resource::<Playback>()).then(Instant::now);
        let pieces = self.method.fracture(world, object, impact);
        if let Some(start) = start {
            self.clock.timings().background.push((impact.seed, [start, Instant::now()]));
        }
        pieces
    }

    fn fracture_along(
        &self,
        world: &mut World,
        object: &Breakable,
        plane: &Plane,
        impact: &Impact,
    ) -> Result<Option<Vec<Piece>>> {
        self.method.fracture_along(world, object, plane, impact)
    }

    fn fracture_at_sites(
        &self,
        world: &mut World,
        object: &Breakable,
        sites: &[DVec3],
        impact: &Impact,
    ) -> Result<Vec<Piece>> {
        self.method.fracture_at_sites(world, object, sites, impact)
    }
}

fn mesh_bytes(world: &World) -> usize {
    let size = |mesh: &Mesh| mesh.get_vertex_buffer_size() + mesh.get_index_buffer_bytes().map_or(0, <[u8]>::len);
    world.resource::<Assets<Mesh>>().iter().map(|(_, mesh)| size(mesh)).sum()
}
