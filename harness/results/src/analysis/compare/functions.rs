//! Finds the functions whose counts of instructions rose most.

use std::collections::BTreeMap;

use serde::Serialize;

use super::quantity::Quantity;
use crate::{CountedRun, FunctionCounts};

/// The most functions that are named for each [`Owner`].
const MAX_OF_AN_OWNER: usize = 3;
/// A function is named only if it rose by this share of the largest rise.
const MIN_SHARE_OF_LARGEST: f64 = 0.05;

/// Whose code a function is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Owner {
    /// A crate of shatterbench.
    Shatterbench,
    /// Bevy, or the wgpu and naga crates that it draws with.
    Bevy,
    /// Rapier, its Bevy plugin, or parry.
    Rapier,
    /// Any other crate, such as that of a user's own method.
    Other,
}

impl Owner {
    fn of(function: &FunctionCounts) -> Self {
        let is_any = |prefixes: &[&str]| {
            function.krate.as_ref().is_some_and(|name| prefixes.iter().any(|prefix| name.starts_with(prefix)))
        };
        match () {
            () if is_any(&["shatterbench"]) => Self::Shatterbench,
            () if is_any(&["rapier", "parry", "bevy_rapier"]) => Self::Rapier,
            () if is_any(&["bevy", "wgpu", "naga"]) => Self::Bevy,
            () => Self::Other,
        }
    }
}

/// A function that ran more instructions in the candidate.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct FunctionRise {
    /// The demangled name.
    pub name: String,
    /// The owner of the function's code.
    pub owner: Owner,
    /// The function's instructions in the baseline, averaged over the metric's frames and seeds.
    pub baseline: f64,
    /// The function's instructions in the candidate, averaged over the metric's frames and seeds.
    pub candidate: f64,
}

/// One frame of a counted run, or the run's mean frame if `frame` is `None`.
#[derive(Clone, Copy)]
pub(super) struct CountedFrames<'a> {
    pub run: &'a CountedRun,
    pub frame: Option<usize>,
}

impl CountedFrames<'_> {
    pub(super) fn instructions(self, quantity: Quantity) -> f64 {
        let frames = self.frame.map_or(&self.run.frames[..], |frame| &self.run.frames[frame..=frame]);
        quantity.mean_among(frames)
    }

    fn instructions_in(self, function: &FunctionCounts, quantity: Quantity) -> f64 {
        match self.frame {
            None => quantity.among(&function.run) / self.run.frames.len() as f64,
            Some(frame) => function.frames.get(&frame.to_string()).map_or(0.0, |counts| quantity.among(counts)),
        }
    }
}

pub(super) fn has_symbols(run: &CountedRun) -> bool {
    run.functions.values().any(|function| Owner::of(function) == Owner::Shatterbench)
}

/// Returns the functions that rose most from the baseline's frames to the candidate's, the largest rise first. Each
/// pair of frames is from one seed.
pub(super) fn largest_rises(pairs: &[[CountedFrames; 2]], quantity: Quantity) -> Vec<FunctionRise> {
    let mut functions = BTreeMap::<&String, (Owner, [f64; 2])>::new();
    for (side, place) in pairs.iter().flat_map(|pair| pair.iter().enumerate()) {
        for (name, function) in &place.run.functions {
            let (_, means) = functions.entry(name).or_insert((Owner::of(function), [0.0; 2]));
            means[side] += place.instructions_in(function, quantity) / pairs.len() as f64;
        }
    }
    let rise = |function: &FunctionRise| function.candidate - function.baseline;
    let all = functions.into_iter().map(|(name, (owner, [baseline, candidate]))| FunctionRise {
        name: name.clone(),
        owner,
        baseline,
        candidate,
    });
    let mut rises: Vec<FunctionRise> = all.filter(|function| rise(function) > 0.0).collect();
    rises.sort_by(|a, b| rise(b).total_cmp(&rise(a)));

    let least = rises.first().map_or(0.0, rise) * MIN_SHARE_OF_LARGEST;
    let mut named = BTreeMap::<Owner, usize>::new();
    rises.retain(|function| {
        let place = *named.entry(function.owner).and_modify(|count| *count += 1).or_insert(1);
        place <= MAX_OF_AN_OWNER && rise(function) >= least
    });
    rises
}
