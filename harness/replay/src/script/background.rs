//! One thread that fractures while the frames go on.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use bevy::prelude::*;

use crate::recorder::BackgroundTimes;
use crate::{Breakable, Impact, Method, Piece};

struct Job {
    object: Breakable,
    impact: Impact,
    reply: mpsc::Sender<Done>,
}

struct Done {
    pieces: Result<Vec<Piece>, String>,
    /// What the pieces' handles refer to.
    meshes: Assets<Mesh>,
    took: Duration,
}

/// The thread ends when this is dropped.
#[derive(Resource)]
pub(super) struct Background(mpsc::Sender<Job>);

/// A receiver cannot be shared between threads, as a resource must be, without the lock.
pub(super) struct Ticket(std::sync::Mutex<mpsc::Receiver<Done>>);

impl Background {
    pub(super) fn new(method: Arc<dyn Method>) -> Self {
        let (sender, jobs) = mpsc::channel::<Job>();
        std::thread::spawn(move || {
            let mut world = World::new();
            for Job { object, impact, reply } in jobs {
                let start = Instant::now();
                world.init_resource::<Assets<Mesh>>();
                let pieces = method.fracture(&mut world, &object, &impact).map_err(|error| error.to_string());
                let meshes = world.remove_resource().unwrap_or_default();
                // The replay may have ended.
                let _ = reply.send(Done { pieces, meshes, took: start.elapsed() });
            }
        });
        Self(sender)
    }

    pub(super) fn start(&self, object: &Breakable, impact: Impact) -> Ticket {
        let (reply, ticket) = mpsc::channel();
        // If the thread has died, the ticket says so.
        let _ = self.0.send(Job { object: object.clone(), impact, reply });
        Ticket(ticket.into())
    }
}

impl Ticket {
    /// Waits for the pieces, and moves their meshes into `world`.
    pub(super) fn collect(self, world: &mut World) -> Result<(Vec<Piece>, BackgroundTimes), String> {
        let start = Instant::now();
        let done = self.0.into_inner().ok().and_then(|ticket| ticket.recv().ok());
        let wait = start.elapsed();
        let Done { pieces, mut meshes, took } = done.ok_or("it panicked on the background thread")?;
        let mut pieces = pieces?;
        Piece::move_meshes(&mut pieces, &mut meshes, &mut world.resource_mut())
            .ok_or("two of its pieces share a mesh, which the background does not allow")?;
        Ok((pieces, BackgroundTimes { work: took, wait }))
    }
}
