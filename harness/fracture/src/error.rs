//! The errors of a break, and the range checks that raise them.

/// The most sites in one break. The work grows faster than the count, so a mistyped count would otherwise look like a
/// hang.
pub(crate) const MAX_SITES: usize = 100_000;

/// The range of usable lengths. Their squares and products stay far inside the range of the `f32` that meshes use.
pub(crate) const LENGTHS: std::ops::RangeInclusive<f64> = 1e-9..=1e9;

/// Why a shape could not be made or broken.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum FractureError {
    /// A width, height or thickness is out of range, or not a number.
    #[error("a length of {0} is not between 1e-9 and 1e9")]
    Length(f64),
    /// A site or a hit is too far away, or not a number.
    #[error("the point ({0}, {1}) is not within 1e9 of the origin")]
    Point(f64, f64),
    /// There are no sites, or too many.
    #[error("a break takes 1 to {MAX_SITES} sites, not {0}")]
    SiteCount(usize),
    /// A point in space is too far away, or not a number.
    #[error("the point ({0:?}, {1:?}, {2:?}) is not within 1e9 of the origin")]
    Position(f64, f64, f64),
    /// A plane's normal is zero, or not a number.
    #[error("a plane's normal has no direction")]
    Normal,
    /// The text does not name axes.
    #[error("`{0}` is not a set of axes: write one to three of the letters x, y and z, as in `xy`")]
    Axes(String),
    /// The pieces would be too small to tell from rounding.
    #[error("what is to break is too small or too thin for {0} pieces")]
    TooFine(usize),
    /// The pieces do not add up to the solid, which happens only where its surface passes through itself.
    #[error("the pieces have {0:.3} times the solid's volume, because its surface passes through itself")]
    VolumeChanged(f64),
}

pub(crate) fn check_length(length: f64) -> Result<(), FractureError> {
    let usable = LENGTHS.contains(&length);
    usable.then_some(()).ok_or(FractureError::Length(length))
}

pub(crate) fn check_point(point: glam::DVec2) -> Result<(), FractureError> {
    let usable = point.length() <= *LENGTHS.end();
    usable.then_some(()).ok_or(FractureError::Point(point.x, point.y))
}

pub(crate) fn check_position(point: glam::DVec3) -> Result<(), FractureError> {
    let usable = point.length() <= *LENGTHS.end();
    usable.then_some(()).ok_or(FractureError::Position(point.x, point.y, point.z))
}

pub(crate) fn check_site_count(count: usize) -> Result<(), FractureError> {
    let usable = (1..=MAX_SITES).contains(&count);
    usable.then_some(()).ok_or(FractureError::SiteCount(count))
}
