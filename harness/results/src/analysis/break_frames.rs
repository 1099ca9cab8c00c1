//! The breaks of a run, frame by frame.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::{Event, EventKind};

/// All that broke in one frame.
#[derive(Debug, Clone, PartialEq)]
pub struct BreakFrame<'a> {
    /// Its number.
    pub frame: usize,
    /// One event for each body that broke. There is at least one.
    pub breaks: Vec<&'a Event>,
}

/// What became of one object in one frame.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BrokenObject<'a> {
    /// The object's name.
    pub name: &'a str,
    /// The bodies that broke: the whole object, or some of its pieces.
    pub bodies: usize,
    /// The pieces that came of them.
    pub pieces: u64,
}

fn pieces_of(event: &Event) -> u64 {
    event.pieces.map_or(0, u64::from)
}

impl<'a> BreakFrame<'a> {
    /// Each frame with a break, from a run's events.
    pub fn all(events: &'a [Event]) -> Vec<Self> {
        let breaks: Vec<&Event> = events.iter().filter(|event| event.kind == EventKind::Break).collect();
        let by_frame = breaks.chunk_by(|a, b| a.frame == b.frame);
        by_frame.map(|breaks| Self { frame: breaks[0].frame as usize, breaks: breaks.into() }).collect()
    }

    /// This frame, if anything broke in it; or else the last one before it with a break.
    pub fn latest(events: &'a [Event], frame: usize) -> Option<Self> {
        Self::all(events).into_iter().rfind(|breaks| breaks.frame <= frame)
    }

    /// The pieces that it spawned.
    pub fn pieces(&self) -> u64 {
        self.breaks.iter().copied().map(pieces_of).sum()
    }

    /// How many of the bodies that broke were pieces already.
    pub fn pieces_broken_again(&self) -> usize {
        self.breaks.iter().filter(|event| event.depth > Some(0)).count()
    }

    /// Each recorded [cause](Event::cause) once, in the order of their names.
    pub fn causes(&self) -> Vec<&'a str> {
        let mut causes: Vec<&str> = self.breaks.iter().filter_map(|event| event.cause.as_deref()).collect();
        // The shorter key comes first, so that `shot.9` is before `shot.10`.
        causes.sort_by_key(|cause| (cause.split('.').next(), cause.len(), *cause));
        causes.dedup();
        causes
    }

    /// The objects that broke, from the one that gave most pieces down.
    pub fn objects(&self) -> Vec<BrokenObject<'a>> {
        let mut objects = BTreeMap::new();
        for event in &self.breaks {
            let name = event.object.as_str();
            let object = objects.entry(name).or_insert(BrokenObject { name, bodies: 0, pieces: 0 });
            object.bodies += 1;
            object.pieces += pieces_of(event);
        }
        let mut objects: Vec<BrokenObject> = objects.into_values().collect();
        objects.sort_by_key(|object| Reverse(object.pieces));
        objects
    }
}
