use std::time::Duration;

use bevy::prelude::*;
use shatterbench_results::{BackgroundJob, Event, EventKind};
use shatterbench_scene::{FRAMES_PER_SECOND, PIECES, Scene};

/// No frame holds more events than this in a scene that can be played at all.
const MAX_ROOM: usize = 100_000;

/// An event as a frame logs it, with no text to allocate.
struct Entry {
    frame: u32,
    kind: EventKind,
    /// The index of the shot, or of the object.
    subject: usize,
    position: Vec3,
    depth: Option<u32>,
    pieces: Option<u32>,
    deferral: Option<Deferral>,
}

/// What putting a break off has come to.
#[derive(Clone, Copy)]
pub(crate) struct Deferral {
    /// Since the hit.
    pub frames: u32,
    pub background: Option<BackgroundTimes>,
}

#[derive(Clone, Copy)]
pub(crate) struct BackgroundTimes {
    /// The thread's.
    pub work: Duration,
    /// The script's, for the thread.
    pub wait: Duration,
}

#[derive(Resource)]
pub(crate) struct EventLog {
    entries: Vec<Entry>,
    /// The most that one frame can log.
    room: usize,
}

impl EventLog {
    pub(crate) fn for_scene(scene: &Scene) -> Self {
        let breakables = scene.objects.iter().filter(|object| object.breakable).count();
        let room = scene.shots.len() * (1 + 2 * breakables)
            + (scene.cuts.len() + scene.triggers.len()) * *PIECES.end() as usize;
        Self { entries: Vec::new(), room: room.min(MAX_ROOM) }
    }

    /// Called between frames, so that logging never allocates inside one.
    pub(super) fn make_room(&mut self) {
        self.entries.reserve(self.room);
    }

    pub(crate) fn shot(&mut self, frame: u32, subject: usize, position: Vec3) {
        self.entries.push(Entry {
            frame,
            kind: EventKind::Shot,
            subject,
            position,
            depth: None,
            pieces: None,
            deferral: None,
        });
    }

    pub(crate) fn hit(&mut self, frame: u32, subject: usize, position: Vec3, depth: u32) {
        self.entries.push(Entry {
            frame,
            kind: EventKind::Hit,
            subject,
            position,
            depth: Some(depth),
            pieces: None,
            deferral: None,
        });
    }

    pub(crate) fn broke(
        &mut self,
        frame: u32,
        subject: usize,
        position: Vec3,
        depth: u32,
        pieces: usize,
        deferral: Option<Deferral>,
    ) {
        let (depth, pieces) = (Some(depth), Some(pieces as u32));
        self.entries.push(Entry { frame, kind: EventKind::Break, subject, position, depth, pieces, deferral });
    }

    /// The longest time from a hit to its break, if breaks were put off.
    pub(crate) fn longest_delay_ms(&self) -> Option<f64> {
        let longest = self.entries.iter().filter_map(|entry| Some(entry.deferral?.frames)).max();
        longest.map(|frames| f64::from(frames) * 1000.0 / FRAMES_PER_SECOND)
    }

    pub(crate) fn background_jobs(&self) -> Vec<BackgroundJob> {
        let job = |entry: &Entry| {
            let Deferral { frames, background } = entry.deferral?;
            let [work_ms, wait_ms] = [background?.work, background?.wait].map(|time| time.as_secs_f64() * 1000.0);
            Some(BackgroundJob { started_frame: entry.frame - frames, collected_frame: entry.frame, work_ms, wait_ms })
        };
        let mut jobs: Vec<BackgroundJob> = self.entries.iter().filter_map(job).collect();
        // A cut collects its object's breaks out of turn.
        jobs.sort_by_key(|job| job.started_frame);
        jobs
    }

    pub(crate) fn events(&self, scene: &Scene) -> Vec<Event> {
        let named = |&Entry { frame, kind, subject, position, depth, pieces, .. }: &Entry| {
            let object = match kind {
                EventKind::Shot => format!("ball-{subject}"),
                EventKind::Hit | EventKind::Break => scene.objects[subject].name.clone(),
            };
            Event { frame, kind, object, position: position.into(), depth, pieces }
        };
        self.entries.iter().map(named).collect()
    }
}
