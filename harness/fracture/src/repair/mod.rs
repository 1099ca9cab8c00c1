//! Mesh repair: makes a closed solid of any triangles, and reports what that took.
//!
//! [`Solid::new`] runs the steps in order: `validate`, `stitch`, `outlines`, `close`, `nesting`, `self_intersection`,
//! `output`, `enclosure` and `hollow`. A step that could hide a front face first asks `visibility` whether a player
//! sees it.

mod close;
mod enclosure;
mod hollow;
mod isosurface;
mod nesting;
mod offset;
mod outlines;
mod output;
pub(crate) mod report;
mod rooms;
mod self_intersection;
mod stitch;
mod validate;
mod visibility;

use crate::math::bounds::Bounds;
use crate::solid::overlap::FINE_CROSSINGS;
use crate::solid::surface::Surface;
use crate::solid::{Solid, TOUCHING_GAP_SHARE};
use close::{openings, thicken};
use report::{Log, MeshError, Repair};
use stitch::{separate, shells};
use visibility::RayCaster;

/// What [`Solid::new`] may do beyond the repairs that it always makes. Lengths are in the units of the positions.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "repair")]
pub struct Mending {
    /// The thickness of the wall that each open surface becomes, so that a cup stays a cup. Without it, rims are
    /// capped, and only true sheets get a thickness: [the default](Repair::Sheets).
    pub thickness: Option<f64>,
    /// The thickness of the walls that are left when the solid is hollowed. What is thinner than two walls stays solid.
    pub hollow: Option<f64>,
}

impl Solid {
    /// Returns the solid that the surfaces enclose, and what had to be done to them: one [`Repair`] of each kind, and
    /// one more for caps that are a guess.
    ///
    /// Vertices need not be shared, within a surface or between two. Parts that overlap or touch break
    /// as one solid. A shell that faces inward is a cavity inside a solid, a toon outline round one, or else a room
    /// if it is open or furnished. No front face that a player sees is covered.
    ///
    /// ```
    /// use shatterbench_fracture::{DVec3, Mending, Repair, Solid, Surface};
    ///
    /// let corners = vec![DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z];
    /// let cone = Surface::new(corners, vec![[0, 2, 1], [0, 1, 3], [2, 0, 3]]);
    /// let (solid, repairs) = Solid::new(vec![cone], &Mending::default())?;
    /// assert!((solid.volume() - 1.0 / 6.0).abs() < 1e-12);
    /// assert!(matches!(repairs[..], [Repair::Capped { count: 1, .. }]));
    /// # Ok::<(), shatterbench_fracture::MeshError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if the surfaces are malformed, or have no area.
    pub fn new(surfaces: Vec<Surface>, mending: &Mending) -> Result<(Solid, Vec<Repair>), MeshError> {
        validate::check(&surfaces, mending)?;
        let mut log = Log::default();
        let (mut mesh, shells) = stitch::into_shells(surfaces, &mut log);
        let mut shells = openings::without_scraps(&mut mesh, shells, &mut log);
        let mut caster = RayCaster::of(&mesh, &shells);
        if outlines::leave_out(&mut mesh, &mut shells, &caster, &mut log) {
            caster = RayCaster::of(&mesh, &shells);
        }
        let open = openings::cap_solids(&mut mesh, &shells, &caster, mending.thickness.is_some(), &mut log);
        separate::split_where_touching(&mut mesh);

        let mut shells = shells::find(&mesh);
        thicken::sheets(&mut mesh, &mut shells, mending.thickness, &mut log)?;
        let parts = nesting::parts(&mut mesh, &shells, &mut log);
        self_intersection::report(&mesh, &parts, &mut log);
        let (surfaces, mut parts) = output::of(&mesh, &parts);
        if parts.is_empty() {
            return Err(MeshError::NoVolume { places: log.scraps.places() });
        }
        let gap = TOUCHING_GAP_SHARE * Bounds::of(parts.iter().flat_map(|part| part.points.iter().copied())).diagonal();
        let mut notes = Vec::new();
        match mending.thickness {
            Some(_) => notes.extend((log.thickened.count == 0).then_some(Repair::ThicknessUnused)),
            None => parts.extend(enclosure::fillings(&open, &parts, &caster, &mut log)),
        }
        match mending.hollow.map(|wall| hollow::hollowed(&parts, wall, gap)) {
            Some(Some(shell)) => parts = shell,
            Some(None) => notes.push(Repair::HollowUnused),
            None => {}
        }
        let solid = Solid::from_closed(surfaces, parts, log.crossings.count > 0).with_overlap_estimated(FINE_CROSSINGS);
        Ok((solid, log.into_repairs().chain(notes).collect()))
    }
}
