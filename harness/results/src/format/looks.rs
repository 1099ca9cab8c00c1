use serde::{Deserialize, Serialize};

/// The figures that describe how one method's breaks look in one scene. docs/looks.md defines each.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct MeasuredLooks {
    /// How unlike two breaks of one object are, from 0 to 1.
    pub variety: f64,
    /// How strongly small pieces gather at the hit, from -1 to 1.
    pub gathering: f64,
    /// The share of the trials whose largest piece broke when it was struck.
    pub breaks_again: f64,
    /// The number of pieces that broke in the scene's own replay.
    pub pieces_broken: u32,
    /// The names of the objects that were broken in the trials.
    pub objects: Vec<String>,
    /// The number of trials for each object.
    pub trials: u32,
}

impl MeasuredLooks {
    pub(crate) fn are_in_range(&self) -> bool {
        [self.variety, self.gathering.abs(), self.breaks_again].iter().all(|figure| (0.0..=1.0).contains(figure))
    }
}
