//! Makes a closed solid of a mesh as people really have it, or says why there is none in it.

mod attributes;
mod cracks;
mod crossing;
mod duplicates;
mod edges;
mod error;
mod holes;
mod mesh;
mod nesting;
mod openings;
mod oriented;
mod output;
mod pairing;
mod places;
mod probe;
mod repair;
mod rims;
mod seating;
mod separate;
mod shells;
mod thicken;
mod tree;
mod validate;
mod weld;
mod wheel;

pub use error::MeshError;
pub use repair::Repair;

use crate::{solid::Solid, surface::Surface};
use edges::Edges;
use mesh::Mesh;
use repair::Log;

/// What [`Solid::new`] may do beyond the repairs that it always makes.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Mending {
    /// Makes each open sheet a solid this thick, in the units of its positions. Without it, an open
    /// sheet is an error.
    pub thickness: Option<f64>,
}

impl Solid {
    /// The solid that the surfaces enclose, and what had to be done to them, one [`Repair`] a kind.
    ///
    /// Vertices need not be shared, within a surface or between two. Solids that overlap or touch
    /// become parts of their own. A shell that is inside another and wound against it is a cavity.
    ///
    /// ```
    /// use shatterbench_fracture::{DVec3, Mending, Solid, Surface};
    ///
    /// let sheet = Surface::new(vec![DVec3::ZERO, DVec3::X, DVec3::Y], vec![[0, 1, 2]]);
    /// let mut mending = Mending::default();
    /// assert!(Solid::new(vec![sheet.clone()], &mending).is_err());
    ///
    /// mending.thickness = Some(0.01);
    /// let (_tile, repairs) = Solid::new(vec![sheet], &mending)?;
    /// assert!(repairs[0].was_open());
    /// # Ok::<(), shatterbench_fracture::MeshError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the surfaces are malformed, or enclose nothing that can be told without guessing.
    pub fn new(mut surfaces: Vec<Surface>, mending: &Mending) -> Result<(Solid, Vec<Repair>), MeshError> {
        validate::check(&surfaces, mending)?;
        let mut log = Log::default();
        attributes::replace_unusable(&mut surfaces, &mut log);
        let mut mesh = weld::exactly(surfaces, &mut log);

        let edges = stitch(&mut mesh, &mut log);
        pairing::pair(&mut mesh, &edges);
        drop(edges);
        let shells = shells::wind_alike(&mut mesh)?;
        openings::settle(&mut mesh, shells, mending.thickness.is_some(), &mut log)?;
        separate::split_where_touching(&mut mesh);

        let mut shells = shells::find(&mesh);
        if let Some(thickness) = mending.thickness {
            thicken::sheets(&mut mesh, &mut shells, thickness, &mut log)?;
        }
        let parts = nesting::parts(&mut mesh, &shells, &mut log);
        crossing::report(&mesh, &parts, &mut log);
        Ok((output::solid(mesh, &parts), log.into_repairs(mending)))
    }
}

/// Closes seams and cracks, and drops the triangles that are there twice.
fn stitch(mesh: &mut Mesh, log: &mut Log) -> Edges {
    let mut edges = Edges::of(mesh);
    // A doubled surface hides its seams until the double is gone.
    for _ in 0..2 {
        for close in [weld::seams, cracks::close] {
            if close(mesh, &edges, log) {
                edges = Edges::of(mesh);
            }
        }
        if !duplicates::remove(mesh, &edges, log) {
            break;
        }
        edges = Edges::of(mesh);
    }
    edges
}
