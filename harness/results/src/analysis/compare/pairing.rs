//! Matches the baseline's frames with a break to the candidate's.
//!
//! A change to a scene or a method adds and removes breaks, so they cannot be matched by their order. Two frames are
//! partners if they have the same causes, and those causes broke the same body.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::{BreakFrame, Event};

/// A frame of the baseline and a frame of the candidate in which the same break happens.
pub(super) struct Partners {
    /// The number of the baseline's frame, and of the candidate's.
    pub frames: [usize; 2],
    /// The frame's place among the candidate's frames with a break, from 1.
    pub number: usize,
    /// The cause of the breaks, or `None` if a side recorded no causes.
    pub cause: Option<String>,
}

/// The identity of a body across the two sides. A whole object is always the same on both. A piece is the same only if
/// its object has broken in the same way so far.
#[derive(PartialEq, Eq, Hash)]
struct BodyIdentity<'a> {
    object: &'a str,
    depth: Option<u32>,
    /// A hash of the depth and the pieces of each earlier break of the object.
    history: u64,
}

struct SideBreaks<'a> {
    frames: Vec<BreakFrame<'a>>,
    /// The bodies that broke in each of `frames`.
    bodies: Vec<HashSet<BodyIdentity<'a>>>,
}

impl<'a> SideBreaks<'a> {
    fn of(events: &'a [Event]) -> Self {
        let frames = BreakFrame::all(events);
        let mut histories = HashMap::<&str, DefaultHasher>::new();
        let bodies_of = |frame: &BreakFrame<'a>| {
            let body = |event: &&'a Event| {
                let history = histories.get(event.object.as_str()).map_or(0, Hasher::finish);
                BodyIdentity { object: &event.object, depth: event.depth, history }
            };
            let bodies = frame.breaks.iter().map(body).collect();
            for event in &frame.breaks {
                (event.depth, event.pieces).hash(histories.entry(&event.object).or_default());
            }
            bodies
        };
        Self { bodies: frames.iter().map(bodies_of).collect(), frames }
    }

    fn has_causes(&self) -> bool {
        self.frames.iter().flat_map(|frame| &frame.breaks).all(|event| event.cause.is_some())
    }
}

/// Returns the matching frames of two runs, in the candidate's order. No frame has more than one partner.
pub(super) fn pair_breaks(baseline: &[Event], candidate: &[Event]) -> Vec<Partners> {
    let (baseline, candidate) = (SideBreaks::of(baseline), SideBreaks::of(candidate));
    let has_causes = baseline.has_causes() && candidate.has_causes();
    // A script takes each step in a fixed frame, so the frame's number stands in for a cause that was not recorded.
    let key = |frame: &BreakFrame| if has_causes { frame.causes().join(" + ") } else { frame.frame.to_string() };
    let mut unpaired = HashMap::<String, Vec<usize>>::new();
    for (index, frame) in baseline.frames.iter().enumerate() {
        unpaired.entry(key(frame)).or_default().push(index);
    }

    let (mut pairs, mut counts) = (Vec::new(), HashMap::<String, usize>::new());
    for ((frame, bodies), number) in candidate.frames.iter().zip(&candidate.bodies).zip(1..) {
        let cause = key(frame);
        let part = *counts.entry(cause.clone()).and_modify(|count| *count += 1).or_insert(1);
        // For a script step, one body in common is enough. Collisions share a frame only by chance, so for those all
        // the bodies must match.
        let is_chance = frame.causes().iter().any(|cause| [Event::COLLISION, Event::LOAD].contains(cause));
        let is_partner = |index: &usize| match &baseline.bodies[*index] {
            other if is_chance => other == bodies,
            other => !other.is_disjoint(bodies),
        };
        let Some(others) = unpaired.get_mut(&cause) else { continue };
        let Some(place) = others.iter().position(is_partner) else { continue };
        let frames = [baseline.frames[others.remove(place)].frame, frame.frame];
        let cause = has_causes.then(|| if part == 1 { cause } else { format!("{cause}, part {part}") });
        pairs.push(Partners { frames, number, cause });
    }
    pairs
}
