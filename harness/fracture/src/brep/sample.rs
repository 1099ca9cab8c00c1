//! Line samples of where two parts meet, and their clipping by half-spaces.

use glam::DVec3;

use crate::math::plane::Plane;
use crate::spatial::mesh_query::RAY_DIRECTION;

/// A line segment along [`RAY_DIRECTION`] that lies inside two parts. A sample of no length is a point on one part that
/// touches the other.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sample {
    pub middle: DVec3,
    pub length: f64,
    /// The volume of overlap that the sample stands for.
    pub volume: f64,
    /// The `source_part` of the other part.
    pub other: u32,
}

impl Sample {
    /// Returns the portion of the sample that is behind all the planes. A point sample has to be `gap` behind them, so
    /// that both parts are still there.
    #[inline]
    pub(crate) fn inside(&self, planes: &[Plane], gap: f64) -> Option<Self> {
        if self.length == 0.0 {
            return planes.iter().all(|plane| plane.height(self.middle) < -gap).then_some(*self);
        }
        self.between(self.span_inside(planes)?)
    }

    /// Returns the portions of the sample that are in front of any plane: at most one at each end.
    pub(crate) fn outside(&self, planes: &[Plane], gap: f64) -> [Option<Self>; 2] {
        if self.length == 0.0 {
            return [planes.iter().any(|plane| plane.height(self.middle) > gap).then_some(*self), None];
        }
        let [from, to] = self.span_inside(planes).unwrap_or([0.5; 2]);
        [self.between([-0.5, from]), self.between([to, 0.5])]
    }

    /// Returns the interval that is behind all the planes, measured from the sample's middle in units of its length.
    #[inline]
    fn span_inside(&self, planes: &[Plane]) -> Option<[f64; 2]> {
        let (mut from, mut to) = (-0.5f64, 0.5f64);
        for plane in planes {
            let (height, rise) = (plane.height(self.middle), plane.normal.dot(RAY_DIRECTION) * self.length);
            match (height + rise * from < 0.0, height + rise * to < 0.0) {
                (true, true) => {}
                (true, false) => to = -height / rise,
                (false, true) => from = -height / rise,
                (false, false) => return None,
            }
        }
        Some([from, to])
    }

    #[inline]
    fn between(&self, [from, to]: [f64; 2]) -> Option<Self> {
        let (middle, share) = (self.middle + RAY_DIRECTION * (self.length * from.midpoint(to)), to - from);
        (share > 0.0).then_some(Self { middle, length: self.length * share, volume: self.volume * share, ..*self })
    }
}
