//! Observes shots, hits and breaks.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use shatterbench_destruction::{Breakable, Broke, Hit};
use shatterbench_results::{Event, EventKind};
use shatterbench_scene::{FRAMES_PER_SECOND, PIECES, Scene, ScriptStep, StepKind};

use crate::playback::{Objects, Playback, StepBegan, to_vec3};

/// The most entries that are reserved for one frame. No playable scene has more events in a frame.
const MAX_RESERVED_ENTRIES: usize = 100_000;

/// An event as a frame logs it, with no text to allocate.
struct Entry {
    frame: u32,
    position: Vec3,
    entry_kind: EntryKind,
}

#[derive(Clone, Copy)]
enum EntryKind {
    /// A shot, with its index in the expanded scene.
    Shot(usize),
    Hit {
        object: Entity,
        depth: u32,
    },
    Break {
        object: Entity,
        depth: u32,
        pieces: u32,
        by: Option<Entity>,
        delay_frames: Option<u32>,
    },
}

#[derive(Resource)]
pub(crate) struct EventLog {
    entries: Vec<Entry>,
    max_entries_per_frame: usize,
}

impl EventLog {
    pub(super) fn add_to(app: &mut App, scene: &Scene) {
        let breakables = scene.objects.iter().filter(|object| object.breakable).count();
        let max_entries_per_frame = scene.shots.len() * (1 + 2 * breakables)
            + (scene.cuts.len() + scene.triggers.len() + scene.blasts.len()) * *PIECES.end() as usize;
        app.insert_resource(Self {
            entries: Vec::new(),
            max_entries_per_frame: max_entries_per_frame.min(MAX_RESERVED_ENTRIES),
        })
        .add_observer(Self::note_shot)
        .add_observer(Self::note_hit)
        .add_observer(Self::note_break);
    }

    fn push(&mut self, playback: &Playback, position: Vec3, entry_kind: EntryKind) {
        self.entries.push(Entry { frame: playback.frame, position, entry_kind });
    }

    fn note_shot(began: On<StepBegan>, playback: Res<Playback>, mut log: ResMut<Self>) {
        if let ScriptStep { kind: StepKind::Shot, index } = began.step {
            log.push(&playback, to_vec3(playback.scene.shots[index].from), EntryKind::Shot(index));
        }
    }

    fn note_hit(hit: On<Hit>, playback: Res<Playback>, bodies: Query<&Breakable>, mut log: ResMut<Self>) {
        if let Ok(body) = bodies.get(hit.body) {
            log.push(&playback, hit.point, EntryKind::Hit { object: body.object(), depth: body.depth() });
        }
    }

    fn note_break(broke: On<Broke>, playback: Res<Playback>, mut log: ResMut<Self>) {
        let Broke { depth, piece_count: pieces, by, delay_frames, .. } = *broke;
        let object = broke.breakable.object();
        log.push(&playback, broke.point, EntryKind::Break { object, depth, pieces, by, delay_frames });
    }

    /// Reserves room for a frame's entries. Call it between frames, so that logging never allocates inside one.
    pub(super) fn reserve(&mut self) {
        self.entries.reserve(self.max_entries_per_frame);
    }

    pub(crate) fn has_break_in(&self, frame: u32) -> bool {
        let mut latest = self.entries.iter().rev().take_while(|entry| entry.frame == frame);
        latest.any(|entry| matches!(entry.entry_kind, EntryKind::Break { .. }))
    }

    /// Returns the longest time from a hit to its break in milliseconds, if breaks were deferred.
    pub(crate) fn longest_delay_ms(&self) -> Option<f64> {
        let delay = |entry: &Entry| {
            if let EntryKind::Break { delay_frames, .. } = entry.entry_kind { delay_frames } else { None }
        };
        self.entries.iter().filter_map(delay).max().map(|frames| f64::from(frames) * 1000.0 / FRAMES_PER_SECOND)
    }

    /// Returns the logged events, with their objects and causes named. `steps` maps each ball or other agent to its
    /// step of the script.
    pub(crate) fn events(&self, scene: &Scene, objects: &Objects, steps: &EntityHashMap<ScriptStep>) -> Vec<Event> {
        let name = |object| objects.index_of(object).map_or("object", |index| &scene.objects[index].name).to_owned();
        let named = |&Entry { frame, position, entry_kind }: &Entry| {
            let (kind, object, depth, pieces) = match entry_kind {
                EntryKind::Shot(index) => (EventKind::Shot, format!("ball-{index}"), None, None),
                EntryKind::Hit { object, depth } => (EventKind::Hit, name(object), Some(depth), None),
                EntryKind::Break { object, depth, pieces, .. } => {
                    (EventKind::Break, name(object), Some(depth), Some(pieces))
                }
            };
            let cause = match entry_kind {
                EntryKind::Break { by: Some(by), .. } => {
                    Some(steps.get(&by).map_or(Event::COLLISION.into(), ScriptStep::to_string))
                }
                EntryKind::Break { by: None, .. } => Some(Event::LOAD.into()),
                EntryKind::Shot(_) | EntryKind::Hit { .. } => None,
            };
            Event { frame, kind, object, position: position.into(), depth, pieces, cause }
        };
        self.entries.iter().map(named).collect()
    }
}
