//! Groups a run's break events by frame.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::{Event, EventKind};

/// The breaks that happened in one frame.
#[derive(Debug, Clone, PartialEq)]
pub struct BreakFrame<'a> {
    /// The frame's number.
    pub frame: usize,
    /// One event for each body that broke. There is at least one.
    pub breaks: Vec<&'a Event>,
}

/// The breaks of one object in one frame.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BrokenObject<'a> {
    /// The object's name.
    pub name: &'a str,
    /// The number of bodies that broke: the whole object, or some of its pieces.
    pub bodies: usize,
    /// The number of pieces that those breaks made.
    pub pieces: u64,
}

fn pieces_of(event: &Event) -> u64 {
    event.pieces.map_or(0, u64::from)
}

impl<'a> BreakFrame<'a> {
    /// Groups a run's events into the frames that have a break.
    pub fn all(events: &'a [Event]) -> Vec<Self> {
        let breaks: Vec<&Event> = events.iter().filter(|event| event.kind == EventKind::Break).collect();
        let by_frame = breaks.chunk_by(|a, b| a.frame == b.frame);
        by_frame.map(|breaks| Self { frame: breaks[0].frame as usize, breaks: breaks.into() }).collect()
    }

    /// Returns the last frame with a break, up to and including `frame`.
    pub fn latest(events: &'a [Event], frame: usize) -> Option<Self> {
        Self::all(events).into_iter().rfind(|breaks| breaks.frame <= frame)
    }

    /// Returns the number of pieces that the frame's breaks spawned.
    pub fn pieces(&self) -> u64 {
        self.breaks.iter().copied().map(pieces_of).sum()
    }

    /// Returns how many of the bodies that broke were already pieces.
    pub fn pieces_broken_again(&self) -> usize {
        self.breaks.iter().filter(|event| event.depth > Some(0)).count()
    }

    /// Returns the distinct [causes](Event::cause) of the breaks, sorted by name.
    pub fn causes(&self) -> Vec<&'a str> {
        let mut causes: Vec<&str> = self.breaks.iter().filter_map(|event| event.cause.as_deref()).collect();
        // The shorter key comes first, so that `shot.9` is before `shot.10`.
        causes.sort_by_key(|cause| (cause.split('.').next(), cause.len(), *cause));
        causes.dedup();
        causes
    }

    /// Returns the objects that broke, with the one that made most pieces first.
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
