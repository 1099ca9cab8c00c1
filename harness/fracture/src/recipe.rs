//! The settings of one break.

use std::fmt;
use std::str::FromStr;

use glam::DVec3;

use crate::error::{FractureError, check_length, check_position, check_site_count};
use crate::math::bounds::Bounds;

/// The ratio of a splinter's length to its width.
const SPLINTER_LENGTH: f64 = 8.0;

/// How to break a solid, for [`Solid::voronoi`](crate::Solid::voronoi) and [`Solid::slice`](crate::Solid::slice).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Recipe {
    /// The number of pieces that come loose. Only islands add to it, and beyond twice this number they join a
    /// neighbour.
    pub pieces: usize,
    /// The random seed. The same seed gives the same pieces.
    pub seed: u64,
    /// The point where the solid is struck. A point outside stands for the nearest point of the surface. Without a hit,
    /// the sites spread evenly through the volume.
    pub hit: Option<DVec3>,
    /// The pattern of the sites. Slicing uses only the grain of [`Pattern::Splinters`].
    pub pattern: Pattern,
    /// The axes that cuts may face along. Cuts run straight through on any other.
    pub axes: Axes,
    /// The distance from the hit, measured on `axes`, within which the solid comes loose. `None` breaks all of it.
    /// Without a hit, the distance is from the point of the solid nearest to its centroid.
    pub radius: Option<f64>,
}

impl Recipe {
    /// Returns a recipe that breaks the whole solid into this many pieces, on all axes, crowded round a hit if one is
    /// set.
    pub fn new(pieces: usize, seed: u64) -> Self {
        Self { pieces, seed, hit: None, pattern: Pattern::Crowded, axes: Axes::XYZ, radius: None }
    }

    pub(crate) fn check(&self) -> Result<(), FractureError> {
        let authored = if let Pattern::Authored(sites) = &self.pattern { Some(sites) } else { None };
        check_site_count(authored.map_or(self.pieces, Vec::len))?;
        self.hit.iter().chain(authored.into_iter().flatten()).copied().try_for_each(check_position)?;
        self.radius.map_or(Ok(()), check_length)
    }

    /// Returns the factor by which each coordinate is scaled before distances are measured.
    pub(crate) fn metric(&self, whole: &Bounds) -> DVec3 {
        let mut metric = self.axes.mask();
        if let Pattern::Splinters(grain) = self.pattern {
            metric[grain.map_or_else(|| whole.size().max_position(), |axis| axis as usize)] /= SPLINTER_LENGTH;
        }
        metric
    }
}

/// Where the sites of a break go. Each pattern scales with the solid, except an authored one.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Pattern {
    /// Sites spread evenly through the volume, wherever the hit is.
    Even,
    /// Sites crowd round the hit: small pieces there, large ones far away.
    Crowded,
    /// Sites lie on spokes and rings round the hit, for the radial and concentric cracks of glass.
    Radial,
    /// Sites spread evenly on a disc halfway between the hit and the centre, with half the bounding sphere's radius.
    Disc,
    /// Coarse cells throughout, and fine ones near the hit.
    Chunks,
    /// Cells that are long along the grain. Without an axis, the grain is the whole solid's longest side.
    Splinters(Option<Axis>),
    /// These sites, relative to the hit: to the right, up and inwards for someone who faces the surface
    /// there. They set the count, and one whose cell misses the solid is drawn again inside it.
    Authored(Vec<DVec3>),
}

/// One of a solid's own axes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Axis {
    /// The X axis.
    X,
    /// The Y axis.
    Y,
    /// The Z axis.
    Z,
}

/// One, two or three axes. It is read from, and shown as, text such as `xy`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Axes([bool; 3]);

impl Axes {
    /// All three axes.
    pub const XYZ: Self = Self([true; 3]);
    pub(crate) const XY: Self = Self([true, true, false]);

    /// Returns the axes for which `is_in` is true, or `None` if there are none.
    pub fn new(is_in: [bool; 3]) -> Option<Self> {
        is_in.contains(&true).then_some(Self(is_in))
    }

    /// Returns whether each of X, Y and Z is in the set.
    pub fn to_array(self) -> [bool; 3] {
        self.0
    }

    pub(crate) fn mask(self) -> DVec3 {
        self.0.map(f64::from).into()
    }

    /// Returns the first axis that cuts run straight through.
    pub(crate) fn through(self) -> Option<usize> {
        self.0.iter().position(|is_in| !is_in)
    }
}

impl FromStr for Axes {
    type Err = FractureError;

    fn from_str(text: &str) -> Result<Self, FractureError> {
        let is_in = ['x', 'y', 'z'].map(|letter| text.to_ascii_lowercase().contains(letter));
        let has_nothing_else = is_in.iter().filter(|is_in| **is_in).count() == text.len();
        Self::new(is_in).filter(|_| has_nothing_else).ok_or_else(|| FractureError::Axes(text.into()))
    }
}

impl fmt::Display for Axes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        ["x", "y", "z"].into_iter().zip(self.0).filter(|(_, is_in)| *is_in).try_for_each(|(name, _)| f.write_str(name))
    }
}
