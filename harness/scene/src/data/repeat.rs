//! An object's `repeat` table.

use serde::{Deserialize, Serialize};
use shatterbench_fracture::DVec3;

use super::lists::{Numbers, exactly};

/// Copies of an object, in a row or in rows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Repeat {
    pub count: u32,
    #[serde(deserialize_with = "exactly")]
    pub step: [f64; 3],
    pub per_row: Option<u32>,
    pub row_step: Option<Numbers<3, 3>>,
}

impl Repeat {
    pub(crate) fn offsets(&self) -> impl Iterator<Item = DVec3> {
        let per_row = self.per_row.unwrap_or(u32::MAX);
        let row_step = DVec3::from(self.row_step.as_ref().map_or([0.0; 3], |step| step.padded(0.0)));
        let step = DVec3::from(self.step);
        (0..self.count).map(move |copy| step * f64::from(copy % per_row) + row_step * f64::from(copy / per_row))
    }
}
