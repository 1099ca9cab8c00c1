//! How many faults of a kind there are, where the worst lie, and how both are put in words.

use std::collections::BTreeSet;
use std::fmt;

use glam::DVec3;

/// The most places that are listed for a repair. More would make its sentence hard to read.
const LISTED: usize = 3;

/// A count of faults that remembers the largest few.
#[derive(Default)]
pub(crate) struct Tally {
    pub count: usize,
    largest: Vec<(f64, DVec3)>,
    /// The input surfaces that the repair is a guess about.
    surfaces: BTreeSet<u32>,
}

impl Tally {
    pub(crate) fn add(&mut self, place: DVec3, size: f64) {
        self.count += 1;
        if self.largest.iter().all(|listed| listed.1 != place) {
            self.largest.insert(self.largest.partition_point(|listed| listed.0 >= size), (size, place));
            self.largest.truncate(LISTED);
        }
    }

    /// Marks the repair as a guess about these input surfaces.
    pub(crate) fn guess_at(&mut self, surfaces: impl IntoIterator<Item = u32>) {
        self.surfaces.extend(surfaces);
    }

    pub(crate) fn surfaces(&self) -> Vec<usize> {
        self.surfaces.iter().map(|&surface| surface as usize).collect()
    }

    pub(crate) fn places(&self) -> Vec<DVec3> {
        self.largest.iter().map(|listed| listed.1).collect()
    }
}

/// A count and its noun, displayed as "1 hole" or "2 holes".
pub(crate) struct Count(pub usize, pub &'static str);

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}{}", self.0, self.1, if self.0 == 1 { "" } else { "s" })
    }
}

/// A list of places, displayed as " near (0, 1, 2) and (3, 4, 5)", or as nothing if it is empty.
pub(crate) struct Near<'a>(pub &'a [DVec3]);

impl fmt::Display for Near<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, place) in self.0.iter().enumerate() {
            let lead = match index {
                0 => " near",
                _ if index + 1 == self.0.len() => " and",
                _ => ",",
            };
            // The largest coordinate keeps five digits, so that noise in the others reads as 0.
            let decimals = (4.0 - libm::log10(place.abs().max_element()).floor()).clamp(0.0, 12.0);
            let scale = libm::pow(10.0, decimals);
            let [x, y, z] = place.to_array().map(|value| (value * scale).round() / scale + 0.0);
            write!(f, "{lead} ({x}, {y}, {z})")?;
        }
        Ok(())
    }
}
