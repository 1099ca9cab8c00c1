//! The steps of a scene's script.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use super::scene::Scene;
use super::shot::Shot;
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
        let copies: BTreeMap<&String, u32> =
            self.objects.iter().map(|object| (&object.name, object.copies())).collect();
        let copies_of = |name: &String| copies.get(name).map_or(1, |count| *count as usize);
        let rounds_of = |shot: &Shot| shot.each.as_ref().map_or(1, copies_of) * shot.rounds() as usize;
        let mut steps = Vec::new();
        for kind in StepKind::ALL {
            let counts: Vec<usize> = match kind {
                StepKind::Shot => self.shots.iter().map(rounds_of).collect(),
                StepKind::Cut => self.cuts.iter().map(|cut| copies_of(&cut.object)).collect(),
                StepKind::Blast => vec![1; self.blasts.len()],
                StepKind::Trigger => self.triggers.iter().map(|trigger| copies_of(&trigger.object)).collect(),
                StepKind::Press => vec![1; self.presses.len()],
                StepKind::Drag => self.drags.iter().map(|drag| copies_of(&drag.object)).collect(),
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
        self.steps().iter().filter(|(step, _)| step.kind == StepKind::Shot).map(|(_, rounds)| rounds.len()).sum()
    }

    /// Whether no press of the same key comes before the one at this index. A trigger fires only once.
    pub fn is_first_press(&self, index: usize) -> bool {
        let same_key =
            (0..self.presses.len()).filter(|&at| self.presses[at].key.eq_ignore_ascii_case(&self.presses[index].key));
        same_key.min_by_key(|&at| frame_at(self.presses[at].time_s)) == Some(index)
    }
}
