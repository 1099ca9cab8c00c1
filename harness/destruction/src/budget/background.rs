//! One thread that fractures while the frames go on.

use std::sync::{Arc, Mutex, mpsc};

use bevy::prelude::*;

use crate::render::Drawn;
use crate::{Breakable, Impact, Method, Piece};

struct Job {
    method: Arc<dyn Method>,
    object: Breakable,
    impact: Impact,
    reply: mpsc::Sender<Done>,
}

struct Done {
    pieces: Result<Vec<Piece>, String>,
    /// What the pieces' handles refer to.
    meshes: Assets<Mesh>,
}

/// The thread ends when this is dropped.
#[derive(Resource)]
pub(crate) struct Background(mpsc::Sender<Job>);

/// A receiver cannot be shared between threads, as a resource must be, without the lock.
pub(super) struct Ticket(Mutex<mpsc::Receiver<Done>>);

impl Default for Background {
    fn default() -> Self {
        let (sender, jobs) = mpsc::channel::<Job>();
        std::thread::spawn(move || {
            // Work that a break shares out stays on this thread. The global pool is busy with the frames.
            let _pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build();
            let mut world = World::new();
            for Job { method, object, impact, reply } in jobs {
                world.init_resource::<Assets<Mesh>>();
                let pieces = method.fracture(&mut world, &object, &impact).map_err(|error| error.to_string());
                // The game may have ended.
                let _ = reply.send(Done { pieces, meshes: world.remove_resource().unwrap_or_default() });
            }
        });
        Self(sender)
    }
}

impl Background {
    pub(super) fn start(&self, method: Arc<dyn Method>, object: &Breakable, impact: Impact) -> Ticket {
        let (reply, ticket) = mpsc::channel();
        // If the thread has died, the ticket says so.
        let _ = self.0.send(Job { method, object: object.clone(), impact, reply });
        Ticket(ticket.into())
    }
}

impl Ticket {
    /// Waits for the pieces, and moves their meshes into `world`.
    pub(super) fn collect(self, world: &mut World) -> Result<Vec<Piece>, String> {
        let done = self.0.into_inner().ok().and_then(|ticket| ticket.recv().ok());
        let Done { pieces, mut meshes } = done.ok_or("it panicked on the background thread")?;
        let mut pieces = pieces?;
        Drawn::move_meshes(pieces.iter_mut().map(|piece| &mut piece.drawn), &mut meshes, &mut world.resource_mut())
            .ok_or("two of its pieces share a mesh, which the background does not allow")?;
        Ok(pieces)
    }
}
