//! The surface where a field on a grid is zero, and its decimation.

mod decimate;
mod field;
mod marching_cubes;
mod quadric;

pub(crate) use decimate::decimated;
pub(crate) use field::Field;
