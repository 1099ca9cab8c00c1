//! The steps of a scene's script.

use std::fmt;
use std::ops::Range;

use super::lookup::{Among, Lookup};
use super::scene::Scene;
use crate::time::frame_at;

/// One of the lists that make up a script.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is the list of its name")]
pub enum StepKind {
    Shot,
    Cut,
    Blast,
    Trigger,
    Press,
    Drag,
}

impl StepKind {
    pub(crate) const ALL: [Self; 6] = [Self::Shot, Self::Cut, Self::Blast, Self::Trigger, Self::Press, Self::Drag];

    /// The entry of this list at an index.
    pub fn at(self, index: usize) -> ScriptStep {
        ScriptStep { kind: self, index }
    }

    pub(crate) fn key(self) -> &'static str {
        ["shot", "cut", "blast", "trigger", "press", "drag"][self as usize]
    }
}

/// An entry of one of those lists. It is shown as its key: `shot.0`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ScriptStep {
    /// Its list.
    pub kind: StepKind,
    /// From 0.
    pub index: usize,
}

impl fmt::Display for ScriptStep {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.kind.key(), self.index)
    }
}

impl Scene {
    /// Each step as it is written, and the indices of its copies in [`Scene::expanded`].
    pub fn steps(&self) -> Vec<(ScriptStep, Range<usize>)> {
        let lookup = Lookup::of(self);
        let copies_of = |text: &str, among| lookup.find(text, among).copies;
        let mut steps = Vec::new();
        for kind in StepKind::ALL {
            let counts: Vec<usize> = match kind {
                StepKind::Shot => self.shots.iter().map(|shot| lookup.count_rounds(shot)).collect(),
                StepKind::Cut => self.cuts.iter().map(|cut| copies_of(&cut.object, Among::Breakable)).collect(),
                StepKind::Blast => vec![1; self.blasts.len()],
                StepKind::Trigger => {
                    self.triggers.iter().map(|trigger| copies_of(&trigger.object, Among::Breakable)).collect()
                }
                StepKind::Press => vec![1; self.presses.len()],
                StepKind::Drag => self.drags.iter().map(|drag| copies_of(&drag.object, Among::Draggable)).collect(),
            };
            let mut next = 0;
            for (index, count) in counts.into_iter().enumerate() {
                steps.push((kind.at(index), next..next + count));
                next += count;
            }
        }
        steps
    }

    /// The rounds of all its shots, with those at every copy.
    pub fn count_rounds(&self) -> usize {
        let lookup = Lookup::of(self);
        self.shots.iter().map(|shot| lookup.count_rounds(shot)).sum()
    }

    /// Whether no press of the same key comes before the one at this index. A trigger fires only once.
    pub fn is_first_press(&self, index: usize) -> bool {
        let same_key =
            (0..self.presses.len()).filter(|&at| self.presses[at].key.eq_ignore_ascii_case(&self.presses[index].key));
        same_key.min_by_key(|&at| frame_at(self.presses[at].time_s)) == Some(index)
    }
}
