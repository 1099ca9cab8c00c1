//! Observes shots, hits and breaks.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use shatterbench_destruction::{Breakable, Broke, Hit};
use shatterbench_results::{Event, EventKind};
use shatterbench_scene::{FRAMES_PER_SECOND, PIECES, Scene, ScriptStep, StepKind};

use crate::playback::{Began, Objects, Playback, to_vec3};

/// No frame holds more events than this in a scene that can be played at all.
const MAX_ROOM: usize = 100_000;

/// An event as a frame logs it, with no text to allocate.
struct Entry {
    frame: u32,
    position: Vec3,
    what: What,
}

#[derive(Clone, Copy)]
enum What {
    /// With its index.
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
    /// The most that one frame can log.
    room: usize,
}

impl EventLog {
    pub(super) fn add_to(app: &mut App, scene: &Scene) {
        let breakables = scene.objects.iter().filter(|object| object.breakable).count();
        let room = scene.shots.len() * (1 + 2 * breakables)
            + (scene.cuts.len() + scene.triggers.len() + scene.blasts.len()) * *PIECES.end() as usize;
        app.insert_resource(Self { entries: Vec::new(), room: room.min(MAX_ROOM) })
            .add_observer(Self::note_shot)
            .add_observer(Self::note_hit)
            .add_observer(Self::note_break);
    }

    fn push(&mut self, playback: &Playback, position: Vec3, what: What) {
        self.entries.push(Entry { frame: playback.frame, position, what });
    }

    fn note_shot(began: On<Began>, playback: Res<Playback>, mut log: ResMut<Self>) {
        if let ScriptStep { kind: StepKind::Shot, index } = began.step {
            log.push(&playback, to_vec3(playback.scene.shots[index].from), What::Shot(index));
        }
    }

    fn note_hit(hit: On<Hit>, playback: Res<Playback>, bodies: Query<&Breakable>, mut log: ResMut<Self>) {
        if let Ok(body) = bodies.get(hit.body) {
            log.push(&playback, hit.point, What::Hit { object: body.object(), depth: body.depth() });
        }
    }

    fn note_break(broke: On<Broke>, playback: Res<Playback>, mut log: ResMut<Self>) {
        let Broke { depth, piece_count: pieces, by, delay_frames, .. } = *broke;
        let object = broke.breakable.object();
        log.push(&playback, broke.point, What::Break { object, depth, pieces, by, delay_frames });
    }

    /// Called between frames, so that logging never allocates inside one.
    pub(super) fn make_room(&mut self) {
        self.entries.reserve(self.room);
    }

    pub(crate) fn has_break_in(&self, frame: u32) -> bool {
        let mut latest = self.entries.iter().rev().take_while(|entry| entry.frame == frame);
        latest.any(|entry| matches!(entry.what, What::Break { .. }))
    }

    /// The longest time from a hit to its break, if breaks were put off.
    pub(crate) fn longest_delay_ms(&self) -> Option<f64> {
        let delay = |entry: &Entry| if let What::Break { delay_frames, .. } = entry.what { delay_frames } else { None };
        self.entries.iter().filter_map(delay).max().map(|frames| f64::from(frames) * 1000.0 / FRAMES_PER_SECOND)
    }

    /// `steps` gives the step of the script that each ball or other agent acts for.
    pub(crate) fn events(&self, scene: &Scene, objects: &Objects, steps: &EntityHashMap<ScriptStep>) -> Vec<Event> {
        let name = |object| objects.index_of(object).map_or("object", |index| &scene.objects[index].name).to_owned();
        let named = |&Entry { frame, position, what }: &Entry| {
            let (kind, object, depth, pieces) = match what {
                What::Shot(index) => (EventKind::Shot, format!("ball-{index}"), None, None),
                What::Hit { object, depth } => (EventKind::Hit, name(object), Some(depth), None),
                What::Break { object, depth, pieces, .. } => {
                    (EventKind::Break, name(object), Some(depth), Some(pieces))
                }
            };
            let cause = match what {
                What::Break { by: Some(by), .. } => {
                    Some(steps.get(&by).map_or(Event::COLLISION.into(), ScriptStep::to_string))
                }
                What::Break { by: None, .. } => Some(Event::LOAD.into()),
                What::Shot(_) | What::Hit { .. } => None,
            };
            Event { frame, kind, object, position: position.into(), depth, pieces, cause }
        };
        self.entries.iter().map(named).collect()
    }
}
