//! What mesh repair tells its caller: the repairs that it made, or why it could not.

mod error;
mod places;

use std::fmt;

use glam::DVec3;

pub(crate) use error::MAX_TRIANGLES;
pub use error::MeshError;
use places::{Count, Near, Tally};

/// Defines [`Repair`] and [`Log`]. Most repairs are a count of things with their places, and one line declares such a
/// variant, its message and its tally.
macro_rules! repairs {
    ($($(#[$doc:meta])* $variant:ident in $tally:ident: $before:literal, $thing:literal, $after:literal;)*) => {
        /// What was wrong with a mesh that still made a solid. `places` holds at most three, the worst first.
        #[derive(Debug, Clone, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        pub enum Repair {
            $($(#[$doc])* #[non_exhaustive] $variant {
                #[doc = concat!("One for each ", $thing, ".")]
                count: usize,
                /// The positions of the worst few faults that were repaired.
                places: Vec<DVec3>,
                /// The surfaces that a guess concerns: see [`Repair::surfaces`].
                surfaces: Vec<usize>,
            },)*
            /// A thickness was given, but no shell is an open sheet.
            ThicknessUnused,
            /// Sheets were given the default thickness, behind their faces: a hundredth of the root of their area.
            #[non_exhaustive]
            Sheets {
                /// The number of sheets.
                count: usize,
                /// The thickness of the thickest sheet.
                thickness: f64,
                /// The positions of the largest few sheets.
                places: Vec<DVec3>,
                /// The surfaces that the guess concerns: see [`Repair::surfaces`].
                surfaces: Vec<usize>,
            },
            /// The space that several open surfaces enclose together was filled, out of a player's sight.
            Filled,
            /// The solid was to be hollowed, but is nowhere thicker than two walls.
            HollowUnused,
        }

        impl fmt::Display for Repair {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Self::$variant { count, places, .. } => {
                        write!(f, "{} {}{}{}", $before, Count(*count, $thing), $after, Near(places))
                    })*
                    Self::Sheets { count, thickness, .. } => {
                        let (sheets, up_to) = (Count(*count, "sheet"), if *count == 1 { "" } else { "up to " });
                        let decimals = (1.0 - libm::log10(*thickness).floor()).max(0.0) as usize;
                        write!(f, "gave {sheets} a thickness of {up_to}{thickness:.decimals$}")
                    }
                    Self::ThicknessUnused => f.write_str("the thickness was not used, as the mesh has no open sheet"),
                    Self::Filled => f.write_str("filled the space that its open surfaces enclose together"),
                    Self::HollowUnused => f.write_str("it was not made hollow, as it is nowhere thicker than two walls"),
                }
            }
        }

        impl Repair {
            /// Returns the surfaces that a guess concerns, as ascending indices of those given to
            /// [`Solid::new`](crate::Solid::new). The list is empty for a routine repair.
            pub fn surfaces(&self) -> &[usize] {
                match self {
                    $(Self::$variant { surfaces, .. })|* | Self::Sheets { surfaces, .. } => surfaces,
                    Self::ThicknessUnused | Self::Filled | Self::HollowUnused => &[],
                }
            }
        }

        /// The repairs so far.
        #[derive(Default)]
        pub(crate) struct Log {
            $(pub $tally: Tally,)*
            /// The sheets that got the default thickness, and the greatest such thickness.
            sheets: (Tally, f64),
            /// The rims whose caps a player could see, which are a repair of their own.
            capped_in_view: Tally,
            has_hidden_filling: bool,
        }

        impl Log {
            pub(crate) fn into_repairs(self) -> impl Iterator<Item = Repair> {
                let ((sheets, thickness), seen) = (self.sheets, self.capped_in_view);
                let filled = self.has_hidden_filling.then_some(Repair::Filled);
                let told = |tally: &Tally| (tally.count, tally.places(), tally.surfaces());
                let repairs = [
                    $({
                        let (count, places, surfaces) = told(&self.$tally);
                        (count, Repair::$variant { count, places, surfaces })
                    },)*
                    {
                        let (count, places, surfaces) = told(&seen);
                        (count, Repair::Capped { count, places, surfaces })
                    },
                    {
                        let (count, places, surfaces) = told(&sheets);
                        (count, Repair::Sheets { count, thickness, places, surfaces })
                    },
                ];
                repairs.into_iter().filter(|(count, _)| *count > 0).map(|(_, repair)| repair).chain(filled)
            }
        }
    };
}

repairs! {
    /// Normals, tangents, texture coordinates or colours were not numbers or had no length, and were replaced.
    Attributes in attributes: "replaced", "unusable vertex attribute", " (normals, tangents, UVs or colours)";
    /// Triangles with two corners at one point were dropped.
    Degenerate in degenerate: "dropped", "triangle", " with two corners at one point";
    /// Triangles that repeated others, front or back, were dropped.
    Duplicates in duplicates: "dropped", "duplicate triangle", "";
    /// Vertices were moved by more than rounding, to close seams.
    Seams in seams: "closed seams by moving", "point", "";
    /// Edges were split at vertices that lay on them, to close cracks of no area.
    Cracks in cracks: "closed cracks at", "T-junction", "";
    /// A surface that joins its own back, as a Möbius strip does, was cut open.
    NonOrientable in twists: "cut a non-orientable surface open along", "edge", "";
    /// Holes that are only lost faces were closed.
    Holes in holes: "closed", "small hole", "";
    /// Open rims were capped, so that what they enclose is solid. With a thickness they would stay open.
    /// The caps that a player could see are a second repair of this kind, which is a [guess](Repair::is_guess).
    Capped in capped: "capped", "open rim", "";
    /// A basin or a recess was joined to the rim of the opening that it is seen through, and stays open.
    Linings in linings: "joined", "lining", " (a basin or a recess, which stays open) to the rim round it";
    /// Open surfaces were filled behind, and a player could see the filling through a gap between them.
    FilledInView in filled: "filled", "space", " that open surfaces only partly enclose";
    /// Toon outlines were left out: copies of the surface that are a little larger, and inside out.
    Outlines in outlines: "left out", "toon outline", " (a larger copy of the surface, inside out)";
    /// Shells of no area were dropped.
    Scraps in scraps: "dropped", "stray scrap", " of no volume";
    /// Open sheets were given the thickness that was asked for.
    Thickened in thickened: "gave the thickness to", "open sheet", "";
    /// Triangles that faced inward were turned.
    Winding in winding: "turned", "triangle", " that faced inward";
    /// A part passes through itself. This is a warning: nothing was changed.
    SelfIntersection in crossings: "cut faces may overlap where the surface of", "part", " passes through itself";
}

impl Log {
    /// Records a cap. If a player could see it, `in_view` holds the surfaces that it closes.
    pub(crate) fn add_cap(&mut self, place: DVec3, size: f64, in_view: Option<impl Iterator<Item = u32>>) {
        let tally = if in_view.is_some() { &mut self.capped_in_view } else { &mut self.capped };
        tally.add(place, size);
        tally.guess_at(in_view.into_iter().flatten());
    }

    /// Records a lining. If a player could see its band, `in_view` holds the surfaces that it joins.
    pub(crate) fn add_lining(&mut self, place: DVec3, size: f64, in_view: Option<impl Iterator<Item = u32>>) {
        self.linings.add(place, size);
        self.linings.guess_at(in_view.into_iter().flatten());
    }

    /// Records a filling. If a player could see it, `in_view` holds the surfaces round it.
    pub(crate) fn add_filling(&mut self, place: DVec3, size: f64, in_view: Option<impl Iterator<Item = u32>>) {
        match in_view {
            Some(surfaces) => {
                self.filled.add(place, size);
                self.filled.guess_at(surfaces);
            }
            None => self.has_hidden_filling = true,
        }
    }

    pub(crate) fn add_sheet(&mut self, place: DVec3, area: f64, thickness: f64, surfaces: impl Iterator<Item = u32>) {
        self.sheets.0.add(place, area);
        self.sheets.0.guess_at(surfaces);
        self.sheets.1 = self.sheets.1.max(thickness);
    }
}

impl Repair {
    /// Returns whether this is a guess that changes the visible shape or the size: an outline left out, a sheet or a
    /// room given a thickness, or a cap or a filling that a player could see. Other repairs are routine.
    pub fn is_guess(&self) -> bool {
        !self.surfaces().is_empty()
    }

    /// Returns whether this repair shows that the input mesh was not closed.
    pub fn was_open(&self) -> bool {
        use Repair::*;
        matches!(self, Seams { .. } | Cracks { .. } | Holes { .. } | Scraps { .. } | Thickened { .. })
            || matches!(self, Capped { .. } | Linings { .. } | Sheets { .. } | Filled | FilledInView { .. })
    }
}
