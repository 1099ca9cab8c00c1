//! The steps of a scene's script.

use std::fmt;
use std::ops::Range;

use super::lookup::{ObjectFilter, ObjectLookup};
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

    /// Returns the step at an index of this list.
    pub fn at(self, index: usize) -> ScriptStep {
        ScriptStep { kind: self, index }
    }

    pub(crate) fn key(self) -> &'static str {
        ["shot", "cut", "blast", "trigger", "press", "drag"][self as usize]
    }
}

/// One entry of a scene's script, such as a shot or a cut. It is displayed as its key: `shot.0`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ScriptStep {
    /// The list that the step is in.
    pub kind: StepKind,
    /// The step's index in its list, counted from 0.
    pub index: usize,
}

impl fmt::Display for ScriptStep {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}", self.kind.key(), self.index)
    }
}

impl Scene {
    /// Returns each step as it is written, with the indices of its copies in [`Scene::expanded`].
    pub fn steps(&self) -> Vec<(ScriptStep, Range<usize>)> {
        let lookup = ObjectLookup::of(self);
        let copies_of = |text: &str, filter| lookup.find(text, filter).copies;
        let mut steps = Vec::new();
        for kind in StepKind::ALL {
            let counts: Vec<usize> = match kind {
                StepKind::Shot => self.shots.iter().map(|shot| lookup.count_rounds(shot)).collect(),
                StepKind::Cut => self.cuts.iter().map(|cut| copies_of(&cut.object, ObjectFilter::Breakable)).collect(),
                StepKind::Blast => vec![1; self.blasts.len()],
                StepKind::Trigger => {
                    self.triggers.iter().map(|trigger| copies_of(&trigger.object, ObjectFilter::Breakable)).collect()
                }
                StepKind::Press => vec![1; self.presses.len()],
                StepKind::Drag => {
                    self.drags.iter().map(|drag| copies_of(&drag.object, ObjectFilter::Draggable)).collect()
                }
            };
            let mut next = 0;
            for (index, count) in counts.into_iter().enumerate() {
                steps.push((kind.at(index), next..next + count));
                next += count;
            }
        }
        steps
    }

    /// Counts the rounds of all the scene's shots, including those at every copy.
    pub fn count_rounds(&self) -> usize {
        let lookup = ObjectLookup::of(self);
        self.shots.iter().map(|shot| lookup.count_rounds(shot)).sum()
    }

    /// Returns whether the press at this index is the earliest of its key. A trigger fires only once, so later presses
    /// do nothing.
    pub fn is_first_press(&self, index: usize) -> bool {
        let same_key =
            (0..self.presses.len()).filter(|&at| self.presses[at].key.eq_ignore_ascii_case(&self.presses[index].key));
        same_key.min_by_key(|&at| frame_at(self.presses[at].time_s)) == Some(index)
    }
}
