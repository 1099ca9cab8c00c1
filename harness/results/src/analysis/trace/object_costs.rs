//! Divides a frame's script and physics among the objects that caused them.

use std::collections::BTreeMap;

use crate::{BreakFrame, Phase, SlowdownRecord, TracedFrame};

/// The part of physics in which Rapier takes in new bodies.
const HAND_OVER: &str = "hand-over";

/// What one object, with all its pieces, costs in one frame.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct ObjectCost<'a> {
    /// The object's name.
    pub name: &'a str,
    /// The measured time of its breaks.
    pub script_ms: f64,
    /// An estimate: its share of the hand-over by its new pieces, and of the other physics by its contacts.
    pub physics_ms: f64,
    /// The bodies of it that broke.
    pub bodies_broken: usize,
    /// The pieces that came of them.
    pub pieces: u64,
}

impl ObjectCost<'_> {
    /// Script and physics together.
    pub fn total_ms(&self) -> f64 {
        self.script_ms + self.physics_ms
    }
}

impl TracedFrame {
    /// The costliest first, with their times scaled. `breaks` are those of this frame. Empty if the trace names no object.
    pub fn object_costs<'a>(&'a self, breaks: Option<&BreakFrame>, slowdown: &SlowdownRecord) -> Vec<ObjectCost<'a>> {
        let mut objects = BTreeMap::<&str, ObjectCost>::new();
        for span in &self.spans {
            if let Some(name) = &span.object {
                objects.entry(name).or_default().script_ms += span.duration_us / 1000.0 * slowdown.script;
            }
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
