//! The steps of a scene's script.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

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
        let copies: BTreeMap<&String, u32> =
            self.objects.iter().map(|object| (&object.name, object.copies())).collect();
        let mut steps = Vec::new();
        for kind in StepKind::ALL {
            let repeated_for: Vec<Option<&String>> = match kind {
                StepKind::Shot => self.shots.iter().map(|shot| shot.each.as_ref()).collect(),
                StepKind::Cut => self.cuts.iter().map(|cut| Some(&cut.object)).collect(),
                StepKind::Blast => vec![None; self.blasts.len()],
                StepKind::Trigger => self.triggers.iter().map(|trigger| Some(&trigger.object)).collect(),
                StepKind::Press => vec![None; self.presses.len()],
                StepKind::Drag => self.drags.iter().map(|drag| Some(&drag.object)).collect(),
            };
            let mut next = 0;
            for (index, object) in repeated_for.into_iter().enumerate() {
                let first = next;
                next += object.and_then(|name| copies.get(name)).map_or(1, |count| *count as usize);
                steps.push((kind.at(index), first..next));
            }
        }
        steps
    }

    /// Whether no press of the same key comes before the one at this index. A trigger fires only once.
    pub fn is_first_press(&self, index: usize) -> bool {
        let same_key =
            (0..self.presses.len()).filter(|&at| self.presses[at].key.eq_ignore_ascii_case(&self.presses[index].key));
        same_key.min_by_key(|&at| frame_at(self.presses[at].time_s)) == Some(index)
    }
}
