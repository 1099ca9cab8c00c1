use std::fmt;

use glam::DVec3;

use super::Mending;
use super::places::{Count, Near, Tally};

/// What was wrong with a mesh that still made a solid. `places` holds at most three, the worst first.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Repair {
    /// Normals, tangents, texture coordinates or colours were not numbers or had no length, and were replaced.
    #[non_exhaustive]
    Attributes {
        /// How many values.
        count: usize,
        /// Where.
        places: Vec<DVec3>,
    },
    /// Triangles with two corners at one point were dropped.
    #[non_exhaustive]
    Degenerate {
        /// How many triangles.
        count: usize,
        /// Where.
        places: Vec<DVec3>,
    },
    /// Triangles that repeated others, front or back, were dropped.
    #[non_exhaustive]
    Duplicates {
        /// How many triangles.
        count: usize,
        /// Where.
        places: Vec<DVec3>,
    },
    /// Vertices were moved a little to close seams.
    #[non_exhaustive]
    Seams {
        /// How many points moved by more than rounding.
        count: usize,
        /// Where.
        places: Vec<DVec3>,
    },
    /// Edges were split at vertices that lay on them, to close cracks of no area.
    #[non_exhaustive]
    Cracks {
        /// How many T-junctions.
        count: usize,
        /// Where.
        places: Vec<DVec3>,
    },
    /// Small holes were closed.
    #[non_exhaustive]
    Holes {
        /// How many holes.
        count: usize,
        /// Where.
        places: Vec<DVec3>,
    },
    /// Open rims that are buried in another part, or sit on one, were closed.
    #[non_exhaustive]
    SeatedRims {
        /// How many rims.
        count: usize,
        /// Where.
        places: Vec<DVec3>,
    },
    /// Sheets that are tiny beside the solid, hidden inside it or lying on it, were dropped.
    #[non_exhaustive]
    Scraps {
        /// How many sheets.
        count: usize,
        /// Where.
        places: Vec<DVec3>,
    },
    /// Open sheets were given the thickness.
    #[non_exhaustive]
    Thickened {
        /// How many sheets.
        count: usize,
        /// Where.
        places: Vec<DVec3>,
    },
    /// Triangles that faced inward were turned.
    #[non_exhaustive]
    Winding {
        /// How many triangles.
        count: usize,
        /// Where.
        places: Vec<DVec3>,
    },
    /// A part passes through itself. This is a warning: nothing was changed.
    #[non_exhaustive]
    SelfIntersection {
        /// How many parts do.
        count: usize,
        /// Where.
        places: Vec<DVec3>,
    },
    /// A thickness was given, but no shell is an open sheet.
    ThicknessUnused,
}

impl Repair {
    /// Whether this shows that the mesh was not closed as it came.
    pub fn was_open(&self) -> bool {
        matches!(
            self,
            Self::Seams { .. }
                | Self::Cracks { .. }
                | Self::Holes { .. }
                | Self::SeatedRims { .. }
                | Self::Scraps { .. }
                | Self::Thickened { .. }
        )
    }
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Attributes { count, places } => write!(
                f,
                "replaced {} (normals, tangents, UVs or colours){}",
                Count(*count, "unusable vertex attribute"),
                Near(places)
            ),
            Self::Degenerate { count, places } => {
                write!(f, "dropped {} with two corners at one point{}", Count(*count, "triangle"), Near(places))
            }
            Self::Duplicates { count, places } => {
                write!(f, "dropped {}{}", Count(*count, "duplicate triangle"), Near(places))
            }
            Self::Seams { count, places } => {
                write!(f, "closed seams by moving {}{}", Count(*count, "point"), Near(places))
            }
            Self::Cracks { count, places } => {
                write!(f, "closed cracks at {}{}", Count(*count, "T-junction"), Near(places))
            }
            Self::Holes { count, places } => write!(f, "closed {}{}", Count(*count, "small hole"), Near(places)),
            Self::SeatedRims { count, places } => {
                write!(f, "closed {} in or on another part{}", Count(*count, "open rim"), Near(places))
            }
            Self::Scraps { count, places } => {
                write!(f, "dropped {} of no volume{}", Count(*count, "stray scrap"), Near(places))
            }
            Self::Thickened { count, places } => {
                write!(f, "gave the thickness to {}{}", Count(*count, "open sheet"), Near(places))
            }
            Self::Winding { count, places } => {
                write!(f, "turned {} that faced inward{}", Count(*count, "triangle"), Near(places))
            }
            Self::SelfIntersection { count, places } => write!(
                f,
                "the surface of {} passes through itself{}: the overlap is counted twice, and cut faces may \
                 overlap there",
                Count(*count, "part"),
                Near(places)
            ),
            Self::ThicknessUnused => f.write_str("the thickness was not used, as the mesh has no open sheet"),
        }
    }
}

/// The repairs so far.
#[derive(Default)]
pub(super) struct Log {
    pub attributes: Tally,
    pub degenerate: Tally,
    pub duplicates: Tally,
    pub seams: Tally,
    pub cracks: Tally,
    pub holes: Tally,
    pub seated_rims: Tally,
    pub scraps: Tally,
    pub thickened: Tally,
    pub winding: Tally,
    pub crossings: Tally,
}

impl Log {
    pub(super) fn into_repairs(self, mending: &Mending) -> Vec<Repair> {
        let of = |tally: &Tally, repair: fn(usize, Vec<DVec3>) -> Repair| {
            (tally.count > 0).then(|| repair(tally.count, tally.places()))
        };
        let repairs = [
            of(&self.attributes, |count, places| Repair::Attributes { count, places }),
            of(&self.degenerate, |count, places| Repair::Degenerate { count, places }),
            of(&self.duplicates, |count, places| Repair::Duplicates { count, places }),
            of(&self.seams, |count, places| Repair::Seams { count, places }),
            of(&self.cracks, |count, places| Repair::Cracks { count, places }),
            of(&self.holes, |count, places| Repair::Holes { count, places }),
            of(&self.seated_rims, |count, places| Repair::SeatedRims { count, places }),
            of(&self.scraps, |count, places| Repair::Scraps { count, places }),
            of(&self.thickened, |count, places| Repair::Thickened { count, places }),
            of(&self.winding, |count, places| Repair::Winding { count, places }),
            of(&self.crossings, |count, places| Repair::SelfIntersection { count, places }),
            (mending.thickness.is_some() && self.thickened.count == 0).then_some(Repair::ThicknessUnused),
        ];
        repairs.into_iter().flatten().collect()
    }
}
