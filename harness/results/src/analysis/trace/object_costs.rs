//! Divides a frame's script and physics among the objects that caused them.

use std::collections::{BTreeMap, BTreeSet};

use crate::{BreakFrame, Phase, SlowdownRecord, TracedFrame};

/// The name of the physics span in which Rapier takes in new bodies.
const HAND_OVER: &str = "hand-over";

/// What one object, with all its pieces, costs in one frame.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ObjectCost<'a> {
    /// The object's name.
    pub name: &'a str,
    /// The measured time of the object's breaks.
    pub script_ms: f64,
    /// The object's estimated physics time. The hand-over is shared out by new pieces, and the rest of physics by
    /// contacts.
    pub physics_ms: f64,
    /// The number of the object's bodies that broke.
    pub bodies_broken: usize,
    /// The number of pieces that those breaks made.
    pub pieces: u64,
}

impl ObjectCost<'_> {
    /// Returns the sum of the script and physics times.
    pub fn total_ms(&self) -> f64 {
        self.script_ms + self.physics_ms
    }
}

impl TracedFrame {
    /// Returns each break's object and time. Breaks that threads make at the same moment share that moment equally.
    fn break_times_us(&self) -> Vec<(&str, f64)> {
        let breaks: Vec<_> = self.spans.iter().filter_map(|span| Some((span.object.as_deref()?, span))).collect();
        let ends = breaks.iter().enumerate().flat_map(|(index, (_, it))| [(it.start_us, index), (it.end_us(), index)]);
        let mut ends: Vec<(f64, usize)> = ends.collect();
        ends.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut times, mut open) = (Vec::from_iter(breaks.iter().map(|(name, _)| (*name, 0.0))), BTreeSet::new());
        for (&(from_us, index), &(to_us, _)) in ends.iter().zip(ends.iter().skip(1)) {
            if !open.remove(&index) {
                open.insert(index);
            }
            open.iter().for_each(|index| times[*index].1 += (to_us - from_us) / open.len() as f64);
        }
        times
    }

    /// Returns the cost of each object, scaled by `slowdown`, with the costliest first. `breaks` are this frame's. The
    /// list is empty if the trace names no object.
    pub fn object_costs<'a>(&'a self, breaks: Option<&BreakFrame>, slowdown: &SlowdownRecord) -> Vec<ObjectCost<'a>> {
        let mut objects = BTreeMap::<&str, ObjectCost>::new();
        for (name, us) in self.break_times_us() {
            objects.entry(name).or_default().script_ms += us / 1000.0 * slowdown.script;
        }

        let (mut hand_over_ms, mut step_ms) = (0.0, 0.0);
        for part in self.parts().into_iter().filter(|part| part.phase == Phase::Physics) {
            let total_ms = if part.name.as_deref() == Some(HAND_OVER) { &mut hand_over_ms } else { &mut step_ms };
            *total_ms += part.ms * slowdown.physics;
        }
        let all_contacts: f64 = self.contacts_by_object.values().sum();
        for (name, contacts) in self.contacts_by_object.iter().filter(|(_, contacts)| **contacts > 0.0) {
            objects.entry(name).or_default().physics_ms += step_ms * contacts / all_contacts;
        }
        let all_pieces = breaks.map_or(0, BreakFrame::pieces).max(1);
        for broken in breaks.map(BreakFrame::objects).unwrap_or_default() {
            if let Some(object) = objects.get_mut(broken.name) {
                object.physics_ms += hand_over_ms * broken.pieces as f64 / all_pieces as f64;
                (object.bodies_broken, object.pieces) = (broken.bodies, broken.pieces);
            }
        }

        let mut costs: Vec<ObjectCost> = objects.into_iter().map(|(name, cost)| ObjectCost { name, ..cost }).collect();
        costs.sort_by(|a, b| b.total_ms().total_cmp(&a.total_ms()));
        costs
    }
}
